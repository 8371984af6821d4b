//! Resolves types as written.

use std::sync::Arc;

use super::expr::Scope;
use super::{Checked, Checker};
use crate::diagnostic::Diagnostic;
use crate::draft::{self, Name};
use crate::types::{Real, Type, real_of};

pub(super) const MAX_CAPACITY: i64 = 4096;

impl Checker {
    pub(super) fn ty(&mut self, ty: &draft::Type) -> Checked<Type> {
        match ty {
            draft::Type::Named(name) => self.named_type(name),
            draft::Type::Range(low, high) => {
                let (min, max) =
                    (self.constant_of(&Type::Int, low)?, self.constant_of(&Type::Int, high)?);
                if min > max {
                    return self.refuse(
                        low.span.to(high.span),
                        format!("the range {min}..{max} is empty"),
                    );
                }
                Ok(Type::Range { min, max })
            }
            draft::Type::Real { range, tolerance } => {
                self.real_type(range.as_deref(), tolerance.as_deref())
            }
            draft::Type::Text(texts) => {
                let distinct: indexmap::IndexSet<_> =
                    texts.iter().map(|text| text.text.clone()).collect();
                Ok(Type::Text(distinct.into_iter().collect()))
            }
            draft::Type::List { element, capacity } => {
                self.collection_type(false, element, capacity)
            }
            draft::Type::Set { element, capacity } => self.collection_type(true, element, capacity),
        }
    }

    /// The slot of a constant scalar.
    pub(super) fn constant_of(&mut self, ty: &Type, expr: &draft::Expr) -> Checked<i64> {
        let expr = self.expr_of(ty, expr, Scope::Constants)?;
        Ok(self.evaluate(&expr)?[0])
    }

    fn named_type(&mut self, Name { text, span }: &Name) -> Checked<Type> {
        match (self.enums.get(text), text.as_str()) {
            (Some((ty, _)), _) => Ok(ty.clone()),
            (None, "bool") => Ok(Type::Bool),
            (None, "int") => Ok(Type::Int),
            (None, "real") => Ok(Type::real()),
            (None, _) => self.fail(|checker| {
                Diagnostic::error(*span, format!("there is no type `{text}`"))
                    .help("a type is `bool`, `int`, `real`, a range such as `0..9`, an enum, `{\"a\", \"b\"}`, `list(int, 4)` or `set(int, 4)`")
                    .suggest(text, checker.enums.keys().map(String::as_str).chain(["bool", "int", "real"]))
            }),
        }
    }

    fn real_type(
        &mut self,
        range: Option<&[draft::Expr; 2]>,
        tolerance: Option<&draft::Expr>,
    ) -> Checked<Type> {
        let mut real = Real::default();
        if let Some([low, high]) = range {
            let (min, max) =
                (self.constant_of(&Type::real(), low)?, self.constant_of(&Type::real(), high)?);
            let (min, max) = (real_of(min), real_of(max));
            if min > max {
                return self
                    .refuse(low.span.to(high.span), format!("the range {min}..{max} is empty"));
            }
            real.range = Some((min, max));
        }
        if let Some(written) = tolerance {
            let tolerance = real_of(self.constant_of(&Type::real(), written)?);
            if tolerance < 0.0 {
                return self.refuse(written.span, "a tolerance cannot be negative");
            }
            real.tolerance = Some(tolerance);
        }
        Ok(Type::Real(Arc::new(real)))
    }

    fn collection_type(
        &mut self,
        is_set: bool,
        element: &draft::Type,
        capacity: &draft::Expr,
    ) -> Checked<Type> {
        let element = self.ty(element)?;
        self.expect_element(&element, capacity.span)?;
        match self.constant_of(&Type::Int, capacity)? {
            count @ 1..=MAX_CAPACITY => Ok(Type::collection_of(is_set, element, count as usize)),
            count => self.refuse(
                capacity.span,
                format!("a capacity is from 1 to {MAX_CAPACITY}, not {count}"),
            ),
        }
    }

    pub(super) fn expect_element(&mut self, element: &Type, span: crate::Span) -> Checked<()> {
        match element {
            Type::Real(_) | Type::Collection(_) => {
                self.refuse(span, "a collection can hold neither reals nor collections")
            }
            _ => Ok(()),
        }
    }
}
