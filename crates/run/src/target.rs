//! What to run, as the user names it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::Address;

/// A program under test. Relative paths start at the settings' folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    /// A command and its arguments, which speaks the protocol itself.
    Command(Vec<String>),
    Code(Code),
    /// A URL is a page in a browser, unless the settings have an `[http]` table.
    Server(Address),
    /// An HTML file, which Sneakpath serves itself.
    Page(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Python,
    Java,
    /// TypeScript too.
    JavaScript,
    C,
    Rust,
}

/// Source code that a built-in driver runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    pub language: Language,
    /// For a Rust crate, its `Cargo.toml`.
    pub file: PathBuf,
    /// The class, a function that makes one, or for C the prefix. Without it, the driver looks for
    /// the only one there is.
    pub name: Option<String>,
}

/// Why a text names no [`Target`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error(
        "there is no driver for `{0}`: name FILE.py:Class, FILE.mjs:Class, FILE.ts:Class, \
         Class.java, FILE.c:prefix, a Rust crate, tcp://HOST:PORT, a URL, FILE.html or another model, \
         or give an adapter's command after `--`"
    )]
    UnknownKind(String),
    #[error("`{class}` is not a class name: write {file}:Class")]
    BadClass { file: String, class: String },
    #[error("`{text}` is not a server's address: {why}")]
    BadAddress { text: String, why: &'static str },
}

impl Language {
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "py" => Some(Self::Python),
            "java" => Some(Self::Java),
            "js" | "mjs" | "cjs" | "ts" | "mts" | "cts" => Some(Self::JavaScript),
            "c" => Some(Self::C),
            "rs" => Some(Self::Rust),
            _ => file.ends_with("Cargo.toml").then_some(Self::Rust),
        }
    }
}

impl Target {
    /// As [`FromStr`] does, but a folder below `folder` may stand for its `Cargo.toml`.
    pub fn in_folder(text: &str, folder: &Path) -> Result<Self, TargetError> {
        let (place, name) = text.trim().split_once(':').unwrap_or((text.trim(), ""));
        let manifest = Path::new(place).join("Cargo.toml");
        if !text.contains("://") && folder.join(&manifest).is_file() {
            format!("{}:{name}", manifest.display()).parse()
        } else {
            text.parse()
        }
    }
}

/// Reads `FILE`, `FILE:Name` or a server's address.
impl FromStr for Target {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let text = text.trim();
        if let Some(address) = Address::read(text) {
            let explain = |why| TargetError::BadAddress { text: text.to_owned(), why };
            return address.map(Self::Server).map_err(explain);
        }
        if is_page(Path::new(text)) {
            return Ok(Self::Page(text.into()));
        }
        let ends = text.match_indices(':').map(|(at, _)| at).chain([text.len()]);
        let code =
            |end| Some((Language::of(Path::new(text[..end].trim_end()))?, text.split_at(end)));
        let (language, (file, name)) =
            ends.rev().find_map(code).ok_or_else(|| TargetError::UnknownKind(text.to_owned()))?;
        // pytest users type two colons.
        let (file, name) = (file.trim_end(), name.trim_start_matches(':').trim_start());
        let name = Some(name).filter(|name| !name.is_empty());
        match name {
            Some(name) if !name.replace("::", ".").split('.').all(is_identifier) => {
                Err(TargetError::BadClass { file: file.to_owned(), class: name.to_owned() })
            }
            _ => {
                Ok(Self::Code(Code { language, file: file.into(), name: name.map(str::to_owned) }))
            }
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        self.name.iter().try_for_each(|name| write!(f, ":{name}"))
    }
}

pub fn is_page(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["html", "htm"].iter().any(|own| extension.eq_ignore_ascii_case(own))
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'))
}
