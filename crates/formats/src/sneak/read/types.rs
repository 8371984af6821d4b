//! Types, whose bounds are expressions.

use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{ExprKind, Name, Type};

use super::lexer::Kind;
use super::parser::{Parsed, Parser};

const WHAT: &str = "a type, such as `bool`, `int` or `0..9`";

impl Parser<'_> {
    pub fn ty(&mut self) -> Parsed<Type> {
        if !self.at_collection_type() {
            return self.scalar_type();
        }
        let (keyword, open) = (self.advance(), self.advance());
        if self.at_collection_type() {
            let message = "the elements of a collection cannot be collections";
            return Err(Diagnostic::error(self.token.span, message));
        }
        let element = Box::new(self.scalar_type()?);
        self.require(",", "a capacity", &format!("{}(0..9, 4)", keyword.text))?;
        let capacity = Box::new(self.expression()?);
        self.close(open, ")", "an operator or `)`")?;
        Ok(match keyword.text {
            "list" => Type::List { element, capacity },
            _ => Type::Set { element, capacity },
        })
    }

    fn at_collection_type(&self) -> bool {
        matches!(self.token.text, "list" | "set") && self.peek().is("(")
    }

    fn scalar_type(&mut self) -> Parsed<Type> {
        if self.token.is("{") {
            return self.texts();
        }
        if self.token.is("real") && !self.peek().is("..") {
            return self.real();
        }
        if self.at_boundary() || !self.at_bound() {
            return Err(self.expected(WHAT));
        }
        let low = self.expression()?;
        if self.eat("..") {
            return Ok(Type::Range(Box::new(low), Box::new(self.expression()?)));
        }
        match low.kind {
            _ if matches!(self.token.text, "..=" | "...") => Err(self.expected("`..`")),
            ExprKind::Name(name) => Ok(Type::Named(Name::new(name, low.span))),
            _ => Err(Diagnostic::error(low.span, format!("expected {WHAT}"))),
        }
    }

    fn at_bound(&self) -> bool {
        self.token.is_name()
            || self.token.kind == Kind::Number
            || matches!(self.token.text, "-" | "+" | "(")
    }

    /// `real 0..120 within 0.01`, where the range and the tolerance may each be left out.
    fn real(&mut self) -> Parsed<Type> {
        let keyword = self.advance();
        let mut range = None;
        if !self.token.starts_line && self.at_bound() && !self.token.is("within") {
            let low = self.expression()?;
            self.require("..", "an upper end", "real 0..120 within 0.01")?;
            range = Some(Box::new([low, self.expression()?]));
        }
        let tolerance = self.eat_on_this_line("within").then(|| self.expression()).transpose()?;
        Ok(match (range, tolerance) {
            (None, None) => Type::Named(Name::new(keyword.text, keyword.span)),
            (range, tolerance) => Type::Real { range, tolerance: tolerance.map(Box::new) },
        })
    }

    /// `{"ann", "bob"}`
    fn texts(&mut self) -> Parsed<Type> {
        const HELP: &str = "list texts like `{\"ann\", \"bob\"}`, or declare an `enum`";
        let start = self.token.span;
        let texts = self.enclosed("}", |parser| match parser.token.kind {
            Kind::Text => parser.text(),
            _ => Err(parser.expected("a text in double quotes").help(HELP)),
        })?;
        if texts.is_empty() {
            return Err(Diagnostic::error(self.since(start), "this type has no values").help(HELP));
        }
        Ok(Type::Text(texts))
    }
}
