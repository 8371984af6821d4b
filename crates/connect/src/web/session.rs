//! A page as an [`Implementation`].

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use sneakpath_engine::{
    Check, Expected, Implementation, ImplementationError, Properties, Reply, StepCost, StepRequest,
};
use sneakpath_model::{Call, Value};
use sneakpath_process::Environment;

use super::page_runtime::PageRuntime;
use super::pattern::unpaired;
use super::table::{Reading, TableError};
use super::{Page, Pattern};
use crate::driver::Kind;
use crate::{Interface, Settings, Shape, Target};

/// An input of the model that stands for no action.
#[derive(Debug, thiserror::Error)]
#[error("{why}{}", if *.is_url { "\n(to test an API, add an [http] table)" } else { "" })]
pub(crate) struct UnmappedInput {
    why: TableError,
    /// Then no page may have been meant.
    is_url: bool,
}

/// A page under test, which can be opened as often as needed.
pub(crate) struct Application {
    pub target: Target,
    pub settings: Settings,
    pub interface: Interface,
}

pub(crate) struct Session {
    pub(super) page: Page,
    application: Arc<Application>,
    runtime: Option<PageRuntime>,
    /// The model's `shows` lines that have been read so far.
    patterns: HashMap<String, Pattern>,
}

impl Application {
    /// Refuses an input that stands for no action.
    pub fn new(
        target: &Target,
        settings: Settings,
        interface: &Interface,
    ) -> Result<Self, UnmappedInput> {
        for input in interface.inputs.iter().filter(|input| !settings.web.maps(&input.name)) {
            let is_url = matches!(target, Target::Server(_));
            let action = settings.web.action(&input.name, &Default::default());
            action.map_err(|why| UnmappedInput { why, is_url })?;
        }
        let settings = Settings { web: settings.web.for_model(interface.has_time), ..settings };
        Ok(Self { target: target.clone(), settings, interface: interface.clone() })
    }

    pub fn start(
        self: &Arc<Self>,
        environment: Environment,
    ) -> Result<Box<dyn Implementation + Send>, ImplementationError> {
        let runtime = PageRuntime::new(&environment)?;
        let page = Page::open(&self.target, &self.settings, environment)?;
        Ok(Box::new(Session { page, application: self.clone(), runtime, patterns: HashMap::new() }))
    }
}

impl Session {
    fn check_state(&self, state: &str) -> Check {
        let conditions = self.application.settings.web.states.get(state);
        conditions.map_or(Check::Absent, |own| {
            let (missing, unexpected) = own.broken_by(self.page.lines());
            Check::of_lines(missing, unexpected)
        })
    }

    fn check_lines(&mut self, expected: &[&str]) -> Result<Check, ImplementationError> {
        for &line in expected {
            if !self.patterns.contains_key(line) {
                let bad = |why| {
                    ImplementationError::Harness(format!("cannot read shows `{line}`: {why}"))
                };
                self.patterns.insert(line.to_owned(), line.parse().map_err(bad)?);
            }
        }
        let patterns = Vec::from_iter(expected.iter().map(|&line| &self.patterns[line]));
        let (missing, unexpected) = unpaired(&patterns, self.page.lines());
        let missing = missing.into_iter().map(Pattern::to_string).collect();
        Ok(Check::of_lines(missing, unexpected.into_iter().cloned().collect()))
    }
}

impl Implementation for Session {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        if let Some(runtime) = &mut self.runtime {
            runtime.begin_test(&mut self.page)?;
        }
        self.page.reset()
    }

    fn step(
        &mut self,
        StepRequest { call, .. }: StepRequest<'_>,
    ) -> Result<Reply, ImplementationError> {
        let Application { settings, interface, .. } = &*self.application;
        let error = match call {
            Call::Input { name, args } => {
                let action = settings
                    .web
                    .action(name, args)
                    .map_err(|error| ImplementationError::Harness(error.to_string()))?;
                self.page.attempt(&action)?.or_else(|| self.page.uncaught_error())
            }
            &Call::Wait { ms } if Duration::from_millis(ms) <= settings.step_deadline => {
                self.page.idle(Duration::from_millis(ms))?
            }
            Call::Wait { .. } => {
                return Err(ImplementationError::Harness(format!(
                    "{call} would take real time, and more than one step may: raise --timeout"
                )));
            }
        };
        let lines = self.page.lines();
        let outputs = settings.web.outputs.iter().filter(|(_, own)| own.hold_in(lines));
        let observed = interface.observers.iter().filter_map(|(name, shape)| {
            Some((name.clone(), observe(settings.web.observers.get(name.as_str())?, shape, lines)))
        });
        Ok(Reply {
            outputs: outputs.map(|(name, _)| name.get_ref().clone()).collect(),
            observed: observed.collect(),
            error,
            ..Reply::default()
        })
    }

    fn check(&mut self, expected: Expected<'_>) -> Result<Check, ImplementationError> {
        match expected {
            Expected::State(state) => Ok(self.check_state(state)),
            Expected::Lines(lines) => self.check_lines(lines),
        }
    }

    fn properties(&self) -> Properties {
        Properties { step_cost: StepCost::High, has_screen: true, ..Properties::default() }
    }

    fn screenshot(&mut self) -> Option<Vec<u8>> {
        self.page.screenshot().ok()
    }
}

/// Without `{}`, whether there is such a line or how many; with it, what it stands for.
fn observe(reading: &Reading, shape: &Shape, lines: &[String]) -> Value {
    let mut found = lines.iter().filter_map(|line| reading.pattern.find_in(line));
    let Some(star) = reading.star else {
        return match shape.kind {
            Kind::Bool => Value::Bool(found.next().is_some()),
            _ => Value::Int(found.count() as i64),
        };
    };
    let mut texts = found.map(|mut texts| Value::Text(texts.swap_remove(star)));
    shape.read(match shape.kind {
        Kind::Collection => Value::List(texts.collect()),
        _ => texts.next().unwrap_or(Value::Text(String::new())),
    })
}
