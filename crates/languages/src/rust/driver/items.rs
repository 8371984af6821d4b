//! The types and functions that a crate declares, and the paths by which others reach them.

use std::path::Path;

use sneakpath_mutate::syntax::{Node, Source};
use sneakpath_process::BuildError;

use crate::rust::dialect::GRAMMAR;

/// Also ends a module that includes itself.
const DEEPEST_MODULE: usize = 16;
/// Those whose methods can be called without importing them.
const PRELUDE_TRAITS: [&str; 7] =
    ["Default", "From", "FromIterator", "Iterator", "DoubleEndedIterator", "PartialEq", "Extend"];

#[derive(Clone, Debug, Default)]
pub(super) struct Module {
    path: Vec<String>,
    /// Whether it and all around it are.
    is_public: bool,
    /// Whether a `cfg` attribute may remove it.
    is_conditional: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Item {
    pub name: String,
    module: Module,
    is_public: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Type {
    pub item: Item,
    pub generics: Vec<String>,
    /// The public ones: name and type.
    pub fields: Vec<(String, String)>,
    /// For an enum that is always compiled: each variant, with the names or numbers of its fields.
    pub variants: Option<Vec<(String, Vec<String>)>>,
    /// For a type alias, what it stands for.
    pub meaning: Option<String>,
    pub derives_default: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Function {
    pub item: Item,
    /// The type that it belongs to. Empty for a free function.
    pub owner: String,
    pub of_trait: Option<String>,
    /// `&self` or `&mut self`, if it is a method.
    pub receiver: Option<&'static str>,
    pub parameters: Vec<String>,
    pub generics: Vec<String>,
    pub returns: String,
    pub is_async: bool,
    pub signature: String,
}

#[derive(Default)]
pub(super) struct Items {
    /// Empty for a lone file, of which `pub(crate)` items are visible too.
    library: String,
    pub types: Vec<Type>,
    functions: Vec<Function>,
    traits: Vec<Item>,
    /// Each `pub use` of a public module: the module, and the text that follows `use`.
    exports: Vec<(Module, String)>,
    pub has_mutable_statics: bool,
}

/// The names in a type, a path or a signature.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// `Vec` for `&mut std::vec::Vec<u8>`.
pub(super) fn head(ty: &str) -> &str {
    words(ty.split('<').next().unwrap_or_default()).last().unwrap_or_default()
}

impl Items {
    pub fn read(root: &Path, library: &str) -> Result<Self, BuildError> {
        let mut items = Self { library: library.to_owned(), ..Self::default() };
        let module = Module { is_public: true, ..Module::default() };
        items.read_file(root, root.parent().unwrap_or(root), &module)?;
        Ok(items)
    }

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

    fn read_file(&mut self, file: &Path, folder: &Path, module: &Module) -> Result<(), BuildError> {
        let source = Source::read(&GRAMMAR, file).map_err(BuildError::file("read", file))?;
        self.has_mutable_statics |= source.root().descendants().any(is_mutable_static);
        self.read_module(source.root(), file.parent().unwrap_or(folder), folder, module)
    }

    /// `#[path]` starts at `beside`, and other modules' files are in `folder`.
    fn read_module(
        &mut self,
        body: Node<'_>,
        beside: &Path,
        folder: &Path,
        module: &Module,
    ) -> Result<(), BuildError> {
        for (attributes, node) in attributed(body) {
            let item = self.item(node, module);
            let is_conditional = module.is_conditional || attributes.contains("[cfg(");
            match node.kind() {
                "struct_item" | "enum_item" | "type_item" => {
                    self.types.push(self.read_type(node, item, &attributes, is_conditional));
                }
                "trait_item" => self.traits.push(item),
                "function_item" => self.functions.extend(read_function(node, item)),
                "impl_item" => self.read_impl(node, module),
                "use_declaration" if item.is_public && module.is_public => {
                    let text = node.field("argument").map(Node::words).unwrap_or_default();
                    self.exports.push((module.clone(), text));
                }
                "mod_item" if item.name.starts_with(super::woven::MODULE) => {}
                "mod_item" if module.path.len() < DEEPEST_MODULE => {
                    let below = folder.join(item.name.trim_start_matches("r#"));
                    let path = [&module.path[..], &[item.name]].concat();
                    let is_public = module.is_public && item.is_public;
                    let inner = Module { path, is_public, is_conditional };
                    let written =
                        attributes.split_once("[path=\"").and_then(|it| it.1.split('"').next());
                    if let Some(body) = node.field("body") {
                        self.read_module(body, &below, &below, &inner)?;
                    } else if let Some(file) = written.map(|path| beside.join(path)) {
                        if file.is_file() {
                            self.read_file(&file, file.parent().unwrap_or(beside), &inner)?;
                        }
                    } else {
                        // A missing file is for the compiler to report, unless a `cfg` excuses it.
                        let files = [below.with_extension("rs"), below.join("mod.rs")];
                        for file in files.iter().filter(|file| file.is_file()) {
                            self.read_file(file, &below, &inner)?;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn item(&self, node: Node<'_>, module: &Module) -> Item {
        let visibility = node.child("visibility_modifier").map_or("", Node::text);
        let is_public =
            visibility == "pub" || (visibility == "pub(crate)" && self.library.is_empty());
        Item { name: node.field_text("name").to_owned(), module: module.clone(), is_public }
    }

    fn read_type(
        &self,
        node: Node<'_>,
        item: Item,
        attributes: &str,
        is_conditional: bool,
    ) -> Type {
        let parts = node.field("body").map(attributed).unwrap_or_default();
        let parts = || parts.iter().filter(|(marks, _)| !marks.contains("[cfg(")).map(|it| it.1);
        let fields = parts().filter(|&field| self.item(field, &item.module).is_public);
        let fields = fields.map(|it| (it.field_text("name").into(), it.field_text("type").into()));
        let variant = |node: Node<'_>| (node.field_text("name").to_owned(), field_names(node));
        let is_enum = node.kind() == "enum_item" && !is_conditional;
        Type {
            generics: generics(node),
            fields: fields.collect(),
            variants: is_enum.then(|| parts().map(variant).collect()),
            meaning: node.field("type").map(Node::words),
            derives_default: words(attributes).any(|word| word == "Default"),
            item,
        }
    }

    fn read_impl(&mut self, node: Node<'_>, module: &Module) {
        let owner = head(node.field_text("type"));
        let of_trait = node.field("trait").map(|name| head(name.text()).to_owned());
        for (_, node) in node.field("body").map(attributed).unwrap_or_default() {
            let function = read_function(node, self.item(node, module));
            self.functions.extend(function.map(|function| Function {
                owner: owner.to_owned(),
                of_trait: of_trait.clone(),
                ..function
            }));
        }
    }
}

/// Each child with its attributes. What only tests have is left out.
fn attributed(parent: Node<'_>) -> Vec<(String, Node<'_>)> {
    let (mut found, mut attributes) = (Vec::new(), String::new());
    for node in parent.children() {
        if node.kind() == "attribute_item" {
            attributes += &node.words().replace(" = ", "=");
        } else {
            found.push((std::mem::take(&mut attributes), node));
        }
    }
    found.retain(|(attributes, _)| !attributes.contains("[cfg(test)]"));
    found
}

fn field_names(variant: Node<'_>) -> Vec<String> {
    let Some(body) = variant.field("body") else { return Vec::new() };
    let named = body.children().into_iter().filter_map(|field| field.field("name"));
    let numbered = (0..body.fields("type").len()).map(|number| number.to_string());
    named.map(|name| name.text().to_owned()).chain(numbered).collect()
}

fn generics(node: Node<'_>) -> Vec<String> {
    let all = node.field("type_parameters").into_iter().flat_map(Node::children);
    let types =
        all.filter(|it| it.kind() == "type_parameter" && it.field("default_type").is_none());
    types.map(|parameter| parameter.field_text("name").to_owned()).collect()
}

/// Nothing for a function that is unsafe or that consumes its object.
fn read_function(node: Node<'_>, item: Item) -> Option<Function> {
    let list = node.field("parameters")?;
    let modifiers = node.child("function_modifiers").map_or("", Node::text);
    let receiver = match list.child("self_parameter").map(Node::text) {
        Some(text) if !text.starts_with('&') => return None,
        Some(text) if text.contains("mut ") => Some("&mut self"),
        other => other.map(|_| "&self"),
    };
    let parameters = list.children().into_iter().filter_map(|it| it.field("type"));
    let returns = node.field("return_type").map(Node::words).unwrap_or_default();
    (!modifiers.contains("unsafe")).then(|| Function {
        signature: format!("{}{}", item.name, list.words()),
        item,
        receiver,
        parameters: parameters.map(Node::words).collect(),
        generics: generics(node),
        is_async: modifiers.contains("async") || words(&returns).any(|it| it.ends_with("Future")),
        returns,
        ..Function::default()
    })
}

/// Errs on the safe side: only references to texts and slices, and plain numbers, cannot change.
fn is_mutable_static(node: Node<'_>) -> bool {
    let is_plain = |word: &str| {
        matches!(word, "static" | "str" | "bool" | "char" | "usize" | "isize")
            || word.trim_start_matches(['i', 'u', 'f']).parse::<u32>().is_ok()
    };
    match node.kind() {
        "static_item" => {
            node.child("mutable_specifier").is_some()
                || !words(node.field_text("type")).all(is_plain)
        }
        "macro_invocation" => {
            matches!(head(node.field_text("macro")), "thread_local" | "lazy_static")
        }
        _ => false,
    }
}
