//! Tests, which are identified by their content.

use sneakpath_model::{Model, Stimulus};

/// Concrete inputs from the initial configuration. The model supplies what to expect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Test {
    pub name: Option<String>,
    pub steps: Vec<Stimulus>,
}

impl Test {
    pub fn new(steps: Vec<Stimulus>) -> Self {
        Self { name: None, steps }
    }

    /// Sixteen hex digits that depend only on the names and values sent.
    pub fn id(&self, model: &Model) -> String {
        let mut hasher = blake3::Hasher::new();
        for step in &self.steps {
            let text = model.call(step).to_string();
            hasher.update(&(text.len() as u64).to_le_bytes()).update(text.as_bytes());
        }
        hasher.finalize().to_hex()[..16].to_owned()
    }
}

/// What a suite costs to run, resets aside.
pub fn count_steps(tests: &[Test]) -> usize {
    tests.iter().map(|test| test.steps.len()).sum()
}
