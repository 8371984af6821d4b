//! Why a run did not pass.

use std::fmt;

use sneakpath_app::error;
use sneakpath_app::messages::harmless;

/// Why a run did not pass. `Display` and `Debug` both give the words of `sneakpath test`, so the
/// report stays readable after `?` or `unwrap`.
pub struct Error {
    kind: ErrorKind,
    report: String,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A test failed. The command's status would be 1.
    Failed,
    /// The model, a suite or a setting is unusable. The command's status would be 2.
    Input,
    /// The implementation could not be run. The command's status would be 3.
    Harness,
}

impl Error {
    /// Tells a failing test from a run that could not take place.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(super) fn failed(report: String) -> Self {
        Self { kind: ErrorKind::Failed, report }
    }

    /// Not `From`, which would be public.
    pub(super) fn of(error: error::Error) -> Self {
        let (kind, report) = match error {
            error::Error::Input(message) => (ErrorKind::Input, message),
            error::Error::Harness(message) => (ErrorKind::Harness, message),
            error::Error::Finding(message) => (ErrorKind::Failed, message),
            error::Error::Rejected(rejection) => {
                let each = rejection.diagnostics.iter();
                let each: Vec<_> = each.map(|it| it.render(&rejection.sources, false)).collect();
                (ErrorKind::Input, each.join("\n\n"))
            }
        };
        Self { kind, report: harmless(&report).into_owned() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.report.trim_end())
    }
}

/// A test's runner has begun the line, which would put the report's columns out of line.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
