//! An implementation behind the protocol, and who is to blame when it gives no reply.

use std::collections::HashSet;
use std::fmt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use sneakpath_engine::{Breakdown, Check, Implementation, Reply};
use sneakpath_model::Call;

use crate::channel::{Channel, MAX_LINE_BYTES, Silence};
use crate::protocol::{self, Rejection};
use crate::quote::excerpt;
use crate::recipe::Recipe;
use crate::{Interface, Settings, Target};

/// Starts the target and waits for its greeting. Every error is a [`Breakdown::Harness`].
pub fn launch(
    target: &Target,
    settings: &Settings,
    interface: &Interface,
) -> Result<Box<dyn Implementation + Send>, Breakdown> {
    let mut adapter = Adapter {
        recipe: Recipe::new(target, settings, interface).map_err(Breakdown::Harness)?,
        greeting_deadline: settings.greeting_deadline,
        step_deadline: settings.step_deadline,
        channel: None,
        has_reset: false,
        checks: HashSet::new(),
    };
    adapter.start()?;
    Ok(Box::new(adapter))
}

struct Adapter {
    recipe: Recipe,
    greeting_deadline: Duration,
    step_deadline: Duration,
    /// `None` from a breakdown until the next reset.
    channel: Option<Channel>,
    /// Whether the present child has answered a reset.
    has_reset: bool,
    /// The states that it offered to check.
    checks: HashSet<String>,
}

#[derive(Clone, Copy)]
enum Request<'a> {
    Hello,
    Reset,
    Step(&'a Call),
    Check(&'a str),
}

/// The moment of a failure, as part of a sentence.
impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello => f.write_str("before its greeting"),
            Self::Reset => f.write_str("in a reset"),
            Self::Step(call) => write!(f, "in the step {}", excerpt(call.to_string().as_bytes())),
            Self::Check(state) => write!(f, "in the check of {}", excerpt(state.as_bytes())),
        }
    }
}

enum Failure {
    Silence(Silence),
    Rejection(Rejection),
}

impl Failure {
    /// Whether an earlier test may be the cause, rather than a misuse of the protocol.
    fn a_new_child_may_mend(&self) -> bool {
        matches!(
            self,
            Self::Silence(Silence::Exited(_) | Silence::ClosedOutput | Silence::Late { .. })
                | Self::Rejection(Rejection::Refused(_))
        )
    }
}

impl Adapter {
    fn start(&mut self) -> Result<(), Breakdown> {
        self.channel = None;
        self.has_reset = false;
        let channel = Channel::open(&mut self.recipe.command);
        self.channel =
            Some(channel.map_err(|error| Breakdown::Harness(self.recipe.explain(&error)))?);
        let greeting = self.ask(Request::Hello, protocol::read_greeting);
        let checks = greeting.map_err(|failure| self.give_up(Request::Hello, failure))?;
        self.checks = checks.into_iter().collect();
        Ok(())
    }

    fn deadline(&self, request: Request) -> Duration {
        match request {
            Request::Hello => self.greeting_deadline,
            Request::Reset | Request::Step(_) | Request::Check(_) => self.step_deadline,
        }
    }

    fn ask<T>(
        &mut self,
        request: Request,
        read: fn(&[u8]) -> Result<T, Rejection>,
    ) -> Result<T, Failure> {
        let deadline = self.deadline(request);
        let Some(channel) = &mut self.channel else {
            let reason = "it needs a reset after a breakdown".to_owned();
            return Err(Failure::Rejection(Rejection::Refused(reason)));
        };
        let line = match request {
            Request::Hello => channel.exchange(&self.recipe.hello, deadline),
            Request::Reset => channel.exchange(protocol::RESET, deadline),
            Request::Step(call) => channel.exchange(&protocol::step(call), deadline),
            Request::Check(state) => channel.exchange(&protocol::check(state), deadline),
        };
        read(&line.map_err(Failure::Silence)?).map_err(Failure::Rejection)
    }

    /// Ends the child, and says what went wrong. Only a step or its check can fail a test.
    fn give_up(&mut self, request: Request, failure: Failure) -> Breakdown {
        let kind = match (request, &failure) {
            (Request::Hello | Request::Reset, _) => Breakdown::Harness,
            (_, Failure::Silence(Silence::Exited(_) | Silence::ClosedOutput)) => Breakdown::Crash,
            (_, Failure::Silence(Silence::Late { .. })) => Breakdown::Hang,
            _ => Breakdown::Harness,
        };
        let what = match failure {
            Failure::Silence(silence) => describe(silence, request, self.deadline(request)),
            Failure::Rejection(Rejection::Invalid(what)) => what,
            Failure::Rejection(Rejection::Refused(reason)) => format!("cannot be run: {reason}"),
        };
        let message = format!("`{}` {what}", excerpt(self.recipe.name.as_bytes()));
        kind(match self.channel.take() {
            Some(channel) => channel.close_with(message),
            None => message,
        })
    }
}

impl Implementation for Adapter {
    fn reset(&mut self) -> Result<(), Breakdown> {
        match &mut self.channel {
            None => self.start()?,
            Some(channel) if self.has_reset => channel.forget_stderr(),
            Some(_) => {}
        }
        match self.ask(Request::Reset, protocol::read_reset) {
            Ok(()) => {
                self.has_reset = true;
                Ok(())
            }
            Err(failure) if self.has_reset && failure.a_new_child_may_mend() => {
                self.start()?;
                self.reset()
            }
            Err(failure) => Err(self.give_up(Request::Reset, failure)),
        }
    }

    fn step(&mut self, call: &Call) -> Result<Reply, Breakdown> {
        let request = Request::Step(call);
        self.ask(request, protocol::read_step).map_err(|failure| self.give_up(request, failure))
    }

    fn check(&mut self, state: &str) -> Result<Check, Breakdown> {
        if !self.checks.contains(state) {
            return Ok(Check::Absent);
        }
        let request = Request::Check(state);
        let reply = self.ask(request, protocol::read_step);
        let reply = reply.map_err(|failure| self.give_up(request, failure))?;
        Ok(reply.error.map_or(Check::Passed, Check::Failed))
    }
}

fn describe(silence: Silence, request: Request, deadline: Duration) -> String {
    match silence {
        Silence::Exited(status) => format!("{} {request}", describe_exit(status)),
        Silence::ClosedOutput => format!("closed its standard output {request}"),
        Silence::Late { unfinished } => {
            let detail = match (excerpt(unfinished.trim_ascii()), request) {
                (line, _) if !line.is_empty() => format!("; it sent `{line}` but no line end"),
                (_, Request::Hello) => "; does it flush its output after each line?".to_owned(),
                _ => String::new(),
            };
            format!("hung {request}: no reply within {} s{detail}", deadline.as_secs_f64())
        }
        Silence::TooLong => format!("sent a line of over {} MiB {request}", MAX_LINE_BYTES >> 20),
        Silence::Unasked(line) => {
            format!("sent `{}` unasked: each request gets exactly one line", excerpt(&line))
        }
        Silence::Io(error) => format!("could not be reached {request}: {error}"),
    }
}

fn describe_exit(status: ExitStatus) -> String {
    match (status.code(), status.signal().and_then(signal_hook::low_level::signal_name)) {
        (Some(code), _) => format!("exited with status {code}"),
        (None, Some(signal)) => format!("was killed by {signal}"),
        (None, None) => format!("was killed by {status}"),
    }
}
