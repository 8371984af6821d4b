//! The conditions of a file, in the words of a test's name.

use std::ops::Range;

use super::{Node, Role, Source};

const MAX_WORDS: usize = 9;

/// That of an `if`, or of `a ? b : c`.
pub struct Condition {
    /// Without its brackets.
    pub range: Range<usize>,
    /// With all that it decides between.
    pub whole: Range<usize>,
    /// What is so if it holds, and if it does not: `size is over 3`, and `size is at most 3`.
    pub words: [String; 2],
}

impl Source {
    /// Those that can be said in a few words.
    pub fn conditions(&self) -> Vec<Condition> {
        let of = |node: Node<'_>| {
            let own = node.field("condition")?.unbracketed();
            let said =
                |holds| claim(own, holds).filter(|it| it.split_whitespace().count() <= MAX_WORDS);
            let words = [said(true)?, said(false)?];
            Some(Condition { range: own.range(), whole: node.range(), words })
        };
        let all = self.root().descendants();
        all.filter(|it| matches!(it.role(), Role::If | Role::Choice)).filter_map(of).collect()
    }
}

fn claim(node: Node<'_>, holds: bool) -> Option<String> {
    let node = node.unbracketed();
    Some(match node.children()[..] {
        [only] if node.is_negation() => claim(only, !holds)?,
        [left, right] if node.is_logical() => {
            let needs_both = matches!(node.operator(), "&&" | "and") == holds;
            // Words have no brackets.
            let (joint, other) = if needs_both { ("and", " or ") } else { ("or", " and ") };
            let side = |it| claim(it, holds).filter(|it| !it.contains(other));
            format!("{} {joint} {}", side(left)?, side(right)?)
        }
        [left, right] if node.is_comparison() => {
            // They differ only by `self`.
            let (left, right) = Some((value(left)?, value(right)?)).filter(|it| it.0 != it.1)?;
            format!("{left} {} {right}", verb(node.operator(), holds)?)
        }
        _ if holds => value(node)?,
        _ => denied(&value(node)?),
    })
}

fn denied(words: &str) -> String {
    let with_verb = |(verb, denial)| {
        let rest = words.strip_prefix(verb)?;
        rest.starts_with(|it: char| !it.is_lowercase()).then(|| format!("{denial} {rest}"))
    };
    let verbs = [("is", "is not"), ("has", "has no"), ("can", "cannot")];
    verbs.into_iter().find_map(with_verb).unwrap_or_else(|| format!("not {words}"))
}

fn verb(operator: &str, holds: bool) -> Option<&'static str> {
    let (own, opposite) = match operator {
        "==" | "===" | "is" => ("is", "is not"),
        "!=" | "!==" | "is not" => ("is not", "is"),
        "<" => ("is under", "is at least"),
        "<=" => ("is at most", "is over"),
        ">" => ("is over", "is at most"),
        ">=" => ("is at least", "is under"),
        "in" => ("is in", "is not in"),
        "not in" => ("is not in", "is in"),
        _ => return None,
    };
    Some(if holds { own } else { opposite })
}

/// `None` if it has a sign that words would lose.
fn value(node: Node<'_>) -> Option<String> {
    let text = node.text().replace("->", ".").replace("::", ".");
    let text = ["\"\"", "''"].iter().fold(text, |text, it| text.replace(it, " empty "));
    let has_text = node.descendants().any(|it| it.role() == Role::Text);
    let sign = |letter: char| match letter {
        '\'' | '"' | '(' | ')' | '[' | ']' | '_' | ' ' | '\n' | '\t' => Some(" ".to_owned()),
        _ if letter.is_alphanumeric() => Some(letter.to_string()),
        '.' | ',' | '#' if !has_text => Some(" ".to_owned()),
        '+' if !has_text => Some(" plus ".to_owned()),
        '-' if !has_text => Some(" minus ".to_owned()),
        '%' if !has_text => Some(" mod ".to_owned()),
        _ => None,
    };
    let is_fraction = |it: Node<'_>| it.role() == Role::Number && it.text().contains('.');
    let said: String = text.chars().map(sign).collect::<Option<_>>()?;
    let words =
        Vec::from_iter(said.split_whitespace().filter(|it| !matches!(*it, "self" | "this")));
    (!words.is_empty() && !node.descendants().any(is_fraction)).then(|| words.join(" "))
}
