//! An implementation behind the protocol, and who is to blame when it gives no reply.

mod batch;
mod capabilities;
mod ending;
mod hangs;
pub(crate) mod protocol;
mod reply;
mod request;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use sneakpath_engine::{
    Batch, Check, Clock, Expected, Implementation, ImplementationError, Properties, Reply,
    StepRequest,
};
use sneakpath_model::Call;
use sneakpath_process::{BuildCache, Channel, ChannelError, Environment, Invocation, excerpt};
use tracing::debug;

use self::hangs::Hangs;
use self::protocol::{Offers, Rejection};
use self::request::{Request, describe, kind_of};
use crate::driver::{Binding, Driver, bind};
use crate::{Interface, Settings, real_time};

/// All that it takes to start a child, as often as needed.
#[derive(Clone)]
pub(crate) struct Recipe {
    /// What messages and the log call the child. It has no argument that may be a secret.
    pub name: String,
    pub invocation: Invocation,
    pub hello: Vec<u8>,
    /// Where the child is a built-in one. That never exits by its own choice.
    pub driver: Option<&'static dyn Driver>,
    /// Whether the child is a driver that has to be told which of its members to call.
    pub lists_members: bool,
    pub binding: OnceLock<Binding>,
    /// Set once a child has stayed on after the end of its input.
    pub ignores_end: OnceLock<()>,
    pub settings: Settings,
    pub interface: Interface,
    /// Holds what was built.
    pub _builds: Arc<BuildCache>,
}

pub(crate) struct Adapter {
    /// `None` from an error until the next reset.
    channel: Option<Channel>,
    recipe: Arc<Recipe>,
    environment: Environment,
    offers: Offers,
    phase: Phase,
    /// The states that it offered to check.
    checks: HashSet<String>,
    /// Whether a whole test ever took longer than one step may.
    was_slow: bool,
    batch_error: Option<ImplementationError>,
    /// How long the requests of tests have taken since the last batch.
    time_since_batch: Duration,
    /// A crash or a hang after a test had passed and been cleaned up.
    error_between_tests: Option<ImplementationError>,
    cpu_of_earlier_children: Duration,
    hangs: Hangs,
    last_reset: Instant,
}

/// Where the present child stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// It has not answered a reset yet.
    New,
    InTest,
    CleanedUp,
    /// It offers no clean-up, so it got the next test's reset in place of one.
    ResetEarly,
}

/// Why a request has no usable reply.
enum Failure {
    Channel(ChannelError),
    Rejection(Rejection),
}

impl Failure {
    /// For the log, which leaves out what the child said: that may repeat a secret.
    fn summary(&self) -> &'static str {
        match self {
            Self::Channel(ChannelError::Exited(_)) => "exited",
            Self::Channel(ChannelError::Late { .. }) => "missed its deadline",
            Self::Channel(ChannelError::ClosedOutput | ChannelError::Io(_)) => {
                "could not be reached"
            }
            Self::Channel(ChannelError::TooLong | ChannelError::Unasked(_))
            | Self::Rejection(Rejection::Invalid(_)) => "broke the protocol",
            Self::Rejection(Rejection::Refused(_)) => "refused",
        }
    }
}

impl Adapter {
    pub fn start(
        recipe: Arc<Recipe>,
        environment: Environment,
    ) -> Result<Self, ImplementationError> {
        let mut adapter = Self {
            channel: None,
            recipe,
            environment,
            offers: Offers::default(),
            phase: Phase::New,
            checks: HashSet::new(),
            was_slow: false,
            batch_error: None,
            time_since_batch: Duration::ZERO,
            error_between_tests: None,
            cpu_of_earlier_children: Duration::ZERO,
            hangs: Hangs::default(),
            last_reset: Instant::now(),
        };
        adapter.restart().map(|()| adapter)
    }

