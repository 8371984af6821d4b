//! Inputs with a name such as `wait(2s)`, which let just that much time pass.
//!
//! A model with timers says what happens at every millisecond. One that was learned has seen only
//! whole pauses, so it has these inputs and no timers.

use std::time::Duration;

use sneakpath_connect::Interface;
use sneakpath_engine::{
    Batch, Check, Clock, Expected, Implementation, ImplementationError, Oracle, Properties, Reply,
    StepRequest, WireMessage,
};
use sneakpath_model::{Call, Model};

use super::flag_values::{self, Amount};

/// The wait that a text such as `wait(2s)` or `wait(1.5min)` stands for.
pub fn parse(text: &str) -> Option<Call> {
    let time = text.strip_prefix("wait(")?.strip_suffix(')')?;
    match flag_values::amount(time) {
        Ok(Amount::Time(length)) if time.ends_with(char::is_alphabetic) => {
            Some(Call::Wait { ms: (length.as_secs_f64() * 1e3).round() as u64 })
        }
        _ => None,
    }
}

/// Those of a model, each with its wait.
pub fn of(model: &Model) -> impl Iterator<Item = (&str, Call)> {
    let plain = model.inputs.iter().filter(|it| it.parameters.is_empty() && model.wait.is_none());
    plain.filter_map(|input| Some((input.name.as_str(), parse(&input.name)?)))
}

/// What the model asks of an implementation, which for a pause is a clock and no method.
pub fn interface(model: &Model, oracle: Option<Oracle>) -> Interface {
    let mut interface = Interface::for_oracle(model, oracle);
    for (name, _) in of(model) {
        interface.inputs.retain(|input| input.name != name);
        interface.has_time = true;
    }
    interface
}

/// The same implementation, which gets a wait for each of the model's pauses.
pub fn sent_to<'a>(
    inner: Box<dyn Implementation + 'a>,
    model: &Model,
) -> Box<dyn Implementation + 'a> {
    let waits = Vec::from_iter(of(model).map(|(name, wait)| (name.to_owned(), wait)));
    if waits.is_empty() { inner } else { Box::new(Pausing { inner, waits }) }
}

struct Pausing<'a> {
    inner: Box<dyn Implementation + 'a>,
    waits: Vec<(String, Call)>,
}

fn translated<'c>(call: &'c Call, waits: &'c [(String, Call)]) -> &'c Call {
    let is_named = |pause: &str| matches!(call, Call::Input { name, .. } if name == pause);
    waits.iter().find(|(pause, _)| is_named(pause)).map_or(call, |(_, wait)| wait)
}

impl Implementation for Pausing<'_> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.inner.reset()
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        self.inner.step(StepRequest { call: translated(request.call, &self.waits), ..request })
    }

    fn run(&mut self, batch: &Batch) -> Vec<Vec<Reply>> {
        let mut batch = batch.clone();
        for each in &mut batch.calls {
            each.call = translated(&each.call, &self.waits).clone();
        }
        self.inner.run(&batch)
    }

    fn check(&mut self, expected: Expected<'_>) -> Result<Check, ImplementationError> {
        self.inner.check(expected)
    }

    fn clean_up(&mut self) -> Result<(), ImplementationError> {
        self.inner.clean_up()
    }

    fn close(&mut self) -> Result<(), ImplementationError> {
        self.inner.close()
    }

    fn properties(&self) -> Properties {
        self.inner.properties()
    }

    fn elapsed(&self, clock: Clock) -> Option<Duration> {
        self.inner.elapsed(clock)
    }

    fn take_batch_error(&mut self) -> Option<ImplementationError> {
        self.inner.take_batch_error()
    }

    fn start_afresh(&mut self) -> bool {
        self.inner.start_afresh()
    }

    fn last_exchange(&self) -> Vec<WireMessage> {
        self.inner.last_exchange()
    }

    fn screenshot(&mut self) -> Option<Vec<u8>> {
        self.inner.screenshot()
    }
}
