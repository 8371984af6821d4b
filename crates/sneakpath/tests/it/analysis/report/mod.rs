//! `report`: which runs it shows, and what it says of them.

mod page;
mod reader;

use regex::Regex;
use serde_json::json;

use crate::mutation::with_pytest;
use crate::sandbox::{DOOR, Sandbox};

/// The words of a page, without its style and its scripts.
fn words_of(sandbox: &Sandbox, file: &str) -> String {
    let page = sandbox.read(file);
    let body = &page[page.find("<body").unwrap()..page.find("</main>").unwrap()];
    let words = Regex::new("<[^>]*>").unwrap().replace_all(body, " ");
    Vec::from_iter(words.split_whitespace()).join(" ")
}

fn report_after(sandbox: &Sandbox, command: &str) -> String {
    sandbox.run(command).exits(0);
    sandbox.run("report").exits(0);
    words_of(sandbox, ".sneakpath/report.html")
}

#[track_caller]
fn says(words: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(words.contains(phrase), "no `{phrase}` in:\n{words}");
    }
}

#[test]
#[ignore = "needs Python and git"]
fn the_head_names_the_implementation_and_the_options_of_each_run() {
    let sandbox = Sandbox::door();
    let commit = "git -c user.name=a -c user.email=a@example.org commit -qm a";
    sandbox.shell(&format!("git init -q && git add door.sneak && {commit}")).exits(0);
    sandbox.run("test --impl ./door.py:Door --oracle outputs --effort 10steps").exits(0);
    let options = "--sample 4 --seed 7 --order 2 --oracle full --since HEAD";
    let words = report_after(&sandbox, &format!("score --impl door.py --mutate {options}"));
    says(&words, &["test of door.py:Door against door.sneak", "Code mutants of door.py"]);
    says(&words, &["--oracle outputs", "--oracle full", "--order 2", "--since HEAD"]);
    says(&words, &["--sample 4 At most 4 code mutants, drawn at random with seed 7."]);
    assert!(!words.contains("two implementations"));

    sandbox.shell(&format!("git add door.py && {commit}")).exits(0);
    let unchanged = report_after(&sandbox, "score --impl door.py --mutate --since HEAD");
    says(&unchanged, &["No changed line has a mutant to score (since HEAD)."]);
}

#[test]
#[ignore = "needs pytest"]
fn own_tests_are_scored_by_function_and_first_kills_give_no_curve() {
    let code = "def fee(n):\n    return n * 3\ndef tax(n):\n    return n * 2\n";
    let tests = "import fee, pytest\n@pytest.mark.parametrize('n', [5, 6, 7])\n\
                 def test_fee(n):\n    assert fee.fee(n) == 3 * n\n";
    let sandbox = with_pytest(&[("fee.py", code), ("test_fee.py", tests)]);
    let score = "score --mutate fee.py --operators aor --jobs 1";
    let first = report_after(&sandbox, score);
    says(&first, &["tax fee.py 5 5 0.0% 0/5 fee fee.py 0 0 100% 5/5", "up to its first kill"]);
    assert!(!first.contains("score against") && !first.contains("mutants, MS*"), "{first}");

    let whole = report_after(&sandbox, &format!("{score} --kills all"));
    says(&whole, &["score against steps"]);
    assert!(!whole.contains("first kill") && !whole.contains("MS*"), "{whole}");
}

#[test]
fn a_study_starts_with_its_result_and_explains_the_symbols_that_it_uses() {
    let design = "subjects = ['door.sneak']\ntechniques = ['states', 'random']\nseeds = 3\n";
    let sandbox = Sandbox::with(&[("door.sneak", DOOR), ("s.toml", design)]);
    let words = report_after(&sandbox, "study s.toml");
    assert_eq!(words, words_of(&sandbox, "s-results/report.html"));
    let (head, rest) = words.split_once("The key explains").unwrap();
    says(head, &["Result Scores: model mutants", "Mean MS on 1 subject: random 100.0%, states"]);
    says(rest, &["Key to the symbols MS Mutation score"]);
    assert!(!rest.contains("odds ratio"));
}

#[test]
#[ignore = "needs Python"]
fn the_report_takes_the_latest_runs_of_one_model_and_spares_other_files() {
    let sandbox = Sandbox::door();
    sandbox.run("report").exits(2).complains("run `sneakpath test`");
    assert!(!sandbox.path(".sneakpath").exists());
    sandbox.run("score").exits(0);
    sandbox.write("other/gate.sneak", DOOR.replace("Shut", "Closed"));
    sandbox.run("test other/gate.sneak --impl door.py:Door").exits(0);

    sandbox.run("report").exits(0).complains("run 1 of `score` is left out");
    sandbox.run("report other").exits(0).prints(": run 2 of `test`\n");
    sandbox.run("report door.sneak").exits(0).prints(": run 1 of `score`\n");
    let written = sandbox.run("report --run 1 -o one.html --json").exits(0).json();
    assert_eq!((&written["file"], &written["runs"][0]["id"]), (&json!("one.html"), &json!(1)));
    let listed = sandbox.run("report --list --json").exits(0).json();
    assert_eq!(listed["runs"][1]["subject"], "other/gate.sneak");
    sandbox.run("report --run 3").exits(2).complains("there is no run 3");
    sandbox.run("report -o door.py").exits(2).complains("not overwritten");
}
