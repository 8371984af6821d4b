//! Changes to regular expressions. Each leaves the expression valid.

use std::ops::Range;

use super::draft::Drafts;
use crate::change::CodeOperator;
use crate::syntax::{Call, Mark, Node, Role};

/// What a change is made to, the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Anchor(char),
    Alternative,
    Quantifier,
    Class,
}

impl<'a> Drafts<'a> {
    pub fn change_pattern(&mut self, node: Node<'a>) {
        for (_, text) in self.other_patterns(node) {
            if let Some(change) = self.replace(CodeOperator::Regex, node, text) {
                // A runtime cannot tell whether two compiled expressions are equal.
                change.is_pure &= node.role() == Role::Text;
            }
        }
    }

    /// The texts that a literal may have instead, if it is a regular expression.
    pub(super) fn other_patterns(&self, node: Node<'a>) -> Vec<(Part, String)> {
        let Some((body, is_raw)) = self.pattern_in(node) else { return Vec::new() };
        let (text, tokens) = (node.text(), tokens(&node.text()[body.clone()], is_raw));
        let changed = edits(&tokens).into_iter().map(|(part, gone, new)| {
            let kept = [tokens[..gone.start].concat(), new, tokens[gone.end..].concat()].concat();
            (part, kept)
        });
        // Two slashes would start a comment.
        let changed = changed.filter(|(_, pattern)| !pattern.is_empty());
        changed
            .map(|(part, it)| (part, [&text[..body.start], &it, &text[body.end..]].concat()))
            .collect()
    }

    /// Where in a literal the expression is, and whether a backslash stands for itself there.
    fn pattern_in(&self, node: Node<'a>) -> Option<(Range<usize>, bool)> {
        let text = node.text();
        if node.is(Mark::Pattern) {
            return Some((1..text.rfind('/').filter(|&end| end > 0)?, true));
        }
        let list = self.outline.parent(node).filter(|_| node.role() == Role::Text)?;
        let call = Call::of(self.outline.parent(list)?)?;
        let is_first = call.arguments.iter().find(|it| it.role() == Role::Text) == Some(&node)
            && call
                .arguments
                .iter()
                .take_while(|&&it| it != node)
                .all(|it| it.text().starts_with('&'));
        if !is_first || !call.is_among(self.outline.dialect.library().pattern_takers) {
            return None;
        }
        let start = text.find(['"', '\'', '`'])?;
        let (prefix, quote) = (&text[..start], &text[start..=start]);
        let end = text.rfind(quote).filter(|&end| end > start)?;
        let is_joined = node.children().iter().any(|it| it.role() == Role::Text);
        let is_built = is_joined || prefix.contains(['f', 'F']) || text.contains("${");
        let is_long = text.contains('\n') || text[start + 1..].starts_with(quote);
        (!is_built && !is_long)
            .then(|| (start + 1..end, prefix.contains(['r', 'R']) || quote == "`"))
    }
}

