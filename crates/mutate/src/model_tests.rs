//! A model's tests, run on any [`Program`].

use std::path::Path;
use std::time::Duration;

use sneakpath_connect::{Code, Interface, Program, Settings, Target, mutant_switch};
use sneakpath_engine::{Implementation, Miss, Oracle, Test, VerdictRunner};
use sneakpath_model::Machine;
use sneakpath_process::Words;

use crate::copy::ProjectCopy;
use crate::harness::{Harness, HarnessError, Host, Verdict};

/// The [`Harness`] for tests whose oracle is a model.
pub struct ModelTests<'a> {
    pub machine: &'a Machine<'a>,
    pub oracle: Option<Oracle>,
    pub target: Target,
    /// Its folder is absolute.
    pub settings: Settings,
}

impl Harness for ModelTests<'_> {
    type Test = Test;
    type Built = Program;

    fn build(&self, copy: &ProjectCopy) -> Result<Program, HarnessError> {
        let in_copy = |path: &Path| {
            let real = self.settings.folder.join(path).canonicalize();
            real.map_or_else(|_| path.into(), |real| copy.path_of(&real))
        };
        let word_in_copy = |word: &String| {
            if word.starts_with('/') {
                copy.path_of(word.as_ref()).display().to_string()
            } else {
                word.clone()
            }
        };
        let target = match &self.target {
            Target::Code(code) => Target::Code(Code { file: in_copy(&code.file), ..code.clone() }),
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
        Ok(Program::build_verbosely(&target, &settings, &interface)?.inheriting(copy.environment()))
    }

    fn start<'a>(
        &'a self,
        program: &'a Program,
        control: &Path,
    ) -> Result<Box<dyn Host<Test> + 'a>, HarnessError> {
        let verdict_runner = VerdictRunner::new(self.machine, self.oracle)?;
        let environment = vec![(mutant_switch::VARIABLE, control.into())];
        let implementation = program.start_with(environment)?;
        let is_page = self.settings.is_page(&self.target);
        Ok(Box::new(Running { verdict_runner, implementation, is_page }))
    }

    fn name(&self, test: &Test) -> String {
        test.name.clone().unwrap_or_else(|| self.machine.model().show_steps(&test.steps))
    }
}

struct Running<'a> {
    verdict_runner: VerdictRunner<'a>,
    implementation: Box<dyn Implementation + Send>,
    is_page: bool,
}

impl Host<Test> for Running<'_> {
    fn run(&mut self, tests: &[&Test], _: Duration) -> Vec<Verdict> {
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

    fn flush(&mut self) {
        // If it fails, so does the next test's own reset.
        let _ = self.implementation.reset();
    }

    fn recovers(&self) -> bool {
        self.is_page
    }
}
