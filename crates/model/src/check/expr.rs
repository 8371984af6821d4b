//! Resolves and types expressions.

use std::sync::Arc;

use super::composites::{is_member_named_none, local_type, none};
use super::types::MAX_CAPACITY;
use super::{Checked, Checker, Reported};
use crate::code::expr::{Expr, Op, present};
use crate::code::operator::{BinaryOp, Builtin, UnaryOp};
use crate::diagnostic::Diagnostic;
use crate::draft::{self, ExprKind};
use crate::machine;
use crate::model::id::InputId;
use crate::source::Span;
use crate::types::{Items, Type, real_slot, text_slot};

/// Where code stands, which decides what it may name and do.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    Constants,
    /// Also the variables before it.
    StartValue,
    /// With its return type. It sees no variables.
    Function(&'a Type),
    /// A guard or an action, with the input whose parameters it sees.
    Action(Option<InputId>),
    /// The answer to any input that no transition takes.
    Otherwise,
    /// An invariant, or with its input a postcondition.
    Contract(Option<InputId>),
}

impl Scope<'_> {
    pub fn input(self) -> Option<InputId> {
        match self {
            Self::Action(input) | Self::Contract(input) => input,
            _ => None,
        }
    }

    /// Whether the model has started when this is evaluated.
    pub fn is_running(self) -> bool {
        !matches!(self, Self::Constants | Self::StartValue)
    }
}

/// An integer as a real.
fn promoted(expr: Expr) -> Expr {
    match expr.op {
        Op::Literal(value) => {
            Expr::leaf(Op::Literal(real_slot(value as f64)), Type::real(), expr.span)
        }
        _ => Expr {
            op: Op::Builtin(Builtin::Real),
            ty: Type::real(),
            span: expr.span,
            operands: vec![expr],
        },
    }
}

/// The type that can hold a value of either.
fn common_type(one: &Type, other: &Type) -> Type {
    match (one, other) {
        (Type::Text(one), Type::Text(other)) => Type::Text(
            one.iter().chain(other.iter().filter(|text| !one.contains(text))).cloned().collect(),
        ),
        (Type::Collection(own), _) if own.capacity == 0 && other.accepts(one) => other.clone(),
        _ if other.is_blank() && one.accepts(other) => one.clone(),
        (Type::Optional(_), _) | (_, Type::Optional(_)) => {
            let held = |ty: &Type| ty.optional().unwrap_or(ty).clone();
            let is_none = |ty: &Type| ty.optional().is_some() && ty.is_blank();
            Type::Optional(Arc::new(match (is_none(one), is_none(other)) {
                (true, _) => held(other).widened(),
                (_, true) => held(one).widened(),
                _ => common_type(&held(one), &held(other)),
            }))
        }
        (Type::Collection(own), Type::Collection(its)) if one.is_nested() || other.is_nested() => {
            let capacity = own.capacity.max(its.capacity);
            Type::collection_of(own.is_set, common_type(&own.element, &its.element), capacity)
        }
        (Type::Map(own), Type::Map(its)) => {
            let (key, value) =
                (common_type(&own.key, &its.key), common_type(&own.value, &its.value));
            Type::map_of(key, value, own.capacity.max(its.capacity))
        }
        _ if one.is_integer() && other.is_real() => Type::real(),
        _ => one.widened(),
    }
}

