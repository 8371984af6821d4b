//! How a language writes probes and switches, and the runtime that they call.
//! [`mutant_switch`](sneakpath_connect::mutant_switch) says what a runtime does.

mod instrument;
mod source_file;

use std::any::Any;
use std::fmt::Debug;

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

    /// The changes that may be behind a compiler's errors, when those name no line of a change.
    fn suspects(&self, _output: &str, _file: &SourceFile, _woven: &Woven) -> Vec<usize> {
        Vec::new()
    }
}
