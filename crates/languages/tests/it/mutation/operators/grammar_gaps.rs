//! Code that a grammar does not know.

use sneakpath_mutate::CodeOperator;
use sneakpath_mutate::syntax::UNREAD;

use super::{all, of, replacements};

fn passed_over(name: &str, text: &str) -> Vec<usize> {
    let file = &all(name, text).files[0];
    file.parse().unwrap().passed_over().into_iter().map(|start| file.line_of(start)).collect()
}

#[test]
fn current_syntax_is_mutated_in_full() {
    let in_method = |code: &str| format!("class A {{\n  int f(Object o) {{\n{code}\n  }}\n}}");
    let in_switch = |label| in_method(&format!("return switch (o) {{ case {label} -> a + 2; }};"));
    for (name, text) in [
        ("a.py", "def f[T = int, *Ts = *tuple[int]](a): return a + 2"),
        ("a.py", "class A[\n  T: str = str,\n]:\n  x = a + 2"),
        ("a.py", "try: x = t'{a}'\nexcept A, B: x = a + 2"),
        ("A.java", "import module java.base;\nint a = 1;\nvoid main() { IO.println(a + 2); }"),
        ("A.java", &in_switch("Dot _, Pair(_, _),\n  Line _")),
        ("A.java", &in_switch("a.B.Box(B.Dot(final int a))")),
        ("A.java", "class A { int f(String @Nullable ... all) { return a + 2; } }"),
        ("a.mjs", "import defer * as b from 'b';\nexport * from 'c' with { type: 'json' }; a + 2"),
        ("a.mjs", "class A { static accessor #b = a + 2; }"),
        ("a.js", "x = <a href=\"?b=1&c=2\">Q&A {a + 2}</a>;"),
        ("a.ts", "for (await using b of c) f<typeof import('d')>(a + 2);"),
        ("a.tsx", "x = <A<B> {...c} d={<T,>(e: T) => a + 2} />;"),
        ("a.rs", "unsafe extern \"C\" { pub safe fn g(); }\nfn f() -> impl use<> + B { a + 2 }"),
        ("a.rs", "fn f() { match b { Some(c) if let D { #[cfg(e)] a } = c && e => a + 2 } }"),
        ("a.c", "int f(int a) { auto b = a + 2; typeof(b) c = 1'0; _BitInt(7) d = 3wb; }"),
        ("a.go", "package a\nfunc f(a int) *int { return new(a + 2) }\n"),
    ] {
        assert_eq!(passed_over(name, text), [0; 0], "{text}");
        assert!(replacements(name, text, CodeOperator::Aor).contains(&"a - 2".into()), "{text}");
    }
}

/// No grammar will ever know `%%`. What is passed over is between `«` and `»`.
#[test]
fn only_the_smallest_construct_around_unknown_syntax_is_passed_over() {
    for (name, marked) in [
        ("a.py", "def f():\n    «x = (1 + 1,\n%%)»\n    return a + 2\n"),
        ("a.py", "def f():\n  «if b: c; d\n  elif %%:\n    e;\n    g\n  else: 1 + 1»\n  a + 2\n"),
        ("a.py", "class A:\n\t«@d\n\tdef f(%%):\n\t\t'''\nx\n'''»\n\tb = a + 2\n«%%»\n«c %%»\n"),
        ("a.py", "try:\n  «b = %%»\nexcept C:\n  a + 2\n«if d:\n  e\nelif %%:\n  f»\n"),
        ("a.py", "«match b:\n  case 1: 1 + 1\n  case %%: pass»\na + 2\n"),
        ("A.java", "class A { «int f(%%) { return 1 + 1; }»\nint g() { «b %%;» return a + 2; } }"),
        ("A.java", "class A {\n  «@B\n  void f(%%)\n  {\n  }»\n  // c\n  int b = a + 2;\n}\n"),
        ("A.java", "class A { int f() {\n«if (b) c();\nelse %%;»\nreturn a + 2; } }"),
        (
            "A.java",
            "class A { int f() {\n«return switch (b) {\ncase 1 ->\n%%;\n};»\n} int c = a + 2; }",
        ),
        ("a.js", "«switch (b) {\ncase 1: c()\ndefault: %%\n}»\nx = a + 2\n"),
        ("a.js", "switch (b) {\n  case 1:\n    «c(%%)\n      .d(1 + 1)»\n  default: a + 2\n}\n"),
        ("a.ts", "class A {\n  «m(%%) {}»\n  n() { f(() => { «b %%;» return a + 2; }); }\n}\n"),
        ("a.jsx", "«const b = <p %%>\n  {1 + 1} it's\n</p>;»\nconst c = <p>{a + 2}</p>;\n"),
        (
            "a.html",
            "<script>\n«b %%»\nc()\n</script><script type='text/babel'>x = <p>{a + 2}</p></script>",
        ),
        ("a.rs", "impl A {\n  «fn f(%%) {}»\n  fn g() -> u8 { «let b =\n    %%;» a + 2 }\n}\n"),
        ("a.rs", "fn f() -> u8 {\n  match b {\n    «%% => 1 + 1,»\n    _ => a + 2,\n  }\n}\n"),
        (
            "a.go",
            "package a\nfunc f() int {\n\t«if b := %%; c {\n\t\td := 1 + 1\n\t}»\n\treturn a + 2\n}\n",
        ),
    ] {
        let expected = marked.split(['«', '»']).skip(1).step_by(2);
        let mutants = of(name, &marked.replace(['«', '»'], ""), &[CodeOperator::Aor][..]).unwrap();
        let source = mutants.files[0].parse().unwrap();
        let unread = source.root().descendants().filter(|node| node.kind() == UNREAD);
        assert_eq!(
            Vec::from_iter(unread.map(|it| it.text())),
            Vec::from_iter(expected),
            "{marked}"
        );
        let is_sum =
            |it: &sneakpath_mutate::Change| &mutants.files[0].text[it.range.clone()] == "a + 2";
        assert!(!mutants.changes.is_empty() && mutants.changes.iter().all(is_sum), "{marked}");
    }
}

#[test]
fn the_faults_of_c_are_named_where_they_cost_mutants() {
    let text = "API int EXPORTED f(int a);\nint g(int a) {\n  EACH(a, in) a++;\n  return a;\n}\n";
    assert_eq!(passed_over("a.c", text), [3]);
}

#[test]
fn a_statement_ends_before_the_comment_after_it() {
    let text =
        "function f() {\n  for (a of b) {\n  } // c\n\n  for (;;) d() /* e */ // g\n  h()\n}";
    for name in ["a.js", "a.ts"] {
        let changes = of(name, text, &[CodeOperator::Std][..]).unwrap().changes;
        let deleted = Vec::from_iter(changes.into_iter().map(|it| &text[it.range]));
        assert_eq!(deleted, ["for (a of b) {\n  }", "for (;;) d()", "d()", "h()"], "{name}");
    }
}

#[test]
fn a_resource_is_declared_and_so_not_deleted() {
    let text = "async function f() { using a = b(); await using c = d(); e(a, c); }";
    for name in ["a.js", "a.ts"] {
        assert_eq!(replacements(name, text, CodeOperator::Std).len(), 1, "{name}");
    }
}

#[test]
fn nothing_is_proved_equivalent_beside_code_that_is_not_read() {
    let proofs = |rest| {
        let text = format!("function f(n: number) {{\n  {rest}\n  return n;\n}}");
        all("a.ts", &text).changes.iter().filter(|it| it.equivalence.is_some()).count()
    };
    assert_eq!([proofs(""), proofs("later(%% => n);")], [2, 0]);
}
