//! The survivors on the screen, and as SARIF, JUnit XML and Markdown.

use serde_json::{Value, json};

use super::since::{git, repository};
use crate::sandbox::Sandbox;

const FILES: &str = "--sarif s.sarif --junit j.xml --markdown s.md";

fn results(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let log: Value = serde_json::from_str(&sandbox.read(file)).unwrap();
    log["runs"][0]["results"].as_array().unwrap().clone()
}

/// A report of Stryker's in which file number `n` of 40 has `n` kills, and two survivors on a line.
fn imported(name: &str, line: &str) -> Sandbox {
    let file = |number: usize| {
        let mutant = |at: usize| {
            let [start, end] = [1, 2].map(|column| json!({"line": 1, "column": column}));
            json!({
                "id": format!("{number}-{at}"), "mutatorName": "op", "replacement": "y",
                "status": if at < 2 { "Survived" } else { "Killed" },
                "location": {"start": start, "end": end},
            })
        };
        let mutants = Vec::from_iter((0..number + 2).map(mutant));
        (
            format!("{name}{number}.js"),
            json!({"language": "js", "source": line, "mutants": mutants}),
        )
    };
    let files = serde_json::Map::from_iter((0..40).rev().map(file));
    Sandbox::with(&[("in.json", &json!({"schemaVersion": "2", "files": files}).to_string())])
}

#[test]
fn the_text_fits_a_screen_with_the_worst_first_and_the_result_last() {
    let sandbox = imported("f", "x + 1");
    let text = sandbox.run("score --import in.json").exits(0).stdout;
    let lines = Vec::from_iter(text.lines());
    assert!((20..=30).contains(&lines.len()), "{text}");
    assert!(lines[3].starts_with("f0.js") && lines[4].ends_with("1/3  33.3%"), "{text}");
    assert_eq!(text.matches("f0.js:1").count(), 1, "{text}");
    assert!(text.contains("(and 1 more on this line)") && text.contains("more files"), "{text}");
    assert!(!text.contains("operator") && !text.contains("MS*"), "{text}");
    assert!(
        matches!(lines[..], [.., result, next] if result.contains("780/860") && next.starts_with("next"))
    );

    let all = sandbox.run("score --import in.json --all").exits(0).prints("code operator").stdout;
    assert_eq!(all.matches(".js:1  op").count(), 80);
    let scores = sandbox.run("score --import in.json --json").exits(0).json();
    assert_eq!(scores["suites"][0]["code_files"]["f39.js"], json!({"killed": 39, "of": 41}));
}

#[test]
#[ignore = "needs Git"]
fn the_files_are_written_under_the_minimum_too_and_keep_the_stored_results() {
    let sandbox = repository();
    sandbox.edit("src/fee.c", "int tax", "/* 𝄞 */ int tax");
    sandbox.write("src/Other.kt", "");
    git(&sandbox, "mkdir my_app && mv src *.c *.sh *.toml my_app && mv my_app 'my app'");
    let score = format!("cd 'my app' && sneakpath score --min-score 90 {FILES} --json");
    sandbox.shell(&score).exits(1);
    let found = results(&sandbox, "my app/s.sarif");
    let location = &found[0]["locations"][0]["physicalLocation"];
    assert_eq!((found.len(), &found[0]["ruleId"]), (8, &json!("aor")));
    assert_eq!(location["artifactLocation"]["uri"], "my%20app/src/fee.c");
    let region = json!({"startLine": 8, "startColumn": 34, "endLine": 8, "endColumn": 39});
    assert_eq!(location["region"], region);
    let xml = sandbox.read("my app/j.xml");
    let count = |tag: &str| xml.matches(tag).count();
    assert_eq!(["<testcase ", "<failure ", "<skipped "].map(count), [13, 8, 1], "{xml}");
    let summary = sandbox.read("my app/s.md");
    for part in ["4 of 12", "Under the minimum of 90%", "`my app/src/fee.c:8`", "Other.kt"] {
        assert!(summary.contains(part), "{summary}");
    }

    assert_eq!(sandbox.shell(&score).exits(1).json()["reused_cells"], 12);
    sandbox.edit("my app/src/fee.c", "int fee", "\n\nint fee");
    sandbox.shell(&score).exits(1);
    let prints =
        |all: &[Value]| Vec::from_iter(all.iter().map(|it| it["partialFingerprints"].clone()));
    assert_eq!(prints(&results(&sandbox, "my app/s.sarif")), prints(&found));
}

#[test]
fn code_stays_text_and_the_summary_stays_short() {
    let line = format!("x ``` <b>@all</b> {{0}} [a](1) \u{1b} {}", "long ".repeat(5000));
    let sandbox = imported("`a|<i>", &line);
    sandbox.run(&format!("score --import in.json {FILES}")).exits(0);
    let summary = sandbox.read("s.md");
    assert!(summary.len() < 8000 && summary.contains("And 60 more survivors"), "{summary}");
    assert!(summary.contains("| `` `a\\|<i>0.js `` | 2 |"), "{summary}");
    assert!(summary.contains("````diff\n- x ``` <b>@all</b> {0} [a](1) \\u{1b}"), "{summary}");
    assert!(sandbox.read("j.xml").contains("&lt;b&gt;@all"));
    assert_eq!(results(&sandbox, "s.sarif").len(), 80);
}

#[test]
fn a_model_s_survivors_are_written_where_no_code_is_mutated() {
    let sandbox = Sandbox::door();
    sandbox.run(&format!("score --criterion states --operators missing {FILES}")).exits(0);
    let [result] = &results(&sandbox, "s.sarif")[..] else { panic!("one mutant survives") };
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 7);
    assert!(sandbox.read("s.md").contains("1 of 2 model mutants"));
}

#[test]
fn only_an_earlier_result_of_the_same_kind_is_replaced() {
    let sandbox = Sandbox::door();
    for _ in 0..2 {
        sandbox.run(&format!("score {FILES}")).exits(0);
    }
    for flags in ["--sarif s.md", "--junit s.sarif", "--markdown door.py"] {
        sandbox.run(&format!("score {flags}")).exits(2).complains("is not overwritten");
    }
    sandbox.run("score --sarif new --junit ./new").exits(2).complains("two results");
}
