//! The types and functions that a crate declares, and the paths by which others reach them.

mod reading;

use super::type_text::words;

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
    module: Module,
    is_public: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Type {
    pub item: Item,
    pub generics: Vec<String>,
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
    /// `&self` or `&mut self`, if it is a method.
    pub receiver: Option<&'static str>,
    pub parameters: Vec<String>,
    pub parameter_names: Vec<String>,
    pub generics: Vec<String>,
    pub returns: String,
    pub is_async: bool,
    pub signature: String,
}

#[derive(Clone, Default)]
pub(crate) struct Items {
    /// Empty for a lone file, of which `pub(crate)` items are visible too.
    library: String,
    pub types: Vec<Type>,
    functions: Vec<Function>,
    traits: Vec<Item>,
    /// Each `pub use` of a public module: the module, and the text that follows `use`.
    exports: Vec<(Module, String)>,
    pub has_mutable_statics: bool,
}

impl Type {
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
    pub fn functions_of(&self, owner: &str) -> Vec<&Function> {
        let is_callable = |function: &&Function| match &function.of_trait {
            Some(name) => {
                PRELUDE_TRAITS.contains(&name.as_str()) || self.trait_path(name).is_some()
            }
            None => function.item.is_public,
        };
        let owned = self.functions.iter().filter(|function| function.owner == owner);
        let mut functions: Vec<_> = owned.filter(is_callable).collect();
        functions.sort_by_key(|function| function.of_trait.is_some());
        functions
    }

    pub fn type_named(&self, name: &str) -> Option<&Type> {
        let named = self.types.iter().filter(|ty| ty.item.name == name);
        named.min_by_key(|ty| self.path_of(&ty.item).is_none())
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

    fn path_in(&self, modules: &[String], name: &str) -> String {
        let root = if self.library.is_empty() { "crate::subject" } else { &self.library };
        modules
            .iter()
            .map(String::as_str)
            .chain([name])
            .fold(root.into(), |path, next| path + "::" + next)
    }
}
