//! The files of tests, and the classes that they declare.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_process::BuildError;
use walkdir::{DirEntry, WalkDir};

use crate::java::driver::package_of;
use crate::source_file;

/// Tests of Java code may be written in any of these.
const JVM_LANGUAGES: [&str; 3] = ["java", "kt", "groovy"];

/// The file itself, or the source files in the folder.
pub(super) fn below(tests: &Path) -> Vec<PathBuf> {
    let is_shown = |entry: &DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0 || !name.as_encoded_bytes().starts_with(b".") && name != "node_modules"
    };
    let walk = WalkDir::new(tests).sort_by_file_name().into_iter().filter_entry(is_shown);
    let is_source = |path: &PathBuf| {
        // As `module-info.java`, which declares no class.
        let is_class = path.file_stem().is_some_and(|it| !it.as_encoded_bytes().contains(&b'-'));
        is_class && path.extension().is_some_and(|own| JVM_LANGUAGES.iter().any(|it| own == *it))
    };
    walk.flatten().map(DirEntry::into_path).filter(is_source).collect()
}

pub(crate) fn in_java(tests: &Path) -> Vec<PathBuf> {
    let mut files = below(tests);
    files.retain(|file| file.extension().is_some_and(|it| it == "java"));
    files
}

/// By its name, or by that of a folder between it and the project.
pub(super) fn is_test(file: &Path, project: &Path) -> bool {
    let mut names =
        file.strip_prefix(project).unwrap_or(file).iter().map(|it| it.to_string_lossy());
    names.any(|name| name == "test" || name == "tests" || crate::java::is_test(&name))
}

/// The full names of the top-level classes, of which a file may have several.
pub(super) fn classes_in(files: &[PathBuf]) -> Result<Vec<String>, BuildError> {
    let mut classes = Vec::new();
    for file in files {
        let bytes = fs::read(file).map_err(BuildError::file("read", file))?;
        classes.extend(types_in(file, &bytes, &["class", "record"]));
    }
    Ok(classes)
}

/// The full names of a file's top-level types that are declared with one of these words.
pub(crate) fn types_in(file: &Path, bytes: &[u8], words: &[&str]) -> Vec<String> {
    let source = source_file(file.into(), String::from_utf8_lossy(bytes).into_owned());
    let names = match source.as_ref().and_then(|source| source.parse().ok()) {
        Some(tree) => (tree.root().children().into_iter())
            .filter(|it| {
                it.kind().strip_suffix("_declaration").is_some_and(|it| words.contains(&it))
            })
            .map(|node| node.field_text("name").to_owned())
            .collect(),
        None => vec![file.file_stem().unwrap_or_default().display().to_string()],
    };
    let package = package_of(bytes);
    let in_full = |name| format!("{package}.{name}").trim_start_matches('.').to_owned();
    names.into_iter().map(in_full).collect()
}
