//! Mutants of a model, which tests kill them, and the scores and selections that follow.

pub(crate) mod arithmetic;
pub(crate) mod matrix;
pub(crate) mod model;
pub(crate) mod mutation;
pub(crate) mod operator;
pub(crate) mod replay;
pub(crate) mod selection;
