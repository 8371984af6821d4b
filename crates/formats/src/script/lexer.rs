//! The tokens of a guard or an action.

use sneakpath_model::{Diagnostic, Span};

use super::within;
use crate::syntax::text::{excerpt, is_blank, prefix_len};

/// Longer ones first.
const SYMBOLS: [&str; 20] = [
    "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=",
    "=>", "**", "<<", ">>", "??",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// With its dots.
    Word,
    Symbol,
    Int(i64),
    Real(f64),
    Text(String),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    pub starts_line: bool,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    span: Span,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Self { text, span, at: 0 }
    }

    pub fn scan(&mut self) -> Result<Token<'a>, Diagnostic> {
        let previous_end = self.at;
        self.skip_blanks()?;
        let starts_line = self.text[previous_end..self.at].contains('\n');
        let rest = &self.text[self.at..];
        let is_digit = |c: char| c.is_ascii_digit();
        let (kind, len) = match rest.chars().next() {
            None => (Kind::End, 0),
            Some(quote @ ('"' | '\'')) => self.quoted(rest, quote)?,
            Some(_) if rest.strip_prefix('.').unwrap_or(rest).starts_with(is_digit) => {
                self.number(rest)?
            }
            Some(c) if starts_word(c) => (Kind::Word, word_len(rest)),
            Some(c) => {
                let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
                (Kind::Symbol, symbol.map_or(c.len_utf8(), |symbol| symbol.len()))
            }
        };
        let span = within(self.span, self.at..self.at + len);
        self.at += len;
        Ok(Token { kind, text: &rest[..len], span, starts_line })
    }

    fn error(&self, len: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(within(self.span, self.at..self.at + len), message)
    }

    fn skip_blanks(&mut self) -> Result<(), Diagnostic> {
        loop {
            self.at += prefix_len(&self.text[self.at..], is_blank);
            let rest = &self.text[self.at..];
            if rest.starts_with("//") {
                self.at += prefix_len(rest, |c| c != '\n');
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let end = comment.find("*/");
                self.at += 4 + end.ok_or_else(|| self.error(2, "this comment is never closed"))?;
            } else {
                return Ok(());
            }
        }
    }

    fn quoted(&self, rest: &str, quote: char) -> Result<(Kind, usize), Diagnostic> {
        let mut text = String::new();
        let mut chars = rest.chars();
        chars.next();
        while let Some(c) = chars.next() {
            if c == quote {
                return Ok((Kind::Text(text), rest.len() - chars.as_str().len()));
            }
            if c != '\\' {
                text.push(c);
                continue;
            }
            text.extend(match chars.next() {
                Some('n') => Some('\n'),
                Some('r') => Some('\r'),
                Some('t') => Some('\t'),
                Some(form @ ('u' | 'x')) => {
                    let digits: String =
                        chars.by_ref().take(if form == 'u' { 4 } else { 2 }).collect();
                    let code = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32);
                    Some(code.ok_or_else(|| self.error(1, "this text has a bad escape"))?)
                }
                other => other,
            });
        }
        Err(self.error(1, "this text is never closed"))
    }

    fn number(&self, rest: &str) -> Result<(Kind, usize), Diagnostic> {
        let part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '_');
        let mut len = prefix_len(rest, part);
        let prefix = rest.get(..2).map(str::to_ascii_lowercase);
        let radix = match prefix.as_deref() {
            Some("0x") => 16,
            Some("0o") => 8,
            Some("0b") => 2,
            _ => 10,
        };
        if radix == 10 && rest[..len].ends_with(['e', 'E']) && rest[len..].starts_with(['+', '-']) {
            len += 1 + prefix_len(&rest[len + 1..], part);
        }
        let written = rest[..len].replace('_', "").to_ascii_lowercase();
        // C marks a number's type with a suffix.
        let digits = written.trim_end_matches(['u', 'l']);
        let kind = if radix != 10 {
            i64::from_str_radix(&digits[2..], radix).ok().map(Kind::Int)
        } else if digits.contains(['.', 'e']) {
            let value = digits.trim_end_matches('f').parse().ok();
            value.filter(|value: &f64| value.is_finite()).map(Kind::Real)
        } else {
            digits.parse().ok().map(Kind::Int)
        };
        let message = || format!("`{}` is no number that a model can hold", excerpt(&rest[..len]));
        Ok((kind.ok_or_else(|| self.error(len, message()))?, len))
    }
}

fn starts_word(c: char) -> bool {
    unicode_ident::is_xid_start(c) || matches!(c, '_' | '$')
}

fn word_len(text: &str) -> usize {
    let mut len = 0;
    loop {
        len += prefix_len(&text[len..], |c| unicode_ident::is_xid_continue(c) || c == '$');
        match text[len..].strip_prefix('.') {
            Some(member) if member.starts_with(starts_word) => len += 1,
            _ => return len,
        }
    }
}
