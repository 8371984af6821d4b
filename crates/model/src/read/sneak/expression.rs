//! Expressions, by precedence climbing, and types, whose bounds are expressions.

use super::lexer::{Kind, Token};
use super::literal::integer;
use super::parser::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::draft::{Expr, ExprKind, MAX_DEPTH, Name, Type};
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::Span;

/// A chain of `&&` or `||` up to this long groups to the left, as it reads. A longer one is
/// balanced, which changes neither its value nor the order of evaluation.
const MAX_LEANING_CHAIN: usize = 16;

/// An expression and its height, which a loop can raise without any recursion of the parser.
struct Tree {
    expr: Expr,
    height: usize,
}

impl Tree {
    fn new(kind: ExprKind, span: Span, tallest_child: usize) -> Parsed<Self> {
        if tallest_child >= MAX_DEPTH {
            return Err(too_deep(span));
        }
        Ok(Self { expr: Expr { kind, span }, height: tallest_child + 1 })
    }

    fn binary(operator: BinaryOp, left: Self, right: Self) -> Parsed<Self> {
        let span = left.expr.span.to(right.expr.span);
        let kind = ExprKind::Binary(operator, Box::new(left.expr), Box::new(right.expr));
        Self::new(kind, span, left.height.max(right.height))
    }

    /// Joins one or more operands.
    fn chain(operator: BinaryOp, mut operands: Vec<Self>) -> Parsed<Self> {
        let split = match operands.len() {
            1 => return Ok(operands.remove(0)),
            len if len <= MAX_LEANING_CHAIN => len - 1,
            len => len / 2,
        };
        let right = operands.split_off(split);
        Self::binary(operator, Self::chain(operator, operands)?, Self::chain(operator, right)?)
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this expression is nested more than {MAX_DEPTH} levels deep"))
        .help("split it into parts, with constants or variables")
}

fn binary_operator(token: Token) -> Option<BinaryOp> {
    use BinaryOp::{Add, And, Divide, Multiply, Or, Remainder, Subtract};
    [Or, And, Add, Subtract, Multiply, Divide, Remainder]
        .into_iter()
        .chain(BinaryOp::COMPARISONS)
        .find(|operator| token.is(operator.symbol()))
}

/// In these methods `depth` counts the parser's own recursion, which parentheses raise too.
impl Parser<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        Ok(self.conditional(0)?.expr)
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        const WHAT: &str = "a type, such as `bool`, `int` or `0..9`";
        let bound = self.token.kind != Kind::Symbol || matches!(self.token.text, "-" | "+" | "(");
        if self.at_boundary() || !bound {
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

    fn conditional(&mut self, depth: usize) -> Parsed<Tree> {
        let condition = self.binary(0, depth)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let then = self.conditional(depth + 1)?;
        if !self.eat(":") {
            return Err(self.expected("`:` and the value for when the condition is false"));
        }
        let otherwise = self.conditional(depth + 1)?;
        let span = self.since(condition.expr.span);
        let height = condition.height.max(then.height).max(otherwise.height);
        let parts = Box::new([condition.expr, then.expr, otherwise.expr]);
        Tree::new(ExprKind::Conditional(parts), span, height)
    }

    /// Takes the operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8, depth: usize) -> Parsed<Tree> {
        let mut left = self.unary(depth)?;
        while let Some(operator) = binary_operator(self.token).filter(|o| o.precedence() > floor) {
            left = if operator.is_connective() {
                let mut operands = vec![left];
                while self.eat(operator.symbol()) {
                    operands.push(self.binary(operator.precedence(), depth + 1)?);
                }
                Tree::chain(operator, operands)?
            } else {
                self.advance();
                Tree::binary(operator, left, self.binary(operator.precedence(), depth + 1)?)?
            };
        }
        Ok(left)
    }

    fn unary(&mut self, depth: usize) -> Parsed<Tree> {
        let start = self.token.span;
        if depth >= MAX_DEPTH {
            return Err(too_deep(start));
        }
        if self.eat("+") {
            return self.unary(depth + 1);
        }
        let operator = if self.eat("!") {
            UnaryOp::Not
        } else if self.eat("-") {
            UnaryOp::Negate
        } else {
            return self.primary(depth);
        };
        if operator == UnaryOp::Negate && self.token.kind == Kind::Number {
            let value = integer(self.advance(), Some(start))?;
            return Tree::new(ExprKind::Int(value), self.since(start), 0);
        }
        let Tree { expr, height } = self.unary(depth + 1)?;
        Tree::new(ExprKind::Unary(operator, Box::new(expr)), self.since(start), height)
    }

    fn primary(&mut self, depth: usize) -> Parsed<Tree> {
        let first = self.token;
        if self.eat("(") {
            let mut inner = self.conditional(depth + 1)?;
            self.refuse_assignment()?;
            self.close(first, ")", "an operator or `)`")?;
            inner.expr.span = self.since(first.span);
            return Ok(inner);
        }
        if first.kind == Kind::Number {
            return Tree::new(ExprKind::Int(integer(self.advance(), None)?), first.span, 0);
        }
        let name = self.name("an expression")?;
        let operand_follows =
            !self.token.starts_line && (self.token.kind != Kind::Symbol || self.token.is("("));
        match first.text {
            "true" | "false" => Tree::new(ExprKind::Bool(first.is("true")), first.span, 0),
            "not" | "NOT" if operand_follows => {
                let message = format!("`{}` is not an operator", first.text);
                Err(Diagnostic::error(first.span, message).help("write `!` for \"not\""))
            }
            _ if self.token.is("(") => {
                let args = self.parenthesised(|parser| parser.conditional(depth + 1))?;
                let height = args.iter().map(|arg| arg.height).max().unwrap_or(0);
                let args = args.into_iter().map(|arg| arg.expr).collect();
                Tree::new(ExprKind::Call(name, args), self.since(first.span), height)
            }
            _ => Tree::new(ExprKind::Name(name.text), first.span, 0),
        }
    }

    /// Explains a misspelt comparison after what could have been a whole condition.
    pub fn refuse_assignment(&self) -> Parsed<()> {
        let help = match (self.token.text, self.peek().text) {
            ("=", "<") => "write `<=`",
            ("=>", _) => "write `>=`",
            ("=", _) => "write `==` to compare; `=` assigns, and belongs in the action after `/`",
            _ => return Ok(()),
        };
        Err(self.unexpected("a comparison").help(help))
    }
}
