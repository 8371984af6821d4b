//! `From -> To : input [guard] / action`

use super::parser::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::draft::{Guard, Transition};
use crate::read::text::excerpt;

pub(super) const SHAPE_HELP: &str = "a transition reads `From -> To : input [guard] / action`";

impl Parser<'_> {
    pub fn transition(&mut self) -> Parsed<Transition> {
        let source = self.leading_name("a state")?;
        if !self.eat("->") {
            return Err(self.expected("`->`").help("write the arrow as `->`"));
        }
        let target = self.name("the target state")?;
        if !self.eat(":") {
            let mut error = self.expected("`:` and an input");
            error.help.get_or_insert_with(|| SHAPE_HELP.to_owned());
            return Err(error);
        }
        let input = self.name("an input")?;
        self.refuse_arguments()?;
        let guard = self.guard()?;
        if self.token.is("[") {
            let help = "a transition has one guard; join conditions with `&&`";
            return Err(self.unexpected("`/` or the end of the line").help(help));
        }
        if !self.token.starts_line && self.at_statement() {
            return Err(self.unexpected("`/` before the action").help(SHAPE_HELP));
        }
        if self.token.is(",") {
            let help = "write one transition for each input";
            return Err(self.unexpected("`[`, `/` or the end of the line").help(help));
        }
        let head = self.since(source.span);
        let action = if self.eat("/") { self.action()? } else { Vec::new() };
        let span = action.last().map_or(head, |last| head.to(last.span));
        Ok(Transition { source, target, input, guard, action, span })
    }

    /// Lets empty parentheses after the input pass.
    fn refuse_arguments(&mut self) -> Parsed<()> {
        let (input, open) = (self.previous.text, self.token.span);
        if !self.eat("(") || self.eat(")") {
            return Ok(());
        }
        while !self.token.starts_line && !self.advance().is(")") {}
        let help = format!(
            "write just `{}`: its declared parameters are in scope in the guard and the action",
            excerpt(input)
        );
        let message = "a transition names its input without arguments";
        Err(Diagnostic::error(self.since(open), message).help(help))
    }

    fn guard(&mut self) -> Parsed<Guard> {
        let open = self.token;
        if !self.eat("[") {
            return Ok(Guard::Always);
        }
        let guard = if self.token.is("else") && self.peek().is("]") {
            Guard::Else(self.advance().span)
        } else {
            Guard::When(Box::new(self.expression()?))
        };
        self.refuse_assignment()?;
        self.close(open, "]", "an operator or `]`")?;
        Ok(guard)
    }
}
