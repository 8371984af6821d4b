//! The probes of statements, branches and calls.

use sneakpath_mutate::placer::ProbeKind;
use sneakpath_mutate::syntax::{Node, Role, UNREAD};

use super::Weaver;
use super::sites::is_condition_of;
use crate::go::runtime::NAME;
use crate::go::scopes::{listed, names_in, statements_of};

impl<'a> Weaver<'a, '_> {
    fn hit(&mut self, kind: ProbeKind, node: Node<'a>) -> String {
        format!("{NAME}.Hit({})", self.instrumenter.probe(kind, node.range()))
    }

    pub fn count_statement(&mut self, node: Node<'a>, parent: Node<'a>) {
        // Nothing may stand between a label and what `break` leaves, and a `goto` skips what is before one.
        let is_left = |it: Node<'a>| matches!(it.role(), Role::Loop | Role::Switch);
        let is_counted = match (parent.kind(), node.kind()) {
            (_, "empty_statement" | "type_declaration" | "const_declaration" | "label_name") => {
                false
            }
            (_, UNREAD) => false,
            ("statement_list" | "labeled_statement", "labeled_statement") => {
                node.last_child().is_some_and(is_left)
            }
            ("labeled_statement", _) => !is_left(node),
            (holder, _) => holder == "statement_list",
        };
        if is_counted {
            let hit = self.hit(ProbeKind::Statement, node);
            self.insert(node.range().start, format!("{hit}; "));
        }
    }

    pub fn count_condition(&mut self, node: Node<'a>, parent: Node<'a>) {
        if is_condition_of(node, parent) {
            let [yes, no] =
                [0, 1].map(|way| self.instrumenter.probe(ProbeKind::Branch(way), node.range()));
            let before = format!(" {NAME}.Branch({yes}, {no}, {NAME}.Truth(");
            self.instrumenter.wrap(node.range(), vec![before.into()], vec!["))".into()]);
        }
    }

    /// Those of a switch, and of a loop with no condition.
    pub fn count_ways(&mut self, node: Node<'a>) {
        if node.role() == Role::Switch {
            let cases = node.children().into_iter().filter(|it| it.role() == Role::Case);
            let colons = cases.filter_map(|it| it.tokens().into_iter().find(|it| it.kind() == ":"));
            for (way, colon) in (0..=u16::MAX).zip(colons) {
                let hit = self.hit(ProbeKind::Branch(way), node.field("value").unwrap_or(node));
                self.insert(colon.range().end, format!(" {hit};"));
            }
        } else if let Some(body) = node.field("body").filter(|_| node.role() == Role::Loop) {
            let start = body.range().start + 1;
            if let Some(clause) = node.child("range_clause") {
                let [yes, no] = [0, 1].map(|way| self.hit(ProbeKind::Branch(way), clause));
                self.insert(start, format!("{yes};"));
                self.instrumenter.wrap(node.range(), Vec::new(), vec![format!("; {no}").into()]);
            } else if body.children().is_empty() {
                self.insert(start, format!("{NAME}.Tick();"));
            }
        }
    }

    /// Each argument goes to a method for its type, since an interface would move it to the heap.
    pub fn enter(&mut self, function: Node<'a>) {
        let name = function.field_text("name");
        let is_run_by_go = function.field("receiver").is_none() && matches!(name, "init" | "main");
        let Some(body) = function.field("body").filter(|_| !is_run_by_go) else { return };
        // With no statement, the file may have no probe, and so no runtime.
        let statements = statements_of(body);
        let is_idle = |it: &Node<'_>| it.kind().ends_with("_declaration") || it.text() == ";";
        if statements.iter().all(|it| is_idle(it) || it.kind() == UNREAD) {
            return;
        }
        let mut call = format!("{NAME}.Record(`{name}`)");
        for parameter in listed(function, "parameters") {
            let kind = match parameter.field_text("type") {
                _ if parameter.kind() != "parameter_declaration" => None,
                "int" | "int8" | "int16" | "int32" | "int64" | "rune" => Some("Signed"),
                "uint" | "uint8" | "uint16" | "uint32" | "uint64" | "byte" => Some("Unsigned"),
                "float32" | "float64" => Some("Real"),
                "bool" => Some("Truth"),
                "string" => Some("Text"),
                _ => None,
            };
            let names = Vec::from_iter(names_in(parameter).into_iter().map(Node::text));
            for name in if names.is_empty() { vec!["_"] } else { names } {
                call += &match kind.filter(|_| name != "_") {
                    Some(kind) => format!(".{kind}({NAME}.{kind}({name}))"),
                    None => ".Other()".to_owned(),
                };
            }
        }
        self.insert(body.range().start + 1, format!("if {NAME}.Enter() {{ {call}.End() }};"));
    }
}