/// Escapes, classes, the heads of groups, quantifiers and single signs.
fn tokens(pattern: &str, is_raw: bool) -> Vec<&str> {
    let first = |text: &str| text.chars().next().map_or(0, char::len_utf8);
    // One sign of the expression, which a string may spell with two.
    let sign = |text: &str| match text.strip_prefix('\\').filter(|_| !is_raw) {
        Some(rest) => 1 + first(rest),
        None => first(text),
    };
    let backslash = if is_raw { "\\" } else { "\\\\" };
    let escaped = |text: &str| match text.strip_prefix(backslash) {
        Some(rest) => backslash.len() + sign(rest),
        None => sign(text),
    };
    let through = |text: &str, end: &[char]| text.find(end).map_or(text.len(), |at| at + 1);
    let (mut tokens, mut rest) = (Vec::new(), pattern);
    while !rest.is_empty() {
        let mut length = escaped(rest);
        if let Some(members) = rest.strip_prefix('[') {
            length += usize::from(members.starts_with('^'));
            length += usize::from(rest[length..].starts_with(']'));
            while length < rest.len() && !rest[length..].starts_with(']') {
                let inner = &rest[length..];
                length +=
                    if inner.starts_with("[:") { through(inner, &[']']) } else { escaped(inner) };
            }
            length = rest.len().min(length + 1);
        } else if rest.starts_with("(?") {
            length = through(rest, &[':', '=', '!', '>', ')']);
        } else if length > 1 && rest[..length].ends_with(['p', 'P', 'u', 'x', 'N']) {
            let name = rest[length..].starts_with('{').then(|| through(&rest[length..], &['}']));
            length += name.unwrap_or(0);
        } else if rest.starts_with(['*', '+', '?', '{']) {
            length = if rest.starts_with('{') { counted(rest).map_or(1, |it| it.0) } else { 1 };
            length += usize::from(rest[length..].starts_with(['?', '+']));
        }
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

/// The length of a `{2,5}` at the start, and the same with its last bound raised by one.
fn counted(text: &str) -> Option<(usize, String)> {
    let (bounds, _) = text.strip_prefix('{')?.split_once('}')?;
    let digits = bounds.trim_end_matches(',');
    let (lower, last) = digits.split_at(digits.find(',').map_or(0, |comma| comma + 1));
    let raised = u32::from(last.parse::<u16>().ok()?) + 1;
    Some((bounds.len() + 2, format!("{{{lower}{raised}{}}}", &bounds[digits.len()..])))
}

/// Which tokens give way to what.
fn edits(tokens: &[&str]) -> Vec<(Part, Range<usize>, String)> {
    let mut edits = Vec::new();
    // For each open group, where its alternatives start.
    let mut groups = vec![vec![0]];
    for (at, &token) in tokens.iter().enumerate() {
        let mut put = |part, new: String| edits.push((part, at..at + 1, new));
        let letter = token.strip_prefix('\\').map(|rest| rest.strip_prefix('\\').unwrap_or(rest));
        let is_repeated = tokens.get(at + 1).is_some_and(|it| it.starts_with(['*', '+', '?', '{']));
        match (token, letter) {
            ("^", _) | (_, Some("A")) if !is_repeated => put(Part::Anchor('^'), String::new()),
            ("$", _) | (_, Some("Z" | "z")) if !is_repeated => {
                put(Part::Anchor('$'), String::new())
            }
            (_, Some(class @ ("d" | "s" | "w"))) => {
                put(Part::Class, token.replace(class, &class.to_uppercase()))
            }
            (_, Some("D" | "S" | "W")) => put(Part::Class, token.to_lowercase()),
            ("(?=" | "(?<=", _) => put(Part::Class, token.replace('=', "!")),
            ("(?!" | "(?<!", _) => put(Part::Class, token.replace('!', "=")),
            // Without the first, the second would negate.
            _ if token.starts_with("[^^") => {}
            _ if token.starts_with("[^") => put(Part::Class, token.replacen('^', "", 1)),
            _ if token.starts_with('[') => put(Part::Class, token.replacen('[', "[^", 1)),
            _ if token.starts_with('*') => put(Part::Quantifier, token.replacen('*', "+", 1)),
            _ if token.starts_with('?') => put(Part::Quantifier, String::new()),
            _ if token.starts_with('+') => {
                put(Part::Quantifier, token.replacen('+', "*", 1));
                put(Part::Quantifier, String::new());
            }
            _ => {
                if let Some((length, raised)) = counted(token) {
                    put(Part::Quantifier, raised + &token[length..]);
                }
            }
        }
        match token {
            "|" => groups.last_mut().into_iter().for_each(|starts| starts.push(at + 1)),
            ")" => edits.extend(without_each(&groups.pop().unwrap_or_default(), at)),
            _ if token.starts_with('(') && !token.ends_with(')') => groups.push(vec![at + 1]),
            _ => {}
        }
    }
    edits.extend(without_each(&groups.pop().unwrap_or_default(), tokens.len()));
    // To drop a group would renumber the others.
    edits.retain(|(part, gone, _)| {
        *part != Part::Alternative || !tokens[gone.clone()].iter().any(|it| it.starts_with('('))
    });
    edits
}

/// Drops each alternative of a group, with one bar.
fn without_each(starts: &[usize], end: usize) -> Vec<(Part, Range<usize>, String)> {
    let [.., _, last] = *starts else { return Vec::new() };
    let earlier = starts.windows(2).map(|pair| pair[0]..pair[1]);
    let ranges = earlier.chain(std::iter::once(last - 1..end));
    ranges.map(|gone| (Part::Alternative, gone, String::new())).collect()
}
