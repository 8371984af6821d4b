//! As much of a type as the operators need.

use crate::syntax::Grammar;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sort {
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Type<'a> {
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
    pub(super) fn named(grammar: Grammar, text: &'a str) -> Self {
        let name = text.trim_start_matches(':').trim();
        let is_sized = |prefixes: &[&str], suffix: &str| {
            let mut rests = prefixes.iter().filter_map(|prefix| name.strip_prefix(prefix));
            rests.any(|rest| {
                let bits = rest.strip_suffix(suffix).unwrap_or_default();
                matches!(bits, "8" | "16" | "32" | "64" | "128" | "size" | "ptr" | "max")
            })
        };
        let is_c_integer = |word| {
            matches!(word, "unsigned" | "signed" | "long" | "short" | "int" | "char" | "size_t")
        };
        let sort = match (grammar, name) {
            (_, "" | "var" | "_" | "any" | "Any" | "unknown") => return Self::default(),
            (_, "bool" | "boolean" | "_Bool") => Sort::Boolean,
            (_, "float" | "double" | "long double" | "f32" | "f64" | "number") => Sort::Real,
            (_, "String" | "string" | "str" | "&str" | "&'static str") => Sort::Text,
            (_, "void" | "None" | "()") => Sort::Nothing,
            (Grammar::Java, "byte" | "short" | "char" | "int" | "long") => Sort::Integer,
            // A box computes as its content does, but takes no other kind of number.
            (Grammar::Java, "Integer" | "Long" | "Double" | "Float" | "Boolean") => Sort::Unknown,
            (Grammar::Python, "int") => Sort::Integer,
            (Grammar::Python | Grammar::TypeScript, _) if name.contains('|') => Sort::Unknown,
            (Grammar::Rust, _) if is_sized(&["i", "u"], "") => Sort::Integer,
            (Grammar::C, _) if is_sized(&["int", "uint"], "_t") => Sort::Integer,
            (Grammar::C, _) if name.split_whitespace().all(is_c_integer) => Sort::Integer,
            (Grammar::C, _) if name.ends_with('*') => Sort::Other,
            // A header may define it as anything.
            (Grammar::C, _) if !name.starts_with("struct") => Sort::Unknown,
            _ => Sort::Other,
        };
        Self { sort, name }
    }

    pub fn is_number(self) -> bool {
        matches!(self.sort, Sort::Integer | Sort::Real)
    }

    pub(super) fn is_known(self) -> bool {
        self != Self::default()
    }

    pub(super) fn or(self, other: Self) -> Self {
        if self.is_known() { self } else { other }
    }

    /// Whether Java's arithmetic gives a wider type.
    pub(super) fn is_narrow(self, grammar: Grammar) -> bool {
        grammar == Grammar::Java && matches!(self.name, "byte" | "short" | "char")
    }

    /// Whether the compiler is sure to take a minus sign before it.
    pub(super) fn is_signed(self, grammar: Grammar) -> bool {
        grammar != Grammar::Rust || self.sort == Sort::Real || self.name.starts_with('i')
    }

    /// The type of a sum or product.
    pub(super) fn joined(self, other: Self, grammar: Grammar) -> Self {
        let width = |each: &Self| {
            let is_wide = matches!(each.name, "long" | "double");
            (each.sort == Sort::Real, is_wide, !each.name.is_empty())
        };
        match (self.is_number(), other.is_number()) {
            _ if self.sort == Sort::Text => self,
            _ if other.sort == Sort::Text => other,
            (true, true) => match std::cmp::max_by_key(self, other, width) {
                widest if widest.is_narrow(grammar) => Self::named(grammar, "int"),
                widest => widest,
            },
            _ if self.sort == Sort::Other || other.sort == Sort::Other => Self::default(),
            (true, false) if grammar == Grammar::Rust => self,
            (false, true) if grammar == Grammar::Rust => other,
            _ => Self::default(),
        }
    }

    /// What indexing gives.
    pub(super) fn element(self, grammar: Grammar) -> Self {
        let inner = |open: &str| {
            let (_, rest) = self.name.split_once(open)?;
            rest.strip_suffix([']', '>'])?.split(';').next()
        };
        let name = match grammar {
            Grammar::Rust => inner("Vec<").or_else(|| inner("[")),
            Grammar::Python => inner("list["),
            _ => self.name.strip_suffix("[]"),
        };
        Self::named(grammar, name.unwrap_or_default())
    }

    /// The class, without references and type arguments.
    pub(super) fn class(self) -> &'a str {
        let name = self.name.trim_start_matches('&').trim_start_matches("mut ");
        name.split('<').next().unwrap_or_default()
    }
}

/// A numeric literal.
#[derive(Clone, Copy)]
pub(super) struct Numeral<'a> {
    pub value: Value,
    pub suffix: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value {
    Whole(i128),
    Real(f64),
}

impl Value {
    pub fn is(self, whole: i8) -> bool {
        self == Self::Whole(whole.into()) || self == Self::Real(whole.into())
    }

    pub fn is_negative(self) -> bool {
        matches!(self, Self::Whole(..0)) || matches!(self, Self::Real(real) if real < 0.0)
    }

    /// `self * factor + step`
    pub fn scaled(self, factor: i8, step: i8) -> Self {
        match self {
            Self::Whole(whole) => Self::Whole(whole * i128::from(factor) + i128::from(step)),
            Self::Real(real) => Self::Real(real * f64::from(factor) + f64::from(step)),
        }
    }
}

impl<'a> Numeral<'a> {
    /// Nothing for imaginary numbers, hexadecimal fractions and integers beyond 64 bits.
    pub fn read(grammar: Grammar, text: &'a str) -> Option<Self> {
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
            let has_octal = matches!(grammar, Grammar::C | Grammar::Java);
            let radix = if has_octal && radix == 10 && digits.starts_with('0') { 8 } else { radix };
            Value::Whole(u64::from_str_radix(&digits, radix).ok()?.into())
        };
        Some(Self { value: value.scaled(sign, 0), suffix })
    }

    pub fn type_in(self, grammar: Grammar) -> Type<'a> {
        match (grammar, self.value, self.suffix) {
            (Grammar::Rust, _, suffix) if !suffix.is_empty() => Type::named(grammar, suffix),
            (Grammar::Java, _, "l" | "L") => Type::named(grammar, "long"),
            (_, _, "n") => Type::default(),
            (_, Value::Whole(_), _) => Sort::Integer.into(),
            (_, Value::Real(_), _) => Sort::Real.into(),
        }
    }

    /// Another value, as a literal of the same type.
    pub fn spell(self, value: Value) -> String {
        match value {
            Value::Whole(whole) => format!("{whole}{}", self.suffix),
            Value::Real(real) => format!("{:?}{}", real + 0.0, self.suffix),
        }
    }
}
