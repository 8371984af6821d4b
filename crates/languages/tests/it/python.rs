use sneakpath_connect::Interface;
use sneakpath_engine::ImplementationError::Crash;
use sneakpath_engine::StepRequest;
use sneakpath_model::Value;

use crate::project::{Project, after_reset, assert_breaks, call, launch, outputs, signatures};

#[test]
#[ignore = "needs Python"]
fn results_become_the_outputs_that_a_user_would_expect() {
    let source = r#"
import enum
class Out(enum.Enum):
    TEXT = "text"
    number = 1
class Subject:
    def give(self, expression): return eval(expression)
    async def later(self): return "awaited"
"#;
    let project = Project::new(&[("subject.py", source)]);
    let mut subject = after_reset(project.python("subject.py", &[("give", 1), ("later", 0)]));
    for (expression, expected) in [
        ("None", &[][..]),
        ("''", &[]),
        ("'é\\n'", &["é\n"]),
        ("'\\ud800'", &["?"]),
        ("['a', None, ('b', b'c')]", &["a", "b", "c"]),
        ("(letter for letter in 'ba')", &["b", "a"]),
        ("{'b', 'a'}", &["a", "b"]),
        ("Out.TEXT, Out.number", &["text", "number"]),
        ("0, 1.5, False", &["0", "1.5", "false"]),
        ("self", &["<Subject object>"]),
    ] {
        let reply = subject
            .step(StepRequest::of(&call("give", &[("x", Value::Text(expression.into()))])))
            .unwrap();
        assert_eq!(reply.error, None);
        assert_eq!(reply.outputs, expected, "{expression}");
    }
    assert_eq!(outputs(&mut *subject, "later"), ["awaited"]);
}

#[test]
#[ignore = "needs Python"]
fn inputs_find_their_methods_in_any_spelling_and_pass_arguments_in_order() {
    let source = "
class Subject:
    def insertCard(self): return 'insert_card'
    def take_cash(self): return 'takeCash'
    def continue_(self): return 'continue'
    def power_on(self): return 'POWER ON'
    def press(self): return 'SYN+ACK'
    def pair(self, a, z): return [a, z]
";
    let mut project = Project::new(&[("subject.py", source)]);
    project.settings.methods.insert("SYN+ACK".into(), "press".into());
    let names = ["insert_card", "takeCash", "continue", "POWER ON", "SYN+ACK"];
    let inputs: Vec<_> = names.iter().map(|&name| (name, 0)).chain([("pair", 2)]).collect();
    let mut subject = after_reset(project.python("subject.py:Subject", &inputs));
    for name in names {
        assert_eq!(outputs(&mut *subject, name), [name]);
    }
    let pair = call("pair", &[("z", Value::Int(1)), ("a", Value::Int(2))]);
    assert_eq!(subject.step(StepRequest::of(&pair)).unwrap().outputs, ["1", "2"]);
}

#[test]
#[ignore = "needs Python"]
fn an_exception_is_an_error_and_a_hard_exit_is_a_crash() {
    let source = "import json, os, sys
class Subject:
    def fail(self): raise ValueError('too much')
    def leave(self): sys.exit()
    def parse(self): json.loads('')
    def die(self): os._exit(9)
";
    let project = Project::new(&[("subject.py", source)]);
    let inputs = [("fail", 0), ("leave", 0), ("parse", 0), ("die", 0)];
    let mut subject = after_reset(project.python("subject.py", &inputs));
    assert_breaks(subject.step(StepRequest::of(&call("die", &[]))), Crash, &["status 9"]);
    subject.reset().unwrap();
    let mut error =
        |input| subject.step(StepRequest::of(&call(input, &[]))).unwrap().error.unwrap();
    assert_eq!(error("fail"), "ValueError: too much (subject.py:3)");
    assert_eq!(error("leave"), "SystemExit (subject.py:4)");
    assert!(error("parse").ends_with("(subject.py:5)"));
}

