//! Chooses what each type variable stands for, so that all the calls of a test agree on it.

use sneakpath_connect::calls::Sort;
use sneakpath_emit::mentions;
use sneakpath_mutate::syntax::Node;

use super::{Reading, Types};
use crate::javascript::caller::sorts::{NEVER, WHOLE, number, options};

/// Constraints that nearly every value meets.
const LOOSE: [&str; 4] = ["", "{}", "any", "unknown"];

impl<'a> Types<'a> {
    /// Adds those of a class, an interface or a function. Gives each as a test would write it.
    pub fn bind_variables(&'a self, of: Node<'_>, bound: &mut Vec<(String, Sort)>) -> Vec<String> {
        let variables = of.field("type_parameters").map(Node::children).unwrap_or_default();
        let mut written = Vec::new();
        for variable in variables {
            let name = variable.field_text("name");
            let constraint = variable.field("constraint").and_then(Node::last_child);
            let is_shared = is_shared(name, of);
            let sort = match constraint.filter(|it| !LOOSE.contains(&it.text())) {
                Some(constraint) => match Reading::new(self, bound).sort(constraint) {
                    // Two arguments must be of the same member of a union.
                    sort if is_shared && sort != number() => options(sort).into_iter().next(),
                    sort => Some(sort),
                },
                None if !is_shared && constraint.is_none() => Some(Sort::Any),
                None if name == "K" || name.contains("Key") => Some(Sort::Text),
                None => Some(WHOLE),
            };
            let sort = sort.unwrap_or(NEVER);
            written.push(match &sort {
                Sort::Text => "string".to_owned(),
                sort if *sort == WHOLE || *sort == number() => "number".to_owned(),
                _ => "any".to_owned(),
            });
            bound.push((name.to_owned(), sort));
        }
        written
    }
}

/// Whether several values are of this type, of which the first would fix it for the others.
fn is_shared(variable: &str, declaration: Node<'_>) -> bool {
    let Some(parameters) = declaration.field("parameters") else { return true };
    let uses = parameters.descendants().filter(|it| it.kind() == "type_identifier");
    let result = declaration.field_text("return_type");
    // A result that holds it may be an object that takes more of them.
    let may_take_more = mentions(result, variable) && result.contains('<');
    uses.filter(|it| it.text() == variable).count() > 1
        || may_take_more && !is_constrained(variable, declaration)
}

fn is_constrained(variable: &str, declaration: Node<'_>) -> bool {
    declaration.field_text("type_parameters").contains(&format!("{variable} extends"))
}
