//! Guesses which statements, members and functions are around a fault.
//!
//! The tree is wrong there, so the guesses rest on its tokens alone: brackets, semicolons and
//! indentation. The parser then says which guess is right.

use std::ops::Range;

use super::{Node, Role, Source};

/// They go on with the statement before them.
const CLAUSES: &[&str] = &["else", "elif", "except", "catch", "finally"];
/// So do these, on the line of a closing brace.
const INFIXES: &[&str] = &["as", "from", "if", "in", "instanceof", "satisfies", "while"];
/// After one of these, a semicolon or a brace need not end the statement.
const HEADS: &[&str] = &[":", "do", "for", "if", "switch"];
/// Those of strings that may span lines.
const QUOTES: &[&str] = &["\"", "\"\"\"", "'''", "`"];
/// How many starts of one indentation are tried, and how many ends for each.
const MAX_TRIES: usize = 3;

/// A token, or a pair of brackets with all that is in it.
#[derive(Clone)]
struct Item<'a> {
    /// Of brackets, the opening one.
    word: &'a str,
    range: Range<usize>,
    starts_line: bool,
    /// That of the line on which it starts.
    indentation: usize,
}

/// The smallest come first.
pub(super) fn around(source: &Source, fault: usize) -> Vec<Range<usize>> {
    let (text, mut tokens) = (&source.text, tokens(source));
    let mut found = among(items(text, &tokens), fault);
    // After a fault the parser may take code for a string, so its text is also split plainly.
    tokens.truncate(tokens.partition_point(|token| token.end <= fault));
    let rest = tokens.last().map_or(fault, |last| last.end.max(fault));
    tokens.extend(plain_tokens(text, rest));
    let is_whole = |range: &Range<usize>| {
        QUOTES.iter().all(|quote| text[range.clone()].matches(quote).count() % 2 == 0)
    };
    found.extend(among(items(text, &tokens), fault).into_iter().filter(is_whole));
    found.sort_by_key(|range| (range.len(), range.start));
    found.dedup();
    found
}

fn among(tokens: Vec<Item<'_>>, fault: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for items in lists_around(tokens, fault) {
        let Some(last) = items.len().checked_sub(1) else { continue };
        let at = items.iter().position(|item| item.range.end > fault).unwrap_or(last);
        // That a line lacks something may show only at the start of the next.
        let before = at.checked_sub(1).filter(|_| items[at].range.start >= fault);
        let list = List(&items);
        for at in before.filter(|_| items[at].starts_line).into_iter().chain([at]) {
            for start in list.starts(at) {
                let ends = list.ends(start).filter(|&end| end >= at).take(MAX_TRIES);
                found.extend(ends.map(|end| items[start].range.start..items[end].range.end));
            }
        }
    }
    found
}

/// A string is one token, and a comment is none.
fn tokens(source: &Source) -> Vec<Range<usize>> {
    let (mut cursor, mut tokens) = (source.tree.walk(), Vec::new());
    loop {
        let node = Node { node: cursor.node(), source };
        let is_comment = node.kind().ends_with("comment");
        if !is_comment && node.role() != Role::Text && cursor.goto_first_child() {
            continue;
        }
        tokens.extend((!is_comment).then(|| node.range()));
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return tokens;
            }
        }
    }
}

/// Words, strings in double quotes within a line, and single signs.
fn plain_tokens(text: &str, mut at: usize) -> impl Iterator<Item = Range<usize>> {
    let is_letter = |sign: char| sign.is_alphanumeric() || sign == '_';
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let length = match rest.chars().next()? {
            '"' => rest[1..].lines().next().and_then(|it| it.find('"')).map_or(1, |end| end + 2),
            sign if is_letter(sign) => rest.len() - rest.trim_start_matches(is_letter).len(),
            sign => sign.len_utf8(),
        };
        at = text.len() - rest.len() + length;
        Some(at - length..at)
    })
}

fn items<'a>(text: &'a str, tokens: &[Range<usize>]) -> Vec<Item<'a>> {
    let (mut items, mut previous_end, mut indentation) = (Vec::new(), 0, 0);
    for range in tokens {
        let word = text.get(range.clone()).unwrap_or_default().trim();
        if matches!(word, "" | "\\") {
            continue;
        }
        let gap = text.get(previous_end..range.start).unwrap_or_default();
        let (before, line) = gap.rsplit_once('\n').unwrap_or(("", gap));
        let starts_line = items.is_empty() || gap.contains('\n') && before.trim() != "\\";
        if starts_line {
            let blanks = line.chars().take_while(|sign| matches!(sign, ' ' | '\t'));
            indentation = blanks.map(|sign| if sign == '\t' { 8 } else { 1 }).sum();
        }
        previous_end = range.end;
        items.push(Item { word, range: range.clone(), starts_line, indentation });
    }
    items
}

