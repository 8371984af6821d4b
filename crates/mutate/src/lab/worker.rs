//! One worker's process, and its line to the runtime in it.

use sneakpath_connect::mutant_switch::{Control, Orders, Trace};
use sneakpath_engine::{Cause, Test};
use sneakpath_process::TemporaryFolder;
use tracing::debug;

use super::Build;
use super::model_tests::{Host, ModelTests};
use crate::harness::{HarnessError, Verdict};

pub(super) struct Worker<'a> {
    harness: &'a ModelTests<'a>,
    build: &'a Build,
    host: Option<Host<'a>>,
    control: Control,
    /// That of `control`.
    folder: TemporaryFolder,
    /// What the runtime saw as the present process loaded.
    pub load: Trace,
    /// Whether the runtime is told of each test, and so can change mutants in one process.
    pub is_warm: bool,
}

/// How a test ended, and what the runtime saw of it, if that is known.
pub(super) type Run = (Verdict, Option<Trace>);

impl<'a> Worker<'a> {
    pub fn new(harness: &'a ModelTests<'a>, build: &'a Build) -> Result<Self, HarnessError> {
        // Else a mutant that reads past an array would be killed on one run, and survive on the next.
        sneakpath_process::os::fix_addresses();
        let folder =
            build.copy.confinement().apply(TemporaryFolder::new).map_err(HarnessError::Control)?;
        let control = Control::in_folder(folder.path()).map_err(HarnessError::Control)?;
        Ok(Self {
            harness,
            build,
            host: None,
            control,
            folder,
            load: Trace::default(),
            is_warm: false,
        })
    }

    pub fn stop(&mut self) {
        // A server's own command may stop it.
        if let Some(host) = self.host.take() {
            self.build.copy.confinement().apply(|| drop(host));
        }
    }

    pub fn is_running(&self) -> bool {
        self.host.is_some()
    }

    /// Starts a process, which loads under these orders.
    pub fn start(&mut self, orders: &Orders<'_>) -> Result<(), HarnessError> {
        self.stop();
        self.control
            .order(orders)
            .and_then(|()| self.control.drain())
            .map_err(HarnessError::Control)?;
        let start = || {
            let mut host = self.harness.start(self.build, self.folder.path())?;
            host.flush();
            Ok::<_, HarnessError>(host)
        };
        self.host = Some(self.build.copy.confinement().apply(start)?);
        let mut traces = self.control.drain().map_err(HarnessError::Control)?;
        self.is_warm = traces.len() > 1;
        self.load = traces.swap_remove(0);
        Ok(())
    }

    /// Runs every test under the orders, in as many processes as that takes. Each of those loads
    /// under `at_load`. One that does not load fails the tests that are left.
    pub fn run(
        &mut self,
        tests: &[&Test],
        orders: &Orders<'_>,
        at_load: &Orders<'_>,
    ) -> Result<Vec<Run>, HarnessError> {
        // A test may start a server again.
        self.build.copy.confinement().apply(|| self.run_confined(tests, orders, at_load))
    }

    fn run_confined(
        &mut self,
        tests: &[&Test],
        orders: &Orders<'_>,
        at_load: &Orders<'_>,
    ) -> Result<Vec<Run>, HarnessError> {
        let mut runs = Vec::with_capacity(tests.len());
        while runs.len() < tests.len() {
            if self.host.is_none()
                && let Err(why) = self.start(at_load)
            {
                debug!("a worker's process did not start, which fails its tests: {why}");
                runs.resize(tests.len(), (Verdict::failed(Cause::Crash, why.to_string()), None));
                break;
            }
            let left = &tests[runs.len()..];
            let host = self.host.as_mut().expect("it was just started");
            self.control.order(orders).map_err(HarnessError::Control)?;
            let verdicts = host.run(if self.is_warm { left } else { &left[..1] });
            // What had the mutant from its start, such as a page's server, is not loaded afresh.
            let recovers = host.recovers && at_load.active.is_empty();
            let has_ended = verdicts.last().is_none_or(|last| last.ends_process() && !recovers);
            if self.is_warm && !has_ended {
                self.control.order(&Orders::default()).map_err(HarnessError::Control)?;
                host.flush();
            }
            let mut traces = self.control.drain().map_err(HarnessError::Control)?;
            let overran = traces.last().is_some_and(|trace| trace.overran);
            if self.is_warm {
                // The first part is what came before the tests, and the last one has not ended.
                traces.remove(0);
                traces.truncate(if traces.len() == verdicts.len() + usize::from(!has_ended) {
                    verdicts.len()
                } else {
                    0
                });
            }
            let (mut traces, last) = (traces.into_iter(), runs.len() + verdicts.len() - 1);
            for mut verdict in verdicts {
                let trace = traces.next();
                if let Verdict::Failed { cause: cause @ Cause::Error, .. } = &mut verdict
                    && trace.as_ref().is_some_and(|trace| trace.crashed)
                {
                    *cause = Cause::Crash;
                }
                if let Verdict::Failed { cause, .. } = &mut verdict
                    && trace.as_ref().map_or(overran && runs.len() == last, |trace| trace.overran)
                {
                    *cause = Cause::Endless;
                }
                runs.push((verdict, trace));
            }
            // Without `next()`, nothing gives a runtime that overran its ticks back.
            if has_ended || overran {
                if let Some((Verdict::Failed { cause, why, .. }, _)) = runs.last() {
                    debug!(
                        "replacing a worker's process after a test's failure ({cause:?}): {why}"
                    );
                }
                self.stop();
            }
        }
        Ok(runs)
    }

    /// Ends the process, and gives what the runtime wrote last.
    pub fn finish(&mut self) -> Result<Trace, HarnessError> {
        self.stop();
        Ok(self.control.drain().map_err(HarnessError::Control)?.swap_remove(0))
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}
