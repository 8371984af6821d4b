//! The flags that name a model, and the tests and mutants to make of it.

use std::path::PathBuf;

use sneakpath_app::messages::listed;
use sneakpath_app::project::flag_values::{Operators, count, extra_states, whole};
use sneakpath_app::project::options::{CriteriaOptions, ModelOptions, MutationOptions};
use sneakpath_engine::{Criterion, Operator};
use sneakpath_mutate::{Choice, CodeOperator};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// A model file, or a folder with a sneakpath.toml or one model [default: this folder]
    model: Option<PathBuf>,

    /// The most configurations to explore; the limits of other searches grow with it
    #[arg(long, value_name = "N", value_parser = count, display_order = 90)]
    budget: Option<usize>,
}

impl From<ModelArgs> for ModelOptions {
    fn from(ModelArgs { model, budget }: ModelArgs) -> Self {
        Self { place: model, budget }
    }
}

#[derive(clap::Args)]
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
    mutation: MutationArgs,
}

impl CriteriaArgs {
    /// The name of `--criterion` to the parser.
    pub const ID: &str = "criterion";
}

impl From<CriteriaArgs> for CriteriaOptions {
    fn from(
        CriteriaArgs { criteria, extra_states, tests, length, mutation }: CriteriaArgs,
    ) -> Self {
        Self { criteria, extra_states, tests, length, mutation: mutation.into() }
    }
}

#[derive(clap::Args)]
pub struct MutationArgs {
    #[arg(long, value_name = "O,...", value_delimiter = ',', display_order = 70)]
    #[arg(help = format!(
        "The kinds of mutant. Of the model [default: all]: {}. Of code [default: lean for your own \
         tests alone, else classic]: the presets {}, or {}",
        listed(Operator::ALL), listed(&Choice::PRESETS), listed(CodeOperator::ALL)
    ))]
    operators: Vec<Operators>,

    /// The seed of random walks and samples [default: 0]
    #[arg(long, value_name = "N", value_parser = whole, display_order = 80)]
    seed: Option<u64>,
}

impl From<MutationArgs> for MutationOptions {
    fn from(MutationArgs { operators, seed }: MutationArgs) -> Self {
        Self { operators, seed }
    }
}
