//! Mutation of code, in each language with its real compiler.

mod c;
mod go;
mod java;
mod javascript;
mod operators;
mod python;
mod rust;

use std::path::PathBuf;
use std::sync::Mutex;

use sneakpath_engine::{Cause, Cell};
use sneakpath_languages::{foreign_folders, frameworks, source_file, tool_caches};
use sneakpath_mutate::{
    CodeOperator, MutantResult, Mutants, Original, OwnLab, OwnSuite, OwnTests, Plan, ProbeKind,
};

use crate::project::Project;

pub const PLAN: Plan = Plan {
    workers: 1,
    is_isolated: false,
    records_calls: true,
    stops_at_kill: false,
    is_brief: false,
};

pub fn mutants(project: &Project, files: &[&str], operators: &[CodeOperator]) -> Mutants {
    let file = |name: &&str| {
        let text = std::fs::read_to_string(project.path(name)).unwrap();
        source_file(name.into(), text).unwrap()
    };
    let root = project.path("").canonicalize().unwrap();
    let files = Vec::from_iter(files.iter().map(file));
    let original =
        Original { root, foreign: foreign_folders(), writable: tool_caches(&files), overlay: None };
    Mutants::of(original, files, operators).unwrap()
}

fn own_suite(framework: &str, tests: PathBuf) -> OwnSuite {
    OwnSuite::InFrameworks(vec![(frameworks().find(|it| it.name() == framework).unwrap(), tests)])
}

/// A lab that takes the fast way.
pub fn open<'a>(tests: &'a OwnTests, mutants: &'a Mutants) -> OwnLab<'a> {
    let lab = OwnLab::open(tests, mutants, PLAN).unwrap_or_else(|why| panic!("{why}"));
    assert_eq!(lab.obstacle(), None);
    lab
}

/// The first mutant of a text that starts with `old`, whose replacement holds `new`.
pub fn place(mutants: &Mutants, old: &str, new: &str) -> usize {
    let is_it = |&mutant: &usize| {
        let change = mutants.changes_of(mutant).next().unwrap();
        mutants.files[0].text[change.range.clone()].starts_with(old)
            && change.replacement.contains(new)
    };
    (0..mutants.list.len()).find(is_it).unwrap_or_else(|| panic!("no mutant {old} to {new}"))
}

pub fn cells(outcome: &MutantResult) -> &[Cell] {
    let MutantResult::Row(cells) = outcome else { panic!("{outcome:?}") };
    cells
}

/// The statements and branches that the first test does not cover.
pub fn missed<'a>(lab: &OwnLab<'_>, mutants: &'a Mutants) -> Vec<(ProbeKind, &'a str)> {
    let coverage = lab.coverage();
    let missed = lab.probes().iter().enumerate().filter(|(number, probe)| {
        let is_hit = coverage.once.contains(number) || coverage.tests[0].hits(*number);
        !is_hit && !matches!(probe.kind, ProbeKind::Site { .. })
    });
    missed.map(|(_, at)| (at.kind, &mutants.files[0].text[at.range.clone()])).collect()
}

/// A row for each mutant: behind switches, or as plain edits under the project's own command.
pub fn matrix(tests: &OwnTests, mutants: &Mutants, is_isolated: bool) -> Vec<MutantResult> {
    let plan = Plan {
        workers: 1,
        is_isolated,
        records_calls: false,
        stops_at_kill: false,
        is_brief: false,
    };
    let lab = OwnLab::open(tests, mutants, plan).unwrap_or_else(|why| panic!("{why}"));
    assert_eq!(lab.obstacle(), None);
    let places = Vec::from_iter(0..lab.names().len());
    let wanted = Vec::from_iter((0..mutants.list.len()).map(|each| (each, places.clone())));
    let rows = Mutex::new(vec![None; wanted.len()]);
    let keep = |mutant: usize, _: &[usize], outcome| {
        rows.lock().unwrap()[mutant] = Some(outcome);
    };
    lab.run(lab.way(), &wanted, &keep).unwrap();
    rows.into_inner().unwrap().into_iter().map(Option::unwrap).collect()
}

/// One build gives each mutant the verdict that it has as a plain edit, and the same killers unless
/// it cuts a run short. Gives the rows of the one build.
pub fn assert_one_build_is_exact(tests: &OwnTests, mutants: &Mutants) -> Vec<MutantResult> {
    let kills = |outcome: &MutantResult| match outcome {
        MutantResult::NotViable(_) => None,
        MutantResult::Row(cells) => {
            assert!(!cells.contains(&Cell::NotRun) && !cells.contains(&Cell::HarnessError));
            Some(cells.iter().map(|cell| cell.is_kill()).collect::<Vec<_>>())
        }
    };
    let is_cut = |outcome: &MutantResult| {
        let is_cut =
            |cell: &Cell| matches!(cell, Cell::Killed { cause: Cause::Crash | Cause::Hang, .. });
        matches!(outcome, MutantResult::Row(cells) if cells.iter().any(is_cut))
    };
    let (shared, alone) = (matrix(tests, mutants, false), matrix(tests, mutants, true));
    assert!(shared.iter().filter_map(kills).flatten().any(|is_kill| is_kill));
    for (mutant, (shared, alone)) in shared.iter().zip(&alone).enumerate() {
        let changes: Vec<_> = mutants.changes_of(mutant).collect();
        let [one, other] = [shared, alone].map(|row| {
            kills(row).map(|kills| if is_cut(alone) { vec![kills.contains(&true)] } else { kills })
        });
        assert_eq!(one, other, "{changes:?}\n{shared:?}\n{alone:?}");
    }
    shared
}

/// The fixture keeps a count and a value, and its tests see the loss of either only when run afresh.
pub fn assert_no_state_passes_between_mutants(project: &Project, file: &str, harness: &OwnTests) {
    let mutants = mutants(project, &[file], &[CodeOperator::Std]);
    let rows = matrix(harness, &mutants, false);
    for (mutant, row) in rows.iter().enumerate() {
        let changes: Vec<_> = mutants.changes_of(mutant).collect();
        assert!(cells(row).iter().any(|cell| cell.is_kill()), "{changes:?}\n{row:?}");
    }
    assert!(rows.len() >= 2);
}
