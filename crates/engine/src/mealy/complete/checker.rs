//! A sufficient condition for completeness, checked on the tests alone.
//!
//! The access words must be sent, and told apart. Then a transition is confirmed if, for each word
//! `w` of its traversal, the tests send `w` both after the transition and after its target's access
//! word, and tell both nodes from the core and from the nodes of the words that extend `w`.
//!
//! The argument is that of the SPY method (Simão, Petrenko and Yevtushenko, 2012). Suppose that the
//! two differed in the implementation, and follow a shortest word that shows it. Each visit to a
//! state then gives a pair of different implementation states, each pair nearer to showing it than
//! the last, so `c` visits need `c + 1` states. The traversal goes on until that is too many.

use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::evidence::{Evidence, Node};
use super::mealy::{Exit, Input, State, Word};
use super::problem::{Problem, extensions};

/// The transitions that the tests are not shown to confirm, and the work that it took to find out.
/// A suite that leaves none is complete.
pub(super) fn unconfirmed<T: AsRef<[Input]>>(problem: &Problem, tests: &[T]) -> (Vec<Exit>, usize) {
    unconfirmed_by(problem, tests.iter().map(|test| test.as_ref().iter().copied()))
}

/// As [`unconfirmed`], for tests that are not kept as words.
pub(super) fn unconfirmed_by(
    problem: &Problem,
    tests: impl Iterator<Item = impl Iterator<Item = Input>>,
) -> (Vec<Exit>, usize) {
    let mealy = &problem.mealy;
    let evidence = Evidence::new(mealy, &problem.separation);
    let mut checker = Checker { problem, evidence, proven: vec![None; mealy.len()] };
    let mut reached = FixedBitSet::with_capacity(mealy.len());
    reached.insert(State::START.index());
    for test in tests {
        let mut node = Node::core(State::START);
        for input in test {
            node = checker.evidence.add(node, &[input]);
            if checker.evidence.is_core(node) {
                reached.insert(checker.evidence.state(node).index());
            }
        }
    }
    if !reached.is_full() || !checker.core_is_told_apart() {
        return (mealy.exits().collect(), checker.evidence.work);
    }

    let mut open: Vec<_> = mealy.chords().collect();
    let mut queued = FixedBitSet::with_capacity(mealy.slots());
    loop {
        let (before, mut queue) = (open.len(), VecDeque::from(open.clone()));
        queued.extend(open.iter().map(|&(from, input)| mealy.slot(from, input)));
        while let Some(exit) = queue.pop_front() {
            queued.remove(mealy.slot(exit.0, exit.1));
            if checker.confirms(exit) {
                checker.evidence.confirm(exit, |relocation| {
                    queue.extend(
                        relocation
                            .below
                            .filter(|&(from, input)| !queued.put(mealy.slot(from, input))),
                    );
                });
            }
        }
        open.retain(|&exit| !checker.evidence.is_confirmed(exit));
        if open.len() == before {
            return (open, checker.evidence.work);
        }
    }
}

struct Checker<'a> {
    problem: &'a Problem,
    evidence: Evidence<'a>,
    /// For each state, words that told one of its nodes from the core, and so will tell the next.
    proven: Vec<Option<Vec<Word>>>,
}

impl Checker<'_> {
    fn core_is_told_apart(&mut self) -> bool {
        let Problem { mealy, separation, .. } = self.problem;
        let mut alike = separation.rivalries();
        mealy.states().all(|state| {
            let later = alike[state.index()].ones().filter(|&rival| rival > state.index());
            let mut rivals = later.map(|rival| Node::core(State::new(rival))).collect();
            // A word that tells this state from others mostly settles many later pairs too.
            for word in self.evidence.drop_told_apart(Node::core(state), &mut rivals) {
                self.evidence.work += mealy.len() - state.index();
                let is_sent =
                    |&from: &State| self.evidence.after(Node::core(from), &word).is_some();
                let senders = mealy.states().skip(state.index() + 1).filter(is_sent);
                mealy.tell_apart(senders, &word, |one, _, others| {
                    alike[one.index()].difference_with(others);
                });
            }
            rivals.is_empty()
        })
    }

    fn confirms(&mut self, (from, input): Exit) -> bool {
        let target = self.problem.mealy.target(from, input);
        let (mut stops, mut nodes) = (Vec::new(), Vec::new());
        for (stop, word) in self.problem.stops((from, input)) {
            let own = self.evidence.after(Node::core(from), &word);
            let Some(pair) = own.zip(self.evidence.after(Node::core(target), &word[1..])) else {
                return false;
            };
            nodes.push([pair.0, pair.1]);
            stops.push((stop, word));
        }
        (0..stops.len()).all(|index| {
            let later = nodes[extensions(&stops, index)].as_flattened();
            nodes[index].into_iter().all(|node| {
                self.evidence.is_core(node)
                    || self.is_identified(node) && self.evidence.still_alike(node, later).is_empty()
            })
        })
    }

    fn is_identified(&mut self, node: Node) -> bool {
        let proven = &mut self.proven[self.evidence.state(node).index()];
        let is_sent = |word: &Word| self.evidence.after(node, word).is_some();
        if proven.as_ref().is_some_and(|words| words.iter().all(is_sent)) {
            return true;
        }
        let mut rivals = self.evidence.core_rivals(node);
        let words = self.evidence.drop_told_apart(node, &mut rivals);
        if rivals.is_empty() {
            *proven = Some(words);
        }
        rivals.is_empty()
    }
}
