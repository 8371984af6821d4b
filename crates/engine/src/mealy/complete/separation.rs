//! For each pair of states, the length of a shortest word that tells them apart.

use std::collections::VecDeque;

use fixedbitset::{Block, FixedBitSet};

use super::mealy::{Mealy, State, Word};

const NEVER: u16 = u16::MAX;

pub(super) struct Separation {
    states: usize,
    lengths: Vec<u16>,
}

impl Separation {
    /// Most pairs differ at once, so the search backwards starts from those that take two inputs.
    pub fn of(mealy: &Mealy) -> Self {
        let mut table = Self::at_once(mealy);
        let mut queue = VecDeque::new();
        let mut alike = 0_usize;
        for one in mealy.states() {
            for other in mealy.states().take(one.index()) {
                if table.length(one, other).is_some() {
                    continue;
                }
                let after =
                    |input| table.length(mealy.step(one, input)?.to, mealy.step(other, input)?.to);
                if mealy.inputs().any(|input| after(input) == Some(1)) {
                    table.set(one, other, 2);
                    queue.push_back((one, other));
                } else {
                    alike += 1;
                }
            }
        }
        let mut sources = vec![Vec::new(); mealy.slots()];
        for (from, input) in mealy.exits() {
            sources[mealy.slot(mealy.target(from, input), input)].push(from);
        }
        while let Some((one, other)) = queue.pop_front().filter(|_| alike > 0) {
            let length = table.lengths[table.slot(one, other)].saturating_add(1);
            for input in mealy.inputs() {
                for &before in &sources[mealy.slot(one, input)] {
                    for &other_before in &sources[mealy.slot(other, input)] {
                        if length != NEVER && table.length(before, other_before).is_none() {
                            table.set(before, other_before, length);
                            queue.push_back((before, other_before));
                            alike -= 1;
                        }
                    }
                }
            }
        }
        table
    }

    /// With only the pairs that differ in colour or on one input.
    fn at_once(mealy: &Mealy) -> Self {
        let mut differ = vec![FixedBitSet::with_capacity(mealy.len()); mealy.len()];
        for input in mealy.inputs() {
            mealy.tell_apart(mealy.states(), &[input], |state, _, others| {
                differ[state.index()].union_with(others);
            });
        }
        let mut lengths = Vec::with_capacity(mealy.len().pow(2));
        for (one, differ) in mealy.states().zip(differ) {
            lengths.extend(mealy.states().map(|other| match differ.contains(other.index()) {
                _ if mealy.colour(one) != mealy.colour(other) => 0,
                true => 1,
                false => NEVER,
            }));
        }
        Self { states: mealy.len(), lengths }
    }

    #[inline]
    fn slot(&self, one: State, other: State) -> usize {
        one.index() * self.states + other.index()
    }

    fn set(&mut self, one: State, other: State, length: u16) {
        for slot in [self.slot(one, other), self.slot(other, one)] {
            self.lengths[slot] = length;
        }
    }

    /// Zero for different colours. Nothing for a state and itself, or where the two agree on every
    /// word that both allow.
    #[inline]
    pub fn length(&self, one: State, other: State) -> Option<u16> {
        Some(self.lengths[self.slot(one, other)]).filter(|&length| length != NEVER)
    }

    /// Whether it takes a word to tell two states apart, and there is one.
    #[inline]
    pub fn are_rivals(&self, one: State, other: State) -> bool {
        self.length(one, other).is_some_and(|length| length > 0)
    }

    pub fn rivals(&self, state: State) -> impl Iterator<Item = State> {
        (0..self.states).map(State::new).filter(move |&other| self.are_rivals(state, other))
    }

    /// For each state, the set of its rivals.
    pub fn rivalries(&self) -> Vec<FixedBitSet> {
        let block = |lengths: &[u16]| -> Block {
            let is_rival = lengths.iter().map(|&length| length != 0 && length != NEVER);
            is_rival.enumerate().map(|(bit, is_set)| Block::from(is_set) << bit).sum()
        };
        let set_of = |row: &[u16]| {
            let blocks = row.chunks(Block::BITS as usize).map(block);
            FixedBitSet::with_capacity_and_blocks(self.states, blocks)
        };
        self.lengths.chunks(self.states).map(set_of).collect()
    }

    /// A shortest word that tells two rivals apart.
    pub fn word(&self, mealy: &Mealy, mut one: State, mut other: State) -> Word {
        let mut word = Word::new();
        for left in (0..self.length(one, other).unwrap_or(0)).rev() {
            let gets_closer = |input| {
                let (own, theirs) = (mealy.step(one, input)?, mealy.step(other, input)?);
                let rest =
                    if own.output == theirs.output { self.length(own.to, theirs.to)? } else { 0 };
                (rest == left).then_some((input, own.to, theirs.to))
            };
            let input;
            (input, one, other) =
                mealy.inputs().find_map(gets_closer).expect("the table has a way");
            word.push(input);
        }
        word
    }
}
