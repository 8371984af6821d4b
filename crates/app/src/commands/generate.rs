//! `sneakpath generate`: a suite that covers the chosen criteria.

use std::path::PathBuf;

use serde::Serialize;
use sneakpath_engine::{Criterion, Simulation, Test, generate};
use sneakpath_model::{Machine, Model};

use super::goals::SuiteSummary;
use super::parts::{CommandResult, Context};
use crate::error::Result;
use crate::files::output::Recipe;
use crate::files::output::{self, Kind};
use crate::messages::{listed, response, test_name};
use crate::project::options::{CriteriaOptions, ModelOptions, first_given};
use crate::project::suite_file;

pub struct Request {
    pub model: ModelOptions,
    pub criteria: CriteriaOptions,
    /// The suite file to write.
    pub output: Option<PathBuf>,
    /// The most goals of each kind to list.
    pub limit: usize,
}

#[derive(Serialize)]
pub struct GeneratedSuite {
    #[serde(flatten)]
    pub summary: SuiteSummary,
    /// The tests and their model, if no file holds them.
    #[serde(skip)]
    unwritten: Option<(Vec<Test>, Model)>,
}

/// A step of a test, with the states that it reaches and the model's response.
pub struct StepInWords {
    pub call: String,
    pub states: String,
    pub response: String,
}

impl GeneratedSuite {
    /// Gives the name and the steps of each test that no file holds. They come one at a time,
    /// since the words of a long suite take far more room than the suite.
    pub fn for_each_unwritten(&self, mut take: impl FnMut(&str, &[StepInWords])) {
        let Some((tests, model)) = &self.unwritten else { return };
        let machine = Machine::new(model);
        let start = Simulation::start(&machine).expect("the tests were made from this start");
        for test in tests {
            let steps =
                suite_file::exchanges(&start, &test.steps).map(|(call, reply)| StepInWords {
                    call: call.to_string(),
                    states: listed(reply.state.as_deref().unwrap_or_default()),
                    response: response(&reply),
                });
            take(&test_name(model, test), &Vec::from_iter(steps));
        }
    }
}

impl CommandResult for GeneratedSuite {}

pub fn run(request: Request, Context { progress, .. }: Context) -> Result<GeneratedSuite> {
    let project = request.model.open(progress)?;
    let config = &project.config;
    let criteria =
        first_given([&request.criteria.criteria, &config.criteria, &[Criterion::Default]]);
    let settings = request.criteria.model_settings(config, &criteria, progress)?;
    if let Some(output) = &request.output {
        output::guard(output, Kind::Suite)?;
    }

    let space = project.explore(&criteria)?;
    let generated = generate(&space, &criteria, &settings, &[], progress)?;
    let summary = SuiteSummary::of(&space, &generated, request.limit);
    drop(space);
    progress.end();
    if generated.tests.is_empty() {
        progress.warn("the suite is empty: these criteria ask for no step that the model can take");
    }
    let Some(output) = &request.output else {
        return Ok(GeneratedSuite { summary, unwritten: Some((generated.tests, project.model)) });
    };
    let recipe = Recipe::generated("generate", &criteria, &settings, config.budget);
    suite_file::write(output, &project.model, &recipe, &generated.tests)?;
    Ok(GeneratedSuite { summary, unwritten: None })
}
