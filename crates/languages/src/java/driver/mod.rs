//! Compiles the Java driver and the user's sources, and starts the JVM.

pub(super) mod expressions;
mod jdk;
mod library;
mod sources;
mod temporary;
mod threads;
mod tools;

use std::path::{Path, PathBuf};

use serde::Deserialize;
use sneakpath_connect::LanguageTable;
use sneakpath_connect::driver::{Abilities, Built, Driver, Job, Library};
use sneakpath_process::{BuildError, Words};

pub(crate) use self::jdk::start_test_jvm;
pub(crate) use self::sources::{Sources, package_of, root_of};
pub(crate) use self::temporary::{
    TOOL_OPTIONS, export_temporary, quoted_option, temporary_option, users_tool_options,
};
pub(crate) use self::threads::needs_agent;
pub(crate) use self::tools::{Tools, search_path};
use crate::launch::unpack;

/// Where mutation puts its runtime, below a source root.
pub(crate) const RUNTIME_FILE: &str = "sneakpath/runtime/Switches.java";

pub(super) const DRIVER: &[(&str, &str)] = &embedded!(
    "../embedded/driver",
    [
        "Agent.java",
        "Arguments.java",
        "AsyncCalls.java",
        "Call.java",
        "ClassFile.java",
        "Containers.java",
        "Expressions.java",
        "Fields.java",
        "Handles.java",
        "HarnessError.java",
        "JdkCalls.java",
        "Json.java",
        "Keywords.java",
        "Main.java",
        "Member.java",
        "Members.java",
        "MethodCode.java",
        "Mutation.java",
        "Program.java",
        "Results.java",
        "Rewriting.java",
        "Scalars.java",
        "Scheduler.java",
        "Session.java",
        "Shape.java",
        "Statics.java",
        "Strand.java",
        "Subject.java",
        "Surroundings.java",
        "SystemTime.java",
        "ThreadedScheduler.java",
        "Threads.java",
        "Types.java",
        "VirtualTime.java",
        "Waits.java",
        "Watchdog.java"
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

    /// Those of the jars on `class_path`, with spaces between them.
    pub(crate) fn jar_names(&self, folder: &Path) -> String {
        let mut sources = Sources::default();
        // A wrong entry is told when the code is built.
        let _ = sources.add_configured(folder, self);
        let names = sources.class_path.iter().filter_map(|it| it.file_name());
        names.map(|it| format!(" {}", it.display())).collect()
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
        let (mut sources, class) = match job.code.library() {
            Some(class) => (Sources::of_library(class, job.folder, options)?, class.into()),
            None => (
                Sources::around(&job.file, job.folder, options)?,
                job.file.file_stem().unwrap_or_default().to_string_lossy(),
            ),
        };
        if let Some(text) = expressions::source(job, &sources.package, &class) {
            let folder = unpack(job.builds, "java-expressions", &[(expressions::FILE, &text)])?;
            sources.files.push(folder.join(expressions::FILE));
        }
        // On a first run, both take a second or so.
        let (driver, classes) = std::thread::scope(|scope| {
            let driver = scope.spawn(|| tools.compile_own("java-driver", DRIVER, &[], &[]));
            let classes = tools.compile(&sources);
            (driver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), classes)
        });
        let (driver, classes) = (driver?, classes?);
        let (folders, jars) = sources.folders_and_jars(classes);
        let has_time = job.interface.has_time;
        let mut java = tools.java(&sources);
        // Only the agent reaches a library's reads of the clock.
        if (has_time && job.code.library().is_some()) || needs_agent(&folders, has_time) {
            java = java.args(tools.thread_options(&driver)?);
        }
        let invocation = (java.arg("-cp").arg(search_path([&driver].into_iter().chain(&jars))?))
            .args(["sneakpath.driver.Main", &sources.package, &*class])
            .args(folders);
        Ok(Built { invocation, binding: None })
    }

    fn abilities(&self) -> Abilities {
        Abilities::ALL
    }

    fn library(&self, text: &str, folder: &Path) -> Option<Library> {
        library::named(text, folder)
    }
}
