//! What `--impl` or `-- COMMAND` names.

use std::path::{Path, PathBuf};

use sneakpath_model::read::is_model_file;
use sneakpath_run::Target;

use crate::files;

/// The thing under test.
#[derive(Clone, Debug)]
pub enum Subject {
    Model(PathBuf),
    Program { target: Target, folder: PathBuf },
}

impl Subject {
    pub fn named(text: &str, folder: &Path) -> Result<Self, String> {
        let is_folder_of_models = |path: PathBuf| {
            files::names_in(&path).is_ok_and(|names| names.iter().any(|name| is_model_file(name)))
        };
        let path = folder.join(text.trim());
        match Target::in_folder(text, folder) {
            Ok(target) => Ok(Self::Program { target, folder: folder.into() }),
            Err(_) if is_model_file(text.trim()) || is_folder_of_models(path.clone()) => {
                Ok(Self::Model(path))
            }
            Err(error) => Err(error.to_string()),
        }
    }

    pub fn command(words: Vec<String>, folder: &Path) -> Self {
        Self::Program { target: Target::Command(words), folder: folder.into() }
    }

    /// The files that it may consist of.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Model(file) => vec![file.clone()],
            Self::Program { target: Target::Server(_), .. } => Vec::new(),
            Self::Program { target: Target::Page(file), folder } => vec![folder.join(file)],
            Self::Program { target: Target::Code(code), folder } => {
                vec![folder.join(&code.file)]
            }
            Self::Program { target: Target::Command(words), folder } => {
                words.iter().map(|word| folder.join(word)).collect()
            }
        }
    }
}
