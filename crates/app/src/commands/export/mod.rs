//! `sneakpath export`: a suite as stand-alone tests.

mod framework;
mod tested;

use std::path::{Path, PathBuf};

use serde::Serialize;
use sneakpath_emit::export::{
    Destination, Exporter, PageLocation, PageUnderTest, Prints, Script, TestFile, class_tests,
};
use sneakpath_engine::{Test, count_steps, generate};
use sneakpath_languages::Language;
use sneakpath_model::{Machine, counted};

use self::tested::Tested;
use super::parts::{CommandResult, Context};
use crate::error::{Error, Result};
use crate::files;
use crate::files::output::{self, Kind};
use crate::messages::size;
use crate::project::implementation::ImplementationOptions;
use crate::project::options::{CriteriaOptions, ModelOptions};
use crate::project::{self, Project, suite_file};

/// Compilers take minutes over more.
const MAX_STEPS: usize = 200_000;

/// What to export, and where to.
pub struct Request {
    pub model: ModelOptions,
    pub implementation: ImplementationOptions,
    /// Suite files, in place of generated tests or beside those of `criteria`.
    pub suites: Vec<PathBuf>,
    pub criteria: CriteriaOptions,
    /// `None` leaves the choice to the output's extension, or to the implementation.
    pub to: Option<&'static Exporter>,
    pub output: Option<PathBuf>,
}

/// The tests that were written.
#[derive(Serialize)]
pub struct ExportedTests {
    pub framework: &'static str,
    pub tests: usize,
    pub steps: usize,
    /// What the model predicts and the tests do not check.
    pub unchecked: Vec<String>,
    /// Their source code, if no file holds it.
    pub text: Option<String>,
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

impl CommandResult for ExportedTests {}

/// Starts the implementation once if it is a class, to learn its members.
pub fn run(request: Request, Context { progress, .. }: Context) -> Result<ExportedTests> {
    let project = request.model.open(progress)?;
    let tested = Tested::find(&request.implementation, &project)?;
    let exporter = framework::choose(&request, &tested)?;
    let language = Language::of_exporter(exporter);
    let (file, kind) = (request.output.as_deref(), Kind::Export(language));
    if let Some(file) = file {
        output::guard(file, kind)?;
    }

    let folder = file.map_or(Path::new(""), files::folder_of);
    let way_to =
        |place: &Path| files::way(folder, &files::resolved(place)).to_string_lossy().into_owned();
    let destination = Destination { file, way_to: &way_to };
    let (TestFile { text, gaps }, script) = match exporter.prints {
        Prints::Class(printer_for) => {
            let mut class = tested.into_class(&request.implementation, &project, language)?;
            let script = script(&request, &project)?;
            class.needs_clock = class.binding.wait.is_none() && script.depends_on_time();
            (class_tests(&script, &class, &*printer_for(&class, &destination)?)?, script)
        }
        Prints::Page(print) => {
            let Project { model, config, .. } = &project;
            let script = script(&request, &project)?;
            config.check_requests(model)?;
            let location = match tested {
                Tested::Page(location) => location,
                Tested::Code { .. } | Tested::Unknown => PageLocation::unknown(),
            };
            let page = PageUnderTest { model, web: &config.run.web, location };
            (print(&script, &page, &destination)?, script)
        }
    };

    progress.end();
    gaps.iter().for_each(|gap| progress.warn(&format!("the tests do not check {gap}")));
    let text = kind.sealed(&text);
    if let Some(file) = file {
        output::write_text(file, kind, &text)?;
    }
    Ok(ExportedTests {
        framework: exporter.name,
        tests: script.tests.len(),
        steps: script.count_steps(),
        unchecked: gaps,
        text: file.is_none().then_some(text),
        file: request.output,
    })
}

fn script(request: &Request, project: &Project) -> Result<Script> {
    let mut tests = tests(request, project)?;
    tests.retain(|test| !test.steps.is_empty());
    if tests.iter().any(|test| !test.asides.is_empty()) {
        project.progress.warn("the steps for a second instance are not exported");
    }
    match count_steps(&tests) {
        0 => Err(Error::Input("there is no step to export".to_owned())),
        1..=MAX_STEPS => Ok(Script::of(&project::start(&Machine::new(&project.model))?, &tests)?),
        _ => Err(Error::Input(format!(
            "the suite has {}, and at most {} can be exported",
            size(&tests),
            counted(MAX_STEPS, "step")
        ))),
    }
}

fn tests(request: &Request, project: &Project) -> Result<Vec<Test>> {
    let Project { model, config, progress } = project;
    let (suites, criteria) = match (&request.suites[..], &request.criteria.criteria[..]) {
        ([], []) => config.usual_tests(),
        (suites, criteria) => (suites.to_vec(), criteria.to_vec()),
    };
    let settings = request.criteria.model_settings(config, &criteria, *progress)?;
    let mut tests = Vec::new();
    for suite in &suites {
        tests.extend(suite_file::read(suite, model)?.tests);
    }
    if criteria.is_empty() {
        return Ok(tests);
    }
    let space = project.explore(&criteria)?;
    let generated = generate(&space, &criteria, &settings, &tests, *progress)?;
    if let unknown @ 1.. = generated.coverage.tally().unknown {
        let (goals, reason) = (counted(unknown, "goal"), super::goals::why_unknown(&space));
        progress.warn(&format!("no test was found for {goals}: {reason}"));
    }
    Ok(generated.tests)
}
