//! The page in a real browser.

use serde_json::{Value, json};

use super::reader::Reader;
use crate::sandbox::{DOOR, DOOR_CLASS, Sandbox};

const HOSTILE: &str = "</script><img src=x>";
const IS_OPEN: &str = "document.querySelector('dialog').open";
const LONG_NAME: &str = "test_a_name_that_is_far_too_long_NUMBER_for_the_head_of_its_column";

/// An imported run: an empty file, two of one name, and tests whose names start alike.
fn project() -> Sandbox {
    let source: String = (1..=300).map(|line| format!("x = {line}\n")).collect();
    let mutant = |id: &str, line: u32, operator: &str, status: &str| {
        let killers = if status == "Killed" { vec!["0"] } else { Vec::new() };
        json!({
            "id": id, "mutatorName": operator, "replacement": "y", "status": status,
            "location": {"start": {"line": line, "column": 1}, "end": {"line": line, "column": 2}},
            "coveredBy": ["0", "1"], "killedBy": killers, "testsCompleted": 2,
        })
    };
    let file = |mutants: &[Value]| json!({"source": source, "mutants": mutants});
    let long = |number| format!("tests/test_b.py::{}", LONG_NAME.replace("NUMBER", number));
    let names = ["tests/test_a.py::test_it", "tests/test_b.py::test_it", &long("1"), &long("2")];
    let tests = names.iter().enumerate().map(|(id, it)| json!({"id": id.to_string(), "name": it}));
    let report = json!({
        "schemaVersion": "2",
        "config": {"disableBail": true},
        "testFiles": {"tests": {"tests": Vec::from_iter(tests)}},
        "files": {
            "__init__.py": {"source": "", "mutants": []},
            "a/util.py": file(&[mutant("a1", 1, "ror", "Survived"), mutant("a2", 2, "aor", "Killed")]),
            "b & c/util.py": file(&[
                mutant("b1", 5, "ror", "Survived"),
                mutant("b2", 250, "ror", "Survived"),
                mutant("b3", 7, "ror", "Killed"),
            ]),
        },
    });
    let sandbox = Sandbox::with(&[("in.json", &report.to_string())]);
    sandbox.run("score --import in.json").exits(0);
    sandbox.run("report").exits(0);
    sandbox
}

#[test]
#[ignore = "needs Chromium"]
fn links_lead_from_the_worst_file_to_a_mutant_and_its_line_and_survive_reload_and_back() {
    let sandbox = project();
    let reader = Reader::of(&sandbox);
    reader.lists("#files tbody th", "b & c/util.py|a/util.py");
    reader.reads("#files tbody td:last-child", "33.3% 1/3");
    reader.sees("document.getElementById('shown-file').value", "b & c/util.py");
    reader.click("#files tr:last-child th a").is_at("#source?source=a/util.py");
    reader.has_in_sight("#lines .alive").lists("#surviving a", "1");
    reader.choose("shown-file", "__init__.py").reads("#lines", "This file is empty.");
    reader.back().lists("#surviving a", "1").back().is_at("").has_in_sight("#files tbody th");

    let survivors = "#mutants?file=b%20%26%20c/util.py&status=survived";
    reader.click("#files td a").is_at(survivors).has_in_sight("#list a");
    reader.lists("#list span[title]", "b & c/util.py:5|b & c/util.py:250");
    let filters = "file=b+%26+c/util.py&status=survived";
    let mutant = &format!("#mutants?{filters}&mutant=b2");
    reader.click("#list li:last-child a").is_at(mutant);
    reader.reload().reads("dialog[open] h2", "util.py:250").reads("#found", "2 of 5");
    reader.click("dialog .place a").sees(IS_OPEN, false);
    reader.is_at(&format!("#source?{filters}&source=b+%26+c/util.py&line=250"));
    reader.reads("[aria-current]", "x = 250").has_in_sight("[aria-current]");
    reader.reload().has_in_sight("[aria-current]");
    reader.click("#lines .mutants a").reads("dialog[open] h2", "util.py:250");
    reader.click("#close").finds("location.hash.endsWith('line=250')");
    reader.back().is_at(mutant).sees(IS_OPEN, true);
    reader.back().is_at(survivors).sees(IS_OPEN, false);
    reader.click("nav a[href^='#matrix']").is_at(&format!("#matrix?{filters}"));
    reader.has_in_sight("#matrix h2");

    // Closing a mutant that was linked to does not leave the page.
    reader.open("#mutants?mutant=a1").reads("dialog[open] h2", "ror at a/util.py:1");
    reader.press("Escape").is_at("#mutants");
    reader.open("#mutants?mutant=gone&suite=lost").reads("#lost", "no code mutant gone");
    reader.reads("#found", "This run has no suite lost.");
}

