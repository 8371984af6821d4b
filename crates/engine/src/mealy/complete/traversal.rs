//! How far to look past a transition, so that an implementation with few enough states cannot hide
//! a fault there.
//!
//! This is state counting (Petrenko and Yevtushenko, 2005). Take a *clique*: states that can all
//! be told apart. A path is long enough when its visits to a clique, and the clique's own states,
//! are together more than the implementation has. Where every state can be told from every other,
//! that is all words of as many inputs as there are extra states.

use fixedbitset::FixedBitSet;

use super::mealy::{Input, Mealy, State};
use super::separation::Separation;

/// A word of the traversal. It follows its own prefix, in depth-first order.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// The word's length.
    pub depth: usize,
    /// The word's last input; nothing for the empty word.
    pub input: Option<Input>,
    pub state: State,
    /// Whether the count is full here.
    pub is_last: bool,
}

pub(super) struct Traversal {
    /// For each state, the cliques that it is in.
    cliques: Vec<Vec<usize>>,
    /// For each clique, the visits that fill it.
    quotas: Vec<usize>,
}

impl Traversal {
    pub fn new(mealy: &Mealy, separation: &Separation, extra_states: usize) -> Self {
        let mut traversal = Self { cliques: vec![Vec::new(); mealy.len()], quotas: Vec::new() };
        let separable = |one, other| separation.length(one, other).is_some();
        let mut order: Vec<_> = mealy.states().collect();
        order.sort_by_cached_key(|&one| {
            mealy.states().filter(|&other| !separable(one, other)).count()
        });
        for &first in &order {
            if !traversal.cliques[first.index()].is_empty() {
                continue;
            }
            let (mut barred, mut size) = (FixedBitSet::with_capacity(mealy.len()), 0);
            for &state in std::iter::once(&first).chain(&order) {
                if !barred.contains(state.index()) {
                    barred.extend(
                        mealy.states().filter(|&other| !separable(state, other)).map(State::index),
                    );
                    traversal.cliques[state.index()].push(traversal.quotas.len());
                    size += 1;
                }
            }
            traversal.quotas.push((mealy.len() + 1 - size).saturating_add(extra_states));
        }
        traversal
    }

    /// No word of the traversal ends earlier than this, except where the machine allows no input.
    pub fn least_depth(&self) -> usize {
        self.quotas.iter().min().map_or(0, |quota| quota - 1)
    }

    /// The words to send after a transition into this state.
    pub fn stops<'a>(&'a self, mealy: &'a Mealy, state: State) -> impl Iterator<Item = Stop> + 'a {
        let mut visits = vec![0; self.quotas.len()];
        let (mut path, mut pending) = (Vec::<State>::new(), vec![(0, None, state)]);
        std::iter::from_fn(move || {
            let (depth, input, state) = pending.pop()?;
            for left in path.drain(depth..) {
                self.cliques[left.index()].iter().for_each(|&clique| visits[clique] -= 1);
            }
            path.push(state);
            let mut is_last = false;
            for &clique in &self.cliques[state.index()] {
                visits[clique] += 1;
                is_last |= visits[clique] >= self.quotas[clique];
            }
            if !is_last {
                pending.extend(
                    mealy.moves(state).map(|(input, step)| (depth + 1, Some(input), step.to)),
                );
            }
            Some(Stop { depth, input, state, is_last })
        })
    }
}
