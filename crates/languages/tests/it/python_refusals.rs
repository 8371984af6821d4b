use sneakpath_engine::ImplementationError::Harness;

use crate::project::{Project, assert_breaks, configure};

#[track_caller]
fn assert_refused(source: &str, target: &str, parts: &[&str]) {
    assert_breaks(Project::new(&[("atm.py", source)]).python(target, &[]), Harness, parts);
}

#[test]
#[ignore = "needs Python"]
fn a_file_that_does_not_load_is_refused_in_pythons_words() {
    assert_refused("", "gone.py", &["there is no file", "gone.py"]);
    assert_refused("\nclass Atm(:", "atm.py", &["SyntaxError", "line 2", "class Atm(:"]);
    assert_refused("import no_such", "atm.py", &["No module named 'no_such' (atm.py:1)"]);
    assert_refused("print('usage')\nexit(2)", "atm.py", &["SystemExit: 2", "\n  usage"]);
}

#[test]
#[ignore = "needs Python"]
fn a_missing_or_unclear_class_is_refused() {
    let two = "class Atm: pass\nclass Bank: pass";
    assert_refused(two, "atm.py:ATM", &["no class `ATM` (did you mean `Atm`?)"]);
    assert_refused("class Till: pass\nclass Bank: pass", "atm.py", &["classes (Till, Bank)"]);
    assert!(Project::new(&[("atm.py", two)]).python("atm.py", &[]).is_ok(), "it is the file's own");
    assert_refused("from pathlib import Path", "atm.py", &["defines no class"]);
}

#[test]
#[ignore = "needs Python"]
fn a_constructor_that_raises_is_refused() {
    let raises = "class Atm:\n  def __init__(self): 1 / 0";
    assert_refused(raises, "atm.py", &["constructor Atm() raised ZeroDivisionError", "atm.py:2"]);
    assert_refused("class Atm:\n  def __init__(self, bank): pass", "atm.py", &["'bank'"]);
}

#[test]
fn a_missing_interpreter_is_named() {
    let mut project = Project::new(&[("atm.py", "")]);
    configure(
        &mut project.settings,
        "python",
        serde_json::json!({"interpreter": "no-such-python"}),
    );
    assert_breaks(project.python("atm.py", &[]), Harness, &["`no-such-python` was not found"]);
}

#[test]
#[ignore = "needs Python"]
fn every_input_without_a_fitting_method_is_listed() {
    let source = "
class Atm:
    def __init__(self): self.card = None
    def withdrew(self, amount): pass
    def pin(self): pass
    def cancel(): pass
    def log_in(self): pass
    def logIn(self): pass
    def ack(self): pass
";
    let project = Project::new(&[("atm.py", source)]);
    let names = ["card", "service", "cancel", "LOGIN", "ack+", "ack-"];
    let inputs = [&names.map(|name| (name, 0))[..], &[("withdraw", 1), ("pin", 1)]].concat();
    let problems = [
        "`card` is a field",
        "no method `service`",
        "which `cancel() without self` cannot take",
        "`LOGIN` could mean `logIn` or `log_in`",
        "no method `ack-`",
        "no method `withdraw` (did you mean `withdrew`?)",
        "`pin` has 1 argument, which `pin()` cannot take",
    ];
    assert_breaks(project.python("atm.py", &inputs), Harness, &problems);
}
