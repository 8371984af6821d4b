//! Writes values as expressions of exactly their type.

use sneakpath_connect::calls::{self, Datum};
use sneakpath_emit::{EmitError, Result, commas};

use crate::rust::caller::ty::{Callback, Enum, Literal, Ty, tuple};
use crate::rust::spelling::SPELLING;

#[derive(Clone, Copy, Default)]
pub(super) struct Literals<'a> {
    /// The code for the result of each earlier step.
    pub earlier: &'a [String],
    /// Whether nothing around the value tells its type.
    pub shows_type: bool,
}

pub(super) fn misfit(ty: &Ty) -> EmitError {
    EmitError::Inexpressible(format!("a value cannot be written as a `{}`", ty.spelt()))
}

impl Literals<'_> {
    /// A slice is written as an array, since a reference to that passes for one.
    pub fn of(self, ty: &Ty, value: &Datum) -> Result<String> {
        Ok(match (ty, value.bare()) {
            (Ty::Bool, Datum::Bool(truth)) => truth.to_string(),
            (Ty::Int(name), Datum::Int(whole)) => self.number(whole.to_string(), name),
            (Ty::Int(name), Datum::Text(digits)) => self.number(digits.clone(), name),
            (Ty::Real(name), number) => self.real(name, real(number).ok_or_else(|| misfit(ty))?),
            (Ty::Char, Datum::Text(text)) => {
                format!("{:?}", text.parse::<char>().map_err(|_| misfit(ty))?)
            }
            (Ty::Str, Datum::Text(text)) => SPELLING.string_literal(text),
            (Ty::Text(path), Datum::Text(text)) if text.is_empty() && path == "String" => {
                "String::new()".to_owned()
            }
            (Ty::Text(path), Datum::Text(text)) => {
                format!("{path}::from({})", SPELLING.string_literal(text))
            }
            (Ty::Duration, Datum::Int(length)) => format!("{}::from_millis({length})", ty.spelt()),
            (Ty::Duration, Datum::Tuple(parts)) => {
                let parts = Self::default().all(&Ty::Int("u64".into()), parts)?;
                format!("{}::new({parts})", ty.spelt())
            }
            (Ty::Ref(inner), _) if ty.is_str() => self.of(inner, value)?,
            (Ty::Ref(inner), _) => format!("&{}", self.sized(inner, value)?),
            (Ty::Mut(inner), _) => format!("&mut {}", self.sized(inner, value)?),
            (Ty::Pointer(path, inner), _) => format!("{path}::new({})", self.of(inner, value)?),
            (Ty::Option(inner), Datum::Null) if self.shows_type => {
                format!("None::<{}>", inner.spelt())
            }
            (Ty::Option(_), Datum::Null) => "None".to_owned(),
            (Ty::Option(inner), _) => format!("Some({})", self.of(inner, value)?),
            (Ty::Tuple(types), _) => tuple(self.each(types.iter(), &items(ty, value)?)?),
            (Ty::Enum(it), _) => {
                let (variant, fields) = variant(it, value).ok_or_else(|| misfit(ty))?;
                variant.with(self.each(variant.types(), fields)?, None)
            }
            (Ty::Record(it), _) => it.with(self.each(it.types(), &items(ty, value)?)?, None),
            (Ty::Object(_), Datum::Earlier(step)) => super::safe(&self.earlier[*step]),
            (Ty::Callback(callback), Datum::Callback(does)) => self.closure(callback, does)?,
            _ => self.collection(ty, &items(ty, value)?)?,
        })
    }

    /// Where an array would not pass for a slice.
    pub fn sized(self, ty: &Ty, value: &Datum) -> Result<String> {
        let code = self.of(ty, value)?;
        Ok(match ty {
            Ty::Slice(_) if code.starts_with("[] as ") => format!("({code})[..]"),
            Ty::Slice(_) => code + "[..]",
            _ => code,
        })
    }

    fn collection(self, ty: &Ty, items: &[Datum]) -> Result<String> {
        Ok(match ty {
            Ty::Slice(item) if items.is_empty() && self.shows_type => {
                format!("[] as [{}; 0]", item.spelt())
            }
            Ty::Slice(item) | Ty::Array(item, _) => format!("[{}]", self.all(item, items)?),
            Ty::Iterator(item) => {
                self.collection(&Ty::List("Vec".into(), item.clone()), items)? + ".into_iter()"
            }
            Ty::List(path, _) | Ty::Set(path, _) | Ty::Map(path, ..) if items.is_empty() => {
                format!("{}::new()", if self.shows_type { ty.spelt() } else { path.clone() })
            }
            Ty::List(path, item) if path == "Vec" => match bytes(item, items) {
                Some(bytes) => format!("{bytes}.to_vec()"),
                None => format!("vec![{}]", self.all(item, items)?),
            },
            Ty::List(path, item) | Ty::Set(path, item) => {
                format!("{path}::from([{}])", self.all(item, items)?)
            }
            Ty::Map(path, key, value) => {
                let entry = Ty::Tuple(vec![(**key).clone(), (**value).clone()]);
                format!("{path}::from([{}])", self.all(&entry, items)?)
            }
            _ => return Err(misfit(ty)),
        })
    }

    /// With commas between them. The first shows the type for all.
    pub fn all(self, ty: &Ty, items: &[Datum]) -> Result<String> {
        let item = |(at, it)| Self { shows_type: self.shows_type && at == 0, ..self }.of(ty, it);
        items.iter().enumerate().map(item).collect::<Result<Vec<_>>>().map(commas)
    }

    fn each<'t>(self, types: impl Iterator<Item = &'t Ty>, parts: &[Datum]) -> Result<Vec<String>> {
        types.zip(parts).map(|(ty, part)| self.of(ty, part)).collect()
    }

    fn number(self, digits: String, ty: &str) -> String {
        let is_usual = ["i32", "f64"].contains(&ty);
        if self.shows_type && !is_usual { format!("{digits}_{ty}") } else { digits }
    }

    fn real(self, ty: &str, real: f64) -> String {
        let real =
            if ty == "f32" { (real as f32).to_string().parse().unwrap_or(real) } else { real };
        match real {
            _ if real.is_nan() => format!("{ty}::NAN"),
            f64::INFINITY => format!("{ty}::INFINITY"),
            f64::NEG_INFINITY => format!("{ty}::NEG_INFINITY"),
            _ => self.number(format!("{real:?}"), ty),
        }
    }

    fn closure(self, callback: &Callback, does: &calls::Callback) -> Result<String> {
        let mut names = vec!["_"; callback.inputs];
        let body = match (does, &callback.echo, names.first_mut()) {
            (calls::Callback::Echoes, Some(before), Some(first)) => {
                *first = "it";
                format!("{before}it")
            }
            (calls::Callback::Gives(_), ..) if *callback.gives == Ty::UNIT => "{}".to_owned(),
            (calls::Callback::Gives(value), ..) => self.of(&callback.gives, value)?,
            _ => return Err(misfit(&callback.gives)),
        };
        Ok(format!("|{}| {body}", names.join(", ")))
    }
}

