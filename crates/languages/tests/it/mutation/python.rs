use sneakpath_connect::Settings;
use sneakpath_engine::{Cause, Cell};
use sneakpath_mutate::{CodeOperator, OwnLab, OwnTests, ProbeKind};

use super::{PLAN, assert_one_build_is_exact, cells, matrix, missed, mutants, open, place};
use crate::project::{Project, configure};
use crate::tools::tool;

fn pytest(project: &Project) -> OwnTests {
    let interpreter = tool("pytest/bin/python");
    let folder = project.path("").canonicalize().unwrap();
    let suite = super::own_suite("pytest", folder.join("tests"));
    let mut settings = Settings { folder, ..Settings::default() };
    configure(&mut settings, "python", serde_json::json!({"interpreter": interpreter}));
    OwnTests { suite, settings }
}

#[test]
#[ignore = "needs pytest"]
fn one_build_equals_building_each_python_mutant_alone() {
    let project = Project::new(&[
        ("src/shop/__init__.py", ""),
        ("src/shop/traps.py", include_str!("python/traps.txt")),
        ("tests/test_traps.py", include_str!("python/test_traps.txt")),
        ("pytest.ini", "[pytest]\naddopts = --exitfirst\n"),
    ]);
    let mut mutants =
        mutants(&project, &["src/shop/traps.py"], &[CodeOperator::Aor, CodeOperator::Std]);
    // A lone build takes half a second, so there is one mutant for each trap.
    let traps = [
        ("2 + 1", "-", Cause::Wrong),
        ("5 - 2", "+", Cause::Wrong),
        ("4 - 1", "+", Cause::Wrong),
        ("self.__side =", "", Cause::Error),
        ("1 + 3", "*", Cause::Wrong),
        ("n * 4", "", Cause::Wrong),
        ("each // 2", "", Cause::Wrong),
        ("if RATE", "", Cause::Wrong),
        ("count += 5", "", Cause::Wrong),
        ("if each: break", "", Cause::Wrong),
        ("n -= 1", "pass", Cause::Endless),
        ("if not n", "", Cause::Error),
        ("status = 0", "", Cause::Crash),
        ("size = 1", "", Cause::Error),
    ];
    let chosen = traps.map(|(old, new, _)| mutants.list[place(&mutants, old, new)].clone());
    let harness = pytest(&project);

    let lab = open(&harness, &mutants);
    assert_eq!(lab.names().len(), 12, "{:?}", lab.names());
    let is_switched = |range| {
        let mut sites = lab.probes().iter().filter(|at| matches!(at.kind, ProbeKind::Site { .. }));
        sites.any(|site| site.range == range)
    };
    let switched = mutants.changes.iter().filter(|each| is_switched(each.range.clone())).count();
    assert!(switched * 10 > mutants.changes.len() * 8, "{switched} of {}", mutants.changes.len());

    mutants.list = chosen.into();
    let rows = assert_one_build_is_exact(&harness, &mutants);
    for (row, (old, _, cause)) in rows.iter().zip(traps) {
        assert!(cells(row).contains(&Cell::Killed { step: 0, cause }), "{old}: {row:?}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn python_tests_have_coverage_calls_and_reasons_for_survivors() {
    let code = "def fee(n):\r\n    if n > 9:\r\n        return n - 9\r\n    return twice(n) > 0\r\n\
                def twice(n): return n + 2\r\n";
    let test = "from bank import fee\ndef test_fee():\n    assert fee(2)\n";
    let project =
        Project::new(&[("bank.py", &format!("\u{feff}{code}")), ("tests/test_bank.py", test)]);
    let (mutants, harness) =
        (mutants(&project, &["bank.py"], &[CodeOperator::Aor]), pytest(&project));

    let lab = open(&harness, &mutants);
    let missed = missed(&lab, &mutants);
    assert_eq!(missed, [(ProbeKind::Branch(0), "n > 9"), (ProbeKind::Statement, "return n - 9")]);
    assert_eq!(lab.coverage().tests[0].calls, 1);
    assert_eq!(lab.coverage().tests[0].recorded, [serde_json::json!(["fee", 2])]);

    let rows = matrix(&harness, &mutants, false);
    let cell = |old, new| cells(&rows[place(&mutants, old, new)])[0];
    assert_eq!(cell("n - 9", "+"), Cell::NotReached);
    assert_eq!(cell("n + 2", "*"), Cell::Uninfected);
    assert_eq!(cell("n + 2", "/"), Cell::Unseen);
    assert!(cell("n + 2", "-").is_kill());
}

#[test]
#[ignore = "needs pytest"]
fn pytest_says_why_the_baseline_fails() {
    for (test, why) in [
        ("def test_one():\n    assert bank.one() == 2\n", "test_bank.py\", line 3"),
        ("import nowhere\n", "No module named 'nowhere'"),
    ] {
        let test = format!("import bank\n{test}");
        let project =
            Project::new(&[("bank.py", "def one(): return 0 + 1"), ("tests/test_bank.py", &test)]);
        let (mutants, harness) =
            (mutants(&project, &["bank.py"], &[CodeOperator::Aor]), pytest(&project));
        let error = OwnLab::open(&harness, &mutants, PLAN).err().unwrap();
        assert!(error.to_string().contains(why), "{error}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn what_pytest_leaves_in_a_module_reaches_no_other_mutant() {
    let code = "kept, count = {}, 0\ndef keep(key):\n    kept[key] = 1\n\
                def take():\n    global count\n    count += 1\n    return count\n";
    let keeps = "import bank\ndef test_keep():\n    bank.keep('a')\n    assert bank.kept\n";
    let counts =
        "def test_one(): assert bank.take() == 1\ndef test_two(): assert bank.take() == 2\n";
    let project =
        Project::new(&[("bank.py", code), ("tests/test_bank.py", &format!("{keeps}{counts}"))]);
    super::assert_no_state_passes_between_mutants(&project, "bank.py", &pytest(&project));
}

#[test]
#[ignore = "needs pytest"]
fn a_python_condition_is_infected_by_its_truth_and_a_lone_mutant_may_be_unreached() {
    let code = "def greet(name):\n    if name:\n        return 1\n\
                def unused():\n    yield 1\n";
    let test = "from bank import greet\ndef test_greet():\n    assert greet('x')\n";
    let project = Project::new(&[("bank.py", code), ("tests/test_bank.py", test)]);
    let mutants = mutants(&project, &["bank.py"], &[CodeOperator::Cor, CodeOperator::Std]);
    let rows = matrix(&pytest(&project), &mutants, false);
    let cell = |old, new| cells(&rows[place(&mutants, old, new)])[0];
    assert_eq!([cell("name", "True"), cell("yield", "")], [Cell::Uninfected, Cell::NotReached]);
}
