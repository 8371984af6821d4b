//! The types and functions that a crate declares, and the paths by which others reach them.

mod reading;
mod signatures;

use std::path::{Path, PathBuf};

use super::type_text::{head, words};

/// The module that a file is if it is in no crate.
pub(crate) const LONE_FILE: &str = "crate::subject";
/// Those whose methods can be called without importing them.
const PRELUDE_TRAITS: [&str; 7] =
    ["Default", "From", "FromIterator", "Iterator", "DoubleEndedIterator", "PartialEq", "Extend"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Module {
    path: Vec<String>,
    /// Whether it and all around it are.
    is_public: bool,
    /// Whether a `cfg` attribute may remove it.
    is_conditional: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Item {
    pub name: String,
    pub file: PathBuf,
    pub attributes: String,
    module: Module,
    pub is_public: bool,
}

/// What is declared between angle brackets, and after `where`.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypeParameters {
    /// Of the types and constants that have no default.
    pub names: Vec<String>,
    /// A type, and all that it must implement. For a constant, that is `const`.
    pub bounds: Vec<(String, String)>,
    pub has_lifetime: bool,
}

/// An `impl` block, without its functions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub ty: String,
    /// With its arguments. Empty if the block is inherent.
    pub of_trait: String,
    pub declared: TypeParameters,
    /// The name and the meaning of each associated type.
    pub associated: Vec<(String, String)>,
}

/// A source file of the crate.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Type {
    pub item: Item,
    pub generics: Vec<String>,
    pub declared: TypeParameters,
    pub fields: Vec<Field>,
    /// For an enum that is always compiled: each variant, with its fields.
    pub variants: Option<Vec<(String, Vec<Field>)>>,
    /// For a type alias, what it stands for.
    pub meaning: Option<String>,
    pub derives_default: bool,
    pub derives_debug: bool,
    /// Whether only its own crate may write it as a literal.
    pub is_non_exhaustive: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// Its number, in a tuple struct.
    pub name: String,
    pub ty: String,
    pub is_public: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Function {
    pub item: Item,
    /// The type that it belongs to. Empty for a free function.
    pub owner: String,
    pub of_trait: Option<String>,
    pub block: Block,
    /// `self`, `&self` or `&mut self`, if it is a method.
    pub receiver: Option<&'static str>,
    pub parameters: Vec<String>,
    pub parameter_names: Vec<String>,
    pub generics: Vec<String>,
    pub declared: TypeParameters,
    pub returns: String,
    pub is_async: bool,
    pub is_unsafe: bool,
    pub signature: String,
}

#[derive(Clone, Default)]
pub(crate) struct Items {
    /// Empty for a lone file, of which `pub(crate)` items are visible too.
    library: String,
    pub types: Vec<Type>,
    pub functions: Vec<Function>,
    /// Those with a body in a trait.
    pub provided: Vec<Function>,
    pub blocks: Vec<Block>,
    pub files: Vec<File>,
    traits: Vec<Item>,
    /// Each `pub use` of a public module: the module, and the text that follows `use`.
    exports: Vec<(Module, String)>,
    pub has_mutable_statics: bool,
}

impl Type {
    pub fn derives(&self, name: &str) -> bool {
        let lists = self.item.attributes.split("[derive(").skip(1);
        lists.filter_map(|it| it.split(')').next()).flat_map(words).any(|word| word == name)
    }

    /// Those that have a name.
    pub fn public_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|it| it.is_public && !it.name.starts_with(char::is_numeric))
    }

    /// The one field of a struct such as `Id(u64)`.
    pub fn wrapped(&self) -> Option<&Field> {
        self.fields.first().filter(|first| self.fields.len() == 1 && first.name == "0")
    }
}

impl Items {
    /// The free functions if `owner` is empty. Inherent functions come before those of traits.
    /// Those that are unsafe or consume their object are left out.
    pub fn functions_of(&self, owner: &str) -> Vec<&Function> {
        let is_callable = |function: &&Function| match &function.of_trait {
            Some(name) => {
                PRELUDE_TRAITS.contains(&name.as_str()) || self.trait_path(name).is_some()
            }
            None => function.item.is_public,
        };
        let owned = self.functions.iter().filter(|function| function.owner == owner);
        let owned = owned.filter(|it| !it.is_unsafe && it.receiver != Some("self"));
        let mut functions: Vec<_> = owned.filter(is_callable).collect();
        functions.sort_by_key(|function| function.of_trait.is_some());
        functions
    }

    pub fn type_named(&self, name: &str) -> Option<&Type> {
        let named = self.types.iter().filter(|ty| ty.item.name == name);
        named.min_by_key(|ty| self.path_of(&ty.item).is_none())
    }

    /// What the name most likely means in that file.
    pub fn type_near(&self, name: &str, file: &Path) -> Option<&Type> {
        let own = self.types.iter().find(|ty| ty.item.name == name && ty.item.file == file);
        own.or_else(|| self.type_named(name))
    }

    /// Whether the trait is derived, or has a block.
    pub fn implements(&self, ty: &Type, name: &str) -> bool {
        ty.derives(name) || self.block_of(ty, name).is_some()
    }

    pub fn block_of(&self, ty: &Type, of_trait: &str) -> Option<&Block> {
        self.blocks.iter().find(|it| head(&it.ty) == ty.item.name && head(&it.of_trait) == of_trait)
    }

    pub fn trait_path(&self, name: &str) -> Option<String> {
        self.traits.iter().filter(|item| item.name == name).find_map(|item| self.path_of(item))
    }

    /// How the harness names the item, if it can.
    pub fn path_of(&self, item: &Item) -> Option<String> {
        let is_exported = |text: &str| {
            let parent = item.module.path.last().map_or("", String::as_str);
            let is_renamed = text.contains(&format!("{} as ", item.name));
            (words(text).any(|word| word == item.name) && !is_renamed)
                || text.contains(&format!("{parent}::*"))
        };
        let export = || self.exports.iter().find(|(_, text)| is_exported(text)).map(|it| &it.0);
        let module = Some(&item.module).filter(|module| module.is_public).or_else(export)?;
        item.is_public.then(|| self.path_in(&module.path, &item.name))
    }

    /// How the paths of its items start.
    pub fn root(&self) -> &str {
        if self.library.is_empty() { LONE_FILE } else { &self.library }
    }

    fn path_in(&self, modules: &[String], name: &str) -> String {
        modules
            .iter()
            .map(String::as_str)
            .chain([name])
            .fold(self.root().into(), |path, next| path + "::" + next)
    }
}