#[test]
#[ignore = "needs Python"]
fn a_reset_restores_module_and_class_state_but_leaves_libraries_alone() {
    let source = "
import sys; sys.path.append('venv/site-packages')
import sibling, library
from space import inner
calls = []
class Subject:
    shared = []
    def __init__(self): self.own = []
    def count(self, default=[]):
        lists = [self.own, self.shared, calls, default, sibling.calls, inner.calls, library.calls]
        for each in lists: each.append(1)
        return ''.join(str(len(each)) for each in lists)
";
    let project = Project::new(&[
        ("src/subject.py", source),
        ("src/sibling.py", "calls = []"),
        ("src/space/inner.py", "calls = []"),
        ("venv/site-packages/library.py", "calls = []"),
    ]);
    let mut subject = after_reset(project.python("src/subject.py", &[("count", 0)]));
    assert_eq!(outputs(&mut *subject, "count"), ["1111111"]);
    assert_eq!(outputs(&mut *subject, "count"), ["2222222"]);
    subject.reset().unwrap();
    assert_eq!(outputs(&mut *subject, "count"), ["1111113"]);
    assert!(!project.path("src/__pycache__").exists());
}

#[test]
#[ignore = "needs Python"]
fn a_module_in_a_package_imports_its_relatives() {
    let source = "
from . import calls
from bank.names import NAME
class Subject:
    def go(self):
        calls.append(NAME)
        return calls
";
    let project = Project::new(&[
        ("src/bank/__init__.py", "calls = []\nfrom .subject import Subject"),
        ("src/bank/names.py", "NAME = 'bank'"),
        ("src/bank/subject.py", source),
    ]);
    let mut subject = project.python("src/bank/subject.py", &[("go", 0)]).unwrap();
    for _ in 0..2 {
        subject.reset().unwrap();
        assert_eq!(outputs(&mut *subject, "go"), ["bank"]);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_dataclass_works_however_its_file_is_named_or_saved() {
    let source = "\u{feff}from __future__ import annotations\r
import dataclasses, json\r
@dataclasses.dataclass\r
class Subject:\r
    name: str = 'é'\r
    def go(self): return json.loads(json.dumps(self.name))\r
if __name__ == '__main__': raise SystemExit\r
";
    for file in ["json.py", "my subject-v1.2.py", "-x.py"] {
        let project = Project::new(&[(file, source)]);
        assert_eq!(outputs(&mut *after_reset(project.python(file, &[("go", 0)])), "go"), ["é"]);
    }
}

#[test]
#[ignore = "needs Python"]
fn the_programs_own_streams_stay_off_the_channel() {
    let source = "
import os, sys
print('banner')
class Subject:
    def go(self):
        print('x' * 1000000)
        os.write(1, b'raw\\n')
        os.system('echo child; cat')
        return repr(sys.stdin.read())
";
    let project = Project::new(&[("subject.py", source)]);
    let mut subject = project.python("subject.py", &[("go", 0)]).unwrap();
    for _ in 0..2 {
        subject.reset().unwrap();
        assert_eq!(outputs(&mut *subject, "go"), ["''"]);
    }
}

#[test]
#[ignore = "needs Python"]
fn state_is_reported_only_on_request() {
    let source = "
class Stateless:
    def go(self): pass
class Attribute(Stateless):
    def go(self): self.state = 'On'
class Property(Stateless):
    state = property(lambda self: 'On')
class Method(Stateless):
    def state(self): return ['On']
";
    let project = Project::new(&[("subject.py", source)]);
    let state = |class: &str, observe: bool| {
        let interface = Interface { states: observe.then(Vec::new), ..signatures(&[("go", 0)]) };
        let target = crate::project::target(&format!("subject.py:{class}"));
        let mut subject = after_reset(launch(&target, &project.settings, &interface));
        subject.step(StepRequest::of(&call("go", &[]))).unwrap().state
    };
    for class in ["Attribute", "Property", "Method"] {
        assert_eq!(state(class, true), Some(vec!["On".to_owned()]), "{class}");
    }
    assert_eq!(state("Attribute", false), None);
    assert_eq!(state("Stateless", true), None);
}

#[test]
#[ignore = "needs Python"]
fn a_second_instance_shares_only_the_class() {
    let code = "class Subject:\n    shared = 0\n    def __init__(self): self.own = 0\n    \
                def go(self):\n        Subject.shared += 1\n        self.own += 1\n        \
                return f'{Subject.shared} {self.own}'\n";
    let project = Project::new(&[("subject.py", code)]);
    let mut subject = project.python("subject.py", &[("go", 0)]).unwrap();
    for _ in 0..2 {
        subject.reset().unwrap();
        subject.step(StepRequest::aside(&call("go", &[]))).unwrap();
        assert_eq!(outputs(&mut *subject, "go"), ["2 1"]);
    }
}
