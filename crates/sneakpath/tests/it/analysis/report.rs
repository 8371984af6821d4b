//! `report`, and its page in a real browser.

use headless_chrome::{Browser, LaunchOptions, Tab};
use serde_json::{Value, json};

use crate::sandbox::{DOOR, DOOR_CLASS, Sandbox};

const HOSTILE: &str = "</script><img src=x>";

fn chromium() -> Browser {
    let folders = std::env::var_os("PATH").unwrap();
    let path = std::env::split_paths(&folders).map(|it| it.join("chromium")).find(|it| it.exists());
    Browser::new(LaunchOptions {
        path: Some(path.expect("chromium is needed; scripts/install-packages installs it")),
        // Chromium's sandbox refuses root.
        sandbox: !rustix::process::geteuid().is_root(),
        port: Some(0),
        window_size: Some((1200, 900)),
        ..LaunchOptions::default()
    })
    .unwrap()
}

fn value(tab: &Tab, script: &str) -> Value {
    tab.evaluate(script, false).unwrap().value.unwrap()
}

#[track_caller]
fn shows(tab: &Tab, selector: &str, text: &str) {
    let all = value(tab, &format!("document.querySelector({selector:?}).textContent"));
    assert!(all.as_str().unwrap().contains(text), "no `{text}` in {selector}: {all}");
}

fn choose(tab: &Tab, id: &str, choice: &str) {
    let script = format!(
        "{{ const it = document.getElementById({id:?}); it.value = {choice:?};
            it.dispatchEvent(new Event('input', {{ bubbles: true }})); it.value }}"
    );
    assert_eq!(value(tab, &script), choice);
}

#[test]
#[ignore = "needs Python and Chromium"]
fn the_report_filters_and_opens_mutants_in_chromium_and_a_hostile_name_stays_text() {
    let sandbox = Sandbox::door();
    let model = DOOR.replace("Open", &format!("`{HOSTILE}`"));
    sandbox.write("door.sneak", model.replace("emit closed", "emit closed @R1"));
    sandbox.write("faulty.py", DOOR_CLASS.replace("'closed'", "None"));
    sandbox
        .write("one.json", r#"{"tests": [{"name": "only push", "steps": [{"input": "push"}]}]}"#);
    sandbox.run("test --impl faulty.py:Door").exits(1);
    let score = "score --suite one.json --criterion transitions --impl door.py --mutate door.py";
    let score = sandbox.run(&format!("{score} --json")).exits(0).json();
    sandbox.run("report").exits(0).prints("run 2 of `score` and run 1 of `test`");

    let browser = chromium();
    let tab = &browser.new_tab().unwrap();
    let url = format!("file://{}", sandbox.path(".sneakpath/report.html").display());
    tab.navigate_to(&url).unwrap().wait_for_element("#list button").unwrap();
    for selector in [".failure h3", ".trace", ".drawing svg"] {
        shows(tab, selector, HOSTILE);
    }
    shows(tab, ".failure dd.good", "closed");
    shows(tab, "#model", "one.json: 1 of 2 transitions");
    shows(tab, "#requirements td:nth-of-type(2)", "no test");

    choose(tab, "suite", "0");
    choose(tab, "status", "killed");
    let (killed, total) = (&score["suites"][0]["code_killed"], &score["code_mutants"]["total"]);
    shows(tab, "#found", &format!("{killed} of {total} code mutants"));
    tab.find_element("#list button").unwrap().click().unwrap();
    shows(tab, "dialog[open] .diff", "+ ");
    shows(tab, "dialog[open] details", "only push (one.json): killed at step 1");
    tab.press_key("Escape").unwrap();

    choose(tab, "status", "");
    choose(tab, "family", "1");
    let before = value(tab, "document.getElementById('found').textContent");
    tab.find_element("#text").unwrap().type_into("pull").unwrap();
    assert_ne!(value(tab, "document.getElementById('found').textContent"), before);
    choose(tab, "text", HOSTILE);
    tab.find_element("#list button").unwrap().click().unwrap();
    shows(tab, "dialog[open]", HOSTILE);
    shows(tab, "#lines", HOSTILE);
    assert_eq!(value(tab, "document.images.length"), 0);
    assert_eq!(value(tab, "document.scripts.length"), 1);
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
