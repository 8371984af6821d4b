//! The tests of a file that is in no crate.

use std::path::{Path, PathBuf};

use sneakpath_mutate::own_tests::{Job, Report, Role, Run, Runner};
use sneakpath_process::{BuildError, Invocation};

use super::programs::{self, Kind, Program};
use super::{libtest, unit_of};
use crate::rust::driver::Options;
use crate::rust::driver::woven::NO_LINTS;

pub(super) struct LoneFile {
    file: PathBuf,
    job: Job,
}

impl LoneFile {
    pub fn new(file: &Path, job: Job) -> Self {
        Self { file: file.into(), job }
    }

    fn program(&self) -> PathBuf {
        self.job.builds.scratch().join("tests")
    }
}

impl Runner for LoneFile {
    fn command(&self) -> String {
        format!("rustc --test {} -o tests && ./tests", unit_of(&self.file, &self.job))
    }

    fn build(&mut self) -> Result<(), BuildError> {
        let Job { folder, settings, builds, role, .. } = &self.job;
        let rustc = (settings.languages.get::<Options>().rustc(folder))
            .args((*role == Role::Woven).then_some(NO_LINTS))
            .args(["--test", "--crate-name=tests"]);
        builds.run(&rustc.arg(&self.file).arg("-o").arg(self.program())).map(drop)
    }

    fn is_strict(&self) -> bool {
        true
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        let program = Invocation::new(&self.job.folder, self.program()).env(libtest::THREADS, "1");
        let program = Program { unit: unit_of(&self.file, &self.job), kind: Kind::Target(program) };
        programs::run_all(&[program], run, &self.job)
    }
}
