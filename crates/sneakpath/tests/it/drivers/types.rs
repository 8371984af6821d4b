//! Results and observers of the wrong type, and the many right ones.

use crate::sandbox::{Run, Sandbox};

/// The model's type, its value, the implementation's expression, and how a failure shows that. It
/// is right if there is nothing to show.
type Case<'a> = (&'a str, &'a str, &'a str, &'a str);

const NUMBERS: &str = "list(0..9, 2)";

/// Each case is an input, and a test of its own. `method` is given the name and the expression.
#[track_caller]
fn assert_judged(file: &str, around: &str, method: fn(&str, &str) -> String, cases: &[Case<'_>]) {
    let (mut model, mut methods, mut tests) = (String::new(), String::new(), Vec::new());
    for (index, (ty, value, expression, _)) in cases.iter().enumerate() {
        model += &format!("input m{index}: {ty}\nS : m{index} / return {value}\n");
        methods += &method(&format!("m{index}"), expression);
        tests.push(format!(r#"{{"steps":[{{"input":"m{index}"}}]}}"#));
    }
    let sandbox = Sandbox::with(&[
        ("values.sneak", &format!("machine Values\nenum Hue {{ Red, None }}\ninitial S\n{model}")),
        ("suite.json", &format!(r#"{{"tests":[{}]}}"#, tests.join(","))),
        (file, &around.replace("METHODS", &methods)),
    ]);
    let verdicts = sandbox.run(&format!("test --suite suite.json --json --impl {file}")).exits(1);
    let verdicts = verdicts.json();
    for (index, (.., expression, shown)) in cases.iter().enumerate() {
        let mut failures = verdicts["failures"].as_array().unwrap().iter();
        let failure = failures.find(|it| it["steps"][0]["input"] == format!("m{index}"));
        let got = failure.map_or("", |failure| failure["got"].as_str().unwrap());
        assert_eq!(got.trim_start_matches("the result "), *shown, "{expression}");
    }
}

#[test]
#[ignore = "needs Python"]
fn python_results_have_types() {
    let around = "import decimal, enum, fractions, pathlib
class Hue(enum.Enum): RED = 1
def like(text): return type('Like', (), {'__str__': lambda _: text})()
class Values:\nMETHODS";
    let method = |name: &str, expression: &str| format!("    def {name}(_): return {expression}\n");
    let cases = [
        ("int", "1", "'1'", r#""1" (a text)"#),
        ("int", "1", "True", "true (a boolean)"),
        ("int", "1", "like('1')", "1 (an object of the class Like)"),
        ("bool", "true", "1", "1 (a number)"),
        ("bool", "true", "'True'", r#""True" (a text)"#),
        (r#"{"1"}"#, r#""1""#, "1", "1 (a number)"),
        (r#"{"{}"}"#, r#""{}""#, "{}", "{} (an object of the class dict)"),
        (r#"{"1j"}"#, r#""1j""#, "1j", "1j (an object of the class complex)"),
        (r#"{"a"}"#, r#""a""#, "pathlib.Path('a')", ""),
        (r#"list({"a"}, 1)"#, r#"["a"]"#, "[like('a')]", ""),
        (NUMBERS, "[1]", "'[1]'", r#""[1]" (a text)"#),
        (NUMBERS, "[1]", "['1']", r#"["1"] (a list of texts)"#),
        (NUMBERS, "[1]", "1", "1 (a number)"),
        (NUMBERS, "[]", "{}", "{} (an object of the class dict)"),
        ("list(Hue, 1)", "[None]", "[None]", "[None] (a list)"),
        ("int", "2", "2.0", ""),
        ("int", "2", "decimal.Decimal(2)", ""),
        ("real", "0.5", "fractions.Fraction(1, 2)", ""),
        ("Hue", "Red", "Hue.RED", ""),
        ("Hue", "Red", "'red'", ""),
        (r#"{"a"}"#, r#""a""#, "b'a'", ""),
        (NUMBERS, "[1, 2]", "(1, 2)", ""),
        (NUMBERS, "[1, 2]", "iter(range(1, 3))", ""),
    ];
    assert_judged("values.py", around, method, &cases);
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_results_have_types() {
    let method = |name: &str, expression: &str| format!("{name}() {{ return {expression}; }}\n");
    let cases = [
        ("int", "1", "'1'", r#""1" (a text)"#),
        ("int", "1", "new Number(1)", "1 (an object of the class Number)"),
        ("bool", "true", "1", "1 (a number)"),
        ("int", "1", "{ toString: () => '1' }", "1 (an object of the class Object)"),
        (r#"{"1"}"#, r#""1""#, "new Number(1)", "1 (an object of the class Number)"),
        (r#"{"a:b"}"#, r#""a:b""#, "new URL('a:b')", ""),
        (NUMBERS, "[1]", "['1']", r#"["1"] (a list of texts)"#),
        (r#"list({"undefined"}, 1)"#, r#"["undefined"]"#, "[undefined]", "[undefined] (a list)"),
        ("int", "1", "1n", ""),
        ("real", "0.5", "{ toNumber: () => 0.5 }", ""),
        ("Hue", "Red", "Symbol('red')", ""),
        (NUMBERS, "[1]", "new Set([1])", ""),
    ];
    assert_judged("values.mjs", "export class Values { METHODS }", method, &cases);
}

#[test]
#[ignore = "needs Java"]
fn java_results_have_types() {
    let around = "import java.math.*; import java.util.*;
        class Values { enum Hue { RED } METHODS }";
    let method = |name: &str, value: &str| format!("Object {name}() {{ return {value}; }}\n");
    let cases = [
        ("int", "1", r#""1""#, r#""1" (a text)"#),
        ("bool", "false", "0", "0 (a number)"),
        ("Hue", "None", "null", "null"),
        (NUMBERS, "[]", "new HashMap<>()", "{} (an object of the class HashMap)"),
        (NUMBERS, "[1]", r#"List.of("1")"#, r#"["1"] (a list of texts)"#),
        (r#"{"{}"}"#, r#""{}""#, "new HashMap<>()", "{} (an object of the class HashMap)"),
        ("int", "1", r#"java.net.URI.create("1")"#, "1 (an object of the class URI)"),
        (r#"{"a"}"#, r#""a""#, r#"java.net.URI.create("a")"#, ""),
        (r#"list({"a/b"}, 1)"#, r#"["a/b"]"#, r#"List.of(java.nio.file.Path.of("a/b"))"#, ""),
        ("int", "1", "BigInteger.ONE", ""),
        ("real", "0.5", r#"new BigDecimal("0.5")"#, ""),
        (r#"{"a"}"#, r#""a""#, "'a'", ""),
        ("Hue", "Red", "Hue.RED", ""),
        (NUMBERS, "[1]", "new long[] {1}", ""),
    ];
    assert_judged("Values.java", around, method, &cases);
}

#[test]
fn rust_results_have_types() {
    let around = "use std::fmt::*;
        #[derive(Debug)] pub struct Id(u8);
        impl Display for Id { fn fmt(&self, f: &mut Formatter) -> Result { write!(f, \"{}\", self.0) } }
        pub struct Like;
        impl Display for Like { fn fmt(&self, f: &mut Formatter) -> Result { f.write_str(\"1\") } }
        #[derive(Default)] pub struct Values;
        impl Values { METHODS }";
    let method = |name: &str, rest: &str| format!("pub fn {name}(&mut self) -> {rest}\n");
    let cases = [
        ("int", "1", r#"String { "1".into() }"#, r#""1" (a text)"#),
        ("int", "1", r#"std::borrow::Cow<str> { "1".into() }"#, r#""1" (a text)"#),
        ("int", "1", "Like { Like }", r#""1" (a text)"#),
        ("bool", "true", "u8 { 1 }", "1 (a number)"),
        (NUMBERS, "[1]", "Vec<char> { vec!['1'] }", r#"["1"] (a list of texts)"#),
        ("int", "1", "Id { Id(1) }", ""),
        ("int", "1", "u128 { 1 }", ""),
        ("int", "1", "std::num::Wrapping<u8> { std::num::Wrapping(1) }", ""),
        ("int", "1", "std::num::NonZeroU32 { std::num::NonZeroU32::MIN }", ""),
        (NUMBERS, "[1]", "std::rc::Rc<Vec<u8>> { vec![1].into() }", ""),
        (r#"{"1"}"#, r#""1""#, "Like { Like }", ""),
    ];
    assert_judged("values.rs", around, method, &cases);
}

#[test]
fn c_results_have_types() {
    let around = "typedef enum { NO, YES } Answer; void values_reset(void) {}\nMETHODS";
    let method = |name: &str, typed: &str| {
        let (ty, value) = typed.split_once(": ").unwrap();
        format!("{ty} values_{name}(void) {{ return {value}; }}\n")
    };
    let cases = [
        ("int", "1", r#"const char *: "1""#, r#""1" (a text)"#),
        ("bool", "true", r#"const char *: "true""#, r#""true" (a text)"#),
        ("int", "1", "_Bool: 1", "true (a boolean)"),
        (r#"{"NULL"}"#, r#""NULL""#, "const char *: 0", "NULL"),
        ("bool", "true", "int: 2", ""),
        ("bool", "true", "Answer: YES", ""),
    ];
    assert_judged("values.c", around, method, &cases);
}

/// An adapter that counts its steps in `n`, and gives this Python expression as `observed`.
fn observing(observed: &str) -> Run {
    let model = "machine Counter\nvar n: 0..3 = 0\ninput inc\noutput ok\nobserver count: int = n
initial S\nS : inc [n < 3] / n += 1; emit ok\n";
    let adapter = format!(
        "import json, sys
for request in map(json.loads, sys.stdin):
    n = n + 1 if request['op'] == 'step' else 0
    print(json.dumps({{'protocol': 1, 'outputs': 'ok', 'observed': {observed}}}), flush=True)"
    );
    let suite = r#"{"tests":[{"steps":[{"input":"inc"},{"input":"inc"}]}]}"#;
    Sandbox::with(&[("counter.sneak", model), ("adapter.py", &adapter), ("suite.json", suite)])
        .run("test --suite suite.json -- python3 adapter.py")
}

#[test]
#[ignore = "needs Python"]
fn a_failure_shows_both_types() {
    observing("{'count': str(n)}")
        .exits(1)
        .prints("expected  count = 1 (a number)\n      got       count = \"1\" (a text)\n");
    observing("{'count': n + 1}").exits(1).prints("got       count = 2\n");
}

#[test]
#[ignore = "needs Python"]
fn an_adapter_s_null_fails_after_a_value_and_is_otherwise_not_compared() {
    observing("{'count': n if n < 2 else None}").exits(1).prints("got       count = null");
    observing("{'count': None}").exits(0).complains("never reported, so not compared: count");
    for patchy in ["{'count': n if n > 1 else None}", "{'count': n} if n < 2 else None"] {
        observing(patchy).exits(0).complains("after some steps, and not compared there: count");
    }
    assert_eq!(observing("{'count': n}").exits(0).stderr, "");
}
