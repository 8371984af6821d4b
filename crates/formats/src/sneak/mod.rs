//! Sneakpath's own language, which holds all of a model.

mod read;
mod write;

pub(crate) use read::{read, recognises};
pub(crate) use write::write;

pub(crate) const EXTENSIONS: &[&str] = &["sneak"];
