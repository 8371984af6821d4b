//! Which files are mutated, and which folder is copied with them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sneakpath_connect::{Target, is_page};
use sneakpath_engine::Progress;
use sneakpath_languages::{LANGUAGES, Language, Layout, source_file};
use sneakpath_mutate::{Framework, OwnSuite, SourceFile};

use super::own_tests::is_test;
use super::walk::own_files;
use crate::error::{Error, Result};
use crate::files;
use crate::project::config;
use crate::project::config::Config;
use crate::project::subject::Subject;

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 32 << 20;
/// Copies of what others wrote, wherever it is.
const VENDORED: &str = "vendor";
/// Build products and extras. Deeper down, these may be the names of packages.
const BESIDE_SOURCES: &[&str] =
    &["target", "build", "dist", "out", "coverage", "benches", "examples", "docs"];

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

/// The real paths, sorted. A file that is named is taken whatever it is called.
pub fn find(
    paths: &[PathBuf],
    project: &Path,
    subject: Option<&Subject>,
    own_suites: &[&OwnSuite],
) -> Result<Vec<PathBuf>> {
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
    let is_tested = |file: &PathBuf| {
        let frameworks = Language::of_source(file).map_or(&[][..], |it| it.0.frameworks);
        let is_used = |own: &&dyn Framework| parts.iter().any(|(it, _)| it.name() == own.name());
        parts.is_empty() || frameworks.iter().any(is_used)
    };
    let mut found = BTreeSet::new();
    for named in &paths {
        let mut path = real(named)?;
        if Layout::all().any(|layout| layout.is_manifest(&path)) {
            path.pop();
        }
        let mut own = Vec::new();
        if path.is_dir() {
            own = sources_in(&path, named)?;
            own.retain(|file| !parts.iter().any(|(_, tests)| tests == file));
            own.retain(|file| !is_whole_project || is_tested(file));
            // Other HTML files may be templates or reports.
            own.retain(|file| !is_page(file) || Some(file) == page.as_ref());
        } else if Language::of_source(&path).is_some() {
            own.push(path);
        }
        if own.is_empty() {
            return Err(Error::Input(format!(
                "there is nothing to mutate in {}: Sneakpath mutates {}, and in a folder it leaves \
                 out tests and build products",
                named.display(),
                kinds_of_source()
            )));
        }
        found.extend(own);
    }
    Ok(found.into_iter().collect())
}

/// `Python, Java and C`
fn kinds_of_source() -> String {
    let mut names = Vec::from_iter(LANGUAGES.iter().flat_map(|it| it.file_kinds).map(|it| it.name));
    names.dedup();
    let last = names.pop().unwrap_or_default();
    format!("{} and {last}", names.join(", "))
}

fn sources_in(folder: &Path, named: &Path) -> Result<Vec<PathBuf>> {
    let (top, mut found) = (folder.to_owned(), Vec::new());
    for file in own_files(folder, move |path| may_be_product_code(path, &top)) {
        let file = file.map_err(|error| cannot_read(named, &error))?;
        let own = Language::of_source(&file).filter(|it| !(it.0.layout.is_extra)(&file, folder));
        found.extend(own.map(|_| file));
        if found.len() > MAX_FILES {
            return Err(cannot_read(named, &"it has more than 10,000 source files"));
        }
    }
    Ok(found)
}

/// By the name of a file or folder below `top`, and by what stands beside it.
pub fn may_be_product_code(path: &Path, top: &Path) -> bool {
    let (folder, name) = (files::folder_of(path), path.file_name().unwrap_or_default());
    let name = &*name.to_string_lossy();
    let is_in_package = || Layout::is_package(folder) || folder.ends_with("src");
    if is_test(path) || path.is_symlink() {
        false
    } else if path.is_dir() {
        let is_at_top = || !is_in_package() && (folder == top || folder.join("src").is_dir());
        let is_vendored = name == VENDORED || Layout::all().any(|it| it.vendored.contains(&name));
        !(is_vendored || BESIDE_SOURCES.contains(&name) && is_at_top())
    } else {
        !Layout::all().any(|layout| {
            layout.made_name_parts.iter().any(|part| name.contains(part))
                || (layout.is_generated)(path)
                || layout.build_scripts.contains(&name) && !is_in_package()
        })
    }
}

