//! Mutants as the cases of JUnit XML: a suite for each file, in which a survivor fails.

use std::collections::HashMap;

use super::Findings;
use crate::messages::percent;
use crate::runs::junit::{Case, CaseResult, Suite};
use crate::runs::record::{Mutant, Status};
use crate::runs::scores::Reason;
use crate::runs::survivors::FileScore;

pub fn suites(findings: &Findings<'_>) -> Vec<Suite> {
    let mut suites = Vec::from_iter(findings.files().iter().map(|file| of_file(findings, file)));
    // Some servers fail a build whose report has no case.
    let lack = findings.record.lack_of_mutants();
    let lack = lack.map(|name| Case { name, outcome: CaseResult::Passed });
    let passed_over = findings.passed_over.iter().map(|(place, why)| Case {
        name: format!("passed over: {place}"),
        outcome: CaseResult::Skipped(why.clone()),
    });
    let cases = Vec::from_iter(lack.into_iter().chain(passed_over));
    if !cases.is_empty() {
        suites.push(Suite { name: "not mutated".to_owned(), cases, properties: Vec::new() });
    }
    suites
}

fn of_file(findings: &Findings<'_>, file: &FileScore<'_>) -> Suite {
    let path = findings.path(file.file);
    // By address, since an imported report need not have distinct ids.
    let survivors = file.lines.iter().flatten().map(|&(it, why)| (std::ptr::from_ref(it), why));
    let survivors = HashMap::<_, _>::from_iter(survivors);
    let case = |&mutant: &&Mutant| {
        let line = mutant.changes[0].place.line;
        let skipped = |what: &str| {
            let why = mutant.reason.iter().fold(what.to_owned(), |all, it| format!("{all}: {it}"));
            CaseResult::Skipped(why)
        };
        let outcome = match (mutant.status, survivors.get(&std::ptr::from_ref(mutant))) {
            (_, Some(&reason)) => failure(findings, mutant, reason),
            (Status::Viable, None) => CaseResult::Passed,
            (Status::Equivalent, _) => skipped("equivalent"),
            (Status::Marked, _) => skipped("marked as equivalent"),
            (Status::Unspecified, _) => skipped("unspecified"),
            (Status::NotViable, _) => skipped("not viable"),
        };
        Case { name: format!("{path}:{line} {} {}", mutant.operator(), mutant.id), outcome }
    };
    Suite {
        cases: file.mutants.iter().map(case).collect(),
        properties: Vec::from_iter(percent(file.score).map(|score| ("mutation score", score))),
        name: path,
    }
}

fn failure(findings: &Findings<'_>, mutant: &Mutant, reason: Reason) -> CaseResult {
    let mut lines = Vec::new();
    for change in &mutant.changes {
        lines.push(format!("{}:{}", findings.path(&change.place.file), change.place.line));
        lines.extend(findings.diff(change).map_or(vec![change.new.clone()], |diff| diff.lines()));
    }
    CaseResult::Failed { headline: findings.sentence(mutant, reason), details: lines.join("\n") }
}
