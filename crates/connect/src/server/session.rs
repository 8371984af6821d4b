//! A server and a client of either protocol, as one [`Implementation`].

use std::sync::Arc;
use std::time::Duration;

use sneakpath_engine::{
    Clock, Implementation, ImplementationError, Properties, Reply, StepRequest,
};
use sneakpath_model::{Call, Value};
use sneakpath_process::Environment;

use super::Server;
use super::dialogue::{Dialogue, Request, WAIT};
use super::error::{ClientError, WireError};
use super::keeper::Keeper;
use super::process::DYING;
use super::rule::Step;
use super::template::Values;
use crate::{Address, Settings, real_time};

pub(super) trait Client: Sized {
    type Request: Request;

    fn dialogue(settings: &Settings) -> Dialogue<'_, Self::Request>;

    /// A client that remembers nothing.
    fn open(address: &Address, settings: &Settings) -> Result<Self, WireError>;

    /// `input` and the step's arguments make the request, where it does not say what to send.
    fn exchange(
        &mut self,
        input: &str,
        request: &Self::Request,
        step: &mut Step<'_>,
    ) -> Result<(), WireError>;

    /// Lets real time pass.
    fn idle(&mut self, time: Duration, step: &mut Step<'_>) -> Result<(), WireError>;
}

pub(super) struct Session<C> {
    // First, so that it hangs up before the server stops.
    client: Option<C>,
    keeper: Keeper,
    server: Arc<Server>,
    kept: Values,
}

impl<C: Client> Session<C> {
    pub fn start(
        server: Arc<Server>,
        environment: Environment,
    ) -> Result<Self, ImplementationError> {
        let keeper = Keeper::start(&server, environment)?;
        Ok(Self { client: None, keeper, server, kept: Values::new() })
    }

    /// A crash or a hang counts against a server that was started here. Any other error says that
    /// tests cannot be run.
    fn begin_test(&mut self) -> Result<(), ImplementationError> {
        self.client = None;
        self.keeper.reset(true)?;
        let is_own = self.keeper.process.is_started_here();
        let mut outcome = self.connect_and_reset();
        if matches!(outcome, Err(WireError::Broken(_))) && self.keeper.was_not_ready() {
            outcome = self.connect_and_reset();
        }
        let why = match outcome {
            Ok(()) => return Ok(()),
            Err(WireError::Client(error)) => return Err(ImplementationError::harness(error)),
            Err(WireError::Late) if is_own => {
                let how = format!("{} in its reset", self.lateness());
                return Err(self.keeper.give_up(ImplementationError::Hang, how));
            }
            Err(WireError::Late) => self.lateness(),
            Err(WireError::Broken(why)) => why,
            Err(WireError::Closed) => "the server closed the connection".to_owned(),
        };
        Err(match self.keeper.process.outage(DYING) {
            Some(how) if is_own => {
                self.keeper.give_up(ImplementationError::Crash, how + " between tests")
            }
            outage => {
                let why = format!("a test could not begin: {}", outage.unwrap_or(why));
                ImplementationError::Harness(self.keeper.process.with_log(why))
            }
        })
    }

    fn connect_and_reset(&mut self) -> Result<(), WireError> {
        let settings = &self.server.settings;
        let dialogue = C::dialogue(settings);
        self.kept = dialogue.kept_at_first();
        let client = self.client.insert(C::open(&self.keeper.process.address, settings)?);
        let Some(request) = dialogue.reset else { return Ok(()) };
        let (args, kept) = (&Values::new(), &mut self.kept);
        let mut step = Step { args, kept, returns: None, observers: &[], reply: Reply::default() };
        client.exchange("reset", request, &mut step)?;
        step.reply.error.map_or(Ok(()), |error| Err(WireError::Broken(error)))
    }

