//! Mutation of the user's code, from the paths that were named to the rows of a [`Record`].
//!
//! [`Record`]: crate::runs::record::Record

mod calls;
mod campaign;
pub mod cell_cache;
mod cells;
mod covering;
mod harden;
mod ignore;
mod inputs;
mod lineage;
mod no_model;
mod own_rows;
mod own_tests;
mod since;
mod sources;
pub mod walk;
mod writable;

use std::path::PathBuf;

pub use calls::Translator;
pub use campaign::Campaign;
pub use cell_cache::CellCache;
pub use covering::CoveringSuites;
pub use harden::Hardened;
pub use ignore::Marks;
pub use no_model::{OwnVerdicts, unmutated};
pub use own_rows::Audited;
pub use own_tests::{own_suite_at, own_suite_in};
use sneakpath_connect::{Secrets, Settings, Target};
use sneakpath_engine::{Oracle, Progress};
use sneakpath_languages::{foreign_folders, tool_caches};
use sneakpath_model::{Machine, counted};
use sneakpath_mutate::{Choice, ModelTests, Mutants, Original, OwnSuite, Plan, Selection};
use sneakpath_process::TemporaryFolder;
pub use sources::{PassedOver, Why};

use crate::error::{Error, Result};
use crate::project::config::Config;
use crate::project::implementation;
use crate::project::subject::Subject;

/// As a change of a line or two has.
const FEW_MUTANTS: usize = 12;

/// What to mutate, and how.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Files and folders. None stands for the implementation's own.
    pub paths: Vec<PathBuf>,
    /// Patterns for the files to leave out, besides the configuration's.
    pub exclude: Vec<PathBuf>,
    pub operators: Vec<Choice>,
    pub is_second_order: bool,
    /// The most mutants, drawn at random.
    pub sample: Option<usize>,
    pub seed: u64,
    /// A git revision.
    pub since: Option<String>,
    pub ignore: Option<PathBuf>,
    pub is_isolated: bool,
    /// Whether a mutant meets no more of the user's own tests once one has killed it.
    pub stops_at_kill: bool,
    pub jobs: Option<u16>,
}

/// The mutants that a request stands for, and where they are built.
pub struct Mutation {
    pub mutants: Mutants,
    pub marks: Marks,
    /// In the order of their paths.
    pub passed_over: Vec<PassedOver>,
    /// Those of them that `--since` would have scored, had they been readable.
    pub unread_changes: Vec<PassedOver>,
    /// Whether `--sample` or `--since` has left some out.
    pub is_sampled: bool,
    pub request: Request,
    /// A build that refuses a mutant may print them.
    secrets: Secrets,
    /// Absolute. Builds and tests run in its copy.
    folder: PathBuf,
    /// What the configuration names for the program to use, perhaps outside the copy.
    inputs: Vec<PathBuf>,
    /// No later run could use these builds, so they stay out of the user's folder.
    builds: TemporaryFolder,
    progress: &'static dyn Progress,
}

impl Mutation {
    /// Also makes Ctrl-C end every child. There is at least one mutant, unless `since` is given.
    pub fn prepare(
        request: Request,
        config: &Config,
        subject: Option<&Subject>,
        own_suites: &[&OwnSuite],
        progress: &'static dyn Progress,
    ) -> Result<Self> {
        subject.map_or(Ok(()), Subject::check)?;
        let mut found = sources::find(&request.paths, config.folder(), subject, own_suites)?;
        found.exclude(request.exclude.iter().chain(&config.exclude), &request.paths)?;
        let (root, folder) = sources::root(&found.files, config, subject, own_suites)?;
        let since = |revision| since::Changes::since(revision, &found.files, &root, progress);
        let changes = request.since.as_deref().map(since).transpose()?;
        // Then no source need be read, however large the project.
        let is_untouched = changes.as_ref().is_some_and(since::Changes::is_empty);
        found.files.retain(|_| !is_untouched);
        let (files, passed_over) = sources::read_all(found, &request.paths, &root)?;
        implementation::end_children_on_signal()?;
        let builds = TemporaryFolder::new()
            .map_err(|error| Error::Harness(format!("cannot make a temporary folder: {error}")))?;
        let mut writable = writable::around(tool_caches(&files), &root);
        writable.push(builds.path().into());
        for folder in &config.writable {
            writable.push(sources::real(folder)?);
        }
        let original = Original { root, foreign: foreign_folders(), writable, overlay: None };
        let (choices, skipped_calls) = (request.operators.clone(), config.skip_calls.clone());
        let mut mutants = Mutants::of(original, files, Selection { choices, skipped_calls })
            .map_err(|why| Error::Input(why.to_string()))?;
        let none = |why: String| {
            let note = PassedOver::as_note(&passed_over);
            Err(Error::Input(format!("there is no mutant to score: {why}{note}")))
        };
        if mutants.list.is_empty() && changes.is_none() {
            let files = counted(mutants.files.len(), "file");
            return none(match mutants.skipped {
                0 => format!("these operators find nothing to change in {files}"),
                all => format!("markers and `skip_calls` leave out all {all} in {files}"),
            });
        }
        let marks = Marks::find(request.ignore.as_deref(), config)?;
        if !request.is_second_order && !is_untouched {
            marks.warn_of_stale(&mutants, progress);
        }
        let mut is_sampled = request.sample.is_some_and(|size| size < mutants.list.len());
        if let Some(changes) = &changes {
            let all = mutants.list.len();
            changes.keep_in(&mut mutants);
            is_sampled |= is_untouched || mutants.list.len() < all;
        }
        if request.is_second_order && !mutants.list.is_empty() {
            mutants.pair(request.seed);
            if mutants.list.is_empty() {
                return none("--order 2 needs two changes that do not overlap".to_owned());
            }
        }
        request.sample.inspect(|&size| mutants.sample(size, request.seed));
        let inputs = config.run.languages.inputs().into_iter();
        let inputs =
            inputs.filter_map(|path| config.folder().join(path).canonicalize().ok()).collect();
        let secrets = crate::project::secrets::of_run(config, subject, own_suites);
        let mut unread_changes = passed_over.clone();
        unread_changes.retain(|it| {
            matches!(it.why, Why::Unreadable(_) | Why::NotUtf8 | Why::TooLarge)
                && changes.as_ref().is_some_and(|changes| changes.touch(it.file.as_ref()))
        });
        Ok(Self {
            unread_changes,
            mutants,
            marks,
            passed_over,
            is_sampled,
            request,
            secrets,
            folder,
            inputs,
            builds,
            progress,
        })
    }

