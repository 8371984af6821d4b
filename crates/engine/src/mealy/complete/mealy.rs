//! The table that the complete methods work on.

use std::num::NonZeroU32;

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

/// Tables with an entry for each pair of states stay within a few hundred megabytes.
pub(super) const MAX_STATES: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct State(u16);

impl State {
    pub const START: Self = Self(0);

    pub fn new(index: usize) -> Self {
        Self(index as u16)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Input(u16);

impl Input {
    pub fn new(index: usize) -> Self {
        Self(index as u16)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// Something seen. No implementation can show two different ones at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Output(NonZeroU32);

impl Output {
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

pub(super) type Word = SmallVec<[Input; 12]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Move {
    pub output: Output,
    pub to: State,
}

/// A transition, by where it starts.
pub(super) type Exit = (State, Input);

/// A deterministic machine, perhaps partial, whose states are all reachable.
pub(super) struct Mealy {
    inputs: usize,
    moves: Vec<Option<Move>>,
    /// What is seen of each state on arrival. States of different colours need no telling apart.
    colours: Vec<Output>,
    /// For each state, the last transition of its *access word*, a shortest way to it.
    entrances: Vec<Option<Exit>>,
    depths: Vec<u16>,
}

impl Mealy {
    /// `moves` has a row of `inputs` entries for each state.
    pub fn new(inputs: usize, moves: Vec<Option<Move>>, colours: Vec<Output>) -> Self {
        let (entrances, depths) = (vec![None; colours.len()], vec![0; colours.len()]);
        let mut mealy = Self { inputs, moves, colours, entrances, depths };
        let mut queue = std::collections::VecDeque::from([State::START]);
        while let Some(from) = queue.pop_front() {
            for input in mealy.inputs() {
                if let Some(Move { to, .. }) = mealy.step(from, input)
                    && to != State::START
                    && mealy.entrances[to.index()].is_none()
                {
                    mealy.entrances[to.index()] = Some((from, input));
                    mealy.depths[to.index()] = mealy.depths[from.index()] + 1;
                    queue.push_back(to);
                }
            }
        }
        mealy
    }

    pub fn len(&self) -> usize {
        self.colours.len()
    }

    pub fn states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        (0..self.len()).map(State::new)
    }

    pub fn inputs(&self) -> impl ExactSizeIterator<Item = Input> + Clone + use<> {
        (0..self.inputs).map(Input::new)
    }

    /// Where a transition stands in a table with a row for each state.
    #[inline]
    pub fn slot(&self, state: State, input: Input) -> usize {
        state.index() * self.inputs + input.index()
    }

    pub fn slots(&self) -> usize {
        self.moves.len()
    }

    #[inline]
    pub fn step(&self, state: State, input: Input) -> Option<Move> {
        self.moves[self.slot(state, input)]
    }

    /// The state after a transition that is known to exist.
    #[inline]
    pub fn target(&self, state: State, input: Input) -> State {
        self.step(state, input).expect("only defined inputs are sent").to
    }

    pub fn moves(&self, state: State) -> impl Iterator<Item = (Input, Move)> {
        self.inputs().filter_map(move |input| Some((input, self.step(state, input)?)))
    }

    pub fn exits(&self) -> impl Iterator<Item = Exit> {
        self.states().flat_map(|state| self.moves(state).map(move |(input, _)| (state, input)))
    }

    /// The transitions that no access word takes. Their targets have to be confirmed.
    pub fn chords(&self) -> impl Iterator<Item = Exit> {
        self.exits()
            .filter(|&(from, input)| self.entrance(self.target(from, input)) != Some((from, input)))
    }

    pub fn colour(&self, state: State) -> Output {
        self.colours[state.index()]
    }

    pub fn entrance(&self, state: State) -> Option<Exit> {
        self.entrances[state.index()]
    }

    pub fn depth(&self, state: State) -> usize {
        self.depths[state.index()].into()
    }

    pub fn access_word(&self, state: State) -> Word {
        let exits = std::iter::successors(self.entrance(state), |&(from, _)| self.entrance(from));
        let mut word: Word = exits.map(|(_, input)| input).collect();
        word.reverse();
        word
    }

    /// As much of a word as the machine allows from a state.
    pub fn allowed<'w>(&self, mut state: State, word: &'w [Input]) -> &'w [Input] {
        let step = |&input: &Input| self.step(state, input).map(|next| state = next.to);
        &word[..word.iter().map_while(step).count()]
    }

    /// Sends a word from many states at once. Where some first answer differently, `told` gets each
    /// of them, how many inputs that took, and those that it differs from there.
    pub fn tell_apart(
        &self,
        states: impl Iterator<Item = State>,
        word: &[Input],
        mut told: impl FnMut(State, usize, &FixedBitSet),
    ) {
        let mut others = FixedBitSet::with_capacity(self.len());
        // Each state with where it has got to, and how many inputs the group has taken.
        let mut groups = vec![(Vec::from_iter(states.map(|state| (state, state))), 0)];
        let mut moved = Vec::new();
        while let Some((group, taken)) = groups.pop() {
            let Some(&input) = word.get(taken) else { continue };
            moved.clear();
            moved
                .extend(group.iter().filter_map(|&(from, at)| Some((from, self.step(at, input)?))));
            moved.sort_unstable_by_key(|(_, step)| step.output);
            others.clear();
            others.extend(moved.iter().map(|(from, _)| from.index()));
            for part in moved.chunk_by(|one, other| one.1.output == other.1.output) {
                if part.len() < moved.len() {
                    part.iter().for_each(|(from, _)| others.remove(from.index()));
                    part.iter().for_each(|&(from, _)| told(from, taken + 1, &others));
                    others.extend(part.iter().map(|(from, _)| from.index()));
                }
                if part.iter().any(|(_, step)| step.to != part[0].1.to) {
                    let group = part.iter().map(|&(from, step)| (from, step.to));
                    groups.push((group.collect(), taken + 1));
                }
            }
        }
    }
}
