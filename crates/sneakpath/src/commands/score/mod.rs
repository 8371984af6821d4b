//! `sneakpath score`

mod covered;
mod report;

use std::path::PathBuf;

use clap::ArgMatches;
use sneakpath_engine::{
    Criterion, Fate, Operator, Oracle, Progress, Purpose, Scoring, Settings, StateSpace, Test,
    count_steps, coverage, generate,
};
use sneakpath_model::{Model, Shown, counted};

use crate::config::Config;
use crate::error::{Error, Result, Status};
use crate::options::{self, CriteriaArgs, ModelArgs};
use crate::progress::Bar;
use crate::suite_file;
use crate::terminal::{self, Out};
use crate::wording::Listing;
use covered::Covered;
use report::Report;

const SUITE_ID: &str = "suite";

/// Measure what suites would miss, by mutating the model
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  sneakpath score atm.sneak --suite mine.json --criterion transitions,random,default")]
pub struct Score {
    #[command(flatten)]
    model: ModelArgs,

    /// A suite to score; it can be repeated. Each criterion makes one more
    #[arg(id = SUITE_ID, long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    #[command(flatten)]
    criteria: CriteriaArgs,

    /// Show each suite's coverage under these criteria [default: transitions, and each --criterion]
    #[arg(long, value_name = "C,...", value_delimiter = ',')]
    coverage: Vec<Criterion>,

    /// Kill mutants only by what this level compares: outputs, state or full [default: all that
    /// the model shows]
    #[arg(long, value_name = "LEVEL")]
    oracle: Option<Oracle>,

    /// End with status 1 if a suite's MS is below this
    #[arg(long, value_name = "PERCENT", value_parser = options::percent)]
    min_score: Option<f64>,

    #[command(flatten)]
    listing: Listing,
}

enum Origin {
    File(PathBuf),
    Criteria(Vec<Criterion>),
}

/// One of the suites that stand side by side.
struct Entry {
    name: String,
    tests: Vec<Test>,
    /// The scored operators whose mutants it was made to kill.
    circular: Vec<Operator>,
}

impl Score {
    pub fn run(self, matches: &ArgMatches, json: bool, out: &mut Out) -> Result<Status> {
        let project = self.model.open()?;
        let origins = self.origins(matches, &project.config);
        let criteria = origins.iter().flat_map(|origin| match origin {
            Origin::File(_) => &[][..],
            Origin::Criteria(criteria) => criteria,
        });
        let criteria: Vec<_> = criteria.copied().collect();
        let settings = self.criteria.settings(&project.config, &criteria)?;
        let measured = self.measured()?;
        let narrowed = self.oracle.map(|level| as_seen_at(level, &project.model)).transpose()?;

        let bar = Bar::new();
        let space = project.explore(&[&criteria[..], &measured].concat(), &bar)?;
        let entries = origins.iter().map(|origin| origin.entry(&space, &settings, &bar));
        let entries: Vec<_> = entries.collect::<Result<_>>()?;
        let suites: Vec<_> = entries.iter().map(|entry| &entry.tests[..]).collect();
        // The suites are made as `test` makes them, whatever the oracle.
        let narrowed = (narrowed.as_ref())
            .map(|model| StateSpace::explore(model, Purpose::Tests, project.budget(), &bar));
        let judged = narrowed.as_ref().unwrap_or(&space);
        let scoring = Scoring::new(judged, &suites, &settings, &bar);
        let coverage = coverage(&space, &measured, &settings, &suites, &bar)?;
        drop(bar);

        if scoring.count(Fate::Equivalent) == scoring.mutants.len() {
            return Err(Error::Input(match scoring.mutants.len() {
                0 => "there is nothing to score: these operators make no mutant of this model"
                    .to_owned(),
                all => format!(
                    "there is nothing to score: of {}, all are equivalent",
                    counted(all, "mutant")
                ),
            }));
        }
        let report = Report {
            space: judged,
            entries: &entries,
            scoring: &scoring,
            covered: Covered {
                space: &space,
                entries: &entries,
                coverage: &coverage,
                listing: self.listing,
            },
            listing: self.listing,
        };
        if json {
            out.json(&report.as_json()?)
        } else {
            report.show(out)
        }
        out.flush();

        let mut status = Status::Fine;
        for (index, entry) in entries.iter().enumerate() {
            let share = scoring.score(index, |_| true);
            if let Some((least, _)) =
                self.min_score.zip(share.percent()).filter(|(least, is)| is < least)
            {
                let score = report::share(share);
                terminal::warn(&format!(
                    "{} scores {score}, under --min-score {least}",
                    entry.name
                ));
                status = Status::Finding;
            }
        }
        Ok(status)
    }

