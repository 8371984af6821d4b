//! What was learned, and at what cost.

use serde::Serialize;
use sneakpath_learner::machine;
use sneakpath_model::{counted, grouped};

use super::answer::Answer;
use crate::commands::CommandResult;
use crate::error::{Error, Result, Status};
use crate::messages::listed;

/// How the claim of a run that was cut short begins.
pub(super) const NOT_GUARANTEED: &str = "Not guaranteed:";

#[derive(Default, Serialize)]
pub struct Learned {
    /// The file that was written. After a conflict there is none.
    pub model: Option<String>,
    /// The model as a `.sneak` file, without its head.
    #[serde(skip)]
    pub text: String,
    /// Of the model, as `check` counts them.
    pub states: usize,
    pub transitions: usize,
    /// Those that this run has really sent.
    pub steps: u64,
    pub resets: u64,
    pub rounds: Vec<Round>,
    pub left_open: Vec<LeftOpen>,
    #[serde(flatten)]
    pub machine: Option<MachineFacts>,
}

/// A hypothesis, with the totals when it was first made.
#[derive(Serialize)]
pub struct Round {
    pub states: usize,
    pub steps: u64,
    pub resets: u64,
}

/// Something that the model says nothing of.
#[derive(Serialize)]
pub struct LeftOpen {
    pub name: String,
    pub why: String,
}

/// What only a machine over given inputs has.
#[derive(Default, Serialize)]
pub struct MachineFacts {
    pub inputs: Vec<String>,
    pub ending: Ending,
    /// Only a complete run has one.
    pub guarantee: Option<Guarantee>,
    /// Whether the run ended before it could mend a mistake that it had found in the model.
    pub refuted: bool,
    /// The answers that did not come again when they were repeated.
    pub outvoted: u64,
    /// The steps of earlier runs that were taken from the store.
    pub reused_steps: u64,
    /// `None` if there is no older model, or the run is not complete.
    pub changes: Option<Vec<Change>>,
    pub conflict: Option<Conflict>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Complete,
    OutOfBudget,
    TooLarge,
    #[default]
    Conflict,
}

/// The model is right unless the implementation has more states than this.
#[derive(Clone, Copy, Serialize)]
pub struct Guarantee {
    pub max_states: usize,
    /// How many more that is than were found.
    pub extra_states: usize,
}

/// A shortest trace whose last step the older model answers otherwise.
#[derive(Serialize)]
pub struct Change {
    pub inputs: Vec<String>,
    pub old: String,
    pub new: String,
}

/// Inputs that got two lists of answers.
#[derive(Serialize)]
pub struct Conflict {
    pub inputs: Vec<String>,
    pub answers: [Vec<String>; 2],
}

impl Ending {
    /// For a run that was cut short.
    pub fn reason_and_advice(self) -> (&'static str, &'static str) {
        match self {
            Self::TooLarge => (
                "the states seem to have no end",
                "Leave out the inputs that count or collect, and ids and times in the outputs.",
            ),
            _ => ("the budget ended first", "Run it again to go on, perhaps with more --effort."),
        }
    }
}

impl MachineFacts {
    /// What is known of the model, in whole lines.
    pub fn claim(&self) -> String {
        let Some(Guarantee { max_states, extra_states }) = self.guarantee else {
            let (why, _) = self.ending.reason_and_advice();
            let lack =
                if self.refuted { "is known to be wrong somewhere" } else { "may lack states" };
            return format!("{NOT_GUARANTEED} {why}, and the model {lack}.");
        };
        format!(
            "Guaranteed: over these inputs the implementation behaves as the model does, if it is\n\
             deterministic and has at most {}, which is {} more than were found.",
            counted(max_states, "state"),
            grouped(extra_states)
        )
    }
}

impl Conflict {
    pub(super) fn of(
        machine::Conflict { first, second }: &machine::Conflict,
        names: &[String],
    ) -> Self {
        let answers = [first, second].map(|trace| {
            trace.outputs.iter().map(|it| Answer::from_text(it).to_string()).collect()
        });
        Self { inputs: first.inputs.iter().map(|&input| names[input].clone()).collect(), answers }
    }

    /// `card / ask_pin, cancel / eject`
    pub(super) fn traces(&self) -> [String; 2] {
        self.answers.each_ref().map(|answers| {
            let steps =
                self.inputs.iter().zip(answers).map(|(input, it)| format!("{input} / {it}"));
            listed(&Vec::from_iter(steps))
        })
    }
}

impl CommandResult for Learned {
    fn conclude(self) -> Result<Status> {
        let Some(conflict) = self.machine.and_then(|it| it.conflict) else {
            return Ok(Status::Fine);
        };
        let [one, other] = conflict.traces();
        Err(Error::Finding(format!(
            "the implementation is nondeterministic: the same inputs after a reset got different \
             answers, also when they were repeated\n  {one}\n  {other}\n\
             No model was written. It may answer at random, go by the clock or keep something \
             across a reset: leave that input out, or have the adapter or the reply's pattern drop \
             what varies"
        )))
    }
}
