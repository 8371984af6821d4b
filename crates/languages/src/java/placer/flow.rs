//! The changes whose switches would upset the compiler's flow analysis. It would complain far from
//! the switch, or accept a mutant that does not compile by itself.

use std::collections::HashSet;

use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, Level};

use super::constants::Constants;
use super::{Place, is_function, is_loop};
use crate::java::dialect::binds_names;

/// Handlers that compile whatever their `try` may throw.
const UNCHECKED: &[&str] = &[
    "Throwable",
    "Exception",
    "Error",
    "RuntimeException",
    "ArithmeticException",
    "ClassCastException",
    "IllegalArgumentException",
    "IllegalStateException",
    "IndexOutOfBoundsException",
    "NullPointerException",
    "NumberFormatException",
];

pub(super) fn allows(place: Place<'_, '_>, change: &Change, constants: &Constants<'_>) -> bool {
    let function = place.outwards().last().unwrap_or(place);
    let blanks = blank_variables(function);
    let jumps = change.level == Level::Statement && has(place.node, is_jump);
    !(binds_names(place.node)
        || loses_assignment(place.node, change, &blanks)
        || changes_captured_variable(place.node, change, function.node)
        || loses_checked_exception(place, change)
        || jumps && opens_path(place, change, &blanks, constants))
}

fn has(node: Node<'_>, is_kind: impl Fn(&str) -> bool) -> bool {
    node.descendants().any(|part| is_kind(part.kind()))
}

fn is_jump(kind: &str) -> bool {
    matches!(
        kind.strip_suffix("_statement"),
        Some("return" | "throw" | "break" | "continue" | "yield")
    )
}

/// Locals and final fields that are declared without a value.
fn blank_variables<'a>(function: Place<'_, 'a>) -> HashSet<&'a str> {
    let members = function.above.last().map(|body| body.children()).unwrap_or_default();
    let is_final = |member: &Node<'_>| {
        member.child("modifiers").is_some_and(|words| words.text().contains("final"))
    };
    let sets_fields = function.node.kind() != "method_declaration";
    let fields = members.into_iter().filter(|member| sets_fields && is_final(member));
    let declarators =
        function.node.descendants().chain(fields).flat_map(|node| node.fields("declarator"));
    let blank = declarators.filter(|declarator| declarator.field("value").is_none());
    blank.map(|declarator| declarator.field_text("name")).collect()
}

/// The left sides of its assignments to blank variables.
fn first_assignments<'a>(node: Node<'a>, blanks: &HashSet<&str>) -> Vec<&'a str> {
    let plain = node.descendants().filter(|part| part.field_text("operator") == "=");
    let targets = plain.map(|assignment| assignment.field_text("left"));
    targets.filter(|target| blanks.contains(target.trim_start_matches("this."))).collect()
}

fn loses_assignment(node: Node<'_>, change: &Change, blanks: &HashSet<&str>) -> bool {
    let new: String = change.replacement.split_whitespace().collect();
    let is_conditional = node.text().contains("&&") || node.text().contains("||");
    first_assignments(node, blanks)
        .iter()
        .any(|target| is_conditional || !new.contains(&format!("{target}=")))
}

/// A lambda or an inner class may use only locals that never change.
fn changes_captured_variable(node: Node<'_>, change: &Change, function: Node<'_>) -> bool {
    let is_name = |part: Node<'_>| part.kind() == "identifier" && part.text() == node.text();
    let declares = |part: Node<'_>| {
        matches!(part.kind(), "formal_parameter" | "variable_declarator" | "enhanced_for_statement")
            && part.field("name").is_some_and(is_name)
    };
    let mut inner = (function.descendants().skip(1))
        .filter(|part| matches!(part.kind(), "lambda_expression" | "class_body"));
    is_name(node)
        && !change.is_pure
        && function.descendants().any(declares)
        && inner.any(|capture| capture.descendants().any(is_name))
}

/// A handler of a checked exception must have something that throws it.
fn loses_checked_exception(place: Place<'_, '_>, change: &Change) -> bool {
    let loses_call = place.node.descendants().any(|part| {
        matches!(
            part.kind(),
            "method_invocation" | "object_creation_expression" | "throw_statement"
        ) && !change.replacement.contains(part.text())
    });
    let checks = |handler: Node<'_>| {
        let caught =
            handler.child("catch_formal_parameter").and_then(|own| own.child("catch_type"));
        caught.is_some_and(|all| all.children().iter().any(|one| !UNCHECKED.contains(&one.text())))
    };
    loses_call
        && place.outwards().filter(|around| around.is_field("body")).filter_map(Place::up).any(
            |up| up.node.kind().starts_with("try") && up.node.children().into_iter().any(checks),
        )
}

/// Whether, without a jump, control could get where a value is missing, or not get somewhere at all.
fn opens_path(
    place: Place<'_, '_>,
    change: &Change,
    blanks: &HashSet<&str>,
    constants: &Constants<'_>,
) -> bool {
    let flow = Flow { changed: place.node, constants };
    let breaks = has_break(place.node) || change.replacement.contains("break");
    place.outwards().any(|around| match around.node.kind() {
        _ if is_function(around.node) => {
            let gives_value = match around.node.field_text("type") {
                "" => around
                    .node
                    .descendants()
                    .any(|part| part.kind() == "return_statement" && !part.children().is_empty()),
                declared => declared != "void",
            };
            gives_value && around.node.field("body").is_some_and(|body| flow.completes(body))
        }
        "block" | "constructor_body" => false,
        _ => {
            around.is_switch_with_value()
                || breaks && flow.is_endless(around.node)
                || !first_assignments(around.node, blanks).is_empty()
        }
    })
}

fn has_break(node: Node<'_>) -> bool {
    has(node, |kind| kind == "break_statement")
}

struct Flow<'f, 'a> {
    changed: Node<'a>,
    constants: &'f Constants<'f>,
}

impl Flow<'_, '_> {
    fn is_endless(&self, node: Node<'_>) -> bool {
        is_loop(node.kind())
            && node.kind() != "enhanced_for_statement"
            && node.field("condition").is_none_or(|test| self.constants.is_constant(test))
    }

    /// Whether control may get past a statement (JLS 14.22). In doubt, it may.
    fn completes(&self, node: Node<'_>) -> bool {
        let last = || node.children().pop().is_none_or(|last| self.completes(last));
        let field = |name| node.field(name).is_none_or(|part| self.completes(part));
        match node.kind() {
            _ if node.id() == self.changed.id() => true,
            "block" | "synchronized_statement" | "catch_clause" | "switch_rule" => last(),
            "switch_block_statement_group" => last(),
            "labeled_statement" => has_break(node) || last(),
            "if_statement" => field("consequence") || field("alternative"),
            "try_statement" | "try_with_resources_statement" => {
                let mut handlers =
                    node.children().into_iter().filter(|part| part.kind() == "catch_clause");
                field("body") || handlers.any(|handler| self.completes(handler))
            }
            "switch_expression" => {
                let cases = node.field("body").map(Node::children).unwrap_or_default();
                let mut labels = cases.iter().flat_map(|case| case.children());
                let mut rules = cases.iter().filter(|case| case.kind() == "switch_rule");
                !labels.any(|label| label.text() == "default")
                    || has_break(node)
                    || rules.any(|&rule| self.completes(rule))
                    || cases.last().is_none_or(|&case| self.completes(case))
            }
            _ if self.is_endless(node) => has_break(node),
            kind => !is_jump(kind),
        }
    }
}
