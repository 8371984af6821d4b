//! The mutants and tests that the page's script shows. `assets/data.mjs` has the same shapes.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use sneakpath_model::grouped;

use super::scored::{Scored, members};
use crate::runs::record::{Change, Family, Mutant, Record, Status, Text};
use crate::runs::scores::Reason;
use crate::runs::store::pack;

/// The steps of a test that the page holds.
const STEPS_KEPT: usize = 100;
/// The characters of a line that a diff shows on each side of the change.
const CONTEXT: usize = 160;
/// The characters of a change that a diff shows.
const CHANGE_KEPT: usize = 2_000;

#[derive(Serialize)]
struct PageData<'a> {
    tests: Vec<TestData<'a>>,
    suites: Vec<SuiteData<'a>>,
    /// Why a mutant may survive, and what to do about it.
    reasons: BTreeMap<&'static str, &'static str>,
    /// What the suites do from which detectability is estimated.
    adequacy: &'static str,
    families: Vec<FamilyData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TestData<'a> {
    name: &'a str,
    steps: String,
    /// Whether it can only pass or fail, with no step to blame.
    fails_whole: bool,
}

#[derive(Serialize)]
struct SuiteData<'a> {
    name: &'a str,
    tests: &'a [usize],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FamilyData<'a> {
    name: Family,
    /// The names of the files that have mutants, the worst first.
    mutated: Vec<&'a str>,
    files: &'a [Text],
    stops_at_first_kill: bool,
    mutants: Vec<MutantData<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MutantData<'a> {
    id: &'a str,
    changes: Vec<ChangeData<'a>>,
    /// For each suite, and then for all together.
    outcomes: Vec<&'static str>,
    remark: Option<&'a str>,
    level: Option<&'static str>,
    branch_points: Option<usize>,
    detectability: Option<f64>,
    /// Packed as in the store, in Base64.
    cells: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChangeData<'a> {
    operator: &'a str,
    file: &'a str,
    line: usize,
    function: &'a str,
    /// The text of the line before the change.
    before: String,
    old: String,
    new: String,
    after: String,
    /// Whether `new` describes the change, and is no code.
    in_words: bool,
}

pub fn steps_in_short(steps: &[String]) -> String {
    let shown = steps[..steps.len().min(STEPS_KEPT)].join(", ");
    match steps.len().saturating_sub(STEPS_KEPT) {
        0 => shown,
        more => format!("{shown} and {} more", grouped(more)),
    }
}

pub fn json(record: &Record, families: &[Scored<'_>]) -> String {
    let mut is_whole = vec![record.is_imported; record.tests.len()];
    let own = record.suites.iter().filter(|suite| suite.is_own);
    own.flat_map(|suite| &suite.tests).for_each(|&test| is_whole[test] = true);
    let tests = record.tests.iter().zip(is_whole).map(|(test, fails_whole)| TestData {
        name: &test.name,
        steps: steps_in_short(&test.steps),
        fails_whole,
    });
    let suites = record.suites.iter().map(|it| SuiteData { name: &it.name, tests: &it.tests });
    let data = PageData {
        tests: tests.collect(),
        suites: suites.collect(),
        reasons: Reason::ALL.map(|it| (it.words(), advice(it))).into(),
        adequacy: if record.probes.is_empty() {
            "reach every mutant"
        } else {
            "run every statement"
        },
        families: families.iter().map(family).collect(),
    };
    serde_json::to_string(&data).expect("it is plain data")
}

fn family<'a>(scored: &Scored<'a>) -> FamilyData<'a> {
    let Scored { family, record, mutants, .. } = *scored;
    let files = match family {
        Family::Code => &record.sources,
        Family::Model => &record.model,
    };
    // Each suite's tests, and then those of all.
    let lists = record.suites.iter().map(|it| it.tests.clone()).chain([record.pool()]);
    let suites: Vec<_> = lists.map(|tests| members(record, &tests)).collect();
    let traits = record.fault_traits(mutants, 0);
    let is_complete = scored.is_complete();
    let mutants = mutants.iter().zip(traits).map(|(mutant, traits)| {
        let mut cells = Vec::new();
        pack(&mutant.cells, &mut cells);
        let in_words = |it: &Change| {
            family == Family::Model || record.is_imported && it.place.range.is_empty()
        };
        let is_measured = family == Family::Code && !record.is_imported;
        let level = if traits.is_class_level { "class" } else { "method" };
        let is_estimated = is_complete && mutant.status == Status::Viable;
        MutantData {
            id: &mutant.id,
            changes: mutant.changes.iter().map(|it| change(it, files, in_words(it))).collect(),
            outcomes: suites.iter().map(|tests| outcome(mutant, tests)).collect(),
            remark: mutant.reason.as_deref(),
            level: is_measured.then_some(level),
            branch_points: is_measured.then_some(traits.branch_points),
            detectability: is_estimated.then_some(traits.detectability),
            cells: BASE64_STANDARD.encode(cells),
        }
    });
    FamilyData {
        name: family,
        mutated: scored.files().into_iter().map(|it| it.name).collect(),
        files,
        stops_at_first_kill: family == Family::Code && record.first_kills.is_some(),
        mutants: mutants.collect(),
    }
}

/// A status, or for a survivor its reason.
fn outcome(mutant: &Mutant, members: &[bool]) -> &'static str {
    match mutant.status {
        Status::Equivalent => "equivalent",
        Status::Unspecified => "unspecified",
        Status::Marked => "marked",
        Status::NotViable => "not viable",
        Status::Viable => {
            mutant.reason_to_survive(|test| members[test]).map_or("killed", Reason::words)
        }
    }
}

fn advice(reason: Reason) -> &'static str {
    match reason {
        Reason::NotReached => "No test runs this. Add one that does.",
        Reason::NeverInfected => {
            "Tests run this, but the change never makes a difference there. Try other values."
        }
        Reason::NeverSeen => {
            "The change makes a difference, and no test notices. Check what follows from it."
        }
        Reason::NotTracked => {
            "Tests run this, and none fails. Try other values, or check what follows from it."
        }
        Reason::NotRun => "A test that may kill it was not run.",
        Reason::HarnessError => "A test that may kill it could not be judged.",
    }
}

fn change<'a>(change: &'a Change, files: &[Text], in_words: bool) -> ChangeData<'a> {
    let Change { operator, place, old, new, function, .. } = change;
    let text = files.iter().find(|it| it.file == place.file).map_or("", |it| &it.text);
    let text = if in_words && place.range.is_empty() { "" } else { text };
    let is_in_line = |letter: &char| *letter != '\n' && *letter != '\r';
    let before = text.get(..place.range.start).unwrap_or_default().chars().rev();
    let before: Vec<_> = before.take_while(is_in_line).take(CONTEXT).collect();
    let after = text.get(place.range.end..).unwrap_or_default().chars();
    let cut = |text: &str| match text.char_indices().nth(CHANGE_KEPT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    };
    ChangeData {
        operator,
        file: &place.file,
        line: place.line,
        function,
        before: before.into_iter().rev().collect(),
        old: cut(old),
        new: cut(new),
        after: after.take_while(is_in_line).take(CONTEXT).collect(),
        in_words,
    }
}
