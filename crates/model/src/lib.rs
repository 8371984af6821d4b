//! Models and their meaning. Internal to Sneakpath: nothing here is stable.
//!
//! A model passes through three forms:
//!
//! 1. A [`draft::Draft`] is what a file says, in any format. Its names are still text.
//! 2. [`check`] turns it into a [`Model`], or into [`Diagnostic`]s that point into the [`Source`].
//!    A model's parts name each other by ids, which index it: `model[state].name`.
//! 3. A [`Machine`] runs the model, or with a [`Patch`] one of its mutants. It is the only
//!    interpreter: [`Machine::step`] takes a [`Stimulus`] and leaves its [`Effects`].
//!
//! While it runs, every value is made of 64-bit *slots*, laid out by its [`Type`]. A
//! *configuration* is a row of slots that holds the variables, the active states and the timers.
//! At the edges, where users and implementations see them, slots become [`Value`]s and a stimulus
//! becomes a [`Call`].

mod check;
mod code;
mod diagnostic;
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
pub use diagnostic::{Diagnostic, Severity, closest};
pub use draft::{Priority, StateKind};
pub use literals::{
    backticked, counted, grouped, is_tag_char, quoted, quoted_field, show_ms, tag_literal,
    text_literal,
};
pub use machine::{
    Breadth, Choices, ClauseOutcome, Contract, ContractError, ContractKind, Contracts, Derived,
    Distance, ENUMERATED_VALUES, Effects, Fault, FaultKind, Gap, Halt, Heard, Key, Latitude,
    LeftOut, Liveness, MAX_OUTCOMES, Machine, Mark, Origin, Passage, Patch, Place, Reading,
    RealTime, Row, Seen, Shown, Side, Sight, Sighting, Slip, States, Way, Window, Workspace,
    derive_stimuli, derive_stimuli_by_symmetry, lacked_rows,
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
pub use stimulus::{Stimulus, StimulusError};
pub use types::value::{Call, Value, applied, split_arguments};
pub use types::{
    Args, Collection, Enumeration, Field, Handle, Items, Map, Real, Record, Type, real_of,
    real_slot,
};
