//! Reads the types of TypeScript and JSDoc as sorts.

mod generics;
mod named;
mod reading;

use std::collections::{BTreeMap, HashMap};

use sneakpath_mutate::syntax::Node;

pub(super) use self::reading::Reading;
use super::files::File;
use super::members::outwards;
use crate::javascript::driver::doc_comment::DocComment;

#[derive(Default)]
pub(super) struct Types<'a> {
    /// Aliases, interfaces, enums and classes.
    named: HashMap<&'a str, Vec<(Node<'a>, &'a File)>>,
    /// The values of constants, for `typeof`.
    constants: HashMap<&'a str, Node<'a>>,
    /// JSDoc's comments with a `@typedef` or a `@callback`, by the name that they give.
    documented: HashMap<&'a str, DocComment<'a>>,
    /// The classes that say that they implement an interface.
    implementers: HashMap<&'a str, Vec<String>>,
    /// Each class with its text.
    pub classes: Vec<(&'a str, Node<'a>)>,
    /// The file of each class and enum.
    pub homes: BTreeMap<&'a str, String>,
}

impl<'a> Types<'a> {
    pub fn of(files: &'a [File]) -> Self {
        let mut types = Self::default();
        for file in files {
            let root = file.source.root();
            root.descendants().for_each(|node| types.note(node, file));
            let start = root.range().start;
            let text = |at: std::ops::Range<usize>| {
                root.text().get(at.start.checked_sub(start)?..at.end - start)
            };
            let comments = file.source.comments().into_iter().filter_map(text);
            let definitions = comments.flat_map(|it| DocComment::at_end_of(it).definitions());
            types.documented.extend(definitions);
        }
        types
    }

    fn note(&mut self, node: Node<'a>, file: &'a File) {
        let name = node.field_text("name");
        let (is_class, is_value) = match node.kind() {
            "class_declaration" | "abstract_class_declaration" => (true, true),
            "function_declaration" if is_constructor(node) => (true, true),
            "enum_declaration" => (false, true),
            "type_alias_declaration" | "interface_declaration" => (false, false),
            "variable_declarator" => {
                if let Some(value) = node.field("value") {
                    self.constants.entry(name).or_insert(value);
                }
                return;
            }
            _ => return,
        };
        self.named.entry(name).or_default().push((node, file));
        if is_value {
            self.homes.entry(name).or_insert_with(|| file.path.to_string_lossy().into_owned());
        }
        if is_class {
            self.classes.push((name, node));
            let clause = node.child("class_heritage").and_then(|it| it.child("implements_clause"));
            for interface in clause.map(Node::children).unwrap_or_default() {
                let interface = interface.field("name").unwrap_or(interface).text();
                self.implementers.entry(interface).or_default().push(name.to_owned());
            }
        }
    }

    /// Of several of that name, the one in the same file, or else in one that this seems to import.
    fn declaration_of(&self, mention: Node<'_>) -> Option<Node<'a>> {
        let all = self.named.get(mention.text())?;
        let distance = |(_, file): &&(Node<'a>, &File)| {
            let text = outwards(mention).last().map_or("", Node::text);
            let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
            (!std::ptr::eq(text, file.source.root().text()), !text.contains(&format!("/{stem}")))
        };
        let nearest = if all.len() == 1 { all.first() } else { all.iter().min_by_key(distance) };
        nearest.map(|(node, _)| *node)
    }

    pub fn is_class(&self, name: &str) -> bool {
        self.classes.iter().any(|(own, _)| *own == name)
    }

    pub fn abstract_classes(&self) -> Vec<&'a str> {
        let classes = self.classes.iter().filter(|(_, it)| it.kind().starts_with("abstract"));
        classes.map(|(name, _)| *name).collect()
    }

    /// The members of an interface, or of an alias for an object's type.
    pub fn body_of(&self, mention: Node<'_>) -> Option<Node<'a>> {
        let declaration = self.declaration_of(mention)?;
        let body = declaration.field("body").or(declaration.field("value"))?;
        matches!(body.kind(), "interface_body" | "object_type").then_some(body)
    }
}

/// As classes were written before there was `class`.
fn is_constructor(function: Node<'_>) -> bool {
    function.field_text("name").starts_with(char::is_uppercase)
        && function.field_text("body").contains("this.")
}
