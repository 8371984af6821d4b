//! `score --import`: another tool's report, shown and stored like a run.

use std::path::Path;

use super::code_report::CodeReport;
use super::{Score, as_json, show};
use crate::error::{Result, Status};
use crate::exchange;
use crate::store::Store;
use crate::terminal::Out;

impl Score {
    pub(super) fn run_import(&self, file: &Path, json: bool, out: &mut Out) -> Result<Status> {
        self.matrix.iter().try_for_each(|matrix| matrix.spare([file]))?;
        let (record, root) = (exchange::import(file)?, Path::new(""));
        Store::open(root)?.save(&record)?;
        self.matrix.iter().try_for_each(|matrix| matrix.write(&record))?;
        let scores = record.scores(&record.code_mutants);
        let report = CodeReport { record: &record, scores, root, listing: self.listing };
        if json {
            out.json(&as_json(&record, None, Some(&report))?);
        } else {
            show(out, None, Some(&report));
        }
        out.flush();
        Ok(self.judge(&record, &report.scores))
    }
}
