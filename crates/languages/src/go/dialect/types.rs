//! The types of expressions, as far as one file tells them.
//!
//! [`Sort::Other`] is for the types that have `nil`. A struct, and a type from another file, has
//! only a name. A pointer has the name of what it points to.

use sneakpath_mutate::dialect::{Outline, Sort, Type};
use sneakpath_mutate::syntax::{Node, Role};

use super::file_of;
use crate::go::scopes::{has_token, listed, names_in};

/// How many definitions of one type by another are followed, since broken code may have a circle.
const MAX_DEFINITIONS: usize = 8;

pub(super) fn sort_of(name: &str) -> Sort {
    let first_word = name.split(|it: char| !it.is_alphanumeric() && it != '_').next();
    match name.strip_prefix('u').unwrap_or(name) {
        "int" | "int8" | "int16" | "int32" | "int64" | "intptr" => Sort::Integer,
        _ if matches!(name, "byte" | "rune" | "time.Duration") => Sort::Integer,
        _ if matches!(name, "float32" | "float64") => Sort::Real,
        _ if matches!(name, "error" | "any") || name.starts_with(['*', '<']) => Sort::Other,
        _ if name.starts_with("[]") => Sort::Other,
        _ if matches!(first_word, Some("map" | "chan" | "func" | "interface")) => Sort::Other,
        _ => Sort::Unknown,
    }
}

/// `List`, of `*List[T]`.
pub(super) fn base_of(name: &str) -> &str {
    name.trim_start_matches('*').split('[').next().unwrap_or_default()
}

/// What declares a name, if it is of one of these kinds and `place` can see it.
fn declaration_of<'a>(
    outline: &Outline<'a>,
    place: Node<'a>,
    name: &str,
    kinds: &[&str],
) -> Option<Node<'a>> {
    let mentions = outline.mentions(name, file_of(outline, place)).iter();
    let declarations = mentions.filter(|&&it| outline.field_of(it) == "name");
    declarations.filter_map(|&it| outline.parent(it)).find(|&declaration| {
        let is_in_sight = |owner| outline.ancestors(place).any(|outer| outer == owner);
        kinds.contains(&declaration.kind()) && outline.owner_of(declaration).is_none_or(is_in_sight)
    })
}

/// The text of the type that a name is defined as in this file, or else the name.
pub(super) fn underlying<'a>(outline: &Outline<'a>, place: Node<'a>, mut name: &'a str) -> &'a str {
    for _ in 0..MAX_DEFINITIONS {
        match declaration_of(outline, place, name, &["type_spec", "type_alias"]) {
            Some(definition) => name = definition.field_text("type"),
            None => break,
        }
    }
    name
}

/// The type that is written so at `place`.
pub(super) fn named<'a>(outline: &Outline<'a>, place: Node<'a>, name: &'a str) -> Type<'a> {
    match name.starts_with('*') {
        true => Type { sort: Sort::Other, name: base_of(name) },
        false => Type { name, ..outline.type_named(underlying(outline, place, name)) },
    }
}

/// `None` where the rule of all languages holds.
pub(super) fn of<'a>(outline: &Outline<'a>, node: Node<'a>) -> Option<Type<'a>> {
    let part = |field| node.field(field).map(|it| outline.type_of(it)).unwrap_or_default();
    Some(match node.kind() {
        "iota" | "rune_literal" => Sort::Integer.into(),
        "nil" => Sort::Other.into(),
        "expression_list" => match node.children()[..] {
            [only] => outline.type_of(only),
            _ => Type::default(),
        },
        "composite_literal" | "type_conversion_expression" | "type_assertion_expression" => {
            named(outline, node, node.field_text("type"))
        }
        "call_expression" => returned_by(outline, node).unwrap_or_default(),
        "slice_expression" => part("operand"),
        "index_expression" => element_of(outline, node, part("operand")),
        "unary_expression" => match node.operator() {
            "-" | "+" | "^" => part("operand"),
            "&" => Type { sort: Sort::Other, name: base_of(part("operand").name) },
            _ => return None,
        },
        "binary_expression" => match node.operator() {
            "<<" | ">>" => Type { sort: Sort::Integer, ..part("left") },
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "&^" => {
                joined(part("left"), part("right"))
            }
            _ => return None,
        },
        "selector_expression" if is_unit_of_time(node) => outline.type_named("time.Duration"),
        "identifier" => of_loop_variable(outline, node)?,
        _ => return None,
    })
}

fn is_unit_of_time(selector: Node<'_>) -> bool {
    let units = ["Nanosecond", "Microsecond", "Millisecond", "Second", "Minute", "Hour"];
    selector.field_text("operand") == "time" && units.contains(&selector.field_text("field"))
}

/// An untyped constant takes the type of the other operand.
fn joined<'a>(left: Type<'a>, right: Type<'a>) -> Type<'a> {
    let rank =
        |it: &Type<'_>| (it.sort != Sort::Unknown, !it.name.is_empty(), it.sort == Sort::Real);
    std::cmp::max_by_key(left, right, rank)
}

pub(super) fn element_of<'a>(
    outline: &Outline<'a>,
    place: Node<'a>,
    collection: Type<'a>,
) -> Type<'a> {
    let name = underlying(outline, place, collection.name);
    match name.split_once(']') {
        _ if collection.sort == Sort::Text => outline.type_named("byte"),
        Some((_, element)) if name.starts_with('[') || name.starts_with("map[") => {
            named(outline, place, element)
        }
        _ => Type::default(),
    }
}

