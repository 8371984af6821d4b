//! A runner's process that stays from one run to the next. Its other end is `server.cjs`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use sneakpath_process::{BuildError, Channel, ChannelError, Ending, Invocation, os};
use tracing::debug;

/// Goes before the command, with the file of results as `$0`. A runner may start Node anew and pass
/// on only the standard streams, which are the tests' to use. So named pipes carry the lines.
pub(super) const RELAY: &str = r#"rm -f "$0.asks" "$0.answers" "$0.stray"; mkfifo "$0.asks" "$0.answers" || exit; exec 3<&0; cat <&3 >"$0.asks" & cat "$0.answers" & exec 3<&- </dev/null >>"$0.output" 2>&1; "#;

#[derive(Default)]
pub(super) enum Server {
    #[default]
    Stopped,
    Waiting(Box<Channel>),
    /// The project's runs cannot be warm.
    Refused,
}

impl Server {
    pub fn stop(&mut self) {
        if let Self::Waiting(_) = self {
            *self = Self::Stopped;
        }
    }

    pub fn has_refused(&self) -> bool {
        matches!(self, Self::Refused)
    }

    /// Has it serve the request that is written. `None` if that needs a cold run.
    pub fn run(
        &mut self,
        start: &Invocation,
        results: &Path,
        patience: Duration,
    ) -> Result<Option<Ending>, BuildError> {
        let output = results.with_added_extension("output");
        fs::write(&output, "").map_err(BuildError::file("write", &output))?;
        let (mut channel, ask) = match std::mem::take(self) {
            Self::Waiting(channel) => (channel, "\n"),
            _ => (Channel::open(&mut start.command()).map_err(|it| start.explain(&it))?.into(), ""),
        };
        let status = match channel.exchange(ask.as_bytes(), patience) {
            Ok(line) => {
                let line = String::from_utf8_lossy(&line);
                let Ok(code) = line.parse::<u8>() else {
                    debug!("the runner cannot be kept warm: {line}");
                    *self = Self::Refused;
                    return Ok(None);
                };
                debug!("a warm run has ended with status {code}");
                *self = Self::Waiting(channel);
                Some(os::exit_status(i32::from(code) << 8))
            }
            Err(ChannelError::Late { .. }) => None,
            Err(ChannelError::Exited(status)) => Some(status),
            Err(_) => return Ok(None),
        };
        Ending::with_output_in(&output, status).map(Some).map_err(BuildError::file("read", &output))
    }
}