    /// The criteria whose coverage is shown. `transitions` is always the first.
    fn measured(&self) -> Result<Vec<Criterion>> {
        if self.coverage.contains(&Criterion::Random) {
            return Err(Error::Input("`random` has no goals, so it has no coverage".to_owned()));
        }
        // The scores already say how the mutants fare, and searching for them twice takes long.
        let is_scored = |criterion: &Criterion| {
            matches!(criterion, Criterion::Default | Criterion::Mutants | Criterion::TransferFaults)
        };
        let mut named = self.criteria.criteria.clone();
        named.retain(|criterion| !is_scored(criterion));
        Ok([vec![Criterion::Transitions], options::first_given([&self.coverage, &named])].concat())
    }

    /// In the order of the command line, which only the parser's own record has kept.
    fn origins(&self, matches: &ArgMatches, config: &Config) -> Vec<Origin> {
        let positions = |id| matches.indices_of(id).into_iter().flatten();
        let files = self.suites.iter().cloned().map(Origin::File);
        let criteria = self.criteria.criteria.iter().map(|&each| Origin::Criteria(vec![each]));
        let mut given: Vec<_> = positions(SUITE_ID)
            .zip(files)
            .chain(positions(CriteriaArgs::ID).zip(criteria))
            .collect();
        if given.is_empty() {
            let (files, criteria) = config.usual_tests();
            let generated = (!criteria.is_empty()).then_some(Origin::Criteria(criteria));
            return files.into_iter().map(Origin::File).chain(generated).collect();
        }
        given.sort_by_key(|(position, _)| *position);
        given.into_iter().map(|(_, origin)| origin).collect()
    }
}

impl Origin {
    fn entry(
        &self,
        space: &StateSpace<'_>,
        settings: &Settings,
        progress: &dyn Progress,
    ) -> Result<Entry> {
        let (name, tests, criteria, made_with) = match self {
            Self::File(path) => {
                let suite = suite_file::read(path, space.model())?;
                let made_with =
                    Settings { operators: suite.recipe.operators(), ..settings.clone() };
                (path.display().to_string(), suite.tests, suite.recipe.criteria(), made_with)
            }
            Self::Criteria(criteria) => {
                let name = criteria.iter().map(|each| each.name()).collect::<Vec<_>>().join("+");
                let tests = generate(space, criteria, settings, &[], progress)?.tests;
                (name, tests, criteria.clone(), settings.clone())
            }
        };
        if count_steps(&tests) == 0 {
            return Err(Error::Input(format!(
                "the suite `{name}` has no steps, so there is nothing to score"
            )));
        }
        let mut circular = settings.operators.clone();
        circular.retain(|&operator| criteria.iter().any(|each| each.targets(operator, &made_with)));
        Ok(Entry { name, tests, circular })
    }
}

/// A copy of the model whose steps show just what the level compares.
fn as_seen_at(level: Oracle, model: &Model) -> Result<Model> {
    if level == Oracle::Contracts {
        let why = "contracts are not evaluated on model mutants; choose outputs, state or full";
        return Err(Error::Input(why.to_owned()));
    }
    let mut copy = Model::load(model.sources.clone()).map_err(Error::Rejected)?;
    copy.show_only(Shown { state: level >= Oracle::State, observers: level == Oracle::Full });
    Ok(copy)
}
