//! Catches panics, and tells those that the code means from those that befall it.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::results::raised;
use crate::{Fit, Json};

thread_local!(static IS_DELIBERATE: Cell<bool> = const { Cell::new(false) });

/// The facts have each `panic!` and `assert!` of the code: its place, and how its message starts.
pub(crate) fn watch(facts: &Json) {
    let (panics, calls_file) = (facts.field("panics").clone(), facts.field("calls_file").plain());
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let place = place.rsplit('/').next().unwrap_or_default();
        IS_DELIBERATE.set(panics.items().iter().any(|known| match known.items() {
            // `#[track_caller]` has put the place of the call for its own.
            [_, Json::Text(start)] if place.starts_with(&calls_file) => {
                !start.is_empty() && message(panic.payload()).starts_with(start)
            }
            known => known.first().map(Json::text) == Some(place),
        }));
    }));
}

fn message(payload: &(dyn Any + Send)) -> &str {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    owned.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default()
}

/// A panic becomes the result.
pub fn attempt(call: impl FnOnce() -> Fit<Json>) -> Fit<Json> {
    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        let blame = if IS_DELIBERATE.take() { "deliberate" } else { "crash" };
        Ok(raised("panic", message(&*payload), blame, "panic"))
    })
}
