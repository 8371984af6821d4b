use serde_json::json;
use sneakpath_connect::Interface;
use sneakpath_connect::Kind::{Bool, Collection, Int, Real, Text};
use sneakpath_engine::ImplementationError::{Crash, Harness};
use sneakpath_engine::StepRequest;

use crate::project::{Project, assert_breaks, configure, signatures};
use crate::script::{assert_replies, colour, input, shape, start, step};

const LAMP: &str = r#"
#include <math.h>
#include <stdio.h>
#include "lamp.h"
#define INPUT(name) static const char *lamp_##name
typedef enum { LAMP_OFF, LAMP_ON } State;
enum output { OUT_NONE, OUT_ASK_PIN };
static State state;
static int forgotten;
void lamp_reset(void) { state = LAMP_OFF; }
INPUT(turnOn)(void) { state = LAMP_ON; puts("noise"); return getchar() == EOF ? "a\r\nb\n" : "?"; }
INPUT(echo)(const char *text) { return *text ? text : "\xff"; }
void lamp_quiet(void) {}
enum output lamp_ask(bool aloud) { return aloud ? OUT_ASK_PIN : OUT_NONE; }
Colour lamp_other(Colour colour) { return colour == COLOUR_RED ? COLOUR_DARK_RED : COLOUR_RED; }
double lamp_root(float square) { return sqrt(square); }
int lamp_count(void) { return ++forgotten; }
const char *lamp_wait(unsigned long ms) { return ms > LIMIT ? "late" : NULL; }
State lamp_state(void) { return state; }
int main(void) { return 1; }
"#;

const HEADER: &str = "#include <stdbool.h>\n#include <stdint.h>\ntypedef uint8_t byte;
typedef enum { COLOUR_RED = 4, COLOUR_DARK_RED } Colour;\nint lamp_twice(byte number);";

