//! The cursor over tokens, the rule for line breaks, and the wording of syntax errors.
//!
//! Line breaks are not tokens. An unfinished item runs on to the next line unless that line looks
//! like a new item, and so does a finished one if the next line starts with a symbol it can use.

use super::lexer::{Kind, Token, scan};
use super::literal::unquote;
use crate::diagnostic::Diagnostic;
use crate::draft::Name;
use crate::read::text::excerpt;
use crate::source::Span;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

pub(super) const BACKTICKS_HELP: &str =
    "a name that is not a plain word goes between backticks, like `wait-ack` or `0`";

pub(super) struct Parser<'a> {
    source: &'a str,
    /// The next token to be consumed.
    pub token: Token<'a>,
    /// The last token that was consumed.
    pub previous: Token<'a>,
}

impl<'a> Parser<'a> {
    pub fn new(file: u32, source: &'a str) -> Self {
        let token = scan(file, source, 0);
        Self { source, token, previous: token }
    }

    /// The token after the next.
    pub fn peek(&self) -> Token<'a> {
        scan(self.token.span.file, self.source, self.token.span.end as usize)
    }

    pub fn advance(&mut self) -> Token<'a> {
        self.previous = self.token;
        self.token = self.peek();
        self.previous
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.token.is(text);
        if found {
            self.advance();
        }
        found
    }

    /// From `start` to the end of the last token consumed.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.previous.span)
    }

    /// Whether the next tokens read `From ->` or `keyword name`, which occur inside no item.
    pub fn at_item(&self) -> bool {
        if !self.token.is_name() {
            return false;
        }
        let next = self.peek();
        let inside = matches!(self.token.text, "emit" | "not") || matches!(next.text, "and" | "or");
        next.is_arrow() || (next.is_name() && !next.starts_line && !inside)
    }

    /// Whether the current item cannot go on, even if it is unfinished.
    pub fn at_boundary(&self) -> bool {
        self.token.kind == Kind::End || (self.token.starts_line && self.at_item())
    }

    /// Skips what is left of a broken item that began at `start`, with its continuation lines.
    pub fn recover(&mut self, start: Span) {
        if self.token.span == start {
            self.advance();
        }
        while !self.at_boundary() && !self.at_unindented_name() {
            self.advance();
        }
    }

    fn at_unindented_name(&self) -> bool {
        self.token.is_name() && self.source[..self.token.span.start as usize].ends_with('\n')
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        if self.at_boundary() {
            return Err(self.expected(what));
        }
        self.leading_name(what)
    }

    /// A name that may be the first token of an item.
    pub fn leading_name(&mut self, what: &str) -> Parsed<Name> {
        let text = match self.token.kind {
            Kind::Word => self.token.text.to_owned(),
            Kind::Quoted => unquote(self.token)?,
            Kind::Number => return Err(self.expected(what).help(BACKTICKS_HELP)),
            Kind::Symbol | Kind::End => return Err(self.expected(what)),
        };
        Ok(Name::new(text, self.advance().span))
    }

    /// Consumes the bracket that closes `open`.
    pub fn close(&mut self, open: Token, bracket: &str, what: &str) -> Parsed<()> {
        if self.eat(bracket) {
            return Ok(());
        }
        let error = self.expected(what);
        let explained = error.help.is_some();
        Err(if explained { error } else { error.related(open.span, "opened here") })
    }

    /// `(a, b)`. No parentheses are the same as empty ones.
    pub fn parenthesised<T>(
        &mut self,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut elements = Vec::new();
        let open = self.token;
        if self.eat("(") {
            while !self.token.is(")") {
                elements.push(element(self)?);
                if !self.eat(",") {
                    break;
                }
            }
            self.close(open, ")", "`,` or `)`")?;
        }
        Ok(elements)
    }

    /// The error for an unfinished item that the next token does not continue.
    pub fn expected(&self, what: &str) -> Diagnostic {
        if !self.at_boundary() {
            return self.unexpected(what);
        }
        let place = if self.token.kind == Kind::End { "file" } else { "line" };
        let span = Span { start: self.previous.span.end, ..self.previous.span };
        Diagnostic::error(span, format!("expected {what}, found the end of the {place}"))
    }

    /// The error that blames the next token itself.
    pub fn unexpected(&self, what: &str) -> Diagnostic {
        let found = excerpt(self.token.text.trim_matches('`'));
        let error = Diagnostic::error(self.token.span, format!("expected {what}, found `{found}`"));
        match self.habit() {
            Some(help) => error.help(help),
            None => error,
        }
    }

    /// Help for a token that comes from another language.
    fn habit(&self) -> Option<&'static str> {
        let joined =
            self.previous.kind == Kind::Word && self.previous.span.end == self.token.span.start;
        Some(match self.token.text {
            "and" | "AND" | "&" | "∧" => "write `&&` for \"and\"",
            "or" | "OR" | "|" | "∨" => "write `||` for \"or\"",
            "===" => "write `==` to compare",
            "<>" | "!==" | "≠" => "write `!=` for \"not equal\"",
            "≤" => "write `<=`",
            "≥" => "write `>=`",
            ":=" => "write `=` to assign",
            "..=" | "..." => "write a range as `0..9`; both ends belong to it",
            "++" | "--" => "`++` and `--` are statements, and cannot be part of an expression",
            "/*" => "a comment starts with `#` or `//`, and runs to the end of the line",
            "\u{fffd}" => "the file is not valid UTF-8 here; save it as UTF-8",
            "\"" | "'" | "“" | "‘" => BACKTICKS_HELP,
            "-" | "." if joined => BACKTICKS_HELP,
            _ => return None,
        })
    }
}
