//! A command or a list of flags, as `sneakpath.toml` gives it.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// A list of words, or one text that is split as a shell would, with no expansion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a text in quotes, or a list of them")]
        enum Written {
            Line(String),
            List(Vec<String>),
        }
        let words = match Written::deserialize(value)? {
            Written::Line(line) => shlex::split(&line),
            Written::List(words) => Some(words),
        };
        words.map(Self).ok_or_else(|| D::Error::custom("a quote in this text is not closed"))
    }
}
