//! Writes the code that converts between a model's values and the types that a crate uses.
//!
//! The model's shape decides what is written, and the compiler infers the types. The text of a type
//! is only needed to find a struct's fields.

mod arguments;
mod results;

use std::collections::{BTreeSet, HashSet};

use sneakpath_connect::driver::{Kind, Shape};

use super::items::{Field, Type};
use super::tested_type::TestedType;
use super::type_text::{head, is_integer, substituted, words};

/// Also ends an alias that has the name of what it stands for.
const DEEPEST_ALIAS: usize = 4;

pub(super) struct Conversions<'a> {
    tested: &'a TestedType<'a>,
    /// The names in all types that are converted.
    met: HashSet<String>,
    /// The paths of the structs that are read as their one field.
    newtypes: BTreeSet<String>,
    /// The names of the other types that are passed as handles.
    handle_types: HashSet<String>,
}

impl<'a> Conversions<'a> {
    pub fn new(tested: &'a TestedType<'a>) -> Self {
        Self {
            tested,
            met: HashSet::new(),
            newtypes: BTreeSet::new(),
            handle_types: HashSet::new(),
        }
    }

    /// The type without aliases, `Self` or the tested type's parameters.
    fn meet(&mut self, ty: &str) -> String {
        let tested = self.tested;
        let meaning = |word: &str| {
            let mut generics = tested.ty.generics.iter().zip(&tested.type_arguments);
            let alias = tested.items.type_named(word).filter(|it| it.generics.is_empty());
            let meaning = (generics.find(|(name, _)| *name == word).map(|(_, meant)| meant))
                .or((word == "Self").then_some(&tested.ty.item.name))
                .or(alias.and_then(|it| it.meaning.as_ref()));
            meaning.map(String::as_str)
        };
        let plain = (0..DEEPEST_ALIAS).fold(ty.to_owned(), |ty, _| substituted(&ty, meaning));
        self.met.extend(words(ty).chain(words(&plain)).map(str::to_owned));
        plain
    }

    /// Those that the type names and that the harness can name too, with their paths.
    fn structs_in(&self, ty: &str) -> Vec<(&'a Type, String)> {
        let items = self.tested.items;
        let named = words(ty).filter_map(|word| items.type_named(word));
        let structs = named.filter(|it| !it.fields.is_empty());
        structs.filter_map(|it| Some((it, items.path_of(&it.item)?))).collect()
    }

    /// Whether it is a struct such as `Id(pub u64)` that stands for its field. It is then read as that.
    fn see_through(&mut self, ty: &Type, path: &str, kind: Kind) -> bool {
        let Some(field) = ty.wrapped().filter(|it| it.is_public) else { return false };
        let inner = self.meet(&field.ty);
        let fits = match kind {
            Kind::Int => is_integer(&inner),
            Kind::Text => inner == "String",
            Kind::Handle => is_integer(&inner) || inner == "String",
            _ => false,
        };
        let is_transparent = fits && ty.generics.is_empty() && !self.tested.is_own(&ty.item.name);
        self.newtypes.extend(is_transparent.then(|| path.to_owned()));
        is_transparent
    }

    /// For the public enums and newtypes that the calls can meet, so that they need no derived traits.
    pub fn implementations(&self) -> String {
        let items = self.tested.items;
        let aliases = items.types.iter().filter_map(|ty| ty.meaning.as_deref());
        let met: HashSet<_> =
            self.met.iter().map(String::as_str).chain(aliases.flat_map(words)).collect();
        let (mut text, mut done) = (String::new(), HashSet::new());
        for ty in items.types.iter().filter(|ty| met.contains(ty.item.name.as_str())) {
            if let (Some(variants), Some(path)) = (&ty.variants, items.path_of(&ty.item))
                && ty.generics.is_empty()
                && done.insert(path.clone())
            {
                text += &self.of_enum(&path, variants);
            }
        }
        for path in &self.newtypes {
            text += &format!(
                "impl ToJson for {path} {{ fn to_json(&self) -> Json {{ single!(self.0) }} }}\n"
            );
        }
        text
    }

    fn of_enum(&self, path: &str, variants: &[(String, Vec<Field>)]) -> String {
        let (mut reads, mut writes) = (String::new(), String::new());
        for (name, fields) in variants {
            if fields.is_empty() {
                reads += &format!(
                    "    if same_letters(value.text(), {name:?}) {{ return Some(Self::{name} {{}}); }}\n"
                );
            }
            let (mut pattern, mut values) = (String::new(), String::new());
            for (at, field) in fields.iter().enumerate() {
                // An output may be what gives out a handle.
                let how =
                    if self.handle_types.contains(head(&field.ty)) { "kept" } else { "single" };
                pattern += &format!("{}: field_{at}, ", field.name);
                values += &format!("{how}!(field_{at}), ");
            }
            writes += &format!(
                "    Self::{name} {{ {pattern}.. }} => Json::Variant({name:?}, vec![{values}]),\n"
            );
        }
        format!(
            "impl FromJson for {path} {{ fn from_json(value: &Json) -> Option<Self> {{\n\
             {reads}    None\n}} }}\n\
             impl ToJson for {path} {{ fn to_json(&self) -> Json {{ match self {{\n\
             {writes}    _ => Json::Text((&&Probe::of(self)).debugged()),\n}} }} }}\n"
        )
    }
}

/// Whether the runtime's own conversions are not enough, since they know nothing of the model.
fn has_structure(shape: &Shape) -> bool {
    shape.has(|part| matches!(part.kind, Kind::Record | Kind::Map | Kind::Handle))
}
