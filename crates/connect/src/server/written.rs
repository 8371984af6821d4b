//! The short forms that the tables allow. They keep their places in the file, which serde's
//! untagged enums would lose.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;
use std::time::Duration;

use regex::Regex;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_spanned::Spanned;

use super::template::Template;

/// A text, or else the full form `T`.
enum Form<T> {
    Short(String),
    Full(T),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Form<T> {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Form<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a text in quotes")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Form<T>, E> {
                Ok(Form::Short(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Form<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(Form::Full)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Form<T>, A::Error> {
                T::deserialize(SeqAccessDeserializer::new(list)).map(Form::Full)
            }
        }
        value.deserialize_any(Either(PhantomData))
    }
}

/// A table or a list, for which one template may stand.
#[derive(Clone, Debug, Default)]
pub(crate) struct OrText<T>(pub T);

impl<'de, T: Deserialize<'de> + From<Template>> Deserialize<'de> for OrText<T> {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let written = Spanned::<Form<T>>::deserialize(value)?;
        let span = written.span();
        Ok(Self(match written.into_inner() {
            Form::Short(text) => Template::parse(&text, span).map_err(D::Error::custom)?.into(),
            Form::Full(full) => full,
        }))
    }
}

impl From<Template> for Vec<Template> {
    fn from(only: Template) -> Self {
        vec![only]
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, regex::Error> {
        Regex::new(&text).map(Self)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let is_sensible = (0.0..=3600.0).contains(&seconds);
        is_sensible
            .then(|| Self(Duration::from_secs_f64(seconds)))
            .ok_or("expected 0 to 3600 seconds")
    }
}

/// Something in a table that cannot work, with its place in `sneakpath.toml`.
#[derive(Clone, Debug)]
pub struct ConfigError {
    pub span: Range<usize>,
    pub message: String,
}

impl ConfigError {
    pub(crate) fn at<T>(span: Range<usize>, message: impl Into<String>) -> Result<T, Self> {
        Err(Self { span, message: message.into() })
    }
}
