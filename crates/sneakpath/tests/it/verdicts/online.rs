//! Models that leave choices.

use serde_json::json;

use crate::sandbox::Sandbox;

const COIN: &str = r#"digraph { __start0 -> a
a -> a [label="toss/heads"]; a -> b [label="toss/tails"]; b -> a [label="take/won"] }"#;

#[test]
#[ignore = "needs Python"]
fn a_sender_with_jitter_and_random_order_passes() {
    let run = Sandbox::example("sender").run("test --effort 5000steps --json").exits(0).json();
    assert_eq!(run["goals"], json!({"total": 7, "covered": 7, "infeasible": 0, "unknown": 0}));
    assert_eq!(run["not_compared"], json!([]));
}

#[test]
#[ignore = "needs Python"]
fn three_mistakes_in_the_sender_are_found() {
    for (right, wrong, said) in [
        ("(1.0, 2.0)", "(1.0, 2.05)", "got       no output"),
        ("remove(item)", "remove(min(self._pending))", "got       sent("),
        ("self._pending.clear()", "pass", "nack / gave_up"),
    ] {
        let sandbox = Sandbox::example("sender");
        sandbox.edit("sender.py", right, wrong);
        sandbox.run("test").exits(1).prints(said);
    }
}

#[test]
fn a_failure_says_what_was_allowed_and_is_replayed() {
    let edge = COIN.replace("a -> b", r#"a -> a [label="toss/edge"]; a -> b"#);
    let sandbox = Sandbox::with(&[("coin.dot", COIN), ("edge.dot", &edge)]);
    let run = sandbox.run("test coin.dot --impl edge.dot --json").exits(1).json();
    let failure = &run["failures"][0];
    assert_eq!([&failure["expected"], &failure["got"]], ["heads  or  tails", "edge"]);
    assert_eq!((failure["steps"].as_array().unwrap().len(), &failure["flaky"]), (1, &json!(true)));
    sandbox.shell(failure["replay"].as_str().unwrap()).exits(1).prints("got       edge");
    sandbox.run("report -o report.html").exits(0);
}

#[test]
fn what_only_the_implementation_can_choose_is_told_and_fails_nothing() {
    let heads = COIN.replace("a -> b", "b -> b");
    let sandbox = Sandbox::with(&[("coin.dot", COIN), ("heads.dot", &heads)]);
    let test = "test coin.dot --impl heads.dot --effort 100steps";
    let run = sandbox.run(&format!("{test} --junit junit.xml")).exits(0);
    run.prints("left to the implementation: it was not seen to choose 2 goals");
    assert!(sandbox.read("junit.xml").contains("left to the implementation: b -&gt; a : take"));
    let run = sandbox.run(&format!("{test} --json")).exits(0).json();
    assert_eq!(run["left_to_implementation"][0]["goal"], "a -> b : toss");
}

#[test]
fn a_stored_suite_may_expect_any_run_and_is_judged_online() {
    let suite = |outputs| {
        let steps = json!([{"input": "toss", "outputs": [outputs]}, {"input": "take"}]);
        json!({"tests": [{"name": "lucky", "steps": steps}]}).to_string()
    };
    let sandbox = Sandbox::with(&[
        ("coin.dot", COIN),
        ("fair.dot", COIN),
        ("heads.dot", &COIN.replace("a -> b", "b -> b")),
        ("tails.json", &suite("tails")),
        ("edge.json", &suite("edge")),
    ]);
    let run =
        |subject, suite| sandbox.run(&format!("test coin.dot --impl {subject} --suite {suite}"));
    assert!(!run("fair.dot", "tails.json").exits(0).stderr.contains("only in part"));
    run("heads.dot", "tails.json").exits(0).complains("judged only in part");
    run("fair.dot", "edge.json").exits(2).complains("the suite expects edge");
}

#[test]
fn what_needs_a_fixed_expectation_says_why_it_cannot() {
    let sandbox = Sandbox::example("sender");
    for command in ["generate", "score", "export -o test_it.py", "harden -o s.json"] {
        sandbox.run(command).exits(2).complains("the window at sender.sneak:");
    }
    sandbox.run("test --criterion hsi").exits(2).complains("planned beforehand");
}

#[test]
fn choices_are_simulated_drawn_and_converted() {
    let sandbox = Sandbox::example("sender");
    let run = sandbox.run("simulate 'queue(0)' 'queue(2)' 'wait(1500)' --json").exits(0).json();
    assert_eq!(run["steps"][2]["alternatives"].as_array().unwrap().len(), 2);
    sandbox.run("draw").exits(0).prints("after 1s..2s");
    let run = sandbox.run("convert --to scxml").exits(0);
    run.complains("no windows of time").complains("overlapping guards leave no choice");

    let text = "var choose: 0..3 = 0\ninput any\nevent late\npriority any\ninitial A\n\
                A : any / {\nchoose n in 0..3\nchoose = n\nraise late after 1s..2s\n}\n\
                A : every 5..(choose + 5) [choose > 0] / choose = 0\nA -> A : late";
    sandbox.write("words.sneak", text);
    let written = sandbox.run("convert words.sneak --to sneak").exits(0);
    let written = written.prints("choose n in 0..3; choose = n; raise late after 1s..2s");
    let written = written.prints("every 5ms..(choose + 5)").prints("priority any");
    sandbox.write("again.sneak", &written.stdout);
    assert_eq!(sandbox.run("convert again.sneak --to sneak").exits(0).stdout, written.stdout);
}

const BELL_SERVER: &str = "import random, socketserver, sys, threading
class Bell(socketserver.StreamRequestHandler):
    def handle(self):
        for _ in self.rfile:
            self.wfile.write(b'ok\\n')
            threading.Timer(random.uniform(0.2, 0.4), self.wfile.write, [b'ring\\n']).start()
socketserver.ThreadingTCPServer(('127.0.0.1', int(sys.argv[1])), Bell).serve_forever()
";

const BELL_SETTINGS: &str = "impl = 'tcp://127.0.0.1:{port}'
[server]
start = 'python3 bell.py {port}'
[tcp]
inputs.set = 'SET'
replies = [{ match = '^ok', outputs = 'ok' }, { match = '^ring', outputs = 'ring' }]
";

#[test]
#[ignore = "needs Python"]
fn a_server_is_held_to_a_window_in_real_time() {
    let model = "input set\noutput ok, ring\ninitial Off\nOff -> On : set / emit ok\n\
                 On -> Off : after 200ms..400ms / emit ring";
    let sandbox = Sandbox::with(&[
        ("bell.sneak", model),
        ("bell.py", BELL_SERVER),
        ("sneakpath.toml", BELL_SETTINGS),
    ]);
    sandbox.run("test --effort 0").exits(0);
    sandbox.edit("bell.py", "0.2, 0.4", "5, 6");
    sandbox.run("test --effort 0").exits(1).prints("expected  ring");
}
