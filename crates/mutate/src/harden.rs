//! The search for short tests that kill mutants of code, with the model as oracle.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

use sneakpath_engine::{CandidateTests, Cause, Cell, Progress, Test};

use crate::change::Level;
use crate::harness::{LabError, MutantResult};
use crate::lab::Lab;

/// Each round has to start the program again, so they grow quickly.
const FIRST_ROUND_STEPS: usize = 1000;
const GROWTH: usize = 4;
/// Once the sweeps are over, the search ends after this many rounds with no kill.
const FRUITLESS_ROUNDS: usize = 2;
const LONGEST_ROUND_STEPS: usize = 32_000;
/// Tests on two instances go step by step, so only mutants of declarations get them.
const PAIRED_STEPS: usize = 3000;
const LEADS_PER_MUTANT: usize = 3;
const SHRINKING_ROUNDS: usize = 5;
/// A shrunk test kills fewer mutants than its original, so the others get further turns.
const SHRINKING_PASSES: usize = 2;

/// For each mutant, a cell for each test that it was given.
type Rows = BTreeMap<usize, Vec<(usize, Cell)>>;

/// A search for tests that kill the mutants which a suite left alive.
pub struct Hardening<'a> {
    pub lab: &'a Lab<'a>,
    pub candidates: CandidateTests<'a>,
    /// The steps that mutants may run in the search, all together.
    pub budget: usize,
    pub progress: &'a dyn Progress,
}

