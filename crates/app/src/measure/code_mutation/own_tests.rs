//! Tells the user's own tests, and their framework, by their paths.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use sneakpath_languages::{LANGUAGES, Language, Layout, frameworks};
use sneakpath_mutate::{Framework, OwnSuite};

use super::sources::{may_hold_product_code, real};
use super::walk::own_files;
use crate::error::{Error, Result};

const MAX_FILES: usize = 100_000;

/// Whether a file or folder is named as tests are.
pub fn is_test(path: &Path) -> bool {
    let name = &*path.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    ["test", "tests"].contains(&stem)
        || ["test_", "test-"].iter().any(|start| stem.starts_with(start))
        || ["_test", "_tests", "-test", ".test", ".spec"].iter().any(|end| stem.ends_with(end))
        || Layout::all().any(|layout| (layout.is_test)(name))
}

/// `None` for a file that is no source code, and so may be a suite of the model's.
pub fn own_suite_at(named: &Path) -> Result<Option<OwnSuite>> {
    if !named.is_dir() && Language::of(named).is_none() {
        return Ok(None);
    }
    let (path, shown) = (real(named)?, named.display());
    let refusal =
        |why| Error::Input(format!("{why}; name a test file, or give --test-command CMD"));
    let (language, sample) =
        sample_of(&path).ok_or_else(|| refusal(format!("there are no tests in {shown}")))?;
    let framework = (frameworks().find(|framework| framework.claims(&sample)))
        .ok_or_else(|| refusal(format!("{} has no usual way to run {shown}", language.name)))?;
    let tests = framework.locate(&path).map_err(|why| refusal(format!("{shown} {why}")))?;
    Ok(Some(OwnSuite::InFrameworks(vec![(framework, tests)])))
}

/// The tests of the project in this folder, or of the projects below it, as their own files tell.
pub fn own_suite_in(folder: &Path) -> Result<OwnSuite> {
    let top = real(folder)?;
    let inner = top.clone();
    let files = own_files(&top, move |path| !path.is_dir() || may_hold_product_code(path, &inner));
    let folders =
        files.flatten().take(MAX_FILES).filter_map(|file| Some(file.parent()?.to_owned()));
    let folders = BTreeSet::from_iter(folders.chain([top.clone()]));
    let mut parts = Vec::new();
    for language in LANGUAGES {
        let mut own = Vec::<(&'static dyn Framework, PathBuf)>::new();
        for folder in &folders {
            let is_included = own.iter().any(|(framework, project)| {
                folder.starts_with(project) && framework.includes(project, folder)
            });
            let mut frameworks = language.frameworks.iter().filter(|_| !is_included);
            own.extend(frameworks.find(|it| it.runs_in(folder)).map(|&it| (it, folder.clone())));
        }
        parts.extend(own);
    }
    if parts.is_empty() {
        let names = Vec::from_iter(frameworks().map(|it| it.name())).join(", ");
        return Err(Error::Input(format!(
            "no tests were found in {}: none of its files says that it is tested by {names}. \
             Give the command that runs them as --test-command CMD, or name a model",
            top.display()
        )));
    }
    Ok(OwnSuite::InFrameworks(parts))
}

/// The file that shows what these tests are written for. In a folder with no manifest, it is in the
/// language of most test files or, if none is named as one, of most source files.
fn sample_of(tests: &Path) -> Option<(&'static Language, PathBuf)> {
    let with_language = |file: PathBuf| Some((Language::of(&file)?, file));
    if !tests.is_dir() {
        return with_language(tests.into());
    }
    if let Some(manifest) = Layout::manifest_in(tests) {
        return with_language(tests.join(manifest));
    }
    let files = own_files(tests, |_| true).flatten().take(MAX_FILES);
    let files = Vec::from_iter(files.filter_map(with_language));
    let files_in = |language| files.iter().filter(move |(own, _)| *own == language);
    let usual = LANGUAGES.iter().min_by_key(|&&language| {
        let tests = files_in(language).filter(|(_, file)| is_test(file)).count();
        Reverse((tests, files_in(language).count(), !language.frameworks.is_empty()))
    })?;
    files_in(usual).min_by_key(|(_, file)| !is_test(file)).cloned()
}
