//! One file of the user's code.

use std::path::PathBuf;

use sneakpath_process::BuildError;

use super::Placer;
use crate::dialect::Dialect;
use crate::syntax::{Source, SyntaxError};

/// A file to mutate, with what its language gives for that.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// From the project's root.
    pub path: PathBuf,
    pub text: String,
    pub dialect: &'static dyn Dialect,
    pub placer: &'static dyn Placer,
}

/// Why a [`SourceFile`] cannot be mutated.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {why}", .path.display(), .line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct SourceError {
    pub path: PathBuf,
    pub line: Option<usize>,
    pub why: SyntaxError,
}

impl From<SourceError> for BuildError {
    fn from(error: SourceError) -> Self {
        Self::unreadable(error)
    }
}

impl SourceFile {
    /// The tree of its code. It is an error if nothing can be read, or if it nests too deeply.
    pub fn parse(&self) -> Result<Source, SourceError> {
        let text = String::from_iter(
            self.text
                .char_indices()
                .map(|(at, letter)| if self.ends_line(at) { '\n' } else { letter }),
        );
        let code = self.dialect.code_in(&self.path, &text);
        code.and_then(|code| Source::parse_to_mutate(self.dialect.grammar(), code)).map_err(|why| {
            let line = why.offset().map(|offset| self.line_of(offset));
            SourceError { path: self.path.clone(), line, why }
        })
    }

    /// Counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &self.text.as_bytes()[..offset]);
        1 + ends.filter(|&at| self.ends_line(at)).count()
    }

    /// Compilers take a carriage return by itself for that too, but grammars do not.
    fn ends_line(&self, at: usize) -> bool {
        match self.text.as_bytes()[at..] {
            [b'\r', b'\n', ..] => false,
            [b'\r' | b'\n', ..] => true,
            _ => false,
        }
    }
}
