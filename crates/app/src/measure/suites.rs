//! The suites that stand side by side, and where each comes from.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use sneakpath_engine::{
    Criterion, Operator, Progress, Settings, StateSpace, Test, count_steps, generate,
};
use sneakpath_explorer::CoveringTest;
use sneakpath_model::Model;
use sneakpath_mutate::OwnSuite;

use super::code_mutation::{self, Audited};
use crate::error::{Error, Result};
use crate::project::config::Config;
use crate::project::suite_file;
use crate::runs::record;

pub enum Origin {
    File(PathBuf),
    Criteria(Vec<Criterion>),
    /// The user's own tests, and their name.
    Own(OwnSuite, String),
}

#[derive(Clone, Default)]
pub struct Entry {
    pub name: String,
    /// For the user's own tests, what their calls are to the model.
    pub tests: Vec<Test>,
    /// The scored operators whose mutants it was made to kill.
    pub circular: Vec<Operator>,
    pub own_suite: Option<OwnSuite>,
    /// In place of `tests`, in a suite that covers the code and knows no model.
    pub covering: Vec<CoveringTest>,
    /// With an own suite: for each of `tests`, the record's test that made those calls.
    pub owners: Vec<usize>,
    /// With an own suite, once it has run.
    pub audited: Option<Audited>,
}

impl Origin {
    pub fn of_path(path: &Path) -> Result<Self> {
        Ok(match code_mutation::own_suite_at(path)? {
            Some(own_suite) => Self::Own(own_suite, path.display().to_string()),
            None => Self::File(path.into()),
        })
    }

    /// The tests that a project's own files tell of.
    pub fn of_project(folder: &Path) -> Result<Self> {
        let own_suite = code_mutation::own_suite_in(folder)?;
        let names = IndexSet::<_>::from_iter(own_suite.parts().iter().map(|(it, _)| it.name()));
        Ok(Self::Own(own_suite, Vec::from_iter(names).join(", ")))
    }

    pub fn of_command(words: &[String]) -> Self {
        Self::Own(OwnSuite::Command(words.to_vec()), words.join(" "))
    }

    pub fn own_suite(&self) -> Option<&OwnSuite> {
        if let Self::Own(own_suite, _) = self { Some(own_suite) } else { None }
    }

    pub fn file(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }

    pub fn criteria(&self) -> &[Criterion] {
        if let Self::Criteria(criteria) = self { criteria } else { &[] }
    }

    /// Only the user's own tests can do without a `space`.
    pub fn entry(
        &self,
        space: Option<&StateSpace<'_>>,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Entry> {
        let space = || space.expect("a suite of the model's opens the model");
        let (name, tests, targets) = match self {
            Self::Own(own_suite, name) => {
                let (name, own_suite) = (name.clone(), Some(own_suite.clone()));
                return Ok(Entry { name, own_suite, ..Entry::default() });
            }
            Self::File(path) => {
                let suite = suite_file::read(path, space().model())?;
                (path.display().to_string(), suite.tests, suite.recipe.targets())
            }
            Self::Criteria(criteria) => {
                let name = criteria.iter().map(|each| each.name()).collect::<Vec<_>>().join("+");
                let tests = generate(space(), criteria, settings, &[], progress)?.tests;
                (name, tests, Criterion::targets(criteria, &settings.operators))
            }
        };
        if count_steps(&tests) == 0 {
            return Err(Error::Input(format!(
                "the suite `{name}` has no steps, so there is nothing to score"
            )));
        }
        let mut circular = settings.operators.clone();
        circular.retain(|operator| targets.contains(operator));
        Ok(Entry { name, tests, circular, ..Entry::default() })
    }
}

impl Entry {
    /// Without its tests, which are added as they are run.
    pub fn as_suite(&self) -> record::Suite {
        record::Suite {
            name: self.name.clone(),
            is_own: self.own_suite.is_some(),
            circular: self.circular.iter().map(ToString::to_string).collect(),
            ..Default::default()
        }
    }
}

/// The suites of a command that names none.
pub fn usual_origins(config: &Config, model: Option<&Model>) -> Result<Vec<Origin>> {
    let (files, criteria) = config.usual_tests();
    let mut origins: Vec<_> = files.iter().map(|it| Origin::of_path(it)).collect::<Result<_>>()?;
    origins.extend((!criteria.is_empty()).then_some(Origin::Criteria(criteria)));
    origins.extend(config.test_command.as_deref().map(Origin::of_command));
    origins.retain(|origin| model.is_some() || origin.own_suite().is_some());
    if origins.is_empty() {
        origins.push(Origin::of_project(config.folder())?);
    }
    Ok(origins)
}
