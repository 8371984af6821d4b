//! What PlantUML and Mermaid share: lines to a drawing, the drawing to a statechart.
//!
//! People's diagrams are loose. Each guess at what one means is told in a warning.

pub(crate) mod alphabet;
pub(crate) mod assumptions;
mod bars;
mod behaviour;
mod code;
mod drawing;
pub(crate) mod guard;
pub(crate) mod label;
mod machine;
pub(crate) mod markdown;
pub(crate) mod markup;
mod routes;
mod scopes;
mod syntax;
#[cfg(test)]
mod tests;
mod transitions;

use sneakpath_model::Diagnostic;
use sneakpath_model::draft::Draft;

pub(crate) use self::drawing::{Drawing, Placement};
pub(crate) use self::syntax::{Dialect, Line, statement};

/// The most transitions that a file may unfold to.
pub(crate) const MAX_TRANSITIONS: usize = 1_000_000;

pub(crate) const SEVERAL_DIAGRAMS: &str =
    "the file holds several state diagrams, and only the first is read";

pub(crate) fn interpret(mut drawing: Drawing) -> Result<Draft, Diagnostic> {
    drawing.finish()?;
    scopes::tidy_regions(&mut drawing);
    bars::resolve(&mut drawing)?;
    scopes::resolve(&mut drawing);
    machine::build(drawing)
}
