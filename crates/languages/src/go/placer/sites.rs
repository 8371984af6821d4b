//! Where a change can be switched.

use std::collections::HashMap;
use std::ops::Range;

use sneakpath_mutate::Change;
use sneakpath_mutate::syntax::{Node, Role};

use super::copies::Span;
use crate::go::scopes::unlabeled;

/// Of all copies at one site. Beyond it, building each mutant alone is likely to cost less.
const MAX_COPIED_BYTES: usize = 256 << 10;

/// What a switch chooses among.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// Whole conditions, by `&&` and `||`.
    Condition,
    Statement,
    /// A declaration has no type to give to its variables without being run. So each copy holds the
    /// rest of its block too.
    Declaration,
    /// Literals of this type, by an index into an array. It is for where no statement can be copied.
    Literal(&'static str),
}

pub(super) struct Site<'a> {
    pub form: Form,
    pub node: Node<'a>,
    pub range: Range<usize>,
    /// Each change, with its text for the whole range.
    pub mutants: Vec<(usize, String)>,
}

impl Site<'_> {
    pub fn opens_scope(&self) -> bool {
        self.form == Form::Declaration
    }
}

/// By the id of the node that each starts with.
pub(super) fn of<'a>(
    root: Node<'a>,
    text: &str,
    changes: &[(usize, &Change)],
) -> HashMap<usize, Site<'a>> {
    let (mut sites, mut spans) = (HashMap::<_, Site<'a>>::new(), HashMap::new());
    for &(number, change) in changes {
        let path = path_to(root, change);
        let is_fixed =
            |it: &Node<'_>| matches!(it.kind(), "const_declaration" | "fallthrough_statement");
        if path.iter().any(is_fixed) {
            continue;
        }
        let copy = host_in(&path).and_then(|(form, at)| {
            let node = path[at];
            if form == Form::Condition {
                return Some((form, node, node.range(), change.applied_to(node)));
            } else if node.range() == change.range {
                return Some((form, node, node.range(), change.replacement.clone()));
            }
            let span =
                spans.entry(node.id()).or_insert_with(|| Span::of(form, &path[..=at])).as_ref()?;
            let copies = sites.get(&node.id()).map_or(0, |site| site.mutants.len()) + 1;
            let is_small = copies * span.range.len() <= MAX_COPIED_BYTES;
            is_small.then(|| (form, node, span.range.clone(), span.with(number, change, text)))
        });
        let Some((form, node, range, text)) = copy.or_else(|| as_literal(&path, change)) else {
            continue;
        };
        let site =
            sites.entry(node.id()).or_insert(Site { form, node, range, mutants: Vec::new() });
        site.mutants.push((number, text));
    }
    sites
}

/// From the root to the smallest node that holds a change.
fn path_to<'a>(root: Node<'a>, change: &Change) -> Vec<Node<'a>> {
    let inner = |outer: &Node<'a>| outer.children().into_iter().find(|&it| change.is_in(it));
    std::iter::successors(Some(root), inner).collect()
}

pub(super) fn is_condition_of(node: Node<'_>, parent: Node<'_>) -> bool {
    match parent.kind() {
        "if_statement" | "for_clause" => parent.field("condition") == Some(node),
        "for_statement" => !matches!(node.kind(), "block" | "for_clause" | "range_clause"),
        _ => false,
    }
}

/// The innermost condition or statement, by its place in the path.
fn host_in(path: &[Node<'_>]) -> Option<(Form, usize)> {
    (1..path.len()).rev().find_map(|at| {
        let (node, parent) = (path[at], path[at - 1]);
        let is_tested_case = matches!(path[..at], [.., switch, case, list]
            if list.kind() == "expression_list"
                && case.kind() == "expression_case"
                && switch.field("value").is_none());
        let declares =
            matches!(unlabeled(node).kind(), "short_var_declaration" | "var_declaration");
        let is_left = matches!(node.role(), Role::Loop | Role::Switch);
        let form = match parent.kind() {
            _ if is_tested_case || is_condition_of(node, parent) => Form::Condition,
            "statement_list" if declares => Form::Declaration,
            "statement_list" => Form::Statement,
            "labeled_statement" if !declares && !is_left && node.kind() != parent.kind() => {
                Form::Statement
            }
            "if_statement" if node.role() == Role::If => Form::Statement,
            _ => return None,
        };
        Some((form, at))
    })
}

/// Only where a variable of the literal's usual type either does the same, or does not compile.
fn as_literal<'a>(
    path: &[Node<'a>],
    change: &Change,
) -> Option<(Form, Node<'a>, Range<usize>, String)> {
    let [.., outer, parent, node] = *path else { return None };
    let kind = match node.kind() {
        _ if node.role() == Role::Text => "string",
        _ if node.role() == Role::Truth => "bool",
        "int_literal" => "int",
        "float_literal" => "float64",
        _ => return None,
    };
    let is_whole_value = match parent.kind() {
        "literal_element" => outer.field("key") != Some(parent),
        "expression_list" => outer.kind() == "var_spec",
        // A conversion checks the range of a constant, and of nothing else.
        "argument_list" => kind == "string",
        _ => false,
    };
    is_whole_value.then(|| (Form::Literal(kind), node, node.range(), change.replacement.clone()))
}
