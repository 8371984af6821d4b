//! The mutants of some source files.

use std::collections::{HashMap, HashSet};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use sneakpath_process::os;

use crate::change::Change;
use crate::copy::Original;
use crate::operators::{self, Fate};
use crate::placer::{SourceError, SourceFile};
use crate::selection::Selection;

/// A program that differs a little from the user's.
#[derive(Clone, Debug)]
pub struct CodeMutant {
    /// Twelve hex digits, which stay the same when lines move.
    pub id: String,
    /// One, or for a second-order mutant two that do not overlap.
    pub changes: Vec<usize>,
}

/// The files to mutate, every change to them, and the mutants that are chosen.
#[derive(Clone, Debug)]
pub struct Mutants {
    /// It holds the files, and whatever builds and tests them.
    pub original: Original,
    pub files: Vec<SourceFile>,
    pub changes: Vec<Change>,
    pub list: Vec<CodeMutant>,
    /// How many more there would be, but for markers in the code and patterns for calls.
    pub skipped: usize,
}

impl Mutants {
    /// A file that does not parse is an error, with its line.
    pub fn of(
        original: Original,
        files: Vec<SourceFile>,
        selection: impl Into<Selection>,
    ) -> Result<Self, SourceError> {
        let (mut changes, mut list, mut skipped) = (Vec::new(), Vec::new(), 0);
        let mut occurrences = HashMap::<_, usize>::new();
        // Those that are left out are counted too, so that an id does not depend on them.
        for (change, fate) in operators::changes(&files, &selection.into())? {
            let Change { operator, function, replacement, .. } = &change;
            let file = &files[change.file];
            let (old, new) = (squeezed(&file.text[change.range.clone()]), squeezed(replacement));
            let key = format!("{}\0{function}\0{operator}\0{old}\0{new}", file.path.display());
            let occurrence = occurrences.entry(key.clone()).or_default();
            *occurrence += 1;
            skipped += usize::from(fate == Fate::Skipped);
            if fate == Fate::Made {
                let id = id_of(&format!("{key}\0{occurrence}"));
                list.push(CodeMutant { id, changes: vec![changes.len()] });
                changes.push(change);
            }
        }
        Ok(Self { original, files, changes, list, skipped })
    }

    /// Pairs the mutants at random, each once (Polo et al., 2009). One with no partner is left out.
    pub fn pair(&mut self, seed: u64) {
        let mut single = std::mem::take(&mut self.list);
        single.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        while let Some(one) = single.pop() {
            let is_apart = |other: &CodeMutant| {
                !self.changes[one.changes[0]].overlaps(&self.changes[other.changes[0]])
            };
            if let Some(other) = single.iter().rposition(is_apart).map(|at| single.remove(at)) {
                let mut pair = [one, other];
                pair.sort_by_key(|mutant| mutant.changes[0]);
                let id = id_of(&format!("{}\0{}", pair[0].id, pair[1].id));
                self.list
                    .push(CodeMutant { id, changes: pair.map(|mutant| mutant.changes[0]).into() });
            }
        }
        self.list.sort_by_key(|mutant| mutant.changes[0]);
    }

    /// Keeps so many at random, in their order, of those that are not proved equivalent.
    pub fn sample(&mut self, size: usize, seed: u64) {
        self.list.retain(
            |it| !matches!(it.changes[..], [one] if self.changes[one].equivalence.is_some()),
        );
        self.list.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        self.list.truncate(size);
        self.list.sort_by_key(|mutant| mutant.changes[0]);
    }

    /// Those of the mutant at this place in `list`.
    pub fn changes_of(&self, mutant: usize) -> impl Iterator<Item = &Change> + Clone {
        self.list[mutant].changes.iter().map(|&change| &self.changes[change])
    }

    /// Few groups, each of which can be one edit. No two of a group are in one function, where
    /// one might undo the other.
    pub(crate) fn apart(&self, mutants: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut groups = Vec::<(Vec<usize>, HashSet<(usize, &str)>)>::new();
        for mutant in mutants {
            let own = self.changes_of(mutant);
            let functions = own.clone().map(|change| (change.file, change.function.as_str()));
            let overlaps = |&other: &usize| {
                self.changes_of(other).any(|one| own.clone().any(|change| change.overlaps(one)))
            };
            let place = groups.iter().position(|(members, taken)| {
                functions.clone().all(|it| !taken.contains(&it)) && !members.iter().any(overlaps)
            });
            let place = place.unwrap_or_else(|| {
                groups.push(Default::default());
                groups.len() - 1
            });
            groups[place].0.push(mutant);
            groups[place].1.extend(functions);
        }
        groups.into_iter().map(|(members, _)| members).collect()
    }

    /// The same mutants, for programs that may write anywhere. `None` where they can already.
    pub(crate) fn unconfined(&self) -> Option<Self> {
        let original = Original { writable: vec!["/".into()], ..self.original.clone() };
        os::can_confine().then(|| Self { original, ..self.clone() })
    }

    /// The files as a mutant has them.
    pub fn files_of(&self, mutant: usize) -> Vec<SourceFile> {
        self.files_with(&[mutant])
    }

    /// The files with all these mutants at once. Their changes must not overlap.
    pub(crate) fn files_with(&self, mutants: &[usize]) -> Vec<SourceFile> {
        let mut changes: Vec<_> = mutants.iter().flat_map(|&it| self.changes_of(it)).collect();
        changes.sort_by_key(|change| std::cmp::Reverse(change.range.start));
        let mut files = self.files.clone();
        for change in changes {
            files[change.file].text.replace_range(change.range.clone(), &change.replacement);
        }
        files
    }
}

/// Without white space, so that reformatting keeps an id.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn id_of(key: &str) -> String {
    blake3::hash(key.as_bytes()).to_hex()[..12].to_owned()
}
