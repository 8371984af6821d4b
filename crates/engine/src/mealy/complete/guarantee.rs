//! The goal of the complete methods.

use std::fmt;

use sneakpath_model::counted;

/// What passing a complete suite shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guarantee {
    /// Of the minimised unfolding.
    pub states: usize,
    pub extra_states: usize,
    /// The distinct inputs, with their arguments, that it speaks of.
    pub stimuli: usize,
    /// Whether states are seen. A reset shows nothing, so the state after it then counts as one
    /// more, in the implementation as in the model.
    pub counts_reset: bool,
}

impl fmt::Display for Guarantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = counted(self.states + self.extra_states, "state");
        let stimuli = counted(self.stimuli, "distinct input");
        let reset = if self.counts_reset { " (being just reset counts as one)" } else { "" };
        write!(
            f,
            "an implementation with at most {states}{reset} that passes agrees with the model on \
             every sequence of the {stimuli} that the model allows"
        )
    }
}
