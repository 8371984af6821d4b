//! The WebSocket to the browser, over which calls go out, and answers and events come in.
//!
//! Sending does not wait, so that the calls of one gesture share a round trip, and each wait has a
//! deadline of its own.

use std::fmt::Display;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpStream};
use std::time::Instant;

use serde::Deserialize;
use serde_json::{Value, json};
use tungstenite::{Message as Frame, WebSocket};

use super::devtools::Call;

/// Why a call has no answer. The page puts it into words, since who is to blame depends on when.
#[derive(Debug)]
pub(super) enum CallError {
    /// The browser is gone.
    Lost(String),
    /// The tab is gone.
    Crashed,
    /// The deadline has passed.
    Late,
    /// The browser answered with an error.
    Refused(String),
    /// The expression threw.
    Thrown(String),
}

impl From<serde_json::Error> for CallError {
    /// A page that replaces built-in functions can make a script give anything.
    fn from(error: serde_json::Error) -> Self {
        Self::Thrown(error.to_string())
    }
}

/// An answer, which has an `id`, or an event.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Message {
    pub id: Option<u64>,
    pub result: Value,
    pub error: Value,
    pub method: String,
    pub params: Value,
    pub session_id: Option<String>,
}

pub(super) struct Connection {
    socket: WebSocket<TcpStream>,
    last_id: u64,
}

fn lost(error: impl Display) -> CallError {
    tracing::debug!("the connection to the browser is lost: {error}");
    CallError::Lost(error.to_string())
}

impl Connection {
    pub fn open(port: u16, path: &str, deadline: Instant) -> Result<Self, CallError> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map_err(lost)?;
        stream.set_nodelay(true).map_err(lost)?;
        allow_until(&stream, deadline)?;
        let url = format!("ws://127.0.0.1:{port}{path}");
        let (socket, _) = tungstenite::client(url, stream).map_err(lost)?;
        Ok(Self { socket, last_id: 0 })
    }

    /// Sends to a tab's session, or else to the browser, and gives the id that the answer will have.
    pub fn send<C: Call>(&mut self, session: Option<&str>, params: C) -> Result<u64, CallError> {
        self.last_id += 1;
        let mut call = json!({ "id": self.last_id, "method": C::METHOD, "params": params });
        if let Some(session) = session {
            call["sessionId"] = session.into();
        }
        self.socket.send(Frame::text(call.to_string())).map_err(lost)?;
        Ok(self.last_id)
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<Message, CallError> {
        loop {
            allow_until(self.socket.get_ref(), deadline)?;
            match self.socket.read() {
                // Only an event that quotes half a surrogate pair fails to be read.
                Ok(Frame::Text(text)) => return Ok(serde_json::from_str(&text).unwrap_or_default()),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error))
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Err(error) => return Err(lost(error)),
            }
        }
    }
}

fn allow_until(stream: &TcpStream, deadline: Instant) -> Result<(), CallError> {
    let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
    stream.set_read_timeout(Some(left.ok_or(CallError::Late)?)).map_err(lost)
}
