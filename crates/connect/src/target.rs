//! What to run, as the user names it.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Address;
use crate::driver::Driver;

/// A program under test. Relative paths start at the settings' folder.
#[derive(Clone, Debug)]
pub enum Target {
    /// A command and its arguments, which speaks the protocol itself.
    Command(Vec<String>),
    Code(Code),
    /// A URL is a page in a browser, unless the settings have an `[http]` table.
    Server(Address),
    /// An HTML file, which Sneakpath serves itself.
    Page(PathBuf),
}

/// Source code that a built-in driver runs.
#[derive(Clone, Debug)]
pub struct Code {
    pub driver: &'static dyn Driver,
    /// A source file, or the manifest of a package.
    pub file: PathBuf,
    /// The class, a function that makes one, or the prefix of its functions. Without it, the driver looks for
    /// the only one there is.
    pub name: Option<String>,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        self.name.iter().try_for_each(|name| write!(f, ":{name}"))
    }
}

/// Whether it is named as an HTML file.
pub fn is_page(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["html", "htm"].iter().any(|own| extension.eq_ignore_ascii_case(own))
}
