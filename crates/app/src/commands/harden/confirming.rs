//! Has the project's own framework run the new tests. Only the kills that it sees are counted.
//!
//! They run in copies of the project, so the user's file is written only once they stand.

use std::collections::HashSet;

use sneakpath_connect::calls::Step;
use sneakpath_connect::{Settings, letters};
use sneakpath_emit::pinned::Pin;
use sneakpath_engine::Progress;
use sneakpath_mutate::{LabError, Overlay, OwnSuite};

use super::standing::is_kill;
use crate::commands::pinned_file::PinnedFile;
use crate::error::{Error, Result};
use crate::measure::code_mutation::{CellCache, Mutation};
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
    /// Whether the user has named other tests than the project's.
    pub is_suite_named: bool,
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
        let (tests, confirmed_by) = self.confirm(mutation, tests)?;
        if tests.is_empty() {
            return Ok(Written { confirmed_by, ..Written::default() });
        }
        let text = self.file.text(self.header, &pins_of(&tests))?;
        self.file.write(&text)?;
        Ok(Written { tests, characters: text.chars().count(), confirmed_by })
    }

    /// The tests that stand, and the framework that has run them.
    fn confirm(
        &self,
        mutation: &mut Mutation,
        mut tests: Vec<Test>,
    ) -> Result<(Vec<Test>, Option<String>)> {
        let mut attempts = 0;
        while !tests.is_empty() {
            attempts += 1;
            self.stage(mutation, &tests)?;
            match self.judge(mutation)? {
                Verdict::Kills { framework, killed } => {
                    tests.iter_mut().for_each(|it| it.mutants.retain(|id| killed.contains(id)));
                    tests.retain(|it| !it.mutants.is_empty());
                    return Ok((tests, Some(framework)));
                }
                Verdict::Refusal(why) => {
                    if attempts == MAX_ATTEMPTS || !self.drop_culprits(&mut tests, &why) {
                        return self.excuse(&why).map(|()| (tests, None));
                    }
                    tracing::debug!("some of the new tests go, since {why}");
                }
            }
        }
        Ok((tests, None))
    }

    /// Gives the copies the file, and leaves only the mutants that it is there for.
    fn stage(&self, mutation: &mut Mutation, tests: &[Test]) -> Result<()> {
        let (mutants, text) =
            (&mut mutation.mutants, self.file.text(self.header, &pins_of(tests))?);
        mutants.original.overlay =
            Some(Overlay { file: self.file.absolute.clone(), text: Some(text) });
        mutants.list.retain(|it| tests.iter().any(|test| test.mutants.contains(&it.id)));
        Ok(())
    }

    /// Drops the new test that has failed or, if it is one of the user's, those that may have
    /// disturbed it. Tells whether there were any.
    fn drop_culprits(&self, tests: &mut Vec<Test>, why: &LabError) -> bool {
        let Some(failing) = why.failing_test().map(letters) else { return false };
        let (names, count) = (self.file.names(&pins_of(tests)), tests.len());
        let namesakes = (0..count).filter(|&it| failing.contains(&letters(&names[it])));
        let waits = |test: &Test| test.pin.script.iter().any(|it| matches!(it, Step::Wait(_)));
        match namesakes.max_by_key(|&it| names[it].len()) {
            // The runner's fake clock may lack what the code reads.
            Some(place) if waits(&tests[place]) => tests.retain(|it| !waits(it)),
            Some(place) => drop(tests.remove(place)),
            None => tests.retain(|it| !it.pin.run.leaves_state),
        }
        tests.len() < count
    }

    /// Tests that did not run are kept only if the project has nothing to run them with.
    fn excuse(&self, why: &LabError) -> Result<()> {
        if self.own_tests > 0 || !(why.is_lack_of_tool() || why.is_lack_of_tests()) {
            return Err(Error::Harness(format!("the new tests are not kept, since {why}")));
        }
        let file = self.file.path.display();
        self.progress.warn(&format!(
            "no framework has run {file}, so its kills are the search's own: {why}"
        ));
        Ok(())
    }

    /// By the project's whole command where that finds the file, since the tests may disturb others.
    fn judge(&self, mutation: &Mutation) -> Result<Verdict> {
        self.progress.begin("running the new tests", None);
        if !self.is_suite_named {
            match self.judge_by(mutation, mutation.suite_in_copy()?, self.own_tests)? {
                Verdict::Refusal(why) if why.is_lack_of_tests() => {
                    let file = self.file.path.display();
                    self.progress.warn(&format!("the project's own command does not find {file}"));
                }
                verdict => return Ok(verdict),
            }
        }
        self.judge_by(mutation, mutation.suite_in_copy_at(&self.file.absolute)?, 0)
    }

    fn judge_by(
        &self,
        mutation: &Mutation,
        suite: Option<OwnSuite>,
        old_tests: usize,
    ) -> Result<Verdict> {
        let Some(suite) = &suite else { return Ok(Verdict::Refusal(LabError::NoTests)) };
        let shards = Shards::default();
        let cell_cache = CellCache::new((None, &shards), true, mutation, &[])?;
        let verdicts = match mutation.own_verdicts((suite, self.usual), &cell_cache, false)? {
            Ok(verdicts) if verdicts.calls.len() > old_tests => verdicts,
            Ok(_) => return Ok(Verdict::Refusal(LabError::NoTests)),
            Err(why) => return Ok(Verdict::Refusal(why)),
        };
        let kills = verdicts.results.iter().filter(|(_, it)| is_kill(it));
        let killed = kills.map(|(&it, _)| mutation.mutants.list[it].id.clone()).collect();
        let names = indexmap::IndexSet::<_>::from_iter(suite.parts().iter().map(|it| it.0.name()));
        Ok(Verdict::Kills { framework: Vec::from_iter(names).join(", "), killed })
    }
}

fn pins_of(tests: &[Test]) -> Vec<Pin> {
    tests.iter().map(|it| it.pin.clone()).collect()
}
