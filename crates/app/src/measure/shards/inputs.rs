//! What the results of a run depend on, in terms that hold on any machine.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

const MAX_NAMED: usize = 5;

/// A hash for each thing, under the name that a message gives it.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs {
    hashes: BTreeMap<String, String>,
    /// The names of those that may be missing on one side, since logs and outputs come and go.
    optional: BTreeSet<String>,
}

impl Inputs {
    pub fn add(&mut self, name: impl Into<String>, content: &str) {
        let hash = blake3::hash(content.as_bytes()).to_hex();
        self.hashes.insert(name.into(), hash[..32].to_owned());
    }

    pub fn add_optional(&mut self, name: String, content: &str) {
        self.optional.insert(name.clone());
        self.add(name, content);
    }

    pub fn add_subject(&mut self, subject: &str, own: Self) {
        let of_subject = |name| format!("{name} of `{subject}`");
        self.hashes.extend(own.hashes.into_iter().map(|(name, hash)| (of_subject(name), hash)));
        self.optional.extend(own.optional.into_iter().map(of_subject));
    }

    /// In words, if there are any that forbid a merge.
    pub(super) fn differences(&self, theirs: &Self) -> Option<String> {
        let names: BTreeSet<_> = self.hashes.keys().chain(theirs.hashes.keys()).collect();
        let difference = |name: &String| match (self.hashes.get(name), theirs.hashes.get(name)) {
            (Some(here), Some(there)) => (here != there).then(|| name.clone()),
            _ if self.optional.contains(name) || theirs.optional.contains(name) => None,
            (None, _) => Some(format!("{name} (only there)")),
            (_, None) => Some(format!("{name} (only here)")),
        };
        let all: Vec<_> = names.into_iter().filter_map(difference).collect();
        (!all.is_empty()).then(|| first_of(&all))
    }

    /// The optional things that only one side has.
    pub(super) fn strays<'a>(&'a self, theirs: &'a Self) -> impl Iterator<Item = &'a String> {
        self.optional.symmetric_difference(&theirs.optional)
    }
}

pub(super) fn first_of(names: &[String]) -> String {
    match names.split_at_checked(MAX_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
