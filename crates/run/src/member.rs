//! What a class offers, as its driver lists it.

use serde::{Deserialize, Serialize};

/// What sort of value something is, or takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Not declared, or a type that holds anything.
    #[default]
    Any,
    Bool,
    Int,
    Real,
    Text,
    Enum,
    Collection,
    /// A type that no value of a model can become.
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    #[default]
    Method,
    /// Also a property or a getter that is read without a call.
    Field,
    /// Named `new`. Calling it replaces the object under test.
    Constructor,
    /// A function that returns a new object of the class, which replaces the one under test.
    Factory,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Parameter {
    pub kind: Kind,
    /// As the language writes it; empty if not declared.
    pub type_name: String,
    pub is_optional: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Member {
    /// Also a path such as `clock.advance`.
    pub name: String,
    pub role: Role,
    pub parameters: Vec<Parameter>,
    /// Whether it takes any number of further arguments.
    pub is_variadic: bool,
    /// The type of its result or value, as the language writes it; empty if not declared.
    pub returns: String,
    pub is_async: bool,
    /// How messages show it, such as `pin(int code)`.
    pub signature: String,
    /// Whatever the driver needs to find it again.
    pub handle: serde_json::Value,
}

impl Member {
    pub fn constructs(&self) -> bool {
        matches!(self.role, Role::Constructor | Role::Factory)
    }

    /// How well it takes arguments of these kinds, higher being better; nothing if it cannot.
    pub(crate) fn fit(&self, arguments: &[Kind]) -> Option<usize> {
        let is_missing = self.parameters.iter().skip(arguments.len()).any(|left| !left.is_optional);
        if is_missing || (arguments.len() > self.parameters.len() && !self.is_variadic) {
            return None;
        }
        let fit = |(parameter, &argument): (&Parameter, &Kind)| match (argument, parameter.kind) {
            (argument, parameter) if argument == parameter => Some(3),
            (Kind::Any, _) | (_, Kind::Any) => Some(2),
            (Kind::Int, Kind::Real) | (Kind::Bool | Kind::Enum, Kind::Int) => Some(1),
            (Kind::Enum, Kind::Text) | (Kind::Text, Kind::Enum) => Some(1),
            _ => None,
        };
        self.parameters.iter().zip(arguments).map(fit).sum()
    }
}
