//! Reads what `--impl` names.

use std::path::Path;

use sneakpath_connect::{Address, Code, Target, is_page};

use crate::{LANGUAGES, Language, Layout};

/// Why a text names no [`Target`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error(
        "there is no driver for `{0}`: name {forms}, tcp://HOST:PORT, a URL, FILE.html or another \
         model, or give an adapter's command after `--`",
        forms = target_forms()
    )]
    UnknownKind(String),
    #[error(
        "there is no driver for {language}: give an adapter's command after `--`, or score the \
         code's own tests with `score --mutate`"
    )]
    NoDriver { language: &'static str },
    #[error("`{class}` is not a class name: write {file}:Class")]
    BadClass { file: String, class: String },
    #[error("`{text}` is not a server's address: {why}")]
    BadAddress { text: String, why: &'static str },
}

/// The ways to name code in each language, as a list for people.
pub fn target_forms() -> String {
    Vec::from_iter(LANGUAGES.iter().flat_map(|language| language.target_forms).copied()).join(", ")
}

/// Those of the languages whose code may be named by its folder.
pub fn folder_forms() -> String {
    let languages = LANGUAGES.iter().filter(|language| language.layout.manifest.is_some());
    Vec::from_iter(languages.flat_map(|language| language.target_forms).copied()).join(" nor ")
}

/// Reads `FILE`, `FILE:Name` or a server's address. A folder below `folder` may stand for the
/// manifest in it.
pub fn parse_target(text: &str, folder: &Path) -> Result<Target, TargetError> {
    let text = text.trim();
    if let Some(address) = Address::read(text) {
        let explain = |why| TargetError::BadAddress { text: text.to_owned(), why };
        return address.map(Target::Server).map_err(explain);
    }
    let (place, name) = text.split_once(':').unwrap_or((text, ""));
    match Layout::manifest_in(&folder.join(place)).filter(|_| !text.contains("://")) {
        Some(manifest) => code(&format!("{}:{name}", Path::new(place).join(manifest).display())),
        None if is_page(Path::new(text)) => Ok(Target::Page(text.into())),
        None => code(text),
    }
}

fn code(text: &str) -> Result<Target, TargetError> {
    let ends = text.match_indices(':').map(|(at, _)| at).chain([text.len()]);
    let code = |end| Some((Language::of(Path::new(text[..end].trim_end()))?, text.split_at(end)));
    let (language, (file, name)) =
        ends.rev().find_map(code).ok_or_else(|| TargetError::UnknownKind(text.to_owned()))?;
    let driver = language.driver.ok_or(TargetError::NoDriver { language: language.name })?;
    // Some test runners put two colons there, so people type them.
    let (file, name) = (file.trim_end(), name.trim_start_matches(':').trim_start());
    let name = Some(name).filter(|name| !name.is_empty()).map(str::to_owned);
    match name {
        Some(class) if !class.replace("::", ".").split('.').all(is_identifier) => {
            Err(TargetError::BadClass { file: file.to_owned(), class })
        }
        _ => Ok(Target::Code(Code { driver, file: file.into(), name })),
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'))
}
