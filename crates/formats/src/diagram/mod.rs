//! State diagrams as text. `read` and `write` hold what their dialects share.

pub(crate) mod mermaid;
pub(crate) mod plantuml;
pub(crate) mod read;
pub(crate) mod write;
