//! Small changes to expressions, shared by the operators.

use sneakpath_model::{Expr, InputId, Model, Op, Span, Type, UnaryOp};

/// One part of an expression, and what stands there in a mutant.
pub(super) struct Change<'e> {
    pub part: &'e Expr,
    pub replacement: Expr,
}

impl Change<'_> {
    pub fn applied_to(&self, whole: &Expr) -> Expr {
        whole.rewritten(&|part| std::ptr::eq(part, self.part).then(|| self.replacement.clone()))
    }
}

/// The changes that `replacements` proposes for each part of an expression.
pub(super) fn changes<'e>(
    whole: &'e Expr,
    replacements: impl Fn(&Expr) -> Vec<Expr>,
) -> Vec<Change<'e>> {
    let of_part = |part: &'e Expr| {
        let differing =
            replacements(part).into_iter().filter(move |replacement| replacement != part);
        differing.map(move |replacement| Change { part, replacement })
    };
    whole.walk().flat_map(of_part).collect()
}

pub(super) fn number(value: i64, span: Span) -> Expr {
    Expr::leaf(Op::Literal(value), Type::Int, span)
}

pub(super) fn negated(condition: &Expr) -> Expr {
    match condition.op {
        Op::Unary(UnaryOp::Not) => condition.operands[0].clone(),
        Op::Literal(value) => Expr { op: Op::Literal(1 - value), ..condition.clone() },
        _ => Expr::unary(UnaryOp::Not, condition.clone()),
    }
}

/// The variables and parameters that could stand where `part` does.
pub(super) fn names_like(model: &Model, input: Option<InputId>, part: &Expr) -> Vec<Expr> {
    let variables = model.variable_ids().map(|id| (Op::Variable(id), &model[id].ty));
    let parameters = input.into_iter().flat_map(|input| {
        let parameters = model[input].parameters.iter().enumerate();
        parameters.map(move |(position, parameter)| (Op::Parameter(input, position), &parameter.ty))
    });
    let fitting = variables.chain(parameters).filter(|(_, ty)| part.ty.accepts(ty));
    fitting.map(|(op, ty)| Expr::leaf(op, ty.clone(), part.span)).collect()
}

/// The variables, parameters and constants that could stand where `part` does.
pub(super) fn leaves_like(model: &Model, input: Option<InputId>, part: &Expr) -> Vec<Expr> {
    let constants = model.constants.iter().filter(|constant| part.ty.accepts(&constant.ty));
    let mut values: Vec<_> = constants.map(|constant| constant.value).chain([0, 1]).collect();
    values.sort_unstable();
    values.dedup();
    values.retain(|&value| Some(value) != model.constant_value(part));
    let ty = if part.ty.is_number() { Type::Int } else { part.ty.clone() };
    let literals =
        values.into_iter().map(|value| Expr::leaf(Op::Literal(value), ty.clone(), part.span));
    names_like(model, input, part).into_iter().chain(literals).collect()
}
