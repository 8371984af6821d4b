//! `cargo test`, and `rustc --test` for a file that is in no crate.

mod libtest;
mod lone_file;
mod programs;
mod recording;
mod target_folder;
mod transcript;
mod workspace;

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_connect::mutant_switch::TRACE;
use sneakpath_mutate::Framework;
use sneakpath_mutate::own_tests::{Job, Report, Role, Run, Runner, run_to_end, verdict_of};
use sneakpath_process::BuildError;

use self::lone_file::LoneFile;
use self::programs::Program;
use self::transcript::Units;
use self::workspace::Workspace;
use super::{MANIFEST, RUST};

#[derive(Debug)]
pub(super) struct CargoTest;

impl Framework for CargoTest {
    fn name(&self) -> &'static str {
        "cargo test"
    }

    fn runs_in(&self, folder: &Path) -> bool {
        folder.join(MANIFEST).is_file()
    }

    fn claims(&self, sample: &Path) -> bool {
        RUST.kind_of(sample).is_some() || sample.ends_with(MANIFEST)
    }

    /// The crate's manifest, or a lone source file.
    fn locate(&self, named: &Path) -> Result<PathBuf, &'static str> {
        let manifest = named.ancestors().map(|it| it.join(MANIFEST)).find(|it| it.is_file());
        manifest.or_else(|| named.is_file().then(|| named.into())).ok_or("is in no crate")
    }

    fn includes_code(&self) -> bool {
        true
    }

    fn open(&self, tests: &Path, job: Job) -> Result<Box<dyn Runner>, BuildError> {
        if tests.is_file() && !tests.ends_with(MANIFEST) {
            return Ok(Box::new(LoneFile::new(tests, job)));
        }
        let workspace = Workspace::open(tests, &job)?;
        Ok(Box::new(Cargo { workspace, units: Units::new(), programs: None, job }))
    }
}

struct Cargo {
    workspace: Workspace,
    units: Units,
    /// What cargo would start in a woven copy, if that is known. Else cargo runs the tests itself.
    programs: Option<Vec<Program>>,
    job: Job,
}

impl Cargo {
    fn record(&self) -> Result<Option<Vec<Program>>, BuildError> {
        let trace = self.job.control.join(TRACE);
        let before = fs::read(&trace).map_err(BuildError::file("read", &trace))?;
        let programs = recording::record(&self.workspace, &self.units, &self.job)?;
        if programs.is_none() {
            // Tests may have run, and what they have hit is not the build's.
            fs::write(&trace, before).map_err(BuildError::file("write", &trace))?;
        }
        Ok(programs)
    }
}

impl Runner for Cargo {
    fn command(&self) -> String {
        self.workspace.command()
    }

    fn build(&mut self) -> Result<(), BuildError> {
        self.programs = None;
        self.units = self.workspace.build(&self.job)?;
        if self.job.role == Role::Woven {
            self.programs = self.record()?;
        }
        Ok(())
    }

    /// Even where no warning is denied: a type may have been inferred from a statement that is deleted.
    fn is_strict(&self) -> bool {
        true
    }

    fn can_choose_tests(&self) -> bool {
        self.programs.is_some()
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        self.workspace.target.clear_leavings()?;
        if let Some(programs) = &self.programs {
            return programs::run_all(programs, run, &self.job);
        }
        let options = Vec::from_iter((!run.may_stop_early).then_some("--no-fail-fast"));
        let cargo = self.workspace.test_in_one_stream(&options, &[], None, &self.job);
        let ending = run_to_end(&cargo, run.patience)?;
        let mut results = transcript::results(&ending.stdout, &self.units, &verdict_of(&ending));
        if self.job.role == Role::Woven {
            // Here all tests run, whichever are asked for.
            results.iter_mut().for_each(|result| result.unit = self.command());
        }
        Ok(Report::new(results, true, &ending))
    }
}

/// A file of tests, by its path in the project.
fn unit_of(source: &Path, job: &Job) -> String {
    source.strip_prefix(&job.root).unwrap_or(source).display().to_string()
}
