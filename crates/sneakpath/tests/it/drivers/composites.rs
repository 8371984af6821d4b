//! Holds the drivers to the same behaviour on the types that have parts.

use super::conformance::test;
use crate::sandbox::Sandbox;

const DEPOT: &str = include_str!("conformance/depot.sneak");
const TESTS: [&str; 6] = ["--criterion", "transitions,random", "--tests", "20", "--budget", "2000"];

fn conforms(file: &str, source: &str) {
    let sandbox = Sandbox::with(&[("depot.sneak", DEPOT), (file, source)]);
    let run = test(&sandbox, file, &TESTS).exits(0);
    assert!(!run.stderr.contains("not compared"), "{}", run.stderr);

    sandbox.edit(
        "depot.sneak",
        "find [else] / return none",
        "find [else] / return Parcel(Small, 1)",
    );
    test(&sandbox, file, &TESTS).exits(1).prints("find");
}

#[test]
#[ignore = "needs Python"]
fn python_conforms() {
    conforms("depot.py", include_str!("conformance/depot.py"));
}

#[test]
#[ignore = "needs TypeScript"]
fn typescript_conforms() {
    conforms("depot.ts", include_str!("conformance/depot.ts"));
}

#[test]
#[ignore = "needs Java"]
fn java_conforms() {
    conforms("Depot.java", include_str!("conformance/Depot.java"));
}

#[test]
fn c_conforms() {
    conforms("depot.c", include_str!("conformance/depot.c"));
}

#[test]
fn rust_conforms() {
    conforms("depot.rs", include_str!("conformance/depot.rs"));
}

const MIRROR: &str = "machine Mirror\nrecord Point { x: 0..1, is_far: bool }
input swap(p: Point): Point, keys(m: map(Point, 0..1, 1)): set(Point, 1)\ninitial S
S : swap / return Point(1 - p.x, !p.is_far)
S : keys / { for k in m { return {k} }; return {} }\n";

#[test]
#[ignore = "needs Python"]
fn a_record_is_a_dict_a_tuple_or_an_instance_in_python() {
    for (point, hint, result) in [
        ("", "object", "{'x': 1 - p['x'], 'isFar': not p.is_far, 'extra': 0}"),
        ("", "tuple", "(1 - p[0], not p[1])"),
        ("class Point(NamedTuple): is_far: bool; x: int", "object", "Point(not p[0], 1 - p[1])"),
        ("class P:\n def __init__(s, a, b): s.x, s.is_far = a, b", "P", "P(1 - p.x, not p.is_far)"),
    ] {
        let source = format!(
            "from typing import *\n{point}\nclass Mirror:
    def swap(self, p: {hint}): return {result}\n    def keys(self, m): return m.keys()\n"
        );
        Sandbox::with(&[("mirror.sneak", MIRROR), ("mirror.py", &source)])
            .run("test --criterion default --impl mirror.py:Mirror")
            .exits(0);
    }
}

#[test]
#[ignore = "needs Node.js"]
fn a_record_is_a_plain_object_in_javascript_and_needs_all_its_fields() {
    let source = "export class Mirror { keys(m) { return m.keys(); }
        swap(p) { return { x: 1 - p.x, isFar: !p.isFar }; } }";
    let sandbox = Sandbox::with(&[("mirror.sneak", MIRROR), ("mirror.mjs", source)]);
    let test = || sandbox.run("test --criterion default --impl mirror.mjs");
    test().exits(0);
    sandbox.edit("mirror.mjs", "x: 1", "y: 1");
    test().exits(1).prints("with no `x`");
}

#[test]
fn an_adapter_is_sent_only_the_types_that_it_announces() {
    let model = "machine Echo\nrecord Box { n: 1..1 }\ninput echo(b: Box): Box\ninitial S
S : echo / return b\n";
    let adapter = r#"while read -r line; do case $line in
  *hello*) echo '{"protocol":1}';; *'"b":{"n":1}'*) echo '{"value":{"n":1}}';; *) echo '{}';;
esac; done"#;
    let sandbox = Sandbox::with(&[("echo.sneak", model), ("adapter.sh", adapter)]);
    let test = || sandbox.run("test --criterion default -- sh adapter.sh");
    test().exits(3).complains(r#"records (for `echo`): once it does, add "records":true"#);
    sandbox.edit("adapter.sh", r#""protocol":1"#, r#""protocol":1,"records":true"#);
    test().exits(0);
}
