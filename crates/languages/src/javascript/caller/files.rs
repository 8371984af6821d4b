//! Finds the files that may declare something about the code: all that it imports by a path, and
//! their `.d.ts`.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use serde_json::Value;
use sneakpath_connect::calls::Job;
use sneakpath_mutate::syntax::{Node, Source};

use crate::javascript::dialect::TYPESCRIPT_GRAMMAR;
use crate::javascript::driver::imports::{installed, package_of};
use crate::javascript::package::Package;
use crate::javascript::placer::unwoven;

/// Beyond the sources themselves.
const MAX_FILES: usize = 300;
const ENDINGS: [&str; 7] = ["", ".ts", ".js", ".d.ts", "/index.ts", "/index.js", "/index.d.ts"];

pub(super) struct File {
    pub path: PathBuf,
    pub source: Source,
}

impl File {
    pub fn is_typed(&self) -> bool {
        self.path.extension().is_some_and(|it| it.to_string_lossy().contains("ts"))
    }
}

/// The sources come first.
pub(super) fn reached_from(job: &Job<'_>) -> Vec<File> {
    let starts = job.sources.iter().flat_map(|code| match code.file() {
        Some(file) => with_published_types(file),
        None => library_files(code.library().unwrap_or_default(), job.folder),
    });
    let mut paths = IndexSet::<_>::from_iter(starts.filter_map(|it| it.canonicalize().ok()));
    let (mut files, most) = (Vec::new(), paths.len() + MAX_FILES);
    for next in 0..most {
        let Some(path) = paths.get_index(next).cloned() else { break };
        let Ok(source) = Source::read(&TYPESCRIPT_GRAMMAR, &unwoven(&path)) else { continue };
        let folder = path.parent().unwrap_or(&path);
        let imported = source.root().descendants().filter_map(imported_path);
        let imported = imported.filter_map(|it| resolved(&folder.join(it)));
        let further = imported.chain([declarations_of(&path)]);
        paths.extend(further.filter_map(|it| it.canonicalize().ok()));
        files.push(File { path, source });
    }
    files
}

fn imported_path(node: Node<'_>) -> Option<&str> {
    let literal = match node.kind() {
        "import_statement" | "export_statement" => node.field("source")?,
        "call_expression" if node.field_text("function") == "require" => {
            node.field("arguments")?.child("string")?
        }
        _ => return None,
    };
    Some(literal.text().trim_matches(['"', '\''])).filter(|it| it.starts_with('.'))
}

/// TypeScript may leave the ending out, or write `.js`.
fn resolved(path: &Path) -> Option<PathBuf> {
    let text = path.to_string_lossy();
    let typed = text.strip_suffix("js").map(|stem| PathBuf::from(format!("{stem}ts")));
    let whole = ENDINGS.map(|ending| PathBuf::from(format!("{text}{ending}")));
    let mut likely = typed.into_iter().chain(whole).chain([declarations_of(path)]);
    likely.find(|it| it.is_file() && it.extension().is_some_and(|ending| ending != "json"))
}

/// `a.d.mts` for `a.mjs`.
fn declarations_of(file: &Path) -> PathBuf {
    let ending = file.extension().unwrap_or_default().to_string_lossy();
    file.with_extension(format!("d.{}", ending.replace("js", "ts")))
}

/// A package in JavaScript may keep its types apart from its code.
fn with_published_types(file: &Path) -> Vec<PathBuf> {
    let is_untyped = file.extension().is_some_and(|it| it.to_string_lossy().ends_with("js"));
    let package = Package::around(file).next().filter(|_| is_untyped);
    [file.to_owned()].into_iter().chain(package.and_then(|it| published_types(&it))).collect()
}

fn published_types(package: &Package) -> Option<PathBuf> {
    let named = ["types", "typings"].into_iter().find_map(|key| package.manifest[key].as_str());
    resolved(&package.folder.join(named.unwrap_or("index.d.ts")))
}

fn library_files(specifier: &str, folder: &Path) -> Vec<PathBuf> {
    let name = package_of(specifier).unwrap_or(specifier);
    let Some(package) = installed(name, folder).and_then(|it| Package::at(&it)) else {
        return Vec::new();
    };
    let part = format!(".{}", &specifier[name.len()..]);
    let exports = &package.manifest["exports"];
    let main = package.manifest["main"].as_str().filter(|_| part == ".");
    let entry = entry_in(exports.get(&part).unwrap_or(exports)).or(main).unwrap_or(&part);
    let entry = resolved(&package.folder.join(entry));
    let apart = || {
        let name = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let community = || published_types(&Package::at(&installed(&name, folder)?)?);
        published_types(&package).or_else(community)
    };
    // Where there are types, the code is often minified, and its names would only mislead.
    let types = entry.as_deref().map(declarations_of).filter(|it| it.is_file()).or_else(apart);
    types.or(entry).into_iter().collect()
}

/// Of the conditions in a package's `exports`.
fn entry_in(target: &Value) -> Option<&str> {
    let conditions = ["types", "import", "node", "default", "require"];
    target.as_str().or_else(|| conditions.iter().find_map(|it| entry_in(target.get(it)?)))
}
