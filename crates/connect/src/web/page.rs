//! A live browser with one tab on the application.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use base64::Engine;
use serde::Deserialize;
use serde_json::{Value, json};
use sneakpath_engine::{ImplementationError, Progress};
use sneakpath_process::Environment;

use super::busy::Busy;
use super::chromium::Chromium;
use super::connection::CallError;
use super::gestures::{self, Attempt};
use super::host::Host;
use super::tab::Tab;
use super::{Action, Gesture, Gui, PAGE_SCRIPT, devtools};
use crate::{Settings, Target};

const DRIVER_SCRIPT: &str = include_str!("embedded/driver.js");
/// A page that goes on loading others is read as it is after so many.
const MAX_LOADS: usize = 10;
/// The last click goes to whatever is there, such as a cover that shows on hover.
const MAX_AIMS: usize = 3;
const STORES: &str = "local_storage,indexeddb,cache_storage,service_workers,file_systems";

/// An application in a browser of its own. Dropping it ends the browser, and any server it started.
pub struct Page {
    tab: Tab,
    _browser: Chromium,
    host: Host,
    step_deadline: Duration,
    load_deadline: Duration,
    /// The longest wait for the page to come to rest.
    bound: Duration,
    busy: Busy,
    /// While a mutant is active, what was known before it.
    busy_unmutated: Option<Busy>,
    timer_script: String,
    prelude: Option<Prelude>,
    /// As it was when the page last came to rest.
    gui: Gui,
    is_broken: bool,
    progress: &'static dyn Progress,
}

/// What runs before each document's own scripts.
struct Prelude {
    script: String,
    /// Its identifier in the tab, once the tab has it.
    id: Option<String>,
}

/// What `settle` in driver.js gives.
#[derive(Deserialize)]
struct Rest {
    gui: Gui,
    busy: Busy,
    has_missed: bool,
}

impl Page {
    /// The tab is blank until the first [`Self::reset`].
    pub fn open(
        target: &Target,
        settings: &Settings,
        environment: Environment,
    ) -> Result<Self, ImplementationError> {
        let host = Host::open(target, settings, environment)?;
        let (browser, connection) = Chromium::start(settings)?;
        let deadline = Instant::now() + settings.greeting_deadline;
        let mut tab = Tab::new(connection, host.origin.clone(), deadline).map_err(unusable)?;
        let timer_script = settings.web.timer_script();
        tab.renew(&[PAGE_SCRIPT, DRIVER_SCRIPT, &timer_script]).map_err(unusable)?;
        Ok(Self {
            tab,
            _browser: browser,
            host,
            step_deadline: settings.step_deadline,
            load_deadline: settings.greeting_deadline,
            bound: settings.web.settle().min(settings.step_deadline / 2),
            busy: Busy::default(),
            busy_unmutated: None,
            timer_script,
            prelude: None,
            gui: Gui::default(),
            is_broken: false,
            progress: settings.progress,
        })
    }

    /// Clears cookies and storage, and loads the page afresh.
    pub fn reset(&mut self) -> Result<(), ImplementationError> {
        self.tab.deadline = Instant::now() + self.step_deadline;
        // The page may have got stuck since the last step.
        let is_lost = self.is_broken || self.leave().is_err();
        if is_lost {
            self.renew().map_err(unusable)?;
        }
        if let Some(process) = &mut self.host.process {
            let is_down = is_lost && process.outage(Duration::ZERO).is_some();
            process.reset(is_down)?;
        }
        self.begin_step();
        if self.gui.lines.is_empty() {
            // A development server may compile the application when it is first asked for it.
            self.tab.deadline = self.tab.deadline.max(Instant::now() + self.load_deadline);
        }
        self.tab.refused = None;
        let error = self.tab.navigate(&self.host.url).map_err(|error| self.explain(error))?;
        if let Some(error) = error {
            let why = (self.tab.refused.take())
                .map_or(error, |url| format!("it leads to another origin, {url}"));
            return Err(ImplementationError::Harness(format!(
                "cannot load {}: {why}",
                self.host.url
            )));
        }
        self.finish_reset().map_err(|error| self.explain(error))?;
        if let Some(error) = self.uncaught_error() {
            self.warn(format!("the page has an uncaught error as it loads: {error}"));
        }
        Ok(())
    }

