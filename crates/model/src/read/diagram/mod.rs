//! What PlantUML and Mermaid share: lines to a drawing, the drawing to a statechart.
//!
//! People's diagrams are loose. Each guess at what one means is told in a warning.

pub(super) mod alphabet;
pub(super) mod assumptions;
mod bars;
mod behaviour;
mod code;
mod drawing;
pub(super) mod guard;
pub(super) mod label;
mod machine;
pub(super) mod markdown;
pub(super) mod markup;
mod routes;
mod scopes;
mod syntax;
#[cfg(test)]
mod tests;
mod transitions;

pub(super) use self::drawing::{Drawing, Placement};
pub(super) use self::syntax::{Dialect, Line, statement};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;

/// The most transitions that a file may unfold to.
pub(super) const MAX_TRANSITIONS: usize = 1_000_000;

pub(super) const SEVERAL_DIAGRAMS: &str =
    "the file holds several state diagrams, and only the first is read";

pub(super) fn interpret(mut drawing: Drawing) -> Result<Draft, Diagnostic> {
    drawing.finish()?;
    scopes::tidy_regions(&mut drawing);
    bars::resolve(&mut drawing)?;
    scopes::resolve(&mut drawing);
    machine::build(drawing)
}
