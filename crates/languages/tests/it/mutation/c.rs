use sneakpath_connect::Settings;
use sneakpath_engine::{Cause, Cell};
use sneakpath_mutate::{CodeOperator, MutantResult, OwnLab, OwnSuite, OwnTests, ProbeKind};

use super::{PLAN, assert_one_build_is_exact, cells, matrix, missed, mutants, open, place};
use crate::project::Project;

const MAKEFILE: &str = "CFLAGS = -std=c89 -pedantic -Wall -Wextra -Wshadow -Wconversion -Werror\n\
                        check: tests\n\t@./tests\ntests: tests.o traps.o halved.o\n";

fn traps() -> Project {
    Project::new(&[
        ("traps.c", include_str!("c/traps.c")),
        ("halved.c", &format!("\u{feff}{}", include_str!("c/halved.c").replace('\n', "\r\n"))),
        ("traps.h", include_str!("c/traps.h")),
        ("tests.c", include_str!("c/tests.c")),
        ("names", "\u{feff}1\r\n2\n\n3\n4\n5\n6\n7"),
        ("Makefile", MAKEFILE),
    ])
}

fn own_tests(project: &Project, command: &[&str], keys: &[(&str, &str)]) -> OwnTests {
    let folder = project.path("").canonicalize().unwrap();
    let mut settings = Settings { folder, ..Settings::default() };
    for (key, value) in keys {
        settings.read(key, serde_json::json!(value)).unwrap();
    }
    let suite = OwnSuite::Command(command.iter().map(|&word| word.into()).collect());
    OwnTests { suite, settings }
}

fn kills(row: &MutantResult) -> Vec<usize> {
    (1..).zip(cells(row)).filter(|(_, cell)| cell.is_kill()).map(|(test, _)| test).collect()
}

#[test]
#[ignore = "needs Make"]
fn one_build_equals_building_each_c_mutant_alone() {
    let project = traps();
    let operators = [CodeOperator::Aor, CodeOperator::Ror, CodeOperator::Std];
    let mut mutants = mutants(&project, &["traps.c", "halved.c"], &operators);
    let keys = [("build", "make tests"), ("test_list", "names")];
    let harness = own_tests(&project, &["./tests", "{test}"], &keys);

    let lab = open(&harness, &mutants);
    let sites = || lab.probes().iter().filter(|at| matches!(at.kind, ProbeKind::Site { .. }));
    let switched = mutants.changes.iter().filter(|change| {
        let range = &change.range;
        sites().any(|at| at.range.start <= range.start && range.end <= at.range.end)
    });
    assert!(switched.count() * 10 > mutants.changes.len() * 7);

    let traps = [
        ("2 * 2", "-", 1, Cause::Wrong),
        ("1 + 2", "*", 1, Cause::Wrong),
        ("key = HIGH", "", 1, Cause::Wrong),
        ("index * 2", "+", 2, Cause::Wrong),
        ("ADD(total", "", 2, Cause::Wrong),
        ("seen[count % 2]++", "", 3, Cause::Wrong),
        ("count - 1", "*", 4, Cause::Endless),
        ("text == NULL", "!=", 5, Cause::Crash),
        ("made++", "", 6, Cause::Crash),
    ];
    let mut chosen = Vec::from_iter(traps.map(|(old, new, ..)| place(&mutants, old, new)));
    chosen.push(mutants.changes.iter().position(|change| change.file == 1).unwrap());
    mutants.list = chosen.into_iter().map(|at| mutants.list[at].clone()).collect();
    let rows = assert_one_build_is_exact(&harness, &mutants);
    for (row, (old, _, test, cause)) in rows.iter().zip(traps) {
        assert_eq!(kills(row), [test], "{old}");
        assert_eq!(cells(row)[test - 1], Cell::Killed { step: 0, cause }, "{old}");
    }
    assert_eq!(kills(&rows[traps.len()]), [7]);
}

#[test]
#[ignore = "needs Make"]
fn a_command_that_prints_tap_has_a_result_for_each_forked_test() {
    let project = traps();
    let mut mutants = mutants(&project, &["traps.c"], &[CodeOperator::Aor, CodeOperator::Aoiu]);
    let chosen = [("count - 1", "*"), ("index * 2", "+"), ("total", "-total")];
    mutants.list = chosen.map(|(old, new)| mutants.list[place(&mutants, old, new)].clone()).into();
    let harness = own_tests(&project, &["make", "-s"], &[]);
    let rows = matrix(&harness, &mutants, false);
    assert_eq!((kills(&rows[0]), kills(&rows[1])), (vec![4], vec![2]));
    assert!(
        matches!(&rows[2], MutantResult::NotViable(why) if why.contains("traps.c")),
        "{:?}",
        rows[2]
    );
}

const FEE: &str = "int fee(int n) {\n    if (n > 9) return n - 9;\n    return n + 2;\n}\n\
                   int main(void) { return fee(2) != 4; }\n";

#[test]
fn a_command_that_reports_nothing_is_one_test_with_coverage() {
    let project = Project::new(&[("fee.c", FEE)]);
    let mutants = mutants(&project, &["fee.c"], &[CodeOperator::Aor]);
    let harness = own_tests(&project, &["./a.out"], &[("build", "cc fee.c")]);
    let lab = open(&harness, &mutants);
    assert_eq!((lab.names().len(), lab.coverage().tests[0].calls), (1, 1));
    assert_eq!(
        missed(&lab, &mutants),
        [(ProbeKind::Branch(0), "n > 9"), (ProbeKind::Statement, "return n - 9;")]
    );
    let rows = matrix(&harness, &mutants, false);
    let cell = |old, new| cells(&rows[place(&mutants, old, new)])[0];
    assert_eq!((cell("n - 9", "+"), cell("n + 2", "*")), (Cell::NotReached, Cell::Uninfected));
    assert!(cell("n + 2", "-").is_kill());
}

#[test]
fn a_command_may_report_junit_xml() {
    let script = r#"./a.out || fault='<failure message="no"/>'
        echo "<testsuite><testcase classname='fees' name='small'>$fault</testcase>
        <testcase name='idle'/><testcase name='later'><skipped/></testcase></testsuite>" > "$1""#;
    let project = Project::new(&[("fee.c", FEE), ("run.sh", script)]);
    let mutants = mutants(&project, &["fee.c"], &[CodeOperator::Aor]);
    let harness = own_tests(&project, &["sh", "run.sh", "{report}"], &[("build", "cc fee.c")]);
    let tests = open(&harness, &mutants).names().to_vec();
    assert_eq!(tests, ["fees.small", "idle"]);
    let rows = matrix(&harness, &mutants, false);
    assert_eq!(kills(&rows[place(&mutants, "n + 2", "-")]), [1]);
}

#[test]
fn a_command_for_one_test_needs_a_list() {
    let project = Project::new(&[("fee.c", FEE)]);
    let mutants = mutants(&project, &["fee.c"], &[CodeOperator::Aor]);
    let harness = own_tests(&project, &["./a.out", "{test}"], &[]);
    let why = OwnLab::open(&harness, &mutants, PLAN).err().unwrap();
    assert!(why.to_string().contains("needs a `test_list`"), "{why}");
}
