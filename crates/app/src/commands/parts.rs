//! What the requests and results of all commands share.

use std::fmt;

use serde::{Serialize, Serializer};
use sneakpath_engine::{Progress, Share};
use sneakpath_model::{Model, Span};

use crate::error::{Result, Status};
use crate::measure::ShardSummary;

/// What every command is given besides its request.
#[derive(Clone, Copy)]
pub struct Context {
    /// The number of workers, if the user has chosen one.
    pub jobs: Option<u16>,
    pub progress: &'static dyn Progress,
}

/// What a command found.
pub trait CommandResult: Serialize + Sized {
    /// Does what is left once the result is shown, and says how the command ends. Files that only
    /// repeat the result are written here, so that a full disk does not hide it.
    fn conclude(self) -> Result<Status> {
        Ok(Status::Fine)
    }
}

impl CommandResult for ShardSummary {}

/// The head of a list that may be long. In JSON it is just those items.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Listed<T> {
    pub first: Vec<T>,
    #[serde(skip)]
    pub total: usize,
}

impl<T> Listed<T> {
    /// Describes no more than `limit` of the items.
    pub fn of<'a, I>(items: &'a [I], limit: usize, describe: impl FnMut(&'a I) -> T) -> Self {
        Self { first: items.iter().take(limit).map(describe).collect(), total: items.len() }
    }
}

/// A line of a file, shown as `file:line`.
#[derive(Clone, Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl Place {
    pub fn in_model(model: &Model, span: Span) -> Self {
        let (file, line) = model.locate(span);
        Self { file: file.to_owned(), line }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// For `serialize_with`. A share of nothing is null.
pub fn as_percent<S: Serializer>(share: &Share, to: S) -> std::result::Result<S::Ok, S::Error> {
    share.percent().serialize(to)
}
