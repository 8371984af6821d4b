//! Rust.

mod caller;
mod cargo;
mod dialect;
mod driver;
mod export;
mod library;
mod pinned;
mod placer;
mod spelling;
mod stub;

use std::fs;
use std::path::Path;

use crate::{FileKind, Language, Layout, OptionsTable, ToolCache};

const MANIFEST: &str = "Cargo.toml";

pub(crate) static RUST: Language = Language {
    name: "Rust",
    key: "rust",
    aliases: &["rs"],
    file_kinds: &[FileKind {
        name: "Rust",
        extensions: &["rs"],
        is_in_pages: false,
        dialect: &dialect::RustDialect,
    }],
    target_forms: &["a Rust crate"],
    layout: Layout {
        project_markers: &[MANIFEST],
        manifest: Some(MANIFEST),
        build_scripts: &["build.rs"],
        tool_caches: &[
            ToolCache { variable: "CARGO_HOME", usually: ".cargo", inside: "registry" },
            ToolCache { variable: "CARGO_HOME", usually: ".cargo", inside: "git" },
        ],
        workspace_of,
        ..Layout::PLAIN
    },
    options: OptionsTable::of::<driver::Options>("rust"),
    driver: &driver::RustDriver,
    placer: &placer::RustPlacer,
    frameworks: &[&cargo::CargoTest],
    spelling: &spelling::SPELLING,
    exporters: &[export::CARGO_TEST],
    class_printer: &stub::RustStub,
    caller: &caller::RustCaller,
    pin_printer: pinned::printer,
};

/// A crate takes settings and its lock file from its workspace.
fn workspace_of(project: &Path) -> Option<&Path> {
    let is_workspace = |folder: &&Path| {
        let manifest = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
        manifest.lines().any(|line| line.trim_start().starts_with("[workspace"))
    };
    project.ancestors().filter(|_| project.join(MANIFEST).exists()).find(is_workspace)
}
