//! A running caller.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use sneakpath_process::{Channel, ChannelError, Invocation, describe_exit, excerpt};

use super::{Catalogue, Run, Script};

/// Dropping it ends the process.
pub struct Session(Channel);

/// Why a caller cannot be used at all.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SessionError(String);

/// Why a script has no [`Run`]. The session is then of no further use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Loss {
    #[error("no reply came in time")]
    Hang,
    /// The process ended or broke the protocol, in these words.
    #[error("{0}")]
    Death(String),
}

#[derive(Serialize)]
#[serde(tag = "op", rename_all = "snake_case")]
enum Request<'a> {
    List,
    Run { scripts: &'a [&'a Script], keeps_state: bool },
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

impl Session {
    pub fn start(
        invocation: &Invocation,
        deadline: Duration,
    ) -> Result<(Self, Catalogue), SessionError> {
        let mut channel = Channel::open(&mut invocation.command())
            .map_err(|error| SessionError(invocation.explain(&error).to_string()))?;
        let why = match channel.exchange(&Request::List.line(), deadline) {
            Ok(line) => match (serde_json::from_slice(&line), serde_json::from_slice(&line)) {
                (Ok(Refusal { error }), _) => return Err(SessionError(error)),
                (_, Ok(catalogue)) => return Ok((Self(channel), catalogue)),
                (_, Err(error)) => unreadable(&line, &error),
            },
            Err(error) => Loss::from(error).to_string(),
        };
        Err(SessionError(channel.close_with(format!("the code does not load: {why}"))))
    }

    /// Gives the runs up to the first loss. `deadline` is for each script.
    pub fn run(
        &mut self,
        scripts: &[&Script],
        keeps_state: bool,
        deadline: Duration,
    ) -> (Vec<Run>, Option<Loss>) {
        let mut runs = Vec::with_capacity(scripts.len());
        self.0.forget_stderr();
        while runs.len() < scripts.len() {
            let line = match runs.len() {
                0 => self.0.exchange(&Request::Run { scripts, keeps_state }.line(), deadline),
                _ => self.0.receive(deadline),
            };
            let read = |line: Vec<u8>| {
                serde_json::from_slice(&line).map_err(|it| Loss::Death(unreadable(&line, &it)))
            };
            match line.map_err(Loss::from).and_then(read) {
                Ok(run) => runs.push(run),
                Err(loss) => return (runs, Some(loss)),
            }
        }
        (runs, None)
    }

    /// Ends the process, and gives the message with the last that it printed.
    pub fn close_with(self, message: String) -> String {
        self.0.close_with(message)
    }
}

impl Request<'_> {
    fn line(&self) -> Vec<u8> {
        let mut line = serde_json::to_vec(self).expect("a request has only texts as keys");
        line.push(b'\n');
        line
    }
}

impl From<ChannelError> for Loss {
    fn from(error: ChannelError) -> Self {
        Self::Death(match error {
            ChannelError::Late { .. } => return Self::Hang,
            ChannelError::Exited(status) => format!("the process {}", describe_exit(status)),
            ChannelError::ClosedOutput => "the process closed its output".to_owned(),
            ChannelError::TooLong => "a reply is too long".to_owned(),
            ChannelError::Unasked(line) => format!("`{}` came unasked", excerpt(&line)),
            ChannelError::Io(error) => error.to_string(),
        })
    }
}

fn unreadable(line: &[u8], error: &serde_json::Error) -> String {
    format!("the reply `{}` cannot be read: {error}", excerpt(line))
}
