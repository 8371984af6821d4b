//! What a language gives to write tests that pin down what code does.

use std::path::Path;

use sneakpath_connect::Settings;
use sneakpath_connect::calls::{Callable, Catalogue, Datum, Raised};

use crate::Result;

/// The lines of some statements, with no indentation but their own.
pub type Lines = Vec<String>;

/// Makes the printer for one file. It chooses the framework from the file's name and the project.
pub type MakePrinter = for<'a> fn(&Setting<'a>) -> Result<Box<dyn Printer + 'a>>;

/// Where the tests will be, and what they call. The paths are absolute, and the user's own.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub catalogue: &'a Catalogue,
    /// Where the catalogue's paths start.
    pub root: &'a Path,
    /// It need not exist yet, nor its folder.
    pub file: &'a Path,
    pub settings: &'a Settings,
    /// Gives the way from the file's folder to a place.
    pub way_to: &'a dyn Fn(&Path) -> String,
}

/// Where a value comes from, which tells its declared type.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Result(&'a Callable),
    /// The argument at this place.
    Argument(&'a Callable, usize),
}

/// Spells the parts of a file, and notes what they need to import. An error loses one test.
pub trait Printer {
    /// Whether this call may stand inside another, or be a receiver, with no variable for its result.
    fn nests(&self, callable: &Callable) -> bool;

    /// Whether no variable may have this name, as for a keyword.
    fn reserves(&self, _name: &str) -> bool {
        false
    }

    /// `earlier` holds the code for the result of each earlier step. It is never [`Datum::Omitted`].
    fn argument(&mut self, of: Source<'_>, value: &Datum, earlier: &[String]) -> Result<String>;

    /// An argument that is left out is `None`. A setter's call is only ever performed, or throws.
    fn call(
        &mut self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String>;

    /// Puts a result or an argument in a new variable, which is used later. `value` is what it is.
    fn bind(&mut self, name: &str, of: Source<'_>, code: &str, value: &Datum) -> Result<Lines>;

    /// Makes a call for its effect. It must not fail.
    fn perform(&mut self, callable: &Callable, call: &str) -> Result<Lines>;

    /// The same, where the test must also do what the caller did with the result, such as iterate.
    fn discard(&mut self, callable: &Callable, call: &str, _result: &Datum) -> Result<Lines> {
        self.perform(callable, call)
    }

    /// `code` is a call, or a variable if `is_variable`. Reals are to be equal within a billionth
    /// of their size. An object with no text is only to be there, and of its class where that can
    /// be said; none is within other data.
    fn expect(
        &mut self,
        of: Source<'_>,
        code: &str,
        is_variable: bool,
        expected: &Datum,
    ) -> Result<Lines>;

    /// Whether `code` gives the very object that is in the variable.
    fn expect_same(&mut self, code: &str, variable: &str) -> Result<Lines>;

    /// The test goes on afterwards.
    fn expect_raised(
        &mut self,
        callable: &Callable,
        call: &str,
        raised: &Raised,
        checks_message: bool,
    ) -> Result<Lines>;

    /// Lets time pass, where tests can.
    fn wait(&mut self, milliseconds: u64) -> Result<Lines>;

    fn repeat(&mut self, times: usize, body: Lines) -> Lines;

    /// `words` say what it pins down, in small letters and digits with spaces between them. No two
    /// tests of a file have the same.
    fn test(&mut self, words: &str, body: Lines) -> String;

    /// `header` is plain text for a comment at the top, one line each.
    fn file(&mut self, header: &[String], tests: &[String]) -> Result<String>;
}
