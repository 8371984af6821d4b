//! Probes for statements, branches and calls. None changes what the compiler knows of the flow.

use std::ops::Range;

use sneakpath_mutate::placer::{Instrumenter, ProbeKind};
use sneakpath_mutate::syntax::{Node, UNREAD};

use super::constants::Constants;
use super::{Place, RUNTIME, is_loop};
use crate::java::dialect::binds_names;

fn hit(kind: ProbeKind, node: Node<'_>, instrumenter: &mut Instrumenter) -> String {
    format!("{RUNTIME}.hit({})", instrumenter.probe(kind, node.range()))
}

fn wrap(range: Range<usize>, before: String, after: &str, instrumenter: &mut Instrumenter) {
    instrumenter.wrap(range, vec![before.into()], vec![after.into()]);
}

/// The probe of a statement itself.
pub(super) fn add_before(place: Place<'_, '_>, instrumenter: &mut Instrumenter) {
    let Place { node, .. } = place;
    let is_action = node.kind().ends_with("_statement")
        || matches!(node.kind(), "local_variable_declaration" | "switch_expression");
    if is_action && place.is_statement() {
        let (open, close) = if place.is_in_sequence() { ("", "") } else { ("{", "}") };
        wrap(
            node.range(),
            format!("{open}{};", hit(ProbeKind::Statement, node, instrumenter)),
            close,
            instrumenter,
        );
    } else if place.is_value_of_case() {
        wrap(
            node.range(),
            format!("{{{}; yield ", hit(ProbeKind::Statement, node, instrumenter)),
            "}",
            instrumenter,
        );
    }
}

/// The probes of its branches, or of its entry.
pub(super) fn add_within(
    place: Place<'_, '_>,
    constants: &Constants<'_>,
    instrumenter: &mut Instrumenter,
) {
    let Place { node, .. } = place;
    match node.kind() {
        "method_declaration" | "constructor_declaration" | "compact_constructor_declaration" => {
            add_entry(node, instrumenter);
        }
        "switch_block" => add_cases(node, instrumenter),
        "if_statement" => {
            let parts = node.field("condition").zip(node.field("consequence"));
            let Some((condition, consequence)) = parts else { return };
            let [yes, no] = [0, 1].map(|way| hit(ProbeKind::Branch(way), condition, instrumenter));
            let mut close = format!("}} else {no};");
            if let Some(alternative) = node.field("alternative") {
                wrap(alternative.range(), format!("{{{no};"), "}", instrumenter);
                close.truncate(1);
            }
            wrap(consequence.range(), format!("{{{yes};"), &close, instrumenter);
        }
        kind if is_loop(kind) || kind == "ternary_expression" => {
            let condition = node.field("condition");
            let is_plain = |&test: &Node<'_>| !constants.is_constant(test) && !binds_names(test);
            if let Some(condition) = condition.filter(is_plain) {
                let [yes, no] =
                    [0, 1].map(|way| hit(ProbeKind::Branch(way), condition, instrumenter));
                // The literals keep what is assigned when it is true, and when it is false.
                let close = format!(") ? {yes} || true : {no} && false)");
                wrap(condition.range(), "((".into(), &close, instrumenter);
            } else if let Some(body) = node.field("body") {
                let yes = hit(ProbeKind::Branch(0), condition.unwrap_or(node), instrumenter);
                wrap(body.range(), format!("{{{yes};"), "}", instrumenter);
            }
        }
        _ => {}
    }
}

fn add_cases(block: Node<'_>, instrumenter: &mut Instrumenter) {
    for (way, case) in (0..=u16::MAX).zip(block.children()) {
        let Some(label) = case.child("switch_label") else { continue };
        let hit = hit(ProbeKind::Branch(way), label, instrumenter);
        if case.kind() != "switch_rule" {
            let colon = case.tokens().into_iter().rfind(|token| token.kind() == ":");
            let end = colon.unwrap_or(label).range().end;
            wrap(end..end, format!("{hit};"), "", instrumenter);
        } else if let Some(body) = case.children().pop() {
            wrap(body.range(), format!("{{{hit};"), "}", instrumenter);
        }
    }
}

fn add_entry(function: Node<'_>, instrumenter: &mut Instrumenter) {
    let Some(body) = function.field("body") else { return };
    // The grammar reads such a call only as the first statement.
    let is_call = |statement: &Node<'_>| {
        let callee = statement.text().split('(').next().unwrap_or_default().trim_end();
        statement.kind() == UNREAD && (callee == "this" || callee.ends_with("super"))
    };
    let first = body.child("explicit_constructor_invocation");
    let first = first.or_else(|| body.children().into_iter().find(is_call));
    let delegates = first.is_some_and(|call| match call.field("constructor") {
        Some(callee) => callee.text() == "this",
        None => call.text().starts_with("this"),
    });
    let name =
        if function.kind() == "method_declaration" { function.field_text("name") } else { "new" };
    let parameters = function.field("parameters").map(Node::children).unwrap_or_default();
    let names = parameters.into_iter().filter_map(|parameter| {
        parameter.child("variable_declarator").unwrap_or(parameter).field("name")
    });
    let arguments: String = names.flat_map(|name| [", ", name.text()]).collect();
    let enter = if delegates { "reenter" } else { "enter" };
    let open = format!(
        "if ({RUNTIME}.{enter}()) {RUNTIME}.record(new java.lang.Object[] {{\"{name}\"{arguments}}}); try {{"
    );
    let start = first.map_or(body.range().start + 1, |call| call.range().end);
    wrap(
        start..body.range().end - 1,
        open,
        &format!("}} finally {{{RUNTIME}.leave();}}"),
        instrumenter,
    );
}
