//! Resolves and types statements.

use super::composites::{local_type, root_of};
use super::expr::Scope;
use super::{Checked, Checker};
use crate::code::expr::{Expr, Op, present};
use crate::code::operator::BinaryOp;
use crate::code::statement::{Statement, StatementKind};
use crate::diagnostic::Diagnostic;
use crate::draft::{self, ExprKind, Name, Sequence, StatementKind as Written};
use crate::model::id::{ActionId, ExceptionId, InputId, LocalId, TimerId};
use crate::model::{Action, Local, Owner, SignalKind, Timer};
use crate::source::Span;
use crate::types::Type;

type Parts = (StatementKind, Vec<Expr>);

impl Checker {
    pub(super) fn action(
        &mut self,
        body: &[draft::Statement],
        scope: Scope<'_>,
        owner: Owner,
    ) -> Checked<ActionId> {
        self.in_action = matches!(scope, Scope::Action(_));
        let statements = self.block(body, scope);
        self.in_action = false;
        Ok(self.add_action(statements?, owner))
    }

    pub(super) fn add_action(&mut self, statements: Vec<Statement>, owner: Owner) -> ActionId {
        self.model.actions.push(Action { statements, owner });
        ActionId::new(self.model.actions.len() - 1)
    }

    pub(super) fn declare_local(&mut self, name: &Name, ty: Type) -> LocalId {
        let local = LocalId::new(self.model.locals.len());
        self.model.locals.push(Local {
            name: name.text.clone(),
            ty,
            is_typed: false,
            span: name.span,
        });
        self.locals.push(local);
        local
    }

    fn block(&mut self, body: &[draft::Statement], scope: Scope<'_>) -> Checked<Vec<Statement>> {
        let outer = self.locals.len();
        // Collecting would make room for four, and a learned model has a block for each transition.
        let mut statements = Vec::with_capacity(body.len());
        let checked = body.iter().enumerate().try_for_each(|(at, each)| {
            self.statement(each, &body[at + 1..], scope).map(|it| statements.push(it))
        });
        self.locals.truncate(outer);
        checked.map(|()| statements)
    }

    fn statement(
        &mut self,
        written: &draft::Statement,
        rest: &[draft::Statement],
        scope: Scope<'_>,
    ) -> Checked<Statement> {
        let (span, mut blocks) = (written.span, Vec::new());
        let (kind, exprs) = match &written.kind {
            Written::Emit { .. }
            | Written::Raise { .. }
            | Written::RaiseInWindow { .. }
            | Written::Choose { .. }
            | Written::Cancel { .. }
            | Written::Throw(_)
                if matches!(scope, Scope::Function(_)) =>
            {
                return self.refuse(span, "a function only computes a value");
            }
            Written::Assign { target, operator, value } => {
                self.assignment(target, None, *operator, value, scope)?
            }
            Written::AssignPart { target, operator, value } => {
                let Some(root) = root_of(target) else {
                    return self.refuse(target.span, "only a part of a variable can be assigned");
                };
                self.assignment(&root, Some(target), *operator, value, scope)?
            }
            Written::Let { name, value } => {
                let is_typed = matches!(value.kind, ExprKind::Typed(..));
                let mut value = self.expr(value, scope)?;
                if value.ty.is_blank() {
                    value = self.typed_by_use(name, value, rest, scope);
                }
                let local = self.declare_local(name, local_type(&value.ty));
                self.model.locals[local.index()].is_typed = is_typed;
                (StatementKind::Let(local), vec![value])
            }
            Written::Emit { output, args } => self.emission(output, args, scope)?,
            Written::If { condition, then, otherwise } => {
                let condition = self.expr_of(&Type::Bool, condition, scope)?;
                blocks = vec![self.block(then, scope)?, self.block(otherwise, scope)?];
                (StatementKind::If, vec![condition])
            }
            Written::For { name, over, body } => {
                let (ty, exprs) = self.sequence(over, scope)?;
                let local = self.declare_local(name, ty);
                blocks = vec![self.block(body, scope)?];
                self.locals.pop();
                (StatementKind::For(local), exprs)
            }
            Written::Choose { name, among } => {
                let (ty, exprs) = self.sequence(among, scope)?;
                (StatementKind::Choose(self.declare_local(name, ty)), exprs)
            }
            Written::RaiseInWindow { event, ends } => {
                (StatementKind::Schedule(self.timer_of(event)?), self.delays(&ends[..], scope)?)
            }
            Written::Raise { event, delay: None } => {
                (StatementKind::Raise(self.raisable(event)?), Vec::new())
            }
            Written::Raise { event, delay: Some(delay) } => (
                StatementKind::Schedule(self.timer_of(event)?),
                vec![self.expr_of(&Type::Int, delay, scope)?],
            ),
            Written::Cancel { event } => (StatementKind::Cancel(self.timer_of(event)?), Vec::new()),
            Written::Return(value) => (StatementKind::Return, vec![self.returned(value, scope)?]),
            Written::Throw(name) => (StatementKind::Throw(self.exception(name)), Vec::new()),
        };
        Ok(Statement { kind, exprs, blocks, span })
    }

