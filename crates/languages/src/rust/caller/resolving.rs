//! Reads the text of a type, in which no type parameter is left.

use std::path::Path;

use super::form::Failure;
use super::generics::{Scope, arguments_of, fitting};
use super::ty::{Callback, Enum, Literal, Object, Ty};
use crate::rust::driver::items::{Field, Items, Type};
use crate::rust::driver::type_text::{
    head, inner_types, is_integer, referent, split_outside, words,
};

/// So many of the crate's types may be inside each other. It also ends a recursive one.
const DEEPEST: usize = 3;
const LENT_ITERATORS: [&str; 3] = ["Iter", "Keys", "Values"];

#[derive(Clone, Copy)]
pub(super) struct Resolver<'a> {
    items: &'a Items,
    /// That which the text is from.
    file: &'a Path,
    /// A result is only read, so a part of it may be opaque, and its structs are no objects.
    is_result: bool,
    depth: usize,
}

impl<'a> Resolver<'a> {
    pub fn new(items: &'a Items, file: &'a Path) -> Self {
        Self { items, file, is_result: false, depth: 0 }
    }

    /// `None` if a test cannot make a value of it.
    pub fn argument(self, text: &str) -> Option<Ty> {
        self.part(text)
    }

    pub fn result(self, text: &str) -> Ty {
        Self { is_result: true, ..self }.part(text).unwrap_or(Ty::Opaque)
    }

    /// The two sides of a `Result`, or else the type itself.
    pub fn sides(self, text: &str) -> (String, Option<Failure>) {
        let text = self.unaliased(text);
        if head(&text) != "Result" || text.starts_with(['&', '(', '[']) {
            return (text, None);
        }
        let inner = inner_types(&text);
        let failure = self.failure(&self.unaliased(inner.get(1).unwrap_or(&"std::io::Error")));
        (inner.first().unwrap_or(&"()").to_string(), Some(failure))
    }

    fn failure(self, text: &str) -> Failure {
        let Some(own) = self.own(text) else {
            let ty = self.result(text);
            let is_plain = matches!(ty.referent(), Ty::Tuple(_) | Ty::List(..) | Ty::Option(_));
            let (has_debug, has_display) = (!is_plain || ty.is_comparable(), !is_plain);
            return Failure { class: "Err".into(), variants: Vec::new(), has_debug, has_display };
        };
        let path = self.items.path_of(&own.item);
        let pattern = |(name, fields): &(String, Vec<Field>)| {
            let rest =
                fields.first().map_or("", |it| if it.name == "0" { "(..)" } else { " { .. }" });
            Some((name.clone(), format!("{}::{name}{rest}", path.as_ref()?)))
        };
        Failure {
            class: own.item.name.clone(),
            variants: own.variants.iter().flatten().filter_map(pattern).collect(),
            has_debug: self.items.implements(own, "Debug"),
            has_display: self.items.implements(own, "Display") || own.derives("Error"),
        }
    }

