//! Which files are mutated, and which are passed over.

mod exclusion;
mod passed_over;
mod product;
mod read;
mod root;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sneakpath_connect::{Target, is_page};
use sneakpath_languages::{LANGUAGES, Language, Layout};
use sneakpath_mutate::{Framework, OwnSuite};

pub use self::passed_over::{PassedOver, Why};
pub use self::product::may_hold_product_code;
pub use self::read::read_all;
pub use self::root::root;
use super::own_tests::is_test;
use super::walk::own_files;
use crate::error::{Error, Result};
use crate::files;
use crate::project::subject::Subject;

const MAX_FILES: usize = 10_000;

/// The source files among some paths.
#[derive(Default)]
pub struct Found {
    /// Their real paths, sorted.
    pub files: Vec<PathBuf>,
    passed_over: Vec<PassedOver>,
}

/// Absolute, and without links.
pub fn real(path: &Path) -> Result<PathBuf> {
    Path::new(".").join(path).canonicalize().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => files::not_found(path),
        _ => cannot_read(path, &error),
    })
}

fn cannot_read(path: &Path, why: &dyn std::fmt::Display) -> Error {
    Error::Input(format!("cannot read {}: {why}", path.display()))
}

/// A file that is named is taken whatever it is called.
pub fn find(
    paths: &[PathBuf],
    project: &Path,
    subject: Option<&Subject>,
    own_suites: &[&OwnSuite],
) -> Result<Found> {
    let page = match subject {
        Some(Subject::Program { target: Target::Page(file), folder }) => {
            Some(real(&folder.join(file))?)
        }
        _ => None,
    };
    let parts = Vec::from_iter(own_suites.iter().flat_map(|suite| suite.parts()));
    let mut paths = paths.to_vec();
    if paths.is_empty() {
        paths.extend(subject.iter().flat_map(|subject| subject.files()));
        let with_code = parts.iter().filter(|(framework, _)| framework.includes_code());
        paths.extend(with_code.map(|(_, path)| path.clone()));
        paths.retain(|path| Language::of(path).is_some());
        paths.extend(page.as_deref().map(|page| files::folder_of(page).into()));
    }
    if paths.is_empty() && own_suites.is_empty() {
        return Err(Error::Input("name the files or folders to mutate: --mutate PATH".to_owned()));
    }
    let is_whole_project = paths.is_empty();
    paths.extend(is_whole_project.then(|| project.join(".")));
    let is_used = |own: &&dyn Framework| parts.iter().any(|(it, _)| it.name() == own.name());
    let why_untested = |file: &Path| {
        let (language, _) = Language::of_source(file).filter(|_| !parts.is_empty())?;
        (!language.frameworks.iter().any(is_used)).then_some(Why::Untested(language.name))
    };
    let (mut found, mut passed_over) = (BTreeSet::new(), Vec::new());
    for named in &paths {
        let mut path = real(named)?;
        if Layout::all().any(|layout| layout.is_manifest(&path)) {
            path.pop();
        }
        let mut own = Found::default();
        if path.is_dir() {
            let is_own_test = |file: &Path| parts.iter().any(|(_, tests)| tests == file);
            own = Found::in_folder(&path, named, page.as_deref(), is_own_test)?;
            if is_whole_project {
                own.keep_shipped(&path, why_untested);
            }
        } else if Language::of_source(&path).is_some() {
            own.files.push(path);
        }
        if own.files.is_empty() {
            return Err(Error::Input(format!(
                "there is nothing to mutate in {}: Sneakpath mutates {}, and in a folder it leaves \
                 out tests and build products{}",
                named.display(),
                kinds_of_source(),
                PassedOver::as_note(&own.passed_over)
            )));
        }
        if own.files.len() > MAX_FILES {
            return Err(cannot_read(named, &"it has more than 10,000 source files"));
        }
        found.extend(own.files);
        passed_over.extend(own.passed_over);
    }
    // What one path passes over, another may name.
    let taken = BTreeSet::from_iter(found.iter().map(|file| files::way(Path::new(""), file)));
    passed_over.retain(|it| !taken.contains(Path::new(&it.file)));
    Ok(Found { files: found.into_iter().collect(), passed_over })
}

/// `Python, Java and C`
fn kinds_of_source() -> String {
    let mut names = Vec::from_iter(LANGUAGES.iter().flat_map(|it| it.file_kinds).map(|it| it.name));
    names.dedup();
    let last = names.pop().unwrap_or_default();
    format!("{} and {last}", names.join(", "))
}

impl Found {
    /// Of the HTML files, only `page` is taken: others may be templates or reports.
    fn in_folder(
        top: &Path,
        named: &Path,
        page: Option<&Path>,
        is_own_test: impl Fn(&Path) -> bool,
    ) -> Result<Self> {
        let mut found = Self::default();
        for file in own_files(top, |path| !is_test(path)) {
            let file = file.map_err(|error| cannot_read(named, &error))?;
            let is_source = Language::of_source(&file).is_some();
            let why_not_read = match product::other_language(&file) {
                _ if is_own_test(&file) => continue,
                _ if file.is_dir() => Some(Why::Link),
                // A pipe would never end.
                _ if !file.is_file() && !file.is_symlink() => continue,
                _ if is_page(&file) && Some(&*file) != page => match has_scripts(&file) {
                    true => Some(Why::OtherPage),
                    false => continue,
                },
                _ if is_source => None,
                Some(language) => Some(Why::OtherLanguage(language)),
                None => continue,
            };
            match product::why_not_product(&file, top).or(why_not_read) {
                Some(why) => found.passed_over.push(PassedOver::new(&file, None, why)),
                None => found.files.push(file),
            }
        }
        Ok(found)
    }

    /// For a whole project. Where all its tested code seems to be scripts, those are its product.
    fn keep_shipped(&mut self, top: &Path, why_untested: impl Fn(&Path) -> Option<Why>) {
        let all = std::mem::take(&mut self.files);
        let language = |file: &Path| Language::of_source(file).map(|(language, _)| language);
        let why_not_shipped = |file: &PathBuf| {
            product::why_not_shipped(file, top, |folder| {
                all.iter().any(|it| it.starts_with(folder) && language(it) == language(file))
            })
        };
        let has_product = all.iter().any(|it| why_untested(it).or(why_not_shipped(it)).is_none());
        for file in &all {
            match why_not_shipped(file).filter(|_| has_product).or(why_untested(file)) {
                Some(why) => self.passed_over.push(PassedOver::new(file, None, why)),
                None => self.files.push(file.clone()),
            }
        }
    }
}

fn has_scripts(page: &Path) -> bool {
    let code = || {
        let text = fs::read_to_string(page).ok()?;
        Language::of_source(page)?.1.dialect.code_in(page, &text).ok()
    };
    code().is_some_and(|code| code.contains(char::is_alphabetic))
}
