//! All that one run of `test` found, as plain data.

use serde::{Deserialize, Serialize};

use super::record::Text;
use super::setup::Setup;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestRecord {
    pub setup: Setup,
    pub model: Vec<Text>,
    pub tests: Vec<Verdict>,
    /// One for each cause.
    pub failures: Vec<Trace>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub name: String,
    /// As in a [`super::record::Test`].
    pub steps: Vec<String>,
    pub passed: bool,
}

/// A shrunk failure, in the words that the terminal shows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    pub headline: String,
    pub place: String,
    pub history: String,
    /// The last of them fails.
    pub steps: Vec<TraceStep>,
    pub expected: String,
    pub got: String,
    pub because: Option<String>,
    pub replay: Option<String>,
    /// How many tests led to it.
    pub tests: usize,
    /// A PNG of the implementation as it failed, in base 64.
    pub screenshot: Option<String>,
    /// The lines that a page should show and does not, and those that it should not.
    pub missing: Vec<String>,
    pub extra: Vec<String>,
}

/// A step, with the model's state after it and the model's response to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TraceStep {
    pub call: String,
    pub state: String,
    pub response: String,
}
