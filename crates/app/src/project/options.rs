//! Arguments that several commands share. A flag wins over `sneakpath.toml`.

use std::path::PathBuf;

use sneakpath_engine::{Criterion, Operator, Settings, Walks};
use sneakpath_mutate::CodeOperator;

use super::config::Config;
use super::flag_values::{Operators, PRESETS, count, extra_states, whole};
use crate::error::{self, Error};
use crate::messages::listed;
use crate::project::Project;
use crate::terminal;

pub const MAX_RANDOM_STEPS: usize = 100_000_000;

#[derive(clap::Args)]
pub struct ModelArgs {
    /// A model file, or a folder with a sneakpath.toml or one model [default: this folder]
    pub model: Option<PathBuf>,

    /// The most configurations to explore; the limits of other searches grow with it
    #[arg(long, value_name = "N", value_parser = count, display_order = 90)]
    pub budget: Option<usize>,
}

impl ModelArgs {
    pub fn open(&self) -> error::Result<Project> {
        let mut project = Project::open(self.model.as_deref())?;
        project.config.budget = self.budget.or(project.config.budget);
        Ok(project)
    }
}

#[derive(clap::Args, Default)]
pub struct CriteriaArgs {
    #[arg(id = Self::ID, long = "criterion", value_name = "C", value_delimiter = ',')]
    #[arg(help = format!("What to cover; repeat it or use commas: {}", listed(Criterion::ALL)))]
    pub criteria: Vec<Criterion>,

    /// For the complete methods: how many more states than the model the implementation may have [default: 0]
    #[arg(long, value_name = "K", value_parser = extra_states, display_order = 75)]
    extra_states: Option<usize>,

    /// The number of walks of the `random` criterion [default: 10]
    #[arg(long, value_name = "N", value_parser = count, display_order = 80)]
    tests: Option<usize>,

    /// The steps in each walk of the `random` criterion [default: 20]
    #[arg(long, value_name = "N", value_parser = count, display_order = 80)]
    length: Option<usize>,

    #[command(flatten)]
    pub mutation: MutationArgs,
}

impl CriteriaArgs {
    pub const ID: &str = "criterion";

    pub fn only(criteria: Vec<Criterion>) -> Self {
        Self { criteria, ..Self::default() }
    }

    /// For a command that mutates no code.
    pub fn model_settings(
        &self,
        config: &Config,
        criteria: &[Criterion],
    ) -> error::Result<Settings> {
        if self.mutation.names_code() {
            terminal::warn("operators of code have an effect only in `score` and `harden`");
        }
        self.settings(config, criteria)
    }

    pub fn settings(&self, config: &Config, criteria: &[Criterion]) -> error::Result<Settings> {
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
            terminal::warn("--tests and --length have no effect without --criterion random");
        }
        if self.extra_states.is_some() && !criteria.iter().any(|criterion| criterion.is_complete())
        {
            terminal::warn(
                "--extra-states has no effect without the criterion w, wp, hsi or complete",
            );
        }
        let extra_states = self.extra_states.or(config.extra_states).unwrap_or(usual.extra_states);
        Ok(Settings { walks, extra_states, ..usual })
    }
}

#[derive(clap::Args, Default)]
pub struct MutationArgs {
    #[arg(long, value_name = "O,...", value_delimiter = ',', display_order = 70)]
    #[arg(help = format!(
        "The kinds of mutant [default: all]. Of the model: {}. Of code: the presets {}, or {}",
        listed(Operator::ALL), listed(&PRESETS), listed(CodeOperator::ALL)
    ))]
    operators: Vec<Operators>,

    /// The seed of random walks and samples [default: 0]
    #[arg(long, value_name = "N", value_parser = whole, display_order = 80)]
    seed: Option<u64>,
}

impl MutationArgs {
    pub fn settings(&self, config: &Config) -> Settings {
        let usual = Settings::default();
        let operators = self.chosen(config, |it| it.model.as_slice(), &usual.operators);
        Settings { seed: self.seed.or(config.seed).unwrap_or(usual.seed), operators, ..usual }
    }

    pub fn code_operators(&self, config: &Config) -> Vec<CodeOperator> {
        self.chosen(config, |it| &it.code, CodeOperator::ALL)
    }

    pub fn names_code(&self) -> bool {
        self.operators.iter().any(|it| !it.code.is_empty() && it.code != CodeOperator::ALL)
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
