//! `sneakpath select`

mod known;
mod pick;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::flags::{Listing, ModelArgs};
use crate::terminal::PROGRESS;
use crate::terminal::{HEADING, Out};
use pick::Strategy;
use serde_json::{Value, json};
use sneakpath_app::commands::Context;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::messages::listed;
use sneakpath_app::project::config::Config;
use sneakpath_app::project::suite_file::Recipe;
use sneakpath_app::project::{Project, config, flag_values, options, suite_file};
use sneakpath_app::runs::record::Record;
use sneakpath_app::study::selection;
use sneakpath_app::study::selection::{Candidates, History, Kind};
use sneakpath_app::{files, project};
use sneakpath_engine::{Settings, Test};
use sneakpath_model::counted;

/// Reduce a suite with no kill lost, order it, or pick the best tests within a number of steps
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath select atm.sneak --suite all.json -o fewer.json
  sneakpath select atm.sneak --suite all.json --prioritise -o ordered.json
  sneakpath select atm.sneak --suite all.json --max-steps 200 --focus ror,withdraw -o next.json
  sneakpath score --suite tests --mutate src && sneakpath select --suite tests")]
pub struct Select {
    #[command(flatten)]
    model: ModelArgs,

    /// A suite file, or the name of a suite that `score` has run, such as a folder of your own
    /// tests; it can be repeated [default: the suites of the last run]
    #[arg(long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    /// Keep every test, and order them so that faults show early
    #[arg(long, visible_alias = "prioritize", conflicts_with = "max_steps")]
    prioritise: bool,

    /// Pick the best tests of at most this many steps in all; for your own tests, calls
    #[arg(long, value_name = "N", value_parser = flag_values::count)]
    max_steps: Option<usize>,

    /// How to pick within --max-steps; `adaptive` learns from the stored runs [default: adaptive]
    #[arg(long, requires = "max_steps", ignore_case = true)]
    strategy: Option<Strategy>,

    /// The faults that matter most to the adaptive pick: `model`, `code`, operators, levels
    /// (expression, statement, class), functions, files or folders
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', requires = "max_steps")]
    focus: Vec<String>,

    /// The seed of the pick [default: 0]
    #[arg(long, value_name = "N", value_parser = flag_values::whole)]
    seed: Option<u64>,

    /// Write the chosen tests to this suite file
    #[arg(long, short, value_name = "SUITE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    listing: Listing,
}

/// What every job works from.
struct Inputs<'a> {
    project: Option<&'a Project>,
    history: &'a History<'a>,
    candidates: Candidates<'a>,
    costs: Vec<u64>,
    settings: Settings,
    bar: &'static dyn sneakpath_engine::Progress,
}

/// What a job chose.
struct Chosen {
    /// Places among the candidates, in the order to run.
    tests: Vec<usize>,
    /// Such as `kept`.
    verb: &'static str,
    /// Whether the tests that are left out are the news.
    lists_dropped: bool,
    remarks: Vec<String>,
    json: Value,
}

impl Select {
    pub fn run(self, _: Context, out: &mut Out) -> Result<Status> {
        let json = out.is_json();
        let (project, alone) = self.open()?;
        let project = project.as_ref();
        let config = project.map_or(&alone, |it| &it.config);
        let guard = |path| output::guard_suite(path, &self.suites, self.prioritise);
        let kind = self.output.as_deref().map(guard).transpose()?;
        let history = &History::open(project.map(|it| &it.model), config)?;
        let usual = options::MutationOptions::default().settings(config);
        let (settings, bar) =
            (Settings { seed: self.seed.unwrap_or(usual.seed), ..usual }, PROGRESS);
        let candidates = Candidates::find(&self.suites, project, history, &settings, bar)?;
        let inputs =
            Inputs { project, history, costs: candidates.costs(), candidates, settings, bar };
        let target = self.output.as_deref().zip(kind).map(|it| inputs.target().map(|of| (of, it)));
        let target = target.transpose()?;

        let mut chosen = match self.max_steps {
            Some(limit) => pick::pick(&inputs, limit as u64, self.strategy, &self.focus)?,
            None if self.prioritise => known::prioritise(&inputs)?,
            None => known::reduce(&inputs)?,
        };
        if let Some(((project, tests), (path, kind))) = target {
            let mut tests = Vec::from_iter(chosen.tests.iter().map(|&test| tests[test].clone()));
            if self.prioritise && self.suites.iter().any(|suite| files::is_same(suite, path)) {
                let twins = named_twins(path, project, &tests)?;
                let count = counted(twins.len(), "named test");
                let remark = format!("Last in the file, with the steps of another test: {count}.");
                chosen.remarks.extend((!twins.is_empty()).then_some(remark));
                tests.extend(twins);
            }
            let recipe = Recipe::selected(&inputs.candidates.targets).of_kind(kind);
            suite_file::write(path, &project.model, &recipe, &tests)?;
        }
        let Inputs { candidates, costs, .. } = inputs;
        self.show(&candidates, &costs, chosen, json, out);
        Ok(Status::Fine)
    }

