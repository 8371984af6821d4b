//! A model as a file gives it: names are not yet resolved and types not yet checked.
//!
//! Every reader produces a [`Draft`], and one checker turns it into a `Model`.

use crate::diagnostic::Diagnostic;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::Span;

/// The deepest nesting that a reader accepts. Later stages recurse, and rely on it.
pub const MAX_DEPTH: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// The file's name stands in where there is none.
    pub name: Option<String>,
    pub constants: Vec<Constant>,
    pub variables: Vec<Variable>,
    pub inputs: Vec<Signature>,
    pub outputs: Vec<Signature>,
    /// A state that only a transition names exists too, after these.
    pub states: Vec<State>,
    pub initial: Option<Name>,
    pub transitions: Vec<Transition>,
    pub otherwise: Otherwise,
    /// Where the file says so, if it does.
    pub otherwise_span: Option<Span>,
    pub priority: Priority,
    /// What the reader had to assume or leave out.
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span }
    }
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: Name,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    pub start: Expr,
}

/// An input or an output.
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: Name,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub ty: Type,
}

#[derive(Clone, Debug)]
pub enum Type {
    /// `bool` or `int`.
    Named(Name),
    /// Both ends belong to the range, and are constant.
    Range(Box<Expr>, Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct State {
    pub name: Name,
}

#[derive(Clone, Debug)]
pub struct Transition {
    pub source: Name,
    pub target: Name,
    pub input: Name,
    pub guard: Guard,
    pub action: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub enum Guard {
    #[default]
    Always,
    When(Box<Expr>),
    /// Holds where no other guard on the same input holds in the same state.
    Else(Span),
}

/// What an input does where no transition takes it.
#[derive(Clone, Debug, Default)]
pub enum Otherwise {
    /// No output and no change.
    Ignore,
    /// An `emit`, and no change.
    Answer(Statement),
    /// It cannot be sent there.
    #[default]
    Impossible,
}

/// What it means when two guards hold together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Priority {
    /// The model is wrong.
    #[default]
    Exclusive,
    /// The transition written first is taken.
    FirstWins,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// `target = value`, or with an operator `target += value`.
    Assign {
        target: Name,
        operator: Option<BinaryOp>,
        value: Box<Expr>,
    },
    Emit {
        output: Name,
        args: Vec<Expr>,
    },
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Bool(bool),
    Int(i64),
    Name(String),
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `condition ? then : otherwise`
    Conditional(Box<[Expr; 3]>),
    Call(Name, Vec<Expr>),
}
