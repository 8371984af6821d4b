//! What is known of a set of tests from the stored runs, as `select` needs it.

mod candidates;
mod forecast;
mod history;
mod kills;
mod sites;

pub use candidates::{Candidates, Kind};
pub use forecast::{Focus, Forecast};
pub use history::History;
pub use kills::Kills;
pub use sites::Atlas;
use sneakpath_engine::{Progress, Scoring, Settings, Test};

use crate::error::Result;
use crate::measure::{Entry, score_model};
use crate::project::Project;
use crate::runs::record::Record;

/// A run of these tests against the model's mutants, which is not stored.
pub fn score_now(
    project: &Project,
    tests: &[Test],
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Record> {
    let space = project.explore(&[])?;
    let entries = [Entry { tests: tests.to_vec(), ..Entry::default() }];
    let mut record = Record { suites: vec![entries[0].as_suite()], ..Record::default() };
    score_model(Scoring::new, [&space; 2], &entries, &[], settings, &mut record, progress)?;
    Ok(record)
}
