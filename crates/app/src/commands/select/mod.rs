//! `sneakpath select`: fewer tests, a better order, or the best tests within a limit, by what the
//! stored runs show.

mod by_kills;
mod candidates;
mod forecast;
mod history;
mod inputs;
mod kills;
mod pick;
mod sites;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use by_kills::{Ordering, Reduction};
pub use candidates::Unit;
use candidates::{Candidates, Kind};
use history::History;
use inputs::Inputs;
pub use kills::Kills;
pub use pick::{Pick, PickOptions, Strategy};
use serde::Serialize;
use sneakpath_engine::{Progress, Settings, Test};

use super::parts::{CommandResult, Context};
use super::score;
use crate::error::{Error, Result};
use crate::files::output::Recipe;
use crate::files::{self, output};
use crate::project::config::{self, Config};
use crate::project::options::{ModelOptions, MutationOptions};
use crate::project::suite_file;
use crate::project::{self, Project};
use crate::runs::record::Record;

/// Which tests to choose among, and to what end.
pub struct Request {
    pub model: ModelOptions,
    /// Suite files, or suites that `score` has run. With none, those of the last run.
    pub suites: Vec<PathBuf>,
    pub task: Task,
    pub seed: Option<u64>,
    /// The suite file for the chosen tests.
    pub output: Option<PathBuf>,
}

/// What the chosen tests are to achieve.
pub enum Task {
    /// Every kill, at the least cost.
    Reduce,
    /// All tests, in an order in which faults show early.
    Prioritise,
    /// The best tests within a limit.
    Pick(PickOptions),
}

/// The tests that were chosen, and those that were not.
#[derive(Serialize)]
pub struct Selection {
    #[serde(flatten)]
    pub account: Account,
    pub suites: Vec<String>,
    /// What `steps` counts, in all that follows.
    pub unit: Unit,
    pub before: Size,
    pub after: Size,
    /// In the order to run.
    pub selected: Vec<Candidate>,
    pub dropped: Vec<Candidate>,
    /// The named tests that were written last, since they have the steps of another.
    #[serde(skip)]
    pub named_twins: usize,
}

impl CommandResult for Selection {}

/// How a task was done, and how well.
#[derive(Serialize)]
#[serde(tag = "job", rename_all = "kebab-case")]
pub enum Account {
    Reduce(Reduction),
    Prioritise(Ordering),
    Pick(Pick),
}

/// Of a set of tests.
#[derive(Serialize)]
pub struct Size {
    pub tests: usize,
    pub steps: u64,
}

/// A test that could be chosen.
#[derive(Serialize)]
pub struct Candidate {
    pub id: String,
    pub name: String,
    pub steps: u64,
}

/// Chooses the tests, and writes them if there is a file for them.
pub fn run(request: Request, context: Context) -> Result<Selection> {
    let (Request { model, suites, task, seed, output }, progress) = (&request, context.progress);
    let (project, alone) = open(model, progress)?;
    let project = project.as_ref();
    let config = project.map_or(&alone, |it| &it.config);
    let keeps_all = matches!(task, Task::Prioritise);
    let guard = |path| output::guard_suite(path, suites, keeps_all).map(|kind| (path, kind));
    let output = output.as_deref().map(guard).transpose()?;

    let open_history = || History::open(project.map(|it| &it.model), config);
    let mut history = open_history()?;
    let usual = MutationOptions::default().settings(config);
    let settings = Settings { seed: seed.unwrap_or(usual.seed), ..usual };
    if history.runs.iter().any(|run| run.record.first_kills.is_some()) {
        let candidates = Candidates::find(suites, project, &history, &settings, progress)?;
        if let Kind::Stored(run, _) = candidates.kind
            && output.is_none()
            && complete(&run.record, &history, (model, config), context)
        {
            history = open_history()?;
        }
    }
    let history = &history;
    let candidates = Candidates::find(suites, project, history, &settings, progress)?;
    let inputs = &Inputs { project, history, costs: candidates.costs(), candidates, settings };
    if output.is_some() && inputs.of_model().is_none() {
        let why =
            "your own tests make no suite file: leave out -o, and take their names from --json";
        return Err(Error::Input(why.to_owned()));
    }

    let (chosen, account) = match task {
        Task::Reduce => by_kills::reduce(inputs).map(|(tests, it)| (tests, Account::Reduce(it))),
        Task::Prioritise => {
            by_kills::prioritise(inputs).map(|(tests, it)| (tests, Account::Prioritise(it)))
        }
        Task::Pick(options) => {
            pick::pick(inputs, options).map(|(tests, it)| (tests, Account::Pick(it)))
        }
    }?;
    let mut selection = Selection::of(inputs, &chosen, account);
    if let Some(((path, kind), (project, all))) = output.zip(inputs.of_model()) {
        let mut tests = Vec::from_iter(chosen.iter().map(|&test| all[test].clone()));
        if keeps_all && suites.iter().any(|suite| files::is_same(suite, path)) {
            let twins = named_twins(path, project, &tests)?;
            selection.named_twins = twins.len();
            tests.extend(twins);
        }
        let recipe = Recipe::selected(&inputs.candidates.targets).of_kind(kind);
        suite_file::write(path, &project.model, &recipe, &tests)?;
    }
    Ok(selection)
}

