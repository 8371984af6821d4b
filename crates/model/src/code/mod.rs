//! The checked guards and actions of a model.

pub(crate) mod expr;
pub(crate) mod operator;
pub(crate) mod statement;
