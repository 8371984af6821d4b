//! Finds out where transitions lead, with adaptive distinguishing sequences drawn from the tree.
//!
//! A query bets on the likeliest candidate, and follows the word below it that tells it from most of
//! the others. An output that loses the bet leaves fewer candidates, and the query bets again.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::basis::Basis;
use super::evidence::Evidence;
use super::outcome::Stop;
use super::queries::Queries;
use super::tree::{Node, Tree};
use super::{Machine, Trace, Word};

/// How many nodes a search looks at for a better word, once it has one.
const SEARCH_WORK: usize = 20_000;

/// Queries until each transition has one candidate, and gives the hypothesis that they make.
pub(super) fn identify_all(queries: &mut Queries<'_>) -> Result<Machine, Stop> {
    loop {
        if let Some((state, input)) = next_to_probe(&queries.evidence.basis) {
            let mut probe = Probe::of(&queries.evidence, state, input);
            queries.converse(|evidence, so_far| probe.next(evidence, so_far))?;
        } else if let Some(hypothesis) = queries.evidence.hypothesis() {
            return Ok(hypothesis);
        }
    }
}

/// Transitions that were never taken come first. They show new states soonest, and what they add
/// below the basis lets one query rule out more candidates.
fn next_to_probe(basis: &Basis) -> Option<(usize, usize)> {
    let all =
        || (0..basis.states()).flat_map(|state| (0..basis.inputs()).map(move |it| (state, it)));
    let untaken = all().find(|&(state, input)| basis.child(state, input).is_none());
    untaken.or_else(|| all().find(|&(state, input)| basis.target(state, input).is_none()))
}

/// One query about one transition.
struct Probe {
    state: usize,
    input: usize,
    /// The word that takes the transition.
    prefix: Word,
    /// For each candidate that is left, likeliest first: where the inputs since then lead from it.
    cursors: Vec<Node>,
    /// The candidates for which the tree does not have those inputs.
    lost: usize,
    /// The rest of the word for the first cursor, backwards.
    plan: Word,
}

impl Probe {
    fn of(evidence: &Evidence, state: usize, input: usize) -> Self {
        let prefix = [evidence.basis.access(state), &[input]].concat();
        Self { state, input, prefix, cursors: Vec::new(), lost: 0, plan: Vec::new() }
    }

    fn next(&mut self, evidence: &Evidence, so_far: &Trace) -> Option<usize> {
        if let Some(&input) = self.prefix.get(so_far.inputs.len()) {
            return Some(input);
        }
        let (&input, output) = so_far.inputs.last().zip(so_far.outputs.last())?;
        let is_first = so_far.inputs.len() == self.prefix.len();
        if is_first {
            self.cursors = self.ranked_candidates(evidence, output);
        } else {
            self.advance(evidence, input, output);
        }
        if self.plan.is_empty() {
            let (&favourite, rivals) = self.cursors.split_first()?;
            let search = Search { tree: &evidence.tree, query_cost: self.prefix.len() + 3 };
            // The first word has to tell something, or the same query would be made for ever.
            let limit =
                if is_first { f64::INFINITY } else { search.debt(rivals.len() + self.lost) };
            self.plan = search.best_word(favourite, rivals, self.lost, limit)?;
            self.plan.reverse();
        }
        self.plan.pop()
    }

    fn advance(&mut self, evidence: &Evidence, input: usize, output: &str) {
        let child = |node| evidence.tree.child(node, input);
        let favourite = self.cursors.first().and_then(|&it| child(it));
        if favourite.is_none_or(|it| evidence.text(it) != output) {
            self.plan.clear();
        }
        self.lost += self.cursors.iter().filter(|&&it| child(it).is_none()).count();
        let children = self.cursors.iter().filter_map(|&it| child(it));
        self.cursors = children.filter(|&it| evidence.text(it) == output).collect();
    }

    /// A transition tends to do as others with its output do: stay, or go where they go.
    fn ranked_candidates(&self, evidence: &Evidence, output: &str) -> Vec<Node> {
        let basis = &evidence.basis;
        let mut odds: Vec<_> = (0..basis.states()).map(|it| basis.popularity(it)).collect();
        let column = (0..basis.states()).map(|state| (state, self.input));
        let row = (0..basis.inputs()).map(|input| (self.state, input));
        for (state, input) in column.chain(row) {
            let is_alike = basis.child(state, input).is_some_and(|it| evidence.text(it) == output);
            if let Some(target) = basis.target(state, input).filter(|_| is_alike) {
                odds[target] += 100;
                odds[self.state] += if target == state { 110 } else { 0 };
            }
        }
        let mut candidates = match basis.candidates(self.state, self.input) {
            [] => (0..basis.states()).collect(),
            some => some.to_vec(),
        };
        candidates.sort_by_key(|&it| Reverse(odds[it]));
        candidates.into_iter().map(|it| basis.node(it)).collect()
    }
}

struct Search<'a> {
    tree: &'a Tree,
    /// About what one more query for this transition costs.
    query_cost: usize,
}

impl Search<'_> {
    /// About what it will cost to rule out so many rivals in later queries.
    fn debt(&self, rivals: usize) -> f64 {
        self.query_cost as f64 * (rivals as f64).sqrt()
    }

    /// The word below the favourite that rules out some rival, and whose length and debt are least.
    fn best_word(
        &self,
        favourite: Node,
        rivals: &[Node],
        lost: usize,
        mut limit: f64,
    ) -> Option<Word> {
        let (tree, all) = (self.tree, rivals.len() + lost);
        let (mut best, mut work) = (None, 0);
        let mut pending = VecDeque::from([(favourite, rivals.to_vec(), lost, 1.0)]);
        while let Some((node, rivals, lost, length)) = pending.pop_front() {
            if work > SEARCH_WORK && limit.is_finite() {
                break;
            }
            if rivals.is_empty() || length + self.debt(lost) >= limit {
                continue;
            }
            for child in tree.children(node) {
                work += rivals.len();
                let mut alike: Vec<_> =
                    rivals.iter().filter_map(|&it| tree.child(it, tree.input(child))).collect();
                let lost = lost + rivals.len() - alike.len();
                alike.retain(|&it| tree.output(it) == tree.output(child));
                let left = alike.len() + lost;
                if left < all && length + self.debt(left) < limit {
                    (best, limit) = (Some(child), length + self.debt(left));
                }
                pending.push_back((child, alike, lost, length + 1.0));
            }
        }
        best.map(|node| tree.word(favourite, node))
    }
}
