//! Reads what `--impl` names.

use std::path::Path;

use sneakpath_connect::driver::{Claim, Library};
use sneakpath_connect::{Address, Code, Origin, Target, is_page};

use crate::{LANGUAGES, Language, Layout};

/// Why a text names no [`Target`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error(
        "there is no driver for `{0}`: name {forms}, LANGUAGE:LIBRARY:Class, tcp://HOST:PORT, \
         a URL, FILE.html or another model, or give an adapter's command after `--`",
        forms = target_forms()
    )]
    UnknownKind(String),
    #[error("`{text}` could be a library of several languages: write {forms}")]
    Ambiguous { text: String, forms: String },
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

/// Reads `FILE`, `FILE:Name`, a library's class or a server's address. A folder below `folder` may
/// stand for the manifest in it.
pub fn parse_target(text: &str, folder: &Path) -> Result<Target, TargetError> {
    let text = text.trim();
    if let Some(address) = Address::read(text) {
        let explain = |why| TargetError::BadAddress { text: text.to_owned(), why };
        return address.map(Target::Server).map_err(explain);
    }
    if let Some(code) = library_after_language(text, folder) {
        return Ok(Target::Code(code));
    }
    let (place, name) = text.split_once(':').unwrap_or((text, ""));
    let path = folder.join(place);
    if let Some(manifest) = Layout::manifest_in(&path).filter(|_| !text.contains("://")) {
        return code(&format!("{}:{name}", Path::new(place).join(manifest).display()));
    }
    let as_file = if is_page(Path::new(text)) { Ok(Target::Page(text.into())) } else { code(text) };
    if path.is_file() || (path.is_dir() && name.is_empty()) {
        return as_file;
    }
    // A package may be named as a file is, like `decimal.js`. Any word could be a package, so without
    // a class or the project's word for it, it is more likely a slip.
    let least = match as_file {
        Err(TargetError::UnknownKind(_)) if name.is_empty() => Claim::Likely,
        Err(TargetError::UnknownKind(_)) => Claim::Possible,
        _ => Claim::Certain,
    };
    library(text, folder, least)?.map_or(as_file, |code| Ok(Target::Code(code)))
}

/// As in `python:cachetools:LRUCache`.
fn library_after_language(text: &str, folder: &Path) -> Option<Code> {
    let (prefix, rest) = text.split_once(':')?;
    let language = LANGUAGES.iter().find(|it| it.key == prefix || it.aliases.contains(&prefix))?;
    library_in(language, rest, folder).map(|(_, code)| code)
}

/// In the language with the strongest claim to the name, if that is at least `least`.
fn library(text: &str, folder: &Path, least: Claim) -> Result<Option<Code>, TargetError> {
    let claim_of = |&language: &&'static Language| {
        library_in(language, text, folder).map(|(claim, code)| (claim, language.key, code))
    };
    let mut claims = Vec::from_iter(LANGUAGES.iter().filter_map(claim_of));
    let strongest = claims.iter().map(|&(claim, ..)| claim).fold(least, Claim::max);
    claims.retain(|&(claim, ..)| claim == strongest);
    if claims.len() > 1 {
        let forms = Vec::from_iter(claims.iter().map(|(_, key, _)| format!("`{key}:{text}`")));
        return Err(TargetError::Ambiguous { text: text.to_owned(), forms: forms.join(" or ") });
    }
    Ok(claims.pop().map(|(.., code)| code))
}

fn library_in(language: &Language, text: &str, folder: &Path) -> Option<(Claim, Code)> {
    let driver = language.driver;
    let Library { path, name, claim } = driver.library(text, folder)?;
    Some((claim, Code { language: language.name, driver, origin: Origin::Library(path), name }))
}

fn code(text: &str) -> Result<Target, TargetError> {
    let ends = text.match_indices(':').map(|(at, _)| at).chain([text.len()]);
    let code = |end| Some((Language::of(Path::new(text[..end].trim_end()))?, text.split_at(end)));
    let (language, (file, name)) =
        ends.rev().find_map(code).ok_or_else(|| TargetError::UnknownKind(text.to_owned()))?;
    let driver = language.driver;
    // Some test runners put two colons there, so people type them.
    let (file, name) = (file.trim_end(), name.trim_start_matches(':').trim_start());
    let name = Some(name).filter(|name| !name.is_empty()).map(str::to_owned);
    match name {
        Some(class) if !is_class_name(&class) => {
            Err(TargetError::BadClass { file: file.to_owned(), class })
        }
        _ => {
            let origin = Origin::File(file.into());
            Ok(Target::Code(Code { language: language.name, driver, origin, name }))
        }
    }
}

/// A path of identifiers, perhaps with type arguments in square brackets.
fn is_class_name(class: &str) -> bool {
    let generic = class.split_once('[').filter(|_| class.ends_with(']'));
    generic.map_or(class, |(head, _)| head).replace("::", ".").split('.').all(is_identifier)
}

pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '$'))
}
