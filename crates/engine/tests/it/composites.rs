//! Proofs about models with optional values, records, maps, timers and handles, against brute force.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use sneakpath_engine::{Budget, Criterion, Fate, Purpose, Scoring, Settings, Silent, StateSpace};
use sneakpath_model::{Machine, Model};

use crate::brute_force::{self, Product};
use crate::support::{explore, generate, load, seeded};

const EXPIRING: &str = include_str!("../../../../examples/expiring/expiring.sneak");

/// Each is declarations, guards, and actions that meet no error after their own guard.
type Family = (&'static str, &'static [&'static str], &'static [(&'static str, &'static str)]);

const FAMILIES: [Family; 3] = [
    (
        "record E { n: 0..1, on: bool }\nvar m: map(0..1, E, 2) = {}\nvar o: 0..1? = none\n\
         input a(k: 0..1): 0..1?, b(k: 0..1, p: 0..1?): 0..1?, c(k: 0..1): 0..1?",
        &["true", "k in m", "!(k in m)", "o == none", "o == k", "len(m) < 2", "k in m && m[k].on"],
        &[
            ("true", "m[k] = E(k, false); return none"),
            ("true", "m -= {k}; return o"),
            ("true", "o = k; return none"),
            ("o != none", "m[o] = E(1, true); o = none; return k"),
            ("k in m", "m[k].on = !m[k].on; return none"),
            ("k in m", "return m[k].n"),
        ],
    ),
    (
        "handle H(2)\nvar live: set(H, 2) = {}\nvar kept: H? = none\n\
         input a: H?, b(h: H): H?, c(p: H?): H?",
        &["true", "kept == none", "len(live) < 2", "len(live) > 0"],
        &[
            ("true", "let made = new H; live += {made}; return made"),
            ("true", "kept = new H; return none"),
            ("true", "return kept"),
            ("kept != none", "live -= {kept}; kept = none; return none"),
            ("len(live) > 0", "kept = live[0]; return none"),
        ],
    ),
    (
        "var m: map(0..1, timer, 2) = {}\nvar t: timer = 0\noutput end\n\
         input a(k: 0..1): bool, b(k: 0..1): bool, c(k: 0..1): bool\n\
         B -> A [t == 1] / emit end",
        &["true", "t > 0", "t < 2", "k in m && m[k] > 0", "k in m && m[k] == t"],
        &[
            ("true", "m[k] = 2; return true"),
            ("true", "t = 3; return false"),
            ("true", "m -= {k}; return t == 0"),
            ("k in m", "return m[k] > 0"),
        ],
    ),
];

fn models() -> impl Strategy<Value = String> {
    select(&FAMILIES[..]).prop_flat_map(|(declarations, guards, actions)| {
        let state = || select(&["A", "B"][..]);
        let transition =
            (state(), state(), select(&["a", "b", "c"][..]), select(guards), select(actions));
        prop::collection::vec(transition, 3..6).prop_map(move |transitions| {
            let lines = transitions.into_iter().map(|(from, to, input, guard, (needs, action))| {
                // The parameters that only one input has.
                let (guard, action) = match (input, declarations.starts_with("handle")) {
                    ("b", true) => {
                        (format!("{guard} && (h in live || kept == h)"), action.to_owned())
                    }
                    ("c", true) => (format!("{guard} && p != kept"), action.to_owned()),
                    ("b", false) => (guard.to_owned(), action.replace("o = k", "o = p")),
                    _ => (guard.to_owned(), action.to_owned()),
                };
                format!("{from} -> {to} : {input} [{needs} && {guard}] / {action}\n")
            });
            format!(
                "state A, B\ninitial A\npriority first\n{declarations}\n{}",
                String::from_iter(lines)
            )
        })
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn derived_arguments_and_waits_reach_what_all_reach(text in models()) {
        let model = load(&text);
        let (space, (configs, _)) = (explore(&model), brute_force::reachable(&model));
        prop_assert!(space.is_exhaustive() && space.faults().is_empty());
        prop_assert_eq!(space.len(), configs.len());
        prop_assert!(configs.iter().all(|config| space.route_to(config).is_some()));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_mutant_is_equivalent_or_killable_only_if_the_whole_product_says_so(text in models()) {
        let model = load(&text);
        let scoring = Scoring::new(&explore(&model), &[], &Settings::default(), &Silent);
        for (mutant, fate) in scoring.mutants.iter().zip(&scoring.fates) {
            let truth = brute_force::product(&model, &Machine::patched(&model, mutant.patch.clone()));
            let agrees = match truth {
                Product::KilledIn(_) => *fate == Fate::Killable,
                Product::Equivalent => *fate == Fate::Equivalent,
                Product::Unspecified => *fate == Fate::Unspecified,
                Product::Endless => true,
            };
            prop_assert!(agrees, "{}: {truth:?}, not {fate:?}", mutant.describe(&model));
        }
    }
}

/// Actions on keys, of which some treat all alike, and some do not in ways that are easy to miss.
fn models_with_keys() -> impl Strategy<Value = String> {
    const DECLARATIONS: &str = "type K = 0..3\nvar m: map(K, K, 2) = {}\nvar o: K? = none\n\
        var xs: list(K, 2) = []\nvar low: 0..2? = none\nfn same(x: K): K = x\nfn top(x: K): bool = x > 2\n\
        input a(k: K, v: K), b(k: K, v: K)\nstate A, B, C\ninitial A\npriority first\n";
    let even = select(
        &[
            "true",
            "k in m",
            "!(k in m)",
            "k != v",
            "o == k",
            "k in xs",
            "len(m) == 2",
            "k in m && m[k] == v",
            "o != none && !(o in m) && o != k && !(k in m)",
        ][..],
    );
    let uneven = select(
        &[
            "k == 3",
            "top(v)",
            "k > v",
            "len(m) > 0 && to_list(m)[0] != k && k in m",
            "k == len(m) + 2",
            "o == 3",
            "m == {3: 2}",
        ][..],
    );
    let even_action = select(
        &[
            "m[k] = v",
            "m[same(k)] = k",
            "m -= {k}",
            "o = k",
            "o = m[k]",
            "xs += [v]",
            "for x in xs { m -= {x} }",
            "let x = k; o = x",
        ][..],
    );
    let uneven_action = select(&["low = k", "for x in m { o = x }", "o = xs[k]", "m[3] = v"][..]);
    let (guard, action) =
        (prop_oneof![8 => even, 1 => uneven], prop_oneof![12 => even_action, 1 => uneven_action]);
    let state = || select(&["A", "A", "B", "C"][..]);
    let line = (state(), state(), select(&["a", "b"][..]), guard, action).prop_map(
        |(from, to, input, guard, action)| {
            format!("{from} -> {to} : {input} [{guard}] / {action}\n")
        },
    );
    prop::collection::vec(line, 3..7).prop_map(|lines| format!("{DECLARATIONS}{}", lines.concat()))
}

fn check(model: &Model) -> StateSpace<'_> {
    StateSpace::explore(model, Purpose::Check, Budget::default(), &Silent)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn one_new_key_finds_the_errors_and_the_dead_code_that_all_keys_find(text in models_with_keys()) {
        let model = load(&text);
        let (reduced, whole) = (check(&model), explore(&model));
        prop_assert_eq!(whole.len(), brute_force::reachable(&model).0.len());
        let verdict = |space: &StateSpace<'_>| {
            let errors = space.faults().iter().map(|it| (it.fault.span, it.trace.len()));
            let findings = sneakpath_engine::findings(space).into_iter().map(|it| it.diagnostic.span);
            (BTreeSet::from_iter(errors), BTreeSet::from_iter(findings))
        };
        prop_assert_eq!(verdict(&reduced), verdict(&whole));
    }
}

#[test]
fn a_map_with_any_keys_is_checked_in_full_but_its_tests_claim_no_proof() {
    let model = load(
        "var m: map(int, 0..9999, 3) = {}\ninput put(k: int, v: 0..9999), get(k: int): 0..9999?, drop(k: int)\n\
         A : put [k in m || len(m) < 3] / m[k] = v\nA : get / return k in m ? m[k] : none\nA : drop / m -= {k}",
    );
    let (checked, explored) = (check(&model), explore(&model));
    assert!(checked.is_exhaustive() && checked.len() < 500, "{}", checked.len());
    assert!(!explored.is_exhaustive() && explored.len() == checked.len());
    assert_eq!(generate(&explored, Criterion::Transitions).coverage.tally().covered, 3);
}

#[test]
fn timers_that_start_at_different_moments_keep_the_space_small_and_leave_no_goal_open() {
    let model = load(EXPIRING);
    let space = explore(&model);
    assert!(space.len() < 1000 && !space.is_exhaustive(), "{}", space.len());
    let tally = generate(&space, Criterion::Default).coverage.tally();
    assert_eq!((tally.infeasible, tally.unknown), (2, 0));
}

proptest! {
    #![proptest_config(seeded(25))]

    /// With no eventless transition, a timer may be taken to have any value.
    #[test]
    fn a_proof_that_passes_over_waits_holds_for_all_of_them(
        text in models().prop_filter("timers", |it| it.contains("timer") && !it.contains("== t]")),
    ) {
        let text = text.replace("B -> A [t == 1] / emit end", "").replace("t = 3", "t = 18");
        let model = load(&text);
        let scoring = Scoring::new(&explore(&model), &[], &Settings::default(), &Silent);
        for (mutant, fate) in scoring.mutants.iter().zip(&scoring.fates) {
            if matches!(fate, Fate::Equivalent | Fate::Unspecified) {
                let truth = brute_force::product(&model, &Machine::patched(&model, mutant.patch.clone()));
                prop_assert!(!matches!(truth, Product::KilledIn(_)), "{}", mutant.describe(&model));
            }
        }
    }
}

#[test]
fn a_test_waits_until_a_long_timer_meets_a_variable() {
    let model = load(
        "var left: timer = 0\nvar margin: int = 0\ninput grant, is_late: bool\noutput renew\ninitial A\n\
         A -> B : grant / left = 30min; margin = 1s\nB -> A [left <= margin] / emit renew\n\
         B : is_late [left < 9 * margin] / return true\nB : is_late [else] / return false",
    );
    let tests = generate(&explore(&model), Criterion::Default).tests;
    let steps = tests.iter().flat_map(|test| {
        test.steps.iter().scan(0, |now, step| {
            *now = if step.input == model.input_named("grant").unwrap() { 0 } else { *now };
            *now += if Some(step.input) == model.wait { step.args[0] } else { 0 };
            Some(*now)
        })
    });
    let moments = BTreeSet::from_iter(steps);
    assert!(moments.is_superset(&[1_791_000, 1_791_001, 1_798_999].into()), "{moments:?}");
}

#[test]
fn members_are_sent_at_any_depth() {
    for (ty, goals) in [("C?", 4), ("R", 6), ("list(R?, 2)", 6), ("map(C, bool, 2)", 6)] {
        let model = load(&format!(
            "enum C {{ red, green, blue, cyan }}\nrecord R {{ n: 0..9, c: C, on: bool? }}\n\
             input take(x: {ty})\nA : take"
        ));
        let tally = generate(&explore(&model), Criterion::Members).coverage.tally();
        assert_eq!((tally.covered, tally.total()), (goals, goals), "{ty}");
    }
}

#[test]
fn none_a_missing_key_and_a_full_map_are_errors_with_their_traces() {
    let declarations = "var m: map(0..2, bool, 2) = {}\nvar o: 0..2? = none\ninput go(k: 0..2)\n";
    for (action, message, trace) in [
        ("m[k] = o < 1", "this is `none`, but a value is needed", "go(0)"),
        ("m[k] = !m[k]", "the map has no key 0", "go(0)"),
        ("m[k] = true", "it becomes {0: true, 1: true, 2: true}", "go(0), go(1), go(2)"),
    ] {
        let model = load(&format!("{declarations}A : go / {action}"));
        let space = explore(&model);
        let found = &space.faults()[0];
        assert!(found.fault.diagnostic(&model).message.ends_with(message), "{action}");
        assert_eq!(model.show_steps(&found.trace), trace);
    }
}
