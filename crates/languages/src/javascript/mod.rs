//! JavaScript and TypeScript.

mod caller;
mod dialect;
mod driver;
mod export;
mod frameworks;
mod html;
mod layout;
mod library;
mod package;
mod pinned;
mod placer;
mod spelling;
mod stub;

use crate::{FileKind, Language, OptionsTable};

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
    layout: layout::LAYOUT,
    options: OptionsTable::of::<driver::Options>("node"),
    driver: &driver::JavaScriptDriver,
    placer: &placer::JavaScriptPlacer,
    frameworks: frameworks::ALL,
    spelling: &spelling::SPELLING,
    exporters: &[export::NODE_TEST, export::PLAYWRIGHT],
    class_printer: &stub::JavaScriptStub,
    caller: &caller::JavaScriptCaller,
    pin_printer: pinned::printer,
};