    /// The user's own tests need no model.
    fn open(&self) -> Result<(Option<Project>, Config)> {
        let place = options::ModelOptions::from(self.model.clone()).place;
        let folder = place.as_deref().unwrap_or(Path::new(""));
        let lacks_model =
            match &sneakpath_app::project::options::ModelOptions::from(self.model.clone()).place {
                None => !project::is_here(),
                Some(_) if folder.join(config::FILE_NAME).is_file() => {
                    Config::of_folder(folder)?.model.is_none()
                        && sneakpath_app::project::options::ModelOptions::from(self.model.clone())
                            .open(PROGRESS)
                            .is_err()
                }
                Some(_) => false,
            };
        if lacks_model {
            return Ok((None, Config::of_folder(folder)?));
        }
        Ok((
            Some(
                sneakpath_app::project::options::ModelOptions::from(self.model.clone())
                    .open(PROGRESS)?,
            ),
            Config::default(),
        ))
    }

    fn show(
        &self,
        candidates: &Candidates<'_>,
        costs: &[u64],
        chosen: Chosen,
        json: bool,
        out: &mut Out,
    ) {
        let mut is_chosen = vec![false; costs.len()];
        chosen.tests.iter().for_each(|&test| is_chosen[test] = true);
        let all = Vec::from_iter(0..costs.len());
        let dropped = Vec::from_iter(all.iter().copied().filter(|&test| !is_chosen[test]));
        let cost = |tests: &[usize]| tests.iter().map(|&test| costs[test]).sum::<u64>();
        let (tests, unit) = (&candidates.record.tests, candidates.unit());
        if json {
            let size = |tests: &[usize]| json!({ "tests": tests.len(), "steps": cost(tests) });
            let test = |&at: &usize| json!({ "id": tests[at].id, "name": tests[at].name, "steps": costs[at] });
            let mut fields = chosen.json;
            fields["suites"] = json!(candidates.suites);
            fields["unit"] = json!(unit);
            (fields["before"], fields["after"]) = (size(&all), size(&chosen.tests));
            fields["selected"] = chosen.tests.iter().map(test).collect();
            fields["dropped"] = dropped.iter().map(test).collect();
            return out.json(&fields);
        }
        let steps = |tests: &[usize], lead: &str| match unit {
            "test" => String::new(),
            _ => format!("{lead}{}", counted(cost(tests) as usize, unit)),
        };
        let size =
            |tests: &[usize]| format!("{}{}", counted(tests.len(), "test"), steps(tests, ", "));
        out.line(format!("{}: {}", listed(&candidates.suites), size(&all)));
        out.labelled(HEADING, chosen.verb, format!(" {}", size(&chosen.tests)));
        chosen.remarks.iter().for_each(|remark| out.line(remark));
        let (heading, shown) = match chosen.lists_dropped {
            true if dropped.is_empty() => ("No test can go.", &dropped),
            true => ("These can go:", &dropped),
            false => ("Run these:", &chosen.tests),
        };
        out.line("");
        out.labelled(HEADING, heading, "");
        self.listing.show(out, shown, |out, &test| {
            out.line(format!("  {}{}", tests[test].name, steps(&[test], "  ")));
        });
    }
}

/// Of tests with the same steps only one is a candidate. These are the others that the user named.
fn named_twins(path: &Path, project: &Project, chosen: &[Test]) -> Result<Vec<Test>> {
    let identity = |test: &Test| (test.name.clone(), test.id(&project.model));
    let chosen = HashSet::<_>::from_iter(chosen.iter().map(identity));
    let mut tests = suite_file::read(path, &project.model)?.tests;
    tests.retain(|test| {
        test.name.as_deref().is_some_and(suite_file::is_own_name)
            && !chosen.contains(&identity(test))
    });
    Ok(tests)
}

impl Inputs<'_> {
    fn of_model(&self) -> Option<(&Project, &[Test])> {
        let Kind::Model(tests) = &self.candidates.kind else { return None };
        Some((self.project?, tests))
    }

    fn target(&self) -> Result<(&Project, &[Test])> {
        let why =
            "your own tests make no suite file: leave out -o, and take their names from --json";
        self.of_model().ok_or_else(|| Error::Input(why.to_owned()))
    }

    fn score_now(&self) -> Result<Record> {
        let (project, tests) = self.of_model().expect("own tests come from a stored run");
        selection::score_now(project, tests, &self.settings, self.bar)
    }
}
