//! Mutation of code, in each language with its real compiler.

use std::path::Path;
use std::sync::Mutex;

use sneakpath_engine::Cell;
use sneakpath_run::Language;
use sneakpath_run::mutate::{CodeOperator, Harness, Lab, Mutants, Outcome, Plan, SourceFile};

use crate::project::Project;

pub fn mutants(project: &Project, files: &[&str], operators: &[CodeOperator]) -> Mutants {
    let file = |name: &&str| SourceFile {
        path: name.into(),
        language: Language::of(Path::new(name)).unwrap(),
        text: std::fs::read_to_string(project.path(name)).unwrap(),
    };
    let root = project.path("").canonicalize().unwrap();
    Mutants::of(root, files.iter().map(file).collect(), operators).unwrap()
}

/// A row for each mutant.
pub fn matrix<H: Harness>(
    harness: &H,
    mutants: &Mutants,
    is_isolated: bool,
    list: impl Fn(&H::Built) -> Result<Vec<H::Test>, String>,
) -> Vec<Outcome> {
    let plan = Plan { workers: 2, is_isolated, records_calls: false };
    let (lab, tests, baseline) = Lab::open(harness, mutants, plan, list).unwrap();
    let wanted: Vec<_> =
        (0..mutants.list.len()).map(|each| (each, Vec::from_iter(0..tests.len()))).collect();
    let rows = Mutex::new(vec![None; wanted.len()]);
    let keep = |mutant: usize, _: &[usize], outcome| {
        rows.lock().unwrap()[mutant] = Some(outcome);
        Ok(())
    };
    lab.run(&Vec::from_iter(&tests), &baseline, &wanted, &keep).unwrap();
    rows.into_inner().unwrap().into_iter().map(Option::unwrap).collect()
}

/// One build kills exactly what building each mutant alone does, and leaves no cell unknown.
/// Gives the rows of the one build.
pub fn assert_one_build_is_exact<H: Harness>(
    harness: &H,
    mutants: &Mutants,
    list: impl Fn(&H::Built) -> Result<Vec<H::Test>, String>,
) -> Vec<Outcome> {
    let kills = |outcome: &Outcome| match outcome {
        Outcome::NotViable(_) => None,
        Outcome::Row(cells) => {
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
