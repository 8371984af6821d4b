//! A node of a syntax tree, and the ways from it to others.

use std::ops::Range;

use super::{Mark, Role, Source, UNREAD};

/// A part of a [`Source`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) node: tree_sitter::Node<'a>,
    pub(super) source: &'a Source,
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
        let unread = &self.source.unread;
        let next = unread.get(unread.partition_point(|&(start, _)| start < self.node.start_byte()));
        self.node.has_error() || next.is_some_and(|&(start, _)| start < self.node.end_byte())
    }

    fn is_unread(self) -> bool {
        let unread = &self.source.unread;
        !unread.is_empty() && unread.binary_search(&(self.node.start_byte(), self.id())).is_ok()
    }

    /// The parser's node, unless that only stands in for one.
    fn read(self) -> Option<tree_sitter::Node<'a>> {
        (!self.is_unread()).then_some(self.node)
    }

    /// It is searched for from the root, so a walk does better to remember it.
    pub fn parent(self) -> Option<Self> {
        self.node.parent().map(|node| Self { node, ..self })
    }

    /// Its own punctuation and keywords.
    pub fn tokens(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let Some(own) = self.read() else { return Vec::new() };
        let nodes = own.children(&mut cursor).filter(|node| !node.is_named());
        nodes.map(|node| Self { node, ..self }).collect()
    }

    /// [`children`](Self::children), each with the name of its field, or `""`.
    pub fn children_with_fields(self) -> Vec<(&'a str, Self)> {
        let (mut cursor, mut children) = (self.node.walk(), Vec::new());
        let mut has_child = !self.is_unread() && cursor.goto_first_child();
        while has_child {
            let node = cursor.node();
            if node.is_named() && !node.kind().ends_with("comment") {
                children.push((cursor.field_name().unwrap_or_default(), Self { node, ..self }));
            }
            has_child = cursor.goto_next_sibling();
        }
        children
    }

    /// The grammar's name for it.
    pub fn kind(self) -> &'a str {
        self.read().map_or(UNREAD, |node| node.kind())
    }

    /// What it is, whatever its language.
    pub fn role(self) -> Role {
        self.read().map_or(Role::Other, |node| self.source.kinds.role(node.kind_id()))
    }

    /// Whether the grammar gives its kind that mark.
    pub fn is(self, mark: Mark) -> bool {
        self.read().is_some_and(|node| self.source.kinds.has(node.kind_id(), mark))
    }

    /// As it stands in the source.
    pub fn text(self) -> &'a str {
        self.source.text.get(self.node.byte_range()).unwrap_or_default()
    }

    /// The text on one line, with single spaces.
    pub fn words(self) -> String {
        self.text().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The first child in the field of that name.
    pub fn field(self, name: &str) -> Option<Self> {
        self.read()?.child_by_field_name(name).map(|node| Self { node, ..self })
    }

    /// Empty if there is no such field.
    pub fn field_text(self, name: &str) -> &'a str {
        self.field(name).map_or("", Self::text)
    }

    /// All children in the field of that name.
    pub fn fields(self, name: &str) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let Some(own) = self.read() else { return Vec::new() };
        let nodes = own.children_by_field_name(name, &mut cursor);
        nodes.map(|node| Self { node, ..self }).collect()
    }

    /// Without punctuation, keywords and comments.
    pub fn children(self) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let Some(own) = self.read() else { return Vec::new() };
        let nodes = own.named_children(&mut cursor);
        let nodes = nodes.filter(|node| !node.kind().ends_with("comment"));
        nodes.map(|node| Self { node, ..self }).collect()
    }

    /// The last of [`children`](Self::children), without listing them all.
    pub fn last_child(self) -> Option<Self> {
        let mut cursor = self.node.walk();
        let mut has_child = !self.is_unread() && cursor.goto_last_child();
        while has_child && (!cursor.node().is_named() || cursor.node().kind().ends_with("comment"))
        {
            has_child = cursor.goto_previous_sibling();
        }
        has_child.then(|| Self { node: cursor.node(), ..self })
    }

    /// The first child of that kind.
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