#[test]
#[ignore = "needs Chromium"]
fn filters_count_what_the_others_leave_and_stay_when_nothing_matches() {
    let sandbox = project();
    let reader = Reader::of(&sandbox);
    reader.lists("#operator option", "any|aor (1)|ror (4)");
    reader.choose("operator", "aor").lists("#status option", "any|killed (1)");
    reader.click("#text").press("b 1").is_at("#mutants?operator=aor&text=b1");
    reader.reload().lists("#operator :checked", "aor (0)").lists("#list a", "");
    reader.reads("#found", "0 of 5 code mutants. None passes all the filters.");

    reader.run("location.href = 'about:blank'").is_at("").back();
    reader.lists("#operator :checked", "aor (0)").reads("#found", "0 of 5");
    reader.click("#clear").reads("#found", "5 of 5").lists("#operator :checked", "any");
    reader.back().sees("document.getElementById('text').value", "b1");
    reader.back().sees("document.getElementById('text').value", "").reads("#found", "1 of 5");
    reader.back().is_at("").reads("#found", "5 of 5").lists("#operator :checked", "any");
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_reaches_mutants_and_cells_whose_columns_differ() {
    let sandbox = project();
    let reader = Reader::of(&sandbox);
    reader.allow_pasting().press("Tab Tab Enter").is_at("#mutants?status=survived");
    reader.press("Tab Tab").has_focus_on("#status").press("ArrowUp").reads("#found", "2 of 5");
    reader.press("Tab Tab Tab Tab Tab").has_focus_on("#list a");
    reader.press("Enter").reads("dialog[open] h2", "util.py:7").has_focus_on("#close");
    reader.press("Tab Tab Enter").has_copied("b & c/util.py:7");
    reader.click("#next").is_at("#mutants?status=killed&mutant=a2").reads("#position", "2 of 2");
    reader.press("Escape").is_at("#mutants?status=killed").has_focus_on("#list a");

    reader.run(
        "window.painted = new Set();
         CanvasRenderingContext2D.prototype.fillText = (text) => painted.add(text)",
    );
    reader.click("nav a[href^='#matrix']").press("Tab ArrowDown ArrowRight");
    reader.reads("#pointed", "aor at a/util.py:2 · test tests/test_b.py::test_it · passed");
    let columns = "test_a.py::test_it|test_b.py::test_it|test_a_name_that…ad_of_its_column #3|\
                   test_a_name_that…ad_of_its_column #4";
    reader.sees("[...painted].filter((it) => it.startsWith('test')).join('|')", columns);
    reader.press("Enter").is_at("#matrix?status=killed&mutant=a2");
    reader.press("Escape").has_focus_on("#viewport");
}

#[test]
#[ignore = "needs Python and Chromium"]
fn a_models_report_copies_zooms_and_filters_and_a_hostile_name_stays_text() {
    let sandbox = Sandbox::door();
    let model = DOOR.replace("Open", &format!("`{HOSTILE}`"));
    sandbox.write("door.sneak", model.replace("emit closed", "emit closed @R1"));
    sandbox.write("faulty.py", DOOR_CLASS.replace("'closed'", "None"));
    sandbox
        .write("one.json", r#"{"tests": [{"name": "only push", "steps": [{"input": "push"}]}]}"#);
    let tested = sandbox.run("test --impl faulty.py:Door --json").exits(1).json();
    let score = "score --suite one.json --criterion transitions --impl door.py --mutate door.py";
    let score = sandbox.run(&format!("{score} --json")).exits(0).json();
    sandbox.run("report").exits(0).prints("run 2 of `score` and run 1 of `test`");

    let reader = Reader::of(&sandbox);
    for selector in [".failure h3", ".trace", ".drawing svg"] {
        reader.reads(selector, HOSTILE);
    }
    reader.reads(".failure dd.good", "closed").reads("#model", "one.json: 1 of 2 transitions");
    reader.reads("#requirements td:nth-of-type(2)", "no test");
    reader.lists("header .note code", "faulty.py:Door|door.py");

    reader.allow_pasting().press("Tab Enter Tab").has_focus_on(".command").press("Tab Enter");
    reader.has_copied(tested["failures"][0]["replay"].as_str().unwrap()).reads(".copy", "Copied");

    let overflows =
        "{ const it = document.querySelector('.drawing'); it.scrollHeight > it.clientHeight }";
    reader.click("#model .tools :nth-child(2)").press("Tab Tab Tab + + +").sees(overflows, true);
    reader.click("#model .tools :nth-child(3)").sees(overflows, false);
    reader.run("document.querySelector('.drawing').style.width = '80px'");
    reader.finds("document.querySelector('.drawing svg').clientWidth < 80");

    reader.choose("suite", "one.json").choose("status", "killed");
    let (killed, total) = (&score["suites"][0]["code_killed"], &score["code_mutants"]["total"]);
    reader.reads("#found", &format!("{killed} of {total} code mutants"));
    reader.click("#list a").reads("dialog[open] .diff", "+ ");
    reader.reads("dialog[open] details", "only push (one.json): killed at step 1");
    reader.press("Escape").is_at("#mutants?suite=one.json&status=killed");

    reader.click(".tile:last-child").reads("#found", "model mutants").choose("text", HOSTILE);
    reader.click("#list a").reload().reads("dialog[open]", HOSTILE).reads("#lines", HOSTILE);
    reader.sees("document.images.length", 0).sees("document.scripts.length", 1);
}
