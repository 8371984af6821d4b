//! Catches panics, and tells those that the code means from those that befall it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::results::raised;
use crate::{Fit, Json};

thread_local!(static IS_DELIBERATE: Cell<bool> = const { Cell::new(false) });

/// `deliberate` has each `panic!` and `assert!` of the code, as in `lib.rs:12:9`.
pub(crate) fn watch(deliberate: Vec<String>) {
    panic::set_hook(Box::new(move |panic| {
        IS_DELIBERATE.set(panic.location().is_some_and(|place| {
            let place = place.to_string();
            deliberate.iter().any(|it| place.rsplit('/').next() == Some(it))
        }));
    }));
}

/// A panic becomes the result.
pub fn attempt(call: impl FnOnce() -> Fit<Json>) -> Fit<Json> {
    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        let blame = if IS_DELIBERATE.take() { "deliberate" } else { "crash" };
        Ok(raised("panic", message, blame, "panic"))
    })
}
