//! What a function returns: a value of some sort, a promise of one, or an object of closures.

use serde::{Deserialize, Serialize};
use sneakpath_connect::calls::Sort;
use sneakpath_mutate::syntax::Node;

use super::members::{Reader, enclosing, is_function};
use super::sorts::{self, NEVER, defined, union};
use super::types::Reading;
use crate::javascript::driver::declarations::has_keyword;
use crate::javascript::driver::doc_comment::DocComment;

/// How a test must treat a call.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::javascript) struct Manner {
    pub is_async: bool,
    pub is_generator: bool,
    /// Whether a type checker knows that there is a result, and of which type.
    pub is_sure: bool,
    /// Of a constructor, from whose arguments a type checker would infer too narrow ones.
    pub type_arguments: Vec<String>,
}

/// What a factory makes.
pub(super) struct Product<'a> {
    pub name: String,
    /// An object's literal, the body of an interface, or a function.
    pub node: Node<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn result(
        &self,
        function: Node<'a>,
        comment: DocComment<'a>,
        variables: &[(String, Sort)],
    ) -> (Sort, Manner) {
        let mut reading = Reading::new(self.types, variables);
        let annotated = reading.optional(function.field("return_type"));
        let declared = annotated.or_else(|| comment.returns().map(|it| reading.documented(it)));
        let written = function.field("return_type").map(Node::text).or(comment.returns());
        let values = returned_by(function);
        let made = values.iter().filter(|it| it.kind() == "new_expression");
        let made = made.map(|it| it.field_text("constructor")).filter(|it| self.types.is_class(it));
        let sort = match defined(declared.unwrap_or(NEVER)) {
            (sort, _) if sort != NEVER => sort,
            (_, true) => Sort::Void,
            _ if written.is_none() && values.is_empty() && !has_keyword(function, "*") => {
                Sort::Void
            }
            _ => Some(union(made.map(sorts::object))).filter(|it| *it != NEVER).unwrap_or_default(),
        };
        let is_sure = match written {
            Some(text) => sort != Sort::Any && !text.contains('|') || text.ends_with("this"),
            None => {
                matches!(values[..], [only] if ["this", "new_expression"].contains(&only.kind()))
            }
        };
        let promises = |it: &Node<'a>| {
            let callee = it.field("function").or(it.field("constructor")).map_or("", Node::text);
            callee.starts_with("Promise")
                || [".then", ".catch", ".finally"].iter().any(|end| callee.ends_with(end))
                || self.uses.function(callee).is_some_and(|it| has_keyword(it, "async"))
        };
        let is_async = has_keyword(function, "async")
            || written.is_some_and(|it| it.trim_start_matches([':', ' ']).starts_with("Promise"))
            || values.iter().any(promises);
        let is_generator = has_keyword(function, "*") && !is_async;
        (sort, Manner { is_async, is_generator, is_sure, type_arguments: Vec::new() })
    }

    pub(super) fn product(&self, function: Node<'a>, name: &str) -> Option<Product<'a>> {
        let declared = function.field("return_type").and_then(Node::last_child);
        if let Some(name) = declared.map(|it| it.field("name").unwrap_or(it))
            && let Some(node) = self.types.body_of(name).filter(|it| self.has_functions(*it))
        {
            return Some(Product { name: name.text().to_owned(), node });
        }
        let values = returned_by(function).into_iter().map(|it| self.value_of(it, function));
        let node = values.into_iter().find(|it| is_function(*it) || self.has_functions(*it))?;
        let prefixes = ["create", "make", "new", "build"].into_iter();
        let noun = prefixes.filter_map(|it| name.strip_prefix(it)).find(|it| !it.is_empty());
        let mut letters = noun.unwrap_or(name).trim_start_matches('_').chars();
        let name = String::from_iter(letters.next()?.to_uppercase().chain(letters));
        let is_taken = is_function(node) || self.types.is_class(&name);
        Some(Product { name: if is_taken { name + "Result" } else { name }, node })
    }

    fn has_functions(&self, holder: Node<'a>) -> bool {
        ["object", "object_type", "interface_body"].contains(&holder.kind())
            && self
                .parts_of(holder)
                .into_iter()
                .any(|(_, it)| is_function(it) && !has_keyword(it, "get"))
    }

    /// The members of an object, with those that are assigned to it afterwards: where each is
    /// named, and what it holds.
    pub(super) fn parts_of(&self, holder: Node<'a>) -> Vec<(Node<'a>, Node<'a>)> {
        let scope = enclosing(holder, is_function).unwrap_or(holder);
        let variable = holder.parent().filter(|it| it.kind() == "variable_declarator");
        let is_added = |it: &Node<'a>| {
            let object = it.field("left").and_then(|it| it.field("object")).map(Node::text);
            it.kind() == "assignment_expression"
                && object == variable.map(|it| it.field_text("name"))
        };
        let added = variable.iter().flat_map(|_| scope.descendants()).filter(is_added);
        let part = |member: Node<'a>| {
            let typed =
                member.field("type").and_then(Node::last_child).filter(|it| is_function(*it));
            let value = member.field("value").or(member.field("right")).or(typed).unwrap_or(member);
            (member, self.value_of(value, scope))
        };
        holder.children().into_iter().chain(added).map(part).collect()
    }

    /// Sees through a variable of the scope, and through what only wraps a value.
    fn value_of(&self, node: Node<'a>, scope: Node<'a>) -> Node<'a> {
        let inner = match node.kind() {
            "identifier" | "shorthand_property_identifier" => {
                let declares = |it: &Node<'a>| {
                    ["variable_declarator", "function_declaration"].contains(&it.kind())
                        && it.field_text("name") == node.text()
                };
                let declaration = scope.descendants().skip(1).find(declares);
                let held = declaration.map(|it| it.field("value").unwrap_or(it));
                held.filter(|it| it.range().end <= node.range().start || is_function(*it))
            }
            "parenthesized_expression" | "as_expression" | "satisfies_expression" => {
                node.children().first().copied()
            }
            "call_expression" if node.field_text("function") == "Object.freeze" => {
                node.field("arguments").and_then(Node::last_child)
            }
            _ => None,
        };
        inner.map_or(node, |inner| self.value_of(inner, scope))
    }
}

fn returned_by(function: Node<'_>) -> Vec<Node<'_>> {
    let Some(body) = function.field("body") else { return Vec::new() };
    if body.kind() != "statement_block" {
        return vec![body];
    }
    let own = body.descendants().filter(|it| it.kind() == "return_statement");
    own.filter(|it| enclosing(*it, is_function) == Some(function))
        .filter_map(Node::last_child)
        .collect()
}
