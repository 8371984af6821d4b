//! Has the project's own framework run the new tests. Only the kills that it sees are counted.

use std::collections::HashSet;
use std::path::Path;

use sneakpath_connect::{Settings, letters};
use sneakpath_emit::pinned::Pin;
use sneakpath_engine::Progress;
use sneakpath_mutate::{LabError, MutantResult, OwnSuite};

use crate::commands::pinned_file::PinnedFile;
use crate::error::{Error, Result};
use crate::files;
use crate::measure::code_mutation::{CellCache, Mutation, own_suite_at, own_suite_in};
use crate::measure::shards::Shards;

/// Each runs the project's tests again.
const MAX_ATTEMPTS: usize = 6;

pub(super) struct Test {
    pub pin: Pin,
    /// The ids of those that it is there for.
    pub mutants: Vec<String>,
}

#[derive(Default)]
pub(super) struct Written {
    pub tests: Vec<Test>,
    pub characters: usize,
    pub confirmed_by: Option<String>,
}

pub(super) struct Confirming<'a> {
    pub file: &'a PinnedFile<'a>,
    pub header: &'a [&'a str],
    /// Where the project's command is found, unless the user has named other tests.
    pub project: Option<&'a Path>,
    /// How many have run without the new file.
    pub own_tests: usize,
    pub usual: &'a Settings,
    pub progress: &'a dyn Progress,
}

enum Verdict {
    Kills { framework: String, killed: HashSet<String> },
    Refusal(LabError),
}

impl Confirming<'_> {
    /// Leaves the file as it was if no test stands.
    pub fn write(&self, mutation: &mut Mutation, tests: Vec<Test>) -> Result<Written> {
        let before = std::fs::read(self.file.path).ok();
        let written = self.attempts(mutation, tests);
        if !written.as_ref().is_ok_and(|it| !it.tests.is_empty()) {
            match before {
                Some(bytes) => files::write(self.file.path, |file| file.write_all(&bytes))?,
                None => _ = std::fs::remove_file(self.file.path),
            }
        }
        written
    }

    fn attempts(&self, mutation: &mut Mutation, mut tests: Vec<Test>) -> Result<Written> {
        mutation.mutants.original.left_out = None;
        for attempt in 1.. {
            if tests.is_empty() {
                return Ok(Written::default());
            }
            let (names, characters) = self.put(&tests)?;
            mutation
                .mutants
                .list
                .retain(|it| tests.iter().any(|test| test.mutants.contains(&it.id)));
            let why = match self.judge(mutation)? {
                Verdict::Kills { framework, killed } => {
                    return self.those_that_kill(tests, &killed, framework);
                }
                Verdict::Refusal(why) => why,
            };
            let failing = why.failing_test().map(letters);
            let holders = (0..names.len()).filter(|&it| {
                failing.as_ref().is_some_and(|own| own.contains(&letters(&names[it])))
            });
            let count = tests.len();
            match holders.max_by_key(|&it| names[it].len()) {
                _ if attempt == MAX_ATTEMPTS => {}
                Some(place) => drop(tests.remove(place)),
                None if failing.is_some() => tests.retain(|it| !it.pin.run.leaves_state),
                None => {}
            }
            if tests.len() < count {
                tracing::debug!("some of the new tests go, since {why}");
            } else if self.own_tests > 0 || failing.is_some() {
                return Err(Error::Harness(format!("the new tests are not kept, since {why}")));
            } else {
                let file = self.file.path.display();
                self.progress.warn(&format!(
                    "no framework has run {file}, so its kills are the search's own: {why}"
                ));
                return Ok(Written { tests, characters, confirmed_by: None });
            }
        }
        unreachable!("the last attempt returns")
    }

    fn put(&self, tests: &[Test]) -> Result<(Vec<String>, usize)> {
        let pins = Vec::from_iter(tests.iter().map(|it| it.pin.clone()));
        self.file.write("harden", self.header, &pins)
    }

    fn those_that_kill(
        &self,
        mut tests: Vec<Test>,
        killed: &HashSet<String>,
        framework: String,
    ) -> Result<Written> {
        tests.iter_mut().for_each(|test| test.mutants.retain(|it| killed.contains(it)));
        tests.retain(|it| !it.mutants.is_empty());
        let characters = if tests.is_empty() { 0 } else { self.put(&tests)?.1 };
        Ok(Written { tests, characters, confirmed_by: Some(framework) })
    }

    /// By the project's whole command where that finds the file, since the tests may disturb others.
    fn judge(&self, mutation: &Mutation) -> Result<Verdict> {
        self.progress.begin("running the new tests", None);
        if let Some(project) = self.project {
            let verdict =
                own_suite_in(project).ok().map(|it| self.judge_by(mutation, &it, self.own_tests));
            match verdict.transpose()?.unwrap_or(Verdict::Refusal(LabError::NoTests)) {
                Verdict::Refusal(why) if why.is_lack_of_tests() => {
                    let file = self.file.path.display();
                    self.progress.warn(&format!("the project's own command does not find {file}"));
                }
                verdict => return Ok(verdict),
            }
        }
        let is_inside =
            files::resolved(self.file.path).starts_with(&mutation.mutants.original.root);
        match own_suite_at(self.file.path) {
            Ok(Some(suite)) if is_inside => self.judge_by(mutation, &suite, 0),
            _ => Ok(Verdict::Refusal(LabError::NoTests)),
        }
    }

    fn judge_by(&self, mutation: &Mutation, suite: &OwnSuite, old_tests: usize) -> Result<Verdict> {
        let shards = Shards::default();
        let cell_cache = CellCache::new((None, &shards), true, mutation, &[])?;
        let verdicts = match mutation.own_verdicts((suite, self.usual), &cell_cache, false)? {
            Ok(verdicts) if verdicts.calls.len() > old_tests => verdicts,
            Ok(_) => return Ok(Verdict::Refusal(LabError::NoTests)),
            Err(why) => return Ok(Verdict::Refusal(why)),
        };
        let kills = verdicts
            .results
            .iter()
            .filter(|(_, it)| matches!(it, MutantResult::Row(_)) && !it.survives());
        let killed = kills.map(|(&it, _)| mutation.mutants.list[it].id.clone()).collect();
        let names = indexmap::IndexSet::<_>::from_iter(suite.parts().iter().map(|it| it.0.name()));
        Ok(Verdict::Kills { framework: Vec::from_iter(names).join(", "), killed })
    }
}
