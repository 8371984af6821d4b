//! Runs scripts on code that has no model: as it is, with its surroundings disturbed, or as a mutant.

mod variables;
mod worker;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use indexmap::IndexMap;
use sneakpath_connect::calls::{Caller, Catalogue, Job, Loss, Run, Script};
use sneakpath_connect::mutant_switch::{Orders, Trace, Tracing};
use sneakpath_connect::{Code, Settings};
use sneakpath_process::{BuildCache, Invocation};
use tracing::debug;

use self::worker::Worker;
use crate::copy::ProjectCopy;
use crate::harness::{Coverage, HarnessError, LabError, tick_limit};
use crate::mutants::Mutants;
use crate::placer::{Probe, ProbeKind};
use crate::weaving::{Build, Buildable, Refusal, Setback, Uncompiled, with_most_switches};

/// No script that takes more is worth a test.
const MAX_TICKS: u64 = 50_000;
/// Of the mutants that need a process of their own, so many keep it between their turns.
const LONE_WORKERS_KEPT: usize = 8;

/// The code, and what calls it. All paths are absolute.
pub struct CallTarget {
    pub caller: &'static dyn Caller,
    pub sources: Vec<Code>,
    pub settings: Settings,
    /// For one script.
    pub deadline: Duration,
}

/// What a script is run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Original,
    /// The original in another process, with another time zone and whatever else its language can vary.
    Disturbed {
        /// Whether a script meets what earlier ones have left outside their objects.
        keeps_state: bool,
    },
    Mutant {
        mutant: usize,
        /// The most that any of the scripts takes on the original.
        usual_ticks: u64,
    },
}

/// What came of one script.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    pub run: Run,
    pub loss: Option<Loss>,
    /// All probes for the original, and its own sites for a mutant.
    pub trace: Trace,
}

/// A caller, and the folders that it runs from.
pub(crate) struct Built {
    invocation: Invocation,
    _builds: BuildCache,
}

pub struct CallLab<'a> {
    target: &'a CallTarget,
    mutants: &'a Mutants,
    shared: Rc<Build<Built>>,
    catalogue: Rc<Catalogue>,
    /// The probes that are hit as the code loads.
    at_load: HashSet<usize>,
    load_ticks: u64,
    warm: Worker<'a>,
    disturbed: Worker<'a>,
    /// `None` for a mutant that cannot be run. The one that was used last comes last.
    lone: IndexMap<usize, Option<Worker<'a>>>,
}

impl Buildable for CallTarget {
    type Program = Built;

    fn build(&self, copy: &ProjectCopy) -> Result<Built, HarnessError> {
        let in_copy = |code: &Code| code.with_file(code.file().map(|file| copy.path_of(file)));
        let sources = &Vec::from_iter(self.sources.iter().map(in_copy));
        let folder = &copy.path_of(&self.settings.folder);
        let settings = &Settings { folder: folder.clone(), ..self.settings.clone() };
        copy.confinement().apply(|| {
            let builds = BuildCache::open(settings.cache.as_deref(), settings.build_deadline)?;
            if let Some(build) = &settings.build {
                builds.run(&Invocation::of_words(folder, &build.0)?)?;
            }
            let job = Job { sources, root: copy.root(), folder, settings, builds: &builds };
            Ok(Built { invocation: self.caller.build(&job)?, _builds: builds })
        })
    }
}

impl<'a> CallLab<'a> {
    /// Weaves and builds the mutants, of which there may be none, and loads the code.
    pub fn open(target: &'a CallTarget, mutants: &'a Mutants) -> Result<Self, LabError> {
        let switched = mutants.list.iter().flat_map(|mutant| &mutant.changes).copied().collect();
        let opened = with_most_switches(mutants, switched, |switched| {
            let shared = Rc::new(Build::woven(target, mutants, &mutants.files, switched)?);
            let mut warm = Worker::new(target, shared.clone(), Vec::new())?;
            let loaded = warm.start(&Orders { tracing: Tracing::All, ..Orders::default() })?;
            Ok::<_, Setback>((shared, warm, loaded))
        });
        let (shared, warm, (catalogue, load)) =
            opened.map_err(|it| LabError::Opening(it.into()))?;
        let mut disturbance = target.caller.disturbance();
        disturbance.push(("TZ", "Pacific/Chatham".into()));
        Ok(Self {
            disturbed: Worker::new(target, shared.clone(), disturbance)?,
            catalogue: catalogue.into(),
            at_load: load.hits.into_keys().collect(),
            load_ticks: load.ticks,
            lone: IndexMap::new(),
            target,
            mutants,
            shared,
            warm,
        })
    }

    pub fn catalogue(&self) -> &Rc<Catalogue> {
        &self.catalogue
    }

