//! The values that a model can hold.

use std::fmt;
use std::rc::Rc;

use sneakpath_connect::calls::Datum;
use sneakpath_model::{Value, text_literal};

/// A real that is larger has lost its last digits.
const EXACT_REALS: f64 = 1e15;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Val {
    /// The model's `none`.
    Missing,
    Bool(bool),
    Int(i64),
    /// A member of an enum is one too.
    Text(Rc<str>),
    List(Rc<[Val]>),
    /// Sorted.
    Set(Rc<[Val]>),
    /// Sorted by the keys.
    Map(Rc<[(Val, Val)]>),
}

/// What tells values of different types apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool,
    Int,
    Text,
    List,
    Set,
    Map,
}

impl Val {
    /// `None` for an object, a fraction or whatever else a learned model has no type for.
    pub fn of(datum: &Datum) -> Option<Self> {
        let all = |items: &[Datum]| items.iter().map(Self::of).collect::<Option<Vec<_>>>();
        Some(match datum.bare() {
            // That is how a caller sends a number of over 64 bits.
            Datum::Text(text)
                if datum != datum.bare()
                    && text.len() > 18
                    && text.ends_with(|it: char| it.is_ascii_digit()) =>
            {
                return None;
            }
            Datum::Null | Datum::Void() => Self::Missing,
            Datum::Bool(truth) => Self::Bool(*truth),
            Datum::Int(whole) => Self::Int(*whole),
            Datum::Real(real) if real.get().fract() == 0.0 && real.get().abs() < EXACT_REALS => {
                Self::Int(real.get() as i64)
            }
            Datum::Text(text) | Datum::Member(_, text) => Self::Text(text.as_str().into()),
            Datum::List(items) | Datum::Tuple(items) => Self::List(all(items)?.into()),
            Datum::Set(items) => Self::set(all(items)?),
            Datum::Map(entries) => {
                let entry = |(key, it): &(Datum, Datum)| Self::of(key).zip(Self::of(it));
                Self::map(entries.iter().map(entry).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    pub fn of_argument(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(whole) => Self::Int(*whole),
            Value::Text(text) => Self::Text(text.as_str().into()),
            Value::List(items) => {
                Self::set(items.iter().map(Self::of_argument).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    pub fn set(mut items: Vec<Self>) -> Self {
        items.sort();
        items.dedup();
        Self::Set(items.into())
    }

    pub fn map(mut entries: Vec<(Self, Self)>) -> Self {
        entries.sort();
        Self::Map(entries.into())
    }

    /// `None` for the missing value, which any type may have.
    pub fn kind(&self) -> Option<Kind> {
        Some(match self {
            Self::Missing => return None,
            Self::Bool(_) => Kind::Bool,
            Self::Int(_) => Kind::Int,
            Self::Text(_) => Kind::Text,
            Self::List(_) => Kind::List,
            Self::Set(_) => Kind::Set,
            Self::Map(_) => Kind::Map,
        })
    }

    pub fn int(&self) -> Option<i64> {
        if let Self::Int(whole) = self { Some(*whole) } else { None }
    }

    pub fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) | Self::Set(items) = self { Some(items) } else { None }
    }

    pub fn entries(&self) -> Option<&[(Self, Self)]> {
        if let Self::Map(entries) = self { Some(entries) } else { None }
    }

    /// Of a collection.
    pub fn size(&self) -> Option<usize> {
        self.items().map(<[_]>::len).or(self.entries().map(<[_]>::len))
    }

    /// The values of a map.
    pub fn held(&self) -> impl Iterator<Item = &Self> {
        self.entries().into_iter().flatten().map(|it| &it.1)
    }

    /// The items of a collection, or the keys of a map.
    pub fn members(&self) -> impl Iterator<Item = &Self> {
        self.items()
            .into_iter()
            .flatten()
            .chain(self.entries().into_iter().flatten().map(|it| &it.0))
    }
}

impl Kind {
    pub fn is_collection(self) -> bool {
        matches!(self, Self::List | Self::Set | Self::Map)
    }

    /// `None` if they have none, or several.
    pub fn of_all<'a>(values: impl IntoIterator<Item = &'a Val>) -> Option<Self> {
        let mut kinds = values.into_iter().filter_map(Val::kind);
        kinds.next().filter(|&first| kinds.all(|it| it == first))
    }
}

/// As a literal of a model.
impl fmt::Display for Val {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = |items: &[Self]| Vec::from_iter(items.iter().map(Self::to_string)).join(", ");
        match self {
            Self::Missing => f.write_str("none"),
            Self::Bool(truth) => truth.fmt(f),
            Self::Int(whole) => whole.fmt(f),
            Self::Text(text) => f.write_str(&text_literal(text)),
            Self::List(items) => write!(f, "[{}]", all(items)),
            Self::Set(items) => write!(f, "{{{}}}", all(items)),
            Self::Map(entries) => {
                let entries = entries.iter().map(|(key, it)| format!("{key}: {it}"));
                write!(f, "{{{}}}", Vec::from_iter(entries).join(", "))
            }
        }
    }
}
