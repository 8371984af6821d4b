//! A suite as stand-alone tests.
//!
//! A [`Script`] says what is done and expected, in no language. A [`ClassUnderTest`] says which
//! members that concerns. [`class_tests`] turns both into lines through a framework's [`Printer`],
//! and a template puts the imports and helpers that those lines need around them. A page has no
//! members, so its exporter writes the lines from the script alone.

mod class;
mod datum;
mod exporter;
mod file;
mod page;
mod pattern;
mod printer;
mod script;
mod start;
mod steps;

pub use class::{ClassUnderTest, Expression, Purpose, simple_name};
pub use datum::Datum;
pub use exporter::{Destination, Exporter, Prints};
pub use file::{TestFile, block, class_tests};
pub use page::{PageLocation, PageUnderTest};
pub use printer::{Argument, Printer, TestLine, TestText, TextsCheck};
pub use script::{ActiveState, Expectation, Expected, Script, ScriptStep, ScriptTest};
