//! A model's tests, run on any [`Program`].

use std::path::Path;

use sneakpath_connect::mutant_switch::{PAGE_RUNTIME, VARIABLE};
use sneakpath_connect::{Interface, Program, Settings, Target};
use sneakpath_engine::{Implementation, Miss, Oracle, Test, VerdictRunner};
use sneakpath_model::Machine;
use sneakpath_process::Words;

use super::Build;
use crate::copy::ProjectCopy;
use crate::harness::{HarnessError, Verdict};
use crate::weaving::Buildable;

/// Builds a copy of the project, and runs tests on it whose oracle is a model.
pub struct ModelTests<'a> {
    pub machine: &'a Machine<'a>,
    pub oracle: Option<Oracle>,
    pub target: Target,
    /// Its folder is absolute.
    pub settings: Settings,
}

impl Buildable for ModelTests<'_> {
    type Program = Program;

    fn build(&self, copy: &ProjectCopy) -> Result<Program, HarnessError> {
        let in_copy = |path: &Path| {
            let real = self.settings.folder.join(path).canonicalize();
            real.map_or_else(|_| path.into(), |real| copy.path_of(&real))
        };
        let word_in_copy = |word: &String| copy.word_of(word);
        let target = match &self.target {
            Target::Code(code) => Target::Code(code.with_file(code.file().map(in_copy))),
            Target::Page(file) => Target::Page(in_copy(file)),
            Target::Command(words) => Target::Command(words.iter().map(word_in_copy).collect()),
            Target::Server(address) if self.settings.server.start.is_none() => {
                return Err(HarnessError::ServerRunsAlready { address: address.to_string() });
            }
            server => server.clone(),
        };
        let mut settings =
            Settings { folder: copy.path_of(&self.settings.folder), ..self.settings.clone() };
        if let Some(Words(start)) = &mut settings.server.start {
            *start = start.iter().map(word_in_copy).collect();
        }
        settings.web.root = settings.web.root.as_deref().map(in_copy);
        let interface = Interface::for_oracle(self.machine.model(), self.oracle);
        let build = || Program::build_verbosely(&target, &settings, &interface);
        Ok(copy.confinement().apply(build)?)
    }
}

impl ModelTests<'_> {
    pub(super) fn start(&self, build: &Build, control: &Path) -> Result<Host<'_>, HarnessError> {
        let verdict_runner = VerdictRunner::new(self.machine, self.oracle)?;
        let mut environment = vec![(VARIABLE, control.into())];
        environment.extend(build.copy.variable(PAGE_RUNTIME).map(|script| (PAGE_RUNTIME, script)));
        let implementation = build.program.start_with(environment)?;
        let recovers = self.settings.is_page(&self.target);
        Ok(Host { verdict_runner, implementation, recovers })
    }

    pub(super) fn name(&self, test: &Test) -> String {
        test.name.clone().unwrap_or_else(|| self.machine.model().show_steps(&test.steps))
    }
}

/// A running program under test.
pub(super) struct Host<'a> {
    verdict_runner: VerdictRunner<'a>,
    implementation: Box<dyn Implementation + Send>,
    /// Whether it loads the program afresh for each test, and so outlives a crash or a hang.
    pub recovers: bool,
}

impl Host<'_> {
    /// Runs at least the first test, and stops after one that ends the process.
    pub fn run(&mut self, tests: &[&Test]) -> Vec<Verdict> {
        let misses = self.verdict_runner.run(tests, self.implementation.as_mut());
        let verdict = |miss: Option<Miss>| {
            miss.map_or(Verdict::Passed, |Miss { step, cause, why }| Verdict::Failed {
                step,
                cause,
                why,
            })
        };
        misses.into_iter().map(verdict).collect()
    }

    /// Has the runtime end its trace of the last test.
    pub fn flush(&mut self) {
        // If it fails, so does the next test's own reset.
        let _ = self.implementation.reset();
    }
}
