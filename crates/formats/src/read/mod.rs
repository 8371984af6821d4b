//! What the readers share.

pub(crate) mod unknown;

/// A reader stops after this many errors.
pub(crate) const MAX_ERRORS: usize = 20;
