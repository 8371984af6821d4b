//! Lets time pass for the timers that variables hold.

use std::collections::BTreeSet;

use sneakpath_model::{BinaryOp, Builtin, Expr, Model, Op, Type};

use super::class::{Access, Code, Line, Operation, Ty};
use super::lower::Lowering;

fn ms() -> Code {
    Code::Name("ms".to_owned())
}

fn of_integers(builtin: Builtin, one: Code, other: Code) -> Code {
    Code::Apply(Operation::Builtin(builtin, Ty::Int), vec![one, other])
}

/// Lets no more time pass than takes the timer to `stop`.
fn stop_at(timer: Code, stop: Code, span: Code) -> Line {
    let shorten = Line::Assign(ms(), of_integers(Builtin::Min, ms(), span));
    Line::when(timer.binary(BinaryOp::Greater, Ty::Int, stop), vec![shorten])
}

/// Whether time does not change it, and it has a value even where its guard is not tried.
fn is_threshold(model: &Model, expr: &Expr) -> bool {
    match expr.op {
        Op::Variable(_) => matches!(expr.ty, Type::Int | Type::Range { .. }),
        Op::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply) => {
            expr.operands.iter().all(|it| is_threshold(model, it))
        }
        _ => model.constant_value(expr).is_some(),
    }
}

/// What eventless guards compare timers with. Nothing if they do more with timers, so that they
/// may come to hold at any millisecond.
fn watched_thresholds(model: &Model) -> Option<Vec<&Expr>> {
    let is_eventless = |triggers: &[_]| model.eventless.is_some_and(|it| triggers.contains(&it));
    let eventless = model.transitions.iter().filter(|it| is_eventless(&it.triggers));
    let mut thresholds = Vec::new();
    for expr in eventless.filter_map(|it| it.guard.condition()).flat_map(Expr::walk) {
        for (at, operand) in expr.operands.iter().enumerate() {
            let is_map = matches!(operand.ty, Type::Map(_));
            match expr.op {
                _ if !operand.ty.holds(Type::is_timer) => {}
                Op::Index | Op::Field(_) | Op::Unwrap | Op::Builtin(Builtin::Len) if at == 0 => {}
                Op::Builtin(Builtin::Contains) if is_map => {}
                Op::Binary(op) if op.is_comparison() => {
                    let is_empty = |it: &Expr| it.op == Op::Collect && it.operands.is_empty();
                    if !expr.operands.iter().any(is_empty) {
                        let other = expr.operands[1 - at].as_written();
                        thresholds.push(is_threshold(model, other).then_some(other)?);
                    }
                }
                _ => return None,
            }
        }
    }
    Some(thresholds)
}

impl<'m> Lowering<'m> {
    /// Starts a method whose parameter is the time that passes.
    pub fn begin_wait(&mut self) -> Vec<(String, Ty)> {
        self.begin_method(None);
        self.scope.reserve("ms");
        vec![("ms".to_owned(), Ty::Int)]
    }

    /// For a statechart. The method returns how much of the time has passed: it stops where an
    /// eventless transition may come to be enabled.
    pub fn declare_count_down(&mut self) {
        let parameters = self.begin_wait();
        let mut body = Vec::new();
        if watched_thresholds(self.model).is_none_or(|all| !all.is_empty()) {
            for (field, ty) in self.holders_of_timers() {
                body.extend(self.watch(field, ty));
            }
        }
        body.extend(self.count_down());
        body.push(Line::Return(Some(ms())));
        let name = self.names.run_time("count_down_timers");
        self.add(name, Access::Private, parameters, Some(Ty::Int), body);
    }

    /// Takes `ms` off every timer.
    pub fn count_down(&mut self) -> Vec<Line> {
        let holders = self.holders_of_timers().into_iter();
        holders.map(|(field, ty)| Line::Assign(field.clone(), self.later(field, ty))).collect()
    }

    fn holders_of_timers(&self) -> Vec<(Code, &'m Type)> {
        let all = self.variables.iter().zip(&self.model.variables);
        let holders = all.filter(|(_, variable)| variable.ty.holds(Type::is_timer));
        holders.map(|(name, variable)| (Code::Field(name.clone()), &variable.ty)).collect()
    }

    fn local(&mut self, wish: &str) -> (String, Code) {
        let name = self.names.local(wish, &mut self.scope);
        (name.clone(), Code::Name(name))
    }

    fn is_present(&self, value: Code, ty: &Type) -> Code {
        value.binary(BinaryOp::NotEqual, self.ty(ty), self.assembled(ty, Vec::new()))
    }

