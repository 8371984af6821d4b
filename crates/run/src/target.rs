//! What to run, as the user names it.

use std::path::{Path, PathBuf};
use std::str::FromStr;

/// A program under test. Relative paths start at [`Settings::folder`](crate::Settings::folder).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A command and its arguments, which speaks the protocol itself.
    Command(Vec<String>),
    /// A Python class. Without a name, it is the only class that the file defines.
    Python { file: PathBuf, class: Option<String> },
}

/// Why a text names no [`Target`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error(
        "there is no driver for `{0}`: name a Python class as FILE.py:Class, \
         or give an adapter's command after `--`"
    )]
    UnknownKind(String),
    #[error("`{class}` is not a class name: write {file}:Class")]
    BadClass { file: String, class: String },
}

/// Reads `FILE.py:Class` or `FILE.py`.
impl FromStr for Target {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let text = text.trim();
        if is_python(text) {
            return Ok(Self::Python { file: text.into(), class: None });
        }
        let unknown = || TargetError::UnknownKind(text.to_owned());
        let (file, class) = text.rsplit_once(':').ok_or_else(unknown)?;
        // pytest users type two colons.
        let (file, class) = (file.trim_end_matches(':').trim_end(), class.trim_start());
        if !is_python(file) {
            Err(unknown())
        } else if class.split('.').all(is_identifier) {
            Ok(Self::Python { file: file.into(), class: Some(class.to_owned()) })
        } else {
            Err(TargetError::BadClass { file: file.to_owned(), class: class.to_owned() })
        }
    }
}

fn is_python(file: &str) -> bool {
    Path::new(file).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
