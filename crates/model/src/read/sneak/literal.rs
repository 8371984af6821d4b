//! The values of number tokens and of names in backticks.

use super::lexer::Token;
use super::parser::Parsed;
use crate::diagnostic::Diagnostic;
use crate::read::text::excerpt;
use crate::source::Span;

/// The sign is applied here because the magnitude of `i64::MIN` is no `i64`.
pub(super) fn integer(token: Token, minus: Option<Span>) -> Parsed<i64> {
    let written = token.text.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = written.strip_prefix("0x").map_or((&*written, 10), |hex| (hex, 16));
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        let message = format!("`{}` is not a whole number", excerpt(token.text));
        return Err(Diagnostic::error(token.span, message)
            .help("write numbers like `42`, `1_000` or `0xFF`"));
    }
    let sign = if minus.is_some() { "-" } else { "" };
    i64::from_str_radix(&format!("{sign}{digits}"), radix).map_err(|_| {
        let span = minus.unwrap_or(token.span).to(token.span);
        let range = format!("numbers run from {} to {}", i64::MIN, i64::MAX);
        Diagnostic::error(span, "this number does not fit in 64 bits").note(range)
    })
}

pub(super) fn unquote(token: Token) -> Parsed<String> {
    let mut name = String::new();
    let mut rest = &token.text[1..];
    while let Some(at) = rest.find(['`', '\\']) {
        name.push_str(&rest[..at]);
        let Some(escape) = rest[at..].strip_prefix('\\') else {
            if name.is_empty() {
                return Err(Diagnostic::error(token.span, "a name cannot be empty"));
            }
            return Ok(name);
        };
        let Some((c, len)) = unescape(escape) else {
            let after = token.span.end as usize - escape.len();
            let end = after + escape.chars().next().map_or(0, char::len_utf8);
            let span = Span::new(token.span.file, after - 1..end);
            return Err(Diagnostic::error(span, "unknown escape in a name")
                .help(r"the escapes are \\, \`, \n, \r, \t and \u{1F600}"));
        };
        name.push(c);
        rest = &escape[len..];
    }
    Err(Diagnostic::error(token.span, "this name has no closing backtick"))
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn unescape(text: &str) -> Option<(char, usize)> {
    match text.chars().next()? {
        c @ ('\\' | '`') => Some((c, 1)),
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        _ => {
            let (hex, _) = text.strip_prefix("u{")?.split_once('}')?;
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, hex.len() + "u{}".len()))
        }
    }
}
