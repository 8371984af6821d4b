//! `harden` with no model: tests in the project's framework, whose oracle is the code as it is.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use sneakpath_connect::Settings;
use sneakpath_connect::calls::Catalogue;
use sneakpath_explorer::{Hunt, Kills, calls_in_words, kill};
use sneakpath_languages::Language;
use sneakpath_mutate::{CallLab, LabError, Overlay, OwnSuite};

use super::confirming::{Confirming, Test};
use super::standing::survivors_of;
use super::{CodeKills, Request};
use crate::commands::Context;
use crate::commands::pinned_file::{PinnedFile, budget};
use crate::error::{Error, Result};
use crate::files::{self, output};
use crate::measure::code_mutation::{CellCache, Mutation, OwnVerdicts, own_suite_at, own_suite_in};
use crate::measure::shards::Shards;
use crate::project::config::Config;
use crate::project::options::Tested;
use crate::runs::store::Store;

/// The search may take so long, and more for each mutant. Its steps end it sooner unless the code is slow.
const TIME: Duration = Duration::from_secs(25);
const TIME_FOR_A_MUTANT: Duration = Duration::from_millis(250);
const CAUTION: &str = "These tests record what the code does today, right or wrong, so read them.";
/// The start of the header's line that names the code.
const PURPOSE: &str = "Each kills a mutant of";

#[derive(Serialize)]
pub struct WrittenTests {
    /// `None` if no test was found.
    pub file: Option<String>,
    pub tests: usize,
    pub characters: usize,
    /// The framework that has passed the tests, and has seen them make the kills that are counted.
    pub confirmed_by: Option<String>,
    pub code_mutants: CodeKills,
    /// The ids of the survivors that no call has reached.
    pub unreached: Vec<String>,
    pub crashes: Vec<Crash>,
    pub not_called: Vec<NotCalled>,
    /// That the search has made.
    pub calls: u64,
    /// Whether the clock has ended the search.
    pub cut_short: bool,
    #[serde(skip)]
    pub has_own_tests: bool,
}

#[derive(Serialize)]
pub struct Crash {
    pub calls: Vec<String>,
    pub what: String,
}

#[derive(Serialize)]
pub struct NotCalled {
    pub name: String,
    pub why: String,
}

pub(super) fn run(
    request: &Request,
    language: &'static Language,
    context: Context,
) -> Result<WrittenTests> {
    let (config, progress) = (&Config::of_folder(Path::new(""))?, context.progress);
    output::guard(&request.output, output::Kind::Pinned(language, "harden"))?;
    let (mut suite, is_suite_named) = own_suite(request, config)?;
    let mut mutation = prepare(request, language, (config, suite.as_ref()), context)?;
    if !is_suite_named && request.output.exists() {
        // The framework may have been found by the very file that is replaced.
        suite = mutation.suite_in_copy()?;
    }
    let purpose = purpose(request, &mutation)?;
    let usual = &request.implementation.deadlines.settings(config);
    let own = suite.as_ref().map(|it| verdicts(request, &mutation, (it, usual), config, context));
    let own = own.transpose()?.flatten();
    let (has_own_tests, own) = (own.is_some(), own.unwrap_or_default());

    progress.begin("building the mutants", None);
    let target = mutation.call_target(language, usual.clone());
    let mut lab = CallLab::open(&target, &mutation.mutants)?;
    lab.vary_environment();
    let (catalogue, root) = (lab.catalogue().clone(), &mutation.mutants.original.root.clone());
    let place = (&*catalogue, root.as_path());
    let file = PinnedFile::new(&request.output, (language, "harden"), place, &target.settings)?;
    let survivors = survivors_of(&mutation, &own);
    let time = TIME + TIME_FOR_A_MUTANT * survivors.len() as u32;
    let (budget, can_write) = (&budget(request.effort, None, time), &|pin: &_| file.can_hold(pin));
    let (seed, own_calls) = (mutation.request.seed, &own.calls);
    let hunt = Hunt { mutants: &survivors, own_calls, seed, budget, can_write, progress };
    let kills = search(lab, &hunt)?;

    let not_called = not_called(&catalogue, &kills);
    let mut code_mutants =
        CodeKills::by_own_tests(&mutation, &own, |it| kills.unrunnable.contains(it));
    let id = |&mutant: &usize| mutation.mutants.list[mutant].id.clone();
    let unreached = kills.unreached.iter().map(id).collect();
    let test = |(pin, own): (_, Vec<_>)| Test { pin, mutants: own.iter().map(id).collect() };
    let tests = kills.tests.into_iter().map(test).collect();
    let (header, own_tests) = (&[CAUTION, &purpose], own.calls.len());
    let confirming = Confirming { file: &file, header, is_suite_named, own_tests, usual, progress };
    let written = confirming.write(&mut mutation, tests)?;
    code_mutants.add(&written);

    let crash = |it: sneakpath_explorer::Crash| Crash {
        calls: calls_in_words(&catalogue, &it.script),
        what: it.what,
    };
    Ok(WrittenTests {
        file: (!written.tests.is_empty()).then(|| request.output.display().to_string()),
        tests: written.tests.len(),
        characters: written.characters,
        confirmed_by: written.confirmed_by,
        crashes: kills.crashes.into_iter().map(crash).collect(),
        calls: budget.calls(),
        cut_short: budget.is_cut_short(),
        code_mutants,
        unreached,
        not_called,
        has_own_tests,
    })
}

