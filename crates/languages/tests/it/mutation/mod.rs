//! Mutation of code, in each language with its real compiler.

mod c;
mod java;
mod javascript;
mod operators;
mod python;
mod rust;

use std::path::PathBuf;
use std::sync::Mutex;

use sneakpath_engine::Cell;
use sneakpath_languages::{foreign_folders, frameworks, source_file};
use sneakpath_mutate::{
    Baseline, BuiltTests, CodeOperator, Harness, HarnessError, Lab, MutantResult, Mutants,
    OwnSuite, OwnTests, Plan, ProbeKind,
};

use crate::project::Project;

pub const PLAN: Plan = Plan { workers: 1, is_isolated: false, records_calls: true };

pub fn mutants(project: &Project, files: &[&str], operators: &[CodeOperator]) -> Mutants {
    let file = |name: &&str| {
        let text = std::fs::read_to_string(project.path(name)).unwrap();
        source_file(name.into(), text).unwrap()
    };
    let root = project.path("").canonicalize().unwrap();
    Mutants::of(root, foreign_folders(), files.iter().map(file).collect(), operators).unwrap()
}

/// In the framework that claims files with this extension.
fn own_suite(extension: &str, tests: PathBuf) -> OwnSuite {
    let sample = tests.with_extension(extension);
    OwnSuite::InFramework(frameworks().find(|it| it.claims(&sample)).unwrap(), tests)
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
pub fn missed<'a, H: Harness>(
    lab: &Lab<'_, H>,
    baseline: &Baseline,
    mutants: &'a Mutants,
) -> Vec<(ProbeKind, &'a str)> {
    let missed = lab.probes().iter().enumerate().filter(|(number, probe)| {
        let is_hit = baseline.once.contains(number) || baseline.tests[0].hits(*number);
        !is_hit && !matches!(probe.kind, ProbeKind::Site { .. })
    });
    missed.map(|(_, at)| (at.kind, &mutants.files[0].text[at.range.clone()])).collect()
}

/// A row for each mutant.
pub fn matrix<H: Harness>(
    harness: &H,
    mutants: &Mutants,
    is_isolated: bool,
    list: impl Fn(&H::Built) -> Result<Vec<H::Test>, HarnessError>,
) -> Vec<MutantResult> {
    let plan = Plan { workers: 2, is_isolated, records_calls: false };
    let (lab, tests, baseline) = Lab::open(harness, mutants, plan, list).unwrap();
    let wanted: Vec<_> =
        (0..mutants.list.len()).map(|each| (each, Vec::from_iter(0..tests.len()))).collect();
    let rows = Mutex::new(vec![None; wanted.len()]);
    let keep = |mutant: usize, _: &[usize], outcome| {
        rows.lock().unwrap()[mutant] = Some(outcome);
    };
    lab.run(&Vec::from_iter(&tests), &baseline, &wanted, &keep).unwrap();
    rows.into_inner().unwrap().into_iter().map(Option::unwrap).collect()
}

/// One build kills exactly what building each mutant alone does, and leaves no cell unknown.
/// Gives the rows of the one build.
pub fn assert_one_build_is_exact<H: Harness>(
    harness: &H,
    mutants: &Mutants,
    list: impl Fn(&H::Built) -> Result<Vec<H::Test>, HarnessError>,
) -> Vec<MutantResult> {
    let kills = |outcome: &MutantResult| match outcome {
        MutantResult::NotViable(_) => None,
        MutantResult::Row(cells) => {
            assert!(!cells.contains(&Cell::NotRun) && !cells.contains(&Cell::HarnessError));
            Some(cells.iter().map(|cell| cell.is_kill()).collect::<Vec<_>>())
        }
    };
    let (shared, alone) =
        (matrix(harness, mutants, false, &list), matrix(harness, mutants, true, &list));
    assert!(shared.iter().filter_map(kills).flatten().any(|is_kill| is_kill));
    for (mutant, (shared, alone)) in shared.iter().zip(&alone).enumerate() {
        let changes: Vec<_> = mutants.changes_of(mutant).collect();
        assert_eq!(kills(shared), kills(alone), "{changes:?}\n{shared:?}\n{alone:?}");
    }
    shared
}

/// The fixture keeps a count and a value, and its tests see the loss of either only when run afresh.
pub fn assert_no_state_passes_between_mutants(project: &Project, file: &str, harness: &OwnTests) {
    let mutants = mutants(project, &[file], &[CodeOperator::Std]);
    let rows = matrix(harness, &mutants, false, BuiltTests::list);
    for (mutant, row) in rows.iter().enumerate() {
        let changes: Vec<_> = mutants.changes_of(mutant).collect();
        assert!(cells(row).iter().any(|cell| cell.is_kill()), "{changes:?}\n{row:?}");
    }
    assert!(rows.len() >= 2);
}