/// A file that was only found in a folder is passed over if it cannot be mutated, unless all are so.
/// Its syntax may be newer than the parser, and a real mistake fails the tests.
pub fn read_all(
    found: &[PathBuf],
    named: &[PathBuf],
    root: &Path,
    progress: &dyn Progress,
) -> Result<Vec<SourceFile>> {
    let (mut sources, mut objections) = (Vec::new(), Vec::new());
    for file in found {
        let source = read(file, root)?;
        match source.parse().err().map(|why| why.to_string()) {
            None => sources.push(source),
            Some(why) if named.iter().any(|it| files::is_same(it, file)) => {
                return Err(Error::Input(why));
            }
            Some(why) => objections.push(why),
        }
    }
    if sources.is_empty() {
        return Err(Error::Input(objections.swap_remove(0)));
    }
    objections.iter().for_each(|why| progress.warn(&format!("{why}, so the file is not mutated")));
    Ok(sources)
}

/// Byte for byte, so that the copy differs only where it is mutated.
fn read(file: &Path, root: &Path) -> Result<SourceFile> {
    let path = file.strip_prefix(root).expect("the root holds every file");
    if file.metadata().is_ok_and(|about| about.len() > MAX_BYTES) {
        return Err(cannot_read(path, &"it is larger than 32 MiB"));
    }
    let bytes = fs::read(file).map_err(|error| cannot_read(path, &error))?;
    let text = String::from_utf8(bytes).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = before.split(|&byte| byte == b'\n').count();
        Error::Input(format!(
            "{}:{line}: only UTF-8 can be mutated, and this is not",
            path.display()
        ))
    })?;
    Ok(source_file(path.into(), text).expect("only source files are found"))
}

/// The folder to copy, and the one in it that tests run in.
pub fn root(
    files: &[PathBuf],
    config: &Config,
    subject: Option<&Subject>,
    own_suites: &[&OwnSuite],
) -> Result<(PathBuf, PathBuf)> {
    let here = real(Path::new(""))?;
    let configured = config.path.as_deref().map(|path| real(files::folder_of(path))).transpose()?;
    let mut needed = files.to_vec();
    needed.extend(own_suites.iter().flat_map(|it| it.parts()).map(|(_, path)| path.clone()));
    let mut folder = configured.clone().unwrap_or(here.clone());
    let mut needs_folder =
        configured.is_some() || own_suites.iter().any(|it| matches!(it, OwnSuite::Command(_)));
    if let Some(Subject::Program { target, folder: own }) = subject {
        folder = real(own)?;
        match target {
            Target::Code(code) => needed.push(real(&own.join(&code.file))?),
            Target::Page(file) => needed.push(real(&own.join(file))?),
            _ => needs_folder = true,
        }
    }
    needed.extend(needs_folder.then(|| configured.unwrap_or(folder.clone())));

    let holds_all = |above: &&Path| above.is_dir() && needed.iter().all(|it| it.starts_with(above));
    let mut above = files[0].ancestors().filter(holds_all);
    let common = above.find(|it| !Layout::is_package(it)).unwrap_or(Path::new("/"));
    let is_used = |it: &&&Language| {
        files.iter().any(|file| Language::of_source(file).is_some_and(|(own, _)| own == **it))
    };
    let layouts = Vec::from_iter(LANGUAGES.iter().filter(is_used).map(|it| &it.layout));
    let root = match &config.root {
        Some(root) => real(root)?,
        None => project_around(common, &here, &layouts).into(),
    };
    if let Some(outside) = needed.iter().find(|path| !path.starts_with(&root)) {
        let outside = outside.display();
        return Err(Error::Input(format!("{outside} is not in the `root` {}", root.display())));
    }
    if root.parent().is_none() {
        let why = "the code, its tests and the folder that they run in must share a folder, \
            which is copied; these share only /";
        return Err(Error::Input(why.to_owned()));
    }
    let folder = if folder.starts_with(&root) { folder } else { root.clone() };
    Ok((root, folder))
}

/// The nearest folder that a build tool would start from, or that the user is in.
fn project_around<'a>(common: &'a Path, here: &Path, layouts: &[&Layout]) -> &'a Path {
    let is_start = |folder: &&Path| {
        let mut markers =
            layouts.iter().flat_map(|it| it.project_markers).chain([&config::FILE_NAME]);
        *folder == here || markers.any(|name| folder.join(name).exists())
    };
    let project =
        common.ancestors().filter(|it| it.parent().is_some()).find(is_start).unwrap_or(common);
    layouts.iter().find_map(|layout| (layout.workspace_of)(project)).unwrap_or(project)
}
