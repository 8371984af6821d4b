//! SCXML files, and what the machines read from them do.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::diagrams::File;
use crate::sandbox::Sandbox;

fn chart(body: &str) -> File {
    File::new(
        "m.scxml",
        &format!("<scxml xmlns='http://www.w3.org/2005/07/scxml'>\n{body}</scxml>"),
    )
}

#[test]
fn events_match_by_prefix_and_any_name_can_be_sent() {
    chart(
        "<state id='a'><transition event='key.esc' target='b'/><transition event='key.*' target='c'/></state>
         <state id='b'><transition event='*' target='a'/></state><state id='c'/>",
    )
    .after("key.esc.long", "b")
    .after("key.x", "c")
    .after("keyboard", "a")
    .after("key.esc anything", "a");
}

#[test]
fn the_first_state_is_the_start_with_no_warning() {
    let run = chart("<state id='a'><transition event='e' target='a'/></state>").run("check", "");
    assert_eq!(run.exits(0).stderr, "");
}

#[test]
fn the_data_of_an_event_are_its_arguments_and_an_objects_members_are_variables() {
    chart(
        r#"<datamodel><data id="till" expr="{sum: 0, 'price': 5}"/></datamodel>
        <state id="a"><transition event="coin note">
            <assign location="till.sum" expr="till.sum + _event.data.value"/>
            <if cond="_event.name == 'note'"><send event="rustle"/></if></transition>
          <transition cond="till.sum >= till.price" target="paid"/></state><state id="paid"/>"#,
    )
    .after("coin(2)", "a")
    .after("coin(2) note(3)", "paid / rustle");
}

#[test]
fn a_delayed_event_runs_on_the_clock_until_it_is_cancelled() {
    chart(
        "<state id='a'><onentry><send id='t' event='late' delay='1.5s'/></onentry>
           <transition event='stop'><cancel sendid='t'/></transition>
           <transition event='late' target='b'/></state><state id='b'/>",
    )
    .after("wait(1499ms)", "a")
    .after("wait(1500ms)", "b")
    .after("stop wait(2s)", "a");
}

#[test]
fn prose_and_unknown_calls_are_conditions_that_the_test_sets() {
    chart(
        "<state id='a'><transition event='e' cond='door is shut' target='b'/>
         <transition event='e' cond='!isReady()' target='c'/></state><state id='b'/><state id='c'/>",
    )
    .after("e(true,true)", "b")
    .after("e(false,false)", "c")
    .after("e(false,true)", "a");
}

#[test]
fn what_cannot_be_carried_over_is_named_with_its_line() {
    for (action, status, construct) in [
        ("<foreach array='a' item='i'/>", 2, "`<foreach>`"),
        ("<assign location='a' expr='[1]'/>", 2, "an array"),
        ("<assign location='a' expr='now()'/>", 2, "a call of `now`"),
        ("<assign location='a' expr='_sessionid'/>", 2, "`_sessionid`"),
        ("<script>while (a) {}</script>", 2, "`while`"),
        ("<script src='a.js'/>", 0, "another file"),
    ] {
        let file = chart(&format!("<state id='a'><onentry>\n{action}</onentry></state>"));
        file.run("check", "").exits(status).complains(construct).complains("m.scxml:3");
    }
}

fn results_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let found =
        paths.flat_map(|path| if path.is_dir() { results_under(&path) } else { vec![path] });
    found.filter(|path| path.extension().is_some_and(|it| it == "json")).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_chart_goes_through_its_expected_configurations() {
    let corpus = super::corpus();
    let folders = ["scion", "w3c", "w3c-timeout"].map(|name| corpus.join("scxml").join(name));
    let cases: Vec<_> = folders.iter().flat_map(|folder| results_under(folder)).collect();
    assert_eq!(cases.len(), 93);
    let sorted = |states: &Value| {
        let mut states: Vec<_> = states.as_array().unwrap().iter().map(Value::to_string).collect();
        states.sort();
        states
    };
    let sandbox = Sandbox::with(&[]);
    for case in cases {
        let expected: Value = serde_json::from_slice(&fs::read(&case).unwrap()).unwrap();
        let events = expected["events"].as_array().unwrap();
        let names: Vec<_> = events.iter().map(|it| it["event"]["name"].to_string()).collect();
        sandbox.write("m.scxml", fs::read(case.with_extension("scxml")).unwrap());
        let run = sandbox.run(&format!("simulate m.scxml --json {}", names.join(" ")));
        let run = run.exits(0).json();
        assert_eq!(sorted(&run["initial"]), sorted(&expected["initialConfiguration"]), "{case:?}");
        for (index, event) in events.iter().enumerate() {
            let reached = sorted(&run["steps"][index]["state"]);
            assert_eq!(reached, sorted(&event["nextConfiguration"]), "{case:?}, step {index}");
        }
    }
}
