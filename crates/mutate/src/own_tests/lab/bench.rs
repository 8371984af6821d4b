//! One copy of the project, with the runners that work in it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::{Duration, Instant};

use sneakpath_connect::mutant_switch::{Control, Orders, Trace, Tracing, VARIABLE};
use sneakpath_process::{BuildCache, BuildError, Confinement, Invocation, end_strays_in, os};
use tracing::debug;

use crate::copy::{ProjectCopy, Snapshot};
use crate::harness::Verdict;
use crate::mutants::Mutants;
use crate::own_tests::{
    Job, OwnSuite, OwnTests, Report, Role, Run, Runner, Warmth, command_runner,
};
use crate::placer::SourceFile;
use crate::weaving::{Weave, copy_of};

/// For one process of a plain edit, which has no runtime to limit it.
const MAX_MEMORY: u64 = 4 << 30;

/// A unit of tests, with the number of the runner that has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Unit {
    pub part: usize,
    pub name: String,
}

/// Some of the tests, or by default all.
#[derive(Clone, Default)]
pub(super) struct Choice {
    pub units: Option<Vec<Unit>>,
    /// The only tests of those units, each with its part.
    pub tests: Option<Vec<(usize, String)>>,
}

impl Choice {
    pub fn of_units(units: impl IntoIterator<Item = Unit>) -> Self {
        Self { units: Some(units.into_iter().collect()), tests: None }
    }
}

/// What a bench is asked to run.
pub(super) struct Task<'a> {
    pub choice: &'a Choice,
    pub orders: Orders<'a>,
    /// The time for some units of a part, or for all of them.
    pub patience: &'a dyn Fn(usize, Option<&[String]>) -> Duration,
    pub may_stop_early: bool,
    pub is_warm: bool,
}

/// One run of one runner.
pub(super) struct Sitting {
    pub part: usize,
    /// `None` for all of the part.
    pub units: Option<Vec<String>>,
    pub report: Report,
    pub time: Duration,
    /// By the names of the tests. Empty if the framework marks none.
    pub traces: HashMap<String, Trace>,
    /// What was seen before, between and after them.
    pub outside: Trace,
    /// The most ticks between two marks.
    pub ticks: u64,
    /// The test that began and never ended.
    pub unfinished: Option<String>,
}

impl Sitting {
    /// The first, with the name of its test if it has one.
    pub fn failure(&self) -> Option<(Option<&str>, &str)> {
        let results = self.report.results.iter().map(|it| (Some(it.name.as_str()), &it.verdict));
        results.chain([(self.unfinished.as_deref(), &self.report.end)]).find_map(
            |(name, verdict)| {
                let Verdict::Failed { why, .. } = verdict else { return None };
                Some((name.filter(|name| !name.is_empty()), why.as_str()))
            },
        )
    }

    pub fn all_traces(&self) -> impl Iterator<Item = &Trace> {
        self.traces.values().chain([&self.outside])
    }
}

pub(super) struct Bench {
    runners: Vec<Box<dyn Runner>>,
    build: Option<Invocation>,
    builds: BuildCache,
    control: Control,
    /// The files as the last build left them.
    built: Snapshot,
    /// The files before any weaving.
    unwoven: Option<Snapshot>,
    /// For each mutated file, the text that it has if that is not the user's.
    edits: HashMap<usize, String>,
    is_built: bool,
    copy: ProjectCopy,
}

