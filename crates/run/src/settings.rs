//! How to run a target.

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
    /// For a built-in driver, the member that stands for an input, an observer, a state or `wait`.
    pub methods: IndexMap<String, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            folder: ".".into(),
            greeting_deadline: Duration::from_secs(30),
            step_deadline: Duration::from_secs(10),
            python: "python3".into(),
            methods: IndexMap::new(),
        }
    }
}
