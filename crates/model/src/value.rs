//! Values as the world outside the model sees them: in suites, on the wire and in messages.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An argument, a return value or an observed value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a boolean, a number, a text or a list")]
pub enum Value {
    Bool(bool),
    Int(i64),
    Real(f64),
    Text(String),
    List(Vec<Value>),
}

/// The spelling inside an output or a step: no spaces and no quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Real(value) => write!(f, "{value:?}"),
            Self::Text(value) => value.fmt(f),
            Self::List(items) => write!(f, "[{}]", comma_separated(items)),
        }
    }
}

fn comma_separated<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    values.into_iter().map(Value::to_string).collect::<Vec<_>>().join(",")
}

/// `name`, or `name(a,b)` where there are arguments.
pub fn applied<'a>(name: &str, args: impl IntoIterator<Item = &'a Value>) -> String {
    let mut args = args.into_iter().peekable();
    match args.peek() {
        None => name.to_owned(),
        Some(_) => format!("{name}({})", comma_separated(args)),
    }
}

/// One step of a test, by name: what is sent to an implementation.
#[derive(Clone, Debug, PartialEq)]
pub enum Call {
    /// An input with its arguments, in the order of their declaration.
    Input { name: String, args: indexmap::IndexMap<String, Value> },
    /// Time passes on the virtual clock.
    Wait { ms: u64 },
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input { name, args } => f.write_str(&applied(name, args.values())),
            Self::Wait { ms } => write!(f, "wait({ms}ms)"),
        }
    }
}
