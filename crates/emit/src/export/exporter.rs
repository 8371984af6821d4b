//! What a test framework gives to `export`.

use std::path::Path;

use super::file::TestFile;
use super::{ClassUnderTest, PageUnderTest, Printer, Script};
use crate::Result;

/// Writes tests for one framework. A language has a list of these.
pub struct Exporter {
    /// As `--to` names it.
    pub name: &'static str,
    /// As people write it.
    pub title: &'static str,
    /// Where help and messages list it, the lowest first.
    pub rank: u8,
    pub prints: Prints,
}

/// What an [`Exporter`] writes tests of, and how.
pub enum Prints {
    /// Makes the printer for [`super::class_tests`].
    Class(for<'a> fn(&'a ClassUnderTest, &Destination<'_>) -> Result<Box<dyn Printer + 'a>>),
    /// Writes the whole file.
    Page(fn(&Script, &PageUnderTest<'_>, &Destination<'_>) -> Result<TestFile>),
}

impl Exporter {
    /// Whether it writes tests of a page, not of a class.
    pub fn is_for_pages(&self) -> bool {
        matches!(self.prints, Prints::Page(_))
    }
}

impl PartialEq for Exporter {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Where the tests will be, so that they can find what they test from there.
pub struct Destination<'a> {
    /// `None` if they are printed.
    pub file: Option<&'a Path>,
    /// Gives the way from their folder to a place.
    pub way_to: &'a dyn Fn(&Path) -> String,
}
