use serde_json::json;
use sneakpath_connect::Settings;
use sneakpath_engine::{Cause, Cell};
use sneakpath_mutate::CodeOperator::{Aois, Aoiu, Aor, Std};
use sneakpath_mutate::{MutantResult, Mutants, OwnLab, OwnTests, Plan, ProbeKind};

use super::{assert_one_build_is_exact, matrix, mutants, open};
use crate::project::{Project, configure};
use crate::tools::tool;

const PLAN: Plan = Plan {
    workers: 1,
    is_isolated: false,
    records_calls: true,
    stops_at_kill: false,
    is_brief: false,
};

fn junit(project: &Project, tests: &str) -> OwnTests {
    let jars = tool("junit");
    let java = json!({"class_path": [jars.join("*")], "options": "-Xmx200m"});
    let folder = project.path("").canonicalize().unwrap();
    let suite = super::own_suite("JUnit", folder.join(tests));
    let mut settings = Settings { folder, ..Settings::default() };
    configure(&mut settings, "java", java);
    OwnTests { suite, settings }
}

/// The last mutant of a text that starts with `old`.
fn last_place(mutants: &Mutants, old: &str, new: &str) -> usize {
    let is_it = |&mutant: &usize| {
        let change = mutants.changes_of(mutant).next().unwrap();
        mutants.files[0].text[change.range.clone()].starts_with(old)
            && change.replacement.contains(new)
    };
    (0..mutants.list.len()).rfind(is_it).unwrap_or_else(|| panic!("no mutant {old} to {new}"))
}

#[test]
#[ignore = "needs JUnit"]
fn one_build_equals_building_each_java_mutant_alone() {
    let file = "src/main/java/shop/Traps.java";
    let project = Project::new(&[
        (file, include_str!("java/Traps.txt")),
        ("src/test/java/shop/TrapsTest.java", include_str!("java/TrapsTest.txt")),
    ]);
    let mut mutants = mutants(&project, &[file], &[Aor, Std, Aoiu, Aois]);
    let harness = junit(&project, "src/test/java");

    // With all switches in, the original must still mean what it did.
    let lab = open(&harness, &mutants);
    let tests = lab.names();
    assert_eq!(tests.len(), 10, "{tests:?}");
    let sites = lab.probes().iter().filter(|at| matches!(at.kind, ProbeKind::Site { .. }));
    let sites: Vec<_> = sites.map(|site| site.range.clone()).collect();
    let switched = mutants.changes.iter().filter(|each| sites.contains(&each.range)).count();
    assert!(switched * 10 > mutants.changes.len() * 8, "{switched} of {}", mutants.changes.len());

    // A lone build takes a second, so there is one mutant for each trap.
    let traps = [
        ("5 - 2", "+", Cause::Wrong),
        ("throw new IllegalArgument", "", Cause::Wrong),
        ("letter", "-letter", Cause::Wrong),
        ("n -= 1", "", Cause::Endless),
        ("n - 1", "+", Cause::Error),
        ("exits = false", "", Cause::Crash),
        ("size = 1", "", Cause::Error),
    ];
    mutants.list =
        traps.map(|(old, new, _)| mutants.list[last_place(&mutants, old, new)].clone()).into();
    let rows = assert_one_build_is_exact(&harness, &mutants);
    for (row, (old, _, cause)) in rows.iter().zip(traps) {
        let MutantResult::Row(cells) = row else { panic!("{old}: {row:?}") };
        // The stack and the ticks run out at about the same depth.
        let is_expected = |cell: &Cell| {
            *cell == Cell::Killed { step: 0, cause } || old == "n - 1" && cell.is_kill()
        };
        assert!(cells.iter().any(is_expected), "{old}: {row:?}");
    }
}

