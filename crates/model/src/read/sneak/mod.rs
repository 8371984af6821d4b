//! The `.sneak` language, by recursive descent.

mod chart;
mod declaration;
mod expression;
mod item;
mod lexer;
mod literal;
mod parser;
mod pattern;
mod statement;
#[cfg(test)]
mod tests;
mod transition;
mod types;

use self::item::{Items, keywords};
use self::lexer::Kind;
use self::parser::Parser;
use super::MAX_ERRORS;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;

pub(super) fn read(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    let mut parser = Parser::new(file, text);
    if parser.token.kind == Kind::End {
        let error = Diagnostic::error(Default::default(), "the file holds only comments");
        return Err(vec![error.help(transition::SHAPE_HELP)]);
    }
    let mut items = Items::default();
    let mut errors = Vec::new();
    while parser.token.kind != Kind::End && errors.len() < MAX_ERRORS {
        errors.extend(items.read(&mut parser).err());
    }
    if errors.is_empty() { items.finish().map_err(|error| vec![error]) } else { Err(errors) }
}

/// Whether the text starts with a declaration or a transition.
pub(super) fn recognises(text: &str) -> bool {
    let parser = Parser::new(0, text);
    let keyword = keywords().any(|keyword| parser.token.text.eq_ignore_ascii_case(keyword));
    parser.at_item() && (keyword || parser.peek().is("->"))
}
