//! The types of variables, parameters and expressions.

use std::fmt;

use crate::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    /// Both ends belong to the range.
    Range {
        min: i64,
        max: i64,
    },
    /// Unbounded in meaning. A value past 64 bits ends a search as unknown.
    Int,
}

impl Type {
    /// The least and the greatest value of a slot that holds this type.
    pub fn bounds(&self) -> (i64, i64) {
        match *self {
            Self::Bool => (0, 1),
            Self::Range { min, max } => (min, max),
            Self::Int => (i64::MIN, i64::MAX),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Range { .. } | Self::Int)
    }

    pub fn is_finite(&self) -> bool {
        !matches!(self, Self::Int)
    }

    /// Whether a value of the other type may be stored here. Ranges are checked as the model runs.
    pub fn accepts(&self, other: &Type) -> bool {
        self == other || self.is_number() && other.is_number()
    }

    /// The value to use where any will do.
    pub fn plainest(&self) -> i64 {
        let (min, max) = self.bounds();
        0.clamp(min, max)
    }

    pub fn decode(&self, slot: i64) -> Value {
        match self {
            Self::Bool => Value::Bool(slot != 0),
            Self::Range { .. } | Self::Int => Value::Int(slot),
        }
    }

    /// The slot for a value of this type. Texts and reals count if they spell such a value exactly.
    pub fn encode(&self, value: &Value) -> Option<i64> {
        let slot = match (self, value) {
            (Self::Bool, Value::Bool(value)) => i64::from(*value),
            (Self::Bool, Value::Text(text)) => {
                text.trim().to_lowercase().parse::<bool>().ok()?.into()
            }
            (Self::Bool, _) | (_, Value::Bool(_) | Value::List(_)) => return None,
            (_, Value::Int(value)) => *value,
            (_, Value::Real(value)) => whole(*value)?,
            (_, Value::Text(text)) => {
                let digits = text.trim().replace('_', "");
                digits.parse().ok().or_else(|| whole(digits.parse().ok()?))?
            }
        };
        let (min, max) = self.bounds();
        (min..=max).contains(&slot).then_some(slot)
    }

    /// The type with its article, for messages.
    pub(crate) fn described(&self) -> &'static str {
        if self.is_number() { "a number" } else { "a boolean" }
    }
}

fn whole(value: f64) -> Option<i64> {
    const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
    (value.fract() == 0.0 && value.abs() < EXACT_BELOW).then_some(value as i64)
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Range { min, max } => write!(f, "{min}..{max}"),
            Self::Int => f.write_str("int"),
        }
    }
}
