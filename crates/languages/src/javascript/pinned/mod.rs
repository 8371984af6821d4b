//! Writes tests with no model, for node:test, Jest, Vitest and Mocha.

mod assertions;
mod imports;
mod layout;
mod literals;
mod project;

use std::collections::HashSet;

use serde::Deserialize;
use sneakpath_connect::calls::{Callable, Datum, Raised};
use sneakpath_emit::pinned::{Lines, Printer, Setting, Source};
use sneakpath_emit::{EmitError, Result, commas};

use self::imports::{Imports, Place};
use self::project::Project;
use super::caller::{Manner, Traits};
use super::frameworks::Tool;
use super::spelling::SPELLING;

/// Where the caller's virtual clock starts.
const FAKE_TIME: &str = "{ now: Date.UTC(2000, 0, 1) }";

/// What the caller says of a callable.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Handle {
    form: Form,
    /// Unset if it needs an object.
    from: Option<Place>,
    parameters: Vec<Traits>,
    #[serde(flatten)]
    manner: Manner,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Form {
    #[default]
    Call,
    New,
    Read,
    /// Of an array or a record.
    Item,
    Write,
    /// The receiver is itself a function.
    Apply,
    /// The items of the receiver.
    Spread,
    /// Adds a listener, which collects in an array what it is given.
    Listen,
}

impl Handle {
    fn of(callable: &Callable) -> Self {
        Self::deserialize(&callable.handle).unwrap_or_default()
    }
}

/// The calls by which a test controls the clock.
struct FakeClock {
    start: &'static str,
    advance: &'static str,
    end: &'static str,
}

struct ScriptPrinter {
    project: Project,
    imports: Imports,
    /// Whether the code may leave a timer that would keep the tests from ending.
    sets_timers: bool,
    /// The variables that would hide something, and so have another name.
    renamed: HashSet<String>,
}

pub(super) fn printer<'a>(setting: &Setting<'a>) -> Result<Box<dyn Printer + 'a>> {
    let imports = Imports::of(setting.catalogue);
    let project = Project::around(setting, imports.places())?;
    let sets_timers = setting.catalogue.notes["sets_timers"] == true;
    Ok(Box::new(ScriptPrinter { project, imports, sets_timers, renamed: HashSet::new() }))
}

impl ScriptPrinter {
    /// `code` itself, unless it is a variable with another name.
    fn safe(&self, code: &str) -> String {
        if self.renamed.contains(code) { format!("{code}Value") } else { code.to_owned() }
    }

    fn fake_clock(&self) -> Option<FakeClock> {
        let (start, advance, end) = match self.project.tool {
            Tool::Jest => ("jest.useFakeTimers", "jest.advanceTimersByTime", "jest.useRealTimers"),
            Tool::Vitest => ("vi.useFakeTimers", "vi.advanceTimersByTime", "vi.useRealTimers"),
            Tool::NodeTest => ("mock.timers.enable", "mock.timers.tick", "mock.timers.reset"),
            Tool::Mocha => return None,
        };
        Some(FakeClock { start, advance, end })
    }

    /// Mocha gives a test a `this`, so it advises against arrows.
    fn block(&self, caller: &str, title: &str, is_async: bool, body: &[String]) -> String {
        let head = if self.project.tool == Tool::Mocha { "function ()" } else { "() =>" };
        let prefix = if is_async { "async " } else { "" };
        let body = self.project.style.indented(body).join("\n");
        format!("{caller}({}, {prefix}{head} {{\n{body}\n}});", SPELLING.string_literal(title))
    }
}

/// The call, awaited and spread as the words on its result's type say, and the result without them.
fn unwrapped<'a>(code: &str, result: &'a Datum) -> (String, &'a Datum) {
    match result {
        Datum::Typed(word, inner) if word == "promise" => {
            unwrapped(&format!("await {}", code.trim_start_matches("await ")), inner)
        }
        Datum::Typed(word, inner) if word == "iterator" => (format!("[...{code}]"), inner),
        _ => (code.to_owned(), result),
    }
}

