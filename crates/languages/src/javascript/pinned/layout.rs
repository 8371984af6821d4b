//! Gives the printer's own code the project's quotes, semicolons and indentation, and breaks its
//! long lines much as Prettier does. That code has no comments, templates or regular expressions,
//! and all its texts are in double quotes.

use std::collections::HashSet;

use crate::javascript::driver::doc_comment::is_in_name;

const WIDTH: usize = 80;

pub(super) struct Style {
    has_single_quotes: bool,
    has_semicolons: bool,
    indent: &'static str,
}

impl Style {
    pub fn of(sample: &str) -> Self {
        let is_code = |line: &&str| !line.trim_start().starts_with(['*', '/']);
        let lines = Vec::from_iter(sample.lines().filter(is_code));
        let count = |letter: char| lines.iter().map(|it| it.matches(letter).count()).sum::<usize>();
        let ending = |letter: char| lines.iter().filter(|it| it.ends_with(letter)).count();
        let first = lines.iter().find(|it| it.starts_with([' ', '\t']) && !it.trim().is_empty());
        let indent =
            ["\t", "    "].into_iter().find(|it| first.is_some_and(|line| line.starts_with(it)));
        Self {
            has_single_quotes: count('\'') > count('"'),
            has_semicolons: ending(';') >= ending(')'),
            indent: indent.unwrap_or("  "),
        }
    }

    pub fn indented(&self, lines: &[String]) -> Vec<String> {
        let indented = |line: &String| {
            if line.is_empty() { String::new() } else { format!("{}{line}", self.indent) }
        };
        lines.iter().map(indented).collect()
    }

    pub fn applied(&self, code: &str) -> String {
        let lines = code.lines().flat_map(|line| self.broken(line));
        lines.map(|line| self.punctuated(&line) + "\n").collect()
    }

    fn punctuated(&self, line: &str) -> String {
        let line = if self.has_semicolons { line } else { line.trim_end_matches(';') };
        let requoted = |(piece, is_text): (&str, bool)| match is_text
            && self.has_single_quotes
            && !piece.contains('\'')
        {
            true => format!("'{}'", piece[1..piece.len() - 1].replace("\\\"", "\"")),
            false => piece.to_owned(),
        };
        pieces(line).into_iter().map(requoted).collect()
    }

    fn broken(&self, line: &str) -> Vec<String> {
        let masked = masked(line);
        let is_too_long = line.chars().count() > WIDTH || masked.contains("{ throw ");
        let Some((mut open, mut close)) = last_group(&masked).filter(|_| is_too_long) else {
            return vec![line.to_owned()];
        };
        // An object or an array that is the last argument starts on the line of its call.
        let last = items(&masked, open, close).pop().unwrap_or_default();
        let fits = line[..last.start].chars().count() < WIDTH;
        if let Some((start, end)) = last_group(&masked[..close])
            && (start, end + 1) == (last.start, close)
            && masked[open..].starts_with('(')
            && fits
        {
            (open, close) = (start, end);
        }
        let margin = &line[..line.len() - line.trim_start().len()];
        let ranges = items(&masked, open, close);
        let count = ranges.len();
        let inner = ranges.into_iter().enumerate().flat_map(|(place, range)| {
            let item = &line[range];
            let has_comma = !item.ends_with(';') && (place + 1 < count || self.has_semicolons);
            self.broken(&format!(
                "{margin}{}{item}{}",
                self.indent,
                if has_comma { "," } else { "" }
            ))
        });
        let ends = [line[..=open].to_owned(), format!("{margin}{}", &line[close..])];
        let [first, last] = ends;
        [first].into_iter().chain(inner).chain([last]).collect()
    }
}

