//! An experiment in one file: subjects, techniques, oracles, operators and seeds, run and analysed.

mod adequacy;
mod comparisons;
mod data;
mod detection;
mod detection_models;
mod file;
mod phrases;
mod plan;
mod runner;
mod subject;
mod suites;
mod summary;
mod tally;

use comparisons::Questions;
pub use data::Data;
use data::grouped_by;
pub use file::read;
use plan::Plan;
pub use runner::Runner;

use crate::document::Section;

/// What a study found.
#[derive(Default)]
pub struct Findings {
    /// The answers in short, each under the title of the section that has the rest.
    pub results: Vec<Section>,
    /// The figures themselves.
    pub summaries: Vec<Section>,
    pub analyses: Vec<Section>,
}

pub fn analyse(plan: &Plan, data: &Data) -> Findings {
    let (mut findings, questions) = (Findings::default(), Questions { plan, data });
    for rows in grouped_by(&data.scores, |it| &it.condition).values() {
        let (mut summary, mut result) = (summary::section(plan, rows), summary::result(plan, rows));
        findings.analyses.extend(questions.under_one_condition(rows, &mut summary, &mut result));
        findings.summaries.push(summary);
        findings.results.push(result);
    }
    questions.across_oracles(&mut findings);
    let adequate = grouped_by(&data.adequate, |it| &it.condition).into_values();
    let adequate =
        adequate.filter_map(|rows| Some(adequacy::sections(plan.adequate.as_ref()?, &rows)));
    let pairs = grouped_by(&data.pairs, |it| (&it.subject, &it.condition)).into_values();
    for mut sections in adequate.chain(pairs.map(|rows| detection_models::sections(&rows))) {
        findings.results.push(summary::in_words(&sections[0]));
        findings.summaries.push(sections.remove(0));
        findings.analyses.extend(sections);
    }
    findings
}
