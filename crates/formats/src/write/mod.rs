//! What the writers share.

pub(crate) mod caption;
pub(crate) mod losses;
pub(crate) mod names;
