//! How a language writes probes and switches, and the runtime that they call.
//! [`mutant_switch`](sneakpath_connect::mutant_switch) says what a runtime does.

mod instrument;
mod source_file;

use std::any::Any;
use std::fmt::Debug;
use std::ops::Range;

use sneakpath_process::BuildError;

pub use self::instrument::{Instrumenter, Piece, Probe, ProbeKind, Woven};
pub use self::source_file::{SourceError, SourceFile};
use crate::change::Change;
use crate::copy::ProjectCopy;

/// How many of each a runtime has to make room for.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub probes: usize,
    pub changes: usize,
}

/// Code that a build may leave out, such as a branch of `#if` or a whole file.
pub struct OptionalPart {
    pub range: Range<usize>,
    /// A place that is compiled exactly when the part is.
    pub start: usize,
    /// A text for that place which cannot compile, and has the compiler say the given word.
    pub refusal: fn(word: &str) -> String,
}

/// Puts the probes and the switches of mutants into the code of one language.
pub trait Placer: Any + Debug + Sync {
    /// Adds a probe for each statement and branch, and a switch for each change that can have one.
    /// The changes come with their numbers. Those that it leaves out are built alone.
    ///
    /// Every loop and every function must tick, or a mutant could run for ever unnoticed.
    fn place(
        &self,
        file: &SourceFile,
        changes: &[(usize, &Change)],
        instrumenter: &mut Instrumenter,
    ) -> Result<(), BuildError>;

    /// Puts the runtime where the woven files find it, however they are built.
    fn install(
        &self,
        copy: &ProjectCopy,
        files: &[&SourceFile],
        sizes: Sizes,
    ) -> Result<(), BuildError>;

    /// Has programs in any copy, woven or not, take these files from it and not from an installed package.
    fn redirect(&self, _copy: &ProjectCopy, _files: &[&SourceFile]) -> Result<(), BuildError> {
        Ok(())
    }

    /// Whether a compiler must see a change before it runs, and may refuse it.
    fn is_compiled(&self) -> bool {
        false
    }

    /// They may nest.
    fn optional_parts(&self, _file: &SourceFile) -> Vec<OptionalPart> {
        Vec::new()
    }

    /// The changes that may be behind a compiler's errors, when those name no line of a change.
    fn suspects(&self, _output: &str, _file: &SourceFile, _woven: &Woven) -> Vec<usize> {
        Vec::new()
    }
}