    /// Shortens `ms` for each timer in the value.
    fn watch(&mut self, value: Code, ty: &Type) -> Vec<Line> {
        match ty {
            _ if !ty.holds(Type::is_timer) => Vec::new(),
            Type::Optional(inner) => {
                let held = value.clone().apply(Operation::Unwrap(self.ty(inner)));
                vec![Line::when(self.is_present(value, ty), self.watch(held, inner))]
            }
            Type::Record(own) => (own.fields.iter().enumerate())
                .flat_map(|(at, field)| {
                    self.watch(value.clone().apply(Operation::Field(self.field(ty, at))), &field.ty)
                })
                .collect(),
            Type::Collection(own) => {
                let (name, item) = self.local("item");
                vec![Line::For(name, self.ty(&own.element), value, self.watch(item, &own.element))]
            }
            Type::Map(own) => {
                let (name, key) = self.local("key");
                let item =
                    Code::Apply(Operation::Lookup(self.ty(&own.value)), vec![value.clone(), key]);
                let body = self.watch(item, &own.value);
                vec![Line::For(name, self.ty(&own.key), value.apply(Operation::Keys), body)]
            }
            _ => vec![self.watch_timer(value)],
        }
    }

    fn watch_timer(&mut self, timer: Code) -> Line {
        let Some(thresholds) = watched_thresholds(self.model) else {
            return stop_at(timer, Code::Int(0), Code::Int(1));
        };
        // A comparison changes at its threshold, or just below.
        let (mut constants, mut stops) = (BTreeSet::new(), Vec::new());
        for threshold in thresholds {
            if let Some(at) = self.model.constant_value(threshold) {
                constants.extend([at - 1, at].into_iter().filter(|&at| at >= 0));
            } else {
                let at = self.expr(threshold);
                let below = at.clone().binary(BinaryOp::Subtract, Ty::Int, Code::Int(1));
                stops.extend([below, at].map(|it| of_integers(Builtin::Max, it, Code::Int(0))));
            }
        }
        let stops = constants.into_iter().map(Code::Int).chain(stops);
        let (name, stop) = self.local("stop");
        let span = timer.clone().binary(BinaryOp::Subtract, Ty::Int, stop.clone());
        Line::For(name, Ty::Int, Code::list(stops), vec![stop_at(timer, stop, span)])
    }

    /// The value once `ms` have passed.
    fn later(&mut self, value: Code, ty: &Type) -> Code {
        match ty {
            _ if !ty.holds(Type::is_timer) => value,
            Type::Optional(inner) => {
                let held = value.clone().apply(Operation::Unwrap(self.ty(inner)));
                let later = self.later(held, inner).apply(Operation::Optional);
                let choices = vec![self.is_present(value, ty), later, self.assembled(ty, vec![])];
                Code::Apply(Operation::Conditional, choices)
            }
            Type::Record(own) => {
                let fields = own.fields.iter().enumerate().map(|(at, field)| {
                    self.later(value.clone().apply(Operation::Field(self.field(ty, at))), &field.ty)
                });
                let fields = fields.collect();
                self.assembled(ty, fields)
            }
            Type::Collection(_) | Type::Map(_) => {
                Code::Apply(Operation::Function(self.declare_later(ty)), vec![value, ms()])
            }
            _ => {
                let left = value.binary(BinaryOp::Subtract, Ty::Int, ms());
                of_integers(Builtin::Max, left, Code::Int(0))
            }
        }
    }

    /// The same for a list or a map, as a function.
    fn declare_later(&mut self, ty: &Type) -> String {
        let outer = std::mem::take(&mut self.scope);
        let mut parameters = self.begin_wait();
        let [(given, before), (made, after), (name, each)] =
            ["before", "after", "each"].map(|wish| self.local(wish));
        let (own, parts) = (self.ty(ty), ty.part_types());
        let (over, longer) = if let Type::Map(map) = ty {
            let lookup = Operation::Lookup(self.ty(&map.value));
            let item = Code::Apply(lookup, vec![before.clone(), each.clone()]);
            let entry = vec![after.clone(), each, self.later(item, &map.value)];
            (before.apply(Operation::Keys), Code::helper("with_entry", entry))
        } else {
            let item = Code::list([self.later(each, parts[0])]);
            (before, after.clone().binary(BinaryOp::Add, own.clone(), item))
        };
        let body = vec![
            Line::Let(made, own.clone(), self.assembled(ty, Vec::new())),
            Line::For(name, self.ty(parts[0]), over, vec![Line::Assign(after.clone(), longer)]),
            Line::Return(Some(after)),
        ];
        parameters.insert(0, (given, own.clone()));
        let function = self.names.private_method("counted down");
        self.add(function.clone(), Access::Function, parameters, Some(own), body);
        self.scope = outer;
        function
    }
}
