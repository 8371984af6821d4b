//! Which mutants there are. `UPDATE_SNAPSHOTS=1` rewrites the lists beside the fixtures.

mod calls;
mod grammar_gaps;
mod lean;
mod markers;

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use sneakpath_languages::LANGUAGES;
use sneakpath_mutate::{Change, CodeOperator, Level, Mutants, Original, Selection, SourceError};

const FIXTURES: [&str; 7] =
    ["Till.java", "till.c", "till.go", "till.mjs", "till.py", "till.rs", "till.ts"];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/mutation/operators").join(name)
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

fn of(name: &str, text: &str, selection: impl Into<Selection>) -> Result<Mutants, SourceError> {
    let file = sneakpath_languages::source_file(name.into(), text.to_owned()).unwrap();
    Mutants::of(
        Original {
            root: PathBuf::new(),
            foreign: Default::default(),
            writable: Vec::new(),
            overlay: None,
        },
        vec![file],
        selection,
    )
}

fn all(name: &str, text: &str) -> Mutants {
    of(name, text, CodeOperator::ALL).unwrap()
}

fn replacements(name: &str, text: &str, operator: CodeOperator) -> Vec<String> {
    of(name, text, &[operator][..]).unwrap().changes.into_iter().map(|it| it.replacement).collect()
}

/// Each change as `old -> new`.
fn edits(mutants: &Mutants) -> Vec<String> {
    let old = |change: &Change| &mutants.files[0].text[change.range.clone()];
    mutants.changes.iter().map(|it| format!("{} -> {}", old(it), it.replacement)).collect()
}

/// A line for each place that changes.
fn listing(mutants: &Mutants) -> String {
    let (file, mut text) = (&mutants.files[0], String::new());
    let words = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
    for site in mutants.changes.chunk_by(|one, other| one.range == other.range) {
        let (range, function) = (site[0].range.clone(), &site[0].function);
        write!(text, "{} {function} `{}`:", file.line_of(range.start), words(&file.text[range]))
            .unwrap();
        for change in site {
            let mark = if change.equivalence.is_some() { " (equivalent)" } else { "" };
            write!(text, " {} `{}`{mark}", change.operator, words(&change.replacement)).unwrap();
        }
        text.push('\n');
    }
    text
}

#[test]
fn the_lists_are_as_recorded_and_use_every_classic_operator() {
    let mut used = HashSet::new();
    for name in FIXTURES {
        let (found, list) = (
            listing(&of(name, &fixture(name), CodeOperator::CLASSIC).unwrap()),
            format!("{name}.txt"),
        );
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            std::fs::write(path(&list), &found).unwrap();
        }
        assert_eq!(found, fixture(&list), "{name}");
        let applies = |&&operator: &&_| !replacements(name, &fixture(name), operator).is_empty();
        used.extend(CodeOperator::CLASSIC.iter().filter(applies).map(ToString::to_string));
    }
    assert_eq!(used.len(), CodeOperator::CLASSIC.len());
}

#[test]
fn every_kind_of_node_that_a_language_lists_is_in_one_of_its_grammars() {
    for language in LANGUAGES {
        let unknown = language.file_kinds.iter().map(|it| it.dialect.grammar().unknown_kinds());
        let in_none = unknown.reduce(|mut all, own| {
            all.retain(|kind| own.contains(kind));
            all
        });
        assert_eq!(in_none, Some(Vec::new()), "{}", language.name);
    }
}

#[test]
fn every_mutant_parses_and_differs_from_all_others() {
    for name in FIXTURES {
        let mutants = all(name, &fixture(name));
        let mut texts = HashSet::from([fixture(name)]);
        for mutant in 0..mutants.list.len() {
            let text = mutants.files_of(mutant).remove(0).text;
            let is_read = |it: Mutants| !it.files[0].parse().unwrap().root().has_error();
            assert!(of(name, &text, Selection::default()).is_ok_and(is_read), "{text}");
            assert!(texts.insert(text), "{:?}", mutants.changes[mutant]);
        }
    }
}

