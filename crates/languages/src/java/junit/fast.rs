//! Runs what a build tool would run, without the tool.

use sneakpath_mutate::own_tests::{Job, Report, Role, Run, Runner};
use sneakpath_process::BuildError;

use super::build_tool::Build;
use super::fork::Fork;
use super::jvms::Jvms;
use super::recompile::Recompiler;
use super::survey;

pub(super) struct FastRunner {
    build: Build,
    forks: Vec<Fork>,
    jvms: Jvms,
    edits: Edits,
    job: Job,
}

/// What compiles the next change to the sources.
enum Edits {
    /// The build tool, and then it is decided.
    Undecided,
    ByTool,
    ByJavac(Recompiler),
}

impl FastRunner {
    pub fn open(mut build: Build, job: Job) -> Result<Self, BuildError> {
        let forks = survey::forks(&mut build, &job)?;
        let is_plain = job.role == Role::Edited && !build.is_strict(&job);
        let edits = if is_plain { Edits::Undecided } else { Edits::ByTool };
        Ok(Self { build, forks, jvms: Jvms::default(), edits, job })
    }
}

impl Runner for FastRunner {
    fn command(&self) -> String {
        self.build.command()
    }

    fn build(&mut self) -> Result<(), BuildError> {
        self.jvms.end_all();
        match &self.edits {
            Edits::ByJavac(recompiler) => recompiler.compile(&self.job),
            Edits::ByTool => self.build.compile(&self.job),
            Edits::Undecided => {
                self.build.compile(&self.job)?;
                let recompiler = Recompiler::that_matches(&self.forks, &self.job);
                self.edits = recompiler.map_or(Edits::ByTool, Edits::ByJavac);
                Ok(())
            }
        }
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        self.jvms.run(&self.forks, run, &self.job)
    }
}
