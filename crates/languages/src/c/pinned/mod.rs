//! Tests of code with no model, as a C program that includes that code.

mod literals;

use std::collections::HashMap;

use serde::Deserialize;
use sneakpath_connect::calls::{Callable, Datum, Raised};
use sneakpath_emit::pinned::{Lines, Printer, Setting, Source};
use sneakpath_emit::{EmitError, Result, Template, commas, mentions};

use self::literals::{assertions, braces, item_assertions, items, literal, unfit, zero};
use super::caller::Notes;
use super::caller::data::{Data, Form};
use super::caller::signature::{Callee, Giving, Passing, Signature};
use super::export::TEMPLATE;
use super::spelling::{SPELLING, inclusion};

/// What the tests use themselves, and the library's macros in small letters.
const RESERVED: &str = "complex errno exit fputc fprintf got i linux stderr stdin stdout unix";
/// Each header, after the words that need it.
const HEADERS: [(&str, &str); 2] =
    [("bool true false", "stdbool.h"), ("isnan NAN INFINITY", "math.h")];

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

fn declaration(ty: &str, name: &str) -> String {
    format!("{ty}{}{name}", if ty.ends_with('*') { "" } else { " " })
}

/// What stands for the new object in a call, until a variable takes its place.
fn nameless(ty: &str, is_pointer: bool) -> String {
    if is_pointer { format!("&({ty} *){{NULL}}") } else { format!("&({ty}){{0}}") }
}

fn indented(lines: Lines) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

fn block(head: &str, body: Lines) -> Lines {
    [format!("{head}{{")].into_iter().chain(indented(body)).chain(["}".to_owned()]).collect()
}

/// A block keeps the variable of one result from that of another, so a single one is not needed.
fn without_lone_block(mut body: Lines) -> Lines {
    let starts = Vec::from_iter((0..body.len()).filter(|&at| body[at] == "{"));
    if let [start] = starts[..]
        && let Some(length) = body[start..].iter().position(|it| it == "}")
    {
        let inner = body[start + 1..start + length].iter().map(|it| it.trim_start().to_owned());
        let inner = Vec::from_iter(inner);
        body.splice(start..=start + length, inner);
    }
    body
}

/// A call, with the check of its status if it is a constructor that has one.
fn statement(giving: &Giving, call: &str) -> String {
    giving.success().map_or(format!("{call};"), |success| format!("EXPECT({call}{success});"))
}

impl ProgramPrinter<'_> {
    fn safe(&self, name: &str) -> String {
        let is_taken = SPELLING.is_keyword(name)
            || RESERVED.split(' ').any(|it| it == name)
            || self.notes.names.iter().any(|it| it == name);
        format!("{name}{}", if is_taken { "_" } else { "" })
    }

    /// Code that is no variable stays as it is, here and in the next.
    fn address(&self, code: &str) -> String {
        match self.is_address.get(code) {
            Some(true) => self.safe(code),
            Some(false) => format!("&{}", self.safe(code)),
            None => code.to_owned(),
        }
    }

    fn variable(&self, code: &str) -> String {
        if self.is_address.contains_key(code) { self.safe(code) } else { code.to_owned() }
    }

    fn passed(&self, passing: &Passing, code: &str) -> String {
        match passing {
            Passing::Copy(Data { form: Form::Int(..), .. }) => self.variable(code),
            Passing::Copy(_) => code.to_owned(),
            Passing::Object { is_copied: true, .. } => {
                let address = self.address(code);
                address.strip_prefix('&').map_or(format!("*{address}"), str::to_owned)
            }
            _ => self.address(code),
        }
    }

    fn bind_result(&mut self, name: &str, callable: &Callable, call: &str) -> Result<Lines> {
        let (Signature { callee, giving, release, .. }, own) =
            (signature(callable)?, self.safe(name));
        let is_pointer =
            matches!(giving, Giving::Pointer { .. } | Giving::Fresh { is_pointer: true, .. });
        self.is_address.insert(name.to_owned(), is_pointer);
        let lines = match &giving {
            Giving::Data(data) => vec![format!("{} = {call};", declaration(&data.name, &own))],
            Giving::Pointer { ty, is_const: true } => {
                vec![format!("{ty} *{own} = ({ty} *){call};")]
            }
            Giving::Pointer { ty, .. } => vec![format!("{ty} *{own} = {call};")],
            Giving::Struct { ty } => vec![format!("{ty} {own} = {call};")],
            Giving::Fresh { ty, .. } => {
                let start = statement(
                    &giving,
                    &call.replacen(&nameless(ty, is_pointer), &format!("&{own}"), 1),
                );
                let start = Some(start).filter(|_| !matches!(callee, Callee::Nothing));
                let empty = if is_pointer {
                    format!("{ty} *{own} = NULL;")
                } else {
                    format!("{ty} {own} = {{0}};")
                };
                [empty].into_iter().chain(start).collect()
            }
            Giving::Statics { .. } => vec![statement(&giving, call)],
        };
        if let Some(release) = release {
            self.releases.insert(lines[0].clone(), format!("{release}({});", self.address(name)));
        }
        Ok(lines)
    }

    /// `code` is the compound literal that [`Printer::argument`] gave.
    fn bind_argument(&mut self, name: &str, code: &str, value: &Datum) -> Result<Lines> {
        let parts =
            code.trim_start_matches('&').strip_prefix('(').and_then(|it| it.split_once(')'));
        let (ty, whole) =
            parts.ok_or_else(|| refusal("only what a pointer leads to can change"))?;
        let (ty, length) = ty.split_at(ty.find('[').unwrap_or(ty.len()));
        let value = match value {
            Datum::List(_) | Datum::Bytes(_) | Datum::Record(_) => whole,
            _ => whole.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(whole),
        };
        self.is_address.insert(name.to_owned(), !length.is_empty());
        Ok(vec![format!("{}{length} = {value};", declaration(ty, &self.safe(name)))])
    }
}

