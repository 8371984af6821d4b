//! The values of numbers, texts, tags and names in backticks.

use sneakpath_model::draft::ExprKind;
use sneakpath_model::{Diagnostic, Span};

use super::lexer::{Kind, Token};
use super::parser::Parsed;
use crate::syntax::text::excerpt;

/// Each with its milliseconds. `ms` comes before `s`, in which it ends.
pub(super) const UNITS: [(&str, i128); 4] =
    [("ms", 1), ("s", 1000), ("min", 60_000), ("h", 3_600_000)];

/// An integer, a real or a duration. The sign is applied here because the magnitude of `i64::MIN`
/// is no `i64`.
pub(super) fn number(token: Token, minus: Option<Span>) -> Parsed<ExprKind> {
    let written = token.text.replace('_', "").to_ascii_lowercase();
    let span = minus.unwrap_or(token.span).to(token.span);
    let sign = if minus.is_some() { -1 } else { 1 };
    let integer = |magnitude: Option<i128>| {
        let value = magnitude.and_then(|magnitude| i64::try_from(magnitude * sign).ok());
        value.map(ExprKind::Int).ok_or_else(|| {
            let range = format!("whole numbers run from {} to {}", i64::MIN, i64::MAX);
            Diagnostic::error(span, "this number does not fit in 64 bits").note(range)
        })
    };
    let (digits, radix) = written.strip_prefix("0x").map_or((&*written, 10), |hex| (hex, 16));
    if are_digits(digits, radix) {
        return integer(i128::from_str_radix(digits, radix).ok());
    }
    if let Some((scaled, places)) = duration(&written) {
        let divisor = 10_i128.checked_pow(places);
        return match scaled.zip(divisor) {
            Some((scaled, divisor)) if scaled % divisor != 0 => {
                Err(Diagnostic::error(span, "this is not a whole number of milliseconds"))
            }
            parts => integer(parts.map(|(scaled, divisor)| scaled / divisor)),
        };
    }
    match written.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(ExprKind::Real(value * sign as f64)),
        Ok(_) => Err(Diagnostic::error(span, "this number is too large for a real")),
        Err(_) => {
            let message = format!("`{}` is not a number", excerpt(token.text));
            Err(Diagnostic::error(token.span, message).help(
                "write numbers like `42`, `1_000`, `0xFF`, `1.5` or `1e-3`, \
                 and times like `200ms`, `2.5s`, `5min` or `1h`",
            ))
        }
    }
}

fn are_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_digit(radix))
}

/// The milliseconds as if there were no point, unless they overflow, and the places after it.
/// Binary fractions would get `1.001s` wrong.
fn duration(written: &str) -> Option<(Option<i128>, u32)> {
    let (amount, unit) =
        UNITS.iter().find_map(|(suffix, unit)| Some((written.strip_suffix(suffix)?, unit)))?;
    let (whole, fraction) = amount.split_once('.').unwrap_or((amount, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits = format!("0{whole}{fraction}");
    let scaled = digits.parse::<i128>().ok().and_then(|digits| digits.checked_mul(*unit));
    are_digits(&digits, 10).then_some((scaled, fraction.len() as u32))
}

/// A tag without its `@`.
pub(super) fn tag(token: Token) -> Parsed<String> {
    let text = &token.text[1..];
    if text.starts_with('`') {
        let span = Span { start: token.span.start + 1, ..token.span };
        return unquote(Token { kind: Kind::Quoted, text, span, ..token });
    }
    if text.is_empty() {
        return Err(Diagnostic::error(token.span, "expected a tag right after `@`")
            .help("write a tag like @REQ-1 or @`any text`"));
    }
    Ok(text.to_owned())
}

/// What stands between the backticks of a name, or the double quotes of a text.
pub(super) fn unquote(token: Token) -> Parsed<String> {
    let (quote, what, closer) = match token.kind {
        Kind::Text => ('"', "text", "quote"),
        _ => ('`', "name", "backtick"),
    };
    let mut content = String::new();
    let mut rest = &token.text[1..];
    while let Some(at) = rest.find([quote, '\\']) {
        content.push_str(&rest[..at]);
        let Some(escape) = rest[at..].strip_prefix('\\') else {
            if content.is_empty() && token.kind != Kind::Text {
                return Err(Diagnostic::error(token.span, "a name cannot be empty"));
            }
            return Ok(content);
        };
        let Some((c, len)) = unescape(escape) else {
            let after = token.span.end as usize - escape.len();
            let end = after + escape.chars().next().map_or(0, char::len_utf8);
            let span = Span::new(token.span.file, after - 1..end);
            return Err(Diagnostic::error(span, format!("unknown escape in a {what}"))
                .help(format!(r"the escapes are \\, \{quote}, \n, \r, \t and \u{{1F600}}")));
        };
        content.push(c);
        rest = &escape[len..];
    }
    Err(Diagnostic::error(token.span, format!("this {what} has no closing {closer}")))
}

/// The character that the text after a backslash stands for, and how many bytes spell it.
fn unescape(text: &str) -> Option<(char, usize)> {
    match text.chars().next()? {
        c @ ('\\' | '`' | '"') => Some((c, 1)),
        'n' => Some(('\n', 1)),
        'r' => Some(('\r', 1)),
        't' => Some(('\t', 1)),
        _ => {
            let (hex, _) = text.strip_prefix("u{")?.split_once('}')?;
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, hex.len() + "u{}".len()))
        }
    }
}
