//! The text of a switch. The original comes first, and each mutant has lines of its own to be blamed for.

use sneakpath_mutate::placer::{Piece, ProbeKind};
use sneakpath_mutate::syntax::{Node, Role};

use super::Weaver;
use super::sites::{Form, Site};
use crate::go::runtime::NAME;

impl<'a> Weaver<'a, '_> {
    pub fn switch(&mut self, Site { form, node, range, mutants }: Site<'a>, parent: Node<'a>) {
        let tracks_infection = form == Form::Condition && !node.descendants().any(has_effect);
        let site = self.instrumenter.probe(ProbeKind::Site { tracks_infection }, range.clone());
        let numbers = String::from_iter(mutants.iter().map(|(change, _)| format!(", {change}")));
        let choice = format!("{NAME}.Choice({site}{numbers})");
        let (before, between, end) = match form {
            Form::Condition => (
                format!(" {NAME}.Seen({site}, {choice} == 0 && {NAME}.Truth("),
                ") ||",
                "0 != 0)".into(),
            ),
            Form::Literal(kind) => (format!("[...]{kind}{{"), "", format!("}}[{choice}]")),
            // After `else`, what follows the original must stay in its branch.
            _ if parent.role() == Role::If => {
                (format!("{{ if {choice} == 0 {{ "), " }", " }".into())
            }
            _ => (format!("if {choice} == 0 {{ "), " }", String::new()),
        };
        let mut after = vec![Piece::from(between)];
        let count = mutants.len();
        for (place, (change, text)) in (1..).zip(mutants) {
            let is_on = format!("{NAME}.IsOn({change})");
            let (open, text, close) = match form {
                Form::Condition => {
                    (String::new(), format!("\n{is_on} && {NAME}.Truth({text}) ||\n"), "")
                }
                Form::Literal(_) => (String::new(), format!(", {text}"), ""),
                // With a last `else`, the whole is a terminating statement if each branch is.
                _ if place == count => (" else {".to_owned(), format!("\n{text}\n"), "}"),
                _ => (format!(" else if {is_on} {{"), format!("\n{text}\n"), "}"),
            };
            after.extend([open.into(), self.instrumenter.switch(change, site, text), close.into()]);
        }
        after.push(end.into());
        self.instrumenter.wrap(range, vec![before.into()], after);
    }
}

/// Where there is none, a condition that gives the same value has done the same.
fn has_effect(part: Node<'_>) -> bool {
    match part.role() {
        Role::Call => !matches!(part.field_text("function"), "len" | "cap"),
        Role::Unary => part.operator() == "<-",
        // The grammar may read the call of a generic function so.
        _ => part.kind() == "type_conversion_expression",
    }
}
