//! The statements of an action.

use super::lexer::Token;
use super::parser::{Parsed, Parser};
use crate::diagnostic::{Diagnostic, closest};
use crate::draft::{Expr, ExprKind, Name, Statement, StatementKind};
use crate::operator::BinaryOp;
use crate::read::text::excerpt;

/// The operator that an assignment symbol applies: `Some(None)` for a plain `=`.
fn assignment_operator(token: Token) -> Option<Option<BinaryOp>> {
    Some(match token.text {
        "=" => None,
        "+=" | "++" => Some(BinaryOp::Add),
        "-=" | "--" => Some(BinaryOp::Subtract),
        "*=" => Some(BinaryOp::Multiply),
        "/=" => Some(BinaryOp::Divide),
        "%=" => Some(BinaryOp::Remainder),
        _ => return None,
    })
}

/// `target++` or `target--`, on either side of the name.
fn step(target: Name, symbol: Token) -> StatementKind {
    let value = Box::new(Expr { kind: ExprKind::Int(1), span: symbol.span });
    StatementKind::Assign { target, operator: assignment_operator(symbol).flatten(), value }
}

impl Parser<'_> {
    /// The statements after a `/`, with `;` between them. There may be none.
    pub fn action(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        loop {
            while self.eat(";") {}
            if self.at_boundary() {
                return Ok(statements);
            }
            statements.push(self.statement()?);
            if self.token.is(",") || (!self.token.starts_line && self.at_statement()) {
                return Err(self.unexpected("`;`").help("put `;` between statements"));
            }
            if !self.token.is(";") {
                return Ok(statements);
            }
        }
    }

    pub fn at_statement(&self) -> bool {
        self.token.is("emit")
            || (self.token.is_name() && assignment_operator(self.peek()).is_some())
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let first = self.token;
        if first.is("emit") && assignment_operator(self.peek()).is_none() {
            return self.emit();
        }
        let kind = if self.eat("++") || self.eat("--") {
            step(self.name("a variable")?, first)
        } else {
            self.assignment()?
        };
        Ok(Statement { kind, span: self.since(first.span) })
    }

    /// `emit output(args)`, from the keyword on.
    pub fn emit(&mut self) -> Parsed<Statement> {
        let start = self.advance().span;
        let output = self.name("an output after `emit`")?;
        let args = self.parenthesised(Self::expression)?;
        Ok(Statement { kind: StatementKind::Emit { output, args }, span: self.since(start) })
    }

    fn assignment(&mut self) -> Parsed<StatementKind> {
        let target = self.name("an assignment or `emit`")?;
        let Some(operator) = assignment_operator(self.token) else {
            return Err(self.not_a_statement());
        };
        let symbol = self.advance();
        Ok(match symbol.text {
            "++" | "--" => step(target, symbol),
            _ => StatementKind::Assign { target, operator, value: Box::new(self.expression()?) },
        })
    }

    /// Guesses what was meant by a name, just consumed, that no assignment follows.
    fn not_a_statement(&self) -> Diagnostic {
        let written = excerpt(self.previous.text);
        let message = format!("expected an assignment or `emit`, found `{written}`");
        let error = Diagnostic::error(self.previous.span, message);
        if self.token.starts_line || matches!(self.token.text, ";" | "," | "(") {
            error.help(format!("to give an output, write `emit {written}`"))
        } else if self.token.is("==") {
            self.unexpected("`=`").help("write `=` to assign; `==` compares")
        } else if !self.token.is_name() {
            self.unexpected("`=` or an operator such as `+=`")
        } else if closest(&written, ["emit"]).is_some() {
            error.suggest(&written, ["emit"])
        } else {
            error.help("a statement reads `variable = value` or `emit output`")
        }
    }
}