    fn perform(
        &mut self,
        StepRequest { call, is_observed, wait_until, .. }: StepRequest<'_>,
        reply: &mut Reply,
    ) -> Result<(), WireError> {
        let Server { settings, interface, .. } = &*self.server;
        let dialogue = C::dialogue(settings);
        let client = self.client.as_mut().ok_or(ClientError::NoTest)?;
        let (input, args) = match call {
            Call::Input { name, args } => (name.as_str(), args),
            Call::Wait { ms } => {
                let ms = Value::Int(i64::try_from(*ms).unwrap_or(i64::MAX));
                (WAIT, &Values::from([("ms".to_owned(), ms)]))
            }
        };
        let signature = interface.inputs.iter().find(|signature| signature.name == input);
        let (returns, observers) =
            (signature.and_then(|it| it.returns.as_ref()), &interface.observers);
        let mut step =
            Step { args, kept: &mut self.kept, returns, observers, reply: Reply::default() };
        let mut outcome = match (dialogue.request_for(input), call) {
            (Some(request), _) => client.exchange(input, request, &mut step),
            (None, Call::Input { .. }) => client.exchange(input, &Default::default(), &mut step),
            (None, &Call::Wait { ms }) => {
                let now = self.keeper.process.time_in_test();
                let left = real_time::time_left(ms, wait_until, now, settings.step_deadline);
                left.map_err(|error| WireError::Client(error.into()))
                    .and_then(|left| client.idle(left, &mut step))
            }
        };
        // A query shows observers and the state, but is no part of the input's own answer.
        let (outputs, value) = (step.reply.outputs.clone(), step.reply.value.clone());
        let no_args = Values::new();
        step.args = &no_args;
        for query in dialogue.observe.iter().filter(|it| is_observed || dialogue.keeps_from(&it.0))
        {
            outcome = outcome.and_then(|()| client.exchange("observe", &query.0, &mut step));
        }
        *reply = Reply { outputs, value, ..step.reply };
        outcome
    }

    fn has_reset_request(&self) -> bool {
        C::dialogue(&self.server.settings).reset.is_some()
    }

    fn lateness(&self) -> String {
        let seconds = self.server.settings.step_deadline.as_secs_f64();
        format!("the server did not finish its reply within {seconds} s")
    }
}

impl<C: Client> Implementation for Session<C> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        let outcome = self.begin_test();
        let is_deferred = self.keeper.defer_crash_or_hang(&outcome);
        if is_deferred { self.begin_test() } else { outcome }
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        let mut reply = Reply::default();
        let (outage, how) = match self.perform(request, &mut reply) {
            Ok(()) => return Ok(reply),
            Err(WireError::Client(error)) => return Err(ImplementationError::harness(error)),
            Err(WireError::Late) => {
                return Err(self.keeper.give_up(ImplementationError::Hang, self.lateness()));
            }
            // A dead server must not pass for one that hangs up as it should.
            Err(WireError::Closed) => match self.keeper.process.outage(Duration::ZERO) {
                None => return Ok(reply),
                outage => (outage, String::new()),
            },
            Err(WireError::Broken(how)) => (self.keeper.process.outage(DYING), how),
        };
        let is_own = self.keeper.process.is_started_here();
        Err(match outage {
            Some(how) if is_own => self.keeper.give_up(ImplementationError::Crash, how),
            Some(how) => self.keeper.give_up(ImplementationError::Harness, how),
            None => ImplementationError::Crash(self.keeper.process.with_log(how)),
        })
    }

    fn clean_up(&mut self) -> Result<(), ImplementationError> {
        self.client = None;
        self.keeper.end_passed_test()
    }

    fn close(&mut self) -> Result<(), ImplementationError> {
        self.client = None;
        self.keeper.close()?;
        let Keeper { process, broke, .. } = &self.keeper;
        if *broke || !process.is_started_here() || process.restarts() {
            return Ok(());
        }
        // As after every other test, only a reset shows whether the server still answers.
        match self.begin_test() {
            Err(ImplementationError::Harness(_)) => Ok(()),
            outcome => outcome,
        }
    }

    fn properties(&self) -> Properties {
        Properties {
            lacks_reset: !self.has_reset_request() && self.keeper.cannot_renew(),
            waits_in_real_time: C::dialogue(&self.server.settings).request_for(WAIT).is_none(),
            ..Properties::default()
        }
    }

    fn elapsed(&self, clock: Clock) -> Option<Duration> {
        (clock == Clock::Test).then(|| self.keeper.process.time_in_test())
    }

    fn start_afresh(&mut self) -> bool {
        !self.has_reset_request() && self.keeper.start_afresh()
    }
}
