//! Compiles the Java driver and the user's sources, and starts the JVM.

mod jdk;
mod sources;
mod temporary;
mod tools;

use std::path::PathBuf;

use serde::Deserialize;
use sneakpath_connect::LanguageTable;
use sneakpath_connect::driver::{Built, Driver, Job};
use sneakpath_process::{BuildError, Words};

pub(crate) use self::jdk::start_test_jvm;
pub(crate) use self::sources::{Sources, package_of, root_of};
pub(crate) use self::temporary::{
    TOOL_OPTIONS, export_temporary, quoted_option, temporary_option, users_tool_options,
};
pub(crate) use self::tools::{Tools, search_path};

/// Where mutation puts its runtime, below a source root.
pub(crate) const RUNTIME_FILE: &str = "sneakpath/runtime/Switches.java";

const DRIVER: &[(&str, &str)] = &embedded!(
    "../embedded/driver",
    [
        "Arguments.java",
        "Call.java",
        "HarnessError.java",
        "Json.java",
        "Main.java",
        "Member.java",
        "Members.java",
        "Mutation.java",
        "Program.java",
        "Results.java",
        "Session.java",
        "Statics.java",
        "Subject.java",
        "Surroundings.java",
        "SystemTime.java",
        "TimeCalls.java",
        "Types.java",
        "VirtualTime.java"
    ]
);

/// The `[java]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    class_path: Words,
    source_path: Words,
    home: Option<PathBuf>,
    options: Words,
    compiler_options: Words,
    pub(crate) build_tool: Option<BuildToolName>,
}

/// What runs the user's own tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BuildToolName {
    Maven,
    Gradle,
    None,
}

impl Options {
    pub(crate) fn has_class_path(&self) -> bool {
        !self.class_path.0.is_empty()
    }

    pub(crate) fn refuses_warnings(&self) -> bool {
        self.compiler_options.0.iter().any(|flag| flag == "-Werror")
    }
}

impl LanguageTable for Options {
    fn inputs(&self) -> Vec<PathBuf> {
        let entries = self.class_path.0.iter().chain(&self.source_path.0);
        entries.map(|entry| entry.trim_end_matches('*').into()).collect()
    }
}

#[derive(Debug)]
pub(super) struct JavaDriver;

impl Driver for JavaDriver {
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError> {
        let options = &job.settings.languages.get::<Options>();
        let tools = Tools::find(job.folder, options, job.builds)?;
        let sources = Sources::around(&job.file, job.folder, options)?;
        // On a first run, both take a second or so.
        let (driver, classes) = std::thread::scope(|scope| {
            let driver = scope.spawn(|| tools.compile_own("java-driver", DRIVER, &[], &[]));
            let classes = tools.compile(&sources);
            (driver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), classes)
        });
        let (driver, classes) = (driver?, classes?);
        // The driver loads classes in folders itself, so that it can load them afresh.
        let (folders, jars): (Vec<_>, Vec<_>) =
            sources.class_path.iter().partition(|entry| entry.is_dir());
        let invocation = tools
            .java(&sources)
            .arg("-cp")
            .arg(search_path([&driver].into_iter().chain(jars))?)
            .args(["sneakpath.driver.Main", &sources.package])
            .arg(job.file.file_stem().unwrap_or_default())
            .arg(classes)
            .args(folders);
        Ok(Built { invocation, binding: None })
    }
}
