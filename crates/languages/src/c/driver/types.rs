//! C's types, as far as a model's values can stand for them.

use sneakpath_connect::driver::Kind;

/// What [`Base::Record`] holds for a pointer to a function.
pub(crate) const FUNCTION: &str = "a function";
const INTEGER_WORDS: [&str; 6] = ["signed", "unsigned", "char", "short", "int", "long"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Base {
    Void,
    Bool,
    Char,
    Int,
    Real,
    /// The names of its enumerators.
    Enum(Vec<String>),
    /// A struct or a union, by its tag or else its body. Also a pointer to a function.
    Record(String),
}

/// A type with its typedefs resolved.
#[derive(Clone, Debug)]
pub(crate) struct Type {
    pub base: Base,
    /// How C writes the base, without qualifiers.
    pub base_name: String,
    /// The same, behind all the typedefs of the project.
    pub underlying: String,
    /// Arrays count too.
    pub pointers: usize,
    /// How many of those, from the outermost, are arrays of a known length.
    pub arrays: usize,
    /// Whether the base is.
    pub is_const: bool,
}

/// A member of a struct.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub ty: Type,
}

impl Type {
    pub fn kind(&self) -> Kind {
        match (&self.base, self.pointers) {
            (Base::Bool, 0) => Kind::Bool,
            (Base::Char | Base::Int, 0) => Kind::Int,
            (Base::Real, 0) => Kind::Real,
            (Base::Enum(_), 0) => Kind::Enum,
            (Base::Char, 1) => Kind::Text,
            _ => Kind::Other,
        }
    }

    /// What it points to, unless that is `void`.
    pub fn item(&self) -> Option<Self> {
        let (pointers, arrays) = (self.pointers.checked_sub(1)?, self.arrays.saturating_sub(1));
        Some(Self { pointers, arrays, ..self.clone() }).filter(|item| !item.is_void())
    }

    pub fn pointer(&self) -> Self {
        Self { pointers: self.pointers + 1, arrays: 0, ..self.clone() }
    }

    /// Whether it can be `NULL`.
    pub fn is_pointer(&self) -> bool {
        self.pointers > 0 && self.arrays == 0
    }

    /// Whether it is a struct, or points to one or to `void`.
    pub fn is_opaque(&self) -> bool {
        matches!(self.base, Base::Record(_) | Base::Void) && !self.is_void()
    }

    /// The least and the greatest of an integer, as on a 64-bit system. Not all that [`Base::Int`]
    /// stands for is one: the system's other typedefs have no range.
    pub fn range(&self) -> Option<(i64, i64)> {
        let words = Vec::from_iter(self.underlying.split(' '));
        let has = |word| words.contains(&word);
        let fixed = self.underlying.strip_suffix("_t").map(|it| it.trim_start_matches('u'));
        let bits = match fixed {
            _ if self.kind() != Kind::Int => return None,
            Some("size" | "ssize" | "ptrdiff" | "intptr" | "intmax" | "time" | "off") => 64,
            Some(name) => {
                let bits =
                    name.strip_prefix("int")?.trim_start_matches(|it: char| !it.is_numeric());
                bits.parse().ok().filter(|bits| (8..=64).contains(bits))?
            }
            None if !words.iter().all(|it| INTEGER_WORDS.contains(it)) => return None,
            None if has("char") => 8,
            None if has("short") => 16,
            None if has("long") => 64,
            None => 32,
        };
        let most = i64::MAX >> (64 - bits);
        let is_unsigned = has("unsigned") || has("size_t") || self.underlying.starts_with("uint");
        Some(if is_unsigned { (0, most.saturating_mul(2) | 1) } else { (-most - 1, most) })
    }

    pub fn enumerators(&self) -> &[String] {
        if let Base::Enum(names) = &self.base { names } else { &[] }
    }

    /// For a variable that generated code assigns to.
    pub fn variable(&self) -> String {
        if self.kind() == Kind::Text { "char *".to_owned() } else { self.name() }
    }

    pub fn is_void(&self) -> bool {
        self.base == Base::Void && self.pointers == 0
    }

    pub fn name(&self) -> String {
        match (self.pointers, self.is_const) {
            (0, _) => self.base_name.clone(),
            (pointers, true) => format!("const {} {}", self.base_name, "*".repeat(pointers)),
            (pointers, false) => format!("{} {}", self.base_name, "*".repeat(pointers)),
        }
    }
}