    /// Gives the first uncaught error. A widget that is not there is a [`ImplementationError::Crash`].
    pub fn perform(&mut self, action: &Action) -> Result<Option<String>, ImplementationError> {
        self.attempt(action)?
            .map_or(Ok(self.uncaught_error()), |why| Err(ImplementationError::Crash(why)))
    }

    /// Gives the reason, if it cannot be done.
    pub(super) fn attempt(
        &mut self,
        action: &Action,
    ) -> Result<Option<String>, ImplementationError> {
        self.begin_step();
        for gesture in &action.gestures {
            if let Some(why) = self.make(gesture).map_err(|error| self.explain(error))? {
                return Ok(Some(format!("cannot {gesture}: {why}")));
            }
        }
        Ok(None)
    }

    /// Aims again after a miss. Gives the reason, if it cannot be made.
    fn make(&mut self, gesture: &Gesture) -> Result<Option<String>, CallError> {
        for aim in 1..=MAX_AIMS {
            self.tab.deadline = Instant::now() + self.step_deadline;
            match gestures::make(&mut self.tab, &self.host.origin, gesture, aim < MAX_AIMS)? {
                Attempt::Made(warning) => warning.into_iter().for_each(|it| self.warn(it)),
                Attempt::Impossible(why) => return Ok(Some(why)),
            }
            let has_missed = self.settle()?;
            if !has_missed {
                break;
            }
        }
        Ok(None)
    }

    /// The GUI state after the last action or reset.
    pub fn gui(&mut self) -> Result<Gui, ImplementationError> {
        Ok(self.gui.clone())
    }

    /// A PNG of the viewport.
    pub fn screenshot(&mut self) -> Result<Vec<u8>, ImplementationError> {
        if self.is_broken {
            return Err(ImplementationError::Crash("the tab no longer answers".to_owned()));
        }
        self.tab.deadline = Instant::now() + self.step_deadline;
        let answer = self.tab.ask(devtools::CaptureScreenshot { format: "png" });
        let answer = answer.map_err(|error| self.explain(error))?;
        base64::engine::general_purpose::STANDARD.decode(answer.data).map_err(|error| {
            ImplementationError::Harness(format!("the screenshot is damaged: {error}"))
        })
    }

    /// Sets the script that runs before each document's own, from the next load on.
    pub(super) fn set_prelude(&mut self, script: &str) -> Result<(), ImplementationError> {
        let old = self.prelude.replace(Prelude { script: script.to_owned(), id: None });
        if self.is_broken {
            return Ok(());
        }
        self.tab.deadline = Instant::now() + self.step_deadline;
        if let Some(id) = old.and_then(|old| old.id) {
            self.tab.tell(devtools::RemoveScript { identifier: &id }).map_err(unusable)?;
        }
        // A tab that is stuck is replaced at the next reset, and gets the script then.
        self.is_broken = self.add_prelude().is_err();
        Ok(())
    }

    pub(super) fn evaluate(&mut self, expression: &str) -> Result<Value, ImplementationError> {
        if self.is_broken {
            return Err(ImplementationError::Crash("the tab no longer answers".to_owned()));
        }
        self.tab.deadline = Instant::now() + self.step_deadline;
        self.tab.evaluate(expression).map_err(|error| self.explain(error))
    }

    /// Forgets what the last mutant has kept the page busy with.
    pub(super) fn set_mutated(&mut self, is_mutated: bool) {
        if let Some(busy) = self.busy_unmutated.take() {
            self.busy = busy;
        }
        self.busy_unmutated = is_mutated.then(|| self.busy.clone());
    }

    pub(super) fn lines(&self) -> &[String] {
        &self.gui.lines
    }

    /// The first since the last action or reset began.
    pub(super) fn uncaught_error(&self) -> Option<String> {
        self.tab.errors.first().map(|(_, error)| error.clone())
    }

    /// Lets real time pass.
    pub(super) fn idle(&mut self, time: Duration) -> Result<Option<String>, ImplementationError> {
        self.begin_step();
        self.tab.deadline += time;
        let begun = self.tab.evaluate(&format!("sneakpathWait({})", time.as_millis()));
        let waited = begun.and_then(|_| self.tab.listen(Instant::now() + time, |_| false));
        waited.and_then(|()| self.settle()).map_err(|error| self.explain(error))?;
        Ok(self.uncaught_error())
    }

