//! How to run a target, and what the model asks of it.

use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;

#[derive(Clone, Debug)]
pub struct Settings {
    /// The child's working folder, and the start of the target's relative paths.
    pub folder: PathBuf,
    /// The time from the start of a child to its greeting.
    pub greeting_deadline: Duration,
    /// The time for one step or one reset.
    pub step_deadline: Duration,
    /// The Python interpreter: a name on `PATH`, or a path.
    pub python: PathBuf,
    /// For a built-in driver, the method of each input whose name differs.
    pub methods: IndexMap<String, String>,
    /// Whether a built-in driver reports the object's `state`.
    pub observe_state: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            folder: ".".into(),
            greeting_deadline: Duration::from_secs(30),
            step_deadline: Duration::from_secs(10),
            python: "python3".into(),
            methods: IndexMap::new(),
            observe_state: false,
        }
    }
}

/// An input of the model. A built-in driver checks that a method takes it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct InputSignature {
    pub name: String,
    pub arity: usize,
}
