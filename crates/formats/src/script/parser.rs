//! Tokens to expressions and statements.

use sneakpath_model::draft::{Expr, ExprKind, MAX_DEPTH, Name, Statement, StatementKind};
use sneakpath_model::{BinaryOp, Diagnostic, Span, UnaryOp};

use super::lexer::{Kind, Lexer, Token};
use super::{MATH, NULL, assignment};
use crate::syntax::text::excerpt;

/// Making a conversion explicit can put a level around every other.
const MAX_NESTING: usize = MAX_DEPTH / 2;

/// Each member repeats the name of its object.
const MAX_MEMBER_BYTES: usize = 1000;

const UNSUPPORTED_WORDS: [&str; 14] = [
    "function", "for", "while", "do", "switch", "return", "new", "typeof", "try", "throw", "class",
    "delete", "break", "continue",
];

type Parsed<T> = Result<T, Diagnostic>;

/// An expression and the height of its tree.
type Tree = (Expr, usize);

pub(super) struct Parser<'a> {
    lexer: Lexer<'a>,
    token: Token<'a>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, span: Span) -> Parsed<Self> {
        let mut lexer = Lexer::new(text, span);
        Ok(Self { token: lexer.scan()?, lexer, depth: 0 })
    }

    pub fn whole_expression(mut self) -> Parsed<Expr> {
        let expr = self.expression()?;
        self.end().map(|()| expr)
    }

    pub fn whole_value(mut self, target: Name) -> Parsed<Vec<Statement>> {
        let mut block = Vec::new();
        self.value(target, &mut block)?;
        self.end().map(|()| block)
    }

    fn end(&mut self) -> Parsed<()> {
        self.eat(";")?;
        if self.token.kind == Kind::End { Ok(()) } else { Err(self.unexpected("an operator")) }
    }

    pub fn whole_block(mut self) -> Parsed<Vec<Statement>> {
        let mut block = Vec::new();
        while self.token.kind != Kind::End {
            self.statement(&mut block)?;
        }
        Ok(block)
    }

    fn advance(&mut self) -> Parsed<Token<'a>> {
        Ok(std::mem::replace(&mut self.token, self.lexer.scan()?))
    }

    fn eat(&mut self, text: &str) -> Parsed<bool> {
        let found = self.token.text == text;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expect(&mut self, text: &str) -> Parsed<Span> {
        if self.token.text != text {
            return Err(self.unexpected(&format!("`{text}`")));
        }
        Ok(self.advance()?.span)
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let unsupported = |what: &str| format!("{what} cannot be carried over into a model");
        let message = match self.token.text {
            "" => format!("expected {wanted}, but the code ends here"),
            "[" => unsupported("an array"),
            "{" => unsupported("an object"),
            "=>" => unsupported("a function"),
            "`" => unsupported("a template text"),
            text @ ("&" | "|" | "^" | "~" | "<<" | ">>" | "**" | "??") => {
                unsupported(&format!("the operator `{text}`"))
            }
            text if UNSUPPORTED_WORDS.contains(&text) => unsupported(&format!("`{text}`")),
            text => format!("expected {wanted}, found `{}`", excerpt(text)),
        };
        Diagnostic::error(self.token.span, message)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.token.span));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.token.kind != Kind::Word || UNSUPPORTED_WORDS.contains(&self.token.text) {
            return Err(self.unexpected("a name"));
        }
        let token = self.advance()?;
        Ok(Name::new(token.text, token.span))
    }

    fn statement(&mut self, block: &mut Vec<Statement>) -> Parsed<()> {
        let span = self.token.span;
        if self.eat(";")? {
            return Ok(());
        }
        if self.eat("{")? {
            while !self.eat("}")? {
                self.nested(|parser| parser.statement(block))?;
            }
            return Ok(());
        }
        if self.eat("if")? {
            self.expect("(")?;
            let condition = Box::new(self.expression()?);
            self.expect(")")?;
            let (mut then, mut otherwise) = (Vec::new(), Vec::new());
            self.nested(|parser| parser.statement(&mut then))?;
            if self.eat("else")? {
                self.nested(|parser| parser.statement(&mut otherwise))?;
            }
            block.push(Statement { kind: StatementKind::If { condition, then, otherwise }, span });
            return Ok(());
        }
        let declares = self.eat("var")? || self.eat("let")? || self.eat("const")?;
        loop {
            if declares {
                self.declaration(block)?
            } else {
                block.push(self.simple_statement()?)
            }
            if !self.eat(",")? {
                break;
            }
        }
        if self.eat(";")? || self.token.starts_line || matches!(self.token.text, "" | "}") {
            return Ok(());
        }
        Err(self.unexpected("`;`"))
    }

    fn declaration(&mut self, block: &mut Vec<Statement>) -> Parsed<()> {
        let name = self.name()?;
        if self.eat("=")? {
            return self.value(name, block);
        }
        block.push(assignment(name, None));
        Ok(())
    }

    /// Each member of an object is a variable of its own, `target.member`.
    fn value(&mut self, target: Name, block: &mut Vec<Statement>) -> Parsed<()> {
        if !self.eat("{")? {
            block.push(assignment(target, Some(self.expression()?)));
            return Ok(());
        }
        while self.token.text != "}" {
            let key = match self.token.kind.clone() {
                Kind::Text(key) => Name::new(key, self.advance()?.span),
                _ => self.name()?,
            };
            let member = Name::new(format!("{}.{}", target.text, key.text), key.span);
            if member.text.len() > MAX_MEMBER_BYTES {
                let message =
                    format!("this member's full name is longer than {MAX_MEMBER_BYTES} bytes");
                return Err(Diagnostic::error(key.span, message));
            }
            self.expect(":")?;
            self.nested(|parser| parser.value(member, block))?;
            if !self.eat(",")? {
                break;
            }
        }
        self.expect("}").map(drop)
    }

    fn simple_statement(&mut self) -> Parsed<Statement> {
        let prefix =
            if matches!(self.token.text, "++" | "--") { Some(self.advance()?) } else { None };
        let target = self.name()?;
        if prefix.is_none() && self.token.text == "(" {
            let (args, _, end) = self.arguments()?;
            let span = target.span.to(end);
            return Ok(Statement { kind: StatementKind::Emit { output: target, args }, span });
        }
        let sign = prefix.as_ref().unwrap_or(&self.token).clone();
        let operator = match sign.text {
            "=" => None,
            "++" | "+=" => Some(BinaryOp::Add),
            "--" | "-=" => Some(BinaryOp::Subtract),
            "*=" => Some(BinaryOp::Multiply),
            "/=" => Some(BinaryOp::Divide),
            "%=" => Some(BinaryOp::Remainder),
            _ => return Err(self.unexpected("an assignment or a call")),
        };
        if prefix.is_none() {
            self.advance()?;
        }
        let value = match sign.text {
            "++" | "--" => Expr { kind: ExprKind::Int(1), span: sign.span },
            _ => self.expression()?,
        };
        let span = target.span.to(value.span);
        let kind = StatementKind::Assign { target, operator, value: Box::new(value) };
        Ok(Statement { kind, span })
    }

    fn expression(&mut self) -> Parsed<Expr> {
        Ok(self.conditional()?.0)
    }

    fn conditional(&mut self) -> Parsed<Tree> {
        let (condition, height) = self.binary(0)?;
        if !self.eat("?")? {
            return Ok((condition, height));
        }
        let then = self.nested(Self::conditional)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::conditional)?;
        let span = condition.span.to(otherwise.0.span);
        let height = height.max(then.1).max(otherwise.1);
        tree(ExprKind::Conditional(Box::new([condition, then.0, otherwise.0])), span, height)
    }

    fn binary(&mut self, above: u8) -> Parsed<Tree> {
        let mut left = self.unary()?;
        while let Some(op) = operator(self.token.text).filter(|op| op.precedence() > above) {
            self.advance()?;
            let right = self.binary(op.precedence())?;
            let (span, height) = (left.0.span.to(right.0.span), left.1.max(right.1));
            left = tree(ExprKind::Binary(op, Box::new(left.0), Box::new(right.0)), span, height)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Tree> {
        let op = match self.token.text {
            "!" | "not" => Some(UnaryOp::Not),
            "-" => Some(UnaryOp::Negate),
            "+" => None,
            _ => return self.primary(),
        };
        let start = self.advance()?.span;
        let (operand, height) = self.nested(Self::unary)?;
        let span = start.to(operand.span);
        match (op, &operand.kind) {
            (None, _) => Ok((operand, height)),
            (Some(UnaryOp::Negate), ExprKind::Int(value)) => tree(ExprKind::Int(-value), span, 0),
            (Some(op), _) => tree(ExprKind::Unary(op, Box::new(operand)), span, height),
        }
    }

    fn primary(&mut self) -> Parsed<Tree> {
        if self.eat("(")? {
            let inner = self.nested(Self::conditional)?;
            self.expect(")")?;
            return Ok(inner);
        }
        let kind = match (&self.token.kind, self.token.text) {
            (Kind::Int(value), _) => ExprKind::Int(*value),
            (Kind::Real(value), _) => ExprKind::Real(*value),
            (Kind::Text(text), _) => ExprKind::Text(text.clone()),
            (Kind::Word, "true" | "True" | "TRUE") => ExprKind::Bool(true),
            (Kind::Word, "false" | "False" | "FALSE") => ExprKind::Bool(false),
            (Kind::Word, "null" | "undefined") => ExprKind::Name(NULL.into()),
            (Kind::Word, _) => return self.name_or_call(),
            (Kind::Symbol | Kind::End, _) => return Err(self.unexpected("a value")),
        };
        tree(kind, self.advance()?.span, 0)
    }

    fn name_or_call(&mut self) -> Parsed<Tree> {
        let mut name = self.name()?;
        if self.token.text != "(" {
            return tree(ExprKind::Name(name.text), name.span, 0);
        }
        let (mut args, height, end) = self.arguments()?;
        let span = name.span.to(end);
        if let Some(known) = name.text.strip_prefix("Math.").filter(|f| MATH.contains(f)) {
            name.text = known.to_owned();
        }
        let kind = match (name.text.as_str(), args.as_slice()) {
            ("In", [Expr { kind: ExprKind::Text(state) | ExprKind::Name(state), span }]) => {
                ExprKind::Active(Name::new(state, *span))
            }
            ("empty", [Expr { kind: ExprKind::Name(_), .. }]) => {
                let null = Expr { kind: ExprKind::Name(NULL.into()), span };
                ExprKind::Binary(BinaryOp::Equal, Box::new(args.remove(0)), Box::new(null))
            }
            _ => ExprKind::Call(name, args),
        };
        tree(kind, span, height)
    }

    /// With the height of the highest, and the place of the closing bracket.
    fn arguments(&mut self) -> Parsed<(Vec<Expr>, usize, Span)> {
        self.expect("(")?;
        let (mut args, mut highest) = (Vec::new(), 0);
        while self.token.text != ")" {
            let (arg, height) = self.nested(Self::conditional)?;
            args.push(arg);
            highest = height.max(highest);
            if !self.eat(",")? {
                break;
            }
        }
        Ok((args, highest, self.expect(")")?))
    }
}

fn tree(kind: ExprKind, span: Span, below: usize) -> Parsed<Tree> {
    if below == MAX_NESTING {
        return Err(too_deep(span));
    }
    Ok((Expr { kind, span }, below + 1))
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("the code is nested more than {MAX_NESTING} deep"))
}

fn operator(text: &str) -> Option<BinaryOp> {
    Some(match text {
        "||" | "or" => BinaryOp::Or,
        "&&" | "and" => BinaryOp::And,
        "==" | "===" | "eq" => BinaryOp::Equal,
        "!=" | "!==" | "ne" => BinaryOp::NotEqual,
        "<" | "lt" => BinaryOp::Less,
        "<=" | "le" => BinaryOp::LessOrEqual,
        ">" | "gt" => BinaryOp::Greater,
        ">=" | "ge" => BinaryOp::GreaterOrEqual,
        "+" => BinaryOp::Add,
        "-" => BinaryOp::Subtract,
        "*" => BinaryOp::Multiply,
        "/" | "div" => BinaryOp::Divide,
        "%" | "mod" => BinaryOp::Remainder,
        _ => return None,
    })
}
