use sneakpath_connect::{Settings, Target};
use sneakpath_engine::StepRequest;
use sneakpath_model::Value;

use crate::project::{call, command, launch, signatures, target};

/// Three tests, each of which ends on one planted bug.
const TESTS: [&[&str]; 3] = [
    &["card", "pin 1234", "withdraw 1", "cancel", "cancel"],
    &["card", "pin 1234", "withdraw 100"],
    &["card", "pin 0", "pin 0", "pin 0", "pin 1234"],
];

fn last_outputs(target: &Target) -> [String; 3] {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/atm").into();
    let inputs = signatures(&[("card", 0), ("cancel", 0), ("pin", 1), ("withdraw", 1)]);
    let mut atm = launch(target, &Settings { folder, ..Settings::default() }, &inputs).unwrap();
    TESTS.map(|steps| {
        atm.reset().unwrap();
        let mut last = String::new();
        for step in steps {
            let call = match step.split_once(' ') {
                None => call(step, &[]),
                Some((input, number)) => {
                    let parameter = if input == "pin" { "code" } else { "amount" };
                    call(input, &[(parameter, Value::Int(number.parse().unwrap()))])
                }
            };
            last = atm.step(StepRequest::of(&call)).unwrap().outputs.concat();
        }
        last
    })
}

#[test]
#[ignore = "needs Python"]
fn the_driver_and_the_template_adapter_agree_on_the_atm() {
    for target in [target("atm.py:Atm"), command(&["python3", "-B", "adapter.py"])] {
        assert_eq!(last_outputs(&target), ["eject", "ask_confirm", ""]);
    }
}

#[test]
#[ignore = "needs Python"]
fn the_faulty_atm_has_its_three_bugs() {
    for file in ["faulty_atm.py", "faulty_atm.c"] {
        assert_eq!(last_outputs(&target(file)), ["", "refused", "menu"]);
    }
}
