//! Guards. What the model cannot work out itself is a condition that the test sets.

use rustc_hash::FxHashMap;
use sneakpath_model::draft::{Expr, ExprKind, Guard, Name};
use sneakpath_model::{BinaryOp, Span, UnaryOp};

use super::alphabet::Names;
use super::assumptions::Assumptions;
use super::label::{after_word, call, is_word_char, outside_brackets, parenthesised};
use crate::script;

/// What lies inside more brackets and negations than this is one condition.
const MAX_NESTING: usize = 16;

/// A boolean expression, and the conditions in it.
#[derive(Clone)]
pub(crate) struct Formula {
    pub expr: Expr,
    pub conditions: Vec<String>,
}

impl From<Expr> for Formula {
    fn from(expr: Expr) -> Self {
        Self { expr, conditions: Vec::new() }
    }
}

impl Formula {
    pub fn active(state: Name, span: Span) -> Self {
        Expr { kind: ExprKind::Active(state), span }.into()
    }

    pub fn negated(self) -> Self {
        let span = self.expr.span;
        let kind = match self.expr.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => operand.kind,
            _ => ExprKind::Unary(UnaryOp::Not, Box::new(self.expr)),
        };
        Self { expr: Expr { kind, span }, conditions: self.conditions }
    }

    /// Joins the parts as a balanced tree, so that a long list nests only a little.
    pub fn join(operator: BinaryOp, mut parts: Vec<Self>) -> Option<Self> {
        if parts.len() < 2 {
            return parts.pop();
        }
        let right = Self::join(operator, parts.split_off(parts.len().div_ceil(2)))?;
        let mut left = Self::join(operator, parts)?;
        left.conditions.extend(right.conditions);
        let span = left.expr.span;
        let kind = ExprKind::Binary(operator, Box::new(left.expr), Box::new(right.expr));
        Some(Self { expr: Expr { kind, span }, conditions: left.conditions })
    }

    pub fn conditions_of(formula: Option<&Self>) -> &[String] {
        formula.map_or(&[], |formula| &formula.conditions)
    }

    pub fn into_guard(formula: Option<Self>) -> Guard {
        formula.map_or(Guard::Always, |formula| Guard::When(Box::new(formula.expr)))
    }
}

/// Gives each condition the name of a parameter.
#[derive(Default)]
pub(crate) struct Conditions {
    by_text: FxHashMap<String, String>,
    /// Holds the variables' names, which a parameter must not hide.
    pub names: Names,
}

/// Reads one guard.
pub(crate) struct GuardReader<'a> {
    pub conditions: &'a mut Conditions,
    pub assumptions: &'a mut Assumptions,
    /// The expression for a text that the model can work out.
    pub code: &'a dyn Fn(&str) -> Option<Expr>,
    pub span: Span,
}

