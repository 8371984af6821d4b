//! The arguments that send a run to a cluster.

use std::path::PathBuf;

use sneakpath_process::slurm;

use crate::error::{Error, Result};
use crate::measure::shards::{Shard, ShardArgs};

const USUAL_SHARDS: u16 = 16;
/// The highest index of a job array, unless the cluster says otherwise.
const MAX_SHARDS: i64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Executor {
    Local,
    Slurm,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct ClusterArgs {
    /// Where the code mutants run. With slurm, --jobs is the number of cores for each job, and
    /// --shard-dir a folder that all nodes share [default: local]
    #[arg(long, value_name = "NAME")]
    executor: Option<Executor>,

    /// The number of jobs to divide the mutants among [default: 16]
    #[arg(long = "shards", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_SHARDS))]
    shard_count: Option<u16>,

    /// The partition for the jobs
    #[arg(long, value_name = "NAME")]
    slurm_partition: Option<String>,

    /// The time limit of each job, as in 90 (minutes) or 2:00:00
    #[arg(long, value_name = "TIME")]
    slurm_time: Option<String>,

    /// The memory of each job, as in 4G
    #[arg(long, value_name = "SIZE")]
    slurm_memory: Option<String>,

    /// Any other option of sbatch, as in --slurm-option=--account=lab; it can be repeated
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, value_parser = slurm::option)]
    slurm_option: Vec<String>,

    /// Marks a job, which has the user's arguments too, and names the folder of its round
    #[arg(long, hide = true)]
    job_of_round: Option<PathBuf>,
}

impl ClusterArgs {
    /// Whether this process is to submit jobs.
    pub fn submits(&self) -> bool {
        self.executor == Some(Executor::Slurm) && self.job_of_round.is_none()
    }

    /// What this process is among the shards. One that submits begins as the first shard would, so
    /// it meets the mistakes that the jobs would, and learns what their results depend on.
    pub fn shard_args(&self, given: &ShardArgs) -> Result<ShardArgs> {
        let refuse = |why: &str| Err(Error::Input(why.to_owned()));
        let shard = |number| Some(Shard { number, of: self.shard_count() });
        if let Some(round) = &self.job_of_round {
            let Some(task) = slurm::own_task() else { return refuse("this is no job of Slurm") };
            Ok(ShardArgs { shard: shard(task), shard_dir: Some(round.clone()), ..given.clone() })
        } else if !self.submits() {
            let is_for_slurm = self.shard_count.is_some() || !self.sbatch_options().is_empty();
            if is_for_slurm {
                return refuse("--shards and the --slurm flags need --executor slurm");
            }
            Ok(given.clone())
        } else if given.is_used() {
            refuse("--executor slurm divides and merges by itself; leave out --shard and --merge")
        } else {
            slurm::check_commands()?;
            Ok(ShardArgs { shard: shard(1), ..given.clone() })
        }
    }

    pub(super) fn shard_count(&self) -> usize {
        self.shard_count.unwrap_or(USUAL_SHARDS).into()
    }

    pub(super) fn sbatch_options(&self) -> Vec<String> {
        let named = [
            ("partition", &self.slurm_partition),
            ("time", &self.slurm_time),
            ("mem", &self.slurm_memory),
        ];
        let named =
            named.iter().filter_map(|(name, it)| Some(format!("--{name}={}", it.as_ref()?)));
        named.chain(self.slurm_option.iter().cloned()).collect()
    }
}
