//! How a language writes users' names and texts, so that they stay names and texts.

use sneakpath_model::Value;

use crate::Case;

/// A language's words, its habits of naming, and what is special inside its literals and comments.
pub struct Spelling {
    /// The words that no identifier may be, with spaces between them.
    pub keywords: &'static str,
    /// Of methods and variables.
    pub method_case: Case,
    pub class_case: Case,
    /// Whether a class usually shows a value as a property, which is read without a call.
    pub has_properties: bool,
    /// Methods that a class has by convention, beside those that a model names.
    pub reserved_methods: &'static [&'static str],
    /// False, then true.
    pub booleans: [&'static str; 2],
    /// What stands for no value.
    pub null: &'static str,
    /// How a string literal holds a character that cannot be seen.
    pub escape: fn(char) -> String,
    /// Whether a visible character needs a backslash, after this much of a string literal.
    pub needs_backslash: fn(before: &str, letter: char) -> bool,
    /// What starts a comment that ends with its line.
    pub comment_marker: &'static str,
    /// Whether a character would make this much of a comment mean something to the compiler.
    pub breaks_comment: fn(before: &str, letter: char) -> bool,
    /// Whether a backslash at the end of a comment continues it on the next line.
    pub joins_lines: bool,
}

impl Spelling {
    /// What most languages do, for each to start from.
    pub const USUAL: Self = Self {
        keywords: "",
        method_case: Case::Snake,
        class_case: Case::Pascal,
        has_properties: false,
        reserved_methods: &[],
        booleans: ["false", "true"],
        null: "null",
        escape: |letter| letter.escape_unicode().to_string(),
        needs_backslash: |_, _| false,
        comment_marker: "//",
        breaks_comment: |_, _| false,
        joins_lines: false,
    };

    /// With its quotes. Letters of any script stay readable, so the file must be UTF-8.
    pub fn string_literal(&self, text: &str) -> String {
        let mut literal = String::from('"');
        for letter in text.chars() {
            match letter {
                '"' | '\\' => literal.extend(['\\', letter]),
                '\n' => literal.push_str("\\n"),
                '\r' => literal.push_str("\\r"),
                '\t' => literal.push_str("\\t"),
                _ if (self.needs_backslash)(&literal, letter) => literal.extend(['\\', letter]),
                _ if is_visible(letter) => literal.push(letter),
                _ => literal += &(self.escape)(letter),
            }
        }
        literal + "\""
    }

    /// `, "a", "b"`: texts as the last arguments of a call.
    pub fn further_texts(&self, texts: &[String]) -> String {
        texts.iter().map(|text| format!(", {}", self.string_literal(text))).collect()
    }

    /// A list is in square brackets, which not every language can use.
    pub fn literal(&self, value: &Value) -> String {
        match value {
            Value::Bool(value) => self.booleans[usize::from(*value)].to_owned(),
            Value::Text(text) => self.string_literal(text),
            Value::List(items) => format!("[{}]", commas(items.iter().map(|it| self.literal(it)))),
            Value::Null => self.null.to_owned(),
            other => other.to_string(),
        }
    }

    /// A comment, with its marker, that ends where its line does.
    pub fn comment(&self, text: &str) -> String {
        let mut line = String::new();
        for letter in text.chars() {
            line.extend((self.breaks_comment)(&line, letter).then_some(' '));
            line.push(if is_visible(letter) { letter } else { ' ' });
        }
        let line = line.trim_end();
        let end = if self.joins_lines && line.ends_with('\\') { "." } else { "" };
        format!("{} {line}{end}", self.comment_marker)
    }
}

/// The parts, with a comma and a space between them.
pub fn commas(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts).join(", ")
}

/// Not a control character, a line separator or one that reorders text, which compilers refuse.
fn is_visible(letter: char) -> bool {
    letter.is_ascii_graphic()
        || matches!(letter, ' ' | '\'')
        || letter.is_alphanumeric()
        || letter.escape_debug().len() == 1
}
