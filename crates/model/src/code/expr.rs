//! Checked expressions: every name is resolved and every type is known.

use super::operator::{BinaryOp, Builtin, UnaryOp};
use crate::model::id::{ConstantId, FunctionId, InputId, LocalId, ObserverId, StateId, VariableId};
use crate::source::Span;
use crate::types::Type;

/// An operator over operands. One shape for all keeps walking and rewriting generic.
#[derive(Clone, Debug)]
pub struct Expr {
    pub op: Op,
    pub operands: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
}

/// What an [`Expr`] does with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A scalar's slot.
    Literal(i64),
    Constant(ConstantId),
    Variable(VariableId),
    /// An input's parameter, by its position.
    Parameter(InputId, usize),
    Unary(UnaryOp),
    Binary(BinaryOp),
    Conditional,
    Local(LocalId),
    Active(StateId),
    /// The composite value whose parts are the operands. An optional without one is `none`.
    Collect,
    Index,
    /// A record's field, by its position.
    Field(usize),
    /// The first operand, with the second in that field.
    WithField(usize),
    /// The value that an optional holds.
    Unwrap,
    /// The next handle of the expression's type.
    New,
    Builtin(Builtin),
    Call(FunctionId),
    /// A value that the model does not predict.
    Wildcard,
    /// Only in contracts, like the next two.
    Observer(ObserverId),
    /// What the input returned.
    Result,
    /// The operand's value before the step.
    Old,
}

/// Two expressions are the same wherever they were written.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.op == other.op && self.operands == other.operands && self.ty.accepts(&other.ty)
    }
}

/// An optional value as the value that it holds. Any other stays as it is.
pub(crate) fn present(expr: Expr) -> Expr {
    match expr.ty.optional().filter(|_| !expr.ty.is_blank()).cloned() {
        Some(ty) => Expr { op: Op::Unwrap, ty, span: expr.span, operands: vec![expr] },
        None => expr,
    }
}

impl Expr {
    /// With no operands.
    pub fn leaf(op: Op, ty: Type, span: Span) -> Self {
        Self { op, operands: Vec::new(), ty, span }
    }

    /// The [plainest](Type::plainest_items) value of a type.
    pub fn plainest(ty: &Type, span: Span) -> Self {
        let op = if ty.is_composite() { Op::Collect } else { Op::Literal(ty.plainest()) };
        let fields = ty.part_types().into_iter().filter(|_| matches!(ty, Type::Record(_)));
        let operands = fields.map(|field| Self::plainest(field, span)).collect();
        Self { op, operands, ty: ty.clone(), span }
    }

    /// Without the steps into and out of an optional, which the language leaves unwritten.
    pub fn as_written(&self) -> &Expr {
        match (self.op, &self.operands[..]) {
            (Op::Unwrap, [inner]) => inner.as_written(),
            (Op::Collect, [inner]) if self.ty.optional().is_some() => inner.as_written(),
            _ => self,
        }
    }

    /// Whether it is `none`, `[]` or `{}`.
    pub(crate) fn is_empty_literal(&self) -> bool {
        self.op == Op::Collect && self.operands.is_empty()
    }

    pub fn unary(op: UnaryOp, operand: Expr) -> Self {
        let ty = operand.ty.widened();
        Self { op: Op::Unary(op), ty, span: operand.span, operands: vec![operand] }
    }

    pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Self {
        let ty = if op.is_comparison() { Type::Bool } else { left.ty.widened() };
        Self { op: Op::Binary(op), ty, span: left.span.to(right.span), operands: vec![left, right] }
    }

    /// This expression and all inside it, outermost first.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.operands.iter().rev());
            Some(next)
        })
    }

    /// Whether this expression, or one inside it, has the operator.
    pub fn mentions(&self, op: Op) -> bool {
        self.op == op || self.operands.iter().any(|operand| operand.mentions(op))
    }

    pub fn names_a_parameter(&self) -> bool {
        self.walk().any(|part| matches!(part.op, Op::Parameter(..)))
    }

    pub fn names_a_local(&self) -> bool {
        self.walk().any(|part| matches!(part.op, Op::Local(_)))
    }

    /// Each variable that it reads, as often as it does.
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        self.walk().filter_map(|expr| match expr.op {
            Op::Variable(variable) => Some(variable),
            _ => None,
        })
    }

    /// A copy in which `replace` has had its say on each part, outermost first.
    pub fn rewritten(&self, replace: &impl Fn(&Expr) -> Option<Expr>) -> Expr {
        replace(self).unwrap_or_else(|| Expr {
            operands: self.operands.iter().map(|operand| operand.rewritten(replace)).collect(),
            op: self.op,
            ty: self.ty.clone(),
            span: self.span,
        })
    }

    /// The two sides, if this compares numbers.
    pub fn comparison(&self) -> Option<(&Expr, &Expr)> {
        match (self.op, self.operands.as_slice()) {
            (Op::Binary(op), [left, right]) if op.is_comparison() && left.ty.is_number() => {
                Some((left, right))
            }
            _ => None,
        }
    }

    /// Whether this makes a boolean out of booleans, as `&&` and `!` do.
    pub(crate) fn is_logic(&self) -> bool {
        matches!(self.op, Op::Unary(_) | Op::Binary(_) | Op::Conditional)
            && self.operands.iter().all(|operand| operand.ty == Type::Bool)
    }

    /// The conditions that a guard's logic combines, from left to right.
    pub fn clauses(&self) -> Vec<&Expr> {
        if self.is_logic() {
            self.operands.iter().flat_map(Expr::clauses).collect()
        } else {
            vec![self]
        }
    }
}
