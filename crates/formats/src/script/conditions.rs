//! Conditions that the file does not define become truth values that the test sets.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_model::draft::{
    Draft, Expr, ExprKind, Name, Parameter, Signature, StateKind, Transition, Type,
};
use sneakpath_model::{BinaryOp, Diagnostic, Span, UnaryOp};

use super::walk::{Slot, any_part, operands, visit, wrap};
use super::{MATH, NULL, assignment};
use crate::syntax::text::excerpt;

/// Replaces each clause that calls an unknown function, or reads a name that nothing sets.
///
/// It becomes an argument of the step if only transitions on one input at a time test it. If it is
/// also tested where no argument is at hand, it becomes a variable with an input `set_NAME`.
pub(crate) fn lift_conditions(draft: &mut Draft) {
    let mut known = FxHashSet::from_iter([NULL.to_owned()]);
    let mut raised = FxHashSet::default();
    visit(draft, &mut |slot, _| match slot {
        Slot::Assign { target, .. } => _ = known.insert(target.text.clone()),
        Slot::Raise { event } => _ = raised.insert(event.text.clone()),
        _ => {}
    });
    let inputs = draft.inputs.iter().enumerate().map(|(i, input)| (input.name.text.clone(), i));
    let inputs: FxHashMap<_, _> = inputs.filter(|(name, _)| !raised.contains(name)).collect();

    // The inputs that test each; `None` stands for a place without an input.
    let mut conditions: IndexMap<String, (Span, FxHashSet<Option<usize>>)> = IndexMap::new();
    visit(draft, &mut |slot, event| {
        let input = event.and_then(|event| inputs.get(event).copied());
        let mut found = |name: &str, span| {
            conditions.entry(name.to_owned()).or_insert((span, Default::default())).1.insert(input);
        };
        match slot {
            Slot::Condition(condition) => lift(condition, &known, &mut found),
            // Only a connective or a comparison shows that an assigned value is a truth value.
            Slot::Assign { value, .. } if is_logical(value) => lift(value, &known, &mut found),
            _ => {}
        }
    });

    for (name, (span, testers)) in conditions {
        let name = Name::new(name, span);
        let shown = excerpt(&name.text);
        let how = if testers.contains(&None) {
            add_setter(draft, name);
            format!("with the input `set_{shown}`")
        } else {
            for input in testers.into_iter().flatten() {
                draft.inputs[input].parameters.push(truth_parameter(name.clone()));
            }
            format!("as the argument `{shown}` of the step")
        };
        let message = format!("the file does not define this condition, so the test sets it {how}");
        draft.warnings.push(Diagnostic::warning(span, message));
    }
}

fn is_logical(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(op, ..) => op.is_connective() || op.is_comparison(),
        kind => matches!(kind, ExprKind::Unary(UnaryOp::Not, _)),
    }
}

fn lift(expr: &mut Expr, known: &FxHashSet<String>, found: &mut impl FnMut(&str, Span)) {
    let is_truth = |side: &Expr| matches!(side.kind, ExprKind::Bool(_));
    let has_clauses = match &expr.kind {
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, right) => {
            is_truth(left) || is_truth(right)
        }
        ExprKind::Binary(op, ..) => op.is_connective(),
        kind => matches!(kind, ExprKind::Unary(UnaryOp::Not, _)),
    };
    if has_clauses {
        return operands(expr).into_iter().for_each(|clause| lift(clause, known, found));
    }
    let is_undefined = any_part(expr, &mut |part| match part {
        ExprKind::Name(name) => !known.contains(name),
        ExprKind::Call(function, _) => !MATH.contains(&function.text.as_str()),
        _ => false,
    });
    if !is_undefined {
        return;
    }
    let (mut name, negated) = name_condition(expr);
    while known.contains(&name) {
        name.push('_');
    }
    found(&name, expr.span);
    expr.kind = ExprKind::Name(name);
    if negated {
        wrap(expr, |condition| ExprKind::Unary(UnaryOp::Not, Box::new(condition)));
    }
}

/// The name of a condition that the test sets, and whether the expression is its negation.
///
/// A comparison and its opposite share one name, so that they never hold together.
pub(crate) fn name_condition(expr: &Expr) -> (String, bool) {
    let (mut expr, mut negated) = (expr.clone(), false);
    if let ExprKind::Binary(op, ..) = &mut expr.kind {
        (*op, negated) = match *op {
            BinaryOp::NotEqual => (BinaryOp::Equal, true),
            BinaryOp::GreaterOrEqual => (BinaryOp::Less, true),
            BinaryOp::LessOrEqual => (BinaryOp::Greater, true),
            op => (op, false),
        };
    }
    (words_for(&mut expr).replace(|c: char| !unicode_ident::is_xid_continue(c), "_"), negated)
}

/// The expression in words, as `level above 3`.
pub(crate) fn spell(expr: &Expr) -> String {
    words_for(&mut expr.clone())
}

fn words_for(expr: &mut Expr) -> String {
    let mut words: Vec<_> = operands(expr).into_iter().map(words_for).collect();
    let (position, word) = match &expr.kind {
        ExprKind::Bool(value) => (0, value.to_string()),
        ExprKind::Int(value) => (0, value.to_string().replace('-', "minus ")),
        ExprKind::Real(value) => (0, value.to_string().replace('-', "minus ")),
        ExprKind::Name(text) | ExprKind::Text(text) => (0, text.clone()),
        ExprKind::Call(name, _) | ExprKind::Active(name) => (0, name.text.clone()),
        ExprKind::Unary(UnaryOp::Not, _) => (0, "not".into()),
        ExprKind::Unary(UnaryOp::Negate, _) => (0, "minus".into()),
        ExprKind::Binary(op, ..) => (1, operator_word(*op).into()),
        _ => (0, "if".into()),
    };
    words.insert(position, word);
    words.join(" ")
}

fn operator_word(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Or => "or",
        BinaryOp::And => "and",
        BinaryOp::Equal => "is",
        BinaryOp::NotEqual => "is not",
        BinaryOp::Less => "below",
        BinaryOp::LessOrEqual => "at most",
        BinaryOp::Greater => "above",
        BinaryOp::GreaterOrEqual => "at least",
        BinaryOp::Add => "plus",
        BinaryOp::Subtract => "minus",
        BinaryOp::Multiply => "times",
        BinaryOp::Divide => "over",
        BinaryOp::Remainder => "mod",
    }
}

fn truth_parameter(name: Name) -> Parameter {
    Parameter { ty: Type::Named(Name::new("bool", name.span)), name }
}

fn add_setter(draft: &mut Draft, variable: Name) {
    let span = variable.span;
    let input = Name::new(format!("set_{}", variable.text), span);
    let parameter = format!("{}_holds", variable.text);
    let value = Expr { kind: ExprKind::Name(parameter.clone()), span };
    let tops = draft.states.iter().filter(|s| s.parent.is_none() && s.kind != StateKind::Final);
    for state in tops {
        draft.transitions.push(Transition {
            targets: Vec::new(),
            action: vec![assignment(variable.clone(), Some(value.clone()))],
            ..Transition::new(state.name.clone(), state.name.clone(), input.clone(), span)
        });
    }
    let parameters = vec![truth_parameter(Name::new(parameter, span))];
    draft.inputs.push(Signature { name: input, parameters, returns: None });
}
