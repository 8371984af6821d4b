//! Runs what a build tool would run, without the tool.

use std::path::Path;
use std::time::SystemTime;

use sneakpath_mutate::own_tests::{Job, Report, Role, Run, Runner, Warmth};
use sneakpath_process::{BuildError, Invocation, Words};
use tracing::debug;

use super::build_tool::Build;
use super::edits::Edits;
use super::fork::Fork;
use super::javac::Javac;
use super::jvms::Jvms;
use super::products::{self, Span};
use super::recompile::Recompiler;
use super::sharing;
use super::survey::Survey;

const STEPS: &str = "steps";

pub(super) struct FastRunner {
    build: Build,
    forks: Vec<Fork>,
    jvms: Jvms,
    /// `None` if the build tool has to compile each change.
    recompiler: Option<(Recompiler, Edits)>,
    javac: Javac,
    job: Job,
}

impl FastRunner {
    pub fn open(mut build: Build, job: Job) -> Result<Self, BuildError> {
        let survey = Survey::read(&build, &job)?;
        // The judge compiles the survivors of a woven copy where the build is strict.
        let needs_tool =
            build.may_run_own_code(&job) || job.role == Role::Edited && build.is_strict(&job);
        let mut javac = Javac::default();
        let recompiler =
            if needs_tool { None } else { prepare(&mut build, &survey, &mut javac, &job)? };
        debug!(
            "changes are compiled by {}",
            if recompiler.is_some() { "javac" } else { "the tool" }
        );
        let recompiler = recompiler.map(|recompiler| (recompiler, Edits::of(&job)));
        Ok(Self { build, forks: survey.forks, jvms: Jvms::default(), recompiler, javac, job })
    }
}

/// If there is a recompiler, the copy is left as the tool builds it.
fn prepare(
    build: &mut Build,
    survey: &Survey,
    javac: &mut Javac,
    job: &Job,
) -> Result<Option<Recompiler>, BuildError> {
    let (key, forks, mut is_built) = (sharing::key_of(build, job), &survey.forks, false);
    let store = job.builds.cached("junit-javac", &[&key], |store| {
        if !products::take(&survey.store, forks, job)? {
            let span = Span { start: SystemTime::now(), tests: &[] };
            if let Some(Words(words)) = &job.settings.build {
                job.builds.run(&Invocation::of_words(&job.folder, words)?)?;
            }
            build.compile(job)?;
            products::keep(store, &span, forks, job)?;
        }
        is_built = true;
        sharing::write(store.join(STEPS), &Recompiler::that_matches(forks, javac, job), job)
    })?;
    let Some(recompiler) = sharing::read(&store.join(STEPS), job)? else { return Ok(None) };
    let take = |store: &Path| products::take(store, forks, job);
    Ok((is_built || take(&survey.store)? || take(&store)?).then_some(recompiler))
}

impl Runner for FastRunner {
    fn command(&self) -> String {
        self.build.command()
    }

    fn build(&mut self) -> Result<(), BuildError> {
        let Self { build, forks, jvms, recompiler, javac, job } = self;
        // For plain edits, a warm JVM reads each folder of classes anew.
        if job.role == Role::Woven || recompiler.is_none() {
            jvms.end_all();
        }
        let Some((recompiler, edits)) = recompiler else { return build.compile(job) };
        let mut compile = || edits.follow(|stale| recompiler.compile(stale, javac, job));
        if job.role != Role::Woven {
            return compile();
        }
        // All woven copies are alike, so the first compiles for the others.
        let texts = job.sources.iter().map(|file| std::fs::read(file).unwrap_or_default());
        let key = Vec::from_iter(texts.chain([sharing::key_of(build, job)]));
        let (key, mut is_built) = (Vec::from_iter(key.iter().map(Vec::as_slice)), false);
        let store = job.builds.cached("junit-woven", &key, |store| {
            let span = Span { start: SystemTime::now(), tests: &[] };
            compile()?;
            is_built = true;
            products::keep(store, &span, forks, job)
        })?;
        if is_built || products::take(&store, forks, job)? { Ok(()) } else { compile() }
    }

    fn can_choose_tests(&self) -> bool {
        true
    }

    fn warmth(&self) -> Warmth {
        Jvms::warmth(&self.forks)
    }

    fn can_edit_warm(&self) -> bool {
        true
    }

    fn cool(&mut self) {
        self.jvms.end_all();
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        if self.job.role == Role::Woven {
            // Nothing more is compiled there.
            self.javac = Javac::default();
        }
        self.jvms.run(&self.forks, run, &self.job)
    }
}
