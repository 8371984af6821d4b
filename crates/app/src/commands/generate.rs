//! `sneakpath generate`: a suite that covers the chosen criteria.

use std::path::PathBuf;

use serde::Serialize;
use sneakpath_engine::{Criterion, Test, generate};
use sneakpath_model::Model;

use super::goals::SuiteSummary;
use super::parts::{CommandResult, Context};
use crate::error::Result;
use crate::files::output::{self, Kind};
use crate::project::options::{CriteriaOptions, ModelOptions, first_given};
use crate::project::suite_file::{self, Recipe};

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
    pub unwritten: Option<(Vec<Test>, Model)>,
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
