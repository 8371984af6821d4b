//! The complete methods against every machine within their bound.

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_engine::{
    Criterion, Generated, Settings, Silent, StateSpace, Test, TooLarge, coverage, generate,
};

use crate::support::{explore, load, seeded};

const METHODS: [Criterion; 4] = [Criterion::W, Criterion::Wp, Criterion::Hsi, Criterion::Complete];

/// For each state and input, the output and the target.
type Table = Vec<Vec<Option<(usize, usize)>>>;

/// Up to four states, often partial or not minimal. Without outputs, the target's name is seen.
fn machine(rng: &mut ChaCha8Rng, has_outputs: bool) -> (Table, String) {
    let (states, inputs) = (rng.random_range(1..=4), rng.random_range(2..=3));
    let defined = if rng.random_bool(0.6) { 1.0 } else { 0.75 };
    let mut text = format!("input {}\ninitial S0\n", ["i0", "i1", "i2"][..inputs].join(", "));
    text += if has_outputs { "output o0, o1\n" } else { "" };
    let mut table = vec![vec![None; inputs]; states];
    for (state, row) in table.iter_mut().enumerate() {
        for (input, entry) in row.iter_mut().enumerate() {
            if state + input == 0 || rng.random_bool(defined) {
                let (output, target) =
                    (usize::from(rng.random_bool(0.35)), rng.random_range(0..states));
                *entry = Some((if has_outputs { output } else { target }, target));
                let action = if has_outputs { format!(" / emit o{output}") } else { String::new() };
                text += &format!("S{state} -> S{target} : i{input}{action}\n");
            }
        }
    }
    (table, text)
}

/// Enumerates the machines that pass a suite, deciding each transition when a test first takes it.
struct Impostors<'a> {
    model: &'a Table,
    /// Each step with its expected output; nothing for a reset.
    steps: Vec<Option<(usize, usize)>>,
    most_states: usize,
    /// Whether an output is its target's name, and the start has none.
    shows_states: bool,
    table: Table,
    names: Vec<Option<usize>>,
}

impl Impostors<'_> {
    fn exist(model: &Table, tests: &[Test], most_states: usize, shows_states: bool) -> bool {
        let mut steps = Vec::new();
        let mut tests = tests.to_vec();
        tests.sort_by_key(|test| test.steps.len());
        for test in tests {
            let mut state = 0;
            steps.push(None);
            for input in test.steps.iter().map(|step| step.input.index()) {
                let output;
                (output, state) = model[state][input].unwrap();
                steps.push(Some((input, output)));
            }
        }
        let table = vec![vec![None; model[0].len()]; most_states];
        Impostors { model, steps, most_states, shows_states, table, names: vec![None] }.search(0, 0)
    }

    fn search(&mut self, first: usize, mut state: usize) -> bool {
        for at in first..self.steps.len() {
            let Some((input, output)) = self.steps[at] else {
                state = 0;
                continue;
            };
            match self.table[state][input] {
                Some((own, target)) if own == output => state = target,
                Some(_) => return false,
                None => return self.decide(at, state, input, output),
            }
        }
        self.differs()
    }

    fn decide(&mut self, at: usize, state: usize, input: usize, output: usize) -> bool {
        let (known, name) = (self.names.len(), self.shows_states.then_some(output));
        let found = (0..self.most_states.min(known + 1)).any(|target| {
            self.names.extend((target == known).then_some(name));
            self.table[state][input] = Some((output, target));
            self.names[target] == name && self.search(at + 1, target)
        });
        self.table[state][input] = None;
        self.names.truncate(known);
        found
    }

    /// A transition that no test takes could be given any output.
    fn differs(&self) -> bool {
        let mut pairs = vec![(0, 0)];
        for next in 0.. {
            let Some(&(own, theirs)) = pairs.get(next) else { break };
            for (expected, actual) in self.model[own].iter().zip(&self.table[theirs]) {
                match (expected, actual) {
                    (None, _) => {}
                    (Some((expected, own)), Some((actual, theirs))) if expected == actual => {
                        pairs
                            .extend((!pairs.contains(&(*own, *theirs))).then_some((*own, *theirs)));
                    }
                    _ => return true,
                }
            }
        }
        false
    }
}

