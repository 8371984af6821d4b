//! Where a run's results go, besides the terminal.

use sneakpath_engine::Progress;
use sneakpath_mutate::OwnSuite;

use super::request::Delivery;
use crate::error::{Error, Result};
use crate::measure::Origin;
use crate::project::config::Config;
use crate::project::secrets::command_label;
use crate::runs::record::Record;
use crate::runs::store::Store;

pub struct Keeping {
    pub record: Record,
    /// From [`labels`].
    pub labels: Vec<Option<String>>,
    pub store: Option<Store>,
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
    /// Saves the run, and writes its matrix if that was asked for.
    pub fn keep(self) -> Result<()> {
        let Self { mut record, labels, store, delivery, progress } = self;
        for (suite, label) in record.suites.iter_mut().zip(labels) {
            if let Some(label) = label {
                suite.name = label;
            }
        }
        if let Some(Err(Error::Input(why))) = store.map(|store| store.save(&record)) {
            progress.warn(&format!("the run is not saved: {why}"));
        }
        delivery.matrix.iter().try_for_each(|file| file.write(&record))
    }
}
