//! A DOT graph with its defaults applied and its subgraphs flattened.

use std::borrow::Cow;
use std::rc::Rc;

use sneakpath_model::Span;

#[derive(Default)]
pub(super) struct Graph<'a> {
    pub name: Option<Id<'a>>,
    /// The `digraph` keyword.
    pub span: Span,
    /// In the order in which the file first names them.
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge<'a>>,
}

/// A name or a value, in any of its spellings.
pub(super) struct Id<'a> {
    pub text: Cow<'a, str>,
    pub html: bool,
    pub span: Span,
}

pub(super) struct Node<'a> {
    pub id: Id<'a>,
    pub attributes: Attributes<'a>,
}

/// A place where the file names a node.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    /// An index into the graph's nodes.
    pub node: usize,
    pub span: Span,
}

pub(super) struct Edge<'a> {
    pub tail: Mention,
    pub head: Mention,
    pub attributes: Attributes<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Point,
    /// Only the label is drawn.
    Borderless,
    DoubleCircle,
    Other,
}

/// The attributes that can bear on a machine. Cheap to copy, since defaults reach every element.
#[derive(Clone, Default)]
pub(super) struct Attributes<'a> {
    pub label: Option<Rc<Id<'a>>>,
    pub xlabel: Option<Rc<Id<'a>>>,
    pub shape: Option<Shape>,
    invisible: Option<bool>,
    two_borders: Option<bool>,
}

impl<'a> Attributes<'a> {
    pub fn set(&mut self, name: &str, value: Id<'a>) {
        let named = |known: &str| name.eq_ignore_ascii_case(known);
        if named("label") {
            self.label = Some(Rc::new(value));
        } else if named("xlabel") {
            self.xlabel = Some(Rc::new(value));
        } else if named("shape") {
            self.shape = Some(match &*value.text.trim().to_ascii_lowercase() {
                "point" => Shape::Point,
                "none" | "plain" | "plaintext" => Shape::Borderless,
                "doublecircle" => Shape::DoubleCircle,
                _ => Shape::Other,
            });
        } else if named("style") {
            self.invisible = Some(value.text.to_ascii_lowercase().contains("invis"));
        } else if named("peripheries") {
            self.two_borders = Some(value.text.trim() == "2");
        }
    }

    /// These attributes, and `older` ones where they set nothing.
    pub fn over(&self, older: &Self) -> Self {
        Self {
            label: self.label.as_ref().or(older.label.as_ref()).cloned(),
            xlabel: self.xlabel.as_ref().or(older.xlabel.as_ref()).cloned(),
            shape: self.shape.or(older.shape),
            invisible: self.invisible.or(older.invisible),
            two_borders: self.two_borders.or(older.two_borders),
        }
    }

    pub fn is_invisible(&self) -> bool {
        self.invisible == Some(true)
    }

    pub fn has_double_border(&self) -> bool {
        self.two_borders.unwrap_or(self.shape == Some(Shape::DoubleCircle))
    }
}

impl<'a> Edge<'a> {
    /// Drawings with orthogonal edges can only have external labels.
    pub fn label(&self) -> Option<&Id<'a>> {
        let labels = [&self.attributes.label, &self.attributes.xlabel];
        labels.into_iter().filter_map(Option::as_deref).find(|label| !label.text.is_empty())
    }
}