#[test]
fn ids_survive_moved_lines_and_other_line_ends() {
    for name in FIXTURES {
        let ids = |text: &str| Vec::from_iter(all(name, text).list.into_iter().map(|it| it.id));
        let text = fixture(name);
        let moved = format!("\u{feff}\n\n{}", text.replace('\n', "\r\n\r\n"));
        assert_eq!(ids(&text), ids(&moved), "{name}");
    }
}

#[test]
fn a_new_operator_keeps_the_grouping() {
    let found = replacements("a.mjs", "f(a - b * c, a - b - c);", CodeOperator::Aor);
    for text in ["a / (b * c)", "(b + c)", "(a - b) * c", "a * b"] {
        assert!(found.iter().any(|each| each == text), "{text} in {found:?}");
    }
}

#[test]
fn nothing_is_called_equivalent_that_could_be_seen() {
    let text = "class A extends B { int x = 0; \
        int f(int a) { try { return a; } finally { x = 1; } } \
        int g(int a) { return a + a; } int h() { return x; } }";
    for (name, text) in [
        ("A.java", text),
        ("a.ts", "let n = 0; function f(g: (n: number) => void) { return n; }"),
        ("a.ts", "function f(n: number, all: any[]) { all.push(() => ({ n })); return n; }"),
        ("a.rs", "static mut N: i32 = 0; fn f() -> i32 { unsafe { N + 2 } }"),
        ("a.c", "#if A\n#define N 2\n#else\n#define N 0\n#endif\nint f(void) { return N + 2; }"),
    ] {
        assert!(all(name, text).changes.iter().all(|it| it.equivalence.is_none()), "{text}");
    }
}

#[test]
fn code_that_a_grammar_misreads_is_mutated_as_it_is_meant() {
    use CodeOperator::{Aor, Cod, Ror, Std};
    for (name, text, operator, expected) in [
        ("a.ts", "f(n > m.get(k)!.count)", Ror, "n < m.get(k)!.count"),
        ("a.ts", "f(!user!.isOn)", Cod, "user!.isOn"),
        ("a.ts", "function f() { x = a + b[0]!\n}", Aor, "a - b[0]!"),
        ("a.ts", "export type * from 'b'; f(a + await g<T>(k))", Aor, "a - await g<T>(k)"),
        ("a.py", "x = f'{t:=^9}', a + b", Aor, "a - b"),
        ("a.py", "type(a).b = c + 1", Aor, "c - 1"),
        ("a.py", "def f():\n  global n\n  n = 0", Std, "pass"),
        ("A.java", "class A { Object x = o instanceof B.C(int a) ? a + 2 : 0; }", Aor, "a - 2"),
    ] {
        let found = replacements(name, text, operator);
        assert!(found.iter().any(|each| each == expected), "{text}: {found:?}");
    }
}

#[test]
fn only_changes_without_side_effects_are_pure() {
    let mutants =
        all("A.java", "class A { int f(int a) { if (a > 1) return f(a) + 2; return 0; } }");
    for change in &mutants.changes {
        let has_effect = mutants.files[0].text[change.range.clone()].contains("f(")
            || change.operator == CodeOperator::Aois;
        assert_eq!(change.is_pure, change.level == Level::Expression && !has_effect, "{change:?}");
        assert_eq!((&*change.function, change.branch_points), ("A.f", 1));
    }
}

#[test]
fn a_file_of_bad_syntax_alone_and_deep_nesting_are_refused_with_their_line() {
    let nested = |depth| format!("\nx = {}1{}", "(".repeat(depth), ")".repeat(depth));
    let error = |text: &str| of("a.py", text, CodeOperator::ALL).unwrap_err().to_string();
    assert_eq!(error("# Nothing else.\ny = = 2\n"), "a.py:2: cannot read this as Python");
    assert_eq!(error(&nested(20_000)), "a.py:2: the code is nested more than 500 levels deep");
    assert!(!all("a.py", &nested(490)).list.is_empty());
}

#[test]
fn c_is_mutated_around_a_macro_that_hides_its_syntax() {
    let text = "void f(void) { EACH(int, in, list) @ }\nint g(int a) { return a + a; }\n";
    assert_eq!(replacements("a.c", text, CodeOperator::Aor), ["a - a", "a * a", "a / a", "a % a"]);
}
