//! An experiment in one file: subjects, techniques, oracles, operators and seeds, run and analysed.

mod adequacy;
mod comparisons;
mod data;
mod detection;
mod detection_models;
mod file;
mod phrases;
mod plan;
mod subject;
mod suites;
mod summary;
mod tally;

use std::collections::HashSet;

use crate::document::Section;
use crate::error::{Error, Result};
use comparisons::Questions;
use data::grouped_by;
pub use data::{Data, write_csv};
pub use file::read;
use plan::Plan;
pub use subject::Campus;
use subject::Opened;

impl Campus<'_> {
    pub fn measure(&self) -> Result<Data> {
        // A mistake in the last subject should not wait for the runs of all others.
        let open =
            |it: &'_ plan::Specimen| Opened::new(self.plan, it).map_err(|why| of(&it.name, why));
        let subjects: Vec<_> = self.plan.subjects.iter().map(open).collect::<Result<_>>()?;
        let (mut data, mut scored_models) = (Data::default(), HashSet::new());
        for subject in &subjects {
            self.run(subject, &mut scored_models, &mut data)
                .map_err(|why| of(&subject.name, why))?;
        }
        if self.plan.adequate.is_some() && data.adequate.is_empty() {
            let why = "no test kills a mutant of the operators under [adequate], \
                       so there is no suite to draw; are they among the study's `operators`?";
            return Err(Error::Input(why.to_owned()));
        }
        Ok(data)
    }
}

fn of(subject: &str, error: Error) -> Error {
    let named = |why| format!("in the subject `{subject}`: {why}");
    match error {
        Error::Input(why) => Error::Input(named(why)),
        Error::Harness(why) => Error::Harness(named(why)),
        Error::Finding(why) => Error::Finding(named(why)),
        with_its_file => with_its_file,
    }
}

/// What a study found.
#[derive(Default)]
pub struct Findings {
    /// The figures themselves.
    pub summaries: Vec<Section>,
    pub analyses: Vec<Section>,
}

pub fn analyse(plan: &Plan, data: &Data) -> Findings {
    let (mut findings, questions) = (Findings::default(), Questions { plan, data });
    for rows in grouped_by(&data.scores, |it| &it.condition).values() {
        let mut summary = summary::section(plan, rows);
        findings.analyses.extend(questions.under_one_condition(rows, &mut summary));
        findings.summaries.push(summary);
    }
    findings.analyses.extend(questions.across_oracles());
    let adequate = grouped_by(&data.adequate, |it| &it.condition).into_values();
    let adequate =
        adequate.filter_map(|rows| Some(adequacy::sections(plan.adequate.as_ref()?, &rows)));
    let pairs = grouped_by(&data.pairs, |it| (&it.subject, &it.condition)).into_values();
    for mut sections in adequate.chain(pairs.map(|rows| detection_models::sections(&rows))) {
        findings.summaries.push(sections.remove(0));
        findings.analyses.extend(sections);
    }
    findings
}
