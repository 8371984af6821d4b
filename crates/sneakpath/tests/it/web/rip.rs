//! `sneakpath rip`, with a real browser.

use serde_json::json;

use crate::sandbox::{DOOR, Sandbox};

/// It has a date, a random name, a hidden memory, and two buttons that must not be pressed.
const LAMP: &str = r#"<!doctype html><title>Lamp</title><link rel="icon" href="data:,">
<p id="today"></p><p id="light">Off</p>
<button id="flip"></button><button id="keep">Keep</button><button id="back">Restore</button>
<button onclick="pressed()">Explode</button><button onclick="pressed()">Log out</button>
<script>
let kept = "Off";
today.textContent = "Today is " + new Date().toDateString();
flip.textContent = "Flip " + Math.floor(Math.random() * 1e9);
flip.onclick = () => { light.textContent = light.textContent === "On" ? "Off" : "On" };
keep.onclick = () => { kept = light.textContent };
back.onclick = () => { light.textContent = kept };
</script>"#;

#[test]
#[ignore = "needs Chromium"]
fn a_ripped_model_passes_on_its_page_and_fails_on_a_changed_one() {
    let settings = "impl = 'lamp.html'\n[web]\navoid = ['explode']";
    let sandbox = Sandbox::with(&[("lamp.html", LAMP), ("sneakpath.toml", settings)]);
    let run = sandbox.run("rip -o lamp.sneak --events 40 --flow flow.dot --json");
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let summary = run.json();
    let left_out = &summary["left_out"];
    assert_eq!((&summary["gui_states"], &summary["event_flow"]["events"]), (&json!(2), &json!(3)));
    assert_eq!(left_out["varying"], json!(["\"Flip *\"", "\"Today is *\""]));
    assert_eq!(left_out["route_dependent"], json!(["click button \"Restore\""]));
    assert_eq!(left_out["avoided"], json!(["button \"Explode\"", "button \"Log out\""]));
    assert_eq!(left_out["failed"], json!([]));
    assert!(sandbox.read("flow.dot").contains(r#"[label="click button \"Keep\"", style=bold]"#));

    let run = sandbox.run("test lamp.sneak");
    assert_eq!(run.status, Some(0), "{}{}", run.stdout, run.stderr);
    sandbox.edit("lamp.html", "kept = light.textContent", "");
    assert_eq!(sandbox.run("test lamp.sneak").status, Some(1));

    sandbox.edit("lamp.sneak", "machine lamp", "machine Mine");
    assert!(sandbox.run("rip -o lamp.sneak").stderr.contains("edited by hand"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_random_text_with_no_label_and_no_digit_is_left_out() {
    let page = r#"<!doctype html><p id=tip></p><button onclick="textContent = 'Done'">Go</button>
<script>const letter = () => String.fromCharCode(97 + Math.random() * 26)
tip.textContent = Array.from({ length: 8 }, letter).join('')</script>"#;
    let sandbox = Sandbox::with(&[("tip.html", page)]);
    let summary = sandbox.run("rip tip.html -o tip.sneak --events 10 --json").exits(0).json();
    assert_eq!(summary["left_out"]["varying"], json!(["\"*\""]));
    sandbox.run("test tip.sneak --impl tip.html").exits(0);
}

#[test]
#[ignore = "needs Chromium"]
fn no_source_is_overwritten_and_a_page_with_nothing_to_press_is_refused() {
    let sandbox = Sandbox::with(&[("still.html", "<p>Hello</p>"), ("door.sneak", DOOR)]);
    for (arguments, complaint) in [
        ("still.html -o door.sneak", "not overwritten"),
        ("still.html -o still.html", "ends in .sneak"),
        ("still.html -o new.sneak --flow still.html", "not overwritten"),
        ("door.sneak -o new.sneak", "name the page"),
        ("still.html -o new.sneak", "nothing to press"),
    ] {
        let run = sandbox.run(&format!("rip {arguments}"));
        assert!(run.status == Some(2) && run.stderr.contains(complaint), "{arguments}: {run:?}");
    }
    assert!(!sandbox.path("new.sneak").exists());
}
