//! One variable, and the ways of declaring one that languages share.

use super::{Outline, Type};
use crate::syntax::{Node, Role};

/// A local, a parameter, a field or a constant. The outline fills in `found`, `is_captured` and
/// `has_static_use`.
#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub declaration: Node<'a>,
    /// The function or lambda that it is local to.
    pub owner: Option<Node<'a>>,
    pub declared: Type<'a>,
    /// Declared, or else inferred.
    pub found: Type<'a>,
    pub value: Option<Node<'a>>,
    pub is_member: bool,
    pub is_final: bool,
    pub is_static: bool,
    /// Whether a statement has to assign it before it is read.
    pub is_blank: bool,
    /// Whether an inner function uses it.
    pub is_captured: bool,
    /// Whether a member is used where there is no instance of its class.
    pub has_static_use: bool,
}

impl<'a> Variable<'a> {
    /// The one that the `name`, `type` and `value` of `node` describe.
    pub fn at(outline: &Outline<'a>, node: Node<'a>) -> Self {
        Self {
            name: node.name(),
            declaration: node,
            owner: outline.owner_of(node),
            declared: outline.type_named(node.field_text("type")),
            found: Type::default(),
            value: node.field("value"),
            is_member: false,
            is_final: false,
            is_static: false,
            is_blank: false,
            is_captured: false,
            has_static_use: false,
        }
    }

    /// A parameter that is more than its name, since it has a type or a default.
    pub fn parameter(outline: &Outline<'a>, node: Node<'a>) -> Option<Self> {
        // Those of a function's type have no value anywhere.
        outline.ancestors(node).nth(1).filter(|owner| owner.is_function_or_lambda())?;
        let name = node.children().into_iter().find(|child| child.role() == Role::Name)?.text();
        Some(Self { name, ..Self::at(outline, node) })
    }

    /// A member of `this` that an assignment makes, or a bare name of which `declares` says so.
    pub fn assigned(
        outline: &Outline<'a>,
        node: Node<'a>,
        declares: impl FnOnce(&str) -> bool,
    ) -> Option<Self> {
        let (object, name) = node.field("left")?.reference()?;
        if !object.map_or_else(|| declares(name.text()), Node::is_self) {
            return None;
        }
        let plain = Self::at(outline, node);
        let is_member =
            object.is_some() || plain.owner.is_none() && outline.class_of(node).is_some();
        Some(Self { name: name.text(), value: node.field("right"), is_member, ..plain })
    }

    /// A bare name, if it is a parameter, a loop's variable or a part of a pattern.
    pub fn bound(outline: &Outline<'a>, name: Node<'a>) -> Option<Self> {
        let parent = outline.parent(name)?;
        let binds = match outline.field_of(name) {
            "type" | "right" => false,
            "parameter" | "parameters" | "pattern" => true,
            "left" | "name" if parent.role() == Role::Loop => true,
            field => {
                parent.kind().ends_with("parameters")
                    && outline.parent(parent).is_some_and(Node::is_function_or_lambda)
                    || parent.kind().ends_with("_pattern") && field != "condition"
            }
        };
        binds.then(|| Self::at(outline, name))
    }
}
