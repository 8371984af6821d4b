//! What the text of one cell means.

use unicode_normalization::UnicodeNormalization;

use crate::files::csv_writer;

const NOT_RUN: [&str; 9] =
    ["", "na", "n/a", "#n/a", "nan", "null", "not-run", "not run", "not_run"];

/// Without padding, quotes that padding hid from the reader, or the guard before a formula.
pub fn tidy(cell: &str) -> String {
    let is_padding = |it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}');
    let padded = cell.starts_with(is_padding);
    let cell = cell.trim_matches(is_padding);
    let unquoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let cell = unquoted.filter(|_| padded).unwrap_or(cell);
    cell.strip_prefix('\'')
        .filter(|rest| csv_writer::is_formula(rest))
        .unwrap_or(cell)
        .trim()
        .to_owned()
}

/// Equal for names that differ only in letter case, spacing or the encoding of accents.
pub fn key(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").to_lowercase().nfc().collect()
}

pub fn was_not_run(cell: &str) -> bool {
    NOT_RUN.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

pub fn truth(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => number(cell, '.')
            .or(number(cell, ','))
            .and_then(|it| [0.0, 1.0].contains(&it).then_some(it == 1.0)),
    }
}

pub fn is_number(cell: &str) -> bool {
    number(cell, '.').or_else(|| number(cell, ',')).is_some()
}

/// The value where `mark` starts the decimals. `85%` is 0.85, as in a spreadsheet.
pub fn number(cell: &str, mark: char) -> Option<f64> {
    let percent = cell.strip_suffix('%').map(str::trim_end);
    let text = percent.unwrap_or(cell).replace('\u{2212}', "-");
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(percent.map_or(0, |_| 2));
    let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(digits);
    let (whole, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
    let sign = &digits[..digits.len() - unsigned.len()];
    format!("{sign}{}.{fraction}e{exponent}", ungrouped(whole)?).parse().ok()
}

/// Thousands may be set apart, but only in threes: `1,5` is no fifteen.
fn ungrouped(whole: &str) -> Option<String> {
    let groups = Vec::from_iter(whole.split([',', '.', ' ', '\'', '’', '\u{a0}', '\u{202f}']));
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    (groups.len() == 1 || is_grouped).then(|| groups.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_under_either_decimal_mark() {
        let read = |cell| [number(cell, '.'), number(cell, ',')];
        assert_eq!(read("1,234.5"), [Some(1234.5), None]);
        assert_eq!(read("\u{2212}1 234,5"), [None, Some(-1234.5)]);
        assert_eq!(read("1.234"), [Some(1.234), Some(1234.0)]);
        assert_eq!(read("0,853"), [None, Some(0.853)]);
        assert_eq!(read("85.3 %"), [Some(0.853), None]);
        assert_eq!(read("2E-3"), [Some(0.002); 2]);
        for text in ["", ".", "-", "%", "inf", "1.2.3", "--1", "e5", "1e", "12 kg"] {
            assert_eq!(read(text), [None; 2], "{text}");
        }
    }
}
