//! Which files are mutated, and which folder is copied with them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use sneakpath_run::mutate::{Framework, Mutants, SourceFile};
use sneakpath_run::{Language, Target, is_page};

use super::own_tests::{is_test, path_of};
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::subject::Subject;
use crate::{files, terminal};

const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 32 << 20;
/// What others wrote, wherever it is.
const LIBRARIES: &[&str] = &["node_modules", "__pycache__", "site-packages", "vendor"];
/// Build products and extras. Deeper down, these may be the names of packages.
const BESIDE_SOURCES: &[&str] =
    &["target", "build", "dist", "out", "coverage", "benches", "examples", "docs"];
const BUILD_SCRIPTS: &[&str] = &["setup.py", "build.rs", "noxfile.py", "module-info.java"];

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

fn language_of(file: &Path) -> Option<Language> {
    let language = Language::of(file).filter(|_| !file.ends_with("Cargo.toml"));
    language.or(is_page(file).then_some(Language::JavaScript))
}

/// The real paths, sorted. A file that is named is taken whatever it is called.
pub fn find(
    paths: &[PathBuf],
    subject: Option<&Subject>,
    frameworks: &[&Framework],
) -> Result<Vec<PathBuf>> {
    let page = match subject {
        Some(Subject::Program { target: Target::Page(file), folder }) => {
            Some(real(&folder.join(file))?)
        }
        _ => None,
    };
    let mut paths = paths.to_vec();
    if paths.is_empty() {
        let crates = frameworks.iter().filter(|it| matches!(it, Framework::Cargo(_)));
        paths.extend(subject.iter().flat_map(|subject| subject.files()));
        paths.extend(crates.filter_map(|it| path_of(it)).map(PathBuf::from));
        paths.retain(|path| Language::of(path).is_some());
        paths.extend(page.as_deref().map(|page| files::folder_of(page).into()));
    }
    if paths.is_empty() {
        return Err(Error::Input("name the files or folders to mutate: --mutate PATH".to_owned()));
    }
    let mut found = BTreeSet::new();
    for named in &paths {
        let mut path = real(named)?;
        if path.ends_with("Cargo.toml") {
            path.pop();
        }
        let mut own = Vec::new();
        if path.is_dir() {
            walk(&path, &mut own).map_err(|error| cannot_read(named, &error))?;
            own.retain(|file| !frameworks.iter().any(|it| path_of(it) == Some(file)));
            // Other HTML files may be templates or reports.
            own.retain(|file| !is_page(file) || Some(file) == page.as_ref());
        } else if language_of(&path).is_some() {
            own.push(path);
        }
        if own.is_empty() {
            return Err(Error::Input(format!(
                "there is nothing to mutate in {}: Sneakpath mutates Java, C, Python, JavaScript, \
                 TypeScript and Rust, and in a folder it leaves out tests and build products",
                named.display()
            )));
        }
        found.extend(own);
    }
    Ok(found.into_iter().collect())
}

fn walk(top: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let is_package = folder.join("__init__.py").exists() || folder.ends_with("src");
        let is_top = !is_package && (folder == top || folder.join("src").is_dir());
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let (path, kind) = (entry.path(), entry.file_type()?);
            let name = &*entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || is_test(name) {
                continue;
            } else if kind.is_dir() {
                let is_made =
                    ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|it| path.join(it).exists());
                let is_beside = is_top && BESIDE_SOURCES.contains(&name);
                if !is_made && !is_beside && !LIBRARIES.contains(&name) {
                    folders.push(path);
                }
            } else if kind.is_file() && language_of(&path).is_some() {
                let is_made = [".d.", ".min.", ".config."].iter().any(|it| name.contains(it));
                let is_script = !is_package && BUILD_SCRIPTS.contains(&name);
                if !is_made && !is_script {
                    found.push(path);
                }
            }
        }
        if found.len() > MOST_FILES {
            return Err(io::Error::other("it has more than 10,000 source files"));
        }
    }
    Ok(())
}

/// A file that was only found in a folder is passed over if it cannot be mutated, unless all are so.
/// Its syntax may be newer than the parser, and a real mistake fails the tests.
pub fn read_all(found: &[PathBuf], named: &[PathBuf], root: &Path) -> Result<Vec<SourceFile>> {
    let (mut sources, mut objections) = (Vec::new(), Vec::new());
    for file in found {
        let source = read(file, root)?;
        match Mutants::objection_to(&source) {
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
    objections.iter().for_each(|why| terminal::warn(&format!("{why}, so the file is not mutated")));
    Ok(sources)
}

/// Byte for byte, so that the copy differs only where it is mutated.
fn read(file: &Path, root: &Path) -> Result<SourceFile> {
    let path = file.strip_prefix(root).expect("the root holds every file");
    if file.metadata().is_ok_and(|about| about.len() > MOST_BYTES) {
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
    let language = language_of(file).expect("only source files are found");
    Ok(SourceFile { path: path.into(), language, text })
}

/// The folder to copy, and the one in it that tests run in.
pub fn root(
    files: &[PathBuf],
    config: &Config,
    subject: Option<&Subject>,
    frameworks: &[&Framework],
) -> Result<(PathBuf, PathBuf)> {
    let here = real(Path::new(""))?;
    let configured = config.path.as_deref().map(|path| real(files::folder_of(path))).transpose()?;
    let mut needed = files.to_vec();
    needed.extend(frameworks.iter().filter_map(|it| path_of(it)).map(PathBuf::from));
    let mut folder = configured.clone().unwrap_or(here.clone());
    let mut needs_folder =
        configured.is_some() || frameworks.iter().any(|it| matches!(it, Framework::Command(_)));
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
    let common = above.find(|it| !it.join("__init__.py").exists()).unwrap_or(Path::new("/"));
    let languages: Vec<_> = files.iter().filter_map(|file| language_of(file)).collect();
    let root = match &config.root {
        Some(root) => real(root)?,
        None => project_around(common, &here, &languages).into(),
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
fn project_around<'a>(common: &'a Path, here: &Path, languages: &[Language]) -> &'a Path {
    let markers = |language: &Language| match language {
        Language::Python => &["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini"][..],
        Language::Java => &["pom.xml", "build.gradle", "build.gradle.kts"],
        Language::JavaScript => &["package.json"],
        Language::C => &[],
        Language::Rust => &["Cargo.toml"],
    };
    let markers: BTreeSet<_> = languages.iter().flat_map(markers).collect();
    let is_start = |folder: &&Path| {
        let has = |name: &str| folder.join(name).exists();
        *folder == here || has(config::FILE_NAME) || markers.iter().any(|name| has(name))
    };
    let project =
        common.ancestors().filter(|it| it.parent().is_some()).find(is_start).unwrap_or(common);
    // A crate takes settings and its lock file from its workspace.
    let is_workspace = |folder: &&Path| {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
        manifest.lines().any(|line| line.trim_start().starts_with("[workspace"))
    };
    let is_crate = languages.contains(&Language::Rust) && project.join("Cargo.toml").exists();
    project.ancestors().filter(|_| is_crate).find(is_workspace).unwrap_or(project)
}
