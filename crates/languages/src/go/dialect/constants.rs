//! What the compiler, and the vet step of `go test`, check of constants.

use sneakpath_mutate::dialect::{Numeral, Outline, Type, Value};
use sneakpath_mutate::syntax::{Node, Role};

use super::{GoDialect, types};

fn whole(text: &str) -> Option<i128> {
    match Numeral::read(&GoDialect, text).filter(|it| it.suffix.is_empty())?.value {
        Value::Whole(whole) => Some(whole),
        Value::Real(real) => (real == 0.0).then_some(0),
    }
}

/// The literal that it is, or that it names as a constant.
fn literal_of<'a>(outline: &Outline<'a>, node: Node<'a>) -> &'a str {
    let constant = outline.variable(node).filter(|it| it.is_final).and_then(|it| it.value);
    constant.unwrap_or(node).unbracketed().text()
}

pub(super) fn is_zero<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    whole(literal_of(outline, node)) == Some(0)
}

/// The operation, and the field of it, that has a value. A list of one value is seen through.
fn place_of<'a>(outline: &Outline<'a>, mut node: Node<'a>) -> Option<(Node<'a>, &'a str)> {
    loop {
        let parent = outline.parent(node)?;
        if parent.role() != Role::Brackets && parent.kind() != "expression_list" {
            return Some((parent, outline.field_of(node)));
        }
        node = parent;
    }
}

/// Whether a constant there is an index, a size or the count of a shift.
fn is_count<'a>(outline: &Outline<'a>, node: Node<'a>) -> bool {
    let Some((user, field)) = place_of(outline, node) else { return false };
    let name_of = |it| types::underlying(outline, node, outline.type_of(it).name);
    match field {
        "index" => !user.field("operand").is_some_and(|it| name_of(it).starts_with("map[")),
        "start" | "end" | "capacity" => true,
        "right" => is_shift(user),
        _ => outline.parent(user).is_some_and(|call| call.field_text("function") == "make"),
    }
}

/// The type that a constant must have: its own, or else that which its place gives it.
fn type_for<'a>(outline: &Outline<'a>, constant: Node<'a>) -> Option<Type<'a>> {
    let (user, field) = place_of(outline, constant)?;
    let of_place = match user.role() {
        Role::Arguments => types::of_parameter(outline, constant),
        Role::Binary | Role::Assignment if !is_shift(user) && user.operator() != "=" => {
            user.field(if field == "left" { "right" } else { "left" }).map(|it| outline.type_of(it))
        }
        _ if user.kind() == "literal_element" && outline.field_of(user) != "key" => {
            let body = outline.ancestors(user).find(|it| it.kind() == "literal_value")?;
            Some(types::element_of(outline, constant, outline.type_of(outline.parent(body)?)))
        }
        _ => types::destination_of(outline, constant),
    };
    Some(outline.type_of(constant)).filter(|own| !own.name.is_empty()).or(of_place)
}

fn is_shift(operation: Node<'_>) -> bool {
    operation.operator().starts_with("<<") || operation.operator().starts_with(">>")
}

/// The length of the array that it is an index of.
fn bound_of<'a>(outline: &Outline<'a>, index: Node<'a>) -> Option<i128> {
    let (user, _) = place_of(outline, index).filter(|&(_, field)| field == "index")?;
    let array = types::underlying(outline, index, outline.type_of(user.field("operand")?).name);
    whole(array.strip_prefix('[')?.split(']').next()?)
}

/// Whether a whole number can stand for a constant.
pub(super) fn fits<'a>(outline: &Outline<'a>, constant: Node<'a>, new: i128) -> bool {
    let expected = type_for(outline, constant).unwrap_or_default();
    let is_in_range = match types::underlying(outline, constant, expected.name) {
        "int8" => i8::try_from(new).is_ok(),
        "int16" => i16::try_from(new).is_ok(),
        "int32" | "rune" => i32::try_from(new).is_ok(),
        "int64" | "int" => i64::try_from(new).is_ok(),
        "uint8" | "byte" => u8::try_from(new).is_ok(),
        "uint16" => u16::try_from(new).is_ok(),
        "uint32" => u32::try_from(new).is_ok(),
        "uint64" | "uint" | "uintptr" => u64::try_from(new).is_ok(),
        _ => true,
    };
    is_in_range
        && (new >= 0 || !is_count(outline, constant))
        && bound_of(outline, constant).is_none_or(|length| new < length)
}

pub(super) fn takes<'a>(outline: &Outline<'a>, node: Node<'a>, replacement: &str) -> bool {
    let Some((user, field)) = place_of(outline, node) else { return true };
    let value = whole(replacement.trim_matches(['(', ')']));
    let is_constant = outline.variable(node).is_some_and(|it| it.is_final);
    let bound = |field| user.field(field).and_then(|it| whole(it.text()));
    match field {
        _ if is_constant && replacement.starts_with(['-', '^']) && !fits(outline, node, -1) => {
            false
        }
        "right" if user.operator().starts_with(['/', '%']) => value != Some(0),
        "start" => value.zip(bound("end")).is_none_or(|(start, end)| start <= end),
        "end" => value.zip(bound("start")).is_none_or(|(end, start)| start <= end),
        _ if user.role() == Role::Arguments => !is_format(outline, node, user),
        _ => rivals_of(outline, node, user).is_none_or(|rivals| {
            let repeats = |&rival: &Node<'a>| {
                let rival = literal_of(outline, rival);
                rival == replacement || value.is_some() && whole(rival) == value
            };
            // The neighbours of a named constant are mostly among the others.
            !is_constant && !rivals.iter().any(repeats)
        }),
    }
}

/// For a case of a switch or a key of a literal, all of those: no constant may be there twice.
fn rivals_of<'a>(outline: &Outline<'a>, node: Node<'a>, user: Node<'a>) -> Option<Vec<Node<'a>>> {
    let (holder, field) = match user.kind() {
        "expression_case" if node.kind() != "statement_list" => {
            (outline.parent(user).filter(|switch| switch.field("value").is_some())?, "value")
        }
        "literal_element" if outline.field_of(user) == "key" => {
            (outline.ancestors(user).nth(1)?, "key")
        }
        _ => return None,
    };
    let entries = holder.children().into_iter().filter_map(|entry| entry.field(field));
    Some(entries.flat_map(Node::children).collect())
}

/// Whether it tells a function like `Printf` how to write the arguments after it.
fn is_format<'a>(outline: &Outline<'a>, node: Node<'a>, arguments: Node<'a>) -> bool {
    let callee = outline.parent(arguments).map_or("", |call| call.field_text("function"));
    node.role() == Role::Text
        && node.text().contains('%')
        && callee.ends_with('f')
        && arguments.last_child() != Some(node)
}