fn with_listener(call: &str, listener: &str) -> String {
    format!("{}, {listener});", call.strip_suffix(')').unwrap_or(call))
}

impl Printer for ScriptPrinter {
    fn nests(&self, callable: &Callable) -> bool {
        let Handle { form, manner, .. } = Handle::of(callable);
        let is_known = manner.is_sure || form == Form::New || !self.project.is_typed;
        is_known && form != Form::Listen && !manner.is_async && !manner.is_generator
    }

    fn argument(&mut self, of: Source<'_>, value: &Datum, earlier: &[String]) -> Result<String> {
        self.literals(of, earlier).argument(of, value)
    }

    fn call(
        &mut self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String> {
        let Handle { form, from, parameters, manner } = Handle::of(callable);
        let is_required = |at: usize| parameters.get(at).is_some_and(|it| it.is_required);
        let last = (0..arguments.len()).rfind(|&at| arguments[at].is_some() || is_required(at));
        let given = arguments[..last.map_or(0, |it| it + 1)].iter();
        let given =
            commas(given.map(|it| it.as_ref().map_or("undefined".to_owned(), |it| self.safe(it))));
        let receiver = self.safe(receiver.unwrap_or_default());
        let target = match &from {
            Some(place) => self.imports.expression(place),
            None => literals::member(&receiver, &callable.name),
        };
        let code = match form {
            Form::New if self.project.is_typed && !manner.type_arguments.is_empty() => {
                format!("new {target}<{}>({given})", manner.type_arguments.join(", "))
            }
            Form::New => format!("new {target}({given})"),
            Form::Call | Form::Listen => format!("{target}({given})"),
            Form::Apply => format!("{receiver}({given})"),
            Form::Read => target,
            Form::Item => match given.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
                Some(name) if name.chars().all(char::is_alphanumeric) => {
                    literals::member(&receiver, name)
                }
                _ => format!("{receiver}[{given}]"),
            },
            Form::Write if given.is_empty() => format!("{target} = undefined"),
            Form::Write => format!("{target} = {given}"),
            Form::Spread => format!("[...{receiver}]"),
        };
        Ok(if manner.is_async { format!("await {code}") } else { code })
    }

    fn bind(&mut self, name: &str, of: Source<'_>, code: &str, value: &Datum) -> Result<Lines> {
        if self.imports.is_taken(name) {
            self.renamed.insert(name.to_owned());
        }
        if matches!(of, Source::Result(callable) if Handle::of(callable).form == Form::Listen) {
            let name = self.safe(name);
            let (annotation, rest) = if self.project.is_typed {
                (": unknown[]", "...values: unknown[]")
            } else {
                ("", "...values")
            };
            let listening = with_listener(code, &format!("({rest}) => {name}.push(values)"));
            return Ok(vec![format!("const {name}{annotation} = [];"), listening]);
        }
        let (mut code, value) = unwrapped(code, value);
        let mut annotation = String::new();
        match of {
            _ if !self.project.is_typed => {}
            // Apart from its call, `[]` has no type, and a literal too wide a one.
            Source::Argument(callable, place) => {
                if !literals::has_plain_type(value, &callable.inputs[place].sort) {
                    annotation += ": any";
                }
            }
            Source::Result(callable) => {
                let Handle { form, manner, .. } = Handle::of(callable);
                let whole =
                    if code.starts_with("await ") { format!("({code})") } else { code.clone() };
                code = match value.bare() {
                    _ if manner.is_sure || form == Form::New => code,
                    Datum::Int(_) | Datum::Real(_) => format!("{whole} as number"),
                    Datum::Text(_) => format!("{whole} as string"),
                    _ => format!("{whole}!"),
                };
            }
        }
        Ok(vec![format!("const {}{annotation} = {code};", self.safe(name))])
    }

