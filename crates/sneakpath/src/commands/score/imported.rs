//! `score --import`: another tool's report, shown and stored like a run.

use std::path::Path;

use sneakpath_app::error::{Result, Status};
use sneakpath_app::project::config::Config;
use sneakpath_app::runs::exchange;
use sneakpath_app::runs::store::Store;
use sneakpath_app::terminal::Out;

use super::Score;
use super::code_report::CodeReport;

impl Score {
    pub(super) fn run_import(&self, file: &Path, json: bool, out: &mut Out) -> Result<Status> {
        self.keeping.matrix.iter().try_for_each(|matrix| matrix.guard(Some(file)))?;
        let record = &exchange::import(file)?;
        let scores = record.scores(&record.code_mutants);
        let report =
            CodeReport { record, scores, root: None, reused_cells: 0, listing: self.listing };
        let store = Store::if_writable(Config::default().folder())?;
        self.present((record, &[]), None, Some(&report), store, json, out)
    }
}
