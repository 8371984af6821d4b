//! Builds the Rust caller: a harness with one function for each public callable of a crate.

mod choosing;
mod entry;
mod facts;
pub(super) mod form;
mod generics;
mod glue;
mod harness;
mod listing;
mod notation;
mod resolving;
pub(super) mod ty;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_connect::calls::{Caller, Job};
use sneakpath_process::{BuildError, Environment, Invocation};

use self::entry::Entry;
use self::form::Notes;
use self::harness::{CALLS_FILE, Subject};
use super::MANIFEST;
use super::driver::Options;
use crate::launch::write_files;

const LISTING_FILE: &str = "listing.jsonl";

#[derive(Debug)]
pub(super) struct RustCaller;

impl Caller for RustCaller {
    fn build(&self, job: &Job<'_>) -> Result<Invocation, BuildError> {
        let options = &job.settings.languages.get::<Options>();
        let subject = Subject::of(job, options)?;
        let items = subject.items();
        let mut entries = listing::of(items);
        choosing::narrow(&mut entries, job.sources, items);
        let executable = build_what_compiles(&subject, &mut entries)?;

        let from_root = |path: &Path| path.strip_prefix(job.root).unwrap_or(path).to_owned();
        let refused = entries.iter().filter(|it| !it.is_helper);
        let refused = refused.filter_map(|it| Some((it.title(), it.found.as_ref().err()?.clone())));
        let files = job.sources.iter().filter_map(|it| it.file());
        let apart =
            files.filter(|it| !it.ends_with(MANIFEST) && choosing::file_of(items, it).is_none());
        let why =
            format!("it is no part of `{}`, and a file of tests is for one library", items.root());
        let apart = apart.map(|file| (from_root(file).display().to_string(), why.clone()));
        let (root, edition) = (items.root().to_owned(), subject.edition().to_owned());
        let (home, shares_state) = (from_root(&subject.home), facts::shares_state(items));
        let catalogue = json!({
            "callables": Vec::from_iter(entries.iter().filter_map(Entry::callable)),
            "passed_over": Vec::from_iter(refused.chain(apart)),
            "notes": Notes { root, edition, home, shares_state },
        });
        // Apart from the program, which is then the same for each mutant.
        let listing = format!("{}\n{catalogue}", facts::of(items, options));
        write_files(job.builds.scratch(), &[(LISTING_FILE, &listing)])?;
        Ok(Invocation::new(job.folder, executable).arg(job.builds.scratch().join(LISTING_FILE)))
    }

    fn disturbance(&self) -> Environment {
        vec![("SNEAKPATH_DISTURBED", "1".into())]
    }
}

/// Types are read from the source, so some calls are wrong. Those get the compiler's reason.
fn build_what_compiles(
    subject: &Subject<'_>,
    entries: &mut [Entry],
) -> Result<PathBuf, BuildError> {
    loop {
        let mut open = Vec::from_iter(entries.iter_mut().filter(|it| it.found.is_ok()));
        let found = open.iter().filter_map(|it| it.found.as_ref().ok());
        let (names, functions): (Vec<_>, Vec<_>) = (found.enumerate())
            .map(|(place, it)| {
                let name = format!("call_{place}");
                let function = glue::function(&name, &it.form, it.has_receiver());
                (name, function)
            })
            .unzip();
        let error = match subject.build(&functions.join("\n"), &names) {
            Ok(executable) => return Ok(executable),
            Err(error) => error,
        };
        let BuildError::Failed { output, .. } = &error else { return Err(error) };
        let mut reasons = errors_by_line(output);
        reasons.retain(|line, _| (1..=open.len()).contains(line));
        if reasons.is_empty() {
            return Err(error);
        }
        for (line, why) in reasons {
            open[line - 1].found = Err(format!("a call of it does not compile: {why}"));
        }
    }
}

/// The first error for each line of the calls.
fn errors_by_line(output: &str) -> HashMap<usize, String> {
    let (mut errors, mut open) = (HashMap::new(), None);
    for line in output.lines() {
        if line.starts_with("error") || line.starts_with("warning") {
            open = line.split_once(": ").filter(|_| line.starts_with("error")).map(|it| it.1);
        }
        let place = line.trim_start().strip_prefix("--> ").and_then(|it| it.split_once(CALLS_FILE));
        let number = place.and_then(|(_, rest)| rest.split(':').nth(1)?.parse().ok());
        if let Some((number, why)) = number.zip(open) {
            errors.entry(number).or_insert_with(|| why.to_owned());
            open = None;
        }
    }
    errors
}
