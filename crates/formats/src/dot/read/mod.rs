//! State machines in Graphviz's DOT: text to graph, graph to drawing, drawing to machine.

mod drawing;
mod graph;
mod html;
mod label;
mod lexer;
mod limits;
mod machine;
mod parser;
#[cfg(test)]
mod tests;

use sneakpath_model::Diagnostic;
use sneakpath_model::draft::Draft;

use self::drawing::Drawing;

pub(crate) fn read(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    let graph = parser::parse(file, text).map_err(|error| vec![error])?;
    machine::interpret(&Drawing::new(&graph).map_err(|error| vec![error])?)
}

/// Whether the text starts as a graph does.
pub(crate) fn recognises(text: &str) -> bool {
    let first = lexer::scan(0, text, 0);
    let tokens = std::iter::successors(first.ok(), |token| {
        lexer::scan(0, text, token.span.end as usize).ok()
    });
    // The brace tells DOT from a Mermaid flowchart, which also starts with `graph`.
    let header = tokens.skip_while(|token| token.is("strict")).take(3).collect::<Vec<_>>();
    header.first().is_some_and(|token| token.is("digraph") || token.is("graph"))
        && header.iter().any(|token| token.is("{"))
}
