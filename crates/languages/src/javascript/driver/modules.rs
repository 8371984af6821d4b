//! Finds the user's modules, which are a file and all that it imports by a path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use sneakpath_mutate::syntax::{Node, Source};

use super::declarations::{Declaration, declarations_in};
use crate::javascript::JAVASCRIPT;
use crate::javascript::dialect::TYPESCRIPT_GRAMMAR;

/// What an import may leave out, as in program.mjs.
const ENDINGS: [&str; 5] = ["", ".ts", ".js", "/index.ts", "/index.js"];

/// What each module declares, by its real path. It may hold files that the driver never loads.
pub(super) fn declarations_from(file: &Path) -> BTreeMap<String, Vec<Declaration>> {
    let mut modules = BTreeMap::new();
    let mut waiting = vec![file.to_owned()];
    while let Some(file) = waiting.pop() {
        let Ok(file) = file.canonicalize() else { continue };
        let name = file.to_string_lossy().into_owned();
        if modules.contains_key(&name) {
            continue;
        }
        // Node says best what is wrong with a file that cannot be read.
        let Some(source) = as_written(&file) else { continue };
        for specifier in source.root().descendants().filter_map(imported) {
            waiting.extend(files_meant(specifier, &file));
        }
        modules.insert(name, declarations_in(source.root()));
    }
    modules
}

/// Mutation keeps the user's text beside a file that it changes. The grammar of TypeScript reads
/// JavaScript too.
fn as_written(file: &Path) -> Option<Source> {
    let read = |file: &Path| Source::read(&TYPESCRIPT_GRAMMAR, file).ok();
    read(&file.with_added_extension("unwoven")).or_else(|| read(file))
}

/// The text in quotes of an `import`, an `export … from` or a `require`.
fn imported(node: Node<'_>) -> Option<&str> {
    let quoted = match node.kind() {
        "import_statement" | "import_require_clause" | "export_statement" => {
            node.field("source")?
        }
        "call_expression" if matches!(node.field_text("function"), "import" | "require") => {
            *node.field("arguments")?.children().first()?
        }
        _ => return None,
    };
    Some(quoted.child("string_fragment")?.text())
}

/// All that a specifier could mean, so that the choice among them is the driver's alone.
fn files_meant(specifier: &str, importer: &Path) -> Vec<PathBuf> {
    if !specifier.starts_with(['.', '/']) || specifier.contains("node_modules") {
        return Vec::new();
    }
    let typed = specifier.strip_suffix("js").map(|stem| format!("{stem}ts"));
    let names = ENDINGS.iter().map(|ending| format!("{specifier}{ending}")).chain(typed);
    let files = names.map(|name| importer.with_file_name(name));
    files.filter(|file| JAVASCRIPT.kind_of(file).is_some() && file.is_file()).collect()
}
