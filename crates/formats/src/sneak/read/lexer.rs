//! Tokens. Any token can be found from its offset alone, so looking ahead needs no buffer.

use sneakpath_model::{Span, is_tag_char};
use unicode_ident::{is_xid_continue, is_xid_start};

use crate::syntax::text::{is_blank, prefix_len};

/// Longest first. Some are not in the language, and are here so that an error can name them whole.
const SYMBOLS: &[&str] = &[
    "-->", "==>", "===", "!==", "..=", "...", "->", "=>", "..", "==", "!=", "<=", ">=", "&&", "||",
    "+=", "-=", "*=", "/=", "%=", "++", "--", ":=", "<>", "/*", "→", "(", ")", "[", "]", ",", ":",
    ";", "?", "=", "<", ">", "!", "+", "-", "*", "/", "%",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name or a keyword: only its place tells which.
    Word,
    /// A name in backticks, which is never a keyword. The closing one may be missing.
    Quoted,
    /// A text in double quotes. The closing one may be missing.
    Text,
    /// `@` and what is joined to it, which may be nothing.
    Tag,
    /// Anything that starts with a digit, or with a point and a digit. It may be malformed.
    Number,
    /// An operator, punctuation, or one character that has no meaning.
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// Nothing stands before it on its line. The end of the file counts as a line of its own.
    pub starts_line: bool,
}

impl Token<'_> {
    /// Whether this is the given symbol or bare word.
    pub fn is(self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_name(self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }

    /// `->`, or what people write for it.
    pub fn is_arrow(self) -> bool {
        matches!(self.text, "->" | "-->" | "=>" | "==>" | "→")
    }
}

/// The first token at or after the byte offset `from`.
pub(super) fn scan(file: u32, source: &str, from: usize) -> Token<'_> {
    let mut rest = source[from..].trim_start_matches(is_blank);
    while rest.starts_with('#') || rest.starts_with("//") {
        rest = rest[prefix_len(rest, |c| c != '\n')..].trim_start_matches(is_blank);
    }
    let start = source.len() - rest.len();
    let (kind, len) = match rest.chars().next() {
        None => (Kind::End, 0),
        Some('`') => (Kind::Quoted, quoted_len(rest, '`')),
        Some('"') => (Kind::Text, quoted_len(rest, '"')),
        Some('@') if rest[1..].starts_with('`') => (Kind::Tag, 1 + quoted_len(&rest[1..], '`')),
        Some('@') => (Kind::Tag, 1 + prefix_len(&rest[1..], is_tag_char)),
        Some('.') if starts_with_digit(&rest[1..]) => (Kind::Number, number_len(rest)),
        Some('0'..='9') => (Kind::Number, number_len(rest)),
        Some(c) if c == '_' || is_xid_start(c) => (Kind::Word, prefix_len(rest, is_xid_continue)),
        Some(c) => {
            let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            (Kind::Symbol, symbol.map_or(c.len_utf8(), |symbol| symbol.len()))
        }
    };
    Token {
        kind,
        text: &rest[..len],
        span: Span::new(file, start..start + len),
        starts_line: from == 0 || kind == Kind::End || source[from..start].contains('\n'),
    }
}

fn quoted_len(text: &str, quote: char) -> usize {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        match c {
            '\n' => return at,
            _ if c == quote && !escaped => return at + 1,
            _ => escaped = c == '\\' && !escaped,
        }
    }
    text.len()
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Takes in a fraction and the sign of an exponent, but not the `..` of a range.
fn number_len(text: &str) -> usize {
    let mut len = prefix_len(text, is_xid_continue);
    if text[len..].starts_with('.') && !text[len..].starts_with("..") {
        len += 1 + prefix_len(&text[len + 1..], is_xid_continue);
    }
    let (number, rest) = text.split_at(len);
    let awaits_exponent = number.ends_with(['e', 'E']) && !number.contains(['x', 'X']);
    match rest.strip_prefix(['+', '-']) {
        Some(exponent) if awaits_exponent && starts_with_digit(exponent) => {
            len + 1 + prefix_len(exponent, is_xid_continue)
        }
        _ => len,
    }
}
