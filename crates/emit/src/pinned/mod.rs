//! Tests that pin down what code does today. They come from a search, and need no model.

mod naming;
mod printer;
mod statements;

use std::collections::HashSet;

use sneakpath_connect::calls::{Catalogue, Run, Script};

pub use self::printer::{Lines, MakePrinter, Printer, Setting, Source};
use crate::{EmitError, Result};

/// Calls, what they gave, and which of that is to be asserted.
#[derive(Clone, Debug)]
pub struct Pin {
    pub script: Script,
    pub run: Run,
    pub checks: Vec<Check>,
    /// Those that say most of it come first.
    pub occasions: Vec<Occasion>,
}

/// A condition of the code that a step meets.
#[derive(Clone, Debug)]
pub struct Occasion {
    pub step: usize,
    /// As in `size is over 3`.
    pub words: String,
    /// Whether the test is there for it, and few others meet it.
    pub is_telling: bool,
}

impl Pin {
    pub fn new(script: Script, run: Run, checks: Vec<Check>) -> Self {
        Self { script, run, checks, occasions: Vec::new() }
    }
}

/// One assertion. That a step throws, or does not, is always checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Check {
    pub step: usize,
    pub what: Checked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Checked {
    /// Whether it throws, and what. It needs no assertion of its own.
    Ending,
    Result,
    /// The argument at this place, afterwards.
    Argument(usize),
    /// That of its exception.
    Message,
}

/// The statements of one test. It tells whether the language can write it.
pub fn statements(printer: &mut dyn Printer, catalogue: &Catalogue, pin: &Pin) -> Result<Lines> {
    statements::of(printer, catalogue, pin)
}

/// The words that each test is named by.
pub fn names(catalogue: &Catalogue, pins: &[Pin]) -> Vec<String> {
    let (has_many_classes, mut taken) = (naming::has_many_classes(catalogue, pins), HashSet::new());
    pins.iter().map(|pin| naming::words(catalogue, pin, has_many_classes, &mut taken)).collect()
}

/// A whole file. Each pin must have [`statements`].
pub fn file(
    printer: &mut dyn Printer,
    catalogue: &Catalogue,
    header: &[String],
    pins: &[Pin],
) -> Result<String> {
    if pins.is_empty() {
        return Err(EmitError::NothingToCheck { why: "there is no test" });
    }
    let mut tests = Vec::new();
    for (pin, words) in pins.iter().zip(names(catalogue, pins)) {
        let body = statements(printer, catalogue, pin)?;
        tests.push(printer.test(&words, body));
    }
    printer.file(header, &tests)
}
