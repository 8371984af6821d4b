//! Prints what a search with no model has called.

use crate::terminal::Out;

/// One a line, with equal ones in a row counted.
pub fn show(out: &mut Out, calls: &[String], indent: &str) {
    for equal in calls.chunk_by(PartialEq::eq) {
        let times = if equal.len() > 1 { format!("  x{}", equal.len()) } else { String::new() };
        out.line(format!("{indent}{}{times}", equal[0]));
    }
}

pub fn note_cut(out: &mut Out, is_cut_short: bool) {
    if is_cut_short {
        out.line(
            "The clock ended the search, so another run may differ (`--effort` goes further).",
        );
    }
}
