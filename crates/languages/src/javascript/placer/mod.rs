//! JavaScript and TypeScript.
//!
//! Woven code calls the global `$sneakpath`, and imports nothing. Where that is not there yet it
//! calls `$sneakpathLoad`, which `install` adds, and which is all that is particular to Node.

mod places;
mod unchecked;
mod weaver;

use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_connect::is_page;
use sneakpath_connect::mutant_switch::PAGE_RUNTIME;
use sneakpath_mutate::placer::{Instrumenter, Placer, Sizes};
use sneakpath_mutate::{Change, ProjectCopy, SourceFile};
use sneakpath_process::BuildError;

use self::unchecked::stop_type_checks;

/// The driver looks for it by this name.
const FOLDER: &str = ".sneakpath-runtime";
const HOST_FILE: &str = "node.cjs";
/// In that folder, the texts of the woven files as the user wrote them.
const UNWOVEN: &str = "unwoven";
const CORE: &str = include_str!("../embedded/runtime/core.cjs");
const HOST: &str = include_str!("../embedded/runtime/node.cjs");
const PAGE_HOST: &str = include_str!("../embedded/runtime/page.cjs");
const LOADER: &str = include_str!("../embedded/runtime/loader.js");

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
        copy.write(&folder.join(HOST_FILE), HOST)?;
        let sizes = json!({"probes": probes, "changes": changes});
        let facts = json!({"sizes": sizes, "control": copy.control().to_string_lossy()});
        copy.write(&folder.join("facts.json"), &facts.to_string())?;
        let page = folder.join("page.js");
        let start = format!("installInPage(globalThis, createRuntime, {sizes}, orders);");
        copy.write(&page, &[CORE, PAGE_HOST, &start].concat())?;
        copy.export(PAGE_RUNTIME, copy.root().join(page));

        // The path is absolute and no import, so a compiler or a bundler may move the file.
        let host = json!(runtime_in(copy.root()).to_string_lossy());
        let code = LOADER.lines().map(str::trim).filter(|line| !line.starts_with("//"));
        let loader = Vec::from_iter(code).join(" ").replace("\"HOST\"", &host.to_string());
        for SourceFile { path, text, .. } in files.iter().filter(|file| !is_page(&file.path)) {
            copy.write(path, &format!("{}\n;\n{loader}\n", copy.read(path)?))?;
            copy.write(&folder.join(UNWOVEN).join(path).with_added_extension("txt"), text)?;
        }
        stop_type_checks(copy, files)
    }
}

/// The runtime for Node, in a woven copy with this root.
pub(super) fn runtime_in(root: &Path) -> PathBuf {
    root.join(FOLDER).join(HOST_FILE)
}

/// Where the user's own text of a file is, which may be a woven one.
pub(super) fn unwoven(file: &Path) -> PathBuf {
    let kept = |root: &Path| {
        let inner = file.strip_prefix(root).ok()?.with_added_extension("txt");
        Some(root.join(FOLDER).join(UNWOVEN).join(inner)).filter(|kept| kept.is_file())
    };
    file.ancestors().skip(1).find_map(kept).unwrap_or_else(|| file.into())
}
