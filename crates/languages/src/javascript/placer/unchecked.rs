//! Turns type checks off in a woven copy.
//!
//! Switches lose narrowing and literal types, also in what a file exports. So the files that import
//! a woven one go unchecked too.

use std::fs;
use std::path::PathBuf;

use sneakpath_mutate::{ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

use crate::javascript::JAVASCRIPT;

const OPT_IN: &str = "// @ts-check";
const TYPED: &[&str] = &["ts", "mts", "cts", "tsx"];
/// Tests may compare the texts in these folders.
const DATA: &[&str] = &["fixtures", "__fixtures__", "__snapshots__"];

pub(super) fn stop_type_checks(
    copy: &ProjectCopy,
    files: &[&SourceFile],
) -> Result<(), BuildError> {
    let (mut folders, mut code, mut checks_scripts) = (vec![PathBuf::new()], Vec::new(), false);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(copy.root().join(&folder)).into_iter().flatten().flatten() {
            let (path, name) = (folder.join(entry.file_name()), entry.file_name());
            let name = name.to_string_lossy();
            checks_scripts |= (name.starts_with("tsconfig") || name == "jsconfig.json")
                && copy.read(&path).is_ok_and(|text| text.contains("checkJs"));
            match entry.file_type() {
                Ok(kind) if kind.is_dir() && !name.starts_with('.') => folders.push(path),
                Ok(kind) if kind.is_file() && JAVASCRIPT.kind_of(&path).is_some() => {
                    code.push(path);
                }
                _ => {}
            }
        }
    }
    for path in code {
        let is_typed = TYPED.iter().any(|it| path.extension().is_some_and(|own| own == *it));
        let is_woven = files.iter().any(|file| file.path == path);
        let is_data = path.iter().any(|part| DATA.iter().any(|it| part == *it));
        if let Ok(text) = copy.read(&path)
            && (is_woven || !is_data && (is_typed || checks_scripts || text.contains(OPT_IN)))
        {
            copy.write(&path, &unchecked(&text))?;
        }
    }
    Ok(())
}

fn unchecked(text: &str) -> String {
    // Of the two comments, the later one holds.
    let text = text.trim_start_matches('\u{feff}').replace(OPT_IN, "//");
    let after = |end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    let place = match text.trim_start() {
        _ if text.starts_with("#!") => after("\n"),
        // Jest reads a file's options from its first comment only.
        start if start.starts_with("/*") => after("*/"),
        _ => 0,
    };
    let (first, rest) = text.split_at(place);
    format!("{first}// @ts-nocheck\n{rest}")
}
