//! The tables by which the runtime names the values of an enum: members, outputs, states or exceptions.

use sneakpath_connect::driver::{Kind, Shape};

use super::{Glue, Use, literal};
use crate::c::driver::naming::{exception, is_mere_success, is_success, model_name};
use crate::c::driver::types::{Base, Type};

impl Glue<'_> {
    /// The table that names the values of this type, if they have names in the model.
    pub(super) fn enumerators(&mut self, ty: &Type, result: Use<'_>) -> Option<String> {
        let known = match result {
            Use::States(states) => states,
            Use::Value(Shape { element: Kind::Int | Kind::Bool | Kind::Handle, .. }) => {
                return None;
            }
            Use::Value(Shape { enumeration: Some((_, members)), .. }) => members,
            _ => &[],
        };
        let rows: Vec<_> = match &ty.base {
            Base::Enum(all) => {
                let named = |enumerator: &String| {
                    let name = model_name(enumerator, all, known);
                    let is_silent = matches!(result, Use::Outputs)
                        && (name == "none" || is_mere_success(enumerator, self.module.interface));
                    row(if is_silent { "" } else { &name }, enumerator)
                };
                all.iter().map(named).collect()
            }
            _ if ty.kind() == Kind::Int && matches!(result, Use::Value(_)) && !known.is_empty() => {
                known.iter().enumerate().map(|(at, name)| row(name, &at.to_string())).collect()
            }
            _ => return None,
        };
        Some(self.enumerator_table(&rows))
    }

    /// The table of the enumerators that are exceptions of the model. With `takes_all`, the other
    /// failures are in it too.
    pub(super) fn exceptions(&mut self, status: &Type, takes_all: bool) -> String {
        let failures = status.enumerators().iter().filter(|it| !is_success(it));
        let rows = failures.filter_map(|it| {
            Some(row(exception(it, self.module.interface).or(takes_all.then_some(it))?, it))
        });
        self.enumerator_table(&Vec::from_iter(rows))
    }

    fn enumerator_table(&mut self, rows: &[String]) -> String {
        self.table("sneakpath_enumerator", rows, "{0, 0}")
    }
}

fn row(name: &str, value: &str) -> String {
    format!("{{{}, {value}}}", literal(name))
}
