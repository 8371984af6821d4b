//! Types the expressions that make and take apart optional values, records and maps, and `new`.

use std::sync::Arc;

use super::expr::Scope;
use super::{Checked, Checker};
use crate::code::expr::{Expr, Op, present};
use crate::code::operator::{BinaryOp, Builtin};
use crate::diagnostic::Diagnostic;
use crate::draft::{self, ExprKind, Name};
use crate::source::Span;
use crate::types::Type;

/// Whether it is a member of an enum that has taken the name of the missing value.
pub(super) fn is_member_named_none(expr: &Expr) -> bool {
    matches!((expr.op, &expr.ty), (Op::Literal(at), Type::Enum(own))
        if own.members[at as usize] == "none")
}

pub(super) fn none(span: Span) -> Expr {
    Expr::leaf(Op::Collect, Type::none(), span)
}

impl Checker {
    /// Makes a value optional, takes it out of an optional, or gives a literal the type of its place.
    pub(super) fn converted(&mut self, ty: &Type, expr: Expr) -> Checked<Expr> {
        let span = expr.span;
        let is_literal = expr.op == Op::Collect
            && std::mem::discriminant(ty) == std::mem::discriminant(&expr.ty)
            && ty.is_sorted() == expr.ty.is_sorted()
            && !matches!(ty, Type::Record(_));
        let (op, types): (_, Vec<_>) = match (ty.optional(), expr.ty.optional()) {
            _ if expr.op == Op::Conditional => (expr.op, vec![&Type::Bool, ty, ty]),
            (Some(inner), None) => {
                let operands = vec![self.expect(inner, expr)?];
                return Ok(Expr { op: Op::Collect, operands, ty: ty.clone(), span });
            }
            (None, Some(_)) if !expr.ty.is_blank() => return self.expect(ty, present(expr)),
            _ if is_literal => (expr.op, ty.part_types().to_vec()),
            _ if !ty.accepts(&expr.ty) => return self.mismatch(ty, &expr),
            _ if expr.ty.is_blank() => return Ok(Expr { ty: ty.clone(), ..expr }),
            _ => return Ok(expr),
        };
        let operands = expr.operands.into_iter().zip(types.into_iter().cycle());
        let operands = operands.map(|(it, ty)| self.expect(ty, it)).collect::<Checked<_>>()?;
        Ok(Expr { op, operands, ty: ty.clone(), span })
    }

    pub(super) fn record(
        &mut self,
        ty: Type,
        name: &Name,
        args: &[draft::Expr],
        scope: Scope<'_>,
    ) -> Checked<Expr> {
        if !matches!(ty, Type::Record(_)) {
            return self.fail(|_| {
                let error = Diagnostic::error(name.span, format!("`{}` is no record", name.text));
                if ty.is_handle() { error.help(format!("write `new {ty}`")) } else { error }
            });
        }
        self.expect_arity(name, args.len(), ty.part_types().len())?;
        let fields = ty.part_types().into_iter().zip(args);
        let operands =
            fields.map(|(ty, it)| self.expr_of(ty, it, scope)).collect::<Checked<_>>()?;
        Ok(Expr { op: Op::Collect, operands, ty, span: name.span })
    }

    pub(super) fn map(
        &mut self,
        entries: &[draft::Expr],
        span: Span,
        scope: Scope<'_>,
    ) -> Checked<Expr> {
        let mut column = |first: usize| {
            let parts = entries.iter().skip(first).step_by(2).map(|it| self.expr(it, scope));
            let parts = parts.collect::<Checked<_>>()?;
            self.unify(parts)
        };
        let ((key, keys), (value, values)) = (column(0)?, column(1)?);
        self.expect_key(&key, span)?;
        let ty = self.within_limits(Type::map_of(key, value, keys.len()), span)?;
        let operands = keys.into_iter().zip(values).flat_map(<[_; 2]>::from).collect();
        Ok(Expr { op: Op::Collect, operands, ty, span })
    }

