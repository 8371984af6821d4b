use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_engine::{
    Criterion, Fate, Operator, Scoring, Settings, Silent, TransferCount, Walks,
};

use crate::support::{ATM, explore, load};

/// Complete, partial or ignoring; with states seen or not, some unreachable and some alike.
fn machine(rng: &mut ChaCha8Rng) -> String {
    let (states, inputs) = (rng.random_range(2..8), rng.random_range(1..4));
    let density = [1.0, 0.8, 0.6][rng.random_range(0..3)];
    let mut text = format!("input {}\noutput x, y\n", ["i0", "i1", "i2"][..inputs].join(", "));
    text += ["otherwise ignore\n", "otherwise impossible\n"][rng.random_range(0..2)];
    text += if rng.random_bool(0.15) { "observe state\n" } else { "" };
    // A page whose two states look the same.
    text += if rng.random_bool(0.1) {
        "state S0 { shows `main` }\nstate S1 as S0 { shows `main` }\n"
    } else {
        ""
    };
    for state in 0..states {
        for input in 0..inputs {
            if (state, input) != (0, 0) && !rng.random_bool(density) {
                continue;
            }
            let output = if rng.random_bool(0.8) { "x" } else { "y" };
            let target = rng.random_range(0..states);
            writeln!(text, "S{state} -> S{target} : i{input} / emit {output}").unwrap();
        }
    }
    text
}

#[test]
fn counting_equals_scoring_the_mutants_one_by_one() {
    let (mut equivalent, mut killed, mut alive) = (0, 0, 0);
    let mut unspecified = 0;
    for seed in 0..1500 {
        let text = machine(&mut ChaCha8Rng::seed_from_u64(seed));
        let model = load(&text);
        let space = explore(&model);
        let settings =
            Settings { operators: vec![Operator::Transfer], seed, ..Settings::default() };
        let suite = |criterion, tests, length| {
            let settings = Settings { walks: Walks { tests, length }, ..settings.clone() };
            sneakpath_engine::generate(&space, &[criterion], &settings, &[], &Silent).unwrap().tests
        };
        let tours = suite(Criterion::Transitions, 1, 1);
        let (long, short) = (suite(Criterion::Random, 1, 25), suite(Criterion::Random, 5, 4));
        let suites = [&tours[..], &long, &short, &[]];
        let counts = TransferCount::of(&space, &suites, &Silent).unwrap();
        let listed = Scoring::new(&space, &suites, &settings, &Silent);

        let fates = [Fate::Equivalent, Fate::Unspecified].map(|fate| listed.count(fate));
        assert_eq!([counts.equivalent, counts.unspecified], fates, "{text}");
        assert_eq!((counts.total, counts.unknown), (listed.mutants.len(), 0), "{text}");
        for one in 0..suites.len() {
            assert_eq!(counts.score(one), listed.score(one, |_| true), "{text}");
            for pair in (0..one).map(|other| [one, other]) {
                assert_eq!(counts.overlap(pair), listed.overlap(pair, |_| true), "{text}");
            }
        }
        let is_killed = |&mutant: &usize| (0..4).any(|suite| listed.kills(suite, mutant));
        assert_eq!(counts.killed_by_any, (0..counts.total).filter(is_killed).count(), "{text}");
        equivalent += counts.equivalent;
        killed += counts.killed_by_any;
        unspecified += counts.unspecified;
        alive += counts.score(0).of - counts.killed_by_any;
    }
    assert!(equivalent.min(killed).min(alive) > 1000, "{equivalent} {killed} {alive}");
    assert!(unspecified > 200, "{unspecified}");
}

#[test]
fn a_model_with_data_has_no_transfer_count() {
    assert_eq!(TransferCount::of(&explore(&load(ATM)), &[], &Silent), None);
}
