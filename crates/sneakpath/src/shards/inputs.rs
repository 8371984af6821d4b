//! What the results of a run depend on, in terms that hold on any machine.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

const MOST_NAMED: usize = 5;

/// A hash for each thing, under the name that a message gives it.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs(BTreeMap<String, String>);

impl Inputs {
    pub fn add(&mut self, name: impl Into<String>, content: &str) {
        self.0.insert(name.into(), blake3::hash(content.as_bytes()).to_hex()[..32].to_owned());
    }

    pub fn add_subject(&mut self, subject: &str, own: Self) {
        let named = own.0.into_iter().map(|(name, hash)| (format!("{name} of `{subject}`"), hash));
        self.0.extend(named);
    }

    /// In words, if there are any.
    pub(super) fn differences(&self, theirs: &Self) -> Option<String> {
        let names: BTreeSet<_> = self.0.keys().chain(theirs.0.keys()).collect();
        let difference = |name: &String| match (self.0.get(name), theirs.0.get(name)) {
            (None, _) => Some(format!("{name} (only there)")),
            (_, None) => Some(format!("{name} (only here)")),
            (here, there) => (here != there).then(|| name.clone()),
        };
        let all: Vec<_> = names.into_iter().filter_map(difference).collect();
        (!all.is_empty()).then(|| first_of(&all))
    }
}

pub(super) fn first_of(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
