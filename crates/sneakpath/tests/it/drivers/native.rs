//! What the drivers of C and Rust make of the forms in which those languages have structured values.

use super::conformance::test;
use crate::sandbox::Sandbox;

const FORMS: &str = include_str!("native/forms.sneak");
const TESTS: [&str; 2] = ["--criterion", "default"];

fn example_in(file: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::example(file.split('.').next().unwrap());
    sandbox.write(file, source);
    sandbox
}

#[track_caller]
fn finds_only_the_mistake(file: &str, source: &str, [right, wrong]: [&str; 2]) {
    let sandbox = example_in(file, source);
    test(&sandbox, file, &TESTS).exits(0);
    sandbox.edit(file, right, wrong);
    test(&sandbox, file, &[]).exits(1);
}

#[test]
fn an_entry_that_expires_late_is_found() {
    finds_only_the_mistake("expiring.c", include_str!("native/expiring.c"), ["now >=", "now >"]);
    finds_only_the_mistake("expiring.rs", include_str!("native/expiring.rs"), ["now <", "now <="]);
}

#[test]
fn a_reused_id_is_found() {
    let mistake = ["item->generation + 1", "1"];
    finds_only_the_mistake("todos.c", include_str!("native/todos.c"), mistake);
    let mistake = ["self.made += 1", "self.made = self.items.len() as u64"];
    finds_only_the_mistake("todos.rs", include_str!("native/todos.rs"), mistake);
}

#[test]
fn a_pause_outside_its_window_is_found() {
    finds_only_the_mistake("sender.c", include_str!("native/sender.c"), ["1000 +", "500 +"]);
    finds_only_the_mistake("sender.rs", include_str!("native/sender.rs"), ["1000 +", "1900 +"]);
}

#[test]
#[ignore = "slow"]
fn code_with_handles_is_mutated() {
    for (file, source) in
        [("todos.c", include_str!("native/todos.c")), ("todos.rs", include_str!("native/todos.rs"))]
    {
        let line = format!("score --impl {file} --mutate {file} --operators ror --jobs 1 --json");
        let score = example_in(file, source).run(&line).exits(0).json();
        assert!(score["suites"][0]["code_killed"].as_u64().unwrap() >= 5, "{score}");
    }
}

#[test]
fn c_has_many_forms_for_a_value_and_is_told_of_those_that_do_not_fit() {
    let source = include_str!("native/forms.c");
    let sandbox = Sandbox::with(&[("forms.sneak", FORMS), ("forms.c", source)]);
    test(&sandbox, "forms.c", &TESTS).exits(0);
    for (right, wrong, advice) in [
        ("is_far", "is_near", "it has no field `far`"),
        ("HUE_NONE, ", "", "or a field `has_NAME`"),
        ("int value, key;", "int a, b, c;", "C has no maps, so use an array of structs"),
    ] {
        sandbox.write("forms.c", source.replace(right, wrong));
        test(&sandbox, "forms.c", &TESTS).exits(3).complains(advice);
    }
}

#[test]
fn rust_has_many_forms_for_a_value_and_is_told_of_those_that_do_not_fit() {
    let source = include_str!("native/forms.rs");
    let sandbox = Sandbox::with(&[("forms.sneak", FORMS), ("forms.rs", source)]);
    test(&sandbox, "forms.rs", &TESTS).exits(0);
    for (right, wrong, advice) in [
        ("pub fn x(", "fn x(", "it has no public field or getter `x`"),
        ("pub fn new(", "fn new(", "needs public fields or a `new` for `x`, `far`"),
    ] {
        sandbox.write("forms.rs", source.replace(right, wrong));
        test(&sandbox, "forms.rs", &TESTS).exits(3).complains(advice);
    }
}

const CACHE: &str = r#"machine Cache
type Key = {"a", "b", "c"}
type Value = 0..1
var held: map(Key, Value, 2) = {}
input put(k: Key, v: Value): Value?, get(k: Key): Value?
observer iter: map(Key, Value, 2) = held
initial S
S : put [k in held] / { let old = held[k]; held[k] = v; return old }
S : put [!(k in held) && len(held) < 2] / { held[k] = v; return none }
S : get [k in held] / return held[k]
S : get [else] / return none
"#;

