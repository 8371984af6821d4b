//! A value together with what its type says of each part, which is all that a literal needs.

use sneakpath_connect::{Kind, Shape};
use sneakpath_model::Value;

/// An argument or an expected value.
#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// A boolean, a number, a text, or `none`.
    Plain(Value),
    /// An expected real, and how far it may be off.
    Near(f64, f64),
    Member {
        enumeration: String,
        name: String,
    },
    /// By its name in suites, such as `Todo#1`.
    Handle(String),
    List(Vec<Datum>),
    Set(Vec<Datum>),
    Map(Vec<(Datum, Datum)>),
    /// A table among the constructor's arguments is one with no name.
    Record {
        name: String,
        fields: Vec<(String, Datum)>,
    },
}

impl Datum {
    /// Each real takes the next of the `tolerances`, if there is one.
    pub(super) fn of(
        value: &Value,
        shape: &Shape,
        tolerances: &mut dyn Iterator<Item = f64>,
    ) -> Self {
        let (any, key, item) = (Shape::default(), shape.key(), shape.item());
        let mut part = |value: &Value, shape: &Shape| Self::of(value, shape, tolerances);
        match (value, shape.kind, &shape.enumeration) {
            (&Value::Real(real), ..) => {
                tolerances.next().map_or(Self::Plain(value.clone()), |off| Self::Near(real, off))
            }
            (Value::Text(name), Kind::Handle, _) => Self::Handle(name.clone()),
            (Value::Text(name), _, Some((enumeration, _))) => {
                Self::Member { enumeration: enumeration.clone(), name: name.clone() }
            }
            (Value::Object(entries), Kind::Map, _) => Self::Map(Vec::from_iter(
                entries.iter().map(|(text, it)| (part(&key_of(text, key), key), part(it, item))),
            )),
            (Value::List(pairs), Kind::Map, _) => {
                Self::Map(Vec::from_iter(pairs.iter().filter_map(|pair| match pair {
                    Value::List(both) => Some((part(&both[0], key), part(&both[1], item))),
                    _ => None,
                })))
            }
            (Value::Object(fields), ..) => {
                let shapes = shape.fields.iter().map(|(_, it)| it).chain(std::iter::repeat(&any));
                let fields = fields.iter().zip(shapes);
                let fields = fields.map(|((name, it), shape)| (name.clone(), part(it, shape)));
                Self::Record { name: shape.name.clone(), fields: fields.collect() }
            }
            (Value::List(items), ..) => {
                let items = items.iter().map(|it| part(it, item)).collect();
                if shape.is_set { Self::Set(items) } else { Self::List(items) }
            }
            _ => Self::Plain(value.clone()),
        }
    }

    /// Its items, its keys and values in turn, or its fields.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(items) | Self::Set(items) => items.iter().collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Self::Record { fields, .. } => fields.iter().map(|(_, field)| field).collect(),
            _ => Vec::new(),
        }
    }

    /// Itself and all that it holds, the outermost first.
    pub fn walk(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.parts().into_iter().flat_map(Self::walk)).collect()
    }

    /// The names of the handles in it.
    pub fn handles(&self) -> impl Iterator<Item = &str> {
        self.walk().into_iter().filter_map(|part| match part {
            Self::Handle(name) => Some(name.as_str()),
            _ => None,
        })
    }
}

fn key_of(text: &str, shape: &Shape) -> Value {
    let parsed = match shape.kind {
        Kind::Int => text.parse().ok().map(Value::Int),
        Kind::Bool => text.parse().ok().map(Value::Bool),
        _ => None,
    };
    parsed.unwrap_or_else(|| Value::Text(text.to_owned()))
}
