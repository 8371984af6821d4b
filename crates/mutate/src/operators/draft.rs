//! Collects the changes to one file, and makes each text fit its place.

use std::ops::Range;

use crate::change::{Change, CodeOperator, Level};
use crate::dialect::{Feature, Outline};
use crate::syntax::{Mark, Node, Role};

pub(super) struct Drafts<'a> {
    pub outline: &'a Outline<'a>,
    /// Each with the node that it is made to.
    pub changes: Vec<(Node<'a>, Change)>,
    file: usize,
    pub text: &'a str,
    operators: &'a [CodeOperator],
}

impl<'a> Drafts<'a> {
    pub fn new(
        outline: &'a Outline<'a>,
        file: usize,
        text: &'a str,
        operators: &'a [CodeOperator],
    ) -> Self {
        Self { outline, changes: Vec::new(), file, text, operators }
    }

    pub fn wants(&self, operator: CodeOperator) -> bool {
        self.operators.contains(&operator)
    }

    /// Gives the change, unless its operator is not chosen or it changes nothing.
    pub fn add(
        &mut self,
        operator: CodeOperator,
        node: Node<'a>,
        level: Level,
        replacement: String,
    ) -> Option<&mut Change> {
        if !self.wants(operator)
            || replacement == node.text()
            || !self.outline.dialect.takes(self.outline, node, &replacement)
        {
            return None;
        }
        let (function, branch_points) = self.outline.place_of(node);
        let change = Change {
            operator,
            file: self.file,
            range: node.range(),
            level,
            replacement,
            is_pure: level == Level::Expression && self.outline.is_pure(node),
            function,
            branch_points,
            equivalence: None,
        };
        self.changes.push((node, change));
        self.changes.last_mut().map(|(_, change)| change)
    }

    /// Replaces an expression, and keeps the new text from fusing with its neighbours.
    pub fn replace(
        &mut self,
        operator: CodeOperator,
        node: Node<'a>,
        mut text: String,
    ) -> Option<&mut Change> {
        let (before, after) = (&self.text[..node.range().start], &self.text[node.range().end..]);
        let is_sign = |c: char| matches!(c, '+' | '-');
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        if before.ends_with(is_sign) && text.starts_with(is_sign)
            || text.ends_with(is_sign) && (after.starts_with(is_sign) || after.starts_with('!'))
            || before.ends_with(is_word) && text.starts_with(is_word)
            || text.ends_with(is_word) && after.starts_with(is_word)
        {
            text = format!("({text})");
        }
        // Where a semicolon is left out, such a start would continue the line before.
        let could_continue = self.outline.has(Feature::OptionalSemicolons)
            && text.starts_with(['(', '-', '[', '`'])
            && !before.trim_end().ends_with([';', '{'])
            && self.outline.ancestors(node).any(|outer| {
                outer.role() == Role::Effect && outer.range().start == node.range().start
            });
        if could_continue {
            return None;
        }
        self.add(operator, node, Level::Expression, text)
    }

    /// The text of `node`, with other text for a part of it.
    pub fn spliced(&self, node: Node, part: Range<usize>, text: &str) -> String {
        let Range { start, end } = node.range();
        [&self.text[start..part.start], text, &self.text[part.end..end]].concat()
    }

    /// Brackets a text that binds less tightly than the one it replaces, if that could matter.
    pub fn loose(&self, node: Node, text: String) -> String {
        let is_operand = self.outline.parent(node).is_some_and(|parent| {
            matches!(parent.role(), Role::Binary | Role::Unary | Role::Cast | Role::Member)
                || parent.is(Mark::Await)
                || parent.role() == Role::Index && parent.range().start == node.range().start
        });
        if is_operand { format!("({text})") } else { text }
    }

    /// As [`loose`](Self::loose), for a text with a unary operator.
    pub fn signed(&self, node: Node, text: String) -> String {
        let is_safe = |parent: Node| parent.role() == Role::Binary && parent.operator() != "**";
        if self.outline.parent(node).is_some_and(is_safe) { text } else { self.loose(node, text) }
    }
}

/// The text of `node`, fit to be any operator's operand.
pub(super) fn tight(node: Node) -> String {
    let is_primary = matches!(
        node.role(),
        Role::Name
            | Role::Member
            | Role::Call
            | Role::Index
            | Role::Brackets
            | Role::Number
            | Role::Truth
            | Role::Text
    );
    if is_primary { node.text().to_owned() } else { format!("({})", node.text()) }
}
