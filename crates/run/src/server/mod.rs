//! Drivers for servers: lines over TCP, and HTTP.

mod cookies;
mod dialogue;
pub(crate) mod http;
mod lines;
pub(crate) mod process;
mod rule;
mod session;
pub(crate) mod tcp;
pub(crate) mod template;
mod transport;
pub(crate) mod written;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use sneakpath_engine::{Breakdown, Implementation};
use sneakpath_model::Model;

use session::{Client, Session};
pub use written::Mistake;

use crate::invocation::Environment;
use crate::{Address, Interface, Scheme, Settings};

/// The most that is read in reply to one request.
const MOST_REPLY_BYTES: usize = 16 << 20;

pub(crate) struct Server {
    address: Address,
    settings: Settings,
    interface: Interface,
    /// Whether a `start` command was seen to run for as long as its server was in use.
    stays_in_foreground: Arc<AtomicBool>,
}

impl Server {
    pub fn new(address: &Address, settings: Settings, interface: &Interface) -> Self {
        Self {
            address: address.clone(),
            settings,
            interface: interface.clone(),
            stays_in_foreground: Arc::default(),
        }
    }

    pub fn start(
        self: &Arc<Self>,
        environment: Environment,
    ) -> Result<Box<dyn Implementation + Send>, Breakdown> {
        Ok(match self.address.scheme {
            Scheme::Tcp => Box::new(Session::<tcp::Tcp>::start(self.clone(), environment)?),
            Scheme::Http | Scheme::Https => {
                Box::new(Session::<http::Http>::start(self.clone(), environment)?)
            }
        })
    }

    /// Only a server that takes any port can run more than once.
    pub fn has_many_instances(&self) -> bool {
        self.address.port.is_none()
    }
}

impl Settings {
    /// Holds the `[tcp]`, `[http]` and `[web]` tables to the model.
    pub fn check_requests(&self, model: &Model) -> Result<(), Mistake> {
        tcp::Tcp::dialogue(self).check(model)?;
        self.web.check(model)?;
        http::Http::dialogue(self).check(model)
    }
}