    pub(super) fn sequence(
        &mut self,
        over: &Sequence,
        scope: Scope<'_>,
    ) -> Checked<(Type, Vec<Expr>)> {
        match over {
            Sequence::Range(ends) => Ok((
                Type::Int,
                ends.iter()
                    .map(|end| self.expr_of(&Type::Int, end, scope))
                    .collect::<Checked<_>>()?,
            )),
            Sequence::Elements(collection) => {
                let collection = present(self.expr(collection, scope)?);
                Ok((self.element_type(&collection)?.widened(), vec![collection]))
            }
        }
    }

    fn assignment(
        &mut self,
        target: &Name,
        part: Option<&draft::Expr>,
        operator: Option<BinaryOp>,
        value: &draft::Expr,
        scope: Scope<'_>,
    ) -> Checked<Parts> {
        let whole = self.name(&target.text, target.span, scope)?;
        let kind = match whole.op {
            Op::Variable(variable) => StatementKind::Assign(variable),
            Op::Local(local) => StatementKind::SetLocal(local),
            _ => {
                return self.refuse(
                    target.span,
                    format!("`{}` is no variable, so it cannot be assigned", target.text),
                );
            }
        };
        let current = part.map_or(Ok(whole), |part| self.expr(part, scope))?;
        let mut value = self.expr(value, scope)?;
        if let Some(op) = operator {
            value = self.binary(op, current.clone(), value)?;
        }
        let value = self.expect(&current.ty, value)?;
        Ok((kind, vec![self.with_part(current, value)?]))
    }

    /// A value that leaves the model, which may be a wildcard.
    fn shown_value(&mut self, ty: &Type, value: &draft::Expr, scope: Scope<'_>) -> Checked<Expr> {
        match value.kind {
            ExprKind::Wildcard => Ok(Expr::leaf(Op::Wildcard, ty.clone(), value.span)),
            _ => self.expr_of(ty, value, scope),
        }
    }

    fn emission(&mut self, name: &Name, args: &[draft::Expr], scope: Scope<'_>) -> Checked<Parts> {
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
        let mut typed = parameters.iter().zip(args);
        if let Some((_, arg)) = typed.find(|(it, arg)| {
            it.ty.holds(Type::is_handle) && matches!(arg.kind, ExprKind::Wildcard)
        }) {
            return self.refuse(
                arg.span,
                "an output's handle cannot be `_`; `new` stands for any new one",
            );
        }
        let args = parameters
            .iter()
            .zip(args)
            .map(|(parameter, arg)| self.shown_value(&parameter.ty, arg, scope));
        Ok((StatementKind::Emit(output), args.collect::<Checked<_>>()?))
    }

    fn returned(&mut self, value: &draft::Expr, scope: Scope<'_>) -> Checked<Expr> {
        let types: Vec<_> = match scope {
            Scope::Function(ty) => return self.expr_of(ty, value, scope),
            Scope::Otherwise => {
                self.model.inputs.iter().filter_map(|input| input.returns.clone()).collect()
            }
            _ => scope
                .input()
                .and_then(|input| self.model[input].returns.clone())
                .into_iter()
                .collect(),
        };
        let Some(ty) = types.first() else {
            return self.fail(|_| {
                Diagnostic::error(
                    value.span,
                    "only an input that declares a return type can return a value",
                )
                .help("declare it like `input size(): int`")
            });
        };
        if let Some(other) = types.iter().find(|other| !ty.accepts(other)) {
            let (one, other) = (ty.described(), other.described());
            return self.refuse(
                value.span,
                format!("this answers every input, but one returns {one} and another {other}"),
            );
        }
        self.shown_value(ty, value, scope)
    }

    fn exception(&mut self, name: &Name) -> ExceptionId {
        let exceptions = &mut self.model.exceptions;
        *self.exceptions.entry(name.text.clone()).or_insert_with(|| {
            exceptions.push(name.text.clone());
            ExceptionId::new(exceptions.len() - 1)
        })
    }

    fn raisable(&mut self, name: &Name) -> Checked<InputId> {
        let event = self.event(name)?;
        match &self.model[event] {
            signature if signature.parameters.is_empty() && signature.returns.is_none() => {
                Ok(event)
            }
            _ => self.refuse(
                name.span,
                format!("`{}` has parameters or a return type, so it cannot be raised", name.text),
            ),
        }
    }

    fn timer_of(&mut self, name: &Name) -> Checked<TimerId> {
        let event = self.raisable(name)?;
        if !self.timers.contains_key(&event) {
            let timer = self.add_timer(Timer { event, arm: None, periodic: false }, name.span);
            self.timers.insert(event, timer);
        }
        Ok(self.timers[&event])
    }

    /// Lets tests wait.
    pub(super) fn add_time(&mut self, span: Span) {
        if self.model.wait.is_none() {
            self.model.wait = Some(self.add_signal(SignalKind::Wait, "wait".to_owned(), span));
        }
    }

    pub(super) fn add_timer(&mut self, timer: Timer, span: Span) -> TimerId {
        self.add_time(span);
        self.model.timers.push(timer);
        TimerId::new(self.model.timers.len() - 1)
    }
}