impl Hardening<'_> {
    /// New tests, each with the survivors that it is kept for.
    pub fn run(&mut self, survivors: &[usize]) -> Result<Vec<(Test, Vec<usize>)>, LabError> {
        let mut killers = self.search(survivors)?;
        let found: Vec<_> = killers.keys().copied().collect();
        self.progress.begin("shrinking", Some(found.len() as u64));
        let (mut pool, mut kills) = (Vec::new(), BTreeMap::<usize, Vec<(usize, usize)>>::new());
        for pass in 1..=SHRINKING_PASSES + 1 {
            // Mutants that were killed at the same step of the same test mostly need the same.
            let mut chosen: Vec<(usize, Test)> = Vec::new();
            for (&mutant, test) in &killers {
                if chosen.iter().all(|(_, other)| other != test) {
                    chosen.push((mutant, test.clone()));
                }
            }
            if pass <= SHRINKING_PASSES {
                self.shrink(&mut chosen)?;
            }
            let tests: Vec<_> = chosen.into_iter().map(|(_, test)| test).collect();
            for (mutant, row) in self.rows(&tests, &all_against(&found, &tests))? {
                for (test, length) in kills_in(&row, &tests) {
                    kills.entry(mutant).or_default().push((pool.len() + test, length));
                    self.progress.advance(killers.remove(&mutant).is_some().into());
                }
            }
            pool.extend(tests);
        }
        Ok(cover(&pool, kills))
    }

    /// For each mutant that some candidate kills, the shortest that does.
    fn search(&mut self, survivors: &[usize]) -> Result<BTreeMap<usize, Test>, LabError> {
        self.progress.begin("searching for killing tests", Some(self.budget as u64));
        let (mut alive, mut killers) = (survivors.to_vec(), BTreeMap::new());
        let (mut leads, mut size, mut left) = (Vec::new(), FIRST_ROUND_STEPS, self.budget);
        let mut fruitless = 0;
        while !alive.is_empty() && left > 0 && fruitless < FRUITLESS_ROUNDS {
            // The unmutated code runs each candidate too, twice.
            let steps = size.min(left / (alive.len() + 2)).max(FIRST_ROUND_STEPS / 4);
            let mut tests = self.candidates.sweep(steps / 2);
            let (is_swept, before) = (tests.is_empty(), alive.len());
            tests.extend(self.candidates.variations(&leads, steps / 4));
            let spent: usize = tests.iter().map(Test::cost).sum();
            tests.extend(self.candidates.walks(steps.saturating_sub(spent)));
            let cost = steps * (alive.len() + 2);
            self.progress.advance(cost.min(left) as u64);
            (left, size) = (left.saturating_sub(cost), (GROWTH * size).min(LONGEST_ROUND_STEPS));

            leads.clear();
            for (mutant, row) in self.rows(&tests, &all_against(&alive, &tests))? {
                killers.extend(shortest_killer(&row, &tests).map(|test| (mutant, test)));
                if !killers.contains_key(&mutant) {
                    leads.extend(leads_in(&row).map(|test| tests[test].clone()));
                }
            }
            alive.retain(|mutant| !killers.contains_key(mutant));
            fruitless = if is_swept && alive.len() == before { fruitless + 1 } else { 0 };
        }

        alive.retain(|&mutant| {
            self.lab.mutants.changes_of(mutant).any(|change| change.level == Level::Class)
        });
        let tests = self.candidates.pairs(PAIRED_STEPS);
        // A program that is meant to exist only once fails these unmutated, which is no fault.
        for (mutant, row) in self.rows(&tests, &all_against(&alive, &tests)).unwrap_or_default() {
            killers.extend(shortest_killer(&row, &tests).map(|test| (mutant, test)));
        }
        Ok(killers)
    }

    /// All mutants shrink side by side, since each round has to start the program.
    fn shrink(&mut self, chosen: &mut [(usize, Test)]) -> Result<(), LabError> {
        let mut moving: BTreeSet<_> = chosen.iter().map(|&(mutant, _)| mutant).collect();
        for _ in 0..SHRINKING_ROUNDS {
            let (mut tests, mut wanted) = (Vec::new(), Vec::new());
            for (mutant, test) in chosen.iter().filter(|(mutant, _)| moving.contains(mutant)) {
                let first = tests.len();
                tests.extend(self.candidates.shrinks(test));
                wanted.push((*mutant, Vec::from_iter(first..tests.len())));
            }
            let rows = self.rows(&tests, &wanted)?;
            moving.clear();
            for (mutant, test) in chosen.iter_mut() {
                if let Some(shorter) = rows.get(mutant).and_then(|row| shortest_killer(row, &tests))
                {
                    *test = shorter;
                    moving.insert(*mutant);
                }
            }
        }
        Ok(())
    }

    fn rows(&self, tests: &[Test], wanted: &[(usize, Vec<usize>)]) -> Result<Rows, LabError> {
        let rows = Mutex::new(Rows::new());
        if !tests.is_empty() && !wanted.is_empty() {
            let tests = Vec::from_iter(tests);
            let baseline = self.lab.baseline(&tests).map_err(|error| match error {
                LabError::FailingTest { place, .. } | LabError::FlakyTest { place, .. } => {
                    LabError::Discovery(tests[place].clone().into())
                }
                other => other,
            })?;
            self.lab.run(&tests, &baseline, wanted, &|mutant, places, outcome| {
                if let MutantResult::Row(cells) = outcome {
                    let row = places.iter().copied().zip(cells).collect();
                    rows.lock().unwrap_or_else(PoisonError::into_inner).insert(mutant, row);
                }
            })?;
        }
        Ok(rows.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

fn all_against(mutants: &[usize], tests: &[Test]) -> Vec<(usize, Vec<usize>)> {
    mutants.iter().map(|&mutant| (mutant, Vec::from_iter(0..tests.len()))).collect()
}

/// Each killing test, with the number of its steps that it takes.
fn kills_in(row: &[(usize, Cell)], tests: &[Test]) -> impl Iterator<Item = (usize, usize)> {
    row.iter().filter_map(|&(test, cell)| match cell {
        // The process may have ended before it could tell the step.
        Cell::Killed { cause: Cause::Crash | Cause::Hang, .. } => {
            Some((test, tests[test].steps.len()))
        }
        Cell::Killed { step, .. } => Some((test, step as usize + 1)),
        _ => None,
    })
}

fn shortest_killer(row: &[(usize, Cell)], tests: &[Test]) -> Option<Test> {
    kills_in(row, tests).map(|(test, length)| tests[test].prefix(length)).min_by_key(Test::cost)
}

/// The tests that came nearest: those that infected the mutant's state, or else reached it.
fn leads_in(row: &[(usize, Cell)]) -> impl Iterator<Item = usize> {
    let with =
        |wanted: Cell| row.iter().filter(move |&&(_, cell)| cell == wanted).map(|&(test, _)| test);
    with(Cell::Unseen)
        .chain(with(Cell::Passed))
        .chain(with(Cell::Uninfected))
        .take(LEADS_PER_MUTANT)
}

/// Takes the test with most new kills for each step, until all are made, and then drops those that
/// later ones made needless. Unlike `Choice::least_cover`, it cuts each test after its last own kill,
/// and gives the most useful first.
fn cover(pool: &[Test], kills: BTreeMap<usize, Vec<(usize, usize)>>) -> Vec<(Test, Vec<usize>)> {
    let mut victims = vec![BTreeMap::new(); pool.len()];
    for (&mutant, tests) in &kills {
        for &(test, length) in tests {
            victims[test].insert(mutant, length);
        }
    }
    let (mut open, mut taken) = (BTreeSet::from_iter(kills.into_keys()), Vec::new());
    while !open.is_empty() {
        let worth = |test: usize| {
            victims[test].keys().filter(|mutant| open.contains(mutant)).count() as f64
                / (pool[test].cost() + 1) as f64
        };
        let best = (0..pool.len())
            .max_by(|&one, &other| worth(one).total_cmp(&worth(other)))
            .expect("each mutant has a killer");
        open.retain(|mutant| !victims[best].contains_key(mutant));
        taken.push(best);
    }
    let (mut kept, mut made) = (Vec::new(), BTreeSet::new());
    for (at, &test) in taken.iter().enumerate() {
        let is_own = |mutant: &usize| {
            !made.contains(mutant)
                && taken[at + 1..].iter().all(|&later| !victims[later].contains_key(mutant))
        };
        let own: Vec<_> = victims[test].keys().copied().filter(is_own).collect();
        if let Some(length) = own.iter().map(|mutant| victims[test][mutant]).max() {
            let new = victims[test]
                .iter()
                .filter(|&(&mutant, &needs)| needs <= length && made.insert(mutant));
            kept.push((pool[test].prefix(length), new.map(|(&mutant, _)| mutant).collect()));
        }
    }
    kept
}
