//! A function with results must end in a terminating statement, as the specification defines them.

use sneakpath_mutate::dialect::Outline;
use sneakpath_mutate::syntax::{Node, Role};

use crate::go::scopes::statements_of;

/// What becomes of a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Deleted,
    Breaks,
}

/// Whether the function of a statement still ends as it must.
pub(super) fn holds<'a>(outline: &Outline<'a>, changed: Node<'a>, fate: Fate) -> bool {
    let owner = outline.owner_of(changed).filter(|owner| owner.field("result").is_some());
    let body = owner.and_then(|owner| owner.field("body"));
    body.is_none_or(|body| Edited { outline, changed, fate }.terminates(body))
}

struct Edited<'a, 'o> {
    outline: &'o Outline<'a>,
    changed: Node<'a>,
    fate: Fate,
}

impl<'a> Edited<'a, '_> {
    fn terminates(&self, statement: Node<'a>) -> bool {
        let part = |field| statement.field(field).is_some_and(|it| self.terminates(it));
        let children = statement.children();
        match statement.kind() {
            _ if statement == self.changed => false,
            "return_statement" | "goto_statement" | "fallthrough_statement" => true,
            "expression_statement" => {
                children.iter().any(|it| it.field_text("function") == "panic")
            }
            "labeled_statement" => children.last().is_some_and(|&it| self.terminates(it)),
            "if_statement" => part("consequence") && part("alternative"),
            "for_statement" => {
                let is_endless = |it: &Node<'a>| {
                    it.kind() == "block"
                        || it.kind() == "for_clause" && it.field("condition").is_none()
                };
                children.iter().all(is_endless) && !self.is_left(statement)
            }
            kind if statement.role() == Role::Switch => {
                let mut cases = children.iter().filter(|it| it.role() == Role::Case);
                (kind == "select_statement" || statement.child("default_case").is_some())
                    && cases.all(|&case| self.terminates(case))
                    && !self.is_left(statement)
            }
            _ => {
                let last = statements_of(statement).into_iter().rfind(|it| it.text() != ";");
                last.is_some_and(|last| self.terminates(last))
            }
        }
    }

    /// Whether a `break` refers to it. One that is deleted cannot matter, since the function was sound with it.
    fn is_left(&self, statement: Node<'a>) -> bool {
        let is_target = |it: &Node<'a>| matches!(it.role(), Role::Loop | Role::Switch);
        self.fate == Fate::Breaks
            && self.outline.surroundings(self.changed).find(is_target) == Some(statement)
    }
}
