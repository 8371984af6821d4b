//! All that a step shows, as one output of a Mealy machine.

use std::fmt;

use serde::{Deserialize, Serialize};
use sneakpath_engine::Reply;
use sneakpath_model::Value;

use crate::messages::response;

/// Starts the text of any answer but a single output, which is trimmed.
const IN_JSON: char = ' ';

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Reply {
        outputs: Vec<String>,
        value: Option<Value>,
        exception: Option<String>,
    },
    Crash,
    Hang,
    /// A model does not allow the step, or the test has ended before it.
    Impossible,
}

impl Answer {
    /// As much of a reply as `test` compares. Each text is put through `hide`.
    pub fn of(Reply { outputs, value, error, .. }: Reply, hide: &dyn Fn(&str) -> String) -> Self {
        let outputs = outputs.iter().map(|output| output.trim()).filter(|it| !it.is_empty());
        let value = value.filter(|value| error.is_none() && *value != Value::Null);
        Self::Reply {
            outputs: outputs.map(hide).collect(),
            value: value.map(|value| comparable(value, hide)),
            exception: error.map(|error| class_of(&hide(&error)).to_owned()),
        }
    }

    /// Whether a test can go on after it.
    pub fn is_reply(&self) -> bool {
        matches!(self, Self::Reply { .. })
    }

    /// The form in which the learner and the store have it. Equal answers have equal texts.
    pub fn into_text(self) -> String {
        match self {
            Self::Reply { mut outputs, value: None, exception: None } if outputs.len() < 2 => {
                outputs.pop().unwrap_or_default()
            }
            other => format!("{IN_JSON}{}", serde_json::json!(other)),
        }
    }

    pub fn from_text(text: &str) -> Self {
        let whole = text.strip_prefix(IN_JSON).and_then(|json| serde_json::from_str(json).ok());
        whole.unwrap_or_else(|| {
            let outputs = Vec::from_iter((!text.is_empty()).then(|| text.to_owned()));
            Self::Reply { outputs, value: None, exception: None }
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.clone() {
            Self::Reply { outputs, value, exception: error } => {
                f.write_str(&response(&Reply { outputs, value, error, ..Reply::default() }))
            }
            Self::Crash => f.write_str("crashes"),
            Self::Hang => f.write_str("hangs"),
            Self::Impossible => f.write_str("is not allowed"),
        }
    }
}

/// `2.0` is `2`, fields have no order, and what fits no type of a model is an empty object.
fn comparable(value: Value, hide: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::Real(real) if real == real as i64 as f64 => Value::Int(real as i64),
        Value::Text(text) => Value::Text(hide(&text)),
        Value::List(items) => {
            Value::List(items.into_iter().map(|it| comparable(it, hide)).collect())
        }
        Value::Object(fields) => {
            let fields = fields.sorted_unstable_by(|one, _, other, _| one.cmp(other));
            Value::object(fields.map(|(name, it)| (hide(&name), comparable(it, hide))).collect())
        }
        Value::Foreign(_) => Value::Object(Box::default()),
        plain => plain,
    }
}

/// `Overdrawn` of `bank.Overdrawn: by 5`. The message may hold anything, such as the time.
fn class_of(error: &str) -> &str {
    let head = error.split(": ").next().unwrap_or(error);
    let class = head.split(['(', '\n']).next().unwrap_or(head).trim().trim_end_matches(':');
    let simple = class.rsplit(['.', ':', '$']).next().filter(|_| !class.contains(' '));
    simple.into_iter().chain([class]).find(|name| !name.is_empty()).unwrap_or(error.trim())
}
