use super::corpus;
use crate::sandbox::{Sandbox, failing_inputs};

#[test]
#[ignore = "needs the corpus"]
fn two_real_mqtt_brokers_differ_on_a_short_trace() {
    let corpus = corpus();
    let sandbox = Sandbox::with(&[]);
    for broker in ["mosquitto", "VerneMQ"] {
        let model = corpus.join(format!("dot/mqtt/{broker}__two_client_will_retain.dot"));
        sandbox.write(&format!("{broker}.dot"), std::fs::read(model).unwrap());
    }
    sandbox.run("test mosquitto.dot --impl mosquitto.dot").exits(0);
    let verdicts = sandbox.run("test mosquitto.dot --impl VerneMQ.dot --json").exits(1).json();
    let failures = failing_inputs(&verdicts);
    assert_eq!(failures[0], "ConnectC2 SubscribeC2 DeleteRetainedC2");
    for steps in failures {
        let last_outputs = |broker: &str| {
            let run = sandbox.run(&format!("simulate {broker}.dot {steps} --json")).exits(0).json();
            run["steps"].as_array().unwrap().last().unwrap()["outputs"].clone()
        };
        assert_ne!(last_outputs("mosquitto"), last_outputs("VerneMQ"), "{steps}");
    }
}
