//! The tests to choose among.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use sneakpath_engine::{
    self as engine, Criterion, Operator, Progress, Settings, Simulation, generate,
};
use sneakpath_model::{Machine, Model};

use super::history::{History, Run};
use crate::error::{Error, Result};
use crate::files;
use crate::measure::code_mutation;
use crate::messages::listed;
use crate::project::{self, Project, secrets, suite_file};
use crate::runs::record::{self, Record, Suite, Test};

pub struct Candidates<'a> {
    /// The names of their suites.
    pub suites: Vec<String>,
    /// Holds each of them once, and nothing else.
    pub record: Record,
    pub kind: Kind<'a>,
    /// The operators whose mutants some of them were made to kill.
    pub targets: Vec<Operator>,
}

pub enum Kind<'a> {
    /// The same tests as steps of the model, which need never have been run.
    Model(Vec<engine::Test>),
    /// Some are the user's own, so all are known only as these columns of a run.
    Stored(&'a Run, Vec<usize>),
}

/// What the cost of a test counts.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// The steps of a test of the model.
    Step,
    /// The calls of one of the user's own tests into the mutated code.
    Call,
    /// Only the test itself, since another tool's report has no costs.
    Test,
}

impl Unit {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Call => "call",
            Self::Test => "test",
        }
    }
}

enum Found<'a> {
    Tests { name: String, tests: Vec<engine::Test>, targets: Vec<Operator> },
    Own(&'a Run, &'a Suite),
}

impl<'a> Candidates<'a> {
    /// With no names: the suites of the last run, or else those that `score` would take.
    pub fn find(
        names: &[PathBuf],
        project: Option<&Project>,
        history: &'a History<'_>,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let model = project.map(|it| &it.model);
        let each = |names: &[PathBuf]| -> Result<Vec<_>> {
            names.iter().map(|name| named(name, model, history)).collect()
        };
        let found = match (names, history.runs.first(), project) {
            ([], Some(run), _) => {
                run.record.suites.iter().map(|it| stored(run, it, model)).collect::<Result<_>>()?
            }
            ([], None, Some(project)) => {
                let (files, criteria) = project.config.usual_tests();
                let mut found = each(&files)?;
                if !criteria.is_empty() {
                    let space = project.explore(&criteria)?;
                    let tests = generate(&space, &criteria, settings, &[], progress)?.tests;
                    let targets = Criterion::targets(&criteria, &settings.operators);
                    found.push(Found::Tests { name: listed(&criteria), tests, targets });
                }
                found
            }
            ([], None, None) => {
                let why =
                    "there is no model here and no stored run: name a model, or run `score` first";
                return Err(Error::Input(why.to_owned()));
            }
            _ => each(names)?,
        };
        let candidates = Self::of(found, model, history)?;
        if candidates.record.tests.is_empty() {
            let suites = listed(&candidates.suites);
            return Err(Error::Input(format!(
                "{suites} names no test, so there is nothing to select"
            )));
        }
        Ok(candidates)
    }

    fn of(found: Vec<Found<'a>>, model: Option<&Model>, history: &'a History<'_>) -> Result<Self> {
        let (mut suites, mut record, mut tests) = (Vec::new(), Record::default(), Vec::new());
        let (mut own_run, mut targets) = (None, Vec::new());
        for found in found {
            match found {
                Found::Tests { name, tests: more, targets: own } => {
                    let model = model.expect("such tests were read with it");
                    suites.push(name);
                    targets.extend(own);
                    for (place, test) in record.add_model_tests(model, &more).into_iter().zip(more)
                    {
                        tests.extend((place == tests.len()).then_some(test));
                    }
                }
                Found::Own(run, suite) => {
                    suites.push(suite.name.clone());
                    own_run = Some(run);
                }
            }
        }
        let targets = Operator::ALL.iter().copied().filter(|it| targets.contains(it)).collect();
        if own_run.is_none() {
            return Ok(Self { suites, record, kind: Kind::Model(tests), targets });
        }
        let columns = |run: &Run| {
            let suite = |name: &String| run.record.suites.iter().find(|it| it.name == *name);
            let own: Vec<_> = suites.iter().map(suite).collect::<Option<_>>()?;
            let mut seen = HashSet::new();
            let all = own.iter().flat_map(|it| &it.tests).copied().filter(|&it| seen.insert(it));
            Some(Vec::from_iter(all.filter(|&it| run.record.tests[it].name != Test::UNNAMED)))
        };
        let Some((run, columns)) = history.runs.iter().find_map(|run| Some((run, columns(run)?)))
        else {
            let why = format!("no stored run has all of {}: score them together", listed(&suites));
            return Err(Error::Input(why));
        };
        record.tests = columns.iter().map(|&it| run.record.tests[it].clone()).collect();
        Ok(Self { suites, record, kind: Kind::Stored(run, columns), targets })
    }

