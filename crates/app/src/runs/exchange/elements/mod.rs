//! The JSON of mutation-testing-elements, which Stryker writes and its viewers show.

mod read;
mod write;

use indexmap::IndexMap;
pub(super) use read::read;
use serde::{Deserialize, Serialize};
pub(super) use write::write;

use super::positions::Location;

/// A whole report. Each tool has a `Config` of its own.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document<Config> {
    schema_version: String,
    #[serde(skip_deserializing)]
    thresholds: Thresholds,
    #[serde(skip_deserializing)]
    framework: Tool,
    #[serde(default)]
    config: Config,
    files: IndexMap<String, File>,
    #[serde(default)]
    test_files: IndexMap<String, TestFile>,
}

/// The scores, in percent, at which a viewer changes its colour.
#[derive(Default, Serialize)]
struct Thresholds {
    high: u8,
    low: u8,
}

/// What made the report.
#[derive(Default, Serialize)]
struct Tool {
    name: &'static str,
    version: &'static str,
}

#[derive(Serialize, Deserialize)]
struct File {
    #[serde(default)]
    language: String,
    #[serde(default)]
    source: String,
    mutants: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    id: String,
    mutator_name: String,
    location: Location,
    status: Fate,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replacement: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    /// It acts as the code loads, so any test may see it.
    #[serde(rename = "static", skip_serializing)]
    is_static: Option<bool>,
    covered_by: Option<Vec<String>>,
    killed_by: Option<Vec<String>>,
    tests_completed: Option<usize>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Fate {
    Killed,
    Survived,
    NoCoverage,
    CompileError,
    RuntimeError,
    Timeout,
    Ignored,
    Pending,
}

#[derive(Default, Serialize, Deserialize)]
struct TestFile {
    tests: Vec<TestEntry>,
}

#[derive(Serialize, Deserialize)]
struct TestEntry {
    id: String,
    name: String,
}
