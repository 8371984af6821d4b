//! A label in yEd: `name [guard] / actions`, and keywords, in any order and on any number of lines.

use sneakpath_model::Diagnostic;
use sneakpath_model::draft::Name;

use super::Element;
use crate::script::within;
use crate::syntax::text::{is_blank, prefix_len};

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Blocked,
    Shared,
    Init,
    Set,
    Requirements,
    /// It only steers GraphWalker's random walks.
    Steering,
    Degree,
}

const KEYWORDS: [(&str, Keyword); 9] = [
    ("BLOCKED", Keyword::Blocked),
    ("SHARED", Keyword::Shared),
    ("INIT", Keyword::Init),
    ("SET", Keyword::Set),
    ("REQTAG", Keyword::Requirements),
    ("weight", Keyword::Steering),
    ("dependency", Keyword::Steering),
    ("INDEGREE", Keyword::Degree),
    ("OUTDEGREE", Keyword::Degree),
];

/// Adds what the label says to the element. `INIT` actions belong to the whole diagram.
pub(super) fn read(
    label: &Name,
    element: &mut Element,
    initial_actions: &mut Vec<Name>,
) -> Result<(), Diagnostic> {
    let mut cursor = Cursor { label, at: 0 };
    loop {
        cursor.at += prefix_len(cursor.rest(), |c| is_blank(c) || c == ';');
        let rest = cursor.rest();
        if rest.is_empty() {
            return Ok(());
        } else if rest.starts_with("//") {
            cursor.at += prefix_len(rest, |c| c != '\n');
        } else if rest.starts_with("/*") {
            cursor.at += rest.find("*/").map_or(rest.len(), |end| end + 2);
        } else if rest.starts_with('/') {
            cursor.at += 1;
            element.actions.push(cursor.code());
        } else if rest.starts_with('[') {
            let guard = cursor.guard()?;
            if element.guard.is_some() {
                return Err(Diagnostic::error(guard.span, "this is a second guard"));
            }
            element.guard = Some(guard).filter(|guard| !guard.text.is_empty());
        } else if let Some((keyword, len)) = keyword(rest) {
            let span = cursor.take(len).span;
            match keyword {
                Keyword::Blocked => element.blocked = true,
                Keyword::Shared => element.shared = Some(cursor.words().text),
                Keyword::Init => initial_actions.push(cursor.code()),
                Keyword::Set => element.actions.push(cursor.code()),
                Keyword::Requirements => {
                    let list = cursor.until(|rest| rest.starts_with('\n')).text;
                    let tags = list.split(',').map(str::trim).filter(|tag| !tag.is_empty());
                    element.tags.extend(tags.map(str::to_owned));
                }
                Keyword::Steering => _ = cursor.words(),
                Keyword::Degree => {
                    let message = "`INDEGREE` and `OUTDEGREE` cannot be carried over into a model";
                    return Err(
                        Diagnostic::error(span, message).help("join diagrams with `SHARED`")
                    );
                }
            }
        } else {
            let words = cursor.words();
            match &mut element.name {
                Some(name) => name.extend([" ", &words.text]),
                None => (element.name, element.span) = (Some(words.text), words.span),
            }
        }
    }
}

/// With its length, which takes in the `:` or `=` after it.
fn keyword(text: &str) -> Option<(Keyword, usize)> {
    let word = &text[..prefix_len(text, is_word_part)];
    let &(spelling, keyword) =
        KEYWORDS.iter().find(|(known, _)| word.eq_ignore_ascii_case(known))?;
    if keyword == Keyword::Blocked {
        // In lower case it is a fine name for a state.
        return (word == spelling).then_some((keyword, word.len()));
    }
    let after = text[word.len()..].trim_start_matches([' ', '\t']).strip_prefix([':', '='])?;
    Some((keyword, text.len() - after.len()))
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '$')
}

struct Cursor<'a> {
    label: &'a Name,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.label.text[self.at..]
    }

    fn take(&mut self, len: usize) -> Name {
        let text = &self.rest()[..len];
        let start = self.at + prefix_len(text, is_blank);
        let text = text.trim_matches(is_blank);
        self.at += len;
        Name::new(text, within(self.label.span, start..start + text.len()))
    }

    /// Up to a keyword, or to where the rest passes the test.
    fn until(&mut self, ends: impl Fn(&str) -> bool) -> Name {
        let rest = self.rest();
        let end = boundaries(rest).find(|&at| ends(&rest[at..]) || keyword(&rest[at..]).is_some());
        self.take(end.unwrap_or(rest.len()))
    }

    fn words(&mut self) -> Name {
        self.until(|rest| rest.starts_with(['\n', '[', '/', ';']))
    }

    fn guard(&mut self) -> Result<Name, Diagnostic> {
        let open = self.take(1).span;
        let mut code = outermost(self.rest());
        let end = code.find(|&at| self.rest()[at..].starts_with(']'));
        let guard =
            self.take(end.ok_or_else(|| Diagnostic::error(open, "this `[` is never closed"))?);
        self.at += 1;
        Ok(guard)
    }

    /// Up to a keyword, or to a guard that follows a statement.
    fn code(&mut self) -> Name {
        let rest = self.rest();
        let end = outermost(rest).find(|&at| {
            let (before, after) = rest.split_at(at);
            if after.starts_with('[') {
                return before.trim_end_matches([' ', '\t']).ends_with([';', '\n']);
            }
            let Some((keyword, len)) = keyword(after) else { return false };
            // `weight = 0.3` is the keyword, and `weight = 3;` sets a variable.
            let is_number = || {
                let value = after[len..].trim_start_matches([' ', '\t']);
                let digits = prefix_len(value, |c| c.is_ascii_digit() || c == '.');
                digits > 0
                    && !value[digits..]
                        .trim_start_matches([' ', '\t'])
                        .starts_with([';', '+', '-', '*', '/'])
            };
            match keyword {
                Keyword::Steering => is_number(),
                Keyword::Blocked | Keyword::Requirements => true,
                _ => after[..len].ends_with(':'),
            }
        });
        self.take(end.unwrap_or(rest.len()))
    }
}

/// The offsets that are not inside a word.
fn boundaries(text: &str) -> impl Iterator<Item = usize> {
    let mut in_word = false;
    text.char_indices().filter_map(move |(at, c)| {
        let continues = std::mem::replace(&mut in_word, is_word_part(c)) && in_word;
        (!continues).then_some(at)
    })
}

/// The boundaries that are outside quotes and brackets.
fn outermost(code: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut quote, mut escaped_at) = (0_usize, None, None);
    boundaries(code).filter(move |&at| {
        let is_outermost = depth == 0 && quote.is_none();
        match (quote, code.as_bytes()[at]) {
            _ if escaped_at == Some(at) => {}
            (Some(_), b'\\') => escaped_at = Some(at + 1),
            (Some(open), byte) if open == byte => quote = None,
            (None, byte @ (b'"' | b'\'')) => quote = Some(byte),
            (None, b'[' | b'(' | b'{') => depth += 1,
            (None, b']' | b')' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outermost
    })
}
