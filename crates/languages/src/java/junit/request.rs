//! What a JVM is asked to run, as `Request.java` reads it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sneakpath_connect::mutant_switch::TRACE;
use sneakpath_mutate::own_tests::{Job, Role, Run};

use super::fork::Fork;

/// How JUnit finds a test again.
#[derive(Deserialize)]
pub(super) struct Address {
    unit: String,
    name: String,
    id: String,
}

/// Of the tests that have run so far: by a name, one for each fork that has the test.
#[derive(Default)]
pub(super) struct Addresses(HashMap<String, HashMap<usize, Address>>);

/// The share of one fork in a run.
pub(super) enum Share<'a> {
    Classes(Vec<&'a String>),
    Tests(Vec<&'a Address>),
}

impl Addresses {
    /// From what `Results.java` has written.
    pub fn learn(&mut self, fork: usize, lines: &str) {
        let addresses = lines.lines().filter_map(|it| serde_json::from_str::<Address>(it).ok());
        // A request cannot hold that character.
        for address in addresses.filter(|it| !it.id.contains('\0') && !it.name.contains('\0')) {
            self.0.entry(address.name.clone()).or_default().entry(fork).or_insert(address);
        }
    }

    /// `None` if it has no share. Whole classes stand in while a chosen test has not been seen.
    pub fn share<'a>(&'a self, number: usize, fork: &'a Fork, run: &Run<'_>) -> Option<Share<'a>> {
        let places = |tests: &[String]| Option::from_iter(tests.iter().map(|it| self.0.get(it)));
        if let Some::<Vec<_>>(places) = run.tests.and_then(places) {
            let tests = Vec::from_iter(places.into_iter().filter_map(|it| it.get(&number)));
            return (!tests.is_empty()).then_some(Share::Tests(tests));
        }
        let classes = Vec::from_iter(fork.classes.iter().filter(|class| is_asked(class, run)));
        (!classes.is_empty()).then_some(Share::Classes(classes))
    }
}

/// Tests that are in no class have the unit with no name, and any class may lead to them.
fn is_asked(class: &str, run: &Run<'_>) -> bool {
    run.units.is_none_or(|units| units.iter().any(|unit| unit == class || unit.is_empty()))
}

pub(super) fn file(job: &Job) -> PathBuf {
    job.builds.scratch().join("request")
}

pub(super) fn text(
    fork: &Fork,
    share: &Share<'_>,
    run: &Run<'_>,
    results: &Path,
    job: &Job,
) -> String {
    let (results, trace) = (results.to_string_lossy(), job.control.join(TRACE));
    let trace = trace.to_string_lossy();
    let runner = if fork.jvm.has_platform { "Platform" } else { "Junit4" };
    let mut pairs = vec![("results", &*results), ("runner", runner)];
    pairs.extend((job.role == Role::Woven).then_some(("trace", &*trace)));
    pairs.extend(fork.are_chosen.then_some(("vetted", "")));
    pairs.extend(fork.jvm.has_jupiter.then_some(("jupiter", "")));
    pairs.extend(run.may_stop_early.then_some(("stops", "")));
    match share {
        Share::Classes(classes) => {
            pairs.extend(classes.iter().map(|class| ("class", class.as_str())));
            pairs.extend(fork.methods.iter().map(|method| ("method", method.as_str())));
        }
        Share::Tests(tests) => pairs.extend(tests.iter().flat_map(|test| {
            [("test_unit", &*test.unit), ("test_id", &*test.id), ("test_name", &*test.name)]
        })),
    }
    for (key, values) in [
        ("engine", &fork.engines),
        ("parameter", &fork.parameters),
        ("property", &fork.jvm.properties),
    ] {
        pairs.extend(values.iter().map(|value| (key, value.as_str())));
    }
    pairs.into_iter().flat_map(|(key, value)| [key, "\0", value, "\0"]).collect()
}
