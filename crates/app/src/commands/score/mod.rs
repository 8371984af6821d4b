//! `sneakpath score`: what suites would miss, measured by mutating the model and the code.

pub mod code;
pub mod coverage;
mod delivery;
mod first_kills;
mod keeping;
pub mod model;
mod request;
mod setup;
mod sheet;

use std::path::Path;

pub use delivery::Delivery;
pub use first_kills::Kills;
use keeping::Keeping;
use model::ModelRun;
pub use request::{NamedSuite, Request};
use serde::Serialize;
pub use sheet::{OnLine, ScoreSheet, SuiteScores};
use sneakpath_engine::{Progress, Purpose, Scoring, StateSpace};
use sneakpath_mutate::OwnSuite;

use super::parts::{CommandResult, Context};
use crate::error::{Error, Result, Status};
use crate::measure::code_mutation::{CellCache, Mutation};
use crate::measure::shards::{self, Inputs, Shards};
use crate::measure::{
    CodeRun, Entry, Origin, ShardOptions, ShardSummary, as_seen_at, score_model, usual_origins,
};
use crate::project::config::Config;
use crate::runs::exchange;
use crate::runs::record::Record;
use crate::runs::store::Store;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Scored {
    Whole(Box<ScoreSheet>),
    /// A shard has no scores, only a result file for the merge.
    Shard(ShardSummary),
}

impl CommandResult for Scored {
    fn conclude(self) -> Result<Status> {
        match self {
            Self::Whole(sheet) => sheet.conclude(),
            Self::Shard(summary) => summary.conclude(),
        }
    }
}

pub fn run(request: Request, context: Context) -> Result<Scored> {
    run_part(&request, &request.cluster.shard_options(&request.shards)?, context)
}

/// Runs nothing: another tool's report is shown and stored like a run.
pub fn import(
    file: &Path,
    delivery: Delivery,
    Context { progress, .. }: Context,
) -> Result<Scored> {
    delivery.guard(Some(file))?;
    let record = exchange::import(file, progress)?;
    let code = code::measure(&record, None, 0, delivery.limit);
    let store = Store::if_writable(Config::default().folder(), progress)?;
    let (labels, home, root) = Default::default();
    let keeping = Keeping { record, labels, store, home, root, delivery, progress };
    Ok(Scored::Whole(ScoreSheet::new(None, Some(code), keeping).into()))
}