fn with_extra(extra_states: usize) -> Settings {
    Settings { extra_states, ..Settings::default() }
}

fn make(
    space: &StateSpace<'_>,
    method: Criterion,
    extra_states: usize,
) -> Result<Generated, TooLarge> {
    generate(space, &[method], &with_extra(extra_states), &[], &Silent)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_other_machine_within_the_bound_passes(seed: u64, extra in 0..=1_usize) {
        let has_outputs = seed % 5 != 0;
        let (table, text) = machine(&mut ChaCha8Rng::seed_from_u64(seed), has_outputs);
        let model = load(&text);
        let space = explore(&model);
        for method in METHODS {
            let Generated { tests, coverage: claimed, .. } = make(&space, method, extra).unwrap();
            let checked = coverage(&space, &[method], &with_extra(extra), &[&tests], &Silent).unwrap();
            prop_assert_eq!(&checked[0].by_criterion, &claimed.by_criterion);
            let guarantee = claimed.guarantee.expect("the suite is said to be complete");
            let exist = Impostors::exist(&table, &tests, guarantee.states + extra, !has_outputs);
            prop_assert!(!exist, "{method} with {extra} extra:\n{text}");
        }
    }

    #[test]
    #[ignore = "slow"]
    fn the_checker_accepts_only_complete_suites(seed: u64, extra in 0..=1_usize) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (table, text) = machine(&mut rng, true);
        let model = load(&text);
        let space = explore(&model);
        let mut tests = make(&space, Criterion::Wp, extra).unwrap().tests;
        // Cut for as long as it accepts, to end at the edge of what it does.
        for _ in 0..60 {
            let mut shorter = tests.clone();
            let steps = &mut shorter[rng.random_range(0..tests.len())].steps;
            steps.truncate(rng.random_range(0..=steps.len()));
            let judged = coverage(&space, &[Criterion::Complete], &with_extra(extra), &[&shorter], &Silent);
            if let Some(guarantee) = &judged.unwrap()[0].guarantee {
                prop_assert!(!Impostors::exist(&table, &shorter, guarantee.states + extra, false), "{text}");
                tests = shorter;
            }
        }
    }
}

const TOGGLE: &str = "input a, b\noutput x, y\ninitial A\n\
    A -> B : a / emit x\nB -> A : a / emit y\nA -> A : b / emit x\nB -> B : b / emit x\n";

#[test]
fn the_enumeration_finds_what_a_weaker_suite_lets_through() {
    let table = vec![vec![Some((0, 1)), Some((0, 0))], vec![Some((1, 0)), Some((0, 1))]];
    let model = load(TOGGLE);
    let space = explore(&model);
    assert!(Impostors::exist(
        &table,
        &make(&space, Criterion::Transitions, 0).unwrap().tests,
        3,
        false
    ));
    assert!(Impostors::exist(
        &table,
        &make(&space, Criterion::Complete, 0).unwrap().tests,
        4,
        false
    ));
    assert!(!Impostors::exist(
        &table,
        &make(&space, Criterion::Complete, 2).unwrap().tests,
        4,
        false
    ));
}

#[test]
fn data_is_unfolded_and_minimised() {
    let model = load(
        "var n: 0..11 = 0\ninput tick\noutput third\ninitial S\n\
         S -> S : tick [n % 3 == 2] / n = (n + 1) % 12; emit third\nS -> S : tick [else] / n += 1\n",
    );
    let guarantee = make(&explore(&model), Criterion::Complete, 0).unwrap().coverage.guarantee;
    assert_eq!(guarantee.unwrap().states, 3);
}

#[test]
fn a_suite_past_the_limit_is_refused_with_its_size() {
    let model = load(TOGGLE);
    let refusal = make(&explore(&model), Criterion::Wp, 30).err().unwrap();
    assert!(matches!(refusal, TooLarge::Suite { steps, .. } if steps > 3e9), "{refusal}");

    let model = load(
        "var n: int = 0\ninput up\noutput now(n: int)\ninitial S\nS -> S : up / n += 1; emit now(n)\n",
    );
    assert!(matches!(make(&explore(&model), Criterion::W, 0), Err(TooLarge::Unfolding(_))));
}
