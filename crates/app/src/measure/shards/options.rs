//! The options that divide a run, and join its parts.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

pub const MAX_SHARDS: usize = 10_000;

/// This process's place in a run that is divided.
#[derive(Clone, Default)]
pub struct ShardOptions {
    /// The part to run. Without one, the run is whole, or a merge.
    pub shard: Option<Shard>,
    /// The folder for that part's result file.
    pub shard_dir: Option<PathBuf>,
    /// The files or folders with the results of earlier shards.
    pub merge: Vec<PathBuf>,
    /// Files or folders that no test reads, and that the submitter of this job writes to.
    pub unread: Vec<PathBuf>,
}

/// One of the equal parts of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 1.
    pub number: usize,
    pub of: usize,
}

impl Shard {
    pub fn file_name(self) -> String {
        format!("shard-{}-of-{}.json", self.number, self.of)
    }

    pub fn of_file_name(name: &str) -> Option<Self> {
        let middle = name.strip_prefix("shard-")?.strip_suffix(".json")?;
        middle.replacen("-of-", "/", 1).parse().ok()
    }

    pub(super) fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.number) && self.of <= MAX_SHARDS
    }
}

/// A text that names no shard.
#[derive(Debug, thiserror::Error)]
#[error("write K/N, as in 2/8, with K from 1 to N, and N at most {MAX_SHARDS}")]
pub struct InvalidShard;

impl FromStr for Shard {
    type Err = InvalidShard;

    fn from_str(text: &str) -> Result<Self, InvalidShard> {
        let shard = text.split_once('/').and_then(|(number, of)| {
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        });
        shard.filter(|shard| shard.is_valid()).ok_or(InvalidShard)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
