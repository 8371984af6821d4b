//! Tests for `go test` that pin down what code does. They need only the standard library.

mod checks;
mod literals;
mod names;
mod notes;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::time::Duration;

use serde::Deserialize;
use sneakpath_connect::calls::{Callable, Datum, Raised};
use sneakpath_emit::pinned::{Lines, Printer, Setting, Source};
use sneakpath_emit::{Case, EmitError, Result, commas};
use sneakpath_mutate::own_tests::run_to_end;
use sneakpath_process::{Invocation, TemporaryFolder};

use self::checks::{PANIC_SCOPE, Subject, block, error, indented, statement};
use self::literals::Context;
use self::names::Names;
use self::notes::{Form, Handle, Kind, Notes, Signature};
use super::SPELLING;
use super::modules::is_test_file;

const TIME_TO_FORMAT: Duration = Duration::from_secs(30);

struct GoPrinter {
    names: Names,
    types: BTreeMap<String, Form>,
    /// What each call that was written gives, and what each variable holds.
    signatures: HashMap<String, Signature>,
    /// The arguments that each list stands for, if it is written in place of a `...` parameter.
    spreads: HashMap<String, Vec<String>>,
    /// The names of the file's tests so far.
    tests: HashSet<String>,
}

pub(super) fn printer<'a>(setting: &Setting<'a>) -> Result<Box<dyn Printer + 'a>> {
    if !is_test_file(setting.file) {
        return Err(refusal("`go test` runs only files whose names end in _test.go"));
    }
    let mut notes = Notes::deserialize(&setting.catalogue.notes)
        .map_err(|why| refusal(format!("the Go caller's notes cannot be read: {why}")))?;
    Ok(Box::new(GoPrinter {
        names: Names::new(setting, &mut notes)?,
        types: notes.types,
        signatures: HashMap::new(),
        spreads: HashMap::new(),
        tests: HashSet::new(),
    }))
}

fn refusal(why: impl Into<String>) -> EmitError {
    EmitError::Inexpressible(why.into())
}

/// What comes from there, as the results of a call.
fn signature_of(source: Source<'_>) -> Signature {
    match source {
        Source::Result(callable) => Handle::of(callable).signature,
        Source::Argument(callable, place) => {
            let of = Handle::of(callable).signature.inputs.into_iter().nth(place);
            Signature { results: Vec::from_iter(of), ..Signature::default() }
        }
    }
}

impl GoPrinter {
    fn form(&self, name: &str) -> Form {
        self.types.get(name).cloned().unwrap_or_default()
    }

    /// That of an earlier result.
    fn type_of(&self, code: &str) -> &str {
        self.signatures.get(code).and_then(|it| it.results.first()).map_or("", String::as_str)
    }

    /// Each as it stands between the brackets.
    fn spelt_arguments(
        &self,
        callable: &Callable,
        handle: &Handle,
        arguments: &[Option<String>],
    ) -> Result<Vec<String>> {
        let mut spelt = Vec::new();
        for (place, (input, code)) in callable.inputs.iter().zip(arguments).enumerate() {
            let Some(code) = code.as_ref().map(|it| self.names.variable(it)) else { continue };
            if handle.is_literal {
                spelt.push(format!("{}: {code}", input.name));
            } else if handle.is_variadic && place + 1 == arguments.len() {
                spelt
                    .extend(self.spreads.get(&code).cloned().unwrap_or_else(|| vec![code + "..."]));
            } else {
                spelt.push(code);
            }
        }
        // `go test` runs vet, which checks the calls of any function that hands these to `fmt`.
        let inputs = &handle.signature.inputs;
        let may_print = handle.is_variadic && inputs.last().is_some_and(|it| it == "[]interface{}");
        let has_format = inputs.iter().rev().nth(1).is_some_and(|it| it == "string");
        let is_odd =
            |it: &String| it.contains('%') || it.ends_with("\\n\"") || it.starts_with("func(");
        if may_print && (has_format && spelt.len() >= inputs.len() || spelt.iter().any(is_odd)) {
            return Err(refusal(
                "`go vet` may refuse the call, as one of a function like `Printf`",
            ));
        }
        Ok(spelt)
    }
}

