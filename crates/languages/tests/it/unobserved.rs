//! Steps after which nothing is read, and what a child costs.

use std::time::Duration;

use sneakpath_connect::{Interface, Kind};
use sneakpath_engine::{Batch, BatchCall, Clock, Reply, StepRequest};
use sneakpath_model::Value;

use crate::project::{Project, after_reset, call};
use crate::script::{input, shape, start};

/// In each, `go` returns how often the observer and the state have been read.
const COUNTERS: [(&str, &str); 5] = [
    (
        "reads.py",
        "class Reads:\n    n = 0\n    def go(self): return self.n\n    \
         def size(self): self.n += 1; return 7\n    def state(self): self.n += 1; return 'S'\n",
    ),
    (
        "reads.mjs",
        "export class Reads { n = 0; go() { return this.n; } size() { this.n++; return 7; } \
         state() { this.n++; return 'S'; } }",
    ),
    (
        "Reads.java",
        "class Reads { int n; int go() { return n; } int size() { n++; return 7; } \
         String state() { n++; return \"S\"; } }",
    ),
    (
        "reads.c",
        "static int n; void reads_reset(void) { n = 0; } int reads_go(void) { return n; } \
         int reads_size(void) { n++; return 7; } const char *reads_state(void) { n++; return \"S\"; }",
    ),
    (
        "reads.rs",
        "#[derive(Default)] pub struct Reads(i32); impl Reads { pub fn go(&mut self) -> i32 { self.0 } \
         pub fn size(&mut self) -> i32 { self.0 += 1; 7 } \
         pub fn state(&mut self) -> &str { self.0 += 1; \"S\" } }",
    ),
];

#[test]
#[ignore = "needs Python, Java and Node.js"]
fn no_driver_reads_anything_after_an_unobserved_step() {
    let interface = Interface {
        inputs: vec![input("go", &[], Some(shape(Kind::Int)))],
        observers: vec![("size".into(), shape(Kind::Int))],
        states: Some(vec!["S".into()]),
        ..Interface::default()
    };
    let unobserved = |reads| Reply { value: Some(Value::Int(reads)), ..Reply::default() };
    let observed = Reply {
        observed: [("size".to_owned(), Value::Int(7))].into(),
        state: Some(vec!["S".into()]),
        ..unobserved(0)
    };
    let expected = vec![unobserved(0), observed, unobserved(2), unobserved(2)];
    let go = call("go", &[]);
    let calls = [false, true].map(|is_observed| BatchCall { call: go.clone(), is_observed });
    let batch = Batch { calls: calls.into(), tests: vec![vec![0, 1, 0, 0]; 2] };
    for (file, source) in COUNTERS {
        let project = Project::new(&[(file, source)]);
        let mut subject = after_reset(start(&project, file, &interface));
        let replies = [false, true, false, false].map(|is_observed| {
            if is_observed {
                subject.step(StepRequest::of(&go))
            } else {
                subject.step(StepRequest::unobserved(&go))
            }
            .unwrap()
        });
        assert_eq!(replies[..], expected, "{file}");
        assert_eq!(subject.clean_up(), Ok(()), "{file}");
        assert_eq!(subject.run(&batch), [expected.clone(), expected.clone()], "{file}");
        assert_eq!(subject.close(), Ok(()), "{file}");
    }
}

#[test]
fn only_an_adapter_that_offers_them_gets_unobserved_steps_and_clean_ups() {
    for (offers, last_requests) in [
        ("", "{\"op\":\"step\",\"input\":\"go\",\"args\":{}}\n{\"op\":\"reset\"}\n"),
        (
            r#","unobserved":true,"clean_up":true"#,
            "{\"op\":\"step\",\"input\":\"go\",\"args\":{},\"observe\":false}\n\
             {\"op\":\"clean_up\"}\n{\"op\":\"reset\"}\n",
        ),
    ] {
        let project = Project::new(&[]);
        let mut adapter = after_reset(project.shell(&format!(
            r#"while read -r line; do echo "$line" >>log; echo '{{"protocol":1{offers}}}'; done"#
        )));
        adapter.step(StepRequest::unobserved(&call("go", &[]))).unwrap();
        adapter.clean_up().unwrap();
        adapter.reset().unwrap();
        let log = std::fs::read_to_string(project.path("log")).unwrap();
        assert!(log.ends_with(last_requests), "{log}");
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python"]
fn the_processor_time_counts_a_grandchild_and_outlasts_a_restart() {
    let source = "import time\nwhile time.process_time() < 0.2: pass\n\
                  print('{}', flush=True); input()";
    let project = Project::new(&[("busy.py", source)]);
    let mut adapter = project.ready("read -r _; python3 busy.py; exit 1");
    adapter.step(StepRequest::of(&call("go", &[]))).unwrap();
    let spent = adapter.elapsed(Clock::Processor).unwrap();
    assert!(spent >= Duration::from_millis(150), "{spent:?}");
    adapter.step(StepRequest::of(&call("go", &[]))).unwrap_err();
    adapter.reset().unwrap();
    assert!(adapter.elapsed(Clock::Processor).unwrap() >= spent);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Python"]
fn the_processor_time_counts_a_child_that_was_replaced_before_anyone_asked() {
    let project =
        Project::new(&[("busy.py", "import time\nwhile time.process_time() < 0.2: pass")]);
    for asks_for_another in ["exit 0", r#"echo '{"error":"used up"}'; read -r _"#] {
        let mut adapter = project.ready(&format!("read -r _; python3 busy.py; {asks_for_another}"));
        adapter.reset().unwrap();
        let spent = adapter.elapsed(Clock::Processor).unwrap();
        assert!(spent >= Duration::from_millis(150), "{asks_for_another}: {spent:?}");
    }
}
