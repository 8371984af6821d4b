//! Deletes statements, and swaps `break` with `continue`.

use super::draft::Drafts;
use super::table::{self, Role, role, unbracketed};
use super::types::Sort;
use crate::change::{CodeOperator, Level};
use crate::syntax::{Grammar, Node, binds_names};

impl<'a> Drafts<'a> {
    pub fn change_statement(&mut self, node: Node<'a>) {
        let Some(parent) = self.outline.parent(node) else { return };
        if matches!(role(node), Role::Break | Role::Continue) {
            self.swap_jump(node, parent);
        }
        if self.wants(CodeOperator::Std) && self.is_deletable(node, parent) {
            let is_rule = parent.kind() == "switch_rule";
            let nothing = if is_rule { "{}" } else { self.outline.table.empty_statement() };
            self.add(CodeOperator::Std, node, Level::Statement, nothing.to_owned());
        }
    }

    fn swap_jump(&mut self, node: Node<'a>, parent: Node<'a>) {
        let is_in_loop = self.outline.surroundings(node).any(|outer| role(outer) == Role::Loop);
        if !is_in_loop || !node.children().is_empty() || self.ends_endless_loop(node, node) {
            return;
        }
        let (old, new) =
            if role(node) == Role::Break { ("break", "continue") } else { ("continue", "break") };
        let (node, level) = match (self.grammar, role(parent)) {
            (Grammar::Rust, Role::Effect) => (parent, Level::Statement),
            (Grammar::Rust, _) => (node, Level::Expression),
            _ => (node, Level::Statement),
        };
        self.add(CodeOperator::Bcr, node, level, node.text().replacen(old, new, 1));
    }

    fn is_deletable(&self, node: Node<'a>, parent: Node<'a>) -> bool {
        let is_statement = match role(node) {
            Role::Effect => !matches!(self.outline.field_of(node), "initializer" | "condition"),
            _ if self.grammar == Grammar::Rust => false,
            Role::If => node.kind() != "elif_clause",
            Role::Switch => self.is_statement_place(node),
            Role::Loop | Role::Try | Role::Return | Role::Throw | Role::Break | Role::Continue => {
                true
            }
            _ => matches!(node.kind(), "delete_statement" | "with_statement"),
        };
        let is_in_function = self.outline.owner_of(node).is_some();
        if !is_statement || node.text() == ";" || !is_in_function && self.grammar != Grammar::Java {
            return false;
        }
        match self.grammar {
            Grammar::Rust => !self.is_needed_in_rust(node, parent) && !self.assigns_blank(node),
            Grammar::Java => !self.is_needed_in_java(node, parent) && !self.assigns_blank(node),
            Grammar::C => {
                !self.gives_result(node)
                    && node.descendants().all(|it| it.kind() != "labeled_statement")
            }
            Grammar::Python => {
                let declared =
                    node.children().first().and_then(|&it| self.outline.variables.declared_at(it));
                declared.is_none_or(|variable| variable.is_member)
            }
            Grammar::JavaScript | Grammar::TypeScript => !node.text().starts_with("super("),
        }
    }

    /// Java's `switch` may be a value too.
    fn is_statement_place(&self, node: Node) -> bool {
        self.outline.parent(node).is_some_and(|parent| {
            matches!(role(parent), Role::Block | Role::Case | Role::Loop | Role::If)
        })
    }

    /// Whether the compiler needs it to give a variable its first value.
    fn assigns_blank(&self, node: Node<'a>) -> bool {
        let assignments = node.descendants().filter(|&inner| role(inner) == Role::Assignment);
        let plain = assignments.filter(|&assignment| table::operator(assignment) == "=");
        plain.filter_map(|it| self.outline.variable(it.field("left")?)).any(|variable| {
            variable.is_blank && !node.range().contains(&variable.declaration.range().start)
        })
    }

    /// Whether a function with a result could reach its end without it.
    fn gives_result(&self, node: Node<'a>) -> bool {
        let Some(owner) = self.outline.owner_of(node) else { return false };
        let leaves =
            node.descendants().any(|inner| matches!(role(inner), Role::Return | Role::Throw));
        if !leaves || self.outline.result_of(owner).sort == Sort::Nothing {
            return false;
        }
        let mut inner = node;
        self.outline.surroundings(node).all(|outer| {
            let is_last = match role(outer) {
                Role::Block | Role::Case => is_last_in(inner, outer),
                Role::If => outer.field("alternative").is_some(),
                Role::Loop => false,
                _ => true,
            };
            inner = outer;
            is_last
        })
    }

    /// Whether `part` holds every way out of a `while (true)` that `jump` leaves.
    fn ends_endless_loop(&self, jump: Node<'a>, part: Node<'a>) -> bool {
        let mut targets = self.outline.surroundings(jump);
        let target = targets.find(|&outer| matches!(role(outer), Role::Loop | Role::Switch));
        let is_endless = |target: Node| match target.field("condition") {
            Some(condition) => unbracketed(condition).text() == "true",
            None => target.kind() == "for_statement",
        };
        self.grammar == Grammar::Java
            && role(jump) == Role::Break
            && target.is_some_and(|it| is_endless(it) && it.range().start < part.range().start)
    }

    fn is_needed_in_java(&self, node: Node<'a>, parent: Node<'a>) -> bool {
        let is_value = role(parent) == Role::Case
            && self
                .outline
                .ancestors(node)
                .find(|&it| role(it) == Role::Switch)
                .is_some_and(|it| !self.is_statement_place(it))
            && is_last_in(node, parent);
        // A checked exception may only be caught where something throws it.
        let is_only_thrower = self.outline.field_of(parent) == "body"
            && self.outline.parent(parent).is_some_and(|outer| {
                role(outer) == Role::Try && outer.child("catch_clause").is_some()
            })
            && parent.last_child() == Some(node)
            && parent.children().len() == 1;
        let guards_names = self.outline.surroundings(node).take(2).chain([node]).any(|outer| {
            outer.field("condition").is_some_and(binds_names)
                && node
                    .descendants()
                    .any(|it| matches!(role(it), Role::Return | Role::Throw | Role::Continue))
        });
        is_value
            || is_only_thrower
            || guards_names
            || self.gives_result(node)
            || node
                .descendants()
                .any(|inner| role(inner) == Role::Break && self.ends_endless_loop(inner, node))
    }

    /// The last statement of a block decides its type.
    fn is_needed_in_rust(&self, node: Node<'a>, block: Node<'a>) -> bool {
        let (Some(&inner), Some(holder)) = (node.children().first(), self.outline.parent(block))
        else {
            return true;
        };
        let is_unit = |it: Node<'a>| match role(it) {
            Role::If => it.field("alternative").is_none(),
            Role::Function => self.outline.result_of(it).sort == Sort::Nothing,
            other => other == Role::Loop,
        };
        let diverges = matches!(role(inner), Role::Return | Role::Break | Role::Continue)
            || matches!(
                inner.field_text("macro"),
                "panic" | "unreachable" | "todo" | "unimplemented" | "bail"
            );
        let is_value =
            !node.text().ends_with(';') && (!is_unit(inner) || inner.kind() == "loop_expression");
        (diverges || is_value) && is_last_in(node, block) && !is_unit(holder)
    }
}

fn is_last_in(node: Node, parent: Node) -> bool {
    parent.last_child() == Some(node)
}
