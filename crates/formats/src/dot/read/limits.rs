//! Bounds on what a graph expands to. With `{a b} -> {c d}` or a default label, a small file can
//! stand for a huge machine.

use sneakpath_model::{Diagnostic, MAX_FILE_BYTES, Span};

const MAX_TRANSITIONS: usize = 4_000_000;
const MAX_TEXT_BYTES: usize = 2 * MAX_FILE_BYTES;

pub(super) fn check_transitions(count: usize, span: Span) -> Result<(), Diagnostic> {
    if count > MAX_TRANSITIONS {
        let message = format!("the graph has more than {MAX_TRANSITIONS} transitions");
        return Err(Diagnostic::error(span, message));
    }
    Ok(())
}

/// Counts text once for each element that uses it.
#[derive(Default)]
pub(super) struct TextBudget {
    spent: usize,
}

impl TextBudget {
    pub fn spend(&mut self, bytes: usize, span: Span) -> Result<(), Diagnostic> {
        self.spent += bytes;
        if self.spent > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 20;
            let message = format!("the graph's names and labels add up to more than {limit} MiB");
            return Err(Diagnostic::error(span, message));
        }
        Ok(())
    }
}
