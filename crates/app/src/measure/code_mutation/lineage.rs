//! Which stored results of the user's own tests outlast an edit.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_languages::Language;
use sneakpath_mutate::Mutants;
use sneakpath_mutate::own_tests::Dependence;

use super::own_tests::is_test;

/// It tells a test of this run from the same test before an edit that can affect it.
pub struct Lineage {
    /// The files that are left: an edit to any of them can affect all tests.
    pub common_files: String,
    /// For each test, its name with a hash of all else that it depends on.
    pub tests: Vec<String>,
}

impl Lineage {
    /// `files` has a hash for each file of the project.
    pub fn of(
        mutants: &Mutants,
        files: &BTreeMap<PathBuf, String>,
        (names, dependence): (&[String], &[Dependence]),
    ) -> Self {
        let mutated = HashSet::<_>::from_iter(mutants.files.iter().map(|file| &file.path));
        let units = HashSet::<_>::from_iter(dependence.iter().map(|it| it.unit.as_str()));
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
            format!("{name}\0{code}\0{}", by_unit.get(unit.as_str()).map_or("", String::as_str))
        };
        Self {
            common_files: format!("{common:?}"),
            tests: names.iter().zip(dependence).map(test).collect(),
        }
    }
}

fn stem_of(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// A unit is named by its file or its class. Namesakes in other folders count too, which is safe.
fn is_unit_of(unit: &str, file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    unit.ends_with(&*name) || unit.rsplit('.').next() == Some(&stem_of(file))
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
