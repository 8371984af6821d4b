//! What becomes of the scores, whether they are measured or imported.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::output::Kind;
use crate::files::{self, output};
use crate::runs::exchange::{FindingsFile, MatrixFile};

#[derive(Clone, Default)]
pub struct Delivery {
    /// The file for the kill matrix.
    pub matrix: Option<MatrixFile>,
    /// The files for the survivors.
    pub findings: Vec<FindingsFile>,
    /// In percent. A suite under it is a finding.
    pub min_score: Option<f64>,
    /// The most survivors, and goals, of each kind to list.
    pub limit: usize,
}

impl Delivery {
    fn targets(&self) -> impl Iterator<Item = (&Path, Kind<'static>)> {
        let matrix = self.matrix.iter().map(|file| (file.path(), Kind::Matrix));
        matrix.chain(self.findings.iter().map(FindingsFile::target))
    }

    /// Of all the files to write.
    pub(super) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.targets().map(|(path, _)| path.into())
    }

    /// Refuses now what could not be written after the work. `imported` is the report that is read.
    pub(super) fn guard(&self, imported: Option<&Path>) -> Result<()> {
        let mut taken = Vec::new();
        for (path, kind) in self.targets() {
            output::spare(path, imported)?;
            output::guard(path, kind)?;
            let real = files::resolved(path);
            if taken.contains(&real) && !files::is_stream(path) {
                let why = format!("{} is named for two results: name another file", path.display());
                return Err(Error::Input(why));
            }
            taken.push(real);
        }
        Ok(())
    }
}
