//! The switches at one place. Each stands on a line of its own, so that the compiler can blame it.

use sneakpath_mutate::placer::{Instrumenter, Piece, ProbeKind};
use sneakpath_mutate::syntax::Node;
use sneakpath_mutate::{Change, CodeOperator};

use super::{Place, RUNTIME};

pub(super) fn add(
    place: Place<'_, '_>,
    changes: &[(usize, &Change)],
    instrumenter: &mut Instrumenter,
) {
    let statement = place.up().filter(|up| up.node.kind() == "expression_statement");
    if place.is_statement() {
        add_statement(place, changes, "", instrumenter);
    } else if let Some(statement) = statement.filter(|statement| statement.is_statement()) {
        add_statement(statement, changes, ";", instrumenter);
    } else if is_value(place) {
        let (pure, impure): (Vec<_>, Vec<_>) =
            changes.iter().partition(|(_, change)| change.is_pure);
        add_expression(place, &pure, true, instrumenter);
        add_expression(place, &impure, false, instrumenter);
    }
}

fn is_value(place: Place<'_, '_>) -> bool {
    let is_target = place.parent_kind() == "update_expression"
        || place.parent_kind() == "assignment_expression" && place.is_field("left");
    let kind = place.node.kind();
    !is_target && kind != "array_initializer" && !kind.ends_with("_statement")
}

/// A new line that all of a site's changes are to blame for.
fn shared_line(changes: &[(usize, &Change)]) -> impl Iterator<Item = Piece> {
    let marks =
        changes.iter().map(|&(number, _)| Piece { text: String::new(), change: Some(number) });
    [Piece::from("\n")].into_iter().chain(marks)
}

/// A line for each change, which `write` makes from the test of its switch.
fn switches(
    changes: &[(usize, &Change)],
    site: usize,
    instrumenter: &mut Instrumenter,
    write: impl Fn(&str, &Change) -> String,
) -> Vec<Piece> {
    let switch = |(index, &(number, change)): (usize, &(usize, &Change))| {
        let counted = if index == 0 { format!("{site}, ") } else { String::new() };
        let line = write(&format!("{RUNTIME}.on({counted}{number})"), change);
        instrumenter.switch(number, site, format!("\n{line}"))
    };
    changes.iter().enumerate().map(switch).collect()
}

fn add_statement(
    place: Place<'_, '_>,
    changes: &[(usize, &Change)],
    end: &str,
    instrumenter: &mut Instrumenter,
) {
    if changes.is_empty() || place.node.kind().ends_with("_declaration") {
        return;
    }
    let site = instrumenter.probe(ProbeKind::Site { tracks_infection: false }, place.node.range());
    let mut before = vec![Piece::from("{")];
    before.extend(switches(changes, site, instrumenter, |on, change| {
        format!("if ({on}) {{{}{end}}} else", change.replacement)
    }));
    before.push("\n".into());
    instrumenter.wrap(place.node.range(), before, vec!["}".into()]);
}

fn add_expression(
    place: Place<'_, '_>,
    changes: &[(usize, &Change)],
    tracks_infection: bool,
    instrumenter: &mut Instrumenter,
) {
    if changes.is_empty() {
        return;
    }
    let site = instrumenter.probe(ProbeKind::Site { tracks_infection }, place.node.range());
    let mut before: Vec<_> = shared_line(changes).collect();
    // Only a call can stand where Java may want a statement.
    let needs_call = tracks_infection
        || place.parent_kind() == "lambda_expression"
        || place.parent_kind() == "for_statement" && !place.is_field("condition");
    let call = if needs_call { format!("{RUNTIME}.seen({site}, ") } else { "(".to_owned() };
    before.push(format!("{call}{}(", identity_operator(place.node, changes)).into());
    before.extend(switches(changes, site, instrumenter, |on, change| {
        let (old, new) = (place.node.text(), &change.replacement);
        if keeps_meaning(place, change) {
            return format!("{on} ? ({new}) :");
        }
        let check = format!("{RUNTIME}.same({RUNTIME}.type({old}), {RUNTIME}.type({new}))");
        format!("{on} && (true || {check}) ? ({new}) :")
    }));
    before.extend(shared_line(changes).chain(["(".into()]));
    instrumenter.wrap(place.node.range(), before, vec![")))".into()]);
}

/// An operator that changes nothing, if the type is plain to see. `javac` types a conditional once
/// as an operand, but several times as an argument, which is exponential where sites nest.
fn identity_operator(node: Node<'_>, changes: &[(usize, &Change)]) -> &'static str {
    use CodeOperator::{Aor, Aorb};
    let terms = std::iter::successors(Some(node), |sum| {
        sum.field("left").filter(|_| sum.field_text("operator") == "+")
    });
    let is_text = |term: Node<'_>| term.field("right").unwrap_or(term).kind() == "string_literal";
    match node.field_text("operator") {
        "&&" | "||" | "!" | "==" | "!=" | "<" | "<=" | ">" | ">=" => "true == ",
        "-" | "*" | "/" | "%" | "<<" | ">>" | ">>>" | "~" => "+",
        "+" if terms.clone().any(is_text) => "(java.lang.String) ",
        "+" if changes.iter().any(|(_, change)| matches!(change.operator, Aor | Aorb)) => "+",
        _ => "",
    }
}

/// A conditional unboxes and widens its two sides to one type, which would change the original or
/// the mutant. Where the syntax does not rule that out, the compiler is asked to.
fn keeps_meaning(place: Place<'_, '_>, change: &Change) -> bool {
    use CodeOperator::*;
    let promotes_only = matches!(change.operator, Aoiu | Aodu | Loi | Twd);
    matches!(change.operator, Ror | Cod | Coi | Aors | Aois | Asrs)
        || change.replacement == "null"
        || matches!((change.operator, &*change.replacement), (Cor, "true" | "false") | (Evr, "0"))
        || promotes_only && is_operand(place)
        || is_converted_to_primitive(place)
}

/// Whether the operator around it unboxes it, and widens it to `int` at least.
fn is_operand(place: Place<'_, '_>) -> bool {
    let Some(parent) = place.above.last() else { return false };
    let has_number =
        || parent.children().iter().any(|side| side.kind().ends_with("integer_literal"));
    match (parent.kind(), parent.field_text("operator")) {
        ("binary_expression", "+" | "==" | "!=") => has_number(),
        (kind, _) => matches!(kind, "binary_expression" | "unary_expression" | "array_access"),
    }
}

/// Whether it initialises a variable, or is returned from a method, of a primitive type.
fn is_converted_to_primitive(place: Place<'_, '_>) -> bool {
    let declaration = match place.parent_kind() {
        "variable_declarator" => place.up().and_then(Place::up),
        "return_statement" => place.outwards().last(),
        _ => None,
    };
    let declared = declaration.map(|declaration| declaration.node.field_text("type"));
    matches!(declared, Some("int" | "long" | "double" | "boolean"))
}
