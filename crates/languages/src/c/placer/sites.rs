//! Where each change is switched. A conditional expression is no lvalue, and a macro sees the text
//! of its arguments, so some changes are switched at the expression or statement around them.

use std::collections::HashSet;

use indexmap::IndexMap;
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, Level};

use super::{is_bound, is_condition, is_constant, is_openmp};

/// What becomes of a site's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Statement,
    Discarded,
    Truth,
    /// To a type that does not depend on it: it is assigned, passed or returned.
    Converted,
    Operand,
}

pub(super) struct SwitchedNode<'a> {
    pub node: Node<'a>,
    pub usage: Use,
    pub tracks_infection: bool,
    /// Each change, with the text that it makes of `node`.
    pub variants: Vec<(usize, String)>,
}

/// The macros with parameters that a file defines.
pub(super) struct Macros<'a>(HashSet<&'a str>);

impl<'a> Macros<'a> {
    pub fn of(root: Node<'a>) -> Self {
        let definitions = root.descendants().filter(|it| it.kind() == "preproc_function_def");
        Self(definitions.map(|it| it.field_text("name")).collect())
    }

    /// Whether the node may use its operands' text or type, and not just their values. A macro from
    /// a header is known only by its capitals.
    pub fn hides_operands(&self, node: Node<'_>) -> bool {
        match node.kind() {
            "call_expression" => {
                let name = node.field_text("function");
                self.0.contains(name)
                    || !name.contains(char::is_lowercase)
                    || ["va_", "__builtin_", "typeof", "__typeof"]
                        .iter()
                        .any(|it| name.starts_with(it))
            }
            kind => matches!(
                kind,
                "sizeof_expression"
                    | "alignof_expression"
                    | "offsetof_expression"
                    | "generic_expression"
                    | "gnu_asm_expression"
                    | "concatenated_string"
            ),
        }
    }
}

/// One step on the way down from the root.
#[derive(Clone, Copy)]
struct Step<'a> {
    node: Node<'a>,
    field: &'a str,
    previous: Option<Node<'a>>,
}

/// The outer ones first.
pub(super) fn of<'a>(
    root: Node<'a>,
    macros: &Macros<'_>,
    changes: &[(usize, &Change)],
) -> Vec<SwitchedNode<'a>> {
    let mut sites = IndexMap::<_, SwitchedNode<'a>>::new();
    for &(number, change) in changes {
        let Some(mut path) = path_to(root, change) else { continue };
        let depth = path.len();
        rise(&mut path, macros);
        if !can_switch(&path, path.len() < depth) {
            continue;
        }
        let (node, usage) = (path[path.len() - 1].node, usage(&path));
        let tracks_infection = change.is_pure
            && node.range() == change.range
            && !matches!(usage, Use::Statement | Use::Discarded)
            && !has_object_literal(node);
        let site = SwitchedNode { node, usage, tracks_infection, variants: Vec::new() };
        let site = sites.entry((path.len(), node.id(), tracks_infection)).or_insert(site);
        site.variants.push((number, change.applied_to(node)));
    }
    sites.sort_by(|one, _, other, _| (one.0, one.2).cmp(&(other.0, other.2)));
    sites.into_values().collect()
}

/// From the root to the changed node, unless that is in a constant.
fn path_to<'a>(root: Node<'a>, change: &Change) -> Option<Vec<Step<'a>>> {
    let mut path = vec![Step { node: root, field: "", previous: None }];
    loop {
        let parent = path[path.len() - 1].node;
        let is_statement = parent.kind().ends_with("_statement");
        if path.len() > 1 && parent.range() == change.range {
            return (is_statement == (change.level == Level::Statement)).then_some(path);
        }
        let children = parent.children_with_fields();
        let at = children.iter().position(|&(_, child)| change.is_in(child))?;
        let ((field, node), previous) = (children[at], at.checked_sub(1).map(|at| children[at].1));
        if is_constant(parent, field, node) {
            return None;
        }
        path.push(Step { node, field, previous });
    }
}

