//! What `--impl` or `-- COMMAND` names.

use std::path::{Path, PathBuf};

use sneakpath_connect::{Settings, Target, is_page};
use sneakpath_formats::is_model_file;
use sneakpath_languages::{Language, TargetError, folder_forms, parse_target};
use walkdir::{DirEntry, WalkDir};

use super::config::Config;
use crate::error::Error;
use crate::files::output;
use crate::files::output::Kind;

/// A folder with a model may also hold these, and still be no more than that model.
const DOCUMENTS: &[&str] = &["txt", "csv", "toml", "pdf", "png", "jpg", "svg"];
/// Enough to find a good example for a message.
const MAX_CANDIDATES: usize = 1000;

/// The thing under test.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A model's file, or a folder that [`Self::check`] holds to be one.
    Model(PathBuf),
    Program {
        target: Target,
        folder: PathBuf,
    },
}

/// What a step costs, by the kind of implementation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Class,
    Command,
    Server,
    Page,
}

impl Subject {
    pub fn named(text: &str, folder: &Path) -> Result<Self, TargetError> {
        let path = folder.join(text.trim());
        match parse_target(text, folder) {
            Ok(Target::Code(code)) if code.file().is_none() && is_model_file(text.trim()) => {
                Ok(Self::Model(path))
            }
            Ok(target) => Ok(Self::Program { target, folder: folder.into() }),
            Err(_) if is_model_file(text.trim()) || path.is_dir() => Ok(Self::Model(path)),
            Err(error) => Err(error),
        }
    }

    pub fn cost(&self, settings: &Settings) -> Cost {
        match self {
            Self::Model(_) | Self::Program { target: Target::Code(_), .. } => Cost::Class,
            Self::Program { target: Target::Command(_), .. } => Cost::Command,
            Self::Program { target, .. } if settings.is_page(target) => Cost::Page,
            Self::Program { .. } => Cost::Server,
        }
    }

    pub fn command(words: Vec<String>, folder: &Path) -> Self {
        Self::Program { target: Target::Command(words), folder: folder.into() }
    }

    /// Refuses a project's folder. Its model says what its code should do, and is no stand-in for it.
    pub fn check(&self) -> Result<(), Error> {
        let folder = match self {
            Self::Model(place) if place.is_dir() => place,
            _ => return Ok(()),
        };
        let advice = if Config::of_folder(folder)
            .is_ok_and(|it| matches!(it.subject, Some(Self::Program { .. })))
        {
            "name what its sneakpath.toml does, or give the folder as the model".to_owned()
        } else {
            match code_in(folder) {
                None => return Ok(()),
                Some(file) if is_runnable(&file) => {
                    format!("name a file, such as {}", file.display())
                }
                Some(file) => format!(
                    "to run {}, give an adapter's command after `--`; for a model, name its file",
                    file.display()
                ),
            }
        };
        Err(Error::Input(format!(
            "the folder {} is neither {} nor just a model, so it cannot be the \
             implementation: {advice}",
            folder.display(),
            folder_forms()
        )))
    }

    /// The files that it may consist of.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Model(file) => vec![file.clone()],
            Self::Program { target: Target::Server(_), .. } => Vec::new(),
            Self::Program { target: Target::Page(file), folder } => vec![folder.join(file)],
            Self::Program { target: Target::Code(code), folder } => {
                Vec::from_iter(code.file().map(|file| folder.join(file)))
            }
            Self::Program { target: Target::Command(words), folder } => {
                words.iter().map(|word| folder.join(word)).collect()
            }
        }
    }
}

/// A file that may be code, in whatever language. One that a driver runs comes first.
fn code_in(folder: &Path) -> Option<PathBuf> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let files = walk.into_iter().filter_entry(is_shown).flatten().map(DirEntry::into_path);
    let code = files.filter(|file| file.is_file() && may_be_code(file)).take(MAX_CANDIDATES);
    code.min_by_key(|file| (!is_runnable(file), file.components().count()))
}

fn may_be_code(file: &Path) -> bool {
    match file.extension() {
        None => sneakpath_process::os::is_executable(file),
        Some(ending) => {
            !is_model_file(&file.to_string_lossy())
                && !DOCUMENTS.iter().any(|known| ending.eq_ignore_ascii_case(known))
                && ![Kind::Report, Kind::Junit].iter().any(|&kind| output::is_result(file, kind))
        }
    }
}

fn is_runnable(file: &Path) -> bool {
    Language::of(file).is_some() || is_page(file)
}
