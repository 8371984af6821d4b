//! The code that the user wants no mutants of, by a marker in it or by a pattern for calls.

mod comments;
mod stryker;

use std::ops::Range;

use self::comments::Comments;
use self::stryker::Directives;
use crate::change::{Change, covers};
use crate::dialect::Outline;
use crate::selection::CallPattern;
use crate::syntax::{Call, Mark, Node, Role};

/// Those of one file.
pub(super) struct Skips {
    /// A change is left out if it starts in one, or first differs in one.
    lines: Vec<Range<usize>>,
    /// A change is left out if it is all in one.
    nodes: Vec<Range<usize>>,
    directives: Directives,
}

impl Skips {
    pub fn of<'a>(outline: &Outline<'a>, text: &'a str, calls: &[CallPattern]) -> Self {
        let comments = Comments::new(outline, text);
        let marked =
            outline.nodes.iter().filter_map(|&node| outline.dialect.skipped_by(outline, node));
        let called = outline.nodes.iter().filter(|_| !calls.is_empty()).filter_map(|&node| {
            let call =
                Call::of(node).filter(|call| calls.iter().any(|it| it.matches(&call.path)))?;
            let is_wrapper = |it: &Node| {
                it.role() == Role::Effect
                    || it.is(Mark::Await)
                    || it.is(Mark::Decorator)
                    || it.is(Mark::Statement) && it.children().len() == 1
            };
            Some(outline.ancestors(call.node).take_while(is_wrapper).last().unwrap_or(node))
        });
        let nodes = marked.chain(called).map(Node::range).collect();
        Self { lines: comments.marked_lines(), nodes, directives: Directives::of(&comments) }
    }

    pub fn cover(&self, node: Node<'_>, change: &Change) -> bool {
        let same =
            node.text().bytes().zip(change.replacement.bytes()).take_while(|(old, new)| old == new);
        let places =
            [change.range.start, (change.range.start + same.count()).min(change.range.end - 1)];
        self.nodes.iter().any(|range| covers(range, &change.range))
            || places.into_iter().any(|place| {
                self.lines.iter().any(|range| range.contains(&place))
                    || self.directives.disable(place, node, change)
            })
    }
}
