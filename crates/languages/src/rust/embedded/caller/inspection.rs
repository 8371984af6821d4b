//! Reads what an object holds from the text of a derived `Debug`, the one view of private fields.

use crate::Json;
use crate::results::{record, sorted, tagged, words};

const MAX_DEPTH: usize = 8;

pub fn read(debugged: &str) -> Json {
    Reader(debugged).value(0)
}

struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest.trim_start();
        taken.trim()
    }

    fn skips(&mut self, marks: &[char]) -> bool {
        self.0.starts_with(marks) && !self.take(1).is_empty()
    }

    fn value(&mut self, depth: usize) -> Json {
        if let Some(quote) = self.0.chars().next().filter(|it| ['"', '\''].contains(it)) {
            let mut is_escaped = false;
            let end = self.0[1..].find(|letter| {
                let ends = letter == quote && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                ends
            });
            return words(self.take(end.map_or(self.0.len(), |end| end + 2)).trim_matches(quote));
        }
        let marks = ['(', '[', '{', ')', ']', '}', ',', ':'];
        let name = self.take(self.0.find(marks).unwrap_or(self.0.len()));
        let has_braces = self.0.starts_with('{');
        if depth == MAX_DEPTH || !self.skips(&marks[..3]) {
            return match name {
                "None" => Json::Null,
                "true" | "false" => Json::Bool(name == "true"),
                _ => name.parse::<i64>().map_or_else(|_| words(name), |it| Json::Int(it.into())),
            };
        }
        let mut parts = Vec::new();
        while !self.0.is_empty() && !self.skips(&marks[3..6]) {
            let left = self.0.len();
            let first = self.value(depth + 1);
            parts.push(match self.skips(&[':']) {
                true => (Some(first), self.value(depth + 1)),
                false => (None, first),
            });
            if !self.skips(&[',']) && self.0.len() == left {
                self.0 = "";
            }
        }
        whole(name, has_braces, parts)
    }
}

fn whole(name: &str, has_braces: bool, parts: Vec<(Option<Json>, Json)>) -> Json {
    let has_keys = parts.iter().all(|(key, _)| key.is_some());
    let entries = parts.iter().filter_map(|(key, value)| Some((key.as_ref()?, value.clone())));
    let values = parts.iter().map(|(_, value)| value.clone());
    match (name, has_braces) {
        ("", false) => Json::List(values.collect()),
        ("", true) if has_keys => {
            sorted("map", entries.map(|(key, value)| Json::List(vec![key.clone(), value])))
        }
        ("", true) => sorted("set", values),
        (_, false) => tagged("tuple", [words(name)].into_iter().chain(values).collect()),
        (_, true) => {
            let fields = entries.map(|(key, value)| (key.text(), value));
            record([("", words(name))].into_iter().chain(fields).collect())
        }
    }
}
