//! Python.

mod caller;
mod codegen;
mod dialect;
mod driver;
mod export;
mod imports;
mod library;
mod placer;
mod printer;
mod pytest;
mod spelling;

use crate::{FileKind, Language, Layout, OptionsTable, ToolCache};

pub(crate) static PYTHON: Language = Language {
    name: "Python",
    key: "python",
    aliases: &["py"],
    file_kinds: &[FileKind {
        name: "Python",
        extensions: &["py"],
        is_in_pages: false,
        dialect: &dialect::PythonDialect,
    }],
    target_forms: &["FILE.py:Class"],
    layout: Layout {
        project_markers: &["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini"],
        package_marker: Some("__init__.py"),
        build_scripts: &["setup.py", "noxfile.py"],
        vendored: &["site-packages"],
        installed_markers: &["pyvenv.cfg"],
        // Scripts name their interpreter, and an editable install names its sources.
        pointers: &[
            "bin/*",
            "lib/*/site-packages/*.{pth,egg-link}",
            "lib/*/site-packages/__editable__*",
        ],
        caches: &["__pycache__", ".mypy_cache", ".nox", ".pytest_cache", ".ruff_cache", ".tox"],
        compiled: &["__pycache__"],
        tool_caches: &[ToolCache::in_users_cache("pip"), ToolCache::in_users_cache("uv")],
        is_test: |name| matches!(name, "conftest" | "conftest.py"),
        ..Layout::PLAIN
    },
    options: OptionsTable::of::<driver::Options>("python"),
    driver: &driver::PythonDriver,
    placer: &placer::PythonPlacer,
    frameworks: &[&pytest::Pytest],
    spelling: &spelling::SPELLING,
    exporters: &[export::PYTEST],
    class_printer: &codegen::PythonClass,
    caller: &caller::PythonCaller,
    pin_printer: printer::new,
};
