//! What has changed between two machines.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Machine, Word};

/// Inputs from the start, and what each machine answers. The last outputs differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub inputs: Vec<usize>,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

/// A state of the old machine, and one of the new.
type Pair = (usize, usize);

/// About one trace for each changed transition, shortest first, and no trace is shorter than the
/// first. There are none just if the machines behave alike on the inputs that both have.
pub fn differences(old: &Machine, new: &Machine) -> Vec<Difference> {
    let product = Product { old, new };
    let (mut old_seen, mut new_seen) = (vec![false; old.states()], vec![false; new.states()]);
    let mut visited = FxHashSet::default();
    let mut pending = VecDeque::from([((0, 0), Word::new())]);
    // A changed output must not hide the changes in a part that only it leads to.
    let mut beyond: VecDeque<(Pair, Word)> = VecDeque::new();
    let mut words = Vec::new();
    loop {
        if pending.is_empty() {
            beyond.retain(|&((a, b), _)| !old_seen[a] && !new_seen[b]);
        }
        let Some((pair, word)) = pending.pop_front().or_else(|| beyond.pop_front()) else { break };
        if !visited.insert(pair) {
            continue;
        }
        if old_seen[pair.0] && new_seen[pair.1] {
            // Both have other partners, so a transition was redirected. One trace shows that.
            words.extend(product.separator(pair).map(|rest| [word, rest].concat()));
            continue;
        }
        (old_seen[pair.0], new_seen[pair.1]) = (true, true);
        for (input, next, differs) in product.steps(pair) {
            let longer = [word.as_slice(), &[input]].concat();
            if differs {
                words.push(longer.clone());
            }
            if differs { &mut beyond } else { &mut pending }.push_back((next, longer));
        }
    }
    words.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    let difference = |inputs: Word| Difference {
        old: old.trace(&inputs).outputs,
        new: new.trace(&inputs).outputs,
        inputs,
    };
    words.into_iter().map(difference).collect()
}

struct Product<'a> {
    old: &'a Machine,
    new: &'a Machine,
}

impl Product<'_> {
    /// Each input, where it leads, and whether the outputs differ.
    fn steps(&self, (a, b): Pair) -> impl Iterator<Item = (usize, Pair, bool)> {
        let Self { old, new } = *self;
        (0..old.inputs().min(new.inputs())).map(move |input| {
            let next = (old.target(a, input), new.target(b, input));
            (input, next, old.output(a, input) != new.output(b, input))
        })
    }

    /// A shortest word with different outputs.
    fn separator(&self, start: Pair) -> Option<Word> {
        let mut visited = FxHashSet::from_iter([start]);
        let mut pending = VecDeque::from([(start, Word::new())]);
        while let Some((pair, word)) = pending.pop_front() {
            for (input, next, differs) in self.steps(pair) {
                let longer = || [word.as_slice(), &[input]].concat();
                if differs {
                    return Some(longer());
                }
                if visited.insert(next) {
                    pending.push_back((next, longer()));
                }
            }
        }
        None
    }
}
