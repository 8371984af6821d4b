//! Breaks long lines, much as black does.

use std::ops::Range;

pub(super) const INDENT: &str = "    ";

/// Each character that is outside a string, with its place and the number of brackets around it.
fn outside_strings(code: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut depth, mut is_in_string, mut is_escaped) = (0_usize, false, false);
    code.char_indices().filter_map(move |(at, letter)| {
        if is_in_string || letter == '"' {
            is_in_string ^= letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            return None;
        }
        let before = depth;
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        Some((at, letter, depth.min(before)))
    })
}

pub(super) fn without_strings(code: &str) -> String {
    outside_strings(code).map(|(_, letter, _)| letter).collect()
}

/// One statement, which has its indentation, in as many lines as it takes.
pub(super) fn wrapped(line: &str, width: usize) -> Vec<String> {
    let fits = |text: &str| text.chars().count() <= width;
    let indent = &line[..line.len() - line.trim_start().len()];
    let inner = format!("{indent}{INDENT}");
    if fits(line) || line.trim_start().starts_with("def ") {
        return vec![line.to_owned()];
    }
    let brackets = last_brackets(line);
    let ends_in_brackets = brackets.as_ref().is_some_and(|it| it.end + 1 == line.len());
    let has_room = brackets.as_ref().is_some_and(|it| fits(&line[..it.start]));
    if let Some((left, right)) = sides_of_assertion(line)
        && !(ends_in_brackets && has_room)
    {
        let whole = format!("{inner}{left} {right}");
        let sides = [format!("{inner}{left}"), format!("{inner}{right}")];
        if fits(&whole) || fits(&sides[0]) || !has_room {
            let body = match fits(&whole) {
                true => vec![whole],
                false => sides.iter().flat_map(|side| wrapped(side, width)).collect(),
            };
            return [vec![format!("{indent}assert (")], body, vec![format!("{indent})")]].concat();
        }
    }
    let Some(Range { start, end }) = brackets else { return vec![line.to_owned()] };
    let (head, content, tail) = (&line[..start], &line[start..end], &line[end..]);
    let before = head[..start - 1].chars().next_back();
    let is_call = before.is_some_and(|it| it.is_alphanumeric() || "_)]".contains(it));
    let items = items_of(content);
    let body = match format!("{inner}{content}") {
        whole if is_call && (fits(&whole) || items.len() == 1) => wrapped(&whole, width),
        _ => items.iter().flat_map(|item| wrapped(&format!("{inner}{item},"), width)).collect(),
    };
    [wrapped(head, width), body, vec![format!("{indent}{tail}")]].concat()
}

/// What is in the last pair of outermost brackets that holds anything.
fn last_brackets(line: &str) -> Option<Range<usize>> {
    let (mut start, mut last) = (0, None);
    for (at, letter, _) in outside_strings(line).filter(|it| it.2 == 0) {
        match letter {
            '(' | '[' | '{' => start = at + 1,
            ')' | ']' | '}' if at > start && start > 0 => last = Some(start..at),
            _ => {}
        }
    }
    last
}

/// The second side starts with the operator.
fn sides_of_assertion(line: &str) -> Option<(&str, &str)> {
    let test = line.trim_start().strip_prefix("assert ")?;
    let is_operator = |at: &usize| [" == ", " is "].iter().any(|it| test[*at..].starts_with(it));
    let at = outside_strings(test).filter(|it| it.2 == 0).map(|it| it.0).find(is_operator)?;
    Some((&test[..at], &test[at + 1..]))
}

fn items_of(content: &str) -> Vec<&str> {
    let (mut items, mut start) = (Vec::new(), 0);
    let commas = outside_strings(content).filter(|&(_, letter, depth)| letter == ',' && depth == 0);
    for end in commas.map(|it| it.0).chain([content.len()]) {
        let item = content[start..end].trim();
        // The parameters of a lambda have commas too.
        if !item.is_empty() && !item.ends_with("lambda value") {
            items.push(item);
            start = (end + 1).min(content.len());
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lines_break_at_brackets_outside_strings() {
        assert_eq!(
            wrapped(r#"assert f(1) == ["a, (b", "c\"]"]"#, 20),
            ["assert f(1) == [", r#"    "a, (b","#, r#"    "c\"]","#, "]"]
        );
        assert_eq!(
            wrapped(r#"assert first(1) == "a long text""#, 20),
            ["assert (", "    first(1)", r#"    == "a long text""#, ")"]
        );
        assert_eq!(
            wrapped("run(1, lambda value, *_: value)", 29)[2],
            "    lambda value, *_: value,"
        );
    }
}
