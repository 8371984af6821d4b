//! The flags that divide a run among shards, or among the jobs of a cluster.

use std::path::PathBuf;

use sneakpath_app::measure::{ClusterOptions, Shard, ShardOptions};
use sneakpath_process::slurm;

#[derive(clap::Args)]
#[command(next_help_heading = "Shards")]
pub struct ShardArgs {
    /// Run only part K of N of the code mutants, and write a result file for --merge
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// The folder for a shard's result file [default: .sneakpath/shards]
    #[arg(long, value_name = "DIR")]
    shard_dir: Option<PathBuf>,

    /// Take the results of all shards from these files or folders, and run only what is left
    #[arg(long, value_name = "PATH", num_args = 1..)]
    merge: Vec<PathBuf>,

    /// A file or folder that no test reads, and that the submitter of this job writes to
    #[arg(long, hide = true)]
    unread: Vec<PathBuf>,
}

impl From<ShardArgs> for ShardOptions {
    fn from(ShardArgs { shard, shard_dir, merge, unread }: ShardArgs) -> Self {
        Self { shard, shard_dir, merge, unread }
    }
}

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

impl From<ClusterArgs> for ClusterOptions {
    fn from(args: ClusterArgs) -> Self {
        let named = [
            ("partition", args.slurm_partition),
            ("time", args.slurm_time),
            ("mem", args.slurm_memory),
        ];
        let named = named.into_iter().filter_map(|(name, it)| Some(format!("--{name}={}", it?)));
        Self {
            uses_slurm: args.executor == Some(Executor::Slurm),
            shard_count: args.shard_count,
            sbatch_options: named.chain(args.slurm_option).collect(),
            job_of_round: args.job_of_round,
        }
    }
}
