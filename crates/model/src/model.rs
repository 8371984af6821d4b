//! The checked model, which every reader leads to.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::draft::Priority;
use crate::expr::{Expr, Op, Statement};
use crate::id::{ActionId, ConstantId, InputId, OutputId, StateId, TransitionId, VariableId};
use crate::machine::Program;
use crate::source::{Source, Span};
use crate::types::Type;

/// Immutable once checked. Where formats differ in meaning, the difference is a field here.
pub struct Model {
    pub name: String,
    pub sources: Vec<Source>,
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Signature>,
    pub outputs: Vec<Signature>,
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    pub actions: Vec<Action>,
    pub initial: StateId,
    pub otherwise: Otherwise,
    /// Where the file says so, if it does.
    pub otherwise_span: Option<Span>,
    pub priority: Priority,
    /// What the reader and the checker had to assume.
    pub warnings: Vec<Diagnostic>,
    pub(crate) inputs_by_name: FxHashMap<String, InputId>,
    pub(crate) program: Program,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub ty: Type,
    pub value: i64,
    /// Whether any expression names it, those in types and other constants included.
    pub used: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub start: i64,
    pub span: Span,
}

/// An input or an output.
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct State {
    pub name: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Transition {
    pub source: StateId,
    pub target: StateId,
    pub input: InputId,
    pub guard: Guard,
    pub action: ActionId,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Guard {
    Always,
    When(Box<Expr>),
    /// Holds where no other guard on the same input holds in the same state.
    Else,
}

impl Guard {
    pub fn condition(&self) -> Option<&Expr> {
        match self {
            Self::When(condition) => Some(condition),
            Self::Always | Self::Else => None,
        }
    }
}

/// Statements that run in order.
#[derive(Clone, Debug)]
pub struct Action {
    pub statements: Vec<Statement>,
    pub owner: Owner,
}

/// What an action belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Transition(TransitionId),
    Otherwise,
}

/// What an input does where no transition takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Otherwise {
    Ignore,
    /// An output, and no change.
    Answer(ActionId),
    /// It cannot be sent there.
    Impossible,
}

macro_rules! elements {
    ($($ids:ident, $id:ident => $field:ident: $element:ty;)*) => {$(
        impl Index<$id> for Model {
            type Output = $element;

            #[inline]
            fn index(&self, id: $id) -> &$element {
                &self.$field[id.index()]
            }
        }

        impl Model {
            pub fn $ids(&self) -> impl ExactSizeIterator<Item = $id> + Clone + use<> {
                (0..self.$field.len()).map($id::new)
            }
        }
    )*};
}

elements! {
    action_ids, ActionId => actions: Action;
    constant_ids, ConstantId => constants: Constant;
    input_ids, InputId => inputs: Signature;
    output_ids, OutputId => outputs: Signature;
    state_ids, StateId => states: State;
    transition_ids, TransitionId => transitions: Transition;
    variable_ids, VariableId => variables: Variable;
}

impl Model {
    /// Reads and checks a model from its files.
    pub fn load(sources: Vec<Source>) -> Result<Model, Rejection> {
        match crate::read::draft(&sources) {
            Ok(draft) => crate::check::check(draft, sources),
            Err(diagnostics) => Err(Rejection { sources, diagnostics }),
        }
    }

    /// Where a model has outputs only they are visible. Without any, the state is what is observed.
    pub fn observes_state(&self) -> bool {
        self.outputs.is_empty()
    }

    /// Whether the types alone bound the number of configurations.
    pub fn is_finite(&self) -> bool {
        self.variables.iter().all(|variable| variable.ty.is_finite())
    }

    /// The input whose parameters an action can name.
    pub fn input_of(&self, action: ActionId) -> Option<InputId> {
        match self[action].owner {
            Owner::Transition(transition) => Some(self[transition].input),
            Owner::Otherwise => None,
        }
    }

    /// The value of a literal or of a named constant.
    pub fn constant_value(&self, expr: &Expr) -> Option<i64> {
        match expr.op {
            Op::Literal(value) => Some(value),
            Op::Constant(constant) => Some(self[constant].value),
            _ => None,
        }
    }

    /// The file's name and the line.
    pub fn locate(&self, span: Span) -> (&str, usize) {
        let source = &self.sources[span.file as usize];
        (source.name(), source.line_of(span.start))
    }

    /// `file:line`
    pub fn place(&self, span: Span) -> String {
        let (file, line) = self.locate(span);
        format!("{file}:{line}")
    }
}

/// Why files are no model, with the text that the diagnostics point into.
pub struct Rejection {
    pub sources: Vec<Source>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Rejection {
    pub fn render(&self, styled: bool) -> String {
        let rendered = self.diagnostics.iter().map(|each| each.render(&self.sources, styled));
        rendered.collect::<Vec<_>>().join("\n\n")
    }
}

impl std::fmt::Debug for Rejection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.render(false))
    }
}
