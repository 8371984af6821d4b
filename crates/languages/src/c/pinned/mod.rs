//! Tests of code with no model, as a C program that includes that code.

mod calls;
mod literals;
mod program;

use std::collections::HashMap;

use serde::Deserialize;
use sneakpath_connect::calls::{Callable, Datum, Raised};
use sneakpath_emit::pinned::{Lines, Printer, Setting, Source};
use sneakpath_emit::{EmitError, Result};

use self::calls::{declaration, statement};
use self::literals::{assertions, item_assertions, items, unfit, zero};
use self::program::block;
use super::caller::Notes;
use super::caller::signature::{Callee, Giving, Passing, Signature};
use super::spelling::SPELLING;

/// What the tests use themselves, and the library's macros in small letters.
const RESERVED: &str = "complex errno exit fputc fprintf got i linux stderr stdin stdout unix";

struct ProgramPrinter<'a> {
    setting: Setting<'a>,
    notes: Notes,
    /// Whether each variable is a pointer or an array, by the name that it came with.
    is_address: HashMap<String, bool>,
    /// The length of each array and text of the call that is being written, by its parameter.
    lengths: HashMap<usize, usize>,
    /// The statement that ends a test, for each line that declares an object.
    releases: HashMap<String, String>,
    tests: Vec<String>,
}

pub(super) fn printer<'a>(setting: &Setting<'a>) -> Result<Box<dyn Printer + 'a>> {
    Ok(Box::new(ProgramPrinter {
        notes: Notes::deserialize(&setting.catalogue.notes).map_err(not_of_c)?,
        setting: *setting,
        is_address: HashMap::new(),
        lengths: HashMap::new(),
        releases: HashMap::new(),
        tests: Vec::new(),
    }))
}

fn refusal(why: &str) -> EmitError {
    EmitError::Inexpressible(why.to_owned())
}

fn not_of_c(_: serde_json::Error) -> EmitError {
    refusal("tests in C can only call C")
}

fn signature(callable: &Callable) -> Result<Signature> {
    Signature::deserialize(&callable.handle).map_err(not_of_c)
}

/// The place of the parameter that takes this input, and how.
fn parameter(callable: &Callable, input: usize) -> Result<(usize, Passing)> {
    let mut all = signature(callable)?.parameters.into_iter().enumerate();
    let found = all.find(|(_, it)| it.input == Some(input)).map(|(place, it)| (place, it.passing));
    found.ok_or_else(|| refusal("a call has too many arguments"))
}

impl ProgramPrinter<'_> {
    fn safe(&self, name: &str) -> String {
        let is_taken = SPELLING.is_keyword(name)
            || RESERVED.split(' ').any(|it| it == name)
            || self.notes.names.iter().any(|it| it == name);
        format!("{name}{}", if is_taken { "_" } else { "" })
    }
}

impl Printer for ProgramPrinter<'_> {
    /// C takes arguments in no fixed order.
    fn nests(&self, _: &Callable) -> bool {
        false
    }

    fn argument(&mut self, of: Source<'_>, value: &Datum, earlier: &[String]) -> Result<String> {
        match of {
            Source::Argument(callable, input) => {
                self.write_argument(callable, input, value, earlier)
            }
            Source::Result(_) => Err(refusal("it is no argument")),
        }
    }

    fn call(
        &mut self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String> {
        self.write_call(callable, receiver, arguments)
    }

    fn bind(&mut self, name: &str, of: Source<'_>, code: &str, value: &Datum) -> Result<Lines> {
        match of {
            Source::Result(callable) => self.bind_result(name, callable, code),
            Source::Argument(..) => self.bind_argument(name, code, value),
        }
    }

    fn perform(&mut self, callable: &Callable, call: &str) -> Result<Lines> {
        let Signature { callee, giving, .. } = signature(callable)?;
        Ok(match callee {
            Callee::Function(_) => vec![statement(&giving, call)],
            _ => vec![format!("(void){call};")],
        })
    }

    fn expect(
        &mut self,
        of: Source<'_>,
        code: &str,
        is_variable: bool,
        expected: &Datum,
    ) -> Result<Lines> {
        let code = &if is_variable { self.safe(code) } else { code.to_owned() };
        match of {
            Source::Argument(callable, input) => match parameter(callable, input)? {
                (_, Passing::One(data)) => assertions(code, &data, expected),
                (place, Passing::Items { item, .. }) => {
                    // One that has not changed is as it was given, before it was filled up.
                    let mut all = items(expected).ok_or_else(|| unfit(&item))?;
                    all.resize(self.lengths.get(&place).map_or(all.len(), |&it| it), zero(&item));
                    item_assertions(code, &item, &all)
                }
                _ => Err(refusal("only what a pointer leads to can change")),
            },
            Source::Result(callable) => match signature(callable)?.giving {
                Giving::Data(data) if !is_variable && matches!(expected, Datum::Record(_)) => {
                    let got = format!("{} = {code};", declaration(&data.name, "got"));
                    Ok(block("", [vec![got], assertions("got", &data, expected)?].concat()))
                }
                Giving::Data(data) => assertions(code, &data, expected),
                Giving::Pointer { .. } => {
                    let sign = if *expected == Datum::Null { "==" } else { "!=" };
                    Ok(vec![format!("EXPECT({code} {sign} NULL);")])
                }
                _ if is_variable => Ok(Lines::new()),
                _ => self.perform(callable, code),
            },
        }
    }

    fn expect_same(&mut self, code: &str, variable: &str) -> Result<Lines> {
        Ok(vec![format!("EXPECT({} == {});", self.address(code), self.address(variable))])
    }

    fn expect_raised(&mut self, of: &Callable, call: &str, _: &Raised, _: bool) -> Result<Lines> {
        let failure = match signature(of)?.giving.success() {
            Some("") => format!("!{call}"),
            Some(success) => format!("{call}{}", success.replace("==", "!=").replace(">=", "<")),
            None => return Err(refusal("a test in C cannot expect a crash")),
        };
        Ok(vec![format!("EXPECT({failure});")])
    }

    fn wait(&mut self, _: u64) -> Result<Lines> {
        Err(refusal("a test in C cannot move the clock"))
    }

    fn repeat(&mut self, times: usize, body: Lines) -> Lines {
        block(&format!("for (int i = 0; i < {times}; i++) "), body)
    }

    fn test(&mut self, words: &str, body: Lines) -> String {
        self.write_test(words, body)
    }

    fn file(&mut self, header: &[String], tests: &[String]) -> Result<String> {
        self.write_program(header, tests)
    }
}
