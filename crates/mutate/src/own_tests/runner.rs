//! Talks to a runner.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use sneakpath_connect::mutant_switch;
use sneakpath_engine::Cause;
use sneakpath_process::{Channel, ChannelError, Invocation};

use super::{Job, Suite};
use crate::harness::{HarnessError, Host, Verdict};

/// A [`Suite`] that is served by a runner, as the [module](super) describes it.
pub struct Runner {
    invocation: Invocation,
    start_deadline: Duration,
    /// Of a runner that forks, the processes that have no child now.
    idle: Option<Mutex<Vec<Channel>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    tests: Vec<String>,
    changed: bool,
    failure: Option<String>,
    error: Option<String>,
}

fn read(line: Result<Vec<u8>, ChannelError>) -> Result<Answer, (Cause, &'static str)> {
    match line {
        Ok(line) => serde_json::from_slice(&line)
            .map_err(|_| (Cause::Crash, "sent a line that is no answer")),
        Err(ChannelError::Late { .. }) => Err((Cause::Hang, "did not answer in time")),
        Err(_) => Err((Cause::Crash, "ended")),
    }
}

impl Runner {
    /// `invocation` starts the runner.
    pub fn new(invocation: Invocation, job: &Job<'_>) -> Self {
        Self { invocation, start_deadline: job.settings.greeting_deadline, idle: None }
    }

    /// For a runner that forks.
    pub fn forking(self) -> Self {
        Self { idle: Some(Mutex::default()), ..self }
    }

    fn open(&self, control: Option<&Path>) -> Result<(Running<'_>, Vec<String>), HarnessError> {
        let mut command = self.invocation.command();
        command
            .envs(control.filter(|_| self.idle.is_none()).map(|at| (mutant_switch::VARIABLE, at)));
        let mut channel = match self.idle.as_ref().and_then(|idle| idle.lock().ok()?.pop()) {
            Some(channel) => channel,
            None => Channel::open(&mut command).map_err(|error| self.invocation.explain(&error))?,
        };
        let request = json!({"op": "list", "control": control.map(Path::to_string_lossy)});
        let answer = read(channel.exchange(format!("{request}\n").as_bytes(), self.start_deadline));
        let running = |channel| Running { channel: Some(channel), runner: self };
        let why = match answer {
            Ok(Answer { error: None, tests, .. }) => return Ok((running(channel), tests)),
            Ok(Answer { error: Some(why), .. }) if self.idle.is_some() => {
                drop(running(channel));
                why
            }
            Ok(Answer { error: Some(why), .. }) => channel.close_with(why),
            Err((_, what)) => channel
                .close_with(format!("`{}` {what} while loading the tests", self.invocation.name())),
        };
        Err(HarnessError::Load(why))
    }
}

impl Suite for Runner {
    fn list(&self) -> Result<Vec<String>, HarnessError> {
        Ok(self.open(None)?.1)
    }

    fn start(&self, control: &Path) -> Result<Box<dyn Host<String> + '_>, HarnessError> {
        Ok(Box::new(self.open(Some(control))?.0))
    }
}

struct Running<'a> {
    /// `None` once the process has ended.
    channel: Option<Channel>,
    runner: &'a Runner,
}

impl Running<'_> {
    /// A process that does not answer is let go.
    fn ask(&mut self, op: &str) -> Option<Answer> {
        let request = format!("{}\n", json!({"op": op}));
        let line = self.channel.as_mut()?.exchange(request.as_bytes(), self.runner.start_deadline);
        read(line).inspect_err(|_| self.channel = None).ok()
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let (Some(idle), Some(mut channel)) = (&self.runner.idle, self.channel.take())
            && channel.exchange(b"{\"op\":\"end\"}\n", self.runner.start_deadline).is_ok()
            && let Ok(mut idle) = idle.lock()
        {
            idle.push(channel);
        }
    }
}

impl Host<String> for Running<'_> {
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
        self.ask("flush");
    }

    fn has_changed(&mut self) -> bool {
        self.ask("changed").is_none_or(|answer| answer.changed)
    }

    fn renew(&mut self) -> bool {
        self.ask("renew").is_some_and(|answer| answer.error.is_none())
    }
}
