//! Source code as a syntax tree. Only this module knows the parser, which is tree-sitter.

mod grammar;
mod grammar_fixes;
mod kinds;
mod node;
mod shapes;

use std::path::Path;
use std::{fs, io};

use tree_sitter::{LanguageError, Parser, Tree};

pub use self::grammar::Grammar;
use self::grammar::KindTable;
pub use self::kinds::{Mark, Role};
pub use self::node::Node;

const MAX_BYTES: usize = 32 << 20;
/// How deep the tree of a file to mutate may be, so that a walk over it can recurse.
const MAX_DEPTH: usize = 500;
/// A fix that mends errors may bring to light what is only misread.
const MAX_FIXES: usize = 4;

/// Why a text gives no tree, or none that can be mutated.
#[derive(Debug, thiserror::Error)]
pub enum SyntaxError {
    #[error("the source is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// The grammar was made for another version of the parser.
    #[error(transparent)]
    Grammar(#[from] LanguageError),
    #[error("the parser gave up")]
    GaveUp,
    #[error("the code is nested more than {MAX_DEPTH} levels deep")]
    TooDeep { offset: usize },
    #[error("cannot read this as {language}")]
    Invalid { offset: usize, language: &'static str },
}

impl SyntaxError {
    /// The byte at fault, unless it is the whole text.
    pub(crate) fn offset(&self) -> Option<usize> {
        match *self {
            Self::TooDeep { offset } | Self::Invalid { offset, .. } => Some(offset),
            _ => None,
        }
    }
}

/// A parsed text.
pub struct Source {
    text: String,
    tree: Tree,
    kinds: KindTable,
}

impl Source {
    /// Bad syntax is no error here: it becomes an `ERROR` node, and the language's own compiler has
    /// the last word.
    pub fn parse(grammar: &Grammar, text: String) -> Result<Self, SyntaxError> {
        if text.len() > MAX_BYTES {
            return Err(SyntaxError::TooLarge);
        }
        let (tables, mut parser) = ((grammar.tables)(), Parser::new());
        parser.set_language(&tables)?;
        let tree = parser.parse(&text, None).ok_or(SyntaxError::GaveUp)?;
        Ok(Self { text, tree, kinds: KindTable::of(grammar, &tables) })
    }

    /// As [`parse`](Self::parse), for a file that need not be UTF-8.
    pub fn read(grammar: &Grammar, file: &Path) -> io::Result<Self> {
        let text = String::from_utf8_lossy(&fs::read(file)?).into_owned();
        Self::parse(grammar, text).map_err(io::Error::other)
    }

    /// Code to mutate, with the grammar's fixes. Bad syntax and deep nesting are errors.
    pub(crate) fn parse_strictly(grammar: &Grammar, text: String) -> Result<Self, SyntaxError> {
        let mut source = Self::parse(grammar, text.clone())?;
        for _ in 0..MAX_FIXES {
            let Some(fixed) = grammar_fixes::apply(grammar, &source.text, source.root()) else {
                break;
            };
            source = Self::parse(grammar, fixed)?;
        }
        // The fixes keep every offset, so the nodes can have the original's text.
        source.first_fault(grammar).map_or(Ok(Self { text, ..source }), Err)
    }

    fn first_fault(&self, grammar: &Grammar) -> Option<SyntaxError> {
        let (mut cursor, mut depth) = (self.tree.walk(), 0);
        loop {
            let node = cursor.node();
            if depth > MAX_DEPTH {
                return Some(SyntaxError::TooDeep { offset: node.start_byte() });
            }
            if !grammar.tolerates_errors && (node.is_error() || node.is_missing()) {
                let (offset, language) = (node.start_byte(), grammar.name);
                return Some(SyntaxError::Invalid { offset, language });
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

    /// The whole text.
    pub fn root(&self) -> Node<'_> {
        Node { node: self.tree.root_node(), source: self }
    }
}