    pub fn mutants(&self) -> &'a Mutants {
        self.mutants
    }

    /// What the numbers in a trace stand for.
    pub fn probes(&self) -> &[Probe] {
        &self.shared.weave.probes
    }

    pub fn is_hit_at_load(&self, probe: usize) -> bool {
        self.at_load.contains(&probe)
    }

    /// What the build leaves out. The coverage spares it the search in the code that has run.
    pub fn uncompiled(&self, coverage: &Coverage) -> Uncompiled {
        Uncompiled::find(self.mutants, &coverage.hit(self.probes()), &[], |files| {
            Build::plain(self.target, self.mutants, files).map(drop).map_err(|why| why.to_string())
        })
    }

    /// The copy that the code runs in. A result that names it differs from run to run.
    pub fn place(&self) -> &Path {
        self.shared.copy.outermost()
    }

    /// A script shows the mutant only if it hits one of these probes. `None` if any script may.
    pub fn sites_of(&self, mutant: usize) -> Option<Vec<usize>> {
        let (weave, changes) = (&self.shared.weave, &self.mutants.list[mutant].changes);
        let sites =
            weave.sites_of(changes).or_else(|| weave.statements_around(self.mutants, changes));
        sites.filter(|sites| !sites.iter().any(|site| self.at_load.contains(site)))
    }

    /// Whether equal hashes at the probe mean that the same values have passed.
    pub fn tracks_infection(&self, probe: usize) -> bool {
        self.probes()[probe].kind == ProbeKind::Site { tracks_infection: true }
    }

    /// Whether each turn of the mutant may cost a new process, or even a build.
    pub fn is_lone(&self, mutant: usize) -> bool {
        let sites = self.shared.weave.sites_of(&self.mutants.list[mutant].changes);
        sites.is_none_or(|sites| sites.iter().any(|site| self.at_load.contains(site)))
    }

    /// Gives fewer than were asked for if a mutant loses its process, and nothing for a mutant that
    /// does not compile or offers other calls.
    pub fn run(
        &mut self,
        version: Version,
        scripts: &[&Script],
    ) -> Result<Vec<Seen>, HarnessError> {
        let limit = MAX_TICKS + self.load_ticks;
        let plain = Orders { limit, ..Orders::default() };
        match version {
            _ if scripts.is_empty() => Ok(Vec::new()),
            Version::Original => {
                let orders = Orders { tracing: Tracing::All, ..plain };
                self.warm.run_all(scripts, &orders, false)
            }
            Version::Disturbed { keeps_state } => {
                self.disturbed.run_all(scripts, &plain, keeps_state)
            }
            Version::Mutant { mutant, usual_ticks } => {
                let limit = tick_limit(usual_ticks + self.load_ticks);
                let active = &self.mutants.list[mutant].changes;
                if self.is_lone(mutant) {
                    return self.run_lone(mutant, scripts, limit);
                }
                let watched = &self.shared.weave.sites_of(active).unwrap_or_default();
                self.warm.run(scripts, &Orders { limit, active, watched, ..plain }, false)
            }
        }
    }

    /// Ends the processes of the original, with all that earlier scripts have left in them.
    pub fn restart(&mut self) {
        self.warm.stop();
        self.disturbed.stop();
    }

    fn run_lone(
        &mut self,
        mutant: usize,
        scripts: &[&Script],
        limit: u64,
    ) -> Result<Vec<Seen>, HarnessError> {
        let changes = &self.mutants.list[mutant].changes;
        let has_switch = self.shared.weave.sites_of(changes).is_some();
        let orders =
            Orders { limit, active: if has_switch { changes } else { &[] }, ..Orders::default() };
        let worker = match self.lone.shift_remove(&mutant) {
            Some(worker) => worker,
            None if has_switch => Some(Worker::new(self.target, self.shared.clone(), Vec::new())?),
            None => self.built_alone(mutant)?,
        };
        let mut running = self.lone.values_mut().rev().flatten().skip(LONE_WORKERS_KEPT - 1);
        running.next().into_iter().for_each(Worker::stop);
        let kept = self.lone.entry(mutant).or_insert(worker);
        let Some(worker) = kept else { return Ok(Vec::new()) };
        if !worker.is_running() {
            match worker.start(&orders) {
                Ok((own, _)) if own.lists_the_same_as(&self.catalogue) => {}
                Ok(_) => {
                    *kept = None;
                    return Ok(Vec::new());
                }
                Err(HarnessError::Caller(why)) => {
                    return Ok(vec![Seen { loss: Some(Loss::Death(why)), ..Seen::default() }]);
                }
                Err(why) => return Err(why),
            }
        }
        worker.run(scripts, &orders, false)
    }

    fn built_alone(&self, mutant: usize) -> Result<Option<Worker<'a>>, HarnessError> {
        debug!("building the mutant {} alone", self.mutants.list[mutant].id);
        let files = self.mutants.files_of(mutant);
        match Build::woven(self.target, self.mutants, &files, &BTreeSet::new()) {
            Ok(build) => Worker::new(self.target, build.into(), Vec::new()).map(Some),
            Err(Refusal::Rejected { .. }) => Ok(None),
            Err(Refusal::Unprepared(why)) => Err(why.into()),
        }
    }
}
