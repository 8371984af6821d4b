//! `sneakpath score`

mod code_report;
mod combined;
mod covered;
mod imported;
mod keeping;
mod overlap;
mod report;

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use code_report::CodeReport;
use covered::Covered;
use keeping::Keeping;
use report::Report;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::measure::cluster::ClusterArgs;
use sneakpath_app::measure::code_mutation::{CellCache, Mutation};
use sneakpath_app::measure::code_options::CodeArgs;
use sneakpath_app::measure::shards::ShardArgs;
use sneakpath_app::measure::{
    CodeRun, Entry, Origin, as_seen_at, score_model, shards, usual_origins,
};
use sneakpath_app::messages::Listing;
use sneakpath_app::progress::Bar;
use sneakpath_app::project::config::Config;
use sneakpath_app::project::implementation::ImplementationArgs;
use sneakpath_app::project::options::{CriteriaArgs, ModelArgs};
use sneakpath_app::project::secrets::command_label;
use sneakpath_app::project::{Project, config, flag_values, options};
use sneakpath_app::runs::record;
use sneakpath_app::runs::record::Record;
use sneakpath_app::runs::store::Store;
use sneakpath_app::terminal::Out;
use sneakpath_app::{files, terminal};
use sneakpath_engine::{Criterion, Oracle, Purpose, Scoring, Share, StateSpace};
use sneakpath_mutate::OwnSuite;

const SUITE_ID: &str = "suite";
const COMMAND_ID: &str = "test-command";

/// Measure what suites would miss, by mutating the model and the code
#[derive(clap::Args)]
#[command(mut_arg(CriteriaArgs::ID, |it| it.help(format!(
    "Score a suite generated for this criterion; each of several makes its own: {}",
    sneakpath_app::messages::listed(Criterion::ALL)
))))]
#[command(after_help = "\
Examples:
  sneakpath score atm.sneak --suite mine.json --criterion transitions,random,default
  sneakpath score atm.sneak --impl atm.py:Atm --mutate
  sneakpath score --suite tests --mutate src")]
pub struct Score {
    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    implementation: ImplementationArgs,

    /// A suite file, or a file or folder of your own tests; it can be repeated. Each criterion
    /// makes one more suite
    #[arg(id = SUITE_ID, long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    /// A command that runs your own tests, as one more suite; it can be repeated
    #[arg(id = COMMAND_ID, long = "test-command", value_name = "CMD", value_parser = flag_values::command)]
    test_commands: Vec<sneakpath_process::Words>,

    #[command(flatten)]
    criteria: CriteriaArgs,

    /// Show each suite's coverage under these criteria [default: transitions, and those of
    /// --criterion that have goals of their own]
    #[arg(long, value_name = "C,...", value_delimiter = ',')]
    coverage: Vec<Criterion>,

    /// Kill mutants only by what this level compares: outputs, state, full or, for code, contracts
    /// [default: all that the model shows]
    #[arg(long, value_name = "LEVEL")]
    oracle: Option<Oracle>,

    /// End with status 1 if a suite's MS is below this; with --mutate, its MS on the code
    #[arg(long, value_name = "PERCENT", value_parser = flag_values::percent)]
    min_score: Option<f64>,

