//! Where a change can be switched.
//!
//! A `match` makes a value of a place, ends its temporaries, and is no constant. Where that would
//! change the meaning, the switch goes around a larger expression.

use std::collections::HashMap;

use sneakpath_mutate::Change;
use sneakpath_mutate::syntax::Node;

pub(super) struct Switch {
    pub tracks_infection: bool,
    /// Each change, with its text for the whole node.
    pub mutants: Vec<(usize, String)>,
}

/// By the id of their node, the outermost first.
pub(super) fn of(root: Node<'_>, changes: &[(usize, &Change)]) -> HashMap<usize, Vec<Switch>> {
    let mut sites = HashMap::<_, Vec<Switch>>::new();
    for &(number, change) in changes {
        let Some(node) = holder(root, change) else { continue };
        let (range, mutant) = (node.range(), (number, change.applied_to(node)));
        let acts = |part: Node<'_>| {
            ["call_", "macro_", "assignment_", "compound_", "reference_", "block", "let_"]
                .iter()
                .any(|start| part.kind().starts_with(start))
        };
        let tracks_infection = change.is_pure
            && node.kind() != "expression_statement"
            && !is_block_like(node)
            && (range == change.range || !node.descendants().any(acts));
        let here = sites.entry(node.id()).or_default();
        match here.iter_mut().find(|site| site.tracks_infection == tracks_infection) {
            Some(site) => site.mutants.push(mutant),
            None => here.push(Switch { tracks_infection, mutants: vec![mutant] }),
        }
        here.sort_by_key(|site| site.tracks_infection);
    }
    sites
}

/// Whether the compiler works out this part of `parent`, or it is no code.
pub(super) fn is_fixed(parent: Node<'_>, field: &str) -> bool {
    let kind = parent.kind();
    kind.ends_with("_item")
        || kind.ends_with("_type")
        || matches!(kind, "const_block" | "type_arguments" | "macro_definition")
        || matches!(field, "length" | "type" | "return_type")
        || (field == "pattern" && kind != "match_arm")
        || (kind == "match_pattern" && field != "condition")
}

pub(super) fn is_block_like(node: Node<'_>) -> bool {
    let starts = ["if_", "match_", "while_", "for_", "loop_", "unsafe_", "block"];
    starts.iter().any(|start| node.kind().starts_with(start))
        || (node.kind() == "macro_invocation" && node.text().ends_with('}'))
}

/// The smallest node around a change that a switch can stand for.
fn holder<'a>(root: Node<'a>, change: &Change) -> Option<Node<'a>> {
    let holds = |&(_, node): &(&str, Node<'_>)| change.is_in(node);
    let mut path = vec![("", root)];
    while let Some(step) = path.last()?.1.children_with_fields().into_iter().find(holds) {
        path.push(step);
    }
    // A statement without a semicolon has the range of its expression.
    if let Some(whole) = path
        .iter()
        .position(|(_, node)| node.kind() == "expression_statement" && node.range() == change.range)
    {
        path.truncate(whole + 1);
    }
    if let Some(tokens) = path.iter().position(|(_, node)| node.kind() == "token_tree") {
        path.truncate(tokens);
    }
    loop {
        let (field, node) = path.pop()?;
        let &(_, parent) = path.last()?;
        if node.kind() == "let_declaration" || is_fixed(parent, field) {
            return None;
        }
        if node.kind() == "expression_statement" || can_stand(node, field, &path) {
            return Some(node);
        }
    }
}

/// `above` leads from the root to the node's parent.
fn can_stand(node: Node<'_>, field: &str, above: &[(&str, Node<'_>)]) -> bool {
    let (kind, parent) = (node.kind(), above[above.len() - 1].1);
    let is_expression = kind.ends_with("_expression")
        || kind.ends_with("_literal")
        || matches!(kind, "identifier" | "scoped_identifier" | "self" | "macro_invocation");
    let is_name = matches!(field, "function" | "field" | "name" | "path" | "macro")
        || matches!(parent.kind(), "shorthand_field_initializer" | "label" | "closure_parameters");
    if !is_expression || is_name || parent.kind() == "parenthesized_expression" {
        return false;
    }
    if is_constant(node) {
        // A cast or a sign decides the type of a literal, and a borrowed constant lives for ever.
        let mut constants = above.iter().rev().take_while(|(_, outer)| is_constant(*outer));
        return !(matches!(parent.kind(), "type_cast_expression" | "unary_expression")
            || constants.any(|(_, outer)| outer.kind() == "reference_expression")
            || is_place(node) && needs_place(parent, field));
    }
    // What a call returns may borrow from a temporary, for the next call of a chain.
    let is_link = kind == "call_expression" && parent.kind() == "field_expression";
    !(is_link || (is_place(node) && needs_place(parent, field)))
}

fn is_constant(node: Node<'_>) -> bool {
    let starts = ["array_", "tuple_", "unary_", "binary_", "parenthesized_", "reference_"];
    let all = |nodes: Vec<Node<'_>>| nodes.into_iter().all(is_constant);
    match node.kind() {
        "identifier" => node.text().starts_with(char::is_uppercase),
        "scoped_identifier" => true,
        "type_cast_expression" | "field_initializer" => all(node.fields("value")),
        "struct_expression" => all(node.fields("body")),
        "arguments" | "field_initializer_list" => all(node.children()),
        // Of calls, only a tuple's constructor is constant.
        "call_expression" => {
            let name = node.field_text("function").rsplit("::").next().unwrap_or_default();
            name.starts_with(char::is_uppercase) && all(node.children())
        }
        kind if kind.ends_with("_literal") => true,
        kind => starts.iter().any(|start| kind.starts_with(start)) && all(node.children()),
    }
}

fn is_place(node: Node<'_>) -> bool {
    match node.kind() {
        "parenthesized_expression" => node.children().into_iter().any(is_place),
        "unary_expression" => node.text().starts_with('*'),
        "identifier" | "scoped_identifier" | "self" => true,
        kind => matches!(kind, "field_expression" | "index_expression"),
    }
}

/// Whether `parent` may borrow or write to its part, and not just take its value.
fn needs_place(parent: Node<'_>, field: &str) -> bool {
    match parent.kind() {
        "assignment_expression" | "compound_assignment_expr" => field == "left",
        "binary_expression" => {
            ["==", "!=", "<", "<=", ">", ">="].contains(&parent.field_text("operator"))
        }
        "let_declaration" => {
            parent.field("pattern").is_none_or(|pattern| pattern.kind() != "identifier")
        }
        "unary_expression" => parent.text().starts_with('*'),
        "field_expression" | "index_expression" | "reference_expression" => true,
        "match_expression" | "let_condition" | "base_field_initializer" => true,
        _ => false,
    }
}
