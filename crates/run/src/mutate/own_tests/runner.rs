//! Talks to a runner.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use sneakpath_engine::Cause;

use super::super::control;
use super::super::harness::{Host, Verdict};
use super::{Job, Suite};
use crate::channel::{Channel, Silence};
use crate::invocation::Invocation;

pub(super) struct Runner {
    invocation: Invocation,
    start_deadline: Duration,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    tests: Vec<String>,
    failure: Option<String>,
    error: Option<String>,
}

fn read(line: Result<Vec<u8>, Silence>) -> Result<Answer, (Cause, &'static str)> {
    match line {
        Ok(line) => serde_json::from_slice(&line)
            .map_err(|_| (Cause::Crash, "sent a line that is no answer")),
        Err(Silence::Late { .. }) => Err((Cause::Hang, "did not answer in time")),
        Err(_) => Err((Cause::Crash, "ended")),
    }
}

impl Runner {
    pub fn new(invocation: Invocation, job: &Job<'_>) -> Self {
        Self { invocation, start_deadline: job.settings.greeting_deadline }
    }

    fn open(&self, invocation: &Invocation) -> Result<(Channel, Vec<String>), String> {
        let mut channel =
            Channel::open(&mut invocation.command()).map_err(|error| invocation.explain(&error))?;
        match read(channel.exchange(b"{\"op\":\"list\"}\n", self.start_deadline)) {
            Ok(Answer { error: None, tests, .. }) => Ok((channel, tests)),
            Ok(Answer { error: Some(why), .. }) => Err(channel.close_with(why)),
            Err((_, what)) => Err(channel
                .close_with(format!("`{}` {what} while loading the tests", invocation.name()))),
        }
    }
}

impl Suite for Runner {
    fn list(&self) -> Result<Vec<String>, String> {
        Ok(self.open(&self.invocation)?.1)
    }

    fn start(&self, control: &Path) -> Result<Box<dyn Host<String> + '_>, String> {
        let (channel, _) = self.open(&self.invocation.clone().env(control::VARIABLE, control))?;
        Ok(Box::new(Running { channel: Some(channel), flush_deadline: self.start_deadline }))
    }
}

struct Running {
    /// `None` once the process has ended.
    channel: Option<Channel>,
    flush_deadline: Duration,
}

impl Host<String> for Running {
    fn run(&mut self, tests: &[&String], patience: Duration) -> Vec<Verdict> {
        let Some(mut channel) = self.channel.take() else {
            return vec![Verdict::failed(Cause::Crash, "the test process has ended")];
        };
        let request = format!("{}\n", json!({"op": "run", "tests": tests}));
        let mut verdicts = Vec::new();
        while verdicts.len() < tests.len() {
            let line = if verdicts.is_empty() {
                channel.exchange(request.as_bytes(), patience)
            } else {
                channel.receive(patience)
            };
            match read(line) {
                Ok(Answer { failure: Some(why), .. }) => {
                    verdicts.push(Verdict::failed(Cause::Wrong, why))
                }
                Ok(Answer { error: Some(why), .. }) => {
                    verdicts.push(Verdict::failed(Cause::Error, why))
                }
                Ok(_) => verdicts.push(Verdict::Passed),
                Err((cause, what)) => {
                    verdicts.push(Verdict::failed(
                        cause,
                        channel.close_with(format!("the test process {what}")),
                    ));
                    return verdicts;
                }
            }
        }
        self.channel = Some(channel);
        verdicts
    }

    fn flush(&mut self) {
        let deadline = self.flush_deadline;
        self.channel
            .take_if(|channel| channel.exchange(b"{\"op\":\"flush\"}\n", deadline).is_err());
    }
}