    /// The crate's type of that name, unless a path shows that another is meant.
    fn own(self, text: &str) -> Option<&'a Type> {
        let foreign = ["std", "core", "alloc", "io", "fmt", "result", "cmp", "slice", "anyhow"];
        let first = text.trim_start_matches(':').split("::").next().filter(|_| text.contains("::"));
        let is_foreign = first.is_some_and(|it| foreign.contains(&it));
        let own = self.items.type_near(head(text), self.file).filter(|_| !is_foreign)?;
        // An alias `Result<T>` hides the standard one only where it is imported.
        let is_hidden = own.meaning.is_some()
            && own.item.name == "Result"
            && inner_types(text).len() > own.declared.names.len();
        let is_named = text.starts_with(|it: char| it.is_alphabetic() || it == '_');
        (is_named && !is_hidden && !text.starts_with("impl ")).then_some(own)
    }

    fn unaliased(self, text: &str) -> String {
        (0..DEEPEST).fold(text.trim().to_owned(), |text, _| {
            let alias = self.own(&text).and_then(|ty| Some((ty, ty.meaning.as_ref()?)));
            let meant = |(ty, meaning): (&Type, &String)| {
                Scope::of_type(ty, &inner_types(&text)).applied_once(meaning)
            };
            alias.map(meant).unwrap_or(text)
        })
    }

    fn part(self, text: &str) -> Option<Ty> {
        self.known(&self.unaliased(text)).or(self.is_result.then_some(Ty::Opaque))
    }

    fn known(self, text: &str) -> Option<Ty> {
        let inner = inner_types(text);
        let part = |at: usize| self.part(inner.get(at)?).map(Box::new);
        if let Some(rest) = text.strip_prefix('&') {
            let target = referent(rest);
            let is_mutable = rest[..rest.len() - target.len()].ends_with("mut ");
            let target = Box::new(self.part(target)?);
            return match is_mutable {
                true => (*target != Ty::Str).then_some(Ty::Mut(target)),
                false => Some(Ty::Ref(target)),
            };
        } else if let Some(bounds) = text.strip_prefix("impl ").or(text.strip_prefix("dyn ")) {
            return self.bounded(bounds);
        } else if text.is_empty() || text.starts_with('(') {
            return inner.iter().map(|it| self.part(it)).collect::<Option<_>>().map(Ty::Tuple);
        } else if text.starts_with('[') {
            let parts = split_outside(inner.first()?, ';');
            let item = Box::new(self.part(parts.first()?)?);
            return Some(match parts.get(1) {
                Some(length) => Ty::Array(item, length.parse().ok()),
                None => Ty::Slice(item),
            });
        } else if let Some(own) = self.own(text) {
            return self.of_crate(own, &inner);
        }
        let name = head(text);
        let collection = format!("std::collections::{name}");
        let whole = match name {
            _ if text.starts_with(['*', '<']) || text.contains("atomic") => return None,
            "bool" => Ty::Bool,
            "char" => Ty::Char,
            "str" => Ty::Str,
            "f32" | "f64" => Ty::Real(name.into()),
            _ if is_integer(name) => Ty::Int(name.into()),
            "String" => Ty::Text(name.into()),
            "Cow" if inner == ["str"] => Ty::Text("std::borrow::Cow::<str>".into()),
            "Duration" => Ty::Duration,
            "Ordering" => Ty::Enum(ordering()),
            "Option" => Ty::Option(part(0).filter(|it| !matches!(**it, Ty::Option(_)))?),
            "Result" if self.is_result => Ty::Enum(result(*part(0)?, part(1).map(|it| *it))),
            "Vec" => Ty::List(name.into(), part(0)?),
            "VecDeque" | "LinkedList" => Ty::List(collection, part(0)?),
            "HashSet" | "BTreeSet" => Ty::Set(collection, part(0)?),
            "HashMap" | "BTreeMap" => Ty::Map(collection, part(0)?, part(1)?),
            "Box" | "Rc" | "Arc" => pointer(name, part(0)?)?,
            "Chars" if self.is_result => Ty::Iterator(Ty::Char.into()),
            "IntoIter" | "Drain" if self.is_result && inner.len() == 1 => Ty::Iterator(part(0)?),
            _ if self.is_result && LENT_ITERATORS.contains(&name) => {
                let lent = |at| part(at).map(Ty::Ref);
                Ty::Iterator(Box::new(match (name, inner.len()) {
                    ("Iter", 2) => Ty::Tuple(vec![lent(0)?, lent(1)?]),
                    _ => lent(usize::from(name == "Values"))?,
                }))
            }
            _ => return None,
        };
        // No pattern looks into these.
        let is_closed =
            matches!(name, "VecDeque" | "LinkedList") || matches!(whole, Ty::Set(..) | Ty::Map(..));
        (!self.is_result || !is_closed || whole.is_comparable()).then_some(whole)
    }

    /// For what follows `impl` or `dyn`.
    fn bounded(self, bounds: &str) -> Option<Ty> {
        let first = *split_outside(bounds, '+').first()?;
        let name = words(first.split(['<', '(']).next()?).last()?;
        if name.ends_with("Iterator") && name != "IntoIterator" {
            return Some(Ty::Iterator(self.part(inner_types(first).first()?)?.into()));
        } else if self.is_result {
            return (name == "Display").then(|| Ty::Displayed(name.into()));
        } else if !["Fn", "FnMut", "FnOnce"].contains(&name) {
            return self.part(&fitting(self.items, bounds).unwrap_or_else(|| "i32".into()));
        }
        let (takes, gives) = first.split_once("->").unwrap_or((first, ""));
        let (takes, gives) = (inner_types(takes), self.part(gives).filter(|it| !it.has_objects())?);
        let is_scalar = matches!(gives, Ty::Bool | Ty::Int(_) | Ty::Real(_) | Ty::Char);
        let echo = takes.first().and_then(|it| match self.part(it)? {
            first if first == gives => Some(String::new()),
            Ty::Ref(first) if *first == gives && is_scalar => Some("*".to_owned()),
            _ => None,
        });
        Some(Ty::Callback(Callback { inputs: takes.len(), echo, gives: gives.into() }))
    }

    pub fn of_crate(self, ty: &'a Type, written: &[&str]) -> Option<Ty> {
        let Self { items, depth, is_result, .. } = self;
        let (name, path) = (ty.item.name.clone(), items.path_of(&ty.item)?);
        let usual = arguments_of(items, ty);
        let argument = |(at, usual): (usize, &String)| match written.get(at) {
            Some(written) => written.to_string(),
            None => usual.clone(),
        };
        let arguments = Vec::from_iter(usual.iter().enumerate().map(argument));
        let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
        let inside = Self { depth: depth + 1, file: &ty.item.file, ..self };
        let spell = |text: &&str| match text.parse::<usize>() {
            Ok(_) => Some(text.to_string()),
            Err(_) => Some(Self { is_result: false, ..inside }.part(text)?.spelt()),
        };
        if depth >= DEEPEST || ty.meaning.is_some() {
            return None;
        }
        let spelt: Option<Vec<_>> = arguments.iter().map(spell).collect();
        let whole_path = match spelt {
            Some(spelt) if !spelt.is_empty() => format!("{path}::<{}>", spelt.join(", ")),
            None if !is_result => return None,
            _ => path.clone(),
        };
        let scope = Scope::of_type(ty, &arguments);
        let is_comparable = ty.derives("PartialEq") && items.implements(ty, "Debug");
        let literal = |name: &str, path: String, fields: &mut dyn Iterator<Item = &Field>| {
            let field =
                |it: &Field| Some((it.name.clone(), inside.part(&scope.applied_once(&it.ty))?));
            let fields = fields.map(field).collect::<Option<_>>()?;
            Some(Literal { name: name.to_owned(), path, fields, is_comparable })
        };
        if let Some(variants) = &ty.variants {
            let variants = variants.iter().filter_map(|(name, fields)| {
                literal(name, format!("{whole_path}::{name}"), &mut fields.iter())
            });
            let variants = Vec::from_iter(variants);
            return (!variants.is_empty()).then_some(Ty::Enum(Enum {
                name,
                path: whole_path,
                variants,
            }));
        } else if !is_result {
            return Some(Ty::Object(Object {
                is_copy: items.implements(ty, "Copy"),
                is_clone: items.implements(ty, "Clone"),
                derives_debug: ty.derives("Debug"),
                has_lifetime: ty.declared.has_lifetime,
                path: whole_path,
                name,
            }));
        }
        let is_open = ty.fields.iter().all(|it| it.is_public) && !ty.is_non_exhaustive;
        if let Some(block) = items.block_of(ty, "Iterator") {
            let (_, item) = block.associated.first()?;
            return Some(Ty::Iterator(inside.part(&scope.applied_once(item))?.into()));
        } else if is_open && !ty.fields.is_empty() {
            return literal(&name, path, &mut ty.fields.iter()).map(Ty::Record);
        } else if items.implements(ty, "Display") {
            return Some(Ty::Displayed(name));
        }
        let some = literal(&name, path, &mut ty.public_fields())?;
        (!some.fields.is_empty()).then_some(Ty::Record(Literal { is_comparable: false, ..some }))
    }
}