/// What is in each pair of braces around the fault, from the innermost, and then the whole file.
fn lists_around(tokens: Vec<Item<'_>>, fault: usize) -> Vec<Vec<Item<'_>>> {
    let (mut lists, mut items, mut open) = (Vec::new(), Vec::<Item>::new(), Vec::<usize>::new());
    for token in tokens {
        let opener = match token.word {
            ")" => Some("("),
            "]" => Some("["),
            "}" => Some("{"),
            _ => None,
        };
        let pair = opener.and_then(|it| open.iter().rposition(|&at| items[at].word == it));
        if let Some(depth) = pair {
            let at = open[depth];
            open.truncate(depth);
            let inner = items.split_off(at + 1);
            if token.word == "}" && (items[at].range.end..=token.range.start).contains(&fault) {
                lists.push(inner);
            }
            items[at].range.end = token.range.end;
        } else {
            open.extend(matches!(token.word, "(" | "[" | "{").then_some(items.len()));
            items.push(token);
        }
    }
    lists.push(items);
    lists
}

/// The items of one pair of braces, or of the file.
#[derive(Clone, Copy)]
struct List<'a>(&'a [Item<'a>]);

impl List<'_> {
    fn word(&self, at: usize) -> &str {
        self.0.get(at).map_or("", |item| item.word)
    }

    /// The items from the start of its line up to it.
    fn line_before(&self, at: usize) -> &[Item<'_>] {
        let start = self.0[..=at].iter().rposition(|item| item.starts_line).unwrap_or(0);
        &self.0[start..at]
    }

    /// The switch needs its labels, so no construct starts with one.
    fn is_label(&self, at: usize) -> bool {
        match (self.word(at), self.word(at + 1)) {
            ("case", next) => !matches!(next, "=" | "." | ","),
            (word, next) => word == "default" && matches!(next, ":" | "->"),
        }
    }

    /// Whether a construct may end before this item, and another start with it.
    fn is_boundary(&self, at: usize) -> bool {
        let Some(previous) = at.checked_sub(1) else { return true };
        let (word, before) = (self.word(at), self.word(previous));
        if CLAUSES.contains(&word) {
            false
        } else if self.0[at].starts_line {
            // A decorator belongs to what follows it.
            let first = self.line_before(previous).first().map_or(before, |item| item.word);
            matches!(before, ";" | "{") || word != "{" && first != "@"
        } else {
            let is_word = word.starts_with(|sign: char| sign.is_alphabetic() || sign == '_');
            (before == ";" || before == "{" && is_word && !INFIXES.contains(&word))
                && !self.line_before(at).iter().any(|item| HEADS.contains(&item.word))
        }
    }

    /// Where a construct that holds this item may start, the nearest first.
    fn starts(&self, at: usize) -> Vec<usize> {
        let (mut starts, mut below, mut tries) = (Vec::new(), usize::MAX, 0);
        for start in (0..=at).rev() {
            let indentation = self.0[start].indentation;
            if indentation >= below || !self.is_boundary(start) {
                continue;
            }
            tries = if indentation + 1 == below { tries + 1 } else { 1 };
            let is_label = self.is_label(start);
            below = indentation + usize::from(!is_label && tries < MAX_TRIES);
            starts.extend((!is_label).then_some(start));
        }
        starts
    }

    /// The items with which a construct from `start` may end. What is indented below it is its own.
    fn ends(self, start: usize) -> impl Iterator<Item = usize> {
        let (items, mut has_head, mut is_over) = (self.0, false, false);
        (start..items.len()).filter(move |&end| {
            has_head |= HEADS.contains(&items[end].word);
            let Some(next) = items.get(end + 1).filter(|_| !is_over) else { return !is_over };
            let is_outside = next.starts_line && next.indentation <= items[start].indentation;
            let is_closed = items[end].word == ";" || !next.starts_line;
            // A clause that is indented less belongs to a statement around this one.
            let is_dedented = next.starts_line && next.indentation < items[start].indentation;
            let is_end =
                is_dedented || (is_outside || is_closed && !has_head) && self.is_boundary(end + 1);
            is_over = is_dedented || is_end && is_outside && self.is_label(end + 1);
            is_end
        })
    }
}
