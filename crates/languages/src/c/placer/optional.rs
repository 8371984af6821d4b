//! The code that a build may leave out: a whole file, and each branch of an `#if`.
//!
//! They are found by lines, as the preprocessor finds them, since a branch need not be whole syntax.

use std::ops::Range;

use sneakpath_mutate::placer::OptionalPart;

pub(super) fn parts(text: &str) -> Vec<OptionalPart> {
    let refusal = |word: &str| format!("#error {word}\n");
    let part = |range: Range<usize>| OptionalPart { start: range.start, range, refusal };
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut parts, mut open) = (vec![part(start..text.len())], Vec::new());
    for (line, code) in logical_lines(text, start) {
        let Some(directive) = code.trim_start().strip_prefix('#') else { continue };
        let name = directive.trim_start().split(|sign: char| !sign.is_alphanumeric()).next();
        let (ends, starts) = match name.unwrap_or_default() {
            "if" | "ifdef" | "ifndef" => (false, true),
            "elif" | "elifdef" | "elifndef" | "else" => (true, true),
            name => (name == "endif", false),
        };
        parts.extend(open.pop_if(|_| ends).map(|start| part(start..line.start)));
        open.extend(starts.then_some(line.end));
    }
    parts
}

/// Each with its line end, and as code: continued lines are joined, and comments are left out.
fn logical_lines(text: &str, mut start: usize) -> Vec<(Range<usize>, String)> {
    let (mut lines, mut code, mut quote) = (Vec::new(), String::new(), None);
    let mut at = start;
    while let Some(sign) = text[at..].chars().next() {
        let rest = &text[at..];
        let splice = ["\\\n", "\\\r\n"].into_iter().find(|it| rest.starts_with(it));
        at += match sign {
            '\\' if splice.is_some() => splice.map_or(1, str::len),
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            '\n' => {
                lines.push((start..at + 1, std::mem::take(&mut code)));
                (start, quote) = (at + 1, None);
                1
            }
            '/' if quote.is_none() && rest.starts_with("/*") => {
                rest[2..].find("*/").map_or(rest.len(), |end| end + 4)
            }
            '/' if quote.is_none() && rest.starts_with("//") => {
                rest.find('\n').unwrap_or(rest.len())
            }
            _ => {
                if quote == Some(sign) {
                    quote = None;
                } else if matches!(sign, '"' | '\'') {
                    quote.get_or_insert(sign);
                }
                code.push(sign);
                sign.len_utf8()
            }
        };
    }
    lines.push((start..text.len(), code));
    lines
}
