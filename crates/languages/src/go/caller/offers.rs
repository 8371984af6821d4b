//! What generated code offers to the running caller: all that reflection cannot find.

use sneakpath_emit::commas;
use sneakpath_mutate::syntax::Node;

use super::generics::arguments_for;
use super::scope::{Item, Wanted};
use crate::go::driver::declarations::is_exported;
use crate::go::driver::glue::{DRIVER, quoted};
use crate::go::driver::tested_type::instantiated;
use crate::go::scopes::{listed, names_in};

/// A function, a type or a method.
pub(super) struct Offer {
    /// With any type arguments.
    pub name: String,
    pub is_tested: bool,
    /// An `Offered` of the embedded caller, on one line.
    pub code: String,
}

/// `qualifier` is what stands before the package's names where the offers are written.
pub(super) fn offers_of(items: &[Item<'_>], wanted: &[&Wanted], qualifier: &str) -> Vec<Offer> {
    let offers = items.iter().filter(|it| is_exported(&it.name)).filter_map(|item| {
        let name = instantiated(&item.name, &arguments_for(item, items, wanted))
            .replace(['\n', '\r'], " ");
        let what = match (item.node.kind(), &item.owner) {
            (_, Some(owner)) => {
                format!("Owner: {}, TakesNil: {}", quoted(owner), takes_nil(item.node))
            }
            ("function_declaration", _) => format!("Function: {qualifier}{name}"),
            // An interface is met where a function gives one.
            ("type_spec", _) if item.node.field("type")?.kind() != "interface_type" => {
                format!("Type: (*{qualifier}{name})(nil)")
            }
            _ => return None,
        };
        let code = format!(
            "{{Name: {}, {what}, IsTested: {}, Parameters: []{DRIVER}.Parameter{{{}}}}}",
            quoted(&name),
            item.is_tested,
            commas(listed(item.node, "parameters").into_iter().flat_map(parameters_in)),
        );
        Some(Offer { name, is_tested: item.is_tested, code })
    });
    offers.collect()
}

/// Whether a method compares its pointer receiver with nil.
fn takes_nil(method: Node<'_>) -> bool {
    let receiver =
        listed(method, "receiver").into_iter().find(|it| it.field_text("type").starts_with('*'));
    receiver.is_some_and(|receiver| {
        let operands = [receiver.field_text("name"), "nil"];
        method.descendants().any(|it| {
            it.kind() == "binary_expression"
                && ["left", "right"].map(|side| it.field_text(side)) == operands
        })
    })
}

fn parameters_in(group: Node<'_>) -> Vec<String> {
    let is_rune = group.field_text("type") == "rune";
    let mut names = Vec::from_iter(names_in(group).into_iter().map(Node::text));
    if names.is_empty() {
        names.push("");
    }
    names.iter().map(|name| format!("{{Name: {}, IsRune: {is_rune}}}", quoted(name))).collect()
}
