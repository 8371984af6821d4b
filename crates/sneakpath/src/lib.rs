//! Model-based testing: short, strong tests from a state model, measured by mutation.
//!
//! A [`Tester`] runs `sneakpath test` from a plain `#[test]`:
//!
//! ```
//! use sneakpath::Tester;
//!
//! const MODEL: &str = "
//!     machine Turnstile
//!     var paid: 0..2 = 0
//!     input coin(value: 1..2), push
//!     output unlock, alarm
//!     initial Locked
//!     otherwise ignore
//!     Locked         : coin [paid + value < 3] / paid += value
//!     Locked -> Open : coin [else] / paid = 0; emit unlock
//!     Locked         : push / emit alarm
//!     Open -> Locked : push
//! ";
//!
//! struct Turnstile {
//!     due: u32,
//! }
//!
//! impl Turnstile {
//!     fn new() -> Self {
//!         Self { due: 3 }
//!     }
//!
//!     fn coin(&mut self, value: u32) -> Option<&'static str> {
//!         let was_due = self.due;
//!         self.due = was_due.saturating_sub(value);
//!         (was_due > 0 && self.due == 0).then_some("unlock")
//!     }
//!
//!     fn push(&mut self) -> Option<&'static str> {
//!         if self.due > 0 {
//!             return Some("alarm");
//!         }
//!         *self = Self::new();
//!         None
//!     }
//! }
//!
//! Tester::from_text(MODEL).test(Turnstile::new, |turnstile, step| match step.input() {
//!     "coin" => turnstile.coin(step.arg("value")),
//!     "push" => turnstile.push(),
//!     other => unimplemented!("{other}"),
//! })?;
//! # Ok::<(), sneakpath::Error>(())
//! ```

#![warn(missing_docs)]

mod cli;
mod commands;
mod completions;
mod flags;
mod library;
mod terminal;

#[doc(hidden)]
pub use cli::main;
pub use library::{Error, ErrorKind, Reply, Step, Tester};