fn pointer(name: &str, inner: Box<Ty>) -> Option<Ty> {
    let path = match (name, &*inner) {
        (_, Ty::Str | Ty::Slice(_) | Ty::Opaque) => return None,
        ("Box", Ty::Iterator(_)) => return Some(*inner),
        ("Rc", _) => "std::rc::Rc",
        ("Arc", _) => "std::sync::Arc",
        _ => name,
    };
    Some(Ty::Pointer(path.into(), inner))
}

fn variant(name: &str, path: String, field: Option<Ty>) -> Literal {
    let fields = Vec::from_iter(field.map(|ty| ("0".to_owned(), ty)));
    Literal { name: name.into(), path, fields, is_comparable: true }
}

fn ordering() -> Enum {
    let path = "std::cmp::Ordering";
    let variants =
        ["Less", "Equal", "Greater"].map(|it| variant(it, format!("{path}::{it}"), None));
    Enum { name: "Ordering".into(), path: path.into(), variants: variants.into() }
}

/// One that is inside another result is plain data.
fn result(value: Ty, error: Option<Ty>) -> Enum {
    let sides = [("Ok", value), ("Err", error.unwrap_or(Ty::Opaque))];
    let variants = sides.map(|(name, ty)| variant(name, name.into(), Some(ty)));
    Enum { name: "Result".into(), path: "_".into(), variants: variants.into() }
}
