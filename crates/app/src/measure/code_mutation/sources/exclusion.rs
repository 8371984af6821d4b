//! The files that the user's patterns leave out.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::{Found, PassedOver, Why};
use crate::error::{Error, Result};
use crate::files;

/// A pattern for files, or for folders with all that is in them.
struct Pattern {
    /// Its start, which has no wildcards. It is resolved.
    folder: PathBuf,
    rest: GlobMatcher,
}

impl Pattern {
    fn new(pattern: &Path) -> Result<Self> {
        let is_plain =
            |part: &&std::ffi::OsStr| !part.to_string_lossy().contains(['*', '?', '[', '{']);
        let folder = PathBuf::from_iter(pattern.iter().take_while(is_plain));
        let rest = PathBuf::from_iter(pattern.iter().skip_while(is_plain));
        let rest = GlobBuilder::new(&rest.to_string_lossy()).literal_separator(true).build();
        let rest = rest.map_err(|why| Error::Input(why.to_string()))?.compile_matcher();
        Ok(Self { folder: files::resolved(&folder), rest })
    }

    fn matches(&self, file: &Path) -> bool {
        let below = file.strip_prefix(&self.folder);
        below.is_ok_and(|path| path.ancestors().any(|it| self.rest.is_match(it)))
    }
}

impl Found {
    /// A file that is `named` stays.
    pub fn exclude<'p>(
        &mut self,
        patterns: impl Iterator<Item = &'p PathBuf>,
        named: &[PathBuf],
    ) -> Result<()> {
        let patterns = patterns.map(|it| Pattern::new(it)).collect::<Result<Vec<_>>>()?;
        let is_excluded = |file: &mut PathBuf| {
            patterns.iter().any(|it| it.matches(file))
                && !named.iter().any(|it| files::is_same(it, file))
        };
        let excluded = self.files.extract_if(.., is_excluded);
        self.passed_over.extend(excluded.map(|file| PassedOver::new(&file, None, Why::Excluded)));
        if self.files.is_empty() {
            let note = PassedOver::as_note(&self.passed_over);
            return Err(Error::Input(format!(
                "there is nothing to mutate: every file is excluded{note}"
            )));
        }
        Ok(())
    }
}
