//! Calls of the DevTools protocol.
//!
//! The calls are `headless_chrome`'s, but its transport is not used: that looks for each answer
//! every 5 ms, has one deadline for all calls, and cannot send a call before the last is answered.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpStream};
use std::time::Instant;

use headless_chrome::protocol::cdp::types::Method;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tungstenite::{Message as Frame, WebSocket};

#[derive(Debug)]
pub(super) enum Fault {
    /// The browser is gone.
    Lost(String),
    /// The tab is gone.
    Crashed,
    Late,
    /// The browser answered with an error.
    Refused(String),
    /// The expression threw.
    Thrown(String),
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

fn lost(error: impl ToString) -> Fault {
    Fault::Lost(error.to_string())
}

impl Connection {
    pub fn open(port: u16, path: &str, deadline: Instant) -> Result<Self, Fault> {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map_err(lost)?;
        stream.set_nodelay(true).map_err(lost)?;
        allow_until(&stream, deadline)?;
        let url = format!("ws://127.0.0.1:{port}{path}");
        let (socket, _) = tungstenite::client(url, stream).map_err(lost)?;
        Ok(Self { socket, last_id: 0 })
    }

    /// Sends to a tab's session, or else to the browser, and gives the id that the answer will have.
    pub fn send<M>(&mut self, session: Option<&str>, params: Value) -> Result<u64, Fault>
    where
        M: Method + DeserializeOwned + Serialize,
    {
        let params: M = serde_json::from_value(params)
            .map_err(|error| Fault::Refused(format!("{}: {error}", M::NAME)))?;
        self.last_id += 1;
        let mut call = json!({ "id": self.last_id, "method": M::NAME, "params": params });
        if call["params"].is_null() {
            call["params"] = json!({});
        }
        if let Some(session) = session {
            call["sessionId"] = session.into();
        }
        self.socket.send(Frame::text(call.to_string())).map_err(lost)?;
        Ok(self.last_id)
    }

    pub fn receive(&mut self, deadline: Instant) -> Result<Message, Fault> {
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

fn allow_until(stream: &TcpStream, deadline: Instant) -> Result<(), Fault> {
    let left = deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
    stream.set_read_timeout(Some(left.ok_or(Fault::Late)?)).map_err(lost)
}
