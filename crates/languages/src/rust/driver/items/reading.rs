//! Collects the items of a crate from its source files.

use std::fs;
use std::path::Path;

use sneakpath_mutate::syntax::{Node, Source};
use sneakpath_process::BuildError;

use super::signatures::{generics, read_block, read_function, type_parameters};
use super::{Field, File, Function, Item, Items, Module, Type};
use crate::rust::dialect::GRAMMAR;
use crate::rust::driver::type_text::{head, words};
use crate::rust::driver::woven;

/// Also ends a module that includes itself.
const DEEPEST_MODULE: usize = 16;

impl Items {
    pub fn read(root: &Path, library: &str) -> Result<Self, BuildError> {
        let mut items = Self { library: library.to_owned(), ..Self::default() };
        let module = Module { is_public: true, ..Module::default() };
        items.read_file(root, root.parent().unwrap_or(root), &module)?;
        Ok(items)
    }

    fn read_file(&mut self, file: &Path, folder: &Path, module: &Module) -> Result<(), BuildError> {
        let source = Source::read(&GRAMMAR, file).map_err(BuildError::file("read", file))?;
        let text = fs::read_to_string(file).map_err(BuildError::file("read", file))?;
        self.files.push(File { path: file.into(), text });
        self.has_mutable_statics |= source.root().descendants().any(is_mutable_static);
        self.read_module(source.root(), file, file.parent().unwrap_or(folder), folder, module)
    }

    /// `#[path]` starts at `beside`, and other modules' files are in `folder`.
    fn read_module(
        &mut self,
        body: Node<'_>,
        file: &Path,
        beside: &Path,
        folder: &Path,
        module: &Module,
    ) -> Result<(), BuildError> {
        for (attributes, node) in attributed(body) {
            let (file, marks) = (file.to_owned(), attributes.clone());
            let item = Item { file, attributes: marks, ..self.item(node, module) };
            let is_conditional = module.is_conditional || attributes.contains("[cfg(");
            match node.kind() {
                "struct_item" | "enum_item" | "type_item" => {
                    self.types.push(self.read_type(node, item, &attributes, is_conditional));
                }
                "trait_item" => {
                    let mut provided = self.functions_in(node, &item);
                    provided.iter_mut().for_each(|it| it.of_trait = Some(item.name.clone()));
                    self.provided.append(&mut provided);
                    self.traits.push(item);
                }
                "function_item" => self.functions.extend(read_function(node, item)),
                "impl_item" => self.read_impl(node, &item),
                "use_declaration" if item.is_public && module.is_public => {
                    let text = node.field("argument").map(Node::words).unwrap_or_default();
                    self.exports.push((module.clone(), text));
                }
                "mod_item" if item.name.starts_with(woven::MODULE) => {}
                "mod_item" if module.path.len() < DEEPEST_MODULE => {
                    let below = folder.join(item.name.trim_start_matches("r#"));
                    let path = [&module.path[..], &[item.name]].concat();
                    let is_public = module.is_public && item.is_public;
                    let inner = Module { path, is_public, is_conditional };
                    let written =
                        attributes.split_once("[path=\"").and_then(|it| it.1.split('"').next());
                    if let Some(body) = node.field("body") {
                        self.read_module(body, &item.file, &below, &below, &inner)?;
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
        let is_public = self.is_visible(node.child("visibility_modifier").map_or("", Node::text));
        let name = node.field_text("name").to_owned();
        Item { name, module: module.clone(), is_public, ..Item::default() }
    }

    fn is_visible(&self, visibility: &str) -> bool {
        visibility == "pub" || (visibility == "pub(crate)" && self.library.is_empty())
    }

    /// Of a struct or a variant.
    fn read_fields(&self, owner: Node<'_>) -> Vec<Field> {
        let (mut fields, mut is_public) = (Vec::new(), false);
        for node in unconditional_parts(owner) {
            let (name, ty) = match node.kind() {
                "visibility_modifier" => {
                    is_public = self.is_visible(node.text());
                    continue;
                }
                "field_declaration" => {
                    is_public = self.item(node, &Module::default()).is_public;
                    (node.field_text("name").to_owned(), node.field("type").unwrap_or(node))
                }
                _ => (fields.len().to_string(), node),
            };
            fields.push(Field { name, ty: ty.words(), is_public: std::mem::take(&mut is_public) });
        }
        fields
    }

    fn read_type(
        &self,
        node: Node<'_>,
        item: Item,
        attributes: &str,
        is_conditional: bool,
    ) -> Type {
        let variant = |node: Node<'_>| (node.field_text("name").to_owned(), self.read_fields(node));
        let is_enum = node.kind() == "enum_item" && !is_conditional;
        Type {
            generics: generics(node),
            declared: type_parameters(node),
            fields: if node.kind() == "struct_item" { self.read_fields(node) } else { Vec::new() },
            variants: is_enum.then(|| unconditional_parts(node).map(variant).collect()),
            meaning: node.field("type").map(Node::words),
            derives_default: words(attributes).any(|word| word == "Default"),
            derives_debug: words(attributes).any(|word| word == "Debug"),
            is_non_exhaustive: attributes.contains("[non_exhaustive]") && !self.library.is_empty(),
            item,
        }
    }

    fn read_impl(&mut self, node: Node<'_>, item: &Item) {
        let block = read_block(node);
        let of_trait = node.field("trait").map(|name| head(name.text()).to_owned());
        for function in self.functions_in(node, item) {
            self.functions.push(Function {
                owner: head(&block.ty).to_owned(),
                of_trait: of_trait.clone(),
                block: block.clone(),
                ..function
            });
        }
        self.blocks.push(block);
    }

    /// Those with a body, in an `impl` block or a trait. They have its attributes too.
    fn functions_in(&self, node: Node<'_>, around: &Item) -> Vec<Function> {
        let parts = node.field("body").map(attributed).unwrap_or_default().into_iter();
        let read = |(attributes, node): (String, Node<'_>)| {
            let (file, attributes) = (around.file.clone(), attributes + &around.attributes);
            read_function(node, Item { file, attributes, ..self.item(node, &around.module) })
        };
        parts.filter(|(_, node)| node.kind() == "function_item").filter_map(read).collect()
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

/// The fields or variants that no `cfg` attribute may remove.
fn unconditional_parts(owner: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let parts = owner.field("body").map(attributed).unwrap_or_default();
    parts.into_iter().filter(|(marks, _)| !marks.contains("[cfg(")).map(|(_, part)| part)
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
