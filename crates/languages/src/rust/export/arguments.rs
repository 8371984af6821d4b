//! The model's values as literals of the parameters' types.

use sneakpath_connect::{Kind, Shape, letters};
use sneakpath_emit::export::Datum;
use sneakpath_emit::{Case, EmitError, Result, commas};
use sneakpath_model::Value;

use super::types::Types;
use super::{has_word, is_real};
use crate::generated::is_field_name;
use crate::rust::driver::items::{Field, Type};
use crate::rust::driver::type_text::{head, inner_types, is_integer, referent};
use crate::rust::spelling::SPELLING;

/// What goes before a value that is passed as this type.
pub(super) fn lending(ty: &str) -> &'static str {
    match ty.strip_suffix(referent(ty)) {
        Some(before) if has_word(before, "mut") => "&mut ",
        Some(before) if before.starts_with('&') => "&",
        _ => "",
    }
}

/// That of a stub, as far as a literal depends on it.
pub(super) fn usual_type(shape: &Shape) -> String {
    let held = match shape.kind {
        Kind::Text => "String".to_owned(),
        Kind::Collection => format!("Vec<{}>", usual_type(shape.item())),
        Kind::Map => format!("BTreeMap<{}, {}>", usual_type(shape.key()), usual_type(shape.item())),
        Kind::Real => "f64".to_owned(),
        Kind::Enum | Kind::Record => "_".to_owned(),
        _ => "i64".to_owned(),
    };
    if shape.is_optional { format!("Option<{held}>") } else { held }
}

