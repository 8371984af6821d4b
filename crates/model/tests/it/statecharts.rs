use crate::load;
use crate::machine::run;

fn outputs(text: &str, steps: &[&str]) -> Vec<String> {
    run(&load(&format!("output x, y, z\notherwise ignore\n{text}")).unwrap(), steps).unwrap()
}

#[test]
fn exits_run_inside_out_then_the_action_then_entries_outside_in() {
    let text = "input go\nstate A { exit / emit y\nstate A1 { exit / emit x } }\n\
                state B { entry / emit x\nstate B1 { entry / emit y } }\nA1 -> B : go / emit z";
    assert_eq!(outputs(text, &["go"]), ["x y z x y"]);
}

#[test]
fn a_deep_history_remembers_more_than_a_shallow_one() {
    let with = |history| {
        let text = format!(
            "input next, out, back\nstate On {{ {history} H\nstate L {{ state L1 {{ entry / emit x }}\nstate L2 {{ entry / emit y }} }} }}\n\
             L1 -> L2 : next\nOn -> Off : out\nOff -> H : back"
        );
        outputs(&text, &["next", "out", "back"]).pop().unwrap()
    };
    assert_eq!([with("history"), with("deep history")], ["x", "y"]);
}

#[test]
fn a_parallel_state_is_done_when_all_its_regions_are() {
    let text = "input a, b\nparallel P { state L { state L1\nfinal L2 }\nstate R { state R1\nfinal R2 } }\n\
                L1 -> L2 : a\nR1 -> R2 : b\nP -> End : done(P) / emit z";
    assert_eq!(outputs(text, &["a", "b"]), ["", "z"]);
}

#[test]
fn one_wait_fires_every_timer_on_its_way_in_order() {
    let text = "state A\nA : every 400ms / emit x\nA -> B : after 1s / emit y\nB -> C : after 500ms / emit z";
    assert_eq!(
        outputs(text, &["wait(399)", "wait(1.1s)", "wait(1ms)", "wait(1h)"]),
        ["", "x x y", "z", ""]
    );
}

#[test]
fn entering_a_state_again_starts_its_timer_over_and_an_internal_transition_does_not() {
    let text = "input again, stay\nA -> A : again\nA : stay\nA -> B : after 1s / emit x";
    assert_eq!(
        outputs(text, &["wait(600)", "again", "wait(600)", "stay", "wait(400)"]).join("|"),
        "||||x"
    );
}

#[test]
fn a_delayed_event_outlives_its_state_unless_it_is_cancelled() {
    let text = "input go, stop\nevent ring\nA -> B : go / raise ring after 1s\nB : stop / cancel ring\nB : ring / emit x";
    assert_eq!(outputs(text, &["go", "wait(1s)"]), ["", "x"]);
    assert_eq!(outputs(text, &["go", "stop", "wait(1s)"]), ["", "", ""]);
}

#[test]
fn what_a_state_shows_is_observed_and_survives_only_as_sneak() {
    use sneakpath_formats::Format;
    let text = "input go\noutput x\ninitial A\nstate Page { shows `title \"a\\\\*\"`, `main`\n\
                state A { shows {\n`text \"1\"`\n`text \"1\"`\n} } }\nA : go / emit x";
    let model = load(text).unwrap();
    let copy = load(&Format::Sneak.convert(&model).text).unwrap();
    for each in [&model, &copy] {
        assert!(each.observes_state());
        assert_eq!(each.states[0].shows, [r#"title "a\*""#, "main"]);
        assert_eq!(each.states[1].shows, [r#"text "1""#; 2]);
    }
    let losses = Format::Scxml.convert(&model).losses;
    assert!(losses.iter().any(|loss| loss.message == "what states show is left out"));
    assert!(load("state A { shows button }").is_err() && load("shows `main`").is_err());
}
