//! Text has no types, so what a line, a body or a page says is read as the model's type.

use sneakpath_model::{Value, split_arguments};

use crate::Shape;
use crate::driver::Kind;

impl Shape {
    /// What does not spell such a value stays a text, and so differs from what the model expects.
    pub(crate) fn read(&self, written: Value) -> Value {
        let item = |item: &Value| self.element.read(item.to_string());
        match written {
            Value::List(items) => Value::List(items.iter().map(item).collect()),
            Value::Text(text) if self.kind == Kind::Collection => {
                let inside = text.trim().strip_prefix(['[', '{']);
                match inside.and_then(|rest| rest.strip_suffix([']', '}'])) {
                    Some(inside) => Value::List(split_arguments(inside).iter().map(item).collect()),
                    None => Value::Text(text),
                }
            }
            single => self.kind.read(single.to_string()),
        }
    }
}

impl Kind {
    fn read(self, text: String) -> Value {
        let word = text.trim().to_ascii_lowercase();
        let value = match (self, word.as_str()) {
            (Self::Bool, "true" | "1") => Some(Value::Bool(true)),
            (Self::Bool, "false" | "0") => Some(Value::Bool(false)),
            (Self::Int | Self::Real, _) => {
                let digits = word.replace('_', "");
                let real = || digits.parse().ok().filter(|it: &f64| it.is_finite());
                digits.parse().ok().map(Value::Int).or_else(|| real().map(Value::Real))
            }
            _ => None,
        };
        value.unwrap_or(Value::Text(text))
    }
}
