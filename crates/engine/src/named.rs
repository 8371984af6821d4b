//! Enumerations whose members users type by name.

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
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text.trim().to_lowercase().replace(['_', ' '], "-").as_str() {
                    $($name $(| $alias)* => Ok(Self::$member),)*
                    _ => Err($crate::named::unknown($noun, text, &[$($name),*])),
                }
            }
        }
    };
}

pub(crate) use named_enum;

pub fn unknown(noun: &str, text: &str, names: &[&str]) -> String {
    match sneakpath_model::closest(text, names.iter().copied()) {
        Some(name) => format!("there is no {noun} `{text}`; did you mean `{name}`?"),
        None => format!("there is no {noun} `{text}`; choose from {}", names.join(", ")),
    }
}
