//! As much of a type as the operators need.

use super::{Dialect, Feature};

/// The kinds of value that operators tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    Boolean,
    Integer,
    Real,
    Text,
    /// What a function without a result returns.
    Nothing,
    /// Known to be none of the above: an object, a pointer or a collection.
    Other,
    #[default]
    Unknown,
}

/// A type, as far as one file tells it. The default is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Type<'a> {
    pub sort: Sort,
    /// As it is declared. It is empty for a literal.
    pub name: &'a str,
}

impl From<Sort> for Type<'_> {
    fn from(sort: Sort) -> Self {
        Self { sort, name: "" }
    }
}

impl<'a> Type<'a> {
    /// The names that many languages share are known here, and the dialect is asked of the others.
    pub fn named(dialect: &dyn Dialect, text: &'a str) -> Self {
        let name = text.trim_start_matches(':').trim();
        let sort = match name {
            _ if name.is_empty() || dialect.spelling().untyped.contains(&name) => {
                return Self::default();
            }
            "bool" | "boolean" => Sort::Boolean,
            "float" | "double" | "f32" | "f64" => Sort::Real,
            "String" | "string" | "str" => Sort::Text,
            "void" => Sort::Nothing,
            _ => dialect.sort_of(name),
        };
        Self { sort, name }
    }

    /// Whole or real.
    pub fn is_number(self) -> bool {
        matches!(self.sort, Sort::Integer | Sort::Real)
    }

    pub(crate) fn is_known(self) -> bool {
        self != Self::default()
    }

    pub(crate) fn or(self, other: Self) -> Self {
        if self.is_known() { self } else { other }
    }

    /// Whether arithmetic on it gives a wider type.
    pub(crate) fn is_narrow(self, dialect: &dyn Dialect) -> bool {
        dialect.spelling().narrow_types.contains(&self.name)
    }

    /// The type of a sum or product.
    pub(crate) fn joined(self, other: Self, dialect: &dyn Dialect) -> Self {
        let width = |each: &Self| {
            let is_wide = matches!(each.name, "long" | "double");
            (each.sort == Sort::Real, is_wide, !each.name.is_empty())
        };
        let are_alike = dialect.features().contains(&Feature::ExactNumberTypes);
        match (self.is_number(), other.is_number()) {
            _ if self.sort == Sort::Text => self,
            _ if other.sort == Sort::Text => other,
            (true, true) => match std::cmp::max_by_key(self, other, width) {
                widest if widest.is_narrow(dialect) => Self::named(dialect, "int"),
                widest => widest,
            },
            _ if self.sort == Sort::Other || other.sort == Sort::Other => Self::default(),
            (true, false) if are_alike => self,
            (false, true) if are_alike => other,
            _ => Self::default(),
        }
    }

    /// The `T` of `List<T>`, `list[T]` or `[T; 4]`, given what stands before it.
    pub fn argument_after(self, opening: &str) -> Option<&'a str> {
        let (_, rest) = self.name.split_once(opening)?;
        rest.strip_suffix([']', '>'])?.split(';').next()
    }

    /// The class, without references and type arguments.
    pub(crate) fn class(self) -> &'a str {
        let name = self.name.trim_start_matches('&').trim_start_matches("mut ");
        name.split('<').next().unwrap_or_default()
    }
}

/// A numeric literal.
#[derive(Clone, Copy)]
pub struct Numeral<'a> {
    pub value: Value,
    pub suffix: &'a str,
}

/// The value of a [`Numeral`].
#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Whole(i128),
    Real(f64),
}

impl Value {
    pub(crate) fn is(self, whole: i8) -> bool {
        self == Self::Whole(whole.into()) || self == Self::Real(whole.into())
    }

    /// Zero is not.
    pub fn is_negative(self) -> bool {
        matches!(self, Self::Whole(..0)) || matches!(self, Self::Real(real) if real < 0.0)
    }

    /// `self * factor + step`
    pub(crate) fn scaled(self, factor: i8, step: i8) -> Self {
        match self {
            Self::Whole(whole) => Self::Whole(whole * i128::from(factor) + i128::from(step)),
            Self::Real(real) => Self::Real(real * f64::from(factor) + f64::from(step)),
        }
    }
}

impl<'a> Numeral<'a> {
    /// Nothing for imaginary numbers, hexadecimal fractions and integers beyond 64 bits.
    pub fn read(dialect: &dyn Dialect, text: &'a str) -> Option<Self> {
        let sign = if text.starts_with('-') { -1 } else { 1 };
        let text = text.trim_start_matches(['-', '+']).trim_start();
        let (radix, body) = match text.get(..2).map(str::to_ascii_lowercase).as_deref() {
            Some("0x") => (16, &text[2..]),
            Some("0b") => (2, &text[2..]),
            Some("0o") => (8, &text[2..]),
            _ => (10, text),
        };
        let is_part =
            |c: char| c.is_digit(radix) || "_'".contains(c) || radix == 10 && ".eE+-".contains(c);
        let (digits, suffix) = body.split_at(body.find(|c| !is_part(c)).unwrap_or(body.len()));
        let digits = digits.replace(['_', '\''], "");
        if suffix.contains(['j', 'J', '.', 'p', 'P']) || !suffix.chars().all(char::is_alphanumeric)
        {
            return None;
        }
        let is_real = digits.contains(['.', 'e', 'E']) || suffix.starts_with(['f', 'F', 'd', 'D']);
        let value = if radix == 10 && is_real {
            Value::Real(digits.parse().ok().filter(|real: &f64| real.is_finite())?)
        } else {
            let has_octal = dialect.features().contains(&Feature::OctalAfterZero);
            let radix = if has_octal && radix == 10 && digits.starts_with('0') { 8 } else { radix };
            Value::Whole(u64::from_str_radix(&digits, radix).ok()?.into())
        };
        Some(Self { value: value.scaled(sign, 0), suffix })
    }

    /// The type of the literal by itself.
    pub fn type_in(self, dialect: &dyn Dialect) -> Type<'a> {
        dialect.type_of_suffix(self.suffix).unwrap_or(match self.value {
            Value::Whole(_) => Sort::Integer.into(),
            Value::Real(_) => Sort::Real.into(),
        })
    }

    /// Another value, as a literal of the same type.
    pub(crate) fn spell(self, value: Value) -> String {
        match value {
            Value::Whole(whole) => format!("{whole}{}", self.suffix),
            Value::Real(real) => format!("{:?}{}", real + 0.0, self.suffix),
        }
    }
}