impl Bench {
    /// Nothing is built yet.
    pub fn new(tests: &OwnTests, mutants: &Mutants, role: Role) -> Result<Self, BuildError> {
        let (copy, settings) = (copy_of(mutants)?, &tests.settings);
        copy.export(VARIABLE, copy.control());
        let folder = copy.path_of(&settings.folder);
        let in_copy =
            |words: &[String]| Vec::from_iter(words.iter().map(|word| copy.word_of(word)));
        let builds = || BuildCache::open(settings.cache.as_deref(), settings.build_deadline);
        let job = |role| {
            Ok::<_, BuildError>(Job {
                role,
                root: copy.root().into(),
                folder: folder.clone(),
                sources: mutants.files.iter().map(|file| copy.root().join(&file.path)).collect(),
                is_compiled: mutants.files.iter().any(|file| file.placer.is_compiled()),
                control: copy.control(),
                temporary: copy.temporary(),
                settings: settings.clone(),
                builds: builds()?,
            })
        };
        let open = || match &tests.suite {
            OwnSuite::Command(words) => Ok(vec![command_runner(in_copy(words), job(role)?)?]),
            OwnSuite::InFrameworks(parts) => {
                Result::from_iter(parts.iter().map(|(framework, path)| {
                    let is_own = role == Role::Edited && !framework.has_faster_edits();
                    framework.open(&copy.path_of(path), job(if is_own { Role::Own } else { role })?)
                }))
            }
        };
        let runners = copy.confinement().apply(open)?;
        let build =
            settings.build.as_ref().map(|it| Invocation::of_words(&folder, &in_copy(&it.0)));
        let snapshot = || Snapshot::of(&copy, role == Role::Woven).map_err(in_folder(copy.root()));
        Ok(Self {
            runners,
            build: build.transpose()?,
            builds: builds()?,
            control: Control::in_folder(&copy.control()).map_err(in_folder(copy.root()))?,
            built: snapshot()?,
            unwoven: (role == Role::Woven).then(snapshot).transpose()?,
            edits: HashMap::new(),
            is_built: false,
            copy,
        })
    }

    /// The project's own command for one part.
    pub fn command(&self, part: usize) -> String {
        self.copy.as_original(&self.runners[part].command())
    }

    pub fn is_strict(&self) -> bool {
        self.runners.iter().any(|runner| runner.is_strict())
    }

    pub fn loads_all_units(&self) -> bool {
        self.runners.iter().any(|runner| runner.loads_all_units())
    }

    /// For each part.
    pub fn can_choose_tests(&self) -> Vec<bool> {
        self.runners.iter().map(|runner| runner.can_choose_tests()).collect()
    }

    /// The most that any runner keeps.
    pub fn warmth(&self) -> Warmth {
        self.runners.iter().map(|runner| runner.warmth()).max().unwrap_or_default()
    }

    pub fn can_edit_warm(&self) -> bool {
        self.runners.iter().all(|runner| runner.can_edit_warm())
    }

    /// As [`Runner::has_compiled`].
    pub fn has_compiled(&self, file: &SourceFile) -> bool {
        self.runners.iter().any(|runner| runner.has_compiled(&self.copy.root().join(&file.path)))
    }

    pub fn cool(&mut self) {
        self.runners.iter_mut().for_each(|runner| runner.cool());
    }

    /// Call [`Self::build`] next.
    pub fn weave(
        &mut self,
        mutants: &Mutants,
        switched: &BTreeSet<usize>,
    ) -> Result<Weave, BuildError> {
        if let Some(unwoven) = &mut self.unwoven {
            unwoven.restore(&self.copy).map_err(in_folder(self.copy.root()))?;
        }
        Weave::into(&self.copy, mutants, &mutants.files, switched)
    }

    /// Gives the mutated files these texts, and builds them.
    pub fn edit(&mut self, mutants: &Mutants, files: &[SourceFile]) -> Result<(), BuildError> {
        let is_edited =
            |&(index, file): &(usize, &SourceFile)| file.text != mutants.files[index].text;
        let edits = files.iter().enumerate().filter(is_edited);
        let edits = HashMap::from_iter(edits.map(|(index, file)| (index, file.text.clone())));
        if self.is_built && edits == self.edits {
            return Ok(());
        }
        self.restore()?;
        for &index in edits.keys().chain(self.edits.keys()) {
            self.copy.write(&files[index].path, &files[index].text)?;
        }
        self.edits = edits;
        self.build().map(drop)
    }

    /// Gives the probes that the build itself has hit, as one that generates code may.
    pub fn build(&mut self) -> Result<Vec<usize>, BuildError> {
        self.order(&Orders { tracing: Tracing::All, ..Orders::default() })?;
        let built = self.copy.confinement().apply(|| {
            self.build.iter().try_for_each(|build| self.builds.run(build).map(drop))?;
            self.runners.iter_mut().try_for_each(|runner| runner.build())
        });
        self.is_built = built.is_ok();
        self.built.retake(&self.copy).map_err(in_folder(self.copy.root()))?;
        built?;
        Ok(self.drain()?.into_iter().flat_map(|trace| trace.hits.into_keys()).collect())
    }

    /// As [`Runner::check`].
    pub fn check(&mut self) -> Result<(), BuildError> {
        self.restore()?;
        let checked = self
            .confinement()
            .apply(|| self.runners.iter_mut().try_for_each(|runner| runner.check()));
        end_strays_in(self.copy.outermost());
        checked
    }

