//! After an edit, only what it can affect runs again.

use super::{survivors, tally};
use crate::mutation::with_pytest;
use crate::sandbox::Sandbox;

const SHOP: &str = "def fee(n):\n    return n * 3\n\n\ndef tax(n):\n    return n - 2\n";

/// The kills, and how many mutants had to run.
fn rescored(sandbox: &Sandbox, arguments: &str) -> (u64, usize) {
    let run = sandbox.run(&format!("score --mutate {arguments} --json --verbose")).exits(0);
    assert!(!run.stderr.contains("warning:"), "{}", run.stderr);
    let (before, _) = run.stderr.split_once(" mutants on at most").unwrap();
    let count = before.rsplit(' ').next().unwrap().parse().unwrap();
    (tally(&run.json()).0, count)
}

#[test]
#[ignore = "needs pytest"]
fn a_kill_outlasts_an_edit_to_another_function_or_another_file_of_tests() {
    let sandbox = with_pytest(&[
        ("shop.py", SHOP),
        ("test_fee.py", "import shop\ndef test_it():\n    assert shop.fee(5) == 15\n"),
        ("test_shop.py", "import shop\ndef test_it():\n    shop.tax(9)\n"),
    ]);
    let rescored = || rescored(&sandbox, "--operators aor");
    assert_eq!(rescored(), (5, 10));
    sandbox.edit("test_shop.py", "shop.tax(9)", "assert shop.tax(9) == 7");
    assert_eq!(rescored(), (10, 5));
    sandbox.edit("shop.py", "def fee(n):\n", "def fee(n):\n    if n == 5:\n        return 15\n");
    assert_eq!(rescored(), (5, 5));
    sandbox.write("conftest.py", "");
    assert_eq!(rescored(), (5, 10));
}

#[test]
#[ignore = "needs pytest"]
fn an_edit_counts_where_only_a_mutant_or_an_import_leads() {
    let code = "def fee(n):\n    return WAYS[0]() if n else 15\ndef refund():\n    return 0\nWAYS = [refund]\n";
    let sandbox = with_pytest(&[
        ("shop.py", code),
        ("test_base.py", "def check(fee):\n    assert fee == 15\ndef test_it():\n    check(15)\n"),
        (
            "test_fee.py",
            "import shop, test_base\ndef test_it():\n    test_base.check(shop.fee(0))\n",
        ),
    ]);
    let kills = || rescored(&sandbox, "--operators coi").0;
    assert_eq!(kills(), 1);
    sandbox.edit("shop.py", "return 0", "return 15.0");
    assert_eq!(kills(), 0);
    sandbox.edit("test_base.py", "fee == 15", "repr(fee) == '15'");
    assert_eq!(kills(), 1);
}

#[test]
#[ignore = "needs pytest and git"]
fn a_small_change_is_scored_with_all_its_survivors_audited() {
    let test = "import shop\ndef test_it():\n    assert shop.tax(4) == 2\n";
    let sandbox = with_pytest(&[("shop.py", &SHOP.replace("n - 2", "2")), ("test_tax.py", test)]);
    let commit = "git -c user.name=a -c user.email=a@example.com commit -qm first";
    sandbox.shell(&format!("git init -q && git add shop.py && {commit}")).exits(0);
    sandbox.write("shop.py", SHOP);
    let scores = super::score_fast(&sandbox, "--mutate --operators aor --since HEAD");
    assert_eq!((tally(&scores), survivors(&scores, "new")), ((3, 5), vec!["n / 2", "n // 2"]));
}