fn of_loop_variable<'a>(outline: &Outline<'a>, name: Node<'a>) -> Option<Type<'a>> {
    let clause =
        Some(outline.variable(name)?.declaration).filter(|it| it.kind() == "range_clause")?;
    let collection = outline.type_of(clause.field("right")?);
    let is_first = listed(clause, "left").first()?.text() == name.text();
    let is_sequence = underlying(outline, name, collection.name).starts_with('[');
    Some(match collection.sort {
        Sort::Text => outline.type_named(if is_first { "int" } else { "rune" }),
        Sort::Integer => collection,
        _ if is_first => outline.type_named(if is_sequence { "int" } else { "" }),
        _ => element_of(outline, name, collection),
    })
}

/// The type of each parameter or result in that field of a function.
fn signature<'a>(function: Node<'a>, field: &str) -> Vec<&'a str> {
    let each = |it: Node<'a>| std::iter::repeat_n(it.field_text("type"), names_in(it).len().max(1));
    match function.field(field) {
        Some(list) if list.kind() == "parameter_list" => {
            list.children().into_iter().flat_map(each).collect()
        }
        only => Vec::from_iter(only.map(Node::text)),
    }
}

/// The function or method of this file that is called.
fn callee_of<'a>(outline: &Outline<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let callee = call.field("function")?;
    let Some(object) = callee.field("operand").filter(|_| callee.role() == Role::Member) else {
        return declaration_of(outline, call, callee.text(), &["function_declaration"]);
    };
    let class = base_of(outline.type_of(object).name);
    let mentions = outline.mentions(callee.field_text("field"), file_of(outline, call));
    mentions.iter().filter_map(|&it| outline.parent(it)).find(|&method| {
        signature(method, "receiver").first().is_some_and(|own| base_of(own) == class)
    })
}

/// The type that a call converts to, if it is no function's.
fn conversion<'a>(outline: &Outline<'a>, call: Node<'a>) -> Option<Type<'a>> {
    Some(named(outline, call, call.field_text("function"))).filter(|it| it.sort != Sort::Unknown)
}

fn returned_by<'a>(outline: &Outline<'a>, call: Node<'a>) -> Option<Type<'a>> {
    if let Some(function) = callee_of(outline, call) {
        let [only] = signature(function, "result")[..] else { return None };
        return Some(named(outline, function, only));
    }
    let first = listed(call, "arguments").first().copied();
    let name = match call.field_text("function") {
        "make" => first?.text(),
        "append" => return Some(outline.type_of(first?)),
        "len" | "cap" | "copy" | "strings.Index" | "strings.LastIndex" | "strings.Count" => "int",
        "fmt.Sprintf"
        | "fmt.Sprint"
        | "strconv.Itoa"
        | "strconv.Quote"
        | "strconv.FormatInt"
        | "strconv.FormatFloat"
        | "strings.Join"
        | "strings.Repeat"
        | "strings.TrimSpace"
        | "strings.ToLower"
        | "strings.ToUpper" => "string",
        "math.Abs" | "math.Floor" | "math.Ceil" | "math.Pow" | "math.Log" | "math.Sqrt" => {
            "float64"
        }
        name if name.ends_with(".String") && first.is_none() => "string",
        _ => return conversion(outline, call),
    };
    Some(named(outline, call, name))
}

/// The type that an argument must have.
pub(super) fn of_parameter<'a>(outline: &Outline<'a>, argument: Node<'a>) -> Option<Type<'a>> {
    let list = outline.parent(argument).filter(|it| it.role() == Role::Arguments)?;
    let call = outline.parent(list)?;
    let Some(function) = callee_of(outline, call) else { return conversion(outline, call) };
    let place = list.children().iter().position(|&it| it == argument)?;
    Some(named(outline, function, signature(function, "parameters").get(place)?))
}

/// `None` unless the value is assigned or returned, and by itself fills one place.
pub(super) fn destination_of<'a>(outline: &Outline<'a>, value: Node<'a>) -> Option<Type<'a>> {
    let list = outline.parent(value).filter(|it| it.kind() == "expression_list")?;
    let (statement, values) = (outline.parent(list)?, list.children());
    let place = values.iter().position(|&it| it == value)?;
    let is_right = outline.field_of(list) != "left";
    let places: Vec<_> = match statement.kind() {
        "return_statement" => {
            let results = signature(outline.owner_of(value)?, "result");
            results.into_iter().map(|name| named(outline, value, name)).collect()
        }
        "assignment_statement" if is_right && has_token(statement, "=") => {
            let targets = listed(statement, "left");
            targets.get(place).filter(|it| it.text() != "_")?;
            targets.into_iter().map(|it| outline.type_of(it)).collect()
        }
        "short_var_declaration" if is_right => {
            vec![Type::default(); listed(statement, "left").len()]
        }
        "var_spec" => {
            let names = names_in(statement);
            names.get(place).filter(|it| it.text() != "_")?;
            vec![named(outline, value, statement.field_text("type")); names.len()]
        }
        _ => return None,
    };
    (places.len() == values.len()).then(|| places[place])
}

/// Whether an operand of the arithmetic operator `old` may have `new` too.
pub(super) fn has_operator<'a>(
    outline: &Outline<'a>,
    operand: Node<'a>,
    old: &str,
    new: &str,
) -> bool {
    let found = outline.type_of(operand);
    let parameter = declaration_of(outline, operand, found.name, &["type_parameter_declaration"]);
    let constraint = parameter.map_or("", |it| underlying(outline, operand, it.field_text("type")));
    let admits = |words: &[&str]| words.iter().any(|word| constraint.contains(word));
    let may_be_real = found.sort == Sort::Real
        || found.name.starts_with("complex")
        || admits(&["float", "Float", "omplex"]);
    !(old == "+" && admits(&["string", "Ordered"]) || new == "%" && may_be_real)
}
