//! How learning ends.

use sneakpath_engine::ImplementationError;

use super::{Machine, Trace};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Learned {
    /// The last hypothesis. It is minimal and numbered breadth first, so the seed does not show.
    /// A complete run always has one.
    pub machine: Option<Machine>,
    /// Whether the run ended after an answer that contradicts the machine.
    pub is_refuted: bool,
    pub rounds: Vec<Round>,
    /// Those that this run sent, as with `resets`.
    pub steps: u64,
    pub resets: u64,
    pub ending: Ending,
    /// How many answers were taken for glitches, since repeating the query gave another.
    pub outvoted: u64,
    /// The first of them, after the answer that won.
    pub first_outvoted: Option<Conflict>,
}

/// A hypothesis, with what this run had sent when it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub states: usize,
    pub steps: u64,
    pub resets: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// A deterministic implementation that gave these answers behaves just as the machine does,
    /// unless it has more than so many states beyond the machine's.
    Complete { extra_states: usize },
    /// The user's steps or time ran out first.
    OutOfBudget,
    /// There are more states than the effort allows, or a chain of them that seems to have no end,
    /// or more observations than memory should hold.
    TooLarge,
}

/// Two traces with the same inputs, which differ only in their last outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub first: Trace,
    pub second: Trace,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LearnError {
    #[error("there are no inputs to learn with")]
    NoInputs,
    #[error("the implementation keeps giving different answers to the same inputs")]
    Conflict(Conflict),
    /// `inputs` are those since the reset, with the one that failed.
    #[error("{error}")]
    Implementation { inputs: Vec<usize>, error: ImplementationError },
}

/// Why the work in hand cannot go on.
#[derive(Debug)]
pub(super) enum Stop {
    /// Observations were withdrawn, so what was concluded from them is void.
    Repaired,
    Ended(Ending),
    Failed(LearnError),
}
