//! What a step leaves behind besides the next configuration.

use crate::diagnostic::Diagnostic;
use crate::id::{ActionId, InputId, OutputId, StateId, TransitionId, VariableId};
use crate::model::Model;
use crate::source::Span;
use crate::value::applied;

/// A buffer that each step overwrites, so that stepping allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// What a test can see. Two steps look alike exactly if these are equal.
    pub observation: Vec<i64>,
    /// What the step consulted and did, in order.
    pub marks: Vec<Mark>,
    /// A number outgrew 64 bits, so the step's results cannot be trusted.
    pub overflowed: bool,
    /// Also leave a [`Mark::Clause`] for each clause of each guard, which takes longer.
    pub detailed: bool,
}

/// In an observation, this stands before the active states. An output starts with its id instead.
pub(super) const STATE_FOLLOWS: i64 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// The machine was reset.
    Started,
    /// The transition was a candidate, whether or not its guard held.
    Tried(TransitionId),
    Fired(TransitionId),
    Ran(ActionId),
    /// No transition took the input in this state.
    Unhandled(StateId, InputId),
    /// A mutant took its sneak path.
    Sneaked,
    Clause(ClauseOutcome),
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

/// Why a step was not completed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The input cannot be sent in this configuration.
    Impossible,
    Fault(Box<Fault>),
}

/// An error in the model that shows only as it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// Both guards hold.
    Overlap(TransitionId, TransitionId),
    OutOfRange {
        place: Place,
        value: i64,
    },
    DivisionByZero,
}

/// Where a value is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Variable(VariableId),
    Argument(OutputId, usize),
}

impl Fault {
    /// Whether one change to the model would mend both, whatever values they were met with.
    pub fn is_same_error(&self, other: &Fault) -> bool {
        self.span == other.span && self.transitions().eq(other.transitions())
    }

    /// The transitions whose guards overlap.
    pub fn transitions(&self) -> impl Iterator<Item = TransitionId> + use<> {
        let both = match self.kind {
            FaultKind::Overlap(first, second) => Some([first, second]),
            _ => None,
        };
        both.into_iter().flatten()
    }

    pub fn diagnostic(&self, model: &Model) -> Diagnostic {
        match self.kind {
            FaultKind::Overlap(first, second) => {
                let (state, input) = (&model[model[second].source], &model[model[second].input]);
                let message = format!("two guards on `{}` overlap in `{}`", input.name, state.name);
                Diagnostic::error(self.span, message)
                    .related(model[first].span, "this transition is enabled too")
                    .help("make the guards exclusive, use `[else]`, or declare `priority first`")
            }
            FaultKind::OutOfRange { place, value } => {
                let (name, ty, declared) = match place {
                    Place::Variable(variable) => {
                        let variable = &model[variable];
                        (format!("`{}`", variable.name), &variable.ty, variable.span)
                    }
                    Place::Argument(output, position) => {
                        let (output, parameter) =
                            (&model[output], &model[output].parameters[position]);
                        (
                            format!("`{}` of `{}`", parameter.name, output.name),
                            &parameter.ty,
                            parameter.span,
                        )
                    }
                };
                Diagnostic::error(
                    self.span,
                    format!("{name} leaves its range {ty}: it becomes {value}"),
                )
                .related(declared, "declared here")
            }
            FaultKind::DivisionByZero => Diagnostic::error(self.span, "division by zero"),
        }
    }
}

impl Model {
    /// The outputs in an observation, each as `name` or `name(a,b)`.
    pub fn outputs_in(&self, mut observation: &[i64]) -> Vec<String> {
        let mut outputs = Vec::new();
        while let [id, rest @ ..] = observation
            && *id != STATE_FOLLOWS
        {
            let output = &self[OutputId::new(*id as usize)];
            let args = output.parameters.iter().zip(rest).map(|(each, &slot)| each.ty.decode(slot));
            outputs.push(applied(&output.name, &args.collect::<Vec<_>>()));
            observation = &rest[output.parameters.len()..];
        }
        outputs
    }
}

impl Effects {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.observation.clear();
        self.marks.clear();
        self.overflowed = false;
    }
}
