//! State diagrams in PlantUML.

mod read;
mod write;

pub(crate) use read::{read, recognises};
pub(crate) use write::write;

pub(crate) const EXTENSIONS: &[&str] = &["puml", "plantuml", "pu", "iuml", "wsd"];
