//! What the other sources of a project tell, by their words alone. Parsing them all would take long.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_emit::mentions;
use walkdir::{DirEntry, WalkDir};

use crate::java::driver::package_of;

const MAX_FILES: usize = 5_000;
/// For one abstract type. The smallest are taken, which are the easiest to make.
const MAX_RELATIVES: usize = 3;

pub(super) struct Neighbours(Vec<Neighbour>);

pub(super) struct Neighbour {
    pub file: PathBuf,
    /// In full.
    pub class: String,
    text: String,
}

impl Neighbours {
    pub fn below(roots: &[PathBuf]) -> Self {
        let could_be_package = |entry: &DirEntry| {
            entry.depth() == 0
                || entry.file_type().is_file()
                || !entry.file_name().to_string_lossy().contains(['.', '-', ' '])
        };
        let found = roots.iter().flat_map(|root| {
            let walk = WalkDir::new(root).sort_by_file_name().into_iter();
            let files = walk.filter_entry(could_be_package).flatten().take(10 * MAX_FILES);
            files.filter_map(move |entry| Neighbour::read(entry.path(), root))
        });
        Self(found.take(MAX_FILES).collect())
    }

    /// Whether one imports from a package that is neither here nor of the JDK's core.
    pub fn import_a_library(&self) -> bool {
        let packages = self.0.iter().filter_map(|it| it.class.rsplit_once('.'));
        let packages = HashSet::<_>::from_iter(packages.map(|(package, _)| package));
        let lines = self.0.iter().flat_map(|it| it.text.lines());
        lines.filter_map(|line| line.strip_prefix("import ")).any(|rest| {
            let name = rest.trim_start_matches("static ").trim_start();
            let parts = name.split('.').take_while(|it| it.starts_with(char::is_lowercase));
            !name.starts_with("java.") && !packages.contains(&*Vec::from_iter(parts).join("."))
        })
    }

    /// Classes that extend or implement the abstract types which these files name.
    pub fn relatives_of(&self, files: &[PathBuf]) -> Vec<&Neighbour> {
        let own = Vec::from_iter(self.0.iter().filter(|it| files.contains(&it.file)));
        let is_named = |it: &&Neighbour| own.iter().any(|own| mentions(&own.text, it.name()));
        let mut found = Vec::<&Neighbour>::new();
        for parent in self.0.iter().filter(|it| it.is_abstract()).filter(is_named) {
            let children =
                self.0.iter().filter(|it| it.extends(parent.name()) && !it.is_abstract());
            let mut children = Vec::from_iter(children.filter(|it| !files.contains(&it.file)));
            // A woven file is longer, but those are left out above.
            children.sort_by_key(|it| it.text.len());
            children.truncate(MAX_RELATIVES);
            children.retain(|it| found.iter().all(|known| known.file != it.file));
            found.extend(children);
        }
        found
    }
}

impl Neighbour {
    /// `None` unless `javac` would find it below this root.
    fn read(file: &Path, root: &Path) -> Option<Self> {
        let inner = file.strip_prefix(root).ok()?.to_str()?.strip_suffix(".java")?;
        let (class, bytes) = (inner.replace('/', "."), fs::read(file).ok()?);
        let package = class.rsplit_once('.').map_or("", |(package, _)| package);
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let is_in_place = package == package_of(&bytes) && !class.starts_with("sneakpath.runtime.");
        is_in_place.then(|| Self { file: file.into(), class, text })
    }

    fn name(&self) -> &str {
        self.class.rsplit('.').next().unwrap_or_default()
    }

    /// The line that declares it up to this word, and what follows its name up to its body.
    fn head(&self, word: &str) -> Option<(&str, &str)> {
        let start = format!("{word} {}", self.name());
        self.text.match_indices(&start).find_map(|(at, _)| {
            let before = self.text[..at].rsplit('\n').next()?;
            let after = self.text[at + start.len()..].split('{').next()?;
            let is_comment = before.trim_start().starts_with(['*', '/']);
            (!is_comment && !after.starts_with(char::is_alphanumeric)).then_some((before, after))
        })
    }

    fn is_abstract(&self) -> bool {
        self.head("interface").is_some()
            || self.head("class").is_some_and(|(before, _)| mentions(before, "abstract"))
    }

    fn extends(&self, parent: &str) -> bool {
        let after = || self.head("class").or_else(|| self.head("record"));
        self.text.contains(parent) && after().is_some_and(|(_, after)| mentions(after, parent))
    }
}
