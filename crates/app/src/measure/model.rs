//! Suites against the mutants of the model.

use sneakpath_engine::{
    Coverage, Criterion, Fate, Oracle, Progress, Scoring, Settings, StateSpace, Test, coverage,
};
use sneakpath_model::{Model, Shown, counted};

use super::{Entry, recording};
use crate::error::{Error, Result};
use crate::runs::record::Record;

type Scorer = fn(&StateSpace<'_>, &[&[Test]], &Settings, &dyn Progress) -> Scoring;

/// Coverage is measured in the first space, and mutants are judged in the second.
pub fn score_model(
    scorer: Scorer,
    [space, judged]: [&StateSpace<'_>; 2],
    entries: &[Entry],
    measured: &[Criterion],
    settings: &Settings,
    record: &mut Record,
    progress: &dyn Progress,
) -> Result<(Scoring, Vec<Coverage>)> {
    let suites: Vec<_> = entries.iter().map(|entry| &entry.tests[..]).collect();
    let scoring = scorer(judged, &suites, settings, progress);
    let unspecified = scoring.count(Fate::Unspecified);
    let uncounted = scoring.count(Fate::Equivalent) + unspecified;
    if !record.has_mutated_code() && uncounted == scoring.total(None) {
        let why = match scoring.total(None) {
            0 => "these operators make no mutant of this model".to_owned(),
            all if unspecified > 0 => {
                format!("of {}, no test is sure to show any", counted(all, "mutant"))
            }
            all => format!("of {}, all are equivalent", counted(all, "mutant")),
        };
        return Err(Error::Input(format!("there is nothing to score: {why}")));
    }
    let coverage = coverage(space, measured, settings, &suites, progress)?;
    recording::add_model(record, space.model(), entries, &scoring, &coverage);
    Ok((scoring, coverage))
}

/// A copy of the model whose steps show just what the level compares.
pub fn as_seen_at(
    level: Oracle,
    model: &Model,
    has_code: bool,
    progress: &dyn Progress,
) -> Result<Model> {
    if level == Oracle::Contracts {
        let why = "contracts are not evaluated on model mutants";
        if !has_code {
            return Err(Error::Input(format!("{why}; choose outputs, state or full")));
        }
        progress.warn(&format!("{why}, which are judged by outputs and state"));
    }
    let mut copy = sneakpath_formats::load(model.sources.clone()).map_err(Error::Rejected)?;
    copy.show_only(Shown { state: level >= Oracle::State, observers: level == Oracle::Full });
    Ok(copy)
}
