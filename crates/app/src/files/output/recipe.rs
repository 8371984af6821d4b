//! How a suite was made. It holds no path or time, so that the same input gives the same bytes.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sneakpath_engine::{Criterion, Operator, Settings};

use super::kind::Kind;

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
    /// Whether it took the place of a suite that was written or edited by hand.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    holds_own_tests: bool,
    /// Whether it is written as a [`Kind::RemadeSuite`].
    #[serde(skip)]
    is_remade: bool,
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

    /// Of tests from suites that were made to kill the mutants of these operators.
    pub fn selected(targets: &[Operator]) -> Self {
        Self {
            criteria: targets.iter().take(1).map(|_| Criterion::Mutants.to_string()).collect(),
            operators: targets.iter().map(Operator::to_string).collect(),
            ..Self::by("select")
        }
    }

    pub fn of_kind(self, kind: Kind<'_>) -> Self {
        let is_remade = kind == Kind::RemadeSuite;
        Self { holds_own_tests: kind == Kind::OwnSuite, is_remade, ..self }
    }

    pub fn kind(&self) -> Kind<'static> {
        if self.holds_own_tests {
            Kind::OwnSuite
        } else if self.is_remade {
            Kind::RemadeSuite
        } else if self.command == "select" || !self.criteria.is_empty() {
            Kind::Suite
        } else {
            Kind::SavedFailure
        }
    }

    /// The operators whose mutants the suite was made to kill, of those that this version knows.
    pub fn targets(&self) -> Vec<Operator> {
        Criterion::targets(&known(&self.criteria), &known(&self.operators))
    }
}

fn known<T: FromStr>(names: &[String]) -> Vec<T> {
    names.iter().filter_map(|name| name.parse().ok()).collect()
}
