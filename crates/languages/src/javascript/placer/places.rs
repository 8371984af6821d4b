//! Where in the syntax a switch can stand.

use sneakpath_mutate::syntax::{Node, UNREAD};
use sneakpath_mutate::{Change, Level, covers};

/// What its parent makes of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// A statement among others.
    Listed,
    /// The one statement of an `if` or a loop.
    Body,
    Value,
    /// A value of which only the truth matters.
    Truth,
    /// One that chooses a branch.
    Condition,
    /// A member that is called gives the call its `this`.
    Callee,
    /// After `new`, where the first brackets would become its arguments.
    Constructor,
    /// Within JSX, where any other expression needs braces.
    Markup,
    /// It cannot be wrapped, as an assignment's target cannot, but what it holds may be.
    Part,
    /// Types and constants, which must stay as they are.
    Fixed,
}

pub(super) fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "function_declaration"
            | "function_expression"
            | "generator_function"
            | "generator_function_declaration"
            | "arrow_function"
            | "method_definition"
    )
}

pub(super) fn has_token(node: Node<'_>, word: &str) -> bool {
    node.tokens().iter().any(|token| token.kind() == word)
}

/// The children of a node, each with its place.
pub(super) fn children(parent: Node<'_>, own: Place) -> Vec<(Node<'_>, Place)> {
    use Place::*;
    // Directives, such as "use strict", count only as the bare first statements.
    let mut is_prologue = matches!(parent.kind(), "program" | "statement_block") && own == Part;
    let truth = if matches!(own, Truth | Condition) { Truth } else { Value };
    let operator = parent.field_text("operator");
    let place = |field: &str, child: Node<'_>| match (parent.kind(), field) {
        ("program" | "statement_block", _) | ("switch_case" | "switch_default", "body") => Listed,
        ("if_statement", "consequence") | ("else_clause", _) => Body,
        ("while_statement" | "do_statement" | "for_statement" | "for_in_statement", "body") => Body,
        ("with_statement", "body") => Body,
        ("for_statement" | "ternary_expression", "condition") => Condition,
        // These brackets belong to the statement.
        ("parenthesized_expression", _) if own == Part => match parent.parent().map(Node::kind) {
            Some("if_statement" | "while_statement" | "do_statement") => Condition,
            Some("switch_statement" | "with_statement") => Value,
            _ => Part,
        },
        ("parenthesized_expression", _) if own == Constructor => Value,
        ("parenthesized_expression", _) if own == Condition => Truth,
        ("member_expression" | "subscript_expression", "object") if own == Constructor => own,
        ("member_expression" | "subscript_expression", "object")
        | ("call_expression", "function")
        | ("non_null_expression", _)
            if is_open_chain(child) =>
        {
            Part
        }
        (
            "parenthesized_expression"
            | "non_null_expression"
            | "as_expression"
            | "satisfies_expression"
            | "type_assertion",
            _,
        ) => {
            if own == Condition {
                Truth
            } else {
                own
            }
        }
        ("expression_statement", _) if own == Condition => Condition,
        ("call_expression", "function") => Callee,
        ("new_expression", "constructor") => Constructor,
        ("jsx_opening_element" | "jsx_closing_element" | "jsx_self_closing_element", "name") => {
            Fixed
        }
        ("jsx_element" | "jsx_attribute", _) if is_same_in_braces(child) => Markup,
        ("unary_expression", _) => match operator {
            "!" => Truth,
            "delete" => Part,
            // The name need not be declared.
            "typeof" if matches!(child.kind(), "identifier" | "parenthesized_expression") => Part,
            _ => Value,
        },
        ("binary_expression", _) if matches!(operator, "&&" | "||") => truth,
        (
            "binary_expression"
            | "ternary_expression"
            | "sequence_expression"
            | "arguments"
            | "array"
            | "spread_element"
            | "computed_property_name"
            | "template_substitution"
            | "jsx_expression"
            | "subscript_expression"
            | "await_expression"
            | "yield_expression"
            | "return_statement"
            | "throw_statement"
            | "expression_statement"
            | "for_statement",
            _,
        )
        | ("member_expression", "object")
        | ("arrow_function", "body")
        | (
            "assignment_expression"
            | "augmented_assignment_expression"
            | "assignment_pattern"
            | "object_assignment_pattern"
            | "for_in_statement",
            "right",
        )
        | (
            "pair"
            | "variable_declarator"
            | "field_definition"
            | "public_field_definition"
            | "required_parameter"
            | "optional_parameter"
            | "switch_case"
            | "export_statement",
            "value",
        ) => Value,
        _ => Part,
    };
    let placed = parent.children_with_fields().into_iter().map(|(field, child)| {
        let is_text = child.kind() == "expression_statement" && child.child("string").is_some();
        is_prologue &= is_text || child.kind() == "hash_bang_line";
        let place = match child.kind() {
            _ if is_prologue => Fixed,
            "ambient_declaration"
            | "enum_declaration"
            | "interface_declaration"
            | "type_alias_declaration"
            | "type_annotation"
            | "type_arguments"
            | "type_parameters"
            | "import_statement"
            | "decorator" => Fixed,
            "statement_block" if is_function(parent) => Part,
            _ => place(field, child),
        };
        (child, place)
    });
    placed.collect()
}