pub(super) fn real(value: &Datum) -> Option<f64> {
    match value {
        Datum::Real(real) => Some(real.get()),
        Datum::Int(whole) => Some(*whole as f64),
        _ => None,
    }
}

/// Each entry of a map is a tuple.
pub(super) fn items(ty: &Ty, value: &Datum) -> Result<Vec<Datum>> {
    Ok(match value.bare() {
        Datum::List(items) | Datum::Tuple(items) | Datum::Set(items) => items.clone(),
        Datum::Bytes(bytes) => bytes.iter().map(|&byte| Datum::Int(byte.into())).collect(),
        Datum::Record(fields) => fields.iter().map(|(_, value)| value.clone()).collect(),
        Datum::Map(entries) => {
            entries.iter().map(|(key, it)| Datum::Tuple(vec![key.clone(), it.clone()])).collect()
        }
        _ => return Err(misfit(ty)),
    })
}

/// With its fields.
pub(super) fn variant<'a>(ty: &'a Enum, value: &'a Datum) -> Option<(&'a Literal, &'a [Datum])> {
    let (member, fields) = match value.bare() {
        Datum::Tuple(parts) => parts.split_first()?,
        member => (member, &[][..]),
    };
    let Datum::Member(_, name) = member else { return None };
    Some((ty.variants.iter().find(|it| it.name == *name)?, fields))
}

/// As in `b"GET"`, if they are bytes that read as a text.
pub(super) fn bytes(ty: &Ty, items: &[Datum]) -> Option<String> {
    let letter = |item: &Datum| match *item {
        Datum::Int(byte @ (9 | 10 | 13 | 32..127)) => Some(char::from(byte as u8)),
        _ => None,
    };
    let text: String = items.iter().map(letter).collect::<Option<_>>()?;
    (ty.is_byte() && text.contains(char::is_alphanumeric))
        .then(|| format!("b{}", SPELLING.string_literal(&text)))
}
