//! The types whose values a test can write or check.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A longer array is a list to the search.
const LONGEST_TUPLE: usize = 32;

/// Each path is whole, as in `std::collections::HashSet`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ty {
    Bool,
    Int(String),
    Real(String),
    Char,
    Str,
    /// `String`, or a `Cow` of a text.
    Text(String),
    Duration,
    Ref(Box<Ty>),
    Mut(Box<Ty>),
    /// `Box`, `Rc` or `Arc`.
    Pointer(String, Box<Ty>),
    Slice(Box<Ty>),
    /// With its length, if that is a plain number.
    Array(Box<Ty>, Option<usize>),
    List(String, Box<Ty>),
    Set(String, Box<Ty>),
    Map(String, Box<Ty>, Box<Ty>),
    Option(Box<Ty>),
    Tuple(Vec<Ty>),
    Iterator(Box<Ty>),
    Enum(Enum),
    /// A struct that a script can keep, lend and give away.
    Object(Object),
    Callback(Callback),
    /// Of a result: a struct that is read by its public fields.
    Record(Literal),
    /// Of a result: a struct that is read by `Display`.
    Displayed(String),
    /// Of a result: nothing can be said of it.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Enum {
    pub name: String,
    pub path: String,
    pub variants: Vec<Literal>,
}

