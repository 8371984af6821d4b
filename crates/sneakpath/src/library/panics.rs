//! Catches the subject's panics in silence, since shrinking repeats each of them many times.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use sneakpath_engine::ImplementationError;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    /// Only a hook is told where a panic began.
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

struct Misuse(String);

/// Leaves the user's closure over a mistake in that closure, which is no failure of the subject.
pub fn misuse(message: String) -> ! {
    if IS_CATCHING.get() {
        panic::resume_unwind(Box::new(Misuse(message)))
    } else {
        panic!("{message}")
    }
}

pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, ImplementationError> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| match IS_CATCHING.get() {
            true => PLACE.set(info.location().map(|at| format!(" ({}:{})", at.file(), at.line()))),
            false => earlier(info),
        }));
    });
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    let place = PLACE.take().unwrap_or_default();
    result.map_err(|payload| {
        if let Some(Misuse(message)) = payload.downcast_ref() {
            return ImplementationError::Harness(message.clone());
        }
        let message = (payload.downcast_ref::<&str>().copied())
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        ImplementationError::Crash(format!("panicked: {}{place}", message.unwrap_or("no message")))
    })
}
