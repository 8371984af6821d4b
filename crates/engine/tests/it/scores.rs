use std::collections::BTreeSet;

use proptest::prelude::*;
use sneakpath_engine::{
    Budget, Cell, Criterion, Fate, Operator, Purpose, Scoring, Settings, Silent, StateSpace,
};
use sneakpath_model::Machine;

use crate::arbitrary::models;
use crate::brute_force;
use crate::support::{ATM, explore, generate, load, seeded};

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_fast_matrix_equals_naive_replay(text in models()) {
        let model = load(&text);
        let space = explore(&model);
        let walks = generate(&space, Criterion::Random).tests;
        let scoring = Scoring::new(&space, &[&walks], &Settings::default(), &Silent);
        for (row, mutant) in scoring.mutants.iter().enumerate() {
            let machine = Machine::patched(&model, mutant.patch.clone());
            for (column, test) in scoring.pool.iter().enumerate() {
                let step = match scoring.matrix.cell(row, column) {
                    Cell::Killed { step, .. } => Some(step as usize),
                    _ => None,
                };
                prop_assert_eq!(step, brute_force::killing_step(&model, &machine, test), "{}", mutant.describe(&model));
            }
        }
    }

    #[test]
    fn the_subsuming_mutants_are_the_minimal_rows(text in models()) {
        let model = load(&text);
        let Scoring { mutants, scores: sneakpath_engine::Scores { matrix, .. }, .. } = Scoring::new(&explore(&model), &[], &Settings::default(), &Silent);
        let row = |mutant| (0..matrix.tests()).filter(|&test| matrix.cell(mutant, test).is_kill()).collect();
        let rows: BTreeSet<BTreeSet<_>> = (0..mutants.len()).map(row).filter(|row: &BTreeSet<_>| !row.is_empty()).collect();
        let minimal = rows.iter().filter(|row| rows.iter().all(|other| other == *row || !other.is_subset(row)));
        let mut found: Vec<_> = matrix.subsuming().into_iter().map(row).collect();
        found.sort();
        prop_assert_eq!(found, minimal.cloned().collect::<Vec<_>>());
    }

    #[test]
    fn the_default_suite_leaves_no_killable_mutant(text in models()) {
        let model = load(&text);
        let space = explore(&model);
        let generated = generate(&space, Criterion::Default);
        let scoring = Scoring::new(&space, &[&generated.tests], &Settings::default(), &Silent);
        prop_assert_eq!(generated.coverage.tally().uncovered, 0);
        prop_assert!(scoring.survivors(0).all(|mutant| scoring.fates[mutant] == Fate::Unknown));
    }
}

#[test]
fn every_operator_has_mutants() {
    let model = load(
        &ATM.replace(", ready", ", ready(sum: 0..100)")
            .replace("emit ready", "emit ready(balance)"),
    );
    let scoring = Scoring::new(&explore(&model), &[], &Settings::default(), &Silent);
    let count =
        |operator| scoring.mutants.iter().filter(|mutant| mutant.operator == operator).count();
    assert!(Operator::ALL.iter().all(|&operator| count(operator) > 0));
    assert_eq!((count(Operator::Transfer), count(Operator::Missing)), (44, 11));
}

#[test]
fn leaving_a_range_is_no_kill() {
    let model = load("var n: 0..1 = 0\ninput a\noutput ok\nA -> A : a / n = 1; emit ok");
    let settings = Settings { operators: vec![Operator::Assignment], ..Settings::default() };
    let scoring = Scoring::new(&explore(&model), &[], &settings, &Silent);
    assert!(scoring.mutants.iter().any(|mutant| mutant.describe(&model).contains("n += 1")
        || mutant.describe(&model).contains("1 + 1")));
    assert_eq!(scoring.count(Fate::Equivalent), scoring.mutants.len());
}

#[test]
fn a_partial_exploration_proves_no_mutant_equivalent() {
    let model = load("var n: int = 0\ninput a\noutput ok\nA -> A : a [n >= 0] / n += 1; emit ok");
    let space = StateSpace::explore(&model, Purpose::Tests, Budget::new(100), &Silent);
    let settings = Settings { operators: vec![Operator::Guard], ..Settings::default() };
    let scoring = Scoring::new(&space, &[], &settings, &Silent);
    assert_eq!(scoring.count(Fate::Equivalent), 0);
    assert!(scoring.count(Fate::Unknown) > 0 && scoring.count(Fate::Killable) > 0);
}
