//! Source code as a syntax tree. Only this module knows the parser and its grammars.

use std::path::Path;

use tree_sitter::{Parser, Tree};

const MOST_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Grammar {
    C,
    Rust,
}

/// A parsed text. Parsing never fails: what the grammar cannot read becomes an `ERROR` node, and
/// the language's own compiler has the last word.
pub(crate) struct Source {
    text: String,
    tree: Tree,
}

/// A part of a [`Source`].
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    node: tree_sitter::Node<'a>,
    source: &'a str,
}

impl Source {
    pub fn parse(grammar: Grammar, text: String) -> Result<Self, String> {
        if text.len() > MOST_BYTES {
            return Err(format!("the source is larger than {} MiB", MOST_BYTES >> 20));
        }
        let language = match grammar {
            Grammar::C => tree_sitter_c::LANGUAGE,
            Grammar::Rust => tree_sitter_rust::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).map_err(|error| error.to_string())?;
        let tree = parser.parse(&text, None).ok_or("the parser gave up")?;
        Ok(Self { text, tree })
    }

    pub fn read(grammar: Grammar, file: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(file).map_err(|error| error.to_string());
        bytes
            .and_then(|bytes| Self::parse(grammar, String::from_utf8_lossy(&bytes).into_owned()))
            .map_err(|reason| format!("cannot read {}: {reason}", file.display()))
    }

    pub fn root(&self) -> Node<'_> {
        Node { node: self.tree.root_node(), source: &self.text }
    }
}

impl<'a> Node<'a> {
    pub fn kind(self) -> &'a str {
        self.node.kind()
    }

    pub fn text(self) -> &'a str {
        self.source.get(self.node.byte_range()).unwrap_or_default()
    }

    /// The text on one line, with single spaces.
    pub fn words(self) -> String {
        self.text().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.node.child_by_field_name(name).map(|node| Self { node, ..self })
    }

    /// Empty if there is no such field.
    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    pub fn fields(self, name: &str) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children_by_field_name(name, &mut cursor);
        nodes.map(|node| Self { node, ..self }).collect()
    }

    /// Without punctuation, keywords and comments.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let nodes = self.node.named_children(&mut cursor);
        let nodes = nodes.filter(|node| !node.kind().ends_with("comment"));
        nodes.map(|node| Self { node, ..self }).collect()
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().into_iter().find(|child| child.kind() == kind)
    }

    /// Itself and all below it, in the order of the text. Deep nesting costs no stack.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().into_iter().rev());
            Some(next)
        })
    }
}
