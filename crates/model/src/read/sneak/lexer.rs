//! Tokens. Any token can be found from its offset alone, so looking ahead needs no buffer.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::read::text::{is_blank, prefix_len};
use crate::source::Span;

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
    /// Anything that starts with a digit. It may be malformed.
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
        Some('`') => (Kind::Quoted, quoted_len(rest)),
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

fn quoted_len(text: &str) -> usize {
    let mut escaped = false;
    for (at, c) in text.char_indices().skip(1) {
        match c {
            '\n' => return at,
            '`' if !escaped => return at + 1,
            _ => escaped = c == '\\' && !escaped,
        }
    }
    text.len()
}

/// Takes in a fraction, but not the `..` of a range.
fn number_len(text: &str) -> usize {
    let whole = prefix_len(text, is_xid_continue);
    match text[whole..].strip_prefix('.') {
        Some(fraction) if fraction.starts_with(|c: char| c.is_ascii_digit()) => {
            whole + 1 + prefix_len(fraction, is_xid_continue)
        }
        _ => whole,
    }
}
