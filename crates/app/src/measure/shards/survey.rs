//! What a shard that runs nothing can tell of the others, once it has admitted its inputs.

use std::path::Path;

use super::file::ResultFile;
use super::{Shard, Shards};
use crate::files;

/// What a result file is worth to this run.
pub enum Standing {
    Usable {
        complete: bool,
    },
    /// It comes from other sources, with these differences.
    Foreign(String),
    Damaged,
    /// As can happen for a moment on a shared file system.
    Unreadable,
}

impl Shards {
    /// The folder for results.
    pub fn folder(&self) -> &Path {
        files::folder_of(&self.own.as_ref().expect("a survey is a shard").1)
    }

    /// Two runs with the same key can use each other's results.
    pub fn key(&self) -> String {
        serde_json::to_string(&self.work().inputs).expect("inputs are plain data")
    }

    pub fn standing(&self, path: &Path, shard: Shard, round: usize) -> Standing {
        let Ok(source) = files::read(path) else { return Standing::Unreadable };
        match ResultFile::parse(&source, path) {
            Ok(file) if (file.shard(), file.round) == (shard, round) => {
                let differences = self.work().inputs.differences(&file.inputs);
                differences.map_or(Standing::Usable { complete: file.complete }, Standing::Foreign)
            }
            _ => Standing::Damaged,
        }
    }
}
