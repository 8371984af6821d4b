//! What the driver says of a member, beyond what all languages do.

use serde::Deserialize;
use sneakpath_connect::{Member, letters};

/// All is empty for a member that convention has named. Types are as `reflect` prints them.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Handle {
    /// How code calls it, if that may differ from its name.
    pub callee: String,
    /// The same for a function that makes the object, with any type arguments.
    pub instance: String,
    /// The type of each further argument, if it is variadic.
    pub further: String,
    /// The types of the parameters that the driver fills.
    pub supplied: Vec<String>,
    pub results: Vec<String>,
    /// Whether the last result is an error.
    pub is_fallible: bool,
    pub package_name: String,
    pub package_path: String,
    /// The variables that hold errors, in its package and in those that it imports.
    pub errors: Vec<Sentinel>,
    /// Those of the types of its parameters and results.
    pub constants: Vec<Constant>,
}

#[derive(Deserialize)]
pub(super) struct Sentinel {
    pub name: String,
    /// Whether it is in the package of the type under test.
    pub is_own: bool,
    pub message: String,
}

#[derive(Deserialize)]
pub(super) struct Constant {
    pub type_name: String,
    pub name: String,
    pub literal: String,
    /// Its text as an output, and then the letters of all else that it goes by.
    pub spellings: Vec<String>,
}

impl Handle {
    pub fn of(member: &Member) -> Self {
        Self::deserialize(&member.handle).unwrap_or_default()
    }

    pub fn constant(&self, type_name: &str, text: &str) -> Option<&Constant> {
        let is_spelt = |it: &Constant| it.spellings.iter().any(|it| letters(it) == letters(text));
        self.constants.iter().find(|it| it.type_name == type_name && is_spelt(it))
    }

    /// The variable for the model's exception, as `ErrFull` is for `Full` or `FullError`.
    pub fn error(&self, exception: &str) -> Option<&Sentinel> {
        let stem = |name: &str| {
            let name = letters(name);
            let name = name.trim_end_matches("exception").trim_end_matches("error");
            name.strip_prefix("err").unwrap_or(name).to_owned()
        };
        let named = self.errors.iter().filter(|it| stem(&it.name) == stem(exception));
        named.max_by_key(|it| it.is_own)
    }
}
