//! Which stored results of the user's own tests outlast an edit.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_engine::Cell;
use sneakpath_languages::Language;
use sneakpath_mutate::own_tests::Dependence;
use sneakpath_mutate::{MutantResult, Mutants};

use super::own_tests::is_test;

/// It tells a test of this run from the same test before an edit that can affect it.
pub struct Lineage {
    /// The files that are left: an edit to any of them can affect all tests.
    pub common_files: String,
    /// For each test, its name with a hash of all else that it depends on. One more column follows,
    /// whose cell is [`Self::STEADY`] for a mutant that depends on no more than its tests do.
    pub tests: Vec<String>,
}

impl Lineage {
    pub const STEADY: Cell = Cell::Passed;
    pub const STRAYING: Cell = Cell::Unseen;

    /// `files` has a hash for each file of the project.
    pub fn of(
        mutants: &Mutants,
        files: &BTreeMap<PathBuf, String>,
        (names, dependence): (&[String], &[Dependence]),
    ) -> Self {
        let mutated = HashSet::<_>::from_iter(mutants.files.iter().map(|file| &file.path));
        let units = HashSet::<_>::from_iter(dependence.iter().filter_map(|it| it.unit.as_deref()));
        let mentioned = words_in_other_files(&mutants.original.root, files);
        let (mut common, mut by_unit) = (BTreeMap::new(), HashMap::<_, String>::new());
        for (path, hash) in files {
            let is_private = is_test(path) && !mentioned.contains(&*stem_of(path));
            let may_own = is_private || mutated.contains(path);
            let owners = Vec::from_iter(units.iter().filter(|it| may_own && is_unit_of(it, path)));
            owners.iter().for_each(|&&unit| *by_unit.entry(unit).or_default() += hash);
            if owners.is_empty() && !mutated.contains(path) {
                common.insert(path, hash);
            }
        }
        let test = |(name, Dependence { unit, code }): (&String, &Dependence)| {
            format!(
                "{name}\0{code}\0{}",
                unit.as_deref().and_then(|it| by_unit.get(it)).map_or("", String::as_str)
            )
        };
        Self {
            common_files: format!("{common:?}"),
            tests: names.iter().zip(dependence).map(test).chain([String::new()]).collect(),
        }
    }

    /// Whether a row, with that last cell, may be kept after an edit.
    pub fn can_last(row: &MutantResult) -> bool {
        let MutantResult::Row(cells) = row else { return false };
        // Whether a mutant compiles depends on more than what a test reaches.
        let is_reached = |cell: &Cell| !matches!(cell, Cell::NotRun | Cell::NotReached);
        matches!(&cells[..], [own @ .., Self::STEADY] if own.iter().any(is_reached))
    }
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A unit is named by its file or its class. Namesakes in other folders count too, which is safe.
fn is_unit_of(unit: &str, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    unit.rsplit(['/', ' ']).next() == Some(&name) || unit.rsplit('.').next() == Some(&stem_of(file))
}

/// Of the names of test files, those that another source file holds, as where it imports one.
fn words_in_other_files(root: &Path, files: &BTreeMap<PathBuf, String>) -> HashSet<String> {
    let stems =
        HashSet::<_>::from_iter(files.keys().filter(|it| is_test(it)).map(|it| stem_of(it)));
    let mut found = HashSet::new();
    for path in files.keys().filter(|path| Language::of(path).is_some()) {
        let (text, own) = (fs::read(root.join(path)).unwrap_or_default(), stem_of(path));
        let text = String::from_utf8_lossy(&text);
        for name in text.split(|it: char| !it.is_alphanumeric() && !"_-.".contains(it)) {
            let without_ending = name.rsplit_once('.').map(|(stem, _)| stem);
            let words = name.split('.').chain([name]).chain(without_ending);
            found.extend(words.filter(|it| *it != own && stems.contains(*it)).map(str::to_owned));
        }
    }
    found
}
