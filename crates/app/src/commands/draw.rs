//! `sneakpath draw`: a model as SVG, coloured by what some tests cover.

use std::path::{Path, PathBuf};

use serde::Serialize;
use sneakpath_engine::{Test, generate};

use super::parts::{CommandResult, Context};
use crate::error::{Error, Result};
use crate::files::output::{self, Kind};
use crate::project::options::{CriteriaOptions, ModelOptions};
use crate::project::{Project, suite_file};
use crate::report::drawing::{self, Visits};

pub struct Request {
    pub model: ModelOptions,
    /// The file for the picture.
    pub output: Option<PathBuf>,
    /// The tests of these suites and criteria colour the picture.
    pub suites: Vec<PathBuf>,
    pub criteria: CriteriaOptions,
}

#[derive(Serialize)]
pub struct Drawn {
    /// The picture, if no file holds it.
    pub svg: Option<String>,
    covered: Option<Elements>,
    not_covered: Option<Elements>,
}

#[derive(Serialize)]
struct Elements {
    states: usize,
    transitions: usize,
}

impl CommandResult for Drawn {}

pub fn run(request: Request, Context { progress, .. }: Context) -> Result<Drawn> {
    let project = request.model.open(progress)?;
    let model = &project.model;
    request.output.as_deref().map_or(Ok(()), guard)?;
    let is_coloured = !request.suites.is_empty() || !request.criteria.criteria.is_empty();
    let tests = tests(&request, &project)?;
    progress.end();
    let visits = is_coloured.then(|| Visits::of(model, &tests));
    let svg = Kind::Picture.sealed(&drawing::svg(model, visits.as_ref())?);
    if let Some(output) = &request.output {
        output::write_text(output, Kind::Picture, &svg)?;
    }
    let [covered, not_covered] = [true, false].map(|covered| {
        let [states, transitions] = visits.as_ref()?.count(covered);
        Some(Elements { states, transitions })
    });
    Ok(Drawn { svg: request.output.is_none().then_some(svg), covered, not_covered })
}

fn guard(output: &Path) -> Result<()> {
    output::guard(output, Kind::Picture)?;
    if output.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
        let name = output.display();
        return Err(Error::Input(format!("the picture is SVG, so {name} should end in .svg")));
    }
    Ok(())
}

fn tests(request: &Request, project: &Project) -> Result<Vec<Test>> {
    let Project { model, config, progress } = project;
    let criteria = &request.criteria.criteria;
    let settings = request.criteria.model_settings(config, criteria, *progress)?;
    let mut tests = Vec::new();
    for path in &request.suites {
        tests.extend(suite_file::read(path, model)?.tests);
    }
    if !criteria.is_empty() {
        let space = project.explore(criteria)?;
        tests.extend(generate(&space, criteria, &settings, &[], *progress)?.tests);
    }
    Ok(tests)
}
