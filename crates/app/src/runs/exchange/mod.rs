//! Kill matrices and survivors in other tools' formats.

mod elements;
mod findings;
mod import;
mod pit;
mod positions;
mod tidy;

use std::path::{Path, PathBuf};

pub(crate) use findings::Findings;
pub use findings::FindingsFile;
use sneakpath_engine::Progress;

use super::record::Record;
use crate::error::{Error, Result};
use crate::files;
use crate::files::output;
use crate::files::output::Kind;

/// A file to write, whose name says in which format.
#[derive(Clone, Debug)]
pub enum MatrixFile {
    Csv(PathBuf),
    Elements(PathBuf),
}

/// The name of a [`MatrixFile`] that says no format.
#[derive(Debug, thiserror::Error)]
#[error("the name must end in .csv or .json")]
pub struct UnknownEnding;

impl std::str::FromStr for MatrixFile {
    type Err = UnknownEnding;

    fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
        let path = PathBuf::from(name);
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Self::Csv(path)),
            Some("json") => Ok(Self::Elements(path)),
            _ => Err(UnknownEnding),
        }
    }
}

impl MatrixFile {
    pub(crate) fn path(&self) -> &Path {
        let (Self::Csv(path) | Self::Elements(path)) = self;
        path
    }

    pub(crate) fn write(&self, record: &Record) -> Result<()> {
        output::write(self.path(), Kind::Matrix, |out| match self {
            Self::Csv(_) => tidy::write(record, out),
            Self::Elements(_) => elements::write(record, out),
        })
    }
}

/// Reads a report of Stryker's schema or of PIT's, as one suite with the file's name.
pub(crate) fn import(path: &Path, progress: &dyn Progress) -> Result<Record> {
    let source = files::read(path)?;
    let report = match source.text().trim_start().chars().next() {
        Some('{') => elements::read(&source)?,
        Some('<') => pit::read(&source)?,
        _ => {
            return Err(Error::Input(format!(
                "{} is neither mutation-testing-elements JSON nor PIT's XML",
                source.name()
            )));
        }
    };
    report.into_record(source.name(), progress)
}
