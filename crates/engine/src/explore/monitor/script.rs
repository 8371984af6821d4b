//! Watches for a test to begin with a match of a scenario, by the pattern's Glushkov automaton.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sneakpath_model::{Args, InputId, Pattern, Stimulus};

use super::Phase;
use crate::explore::space::{Edge, FastSet, Node, Walker};

/// The most ways in which one step of a pattern can follow another, over the whole pattern.
pub(crate) const MAX_LINKS: usize = 20_000;
const START: u32 = 0;

/// One step of a pattern, with its counted repeats written out.
#[derive(Default)]
struct Position {
    /// Nothing for any step.
    step: Option<(InputId, Option<Args>)>,
    next: Vec<u32>,
    is_last: bool,
}

impl Position {
    fn matches(&self, stimulus: &Stimulus) -> bool {
        self.step.as_ref().is_none_or(|(input, args)| {
            *input == stimulus.input && args.as_ref().is_none_or(|args| *args == stimulus.args)
        })
    }
}

pub(crate) struct Automaton {
    positions: Vec<Position>,
    links: usize,
}

impl Automaton {
    /// Nothing past [`MAX_LINKS`].
    pub fn of(pattern: &Pattern) -> Option<Self> {
        let mut automaton = Self { positions: vec![Position::default()], links: 0 };
        for last in automaton.append(vec![START], pattern)? {
            automaton.positions[last as usize].is_last = true;
        }
        Some(automaton)
    }

    /// The links that leave a position where the pattern could also go on otherwise.
    pub fn choices(&self) -> impl Iterator<Item = (u32, u32)> {
        let forks = (0..).zip(&self.positions);
        forks
            .filter(|(_, position)| position.next.len() + usize::from(position.is_last) > 1)
            .flat_map(|(from, position)| position.next.iter().map(move |&to| (from, to)))
    }

    /// Lets the pattern follow each of `ends`, and returns where it can then end.
    fn append(&mut self, ends: Vec<u32>, pattern: &Pattern) -> Option<Vec<u32>> {
        let mut ends = match pattern {
            Pattern::Any => self.add(&ends, None)?,
            Pattern::Step(input, args) => self.add(&ends, Some((*input, args.clone())))?,
            Pattern::Sequence(parts) => {
                parts.iter().try_fold(ends, |ends, part| self.append(ends, part))?
            }
            Pattern::Choice(parts) => {
                let each = parts.iter().map(|part| self.append(ends.clone(), part));
                each.collect::<Option<Vec<_>>>()?.concat()
            }
            Pattern::Repeat { pattern, min, max } => self.repeat(ends, pattern, *min, *max)?,
        };
        ends.sort_unstable();
        ends.dedup();
        Some(ends)
    }

    fn repeat(
        &mut self,
        mut ends: Vec<u32>,
        pattern: &Pattern,
        min: u32,
        max: Option<u32>,
    ) -> Option<Vec<u32>> {
        let mut exits = Vec::new();
        let copies = max.unwrap_or(min.max(1));
        for copy in 0..copies {
            if copy >= min {
                exits.extend_from_slice(&ends);
            }
            let (before, first) = (ends[0] as usize, self.positions.len() as u32);
            ends = self.append(ends, pattern)?;
            if max.is_none() && copy + 1 == copies {
                let mut openings = self.positions[before].next.clone();
                openings.retain(|&next| next >= first);
                for &end in ends.iter().filter(|&&end| end >= first) {
                    openings.iter().try_for_each(|&opening| self.link(end, opening))?;
                }
            }
        }
        exits.extend(ends);
        Some(exits)
    }

    fn add(&mut self, after: &[u32], step: Option<(InputId, Option<Args>)>) -> Option<Vec<u32>> {
        let new = self.positions.len() as u32;
        self.positions.push(Position { step, ..Position::default() });
        after.iter().try_for_each(|&end| self.link(end, new))?;
        Some(vec![new])
    }

    fn link(&mut self, from: u32, to: u32) -> Option<()> {
        let next = &mut self.positions[from as usize].next;
        if !next.contains(&to) {
            next.push(to);
        }
        self.links += 1;
        (self.links <= MAX_LINKS).then_some(())
    }
}

/// Positions, each with whether the way to it took the wanted link.
type Threads = Vec<(u32, bool)>;

pub(crate) struct Script {
    automaton: Arc<Automaton>,
    /// A link that the match has to take.
    through: Option<(u32, u32)>,
    /// The subset construction, as far as it was needed. A phase is an index into it.
    subsets: Mutex<FastSet<Threads>>,
}

impl Script {
    pub fn new(automaton: Arc<Automaton>, through: Option<(u32, u32)>) -> Self {
        let first = vec![(START, through.is_none())];
        Self { automaton, through, subsets: Mutex::new(FastSet::from_iter([first])) }
    }

    fn subsets(&self) -> MutexGuard<'_, FastSet<Threads>> {
        self.subsets.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn position(&self, at: u32) -> &Position {
        &self.automaton.positions[at as usize]
    }

    pub(super) fn advance(&self, subset: u32, stimulus: &Stimulus) -> Phase {
        let (mut subsets, mut threads) = (self.subsets(), Threads::new());
        for &(from, took) in &subsets[subset as usize] {
            let next = self.position(from).next.iter();
            let matching = next.filter(|&&to| self.position(to).matches(stimulus));
            threads.extend(matching.map(|&to| (to, took || self.through == Some((from, to)))));
        }
        threads.sort_unstable();
        threads.dedup();
        match threads.iter().any(|&(at, took)| took && self.position(at).is_last) {
            true => Phase::Met,
            false if threads.is_empty() => Phase::Idle,
            false => Phase::Partway(subsets.insert_full(threads).0 as u32),
        }
    }

    /// Replaces `edges` with the steps that the pattern may ask for next, in their very arguments.
    pub(super) fn moves(
        &self,
        walker: &mut Walker<'_>,
        node: Node,
        subset: u32,
        edges: &mut Vec<Edge>,
    ) {
        let threads = self.subsets()[subset as usize].clone();
        let nexts = threads.iter().flat_map(|&(at, _)| &self.position(at).next);
        match nexts.clone().all(|&next| matches!(self.position(next).step, Some((_, Some(_))))) {
            true => edges.clear(),
            false => walker.moves(node, None, None, edges),
        }
        for &next in nexts {
            match self.position(next).step.clone() {
                Some((input, Some(args))) => {
                    edges.extend(walker.step(node, &Stimulus { input, args }));
                }
                Some((_, None)) => {}
                // Any step may be a wait of any length, and only some of those are tried.
                None => walker.exact &= walker.model().wait.is_none(),
            }
        }
    }
}
