//! Expressions that turn a result into JSON, by the macros of the runtime.

use sneakpath_connect::driver::{Kind, Shape};
use sneakpath_emit::Case;

use super::{Conversions, has_structure};
use crate::generated::{Misfit, is_field_name};
use crate::rust::driver::items::Type;
use crate::rust::spelling::SPELLING;

/// How one field of a record is read.
struct Reading {
    expression: String,
    ty: String,
}

impl Conversions<'_> {
    /// `ty` is that of `value`, or of something that holds it.
    pub fn result(&mut self, ty: &str, shape: &Shape, value: &str) -> Result<String, Misfit> {
        let ty = self.meet(ty);
        for (own, path) in self.structs_in(&ty) {
            self.see_through(own, &path, shape.element);
        }
        let item = shape.item();
        let is_nested = item.is_optional || item.kind == Kind::Collection;
        let conversion = match shape.kind {
            Kind::Handle => "kept!(value)".to_owned(),
            Kind::Record => {
                let mut fields = String::new();
                for (reading, (name, field)) in self.readings(&ty, shape)?.iter().zip(&shape.fields)
                {
                    let json = self.result(&reading.ty, field, &reading.expression)?;
                    fields += &format!("\n        ({name:?}.to_owned(), {json}),");
                }
                format!("Json::Object(vec![{fields}])")
            }
            Kind::Map => format!(
                "each!(value, |(key, item)| Json::List(vec![{}, {}]))",
                self.result(&ty, shape.key(), "key")?,
                self.result(&ty, item, "item")?
            ),
            _ if is_nested || has_structure(shape) => {
                format!("each!(value, |item| {})", self.result(&ty, item, "item")?)
            }
            _ => return Ok(format!("result!({value})")),
        };
        Ok(format!("present!({value}, |value| {conversion})"))
    }

    /// From the struct in the type that has all the fields, or else from a tuple.
    fn readings(&self, ty: &str, shape: &Shape) -> Result<Vec<Reading>, Misfit> {
        let of_struct = |own: &Type| {
            let fields = shape.fields.iter().enumerate();
            Vec::from_iter(fields.map(|(at, (name, field))| self.reading(own, at, name, field)))
        };
        let likeness = |own: &&Type| {
            let is_positional = own.fields.iter().any(|it| it.name == "0");
            let found = of_struct(own).iter().flatten().count();
            (found, own.item.name == shape.name, !is_positional)
        };
        let structs = self.structs_in(ty).into_iter().map(|(own, _)| own);
        let structs = structs.filter(|own| own.wrapped().is_none() || own.item.name == shape.name);
        let best = structs.max_by_key(likeness);
        let has_tuple = ty.split('(').skip(1).any(|inside| !inside.starts_with(')'));
        let blind =
            |access: String| Reading { expression: format!("&value.{access}"), ty: ty.to_owned() };
        let readings = best.map(of_struct).unwrap_or_default();
        match (best, readings.iter().position(Option::is_none)) {
            (Some(_), None) => Ok(readings.into_iter().flatten().collect()),
            _ if has_tuple => Ok((0..shape.fields.len()).map(|at| blind(at.to_string())).collect()),
            (Some(own), Some(at)) => Err(Misfit(format!(
                "gives `{}` for the record `{}`, but it has no public field or getter `{}`",
                own.item.name, shape.name, shape.fields[at].0
            ))),
            // A struct of another crate, or one that a macro wrote.
            (None, _) => {
                let names =
                    shape.fields.iter().map(|(name, _)| SPELLING.identifier(name, Case::Snake));
                Ok(names.map(blind).collect())
            }
        }
    }

    fn reading(&self, owner: &Type, at: usize, name: &str, shape: &Shape) -> Option<Reading> {
        let mut public = owner.fields.iter().filter(|it| it.is_public);
        let field =
            public.find(|it| is_field_name(&it.name, name, shape) || it.name == at.to_string());
        if let Some(field) = field {
            return Some(Reading {
                expression: format!("&value.{}", field.name),
                ty: field.ty.clone(),
            });
        }
        let getter = self.tested.items.functions_of(&owner.item.name).into_iter().find(|it| {
            it.receiver == Some("&self")
                && it.parameters.is_empty()
                && it.of_trait.is_none()
                && is_field_name(it.item.name.trim_start_matches("get_"), name, shape)
        })?;
        Some(Reading {
            expression: format!("value.{}()", getter.item.name),
            ty: getter.returns.clone(),
        })
    }
}
