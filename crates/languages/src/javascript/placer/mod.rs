//! JavaScript and TypeScript.
//!
//! Woven code calls the global `$sneakpath`, and imports nothing. Where that is not there yet it
//! calls `$sneakpathLoad`, which `install` adds, and which is all that is particular to Node.

mod places;
mod weaver;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_connect::is_page;
use sneakpath_connect::mutant_switch::PAGE_RUNTIME;
use sneakpath_mutate::placer::{Instrumenter, Placer, Sizes};
use sneakpath_mutate::{Change, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

use super::JAVASCRIPT;

/// The driver looks for it by this name.
const FOLDER: &str = ".sneakpath-runtime";
const CORE: &str = include_str!("../embedded/runtime/core.cjs");
const HOST: &str = include_str!("../embedded/runtime/node.cjs");
const PAGE_HOST: &str = include_str!("../embedded/runtime/page.cjs");

#[derive(Debug)]
pub(super) struct JavaScriptPlacer;

impl Placer for JavaScriptPlacer {
    fn place(
        &self,
        file: &SourceFile,
        changes: &[(usize, &Change)],
        instrumenter: &mut Instrumenter,
    ) -> Result<(), BuildError> {
        weaver::weave(file, file.parse()?.root(), changes, instrumenter);
        Ok(())
    }

    fn install(
        &self,
        copy: &ProjectCopy,
        files: &[&SourceFile],
        Sizes { probes, changes }: Sizes,
    ) -> Result<(), BuildError> {
        let folder = Path::new(FOLDER);
        copy.write(&folder.join("core.cjs"), CORE)?;
        copy.write(&folder.join("node.cjs"), HOST)?;
        let sizes = json!({"probes": probes, "changes": changes});
        copy.write(&folder.join("sizes.json"), &sizes.to_string())?;
        let page = folder.join("page.js");
        let start = format!("installInPage(globalThis, createRuntime, {sizes}, orders);");
        copy.write(&page, &[CORE, PAGE_HOST, &start].concat())?;
        copy.export(PAGE_RUNTIME, copy.root().join(page));

        // The path is absolute and no import, so a compiler or a bundler may move the file.
        let host = json!(copy.root().join(folder).join("node.cjs").to_string_lossy());
        let loader = format!(
            "\n;\nfunction $sneakpathLoad() {{ (process.getBuiltinModule?.(\"module\") ?? \
             require(\"module\")).createRequire({host})({host}); }}\n"
        );
        for SourceFile { path, text, .. } in files.iter().filter(|file| !is_page(&file.path)) {
            copy.write(path, &(copy.read(path)? + &loader))?;
            // The driver reads declared types from the text.
            copy.write(&path.with_added_extension("unwoven"), text)?;
        }
        stop_type_checks(copy, files)
    }
}

/// Switches lose narrowing and literal types, also in what a file exports. So the files that import
/// it go unchecked too.
fn stop_type_checks(copy: &ProjectCopy, files: &[&SourceFile]) -> Result<(), BuildError> {
    let (mut folders, mut code, mut has_types) = (vec![PathBuf::new()], Vec::new(), false);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(copy.root().join(&folder)).into_iter().flatten().flatten() {
            let (path, name) = (folder.join(entry.file_name()), entry.file_name());
            let name = name.to_string_lossy();
            has_types |= name.starts_with("tsconfig") || name == "jsconfig.json";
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
        let is_typed = path.to_string_lossy().trim_end_matches('x').ends_with("ts");
        let is_woven = files.iter().any(|file| file.path == path);
        if (is_typed || is_woven || has_types)
            && let Ok(text) = copy.read(&path)
        {
            copy.write(&path, &unchecked(&text))?;
        }
    }
    Ok(())
}

fn unchecked(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let after_shebang = text.find('\n').map_or(text.len(), |end| end + 1);
    let (first, rest) = text.split_at(if text.starts_with("#!") { after_shebang } else { 0 });
    // Of the two comments, the later one holds.
    format!("{first}// @ts-nocheck\n{}", rest.replace("// @ts-check", "//"))
}
