//! Chooses type arguments, since only an instance of something generic can be called.

use super::scope::{Item, Wanted};
use crate::go::driver::declarations::{TypeParameter, type_parameters};
use crate::go::driver::tested_type::USUAL_ARGUMENT;

/// Constraints may be written in terms of each other, and even of themselves.
const MAX_STEPS: usize = 4;

/// Those that the user gave, or else a guess, which the compiler may refuse.
pub(super) fn arguments_for(item: &Item<'_>, all: &[Item<'_>], wanted: &[&Wanted]) -> Vec<String> {
    let parameters = type_parameters(item.node);
    let mut given = wanted.iter().filter_map(|it| Some(&it.name.as_ref()?.1));
    if let Some(given) = given.find(|it| it.len() == parameters.len()) {
        return given.clone();
    }
    parameters.iter().map(|it| satisfying(&it.constraint, &parameters, all, MAX_STEPS)).collect()
}

/// The first type that a constraint lists, if it lists any.
fn satisfying(
    constraint: &str,
    parameters: &[TypeParameter],
    all: &[Item<'_>],
    steps: usize,
) -> String {
    let Some(steps) = steps.checked_sub(1) else { return USUAL_ARGUMENT.to_owned() };
    let body = constraint.strip_prefix("interface").map(|it| it.trim().trim_matches(['{', '}']));
    let terms = body
        .unwrap_or(constraint)
        .split(['|', '\n', ';'])
        .map(|it| it.trim().trim_start_matches('~'));
    let terms = Vec::from_iter(terms.filter(|it| !it.is_empty() && !it.starts_with("//")));
    let usual = terms.iter().find(|it| **it == USUAL_ARGUMENT);
    let first = usual.or(terms.first()).copied().unwrap_or("any");
    let declared = all.iter().find(|it| it.name == first).and_then(|it| it.node.field("type"));
    if let Some(interface) = declared.filter(|it| it.kind() == "interface_type") {
        return satisfying(interface.text(), parameters, all, steps);
    }
    match first.rsplit('.').next().unwrap_or(first) {
        "any" | "comparable" | "Ordered" | "Integer" | "Signed" => USUAL_ARGUMENT.to_owned(),
        "Unsigned" => "uint".to_owned(),
        "Float" => "float64".to_owned(),
        _ => {
            let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
            let filled = first.split_inclusive(ends_word).map(|part| {
                let word = part.trim_end_matches(ends_word);
                match parameters.iter().find(|it| it.name == word) {
                    Some(own) => {
                        satisfying(&own.constraint, parameters, all, steps) + &part[word.len()..]
                    }
                    None => part.to_owned(),
                }
            });
            filled.collect()
        }
    }
}
