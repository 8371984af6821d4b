//! A switch is no constant expression. This finds, by names alone, where Java needs one.

use std::collections::{HashMap, HashSet};

use sneakpath_mutate::Change;
use sneakpath_mutate::syntax::Node;

use super::{Place, is_loop};

pub(super) struct Constants<'a> {
    /// The file's constant variables, with their initialisers.
    values: HashMap<&'a str, Node<'a>>,
    declared: HashSet<&'a str>,
    /// Those whose uses need them to stay constant.
    pinned: HashSet<&'a str>,
}

/// Whether no probe or switch can stand in it.
pub(super) fn must_be_constant(node: Node<'_>) -> bool {
    matches!(node.kind(), "annotation" | "switch_label" | "annotation_type_element_declaration")
}

fn has_modifier(declaration: Node<'_>, word: &str) -> bool {
    let modifiers = declaration.child("modifiers").map(Node::tokens).unwrap_or_default();
    declaration.kind() == "constant_declaration" || modifiers.iter().any(|own| own.kind() == word)
}

/// Only a constant `int` converts to these without a cast.
fn is_narrow(declaration: Node<'_>) -> bool {
    let element = declaration.field_text("type").trim_end_matches(['[', ']']);
    matches!(element, "byte" | "short" | "char" | "Byte" | "Short" | "Character")
}

fn names(node: Node<'_>) -> impl Iterator<Item = &str> {
    node.descendants().filter(|part| part.kind() == "identifier").map(Node::text)
}

impl<'a> Constants<'a> {
    pub fn of(root: Node<'a>) -> Self {
        let mut own =
            Self { values: HashMap::new(), declared: HashSet::new(), pinned: HashSet::new() };
        let mut pinning = Vec::new();
        for node in root.descendants() {
            let is_simple = node.field("type").is_some_and(|declared| {
                matches!(declared.kind(), "integral_type" | "floating_point_type" | "boolean_type")
                    || declared.text() == "String"
            });
            for declarator in node.fields("declarator") {
                let (name, value) = (declarator.field_text("name"), declarator.field("value"));
                own.declared.insert(name);
                let Some(value) = value.filter(|&value| own.is_constant(value)) else { continue };
                if is_simple && has_modifier(node, "final") {
                    own.values.insert(name, value);
                }
                pinning.extend(is_narrow(node).then_some(declarator));
            }
            let condition = node.field("condition").filter(|_| is_loop(node.kind()));
            pinning.extend(condition.filter(|&condition| own.is_constant(condition)));
            pinning.extend(must_be_constant(node).then_some(node));
            if node.kind().ends_with("_body") {
                pinning.extend(own.declared_too_late(node));
            }
        }
        while let Some(node) = pinning.pop() {
            let fresh = names(node).filter(|name| own.pinned.insert(name));
            pinning.extend(fresh.filter_map(|name| own.values.get(name)));
        }
        own
    }

    /// The static fields that, if they were no constants, could be read before they are set; and
    /// those of an inner class, which older Java allows only as constants.
    fn declared_too_late(&self, body: Node<'a>) -> Vec<Node<'a>> {
        let owner = body.parent().unwrap_or(body);
        let is_top = owner.parent().is_some_and(|above| above.kind() == "program");
        let mut is_late = body.kind() == "enum_body"
            || body.kind() == "class_body" && !is_top && !has_modifier(owner, "static");
        let members = body.child("enum_body_declarations").unwrap_or(body).children();
        let mut late = Vec::new();
        for member in members {
            let declarators = member.fields("declarator");
            let is_static = !declarators.is_empty() && has_modifier(member, "static");
            late.extend(
                declarators
                    .iter()
                    .filter(|_| is_static && is_late)
                    .filter_map(|each| each.field("name")),
            );
            let runs_code = |part: Node<'_>| {
                matches!(part.kind(), "method_invocation" | "object_creation_expression")
            };
            is_late |= member.kind() == "static_initializer"
                || is_static && member.descendants().any(runs_code);
        }
        late
    }

    /// A name that the file does not declare is taken for a constant if it is written like one.
    fn is_name(&self, name: &str) -> bool {
        self.values.contains_key(name)
            || !self.declared.contains(name)
                && name.starts_with(char::is_uppercase)
                && !name.contains(char::is_lowercase)
    }

    pub fn is_constant(&self, node: Node<'_>) -> bool {
        self.is_constant_apart_from(node, None)
    }

    fn is_constant_apart_from(&self, node: Node<'_>, hole: Option<Node<'_>>) -> bool {
        let mut pending = vec![node];
        while let Some(part) = pending.pop() {
            match part.kind() {
                _ if hole.is_some_and(|hole| hole.id() == part.id()) => {}
                "binary_expression"
                | "unary_expression"
                | "ternary_expression"
                | "parenthesized_expression"
                | "array_initializer" => pending.extend(part.children()),
                "cast_expression" => pending.extend(part.field("value")),
                "field_access" => pending.extend(part.field("field")),
                "identifier" if self.is_name(part.text()) => {}
                "true" | "false" => {}
                kind if kind.ends_with("_literal") && kind != "null_literal" => {}
                _ => return false,
            }
        }
        true
    }

    /// Whether a switch for the change leaves every needed constant, and the mutant makes no new one.
    pub fn allow(&self, place: Place<'_, '_>, change: &Change) -> bool {
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let becomes_constant = change.replacement.split(|letter| !is_word(letter)).all(|word| {
            matches!(word, "" | "true" | "false")
                || word.starts_with(|letter: char| letter.is_ascii_digit())
                || self.is_name(word)
        });
        place.outwards().all(|Place { node, above }| {
            let around = Place { node, above };
            if is_loop(around.parent_kind()) && around.is_field("condition") {
                // The compiler's idea of what a loop reaches depends on it.
                let hole = becomes_constant.then_some(place.node);
                return !self.is_constant_apart_from(node, hole);
            }
            let is_pinned = node.kind() == "variable_declarator"
                && self.pinned.contains(node.field_text("name"))
                && node.field("value").is_some_and(|value| self.is_constant(value));
            !is_pinned
        })
    }
}
