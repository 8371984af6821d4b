//! The file formats of other tools.

mod convert;
mod corpus;
mod diagrams;
mod graphwalker;
mod scxml;

use std::path::PathBuf;

/// The folder of other people's models. A test that reads it has `corpus` in its name, by which
/// `scripts/test` leaves it ignored where there is none.
fn corpus() -> PathBuf {
    std::env::var_os("SNEAKPATH_CORPUS").expect("SNEAKPATH_CORPUS is not set").into()
}