impl Printer for GoPrinter {
    fn nests(&self, callable: &Callable) -> bool {
        let handle = Handle::of(callable);
        // A value of the user's type may need an address.
        let stands_alone = |of: &String| {
            let form = self.form(of);
            form.kind != Kind::Object || form.may_be_nil || !form.shown.is_empty()
        };
        let Signature { results, has_error, .. } = &handle.signature;
        !handle.is_literal && !has_error && results.iter().all(stands_alone)
    }

    fn argument(&mut self, of: Source<'_>, value: &Datum, earlier: &[String]) -> Result<String> {
        let (Source::Argument(callable, place), Some(name)) = (of, signature_of(of).results.pop())
        else {
            return Err(refusal("the argument has no parameter"));
        };
        let handle = Handle::of(callable);
        let is_receiver = place == 0 && handle.code.starts_with("$0.");
        let context = if is_receiver { Context::Alone } else { Context::Assigned };
        let code = self.literal(&name, value, context, earlier)?;
        if handle.is_variadic
            && let Datum::List(items) = value
        {
            let item = self.form(&name).item;
            let items = items.iter().map(|it| self.literal(&item, it, Context::Assigned, earlier));
            let items = items.collect::<Result<_>>()?;
            self.spreads.insert(code.clone(), items);
        }
        Ok(code)
    }