    fn restart(&mut self) -> Result<(), ImplementationError> {
        self.take_channel();
        self.phase = Phase::New;
        let recipe = self.recipe.clone();
        debug!("`{}` starts", recipe.name);
        let channel =
            Channel::open(recipe.invocation.command().envs(self.environment.iter().cloned()));
        self.channel =
            Some(channel.map_err(|error| {
                ImplementationError::harness(recipe.invocation.explain(&error))
            })?);
        let greeting = self.ask(Request::Hello, protocol::read_greeting);
        let mut greeting = greeting.map_err(|failure| self.give_up(Request::Hello, failure))?;
        let shortfall = capabilities::shortfall(&recipe.interface, &greeting.types);
        if let Some(what) = shortfall.filter(|_| recipe.driver.is_none()) {
            return Err(self.give_up(Request::Hello, Failure::Rejection(Rejection::Invalid(what))));
        }
        if let Some(driver) = recipe.driver.filter(|_| !greeting.sources.is_empty()) {
            let request = Request::Declare(&driver.declarations(&greeting.sources));
            let class = self.ask(request, protocol::read_class);
            greeting.class = class.map_err(|failure| self.give_up(request, failure))?;
        }
        if recipe.lists_members {
            let binding = bind(&greeting.class, &recipe.interface, &recipe.settings.methods);
            let binding = binding.map_err(ImplementationError::harness)?;
            let request = Request::Bind(&binding);
            self.ask(request, protocol::read_reset)
                .map_err(|failure| self.give_up(request, failure))?;
            recipe.binding.get_or_init(|| binding);
        }
        let bound = recipe.binding.get().into_iter().flat_map(|binding| &binding.checks);
        self.checks = bound.map(|(state, _)| state.clone()).chain(greeting.checks).collect();
        // Which states to check depends on the model, which only step by step can tell.
        let batch = greeting.offers.batch && self.checks.is_empty() && !greeting.offers.real_time;
        self.offers = Offers { batch, ..greeting.offers };
        debug!("`{}` has greeted, with {:?}", recipe.name, self.offers);
        Ok(())
    }

    /// The child ends when this is dropped.
    fn take_channel(&mut self) -> Option<Channel> {
        self.channel.take().inspect(|channel| self.cpu_of_earlier_children += channel.cpu_time())
    }

    fn deadline(&self, request: Request) -> Duration {
        match request {
            Request::Hello | Request::Declare(_) | Request::Bind(_) => {
                self.recipe.settings.greeting_deadline
            }
            _ => self.hangs.deadline(request, self.recipe.settings.step_deadline),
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
        let start = Instant::now();
        if matches!(request, Request::Reset | Request::CleanUp) {
            self.last_reset = start;
        }
        let line = channel.exchange(&request.line(&self.recipe, self.offers), deadline);
        if !matches!(request, Request::Hello | Request::Declare(_) | Request::Bind(_)) {
            self.time_since_batch += start.elapsed();
        }
        let line = line.map_err(Failure::Channel)?;
        self.hangs.note_reply(request, start.elapsed());
        read(&line).map_err(Failure::Rejection)
    }

    /// Ends the child, and says what went wrong. Nothing before its first test can fail one.
    fn give_up(&mut self, request: Request, failure: Failure) -> ImplementationError {
        let kind = match &failure {
            _ if self.phase == Phase::New => ImplementationError::Harness,
            Failure::Channel(error) => kind_of(error),
            Failure::Rejection(_) => ImplementationError::Harness,
        };
        debug!("`{}` is ended, since it {} {request}", self.recipe.name, failure.summary());
        let what = match failure {
            Failure::Channel(error) => describe(error, request, self.deadline(request)),
            Failure::Rejection(Rejection::Invalid(what)) => what,
            Failure::Rejection(Rejection::Refused(reason)) => format!("cannot be run: {reason}"),
        };
        let error = kind(self.end_with(&what));
        if matches!(error, ImplementationError::Hang(_)) && self.recipe.settings.remembers_hangs {
            self.hangs.note_hang(request);
        }
        error
    }

    /// Ends the child. `what` continues a sentence about it.
    fn end_with(&mut self, what: &str) -> String {
        let message = format!("`{}` {what}", excerpt(self.recipe.name.as_bytes()));
        match self.take_channel() {
            Some(channel) => channel.close_with(message),
            None => message,
        }
    }

    fn reply_to(&mut self, request: Request) -> Result<Reply, ImplementationError> {
        self.ask(request, protocol::read_step).map_err(|failure| self.give_up(request, failure))
    }

    fn step_aside(&mut self, call: &Call) -> Result<Reply, ImplementationError> {
        if !self.offers.instances {
            let name = excerpt(self.recipe.name.as_bytes());
            return Err(ImplementationError::Harness(format!(
                "a test uses a second instance, and `{name}` offers none"
            )));
        }
        self.reply_to(Request::Aside(call))
    }

    /// A driver's virtual clock does not reach a server beside it.
    fn waits_in_real_time(&self) -> bool {
        let Recipe { binding, settings, .. } = &*self.recipe;
        self.offers.real_time
            || settings.has_server() && binding.get().is_some_and(|it| it.wait.is_none())
    }

    pub fn time_in_test(&self) -> Duration {
        self.last_reset.elapsed()
    }

    fn cpu_time(&self) -> Option<Duration> {
        let present = self.channel.as_ref().map(Channel::cpu_time).unwrap_or_default();
        sneakpath_process::os::TELLS_CPU_TIME.then(|| self.cpu_of_earlier_children + present)
    }

    /// A reset that follows a test. An adapter that cannot go back to its start may ask for a new
    /// child instead, by an error or by exiting with status 0.
    fn reset_again(&mut self, request: Request) -> Result<(), ImplementationError> {
        match self.ask(request, protocol::read_reset) {
            Ok(()) => return Ok(()),
            Err(Failure::Rejection(Rejection::Refused(_))) => {}
            Err(Failure::Channel(ChannelError::Exited(status)))
                if status.success() && self.recipe.driver.is_none() => {}
            Err(failure) => return Err(self.give_up(request, failure)),
        }
        debug!("`{}` asks for a new process in place of a reset", self.recipe.name);
        self.take_channel();
        Ok(())
    }

    fn failed_clean_up(&mut self, error: &str) -> ImplementationError {
        debug!("`{}` is ended, since its clean-up failed", self.recipe.name);
        ImplementationError::Crash(self.end_with(&format!("failed {}: {error}", Request::CleanUp)))
    }
}

impl Implementation for Adapter {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        if let Some(channel) = self.channel.as_mut().filter(|_| self.phase != Phase::New) {
            channel.forget_stderr();
            let is_reset = self.phase == Phase::ResetEarly;
            match if is_reset { Ok(()) } else { self.reset_again(Request::Reset) } {
                Err(ImplementationError::Harness(why)) => {
                    return Err(ImplementationError::Harness(why));
                }
                Err(error) if self.phase == Phase::CleanedUp => {
                    self.error_between_tests.get_or_insert(error);
                }
                // A test that was not cleaned up has failed already.
                Err(_) | Ok(()) => {}
            }
        }
        if self.channel.is_none() {
            self.restart()?;
        }
        if self.phase == Phase::New {
            self.ask(Request::Reset, protocol::read_reset)
                .map_err(|failure| self.give_up(Request::Reset, failure))?;
        }
        self.phase = Phase::InTest;
        Ok(())
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        let StepRequest { call, is_observed, is_aside, wait_until } = request;
        if is_aside {
            return self.step_aside(call);
        }
        let request = Request::Step { call, is_observed };
        if let &Call::Wait { ms } = call
            && self.waits_in_real_time()
        {
            let (now, limit) = (self.time_in_test(), self.deadline(request));
            let left = real_time::time_left(ms, wait_until, now, limit);
            std::thread::sleep(left.map_err(ImplementationError::harness)?);
        }
        self.reply_to(request)
    }

