//! A server and a client of either protocol, as one [`Implementation`].

use std::sync::Arc;
use std::time::Duration;

use sneakpath_engine::{Breakdown, Implementation, Reply};
use sneakpath_model::{Call, Value};

use super::Server;
use super::dialogue::{Dialogue, Request, WAIT};
use super::process::Process;
use super::rule::Step;
use super::template::Values;
use crate::Address;
use crate::Settings;
use crate::invocation::Environment;

/// The time between a dying server's sockets closing and its exit, at most.
const DYING: Duration = Duration::from_millis(100);

/// Why an exchange did not come to its end.
pub(super) enum Trouble {
    /// The server hung up, which the tables allow for.
    Closed,
    /// The connection failed, or the reply broke the protocol.
    Broken(String),
    Late,
    /// The request cannot be made, through no fault of the server.
    Unsendable(String),
}

pub(super) trait Client: Sized {
    type Request: Request;

    fn dialogue(settings: &Settings) -> Dialogue<'_, Self::Request>;

    /// A client that remembers nothing.
    fn open(address: &Address, settings: &Settings) -> Result<Self, Trouble>;

    /// `input` and the step's arguments make the request, where it does not say what to send.
    fn exchange(
        &mut self,
        input: &str,
        request: &Self::Request,
        step: &mut Step<'_>,
    ) -> Result<(), Trouble>;

    /// Lets real time pass.
    fn idle(&mut self, time: Duration, step: &mut Step<'_>) -> Result<(), Trouble>;
}

pub(super) struct Session<C> {
    // First, so that it hangs up before the server stops.
    client: Option<C>,
    process: Process,
    server: Arc<Server>,
    kept: Values,
    /// Whether the last test ended in a crash or a hang.
    broke: bool,
}

impl<C: Client> Session<C> {
    pub fn start(server: Arc<Server>, environment: Environment) -> Result<Self, Breakdown> {
        let process = Process::start(&server, environment).map_err(Breakdown::Harness)?;
        Ok(Self { client: None, process, server, kept: Values::new(), broke: false })
    }

    fn begin_test(&mut self) -> Result<(), Trouble> {
        let settings = &self.server.settings;
        let dialogue = C::dialogue(settings);
        self.kept = dialogue.kept_at_first();
        let client = self.client.insert(C::open(&self.process.address, settings)?);
        let Some(request) = dialogue.reset else { return Ok(()) };
        let (args, kept) = (&Values::new(), &mut self.kept);
        let mut step = Step { args, kept, returns: false, reply: Reply::default() };
        client.exchange("reset", request, &mut step)?;
        step.reply.error.map_or(Ok(()), |error| Err(Trouble::Broken(error)))
    }

    fn perform(&mut self, call: &Call, reply: &mut Reply) -> Result<(), Trouble> {
        let Server { settings, interface, .. } = &*self.server;
        let dialogue = C::dialogue(settings);
        let client = self.client.as_mut().ok_or(Trouble::Unsendable("no test has begun".into()))?;
        let (input, args) = match call {
            Call::Input { name, args } => (name.as_str(), args),
            Call::Wait { ms } => {
                let ms = Value::Int(i64::try_from(*ms).unwrap_or(i64::MAX));
                (WAIT, &Values::from([("ms".to_owned(), ms)]))
            }
        };
        let returns = interface.inputs.iter().any(|it| it.name == input && it.returns.is_some());
        let mut step = Step { args, kept: &mut self.kept, returns, reply: Reply::default() };
        let mut outcome = match (dialogue.request_for(input), call) {
            (Some(request), _) => client.exchange(input, request, &mut step),
            (None, Call::Input { .. }) => client.exchange(input, &Default::default(), &mut step),
            (None, &Call::Wait { ms }) if Duration::from_millis(ms) <= settings.step_deadline => {
                client.idle(Duration::from_millis(ms), &mut step)
            }
            (None, Call::Wait { .. }) => Err(Trouble::Unsendable(format!(
                "{call} would take real time, and more than one step may: give `wait` a request \
                 that moves the server's clock, or raise --timeout"
            ))),
        };
        // A query shows observers and the state, but is no part of the input's own answer.
        let (outputs, value) = (step.reply.outputs.clone(), step.reply.value.clone());
        let no_args = Values::new();
        step.args = &no_args;
        for query in dialogue.observe {
            outcome = outcome.and_then(|()| client.exchange("observe", &query.0, &mut step));
        }
        *reply = Reply { outputs, value, ..step.reply };
        outcome
    }

    fn lateness(&self) -> String {
        let seconds = self.server.settings.step_deadline.as_secs_f64();
        format!("the server did not finish its reply within {seconds} s")
    }
}

impl<C: Client> Implementation for Session<C> {
    fn reset(&mut self) -> Result<(), Breakdown> {
        self.client = None;
        self.process.reset(std::mem::take(&mut self.broke)).map_err(Breakdown::Harness)?;
        let why = match self.begin_test() {
            Ok(()) => return Ok(()),
            Err(Trouble::Unsendable(why)) => return Err(Breakdown::Harness(why)),
            Err(Trouble::Broken(why)) => why,
            Err(Trouble::Closed) => "the server closed the connection".to_owned(),
            Err(Trouble::Late) => self.lateness(),
        };
        let why = self.process.outage(DYING).unwrap_or(why);
        Err(Breakdown::Harness(self.process.with_log(format!("a test could not begin: {why}"))))
    }

    fn step(&mut self, call: &Call) -> Result<Reply, Breakdown> {
        let mut reply = Reply::default();
        let (outage, how) = match self.perform(call, &mut reply) {
            Ok(()) => return Ok(reply),
            Err(Trouble::Unsendable(why)) => return Err(Breakdown::Harness(why)),
            Err(Trouble::Late) => {
                self.broke = true;
                return Err(Breakdown::Hang(self.process.with_log(self.lateness())));
            }
            // A dead server must not pass for one that hangs up as it should.
            Err(Trouble::Closed) => match self.process.outage(Duration::ZERO) {
                None => return Ok(reply),
                outage => (outage, String::new()),
            },
            Err(Trouble::Broken(how)) => (self.process.outage(DYING), how),
        };
        self.broke = outage.is_some();
        let message = self.process.with_log(outage.unwrap_or(how));
        let is_lost = self.broke && !self.process.is_started_here();
        Err(if is_lost { Breakdown::Harness(message) } else { Breakdown::Crash(message) })
    }
}
