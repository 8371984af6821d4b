//! The tokens of DOT, as <https://graphviz.org/doc/info/lang.html> gives them.

use std::borrow::Cow;

use sneakpath_model::{Diagnostic, Span};

use crate::syntax::text::{is_blank, prefix_len};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, a number or a keyword.
    Bare,
    Quoted,
    Html,
    /// An edge operator, or any other single character.
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// With its quotes or angle brackets.
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Token<'a> {
    /// Whether this is the given symbol, or the given keyword in any letter case.
    pub fn is(self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// Whether this can name a node, an attribute or a graph.
    pub fn is_id(self) -> bool {
        const KEYWORDS: [&str; 6] = ["node", "edge", "graph", "digraph", "subgraph", "strict"];
        !matches!(self.kind, Kind::Symbol | Kind::End) && !KEYWORDS.iter().any(|k| self.is(k))
    }

    /// The text without its delimiters. Escapes that only labels have are left in.
    pub fn content(self) -> Cow<'a, str> {
        if !matches!(self.kind, Kind::Quoted | Kind::Html) {
            return self.text.into();
        }
        let inner = &self.text[1..self.text.len() - 1];
        if self.kind == Kind::Html || !inner.contains('\\') {
            return inner.into();
        }
        let mut content = String::with_capacity(inner.len());
        let mut chars = inner.chars();
        while let Some(c) = chars.next() {
            match (c == '\\').then(|| chars.next()).flatten() {
                None => content.push(c),
                Some('\n') => {}
                Some('"') => content.push('"'),
                Some(escaped) => content.extend([c, escaped]),
            }
        }
        content.into()
    }
}

/// The first token at or after the byte offset `from`.
pub(super) fn scan(file: u32, source: &str, from: usize) -> Result<Token<'_>, Diagnostic> {
    let span = |rest: &str, len| {
        let start = source.len() - rest.len();
        Span::new(file, start..start + len)
    };
    let unclosed = |rest: &str, what: &str| {
        Diagnostic::error(span(rest, 1), format!("this {what} is never closed"))
    };
    let mut rest = &source[from..];
    loop {
        rest = rest.trim_start_matches(is_blank);
        if rest.starts_with('#') || rest.starts_with("//") {
            rest = &rest[prefix_len(rest, |c| c != '\n')..];
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").ok_or_else(|| unclosed(rest, "comment"))?.1;
        } else {
            break;
        }
    }
    let (kind, len) = match rest.as_bytes() {
        [] => (Kind::End, 0),
        [b'"', ..] => (Kind::Quoted, quoted_len(rest).ok_or_else(|| unclosed(rest, "string"))?),
        [b'<', ..] => (Kind::Html, html_len(rest).ok_or_else(|| unclosed(rest, "HTML label"))?),
        [b'-', b'>' | b'-', ..] => (Kind::Symbol, 2),
        [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] | [b'-', b'.', ..] => {
            (Kind::Bare, 1 + prefix_len(&rest[1..], |c| c == '.' || is_name_part(c)))
        }
        _ => match prefix_len(rest, is_name_part) {
            0 => (Kind::Symbol, 1),
            len => (Kind::Bare, len),
        },
    };
    Ok(Token { kind, text: &rest[..len], span: span(rest, len) })
}

fn is_name_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

fn quoted_len(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

fn html_len(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let end = text.bytes().position(|byte| {
        depth = depth + usize::from(byte == b'<') - usize::from(byte == b'>');
        depth == 0
    });
    end.map(|at| at + 1)
}
