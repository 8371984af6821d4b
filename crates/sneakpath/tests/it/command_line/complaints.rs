//! What users of other model-based and mutation testing tools complain of is untrue of us.

use std::net::{Ipv4Addr, SocketAddrV4};

use rustix::net::{AddressFamily, SocketType};
use serde_json::Value;

use crate::sandbox::{DOOR, DOOR_CLASS, Sandbox, failing_inputs};

const VAULT: &str = "machine Vault
var turns: 0..50 = 0
input left, right, open
output click, opened
initial Shut
otherwise impossible
Shut -> Shut : right [turns < 50] / turns += 1; emit click
Shut -> Shut : left / turns = 0
Shut -> Open : open [turns == 50] / emit opened
";

const GROWING: &str = "machine Tally
var n: int = 0
var log: list(0..1, 200) = []
input up, check
output ok
initial On
otherwise ignore
On -> On : up / n += 1
On -> On : check [len(log) < 200] / log += [n % 2]; emit ok
On -> Off : up [false]
";

const SIGN: &str = "def is_positive(n):\n    return n > 0\n";
const SIGN_CHECK: &str = "from sign import *\nassert is_positive(1) and not is_positive(0)\n";
const SCORE_SIGN: &str = "score --mutate sign.py --operators ror --test-command 'python3 check.py'";

fn generated(model: &str, flags: &str) -> Value {
    Sandbox::with(&[("model.sneak", model)])
        .run(&format!("generate --json {flags}"))
        .exits(0)
        .json()
}

#[test]
fn generation_ends_on_an_unreachable_edge_and_a_dead_end_and_check_names_both() {
    let model = format!("{VAULT}Lost -> Shut : left\n");
    let goals = &generated(&model, "--criterion transitions")["goals"];
    assert_eq!([&goals["covered"], &goals["infeasible"], &goals["unknown"]], [3, 1, 0]);
    let findings = Sandbox::with(&[("model.sneak", &model)]).run("check").exits(0);
    findings.prints("`Lost`").prints("`Open`");
}

#[test]
fn a_loop_that_a_counter_guards_is_taken_no_more_often_than_it_must() {
    for criterion in ["transitions", "tour"] {
        let suite = generated(VAULT, &format!("--criterion {criterion}"));
        assert_eq!([&suite["goals"]["covered"], &suite["tests"], &suite["steps"]], [3, 1, 52]);
    }
}

#[test]
#[ignore = "needs Python"]
fn tests_are_short_and_separate_and_each_failure_replays() {
    let sandbox = Sandbox::atm();
    sandbox.run("generate -o suite.json").exits(0);
    let suite: Value = serde_json::from_str(&sandbox.read("suite.json")).unwrap();
    let tests = suite["tests"].as_array().unwrap();
    assert!(tests.len() > 5 && tests.iter().all(|it| it["steps"].as_array().unwrap().len() <= 40));

    let verdicts = sandbox.run("test --suite suite.json --impl faulty_atm.py --json");
    let verdicts = verdicts.exits(1).json();
    let failures = verdicts["failures"].as_array().unwrap();
    assert_eq!(failures.len(), 3);
    for (failure, inputs) in failures.iter().zip(failing_inputs(&verdicts)) {
        let again = sandbox.shell(&format!("{} --json", failure["replay"].as_str().unwrap()));
        assert_eq!(failing_inputs(&again.exits(1).json()), [inputs]);
    }
}

#[test]
fn a_part_that_was_never_visited_is_not_called_covered_or_infeasible() {
    let deep = VAULT.replace("50", "50000");
    let sandbox = Sandbox::with(&[("model.sneak", &deep)]);
    assert_eq!(sandbox.run("check --budget 20 --json").exits(0).json()["exhaustive"], false);
    let goals = &generated(&deep, "--criterion transitions --budget 20")["goals"];
    assert_eq!([&goals["covered"], &goals["infeasible"], &goals["unknown"]], [2, 0, 1]);
}

#[test]
fn an_endless_counter_and_a_growing_list_end_at_the_budget() {
    let sandbox = Sandbox::with(&[("model.sneak", GROWING)]);
    assert_eq!(sandbox.run("check --budget 20000 --json").exits(0).json()["exhaustive"], false);
    assert_eq!(generated(GROWING, "--criterion transitions --budget 20000")["goals"]["covered"], 2);
}

