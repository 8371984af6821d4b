use std::fmt::Debug;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::{BuildCache, BuildError, Channel, Invocation};

const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Default)]
struct Entries(Mutex<String>);

impl Subscriber for Entries {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn event(&self, event: &Event<'_>) {
        let mut text = self.0.lock().unwrap();
        event.record(&mut |_: &Field, value: &dyn Debug| *text += &format!("{value:?}\n"));
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

fn log_of(work: impl FnOnce(&BuildCache)) -> String {
    let entries = Arc::new(Entries::default());
    tracing::subscriber::with_default(entries.clone(), || {
        work(&BuildCache::open(None, PATIENCE).unwrap());
    });
    entries.0.lock().unwrap().clone()
}

fn shell(script: &str) -> Invocation {
    Invocation::new(Path::new("/"), "sh").args(["-c", script])
}

#[track_caller]
fn assert_tells(log: &str, parts: &[&str]) {
    for part in parts {
        assert!(log.contains(part), "{part:?} is not in:\n{log}");
    }
}

#[test]
fn a_tool_that_fails_is_told_with_all_its_output_and_without_its_variables() {
    let log = log_of(|builds| {
        let tool = shell("seq 5000; exit 3").env("KEY", "hidden");
        assert!(matches!(builds.run(&tool), Err(BuildError::Failed { .. })));
    });
    assert_tells(
        &log,
        &["sh -c 'seq 5000; exit 3' (in /)", "exited with status 3 after", ":\n  1\n", "  5000\n"],
    );
    assert!(!log.contains("hidden"));
}

#[test]
fn the_output_of_a_tool_that_succeeds_is_not_told() {
    let log = log_of(|builds| assert_eq!(builds.run(&shell("echo hi")).unwrap(), "hi\n"));
    assert_tells(&log, &["exited with status 0"]);
    assert!(!log.contains("wrote"));
}

#[test]
fn a_missing_tool_and_a_late_one_are_told() {
    let log = log_of(|builds| {
        let missing = builds.run(&Invocation::new(builds.scratch(), "./missing"));
        assert!(matches!(missing, Err(BuildError::CannotStart { .. })));
        let hasty = BuildCache::open(None, Duration::ZERO).unwrap();
        assert!(matches!(hasty.run(&shell("exec sleep 20")), Err(BuildError::Late { .. })));
    });
    assert_tells(&log, &["cannot start", "/missing", "was stopped after"]);
}

#[test]
fn a_child_that_dies_in_a_conversation_is_told_with_all_its_standard_error() {
    let log = log_of(|_| {
        let child = shell(r"seq 30000 >&2; printf '\033[2J' >&2; exit 1");
        let mut channel = Channel::open(&mut child.command()).unwrap();
        assert!(channel.exchange(b"hello\n", PATIENCE).is_err());
        channel.close_with(String::new());
    });
    assert_tells(&log, &["exited with status 1", "wrote:\n  1\n", "  30000\n  \\u{1b}[2J\n"]);
    assert_eq!(log.matches("wrote").count(), 1);
}

#[test]
fn only_a_build_that_was_made_before_is_told_to_be_in_the_cache() {
    let log = log_of(|builds| {
        for _ in 0..2 {
            builds.cached("sample", &[], |_| Ok(())).unwrap();
        }
    });
    assert_eq!(log.matches("the sample build is in the cache").count(), 1);
}
