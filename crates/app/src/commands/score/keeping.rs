//! Where a run's results go, besides the terminal.

use std::path::PathBuf;

use sneakpath_engine::{Progress, Share};
use sneakpath_mutate::OwnSuite;

use super::delivery::Delivery;
use crate::error::{Error, Result};
use crate::measure::Origin;
use crate::measure::code_mutation::PassedOver;
use crate::project::config::Config;
use crate::project::secrets::command_label;
use crate::runs::exchange::Findings;
use crate::runs::record::Record;
use crate::runs::store::Store;

pub struct Keeping {
    pub record: Record,
    /// From [`labels`].
    pub labels: Vec<Option<String>>,
    pub store: Option<Store>,
    /// The folder of the store.
    pub home: PathBuf,
    /// Where the paths of the record's sources start.
    pub root: PathBuf,
    pub delivery: Delivery,
    pub progress: &'static dyn Progress,
}

/// A suite that is a command is kept under a label, since its name may hold a secret.
pub fn labels(origins: &[Origin], config: &Config) -> Vec<Option<String>> {
    let label = |origin: &Origin| match origin.own_suite() {
        Some(OwnSuite::Command(words)) => Some(command_label(words, config.folder())),
        _ => None,
    };
    origins.iter().map(label).collect()
}

impl Keeping {
    /// Saves the run, and writes the files that were asked for. `scores` has one for each suite.
    pub fn keep(self, scores: Vec<Share>, passed_over: &[PassedOver]) -> Result<()> {
        let Self { mut record, labels, store, root, delivery, progress, .. } = self;
        for (suite, label) in record.suites.iter_mut().zip(labels) {
            if let Some(label) = label {
                suite.name = label;
            }
        }
        if let Some(Err(Error::Input(why))) = store.map(|store| store.save(&record)) {
            progress.warn(&format!("the run is not saved: {why}"));
        }
        delivery.matrix.iter().try_for_each(|file| file.write(&record))?;
        let mut passed_over = Vec::from_iter(passed_over);
        passed_over.sort_by_key(|it| &it.why);
        let findings = Findings {
            record: &record,
            root: &root,
            scores,
            min_score: delivery.min_score,
            passed_over: passed_over
                .iter()
                .map(|it| (it.to_string(), it.why.to_string()))
                .collect(),
        };
        delivery.findings.iter().try_for_each(|file| file.write(&findings))
    }
}