/// Runs the whole, one shard of it, or the merge of its shards.
fn run_part(request: &Request, part: &ShardOptions, context: Context) -> Result<Scored> {
    let (Request { delivery, .. }, progress) = (request, context.progress);
    let given = request.given_origins()?;
    let (project, alone) = request.open(&given, progress)?;
    let (model, config) = match &project {
        Some(project) => (Some(&project.model), &project.config),
        None => (None, &alone),
    };
    let origins = if given.is_empty() { usual_origins(config, model)? } else { given };
    delivery.guard(None)?;
    let criteria = Vec::from_iter(origins.iter().flat_map(Origin::criteria).copied());
    let settings = request.criteria.settings(config, &criteria, progress)?;
    let measured = request.measured()?;
    let mutation = request.mutation(&origins, config, context)?;
    if mutation.is_none() && part.is_used() {
        return Err(shards::nothing_to_divide("add --mutate"));
    }
    let narrow = |(model, level)| as_seen_at(level, model, mutation.is_some(), progress);
    let narrowed = model.zip(request.oracle).map(narrow).transpose()?;

    let shards = part.open(config.folder())?;
    let store = store_for(&shards, config, progress)?;
    let is_idle = mutation.as_ref().is_some_and(Mutation::is_idle);
    let cells = (store.as_ref().filter(|_| !is_idle), &shards);
    let unread = Vec::from_iter(origins.iter().filter_map(Origin::file).chain(delivery.paths()));
    let with_cache = |it| Ok::<_, Error>((it, CellCache::new(cells, request.fresh, it, &unread)?));
    let code = mutation.as_ref().map(with_cache).transpose()?;

    let own_suites = Vec::from_iter(origins.iter().filter_map(Origin::own_suite));
    // The user's own tests have no steps in the model until they have run.
    let scores_model = !shards.is_shard() && (own_suites.is_empty() || !is_idle);
    let needs_space = scores_model || own_suites.len() < origins.len();
    let explored = [&criteria[..], &measured].concat();
    let space = project.as_ref().filter(|_| needs_space).map(|it| it.explore(&explored));
    let space = space.transpose()?;
    let entries = origins.iter().map(|origin| origin.entry(space.as_ref(), &settings, progress));
    let mut entries: Vec<_> = entries.collect::<Result<_>>()?;
    let mut record =
        Record { suites: entries.iter().map(Entry::as_suite).collect(), ..Record::default() };
    record.setup = request.setup(mutation.as_ref(), &origins, config);

    if let Some((mutation, cell_cache)) = &code {
        let (implementation, oracle) = (&request.implementation, request.oracle.or(config.oracle));
        let run = CodeRun { mutation, cell_cache, model, config, implementation, oracle };
        if shards.is_used() {
            shards.admit(inputs_of(&run, &own_suites, &entries)?, progress)?;
        }
        if request.cluster.submits() && shards.is_shard() {
            drop(space);
            let merge = match is_idle {
                true => ShardOptions::default(),
                false => {
                    request.cluster.campaign(&shards, context.jobs, request.fresh, progress)?
                }
            };
            return run_part(request, &merge, context);
        }
        record.first_kills = request.first_kills(mutation, &origins, config.folder());
        run.score(&mut entries, &mut record, progress)?;
    }
    if shards.is_shard() {
        return shards.finish().map(Scored::Shard);
    }

    let mut of_model = None;
    if let Some((project, space)) = project.as_ref().zip(space.as_ref()).filter(|_| scores_model) {
        // The suites are made as `test` makes them, whatever the oracle.
        let explore =
            |model| StateSpace::explore(model, Purpose::Tests, project.budget(), progress);
        let narrowed = narrowed.as_ref().map(explore);
        let spaces @ [_, judged] = [space, narrowed.as_ref().unwrap_or(space)];
        let (scorer, entries) = (Scoring::counting_transfers, &entries[..]);
        let (scoring, coverage) =
            &score_model(scorer, spaces, entries, &measured, &settings, &mut record, progress)?;
        let run = ModelRun { space, judged, entries, scoring, coverage, limit: delivery.limit };
        of_model = Some(run.measure(&record)?);
    }
    let root = mutation.as_ref().map(|it| it.mutants.original.root.clone()).unwrap_or_default();
    let of_code = code.map(|(mutation, cell_cache)| {
        let mut scores =
            code::measure(&record, Some(&root), cell_cache.reused_cells(), delivery.limit);
        scores.mutants.skipped = mutation.mutants.skipped;
        scores.mutants.unread_changes = mutation.unread_changes.clone();
        scores.mutants.passed_over = mutation.passed_over.clone();
        scores.mutants.ignore_file = Some(mutation.marks.file(config));
        for (suite, entry) in scores.suites.iter_mut().zip(entries) {
            suite.audit = entry.audited;
        }
        scores
    });
    let (labels, home) = (keeping::labels(&origins, config), config.folder().into());
    let keeping =
        Keeping { record, labels, store, home, root, delivery: delivery.clone(), progress };
    Ok(Scored::Whole(ScoreSheet::new(of_model, of_code, keeping).into()))
}

/// A shard never opens the store.
fn store_for(shards: &Shards, config: &Config, progress: &dyn Progress) -> Result<Option<Store>> {
    if shards.is_shard() {
        return Ok(None);
    }
    let store = Store::if_writable(config.folder(), progress)?;
    Ok(store.map(|store| store.saving_repeats(!shards.is_used())))
}

/// What all shards of the run must have in common.
fn inputs_of(run: &CodeRun<'_>, own_suites: &[&OwnSuite], entries: &[Entry]) -> Result<Inputs> {
    let mut inputs = run.inputs(own_suites)?;
    let tests = entries.iter().flat_map(|entry| &entry.tests);
    let ids = Vec::from_iter(tests.filter_map(|test| Some(test.id(run.model?))));
    inputs.add("the model's tests", &ids.join(" "));
    Ok(inputs)
}