impl Checker {
    /// The value of an expression before the model starts.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Checked<Items> {
        machine::evaluate_at_start(&self.model, expr, &mut self.start_values)
            .or_else(|error| self.fail(|_| error))
    }

    pub(super) fn expr_of(
        &mut self,
        ty: &Type,
        expr: &draft::Expr,
        scope: Scope<'_>,
    ) -> Checked<Expr> {
        let expr = self.expr(expr, scope)?;
        self.expect(ty, expr)
    }

    pub(super) fn expect(&mut self, ty: &Type, expr: Expr) -> Checked<Expr> {
        if ty.optional().is_some() && is_member_named_none(&expr) {
            return self.converted(ty, none(expr.span));
        }
        if ty.is_nested() || expr.ty.is_nested() {
            return self.converted(ty, expr);
        }
        if ty.is_timer() && expr.ty.is_integer() && self.model.constant_value(&expr).is_some() {
            return Ok(Expr { ty: Type::Timer, ..expr });
        }
        if ty.accepts(&expr.ty) {
            return Ok(expr);
        }
        if ty.is_real() && expr.ty.is_integer() {
            return Ok(promoted(expr));
        }
        self.mismatch(ty, &expr)
    }

    pub(super) fn mismatch(&mut self, ty: &Type, expr: &Expr) -> Checked<Expr> {
        self.fail(|checker| {
            let message = format!("expected {}, found {}", ty.described(), expr.ty.described());
            let (error, shown) =
                (Diagnostic::error(expr.span, message), checker.model.show_expr(expr));
            match ty {
                Type::Bool if expr.ty.is_number() => {
                    error.help(format!("compare it: `{shown} != 0`"))
                }
                _ if ty.is_integer() && expr.ty.is_real() => {
                    error.help("use `floor`, `ceil` or `round`")
                }
                Type::Collection(own) if own.element.accepts(&expr.ty) => {
                    error.help(if own.is_set {
                        format!("write `{{{shown}}}`")
                    } else {
                        format!("write `[{shown}]`")
                    })
                }
                _ if expr.ty.optional().is_some() && ty.optional().is_none() => {
                    error.help(format!("only an optional type, such as `{ty}?`, has `none`"))
                }
                _ => error,
            }
        })
    }

    pub(super) fn expect_number(&mut self, expr: Expr) -> Checked<Expr> {
        let expr = present(expr);
        if expr.ty.is_real() { Ok(expr) } else { self.expect(&Type::Int, expr) }
    }

    /// Brings expressions to one type. There is at least one.
    pub(super) fn unify(&mut self, mut exprs: Vec<Expr>) -> Checked<(Type, Vec<Expr>)> {
        if exprs.iter().any(|it| it.ty != exprs[0].ty) {
            let hiding = exprs.iter_mut().filter(|it| is_member_named_none(it));
            hiding.for_each(|it| *it = none(it.span));
        }
        let ty = exprs.iter().fold(exprs[0].ty.clone(), |ty, expr| common_type(&ty, &expr.ty));
        let exprs = exprs.into_iter().map(|expr| self.expect(&ty, expr)).collect::<Checked<_>>()?;
        Ok((ty, exprs))
    }

    pub(super) fn exprs(&mut self, exprs: &[draft::Expr], scope: Scope<'_>) -> Checked<Vec<Expr>> {
        exprs.iter().map(|expr| self.expr(expr, scope)).collect()
    }

    pub(super) fn expr(&mut self, expr: &draft::Expr, scope: Scope<'_>) -> Checked<Expr> {
        let span = expr.span;
        let literal = |slot, ty| Expr::leaf(Op::Literal(slot), ty, span);
        let checked = match &expr.kind {
            ExprKind::Bool(value) => literal((*value).into(), Type::Bool),
            ExprKind::Int(value) => literal(*value, Type::Int),
            ExprKind::Real(value) if value.is_finite() => literal(real_slot(*value), Type::real()),
            ExprKind::Real(_) => return self.refuse(span, "the number is too large"),
            ExprKind::Text(text) => literal(text_slot(text), Type::Text([text.clone()].into())),
            ExprKind::Wildcard => {
                return self.refuse(span, "`_` can only be an output's argument or a return value");
            }
            ExprKind::Name(name) => self.name(name, span, scope)?,
            ExprKind::Active(_) if !scope.is_running() || matches!(scope, Scope::Function(_)) => {
                return self.refuse(span, "`active` has no value here");
            }
            ExprKind::Active(state) => Expr::leaf(Op::Active(self.state(state)?), Type::Bool, span),
            ExprKind::List(elements) => self.collection(false, elements, span, scope)?,
            ExprKind::Set(elements) => self.collection(true, elements, span, scope)?,
            ExprKind::Index(parts) => {
                let (whole, index) = (self.expr(&parts[0], scope)?, self.expr(&parts[1], scope)?);
                self.element_of(present(whole), index)?
            }
            ExprKind::Map(entries) => self.map(entries, span, scope)?,
            ExprKind::Field(whole, name) => match self.member_named_none(whole, name) {
                Some(member) => member,
                None => {
                    let whole = self.expr(whole, scope)?;
                    self.field(whole, name)?
                }
            },
            ExprKind::New(name) => self.new_handle(name, span)?,
            ExprKind::Typed(ty, value) => {
                let ty = local_type(&self.ty(ty)?);
                let value = self.expr_of(&ty, value, scope)?;
                if ty.is_composite() { Expr { ty, ..value } } else { value }
            }
            ExprKind::Unary(UnaryOp::Not, operand) => {
                Expr::unary(UnaryOp::Not, self.expr_of(&Type::Bool, operand, scope)?)
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.expr(operand, scope)?;
                Expr::unary(*op, self.expect_number(operand)?)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.expr(left, scope), self.expr(right, scope));
                self.binary(*op, left?, right?)?
            }
            ExprKind::Conditional(parts) => {
                let condition = self.expr_of(&Type::Bool, &parts[0], scope)?;
                let branches = self.exprs(&parts[1..], scope)?;
                let (ty, mut operands) = self.unify(branches)?;
                operands.insert(0, condition);
                Expr { op: Op::Conditional, operands, ty, span }
            }
            ExprKind::Call(function, args) => self.call(function, args, scope)?,
        };
        Ok(Expr { span, ..checked })
    }

    fn collection(
        &mut self,
        is_set: bool,
        elements: &[draft::Expr],
        span: Span,
        scope: Scope<'_>,
    ) -> Checked<Expr> {
        if elements.len() > MAX_CAPACITY as usize {
            return self.refuse(span, format!("a collection has at most {MAX_CAPACITY} elements"));
        }
        let elements = self.exprs(elements, scope)?;
        let (element, operands) =
            if elements.is_empty() { (Type::Int, elements) } else { self.unify(elements)? };
        self.expect_element(is_set, &element, span)?;
        let ty = self.within_limits(Type::collection_of(is_set, element, operands.len()), span)?;
        Ok(Expr { op: Op::Collect, ty, operands, span })
    }

    /// For a map, that of its keys.
    pub(super) fn element_type(&mut self, collection: &Expr) -> Checked<Type> {
        match &collection.ty {
            Type::Collection(own) => Ok(own.element.clone()),
            Type::Map(own) => Ok(own.key.clone()),
            _ => self.refuse(
                collection.span,
                format!("expected a list, a set or a map, found {}", collection.ty.described()),
            ),
        }
    }

    fn element_of(&mut self, collection: Expr, index: Expr) -> Checked<Expr> {
        let (ty, index) = match &collection.ty {
            Type::Map(own) => (own.value.clone(), self.expect(&own.key, index)?),
            _ => (self.element_type(&collection)?, self.expect(&Type::Int, index)?),
        };
        let span = collection.span.to(index.span);
        Ok(Expr { op: Op::Index, operands: vec![collection, index], ty, span })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Checked<Expr> {
        let span = left.span.to(right.span);
        let (left, right) = match op {
            BinaryOp::Equal | BinaryOp::NotEqual => (left, right),
            _ => (present(left), present(right)),
        };
        let is_nested = left.ty.is_nested() || right.ty.is_nested();
        let operands = match op {
            BinaryOp::And | BinaryOp::Or => {
                vec![self.expect(&Type::Bool, left)?, self.expect(&Type::Bool, right)?]
            }
            BinaryOp::Equal | BinaryOp::NotEqual => vec![left, right],
            BinaryOp::Add | BinaryOp::Subtract if left.ty.capacity().is_some() => {
                if is_nested {
                    return self.joined_or_less(op, left, right);
                }
                vec![left, right]
            }
            _ if op.is_comparison() && left.comparison().is_some() => {
                return self.fail(|_| {
                    Diagnostic::error(span, "comparisons cannot be chained")
                        .help("join them with `&&`: `a < b && b < c`")
                });
            }
            _ => vec![self.expect_number(left)?, self.expect_number(right)?],
        };
        let (ty, operands) = self.unify(operands)?;
        Ok(Expr {
            op: Op::Binary(op),
            ty: if op.is_comparison() { Type::Bool } else { ty },
            operands,
            span,
        })
    }

    pub(super) fn name(&mut self, name: &str, span: Span, scope: Scope<'_>) -> Checked<Expr> {
        if let Some(&local) = self.locals.iter().rfind(|&&local| self.model[local].name == name) {
            return Ok(Expr::leaf(Op::Local(local), self.model[local].ty.clone(), span));
        }
        if let Some(input) = scope.input() {
            let signature = &self.model[input];
            if let Some(position) =
                signature.parameters.iter().position(|parameter| parameter.name == name)
            {
                return Ok(Expr::leaf(
                    Op::Parameter(input, position),
                    signature.parameters[position].ty.clone(),
                    span,
                ));
            }
            if let (Scope::Contract(_), "result", Some(ty)) = (scope, name, &signature.returns) {
                return Ok(Expr::leaf(Op::Result, ty.clone(), span));
            }
        }
        let Some((binding, _)) = self.bindings.get(name) else {
            if name == "none" && !self.declared.contains(name) {
                return Ok(none(span));
            }
            return self.fail(|checker| checker.unknown_name(name, span, scope));
        };
        let leaf = Expr { span, ..binding.clone().ok_or(Reported)? };
        match (leaf.op, scope) {
            (Op::Constant(constant), _) => self.model.constants[constant.index()].used = true,
            (Op::Variable(_), Scope::Constants) => {
                return self
                    .refuse(span, format!("`{name}` is a variable, but a constant is needed"));
            }
            (Op::Variable(_), Scope::Function(_)) => {
                return self.refuse(
                    span,
                    format!("a function cannot read the variable `{name}`; pass it as an argument"),
                );
            }
            (Op::Observer(_), Scope::Action(_) | Scope::Otherwise) => {
                return self.refuse(
                    span,
                    format!("only invariants and postconditions can name the observer `{name}`"),
                );
            }
            _ => {}
        }
        Ok(leaf)
    }

    fn unknown_name(&self, name: &str, span: Span, scope: Scope<'_>) -> Diagnostic {
        if self.declared.contains(name) {
            return Diagnostic::error(span, format!("`{name}` has no value yet"))
                .help("constants are evaluated in the order written, and then start values");
        }
        let mut error = Diagnostic::error(span, format!("there is no `{name}` here"));
        if let Some(input) = self
            .model
            .inputs
            .iter()
            .find(|input| input.parameters.iter().any(|each| each.name == name))
        {
            error = error.note(format!("`{name}` is a parameter of `{}`", input.name));
        }
        if ["null", "none", "nil", "undefined"].contains(&name.to_lowercase().as_str()) {
            return error.help(
                "write `none` for a value that is absent; `return _` leaves a result unchecked",
            );
        }
        if self.model.enums.iter().any(|it| it.name == name) {
            return error.help("an enumeration's member goes by its bare name");
        }
        if self.states.contains_key(name) {
            return error.help(format!("to ask for the state, write `active({name})`"));
        }
        let parameters = scope
            .input()
            .into_iter()
            .flat_map(|input| &self.model[input].parameters)
            .map(|each| &each.name);
        let locals = self.locals.iter().map(|&local| &self.model[local].name);
        let known =
            self.declared.iter().chain(self.bindings.keys()).chain(parameters).chain(locals);
        error.suggest(name, known.map(String::as_str).chain(["true", "false", "else"]))
    }
}
