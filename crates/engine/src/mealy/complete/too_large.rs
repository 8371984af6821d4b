//! Why no complete suite is made.

use std::fmt;

use sneakpath_model::{counted, grouped};

use super::mealy::MAX_STATES;
use super::{CompleteMethod, Guarantee};

/// The limit that a complete suite would pass.
#[derive(Clone, Debug, PartialEq)]
pub enum TooLarge {
    /// The configurations found before the budget ended.
    Unfolding(usize),
    States(usize),
    Stimuli(usize),
    Suite {
        method: CompleteMethod,
        steps: f64,
        limit: usize,
        guarantee: Guarantee,
    },
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Unfolding(found) => write!(
                f,
                "a complete suite needs every configuration, and this model has more than {} \
                 (`--budget` goes further)",
                grouped(found)
            ),
            Self::States(states) => write!(
                f,
                "the minimised model has {} states, and the complete methods take at most {}",
                grouped(states),
                grouped(MAX_STATES)
            ),
            Self::Stimuli(stimuli) => write!(
                f,
                "the model has {} distinct inputs and arguments, and the complete methods take at most {}",
                grouped(stimuli),
                grouped(u16::MAX.into())
            ),
            Self::Suite {
                method,
                steps,
                limit,
                guarantee: Guarantee { states, extra_states, stimuli, .. },
            } => {
                let is_hopeless = steps > 1000.0 * limit as f64;
                let steps = match steps {
                    ..1e15 => grouped(steps as usize),
                    _ => format!("{:.1e}", steps.min(f64::MAX)),
                };
                let remedy = match (extra_states, is_hopeless) {
                    (1.., _) => "lower `--extra-states`, or raise `--budget`",
                    (0, false) => "raise `--budget`",
                    (0, true) => "choose another criterion, such as `transition-pairs`",
                };
                write!(
                    f,
                    "a `{method}` suite for {}, {} extra and {} would take an estimated {steps} \
                     steps or more, and the limit is {}: {remedy}",
                    counted(states, "state"),
                    grouped(extra_states),
                    counted(stimuli, "distinct input"),
                    grouped(limit)
                )
            }
        }
    }
}
