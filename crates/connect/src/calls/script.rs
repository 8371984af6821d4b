//! A test with no model, and what came of it.

use serde::{Deserialize, Serialize};

use super::Datum;

/// Steps from a fresh start.
pub type Script = Vec<Step>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Lets so many milliseconds pass. Its result is void. Without a virtual clock it does nothing.
    Wait(u64),
    /// Gives what the result of that step holds now, private fields too: a record of plain data, with
    /// the objects within it as records. It runs none of the code, and is null where the language
    /// cannot look. It guides a search, and no test asserts it.
    Inspect(usize),
    #[serde(untagged)]
    Call(Call),
}

/// In JSON, `[callable, receiver, [arguments]]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "(usize, Option<usize>, Vec<Datum>)")]
pub struct Call {
    /// By its place in the catalogue.
    pub callable: usize,
    /// The step that gave the object. If that gave none of the callable's owner, the call is a misfit.
    pub receiver: Option<usize>,
    /// One for each input. Each call makes its collections anew.
    pub arguments: Vec<Datum>,
}

/// What a script did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Run {
    /// One for each step that was taken, as it was just then.
    pub results: Vec<Datum>,
    /// A step, the place of an argument of plain data that it changed, and its new value.
    pub changes: Vec<(usize, usize, Datum)>,
    /// Whether the code read the clock or set a timer.
    pub uses_time: bool,
    /// Whether it changed something outside its objects, which another test could meet.
    pub leaves_state: bool,
}

impl From<Call> for (usize, Option<usize>, Vec<Datum>) {
    fn from(Call { callable, receiver, arguments }: Call) -> Self {
        (callable, receiver, arguments)
    }
}

impl Step {
    pub fn call(&self) -> Option<&Call> {
        if let Self::Call(call) = self { Some(call) } else { None }
    }

    /// The earlier steps whose results it uses.
    pub fn needs(&self) -> Vec<usize> {
        match self {
            Self::Wait(_) => Vec::new(),
            Self::Inspect(step) => vec![*step],
            Self::Call(call) => {
                let mut steps = Vec::from_iter(call.receiver);
                for argument in &call.arguments {
                    argument.visit(&mut |it| {
                        if let Datum::Earlier(step) = it {
                            steps.push(*step);
                        }
                    });
                }
                steps
            }
        }
    }

    /// Gives each of those another place.
    pub fn renumber(&mut self, place_of: impl Fn(usize) -> usize) {
        match self {
            Self::Wait(_) => {}
            Self::Inspect(step) => *step = place_of(*step),
            Self::Call(call) => {
                call.receiver = call.receiver.map(&place_of);
                for argument in &mut call.arguments {
                    argument.visit_mut(&mut |it| {
                        if let Datum::Earlier(step) = it {
                            *step = place_of(*step);
                        }
                    });
                }
            }
        }
    }
}
