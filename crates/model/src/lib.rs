//! Models and their meaning. Internal to Sneakpath: nothing here is stable.

mod check;
mod code;
pub mod diagnostic;
pub mod draft;
mod literals;
mod machine;
mod model;
mod source;
mod stimulus;
mod types;

pub use check::check;
pub use code::expr::{Expr, Op};
pub use code::operator::{BinaryOp, Builtin, UnaryOp};
pub use code::statement::{Statement, StatementKind};
pub use diagnostic::{Diagnostic, Severity};
pub use draft::{Priority, StateKind};
pub use literals::{
    backticked, counted, grouped, is_tag_char, quoted, show_ms, tag_literal, text_literal,
};
pub use machine::{
    ClauseOutcome, Contract, ContractKind, Contracts, Distance, ENUMERATED_VALUES, Effects, Fault,
    FaultKind, Gap, Halt, Key, Liveness, Machine, Mark, Origin, Passage, Patch, Place, Reading,
    Row, Seen, Shown, Side, Sight, Sighting, Slip, States, Way, Workspace, derive_stimuli,
    lacked_rows,
};
pub use model::id::{
    ActionId, ConstantId, ExceptionId, FunctionId, InputId, LocalId, ObserverId, OutputId, StateId,
    StatementId, TimerId, TransitionId, VariableId,
};
pub use model::{
    Action, Constant, Function, Guard, Initial, Local, Model, Observer, Otherwise, Owner,
    Parameter, Pattern, Postcondition, Rejection, Scenario, Signal, SignalKind, Signature, State,
    Targets, Timer, Transition, Variable,
};
pub use source::{MAX_FILE_BYTES, Source, Span};
pub use stimulus::Stimulus;
pub use types::value::{Call, Value, applied, split_arguments};
pub use types::{Args, Collection, Enumeration, Items, Real, Type, real_of, real_slot};
