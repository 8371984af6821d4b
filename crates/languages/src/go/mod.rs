//! Go.

mod caller;
mod dialect;
mod driver;
mod export;
mod go_test;
mod modules;
mod pinned;
mod placer;
mod runtime;
mod scopes;
mod stub;

use serde::Deserialize;
use sneakpath_connect::LanguageTable;
use sneakpath_emit::{Case, Spelling};
use sneakpath_process::Words;

use self::modules::MANIFEST;
use crate::{FileKind, Language, Layout, OptionsTable, ToolCache};

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go \
    goto if import interface map package range return select struct switch type var";

static SPELLING: Spelling = Spelling {
    keywords: KEYWORDS,
    method_case: Case::Pascal,
    null: "nil",
    escape: |letter| format!("\\U{:08x}", u32::from(letter)),
    ..Spelling::USUAL
};

/// The `[go]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    /// For `go test`.
    flags: Words,
    /// For the `go build` of the driver and of the caller.
    build_flags: Words,
    isolate: Option<bool>,
}

impl LanguageTable for Options {}

pub(crate) static GO: Language = Language {
    name: "Go",
    key: "go",
    aliases: &["golang"],
    file_kinds: &[FileKind {
        name: "Go",
        extensions: &["go"],
        is_in_pages: false,
        dialect: &dialect::GoDialect,
    }],
    target_forms: &["a Go module"],
    layout: Layout {
        project_markers: &[MANIFEST],
        manifest: Some(MANIFEST),
        tool_caches: &[
            ToolCache { variable: "GOCACHE", usually: ".cache/go-build", inside: "" },
            ToolCache::in_users_cache("go-build"),
            ToolCache { variable: "GOMODCACHE", usually: "go/pkg/mod", inside: "" },
            ToolCache { variable: "GOPATH", usually: "go", inside: "pkg" },
        ],
        is_test: |name| name == "testdata",
        workspace_of: modules::workspace_of,
        ..Layout::PLAIN
    },
    options: OptionsTable::of::<Options>("go"),
    driver: &driver::GoDriver,
    placer: &placer::GoPlacer,
    frameworks: &[&go_test::GoTest],
    spelling: &SPELLING,
    exporters: &[export::GO_TEST],
    class_printer: &stub::GoStub,
    caller: &caller::GoCaller,
    pin_printer: pinned::printer,
};

/// That which convention gives the package of a class.
fn package_name(class: &str) -> String {
    SPELLING.identifier(&class.to_lowercase().replace('_', ""), Case::Snake)
}