    fn perform(&mut self, callable: &Callable, call: &str) -> Result<Lines> {
        let Handle { form, manner, .. } = Handle::of(callable);
        Ok(vec![match form {
            _ if manner.is_generator => format!("Array.from({call});"),
            Form::Listen => with_listener(call, "() => {}"),
            Form::Read | Form::Item | Form::Spread if !manner.is_async => format!("void {call};"),
            // With no semicolons, a line must not start with a bracket.
            _ if call.starts_with(['[', '(']) => format!("void {call};"),
            _ => format!("{call};"),
        }])
    }

    fn expect(
        &mut self,
        of: Source<'_>,
        code: &str,
        is_variable: bool,
        expected: &Datum,
    ) -> Result<Lines> {
        if matches!(of, Source::Result(callable) if Handle::of(callable).form == Form::Listen) {
            return if is_variable {
                Ok(Lines::new())
            } else {
                Ok(vec![with_listener(code, "() => {}")])
            };
        }
        let (whole, expected) = unwrapped(code, expected);
        let actual = if is_variable { self.safe(code) } else { whole };
        self.assertion(of, &actual, expected)
    }

    fn expect_same(&mut self, code: &str, variable: &str) -> Result<Lines> {
        Ok(vec![self.identity(&self.safe(code), &self.safe(variable))])
    }

    fn expect_raised(
        &mut self,
        _: &Callable,
        call: &str,
        raised: &Raised,
        checks_message: bool,
    ) -> Result<Lines> {
        Ok(vec![self.failure(call, raised, checks_message)])
    }

    fn wait(&mut self, milliseconds: u64) -> Result<Lines> {
        let refusal = || EmitError::Inexpressible("Mocha has no way to let time pass".to_owned());
        Ok(vec![format!("{}({milliseconds});", self.fake_clock().ok_or_else(refusal)?.advance)])
    }

    fn repeat(&mut self, times: usize, body: Lines) -> Lines {
        let head = format!("for (let count = 0; count < {times}; count++) {{");
        let head = if body.iter().any(|it| layout::names_in(it).contains("count")) {
            head.replace("count", "repeatCount")
        } else {
            head
        };
        [vec![head], self.project.style.indented(&body), vec!["}".to_owned()]].concat()
    }

    fn test(&mut self, words: &str, mut body: Lines) -> String {
        let is_async = body.iter().any(|it| layout::names_in(it).contains("await"));
        if let Some(FakeClock { start, advance, .. }) = self.fake_clock()
            && (self.sets_timers && !is_async
                || body.iter().any(|it| it.trim().starts_with(advance)))
        {
            body.insert(0, format!("{start}({FAKE_TIME});"));
        }
        self.block(self.project.test_function, words, is_async, &body)
    }

    fn file(&mut self, header: &[String], tests: &[String]) -> Result<String> {
        let mut parts = tests.to_vec();
        if let Some(FakeClock { start, end, .. }) = self.fake_clock()
            && tests.iter().any(|it| it.contains(&format!("{start}({FAKE_TIME});\n")))
        {
            let body = self.project.style.indented(&[format!("{end}();")]).concat();
            parts.insert(0, format!("afterEach(() => {{\n{body}\n}});"));
        }
        let mut body = parts.join("\n\n");
        if self.project.test_function == "it" {
            let lines = Vec::from_iter(body.lines().map(str::to_owned));
            body = self.block("describe", &self.project.subject, false, &lines);
        }
        let imports = self.imports.statements(&self.project, &layout::names_in(&body));
        let code = self.project.style.applied(&[imports.join("\n"), body].join("\n\n"));
        let comment = header.iter().map(|line| SPELLING.comment(line).trim_end().to_owned() + "\n");
        Ok(format!("{}\n{}", String::from_iter(comment), code.trim_start()))
    }
}
