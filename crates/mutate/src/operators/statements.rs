//! Deletes statements, and swaps `break` with `continue`.

use super::draft::Drafts;
use crate::change::{CodeOperator, Level};
use crate::dialect::{Edit, Feature};
use crate::syntax::{Mark, Node, Role};

impl<'a> Drafts<'a> {
    pub fn change_statement(&mut self, node: Node<'a>) {
        let Some(parent) = self.outline.parent(node) else { return };
        if matches!(node.role(), Role::Break | Role::Continue) {
            self.swap_jump(node, parent);
        }
        if self.wants(CodeOperator::Std) && self.is_deletable(node) {
            let empty = self.outline.spelling.empty_statement;
            let nothing = if parent.is(Mark::NeedsBlock) { "{}" } else { empty };
            self.add(CodeOperator::Std, node, Level::Statement, nothing.to_owned());
        }
    }

    fn swap_jump(&mut self, node: Node<'a>, parent: Node<'a>) {
        let is_in_loop = self.outline.surroundings(node).any(|outer| outer.role() == Role::Loop);
        if !is_in_loop || !node.children().is_empty() || !self.outline.allows(Edit::SwapJump(node))
        {
            return;
        }
        let (old, new) =
            if node.role() == Role::Break { ("break", "continue") } else { ("continue", "break") };
        let (node, level) = match parent.role() {
            _ if !self.outline.has(Feature::BlocksHaveValues) => (node, Level::Statement),
            Role::Effect => (parent, Level::Statement),
            _ => (node, Level::Expression),
        };
        self.add(CodeOperator::Bcr, node, level, node.text().replacen(old, new, 1));
    }

    fn is_deletable(&self, node: Node<'a>) -> bool {
        let outline = self.outline;
        let is_statement = match node.role() {
            Role::Effect => !matches!(outline.field_of(node), "initializer" | "condition"),
            _ if outline.has(Feature::BlocksHaveValues) => false,
            Role::If => !node.is(Mark::Clause),
            Role::Switch => outline.is_statement_place(node),
            Role::Loop | Role::Try | Role::Return | Role::Throw | Role::Break | Role::Continue => {
                true
            }
            _ => node.is(Mark::Statement),
        };
        is_statement
            && node.text() != ";"
            && (outline.owner_of(node).is_some() || outline.has(Feature::InitializerBlocks))
            && outline.allows(Edit::DeleteStatement(node))
    }
}
