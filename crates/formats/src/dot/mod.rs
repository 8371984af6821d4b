//! State machines in Graphviz's DOT.

mod read;
pub(crate) mod write;

pub(crate) use read::{read, recognises};
pub(crate) use write::write;

pub(crate) const EXTENSIONS: &[&str] = &["dot", "gv"];
