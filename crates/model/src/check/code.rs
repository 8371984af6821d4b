//! Resolves and types expressions and statements.

use super::{Binding, Checked, Checker, Reported};
use crate::diagnostic::Diagnostic;
use crate::draft::{self, ExprKind, Name};
use crate::expr::{Expr, Op, Statement, StatementKind};
use crate::id::InputId;
use crate::machine;
use crate::operator::{BinaryOp, UnaryOp};
use crate::source::Span;
use crate::types::Type;

/// What an expression may name. Each scope includes those before it.
#[derive(Clone, Copy)]
pub(super) enum Scope {
    Constants,
    Variables,
    Parameters(InputId),
}

impl Checker {
    /// The value of an expression before the model starts.
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Checked<i64> {
        machine::evaluate_at_start(&self.model, expr)
            .or_else(|problem| self.fail(|_| Diagnostic::error(expr.span, problem)))
    }

    pub(super) fn expr_of(&mut self, ty: &Type, expr: &draft::Expr, scope: Scope) -> Checked<Expr> {
        let expr = self.expr(expr, scope)?;
        self.expect(ty, expr)
    }

    fn expect(&mut self, ty: &Type, expr: Expr) -> Checked<Expr> {
        if ty.accepts(&expr.ty) {
            return Ok(expr);
        }
        self.fail(|checker| {
            let message = format!("expected {}, found {}", ty.described(), expr.ty.described());
            let error = Diagnostic::error(expr.span, message);
            match *ty == Type::Bool && expr.ty.is_number() {
                true => {
                    error.help(format!("compare it: `{} != 0`", checker.model.show_expr(&expr)))
                }
                false => error,
            }
        })
    }

    pub(super) fn expr(&mut self, expr: &draft::Expr, scope: Scope) -> Checked<Expr> {
        let span = expr.span;
        let checked = match &expr.kind {
            ExprKind::Bool(value) => Expr::leaf(Op::Literal((*value).into()), Type::Bool, span),
            ExprKind::Int(value) => Expr::leaf(Op::Literal(*value), Type::Int, span),
            ExprKind::Name(name) => self.name(name, span, scope)?,
            ExprKind::Unary(op, operand) => {
                let ty = if *op == UnaryOp::Not { Type::Bool } else { Type::Int };
                Expr::unary(*op, self.expr_of(&ty, operand, scope)?)
            }
            ExprKind::Binary(op, left, right) => {
                let (left, right) = (self.expr(left, scope), self.expr(right, scope));
                self.binary(*op, left?, right?)?
            }
            ExprKind::Conditional(parts) => {
                let condition = self.expr_of(&Type::Bool, &parts[0], scope)?;
                let then = self.expr(&parts[1], scope)?;
                let otherwise = self.expr_of(&then.ty, &parts[2], scope)?;
                let ty = if then.ty.is_number() { Type::Int } else { then.ty.clone() };
                Expr { op: Op::Conditional, operands: vec![condition, then, otherwise], ty, span }
            }
            ExprKind::Call(function, args) => self.call(function, args, scope)?,
        };
        Ok(Expr { span, ..checked })
    }

