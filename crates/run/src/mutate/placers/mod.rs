//! For each language, how probes and switches are written, and the runtime that they call.
//! [`control`](crate::control) says what a runtime does.

mod c;
mod java;
mod javascript;
mod python;
mod rust;

use super::change::Change;
use super::copy::ProjectCopy;
use super::loom::{Loom, Woven};
use crate::Language;
use crate::source_file::SourceFile;

/// How many of each a runtime has to make room for.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub probes: usize,
    pub changes: usize,
}

pub(super) trait Placer: Sync {
    /// Adds a probe for each statement and branch, and a switch for each change that can have one.
    /// The changes come with their numbers. Those that it leaves out are built alone.
    ///
    /// Every loop and every function must tick, or a mutant could run for ever unnoticed.
    fn place(
        &self,
        file: &SourceFile,
        changes: &[(usize, &Change)],
        loom: &mut Loom,
    ) -> Result<(), String>;

    /// Puts the runtime where the woven files find it, however they are built.
    fn install(
        &self,
        copy: &ProjectCopy,
        files: &[&SourceFile],
        sizes: Sizes,
    ) -> Result<(), String>;

    /// The changes that may be behind a compiler's errors, when those name no line of a change.
    fn suspects(&self, _output: &str, _file: &SourceFile, _woven: &Woven) -> Vec<usize> {
        Vec::new()
    }
}

pub(super) fn of(language: Language) -> &'static dyn Placer {
    match language {
        Language::C => &c::C,
        Language::Java => &java::Java,
        Language::JavaScript => &javascript::JavaScript,
        Language::Python => &python::Python,
        Language::Rust => &rust::Rust,
    }
}
