//! Tests are written with whole paths. This shortens them, and gives the imports for that.

use std::collections::{BTreeMap, BTreeSet};

/// An import of one of these names would hide what tests use.
const TAKEN: &str = "Box Default Err From IntoIterator Iterator None Ok Option Ord Some String Vec panic_of take_turn";

pub(super) struct Imports<'a> {
    /// How the paths of the code under test start.
    root: &'a str,
    /// The module of each name.
    modules: BTreeMap<String, String>,
}

impl<'a> Imports<'a> {
    pub fn new(root: &'a str) -> Self {
        Self { root, modules: BTreeMap::new() }
    }

    /// Whether the last name of the path now stands for it.
    pub fn add(&mut self, path: &str) -> bool {
        let Some((module, name)) = path.rsplit_once("::") else { return false };
        !TAKEN.split(' ').any(|it| it == name)
            && self.modules.entry(name.to_owned()).or_insert_with(|| module.to_owned()) == module
    }

    pub fn shortened(&mut self, code: &str) -> String {
        let (mut short, mut rest) = (String::new(), code);
        while !rest.is_empty() {
            let (token, after) = rest.split_at(token_length(rest));
            let starts =
                |root: &str| token.strip_prefix(root).is_some_and(|it| it.starts_with("::"));
            // What follows a type is not imported.
            let type_start = token.match_indices("::").map(|(at, _)| at + 2);
            let type_start =
                type_start.into_iter().find(|&at| token[at..].starts_with(char::is_uppercase));
            let end = type_start.and_then(|at| Some(at + token[at..].find("::")?));
            let path = token[..end.unwrap_or(token.len())].trim_end_matches(':');
            let is_imported = (starts(self.root) || starts("std")) && self.add(path);
            short += &token[path.rfind("::").filter(|_| is_imported).map_or(0, |at| at + 2)..];
            rest = after;
        }
        short
    }

    /// Those of the standard library, and then the others.
    pub fn lines(&self) -> String {
        let mut by_module = BTreeMap::<_, BTreeSet<_>>::new();
        for (name, module) in &self.modules {
            let is_own = module.split("::").next() != Some("std");
            by_module.entry((is_own, module)).or_default().insert(name.as_str());
        }
        let mut groups = [String::new(), String::new()];
        for ((is_own, module), names) in by_module {
            groups[usize::from(is_own)] += &match &Vec::from_iter(names)[..] {
                [name] => format!("use {module}::{name};\n"),
                names => format!("use {module}::{{{}}};\n", names.join(", ")),
            };
        }
        groups.into_iter().filter(|it| !it.is_empty()).map(|it| it + "\n").collect()
    }
}

/// Of a path, a quoted literal, or else one character. Tests have no lifetimes.
fn token_length(code: &str) -> usize {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:#".contains(letter);
    let mut is_escaped = false;
    let length = match code.chars().next() {
        Some(quote @ ('"' | '\'')) => code[1..]
            .find(|letter| {
                let ends = letter == quote && !is_escaped;
                is_escaped = letter == '\\' && !is_escaped;
                ends
            })
            .map(|end| end + 2),
        Some(first) if !is_in_path(first) => Some(first.len_utf8()),
        _ => code.find(|letter| !is_in_path(letter)),
    };
    length.unwrap_or(code.len())
}
