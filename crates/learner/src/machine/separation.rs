//! Words that tell the states of a machine apart.

use std::collections::VecDeque;

use super::table::Output;
use super::{Machine, Word};

/// How many words are tried for each split of a group of states.
const TRIES: usize = 24;

/// For each pair of states, the first input of a shortest word that separates them.
pub(super) struct Separation<'a> {
    machine: &'a Machine,
    first_inputs: Vec<Option<u32>>,
}

/// A state to be identified, and where the inputs so far have taken it.
#[derive(Clone, Copy)]
struct Member {
    origin: usize,
    now: usize,
}

impl<'a> Separation<'a> {
    /// Searches backwards from the pairs that one input separates.
    pub fn of(machine: &'a Machine) -> Self {
        let (states, inputs) = (machine.states(), machine.inputs());
        let mut sources = vec![Vec::new(); states * inputs];
        let mut first_inputs = vec![None; states * states];
        let mut pending = VecDeque::new();
        let mut found = |pending: &mut VecDeque<_>, a: usize, b: usize, input: usize| {
            if first_inputs[a * states + b].is_none() {
                first_inputs[a * states + b] = Some(input as u32);
                first_inputs[b * states + a] = Some(input as u32);
                pending.push_back((a, b));
            }
        };
        for a in 0..states {
            for input in 0..inputs {
                sources[machine.target(a, input) * inputs + input].push(a);
            }
            for b in 0..a {
                let differs =
                    |&it: &usize| machine.transition(a, it).1 != machine.transition(b, it).1;
                if let Some(input) = (0..inputs).find(differs) {
                    found(&mut pending, a, b, input);
                }
            }
        }
        while let Some((a, b)) = pending.pop_front() {
            for input in 0..inputs {
                for &before_a in &sources[a * inputs + input] {
                    for &before_b in &sources[b * inputs + input] {
                        found(&mut pending, before_a, before_b, input);
                    }
                }
            }
        }
        Self { machine, first_inputs }
    }

    /// A shortest word that separates two states. It is empty if they behave alike.
    pub fn word(&self, mut a: usize, mut b: usize) -> Word {
        let mut word = Word::new();
        while let Some(input) = self.first_inputs[a * self.machine.states() + b] {
            word.push(input as usize);
            let [ours, theirs] = [a, b].map(|it| self.machine.transition(it, input as usize));
            if ours.1 != theirs.1 {
                break;
            }
            (a, b) = (ours.0, theirs.0);
        }
        word
    }

    /// For each state, at least one word. They are *harmonised*: any two states that differ are
    /// separated by a common prefix of a word of each.
    ///
    /// They are the paths of an adaptive experiment. States that it merges before it separates them
    /// get a further one, as in hybrid ADS (Smeenk et al., 2015).
    pub fn identifiers(&self) -> Vec<Vec<Word>> {
        let fresh = |origin| Member { origin, now: origin };
        let mut identifiers = vec![Vec::new(); self.machine.states()];
        let mut pending = vec![((0..self.machine.states()).map(fresh).collect::<Vec<_>>(), vec![])];
        while let Some((group, so_far)) = pending.pop() {
            if let Some(word) = self.best_split(&group) {
                let longer = [so_far, word.clone()].concat();
                pending
                    .extend(self.split(&group, &word).into_iter().map(|it| (it, longer.clone())));
                continue;
            }
            for member in &group {
                let words: &mut Vec<Word> = &mut identifiers[member.origin];
                if words.is_empty() || !so_far.is_empty() {
                    words.push(so_far.clone());
                }
            }
            if group.len() > 1 && !so_far.is_empty() {
                pending.push((group.iter().map(|it| fresh(it.origin)).collect(), Word::new()));
            }
        }
        identifiers
    }

    /// The word that merges fewest pairs for each that it separates.
    fn best_split(&self, group: &[Member]) -> Option<Word> {
        let neighbours = group.windows(2).map(|pair| self.word(pair[0].now, pair[1].now));
        let mut words: Vec<_> = neighbours.filter(|word| !word.is_empty()).collect();
        words.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        words.dedup();
        words.truncate(TRIES);
        if words.is_empty() {
            return None;
        }
        words.extend((0..self.machine.inputs()).map(|input| vec![input]));
        let pairs = |members: usize| members * (members - 1) / 2;
        let rated = words.into_iter().filter_map(|word| {
            let parts = self.split(group, &word);
            let together: usize = parts.iter().map(|part| pairs(part.len())).sum();
            let alike = parts.iter().flat_map(|part| part.chunk_by(|a, b| a.now == b.now));
            let merged: usize = alike.map(|it| pairs(it.len())).sum();
            let separated = pairs(group.len()) - together;
            let loss = (8 * merged + word.len()) as f64 / separated as f64;
            (separated > 0).then_some((loss, word))
        });
        rated.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, word)| word)
    }

    /// The members after a word, grouped by their outputs, and in the order of their states.
    fn split(&self, group: &[Member], word: &[usize]) -> Vec<Vec<Member>> {
        let run = |&(mut member): &Member| {
            let mut outputs: Vec<Output> = Vec::with_capacity(word.len());
            for &input in word {
                let (target, output) = self.machine.transition(member.now, input);
                member.now = target;
                outputs.push(output);
            }
            (outputs, member)
        };
        let mut runs: Vec<_> = group.iter().map(run).collect();
        runs.sort_by(|a, b| (&a.0, a.1.now).cmp(&(&b.0, b.1.now)));
        let parts = runs.chunk_by(|a, b| a.0 == b.0);
        parts.map(|part| part.iter().map(|&(_, member)| member).collect()).collect()
    }
}