    /// Run nothing, and score a report of Stryker (JSON) or PIT (XML)
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "ModelArgs", "ImplementationArgs", "DeadlineArgs", SUITE_ID, COMMAND_ID, CriteriaArgs::ID, "MutationArgs",
        "coverage", "oracle", "CodeArgs", "ShardArgs", "ClusterArgs",
    ])]
    import: Option<PathBuf>,

    #[command(flatten)]
    keeping: Keeping,

    #[command(flatten)]
    listing: Listing,

    #[command(flatten)]
    code: CodeArgs,

    #[command(flatten)]
    shards: ShardArgs,

    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Score {
    pub fn run(self, matches: &ArgMatches, json: bool, out: &mut Out) -> Result<Status> {
        if let Some(file) = &self.import {
            return self.run_import(file, json, out);
        }
        self.run_as(&self.cluster.shard_args(&self.shards)?, matches, json, out)
    }

    fn run_as(
        &self,
        part: &ShardArgs,
        matches: &ArgMatches,
        json: bool,
        out: &mut Out,
    ) -> Result<Status> {
        let (given, jobs) = (self.given_origins(matches)?, matches.get_one("jobs").copied());
        let (project, alone) = self.open(&given)?;
        let (model, config) = match &project {
            Some(project) => (Some(&project.model), &project.config),
            None => (None, &alone),
        };
        let origins = if given.is_empty() { usual_origins(config, model)? } else { given };
        self.keeping.matrix.iter().try_for_each(|matrix| matrix.guard(None))?;
        let criteria: Vec<_> = origins.iter().flat_map(Origin::criteria).copied().collect();
        let settings = self.criteria.settings(config, &criteria)?;
        let measured = self.measured()?;
        let mutation = self.mutation(&origins, config, jobs)?;
        if mutation.is_none() && part.is_used() {
            return Err(shards::nothing_to_divide("add --mutate"));
        }
        let narrowed =
            model.zip(self.oracle).map(|(it, level)| as_seen_at(level, it, mutation.is_some()));
        let narrowed = narrowed.transpose()?;

        let suite_files: Vec<_> = origins.iter().filter_map(Origin::file).collect();
        let shards = part.open(config.folder())?;
        let store = if shards.is_shard() { None } else { Store::if_writable(config.folder())? };
        let store = store.map(|store| store.saving_repeats(!shards.is_used()));
        let matrix = self.keeping.matrix.iter().map(|file| file.path().into());
        let unread = [suite_files, matrix.collect()].concat();
        let cell_cache = |it| {
            let cell_cache =
                CellCache::new((store.as_ref(), &shards), self.keeping.fresh, it, &unread)?;
            Ok::<_, Error>((it, cell_cache))
        };
        let code = mutation.as_ref().map(cell_cache).transpose()?;

        let bar = Bar::new();
        let explored = [&criteria[..], &measured].concat();
        let own_suites: Vec<_> = origins.iter().filter_map(Origin::own_suite).collect();
        let needs_space = !shards.is_shard() || own_suites.len() < origins.len();
        let space = project.as_ref().filter(|_| needs_space).map(|it| it.explore(&explored, &bar));
        let space = space.transpose()?;
        let entries = origins.iter().map(|origin| origin.entry(space.as_ref(), &settings, &bar));
        let mut entries: Vec<_> = entries.collect::<Result<_>>()?;
        let mut record =
            Record { suites: entries.iter().map(Entry::as_suite).collect(), ..Record::default() };
        if let Some((mutation, cell_cache)) = &code {
            let (implementation, oracle) = (&self.implementation, self.oracle.or(config.oracle));
            let run = CodeRun { mutation, cell_cache, model, config, implementation, oracle };
            if shards.is_used() {
                let mut inputs = run.inputs(&own_suites)?;
                let tests = entries.iter().flat_map(|entry| &entry.tests);
                let ids: Vec<_> = tests.filter_map(|test| Some(test.id(model?))).collect();
                inputs.add("the model's tests", &ids.join(" "));
                shards.admit(inputs)?;
            }
            if self.cluster.submits() && shards.is_shard() {
                drop((bar, space));
                let merge = self.cluster.campaign(&shards, jobs, self.keeping.fresh)?;
                return self.run_as(&merge, matches, json, out);
            }
            run.score(&mut entries, &mut record, &bar)?;
        }
        if shards.is_shard() {
            drop(bar);
            return shards.finish(json, out);
        }
        // The suites are made as `test` makes them, whatever the oracle.
        let narrowed = narrowed.as_ref().zip(project.as_ref()).map(|(model, project)| {
            StateSpace::explore(model, Purpose::Tests, project.budget(), &bar)
        });
        let spaces = space.as_ref().map(|space| [space, narrowed.as_ref().unwrap_or(space)]);
        let scored = spaces.map(|it| {
            score_model(Scoring::with_census, it, &entries, &measured, &settings, &mut record, &bar)
        });
        let scored = scored.transpose()?;
        drop(bar);

        let listing = self.listing;
        let model_report =
            spaces.zip(scored.as_ref()).map(|([space, judged], (scoring, coverage))| {
                let covered = Covered { space, entries: &entries, coverage, listing };
                Report { space: judged, entries: &entries, scoring, covered, listing }
            });
        let code_report = mutation.as_ref().map(|mutation| CodeReport {
            record: &record,
            scores: record.scores(&record.code_mutants),
            root: Some(&mutation.mutants.root),
            reused_cells: code.as_ref().map_or(0, |(_, cell_cache)| cell_cache.reused_cells()),
            listing,
        });
        let commands = origins.iter().map(|origin| match origin.own_suite() {
            Some(OwnSuite::Command(words)) => Some(command_label(words, config.folder())),
            _ => None,
        });
        let kept = (&record, &Vec::from_iter(commands)[..]);
        self.present(kept, model_report.as_ref(), code_report.as_ref(), store, json, out)
    }

    fn present(
        &self,
        (record, labels): (&Record, &[Option<String>]),
        model: Option<&Report<'_>>,
        code: Option<&CodeReport<'_>>,
        store: Option<Store>,
        json: bool,
        out: &mut Out,
    ) -> Result<Status> {
        if json {
            out.json(&combined::as_json(record, model, code)?);
        } else {
            combined::show(out, record, model, code);
        }
        out.flush();
        self.keeping.keep(store.as_ref(), record, labels)?;
        Ok(self.judge(record, |suite| match code {
            Some(code) => code.scores.score_where(suite, |_| true),
            None => model.expect("there is a model, or code").scoring.whole_score(suite, None),
        }))
    }

    /// The project, or where no model is named or needed, just the configuration.
    fn open(&self, given: &[Origin]) -> Result<(Option<Project>, Config)> {
        let folder = match self.model.model.as_deref() {
            None => Some(Path::new("")),
            Some(file) if file.ends_with(config::FILE_NAME) => Some(files::folder_of(file)),
            Some(place) => place.is_dir().then_some(place),
        };
        if let Some(folder) = folder.filter(|_| given.iter().all(|it| it.own_suite().is_some())) {
            let config = Config::of_folder(folder)?;
            let suite = config.suite.as_deref().map(Origin::of_path).transpose()?;
            let has_own = !given.is_empty()
                || config.test_command.is_some()
                || suite.is_some_and(|suite| suite.own_suite().is_some());
            let wants_model = config.model.is_some()
                || config.subject.is_some()
                || self.implementation.is_given()
                || !self.coverage.is_empty();
            if has_own && !wants_model {
                return Ok((None, config));
            }
        }
        Ok((Some(self.model.open()?), Config::default()))
    }

    fn mutation(
        &self,
        origins: &[Origin],
        config: &Config,
        jobs: Option<u16>,
    ) -> Result<Option<Mutation>> {
        let own_suites: Vec<_> = origins.iter().filter_map(Origin::own_suite).collect();
        let refuse = |why: &str| Err(Error::Input(why.to_owned()));
        let Some(request) = self.code.request(&self.criteria.mutation, config, jobs)? else {
            return match (own_suites.is_empty(), self.implementation.is_given()) {
                (true, false) => Ok(None),
                (true, true) => refuse("`score` runs an implementation only with --mutate"),
                (false, _) => refuse("your own tests are scored on the code: add --mutate PATH"),
            };
        };
        let needs_subject = own_suites.len() < origins.len();
        // The configuration's implementation has no bearing on own tests of other files.
        let is_wanted = needs_subject || request.paths.is_empty();
        let subject = match self.implementation.subject_in(config) {
            Err(error) if needs_subject || self.implementation.is_given() => return Err(error),
            subject => subject.ok().filter(|_| is_wanted),
        };
        Mutation::prepare(request, config, subject.as_ref(), &own_suites).map(Some)
    }

    fn judge(&self, record: &Record, score: impl Fn(usize) -> Share) -> Status {
        let mut status = Status::Fine;
        for (index, record::Suite { name, .. }) in record.suites.iter().enumerate() {
            let share = score(index);
            if let Some((least, _)) =
                self.min_score.zip(share.percent()).filter(|(least, is)| is < least)
            {
                let score = report::share(share);
                terminal::warn(&format!("{name} scores {score}, under --min-score {least}"));
                status = Status::Finding;
            }
        }
        status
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
    fn given_origins(&self, matches: &ArgMatches) -> Result<Vec<Origin>> {
        let positions = |id| matches.indices_of(id).into_iter().flatten();
        let files: Vec<_> =
            self.suites.iter().map(|it| Origin::of_path(it)).collect::<Result<_>>()?;
        let commands = self.test_commands.iter().map(|words| Origin::of_command(&words.0));
        let criteria = self.criteria.criteria.iter().map(|&each| Origin::Criteria(vec![each]));
        let mut given: Vec<_> = positions(SUITE_ID)
            .zip(files)
            .chain(positions(COMMAND_ID).zip(commands))
            .chain(positions(CriteriaArgs::ID).zip(criteria))
            .collect();
        given.sort_by_key(|(position, _)| *position);
        Ok(given.into_iter().map(|(_, origin)| origin).collect())
    }
}
