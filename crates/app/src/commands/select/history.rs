//! The stored runs that bear on a project, and whether they still hold.

use std::path::{Path, PathBuf};

use sneakpath_model::Model;

use crate::error::Result;
use crate::files;
use crate::project::config::Config;
use crate::runs::record::{Record, Text};
use crate::runs::store::{Kind, Store};

/// Older runs say little of today's code, and take time to load.
const NEWEST: usize = 30;

pub struct Run {
    pub id: i64,
    pub record: Record,
}

pub struct History<'a> {
    /// The newest first.
    pub runs: Vec<Run>,
    model: Option<&'a Model>,
    config: &'a Config,
}

impl<'a> History<'a> {
    /// Leaves out the runs of other models, which may share the store.
    pub fn open(model: Option<&'a Model>, config: &'a Config) -> Result<Self> {
        let mut history = Self { runs: Vec::new(), model, config };
        if !history.config.folder().join(".sneakpath").join("runs.db").is_file() {
            return Ok(history);
        }
        let store = Store::open(history.config.folder())?;
        for saved in store.runs()?.iter().rev().filter(|run| run.kind == Kind::Score) {
            let record = store.load(saved.id)?;
            // A run of `--since` that found nothing to score knows no test of the user's.
            if history.is_ours(&record) && record.lack_of_mutants().is_none() {
                history.runs.push(Run { id: saved.id, record });
            }
            if history.runs.len() == NEWEST {
                break;
            }
        }
        Ok(history)
    }

    fn is_ours(&self, record: &Record) -> bool {
        let (Some(model), Some(then)) = (self.model, record.model.first()) else { return true };
        model.sources.iter().any(|now| {
            Path::new(now.name()).file_name() == Path::new(&then.file).file_name()
                || now.text() == then.text
        })
    }

    /// The files of the run's model that are no longer as they were.
    pub fn changed_model(&self, record: &Record) -> Vec<String> {
        let is_changed = |then: &&Text| match self.model {
            Some(model) => !model.sources.iter().any(|now| now.text() == then.text),
            None => !files::read(Path::new(&then.file)).is_ok_and(|now| now.text() == then.text),
        };
        record.model.iter().filter(is_changed).map(|text| text.file.clone()).collect()
    }

    /// The mutated files that differ now, or cannot be found.
    pub fn changed_sources(&self, record: &Record) -> Vec<String> {
        // A run names its files from the project's root, which is at or above its folder.
        let folder = Path::new(".").join(self.config.folder()).canonicalize().unwrap_or_default();
        let subject = self.config.subject.iter().flat_map(|it| it.files());
        let beside = subject.chain(self.model.map(|it| it.sources[0].name().into()));
        let roots: Vec<PathBuf> = match &self.config.root {
            Some(root) => vec![root.clone()],
            None => (folder.ancestors().map(PathBuf::from))
                .chain(beside.map(|file| files::folder_of(&file).into()))
                .collect(),
        };
        let is_changed = |then: &&Text| {
            let path = roots.iter().map(|root| root.join(&then.file)).find(|path| path.is_file());
            let now = path.and_then(|path| files::read(&path).ok());
            now.is_none_or(|now| {
                !now.text().lines().eq(then.text.trim_start_matches('\u{feff}').lines())
            })
        };
        record.sources.iter().filter(is_changed).map(|text| text.file.clone()).collect()
    }
}
