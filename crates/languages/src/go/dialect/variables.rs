//! The variable that a name declares. One declaration may have several, so each is found by its name.

use sneakpath_mutate::dialect::{Outline, Type, Variable};
use sneakpath_mutate::syntax::{Node, Role};

use super::types;
use crate::go::scopes::{has_token, listed, names_in, redeclared};

pub(super) fn declared_by<'a>(outline: &Outline<'a>, name: Node<'a>) -> Option<Variable<'a>> {
    if !matches!(name.kind(), "identifier" | "field_identifier") || name.text() == "_" {
        return None;
    }
    let parent = outline.parent(name)?;
    let plain = |declaration: Node<'a>| Variable {
        declaration,
        declared: types::named(outline, name, declaration.field_text("type")),
        ..Variable::at(outline, name)
    };
    let untyped = |declaration| Variable { declaration, ..Variable::at(outline, name) };
    let is_named = outline.field_of(name) == "name";
    match parent.kind() {
        "field_declaration" if is_named => Some(Variable { is_member: true, ..plain(parent) }),
        "parameter_declaration" | "variadic_parameter_declaration" if is_named => {
            // Those of a function's type have no value anywhere.
            let function = outline.ancestors(parent).nth(1)?;
            function.field("body")?;
            Some(if has_token(parent, "...") { untyped(parent) } else { plain(parent) })
        }
        "const_spec" | "var_spec" if is_named => {
            let variable = Variable { is_final: parent.kind() == "const_spec", ..plain(parent) };
            Some(with_value(outline, variable, name, &names_in(parent), &listed(parent, "value")))
        }
        "expression_list" => {
            let statement = outline.parent(parent)?;
            match (outline.field_of(parent), statement.kind()) {
                // Its scope starts after the value, which may have the same name.
                ("alias", _) => Some(untyped(statement.field("value")?)),
                ("left", "short_var_declaration") if !is_known(outline, statement, name) => {
                    let (names, values) = (parent.children(), listed(statement, "right"));
                    Some(with_value(outline, untyped(statement), name, &names, &values))
                }
                ("left", "range_clause" | "receive_statement") if has_token(statement, ":=") => {
                    Some(untyped(statement))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether `:=` only assigns to the name.
fn is_known<'a>(outline: &Outline<'a>, statement: Node<'a>, name: Node<'a>) -> bool {
    let list = outline.ancestors(statement).find(|outer| outer.kind() != "labeled_statement");
    let list =
        list.filter(|it| it.kind() == "statement_list" && listed(statement, "left").len() > 1);
    list.is_some_and(|list| redeclared(list).iter().any(|&(_, again)| again == name))
}

fn with_value<'a>(
    outline: &Outline<'a>,
    variable: Variable<'a>,
    name: Node<'a>,
    names: &[Node<'a>],
    values: &[Node<'a>],
) -> Variable<'a> {
    let place = names.iter().position(|&it| it == name).filter(|_| names.len() == values.len());
    let value = place.map(|place| values[place]);
    // A constant stays untyped.
    let of_literal = match value.filter(|_| !variable.is_final) {
        Some(value) if value.kind() == "int_literal" => "int",
        Some(value) if value.kind() == "float_literal" => "float64",
        Some(value) if value.role() == Role::Text => "string",
        Some(value) if value.role() == Role::Truth => "bool",
        _ => "",
    };
    let is_declared = variable.declared != Type::default();
    let declared = if is_declared { variable.declared } else { outline.type_named(of_literal) };
    Variable { value, declared, ..variable }
}
