use serde_json::json;

use crate::sandbox::{DOOR, DOOR_CLASS, Sandbox, failing_inputs};

const LAMP: &str = "machine Lamp\ninput press\ninitial Off\nOff -> On : press\nOn -> Off : press\n";

#[test]
#[ignore = "needs Python"]
fn the_correct_atm_passes_as_a_class_and_behind_an_adapter() {
    let sandbox = Sandbox::atm();
    sandbox.run("test").exits(0).prints("PASS");
    let verdicts = sandbox.run("test --json -- python3 adapter.py").exits(0).json();
    assert!(verdicts["passed"].as_u64().unwrap() > 0);
    assert_eq!((&verdicts["failed"], &verdicts["failures"]), (&json!(0), &json!([])));
}

#[test]
#[ignore = "needs Python"]
fn the_three_bugs_of_the_atm_give_three_shortest_failures() {
    let verdicts = Sandbox::atm().run("test --impl faulty_atm.py:FaultyAtm --json").exits(1).json();
    let inputs = failing_inputs(&verdicts);
    assert_eq!(inputs.iter().map(|steps| steps.split(' ').count()).collect::<Vec<_>>(), [3, 5, 5]);
    let [boundary, target, sneak] = [0, 1, 2].map(|index| &verdicts["failures"][index]);
    assert_eq!(boundary["steps"][2]["args"], json!({"amount": 100}));
    assert_eq!(
        (&target["cause"], &target["line"]),
        (&json!("Confirm -> Menu : cancel"), &json!(28))
    );
    assert_eq!(sneak["cause"], "Retained must ignore pin");
    assert_eq!(sneak["steps"][4]["args"], json!({"code": 1234}));
}

#[test]
#[ignore = "needs Python"]
fn a_failure_reads_as_the_manual_shows() {
    let sandbox = Sandbox::door();
    sandbox.write("door.py", DOOR_CLASS.replace("'closed'", "'slammed'"));
    let steps = ["pull", "push", "push", "pull"].map(|input| json!({"input": input}));
    sandbox.write("s.json", json!({"tests": [{"steps": steps}]}).to_string());
    sandbox.run("test door.sneak --suite s.json --impl door.py").exits(1).prints(
        "\
FAIL  Open -> Shut : pull               door.sneak:7
      push, pull                        shrunk from 4 steps
      expected  closed
      got       slammed
      replay    sneakpath test door.sneak --suite .sneakpath/failures/",
    );
}

#[test]
#[ignore = "needs Python"]
fn the_replay_command_works_when_pasted_into_a_shell() {
    let (model, class) = ("it's $a/door 1.sneak", "it's $a/my `door`.py");
    let sandbox = Sandbox::with(&[(model, DOOR), (class, &DOOR_CLASS.replace("'closed'", "None"))]);
    let run = sandbox.run(&shlex::try_join(["test", model, "--impl", class]).unwrap()).exits(1);
    let replay = run.stdout.lines().find_map(|line| line.trim().strip_prefix("replay")).unwrap();
    sandbox.shell(replay).exits(1).prints("1 failed, 0 passed (1 test, 2 steps)");
    sandbox.write(class, DOOR_CLASS);
    sandbox.shell(replay).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn failures_that_cannot_be_saved_cost_only_a_warning() {
    let sandbox = Sandbox::door();
    sandbox.write("door.py", DOOR_CLASS.replace("'closed'", "None"));
    sandbox.write(".sneakpath", "a file is in the way");
    let run =
        sandbox.run("test --impl door.py").exits(1).prints("push, pull").complains("not saved");
    assert!(!run.stdout.contains("replay"));
}

#[test]
#[ignore = "needs Python"]
fn junit_xml_is_well_formed_whatever_the_names_and_outputs_hold() {
    let sandbox = Sandbox::door();
    sandbox.write("door.py", DOOR_CLASS.replace("'closed'", r"'<&\0\x1b[2J\uffff]]>'"));
    let (push, pull) = (json!({"input": "push"}), json!({"input": "pull"}));
    let tests = json!([{"name": "a \"<\u{1}", "steps": [push]}, {"steps": [push, pull]}]);
    sandbox.write("s.json", json!({"tests": tests}).to_string());
    sandbox.run("test --suite s.json --impl door.py --junit out/junit.xml").exits(1);
    let text = sandbox.read("out/junit.xml");
    let xml = roxmltree::Document::parse(&text).unwrap();
    let named = |name| xml.descendants().filter(move |node| node.has_tag_name(name));
    let suite = named("testsuite").next().unwrap();
    assert_eq!([suite.attribute("tests"), suite.attribute("failures")], [Some("2"), Some("1")]);
    assert_eq!(named("testcase").next().unwrap().attribute("name"), Some("a \"<\\u{1}"));
    assert!(named("failure").next().unwrap().text().unwrap().contains("got       <&\\u{0}"));
}

#[test]
#[ignore = "needs Python"]
fn a_model_without_outputs_is_judged_by_state_or_not_at_all() {
    let sandbox = Sandbox::with(&[("lamp.sneak", LAMP)]);
    let test_with = |body: &str| {
        sandbox.write("lamp.py", format!("class Lamp:\n    {body}\n"));
        sandbox.run("test --impl lamp.py")
    };
    test_with("def press(self): pass").exits(2).complains("nothing to compare");
    test_with("state = 'On'\n    def press(self): pass").exits(1).prints("expected  state Off");
    let toggle =
        "state = 'Off'\n    def press(self): self.state = 'On' if self.state == 'Off' else 'Off'";
    test_with(toggle).exits(0);
}

#[test]
fn another_model_can_be_the_implementation_if_it_has_the_inputs() {
    let sandbox = Sandbox::door();
    sandbox.write("stuck.sneak", DOOR.replace("Open -> Shut", "Open -> Open"));
    sandbox.write("lamp.sneak", LAMP);
    sandbox.run("test door.sneak --impl door.sneak").exits(0);
    sandbox.run("test door.sneak --impl stuck.sneak").exits(1).prints("1 cause\n");
    sandbox.run("test door.sneak --impl lamp.sneak").exits(3).complains("no input `push`");
}

#[test]
fn exactly_one_known_implementation_is_needed() {
    let sandbox = Sandbox::door();
    sandbox.run("test").exits(2).complains("no implementation");
    sandbox.run("test --impl door.rb").exits(2).complains("no driver for `door.rb`");
    sandbox.run("test --impl door.py -- sh").exits(2).complains("cannot be used with");
}
