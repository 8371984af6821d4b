//! Source code as a syntax tree. Only this module knows the parser and its grammars.

pub mod grammar_fixes;
mod html;

use std::ops::Range;
use std::path::Path;

use sneakpath_connect::target::is_page;
use tree_sitter::{Language as Tables, Parser, Tree};

use crate::source_file::SourceFile;

const MAX_BYTES: usize = 32 << 20;

/// How deep the tree of a file to mutate may be, so that a walk over it can recurse.
const MAX_DEPTH: usize = 500;
/// One that mends errors may bring to light what is only misread.
const MAX_DISGUISES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grammar {
    C,
    Java,
    JavaScript,
    Python,
    Rust,
    TypeScript,
}

/// A parsed text. Parsing never fails: what the grammar cannot read becomes an `ERROR` node, and
/// the language's own compiler has the last word.
pub struct Source {
    text: String,
    tree: Tree,
}

/// A part of a [`Source`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    node: tree_sitter::Node<'a>,
    source: &'a str,
}

impl Source {
    pub fn parse(grammar: Grammar, text: String) -> Result<Self, String> {
        let tables = match grammar {
            Grammar::C => tree_sitter_c::LANGUAGE,
            Grammar::Java => tree_sitter_java::LANGUAGE,
            Grammar::JavaScript => tree_sitter_javascript::LANGUAGE,
            Grammar::Python => tree_sitter_python::LANGUAGE,
            Grammar::Rust => tree_sitter_rust::LANGUAGE,
            Grammar::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        };
        Self::parse_by(&tables.into(), text)
    }

    fn parse_by(tables: &Tables, text: String) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err(format!("the source is larger than {} MiB", MAX_BYTES >> 20));
        }
        let mut parser = Parser::new();
        parser.set_language(tables).map_err(|error| error.to_string())?;
        let tree = parser.parse(&text, None).ok_or("the parser gave up")?;
        Ok(Self { text, tree })
    }

    pub fn read(grammar: Grammar, file: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(file).map_err(|error| error.to_string());
        bytes
            .and_then(|bytes| Self::parse(grammar, String::from_utf8_lossy(&bytes).into_owned()))
            .map_err(|reason| format!("cannot read {}: {reason}", file.display()))
    }

    /// A file to mutate. Bad syntax and deep nesting are errors, with file and line. Only C may
    /// keep `ERROR` nodes, because its macros can hide the syntax. Of a page, it is the scripts.
    pub fn of(file: &SourceFile) -> Result<Self, String> {
        let (grammar, path) = (file.dialect.grammar(), file.path.display());
        let code = file.text.clone();
        let code = if is_page(&file.path) { html::scripts_alone(code) } else { Ok(code) };
        let source = code.and_then(|code| Self::parse_in_disguise(grammar, code));
        let source = source.map_err(|why| format!("{path}: {why}"))?;
        match source.first_fault(grammar) {
            Some((offset, why)) => Err(format!("{path}:{}: {why}", file.line_of(offset))),
            None => Ok(source),
        }
    }

    /// The nodes have the original's text.
    fn parse_in_disguise(grammar: Grammar, text: String) -> Result<Self, String> {
        let mut source = Self::parse(grammar, text.clone())?;
        for _ in 0..MAX_DISGUISES {
            let Some(other) = grammar_fixes::of(grammar, &source.text, source.root()) else {
                break;
            };
            source = Self::parse(grammar, other)?;
        }
        Ok(Self { text, ..source })
    }

    fn first_fault(&self, grammar: Grammar) -> Option<(usize, String)> {
        let (mut cursor, mut depth) = (self.tree.walk(), 0);
        loop {
            let node = cursor.node();
            if depth > MAX_DEPTH {
                let why = format!("the code is nested more than {MAX_DEPTH} levels deep");
                return Some((node.start_byte(), why));
            }
            if grammar != Grammar::C && (node.is_error() || node.is_missing()) {
                return Some((node.start_byte(), format!("cannot read this as {grammar:?}")));
            }
            if cursor.goto_first_child() {
                depth += 1;
                continue;
            }
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
                depth -= 1;
            }
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { node: self.tree.root_node(), source: &self.text }
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<'a> Node<'a> {
    /// In bytes.
    pub fn range(self) -> Range<usize> {
        self.node.byte_range()
    }

    /// Unique within its [`Source`].
    pub fn id(self) -> usize {
        self.node.id()
    }

    /// Whether the grammar could not read all of it.
    pub fn has_error(self) -> bool {
        self.node.has_error()
    }

    /// It is searched for from the root, so a walk does better to remember it.
    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| Self { node, ..self })
    }

    /// Its own punctuation and keywords.
    pub fn tokens(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children(&mut cursor).filter(|node| !node.is_named());
        nodes.map(|node| Self { node, ..self }).collect()
    }

    /// [`children`](Self::children), each with the name of its field, or `""`.
    pub fn children_with_fields(self) -> Vec<(&'a str, Self)> {
        let (mut cursor, mut children) = (self.node.walk(), Vec::new());
        let mut has_child = cursor.goto_first_child();
        while has_child {
            let node = cursor.node();
            if node.is_named() && !node.kind().ends_with("comment") {
                children.push((cursor.field_name().unwrap_or_default(), Self { node, ..self }));
            }
            has_child = cursor.goto_next_sibling();
        }
        children
    }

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

    /// The last of [`children`](Self::children), without listing them all.
    pub fn last_child(self) -> Option<Self> {
        let mut cursor = self.node.walk();
        let mut has_child = cursor.goto_last_child();
        while has_child && (!cursor.node().is_named() || cursor.node().kind().ends_with("comment"))
        {
            has_child = cursor.goto_previous_sibling();
        }
        has_child.then(|| Self { node: cursor.node(), ..self })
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

/// Whether an attribute of Rust makes a test, which is never mutated.
pub fn marks_test(attribute: &str) -> bool {
    let text = String::from_iter(attribute.split_whitespace());
    ["#[test]", "#[cfg(test)]"].contains(&text.as_str())
        || text.starts_with("#[cfg(all(test,")
        || text.ends_with("::test]")
}

/// Whether a condition declares a variable, which the code after it needs.
pub fn binds_names(condition: Node<'_>) -> bool {
    condition.descendants().any(|inner| match inner.kind() {
        "instanceof_expression" => inner.field("name").or(inner.field("pattern")).is_some(),
        kind => kind == "let_condition",
    })
}
