//! The text of an HTML label.

use crate::syntax::entity::named_entity;

/// The label's rows, each a list of its cells' texts. A `<br/>` is a line break in its cell, and
/// a label without a table is one cell. Entities are left in, so that `&#47;` separates nothing.
pub(super) fn rows(label: &str) -> Vec<Vec<String>> {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), String::new());
    let mut rest = label;
    loop {
        let (text, markup) = rest.split_once('<').unwrap_or((rest, ""));
        push_collapsed(&mut cell, text);
        let closer = if markup.starts_with("!--") { "-->" } else { ">" };
        let (tag, after) = markup.split_once(closer).unwrap_or((markup, ""));
        let name = tag.trim_end_matches('/').split_whitespace().next().unwrap_or("");
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        let ends_row = is("/tr") || markup.is_empty();
        if is("br") {
            cell.push('\n');
        }
        if is("/td") || ends_row {
            row.extend(Some(cell.trim().to_owned()).filter(|text| !text.is_empty()));
            cell.clear();
        }
        if ends_row && !row.is_empty() {
            rows.push(std::mem::take(&mut row));
        }
        if markup.is_empty() {
            return rows;
        }
        rest = after;
    }
}

/// In HTML, any run of white space is one space.
fn push_collapsed(cell: &mut String, text: &str) {
    for c in text.chars() {
        if !c.is_ascii_whitespace() {
            cell.push(c);
        } else if !cell.ends_with(' ') {
            cell.push(' ');
        }
    }
}

/// Replaces entities by their characters. An unknown one stays as written.
pub(super) fn decode(text: &str) -> String {
    let mut parts = text.split('&');
    let mut decoded = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let known = part.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (c, rest) = known.unwrap_or(('&', part));
        decoded.push(c);
        decoded.push_str(rest);
    }
    decoded
}

fn entity(name: &str) -> Option<char> {
    if let Some(number) = name.strip_prefix('#') {
        let (digits, radix) = number.strip_prefix(['x', 'X']).map_or((number, 10), |hex| (hex, 16));
        return char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    }
    named_entity(name)
}
