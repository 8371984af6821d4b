//! Finds where each change is switched: at the innermost value or statement that holds it. So a
//! change in an f-string switches the whole string, and one in a pattern the whole `match`.

use std::collections::HashMap;

use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, CodeOperator, Level};

use super::scopes;

/// In the text of a statement, where a line starts that the weaver has to indent.
pub(super) const NEW_LINE: &str = "\0";
/// The decorator that stands for none.
const IDENTITY: &str = "lambda decorated: decorated";
/// Each site adds up to five brackets, and Python takes 200.
const MAX_NESTED_SITES: usize = 25;

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "attribute", "await", "binary_operator", "boolean_operator", "call", "comparison_operator",
    "concatenated_string", "conditional_expression", "dictionary", "dictionary_comprehension",
    "ellipsis", "expression_list", "false", "float", "generator_expression", "identifier", "integer",
    "lambda", "list", "list_comprehension", "none", "not_operator", "parenthesized_expression", "set",
    "set_comprehension", "string", "subscript", "true", "tuple", "unary_operator", "yield",
];

/// What a mutant has in place of a node.
pub(super) struct Alternative {
    pub change: usize,
    pub text: String,
    pub is_pure: bool,
}

/// By the id of the node.
pub(super) fn of(
    root: Node<'_>,
    text: &str,
    changes: &[(usize, &Change)],
) -> HashMap<usize, Vec<Alternative>> {
    let mut sites = HashMap::<_, Vec<_>>::new();
    for &(number, change) in changes {
        if change.operator == CodeOperator::Decorator {
            let unchanged = Alternative { change: number, text: IDENTITY.into(), is_pure: false };
            if let Some(value) = decorator_at(root, change).and_then(|it| parts(it).pop()) {
                sites.entry(value.1.id()).or_default().push(unchanged);
            }
            continue;
        }
        let Some((host, is_statement)) = host(root, change) else { continue };
        let changed = change.applied_to(host);
        let changed = if is_statement { as_lines(host, text, &changed) } else { Some(changed) };
        if let Some(text) = changed.filter(|_| !scopes::is_changed_by(host, change)) {
            // A larger expression may have side effects that the change has not.
            let is_pure = change.is_pure && host.range() == change.range;
            sites.entry(host.id()).or_default().push(Alternative { change: number, text, is_pure });
        }
    }
    sites
}

fn decorator_at<'a>(root: Node<'a>, change: &Change) -> Option<Node<'a>> {
    let inner = |outer: &Node<'a>| outer.children().into_iter().find(|&it| change.is_in(it));
    std::iter::successors(Some(root), inner).find(|node| node.kind() == "decorator")
}

pub(super) fn parts(node: Node<'_>) -> Vec<(&str, Node<'_>)> {
    let mut parts = node.children_with_fields();
    parts.retain(|(_, part)| part.kind() != "line_continuation");
    parts
}

/// A docstring, or an import from the future.
pub(super) fn must_come_first(statement: Node<'_>, place: usize) -> bool {
    let is_text = |part: &Node<'_>| matches!(part.kind(), "string" | "concatenated_string");
    let is_docstring = || {
        matches!(&statement.children()[..], [only] if is_text(only))
            && statement.parent().is_some_and(|block| {
                block.parent().is_none_or(|owner| owner.kind().ends_with("_definition"))
            })
    };
    statement.kind() == "future_import_statement"
        || (place == 0 && statement.kind() == "expression_statement" && is_docstring())
}

/// Whether nothing may be added inside it. The text of an annotation is part of its meaning.
pub(super) fn is_closed(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "string"
            | "concatenated_string"
            | "type"
            | "type_parameter"
            | "case_pattern"
            | "dotted_name"
    )
}

/// The node to switch, and whether it is a statement.
fn host<'a>(root: Node<'a>, change: &Change) -> Option<(Node<'a>, bool)> {
    let (mut node, mut host, mut is_value, mut nested) = (root, None, true, 0);
    while !is_closed(node) && nested < MAX_NESTED_SITES {
        let inner = parts(node).into_iter().enumerate().find(|&(_, (_, part))| change.is_in(part));
        let Some((place, (field, part))) = inner else { break };
        if matches!(node.kind(), "module" | "block") && part.kind() != "case_clause" {
            if must_come_first(part, place) {
                return None;
            }
            (host, is_value) = (Some((part, true)), true);
            if change.level == Level::Statement && part.range() == change.range {
                break;
            }
        } else {
            is_value = holds_value(node.kind(), field).unwrap_or(is_value);
            if is_value && change.level == Level::Expression && stands_alone(part) {
                (host, nested) = (Some((part, false)), nested + 1);
            }
        }
        node = part;
    }
    host
}

/// Whether a part is evaluated, and not assigned to or a mere name. `None` if it is as its parent.
fn holds_value(parent: &str, field: &str) -> Option<bool> {
    match (parent, field) {
        ("assignment" | "augmented_assignment" | "for_statement" | "for_in_clause", "left")
        | ("delete_statement" | "global_statement" | "nonlocal_statement", _)
        | (_, "name" | "attribute" | "alias" | "parameters") => Some(false),
        ("attribute" | "subscript", _) | (_, "value") => Some(true),
        _ => None,
    }
}

/// Whether brackets around it change nothing. The grammar lets `*`, `as` and `:=` bind too tightly.
fn stands_alone(node: Node<'_>) -> bool {
    let is_loose = |part: &Node<'_>| {
        part.kind() == "as_pattern"
            || (part.kind() == "named_expression" && node.kind() == "conditional_expression")
    };
    VALUES.contains(&node.kind())
        && !node.text().starts_with('*')
        && !node.children().iter().any(is_loose)
}

/// A statement's new text, with [`NEW_LINE`] before each line. `None` if indenting could alter a string.
fn as_lines(statement: Node<'_>, source: &str, changed: &str) -> Option<String> {
    let is_compound = statement.descendants().any(|part| part.kind() == "block");
    if !is_compound || !changed.contains('\n') {
        return Some(format!("{NEW_LINE}{changed}"));
    }
    if ["\"\"\"", "'''", "\\\n", "\\\r"].iter().any(|sign| changed.contains(sign)) {
        return None;
    }
    let indentation = source[..statement.range().start].rsplit(['\n', '\u{feff}']).next()?;
    Some(format!("{NEW_LINE}{indentation}{}", changed.replace('\n', NEW_LINE)))
}