    pub fn run(&mut self, task: &Task<'_>) -> Result<Vec<Sitting>, BuildError> {
        // Else a mutant that reads past an array would be killed on one run, and survive on the next.
        os::fix_addresses();
        self.restore()?;
        self.order(&task.orders)?;
        let sittings = self.run_each_part(task);
        end_strays_in(self.copy.outermost());
        sittings
    }

    fn run_each_part(&mut self, task: &Task<'_>) -> Result<Vec<Sitting>, BuildError> {
        let mut sittings = Vec::new();
        for part in 0..self.runners.len() {
            let own = |units: &[Unit]| {
                Vec::from_iter(units.iter().filter(|it| it.part == part).map(|it| it.name.clone()))
            };
            let groups =
                match (task.choice.units.as_deref().map(own), self.runners[part].units_apart()) {
                    (Some(units), Some(_)) | (None, Some(units)) => {
                        units.into_iter().map(|unit| Some(vec![unit])).collect()
                    }
                    (Some(units), None) if units.is_empty() => Vec::new(),
                    (units, None) => vec![units],
                };
            for units in groups {
                let sitting = self.sit(part, units, task)?;
                let stops = task.may_stop_early && sitting.failure().is_some();
                sittings.push(sitting);
                if stops {
                    return Ok(sittings);
                }
            }
        }
        Ok(sittings)
    }

    fn sit(
        &mut self,
        part: usize,
        units: Option<Vec<String>>,
        task: &Task<'_>,
    ) -> Result<Sitting, BuildError> {
        let own = |tests: &[(usize, String)]| {
            Vec::from_iter(tests.iter().filter(|it| it.0 == part).map(|it| it.1.clone()))
        };
        let tests = task.choice.tests.as_deref().map(own);
        let tests = tests.filter(|_| self.runners[part].can_choose_tests());
        let run = Run {
            units: units.as_deref(),
            tests: tests.as_deref(),
            patience: (task.patience)(part, units.as_deref()),
            may_stop_early: task.may_stop_early,
            is_warm: task.is_warm && self.runners[part].warmth() != Warmth::Nothing,
        };
        let start = Instant::now();
        let mut report = self.confinement().apply(|| self.runners[part].run(&run))?;
        let time = start.elapsed();
        debug!(
            "a {} run gave {} results in {} ms, with the changes {:?} switched on",
            if run.is_warm { "warm" } else { "cold" },
            report.results.len(),
            time.as_millis(),
            task.orders.active,
        );

        // A name may hold a path, which differs from copy to copy.
        let inside = format!("{}/", self.copy.root().display());
        let portable = |name: &str| self.copy.as_original(&name.replace(&inside, ""));
        for result in &mut report.results {
            result.name = portable(&result.name);
        }
        let seen = self.control.drain().map_err(in_folder(self.copy.root()))?;
        let unfinished = seen.last().and_then(|last| last.test.as_deref()).map(portable);
        let ticks = seen.iter().map(|trace| trace.ticks).max().unwrap_or(0);
        let (mut traces, mut outside) = (HashMap::<_, Trace>::new(), Trace::default());
        for trace in seen {
            match trace.test.as_deref() {
                Some(name) => traces.entry(portable(name)).or_default().absorb(trace),
                None => outside.absorb(trace),
            }
        }
        Ok(Sitting { part, units, report, time, traces, outside, ticks, unfinished })
    }

    /// A program's output, with the user's own paths.
    pub fn as_original(&self, text: &str) -> String {
        self.copy.as_original(text)
    }

    fn confinement(&self) -> Confinement {
        Confinement {
            memory: (!self.edits.is_empty()).then_some(MAX_MEMORY),
            ..self.copy.confinement()
        }
    }

    fn restore(&mut self) -> Result<(), BuildError> {
        let restored = self.built.restore(&self.copy).and_then(|_| self.copy.empty_temporary());
        restored.map_err(in_folder(self.copy.root()))
    }

    fn order(&mut self, orders: &Orders<'_>) -> Result<(), BuildError> {
        self.control.order(orders).map_err(in_folder(self.copy.root()))?;
        self.drain().map(drop)
    }

    fn drain(&mut self) -> Result<Vec<Trace>, BuildError> {
        self.control.drain().map_err(in_folder(self.copy.root()))
    }
}

fn in_folder(copy: &Path) -> impl Fn(std::io::Error) -> BuildError {
    BuildError::file("work in", copy)
}