#[test]
fn a_c_module_is_called_by_its_declared_types() {
    let mut project = Project::new(&[
        ("my lamp.c", &format!("\u{feff}{}", LAMP.replace('\n', "\r\n"))),
        ("inc/lamp.h", HEADER),
        ("twice.c", "#include <lamp.h>\nint lamp_twice(byte number) { return 2 * number; }"),
    ]);
    let flags = ["-DLIMIT=9", "-std=c99", "-Wall", "-Wextra", "-Wconversion", "-pedantic-errors"];
    configure(
        &mut project.settings,
        "c",
        json!({"include": ["inc"], "sources": ["twice.c"], "flags": flags}),
    );
    project.settings.methods.insert("\"é??/".into(), "lamp_quiet".into());
    let inputs = vec![
        input("turn_on", &[], None),
        input("echo", &[shape(Text)], None),
        input("\"é??/", &[], None),
        input("ask", &[shape(Bool)], None),
        input("other", &[colour()], Some(colour())),
        input("root", &[shape(Real)], Some(shape(Real))),
        input("twice", &[shape(Int)], Some(shape(Int))),
        input("count", &[], Some(shape(Int))),
    ];
    let states = Some(vec!["Off".into(), "On".into()]);
    let interface = Interface { inputs, states, has_time: true, ..Interface::default() };
    let mut lamp = start(&project, "my lamp.c", &interface).unwrap();
    let script = [
        ("\"é??/", "@Off"),
        ("turn_on", "a b @On"),
        (r#"echo ["é\"\\\t\u0001"]"#, "é\"\\\t\u{1} @On"),
        (r#"echo [""]"#, "\u{fffd} @On"),
        ("ask [true]", "ask_pin @On"),
        ("ask [false]", "@On"),
        (r#"other ["red"]"#, "=dark_red @On"),
        (r#"other ["dark_red"]"#, "=red @On"),
        ("root [2.25]", "=1.5 @On"),
        ("twice [200]", "=400 @On"),
        ("wait [10]", "late @On"),
    ];
    assert_replies(&mut *lamp, &script);
    // What the reset forgets stays to be seen.
    for expected in ["1", "2"] {
        lamp.reset().unwrap();
        assert_eq!(
            lamp.step(StepRequest::of(&step("count"))).unwrap().value.unwrap().to_string(),
            expected
        );
    }
    assert_breaks(
        lamp.step(StepRequest::of(&step("twice [256]"))),
        Harness,
        &["cannot take 256 as `byte`"],
    );
}

const BAG: &str = r#"
#include <stdlib.h>
#include <string.h>
typedef struct bag { int items[3]; size_t size; const char *error; } Bag;
Bag *bag_new(const int *items, size_t size) {
    Bag *bag = size > 3 ? NULL : calloc(1, sizeof *bag);
    if (bag) memcpy(bag->items, items, (bag->size = size) * sizeof *items);
    return bag;
}
void bag_free(Bag *bag) { free(bag); }
const char *bag_error(Bag *bag) { const char *error = bag->error; bag->error = NULL; return error; }
void bag_add(Bag *bag, int item) {
    if (bag->size == 3) bag->error = "Overflow: full"; else bag->items[bag->size++] = item;
}
size_t bag_items(const Bag *bag, int out[], size_t capacity) {
    memcpy(out, bag->items, bag->size * sizeof *out);
    return bag->size;
}
Bag *bag_longer(const Bag *bag, const Bag *other) {
    const Bag *longer = bag->size > other->size ? bag : other;
    return bag_new(longer->items, longer->size);
}
int bag_count(Bag *bag) { static int calls; return ++calls; }
void bag_crash(Bag *bag) { abort(); }
"#;

#[test]
fn a_c_handle_is_made_by_an_input_and_its_statics_are_restored() {
    let mut project = Project::new(&[("bag.c", BAG)]);
    project.settings.methods.insert("of".into(), "new".into());
    let inputs = vec![
        input("of", &[shape(Collection)], None),
        input("add", &[shape(Int)], None),
        input("longer", &[shape(Collection)], Some(shape(Collection))),
        input("count", &[], Some(shape(Int))),
        input("crash", &[], None),
    ];
    let observers = vec![("items".into(), shape(Collection))];
    let interface = Interface { inputs, observers, ..Interface::default() };
    let mut bag = start(&project, "bag.c:bag", &interface).unwrap();
    let script = [
        ("add [1]", "!there is no object yet"),
        ("of [[1,2,3,4]]", "!the constructor returned NULL"),
        ("of [[]]", "items=[]"),
        ("of [[1,-2]]", "items=[1,-2]"),
        ("longer [[7,8,9]]", "=[7,8,9] items=[1,-2]"),
        ("add [3]", "items=[1,-2,3]"),
        ("add [4]", "!Overflow: full items=[1,-2,3]"),
        ("count", "=1 items=[1,-2,3]"),
    ];
    assert_replies(&mut *bag, &script);
    assert_breaks(bag.step(StepRequest::of(&step("crash"))), Crash, &["SIGABRT"]);
}

#[test]
fn a_c_struct_is_initialised_in_place_with_the_arguments() {
    let source = "struct t { int left; };
        void t_init(struct t *t, int left) { t->left = left; }
        int t_take(struct t *t) { return t->left--; }";
    let mut project = Project::new(&[("t.c", source)]);
    let interface = signatures(&[("take", 0)]);
    assert_breaks(start(&project, "t.c", &interface), Harness, &["t_init(", "arguments = "]);
    project.settings.arguments = vec![5.into()];
    assert_replies(
        &mut *start(&project, "t.c", &interface).unwrap(),
        &[("take", "5"), ("take", "4")],
    );
}

#[test]
fn c_may_have_letters_beyond_ascii_and_a_qualifier_after_the_type() {
    let source = "void t_reset(void) {}
        long long t_zähle(long long const *items, int count) { return items[count - 1]; }";

    let inputs = vec![input("zähle", &[shape(Collection)], Some(shape(Int)))];
    let interface = Interface { inputs, ..Interface::default() };
    let mut module = start(&Project::new(&[("t.c", source)]), "t.c", &interface).unwrap();
    assert_replies(&mut *module, &[("zähle [[4,5]]", "=5")]);
}

#[test]
fn c_that_cannot_be_tested_is_refused_with_the_cause() {
    for (source, part) in [
        ("void a_reset(void) {}\nvoid a_go(void) { oops }", "a.c:2"),
        ("void a_reset(void {}", "a.c:1"),
        ("#include \"absent.h\"", "absent.h"),
        ("", "no function is named like"),
        ("void a_reset(void) {} void b_reset(void) {}", "several prefixes (a, b)"),
        ("void a_reset(void) {} void a_go(int far) {}", "`a_go(int far)` cannot take"),
        ("void a_reset(void) {} int *a_go(void) { return 0; }", "returns `int *`"),
    ] {
        let project = Project::new(&[("a.c", source)]);
        assert_breaks(start(&project, "a.c", &signatures(&[("go", 0)])), Harness, &[part]);
    }
    let mut project = Project::new(&[("a.c", "")]);
    configure(&mut project.settings, "c", json!({"compiler": "no-such-cc"}));
    assert_breaks(
        start(&project, "a.c", &signatures(&[])),
        Harness,
        &["`no-such-cc` was not found"],
    );
}
