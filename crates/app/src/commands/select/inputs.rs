//! What every task of `select` works from.

use sneakpath_engine::{Scoring, Settings, Test};

use super::candidates::{Candidates, Kind};
use super::history::History;
use crate::error::Result;
use crate::measure::{Entry, score_model};
use crate::project::Project;
use crate::runs::record::Record;

pub struct Inputs<'a> {
    pub project: Option<&'a Project>,
    pub history: &'a History<'a>,
    pub candidates: Candidates<'a>,
    /// For each candidate.
    pub costs: Vec<u64>,
    pub settings: Settings,
}

impl Inputs<'_> {
    /// The candidates, unless some are the user's own tests.
    pub fn of_model(&self) -> Option<(&Project, &[Test])> {
        let Kind::Model(tests) = &self.candidates.kind else { return None };
        Some((self.project?, tests))
    }

    /// A run of the candidates against the model's mutants, which is not stored.
    pub fn score_now(&self) -> Result<Record> {
        let (project, tests) = self.of_model().expect("own tests come from a stored run");
        let (space, settings, progress) = (project.explore(&[])?, &self.settings, project.progress);
        let entries = [Entry { tests: tests.to_vec(), ..Entry::default() }];
        let mut record = Record { suites: vec![entries[0].as_suite()], ..Record::default() };
        score_model(Scoring::new, [&space; 2], &entries, &[], settings, &mut record, progress)?;
        Ok(record)
    }
}