    /// What a mutant does to the page is no news.
    fn warn(&self, warning: String) {
        if self.busy_unmutated.is_none() {
            warn_once(self.progress, warning);
        }
    }

    fn begin_step(&mut self) {
        self.tab.deadline = Instant::now() + self.step_deadline;
        self.tab.dialogs.clear();
        self.tab.errors.clear();
    }

    fn add_prelude(&mut self) -> Result<(), CallError> {
        if let Some(Prelude { script, id }) = &mut self.prelude {
            *id = Some(self.tab.add_script(script)?);
        }
        Ok(())
    }

    fn renew(&mut self) -> Result<(), CallError> {
        tracing::debug!("replacing the tab, which has crashed or is stuck");
        self.tab.deadline = Instant::now() + self.load_deadline;
        self.tab.renew(&[PAGE_SCRIPT, DRIVER_SCRIPT, &self.timer_script])?;
        self.is_broken = false;
        self.add_prelude()
    }

    fn leave(&mut self) -> Result<(), CallError> {
        if self.gui.lines.is_empty() {
            return Ok(());
        }
        self.tab.evaluate(&format!("sneakpathDriver.leave({})", json!(self.host.url)))?;
        let stores =
            devtools::ClearDataForOrigin { origin: &self.host.origin, storage_types: STORES };
        let calls = [self.tab.tell(stores)?, self.tab.tell(devtools::ClearBrowserCookies {})?];
        self.tab.answers(&calls).map(drop)
    }

    fn finish_reset(&mut self) -> Result<(), CallError> {
        self.settle()?;
        // Else going back would lead into the test before.
        self.tab.tell(devtools::ResetNavigationHistory {}).map(drop)
    }

    /// Waits until the page is at rest, through any pages that it loads, and reads it.
    /// Says whether the last click missed its widget.
    fn settle(&mut self) -> Result<bool, CallError> {
        let mut answer = Ok(Value::Null);
        for _ in 0..MAX_LOADS {
            self.tab.await_loading(Instant::now() + self.bound)?;
            let loads = self.tab.loads;
            let (bound, endless) = (self.bound.as_millis(), json!(self.busy.endless));
            answer = self.tab.evaluate(&format!("sneakpathDriver.settle({bound}, {endless})"));
            match answer {
                Ok(_) if loads == self.tab.loads => break,
                // An evaluation is refused when its document goes.
                Ok(_) | Err(CallError::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let Rest { gui, busy, has_missed } = serde_json::from_value(answer?)?;
        if !busy.is_empty() {
            self.warn(format!(
                "the page did not come to rest within {} s, and is read as it is \
                 (`settle` in [web] gives it longer)",
                self.bound.as_secs_f64()
            ));
        }
        self.busy.learn(busy);
        self.tab.close_popups()?;
        self.gui = gui;
        self.gui.lines.extend_from_slice(&self.tab.dialogs);
        Ok(has_missed)
    }

    fn explain(&mut self, error: CallError) -> ImplementationError {
        self.is_broken = true;
        match error {
            CallError::Lost(_) => unusable(error),
            // The tab is the first to go when the browser does.
            CallError::Crashed => match self.renew() {
                Ok(()) => {
                    self.is_broken = true;
                    ImplementationError::Crash("the tab crashed".to_owned())
                }
                Err(error) => unusable(error),
            },
            CallError::Late => ImplementationError::Hang(format!(
                "the page did not answer within {} s",
                self.step_deadline.as_secs_f64()
            )),
            CallError::Refused(why) | CallError::Thrown(why) => {
                ImplementationError::Crash(format!("the page cannot be read: {why}"))
            }
        }
    }
}

fn unusable(error: CallError) -> ImplementationError {
    ImplementationError::Harness(match error {
        CallError::Lost(why) => format!("the browser crashed or was closed: {why}"),
        CallError::Crashed => "the browser cannot open a tab".to_owned(),
        CallError::Late => "the browser does not answer".to_owned(),
        CallError::Refused(why) | CallError::Thrown(why) => {
            format!("the browser refused a call: {why}")
        }
    })
}

/// Once for all the browsers of a run.
fn warn_once(progress: &dyn Progress, warning: String) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut given = GIVEN.lock().unwrap_or_else(PoisonError::into_inner);
    if !given.contains(&warning) {
        progress.warn(&warning);
        given.insert(warning);
    }
}