/// It is an error if there are survivors and nothing can be called.
fn search(mut lab: CallLab<'_>, hunt: &Hunt<'_>) -> Result<Kills> {
    if hunt.mutants.is_empty() {
        return Ok(Kills::default());
    }
    let kills = kill(&mut lab, hunt).map_err(LabError::from)?;
    if !kills.called.is_empty() {
        return Ok(kills);
    }
    let reasons = not_called(lab.catalogue(), &kills).into_iter().take(5);
    let reasons = String::from_iter(reasons.map(|it| format!("\n  {}: {}", it.name, it.why)));
    Err(Error::Input(format!("nothing public in these files could be called{reasons}")))
}

/// Refuses to replace the tests of other code.
fn purpose(request: &Request, mutation: &Mutation) -> Result<String> {
    let way = |path: &PathBuf| files::way(&mutation.mutants.original.root, &files::resolved(path));
    let paths = mutation.request.paths.iter().map(|it| way(it).display().to_string());
    let paths = Vec::from_iter(BTreeSet::from_iter(paths.filter(|it| !it.is_empty()))).join(", ");
    let purpose = format!("{PURPOSE} {}.", if paths.is_empty() { "the project" } else { &paths });
    let old = std::fs::read_to_string(&request.output).unwrap_or_default();
    match old.lines().find_map(|line| Some(line[line.find(PURPOSE)?..].trim_end())) {
        Some(line) if line != purpose => Err(Error::Input(format!(
            "{} holds the tests of{}, so it is not overwritten: name another file, or delete this one first",
            request.output.display(),
            line[PURPOSE.len()..].trim_end_matches('.')
        ))),
        _ => Ok(purpose),
    }
}

/// With whether the user has named it, and it is not just the project's.
fn own_suite(request: &Request, config: &Config) -> Result<(Option<OwnSuite>, bool)> {
    let Some(path) = request.suite.as_ref().or(config.suite.as_ref()) else {
        return Ok(match &config.test_command {
            Some(words) => (Some(OwnSuite::Command(words.clone())), true),
            None => (own_suite_in(config.folder()).ok(), false),
        });
    };
    output::spare(&request.output, [path.as_path()])?;
    match own_suite_at(path)? {
        None if request.suite.is_some() => Err(Error::Input(format!(
            "with no model, --suite names your own tests, and {} is none",
            path.display()
        ))),
        suite => {
            Ok((suite.clone().or_else(|| own_suite_in(config.folder()).ok()), suite.is_some()))
        }
    }
}

fn prepare(
    request: &Request,
    language: &'static Language,
    (config, suite): (&Config, Option<&OwnSuite>),
    Context { jobs, progress }: Context,
) -> Result<Mutation> {
    let wanted = request.code.request(&request.mutation, config, Tested::ByOwnTestsAlone, jobs)?;
    let mut wanted = wanted.ok_or_else(|| {
        Error::Input("name the code to write tests for: --mutate PATH".to_owned())
    })?;
    wanted.stops_at_kill = true;
    if wanted.paths.is_empty() && suite.is_none() {
        wanted.paths.push(".".into());
    }
    let mut mutation = Mutation::prepare(wanted, config, None, suite.as_slice(), progress)?;
    let mutants = &mut mutation.mutants;
    // Its kills would be counted as the user's, and then be lost with it.
    mutants.original.overlay = Some(Overlay { file: files::resolved(&request.output), text: None });
    let is_own = |file: usize| Language::of(&mutants.files[file].path) == Some(language);
    let all = mutants.list.len();
    mutants.list.retain(|it| it.changes.iter().all(|&it| is_own(mutants.changes[it].file)));
    if mutants.list.len() < all {
        let why = format!(
            "{} is in {}, so it cannot test the files in other languages",
            request.output.display(),
            language.name
        );
        if mutants.list.is_empty() {
            return Err(Error::Input(why));
        }
        progress.warn(&why);
    }
    Ok(mutation)
}

/// `None` if the project turns out to have no test of this code.
fn verdicts(
    request: &Request,
    mutation: &Mutation,
    suite: (&OwnSuite, &Settings),
    config: &Config,
    Context { progress, .. }: Context,
) -> Result<Option<OwnVerdicts>> {
    let (store, shards) = (Store::if_writable(config.folder(), progress)?, Shards::default());
    let cell_cache = CellCache::new((store.as_ref(), &shards), request.fresh, mutation, &[])?;
    progress.begin("running the tests with no mutant", None);
    match mutation.own_verdicts(suite, &cell_cache, true)? {
        Err(why) if why.is_lack_of_tests() => Ok(None),
        verdicts => Ok(Some(verdicts?)),
    }
}

fn not_called(catalogue: &Catalogue, kills: &Kills) -> Vec<NotCalled> {
    let called =
        HashSet::<_>::from_iter(kills.called.iter().map(|&it| catalogue.callables[it].title()));
    let uncalled =
        kills.uncalled.iter().map(|(it, why)| (catalogue.callables[*it].title(), why.clone()));
    let uncalled =
        indexmap::IndexMap::<_, _>::from_iter(uncalled.filter(|it| !called.contains(&it.0)));
    let all = uncalled.into_iter().chain(catalogue.passed_over.clone());
    all.map(|(name, why)| NotCalled { name, why }).collect()
}
