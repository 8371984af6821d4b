//! The search for a cheap word that tells a node from many rivals, by what they are already sent.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::draft::{Draft, Place};
use super::evidence::{Node, Race};
use super::mealy::{Input, State, Word};
use super::problem::Problem;
use super::tuning::Tuning;

/// Wider beams gain less than further attempts do.
const BEAM_WIDTH: usize = 3;
/// Tips further below a node than this many nodes are not worth looking for.
const NODES_SEARCHED_FOR_TIPS: usize = 200;

/// A word under consideration.
#[derive(Clone)]
struct Probe {
    word: Word,
    state: State,
    /// The steps that sending the word adds to the suite.
    cost: f32,
    /// Whether the word keeps to confirmed transitions, so that its tip will end up in the core.
    is_confirmed: bool,
    /// The rivals that a longer word may yet tell apart, each with the length that it needs alone.
    alike: Vec<(Node, u16)>,
    lost: Leftover,
}

/// Rivals that will need another word.
#[derive(Clone, Copy, Default, Hash)]
struct Leftover {
    count: u32,
    longest: u16,
}

impl Leftover {
    fn add(&mut self, length: u16) {
        *self = Self { count: self.count + 1, longest: self.longest.max(length) };
    }
}

pub(super) struct WordSearch<'a> {
    pub problem: &'a Problem,
    pub draft: &'a Draft<'a>,
    pub tuning: &'a Tuning,
    /// For each state, what it costs to leave a tip there.
    pub end_cost: &'a dyn Fn(State) -> f32,
    /// What it costs to bring one more test to the node.
    pub return_cost: f32,
    pub best: Option<(f32, Word)>,
    pub work: usize,
}

impl WordSearch<'_> {
    /// A beam search. Each of the `known` words is tried too, however the beam rates its prefixes.
    pub fn run(
        &mut self,
        place: &Place,
        node: Node,
        rivals: &[Node],
        known: &[Word],
        is_confirmed: bool,
    ) {
        let (draft, state) = (self.draft, self.draft.evidence.state(node));
        let cost = match draft.last_tip(place) {
            Some((_, sent)) => place.word.len() - sent,
            None => draft.cost_to(place.anchor) + place.word.len(),
        };
        let need = |rival| self.problem.separation.length(state, draft.evidence.state(rival));
        let alike = rivals.iter().filter_map(|&rival| Some((rival, need(rival)?))).collect();
        let root = Probe {
            word: Word::new(),
            state,
            cost: cost as f32,
            is_confirmed,
            alike,
            lost: Leftover::default(),
        };
        for word in known {
            word.iter().fold(root.clone(), |probe, &input| {
                self.rate(&probe, input);
                self.extend(&probe, input)
            });
        }

        let mut beam = self.tips_below(node, &root);
        beam.push(root);
        let mut seen = FxHashSet::default();
        while !beam.is_empty() {
            let mut rated = Vec::new();
            for (index, probe) in beam.iter().enumerate() {
                for (input, _) in self.problem.mealy.moves(probe.state) {
                    rated.extend(
                        self.rate(probe, input).map(|(rating, key)| (rating, key, index, input)),
                    );
                }
            }
            rated.sort_by(|a, b| a.0.total_cmp(&b.0));
            let fresh = rated.iter().filter(|(_, key, ..)| seen.insert(*key)).take(BEAM_WIDTH);
            beam = fresh.map(|&(.., index, input)| self.extend(&beam[index], input)).collect();
        }
    }

    /// The words that lead to a tip, which cost nothing so far.
    fn tips_below(&mut self, node: Node, root: &Probe) -> Vec<Probe> {
        let (mut tips, mut pending) = (Vec::new(), vec![(node, root.clone())]);
        for _ in 0..NODES_SEARCHED_FOR_TIPS {
            let Some((node, probe)) = pending.pop() else { break };
            for (input, child) in self.draft.evidence.children(node) {
                let longer = self.extend(&probe, input);
                if !longer.alike.is_empty() {
                    tips.extend(
                        self.draft.is_tip(child).then(|| Probe { cost: 0.0, ..longer.clone() }),
                    );
                    pending.push((child, longer));
                }
            }
        }
        tips
    }

    fn extend(&mut self, probe: &Probe, input: Input) -> Probe {
        self.work += probe.alike.len() + 8;
        let (evidence, mut lost) = (&self.draft.evidence, probe.lost);
        let mut alike = Vec::with_capacity(probe.alike.len());
        for &(rival, need) in &probe.alike {
            match evidence.race(probe.state, rival, input) {
                Race::Won => {}
                Race::On(child, _) => alike.push((child, need)),
                Race::Lost => lost.add(need),
            }
        }
        let mut word = probe.word.clone();
        word.push(input);
        let is_confirmed = probe.is_confirmed && evidence.is_confirmed((probe.state, input));
        let state = self.problem.mealy.target(probe.state, input);
        Probe { word, state, cost: probe.cost + 1.0, is_confirmed, alike, lost }
    }

    /// Considers ending a word with this input. If going on may do better, returns how promising
    /// that is, and a key for what is then left to do.
    fn rate(&mut self, probe: &Probe, input: Input) -> Option<(f32, u64)> {
        self.work += probe.alike.len() + 4;
        let (evidence, tuning) = (&self.draft.evidence, self.tuning);
        let (mut lost, mut left, mut alike) = (probe.lost, probe.lost, Leftover::default());
        let (mut has_won, mut key) = (false, 0_u64);
        for &(rival, need) in &probe.alike {
            match evidence.race(probe.state, rival, input) {
                Race::Won => has_won = true,
                Race::On(child, length) => {
                    alike.add(length);
                    left.add(need);
                    key = key.wrapping_add(FxBuildHasher.hash_one(child));
                }
                Race::Lost => {
                    lost.add(need);
                    left.add(need);
                }
            }
        }
        let (state, cost) = (self.problem.mealy.target(probe.state, input), probe.cost + 1.0);
        if has_won {
            let is_confirmed = probe.is_confirmed && evidence.is_confirmed((probe.state, input));
            let hanging = if is_confirmed { 0.0 } else { tuning.hanging };
            let total = cost + self.cost_of(left) + (self.end_cost)(state) + hanging;
            if self.best.as_ref().is_none_or(|(best, _)| total < *best) {
                self.best = Some((total, probe.word.iter().copied().chain([input]).collect()));
            }
        }
        let least = cost + self.cost_of(lost);
        let may_do_better = self.best.as_ref().is_none_or(|(best, _)| least + 1.0 < *best);
        (alike.count > 0 && may_do_better).then(|| {
            let ahead = f32::from(alike.longest) + tuning.crowd * (alike.count as f32).log2();
            (least + ahead, FxBuildHasher.hash_one((state, key, lost)))
        })
    }

    /// An estimate of the further words that these rivals need.
    fn cost_of(&self, Leftover { count, longest }: Leftover) -> f32 {
        if count == 0 {
            return 0.0;
        }
        let words = 1.0 + self.tuning.leftover * (count as f32).log2();
        words * (self.return_cost + f32::from(longest))
    }
}