impl Printer for ProgramPrinter<'_> {
    /// C takes arguments in no fixed order.
    fn nests(&self, _: &Callable) -> bool {
        false
    }

    fn argument(&mut self, of: Source<'_>, value: &Datum, earlier: &[String]) -> Result<String> {
        let Source::Argument(callable, input) = of else {
            return Err(refusal("it is no argument"));
        };
        let (place, passing) = parameter(callable, input)?;
        let mut length = if let Datum::Text(text) = value { text.len() } else { 0 };
        let written =
            |data: &Data, it: &Datum| literal(data, it, &|step| self.safe(&earlier[step]));
        let code = match (&passing, value) {
            (Passing::Copy(_) | Passing::Object { .. }, Datum::Earlier(step)) => {
                earlier[*step].clone()
            }
            (Passing::Copy(data) | Passing::One(data), Datum::Record(_)) => {
                let sign = if matches!(passing, Passing::One(_)) { "&" } else { "" };
                format!("{sign}({}){}", data.name, written(data, value)?)
            }
            (Passing::Copy(data), _) => written(data, value)?,
            (Passing::One(data), _) if *value != Datum::Null || data.form == Form::Text => {
                let sign = if data.form == Form::Chars { "" } else { "&" };
                format!("{sign}({}){{{}}}", data.name, written(data, value)?)
            }
            (_, Datum::Null) => "NULL".to_owned(),
            (Passing::Items { item, least, partner, .. }, _) => {
                let all = items(value).ok_or_else(|| unfit(item))?;
                let other = partner.and_then(|it| self.lengths.get(&it)).unwrap_or(&0);
                length = all.len().max(*least).max(*other);
                // C has no empty array.
                let size = if length.max(1) > all.len() {
                    length.max(1).to_string()
                } else {
                    String::new()
                };
                let all = all.iter().map(|it| written(item, it)).collect::<Result<_>>()?;
                format!("({}[{size}]){}", item.name, braces(all))
            }
            _ => return Err(refusal("an object can only be an earlier result")),
        };
        self.lengths.insert(place, length);
        Ok(code)
    }

    fn call(
        &mut self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String> {
        let Signature { callee, parameters, giving, .. } = signature(callable)?;
        let all = parameters.iter().map(|it| match (&it.passing, &giving) {
            (Passing::Length(of), _) => self.lengths.get(of).map(usize::to_string),
            (Passing::Fresh, Giving::Fresh { ty, is_pointer, .. }) => {
                Some(nameless(ty, *is_pointer))
            }
            (passing, _) => {
                let code = it.input.map_or(receiver, |input| arguments.get(input)?.as_deref())?;
                Some(self.passed(passing, code))
            }
        });
        let all =
            commas(all.collect::<Option<Vec<_>>>().ok_or_else(|| refusal("C has no defaults"))?);
        Ok(match callee {
            Callee::Function(name) => format!("{name}({all})"),
            Callee::Field(name) => {
                all.strip_prefix('&').map_or(format!("{all}->{name}"), |it| format!("{it}.{name}"))
            }
            Callee::Nothing => all,
        })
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

    fn test(&mut self, words: &str, mut body: Lines) -> String {
        let releases =
            Vec::from_iter(body.iter().rev().filter_map(|it| self.releases.get(it)).cloned());
        body.extend(releases);
        let body = without_lone_block(body);
        let name = self.safe(&format!("test_{}", words.replace(' ', "_")));
        let lines = block(&format!("static void {name}(void) "), body);
        self.tests.push(name);
        format!("\n{}\n", lines.join("\n"))
    }

    fn file(&mut self, header: &[String], tests: &[String]) -> Result<String> {
        let (mut sources, tests) = (String::new(), tests.concat());
        for ((file, clashes), number) in self.notes.files.iter().zip(1..) {
            let path = (self.setting.way_to)(&self.setting.root.join(file));
            let lines = inclusion(&path, clashes, &format!("of_file_{number}"));
            sources += &lines
                .ok_or_else(|| refusal("C cannot include a path with a quote or a line end"))?;
        }
        let is_needed =
            |word: &str| mentions(&tests, word) && !self.notes.names.iter().any(|it| it == word);
        for (_, header) in HEADERS.iter().filter(|(words, _)| words.split(' ').any(is_needed)) {
            sources += &format!("#include <{header}>\n");
        }
        let runs = self.tests.drain(..).map(|name| format!("    RUN({name});\n")).collect();
        let fields = [("sources", sources), ("tests", tests), ("runs", runs)];
        let comment = String::from_iter(header.iter().map(|line| SPELLING.comment(line) + "\n"));
        Ok(format!("{comment}{}", Template::new(TEMPLATE, &fields).keeping_what_is_used()))
    }
}