impl GuardReader<'_> {
    pub fn read(&mut self, text: &str) -> Formula {
        self.formula(text.trim(), 0)
    }

    fn formula(&mut self, text: &str, depth: usize) -> Formula {
        if depth >= MAX_NESTING {
            return self.condition(text);
        }
        for (operator, word) in [(BinaryOp::Or, " or "), (BinaryOp::And, " and ")] {
            let operands = operands(text, [operator.symbol(), word]);
            if operands.len() > 1 && !operands.contains(&"") {
                let parts = operands.into_iter().map(|part| self.formula(part, depth + 1));
                return Formula::join(operator, parts.collect()).expect("there are operands");
            }
        }
        let negated = text.strip_prefix('!').map(str::trim).or_else(|| after_word(text, "not"));
        if let Some(operand) = negated.filter(|operand| !operand.is_empty()) {
            return self.formula(operand, depth + 1).negated();
        }
        if let Some(inner) = parenthesised(text) {
            return self.formula(inner, depth + 1);
        }
        (self.code)(text).map_or_else(|| self.comparison(text), Formula::from)
    }

    /// Either side may be prose, which the parser of scripts would refuse.
    fn comparison(&mut self, text: &str) -> Formula {
        let Some((left, operator, right)) = sides(text) else { return self.condition(text) };
        let truth = right.to_ascii_lowercase().parse::<bool>().ok();
        let (formula, negated) = match (operator, truth) {
            (BinaryOp::Equal, Some(truth)) => (self.condition(left), !truth),
            (BinaryOp::NotEqual, Some(truth)) => (self.condition(left), truth),
            _ => {
                let [first, second] = [left, right].map(|side| Box::new(self.operand(side)));
                let kind = ExprKind::Binary(operator, first, second);
                let (name, negated) = script::name_condition(&Expr { kind, span: self.span });
                (self.parameter(&[left, right, &name].join("\n"), &name), negated)
            }
        };
        if negated { formula.negated() } else { formula }
    }

    pub fn condition(&mut self, text: &str) -> Formula {
        let operand = self.operand(text.trim());
        self.parameter(text, &script::spell(&operand))
    }

    fn operand(&self, text: &str) -> Expr {
        // `isReady(e)` asks about the event itself.
        let is_event = |argument: &str| matches!(argument, "e" | "ev" | "evt" | "event");
        let text = call(text).filter(|(_, it)| is_event(it)).map_or(text, |(name, _)| name);
        script::expression(text, self.span)
            .unwrap_or_else(|_| Expr { kind: ExprKind::Name(text.to_owned()), span: self.span })
    }

    /// Texts that differ by more than spacing get different parameters, even if their words agree.
    fn parameter(&mut self, text: &str, words: &str) -> Formula {
        let Conditions { by_text, names } = &mut *self.conditions;
        let key = text.replace(' ', "").replace("()", "");
        let name = by_text.entry(key).or_insert_with(|| names.fresh(&identifier(words)));
        let message = "the model cannot work this guard out, so the test sets the condition `{}`";
        self.assumptions.add(self.span, message, name);
        let expr = Expr { kind: ExprKind::Name(name.clone()), span: self.span };
        Formula { expr, conditions: vec![name.clone()] }
    }
}

fn operands<'t>(text: &'t str, operators: [&str; 2]) -> Vec<&'t str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in outside_brackets(text) {
        let is_here = |operator: &&str| {
            text.get(at..at + operator.len()).is_some_and(|it| it.eq_ignore_ascii_case(operator))
        };
        if let Some(operator) = operators.into_iter().find(is_here).filter(|_| at >= start) {
            parts.push(text[start..at].trim());
            start = at + operator.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// The two sides of a comparison, as code, mathematics or prose would spell it.
fn sides(text: &str) -> Option<(&str, BinaryOp, &str)> {
    const SPELLINGS: [(&[&str], BinaryOp); 6] = [
        (&["!==", "!=", "<>", "/=", "≠"], BinaryOp::NotEqual),
        (&[">=", "≥"], BinaryOp::GreaterOrEqual),
        (&["<=", "≤"], BinaryOp::LessOrEqual),
        (&["===", "==", "="], BinaryOp::Equal),
        (&["<"], BinaryOp::Less),
        (&[">"], BinaryOp::Greater),
    ];
    let mut places = outside_brackets(text).map(|(at, _)| text.split_at(at));
    places.find_map(|(left, rest)| {
        let (operator, right) = SPELLINGS.iter().find_map(|(symbols, operator)| {
            Some((*operator, symbols.iter().find_map(|symbol| rest.strip_prefix(symbol))?))
        })?;
        let is_arrow_or_shift = left.ends_with(['-', '<', '>']) || right.starts_with(['<', '>']);
        (!is_arrow_or_shift).then(|| (left.trim(), operator, right.trim()))
    })
}

fn identifier(words: &str) -> String {
    let words = words.split(|c| !is_word_char(c)).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if name.starts_with(|c: char| !c.is_numeric()) { name } else { format!("is_{name}") }
}
