//! Scenarios, against the meaning of their patterns.

use std::collections::BTreeSet;

use proptest::prelude::*;
use sneakpath_engine::{Criterion, Test};
use sneakpath_model::{Machine, Model, Pattern, Stimulus};

use super::explore_for;
use crate::arbitrary::models_with_data;
use crate::brute_force::{all_stimuli, start, step};
use crate::support::{generate, load, seeded};

fn patterns() -> impl Strategy<Value = String> {
    let steps = prop::sample::select(&["a", "b", "b(6)", "c(1, 3)", "_"][..]);
    steps.prop_map(String::from).prop_recursive(3, 8, 2, |inner| {
        let repeat = prop::sample::select(&["*", "+", "?", "{2}", "{2,}", "{0,2}"][..]);
        prop_oneof![
            2 => (inner.clone(), inner.clone()).prop_map(|(p, q)| format!("({p}, {q})")),
            1 => (inner.clone(), inner.clone()).prop_map(|(p, q)| format!("({p} | {q})")),
            1 => (inner, repeat).prop_map(|(p, repeat)| format!("({p}){repeat}")),
        ]
    })
}

/// Where matches of a pattern lead, given where one step leads.
fn ends<P: Ord + Clone>(
    model: &Model,
    pattern: &Pattern,
    from: BTreeSet<P>,
    after: &impl Fn(&P, &Stimulus) -> Option<P>,
) -> BTreeSet<P> {
    let go = |from, pattern| ends(model, pattern, from, after);
    match pattern {
        Pattern::Sequence(parts) => parts.iter().fold(from, go),
        Pattern::Choice(parts) => parts.iter().flat_map(|part| go(from.clone(), part)).collect(),
        Pattern::Repeat { pattern, min, max } => {
            let mut all = (0..*min).fold(from, |from, _| go(from, pattern));
            for _ in *min..max.unwrap_or(u32::MAX) {
                let more = go(all.clone(), pattern);
                if more.is_subset(&all) {
                    break;
                }
                all.extend(more);
            }
            all
        }
        Pattern::Any | Pattern::Step(..) => {
            let mut stimuli = all_stimuli(model);
            if let Pattern::Step(input, args) = pattern {
                stimuli.retain(|it| {
                    it.input == *input && args.as_ref().is_none_or(|args| *args == it.args)
                });
            }
            from.iter().flat_map(|at| stimuli.iter().filter_map(|it| after(at, it))).collect()
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_scenario_is_covered_exactly_if_a_test_can_match_it(text in models_with_data(), pattern in patterns()) {
        let model = load(&format!("{text}scenario \"s\" = {pattern}"));
        let (machine, pattern) = (Machine::new(&model), &model.scenarios[0].pattern);
        let after = |(config, _): &(Vec<i64>, bool), stimulus: &Stimulus| {
            Some((step(&machine, config, stimulus)?.0, true))
        };
        let first = BTreeSet::from([(start(&machine), false)]);
        let is_feasible = ends(&model, pattern, first, &after).iter().any(|(_, moved)| *moved);

        let generated = generate(&explore_for(&model, Criterion::Scenarios), Criterion::Scenarios);
        let tally = generated.coverage.tally();
        prop_assert_eq!((tally.covered, tally.infeasible), (is_feasible.into(), (!is_feasible).into()));
        let is_match = |test: &Test| {
            let after = |&at: &usize, stimulus: &Stimulus| (test.steps.get(at) == Some(stimulus)).then_some(at + 1);
            ends(&model, pattern, BTreeSet::from([0]), &after).contains(&test.steps.len())
        };
        prop_assert_eq!(generated.tests.is_empty(), !is_feasible);
        prop_assert!(generated.tests.iter().all(is_match));
    }
}