/// Shortens the path to the nearest node that a conditional can stand for.
fn rise(path: &mut Vec<Step<'_>>, macros: &Macros<'_>) {
    if let Some(outermost) = path.iter().position(|step| macros.hides_operands(step.node)) {
        path.truncate(outermost + 1);
    }
    loop {
        let (at, parent, field) = context(path);
        let operator = parent.field_text("operator");
        let needs_more_than_a_value = match (parent.kind(), field) {
            ("assignment_expression", "left") | ("call_expression", "function") => true,
            // A macro may be a statement.
            ("update_expression" | "expression_statement", _) => true,
            ("pointer_expression", _) => operator == "&",
            ("field_expression", _) => operator == "." || field == "field",
            _ => false,
        };
        if !needs_more_than_a_value {
            break;
        }
        path.truncate(at + 1);
    }
}

/// The nearest node above the last that is no pair of brackets, with its place in the path and the
/// field that leads on from it.
fn context<'a>(path: &[Step<'a>]) -> (usize, Node<'a>, &'a str) {
    let above = &path[..path.len() - 1];
    let at = above.iter().rposition(|it| it.node.kind() != "parenthesized_expression").unwrap_or(0);
    (at, path[at].node, path[at + 1].field)
}

fn can_switch(path: &[Step<'_>], has_risen: bool) -> bool {
    let Some(body) = path.iter().rposition(|step| step.node.kind() == "compound_statement") else {
        return false;
    };
    let ((_, parent, _), Step { node, previous, .. }) = (context(path), path[path.len() - 1]);
    let is_in_doubt = |step: &Step<'_>| step.node.kind() == "ERROR" || is_openmp(step.previous);
    if node.has_error()
        || path[body + 1..].iter().any(is_in_doubt)
        || !path.iter().any(|step| step.node.kind() == "function_definition")
    {
        return false;
    }
    let has = |kind| node.descendants().any(|it| it.kind() == kind);
    if node.kind().ends_with("_statement") {
        // A jump to a label in it would pass the switch, and `({ ... })` has its last statement's value.
        return !(has("labeled_statement")
            || has("case_statement") && !has("switch_statement")
            || matches!(node.kind(), "case_statement")
            || matches!(parent.kind(), "function_definition" | "attributed_statement")
            || path[body - 1].node.kind() == "parenthesized_expression"
            || node.kind() == "expression_statement" && has_object_literal(node)
            || is_bound(previous, node));
    }
    let may_fill_an_array = matches!(parent.kind(), "initializer_list" | "initializer_pair")
        || parent.kind() == "init_declarator" && parent.field_text("declarator").ends_with(']');
    let is_text = matches!(node.kind(), "string_literal" | "concatenated_string");
    let is_value = node.kind() != "initializer_list" && !(is_text && may_fill_an_array);
    is_value && !(has_risen && has("compound_statement"))
}

/// A compound literal that is pointed to lives only until the end of its block.
fn has_object_literal(node: Node<'_>) -> bool {
    node.descendants().any(|it| it.kind() == "compound_literal_expression")
        && node.text().contains(['&', '['])
}

fn usage(path: &[Step<'_>]) -> Use {
    let (_, parent, field) = context(path);
    match (parent.kind(), field, parent.field_text("operator")) {
        _ if path[path.len() - 1].node.kind().ends_with("_statement") => Use::Statement,
        _ if is_condition(parent, field) => Use::Truth,
        ("binary_expression", _, "&&" | "||") | ("unary_expression", _, "!") => Use::Truth,
        ("for_statement", ..) | ("comma_expression", "left", _) => Use::Discarded,
        ("assignment_expression", _, "=") | ("subscript_expression", "index", _) => Use::Converted,
        (
            "return_statement" | "init_declarator" | "argument_list" | "initializer_list"
            | "initializer_pair" | "cast_expression",
            ..,
        ) => Use::Converted,
        _ => Use::Operand,
    }
}
