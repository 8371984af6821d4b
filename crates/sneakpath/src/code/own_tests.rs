//! Tells the user's own tests, and their framework, by their paths.

use std::path::Path;

use sneakpath_run::Language;
use sneakpath_run::mutate::Framework;
use walkdir::{DirEntry, WalkDir};

use super::sources::real;
use crate::error::{Error, Result};

const MOST_ENTRIES: usize = 100_000;

/// Whether a file or folder is named as tests are.
pub fn is_test(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_junit = name.ends_with(".java")
        && (["Test", "Tests", "TestCase"].iter().any(|end| stem.ends_with(end))
            || stem.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase)));
    is_junit
        || ["test", "tests", "__tests__", "conftest"].contains(&stem)
        || ["test_", "test-"].iter().any(|start| stem.starts_with(start))
        || ["_test", "_tests", "-test", ".test", ".spec"].iter().any(|end| stem.ends_with(end))
}

pub fn path_of(framework: &Framework) -> Option<&Path> {
    match framework {
        Framework::Pytest(path)
        | Framework::Junit(path)
        | Framework::Node(path)
        | Framework::Cargo(path) => Some(path),
        Framework::Command(_) => None,
    }
}

/// `None` for a file that is no source code, and so may be a suite of the model's.
pub fn framework_of(named: &Path) -> Result<Option<Framework>> {
    if !named.is_dir() && Language::of(named).is_none() {
        return Ok(None);
    }
    let (path, shown) = (real(named)?, named.display());
    let refuse = |why: &str| {
        Err(Error::Input(format!("{why}; name a test file, or give --test-command CMD")))
    };
    let language = match path.is_dir() {
        true if path.join("Cargo.toml").is_file() => Some(Language::Rust),
        true => usual_language(&path),
        false => Language::of(&path),
    };
    Ok(Some(match language {
        Some(Language::Python) => Framework::Pytest(path),
        Some(Language::Java) => Framework::Junit(path),
        Some(Language::JavaScript) => Framework::Node(path),
        Some(Language::Rust) => {
            match path.ancestors().map(|it| it.join("Cargo.toml")).find(|it| it.is_file()) {
                Some(manifest) => Framework::Cargo(manifest),
                None if path.is_file() => Framework::Cargo(path),
                None => return refuse(&format!("{shown} is in no crate")),
            }
        }
        Some(Language::C) => return refuse(&format!("C has no usual way to run {shown}")),
        None => return refuse(&format!("there are no tests in {shown}")),
    }))
}

/// That of most test files in a folder or, if none is named as one, of most source files.
fn usual_language(top: &Path) -> Option<Language> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let is_foreign = |entry: &DirEntry| {
        let name = name(entry);
        name.starts_with('.') || name == "node_modules" || entry.path().join("pyvenv.cfg").exists()
    };
    let walk = WalkDir::new(top).min_depth(1).into_iter().filter_entry(|it| !is_foreign(it));
    let files = walk.flatten().take(MOST_ENTRIES).filter(|entry| !entry.file_type().is_dir());
    let files: Vec<_> =
        files.filter_map(|it| Some((Language::of(it.path())?, is_test(&name(&it))))).collect();
    let count = |file| files.iter().filter(|&&each| each == file).count();
    [Language::C, Language::Rust, Language::JavaScript, Language::Java, Language::Python]
        .into_iter()
        .filter(|_| !files.is_empty())
        .max_by_key(|&language| (count((language, true)), count((language, false))))
}
