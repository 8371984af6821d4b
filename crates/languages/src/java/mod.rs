//! Java.

mod caller;
mod codegen;
mod dialect;
mod driver;
mod export;
mod junit;
mod library;
mod pinned;
mod placer;
mod spelling;

use crate::{FileKind, Language, Layout, OptionsTable, ToolCache};

pub(crate) static JAVA: Language = Language {
    name: "Java",
    key: "java",
    aliases: &[],
    file_kinds: &[FileKind {
        name: "Java",
        extensions: &["java"],
        is_in_pages: false,
        dialect: &dialect::JavaDialect,
    }],
    target_forms: &["Class.java"],
    layout: Layout {
        project_markers: &[
            "pom.xml",
            "build.gradle",
            "build.gradle.kts",
            "settings.gradle",
            "settings.gradle.kts",
        ],
        build_scripts: &["module-info.java"],
        caches: &[".gradle"],
        tool_caches: &[
            ToolCache { variable: "MAVEN_USER_HOME", usually: ".m2", inside: "repository" },
            ToolCache { variable: "MAVEN_USER_HOME", usually: ".m2", inside: "wrapper" },
            ToolCache { variable: "GRADLE_USER_HOME", usually: ".gradle", inside: "" },
        ],
        is_test,
        workspace_of: junit::workspace_of,
        ..Layout::PLAIN
    },
    options: OptionsTable::of::<driver::Options>("java"),
    driver: &driver::JavaDriver,
    placer: &placer::JavaPlacer,
    frameworks: &[&junit::Junit],
    spelling: &spelling::SPELLING,
    exporters: &[export::JUNIT],
    class_printer: &codegen::JavaClass,
    caller: &caller::JavaCaller,
    pin_printer: pinned::printer,
};

/// By the names that Maven looks for.
fn is_test(name: &str) -> bool {
    name.strip_suffix(".java").is_some_and(|class| {
        ["Test", "Tests", "TestCase"].iter().any(|end| class.ends_with(end))
            || class.strip_prefix("Test").is_some_and(|rest| rest.starts_with(char::is_uppercase))
    })
}
