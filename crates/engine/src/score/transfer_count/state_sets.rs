//! Runs all transfer mutants of one transition along a suite at once.
//!
//! A mutant is named by its new target. Those that stand in the same state move as one set, until
//! that takes the mutated transition and each goes its own way.

use fixedbitset::FixedBitSet;

use super::table::{Move, Table};
use crate::suite::Test;

/// A suite as the model runs it.
pub(super) struct Trace {
    /// For each test, the inputs and the model's moves.
    tests: Vec<Vec<(u32, Move)>>,
    /// For each transition, the tests and steps that take it, in order.
    places: Vec<Vec<(u32, u32)>>,
}

impl Trace {
    pub fn new(table: &Table, suite: &[Test]) -> Self {
        let mut places = vec![Vec::new(); table.targets.len()];
        let mut tests = Vec::new();
        for (number, test) in (0..).zip(suite) {
            let (mut state, mut steps) = (table.start, Vec::new());
            for (step, stimulus) in (0..).zip(&test.steps) {
                let taken = table.column(stimulus.input.index())[state as usize];
                if !taken.is_possible() {
                    break;
                }
                if let Some(places) = places.get_mut(taken.transition as usize) {
                    places.push((number, step));
                }
                steps.push((stimulus.input.index() as u32, taken));
                state = taken.to;
            }
            tests.push(steps);
        }
        Self { tests, places }
    }
}

/// The mutants in one state, as a linked list, so that merging and killing cost nothing per mutant.
#[derive(Clone, Copy)]
struct StateSet {
    state: u32,
    first: u32,
    last: u32,
}

/// One worker's room, which it reuses.
pub(super) struct StateSets<'t> {
    table: &'t Table,
    sets: Vec<StateSet>,
    before: Vec<StateSet>,
    /// Those that were sent an impossible input, of which the rest of this test says nothing.
    lost: Vec<StateSet>,
    /// For each mutant, the next in its set.
    links: Vec<u32>,
    /// For each state, where its set is in `sets`. It is stale unless that set is in the state.
    seats: Vec<u32>,
}

impl<'t> StateSets<'t> {
    pub fn new(table: &'t Table) -> Self {
        let zeros = vec![0; table.states()];
        let (sets, before, lost) = Default::default();
        Self { table, sets, before, lost, links: zeros.clone(), seats: zeros }
    }

    /// Those of a transition's mutants that the suite leaves alive.
    pub fn survivors(
        &mut self,
        trace: &Trace,
        transition: u32,
        mutants: &FixedBitSet,
    ) -> FixedBitSet {
        let places = &trace.places[transition as usize];
        if places.is_empty() {
            return mutants.clone();
        }
        let single = |mutant| StateSet { state: 0, first: mutant as u32, last: mutant as u32 };
        self.sets.clear();
        self.sets.extend(mutants.ones().map(single));
        for places in places.chunk_by(|one, other| one.0 == other.0) {
            if self.sets.is_empty() {
                break;
            }
            self.run(&trace.tests[places[0].0 as usize], transition, places);
            self.sets.append(&mut self.lost);
        }
        let mut alive = FixedBitSet::with_capacity(mutants.len());
        for set in &self.sets {
            let next = |&at: &u32| (at != set.last).then(|| self.links[at as usize]);
            std::iter::successors(Some(set.first), next).for_each(|at| alive.insert(at as usize));
        }
        alive
    }

    /// Skips to the transition's next place whenever every living mutant is in step with the model.
    fn run(&mut self, test: &[(u32, Move)], transition: u32, places: &[(u32, u32)]) {
        let mut step = 0;
        for place in places.iter().map(|&(_, place)| place as usize) {
            if place < step {
                continue;
            }
            self.begin_step();
            for at in 0..self.before.len() {
                self.scatter(self.before[at], test[place].1);
            }
            step = place + 1;
            while step < test.len() && self.sets.iter().any(|it| it.state != test[step - 1].1.to) {
                self.advance(test[step], transition);
                step += 1;
            }
        }
    }

    fn begin_step(&mut self) {
        std::mem::swap(&mut self.sets, &mut self.before);
        self.sets.clear();
    }

    fn advance(&mut self, (input, expected): (u32, Move), transition: u32) {
        let table = self.table;
        let (column, colour) = (table.column(input as usize), table.colours[expected.to as usize]);
        self.begin_step();
        for at in 0..self.before.len() {
            let set = self.before[at];
            let own = column[set.state as usize];
            if own.output != expected.output {
                self.lost.extend(table.is_unspecified(own).then_some(set));
                continue;
            }
            if own.transition == transition {
                self.scatter(set, expected);
            } else if table.colours[own.to as usize] == colour {
                self.land(StateSet { state: own.to, ..set });
            }
        }
    }

    /// Takes the mutated transition, whose output is the expected one.
    #[inline]
    fn scatter(&mut self, set: StateSet, expected: Move) {
        let colours = &self.table.colours;
        let (colour, mut mutant) = (colours[expected.to as usize], set.first);
        loop {
            let next = self.links[mutant as usize];
            if colours[mutant as usize] == colour {
                self.land(StateSet { state: mutant, first: mutant, last: mutant });
            }
            if mutant == set.last {
                return;
            }
            mutant = next;
        }
    }

    #[inline]
    fn land(&mut self, set: StateSet) {
        let seat = &mut self.seats[set.state as usize];
        match self.sets.get_mut(*seat as usize) {
            Some(host) if host.state == set.state => {
                self.links[host.last as usize] = set.first;
                host.last = set.last;
            }
            _ => {
                *seat = self.sets.len() as u32;
                self.sets.push(set);
            }
        }
    }
}
