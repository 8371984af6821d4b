//! Models, their readers and their semantics. Internal to Sneakpath: nothing here is stable.

mod check;
pub mod diagnostic;
pub mod draft;
mod expr;
mod id;
mod machine;
mod model;
mod operator;
pub mod read;
mod show;
mod source;
mod stimulus;
mod types;
mod value;

pub use diagnostic::{Diagnostic, Severity};
pub use draft::Priority;
pub use expr::{Expr, Op, Statement, StatementKind};
pub use id::{ActionId, ConstantId, InputId, OutputId, StateId, TransitionId, VariableId};
pub use machine::{
    ClauseOutcome, ENUMERATED_VALUES, Effects, Fault, FaultKind, Gap, Halt, Liveness, Machine,
    Mark, Patch, Place, Side, derive_stimuli,
};
pub use model::{
    Action, Constant, Guard, Model, Otherwise, Owner, Parameter, Rejection, Signature, State,
    Transition, Variable,
};
pub use operator::{BinaryOp, UnaryOp};
pub use show::{counted, grouped};
pub use source::{MAX_FILE_BYTES, Source, Span};
pub use stimulus::{Args, Stimulus};
pub use types::Type;
pub use value::{Call, Value, applied};