/// The line, cut before and after each text, with whether the piece is one.
fn pieces(line: &str) -> Vec<(&str, bool)> {
    let (mut pieces, mut start, mut is_text, mut is_escaped) = (Vec::new(), 0, false, false);
    for (at, letter) in line.char_indices() {
        if letter == '"' && !is_escaped {
            let end = at + usize::from(is_text);
            pieces.push((&line[start..end], is_text));
            (start, is_text) = (end, !is_text);
        }
        is_escaped = letter == '\\' && !is_escaped;
    }
    pieces.push((&line[start..], false));
    pieces
}

/// With a quote for each byte of a text.
fn masked(line: &str) -> String {
    let mask = |(piece, is_text): (&str, bool)| {
        if is_text { "\"".repeat(piece.len()) } else { piece.to_owned() }
    };
    pieces(line).into_iter().map(mask).collect()
}

/// Where the brackets of the last outermost group are that is worth breaking: the longest, unless
/// a later one holds a list or an object.
fn last_group(masked: &str) -> Option<(usize, usize)> {
    let (mut open, mut groups) = (Vec::new(), Vec::<(usize, usize)>::new());
    for (at, letter) in masked.char_indices() {
        match letter {
            '(' | '[' | '{' => open.push(at),
            ')' | ']' | '}' => {
                let Some(start) = open.pop() else { continue };
                groups.retain(|(inner, _)| *inner < start);
                groups.extend((at > start + 1).then_some((start, at)));
            }
            _ => {}
        }
    }
    // The title of a test stays on its line.
    let is_block = masked.ends_with('{');
    let is_long = |(start, end): &(usize, usize)| end - start > 12 && *start < WIDTH;
    let longest = groups.iter().copied().max_by_key(|(start, end)| end - start);
    groups.last().copied().filter(is_long).or(longest).filter(|_| !is_block)
}

/// What stands between the commas of a group.
fn items(masked: &str, open: usize, close: usize) -> Vec<std::ops::Range<usize>> {
    let (mut depth, mut starts) = (0, vec![open + 1]);
    for (at, letter) in masked[..close].char_indices().filter(|(at, _)| *at > open) {
        let is_angle = letter == '>' && !masked[..at].ends_with(['=', ' ']);
        let opens = "([{".contains(letter) || letter == '<' && !masked[..at].ends_with(' ');
        depth += i32::from(opens) - i32::from(")]}".contains(letter) || is_angle);
        if letter == ',' && depth == 0 {
            starts.push(at + 1);
        }
    }
    let ends = starts[1..].iter().map(|it| it - 1).chain([close]);
    let trimmed = |(start, end): (usize, usize)| {
        let start = end - masked[start..end].trim_start().len();
        start..start + masked[start..end].trim_end().len()
    };
    starts.iter().copied().zip(ends).map(trimmed).collect()
}

pub(super) fn is_assignment(code: &str) -> bool {
    masked(code).contains(" = ")
}

/// The variables and keywords in some code, without the names of properties.
pub(super) fn names_in(code: &str) -> HashSet<&str> {
    let mut names = HashSet::new();
    for (piece, _) in pieces(code).into_iter().filter(|(_, is_text)| !is_text) {
        let mut is_property = false;
        for part in piece.split("...").flat_map(|it| it.split_inclusive(|it| !is_in_name(it))) {
            if !is_property && !part.ends_with(':') {
                names.insert(part.trim_end_matches(|it| !is_in_name(it)));
            }
            is_property = part.ends_with('.');
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::{Style, names_in};

    #[test]
    fn texts_are_neither_broken_nor_read_as_names() {
        let text = r#""a, [b] \"it\" and a text that is long enough to need a line of its own""#;
        let code = format!("check(parse(...all), {{ key: {text}, more: it.size }});");
        let expected = "check(parse(...all), {\n\tkey: 'a, [b] \"it\" and a text that is long enough to \
                        need a line of its own',\n\tmore: it.size\n})\n";
        assert_eq!(Style::of("a('')\n\tb()").applied(&code), expected);
        let names = names_in(&code);
        assert!(["check", "parse", "all", "it"].iter().all(|it| names.contains(it)));
        assert!(!["key", "size", "b"].iter().any(|it| names.contains(it)));
    }
}
