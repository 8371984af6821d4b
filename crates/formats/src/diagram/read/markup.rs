//! The HTML that labels may hold, and escapes that look like it.

use crate::syntax::entity::named_entity;
use crate::syntax::text::prefix_len;

const STYLE_TAGS: &[&str] = &[
    "b", "i", "u", "s", "em", "strong", "code", "small", "sub", "sup", "font", "span", "color",
    "size", "back", "center", "div", "p",
];

/// The text without tags, and with `&lt;`, Mermaid's `#lt;` and PlantUML's `<U+003C>` decoded.
pub(crate) fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let (meant, len) = match first {
            '<' => tag(rest),
            '&' | '#' => entity(rest).map(|(meant, len)| (Some(meant), len)),
            _ => None,
        }
        .unwrap_or((Some(first), first.len_utf8()));
        plain.extend(meant);
        rest = &rest[len..];
    }
    plain
}

/// What the tag at the start of the text stands for, and its length.
fn tag(text: &str) -> Option<(Option<char>, usize)> {
    let inner = &text[1..=prefix_len(&text[1..], |c| c != '<' && c != '>')];
    let len = text[1 + inner.len()..].starts_with('>').then_some(inner.len() + 2)?;
    if let Some(code) = inner.strip_prefix("U+") {
        return Some((Some(character(code, 16)?), len));
    }
    let inner = inner.trim_matches('/').to_ascii_lowercase();
    let (name, attributes) = inner.split_at(prefix_len(&inner, |c| c.is_ascii_alphabetic()));
    // `a<b && c>d` holds no tag.
    let is_tag = attributes.trim().is_empty() || name.len() > 1;
    match name {
        "br" => Some((Some('\n'), len)),
        _ => (is_tag && STYLE_TAGS.contains(&name)).then_some((None, len)),
    }
}

fn entity(text: &str) -> Option<(char, usize)> {
    let body = text.strip_prefix("&#").unwrap_or(&text[1..]);
    let (name, rest) = body.split_at(prefix_len(body, |c| c.is_ascii_alphanumeric()));
    let meant = match named_entity(name) {
        Some(named) => named,
        _ if !text[..text.len() - body.len()].contains('#') => return None,
        _ => name.strip_prefix('x').map_or(character(name, 10), |code| character(code, 16))?,
    };
    Some((meant, text.len() - rest.strip_prefix(';')?.len()))
}

fn character(code: &str, radix: u32) -> Option<char> {
    char::from_u32(u32::from_str_radix(code, radix).ok()?)
}