/// Runs and stores the whole matrix of a run that stopped at first kills, and tells whether it has.
fn complete(
    record: &Record,
    history: &History<'_>,
    (model, config): (&ModelOptions, &Config),
    context: Context,
) -> bool {
    let asked = record.first_kills.as_ref().filter(|_| history.changed_sources(record).is_empty());
    let request =
        asked.and_then(|it| score::Request::completing(it, model.clone(), config.folder()));
    let Some(request) = request else { return false };
    let done = score::run(request, context).and_then(CommandResult::conclude);
    if let Err(Error::Input(why) | Error::Harness(why) | Error::Finding(why)) = &done {
        context.progress.warn(&format!("only each mutant's first kill is known, since {why}"));
    }
    done.is_ok()
}

/// A project, or else just a configuration: the user's own tests need no model.
fn open(
    model: &ModelOptions,
    progress: &'static dyn Progress,
) -> Result<(Option<Project>, Config)> {
    let folder = model.place.as_deref().unwrap_or(Path::new(""));
    let project = match model.place {
        None if !project::is_here() => None,
        Some(_)
            if folder.join(config::FILE_NAME).is_file()
                && Config::of_folder(folder)?.model.is_none() =>
        {
            model.open(progress).ok()
        }
        _ => Some(model.open(progress)?),
    };
    let alone = if project.is_some() { Config::default() } else { Config::of_folder(folder)? };
    Ok((project, alone))
}

/// Of tests with the same steps only one is a candidate. These are the others that the user named.
fn named_twins(path: &Path, project: &Project, chosen: &[Test]) -> Result<Vec<Test>> {
    let identity = |test: &Test| (test.name.clone(), test.id(&project.model));
    let chosen = HashSet::<_>::from_iter(chosen.iter().map(identity));
    let mut tests = suite_file::read(path, &project.model)?.tests;
    tests.retain(|test| {
        test.name.as_deref().is_some_and(output::is_own_name) && !chosen.contains(&identity(test))
    });
    Ok(tests)
}

impl Selection {
    /// `chosen` are places among the candidates.
    fn of(
        Inputs { candidates, costs, .. }: &Inputs<'_>,
        chosen: &[usize],
        account: Account,
    ) -> Self {
        let candidate = |place: usize| {
            let test = &candidates.record.tests[place];
            Candidate { id: test.id.clone(), name: test.name.clone(), steps: costs[place] }
        };
        let mut is_chosen = vec![false; costs.len()];
        chosen.iter().for_each(|&test| is_chosen[test] = true);
        Self {
            account,
            suites: candidates.suites.clone(),
            unit: candidates.unit(),
            before: Size { tests: costs.len(), steps: costs.iter().sum() },
            after: Size { tests: chosen.len(), steps: chosen.iter().map(|&it| costs[it]).sum() },
            selected: chosen.iter().copied().map(candidate).collect(),
            dropped: (0..costs.len()).filter(|&test| !is_chosen[test]).map(candidate).collect(),
            named_twins: 0,
        }
    }
}
