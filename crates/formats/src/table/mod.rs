//! The one list of formats that can be read, and the one of those that can be written.

mod read_back;
pub(crate) mod readers;
#[cfg(test)]
mod tests;
pub(crate) mod writers;
