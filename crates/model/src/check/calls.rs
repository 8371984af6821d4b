//! Types calls of declared and built-in functions.

use super::expr::Scope;
use super::{Checked, Checker};
use crate::code::expr::{Expr, Op, present};
use crate::code::operator::Builtin;
use crate::diagnostic::Diagnostic;
use crate::draft::{self, Name};
use crate::model::id::FunctionId;
use crate::types::Type;

impl Checker {
    pub(super) fn call(
        &mut self,
        name: &Name,
        args: &[draft::Expr],
        scope: Scope<'_>,
    ) -> Checked<Expr> {
        let Name { text, span } = name;
        let (op, (ty, operands)) = if let Some(&(function, _)) = self.functions.get(text) {
            (Op::Call(function), self.declared_call(function, name, args, scope)?)
        } else if let Some(builtin) = Builtin::named(text) {
            let mut args = self.exprs(args, scope)?;
            args.iter_mut().take(1).for_each(|first| *first = present(first.clone()));
            (Op::Builtin(builtin), self.builtin(builtin, name, args)?)
        } else if text == "old" && matches!(scope, Scope::Contract(Some(_))) {
            self.expect_arity(name, args.len(), 1)?;
            let operands = self.exprs(args, scope)?;
            if operands[0].mentions(Op::Old) {
                return self.refuse(*span, "`old` cannot stand inside `old`");
            }
            (Op::Old, (operands[0].ty.clone(), operands))
        } else if let Some(ty) = self.declared_type(name) {
            return self.record(ty?, name, args, scope);
        } else {
            return self.fail(|checker| checker.unknown_function(name, scope));
        };
        Ok(Expr { op, operands, ty, span: *span })
    }

    fn unknown_function(&self, Name { text, span }: &Name, scope: Scope<'_>) -> Diagnostic {
        let error = Diagnostic::error(*span, format!("there is no function `{text}` here"));
        let error = match scope {
            _ if text == "old" => error.note("only a postcondition has old values"),
            Scope::Function(_) => error.note("a function can call only those declared before it"),
            Scope::Constants | Scope::StartValue => {
                error.note("constants and start values can call only built-in functions")
            }
            _ => error,
        };
        error.suggest(
            text,
            self.functions.keys().map(String::as_str).chain(Builtin::ALL.map(|(_, name)| name)),
        )
    }

    pub(super) fn expect_arity(&mut self, name: &Name, given: usize, wanted: usize) -> Checked<()> {
        if given == wanted {
            return Ok(());
        }
        self.refuse(
            name.span,
            format!("`{}` takes {}, not {given}", name.text, crate::counted(wanted, "argument")),
        )
    }

    fn declared_call(
        &mut self,
        function: FunctionId,
        name: &Name,
        args: &[draft::Expr],
        scope: Scope<'_>,
    ) -> Checked<(Type, Vec<Expr>)> {
        if !scope.is_running() {
            return self.refuse(
                name.span,
                "a constant is needed, so only built-in functions can be called",
            );
        }
        let types: Vec<_> = self.model[function]
            .parameters
            .iter()
            .map(|&each| self.model[each].ty.clone())
            .collect();
        self.expect_arity(name, args.len(), types.len())?;
        let args = types
            .iter()
            .zip(args)
            .map(|(ty, arg)| self.expr_of(ty, arg, scope))
            .collect::<Checked<_>>()?;
        Ok((self.model[function].returns.clone(), args))
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        name: &Name,
        args: Vec<Expr>,
    ) -> Checked<(Type, Vec<Expr>)> {
        use Builtin::*;
        let arity = match builtin {
            Min | Max if args.first().is_some_and(|first| first.ty.collection().is_some()) => 1,
            Min | Max => args.len().max(2),
            Contains | IndexOf => 2,
            Slice | Updated => 3,
            _ => 1,
        };
        self.expect_arity(name, args.len(), arity)?;
        let (parameters, result) = match builtin {
            Abs | Min | Max if builtin == Abs || arity > 1 => {
                let numbers =
                    args.into_iter().map(|arg| self.expect_number(arg)).collect::<Checked<_>>()?;
                return self.unify(numbers);
            }
            Floor | Ceil | Round => (vec![Type::real()], Type::Int),
            Real => (vec![Type::Int], Type::real()),
            _ => self.collection_signature(builtin, &args[0])?,
        };
        let args = parameters
            .iter()
            .zip(args)
            .map(|(ty, arg)| self.expect(ty, arg))
            .collect::<Checked<_>>()?;
        Ok((result, args))
    }

    /// The parameters and the result of a function whose first argument is this collection.
    fn collection_signature(
        &mut self,
        builtin: Builtin,
        first: &Expr,
    ) -> Checked<(Vec<Type>, Type)> {
        let (own, element) = (first.ty.clone(), self.element_type(first)?);
        let (is_set, capacity) = (own.is_sorted(), own.capacity().unwrap_or(0));
        if builtin == Builtin::ToSet && element.is_composite() {
            self.expect_key(&element, first.span)?;
        }
        if let (Builtin::Updated, Type::Map(map)) = (builtin, &own) {
            return Ok((vec![own.clone(), element, map.value.clone()], own));
        }
        let like = |is_set, element| Type::collection_of(is_set, element, capacity);
        Ok(match builtin {
            Builtin::Len => (vec![own], Type::Int),
            Builtin::Contains => (vec![own, element], Type::Bool),
            Builtin::IndexOf => (vec![own, element], Type::Int),
            Builtin::Slice => (vec![own.clone(), Type::Int, Type::Int], own),
            Builtin::Updated => (vec![like(false, element.clone()), Type::Int, element], own),
            Builtin::ToSet | Builtin::ToList => {
                let element = if element.is_timer() { Type::Int } else { element };
                (vec![own], like(builtin == Builtin::ToSet, element))
            }
            _ => (vec![like(is_set, Type::Int)], Type::Int),
        })
    }
}
