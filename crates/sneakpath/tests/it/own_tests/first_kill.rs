//! A mutant meets tests only up to its first kill, in a runner that is kept warm. Its verdict is the same.

use super::{score_fast, tally};
use crate::mutation::with_pytest;
use crate::sandbox::Sandbox;

const FEE: &str = "def fee(n):\n    return n * 3\n";
const BARE: &str = "--mutate fee.py --operators aor";

fn testing_fee(tests: &str) -> Sandbox {
    with_pytest(&[("fee.py", FEE), ("test_fee.py", &format!("import fee, pytest\n{tests}"))])
}

fn kills_in(sandbox: &Sandbox, arguments: &str) -> usize {
    sandbox.run(&format!("score {BARE} --matrix cells.csv {arguments}")).exits(0);
    sandbox.read("cells.csv").matches("killed").count()
}

#[test]
#[ignore = "needs pytest"]
fn a_matrix_is_whole_unless_only_first_kills_are_asked_for() {
    let sandbox = testing_fee(
        "@pytest.mark.parametrize('n', [5, 6, 7])\ndef test_fee(n):\n    assert fee.fee(n) == 3 * n\n",
    );
    assert_eq!(kills_in(&sandbox, "--kills first"), 5);
    assert_eq!(kills_in(&sandbox, ""), 15);
}

#[test]
#[ignore = "needs pytest"]
fn a_second_run_reuses_first_kills_and_select_finds_the_others() {
    let sandbox = testing_fee(
        "def test_weak():\n    assert fee.fee(3) > 1\n\
         def test_strong():\n    for n in (5, 6): assert fee.fee(n) == 3 * n\n",
    );
    let first = score_fast(&sandbox, BARE);
    assert_eq!(first["code_mutants"]["stops_at_first_kill"], true);
    assert_eq!(first["code_mutants"]["unknown_cells"], 0);
    let again = sandbox.run(&format!("score {BARE} --verbose")).exits(0);
    again.complains("running 0 mutants");
    let chosen = sandbox.run("select --json").exits(0).json();
    assert_eq!(chosen["selected"][0]["name"], "test_fee.py::test_strong");
    assert_eq!((&chosen["after"]["tests"], &chosen["proved_least"]), (&1.into(), &true.into()));
    sandbox.run("report").exits(0);
}

#[test]
#[ignore = "needs pytest"]
fn a_test_that_fails_out_of_its_order_kills_nothing() {
    let others = "@pytest.mark.parametrize('n', range(9))\ndef test_idle(n): pass\n";
    let sandbox = testing_fee(&format!(
        "seen = []\ndef test_first():\n    seen.append(1)\n{others}\
         def test_last():\n    fee.fee(5)\n    assert seen\n"
    ));
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (0, 5));
}

#[test]
#[ignore = "needs pytest"]
fn a_test_from_which_an_earlier_one_hides_the_mutant_kills_nothing() {
    let sandbox = testing_fee(
        "fees = []\ndef test_first():\n    fees.append(15)\n\
         @pytest.mark.parametrize('n', range(20))\ndef test_idle(n): pass\n\
         def test_last():\n    assert 15 in [*fees, fee.fee(5)]\n",
    );
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (0, 5));
}

#[test]
#[ignore = "needs pytest"]
fn each_fork_reads_a_file_that_was_opened_as_the_tests_loaded() {
    let sandbox = testing_fee(
        "cases = open('cases')\ndef test_it():\n    for line in cases: assert fee.fee(int(line)) == 15\n",
    );
    sandbox.write("cases", "5\n");
    assert_eq!(tally(&score_fast(&sandbox, BARE)), (5, 5));
}

#[test]
#[ignore = "needs pytest"]
fn what_goes_wrong_only_in_a_warm_runner_kills_nothing() {
    for (loading, check) in [
        ("import os; first = os.getpid()", "first == os.getpid()"),
        ("import random; random.seed(1)", "random.random() == random.Random(1).random()"),
        ("open('made', 'w').close()", "open('made').read() == ''"),
        (
            "import threading; t = threading.Timer(60, int); t.daemon = True; t.start()",
            "t.is_alive()",
        ),
        // It passes in each of the first three forks, as a test of the time may.
        (
            "import mmap; runs = mmap.mmap(-1, 1)",
            "runs.write_byte(runs[0] + 1) or runs.seek(0) or runs[0] < 4",
        ),
    ] {
        let sandbox = testing_fee(&format!(
            "{loading}\ndef test_it():\n    fee.fee(5)\n    assert {check}\n"
        ));
        assert_eq!(tally(&score_fast(&sandbox, &format!("{BARE} --jobs 1"))), (0, 5), "{loading}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn a_mutant_that_blocks_is_killed_by_one_test() {
    let gate = "import threading\ndef enter():\n    done = threading.Event()\n    done.set()\n    assert done.wait()\n";
    let test = "import gate, pytest\n@pytest.mark.parametrize('n', range(60))\ndef test_it(n):\n    gate.enter()\n";
    let sandbox = with_pytest(&[("gate.py", gate), ("test_gate.py", test)]);
    sandbox.run("score --mutate --operators std --kills first --matrix cells.csv").exits(0);
    assert_eq!(sandbox.read("cells.csv").matches("hang").count(), 1);
}
