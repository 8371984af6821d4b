//! The examples that learn a real server. Whole runs take longer, so these learn a part.

use crate::sandbox::Sandbox;

/// The example's own learned model must still hold, and agree with the part.
fn learn_part(example: &str, inputs: &[&str], steps: usize) -> String {
    let sandbox = Sandbox::example(example);
    sandbox.run("test learned.sneak --criterion transitions").exits(0);
    let inputs = String::from_iter(inputs.iter().map(|input| format!(" --input '{input}'")));
    let learn = format!("learn -o part.sneak --from learned.sneak --effort {steps}steps{inputs}");
    sandbox.run(&learn).exits(0).prints("Nothing has changed");
    sandbox.read("part.sneak")
}

#[test]
#[ignore = "needs Redis"]
fn redis_drops_a_transaction_that_had_an_unknown_command() {
    let model = learn_part("redis", &["multi(Ann)", "nonsense(Ann)", "exec(Ann)"], 1000);
    assert!(model.contains("AfterMultiNonsense -> Start : exec / throw EXECABORT"), "{model}");
}

#[test]
#[ignore = "needs Dovecot"]
fn dovecot_hangs_up_on_the_third_stray_command() {
    let model = learn_part("pop3", &["stat", "quit"], 600);
    assert!(model.contains("AfterStatStat -> "), "{model}");
}

#[test]
#[ignore = "needs Redis"]
fn a_server_that_keeps_what_the_first_test_did_is_started_for_each() {
    let sandbox = Sandbox::example("redis");
    sandbox.edit("sneakpath.toml", "reset = \"FLUSHALL\"", "");
    let learn = "learn -o part.sneak --input 'put(Ann, 1)' --input 'get(Ann)' --effort 250steps";
    sandbox.run(learn).exits(0).complains("each now gets a new server");
    assert!(sandbox.read("part.sneak").contains(r#"Start : get / return "none""#));
}
