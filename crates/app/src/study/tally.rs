//! From the record of one subject under one condition to rows of scores.

use std::collections::BTreeSet;

use sneakpath_engine::{Cell, Overlap, Share};

use super::data::{Data, OperatorScore, Pairing, Place, Score};
use super::suites::{Trial, twin_of};
use crate::error::{Error, Result};
use crate::runs::record::{Family, Record, Status};

pub fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn share(Share { killed, of }: Share) -> Option<f64> {
    ratio(killed, of)
}

/// Leaves a record whose every cell is known, and in which some mutant counts.
pub fn settle(record: &mut Record, family: Family, drops_unkilled: bool) -> Result<()> {
    let pool = record.pool();
    let mutants = match family {
        Family::Model => &mut record.model_mutants,
        Family::Code => &mut record.code_mutants,
    };
    for mutant in mutants.iter_mut().filter(|mutant| mutant.status == Status::Viable) {
        let cells = || {
            let pooled = mutant.cells.iter().filter(|(test, _)| pool.binary_search(test).is_ok());
            pooled.map(|&(_, cell)| cell)
        };
        if cells().any(|cell| matches!(cell, Cell::NotRun | Cell::HarnessError)) {
            return Err(Error::Harness(format!(
                "a test could not be run on the mutant {}, and a study needs every result; \
                 run it again to fill the gap",
                mutant.id
            )));
        }
        if drops_unkilled && !cells().any(Cell::is_kill) {
            (mutant.status, mutant.cells) = (Status::Marked, Vec::new());
        }
    }
    if mutants.iter().all(|mutant| mutant.status != Status::Viable) {
        return Err(Error::Input("no test kills any mutant, so there is nothing to score".into()));
    }
    Ok(())
}

pub fn add(
    data: &mut Data,
    (subject, condition): Place<'_>,
    record: &Record,
    trials: &[Trial],
    transitions: Option<&[Option<f64>]>,
) {
    let mutants = record.mutants(condition.mutants);
    let scores = record.scores(mutants);
    let has =
        |mutant: usize, name: &str| mutants[mutant].changes.iter().any(|it| it.operator == name);
    let operators = mutants.iter().flat_map(|it| &it.changes).map(|it| &it.operator);
    let operators: BTreeSet<_> = operators.collect();
    let mut seen_suites = BTreeSet::new();
    for &Trial { ref technique, seed, suite, .. } in trials {
        let (all, subsuming) = (scores.score_where(suite, |_| true), scores.subsuming_score(suite));
        let (steps, ms) = (record.cost(suite), share(all).expect("some mutant counts"));
        let [statements, branches] = record.code_coverage(suite).map(share);
        data.scores.push(Score {
            subject: subject.to_owned(),
            condition: condition.clone(),
            technique: technique.clone(),
            seed,
            tests: record.test_count(suite),
            steps,
            scored: all.of,
            killed: all.killed,
            ms,
            subsuming: subsuming.of,
            subsuming_killed: subsuming.killed,
            ms_star: share(subsuming),
            ms_per_step: (steps > 0).then(|| ms / steps as f64),
            transitions: transitions.and_then(|shares| shares[suite]),
            statements,
            branches,
            circular: condition.mutants == Family::Model
                && !record.suites[suite].circular.is_empty(),
            is_repeat: !seen_suites.insert(suite),
        });
        data.operators.extend(operators.iter().filter_map(|&operator| {
            let own = scores.score_where(suite, |mutant| has(mutant, operator));
            Some(OperatorScore {
                subject: subject.to_owned(),
                condition: condition.clone(),
                technique: technique.clone(),
                seed,
                operator: operator.clone(),
                scored: own.of,
                killed: own.killed,
                ms: share(own)?,
            })
        }));
    }

    let twins: BTreeSet<_> = trials.iter().map(|trial| twin_of(&trial.technique)).collect();
    let named: Vec<_> = trials.iter().filter(|trial| !twins.contains(&trial.technique)).collect();
    for (place, first) in named.iter().enumerate() {
        for second in named[place + 1..].iter().filter(|second| second.seed == first.seed) {
            let Overlap { both, only: [only_first, only_second], neither } =
                scores.overlap([first.suite, second.suite], |_| true);
            data.overlap.push(Pairing {
                subject: subject.to_owned(),
                condition: condition.clone(),
                first: first.technique.clone(),
                second: second.technique.clone(),
                seed: first.seed,
                both,
                only_first,
                only_second,
                neither,
            });
        }
    }
}
