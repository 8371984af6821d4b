//! The guards and actions of other people's files: what ECMAScript, C and JEXL have in common.
//!
//! A reader parses each with [`expression`] or [`statements`]. On the finished draft it calls
//! [`lift_conditions`] if it wants to, then [`declare_variables`], and then [`bound_counters`].

mod conditions;
mod counters;
mod declare;
mod lexer;
mod parser;
mod sorts;
mod walk;
pub(crate) mod write;

use sneakpath_model::draft::{Draft, Expr, ExprKind, Name, Statement, StatementKind};
use sneakpath_model::{Diagnostic, Span};

pub(crate) use self::conditions::{lift_conditions, name_condition, spell};
pub(crate) use self::counters::bound_counters;
pub(crate) use self::declare::{declare_variables, untyped_parameter};
use self::parser::Parser;
pub(crate) use self::walk::{Slot, each_part_of, visit, visit_block};
use crate::syntax::text::excerpt;

/// The name that stands for `null` and `undefined` until [`declare_variables`] gives it a type.
const NULL: &str = "null";

/// The functions of the model language that `Math` has too.
const MATH: [&str; 6] = ["min", "max", "abs", "floor", "ceil", "round"];

/// `span` is where the text lies in its file. A call of an unknown function stays a call.
pub(crate) fn expression(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    Parser::new(text, span)?.whole_expression()
}

/// Like [`expression`], but prose is one name, which [`lift_conditions`] leaves to the test.
pub(crate) fn condition(text: &str, span: Span) -> Result<Expr, Diagnostic> {
    expression(text, span).or_else(|error| {
        let words: Vec<_> = text.trim_end().trim_end_matches('?').split_whitespace().collect();
        let is_letter = |c: char| c.is_alphanumeric() || matches!(c, '_' | '\'' | '-' | ',');
        let is_prose = text.trim_start().starts_with(char::is_alphabetic)
            && words.iter().all(|word| word.chars().all(is_letter));
        if is_prose { Ok(Expr { kind: ExprKind::Name(words.join(" ")), span }) } else { Err(error) }
    })
}

/// Of the code in `value` to the variable in `target`. An object gives one for each member.
pub(crate) fn assignments(
    target: &Name,
    value: Option<&Name>,
) -> Result<Vec<Statement>, Diagnostic> {
    let ExprKind::Name(variable) = expression(&target.text, target.span)?.kind else {
        return Err(Diagnostic::error(target.span, "expected the name of a variable"));
    };
    let target = Name::new(variable, target.span);
    match value {
        Some(value) => Parser::new(&value.text, value.span)?.whole_value(target),
        None => Ok(vec![assignment(target, None)]),
    }
}

/// The error for an expression that is itself a call of a function that models lack.
pub(crate) fn unknown_call(expr: &Expr) -> Option<Diagnostic> {
    let ExprKind::Call(function, _) = &expr.kind else { return None };
    (!MATH.contains(&function.text.as_str())).then(|| {
        let name = excerpt(&function.text);
        Diagnostic::error(
            expr.span,
            format!("a call of `{name}` cannot be carried over into a model"),
        )
    })
}

pub(crate) fn unknown_calls(draft: &mut Draft) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    visit(draft, &mut |slot, _| slot.each_part(&mut |part| errors.extend(unknown_call(part))));
    errors
}

/// A call that stands alone is an `Emit`. `var`, `let` and `const` assign like any other.
pub(crate) fn statements(text: &str, span: Span) -> Result<Vec<Statement>, Diagnostic> {
    Parser::new(text, span)?.whole_block()
}

/// `target = value`, or with no value `target = null`.
pub(crate) fn assignment(target: Name, value: Option<Expr>) -> Statement {
    let value = value.unwrap_or(Expr { kind: ExprKind::Name(NULL.into()), span: target.span });
    let span = target.span;
    let kind = StatementKind::Assign { target, operator: None, value: Box::new(value) };
    Statement { kind, span }
}

/// Where a stretch of a text lies, given that of the whole text, which may have been unescaped.
pub(crate) fn within(whole: Span, range: std::ops::Range<usize>) -> Span {
    let place = |offset: usize| (whole.start as usize + offset).min(whole.end as usize);
    let start = place(range.start).min(whole.end.saturating_sub(1).max(whole.start) as usize);
    Span::new(whole.file, start..place(range.end))
}
