//! Finds what a local holds that starts as `none`, `[]` or `{}` and has no type.

use std::sync::Arc;

use super::Checker;
use super::composites::local_type;
use super::expr::Scope;
use crate::code::expr::Expr;
use crate::draft::{self, ExprKind, Name, StatementKind as Written};
use crate::types::Type;

impl Checker {
    /// The start value, with the type of what the `rest` of its block first puts into the local.
    pub(super) fn typed_by_use(
        &mut self,
        name: &Name,
        start: Expr,
        rest: &[draft::Statement],
        scope: Scope<'_>,
    ) -> Expr {
        // This is only a look ahead, so it leaves nothing behind.
        let before = (self.errors.len(), self.locals.len(), self.model.locals.len());
        self.declare_local(name, start.ty.clone());
        let found = self.first_content(name, rest, scope);
        self.errors.truncate(before.0);
        self.locals.truncate(before.1);
        self.model.locals.truncate(before.2);
        let found = found.map(|ty| match (start.ty.optional(), ty.optional()) {
            (Some(_), None) => Type::Optional(Arc::new(ty)),
            _ => ty,
        });
        let is_needed = |ty: &Type| ty.accepts(&start.ty) && !local_type(&start.ty).accepts(ty);
        match found.filter(is_needed) {
            Some(ty) => Expr { ty: local_type(&ty), ..start },
            None => start,
        }
    }

    fn first_content(
        &mut self,
        local: &Name,
        body: &[draft::Statement],
        scope: Scope<'_>,
    ) -> Option<Type> {
        let outer = self.locals.len();
        let hides = |it: &draft::Statement| {
            matches!(&it.kind, Written::Let { name, .. } | Written::Choose { name, .. }
                if name.text == local.text)
        };
        let mut in_scope = body.iter().take_while(|it| !hides(it));
        let found = in_scope.find_map(|it| self.content(local, &it.kind, scope));
        self.locals.truncate(outer);
        found
    }

    fn content(&mut self, local: &Name, written: &Written, scope: Scope<'_>) -> Option<Type> {
        match written {
            Written::Assign { target, value, .. } if target.text == local.text => {
                Some(self.expr(value, scope).ok()?.ty).filter(|ty| !ty.is_blank())
            }
            Written::AssignPart { target, value, .. } => {
                let ExprKind::Index(parts) = &target.kind else { return None };
                matches!(&parts[0].kind, ExprKind::Name(name) if *name == local.text)
                    .then_some(())?;
                let (key, value) =
                    (self.expr(&parts[1], scope).ok()?, self.expr(value, scope).ok()?);
                self.expect_key(&key.ty, key.span).ok()?;
                self.within_limits(Type::map_of(key.ty, value.ty, 1), key.span).ok()
            }
            Written::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().find_map(|it| self.first_content(local, it, scope))
            }
            Written::For { name, over, body } if name.text != local.text => {
                let (ty, _) = self.sequence(over, scope).ok()?;
                self.declare_local(name, ty);
                let found = self.first_content(local, body, scope);
                self.locals.pop();
                found
            }
            Written::Choose { name, among } => {
                let (ty, _) = self.sequence(among, scope).ok()?;
                self.declare_local(name, ty);
                None
            }
            Written::Let { name, value } => {
                let ty = local_type(&self.expr(value, scope).ok()?.ty);
                self.declare_local(name, ty);
                None
            }
            _ => None,
        }
    }
}
