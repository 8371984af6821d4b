//! What cannot be done with a model that leaves choices.

use sneakpath_model::{Latitude, Model};

use crate::error::{Error, Result};

/// For all that needs to know beforehand what each step gives.
pub fn need_fixed_expectations(model: &Model) -> Result<()> {
    let cause = match model.latitudes().next() {
        None => return Ok(()),
        Some(Latitude::Choose(span)) => format!("`choose` at {}", model.place(span)),
        Some(Latitude::Window(span)) => format!("the window at {}", model.place(span)),
        Some(Latitude::AnyPriority) => "any of the transitions that overlap".to_owned(),
    };
    Err(Error::Input(format!(
        "this needs one expected reply for each step, and the model leaves a choice to the \
         implementation: {cause}\n`sneakpath test` tests such a model online, choosing each step \
         after the reply to the last. `check`, `simulate`, `draw` and `convert` take it too\n\
         For a fixed suite, use a copy of the model that says what your code does: one value for \
         `choose`, one delay for a window, and `priority first`"
    )))
}
