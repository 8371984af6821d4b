//! Arguments that several commands share. A flag wins over `sneakpath.toml`.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use sneakpath_engine::{Criterion, Operator, Settings, Walks, named};
use sneakpath_run::Words;
use sneakpath_run::mutate::CodeOperator;

use crate::config::Config;
use crate::error::{self, Error};
use crate::project::Project;
use crate::terminal;
use crate::wording::listed;

pub const MAX_RANDOM_STEPS: usize = 100_000_000;
const MAX_EXTRA_STATES: u64 = 100;
const MAX_SECONDS: f64 = 1e9;
const PRESETS: [&str; 4] = ["major", "mujava", "ssdl", "all"];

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

/// What one name among the `--operators` stands for.
#[derive(Clone, Debug)]
pub struct Operators {
    pub model: Option<Operator>,
    pub code: Vec<CodeOperator>,
}

impl FromStr for Operators {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let preset = CodeOperator::preset(name).map(<[_]>::to_vec);
        let code = preset.unwrap_or_else(|| name.parse().into_iter().collect());
        let model = name.parse().ok();
        if model.is_none() && code.is_empty() {
            let names = Operator::ALL.iter().map(|it| it.name()).chain(PRESETS);
            let names: Vec<_> = names.chain(CodeOperator::ALL.iter().map(|it| it.name())).collect();
            return Err(named::unknown("mutation operator", name, &names));
        }
        Ok(Self { model, code })
    }
}

/// Split as a shell would, with no expansion.
pub fn command(text: &str) -> Result<Words, String> {
    let words = shlex::split(text).ok_or("a quote in this text is not closed")?;
    if words.is_empty() { Err("the command is empty".to_owned()) } else { Ok(Words(words)) }
}

/// The first list that is not empty.
pub fn first_given<T: Clone, const N: usize>(lists: [&[T]; N]) -> Vec<T> {
    lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default().to_vec()
}

/// Also as `1_000_000`, `1,000,000` or `1e6`.
pub fn whole(text: &str) -> Result<u64, String> {
    let text = text.trim();
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let digits = text.replace(|letter| letter == '_' || letter == ',' && is_grouped, "");
    let is_exact = |real: &f64| real.fract() == 0.0 && (0.0..1e15).contains(real);
    (digits.parse().ok())
        .or_else(|| digits.parse().ok().filter(is_exact).map(|real| real as u64))
        .ok_or_else(|| format!("`{text}` is not a whole number of 0 or more"))
}

pub fn count(text: &str) -> Result<usize, String> {
    let count = whole(text).ok().and_then(|count| usize::try_from(count).ok());
    (count.filter(|&count| count > 0))
        .ok_or_else(|| format!("`{}` is not a whole number of 1 or more", text.trim()))
}

pub fn extra_states(text: &str) -> Result<usize, String> {
    let count = whole(text).ok().filter(|&count| count <= MAX_EXTRA_STATES);
    (count.map(|count| count as usize)).ok_or_else(|| {
        format!("`{}` is not a whole number from 0 to {MAX_EXTRA_STATES}", text.trim())
    })
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').trim_end().parse::<f64>().ok();
    (seconds.filter(|&seconds| seconds > 0.0))
        .map(|seconds| Duration::from_secs_f64(seconds.min(MAX_SECONDS)))
        .ok_or_else(|| format!("`{}` is not a number of seconds above 0", text.trim()))
}

pub fn percent(text: &str) -> Result<f64, String> {
    let percent = text.trim().trim_end_matches('%').trim_end().parse().ok();
    (percent.filter(|percent| (0.0..=100.0).contains(percent)))
        .ok_or_else(|| format!("`{}` is not a percentage from 0 to 100", text.trim()))
}

pub fn jobs(text: &str) -> std::result::Result<u16, String> {
    let jobs = text.trim().parse().ok().filter(|jobs| (1..=1024).contains(jobs));
    jobs.ok_or_else(|| "expected a whole number from 1 to 1024".to_owned())
}
