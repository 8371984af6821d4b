//! What Python decides as it compiles a function, so that no switch can change it: whether the
//! function is a generator, and which names are its own.

use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, covers};

#[rustfmt::skip]
const BUILTINS: &[&str] = &[
    "abs", "aiter", "all", "anext", "any", "ascii", "bin", "bool", "breakpoint", "bytearray", "bytes",
    "callable", "chr", "classmethod", "compile", "complex", "copyright", "credits", "delattr", "dict",
    "dir", "divmod", "enumerate", "eval", "exec", "exit", "filter", "float", "format", "frozenset",
    "getattr", "globals", "hasattr", "hash", "help", "hex", "id", "input", "int", "isinstance",
    "issubclass", "iter", "len", "license", "list", "locals", "map", "max", "memoryview", "min",
    "next", "object", "oct", "open", "ord", "pow", "print", "property", "quit", "range", "repr",
    "reversed", "round", "set", "setattr", "slice", "sorted", "staticmethod", "str", "sum", "super",
    "tuple", "type", "vars", "zip",
];

fn is_scope(node: Node<'_>) -> bool {
    matches!(node.kind(), "module" | "function_definition" | "class_definition" | "lambda")
}

/// From the innermost.
pub(super) fn around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), |node| node.parent()).filter(|&node| is_scope(node))
}

/// The nodes from `first` down, without entering a scope.
fn own_nodes(first: Vec<Node<'_>>) -> Vec<Node<'_>> {
    let (mut found, mut waiting) = (Vec::new(), first);
    while let Some(node) = waiting.pop() {
        found.push(node);
        if !is_scope(node) {
            waiting.extend(node.children());
        }
    }
    found
}

/// The names that a node itself binds or declares.
fn bound_by(node: Node<'_>) -> Vec<&str> {
    let mut waiting = match node.kind() {
        "assignment" | "augmented_assignment" | "for_statement" => node.fields("left"),
        "function_definition" | "class_definition" | "named_expression" => node.fields("name"),
        "import_statement" | "import_from_statement" => node.fields("name"),
        "as_pattern_target" | "parameters" | "global_statement" | "nonlocal_statement" => {
            node.children()
        }
        _ => Vec::new(),
    };
    let mut names = Vec::new();
    while let Some(target) = waiting.pop() {
        match target.kind() {
            "identifier" => names.push(target.text()),
            "attribute" | "subscript" | "type" => {}
            "aliased_import" => waiting.extend(target.field("alias")),
            "dotted_name" | "default_parameter" | "typed_default_parameter" => {
                waiting.extend(target.children().first())
            }
            _ => waiting.extend(target.children()),
        }
    }
    names
}

/// Whether a change within `host` alters how the scope around it compiles.
pub(super) fn is_changed_by(host: Node<'_>, change: &Change) -> bool {
    let is_changed = |node: &Node<'_>| covers(&change.range, &node.range());
    let stays = |word: &str| {
        let is_gap = |sign: char| !sign.is_alphanumeric() && sign != '_';
        change.replacement.split(is_gap).any(|other| other == word)
    };
    let inner = own_nodes(vec![host]);
    // A second declaration would come after the first one's uses.
    if inner.iter().any(|node| matches!(node.kind(), "global_statement" | "nonlocal_statement")) {
        return true;
    }
    let gone: Vec<_> = inner.into_iter().filter(is_changed).collect();
    let loses_yield = gone.iter().any(|node| node.kind() == "yield") && !stays("yield");
    let lost: Vec<_> = gone.into_iter().flat_map(bound_by).filter(|name| !stays(name)).collect();
    if !loses_yield && lost.is_empty() {
        return false;
    }
    let is_function = |scope: &Node<'_>| matches!(scope.kind(), "function_definition" | "lambda");
    let Some(function) = around(host).next().filter(is_function) else { return false };
    let mut left = own_nodes(function.children());
    left.retain(|node| !is_changed(node));
    let binds = |nodes: &[Node<'_>], name| nodes.iter().any(|&node| bound_by(node).contains(&name));
    // With no other meaning, a name that is not bound is a `NameError` either way.
    let has_other_meaning = |name| {
        let mut outer = around(function).filter(|scope| scope.kind() != "class_definition");
        let is_shared =
            |node: Node<'_>| node.kind() == "nonlocal_statement" && bound_by(node).contains(&name);
        BUILTINS.contains(&name)
            || function.descendants().any(is_shared)
            || outer.any(|scope| binds(&own_nodes(scope.children()), name))
    };
    (loses_yield && left.iter().all(|node| node.kind() != "yield"))
        || lost.into_iter().any(|name| !binds(&left, name) && has_other_meaning(name))
}
