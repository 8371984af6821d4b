//! Expressions that make an argument from JSON. They use `?` on a `Trouble`.

use sneakpath_connect::driver::{Kind, Shape};

use super::{Conversions, has_structure};
use crate::generated::{Misfit, is_field_name};
use crate::rust::driver::items::{Field, Function, Type};
use crate::rust::driver::tested_type::plain_type;
use crate::rust::driver::type_text::{head, inner_types, is_integer, referent, words};

/// The function whose argument is made.
#[derive(Clone, Copy)]
struct Taker<'a> {
    /// For messages.
    name: &'a str,
    function: &'a Function,
}

impl Conversions<'_> {
    /// `value` is an expression of the type `&Json`.
    pub fn argument(
        &mut self,
        name: &str,
        function: &Function,
        ty: &str,
        shape: &Shape,
        value: &str,
    ) -> Result<String, Misfit> {
        let (lent, _) = owned_type(ty, function, shape);
        Ok(format!("{lent}{}", self.made(Taker { name, function }, ty, shape, value)?))
    }

    /// Gives an owned value, whether or not the type is a reference.
    fn made(
        &mut self,
        taker: Taker<'_>,
        ty: &str,
        shape: &Shape,
        value: &str,
    ) -> Result<String, Misfit> {
        let (name, (_, owned)) = (taker.name, owned_type(ty, taker.function, shape));
        let ty = self.meet(ty);
        let (ty, inner) = (referent(&ty), inner_types(&ty));
        let structs = self.structs_in(ty);
        let is_newtype = |it: &Type| {
            it.wrapped().is_some_and(|field| !names(&field.ty, it))
                && !self.tested.is_own(&it.item.name)
        };
        let newtype = structs.iter().find(|(it, _)| is_newtype(it));
        let is_collection = matches!(shape.kind, Kind::Collection | Kind::Map);
        match (head(ty), &inner[..]) {
            ("Option", [inner]) => return self.optional(taker, inner, shape, value),
            _ if shape.is_optional && has_structure(shape) => {
                return Err(Misfit(format!(
                    "takes `{ty}` for what may be `none`: make it an `Option`"
                )));
            }
            ("Box" | "Rc" | "Arc", [inner]) if shape.kind == Kind::Record => {
                return Ok(format!("({}).into()", self.made(taker, inner, shape, value)?));
            }
            _ => {}
        }
        let first = inner.first().copied().unwrap_or(ty);
        let newtype_itself = newtype.filter(|(it, _)| it.item.name == head(ty));
        Ok(match (shape.kind, newtype_itself) {
            (Kind::Handle, Some((own, path))) if self.see_through(own, path, Kind::Handle) => {
                format!("{path}(handle({name:?}, {value})?)")
            }
            (Kind::Handle, _) => {
                self.handle_types.insert(head(ty).to_owned());
                format!("handle::<{owned}>({name:?}, {value})?")
            }
            (Kind::Record, _) if ty.starts_with('(') => self.tuple(taker, ty, shape, value)?,
            (Kind::Record, _) => {
                let (own, path) = structs.first().ok_or_else(|| {
                    Misfit(format!(
                        "takes `{ty}` for the record `{}`, which is no public struct of the crate",
                        shape.name
                    ))
                })?;
                self.record(taker, own, path, shape, value)?
            }
            (_, Some((own, path))) => self.newtype(taker, own, path, shape, value)?,
            (Kind::Map, _) => {
                let pair = if inner.len() == 1 { inner_types(first) } else { inner.clone() };
                let [key_type, item_type] = [0, 1].map(|at| pair.get(at).copied().unwrap_or(ty));
                let (key, item) = (shape.key(), shape.item());
                let has_text_keys = matches!(key.kind, Kind::Text | Kind::Enum);
                format!(
                    "collection::<{owned}>(&entries({value}, {has_text_keys}), |pair| Ok(({}, {})))?",
                    self.made(taker, key_type, key, "&pair.items()[0]")?,
                    self.made(taker, item_type, item, "&pair.items()[1]")?
                )
            }
            _ if is_collection && (has_structure(shape) || newtype.is_some()) => {
                let item = self.made(taker, first, shape.item(), "item")?;
                format!("collection::<{owned}>({value}, |item| Ok({item}))?")
            }
            _ => match &shape.enumeration {
                Some((_, members)) if is_integer(ty) => format!(
                    "argument::<{owned}>({name:?}, &{members:?}.iter().position(|it| *it == ({value}).text())\
                     .map_or(Json::Null, |at| Json::Int(at as i128)))?"
                ),
                _ => format!("argument::<{owned}>({name:?}, {value})?"),
            },
        })
    }

    fn optional(
        &mut self,
        taker: Taker<'_>,
        inner: &str,
        shape: &Shape,
        value: &str,
    ) -> Result<String, Misfit> {
        let shape = Shape { is_optional: false, ..shape.clone() };
        let lending = match owned_type(inner, taker.function, &shape) {
            ("&", "Vec<_>") => ".as_deref()",
            ("&mut ", "Vec<_>") => ".as_deref_mut()",
            ("&", _) => ".as_ref()",
            ("&mut ", _) => ".as_mut()",
            _ => "",
        };
        let made = self.made(taker, inner, &shape, "value")?;
        Ok(format!("optional({value}, |value| Ok({made}))?{lending}"))
    }

    fn tuple(
        &mut self,
        taker: Taker<'_>,
        ty: &str,
        shape: &Shape,
        value: &str,
    ) -> Result<String, Misfit> {
        let types = inner_types(ty);
        if types.len() != shape.fields.len() {
            return Err(Misfit(format!(
                "takes `{ty}`, which is not as long as the record `{}`",
                shape.name
            )));
        }
        let mut parts = String::new();
        for (ty, (name, field)) in types.iter().zip(&shape.fields) {
            parts += &format!("{}, ", self.made(taker, ty, field, &field_of(value, name))?);
        }
        Ok(format!("({parts})"))
    }

    /// By a literal, by assigning to its default, or by its `new`.
    fn record(
        &mut self,
        taker: Taker<'_>,
        ty: &Type,
        path: &str,
        shape: &Shape,
        value: &str,
    ) -> Result<String, Misfit> {
        let public = |(at, (name, field)): (usize, &(String, Shape))| {
            let is_it =
                |it: &&Field| is_field_name(&it.name, name, field) || it.name == at.to_string();
            ty.fields.iter().find(is_it).filter(|it| it.is_public)
        };
        let given: Option<Vec<_>> = shape.fields.iter().enumerate().map(public).collect();
        let is_open = !ty.is_non_exhaustive && ty.fields.iter().all(|it| it.is_public);
        let has_default = ty.derives_default || self.maker(ty, "default", 0).is_some();
        let Some(given) = given.filter(|_| is_open || has_default) else {
            return self.constructed(taker, ty, path, shape, value);
        };
        let mut parts = Vec::new();
        for (own, (name, field)) in given.iter().zip(&shape.fields) {
            parts.push((&own.name, self.made(taker, &own.ty, field, &field_of(value, name))?));
        }
        if has_default && !(is_open && given.len() == ty.fields.len()) {
            let parts =
                String::from_iter(parts.iter().map(|(name, it)| format!("made.{name} = {it}; ")));
            return Ok(format!("{{ let mut made = {path}::default(); {parts}made }}"));
        }
        let others = ty.fields.iter().filter(|it| given.iter().all(|own| own.name != it.name));
        parts.extend(others.map(|it| (&it.name, "Default::default()".to_owned())));
        let parts = String::from_iter(parts.iter().map(|(name, it)| format!("{name}: {it}, ")));
        Ok(format!("({path} {{ {parts}}})"))
    }

    /// The parameters go by the fields' names, or else by their order.
    fn constructed(
        &mut self,
        taker: Taker<'_>,
        ty: &Type,
        path: &str,
        shape: &Shape,
        value: &str,
    ) -> Result<String, Misfit> {
        let function = self.maker(ty, "new", shape.fields.len()).ok_or_else(|| {
            let names = Vec::from_iter(shape.fields.iter().map(|(name, _)| name.as_str()));
            Misfit(format!(
                "takes `{}`, which needs public fields or a `new` for `{}`",
                ty.item.name,
                names.join("`, `")
            ))
        })?;
        let named =
            |own: &String| shape.fields.iter().find(|(name, it)| is_field_name(own, name, it));
        let fields: Option<Vec<_>> = function.parameter_names.iter().map(named).collect();
        let fields = fields.unwrap_or_else(|| shape.fields.iter().collect());
        let mut arguments = Vec::new();
        for (ty, (name, field)) in function.parameters.iter().zip(fields) {
            arguments.push(self.argument(
                taker.name,
                &function,
                ty,
                field,
                &field_of(value, name),
            )?);
        }
        Ok(unwrapped(&format!("{path}::new({})", arguments.join(", "))))
    }

    fn newtype(
        &mut self,
        taker: Taker<'_>,
        ty: &Type,
        path: &str,
        shape: &Shape,
        value: &str,
    ) -> Result<String, Misfit> {
        if let Some(field) = ty.wrapped().filter(|it| it.is_public) {
            self.see_through(ty, path, shape.kind);
            return Ok(format!("{path}({})", self.made(taker, &field.ty, shape, value)?));
        }
        let maker = ["new", "from"].into_iter().find_map(|name| self.maker(ty, name, 1));
        let function = maker.ok_or_else(|| {
            Misfit(format!(
                "takes `{}`, which needs a public field, a `new` or a `From`",
                ty.item.name
            ))
        })?;
        let inner = &function.parameters[0];
        let mut argument = self.argument(taker.name, &function, inner, shape, value)?;
        // There is always a second `From`, so the compiler cannot tell the type.
        if is_integer(inner) || inner == "String" {
            argument = format!("std::convert::identity::<{inner}>({argument})");
        }
        Ok(unwrapped(&format!("{path}::{}({argument})", function.item.name)))
    }

    fn maker(&self, ty: &Type, name: &str, parameters: usize) -> Option<Function> {
        let fits = |it: &&Function| {
            it.item.name == name
                && it.receiver.is_none()
                && it.parameters.len() == parameters
                && !it.parameters.iter().any(|own| names(own, ty))
        };
        self.tested.items.functions_of(&ty.item.name).into_iter().find(fits).cloned()
    }
}

