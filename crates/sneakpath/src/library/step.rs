//! What a test asks of the subject.

use std::any::type_name;
use std::fmt;
use std::time::Duration;

use serde::de::DeserializeOwned;
use sneakpath_model::Call;

use super::panics::misuse;

/// One step of a test: an input with its arguments, or a wait. It prints as `pin(1234)`.
#[derive(Debug)]
pub struct Step(pub(super) Call);

impl Step {
    /// The input's name in the model, or `"wait"` when time passes. Only then is
    /// [`duration`](Self::duration) above zero.
    pub fn input(&self) -> &str {
        match &self.0 {
            Call::Input { name, .. } => name,
            Call::Wait { .. } => "wait",
        }
    }

    /// The argument of this name, as a number, a `bool`, a `String`, a collection, or an enum that
    /// derives `Deserialize`.
    ///
    /// If there is none, or it does not fit `T`, the run ends with
    /// [`ErrorKind::Harness`](crate::ErrorKind::Harness).
    pub fn arg<T: DeserializeOwned>(&self, name: &str) -> T {
        let found = match &self.0 {
            Call::Input { args, .. } => args.get(name),
            Call::Wait { .. } => None,
        };
        let Some(value) = found else { misuse(format!("{self} has no argument `{name}`")) };
        serde_json::to_value(value).and_then(serde_json::from_value).unwrap_or_else(|why| {
            misuse(format!("`{name}` of {self} does not fit {}: {why}", type_name::<T>()))
        })
    }

    /// The virtual time that passes, which is zero for an input.
    pub fn duration(&self) -> Duration {
        match self.0 {
            Call::Input { .. } => Duration::ZERO,
            Call::Wait { ms } => Duration::from_millis(ms),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
