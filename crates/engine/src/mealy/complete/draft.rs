//! A suite under construction, which sends each new word in the cheapest way that it can.
//!
//! A test can go on from its *tip*, the node where it ends so far, without a reset.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::evidence::{Evidence, Node, Relocation};
use super::mealy::{Exit, Input, Mealy, State, Word};
use super::routes::{FAR, Routes};
use super::separation::Separation;

pub(super) type Tests = Vec<Vec<Input>>;

/// Steps and resets.
pub(super) fn cost(tests: &Tests) -> usize {
    tests.iter().map(|test| test.len() + 1).sum()
}

/// A node, by a word from the core that leaves it at once.
#[derive(Clone)]
pub(super) struct Place {
    pub anchor: State,
    pub word: Word,
}

pub(super) struct Draft<'a> {
    mealy: &'a Mealy,
    pub evidence: Evidence<'a>,
    pub routes: Routes,
    pub tests: Tests,
    tips: FxHashMap<Node, SmallVec<[u32; 2]>>,
    /// For each state, zero if its core node is a tip and else [`FAR`], to add to distances.
    tip_penalties: Vec<u16>,
}

impl<'a> Draft<'a> {
    /// Starts with the access words.
    pub fn new(mealy: &'a Mealy, separation: &'a Separation) -> Self {
        let mut draft = Self {
            mealy,
            evidence: Evidence::new(mealy, separation),
            routes: Routes::new(mealy),
            tests: Tests::new(),
            tips: FxHashMap::default(),
            tip_penalties: vec![FAR; mealy.len()],
        };
        for state in mealy.states().skip(1) {
            if !mealy.inputs().any(|input| draft.evidence.is_confirmed((state, input))) {
                draft.put_tip(Node::core(state), draft.tests.len() as u32);
                draft.tests.push(mealy.access_word(state).to_vec());
            }
        }
        draft
    }

    /// Where a word leads from a state. Its confirmed beginning is no part of the place.
    pub fn place(&self, mut anchor: State, mut word: &[Input]) -> Place {
        while let Some(&input) =
            word.first().filter(|&&input| self.evidence.is_confirmed((anchor, input)))
        {
            (anchor, word) = (self.mealy.target(anchor, input), &word[1..]);
        }
        Place { anchor, word: Word::from_slice(word) }
    }

    pub fn is_tip(&self, node: Node) -> bool {
        self.tips.contains_key(&node)
    }

    pub fn cost_by_reset(&self, state: State) -> usize {
        1 + usize::from(self.routes.toward(state)[State::START.index()])
    }

    /// The least cost of bringing some test to a state's core node.
    pub fn cost_to(&self, state: State) -> usize {
        let distances = self.routes.toward(state).iter().zip(&self.tip_penalties);
        let nearest = distances.map(|(distance, penalty)| distance | penalty).min();
        usize::from(nearest.unwrap_or(FAR)).min(self.cost_by_reset(state))
    }

    /// The last tip outside the core on the way to a place, and the inputs up to it.
    pub fn last_tip(&self, place: &Place) -> Option<(Node, usize)> {
        let mut node = Node::core(place.anchor);
        let nodes = place
            .word
            .iter()
            .map_while(|&input| self.evidence.child(node, input).inspect(|&child| node = child));
        nodes.zip(1..).filter(|&(node, _)| self.is_tip(node)).last()
    }

    /// Makes some test send a word from a state, unless one does. Returns the node after it.
    pub fn send(&mut self, from: State, word: &[Input]) -> Node {
        let place = self.place(from, word);
        let anchor = Node::core(place.anchor);
        if let Some(node) = self.evidence.after(anchor, &place.word) {
            return node;
        }
        let (test, sent) = match self.last_tip(&place) {
            Some((tip, sent)) => (self.take_tip(tip), sent),
            None => (self.bring_test_to(place.anchor), 0),
        };
        self.tests[test as usize].extend_from_slice(&place.word[sent..]);
        let end = self.evidence.add(anchor, &place.word);
        self.put_tip(end, test);
        end
    }

    fn bring_test_to(&mut self, state: State) -> u32 {
        let (cost, distances) = (self.cost_to(state), self.routes.toward(state));
        let is_nearest = |tip: &State| {
            usize::from(distances[tip.index()] | self.tip_penalties[tip.index()]) == cost
        };
        // A reset that costs no more leaves the tip for another time.
        let tip = (cost < self.cost_by_reset(state))
            .then(|| self.mealy.states().find(is_nearest))
            .flatten();
        let test = match tip {
            Some(tip) => self.take_tip(Node::core(tip)),
            None => {
                self.tests.push(Vec::new());
                self.tests.len() as u32 - 1
            }
        };
        self.tests[test as usize].extend(self.routes.way(tip.unwrap_or(State::START), state));
        test
    }

    fn put_tip(&mut self, node: Node, test: u32) {
        self.tips.entry(node).or_default().push(test);
        if self.evidence.is_core(node) {
            self.tip_penalties[self.evidence.state(node).index()] = 0;
        }
    }

    fn take_tip(&mut self, node: Node) -> u32 {
        let tests = self.tips.get_mut(&node).expect("the node is a tip");
        let test = tests.pop().expect("empty lists are removed");
        if tests.is_empty() {
            self.tips.remove(&node);
            if self.evidence.is_core(node) {
                self.tip_penalties[self.evidence.state(node).index()] = FAR;
            }
        }
        test
    }

    /// Takes a transition as confirmed. Returns where the tests that passed it now end, or hang.
    pub fn confirm(&mut self, exit: Exit) -> Vec<Relocation> {
        self.routes.add(exit, self.mealy.target(exit.0, exit.1));
        let mut moved = Vec::new();
        self.evidence.confirm(exit, |relocation| {
            if relocation.from == relocation.to || self.tips.contains_key(&relocation.from) {
                moved.push(relocation);
            }
        });
        for &Relocation { from, to, .. } in &moved {
            for test in self.tips.remove(&from).unwrap_or_default() {
                self.put_tip(to, test);
            }
        }
        moved
    }
}
