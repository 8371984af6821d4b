//! Gives each type parameter a plain type. The compiler has the last word on it.

use crate::rust::driver::items::{Function, Items, Type};
use crate::rust::driver::type_text::{
    head, inner_types, referent, split_outside, substituted, words,
};

/// What a whole number is when nothing else is said, so tests need not say it.
const PLAIN: &str = "i32";
const PLAIN_CONSTANT: &str = "3";
/// How often one parameter may be defined by another.
const DEEPEST_CHAIN: usize = 4;

/// Names, and the types that they stand for.
#[derive(Default)]
pub(super) struct Scope(Vec<(String, String)>);

impl Scope {
    pub fn of_type(ty: &Type, arguments: &[&str]) -> Self {
        let own = format!("{}<{}>", ty.item.name, arguments.join(", "));
        let given = ty.declared.names.iter().cloned().zip(arguments.iter().map(|&it| it.into()));
        Self(given.chain([("Self".to_owned(), own)]).collect())
    }

    pub fn of_function(items: &Items, function: &Function) -> Self {
        let Function { block, declared, .. } = function;
        let mut meanings = Vec::new();
        if let Some(owner) = items.type_near(&function.owner, &function.item.file) {
            let given = inner_types(&block.ty).into_iter().zip(arguments_of(items, owner));
            let given = given.filter(|(name, _)| block.declared.names.iter().any(|it| it == name));
            meanings.extend(given.map(|(name, meant)| (name.to_owned(), meant)));
        }
        let bounds = [&block.declared.bounds[..], &declared.bounds].concat();
        let open = block.declared.names.iter().chain(&declared.names);
        meanings.extend(open.map(|name| (name.clone(), plain_type(items, name, &bounds))));
        meanings.push(("Self".to_owned(), block.ty.clone()));
        // Another trait's block may define them, as that of `Index` does for `IndexMut`.
        let others = items.blocks.iter().filter(|it| it.ty == block.ty);
        let associated = [block].into_iter().chain(others).flat_map(|it| &it.associated);
        meanings.extend(associated.map(|(name, it)| (format!("Self_{name}"), it.clone())));
        Self(meanings)
    }

    /// With all that the names stand for.
    pub fn applied(&self, ty: &str) -> String {
        (0..DEEPEST_CHAIN).fold(ty.to_owned(), |ty, _| self.applied_once(&ty))
    }

    pub fn applied_once(&self, ty: &str) -> String {
        let meaning = |word: &str| self.0.iter().find(|it| it.0 == word).map(|it| it.1.as_str());
        substituted(&ty.replace("Self::", "Self_"), meaning)
    }
}

/// Those that all objects of the type get. Its blocks may ask more of them than it does.
pub(super) fn arguments_of(items: &Items, ty: &Type) -> Vec<String> {
    let blocks = items.blocks.iter().filter(|it| head(&it.ty) == ty.item.name);
    let blocks = Vec::from_iter(blocks.filter(|it| it.of_trait.is_empty()));
    let bounds = blocks.iter().map(|it| &it.declared).chain([&ty.declared]);
    let bounds = Vec::from_iter(bounds.flat_map(|it| it.bounds.iter().cloned()));
    let meaning = |name: &String| (name.clone(), plain_type(items, name, &bounds));
    let scope = Scope(ty.declared.names.iter().map(meaning).collect());
    ty.declared.names.iter().map(|name| scope.applied(name)).collect()
}

fn plain_type(items: &Items, name: &str, bounds: &[(String, String)]) -> String {
    // In `&'a T: IntoIterator`, a collection is what fits too.
    let own = bounds.iter().filter(|(subject, _)| referent(subject) == name);
    let own = Vec::from_iter(own.map(|(_, bounds)| bounds.as_str())).join(" + ");
    fitting(items, &own).unwrap_or_else(|| PLAIN.to_owned())
}

/// A type for bounds that no number would meet.
pub(super) fn fitting(items: &Items, bounds: &str) -> Option<String> {
    split_outside(bounds, '+').into_iter().find_map(|bound| {
        let inner = inner_types(bound).first().copied();
        let name = words(bound.split(['<', '(']).next()?).last()?;
        if items.trait_path(name).is_some() {
            return implementor(items, name);
        }
        Some(match (name, inner.unwrap_or(PLAIN)) {
            ("const", _) => PLAIN_CONSTANT.to_owned(),
            ("Fn" | "FnMut" | "FnOnce", _) => format!("impl {bound}"),
            ("Iterator" | "DoubleEndedIterator" | "ExactSizeIterator", item) => {
                format!("impl Iterator<Item = {item}>")
            }
            ("IntoIterator", item) => format!("Vec<{item}>"),
            ("AsRef" | "Borrow", "str") | ("Into", "String") => "&str".to_owned(),
            ("AsRef", slice) if slice.starts_with('[') => {
                format!("Vec<{}>", inner_types(slice).first()?)
            }
            ("Into", cow) if head(cow) == "Cow" => "String".to_owned(),
            ("Into" | "AsRef", target) if inner.is_some() => target.to_owned(),
            ("Read" | "BufRead", _) => "&[u8]".to_owned(),
            ("Write", _) => "Vec<u8>".to_owned(),
            ("Float" | "Real", _) => "f64".to_owned(),
            _ => return None,
        })
    })
}

/// The first that a test can name, and that leaves nothing open.
fn implementor(items: &Items, of_trait: &str) -> Option<String> {
    let is_named = |ty: &str| items.type_named(head(ty)).is_none_or(|it| it.item.is_public);
    let mut blocks = items.blocks.iter().filter(|it| head(&it.of_trait) == of_trait);
    blocks.find(|it| it.declared.names.is_empty() && is_named(&it.ty)).map(|it| it.ty.clone())
}
