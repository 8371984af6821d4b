//! The operators for calls, arguments, regular expressions, bits and decorators.

use sneakpath_mutate::CodeOperator::{self, Argument, Bit, Call, Decorator, Pair, Regex};

use super::replacements;

#[track_caller]
fn assert_gives(operator: CodeOperator, cases: &[(&str, &str, &[&str])]) {
    for &(name, text, expected) in cases {
        assert_eq!(replacements(name, text, operator), expected, "{text}");
    }
}

#[test]
fn a_call_gives_way_to_its_receiver_or_argument_where_the_types_allow() {
    assert_gives(
        Call,
        &[
            ("a.py", "def f(s): return escape(s.strip())", &["s.strip()", "s"]),
            ("a.py", "def f(s): save(s); return g(*s), g(k=s), super().copy()", &[]),
            ("a.js", "function f(a) { return 2 * Math.abs(a - 1); }", &["(a - 1)"]),
            ("a.ts", "const f = (a: string[]) => g(a.filter(h).map(k));", &["a"]),
            (
                "A.java",
                "class A { Object f(String s) { return g(s.trim(), Texts.trim(s)); } }",
                &["s"],
            ),
            ("A.java", "class A { int f(int n) { return f(n) + g(n); } }", &["n"]),
            (
                "a.rs",
                "fn f(s: String) { g(s.trim().len()); for c in s.chars().rev().map(h) {} }",
                &["s"],
            ),
            ("a.go", "package a\nfunc f(s string) string { return strings.TrimSpace(s) }", &["s"]),
            ("a.c", "int f(int n) { return abs(n) + g(n); }", &["n"]),
        ],
    );
}

#[test]
fn an_argument_is_dropped_made_null_or_swapped() {
    assert_gives(
        Argument,
        &[
            ("a.py", "f(1, key=2,)", &["f(1,)"]),
            ("a.py", "f(key=2,)", &["f()"]),
            ("a.py", "def f(a, b): g(a, b)", &["g(a)", "g(b, a)", "None", "None"]),
            ("a.py", "f(x for x in y)", &[]),
            ("A.java", "class A { void f(int a, int b, long c) { g(a, b, c); } }", &["g(b, a, c)"]),
        ],
    );
}

#[test]
fn a_function_is_swapped_for_its_opposite_if_there_is_one() {
    assert_gives(
        Pair,
        &[
            ("a.py", "x = min(a), b.startswith(c), d.min()", &["max(a)", "b.endswith(c)"]),
            ("a.js", "x = a.some(f) && Math.ceil(b)", &["a.every(f)", "Math.floor(b)"]),
            (
                "A.java",
                "class A { int x = Math.max(a, b) + min(a, b) + ceil(a); }",
                &["Math.min(a, b)", "max(a, b)"],
            ),
            (
                "a.rs",
                "fn f() { g(std::cmp::min(a, b), c.all(h)); }",
                &["std::cmp::max(a, b)", "c.any(h)"],
            ),
            ("a.go", "package a\nvar x = strings.HasSuffix(a, b)", &["strings.HasPrefix(a, b)"]),
            ("a.go", "package a\nfunc min(a, b int) int { return min(a, b) }", &[]),
            ("a.c", "int f(int a) { return toupper(MIN(a, 1)); }", &["tolower(MIN(a, 1))"]),
        ],
    );
}

#[test]
fn a_bit_operator_keeps_the_grouping() {
    assert_gives(
        Bit,
        &[
            ("a.c", "int x = a | b & c;", &["a & (b & c)", "a ^ (b & c)", "(b | c)", "(b ^ c)"]),
            ("a.py", "x = ~a << 2", &["(~a) >> 2", "a"]),
        ],
    );
}

#[test]
fn a_regular_expression_stays_valid_however_its_string_is_escaped() {
    assert_gives(
        Regex,
        &[
            (
                "a.js",
                r"x = /^\d+$/u",
                &[r"/\d+$/u", r"/^\D+$/u", r"/^\d*$/u", r"/^\d$/u", r"/^\d+/u"],
            ),
            ("a.js", r"x = /^/", &[]),
            ("a.py", r"re.sub(r'(?:a|é)\$', '$', s)", &[r"r'(?:é)\$'", r"r'(?:a)\$'"]),
            ("a.py", r"re.compile(f'{a}+'); g('a+')", &[]),
            (
                "A.java",
                r#"class A { Object x = Pattern.compile("\\[\\w{2,3}"); }"#,
                &[r#""\\[\\W{2,3}""#, r#""\\[\\w{2,4}""#],
            ),
            (
                "a.rs",
                r##"fn f() { Regex::new(r#"[^"+]?"#); }"##,
                &[r##"r#"["+]?"#"##, r##"r#"[^"+]"#"##],
            ),
            ("a.go", "package a\nvar x = regexp.MustCompile(`\\p{L}*?`)", &["`\\p{L}+?`"]),
            (
                "a.c",
                r#"int f(void) { return regcomp(&r, "[[:alpha:]]", 0); }"#,
                &[r#""[^[:alpha:]]""#],
            ),
        ],
    );
}

#[test]
fn a_broken_regular_expression_is_no_error() {
    for pattern in
        ["[", "[^", "[]", "(?", ")|(", "a{", "a{,}", r"\\", r"\p{", "é{99999999999}", "[[:é"]
    {
        replacements("a.py", &format!("re.compile('{pattern}'), re.compile(r'{pattern}')"), Regex);
    }
}

#[test]
fn a_decorator_is_deleted_and_an_annotation_only_if_it_guards() {
    assert_gives(
        Decorator,
        &[
            ("a.py", "@a.b(1)\n@c\ndef f(): pass", &["", ""]),
            ("a.ts", "class A { @Guard(1) f() {} }", &[""]),
            ("A.java", "class A { @Override @Secured(\"a\") void f() {} }", &[""]),
        ],
    );
}