/// An attribute's string has entities and line breaks, and no escapes, unlike any other.
fn is_same_in_braces(part: Node<'_>) -> bool {
    match part.kind() {
        "string" => !part.text().contains(['&', '\\', '\n', '\r', '\t']),
        kind => matches!(kind, "jsx_element" | "jsx_self_closing_element"),
    }
}

/// Whether it has a `?.` that would also skip what follows it.
fn is_open_chain(node: Node<'_>) -> bool {
    let is_link = |node: &Node<'_>| {
        matches!(
            node.kind(),
            "member_expression"
                | "subscript_expression"
                | "call_expression"
                | "non_null_expression"
        )
    };
    std::iter::successors(Some(node), |link| link.children().first().copied())
        .take_while(is_link)
        .any(|link| link.child("optional_chain").is_some() || has_token(link, "?."))
}

pub(super) fn is_expression(node: Node<'_>) -> bool {
    // JSX has that name for its braces.
    node.kind().ends_with("_expression") && node.kind() != "jsx_expression"
        || matches!(
            node.kind(),
            "identifier"
                | "this"
                | "number"
                | "string"
                | "template_string"
                | "regex"
                | "true"
                | "false"
                | "null"
                | "undefined"
                | "array"
                | "object"
                | "arrow_function"
                | "generator_function"
                | "class"
                | "type_assertion"
                | "jsx_element"
                | "jsx_self_closing_element"
        )
}

/// Whether it is done where it stands, unlike a function's declaration.
pub(super) fn is_executed(statement: Node<'_>) -> bool {
    match statement.kind() {
        "lexical_declaration" | "using_declaration" | "variable_declaration" => true,
        "export_statement" => statement.field("declaration").is_some_and(is_executed),
        "empty_statement" => false,
        "expression_statement" => statement.child("internal_module").is_none(),
        kind => kind.ends_with("_statement"),
    }
}

/// TypeScript puts the initialisers of fields after this statement, and has to find it.
pub(super) fn calls_super(statement: Node<'_>) -> bool {
    let call = statement.child("call_expression");
    call.is_some_and(|call| call.field_text("function") == "super")
        || statement.kind() == UNREAD && statement.text().starts_with("super(")
}

/// The names that `var` declares within a node.
pub(super) fn variables(node: Node<'_>) -> impl Iterator<Item = &str> {
    let declared = node.descendants().flat_map(|each| match each.kind() {
        "variable_declaration" => {
            each.children().into_iter().filter_map(|one| one.field("name")).collect()
        }
        "for_in_statement" if has_token(each, "var") => each.fields("left"),
        _ => Vec::new(),
    });
    let names = declared.flat_map(Node::descendants);
    names.filter(|name| name.kind().contains("identifier")).map(Node::text)
}

/// The smallest node around a change that can be switched.
pub(super) fn site_of<'a>(root: Node<'a>, change: &Change, is_typed: bool) -> Option<Node<'a>> {
    let holds = |(node, _): &(Node<'a>, Place)| change.is_in(*node);
    let below = |&(node, place): &(Node<'a>, Place)| children(node, place).into_iter().find(holds);
    let path: Vec<_> = std::iter::successors(Some((root, Place::Part)), below).collect();
    if path.iter().any(|&(_, place)| place == Place::Fixed) {
        return None;
    }
    for (depth, &(node, place)) in path.iter().enumerate().rev() {
        match place {
            // With no semicolon, a statement has the range of its expression.
            _ if change.level == Level::Statement && is_expression(node) => {}
            // Within a switch, it would lose the name that it gets from its place.
            _ if is_function(node) || node.kind() == "class" => return None,
            Place::Listed | Place::Body => {
                let scope = path[..depth].iter().rfind(|&&(outer, _)| is_function(outer));
                let can_switch = (is_executed(node) || node.kind() == "statement_block")
                    && !matches!(
                        node.kind(),
                        "lexical_declaration" | "using_declaration" | "export_statement"
                    )
                    && !(is_typed && calls_super(node))
                    && !declares_for(node, scope.map_or(root, |&(function, _)| function));
                return can_switch.then_some(node);
            }
            Place::Value | Place::Truth | Place::Condition | Place::Markup
                if is_expression(node) =>
            {
                return Some(node);
            }
            Place::Callee
                if matches!(node.kind(), "identifier" | "binary_expression")
                    && node.text() != "eval" =>
            {
                return Some(node);
            }
            _ => {}
        }
    }
    None
}

/// Whether the rest of the scope uses a `var` of the statement, which no switch can undeclare.
fn declares_for(statement: Node<'_>, scope: Node<'_>) -> bool {
    let names: Vec<_> = variables(statement).collect();
    let is_outside = |node: &Node<'_>| !covers(&statement.range(), &node.range());
    !names.is_empty()
        && scope.descendants().filter(is_outside).any(|node| names.contains(&node.text()))
}
