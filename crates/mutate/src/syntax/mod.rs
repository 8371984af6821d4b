//! Source code as a syntax tree. Only this module knows the parser, which is tree-sitter.

mod call;
mod conditions;
mod constructs;
mod fault;
mod grammar;
mod kinds;
mod node;
mod repair;
mod shapes;

use std::path::Path;
use std::{fs, io};

use tree_sitter::{LanguageError, Parser, Tree};

pub use self::call::Call;
pub use self::conditions::Condition;
pub use self::grammar::Grammar;
use self::grammar::KindTable;
pub use self::kinds::{Mark, Role};
pub use self::node::Node;

const MAX_BYTES: usize = 32 << 20;
/// How deep the tree of a file to mutate may be, so that a walk over it can recurse.
const MAX_DEPTH: usize = 500;
/// The kind of a statement or member that the grammar cannot read. It has no role and no children.
pub const UNREAD: &str = "unread_item";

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
    /// Where each [`UNREAD`] node starts, and its id. They are in order.
    unread: Vec<(usize, usize)>,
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
        Ok(Self { text, tree, kinds: KindTable::of(grammar, &tables), unread: Vec::new() })
    }

    /// As [`parse`](Self::parse), for a file that need not be UTF-8.
    pub fn read(grammar: &Grammar, file: &Path) -> io::Result<Self> {
        let text = String::from_utf8_lossy(&fs::read(file)?).into_owned();
        Self::parse(grammar, text).map_err(io::Error::other)
    }

    /// Code to mutate. What the grammar cannot read becomes [`UNREAD`]. It is an error if that is all
    /// of it, and so is deep nesting.
    pub(crate) fn parse_to_mutate(grammar: &Grammar, text: String) -> Result<Self, SyntaxError> {
        let source = repair::mended(grammar, Self::parse(grammar, text.clone())?)?;
        // The repairs keep every offset, so the nodes can have the original's text.
        source.too_deep().map_or(Ok(Self { text, ..source }), Err)
    }

    pub(crate) fn has_unread(&self) -> bool {
        !self.unread.is_empty()
    }

    /// Where the code starts that gets no mutants because the grammar cannot read it, in order.
    pub fn passed_over(&self) -> Vec<usize> {
        let mut starts = Vec::from_iter(self.unread.iter().map(|&(start, _)| start));
        let mut waiting = vec![(self.root(), false)];
        // Of the errors that a grammar tolerates, those in a mere declaration cost nothing.
        while let Some((node, is_code)) = waiting.pop() {
            let faulty = node.children().into_iter().filter(|it| it.node.has_error());
            let faulty = Vec::from_iter(faulty.filter(|it| !it.is(Mark::Inert)));
            let is_code = is_code || node.role() == Role::Block || node.is(Mark::Declarator);
            let lacks_token = node.tokens().iter().any(|token| token.node.is_missing());
            let is_error = node.node.is_error() || node.node.is_missing();
            if is_code && (is_error || lacks_token) || is_error && node.text().contains(['{', '='])
            {
                starts.push(node.range().start);
            }
            waiting.extend(faulty.into_iter().filter(|_| !is_error).map(|it| (it, is_code)));
        }
        starts.sort_unstable();
        starts
    }

    /// Where its comments are, in order. A string that stands as a statement is one too.
    pub fn comments(&self) -> Vec<std::ops::Range<usize>> {
        let (mut cursor, mut comments) = (self.tree.walk(), Vec::new());
        loop {
            let node = Node { node: cursor.node(), source: self };
            let is_comment = node.kind().ends_with("comment")
                || node.kind() == "expression_statement"
                    && matches!(node.children()[..], [only] if only.role() == Role::Text);
            if is_comment {
                comments.push(node.range());
            } else if cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return comments;
                }
            }
        }
    }

    fn too_deep(&self) -> Option<SyntaxError> {
        let (mut cursor, mut depth) = (self.tree.walk(), 0);
        loop {
            if depth > MAX_DEPTH {
                return Some(SyntaxError::TooDeep { offset: cursor.node().start_byte() });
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
