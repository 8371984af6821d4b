//! Libraries as targets, and expressions in place of members.

use crate::sandbox::Sandbox;

const QUEUE: &str = "machine Queue\nvar items: list(0..1, 2) = []
input append(x: 0..1), count(x: 0..1): int\ninitial S
S : append / { if len(items) == 2 { items = slice(items, 1, 2) }; items += [x] }
S : count / { let n = 0; for each in items { if each == x { n += 1 } }; return n }\n";

fn project(model: &str, settings: &str) -> Sandbox {
    Sandbox::with(&[("model.sneak", model), ("sneakpath.toml", settings)])
}

#[test]
#[ignore = "needs Python"]
fn a_python_library_takes_keywords_also_in_exported_tests() {
    let sandbox = project(QUEUE, "impl = 'collections:deque'\narguments = { maxlen = 2 }");
    sandbox.run("test --criterion default").exits(0);
    sandbox.run("export -o test_queue.py").exits(0);
    let run = "import test_queue as t; [f() for n, f in vars(t).items() if n[:5] == 'test_']";
    sandbox.shell(&format!("python3 -c \"{run}\"")).exits(0);

    sandbox.run("test --impl no_such:Queue").exits(3).complains("has no module `no_such`");
    sandbox.edit("sneakpath.toml", "maxlen = 2", "maxlen = 3");
    sandbox.run("test").exits(1);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn an_npm_package_is_tested_on_the_virtual_clock_with_a_callback() {
    let model = "machine Cache\ninput set, get: bool?\noutput dropped(key: {\"k\"})\ninitial Empty
Empty -> Held : set\nHeld -> Held : set\nStale -> Held : set\nHeld -> Stale : after 1001ms
Empty : get / return none\nHeld : get / return true
Stale -> Empty : get / emit dropped(\"k\"); return none\n";
    let settings = r#"impl = "lru-cache:LRUCache"
construct = "new LRUCache({ max: 1, ttl: 1000, dispose: (_, key) => emit('dropped', key) })"
[methods]
set = "it.set('k', true)"
get = "this.get('k')"
"#;
    let sandbox = project(model, settings);
    sandbox.run("test").exits(3).complains("there is no package `lru-cache`");
    sandbox.shell("npm install --prefix . --ignore-scripts --no-audit lru-cache@11.2.2").exits(0);
    sandbox.run("test --criterion default").exits(0);
    sandbox.run("export -o cache.test.mjs").exits(0);
    sandbox.shell("node --test cache.test.mjs").exits(0);
    sandbox.edit("sneakpath.toml", "ttl: 1000", "ttl: 1001");
    sandbox.run("test").exits(1);

    let model = "machine Cache\nvar keys: set(1..2, 2) = {}\ninput set(k: 1..2, v: 1..1)
observer size: int = min(len(keys), 1)\ninitial S\nS : set / keys += {k}\n";
    sandbox.write("model.sneak", model);
    sandbox.write("sneakpath.toml", "impl = 'lru-cache'\narguments = { max = 1 }");
    sandbox.run("test --criterion default").exits(0);
    sandbox.run("export -o cache.test.mjs").exits(0);
    sandbox.shell("node --test cache.test.mjs").exits(0);
}

/// `echo` gives its argument back, and `broken` does not compile.
fn passes_values_and_refuses_mistakes(target: &str, echo: &str, broken: &str) {
    let words = r#"{"a\"); b", "' + 1"}"#;
    let model = format!(
        "machine Echo\ninput echo(class: {words}): {words}\ninitial S\nS : echo / return class\n"
    );
    let test = |expression: &str| {
        project(&model, &format!("impl = '{target}'\n[methods]\necho = '{expression}'"))
            .run("test --criterion default")
    };
    test(echo).exits(0);
    test(broken).exits(3).complains("does not compile");
    test("missing(it)").exits(3).complains("is not defined");
}

#[test]
#[ignore = "needs Python"]
fn a_python_expression_gets_values_and_its_mistakes_fail_no_test() {
    passes_values_and_refuses_mistakes("collections:deque", "copy.copy(class_)", "it.pop(");
}

#[test]
#[ignore = "needs Node.js"]
fn a_javascript_expression_gets_values_and_its_mistakes_fail_no_test() {
    passes_values_and_refuses_mistakes("node:events:EventEmitter", "await class_", "it.pop(");
}

#[test]
fn the_driver_for_c_refuses_keywords_and_expressions() {
    for (settings, words) in [
        ("arguments = { size = 2 }", "passes no arguments by name"),
        ("[methods]\ncount = 'it->n + 1'", "evaluates no expressions"),
    ] {
        let sandbox = project(QUEUE, &format!("impl = 'queue.c'\n{settings}"));
        sandbox.write("queue.c", "");
        sandbox.run("test").exits(3).complains(words);
    }
    project(QUEUE, "arguments = [1]\nconstruct = 'f()'").run("test").exits(2).complains("not both");
}
