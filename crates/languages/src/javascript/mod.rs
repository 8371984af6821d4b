//! JavaScript and TypeScript.

mod dialect;
mod driver;
mod export;
mod html;
mod placer;
mod spelling;
mod stub;

use crate::{FileKind, Language, Layout, OptionsTable, ToolCache};

pub(crate) static JAVASCRIPT: Language = Language {
    name: "JavaScript",
    key: "javascript",
    aliases: &["js", "node"],
    file_kinds: &[
        FileKind {
            name: "JavaScript",
            extensions: &["mjs", "js", "cjs", "jsx"],
            is_in_pages: true,
            dialect: &dialect::ScriptDialect::JavaScript,
        },
        FileKind {
            name: "TypeScript",
            extensions: &["ts", "mts", "cts"],
            is_in_pages: false,
            dialect: &dialect::ScriptDialect::TypeScript,
        },
        FileKind {
            name: "TypeScript",
            extensions: &["tsx"],
            is_in_pages: false,
            dialect: &dialect::ScriptDialect::Tsx,
        },
    ],
    target_forms: &["FILE.mjs:Class", "FILE.ts:Class"],
    layout: Layout {
        project_markers: &["package.json"],
        made_name_parts: &[".d.", ".min.", ".config."],
        installed: &["node_modules"],
        inherits_installed: true,
        // The packages of a workspace are links.
        pointers: &["*", "@*/*", ".bin/*"],
        library_caches: &[".cache", ".tmp", ".vite", ".vite-temp", ".vitest"],
        tool_caches: &[ToolCache { variable: "npm_config_cache", usually: ".npm", inside: "" }],
        is_test: |name| name.split('.').next() == Some("__tests__"),
        ..Layout::PLAIN
    },
    options: OptionsTable::of::<driver::Options>("node"),
    driver: Some(&driver::JavaScriptDriver),
    placer: &placer::JavaScriptPlacer,
    frameworks: &[],
    spelling: &spelling::SPELLING,
    exporters: &[export::NODE_TEST, export::PLAYWRIGHT],
    class_printer: Some(&stub::JavaScriptStub),
};
