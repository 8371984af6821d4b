//! Choices that several commands share. Each wins over the same key in `sneakpath.toml`.

use std::path::PathBuf;

use sneakpath_engine::{Criterion, Progress, Settings, Walks};
use sneakpath_mutate::{Choice, CodeOperator};

use super::config::Config;
use super::flag_values::Operators;
use crate::error::{self, Error};
use crate::project::Project;

pub const MAX_RANDOM_STEPS: usize = 100_000_000;

/// Which model to open.
#[derive(Clone, Default)]
pub struct ModelOptions {
    /// A model's file or a project's folder. `None` is the current folder.
    pub place: Option<PathBuf>,
    /// The most configurations to explore.
    pub budget: Option<usize>,
}

impl ModelOptions {
    pub fn open(&self, progress: &'static dyn Progress) -> error::Result<Project> {
        let mut project = Project::open(self.place.as_deref(), progress)?;
        project.config.budget = self.budget.or(project.config.budget);
        Ok(project)
    }
}

/// Which tests to generate.
#[derive(Clone, Default)]
pub struct CriteriaOptions {
    pub criteria: Vec<Criterion>,
    /// For the complete methods.
    pub extra_states: Option<usize>,
    /// The number of random walks.
    pub tests: Option<usize>,
    /// The steps in each random walk.
    pub length: Option<usize>,
    pub mutation: MutationOptions,
}

impl CriteriaOptions {
    /// For a command that mutates no code.
    pub fn model_settings(
        &self,
        config: &Config,
        criteria: &[Criterion],
        progress: &dyn Progress,
    ) -> error::Result<Settings> {
        if self.mutation.names_code() {
            progress.warn("operators of code have an effect only in `score` and `harden`");
        }
        self.settings(config, criteria, progress)
    }

    pub fn settings(
        &self,
        config: &Config,
        criteria: &[Criterion],
        progress: &dyn Progress,
    ) -> error::Result<Settings> {
        let usual = self.mutation.settings(config);
        let walks = Walks {
            tests: self.tests.unwrap_or(usual.walks.tests),
            length: self.length.unwrap_or(usual.walks.length),
        };
        if walks.tests.saturating_mul(walks.length) > MAX_RANDOM_STEPS {
            let limit = sneakpath_model::grouped(MAX_RANDOM_STEPS);
            return Err(Error::Input(format!("--tests times --length is more than {limit} steps")));
        }
        if self.tests.or(self.length).is_some() && !criteria.contains(&Criterion::Random) {
            progress.warn("--tests and --length have no effect without --criterion random");
        }
        if self.extra_states.is_some() && !criteria.iter().any(|criterion| criterion.is_complete())
        {
            progress
                .warn("--extra-states has no effect without the criterion w, wp, hsi or complete");
        }
        let extra_states = self.extra_states.or(config.extra_states).unwrap_or(usual.extra_states);
        Ok(Settings { walks, extra_states, ..usual })
    }
}

/// Which mutants to make.
#[derive(Clone, Default)]
pub struct MutationOptions {
    pub operators: Vec<Operators>,
    pub seed: Option<u64>,
}

/// How the mutants of the code are tested, which decides the usual operators.
#[derive(Clone, Copy)]
pub enum Tested {
    /// A person reads the survivors, and waits for slow tests.
    ByOwnTestsAlone,
    /// By a model's tests too, or for a study.
    Otherwise,
}

impl MutationOptions {
    pub fn settings(&self, config: &Config) -> Settings {
        let usual = Settings::default();
        let operators = self.chosen(config, |it| it.model.as_slice(), &usual.operators);
        Settings { seed: self.seed.or(config.seed).unwrap_or(usual.seed), operators, ..usual }
    }

    pub fn code_operators(&self, config: &Config, tested: Tested) -> Vec<Choice> {
        let usual = match tested {
            Tested::ByOwnTestsAlone => vec![Choice::Lean],
            Tested::Otherwise => Choice::whole(CodeOperator::CLASSIC),
        };
        self.chosen(config, |it| &it.code, &usual)
    }

    pub fn names_code(&self) -> bool {
        self.operators
            .iter()
            .any(|it| !it.code.is_empty() && it.code.len() < CodeOperator::ALL.len())
    }

    /// Naming one family leaves the other as it would be.
    fn chosen<T: Copy + Ord>(
        &self,
        config: &Config,
        family: fn(&Operators) -> &[T],
        usual: &[T],
    ) -> Vec<T> {
        let [typed, configured] = [&self.operators, &config.operators]
            .map(|names| Vec::from_iter(names.iter().flat_map(family).copied()));
        let mut operators = first_given([&typed, &configured, usual]);
        operators.sort_unstable();
        operators.dedup();
        operators
    }
}

/// The first list that is not empty.
pub fn first_given<T: Clone, const N: usize>(lists: [&[T]; N]) -> Vec<T> {
    lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default().to_vec()
}