    /// The user's settings, for running in a copy.
    pub fn settings(&self, usual: Settings) -> Settings {
        let (folder, cache) = (self.folder.clone(), Some(self.builds.path().into()));
        Settings { folder, cache, progress: self.progress, ..usual }
    }

    /// What runs a model's tests on the mutants.
    pub fn model_tests<'a>(
        &self,
        machine: &'a Machine<'a>,
        oracle: Option<Oracle>,
        subject: &Subject,
        usual: Settings,
    ) -> Result<ModelTests<'a>> {
        let target = match subject {
            Subject::Program { target: Target::Code(code), folder } => {
                let file = code.file().map(|file| sources::real(&folder.join(file)));
                Target::Code(code.with_file(file.transpose()?))
            }
            Subject::Program { target: Target::Page(file), folder } => {
                Target::Page(sources::real(&folder.join(file))?)
            }
            Subject::Program { target, .. } => target.clone(),
            Subject::Model(file) => {
                let file = file.display();
                return Err(Error::Input(format!("{file} is a model, so it runs no mutated code")));
            }
        };
        Ok(ModelTests { machine, oracle, target, settings: self.settings(usual) })
    }

    pub fn plan_for(&self, target: &Target) -> Plan {
        match target {
            Target::Server(address) if address.port.is_some() => {
                Plan { workers: 1, ..self.plan(true) }
            }
            target => self.plan(!matches!(target, Target::Code(_) | Target::Page(_))),
        }
    }

    /// A command's instances may share files or ports, so it gets one worker unless asked.
    fn plan(&self, is_command: bool) -> Plan {
        let usual = if is_command { 1 } else { rayon::current_num_threads() };
        let workers = self.request.jobs.map_or(usual, usize::from);
        let is_brief = self.request.since.is_some() && self.mutants.list.len() <= FEW_MUTANTS;
        let Request { is_isolated, stops_at_kill, .. } = self.request;
        Plan { workers, is_isolated, records_calls: false, stops_at_kill, is_brief }
    }

    /// Whether `since` has left only mutants that are held to be equivalent, so no test need run.
    pub fn is_idle(&self) -> bool {
        self.request.since.is_some() && self.open_mutants().is_empty()
    }

    /// Those that are neither proved nor marked to be equivalent.
    pub fn open_mutants(&self) -> Vec<usize> {
        (0..self.mutants.list.len()).filter(|&it| self.is_open(it)).collect()
    }

    /// Whether it is neither proved nor marked to be equivalent.
    fn is_open(&self, mutant: usize) -> bool {
        self.proof(mutant).is_none() && self.marks.reason(&self.mutants.list[mutant].id).is_none()
    }

    /// Why a mutant cannot be killed, where that is proved. Two proofs do not make one for a pair.
    pub fn proof(&self, mutant: usize) -> Option<&'static str> {
        match self.mutants.list[mutant].changes[..] {
            [only] => self.mutants.changes[only].equivalence,
            _ => None,
        }
    }
}
