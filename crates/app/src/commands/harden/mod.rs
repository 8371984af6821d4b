//! `sneakpath harden`: more tests, which kill the mutants that a suite leaves alive.

mod confirming;
mod no_model;
mod standing;

use std::path::{Path, PathBuf};

use serde::Serialize;
use sneakpath_engine::{Criterion, Oracle, StateSpace, Test, count_steps, generate};
use sneakpath_languages::Language;
use sneakpath_model::Machine;
use sneakpath_mutate::{CodeOperator, Mutants};

pub use self::no_model::WrittenTests;
use super::goals::SuiteSummary;
use super::parts::{CommandResult, Context, Place};
use crate::error::{Error, Result};
use crate::files::output::Recipe;
use crate::files::{self, output};
use crate::measure::CodeOptions;
use crate::measure::code_mutation::{CellCache, Hardened, Mutation, PassedOver};
use crate::measure::shards::Shards;
use crate::project::flag_values::Amount;
use crate::project::implementation::ImplementationOptions;
use crate::project::options::{ModelOptions, MutationOptions, Tested};
use crate::project::subject::Subject;
use crate::project::suite_file;
use crate::project::{self, Project};
use crate::runs::store::Store;

pub struct Request {
    pub model: ModelOptions,
    pub implementation: ImplementationOptions,
    /// The suite to start from, whose tests are all kept.
    pub suite: Option<PathBuf>,
    /// The file for the stronger suite, or with no model for the new tests.
    pub output: PathBuf,
    pub mutation: MutationOptions,
    pub code: CodeOptions,
    pub oracle: Option<Oracle>,
    /// Whether no stored result is reused.
    pub fresh: bool,
    /// Of the search with no model.
    pub effort: Option<Amount>,
    /// The most goals of each kind to list.
    pub limit: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Hardening {
    Suite(HardenedSuite),
    Tests(WrittenTests),
}

#[derive(Serialize)]
pub struct HardenedSuite {
    #[serde(flatten)]
    pub summary: SuiteSummary,
    pub added: Added,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code_mutants: Option<CodeKills>,
}

/// The size of some new tests.
#[derive(Serialize)]
pub struct Added {
    pub tests: usize,
    pub steps: usize,
}

#[derive(Serialize)]
pub struct CodeKills {
    pub total: usize,
    pub equivalent: usize,
    pub not_viable: usize,
    /// By the tests that were made from the model alone, or with no model by the user's own.
    pub killed_before: usize,
    pub killed: usize,
    pub survivors: Vec<Survivor>,
    pub skipped: usize,
    pub passed_over: Vec<PassedOver>,
    /// The tests that killed the others.
    #[serde(skip)]
    pub added: Added,
}

/// In JSON, just its id.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Survivor {
    pub id: String,
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

/// A change that a mutant makes, by the first lines of the old and the new text.
pub struct Edit {
    pub place: Place,
    pub operator: CodeOperator,
    pub old: String,
    pub new: String,
}

impl CommandResult for Hardening {}

/// The file that is asked for tells whether a model is to be used.
pub fn run(request: Request, context: Context) -> Result<Hardening> {
    let names_model = request.model.place.is_some() || request.implementation.is_given();
    match Language::of(&request.output).filter(|_| !names_model) {
        Some(language) => no_model::run(&request, language, context).map(Hardening::Tests),
        None if !names_model && request.code.mutate.is_some() && !project::is_here() => {
            Err(Error::Input(format!(
                "with no model, `harden` writes tests in your own language, and {} is no source \
                 file: give it a name such as tests/test_more.py",
                request.output.display()
            )))
        }
        None if request.effort.is_some() => Err(Error::Input(
            "--effort is for `harden` with no model; with one, give --budget".to_owned(),
        )),
        None => with_model(request, context).map(Hardening::Suite),
    }
}

fn with_model(request: Request, Context { jobs, progress }: Context) -> Result<HardenedSuite> {
    let project = request.model.open(progress)?;
    let (model, config) = (&project.model, &project.config);
    let suite = request.suite.as_ref().or(config.suite.as_ref());
    let kind = output::guard_suite(&request.output, suite.cloned().as_slice(), true)?;
    let mutation = request.code_mutation(&project, jobs)?;
    // Code needs some tests to show which of its mutants are hard.
    let needs_tests = mutation.is_some() && suite.is_none();
    let criteria = [if needs_tests { Criterion::Default } else { Criterion::Mutants }];
    let settings = request.mutation.settings(config);

    let space = project.explore(&criteria)?;
    let existing = match suite {
        Some(path) => suite_file::read(path, model)?.tests,
        None => Vec::new(),
    };
    let mut hardened = generate(&space, &criteria, &settings, &existing, progress)?;
    let mut code_mutants = None;
    if let Some(code @ (mutation, _)) = &mutation {
        let result = request.kill_in_code(&project, code, &space, &hardened.tests)?;
        hardened.tests.extend_from_slice(&result.tests);
        code_mutants = Some(CodeKills::of(mutation, &result));
    } else if hardened.coverage.tally().total() == 0 {
        return Err(Error::Input("these operators make no mutant of this model".to_owned()));
    }

    progress.end();
    let recipe = Recipe::generated("harden", &criteria, &settings, config.budget);
    suite_file::write(&request.output, model, &recipe.of_kind(kind), &hardened.tests)?;
    Ok(HardenedSuite {
        summary: SuiteSummary::of(&space, &hardened, request.limit),
        added: Added::of(&hardened.tests[existing.len()..]),
        code_mutants,
    })
}

impl Request {
    fn code_mutation(
        &self,
        Project { config, progress, .. }: &Project,
        jobs: Option<u16>,
    ) -> Result<Option<(Mutation, Subject)>> {
        match self.code.request(&self.mutation, config, Tested::Otherwise, jobs)? {
            None if self.implementation.is_given() => {
                Err(Error::Input("`harden` runs an implementation only with --mutate".to_owned()))
            }
            None => Ok(None),
            Some(request) => {
                let subject = self.implementation.subject_in(config)?;
                let mutation = Mutation::prepare(request, config, Some(&subject), &[], *progress)?;
                Ok(Some((mutation, subject)))
            }
        }
    }

