use serde_json::json;
use sneakpath_connect::Settings;
use sneakpath_engine::{Cause, Cell};
use sneakpath_mutate::{CodeOperator, MutantResult, OwnTests, ProbeKind};

use super::{assert_one_build_is_exact, cells, matrix, missed, mutants, open, place};
use crate::project::Project;

fn module(version: &str, code: &str, tests: &str) -> (Project, OwnTests) {
    let manifest = format!("module traps\n\ngo {version}\n");
    let project = Project::new(&[("go.mod", &manifest), ("a.go", code), ("a_test.go", tests)]);
    let folder = project.path("").canonicalize().unwrap();
    let suite = super::own_suite("go test", folder.clone());
    (project, OwnTests { suite, settings: Settings { folder, ..Settings::default() } })
}

fn traps() -> (Project, OwnTests) {
    module("1.18", include_str!("go/traps.go"), include_str!("go/traps_test.go"))
}

#[test]
#[ignore = "needs Go"]
fn one_build_equals_building_each_go_mutant_alone() {
    let (project, tests) = traps();
    let mut mutants = mutants(&project, &["a.go"], CodeOperator::ALL);
    // A lone build costs a compile, so there is one mutant for each trap.
    let traps = [
        ("\"one\"", "\"\""),
        ("\"kg\"", "\"\""),
        ("7 / 2", "7 * 2"),
        ("\"0\"", "\"\""),
        ("recover() != nil", "=="),
        ("5", "6"),
        ("place++", "--"),
        ("score > 8", ">="),
        ("score % 6", "-"),
        ("each*9", "+"),
        ("11", "12"),
        ("13", "14"),
    ];
    let chosen = traps.map(|(old, new)| mutants.list[place(&mutants, old, new)].clone());
    mutants.list = chosen.into();
    let rows = assert_one_build_is_exact(&tests, &mutants);
    let survives = |row: &&MutantResult| !cells(row).iter().any(|cell| cell.is_kill());
    assert_eq!(rows.iter().filter(survives).count(), 3);
}

#[test]
#[ignore = "needs Go"]
fn all_changes_to_go_have_switches_but_those_to_constants() {
    let (project, tests) = traps();
    let mutants = mutants(&project, &["a.go"], CodeOperator::ALL);
    let lab = open(&tests, &mutants);
    let sites = lab.probes().iter().filter(|it| matches!(it.kind, ProbeKind::Site { .. }));
    let sites = Vec::from_iter(sites.map(|site| &site.range));
    let mut alone = Vec::from_iter(mutants.changes.iter().map(|change| change.range.clone()));
    alone.retain(|range| !sites.iter().any(|site| sneakpath_mutate::covers(site, range)));
    alone.dedup();
    let alone = Vec::from_iter(alone.into_iter().map(|range| &mutants.files[0].text[range]));
    assert_eq!(alone, ["3", "\"kg\""]);
}

#[test]
#[ignore = "needs Go"]
fn go_tests_have_coverage_calls_and_reasons_for_survivors() {
    let code = "\u{feff}package a\r\nfunc fee(n int, _ []int) int {\r\n\
                if n > 9 { return n - 9 }\r\nreturn twice(n) }\r\n\
                func twice(n int) int { for n < 4 { n += 1 }; return n }";
    let tests = "package a\nimport \"testing\"\n\
                 func TestPays(t *testing.T) { if fee(2, nil) < 1 { t.Fail() } }\n";
    let (project, tests) = module("1.11", code, tests);
    let mut mutants = mutants(&project, &["a.go"], &[CodeOperator::Ror, CodeOperator::Aor]);

    let lab = open(&tests, &mutants);
    assert_eq!(lab.names(), ["traps.TestPays"]);
    let missed = missed(&lab, &mutants);
    assert_eq!(missed, [(ProbeKind::Branch(0), "n > 9"), (ProbeKind::Statement, "return n - 9")]);
    assert_eq!(lab.coverage().tests[0].calls, 1);
    assert_eq!(lab.coverage().tests[0].recorded, [json!(["fee", 2, null])]);
    drop(lab);

    let chosen = [("n - 9", "+"), ("n > 9", ">="), ("n < 4", "<="), ("n < 4", "true")];
    mutants.list = chosen.map(|(old, new)| mutants.list[place(&mutants, old, new)].clone()).into();
    let rows = matrix(&tests, &mutants, false);
    let endless = Cell::Killed { step: 0, cause: Cause::Endless };
    let found = Vec::from_iter(rows.iter().map(|row| cells(row)[0]));
    assert_eq!(found, [Cell::NotReached, Cell::Uninfected, Cell::Unseen, endless]);
}

#[test]
fn nothing_is_proposed_that_go_refuses() {
    use CodeOperator::{Aor, Bcr, Evr, Loi, Lvr, Ror, Std};
    let cases: [(&str, CodeOperator, &[&str]); 16] = [
        ("func f(a int) { g(a == 0 || a == 1) }", Lvr, &["0 to -1", "1 to -1"]),
        ("const n = 2\nfunc f(a *T) { g([]uint8{n}, []int{n}, a.all[n]) }", Loi, &["n to ^n"]),
        ("func f(a [1]int) { g(a[0]) }", Lvr, &[]),
        ("func f() { x := g(); h(x); k() }", Std, &["k() to {}"]),
        ("func f() { x := g(); x = 1; h(x) }", Std, &["x = 1 to {}"]),
        ("func f() { a, e := g(); h(e); b, e := g(); k(a, b, e) }", Std, &["h(e) to {}"]),
        (
            "func f(x any) { switch y := x.(type) { case int: h(y) } }",
            Std,
            &["switch y := x.(type) { case int: h(y) } to {}"],
        ),
        ("import \"os\"\nfunc f() { os.Exit(g()); k() }", Std, &["k() to {}"]),
        ("func f() { l: for { k(); break l } }", Std, &["k() to {}"]),
        ("func f(a bool) int { if a { return g() } else { panic(a) } }", Std, &[]),
        ("func f() int { for { continue } }", Bcr, &[]),
        ("func f(a []int, n uint) { g(a[1], n+2, n/3) }", Lvr, &["1 to 0", "2 to 0"]),
        ("func f(a int) { switch a { case 0, 1: } }", Lvr, &["0 to -1", "1 to -1"]),
        ("func f(a, b string) { log.Printf(\"%s\", a+b) }", Lvr, &[]),
        (
            "func f[T cmp.Ordered](a, b T, c float64) { g(a+b, c*c) }",
            Aor,
            &["c*c to c + c", "c*c to c - c", "c*c to c / c"],
        ),
        (
            "func f(a int8) (*T, T) { b := a + a; h(b); return g(), g() }",
            Evr,
            &["a + a to int8(0)", "g() to nil"],
        ),
    ];
    let listed = |code: &str, operator| {
        let project = Project::new(&[("a.go", &format!("package a\n{code}\n"))]);
        let mutants = mutants(&project, &["a.go"], &[operator]);
        let old = |range| &mutants.files[0].text[range];
        let changes = mutants.changes.iter();
        Vec::from_iter(changes.map(|it| format!("{} to {}", old(it.range.clone()), it.replacement)))
    };
    for (code, operator, expected) in cases {
        assert_eq!(listed(code, operator), expected, "{code}");
    }
    let joined = listed("func f(a int) { g(a == 0 || a == 1) }", CodeOperator::Cor);
    assert!(!joined.is_empty() && !joined.concat().contains("&&"), "{joined:?}");
    assert_eq!(
        listed("func f() { x := new(g() + 1); h(x == nil) }", Ror),
        ["x == nil to x != nil"]
    );
}
