//! Learns how cargo starts each test program, by being the `runner` that it starts them with.
//!
//! That runner runs nothing. It writes down its words, folder and variables, keeps the program of a
//! documentation test, and leaves a mark in cargo's output, which so tells whose record it is.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_mutate::own_tests::{Job, run_to_end};
use sneakpath_process::{BuildError, Invocation, remove_tree, variable};

use super::libtest::{self, Case, State};
use super::programs::{Kind, Program};
use super::transcript::{self, Section, Units};
use super::workspace::Workspace;
use crate::launch::write_files;
use crate::rust::driver::rustc_in;

const RECORDER: &str = include_str!("../embedded/cargo/recorder.rs");
/// The recorder prints this before the number of its record.
const MARK: &str = "sneakpath-record:";
/// With this, rustdoc gives each test a program of its own, also from the edition of 2024 on.
const APART: &str = "--show-output";
/// It names descriptors that are closed by now.
const JOB_SERVER: &str = "CARGO_MAKEFLAGS";

/// `None` if cargo starts a program in another way, as it does if the user has a runner too.
pub(super) fn record(
    workspace: &Workspace,
    units: &Units,
    job: &Job,
) -> Result<Option<Vec<Program>>, BuildError> {
    let records = job.builds.scratch().join("records");
    remove_tree(&records)
        .and_then(|()| fs::create_dir(&records))
        .map_err(BuildError::file("make", &records))?;
    let log = records.join("log");
    let runner = [&*recorder(&workspace.folder, job)?, &records, workspace.target.path()];
    // TOML reads the texts and lists of JSON.
    let runner = json!(runner.map(Path::to_string_lossy));
    let setting = format!("--config=target.'cfg(all())'.runner={runner}");
    let options = ["--no-fail-fast", &setting];
    let cargo = workspace.test_in_one_stream(&options, &[APART], Some(&log), job);
    if run_to_end(&cargo, job.settings.build_deadline)?.status.is_none() {
        return Ok(None);
    }
    let output = fs::read(&log).map_err(BuildError::file("read", &log))?;
    let sections = transcript::sections(&String::from_utf8_lossy(&output), units);
    let programs = Option::<Vec<_>>::from_iter(sections.iter().map(|it| programs_of(it, &records)));
    Ok(programs.filter(|all| !all.is_empty()).map(|all| all.into_iter().flatten().collect()))
}

fn recorder(folder: &Path, job: &Job) -> Result<PathBuf, BuildError> {
    let built = job.builds.cached("cargo-recorder", &[RECORDER.as_bytes()], |place| {
        write_files(place, &[("recorder.rs", RECORDER)])?;
        let rustc = rustc_in(folder).arg("--edition=2021").arg(place.join("recorder.rs"));
        job.builds.run(&rustc.arg("--out-dir").arg(place)).map(drop)
    })?;
    Ok(built.join("recorder"))
}

fn programs_of(Section { unit, text }: &Section<'_>, records: &Path) -> Option<Vec<Program>> {
    if let Some(unit) = unit {
        let kind = Kind::Target(marked_in(text, records)?);
        return Some(vec![Program { unit: (*unit).into(), kind }]);
    }
    let cases = libtest::cases(text)?;
    let example = |case: &Case| {
        // The recorder succeeds, which fails exactly the tests that should panic.
        let should_panic = case.state == State::Failed;
        let kind = match case.is_only_compiled {
            true if case.state == State::Passed => Kind::OnlyCompiled,
            _ => Kind::Example { program: marked_in(&case.output, records)?, should_panic },
        };
        Some(Program { unit: libtest::name_of_example(case, &cases), kind })
    };
    let marks = cases.iter().filter(|case| case.output.contains(MARK)).count();
    let examples = cases.iter().filter(|case| case.state != State::Ignored).map(example);
    examples.collect::<Option<_>>().filter(|_| marks == text.matches(MARK).count())
}

/// A record is the folder, the count of words, the words and the variables, each ended by a zero.
fn marked_in(text: &str, records: &Path) -> Option<Invocation> {
    let number: usize = text.split_once(MARK)?.1.lines().next()?.parse().ok()?;
    let record = fs::read(records.join(number.to_string()).join("record")).ok()?;
    let record = String::from_utf8_lossy(&record);
    let mut fields = record.split_terminator('\0');
    let (folder, count) = (fields.next()?, fields.next()?.parse().ok()?);
    let mut words = Vec::from_iter(fields.by_ref().take(count).map(str::to_owned));
    words.pop_if(|last| last == APART);
    let is_added = |&(name, value): &(&str, &str)| {
        name != JOB_SERVER && variable(name).is_none_or(|usual| usual.to_string_lossy() != value)
    };
    let added = fields.filter_map(|field| field.split_once('=')).filter(is_added);
    let program = Invocation::of_words(folder.as_ref(), &words).ok()?;
    Some(added.fold(program, |program, (name, value)| program.env(name, value)))
}
