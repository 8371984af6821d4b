//! Spares a run the whole deadline each time that an input hangs again.

use std::collections::HashSet;
use std::time::Duration;

use sneakpath_model::Call;

use super::request::Request;

/// An input that has hung gets this fraction of the deadline, or this many times the slowest step.
const FACTOR: u32 = 20;
/// A busy machine may hold any step up for so long.
const LEAST: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct Hangs {
    inputs: HashSet<String>,
    slowest_reply: Duration,
}

impl Hangs {
    pub fn note_hang(&mut self, request: Request) {
        self.inputs.extend(input_of(request).map(str::to_owned));
    }

    pub fn note_reply(&mut self, request: Request, took: Duration) {
        if input_of(request).is_some() {
            self.slowest_reply = self.slowest_reply.max(took);
        }
    }

    pub fn deadline(&self, request: Request, usual: Duration) -> Duration {
        if !input_of(request).is_some_and(|input| self.inputs.contains(input)) {
            return usual;
        }
        (usual / FACTOR).max(self.slowest_reply * FACTOR).max(LEAST).min(usual)
    }
}

fn input_of(request: Request<'_>) -> Option<&str> {
    match request {
        Request::Step { call: Call::Input { name, .. }, .. } => Some(name),
        _ => None,
    }
}
