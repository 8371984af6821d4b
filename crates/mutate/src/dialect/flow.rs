//! What a function needs of its statements, for dialects that must know which can go.

use super::{Outline, Sort};
use crate::syntax::{Node, Role};

impl<'a> Outline<'a> {
    /// Whether a statement is expected there, since a `switch` may be a value too.
    pub fn is_statement_place(&self, node: Node) -> bool {
        self.parent(node).is_some_and(|parent| {
            matches!(parent.role(), Role::Block | Role::Case | Role::Loop | Role::If)
        })
    }

    /// Whether the compiler needs it to give a variable its first value.
    pub fn assigns_blank(&self, node: Node<'a>) -> bool {
        let assignments = node.descendants().filter(|&inner| inner.role() == Role::Assignment);
        let plain = assignments.filter(|&assignment| assignment.operator() == "=");
        plain.filter_map(|it| self.variable(it.field("left")?)).any(|variable| {
            variable.is_blank && !node.range().contains(&variable.declaration.range().start)
        })
    }

    /// Whether a function with a result could reach its end without it.
    pub fn gives_result(&self, node: Node<'a>) -> bool {
        let Some(owner) = self.owner_of(node) else { return false };
        let leaves =
            node.descendants().any(|inner| matches!(inner.role(), Role::Return | Role::Throw));
        if !leaves || self.result_of(owner).sort == Sort::Nothing {
            return false;
        }
        let mut inner = node;
        self.surroundings(node).all(|outer| {
            let is_last = match outer.role() {
                Role::Block | Role::Case => outer.last_child() == Some(inner),
                Role::If => outer.field("alternative").is_some(),
                Role::Loop => false,
                _ => true,
            };
            inner = outer;
            is_last
        })
    }
}
