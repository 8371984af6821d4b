//! The arguments that divide a run, and join its parts.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

pub const MAX_SHARDS: usize = 10_000;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Shards")]
pub struct ShardArgs {
    /// Run only part K of N of the code mutants, and write a result file for --merge
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,

    /// The folder for a shard's result file [default: .sneakpath/shards]
    #[arg(long, value_name = "DIR")]
    pub shard_dir: Option<PathBuf>,

    /// Take the results of all shards from these files or folders, and run only what is left
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub merge: Vec<PathBuf>,

    /// A file or folder that no test reads, and that the submitter of this job writes to
    #[arg(long, hide = true)]
    pub unread: Vec<PathBuf>,
}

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

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(number, of)| {
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        });
        shard.filter(|shard| shard.is_valid()).ok_or_else(|| {
            format!("write K/N, as in 2/8, with K from 1 to N, and N at most {MAX_SHARDS}")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
