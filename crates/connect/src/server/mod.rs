//! Servers as implementations: lines or frames over TCP, datagrams over UDP, and HTTP.
//!
//! A *session* is one instance. Its *protocol* speaks for all its *clients*, by
//! the *dialogue* of requests and
//! reply rules in `sneakpath.toml`. Its *keeper* runs the server's *process* from test to test, and
//! decides which test a crash is held against.

mod body;
mod clients;
mod cookie_date;
mod cookies;
mod dialogue;
mod document;
mod error;
pub(crate) mod http;
mod keeper;
mod kept;
mod layout;
mod log;
mod port;
pub(crate) mod process;
pub(crate) mod projection;
mod rule;
mod session;
pub(crate) mod socket;
mod step;
pub(crate) mod template;
mod transcript;
mod transport;
pub(crate) mod with_client;
pub(crate) mod written;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use dialogue::{Dialogue, Request};
pub(crate) use error::ServerError;
pub(crate) use keeper::has_mutants;
use session::{Protocol, Session};
use sneakpath_engine::{Implementation, ImplementationError};
use sneakpath_model::Model;
use sneakpath_process::Environment;
use template::Template;
pub use written::ConfigError;

use crate::{Address, Interface, Scheme, Settings, Target};

/// The most that is read in reply to one request.
const MAX_REPLY_BYTES: usize = 16 << 20;

/// How much of what the tables describe a model is meant to have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// The tables may have inputs and observers that it lacks.
    Part,
}

/// The inputs that the table of a server has requests for.
#[derive(Default)]
pub struct Requests {
    /// Each with the arguments that its request needs. `wait` is one of them, with `ms`.
    pub inputs: Vec<(String, Vec<String>)>,
    /// The argument that chooses the client. An input may do without.
    pub chooser: Option<String>,
}

impl Requests {
    fn of<R: Request>(dialogue: &Dialogue<'_, R>) -> Self {
        let chooser = dialogue.client.and_then(Template::lone_name).map(str::to_owned);
        Self { inputs: dialogue.signatures(), chooser }
    }
}

pub(crate) struct Server {
    address: Address,
    /// Whether it must listen there. One beside a class may choose a place of its own.
    is_at_address: bool,
    settings: Settings,
    interface: Interface,
    /// Whether a `start` command was seen to run for as long as its server was in use.
    stays_in_foreground: Arc<AtomicBool>,
}

impl Server {
    pub fn new(address: &Address, settings: Settings, interface: &Interface) -> Self {
        Self {
            address: address.clone(),
            is_at_address: true,
            settings,
            interface: interface.clone(),
            stays_in_foreground: Arc::default(),
        }
    }

    /// The server that `[server]` describes for a class or an adapter, if it describes one.
    pub fn beside_client(settings: Settings, interface: &Interface) -> Option<Self> {
        let options = Some(&settings.server).filter(|options| !options.is_empty())?;
        let port = options.port.map(u16::from);
        let is_at_address = port.is_some() || options.start_takes_port();
        let (host, path) = ("localhost".to_owned(), String::new());
        let address = Address { scheme: Scheme::Tcp, host, port, path };
        Some(Self { is_at_address, ..Self::new(&address, settings, interface) })
    }

    pub fn start(
        self: &Arc<Self>,
        environment: Environment,
    ) -> Result<Box<dyn Implementation + Send>, ImplementationError> {
        Ok(match self.address.scheme {
            Scheme::Tcp => Box::new(Session::<socket::Tcp>::start(self.clone(), environment)?),
            Scheme::Udp => Box::new(Session::<socket::Udp>::start(self.clone(), environment)?),
            Scheme::Http | Scheme::Https => {
                Box::new(Session::<http::Http>::start(self.clone(), environment)?)
            }
        })
    }
}

impl Settings {
    /// Whether all instances of the target would share one server. Only a server that takes any
    /// port can run more than once.
    pub(crate) fn has_one_server(&self, target: &Target) -> bool {
        let options = &self.server;
        match target {
            Target::Server(address) => address.port.is_some(),
            _ => !options.is_empty() && !options.runs_many_times(),
        }
    }

    /// Those of the table for the target's protocol. There are none unless it is a server.
    pub fn requests(&self, target: &Target) -> Requests {
        let Target::Server(address) = target else { return Requests::default() };
        match address.scheme {
            Scheme::Tcp => Requests::of(&socket::Tcp::dialogue(self)),
            Scheme::Udp => Requests::of(&socket::Udp::dialogue(self)),
            Scheme::Http | Scheme::Https => Requests::of(&http::Http::dialogue(self)),
        }
    }

    /// Holds the `[tcp]`, `[udp]`, `[http]` and `[web]` tables to the model.
    pub fn check_requests(&self, model: &Model, extent: Extent) -> Result<(), ConfigError> {
        self.tcp.check(Scheme::Tcp)?;
        socket::Tcp::dialogue(self).check(model, extent)?;
        self.udp.check(Scheme::Udp)?;
        socket::Udp::dialogue(self).check(model, extent)?;
        self.web.check(model)?;
        http::Http::dialogue(self).check(model, extent)
    }
}
