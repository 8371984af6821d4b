//! pytest runs as the project has set it up.

use super::{score, score_fast, survivors, tally};
use crate::mutation::with_pytest;
use crate::sandbox::Sandbox;
use crate::tools::tool;

const FEE: &str = "def fee(n):\n    return n * 3\n";
const CHECKS_FEE: &str = "from fee import fee\ndef test_fee():\n    assert fee(5) == 15\n";
const BARE: &str = "--mutate --operators aor";

fn fee_with(files: &[(&str, &str)]) -> Sandbox {
    with_pytest(&[&[("fee.py", FEE)], files].concat())
}

#[test]
#[ignore = "needs pytest"]
fn the_bare_command_finds_tests_and_sources_and_leaves_out_what_git_ignores() {
    let sandbox = with_pytest(&[
        ("pyproject.toml", "[tool.pytest.ini_options]\ntestpaths = ['checks']\n"),
        (".gitignore", "scratch.py\n"),
        ("src/fee.py", FEE),
        ("src/scratch.py", FEE),
        ("checks/test_fee.py", CHECKS_FEE),
        ("elsewhere/test_broken.py", "assert False\n"),
    ]);
    let scores = score_fast(&sandbox, BARE);
    assert_eq!((tally(&scores), &scores["suites"][0]["name"]), ((5, 5), &"pytest".into()));
}

#[test]
#[ignore = "needs pytest"]
fn each_package_of_a_monorepo_runs_its_own_tests() {
    let sandbox = with_pytest(&[
        ("packages/a/pyproject.toml", ""),
        ("packages/a/src/fee.py", FEE),
        ("packages/a/tests/test_it.py", "def test_nothing(): pass\n"),
        ("packages/b/pyproject.toml", ""),
        ("packages/b/tests/test_it.py", CHECKS_FEE),
    ]);
    let scores = score_fast(&sandbox, BARE);
    assert_eq!((tally(&scores), &scores["suites"][0]["tests"]), ((5, 5), &2.into()));
}

#[test]
#[ignore = "needs pytest"]
fn a_project_with_failing_tests_or_none_is_told_the_command() {
    let sandbox = fee_with(&[("test_fee.py", &CHECKS_FEE.replace("15", "16"))]);
    let run = sandbox.run(&format!("score {BARE}")).exits(1);
    run.complains("python -m pytest` fails").complains("`test_fee.py::test_fee` fails");
    sandbox.write("test_fee.py", "import fee\n");
    sandbox.run(&format!("score {BARE}")).exits(3).complains("python -m pytest` runs no tests");
    Sandbox::with(&[("fee.py", FEE)]).run("score --mutate").exits(2).complains("tested by pytest");
}

#[test]
#[ignore = "needs pytest"]
fn the_project_s_options_and_plugins_apply() {
    let conftest =
        "def pytest_addoption(parser):\n    parser.addoption('--slow', action='store_true')\n";
    let test = "import pytest, fee\ndef test_fee(request):\n    \
                request.config.getoption('--slow') or pytest.skip()\n    assert fee.fee(5) == 15\n";
    let sandbox = fee_with(&[
        (
            "pytest.ini",
            "[pytest]\naddopts = --slow\nfaulthandler_timeout = 60\nfilterwarnings = error\n",
        ),
        ("conftest.py", conftest),
        ("test_fee.py", test),
    ]);
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (5, 5));
}

#[test]
#[ignore = "needs pytest"]
fn documentation_tests_and_the_teardown_of_a_session_kill() {
    let code = "def fee(n):\n    '''\n    >>> fee(5)\n    15\n    '''\n    return n * 3\n\
                def close():\n    return 7 - 2\n";
    let test = "import pytest, fee\n@pytest.fixture(scope='session')\ndef shared():\n    yield\n    \
                assert fee.close() == 5\ndef test_it(shared): pass\n";
    let ini = "[pytest]\naddopts = --doctest-modules\n";
    let sandbox = with_pytest(&[("fee.py", code), ("test_fee.py", test), ("pytest.ini", ini)]);
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (10, 10));
}

#[test]
#[ignore = "needs pytest"]
fn probes_follow_forks_and_children_with_an_environment_of_their_own() {
    let test = "import multiprocessing, subprocess, sys, fee, tax
def test_fork():
    fee.fee(0 + 1)
    with multiprocessing.Pool(1) as pool:
        assert pool.map(fee.fee, [5]) == [15]
def test_child():
    line = [sys.executable, '-c', 'import tax; print(tax.tax(9))']
    assert subprocess.run(line, env={}, capture_output=True).stdout == b'7\\n'
";
    let sandbox = fee_with(&[("tax.py", "def tax(n):\n    return n - 2\n"), ("test_fee.py", test)]);
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (10, 10));
}

