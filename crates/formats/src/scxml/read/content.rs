//! Executable content.

use roxmltree::Node;
use sneakpath_model::Diagnostic;
use sneakpath_model::draft::{MAX_DEPTH, Name, Statement, StatementKind};

use super::{Reader, tag};
use crate::script;
use crate::syntax::text::excerpt;
use crate::syntax::xml::elements;

/// A script inside may nest as deep again.
const MAX_BRANCHES: usize = MAX_DEPTH / 2;

/// What editors keep among the actions.
const DRAWING: [&str; 3] = ["editorinfo", "layout", "metadata"];

impl Reader<'_> {
    pub(super) fn content(&mut self, parent: Node) -> Vec<Statement> {
        elements(parent).flat_map(|node| self.action(node, parent, 0)).collect()
    }

    fn action(&mut self, node: Node, parent: Node, depth: usize) -> Vec<Statement> {
        match (tag(node), node.tag_name().name()) {
            (Some("log"), _) => {}
            (Some("assign"), _) => return self.assignment(node, "location"),
            (Some("script"), _) => return self.script(node),
            (Some("if"), _) => return self.branches(node, depth),
            (Some("raise"), _) => return self.raise(node).into_iter().collect(),
            (Some("send"), _) => return self.send(node).into_iter().collect(),
            (Some("cancel"), _) => return self.cancel(node),
            (Some("foreach"), _) => self.unsupported(node, "`<foreach>`"),
            // Apache Commons SCXML declares a variable so.
            (_, "var") => return self.assignment(node, "name"),
            (Some(_), _) => self.misplaced(node, parent),
            (None, name) if DRAWING.contains(&name) => {}
            (None, _) => self.warn(node, "this action is no part of SCXML, and is left out"),
        }
        Vec::new()
    }

    pub(super) fn required(&mut self, node: Node, attribute: &str) -> Option<Name> {
        let missing = || {
            let message = format!("`<{}>` needs `{attribute}`", node.tag_name().name());
            Diagnostic::error(self.xml.span(node), message)
        };
        let value = self.xml.attribute(node, attribute).ok_or_else(missing);
        self.attempt(value)
    }

    /// Of the element's value to what `attribute` names.
    pub(super) fn assignment(&mut self, node: Node, attribute: &str) -> Vec<Statement> {
        if self.xml.attribute(node, "src").is_some() {
            self.unsupported(node, "data from another file");
        } else if elements(node).any(|child| !DRAWING.contains(&child.tag_name().name())) {
            self.unsupported(node, "XML as a value");
        }
        let Some(target) = self.required(node, attribute) else { return Vec::new() };
        let value = self.xml.attribute(node, "expr").or_else(|| self.xml.text(node));
        self.attempt(script::assignments(&target, value.as_ref())).unwrap_or_default()
    }

    pub(super) fn script(&mut self, node: Node) -> Vec<Statement> {
        if self.xml.attribute(node, "src").is_some() {
            self.warn(node, "a script in another file is not read");
        }
        let code = self.xml.text(node);
        let block = code.and_then(|code| self.attempt(script::statements(&code.text, code.span)));
        block.unwrap_or_default()
    }

    fn branches(&mut self, node: Node, depth: usize) -> Vec<Statement> {
        let mut branches = vec![(node, Vec::new())];
        for child in elements(node) {
            let depth = depth + branches.len();
            if depth > MAX_BRANCHES {
                let message =
                    format!("conditions are nested or chained more than {MAX_BRANCHES} deep");
                self.errors.push(Diagnostic::error(self.xml.span(child), message));
                return Vec::new();
            }
            let last = branches.len() - 1;
            let is_branch = matches!(tag(child), Some("elseif" | "else"));
            if is_branch && tag(branches[last].0) != Some("else") {
                // People also put a branch's actions inside it.
                let inside = elements(child).flat_map(|inner| self.action(inner, child, depth + 1));
                branches.push((child, inside.collect()));
            } else {
                branches[last].1.extend(self.action(child, node, depth));
            }
        }
        branches.into_iter().rev().fold(Vec::new(), |otherwise, (head, then)| {
            if tag(head) == Some("else") {
                return then;
            }
            let code = self.required(head, "cond");
            let condition = code.and_then(|c| self.attempt(script::condition(&c.text, c.span)));
            let kind =
                condition.map(|c| StatementKind::If { condition: c.into(), then, otherwise });
            kind.map(|kind| Statement { kind, span: self.xml.span(head) }).into_iter().collect()
        })
    }

    pub(super) fn unsupported(&mut self, node: Node, what: &str) {
        let message = format!("{what} cannot be carried over into a model");
        self.errors.push(Diagnostic::error(self.xml.span(node), message));
    }

    pub(super) fn misplaced(&mut self, node: Node, parent: Node) {
        let [name, parent] = [node, parent].map(|node| excerpt(node.tag_name().name()));
        let message = format!("`<{name}>` does not belong in `<{parent}>`");
        self.errors.push(Diagnostic::error(self.xml.span(node), message));
    }
}
