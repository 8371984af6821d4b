//! An argument or a result, in terms that fit every language.

use std::fmt;

use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

/// In JSON, the last five and `null` are themselves. Any other is an object with one field, as in
/// `{"set":[1,2]}` and `{"void":[]}`.
///
/// A result has at most 4 levels, 60 parts and 400 characters in a text. A caller gives a larger one
/// as an [`Object`] with no text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Datum {
    /// What a function gives that returns nothing.
    Void(),
    /// An argument that is left to its default.
    Omitted(),
    /// An argument that is the result of the step at this place, itself and no copy.
    Earlier(usize),
    /// An argument that is a function.
    Callback(Callback),
    Tuple(Vec<Datum>),
    /// A caller sorts it, in any steady way.
    Set(Vec<Datum>),
    /// A caller sorts it too, unless its order is a part of its value.
    Map(Vec<(Datum, Datum)>),
    Record(Vec<(String, Datum)>),
    Bytes(Vec<u8>),
    /// An enum, and a member of it.
    Member(String, String),
    /// A result with a word on its type that only its own language understands, and needs to write
    /// it: that it is a `long`, say, or an iterator that gave these items.
    Typed(String, Box<Datum>),
    /// A result that is no plain data.
    Object(Box<Object>),
    /// What stands for the result of a call that threw.
    Raised(Box<Raised>),
    #[serde(untagged)]
    Null,
    #[serde(untagged)]
    Bool(bool),
    /// A larger one is a typed text.
    #[serde(untagged)]
    Int(i64),
    #[serde(untagged)]
    Real(Real),
    #[serde(untagged)]
    Text(String),
    #[serde(untagged)]
    List(Vec<Datum>),
}

/// Equal by its bits. In JSON it has a point or an exponent, or is a text as in `{"real":"NaN"}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Real(u64);

/// What a function that is passed as an argument does, whatever it is given.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Callback {
    Gives(Box<Datum>),
    /// Gives its first argument.
    Echoes,
    /// Throws the language's plainest exception, which counts as deliberate.
    Throws,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Object {
    /// The owner whose methods it has, or else the name of its type.
    pub class: String,
    /// What shows all its value, if it is of a standard type such as a date or a decimal.
    pub text: Option<String>,
    /// Of plain data that is too large to send: a hash of all of it, the same for equal data.
    pub digest: Option<String>,
    /// The first step that gave this very object, if an earlier one did.
    pub same_as: Option<usize>,
}

/// An exception, or a result that says that the call failed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Raised {
    /// Without its package.
    pub class: String,
    #[serde(default)]
    pub message: String,
    pub blame: Blame,
    /// Whatever the language needs to name its class in a test.
    #[serde(default)]
    pub handle: String,
}

/// Whose doing an exception is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blame {
    /// The code throws it, or lets a library refuse a value. A test may expect it.
    Deliberate,
    /// It looks like a bug: an index out of range, a null, a division by zero, a failed assertion.
    Crash,
    /// The script's: a value is of the wrong type, or the call needs what no test should, such as
    /// a real sleep, the terminal or the network.
    Misfit,
    /// The runtime has ended the script, since it passed its limit of ticks.
    Endless,
}

impl Real {
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl From<f64> for Datum {
    fn from(real: f64) -> Self {
        Self::Real(Real(if real.is_nan() { f64::NAN } else { real }.to_bits()))
    }
}

impl Datum {
    /// Without the words on its type.
    pub fn bare(&self) -> &Self {
        if let Self::Typed(_, inner) = self { inner.bare() } else { self }
    }

    pub fn raised(&self) -> Option<&Raised> {
        if let Self::Raised(raised) = self { Some(raised) } else { None }
    }

    pub fn object(&self) -> Option<&Object> {
        if let Self::Object(object) = self.bare() { Some(object) } else { None }
    }

    /// Those directly in it.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => items.iter().collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, it)| [key, it]).collect(),
            Self::Record(fields) => fields.iter().map(|(_, it)| it).collect(),
            Self::Typed(_, inner) | Self::Callback(Callback::Gives(inner)) => vec![inner],
            _ => Vec::new(),
        }
    }

    pub fn parts_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => items.iter_mut().collect(),
            Self::Map(entries) => entries.iter_mut().flat_map(|(key, it)| [key, it]).collect(),
            Self::Record(fields) => fields.iter_mut().map(|(_, it)| it).collect(),
            Self::Typed(_, inner) | Self::Callback(Callback::Gives(inner)) => vec![inner],
            _ => Vec::new(),
        }
    }

    /// Whether it, or anything within it, is such.
    pub fn any(&self, is_such: &impl Fn(&Self) -> bool) -> bool {
        is_such(self) || self.parts().into_iter().any(|it| it.any(is_such))
    }

    /// Itself, and all within it.
    pub fn visit<'a>(&'a self, each: &mut impl FnMut(&'a Self)) {
        each(self);
        self.parts().into_iter().for_each(|part| part.visit(each));
    }

    /// All within it, and then itself.
    pub fn visit_mut(&mut self, each: &mut impl FnMut(&mut Self)) {
        self.parts_mut().into_iter().for_each(|part| part.visit_mut(each));
        each(self);
    }
}

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.get() {
            real if real.is_finite() => to.serialize_f64(real),
            real => to.collect_map([("real", real.to_string())]),
        }
    }
}

// A derived one would buffer each value to try the untagged variants, and most time is spent here.
impl<'de> Deserialize<'de> for Datum {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reader)
    }
}

struct Reader;

impl<'de> Visitor<'de> for Reader {
    type Value = Datum;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a datum")
    }

    fn visit_unit<E>(self) -> Result<Datum, E> {
        Ok(Datum::Null)
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Datum, E> {
        Ok(Datum::Bool(truth))
    }

    fn visit_i64<E>(self, whole: i64) -> Result<Datum, E> {
        Ok(Datum::Int(whole))
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> Result<Datum, E> {
        whole.try_into().map(Datum::Int).map_err(E::custom)
    }

    fn visit_f64<E>(self, real: f64) -> Result<Datum, E> {
        Ok(real.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Datum, E> {
        Ok(Datum::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Datum, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Datum::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Datum, A::Error> {
        Ok(match map.next_key::<String>()?.unwrap_or_default().as_str() {
            "void" => map.next_value().map(|de::IgnoredAny| Datum::Void())?,
            "real" => map.next_value::<String>()?.parse::<f64>().map_err(de::Error::custom)?.into(),
            "tuple" => Datum::Tuple(map.next_value()?),
            "set" => Datum::Set(map.next_value()?),
            "map" => Datum::Map(map.next_value()?),
            "record" => Datum::Record(map.next_value()?),
            "bytes" => Datum::Bytes(map.next_value()?),
            "member" => map.next_value().map(|(class, name)| Datum::Member(class, name))?,
            "typed" => map.next_value().map(|(word, inner)| Datum::Typed(word, inner))?,
            "object" => Datum::Object(map.next_value()?),
            "raised" => Datum::Raised(map.next_value()?),
            other => return Err(de::Error::custom(format!("`{other}` is no kind of result"))),
        })
    }
}
