//! The suites that a study's techniques and seeds stand for, on one subject.

use std::path::Path;

use sneakpath_engine::{Progress, Settings, StateSpace, random_like};

use super::plan::{Plan, Source, Technique};
use crate::error::{Error, Result};
use crate::measure::{Entry, Origin};
use crate::project::config;
use crate::project::config::Config;
use crate::project::options::MutationOptions;

/// One technique with one seed.
pub struct Trial {
    pub technique: String,
    pub seed: u64,
    /// Its place among the entries. Seeds that make no difference share one.
    pub suite: usize,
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
    pub fn origin(&self, folder: &Path, config: &Config) -> Result<Origin> {
        match &self.source {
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
        }
    }
}

impl Suites {
    /// There is an origin for each technique of the plan.
    pub fn new(
        plan: &Plan,
        origins: &[Origin],
        space: Option<&StateSpace<'_>>,
        config: &Config,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (mut suites, usual) = (Self::default(), MutationOptions::default().settings(config));
        for (technique, origin) in plan.techniques.iter().zip(origins) {
            let extra_states = technique.extra_states.or(config.extra_states).unwrap_or(0);
            let is_seeded = origin.criteria().iter().any(|criterion| criterion.is_seeded());
            for (turn, &seed) in plan.seeds.iter().enumerate() {
                if turn == 0 || is_seeded {
                    let walks = technique.walks;
                    let settings = Settings { seed, walks, extra_states, ..usual.clone() };
                    let entry = origin.entry(space, &settings, progress)?;
                    suites.entries.push(Entry { name: technique.name.clone(), ..entry });
                }
                suites.add_trial(&technique.name, seed);
            }
        }
        Ok(suites)
    }

    /// `lengths` has those of each entry's tests.
    pub fn add_twins(&mut self, space: &StateSpace<'_>, lengths: &[Vec<usize>]) {
        for trial in 0..self.trials.len() {
            let Trial { technique, seed, suite } = &self.trials[trial];
            let (name, seed) = (twin_of(technique), *seed);
            // With the same seed, the twin of a random suite would be that suite.
            let tests = random_like(space, &lengths[*suite], !seed);
            self.entries.push(Entry { name: name.clone(), tests, ..Entry::default() });
            self.add_trial(&name, seed);
        }
    }

    fn add_trial(&mut self, technique: &str, seed: u64) {
        let (technique, suite) = (technique.to_owned(), self.entries.len() - 1);
        self.trials.push(Trial { technique, seed, suite });
    }
}