    /// Searches for tests that kill what `tests` leave alive.
    fn kill_in_code(
        &self,
        Project { model, config, progress }: &Project,
        (mutation, subject): &(Mutation, Subject),
        space: &StateSpace<'_>,
        tests: &[Test],
    ) -> Result<Hardened> {
        let (machine, oracle) = (Machine::new(model), self.oracle.or(config.oracle));
        let usual = self.implementation.settings(config, Some(model))?;
        let harness = mutation.model_tests(&machine, oracle, subject, usual)?;
        let (store, shards) = (Store::if_writable(config.folder(), *progress)?, Shards::default());
        let suite = self.suite.as_ref().or(config.suite.as_ref());
        let unread = Vec::from_iter(suite.into_iter().chain([&self.output]).cloned());
        let cell_cache = CellCache::new((store.as_ref(), &shards), self.fresh, mutation, &unread)?;
        mutation.harden((&harness, &cell_cache), space, tests, *progress)
    }
}

impl Added {
    fn of(tests: &[Test]) -> Self {
        Self { tests: tests.len(), steps: count_steps(tests) }
    }
}

impl CodeKills {
    fn of(Mutation { mutants, passed_over, .. }: &Mutation, result: &Hardened) -> Self {
        Self {
            total: mutants.list.len(),
            equivalent: result.equivalent,
            not_viable: result.not_viable,
            killed_before: result.killed_before,
            killed: result.killed_before + result.killed_now,
            survivors: result.survivors.iter().map(|&it| Survivor::of(mutants, it)).collect(),
            skipped: mutants.skipped,
            passed_over: passed_over.clone(),
            added: Added::of(&result.tests),
        }
    }
}

impl Survivor {
    fn of(mutants: &Mutants, mutant: usize) -> Self {
        let edits = mutants.changes_of(mutant).map(|change| {
            let file = &mutants.files[change.file];
            let path = files::way(Path::new(""), &mutants.original.root.join(&file.path));
            let line = file.line_of(change.range.start);
            let [old, new] = [&file.text[change.range.clone()], &change.replacement]
                .map(|text| text.lines().next().unwrap_or_default().to_owned());
            let place = Place { file: path.display().to_string(), line };
            Edit { place, operator: change.operator, old, new }
        });
        Self { id: mutants.list[mutant].id.clone(), edits: edits.collect() }
    }
}
