//! Texts that differ between two clean runs, and the patterns that stand for them.

use std::collections::{BTreeSet, HashMap, HashSet};

const CALENDAR: &str = "am pm utc gmt monday tuesday wednesday thursday friday saturday sunday \
    january february march april may june july august september october november december";
/// How much longer or shorter than those seen a text may be that a bare `*` stands for.
const SLACK: usize = 3;

/// Texts are as they stand between the quotes of a line, with JSON's escapes.
#[derive(Default)]
pub struct Masks {
    /// Each text that was seen to differ, with its pattern.
    varying: HashMap<String, String>,
    steady: HashSet<String>,
    families: Vec<Family>,
}

/// Recognises further texts like two that differed, such as later readings of a clock.
#[derive(PartialEq)]
struct Family {
    before: String,
    after: String,
    form: String,
    length: usize,
}

/// Two runs differ in more than texts.
pub struct Unlike;

impl Masks {
    /// Grows whenever a text gets a pattern.
    pub fn version(&self) -> usize {
        self.varying.len() + self.families.len()
    }

    pub fn patterns(&self) -> Vec<String> {
        BTreeSet::from_iter(self.varying.values().cloned()).into_iter().collect()
    }

    /// The pattern that stands for a line.
    pub fn apply(&self, line: &str) -> String {
        let mask = |(place, part): (usize, &str)| match place % 2 {
            0 => part.to_owned(),
            _ => self.pattern(part).unwrap_or_else(|| escaped(part)),
        };
        Vec::from_iter(parts(line).into_iter().enumerate().map(mask)).join("\"")
    }

    pub fn varies(&self, line: &str) -> bool {
        texts(line).any(|text| self.pattern(text).is_some())
    }

    /// Whether the line has a text that two runs have not yet been compared on.
    pub fn is_unsure(&self, line: &str) -> bool {
        texts(line).any(|text| !self.steady.contains(text) && self.pattern(text).is_none())
    }

    /// Compares what two runs showed after the same events.
    pub fn learn(&mut self, one: &[String], other: &[String]) -> Result<(), Unlike> {
        let (ones, others) = (without(one, other), without(other, one));
        let pairs = Vec::from_iter(ones.iter().zip(&others).map(|(a, b)| (parts(a), parts(b))));
        let is_alike =
            |(a, b): &(Vec<&str>, Vec<&str>)| a.iter().step_by(2).eq(b.iter().step_by(2));
        if ones.len() != others.len() || !pairs.iter().all(is_alike) {
            return Err(Unlike);
        }
        for (one, other) in pairs.iter().flat_map(|(a, b)| a.iter().zip(b)) {
            if one != other && self.pattern(one).is_none_or(|it| Some(it) != self.pattern(other)) {
                self.add(one, other);
            }
        }
        for text in one.iter().flat_map(|line| texts(line)) {
            if self.pattern(text).is_none() {
                self.steady.insert(text.to_owned());
            }
        }
        Ok(())
    }

    fn add(&mut self, one: &str, other: &str) {
        let (a, b) = (tokens(one), tokens(other));
        let mut head = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let ends = a[head..].iter().rev().zip(b[head..].iter().rev());
        let mut tail = ends.take_while(|(a, b)| a == b).count();
        // A part of a date or an id may agree by chance.
        head -= dated_run(a[..head].iter().rev());
        tail -= dated_run(a[a.len() - tail..].iter());
        let (before, after) = (a[..head].concat(), a[a.len() - tail..].concat());
        for text in [one, other] {
            let middle = &text[before.len()..text.len() - after.len()];
            let (before, after) = (before.clone(), after.clone());
            let family = Family { before, after, form: form(middle), length: middle.len() };
            self.varying.insert(text.to_owned(), family.pattern());
            if !self.families.contains(&family) {
                self.families.push(family);
            }
        }
    }

    fn pattern(&self, text: &str) -> Option<String> {
        let has = |family: &&Family| {
            let rest = text.strip_prefix(&family.before);
            let Some(middle) = rest.and_then(|it| it.strip_suffix(&family.after)) else {
                return false;
            };
            let is_labelled =
                family.before.chars().chain(family.after.chars()).any(char::is_alphabetic);
            let is_like = || {
                !self.steady.contains(text)
                    && has_digit(middle)
                    && middle.len().abs_diff(family.length) <= SLACK.max(family.length / 2)
            };
            (is_labelled || is_like()) && form(middle) == family.form
        };
        let known = self.varying.get(text).cloned();
        known.or_else(|| self.families.iter().find(has).map(Family::pattern))
    }
}

impl Family {
    fn pattern(&self) -> String {
        format!("{}*{}", escaped(&self.before), escaped(&self.after))
    }
}

fn escaped(text: &str) -> String {
    text.replace('*', "\\*")
}

/// A line cut at its quotes, so that every second part is a text.
fn parts(line: &str) -> Vec<&str> {
    let mut is_escaped = false;
    let is_quote = |letter| {
        let found = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        found
    };
    line.split(is_quote).collect()
}

pub fn texts(line: &str) -> impl Iterator<Item = &str> {
    parts(line).into_iter().skip(1).step_by(2)
}

/// The difference of two multisets, in the first one's order.
pub fn without<'a>(lines: &'a [String], others: &[String]) -> Vec<&'a String> {
    let mut counts = HashMap::<&str, usize>::new();
    others.iter().for_each(|line| *counts.entry(line).or_default() += 1);
    let is_left = |line: &&String| match counts.get_mut(line.as_str()) {
        Some(count) if *count > 0 => {
            *count -= 1;
            false
        }
        _ => true,
    };
    lines.iter().filter(is_left).collect()
}

/// Words, escapes and single signs.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = match first {
            '\\' if text.starts_with("\\u") => 6,
            '\\' => 2,
            _ if is_word(text) => text.find(|it: char| !it.is_alphanumeric()).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        let (token, rest) = text.split_at_checked(length).unwrap_or((text, ""));
        tokens.push(token);
        text = rest;
    }
    tokens
}

fn is_word(token: &str) -> bool {
    token.starts_with(char::is_alphanumeric)
}

fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

/// How many tokens lead up to the last of a run of numbers and names from the calendar.
fn dated_run<'a>(tokens: impl Iterator<Item = &'a &'a str>) -> usize {
    let is_dated = |word: &str| {
        let word = word.to_lowercase();
        let is_named = |name: &str| name == word || word.len() == 3 && name.starts_with(&word);
        has_digit(&word) || CALENDAR.split(' ').any(is_named)
    };
    let words = tokens.enumerate().filter(|(_, token)| is_word(token));
    words.take_while(|(_, word)| is_dated(word)).last().map_or(0, |(place, _)| place + 1)
}

/// The signs of a text, with a `w` for each word.
fn form(text: &str) -> String {
    tokens(text).into_iter().map(|token| if is_word(token) { "w" } else { token }).collect()
}