/// A variant or a struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Literal {
    pub name: String,
    pub path: String,
    /// The names are numbers if the fields have none.
    pub fields: Vec<(String, Ty)>,
    /// Whether these are all its fields, and it derives `PartialEq` and `Debug`.
    pub is_comparable: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Object {
    pub name: String,
    /// With its type arguments.
    pub path: String,
    pub is_copy: bool,
    pub is_clone: bool,
    pub derives_debug: bool,
    pub has_lifetime: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Callback {
    pub inputs: usize,
    /// What goes before the first argument to make a result of it, if anything can.
    pub echo: Option<String>,
    pub gives: Box<Ty>,
}

impl Ty {
    pub const UNIT: Self = Self::Tuple(Vec::new());

    /// Those directly in it.
    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Ref(it) | Self::Mut(it) | Self::Slice(it) | Self::Array(it, _) => vec![it],
            Self::Pointer(_, it) | Self::List(_, it) | Self::Set(_, it) => vec![it],
            Self::Option(it) | Self::Iterator(it) => vec![it],
            Self::Callback(callback) => vec![&callback.gives],
            Self::Map(_, key, value) => vec![key, value],
            Self::Tuple(parts) => parts.iter().collect(),
            Self::Enum(it) => it.variants.iter().flat_map(Literal::types).collect(),
            Self::Record(it) => it.types().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it or any type within it is such.
    pub fn has(&self, is_such: fn(&Self) -> bool) -> bool {
        is_such(self) || self.parts().into_iter().any(|part| part.has(is_such))
    }

    pub fn has_objects(&self) -> bool {
        self.has(|it| matches!(it, Self::Object(_)))
    }

    /// Whether `assert_eq!` can compare it with a literal.
    pub fn is_comparable(&self) -> bool {
        !self.has(|it| match it {
            Self::Enum(it) => !it.variants.iter().all(|it| it.is_comparable),
            Self::Record(it) => !it.is_comparable,
            Self::Object(_) | Self::Callback(_) | Self::Iterator(_) => true,
            other => matches!(other, Self::Displayed(_) | Self::Opaque),
        })
    }

    /// Whether it is plain data of the standard library.
    pub fn is_standard(&self) -> bool {
        self.is_comparable() && !self.has(|it| matches!(it, Self::Enum(_) | Self::Record(_)))
    }

    pub fn is_byte(&self) -> bool {
        matches!(self, Self::Int(name) if name == "u8")
    }

    pub fn is_str(&self) -> bool {
        matches!(self, Self::Ref(inner) if **inner == Self::Str)
    }

    /// Without the references around it.
    pub fn referent(&self) -> &Self {
        if let Self::Ref(inner) | Self::Mut(inner) = self { inner.referent() } else { self }
    }

    /// In a form that fits both a type and an expression.
    pub fn spelt(&self) -> String {
        match self {
            Self::Bool => "bool".into(),
            Self::Char => "char".into(),
            Self::Str => "str".into(),
            Self::Duration => "std::time::Duration".into(),
            Self::Int(path) | Self::Real(path) | Self::Text(path) => path.clone(),
            Self::Enum(Enum { path, .. }) | Self::Object(Object { path, .. }) => path.clone(),
            Self::Ref(it) => format!("&{}", it.spelt()),
            Self::Mut(it) => format!("&mut {}", it.spelt()),
            Self::Slice(it) => format!("[{}]", it.spelt()),
            Self::Array(it, Some(length)) => format!("[{}; {length}]", it.spelt()),
            Self::Pointer(path, it) | Self::List(path, it) | Self::Set(path, it) => {
                format!("{path}::<{}>", it.spelt())
            }
            Self::Map(path, key, value) => format!("{path}::<{}, {}>", key.spelt(), value.spelt()),
            Self::Option(it) => format!("Option::<{}>", it.spelt()),
            Self::Tuple(parts) => tuple(parts.iter().map(Self::spelt).collect()),
            _ => "_".into(),
        }
    }

    /// As a catalogue has it. A variant with fields is a tuple that starts with the member.
    pub fn sort(&self) -> Value {
        match self {
            Self::Bool => json!("bool"),
            Self::Int(name) => json!({"int": range(name)}),
            Self::Duration => json!({"int": range("u32")}),
            Self::Real(_) => json!("real"),
            Self::Char => json!("letter"),
            Self::Str | Self::Text(_) => json!("text"),
            Self::Ref(it) | Self::Mut(it) | Self::Pointer(_, it) => it.sort(),
            Self::Array(it, Some(length @ ..=LONGEST_TUPLE)) => {
                json!({"tuple": vec![it.sort(); *length]})
            }
            Self::Slice(it) | Self::List(_, it) if it.is_byte() => json!("bytes"),
            Self::Slice(it) | Self::Array(it, _) | Self::List(_, it) | Self::Iterator(it) => {
                json!({"list": it.sort()})
            }
            Self::Set(_, it) => json!({"set": it.sort()}),
            Self::Map(_, key, value) => json!({"map": [key.sort(), value.sort()]}),
            Self::Option(it) => json!({"one_of": [it.sort(), "null"]}),
            Self::Tuple(parts) => json!({"tuple": Vec::from_iter(parts.iter().map(Self::sort))}),
            Self::Enum(it) => it.sort(),
            Self::Object(it) => json!({"object": [it.name]}),
            Self::Callback(it) => json!({"callback": it.gives.sort_of_result()}),
            Self::Record(_) | Self::Displayed(_) | Self::Opaque => json!("any"),
        }
    }

    pub fn sort_of_result(&self) -> Value {
        if self.is_void() { json!("void") } else { self.sort() }
    }

    /// Whether a result of this type tells nothing.
    pub fn is_void(&self) -> bool {
        *self == Self::UNIT || *self.referent() == Self::Opaque
    }
}

impl Enum {
    fn sort(&self) -> Value {
        let member = |variant: &Literal| json!({"member": [self.name, variant.name]});
        let (plain, others): (Vec<_>, Vec<_>) =
            self.variants.iter().partition(|variant| variant.fields.is_empty());
        let plain = Vec::from_iter(plain.into_iter().map(member));
        let others = others.into_iter().map(|variant| {
            let first = [json!({"among": [member(variant)]})].into_iter();
            json!({"tuple": Vec::from_iter(first.chain(variant.types().map(Ty::sort)))})
        });
        let plain = (!plain.is_empty()).then(|| json!({"among": plain}));
        match &Vec::from_iter(plain.into_iter().chain(others))[..] {
            [only] => only.clone(),
            all => json!({"one_of": all}),
        }
    }
}

impl Literal {
    pub fn types(&self) -> impl Iterator<Item = &Ty> {
        self.fields.iter().map(|(_, ty)| ty)
    }

    /// An expression or a pattern, from the code for each field. `rest` is `..` or nothing.
    pub fn with(&self, parts: Vec<String>, rest: Option<&str>) -> String {
        let is_numbered = self.fields.first().is_some_and(|(name, _)| name == "0");
        let named = self.fields.iter().zip(parts).map(|((name, _), part)| match is_numbered {
            true => part,
            false => format!("{name}: {part}"),
        });
        let parts = Vec::from_iter(named.chain(rest.map(str::to_owned))).join(", ");
        match (self.fields.is_empty() && rest.is_none(), is_numbered) {
            (true, _) => self.path.clone(),
            (_, true) => format!("{}({parts})", self.path),
            (_, false) => format!("{} {{ {parts} }}", self.path),
        }
    }
}

pub(crate) fn tuple(parts: Vec<String>) -> String {
    format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" })
}

/// As far as a script's numbers go.
fn range(integer: &str) -> [i64; 2] {
    let bits = integer[1..].parse().unwrap_or(64).clamp(2, 65);
    match integer.starts_with('u') {
        true => [0, i64::MAX >> 63_u32.saturating_sub(bits)],
        false => [i64::MIN, i64::MAX].map(|end| end >> 64_u32.saturating_sub(bits)),
    }
}
