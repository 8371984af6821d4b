//! One worker's process, and its line to the runtime in it.

use std::time::Duration;

use sneakpath_connect::mutant_switch::{Control, Orders, Trace};
use sneakpath_engine::Cause;
use tracing::debug;

use crate::harness::{Harness, HarnessError, Host, Verdict};

pub(crate) struct Worker<'a, H: Harness> {
    harness: &'a H,
    built: &'a H::Built,
    host: Option<Box<dyn Host<H::Test> + 'a>>,
    control: Control,
    /// What the runtime saw as the present process loaded.
    pub load: Trace,
    /// Whether the runtime is told of each test, and so can change mutants in one process.
    pub is_warm: bool,
}

/// How a test ended, and what the runtime saw of it, if that is known.
pub(crate) type Run = (Verdict, Option<Trace>);

impl<'a, H: Harness> Worker<'a, H> {
    pub fn new(harness: &'a H, built: &'a H::Built) -> Result<Self, HarnessError> {
        // Else a mutant that reads past an array would be killed on one run, and survive on the next.
        sneakpath_process::os::fix_addresses();
        let control = Control::new().map_err(HarnessError::Control)?;
        Ok(Self { harness, built, host: None, control, load: Trace::default(), is_warm: false })
    }

    pub fn stop(&mut self) {
        self.host = None;
    }

    pub fn is_running(&self) -> bool {
        self.host.is_some()
    }

    pub fn has_changed(&mut self) -> bool {
        self.host.as_mut().is_some_and(|host| host.has_changed())
    }

    /// The next test meets nothing that earlier ones left.
    pub fn renew(&mut self) {
        if self.host.take_if(|host| !host.renew()).is_some() {
            debug!("replacing a worker's process: it cannot take back what tests left in it");
        }
    }

    /// Starts a process, which loads under these orders.
    pub fn start(&mut self, orders: &Orders<'_>) -> Result<(), HarnessError> {
        self.stop();
        self.control
            .order(orders)
            .and_then(|()| self.control.drain())
            .map_err(HarnessError::Control)?;
        let host = self.host.insert(self.harness.start(self.built, self.control.folder())?);
        host.flush();
        let mut traces = self.control.drain().map_err(HarnessError::Control)?;
        self.is_warm = traces.len() > 1;
        self.load = traces.swap_remove(0);
        Ok(())
    }

    /// Runs every test under the orders, in as many processes as that takes. Each of those loads
    /// under `at_load`. One that does not load fails the tests that are left.
    pub fn run(
        &mut self,
        tests: &[&H::Test],
        orders: &Orders<'_>,
        at_load: &Orders<'_>,
        patience: Duration,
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
            let verdicts = host.run(if self.is_warm { left } else { &left[..1] }, patience);
            // What had the mutant from its start, such as a page's server, is not loaded afresh.
            let recovers = host.recovers() && at_load.active.is_empty();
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