#[test]
#[ignore = "needs pytest"]
fn an_editable_install_leads_to_the_copy() {
    let test = "import subprocess, sys\ndef test_child():\n    \
                line = [sys.executable, '-I', '-c', 'import fee; assert fee.fee(5) == 15']\n    \
                subprocess.run(line, check=True)\n";
    let sandbox = Sandbox::with(&[("src/fee.py", FEE), ("tests/test_fee.py", test)]);
    let tools = tool("pytest");
    let install = format!(
        "python3 -m venv --without-pip .venv && touch .venv/bin/pytest && \
         printf '%s\\n' \"$(pwd -P)/src\" {tools:?}/lib/*/site-packages \
         > \"$(echo .venv/lib/*/site-packages)/fee.pth\""
    );
    sandbox.shell(&install).exits(0);
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (5, 5));
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_is_renamed_skipped_or_gone_kills_nothing() {
    let test = "import pytest, limit
@pytest.mark.parametrize('n', [limit.LIMIT])
def test_renamed(n): pass
@pytest.mark.skipif(limit.LIMIT != 6, reason='')
def test_skipped(): pass
if limit.LIMIT == 6:
    def test_gone(): pass
";
    let sandbox = with_pytest(&[("limit.py", "LIMIT = 2 * 3\n"), ("test_limit.py", test)]);
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (0, 5));
    sandbox.edit("test_limit.py", "(n): pass", "(n): assert n == 6");
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (5, 5));
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_only_sees_what_an_earlier_one_left_kills() {
    let acts = "import fee, till\ndef test_act():\n    till.total = fee.fee(5)\n";
    let sees = "import till\ndef test_see():\n    assert till.total == 15\n";
    let line = "--suite . --mutate fee.py --operators aor";
    let in_one_file = fee_with(&[("till.py", ""), ("test_a.py", &format!("{acts}{sees}"))]);
    assert_eq!(tally(&score_fast(&in_one_file, line)), (5, 5));
    let in_two = fee_with(&[("till.py", ""), ("test_a.py", acts), ("test_b.py", sees)]);
    assert_eq!(tally(&score_fast(&in_two, line)), (5, 5));
}

#[test]
#[ignore = "needs pytest"]
fn a_value_that_one_file_caches_reaches_the_next() {
    let code = "import functools\n@functools.cache\ndef fee(n):\n    return n * 3\n";
    let fills = "import fee\ndef test_fill():\n    fee.fee(5)\n";
    let sandbox = with_pytest(&[("fee.py", code), ("test_a.py", fills), ("test_b.py", CHECKS_FEE)]);
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (5, 5));
}

#[test]
#[ignore = "needs pytest"]
fn a_mutant_that_is_only_slow_survives() {
    let code = "def spin():\n    for _ in range(1000 - 999):\n        pass\n";
    let test = "import spin\ndef test_spin():\n    spin.spin()\n";
    let scores = score_fast(&with_pytest(&[("spin.py", code), ("test_spin.py", test)]), BARE);
    assert!(survivors(&scores, "new").contains(&"1000 * 999"), "{scores}");
}

#[test]
#[ignore = "needs pytest"]
fn where_probes_break_a_test_each_mutant_is_a_plain_edit() {
    let names = "def test_names():\n    import fee\n    assert [*vars(fee)][-1:] == ['fee'] and len(vars(fee)) == 9\n";
    let sandbox = fee_with(&[("test_fee.py", &format!("{CHECKS_FEE}{names}"))]);
    let scores = score(&sandbox, BARE);
    let suite = &scores["suites"][0];
    assert_eq!((tally(&scores), &suite["statements"]["percent"]), ((5, 5), &100.0.into()));
    assert!(
        suite["audit"]["fallback"].as_str().unwrap().contains("test_names` fails with the probes")
    );
}

#[test]
#[ignore = "needs pytest"]
fn a_module_that_only_the_collection_of_all_tests_loads_can_kill() {
    let ini = "[pytest]\naddopts = --doctest-modules\n";
    let table = "TABLE = bytes(3 + 4)\n";
    let sandbox =
        fee_with(&[("table.py", table), ("test_fee.py", CHECKS_FEE), ("pytest.ini", ini)]);
    let scores = score_fast(&sandbox, "--mutate table.py --operators aor");
    assert_eq!(survivors(&scores, "new"), ["3 * 4", "3 // 4", "3 % 4"]);
}

#[test]
#[ignore = "needs pytest"]
fn bytecode_of_a_module_that_a_test_writes_reaches_no_other_mutant() {
    let test = "import fee, os\ndef test_made():\n    open('made.py', 'w').write(f'N = {fee.fee(5):9}'[:13])\n    \
                os.utime('made.py', (0, 0))\n    import made\n    assert made.N == 15\n";
    let sandbox = fee_with(&[("test_fee.py", test)]);
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (5, 5));
}

#[test]
#[ignore = "needs pytest"]
fn a_failure_that_quotes_a_compiler_is_a_kill() {
    let check = "import fee\nassert fee.fee(5) == 15, 'x.c:5:1: error: bad'\n";
    let sandbox = fee_with(&[("check.py", check)]);
    let line = "--test-command 'python3 check.py' --mutate fee.py --operators aor";
    assert_eq!(tally(&score_fast(&sandbox, line)), (5, 5));
}

#[test]
#[ignore = "needs pytest"]
fn a_call_whose_brackets_hold_its_lines_together_gives_valid_code() {
    let code = "def wrap(text):\n    return text\ndef fee(text):\n    return wrap(\n        text\n        .strip()\n    )\n";
    let test = "import fee\ndef test_it():\n    fee.fee('')\n";
    let sandbox = with_pytest(&[("fee.py", code), ("test_fee.py", test)]);
    assert_eq!(tally(&score_fast(&sandbox, "--mutate --operators call")), (0, 2));
}
