//! Models whose state is all that shows, and runs that would show nothing.

use serde_json::json;

use crate::sandbox::{DOOR, Sandbox};

const LAMP: &str = "machine Lamp
input press
initial Dark
Dark -> BrightlyLit : press
BrightlyLit -> Dark : press
";

fn lamp(members: &str) -> Sandbox {
    let class = "class Lamp:\n    on = False\n    def press(self): self.on = not self.on\n";
    Sandbox::with(&[("lamp.sneak", LAMP), ("lamp.py", &format!("{class}{members}"))])
}

#[test]
#[ignore = "needs Python"]
fn a_reported_state_is_compared_in_any_spelling() {
    let sandbox = lamp("    def state(self): return 'BRIGHTLY_LIT' if self.on else 'dark'\n");
    sandbox.run("test --impl lamp.py").exits(0);
    sandbox.edit("lamp.py", "not self.on", "True");
    sandbox.run("test --impl lamp.py").exits(1).prints("expected  state Dark");
}

#[test]
#[ignore = "needs Python"]
fn a_method_of_the_state_s_name_checks_it_on_arrival() {
    let sandbox = lamp(
        "    def dark(self): assert not self.on\n    def brightly_lit(self): return self.on\n",
    );
    assert_eq!(sandbox.run("test --impl lamp.py").exits(0).stderr, "");
    sandbox.edit("lamp.py", "= not self.on", "= True");
    sandbox.run("test --impl lamp.py").exits(1).prints("`dark` raised AssertionError");
    sandbox.edit("lamp.py", "= True", "= False");
    sandbox.run("test --impl lamp.py").exits(1).prints("`brightly_lit` returned False");
}

#[test]
#[ignore = "needs Python"]
fn states_with_no_check_are_named() {
    let sandbox = lamp("    def dark(self): assert not self.on\n");
    sandbox.run("test --impl lamp.py").exits(0).complains("nor checked: BrightlyLit");
}

#[test]
#[ignore = "needs Python"]
fn nothing_to_compare_is_no_pass() {
    lamp("").run("test --impl lamp.py").exits(2).complains("compare");
}

#[test]
#[ignore = "needs Python"]
fn transitions_that_no_test_covers_are_named() {
    let sandbox = Sandbox::door();
    sandbox.write("door.sneak", format!("{DOOR}Jammed -> Shut : pull\n"));
    sandbox.run("test --impl door.py").exits(0).prints("door.sneak:8  Jammed -> Shut : pull");
    let verdicts = sandbox.run("test --impl door.py --criterion transitions --json").json();
    assert_eq!(verdicts["goals"], json!({"total": 3, "covered": 2, "infeasible": 1, "unknown": 0}));
    assert_eq!(verdicts["uncovered"][0]["line"], 8);
}

#[test]
#[ignore = "needs Python"]
fn a_run_in_which_no_transition_fires_is_no_pass() {
    let sandbox = Sandbox::door();
    sandbox.edit("door.sneak", "push / emit", "push [false] / emit");
    sandbox.edit("door.py", "if not self.is_open", "if False");
    sandbox.run("test --impl door.py").exits(2).complains("no transition fires");
}