    /// `Mode.none`. It is optional already, or it would be taken for the missing value where that fits.
    pub(super) fn member_named_none(&self, whole: &draft::Expr, name: &Name) -> Option<Expr> {
        let ExprKind::Name(written) = &whole.kind else { return None };
        let member = self.bindings.get(&name.text)?.0.clone().filter(is_member_named_none)?;
        let ty = Type::Optional(Arc::new(member.ty.clone()));
        matches!(&member.ty, Type::Enum(own) if own.name == *written).then(|| {
            let operands = vec![Expr { span: name.span, ..member.clone() }];
            Expr { op: Op::Collect, operands, ty, span: name.span }
        })
    }

    pub(super) fn field(&mut self, whole: Expr, Name { text, span }: &Name) -> Checked<Expr> {
        let whole = present(whole);
        let Type::Record(record) = &whole.ty else {
            let found = whole.ty.described();
            return self.refuse(whole.span, format!("expected a record, found {found}"));
        };
        let Some(at) = record.fields.iter().position(|field| field.name == *text) else {
            return self.fail(|_| {
                Diagnostic::error(*span, format!("`{}` has no field `{text}`", record.name))
                    .suggest(text, record.fields.iter().map(|field| field.name.as_str()))
            });
        };
        let (ty, span) = (record.fields[at].ty.clone(), whole.span.to(*span));
        Ok(Expr { op: Op::Field(at), operands: vec![whole], ty, span })
    }

    pub(super) fn new_handle(&mut self, name: &Name, span: Span) -> Checked<Expr> {
        match self.named_type(name)? {
            ty if !ty.is_handle() => self.fail(|_| {
                Diagnostic::error(name.span, format!("`{}` is no handle", name.text))
                    .help("`new` is for a type declared like `handle Id(3)`")
            }),
            _ if !self.in_action => self.refuse(span, "only an action can make a handle"),
            ty => Ok(Expr::leaf(Op::New, ty, span)),
        }
    }

    /// `+` or `-`, where the left side is a collection or a map and one side is nested.
    pub(super) fn joined_or_less(
        &mut self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
    ) -> Checked<Expr> {
        let span = left.span.to(right.span);
        let (ty, operands) = match &left.ty {
            Type::Map(own) if op == BinaryOp::Subtract && right.ty.collection().is_some() => {
                let keys = Type::collection_of(right.ty.is_sorted(), own.key.clone(), own.capacity);
                let right = self.expect(&keys, right)?;
                (left.ty.clone(), vec![left, right])
            }
            ty if ty.is_blank() || left.op == Op::Collect => self.unify(vec![left, right])?,
            ty => {
                let right = self.expect(ty, right)?;
                (ty.clone(), vec![left, right])
            }
        };
        Ok(Expr { op: Op::Binary(op), operands, ty, span })
    }

    /// The whole of a variable, once the part that `target` names has this value.
    pub(super) fn with_part(&mut self, target: Expr, value: Expr) -> Checked<Expr> {
        let op = match target.op {
            Op::Index => Op::Builtin(Builtin::Updated),
            Op::Field(at) => Op::WithField(at),
            Op::Unwrap => Op::Collect,
            _ => return Ok(value),
        };
        let (whole, span) = (target.operands[0].clone(), target.span.to(value.span));
        if target.op == Op::Index && whole.ty.collection().is_some_and(|own| own.is_set) {
            return self
                .refuse(whole.span, "a set is kept sorted, so its elements cannot be assigned");
        }
        let mut operands = if op == Op::Collect { Vec::new() } else { target.operands };
        operands.push(value);
        let ty = whole.ty.clone();
        self.with_part(whole, Expr { op, operands, ty, span })
    }
}

/// The name at the start of `a[i].b`.
pub(super) fn root_of(mut target: &draft::Expr) -> Option<Name> {
    loop {
        target = match &target.kind {
            ExprKind::Index(parts) => &parts[0],
            ExprKind::Field(whole, _) => whole,
            ExprKind::Name(name) => return Some(Name::new(name, target.span)),
            _ => return None,
        };
    }
}

/// The type of a local that starts with a value of this type. What is empty is taken to be for integers.
pub(super) fn local_type(ty: &Type) -> Type {
    match ty {
        Type::Collection(own) => {
            Type::collection_of(own.is_set, local_type(&own.element), own.capacity.max(1))
        }
        Type::Map(own) => Type::map_of(local_type(&own.key), local_type(&own.value), own.capacity),
        Type::Optional(inner) => Type::Optional(Arc::new(local_type(inner))),
        _ => ty.widened(),
    }
}
