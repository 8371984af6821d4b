//! The suites that a study's techniques and seeds stand for, on one subject.

use std::path::Path;

use sneakpath_engine::{Progress, Settings, StateSpace, random_like};

use super::plan::{Plan, Source, Technique};
use crate::error::{Error, Result};
use crate::measure::code_mutation::CoveringSuites;
use crate::measure::{Entry, Origin};
use crate::project::config;
use crate::project::config::Config;
use crate::project::options::MutationOptions;

/// One technique with one seed.
#[derive(Clone)]
pub struct Trial {
    pub technique: String,
    pub seed: u64,
    /// Its place among the entries. Seeds that make no difference share one.
    pub suite: usize,
    /// Whether it covers the code, or is the twin of one that does.
    pub is_for_code: bool,
}

#[derive(Default)]
pub struct Suites {
    pub entries: Vec<Entry>,
    pub trials: Vec<Trial>,
}

/// The random suite that has the lengths of a technique's.
pub fn twin_of(technique: &str) -> String {
    format!("random like {technique}")
}

impl Technique {
    /// `None` if it covers the code.
    pub fn origin(&self, folder: &Path, config: &Config) -> Result<Option<Origin>> {
        let origin = match &self.source {
            Source::Code(_) => return Ok(None),
            Source::Criteria(criteria) => Ok(Origin::Criteria(criteria.clone())),
            Source::Path(path) => Origin::of_path(&folder.join(path)),
            Source::Command(words) => Ok(Origin::of_command(words)),
            Source::Configured => match (&config.test_command, &config.suite) {
                (Some(words), _) => Ok(Origin::of_command(words)),
                (None, Some(path)) => Origin::of_path(path),
                (None, None) => Err(Error::Input(format!(
                    "the technique `own` needs `test_command` or `suite` in {}",
                    folder.join(config::FILE_NAME).display()
                ))),
            },
        };
        origin.map(Some)
    }
}

impl Suites {
    /// Each technique of the plan has an origin, or else its suites are among `covering`.
    pub fn new(
        plan: &Plan,
        (origins, covering): (&[Option<Origin>], &CoveringSuites),
        space: Option<&StateSpace<'_>>,
        config: &Config,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (mut suites, usual) = (Self::default(), MutationOptions::default().settings(config));
        for (technique, origin) in plan.techniques.iter().zip(origins) {
            let extra_states = technique.extra_states.or(config.extra_states).unwrap_or(0);
            let is_seeded =
                origin.as_ref().is_none_or(|it| it.criteria().iter().any(|it| it.is_seeded()));
            for (turn, &seed) in plan.seeds.iter().enumerate() {
                if turn == 0 || is_seeded {
                    let walks = technique.walks;
                    let settings = Settings { seed, walks, extra_states, ..usual.clone() };
                    let entry = origin.as_ref().map(|it| it.entry(space, &settings, progress));
                    let own = technique.code_criterion().map(|it| covering[&(it, seed)].clone());
                    suites.entries.push(Entry {
                        name: technique.name.clone(),
                        covering: own.unwrap_or_default(),
                        ..entry.transpose()?.unwrap_or_default()
                    });
                }
                suites.add_trial(&technique.name, seed, origin.is_none());
            }
        }
        Ok(suites)
    }

    /// `lengths` has those of each entry's tests.
    pub fn add_twins(&mut self, space: &StateSpace<'_>, lengths: &[Vec<usize>]) {
        for trial in 0..self.trials.len() {
            let Trial { ref technique, seed, suite, is_for_code } = self.trials[trial];
            let name = twin_of(technique);
            // With the same seed, the twin of a random suite would be that suite.
            let tests = random_like(space, &lengths[suite], !seed);
            self.entries.push(Entry { name: name.clone(), tests, ..Entry::default() });
            self.add_trial(&name, seed, is_for_code);
        }
    }

    /// Those that run on the model's mutants. The others keep their places, but have no tests.
    pub fn on_model(&self) -> Self {
        let (for_code, trials): (Vec<_>, _) =
            self.trials.iter().cloned().partition(|it| it.is_for_code);
        let mut entries = self.entries.clone();
        for_code.iter().for_each(|it| entries[it.suite] = Entry::default());
        Self { entries, trials }
    }

    fn add_trial(&mut self, technique: &str, seed: u64, is_for_code: bool) {
        let (technique, suite) = (technique.to_owned(), self.entries.len() - 1);
        self.trials.push(Trial { technique, seed, suite, is_for_code });
    }
}