    fn call(
        &mut self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String> {
        let handle = Handle::of(callable);
        let arguments = self.spelt_arguments(callable, &handle, arguments)?;
        let is_pointer = receiver.is_some_and(|it| self.type_of(it).starts_with('*'));
        let receiver = self.names.variable(receiver.unwrap_or_default());
        let template = self.names.code(&handle.code)?;
        let mut pieces = template.split('$');
        let (mut code, mut further) =
            (pieces.next().unwrap_or_default().to_owned(), arguments.iter());
        for (sign, rest) in pieces.filter_map(|it| it.split_at_checked(1)) {
            code += &match sign {
                "v" if is_pointer => format!("(*{receiver})"),
                "r" | "v" => receiver.clone(),
                "*" => commas(further.by_ref().cloned()),
                _ => further.next().cloned().unwrap_or_default(),
            };
            code += rest;
        }
        self.signatures.insert(code.clone(), handle.signature);
        Ok(code)
    }

    fn bind(&mut self, name: &str, of: Source<'_>, code: &str, value: &Datum) -> Result<Lines> {
        let Signature { results, has_error, .. } = signature_of(of);
        let [held] = &results[..] else { return Err(refusal("no variable holds several results")) };
        if ["nil", "true", "false"].contains(&name) {
            return Err(refusal(format!("a variable would hide `{name}`")));
        }
        let variable = self.names.variable(name);
        let is_untyped = matches!(of, Source::Argument(..))
            && (*value == Datum::Null || self.form(held).kind == Kind::Any);
        let lines = if has_error {
            [vec![format!("{variable}, err := {code}")], block("err != nil", "t.Fatal(err)")]
                .concat()
        } else if is_untyped {
            vec![format!("var {variable} {} = {code}", self.names.code(held)?)]
        } else {
            vec![format!("{variable} := {code}")]
        };
        self.signatures.insert(name.to_owned(), Signature { results, ..Signature::default() });
        Ok(lines)
    }

    fn perform(&mut self, callable: &Callable, call: &str) -> Result<Lines> {
        let handle = Handle::of(callable);
        if !handle.signature.has_error {
            return Ok(vec![statement(&handle, call)]);
        }
        let head =
            format!("{}err := {call}; err != nil", "_, ".repeat(handle.signature.results.len()));
        Ok(block(&head, "t.Fatal(err)"))
    }

    fn expect(
        &mut self,
        of: Source<'_>,
        code: &str,
        is_variable: bool,
        expected: &Datum,
    ) -> Result<Lines> {
        let (signature, code) = (signature_of(of), &self.names.variable(code));
        let (Source::Result(callable) | Source::Argument(callable, _)) = of;
        let handle = Handle::of(callable);
        let values = match expected {
            Datum::Tuple(parts) if signature.results.len() > 1 => Vec::from_iter(parts),
            _ => vec![expected],
        };
        let values = Vec::from_iter(signature.results.iter().zip(values));
        let label = &if is_variable { code.clone() } else { handle.label() };
        let subject =
            Subject { code, label, is_variable, has_error: signature.has_error && !is_variable };
        let is_certain = values.is_empty() || handle.is_literal && matches!(of, Source::Result(_));
        let lines = if is_certain { Lines::new() } else { self.verify(&subject, &values)? };
        if lines.is_empty() && !is_variable { self.perform(callable, code) } else { Ok(lines) }
    }

    fn expect_same(&mut self, code: &str, variable: &str) -> Result<Lines> {
        let has_error = self.signatures.get(code).is_some_and(|it| it.has_error);
        let (code, variable) = (self.names.variable(code), self.names.variable(variable));
        let head = if has_error {
            format!("got, err := {code}; err != nil || got != {variable}")
        } else {
            format!("{code} != {variable}")
        };
        Ok(block(&head, &error(&format!("got another value, want {variable} itself"))))
    }

    fn expect_raised(
        &mut self,
        callable: &Callable,
        call: &str,
        raised: &Raised,
        checks_message: bool,
    ) -> Result<Lines> {
        if raised.handle.is_empty() {
            return Err(refusal("a crash is nothing to expect"));
        }
        self.verify_failure(&Handle::of(callable), call, raised, checks_message)
    }

    fn wait(&mut self, _: u64) -> Result<Lines> {
        Err(refusal("a Go test would have to wait in real time"))
    }

    fn repeat(&mut self, times: usize, body: Lines) -> Lines {
        let head = match self.names.minor_version {
            22.. => format!("for range {times} {{"),
            _ => format!("for i := 0; i < {times}; i++ {{"),
        };
        [vec![head], indented(&body), vec!["}".to_owned()]].concat()
    }

    fn test(&mut self, words: &str, mut body: Lines) -> String {
        let stem = SPELLING.identifier(&format!("test {words}"), Case::Pascal);
        let names =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}Case{number}")));
        let mut names = names.filter(|it| !self.names.other_tests.contains(it));
        let name = names.find(|it| self.tests.insert(it.clone())).unwrap_or_default();
        // A panic that comes last needs no function of its own.
        if body.last().is_some_and(|it| it == PANIC_SCOPE[1])
            && let Some(start) = body.iter().rposition(|it| it == PANIC_SCOPE[0])
        {
            let scope = body.split_off(start);
            body.extend(scope.iter().filter_map(|it| it.strip_prefix('\t')).map(str::to_owned));
        }
        format!("func {name}(t *testing.T) {{\n{}\n}}\n", indented(&body).join("\n"))
    }

    fn file(&mut self, header: &[String], tests: &[String]) -> Result<String> {
        self.tests.clear();
        let header = String::from_iter(
            header.iter().map(|it| SPELLING.comment(it).trim_end().to_owned() + "\n"),
        );
        let tests = tests.join("\n");
        let text = format!(
            "{header}\npackage {}\n\n{}\n{tests}",
            self.names.package,
            self.names.imports(&tests)?
        );
        Ok(formatted(&text).unwrap_or(text))
    }
}

/// The spaces around an operator depend on all that is around it, so they are left to `gofmt`, if it is there.
fn formatted(text: &str) -> Option<String> {
    let folder = TemporaryFolder::new().ok()?;
    let file = folder.path().join("tests.go");
    fs::write(&file, text).ok()?;
    let gofmt = Invocation::new(folder.path(), "gofmt").arg("-w").arg(&file);
    run_to_end(&gofmt, TIME_TO_FORMAT).ok()?.status.filter(std::process::ExitStatus::success)?;
    fs::read_to_string(file).ok()
}
