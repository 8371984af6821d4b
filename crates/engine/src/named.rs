//! Enumerations whose members users type by name.

use std::fmt;

use sneakpath_model::closest;

/// Declares the enumeration with `ALL`, `name`, `Display` and a `FromStr` that suggests.
#[macro_export]
macro_rules! named_enum {
    ($(#[$doc:meta])* $type:ident, $noun:literal {
        $($(#[$member_doc:meta])* $member:ident = $name:literal $(| $alias:literal)*,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $type {
            $($(#[$member_doc])* $member,)*
        }

        impl $type {
            pub const ALL: &[Self] = &[$(Self::$member),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$member => $name,)*
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text.trim().to_lowercase().replace(['_', ' '], "-").as_str() {
                    $($name $(| $alias)* => Ok(Self::$member),)*
                    _ => Err($crate::UnknownName::new($noun, text, &[$($name),*])),
                }
            }
        }
    };
}

pub(crate) use named_enum;

/// A name that is none of those on offer. Its text suggests the nearest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownName {
    noun: &'static str,
    given: String,
    choices: Vec<String>,
}

impl UnknownName {
    /// `noun` says what the name should have stood for.
    pub fn new(noun: &'static str, given: &str, choices: &[&str]) -> Self {
        let choices = choices.iter().map(|&choice| choice.to_owned()).collect();
        Self { noun, given: given.to_owned(), choices }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { noun, given, choices } = self;
        match closest(given, choices.iter().map(String::as_str)) {
            Some(name) => write!(f, "there is no {noun} `{given}`; did you mean `{name}`?"),
            None => write!(f, "there is no {noun} `{given}`; choose from {}", choices.join(", ")),
        }
    }
}
