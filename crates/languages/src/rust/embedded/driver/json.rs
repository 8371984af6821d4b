//! Reads and writes JSON. Only Sneakpath writes the requests, so they are valid.

use std::fmt::{self, Write};

#[derive(Clone, Debug, PartialEq)]
pub enum Json {
    Null,
    Bool(bool),
    Int(i128),
    Real(f64),
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
    /// A value of an enum, with its fields. It is written as its name.
    Variant(&'static str, Vec<Json>),
    /// What fits no type of a model, in words for a message.
    Foreign(String),
}

impl Json {
    pub fn parse(line: &str) -> Option<Self> {
        Reader(line).value()
    }

    pub fn field(&self, key: &str) -> &Self {
        let Self::Object(fields) = self else { return &Self::Null };
        fields.iter().find(|(name, _)| name == key).map_or(&Self::Null, |(_, value)| value)
    }

    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// As a person writes it, without quotes.
    pub fn plain(&self) -> String {
        match self {
            Self::Text(text) | Self::Foreign(text) => text.clone(),
            Self::Variant(name, _) => (*name).to_owned(),
            Self::List(items) => format!("[{}]", joined(items)),
            other => other.to_string(),
        }
    }
}

pub fn joined(items: &[Json]) -> String {
    items.iter().map(Json::plain).collect::<Vec<_>>().join(",")
}

struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn skips(&mut self, word: &str) -> bool {
        self.0.trim_start().strip_prefix(word).map(|rest| self.0 = rest).is_some()
    }

    fn until<T>(&mut self, end: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.skips(end) {
            self.skips(",");
            items.push(item(self)?);
        }
        Some(items)
    }

    fn value(&mut self) -> Option<Json> {
        self.0 = self.0.trim_start();
        match self.0.as_bytes().first()? {
            b'"' => self.text().map(Json::Text),
            b'[' if self.skips("[") => self.until("]", Self::value).map(Json::List),
            b'{' if self.skips("{") => self.until("}", Self::field).map(Json::Object),
            b't' => self.skips("true").then_some(Json::Bool(true)),
            b'f' => self.skips("false").then_some(Json::Bool(false)),
            b'n' => self.skips("null").then_some(Json::Null),
            _ => {
                let end = self.0.find([',', ']', '}']).unwrap_or(self.0.len());
                let (number, rest) = self.0.split_at(end);
                self.0 = rest;
                number.parse().map(Json::Int).ok().or_else(|| number.parse().map(Json::Real).ok())
            }
        }
    }

    fn field(&mut self) -> Option<(String, Json)> {
        let key = self.text()?;
        self.skips(":");
        Some((key, self.value()?))
    }

    /// Sneakpath writes `\u` only for control characters.
    fn text(&mut self) -> Option<String> {
        self.skips("\"");
        let (mut text, mut letters) = (String::new(), self.0.chars());
        loop {
            text.push(match letters.next()? {
                '"' => break,
                '\\' => match letters.next()? {
                    'b' => '\u{8}',
                    'f' => '\u{c}',
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    'u' => {
                        let digits: String = letters.by_ref().take(4).collect();
                        char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
                    }
                    other => other,
                },
                letter => letter,
            });
        }
        self.0 = letters.as_str();
        Some(text)
    }
}

fn quote(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    let mut plain = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte < b' ' || byte == b'"' || byte == b'\\' {
            write!(f, "{}\\u{byte:04x}", &text[plain..at])?;
            plain = at + 1;
        }
    }
    f.write_str(&text[plain..])?;
    f.write_char('"')
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Real(value) if value.is_finite() => write!(f, "{value:?}"),
            Self::Real(value) => write!(f, "\"{value}\""),
            Self::Text(text) => quote(f, text),
            Self::Variant(name, _) => quote(f, name),
            Self::Foreign(text) => write!(f, "{{\"foreign\":{}}}", Self::Text(text.clone())),
            Self::List(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    f.write_str(comma(index))?;
                    item.fmt(f)?;
                }
                f.write_char(']')
            }
            Self::Object(fields) => {
                f.write_char('{')?;
                for (index, (key, value)) in fields.iter().enumerate() {
                    f.write_str(comma(index))?;
                    quote(f, key)?;
                    write!(f, ":{value}")?;
                }
                f.write_char('}')
            }
        }
    }
}