#[test]
#[ignore = "needs JUnit"]
fn junit_5_tests_have_coverage_calls_and_reasons_for_survivors() {
    let code = "class Bank {\r\n static int fee(int n) {\r\n if (n > 9) return n - 9;\r\n\
                return twice(n) > 0 ? 1 : 0; }\r\n static int twice(int n) { return n + 2; } }";
    let test = r#"
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
class BankTest {
    @ParameterizedTest @ValueSource(ints = {2, 3})
    void fee(int n) { System.out.println("{}"); Assertions.assertEquals(1, Bank.fee(n)); }
    @TestFactory DynamicNode made() { return DynamicTest.dynamicTest("x", () -> Bank.fee(3)); }
    @Test void assumed() { Assumptions.assumeTrue(false); }
    @Test @Disabled void disabled() { Assertions.fail(); }
}"#;
    let project = Project::new(&[("Bank.java", code), ("BankTest.java", test)]);
    let (mutants, harness) =
        (mutants(&project, &["Bank.java"], &[Aor]), junit(&project, "BankTest.java"));

    let lab = open(&harness, &mutants);
    let tests = lab.names();
    assert_eq!(tests, ["BankTest.fee(int)[1]", "BankTest.fee(int)[2]", "BankTest.made[1]"]);
    let missed = lab.probes().iter().enumerate().filter(|(number, probe)| {
        !lab.coverage().tests[0].hits(*number) && !matches!(probe.kind, ProbeKind::Site { .. })
    });
    let missed: Vec<_> = missed.map(|(_, at)| (at.kind, &code[at.range.clone()])).collect();
    let (branch, statement) = (ProbeKind::Branch, ProbeKind::Statement);
    assert_eq!(
        missed,
        [(branch(0), "(n > 9)"), (statement, "return n - 9;"), (branch(1), "twice(n) > 0")]
    );
    assert_eq!(
        (lab.coverage().tests[1].calls, &lab.coverage().tests[1].recorded),
        (1, &vec![json!(["fee", 3])])
    );

    let rows = matrix(&harness, &mutants, false);
    let row = |old, new| rows[last_place(&mutants, old, new)].clone();
    let (wrong, unseen) = (Cell::Killed { step: 0, cause: Cause::Wrong }, Cell::Unseen);
    assert_eq!(row("n - 9", "+"), MutantResult::Row(vec![Cell::NotReached; 3]));
    assert_eq!(row("n + 2", "*"), MutantResult::Row(vec![Cell::Uninfected, unseen, unseen]));
    assert_eq!(row("n + 2", "-"), MutantResult::Row(vec![wrong, unseen, unseen]));
}

#[test]
#[ignore = "needs Java"]
fn missing_junit_jars_are_named() {
    let project = Project::new(&[
        ("A.java", "class A { int f() { return 1 + 1; } }"),
        ("ATest.java", "import org.junit.jupiter.api.Test;\nclass ATest {}"),
    ]);
    let mut harness = junit(&project, "ATest.java");
    configure(&mut harness.settings, "java", json!({}));
    let mutants = mutants(&project, &["A.java"], &[Aor]);
    let error = OwnLab::open(&harness, &mutants, PLAN).err().unwrap();
    assert!(error.to_string().contains("junit-platform-launcher on `class_path`"), "{error}");
}

#[test]
#[ignore = "needs JUnit"]
fn what_junit_leaves_in_a_static_field_reaches_no_other_mutant() {
    let code = "class Bank { static int kept, count; static void keep() { kept = 1; }\n\
                static int take() { count++; return count; } }";
    for package in ["org.junit", "org.junit.jupiter.api"] {
        let test = format!(
            "import {package}.Test;\nimport static org.junit.Assert.assertEquals;\n\
             public class BankTest {{\n\
             @Test public void keeps() {{ Bank.keep(); assertEquals(1, Bank.kept); }}\n\
             @Test public void counts() {{ assertEquals(1, Bank.take()); }} }}"
        );
        let project = Project::new(&[("Bank.java", code), ("BankTest.java", &test)]);
        let harness = junit(&project, "BankTest.java");
        super::assert_no_state_passes_between_mutants(&project, "Bank.java", &harness);
    }
}