/// As in `struct Id(other::Id)`, where only the path tells the two apart.
fn names(text: &str, ty: &Type) -> bool {
    words(text).any(|word| word == ty.item.name)
}

fn field_of(record: &str, name: &str) -> String {
    format!("({record}).field({name:?})")
}

fn unwrapped(call: &str) -> String {
    format!("constructed(unwrapped!({call}))?")
}

/// How an argument is lent, and the type to make. That is `_` wherever the compiler can tell.
fn owned_type(ty: &str, function: &Function, shape: &Shape) -> (&'static str, &'static str) {
    let inner = referent(ty);
    let is_open = inner.starts_with("impl ") || function.generics.iter().any(|name| name == inner);
    let owned = match shape.kind {
        _ if inner.starts_with('[') && !inner.contains(';') && ty.starts_with('&') => "Vec<_>",
        // A `&str` is made as such, so that it may be `'static`.
        _ if inner == "str" && ty.starts_with('&') => return ("", "&str"),
        Kind::Collection | Kind::Map if is_open => "Vec<_>",
        Kind::Handle if is_open && words(ty).any(|it| it == "str" || it == "String") => "String",
        kind if is_open => plain_type(kind),
        _ => "_",
    };
    let lent = match ty.strip_suffix(inner) {
        Some(before) if words(before).any(|word| word == "mut") => "&mut ",
        Some(before) if before.starts_with('&') => "&",
        _ => "",
    };
    (lent, owned)
}
