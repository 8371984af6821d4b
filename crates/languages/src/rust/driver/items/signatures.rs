//! Reads the head of a function, a type or an `impl` block.

use sneakpath_mutate::syntax::Node;

use super::{Block, Function, Item, TypeParameters};
use crate::rust::driver::type_text::words;

pub(super) fn generics(node: Node<'_>) -> Vec<String> {
    let all = node.field("type_parameters").into_iter().flat_map(Node::children);
    let types =
        all.filter(|it| it.kind() == "type_parameter" && it.field("default_type").is_none());
    types.map(|parameter| parameter.field_text("name").to_owned()).collect()
}

pub(super) fn type_parameters(node: Node<'_>) -> TypeParameters {
    let mut declared = TypeParameters::default();
    let lists = node.field("type_parameters").into_iter().chain(node.child("where_clause"));
    for part in lists.flat_map(Node::children) {
        let Some(subject) = part.field("name").or(part.field("left")).map(Node::words) else {
            continue;
        };
        let bounds = part.field("bounds").map(Node::words).unwrap_or_default();
        let bounds = if part.kind() == "const_parameter" { "const" } else { &bounds };
        let has_default = part.field("default_type").or(part.field("value")).is_some();
        match part.kind() {
            "lifetime_parameter" => declared.has_lifetime = true,
            "type_parameter" | "const_parameter" if !has_default => {
                declared.names.push(subject.clone());
            }
            _ => {}
        }
        declared.bounds.push((subject, bounds.trim_start_matches([':', ' ']).to_owned()));
    }
    declared
}

pub(super) fn read_block(node: Node<'_>) -> Block {
    let text = |node: Node<'_>, field| node.field(field).map(Node::words).unwrap_or_default();
    let parts = node.field("body").into_iter().flat_map(Node::children);
    let types = parts.filter(|part| part.kind() == "type_item");
    Block {
        ty: text(node, "type"),
        of_trait: text(node, "trait"),
        declared: type_parameters(node),
        associated: types.map(|it| (text(it, "name"), text(it, "type"))).collect(),
    }
}

pub(super) fn read_function(node: Node<'_>, item: Item) -> Option<Function> {
    let list = node.field("parameters")?;
    let modifiers = node.child("function_modifiers").map_or("", Node::text);
    let receiver = list.child("self_parameter").map(|it| match it.text() {
        text if !text.starts_with('&') => "self",
        text if text.contains("mut ") => "&mut self",
        _ => "&self",
    });
    let parameters = list.children().into_iter().filter_map(|it| it.field("type"));
    let names = list.children().into_iter().filter_map(|it| it.field("pattern"));
    let returns = node.field("return_type").map(Node::words).unwrap_or_default();
    Some(Function {
        signature: format!("{}{}", item.name, list.words()),
        item,
        receiver,
        parameters: parameters.map(Node::words).collect(),
        parameter_names: names.map(|name| name.text().to_owned()).collect(),
        generics: generics(node),
        declared: type_parameters(node),
        is_async: modifiers.contains("async") || words(&returns).any(|it| it.ends_with("Future")),
        is_unsafe: modifiers.contains("unsafe"),
        returns,
        ..Function::default()
    })
}
