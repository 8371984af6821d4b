//! What a step leaves behind besides the next configuration.

use super::choices::Choices;
use super::frame::Scratch;
use crate::model::id::{ActionId, InputId, StateId, StatementId, TransitionId};

/// A buffer that each step overwrites, so that stepping allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// What a test can see; [`Model::sightings`](crate::Model::sightings) takes it apart.
    pub observation: Vec<i64>,
    /// What the step consulted and did, in order.
    pub marks: Vec<Mark>,
    /// A number outgrew 64 bits or a loop its limit, so the step's results cannot be trusted.
    pub overflowed: bool,
    /// A mutant did not take an input that the model takes in the same configuration.
    pub dropped: bool,
    /// A real was so near to a boundary that code which rounds otherwise may go the other way.
    pub hangs_on_rounding: bool,
    /// The step is impossible because it would make one handle too many, of the type with this index.
    pub spent_handle: Option<usize>,
    /// Also leave a [`Mark::Clause`] for each clause of each guard, which takes longer.
    pub detailed: bool,
    /// Also leave the marks of a [trace](Mark::is_trace), which takes longer still.
    pub traced: bool,
    /// The rounds of loops, calls and transitions that the step took.
    pub work: usize,
    /// Which of its outcomes the step has, in a model that leaves choices.
    pub choices: Choices,
    pub(super) scratch: Scratch,
}

impl Effects {
    pub fn detailed() -> Self {
        Self { detailed: true, ..Self::default() }
    }
}

/// One thing that a step consulted or did. Coverage is counted in these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// The machine was reset.
    Started,
    /// The transition was a candidate, whether or not its guard held.
    Tried(TransitionId),
    Fired(TransitionId),
    Ran(ActionId),
    /// In a flat model, only a reset or a traced step leaves this mark.
    Entered(StateId),
    /// Transitions that need no input went on without end, the last of them this one.
    CutOff(TransitionId),
    /// No transition took the input in this atomic state.
    Unhandled(StateId, InputId),
    /// A mutant took its sneak path.
    Sneaked,
    Clause(ClauseOutcome),
    /// The step's input.
    Sent(InputId),
    /// In a statechart, each active atomic state before a round of transitions.
    Before(StateId),
    /// The same after that round, or after the first states are entered.
    After(StateId),
    /// Unlike [`Self::Ran`], once for each call of a function.
    Began(ActionId),
    Executed(StatementId),
    Went(StatementId, Way),
}

impl Mark {
    /// Whether only a traced step leaves this mark.
    pub fn is_trace(self) -> bool {
        use Mark::{After, Before, Began, Executed, Sent, Went};
        matches!(self, Sent(_) | Before(_) | After(_) | Began(_) | Executed(_) | Went(..))
    }
}

/// What an `if` or a loop did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Way {
    Then,
    Else,
    /// A loop began a round.
    Round,
    /// A loop ended after 0, 1 or (as 2) more rounds; `early` if by a `return` or a `throw`.
    Looped {
        rounds: u8,
        early: bool,
    },
}

/// How one clause of a tried guard came out, whether or not `&&` and `||` needed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClauseOutcome {
    pub transition: TransitionId,
    /// An index into the guard's [`clauses`](crate::Expr::clauses).
    pub clause: u32,
    pub holds: bool,
    /// The guard would have come out otherwise, had this clause alone done so.
    pub decides: bool,
    /// For a comparison of numbers.
    pub gap: Gap,
}

/// A comparison's left side less its right, to eight significant bits.
///
/// It is exact near the boundary, and coarse far from it so that steps there look alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Gap(u16);

impl Gap {
    pub(super) fn new(difference: f32) -> Self {
        Self((difference.to_bits() >> 16) as u16)
    }

    pub fn value(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}
