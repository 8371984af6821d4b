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

use sneakpath_model::Diagnostic;
use sneakpath_model::draft::Draft;

use self::item::{Items, keywords};
use self::lexer::Kind;
use self::parser::Parser;
use crate::read::MAX_ERRORS;
use crate::syntax::text::excerpt;

/// The version of the language.
const FORMAT: &str = "1";

pub(crate) fn read(file: u32, text: &str) -> Result<Draft, Vec<Diagnostic>> {
    let mut parser = Parser::new(file, text);
    if parser.token.kind == Kind::End {
        let error = Diagnostic::error(Default::default(), "the file holds only comments");
        return Err(vec![error.help(transition::SHAPE_HELP)]);
    }
    if starts_with_format(&parser) {
        parser.advance();
        let format = parser.advance();
        // It stands alone, since a newer file may well have syntax that is unknown here.
        if format.text != FORMAT {
            let why = format!(
                "this model has format {}, and this Sneakpath reads format {FORMAT}",
                excerpt(format.text)
            );
            return Err(vec![Diagnostic::error(format.span, why).help("use a newer Sneakpath")]);
        }
    }
    let mut items = Items::default();
    let mut errors = Vec::new();
    while parser.token.kind != Kind::End && errors.len() < MAX_ERRORS {
        errors.extend(items.read(&mut parser).err());
    }
    if errors.is_empty() { items.finish().map_err(|error| vec![error]) } else { Err(errors) }
}

fn starts_with_format(parser: &Parser) -> bool {
    parser.token.is("format") && parser.peek().kind == Kind::Number
}

/// Whether the text starts with a declaration or a transition.
pub(crate) fn recognises(text: &str) -> bool {
    let parser = Parser::new(0, text);
    let keyword = keywords().any(|keyword| parser.token.text.eq_ignore_ascii_case(keyword));
    starts_with_format(&parser) || parser.at_item() && (keyword || parser.peek().is("->"))
}
