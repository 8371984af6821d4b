//! The items of a file: declarations, each of which starts with a keyword, and transitions.

use rustc_hash::FxHashMap;

use super::lexer::Kind;
use super::parser::{BACKTICKS_HELP, Parsed, Parser};
use super::transition::SHAPE_HELP;
use crate::diagnostic::{Diagnostic, closest};
use crate::draft::{
    Constant, Draft, Name, Otherwise, Parameter, Priority, Signature, State, Variable,
};
use crate::read::text::excerpt;
use crate::source::Span;

struct Declaration {
    keyword: &'static str,
    /// Whether a file may hold only one.
    single: bool,
    /// Reads what follows the keyword.
    read: fn(&mut Parser, &mut Draft) -> Parsed<()>,
}

const DECLARATIONS: &[Declaration] = &[
    Declaration { keyword: "machine", single: true, read: machine },
    Declaration { keyword: "const", single: false, read: constant },
    Declaration { keyword: "var", single: false, read: variable },
    Declaration { keyword: "input", single: false, read: inputs },
    Declaration { keyword: "output", single: false, read: outputs },
    Declaration { keyword: "state", single: false, read: states },
    Declaration { keyword: "initial", single: true, read: initial },
    Declaration { keyword: "otherwise", single: true, read: otherwise },
    Declaration { keyword: "priority", single: true, read: priority },
];

pub(super) fn keywords() -> impl Iterator<Item = &'static str> {
    DECLARATIONS.iter().map(|declaration| declaration.keyword)
}

/// What has been read of a file so far.
#[derive(Default)]
pub(super) struct Items {
    pub draft: Draft,
    singles: FxHashMap<&'static str, Span>,
}

impl Items {
    /// Reads one item, to the end of its last line.
    pub fn read(&mut self, parser: &mut Parser) -> Parsed<()> {
        let first = parser.token;
        if parser.peek().is_arrow() {
            self.draft.transitions.push(parser.transition()?);
        } else if let Some(declaration) = DECLARATIONS.iter().find(|d| first.is(d.keyword)) {
            parser.advance();
            (declaration.read)(parser, &mut self.draft)?;
            if declaration.single {
                self.claim(declaration.keyword, parser.since(first.span))?;
            }
        } else {
            return Err(not_an_item(parser));
        }
        while parser.eat(";") {}
        if parser.token.starts_line {
            return Ok(());
        }
        let error = parser.unexpected("the end of the line");
        Err(match error.help {
            None if parser.at_item() => error.help("write one declaration or transition a line"),
            _ => error,
        })
    }

    fn claim(&mut self, keyword: &'static str, span: Span) -> Parsed<()> {
        let first = *self.singles.entry(keyword).or_insert(span);
        if first == span {
            return Ok(());
        }
        Err(Diagnostic::error(span, format!("`{keyword}` is declared twice"))
            .related(first, "first declared here")
            .help("keep one of the two"))
    }
}

/// Guesses what was meant by a line that starts with neither a keyword nor `From ->`.
fn not_an_item(parser: &Parser) -> Diagnostic {
    let (first, next) = (parser.token, parser.peek());
    let error = parser.unexpected("a declaration or a transition");
    if error.help.is_some() {
        return error;
    }
    if parser.at_statement() {
        return error.help(
            "to go on with an action, end the line before with `;`; \
             to declare a name, start with `const` or `var`",
        );
    }
    if first.kind == Kind::Word && closest(first.text, keywords()).is_some() {
        return error.suggest(first.text, keywords());
    }
    if first.is_name() && matches!(next.text, "-" | ".") && first.span.end == next.span.start {
        return error.help(BACKTICKS_HELP);
    }
    let keywords = keywords().map(|keyword| format!("`{keyword}`")).collect::<Vec<_>>();
    error.note(format!("a declaration starts with one of {}", keywords.join(", "))).help(SHAPE_HELP)
}

fn machine(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    draft.name = Some(parser.name("the machine's name")?.text);
    Ok(())
}

fn constant(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    let name = value_name(parser, "the constant's name")?;
    if !parser.eat("=") {
        let help = format!("write it like `const {} = 3`", excerpt(parser.previous.text));
        return Err(parser.expected("`=` and a value").help(help));
    }
    draft.constants.push(Constant { name, value: parser.expression()? });
    Ok(())
}

fn variable(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    let name = value_name(parser, "the variable's name")?;
    let written = parser.previous.text;
    let help = || {
        format!(
            "a variable has a type and a start value, like `var {}: 0..9 = 0`",
            excerpt(written)
        )
    };
    if !parser.eat(":") {
        return Err(parser.expected("`:` and a type").help(help()));
    }
    let ty = parser.ty()?;
    if !parser.eat("=") {
        return Err(parser.expected("`=` and a start value").help(help()));
    }
    draft.variables.push(Variable { name, ty, start: parser.expression()? });
    Ok(())
}

/// A name that expressions will use, where three words already have a meaning.
fn value_name(parser: &mut Parser, what: &str) -> Parsed<Name> {
    let name = parser.name(what)?;
    if let word @ ("true" | "false" | "else") = parser.previous.text {
        return Err(Diagnostic::error(name.span, format!("`{word}` already has a meaning"))
            .help("choose another name, or write it between backticks everywhere"));
    }
    Ok(name)
}

fn inputs(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    list(parser, &mut draft.inputs, |parser| signature(parser, "an input's name"))
}

fn outputs(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    list(parser, &mut draft.outputs, |parser| signature(parser, "an output's name"))
}

fn states(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    list(parser, &mut draft.states, |parser| Ok(State { name: parser.name("a state's name")? }))
}

/// One or more elements with commas between them, and perhaps one after.
fn list<T>(
    parser: &mut Parser,
    elements: &mut Vec<T>,
    element: impl Fn(&mut Parser) -> Parsed<T>,
) -> Parsed<()> {
    loop {
        elements.push(element(parser)?);
        if parser.token.is_name() && !parser.token.starts_line {
            return Err(parser.unexpected("`,` or the end of the line"));
        }
        if !parser.eat(",") || parser.at_boundary() {
            return Ok(());
        }
    }
}

fn signature(parser: &mut Parser, what: &str) -> Parsed<Signature> {
    Ok(Signature { name: parser.name(what)?, parameters: parser.parenthesised(parameter)? })
}

fn parameter(parser: &mut Parser) -> Parsed<Parameter> {
    let name = value_name(parser, "a parameter's name")?;
    if !parser.eat(":") {
        let help = "a parameter reads `name: type`, like `amount: 0..500`";
        return Err(parser.expected("`:` and a type").help(help));
    }
    Ok(Parameter { name, ty: parser.ty()? })
}

fn initial(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    draft.initial = Some(parser.name("the initial state")?);
    Ok(())
}

fn otherwise(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    draft.otherwise_span = Some(parser.previous.span);
    draft.otherwise = if parser.eat("ignore") {
        Otherwise::Ignore
    } else if parser.eat("impossible") {
        Otherwise::Impossible
    } else if parser.token.is("emit") {
        Otherwise::Answer(parser.emit()?)
    } else {
        return Err(parser
            .expected("`ignore`, `impossible` or `emit`")
            .help("to answer with an output, write `otherwise emit` and its name")
            .suggest(parser.token.text, ["ignore", "impossible", "emit"]));
    };
    Ok(())
}

fn priority(parser: &mut Parser, draft: &mut Draft) -> Parsed<()> {
    if !parser.eat("first") {
        return Err(parser.expected("`first`").suggest(parser.token.text, ["first"]));
    }
    draft.priority = Priority::FirstWins;
    Ok(())
}