    fn run(&mut self, batch: &Batch) -> Vec<Vec<Reply>> {
        self.run_batch(batch)
    }

    fn check(&mut self, expected: Expected<'_>) -> Result<Check, ImplementationError> {
        match expected {
            Expected::State(state) if self.checks.contains(state) => {
                Ok(self.reply_to(Request::Check(state))?.error.map_or(Check::Passed, Check::Failed))
            }
            _ => Ok(Check::Absent),
        }
    }

    fn clean_up(&mut self) -> Result<(), ImplementationError> {
        if self.channel.is_none() || self.phase != Phase::InTest {
            return Ok(());
        }
        if !self.offers.clean_up {
            if !self.recipe.settings.resets_early {
                return Ok(());
            }
            self.phase = Phase::ResetEarly;
            return self.reset_again(Request::CleanUp);
        }
        self.phase = Phase::CleanedUp;
        let error = self.reply_to(Request::CleanUp)?.error;
        error.map_or(Ok(()), |error| Err(self.failed_clean_up(&error)))
    }

    fn close(&mut self) -> Result<(), ImplementationError> {
        let at_exit = self.dismiss();
        self.take_channel();
        self.error_between_tests.take().or(at_exit).map_or(Ok(()), Err)
    }

    fn properties(&self) -> Properties {
        Properties {
            // Where the child has no second instance, the step is refused in the child's name.
            takes_asides: true,
            waits_in_real_time: self.waits_in_real_time(),
            ..Properties::default()
        }
    }

    fn elapsed(&self, clock: Clock) -> Option<Duration> {
        match clock {
            Clock::Test => Some(self.time_in_test()),
            Clock::Processor => self.cpu_time(),
        }
    }

    fn take_batch_error(&mut self) -> Option<ImplementationError> {
        self.confirmed_batch_error()
    }
}
