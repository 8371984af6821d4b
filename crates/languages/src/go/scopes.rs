//! Which names a statement or a signature declares.

use std::collections::HashSet;

use sneakpath_mutate::syntax::Node;

/// The names in the `name` field of a parameter or of a specification.
pub(super) fn names_in(declaration: Node<'_>) -> Vec<Node<'_>> {
    let mut names = declaration.fields("name");
    names.retain(|name| name.kind().ends_with("identifier"));
    names
}

/// The children of the list in that field.
pub(super) fn listed<'a>(node: Node<'a>, field: &str) -> Vec<Node<'a>> {
    node.field(field).map(Node::children).unwrap_or_default()
}

pub(super) fn has_token(node: Node<'_>, token: &str) -> bool {
    node.tokens().iter().any(|it| it.kind() == token)
}

/// Those of a block, or of a case.
pub(super) fn statements_of(holder: Node<'_>) -> Vec<Node<'_>> {
    holder.child("statement_list").map(Node::children).unwrap_or_default()
}

pub(super) fn unlabeled(mut statement: Node<'_>) -> Node<'_> {
    while let ("labeled_statement", [_, inner]) = (statement.kind(), &statement.children()[..]) {
        statement = *inner;
    }
    statement
}

/// The names before `:=` in a list of statements that are only assigned, since the same block has
/// declared them already. Each comes with its statement.
pub(super) fn redeclared(list: Node<'_>) -> Vec<(Node<'_>, Node<'_>)> {
    let mut known = HashSet::<&str>::from_iter(given_to(list).into_iter().map(Node::text));
    let mut again = Vec::new();
    for statement in list.children().into_iter().map(unlabeled) {
        match statement.kind() {
            "short_var_declaration" => {
                let names = listed(statement, "left").into_iter().filter(|it| it.text() != "_");
                again.extend(names.filter(|it| !known.insert(it.text())).map(|it| (statement, it)));
            }
            "var_declaration" => {
                let holder = statement.child("var_spec_list").unwrap_or(statement);
                known.extend(holder.children().into_iter().flat_map(names_in).map(Node::text));
            }
            _ => {}
        }
    }
    again
}

/// What is declared in the block of a list before its first statement.
fn given_to(list: Node<'_>) -> Vec<Node<'_>> {
    let Some((holder, Some(outer))) = list.parent().map(|it| (it, it.parent())) else {
        return Vec::new();
    };
    match holder.field("communication") {
        Some(receipt) if has_token(receipt, ":=") => listed(receipt, "left"),
        _ if outer.kind() == "type_switch_statement" => listed(outer, "alias"),
        _ => {
            let lists = ["receiver", "parameters", "result"].map(|field| outer.field(field));
            let lists = lists.into_iter().flatten().filter(|it| it.kind() == "parameter_list");
            lists.flat_map(Node::children).flat_map(names_in).collect()
        }
    }
}
