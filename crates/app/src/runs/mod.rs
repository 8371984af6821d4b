//! Finished runs as plain data: what they hold, what follows from them, their store, and other
//! tools' formats for them.

pub(crate) mod characteristics;
pub(crate) mod diff;
pub mod exchange;
pub(crate) mod junit;
pub mod overlap;
pub(crate) mod record;
pub(crate) mod scores;
pub(crate) mod setup;
pub(crate) mod store;
pub(crate) mod survivors;
pub(crate) mod test_record;
