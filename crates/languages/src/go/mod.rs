//! Go. Its code is mutated and its own tests are run, but it has no driver.

mod dialect;
mod go_test;
mod modules;
mod placer;
mod runtime;
mod scopes;

use sneakpath_emit::{Case, Spelling};

use self::modules::MANIFEST;
use crate::{FileKind, Language, Layout, OptionsTable, ToolCache};

const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go \
    goto if import interface map package range return select struct switch type var";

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
    target_forms: &[],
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
    options: OptionsTable::of::<go_test::Options>("go"),
    driver: None,
    placer: &placer::GoPlacer,
    frameworks: &[&go_test::GoTest],
    spelling: &Spelling {
        keywords: KEYWORDS,
        method_case: Case::Pascal,
        escape: |letter| format!("\\U{:08x}", u32::from(letter)),
        ..Spelling::USUAL
    },
    exporters: &[],
    class_printer: None,
};