#[test]
#[ignore = "needs Python"]
fn a_misspelt_handler_a_system_that_is_down_and_an_empty_suite_do_not_pass() {
    let sandbox = Sandbox::door();
    sandbox.write("typo.py", DOOR_CLASS.replace("def pull", "def pul"));
    sandbox.run("test --impl typo.py").exits(3).complains("pull");

    // Bound but not listening, so the port is ours and refuses.
    let socket = rustix::net::socket(AddressFamily::INET, SocketType::STREAM, None).unwrap();
    rustix::net::bind(&socket, &SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = SocketAddrV4::try_from(rustix::net::getsockname(&socket).unwrap()).unwrap();
    sandbox.run(&format!("test --impl tcp://{address} --start-timeout 0.2")).exits(3);

    sandbox.write("none.json", r#"{"tests": []}"#);
    sandbox.run("test --impl door.py --suite none.json").exits(2);
}

#[test]
fn select_tells_which_tests_can_go() {
    let sandbox = Sandbox::door();
    sandbox.run("generate --criterion random --tests 30 -o all.json").exits(0);
    sandbox.run("select --suite all.json -o fewer.json").exits(0);
    let scores = sandbox.run("score --suite all.json --suite fewer.json --json").exits(0).json();
    let [all, fewer] = [&scores["suites"][0], &scores["suites"][1]];
    assert_eq!(all["model_killed"], fewer["model_killed"]);
    assert!(fewer["tests"].as_u64() < Some(5), "{fewer}");
}

/// `mutate_processes` shows it for a server, and `mutate_pages` for a browser.
#[test]
#[ignore = "needs Python"]
fn code_is_mutated_in_another_process_behind_any_test_command() {
    let sandbox = Sandbox::with(&[("sign.py", SIGN), ("check.py", SIGN_CHECK)]);
    let scores = sandbox.run(&format!("{SCORE_SIGN} --json")).exits(0).json();
    let survivors = scores["suites"][0]["code_survivors"].as_array().unwrap();
    assert!(scores["suites"][0]["code_killed"].as_u64() >= Some(2), "{scores}");
    assert!(survivors.len() == 1 && survivors[0]["new"].as_str().unwrap().contains("!="));
}

#[test]
#[ignore = "needs Python"]
fn one_equivalent_mutant_is_silenced_without_editing_the_code() {
    let sandbox = Sandbox::with(&[("sign.py", SIGN), ("check.py", SIGN_CHECK)]);
    let strict = format!("{SCORE_SIGN} --min-score 100 --json");
    let id = sandbox.run(&strict).exits(1).json()["suites"][0]["code_survivors"][0]["id"].take();
    sandbox.write("sneakpath-ignore.toml", format!("{id} = 'it is only given counts'"));
    assert_eq!(sandbox.run(&strict).exits(0).json()["code_mutants"]["marked"], 1);
    assert_eq!(sandbox.read("sign.py"), SIGN);
}

#[test]
fn a_bad_mutant_costs_only_itself_and_no_mutants_give_no_score() {
    let source = "const WIDTH: usize = 1;
pub fn next(n: u8) -> [u8; WIDTH] {
    [n + 1]
}
#[test]
fn it_is_one_more() {
    assert_eq!(next(2), [3]);
}
";
    let manifest = "[package]\nname = 'next'\nedition = '2021'\n";
    let sandbox = Sandbox::with(&[("Cargo.toml", manifest), ("src/lib.rs", source)]);
    let score = "score --suite Cargo.toml --mutate src --json --operators";
    // With another `WIDTH`, the code does not compile.
    let scores = sandbox.run(&format!("{score} lvr")).exits(0).json();
    assert!(scores["code_mutants"]["not_viable"].as_u64() >= Some(1), "{scores}");
    assert_eq!([&scores["code_mutants"]["total"], &scores["suites"][0]["code_killed"]], [1, 1]);
    assert_eq!(sandbox.run(&format!("{score} bcr")).exits(2).stdout, "");
}

/// The engine's tests hold these methods to every machine within the bound.
#[test]
fn w_and_wp_find_a_fault_that_hides_in_an_extra_state() {
    let faulty = DOOR.replace("Open -> Shut : pull", "Open -> Worn : pull")
        + "Worn -> Loose : push / emit opened\nLoose -> Loose : pull / emit closed\n";
    let sandbox = Sandbox::with(&[("door.sneak", DOOR), ("faulty.sneak", &faulty)]);
    let test = "test door.sneak --impl faulty.sneak --criterion";
    sandbox.run(&format!("{test} transitions")).exits(0);
    for method in ["w", "wp", "hsi", "complete"] {
        sandbox.run(&format!("{test} {method} --extra-states 2")).exits(1);
    }
}
