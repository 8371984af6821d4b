//! Waits that take real time, for want of a clock that tests can move.

use std::time::Duration;

use sneakpath_model::Call;

/// The time in the test at which the engine wants the next wait to end, clear of any timer's end.
#[derive(Default)]
pub(crate) struct WaitEnd(Option<Duration>);

impl WaitEnd {
    pub fn at(time: Duration) -> Self {
        Self(Some(time))
    }

    /// How long a wait of `ms` lasts from `now` in the test. One that says more than `limit` is
    /// refused, since it can be neither sat out nor left out.
    pub fn time_left(
        &mut self,
        ms: u64,
        now: Duration,
        limit: Duration,
    ) -> Result<Duration, String> {
        let said = Duration::from_millis(ms);
        if said > limit {
            return Err(format!(
                "{} would take real time, and more than one step may: give `wait` a request or a \
                 method that moves the server's clock, or raise --timeout",
                Call::Wait { ms }
            ));
        }
        Ok(self.0.take().map_or(said, |end| end.saturating_sub(now)))
    }
}