    /// Even a test of no steps takes time, and an imported one has no cost but that.
    pub fn costs(&self) -> Vec<u64> {
        self.record.tests.iter().map(|test| test.cost.max(1)).collect()
    }

    pub fn unit(&self) -> Unit {
        match self.kind {
            Kind::Model(_) => Unit::Step,
            Kind::Stored(run, _) if run.record.is_imported => Unit::Test,
            Kind::Stored(..) => Unit::Call,
        }
    }
}

/// A suite file, or a suite of the newest run that has one of this name.
fn named<'a>(path: &Path, model: Option<&Model>, history: &'a History<'_>) -> Result<Found<'a>> {
    let name = path.display().to_string();
    let is_named = |suite: &&Suite| {
        Path::new(&suite.name) == path
            || files::is_same(Path::new(&suite.name), path)
            || secrets::is_label_of(&suite.name, &name)
    };
    let known =
        history.runs.iter().find_map(|run| Some((run, run.record.suites.iter().find(is_named)?)));
    match (known, model) {
        (Some((run, suite)), _) if suite.is_own || !path.is_file() => stored(run, suite, model),
        _ if !path.exists() => Err(files::not_found(path)),
        _ if code_mutation::own_suite_at(path)?.is_some() => Err(Error::Input(format!(
            "no stored run has the tests of {name}: first run `sneakpath score --suite {name} --mutate PATH`"
        ))),
        (_, Some(model)) => in_file(path, model),
        (_, None) => Err(Error::Input(format!(
            "{name} needs its model: name it, or for another tool's report run `score --import` first"
        ))),
    }
}

fn stored<'a>(run: &'a Run, suite: &'a Suite, model: Option<&Model>) -> Result<Found<'a>> {
    if suite.is_own {
        return Ok(Found::Own(run, suite));
    }
    let (name, id) = (&suite.name, run.id);
    let Some(model) = model else {
        let file = run.record.model.first().map_or("", |it| &it.file);
        return Err(Error::Input(format!(
            "the suite {name} of run {id} needs its model: name {file}"
        )));
    };
    if Path::new(name).is_file() {
        return in_file(Path::new(name), model);
    }
    let machine = Machine::new(model);
    let start = project::start(&machine)?;
    let test = |&column: &usize| {
        let stored = &run.record.tests[column];
        let test = revived(&start, stored);
        (test.cost() == stored.steps.len()).then_some(test).ok_or_else(|| {
            Error::Input(format!(
                "the model no longer allows the test {} of run {id}: name a suite file with --suite, \
                 or run `score` again",
                stored.name
            ))
        })
    };
    let tests = suite.tests.iter().map(test).collect::<Result<_>>()?;
    let targets = suite.circular.iter().filter_map(|name| name.parse().ok()).collect();
    Ok(Found::Tests { name: name.clone(), tests, targets })
}

fn in_file<'a>(path: &Path, model: &Model) -> Result<Found<'a>> {
    let suite = suite_file::read(path, model)?;
    let (name, targets) = (path.display().to_string(), suite.recipe.targets());
    Ok(Found::Tests { name, tests: suite.tests, targets })
}

/// A stored test, as far as today's model allows it.
pub fn revived(start: &Simulation<'_>, test: &record::Test) -> engine::Test {
    let mut instances = [start.clone(), start.clone()];
    let steps = test.steps.iter().map_while(|text| {
        let aside = text.strip_prefix("2: ");
        let step = start.model().parse_step(aside.unwrap_or(text)).ok()?;
        instances[usize::from(aside.is_some())].step(&step).ok()?;
        Some((aside.is_some(), step))
    });
    let name = Some(test.name.clone()).filter(|name| *name != test.id);
    let plain = engine::Test { name, ..engine::Test::of_interleaved(steps) };
    // Only its id tells when it observes.
    let at_end = engine::Test { observing: engine::Observing::AtEnd, ..plain.clone() };
    if at_end.id(start.model()) == test.id { at_end } else { plain }
}
