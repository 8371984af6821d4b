//! The public library. It asks `app` what the command `test` asks, so the two cannot differ.

mod error;
mod own_value;
mod panics;
mod reply;
mod step;
mod tester;

pub use error::{Error, ErrorKind};
pub use reply::Reply;
pub use step::Step;
pub use tester::Tester;
