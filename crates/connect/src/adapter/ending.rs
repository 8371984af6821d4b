//! How a child ends after its last test, and whether that fails the run.

use std::time::Duration;

use sneakpath_engine::ImplementationError;
use sneakpath_process::{FAREWELL, describe_exit, is_fault};
use tracing::debug;

use super::Adapter;

/// How long an adapter is watched for a crash. It need not exit at all.
const LAST_WATCH: Duration = Duration::from_secs(1);

impl Adapter {
    /// Closes the child's input, and gives the crash or the hang that follows, if any.
    pub(super) fn dismiss(&mut self) -> Option<ImplementationError> {
        let (recipe, channel) = (self.recipe.clone(), self.channel.as_mut()?);
        debug!("`{}` is dismissed after its last test", recipe.name);
        let status = if let Some(early) = channel.exit() {
            early
        } else if recipe.driver.is_some() {
            let deadline = recipe.settings.step_deadline;
            let Some(status) = channel.dismiss(deadline) else {
                let seconds = deadline.as_secs_f64();
                let what = format!("hung after its last test: no exit within {seconds} s");
                return Some(ImplementationError::Hang(self.end_with(&what)));
            };
            status
        } else {
            let exit = channel.dismiss(recipe.ignores_end.get().map_or(LAST_WATCH, |()| FAREWELL));
            if exit.is_none() {
                recipe.ignores_end.get_or_init(|| ());
            }
            // Many an adapter takes the end of its input for an error.
            exit.filter(is_fault)?
        };
        let what = format!("{} after its last test", describe_exit(status));
        (!status.success()).then(|| ImplementationError::Crash(self.end_with(&what)))
    }
}
