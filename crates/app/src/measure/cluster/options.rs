//! The options that send a run to a cluster.

use std::path::PathBuf;

use sneakpath_process::slurm;

use crate::error::{Error, Result};
use crate::measure::shards::{Shard, ShardOptions};

const USUAL_SHARDS: u16 = 16;

/// Whether a run goes to Slurm, and how.
#[derive(Clone, Default)]
pub struct ClusterOptions {
    pub uses_slurm: bool,
    /// The number of jobs to divide the mutants among.
    pub shard_count: Option<u16>,
    /// As `sbatch` takes them.
    pub sbatch_options: Vec<String>,
    /// Marks a job, which has the user's arguments too, and names the folder of its round.
    pub job_of_round: Option<PathBuf>,
}

impl ClusterOptions {
    /// Whether this process is to submit jobs.
    pub fn submits(&self) -> bool {
        self.uses_slurm && self.job_of_round.is_none()
    }

    /// What this process is among the shards. One that submits begins as the first shard would, so
    /// it meets the mistakes that the jobs would, and learns what their results depend on.
    pub fn shard_options(&self, given: &ShardOptions) -> Result<ShardOptions> {
        let refuse = |why: &str| Err(Error::Input(why.to_owned()));
        let shard = |number| Some(Shard { number, of: self.shard_count() });
        if let Some(round) = &self.job_of_round {
            let Some(task) = slurm::own_task() else { return refuse("this is no job of Slurm") };
            Ok(ShardOptions { shard: shard(task), shard_dir: Some(round.clone()), ..given.clone() })
        } else if !self.submits() {
            let is_for_slurm = self.shard_count.is_some() || !self.sbatch_options.is_empty();
            if is_for_slurm {
                return refuse("--shards and the --slurm flags need --executor slurm");
            }
            Ok(given.clone())
        } else if given.is_used() {
            refuse("--executor slurm divides and merges by itself; leave out --shard and --merge")
        } else {
            slurm::check_commands()?;
            Ok(ShardOptions { shard: shard(1), ..given.clone() })
        }
    }

    pub(super) fn shard_count(&self) -> usize {
        self.shard_count.unwrap_or(USUAL_SHARDS).into()
    }
}