    fn binary(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Checked<Expr> {
        let ty = match op {
            BinaryOp::And | BinaryOp::Or => Type::Bool,
            BinaryOp::Equal | BinaryOp::NotEqual => left.ty.clone(),
            _ if op.is_comparison() && left.comparison().is_some() => {
                return self.fail(|_| {
                    Diagnostic::error(left.span.to(right.span), "comparisons cannot be chained")
                        .help("join them with `&&`: `a < b && b < c`")
                });
            }
            _ => Type::Int,
        };
        Ok(Expr::binary(op, self.expect(&ty, left)?, self.expect(&ty, right)?))
    }

    fn call(&mut self, function: &Name, args: &[draft::Expr], scope: Scope) -> Checked<Expr> {
        let Name { text, span } = function;
        let (op, fits, wanted) = match text.as_str() {
            "min" => (Op::Min, args.len() >= 2, "at least two arguments"),
            "max" => (Op::Max, args.len() >= 2, "at least two arguments"),
            "abs" => (Op::Abs, args.len() == 1, "one argument"),
            _ => {
                return self.fail(|_| {
                    Diagnostic::error(*span, format!("there is no function `{text}`"))
                        .suggest(text, ["min", "max", "abs"])
                });
            }
        };
        if !fits {
            return self.fail(|_| Diagnostic::error(*span, format!("`{text}` takes {wanted}")));
        }
        let operands = args.iter().map(|arg| self.expr_of(&Type::Int, arg, scope));
        Ok(Expr { op, operands: operands.collect::<Checked<_>>()?, ty: Type::Int, span: *span })
    }

    fn name(&mut self, name: &str, span: Span, scope: Scope) -> Checked<Expr> {
        if let Scope::Parameters(input) = scope {
            let parameters = &self.model[input].parameters;
            if let Some(position) = parameters.iter().position(|parameter| parameter.name == name) {
                let ty = parameters[position].ty.clone();
                return Ok(Expr::leaf(Op::Parameter(input, position), ty, span));
            }
        }
        match (self.bindings.get(name).map(|(binding, _)| *binding), scope) {
            (Some(Binding::Faulty), _) => Err(Reported),
            (Some(Binding::Constant(constant)), _) => {
                self.model.constants[constant.index()].used = true;
                Ok(Expr::leaf(Op::Constant(constant), self.model[constant].ty.clone(), span))
            }
            (Some(Binding::Variable(_)), Scope::Constants) => self.fail(|_| {
                Diagnostic::error(span, format!("`{name}` is a variable, but a constant is needed"))
            }),
            (Some(Binding::Variable(variable)), _) => {
                Ok(Expr::leaf(Op::Variable(variable), self.model[variable].ty.clone(), span))
            }
            (None, _) => self.fail(|checker| checker.unknown_name(name, span, scope)),
        }
    }

    fn unknown_name(&self, name: &str, span: Span, scope: Scope) -> Diagnostic {
        if self.declared.contains(name) {
            return Diagnostic::error(span, format!("`{name}` has no value yet"))
                .help("constants are evaluated in the order written, and then start values");
        }
        let error = Diagnostic::error(span, format!("there is no `{name}` here"));
        let has_it = |input: &&crate::model::Signature| {
            input.parameters.iter().any(|parameter| parameter.name == name)
        };
        let error = match self.model.inputs.iter().find(has_it) {
            Some(input) => error.note(format!("`{name}` is a parameter of `{}`", input.name)),
            None => error,
        };
        let parameters = match scope {
            Scope::Parameters(input) => self.model[input].parameters.as_slice(),
            Scope::Constants | Scope::Variables => &[],
        };
        let parameters = parameters.iter().map(|parameter| parameter.name.as_str());
        let known = self.declared.iter().map(String::as_str).chain(parameters);
        error.suggest(name, known.chain(["true", "false", "else"]))
    }

    pub(super) fn statements(
        &mut self,
        body: &[draft::Statement],
        scope: Scope,
    ) -> Checked<Vec<Statement>> {
        // Collected first, so that one wrong statement does not hide the next.
        let checked: Vec<_> =
            body.iter().map(|statement| self.statement(statement, scope)).collect();
        checked.into_iter().collect()
    }

    fn statement(&mut self, statement: &draft::Statement, scope: Scope) -> Checked<Statement> {
        let kind = match &statement.kind {
            draft::StatementKind::Assign { target, operator, value } => {
                self.assignment(target, *operator, value, scope)?
            }
            draft::StatementKind::Emit { output, args } => self.emission(output, args, scope)?,
        };
        Ok(Statement { kind, span: statement.span })
    }

    fn assignment(
        &mut self,
        target: &Name,
        operator: Option<BinaryOp>,
        value: &draft::Expr,
        scope: Scope,
    ) -> Checked<StatementKind> {
        let current = self.name(&target.text, target.span, scope)?;
        let Op::Variable(variable) = current.op else {
            let message = format!("`{}` is no variable, so it cannot be assigned", target.text);
            return self.fail(|_| Diagnostic::error(target.span, message));
        };
        let ty = current.ty.clone();
        let value = self.expr(value, scope)?;
        let value = match operator {
            Some(op) => self.binary(op, current, value)?,
            None => value,
        };
        Ok(StatementKind::Assign { variable, value: self.expect(&ty, value)? })
    }

    fn emission(
        &mut self,
        name: &Name,
        args: &[draft::Expr],
        scope: Scope,
    ) -> Checked<StatementKind> {
        let Name { text, span } = name;
        let Some(&output) = self.outputs.get(text) else {
            return self.fail(|checker| {
                Diagnostic::error(*span, format!("there is no output `{text}`"))
                    .help(format!("declare it: `output {text}`"))
                    .suggest(text, checker.model.outputs.iter().map(|output| output.name.as_str()))
            });
        };
        let parameters = self.model[output].parameters.clone();
        if parameters.len() != args.len() {
            return self.fail(|checker| {
                let wanted = crate::counted(parameters.len(), "argument");
                Diagnostic::error(*span, format!("`{text}` takes {wanted}, not {}", args.len()))
                    .related(checker.model[output].span, "declared here")
            });
        }
        let args = parameters
            .iter()
            .zip(args)
            .map(|(parameter, arg)| self.expr_of(&parameter.ty, arg, scope));
        Ok(StatementKind::Emit { output, args: args.collect::<Checked<_>>()? })
    }
}
