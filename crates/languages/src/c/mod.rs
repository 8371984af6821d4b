//! C.

mod caller;
mod ctest;
mod dialect;
mod driver;
mod export;
mod extras;
mod library;
mod make;
mod pinned;
mod placer;
mod spelling;
mod stub;

use crate::{FileKind, Language, Layout, OptionsTable, ToolCache};

pub(crate) static C: Language = Language {
    name: "C",
    key: "c",
    aliases: &[],
    file_kinds: &[FileKind {
        name: "C",
        extensions: &["c", "h"],
        is_in_pages: false,
        dialect: &dialect::CDialect,
    }],
    target_forms: &["FILE.c:prefix"],
    layout: Layout {
        is_extra: extras::is_extra,
        tool_caches: &[ToolCache::in_users_cache("ccache")],
        ..Layout::PLAIN
    },
    options: OptionsTable::of::<driver::Options>("c"),
    driver: &driver::CDriver,
    placer: &placer::CPlacer,
    frameworks: &[&ctest::CTest, &make::Make],
    spelling: &spelling::SPELLING,
    exporters: &[export::PROGRAM],
    class_printer: &stub::CStub,
    caller: &caller::CCaller,
    pin_printer: pinned::printer,
};
