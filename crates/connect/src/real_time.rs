//! Waits that take real time, for want of a clock that tests can move.

use std::time::Duration;

use sneakpath_model::Call;

/// A wait that says more than one step may take can be neither sat out nor left out.
#[derive(Debug, thiserror::Error)]
#[error(
    "{} would take real time, and more than one step may: give `wait` a request or a method that \
     moves the server's clock, or raise --timeout",
    Call::Wait { ms: *ms }
)]
pub(crate) struct WaitTooLong {
    ms: u64,
}

/// How long a wait of `ms` lasts from `now` in the test. `until` is the time at which the engine
/// wants it to end instead, clear of any timer's end.
pub(crate) fn time_left(
    ms: u64,
    until: Option<Duration>,
    now: Duration,
    limit: Duration,
) -> Result<Duration, WaitTooLong> {
    let said = Duration::from_millis(ms);
    if said > limit {
        return Err(WaitTooLong { ms });
    }
    Ok(until.map_or(said, |end| end.saturating_sub(now)))
}