#[test]
#[ignore = "needs the crate lru"]
fn a_type_of_a_dependency_is_a_target() {
    let manifest = "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nlru = '=0.19.3'";
    let sandbox = Sandbox::with(&[
        ("Cargo.toml", manifest),
        ("src/main.rs", "fn main() {}"),
        ("cache.sneak", CACHE),
        ("sneakpath.toml", "model = 'cache.sneak'\narguments = [2]"),
    ]);
    assert_eq!(test(&sandbox, "lru:LruCache", &TESTS).exits(0).stderr, "");
    assert!(!sandbox.path("Cargo.lock").exists());
    sandbox.edit("sneakpath.toml", "[2]", "[1]");
    test(&sandbox, "lru::LruCache", &TESTS).exits(1).prints("iter");
    test(&sandbox, "slab::Slab", &TESTS).exits(3).complains("run `cargo add slab`");
}

const SLOT: &str = "machine M\ntype B = 0..255\nvar v: B? = none\ninput put(x: 0..255), get(): B?\n\
    initial A\nA : put / v = x\nA : get / return v\nscenario \"any byte\" = put(165), get()\n";

fn slot_with(get: &str) -> Sandbox {
    let source = format!(
        "static int has, n; static unsigned char v;\nvoid m_reset(void) {{ has = n = 0; }}\n\
         void m_put(int x) {{ has = n = 1; v = x; }}\nint m_get(unsigned char *out) {{ {get} }}\n"
    );
    Sandbox::with(&[("m.sneak", SLOT), ("m.c", &source)])
}

#[test]
fn the_body_of_a_c_function_tells_which_status_is_a_hit() {
    for (get, status) in [
        ("if (!n) return -1; *out = v; return 0;", 0),
        ("*out = 0; if (!n) return 2; *out = v; return 0;", 0),
        ("*out = 0; if (!n) return 0; *out = v; return 1;", 0),
        ("int rc = 2; if (n) { *out = v; rc = 0; } return rc;", 0),
        ("if (n) *out = v; return !n;", 0),
        ("*out = v; return has;", 0),
        ("if (n) *out = v; return 0;", 1),
        ("*out = v; if (n) return 1; return 0;", 3),
    ] {
        slot_with(get).run("test m.sneak --impl m.c:m --effort 0").exits(status);
    }
}

#[test]
fn the_short_suite_reads_an_initial_none() {
    let sandbox = slot_with("*out = v; return 1;");
    sandbox.run("test m.sneak --impl m.c:m --effort 0").exits(1);
}

#[test]
fn a_wide_choice_is_followed_where_its_observer_is_missing() {
    let model = "machine M\nvar id: int = 0\nobserver seen: int = id\ninput go, big(): bool\n\
        initial A\nA : go / { choose n in 0..400; id = n }\nA : big / return id > 200\n";
    let source = "static int id;\nvoid m_reset(void) { id = 0; }\nvoid m_go(void) { id = 300; }\n\
        int m_big(void) { return id > 200; }\n";
    let sandbox = Sandbox::with(&[("m.sneak", model), ("m.c", source)]);
    let line = "test m.sneak --impl m.c:m --effort 0 --json";
    assert!(sandbox.run(line).exits(0).json()["steps"].as_u64().unwrap() > 0);

    let endless = model.replace("400", "4_000_000").replace(", big(): bool", "");
    sandbox.write("m.sneak", endless.replace("A : big / return id > 200\n", ""));
    sandbox.run(line).exits(2).complains("have `seen` reported");
}

#[test]
fn a_sample_of_a_wide_choice_is_not_shown_as_all_that_is_allowed() {
    let model = "machine M\ninput go: int\ninitial A\nA : go / { choose n in 0..1000; return n }\n";
    let source = "void m_reset(void) {}\nint m_go(void) { return -1; }\n";
    let sandbox = Sandbox::with(&[("m.sneak", model), ("m.c", source)]);
    let told = sandbox.run("test m.sneak --impl m.c:m --effort 0 --json").exits(1).json();
    assert!(told["failures"][0]["expected"].as_str().unwrap().ends_with("or  others"), "{told}");
}
