//! How a suite was made. It holds no path or time, so that the same input gives the same bytes.

use serde::{Deserialize, Serialize};
use sneakpath_engine::{Criterion, Operator, Settings};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recipe {
    command: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    criteria: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    operators: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    budget: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extra_states: Option<usize>,
}

impl Recipe {
    pub fn by(command: &str) -> Self {
        Self { command: command.to_owned(), ..Self::default() }
    }

    pub fn generated(
        command: &str,
        criteria: &[Criterion],
        settings: &Settings,
        budget: Option<usize>,
    ) -> Self {
        let is_complete = criteria.iter().any(|criterion| criterion.is_complete());
        let walks = criteria.contains(&Criterion::Random).then_some(settings.walks);
        Self {
            criteria: criteria.iter().map(Criterion::to_string).collect(),
            operators: settings.operators.iter().map(Operator::to_string).collect(),
            seed: Some(settings.seed),
            budget,
            tests: walks.map(|walks| walks.tests),
            length: walks.map(|walks| walks.length),
            extra_states: is_complete.then_some(settings.extra_states),
            ..Self::by(command)
        }
    }

    /// Those that this version knows.
    pub fn criteria(&self) -> Vec<Criterion> {
        self.criteria.iter().filter_map(|name| name.parse().ok()).collect()
    }

    pub fn operators(&self) -> Vec<Operator> {
        self.operators.iter().filter_map(|name| name.parse().ok()).collect()
    }
}
