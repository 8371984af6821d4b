//! State diagrams in Mermaid.

mod read;
mod write;

pub(crate) use read::{read, recognises};
pub(crate) use write::write;

pub(crate) const EXTENSIONS: &[&str] = &["mmd", "mermaid"];