impl Types<'_> {
    /// `ty` is empty if it is not known.
    pub fn literal(&self, ty: &str, shape: &Shape, datum: &Datum) -> Result<String> {
        let whole = self.resolved(ty);
        let (ty, inner) = (referent(&whole), inner_types(&whole));
        let first = inner.first().copied().unwrap_or("");
        let own = self.all_in(head(ty)).first().copied();
        let owned = match (datum, head(ty)) {
            (Datum::Plain(Value::Null), _) => "None".to_owned(),
            (_, "Option") => format!("Some({})", self.literal(first, shape, datum)?),
            (Datum::Handle(name), _) => self.handle(ty, own, &SPELLING.method_name(name)),
            (_, "Box" | "Rc" | "Arc") if !first.starts_with('[') && first != "str" => {
                format!("({}).into()", self.literal(first, shape, datum)?)
            }
            (Datum::Record { fields, .. }, _) => self.record(ty, own, shape, fields)?,
            _ if let Some(own) = own
                && let Some(field) = own.wrapped() =>
            {
                if field.is_public {
                    format!("{}({})", self.path(own), self.literal(&field.ty, shape, datum)?)
                } else {
                    self.made_by(own, &["new", "from"], &[("", shape, datum)])?
                }
            }
            (Datum::Map(entries), _) => {
                let pair = if inner.len() == 1 { inner_types(first) } else { inner.clone() };
                let [key_type, item_type] = [0, 1].map(|at| pair.get(at).copied().unwrap_or(""));
                let entries = entries.iter().map(|(key, item)| {
                    let key = self.literal(key_type, shape.key(), key)?;
                    Ok(format!("({key}, {})", self.literal(item_type, shape.item(), item)?))
                });
                collection(ty, &listed(entries)?)
            }
            (Datum::List(items) | Datum::Set(items), _) => {
                let item_type = first.split(';').next().unwrap_or(first);
                let items = items.iter().map(|item| self.literal(item_type, shape.item(), item));
                collection(ty, &listed(items)?)
            }
            (Datum::Member { enumeration, name }, _) => self.member(ty, own, enumeration, name),
            (Datum::Plain(value), _) => scalar(ty, value),
            (Datum::Near(real, _), _) => format!("{real:?}"),
        };
        let is_lent_already = ty == "str" && owned.starts_with('"');
        Ok(format!("{}{owned}", if is_lent_already { "" } else { lending(&whole) }))
    }

    fn handle(&self, ty: &str, own: Option<&Type>, variable: &str) -> String {
        match own.filter(|it| self.transparent(it).is_some()) {
            Some(own) => format!("{}({variable}.parsed())", self.path(own)),
            None if has_word(ty, "str") || has_word(ty, "String") => {
                format!("{variable}.parsed::<String>()")
            }
            None if is_integer(ty) => format!("{variable}.parsed()"),
            None => format!("{variable}.kept()"),
        }
    }

    fn member(&self, ty: &str, own: Option<&Type>, enumeration: &str, name: &str) -> String {
        let usual = SPELLING.identifier(name, Case::Pascal);
        let own = own.or_else(|| self.all_in(ty).first().copied());
        match own.and_then(|own| Some((own, own.variants.as_ref()?))) {
            Some((own, variants)) => {
                let variant = variants.iter().find(|(it, _)| letters(it) == letters(name));
                format!("{}::{}", self.path(own), variant.map_or(&usual, |(it, _)| it))
            }
            None if self.subject.is_guessed() => {
                format!("{}::{usual}", self.usual_path(enumeration))
            }
            None => scalar(ty, &Value::Text(name.to_owned())),
        }
    }

    /// As a tuple, as a literal, from its default, or by its `new`.
    fn record(
        &self,
        ty: &str,
        own: Option<&Type>,
        shape: &Shape,
        fields: &[(String, Datum)],
    ) -> Result<String> {
        let shapes = shape.fields.iter().map(|(_, it)| it).chain(std::iter::repeat(shape.item()));
        let parts = fields.iter().zip(shapes).map(|((name, datum), shape)| (&**name, shape, datum));
        let parts = Vec::from_iter(parts);
        if ty.starts_with('(') {
            let types = inner_types(ty).into_iter().zip(&parts);
            let all = listed(types.map(|(ty, (_, shape, datum))| self.literal(ty, shape, datum)))?;
            return Ok(format!("({all}{})", if parts.len() == 1 { "," } else { "" }));
        }
        let Some(own) = own else {
            let fields = parts.iter().map(|(name, shape, datum)| {
                let value = self.literal(&usual_type(shape), shape, datum)?;
                Ok(format!("{}: {value}", SPELLING.method_name(name)))
            });
            return Ok(format!("{} {{ {} }}", self.usual_path(&shape.name), listed(fields)?));
        };
        let public = |(at, (name, shape, _)): (usize, &(&str, &Shape, &Datum))| {
            let is_it =
                |it: &&Field| is_field_name(&it.name, name, shape) || it.name == at.to_string();
            own.fields.iter().find(is_it).filter(|it| it.is_public)
        };
        let given: Option<Vec<_>> = parts.iter().enumerate().map(public).collect();
        let is_open = !own.is_non_exhaustive && own.fields.iter().all(|it| it.is_public);
        let has_default = own.derives_default
            || self.functions_of(own).iter().any(|it| it.item.name == "default");
        let Some(given) = given.filter(|_| is_open || has_default) else {
            return self.made_by(own, &["new"], &parts);
        };
        let values = given.iter().zip(&parts);
        let values = values
            .map(|(it, (_, shape, datum))| Ok((&it.name, self.literal(&it.ty, shape, datum)?)));
        let (mut values, path) = (values.collect::<Result<Vec<_>>>()?, self.path(own));
        if has_default && !(is_open && given.len() == own.fields.len()) {
            let steps =
                String::from_iter(values.iter().map(|(name, it)| format!("it.{name} = {it}; ")));
            return Ok(format!("{{ let mut it = {path}::default(); {steps}it }}"));
        }
        let others = own.fields.iter().filter(|it| given.iter().all(|own| own.name != it.name));
        values.extend(others.map(|it| (&it.name, "Default::default()".to_owned())));
        Ok(format!(
            "{path} {{ {} }}",
            commas(values.iter().map(|(name, it)| format!("{name}: {it}")))
        ))
    }

    /// The parameters go by the parts' names, or else by their order.
    fn made_by(
        &self,
        own: &Type,
        makers: &[&str],
        parts: &[(&str, &Shape, &Datum)],
    ) -> Result<String> {
        let function = self.functions_of(own).into_iter().find(|it| {
            makers.contains(&it.item.name.as_str())
                && it.receiver.is_none()
                && it.parameters.len() == parts.len()
        });
        let function = function.ok_or_else(|| {
            let name = &own.item.name;
            EmitError::Inexpressible(format!(
                "a test cannot make a `{name}`: it needs public fields or a `new`"
            ))
        })?;
        let named =
            |own: &String| parts.iter().find(|(name, shape, _)| is_field_name(own, name, shape));
        let in_order: Option<Vec<_>> = function.parameter_names.iter().map(named).collect();
        let typed =
            function.parameters.iter().zip(in_order.unwrap_or_else(|| parts.iter().collect()));
        let all = listed(typed.map(|(ty, (_, shape, datum))| self.literal(ty, shape, datum)))?;
        let unwrapping = match head(&function.returns) {
            "Option" => ".unwrap()",
            name if name.ends_with("Result") => ".ok().unwrap()",
            _ => "",
        };
        Ok(format!("{}::{}({all}){unwrapping}", self.path(own), function.item.name))
    }
}

fn scalar(ty: &str, value: &Value) -> String {
    match value {
        Value::Text(_) if has_word(ty, "String") && !ty.contains("impl ") => {
            format!("{}.to_owned()", SPELLING.literal(value))
        }
        Value::Text(text) if has_word(ty, "char") && text.chars().count() == 1 => {
            format!("{:?}", text.chars().next().unwrap_or(' '))
        }
        Value::Int(int) if has_word(ty, "Duration") => {
            format!("std::time::Duration::from_millis({int})")
        }
        Value::Int(int) if is_real(ty) => format!("{int}.0"),
        _ => SPELLING.literal(value),
    }
}

fn collection(ty: &str, items: &str) -> String {
    match head(ty) {
        _ if ty.is_empty() => format!("&[{items}]"),
        name if ty.starts_with('[') || ty.starts_with("impl ") || name.len() == 1 => {
            format!("[{items}]")
        }
        "Vec" => format!("vec![{items}]"),
        "VecDeque" | "BTreeSet" | "HashSet" | "BTreeMap" | "HashMap" => format!("[{items}].into()"),
        _ => format!("[{items}].into_iter().collect()"),
    }
}

fn listed(texts: impl Iterator<Item = Result<String>>) -> Result<String> {
    Ok(commas(texts.collect::<Result<Vec<_>>>()?))
}
