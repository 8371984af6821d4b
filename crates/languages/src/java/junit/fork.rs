//! One JVM of tests, as a build tool starts it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Fork {
    pub jvm: Jvm,
    /// In the order in which they run.
    pub classes: Vec<String>,
    /// Whether a build tool has found tests in each class.
    pub are_chosen: bool,
    /// Whether the build passes if a test ends the JVM with status 0, as Gradle's does.
    pub may_exit: bool,
    /// The test methods that pass the build's filters, or none for all.
    pub methods: Vec<String>,
    /// Of the JUnit Platform, or none for all.
    pub engines: Vec<String>,
    /// Of the JUnit Platform, each as `name=text`.
    pub parameters: Vec<String>,
}

/// Forks that agree on this can take turns in one process.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Jvm {
    pub java: PathBuf,
    pub folder: PathBuf,
    pub options: Vec<String>,
    pub class_path: Vec<PathBuf>,
    /// Those that differ from ours. One with no value is removed.
    pub variables: Vec<(String, Option<String>)>,
    /// Those that are set once the JVM runs, each as `name=text`.
    pub properties: Vec<String>,
    /// If not, JUnit 4 runs the tests by itself.
    pub has_platform: bool,
    /// Whether the platform runs the engine of JUnit 5 and 6.
    pub has_jupiter: bool,
    /// Whether one of its tests takes seconds.
    pub has_long_test: bool,
}

impl Jvm {
    /// An agent sees each class once in a JVM, and keeps its own state.
    pub fn has_agent(&self) -> bool {
        self.options.iter().any(|it| it.starts_with("-javaagent") || it.starts_with("-agent"))
    }
}
