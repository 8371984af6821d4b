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
