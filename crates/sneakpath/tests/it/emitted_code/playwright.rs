//! Exported tests of pages, run by Playwright.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::thread;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};
use crate::tools::tool;
use crate::web::web_examples::KEEPS_SAVED_TEXT;

/// Debian's Chromium, which can look up no host.
const CONFIG: &str = r#"import { execSync } from "node:child_process";
const executablePath = execSync("command -v chromium").toString().trim();
const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
export default { workers: 1, reporter: "list", use: { launchOptions: { executablePath, args } } };
"#;

const AWKWARD_TEXT: &str = "a\"; >> ' `${exit(3)}` \\ * @@tests@@ 日本 z";

const AWKWARD_PAGE: &str = r#"<!doctype html><meta charset="utf-8">
<style>li button { display: none } li:hover button { display: inline }</style>
<input aria-label="Name" onkeydown="if (event.key == 'Enter') echo.textContent = value">
<ul><li>Row <button id="echo" onclick="alert('Sure?')">Nothing</button></li></ul>
<select aria-label="Size"><option>1<option>2</select>
<label><input type="checkbox" style="position: absolute; left: -99em"> Bold</label>
<button onclick="null.length">Break</button>"#;

const AWKWARD_SETTINGS: &str = r#"impl = "http://127.0.0.1:{port}/page?x=1"
[web]
inputs.enter = 'type "{text}" into textbox "Name"; press Enter'
inputs.ask = 'click button "{text}"'
states.Bold = ['checkbox "Bold" checked', 'no alert "*"']
states.Plain = ['no checkbox "*" checked', 'location "/page?x=1"']
outputs.asked = ['alert "Sure?"']
observers.size = 'combobox "Size" value "{}"'
"#;

/// Runs the exported files in the sandbox.
pub fn playwright(sandbox: &Sandbox, environment: &str) -> Run {
    symlink(tool("node/node_modules"), sandbox.path("node_modules")).unwrap();
    sandbox.write("playwright.config.mjs", CONFIG);
    sandbox.shell(&format!("FORCE_COLOR=0 {environment} node_modules/.bin/playwright test"))
}

/// Answers every request with the page, and gives the origin.
fn serve(page: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            thread::spawn(move || {
                let head = BufReader::new(&stream).lines().map_while(Result::ok);
                head.take_while(|line| !line.is_empty()).for_each(drop);
                write!(stream, "HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}")
            });
        }
    });
    origin
}

fn suite(tests: &[(&str, &[Value])]) -> String {
    let tests = tests.iter().map(|(name, steps)| json!({ "name": name, "steps": steps }));
    json!({ "format": 1, "tests": Vec::from_iter(tests) }).to_string()
}

fn step(input: &str) -> Value {
    json!({ "input": input })
}

#[test]
#[ignore = "needs Playwright and Chromium"]
fn the_editor_s_exported_test_passes_and_fails_on_a_planted_bug() {
    let sandbox = Sandbox::example("notes");
    let name = json!({ "input": "name", "args": { "title": "Plan" } });
    let steps = [step("new"), name, step("write"), step("save"), step("undo")];
    sandbox.write("suite.json", suite(&[("undo", &steps)]));
    sandbox.shell("mkdir faulty && cp *.html *.css *.js faulty").exits(0);
    sandbox.edit("faulty/notebook.js", KEEPS_SAVED_TEXT, "");
    let export = "export --suite suite.json";
    assert_eq!(sandbox.run(&format!("{export} -o tests/right.spec.mjs")).exits(0).stderr, "");
    sandbox.run(&format!("{export} --impl faulty/index.html -o tests/wrong.spec.mjs")).exits(0);

    let run = playwright(&sandbox, "").exits(1).prints("1 passed");
    run.prints("1 failed\n    tests/wrong.spec.mjs").prints(r#"missing: text \"Unsaved changes\""#);
}

#[test]
#[ignore = "needs Playwright and Chromium"]
fn awkward_texts_dialogs_and_hidden_widgets_are_exported_for_a_server() {
    let text = Value::from(AWKWARD_TEXT);
    let model = format!(
        r#"machine Odd
var chosen: 1..2 = 1
input enter(text: {{{text}}}), ask(text: {{{text}}})
input `select "2" in combobox "Size"`, `check checkbox "Bold"`, `click button "Break"`
output asked
observer size: int = chosen
observe state
initial Plain
Plain : enter
Plain : ask / emit asked
Plain : `select "2" in combobox "Size"` / chosen = 2
Plain -> Bold : `check checkbox "Bold"`
Bold : `click button "Break"` / throw TypeError
"#
    );
    let with_text = |input| json!({ "input": input, "args": { "text": text } });
    let steps = [
        with_text("enter"),
        with_text("ask"),
        step(r#"select "2" in combobox "Size""#),
        step(r#"check checkbox "Bold""#),
        step(r#"click button "Break""#),
    ];
    let tests = suite(&[(AWKWARD_TEXT, &steps), (AWKWARD_TEXT, &steps[..1])]);
    let sandbox = Sandbox::with(&[
        ("odd.sneak", &model),
        ("sneakpath.toml", AWKWARD_SETTINGS),
        ("suite.json", &tests),
    ]);
    sandbox.run("export odd.sneak --suite suite.json -o odd.spec.mjs").exits(0);
    playwright(&sandbox, &format!("BASE_URL={}", serve(AWKWARD_PAGE))).exits(0).prints("2 passed");
}

#[test]
fn an_export_that_does_not_fit_a_page_is_refused() {
    let model = "machine M\ninput `click button \"Go\"`\ninitial A\nA -> B : `click button \"Go\"`";
    let sandbox = Sandbox::with(&[("m.sneak", model), ("index.html", "")]);
    sandbox.run("export --impl index.html").exits(2).complains("would check nothing");
    sandbox.run("export --impl index.html --to node").exits(2).complains("calls for playwright");
    sandbox.run("export --impl index.html -o t.py").exits(2).complains("not pytest");
    sandbox.run("export --impl gone.html").exits(2).complains("no file gone.html");
    Sandbox::door().run("export --to playwright").exits(2).complains("is no action");
}
