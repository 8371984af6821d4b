//! Which sources must be compiled again.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_mutate::own_tests::Job;
use sneakpath_mutate::syntax::Node;
use sneakpath_process::BuildError;

use crate::source_file;

/// Sources whose classes are out of date.
#[derive(Clone, Default)]
pub(super) struct Stale {
    files: BTreeSet<PathBuf>,
    /// A declaration has changed, or a constant, which is copied into each class that reads it.
    is_all: bool,
}

impl Stale {
    pub fn holds(&self, file: &Path) -> bool {
        self.is_all || self.files.contains(file)
    }
}

pub(super) struct Edits {
    /// The mutated files, as the user has them.
    originals: Vec<(PathBuf, Vec<u8>)>,
    /// Those whose classes may differ from the user's.
    compiled: Stale,
}

impl Edits {
    /// The copy must be built, and not be woven or edited yet.
    pub fn of(job: &Job) -> Self {
        let files = job.sources.iter().filter(|it| it.extension().is_some_and(|it| it == "java"));
        let originals = files.map(|file| (file.clone(), fs::read(file).unwrap_or_default()));
        Self { originals: originals.collect(), compiled: Stale::default() }
    }

    /// Brings the classes up to date by `compile`.
    pub fn follow(
        &mut self,
        compile: impl FnOnce(&Stale) -> Result<(), BuildError>,
    ) -> Result<(), BuildError> {
        let mut edited = Stale::default();
        for (file, original) in &self.originals {
            let text = fs::read(file).map_err(BuildError::file("read", file))?;
            if text != *original {
                edited.is_all = edited.is_all
                    || outline(file, &text).is_none_or(|it| Some(it) != outline(file, original));
                edited.files.insert(file.clone());
            }
        }
        self.compiled.files.extend(edited.files.iter().cloned());
        self.compiled.is_all |= edited.is_all;
        compile(&self.compiled)?;
        self.compiled = edited;
        Ok(())
    }
}

/// The words of all that another file's classes can depend on.
fn outline(file: &Path, bytes: &[u8]) -> Option<Vec<String>> {
    let tree =
        source_file(file.into(), String::from_utf8_lossy(bytes).into_owned())?.parse().ok()?;
    let (mut words, mut waiting) = (Vec::new(), vec![tree.root()]);
    while let Some(node) = waiting.pop() {
        let (mut parts, tokens) = (node.children(), node.tokens());
        if parts.is_empty() && tokens.is_empty() {
            words.push(node.text().to_owned());
        }
        parts.retain(|&part| !is_private(part));
        parts.extend(tokens);
        parts.sort_by_key(|part| part.range().start);
        waiting.extend(parts.into_iter().rev());
    }
    Some(words)
}

fn is_private(node: Node<'_>) -> bool {
    match node.kind() {
        "block" | "constructor_body" => true,
        "annotation" => node.field_text("name").ends_with("SuppressWarnings"),
        // No constant has either.
        "argument_list" | "array_initializer" => true,
        _ => false,
    }
}
