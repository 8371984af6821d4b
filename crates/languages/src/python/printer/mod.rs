//! Tests for code that has no model, for pytest or unittest.

mod assertions;
mod customs;
mod imports;
mod layout;
mod values;

use std::collections::HashMap;

use serde::Deserialize;
use sneakpath_connect::calls::{Callable, Datum, OTHER_KEYWORDS, Raised, Sort};
use sneakpath_emit::pinned::{Lines, Printer, Setting, Source};
use sneakpath_emit::{EmitError, Result, commas, is_dotted_name, mentions};

use self::assertions::{Claim, Framework, block};
use self::customs::Customs;
use self::imports::{Imports, Notes};
use self::layout::{INDENT, without_strings, wrapped};
use self::values::{Reals, Values};
use super::spelling::SPELLING;

/// Ends the handle of an exception that only comes once the result is iterated over.
const ITERATING: &str = " while iterating";
/// The word on all the items of an iterator or a view.
const WHOLE: &str = "iterable";
/// The word on the start of an iterator that may have no end. The caller takes so many items.
const FIRST: &str = "first 8";
const FAIL: &str = "def fail(*_):\n    raise RuntimeError(\"failed\")\n";

/// How a callable is written. `entry.py` explains the fields.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Handle {
    form: String,
    target: String,
    positional: usize,
    gives: Gives,
    negation: Option<String>,
    is_async: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Gives {
    #[default]
    Value,
    Truth,
    Items,
    Nothing,
}

impl Handle {
    fn of(callable: &Callable) -> Self {
        Self::deserialize(&callable.handle).unwrap_or_default()
    }
}

struct PythonPrinter<'a> {
    setting: Setting<'a>,
    customs: Customs,
    framework: Framework,
    imports: Imports,
    /// `a not in b`, by `a in b`.
    negations: HashMap<String, String>,
}

pub(super) fn new<'a>(setting: &Setting<'a>) -> Result<Box<dyn Printer + 'a>> {
    let notes = Notes::deserialize(&setting.catalogue.notes)
        .map_err(|error| EmitError::Inexpressible(error.to_string()))?;
    let customs = Customs::of(setting);
    let framework = if customs.is_unittest() { Framework::Unittest } else { Framework::Pytest };
    let (imports, negations) = (Imports::new(notes), HashMap::new());
    Ok(Box::new(PythonPrinter { setting: *setting, customs, framework, imports, negations }))
}

impl PythonPrinter<'_> {
    /// As the caller has read a result that is an iterator or a view.
    fn drained(&mut self, code: &str, word: &str) -> Result<String> {
        Ok(match word {
            WHOLE => format!("list({code})"),
            FIRST => format!("list({}({code}, 8))", self.imports.code("itertools:islice")?),
            _ => code.to_owned(),
        })
    }

    fn claim(&mut self, expected: &Datum) -> Result<Claim> {
        if let Datum::Real(real) = expected
            && let Some(claim) = Claim::near(real.get())
        {
            return Ok(claim);
        }
        if let Some(object) = expected.object().filter(|it| it.text.is_none()) {
            let reference = self.imports.notes.references.get(&object.class).cloned();
            let class = reference.and_then(|it| self.imports.code(&it).ok());
            return Ok(class.map_or(Claim::IsThere, Claim::IsOf));
        }
        let mut values = Values { imports: &mut self.imports, earlier: &[] };
        let code = values.code(expected, self.framework.reals())?;
        // What is not equal to itself cannot be found in a list either.
        if self.framework == Framework::Unittest && without_strings(&code).contains("math.nan") {
            return Err(EmitError::Inexpressible("unittest cannot compare NaN".to_owned()));
        }
        Ok(match expected.bare() {
            Datum::Null | Datum::Void() | Datum::Bool(_) | Datum::Member(..) => Claim::Is(code),
            _ => Claim::Equals(code),
        })
    }
}

impl Printer for PythonPrinter<'_> {
    fn nests(&self, callable: &Callable) -> bool {
        let Handle { target, gives, is_async, .. } = Handle::of(callable);
        let gives_object = matches!(callable.returns, Sort::Object(_));
        !target.is_empty() && gives_object && gives == Gives::Value && !is_async
    }

    fn reserves(&self, word: &str) -> bool {
        self.imports.reserves(word)
    }

    fn argument(&mut self, _: Source<'_>, value: &Datum, earlier: &[String]) -> Result<String> {
        Values { imports: &mut self.imports, earlier }.code(value, Reals::Exact)
    }

    fn call(
        &mut self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String> {
        let Handle { form, target, positional, negation, is_async, .. } = Handle::of(callable);
        let is_in_place = callable.words.as_ref().is_some_and(|it| it.ends_with("in place"));
        if is_in_place && !receiver.is_some_and(is_dotted_name) {
            return Err(EmitError::Inexpressible("only a variable can be assigned".to_owned()));
        }
        let inputs = callable.inputs.iter().zip(arguments).enumerate();
        let given = inputs.filter_map(|(place, (input, code))| {
            let code = code.as_deref()?;
            Some(match place < positional {
                true if code.starts_with("lambda ") && !form.contains("{*}") => format!("({code})"),
                true => code.to_owned(),
                false if input.name == OTHER_KEYWORDS => format!("**{code}"),
                false => format!("{}={code}", input.name),
            })
        });
        let operands = Vec::from_iter(receiver.map(str::to_owned).into_iter().chain(given));
        let target = if target.is_empty() { target } else { self.imports.code(&target)? };
        let code = filled(&form, &target, &operands);
        self.negations.extend(negation.map(|it| (code.clone(), filled(&it, "", &operands))));
        Ok(if is_async { format!("await {code}") } else { code })
    }

    fn bind(&mut self, name: &str, of: Source<'_>, code: &str, value: &Datum) -> Result<Lines> {
        let code = match (of, value) {
            (Source::Result(_), Datum::Typed(word, _)) => self.drained(code, word)?,
            _ => code.to_owned(),
        };
        Ok(vec![format!("{name} = {code}")])
    }

    fn perform(&mut self, callable: &Callable, call: &str) -> Result<Lines> {
        Ok(match Handle::of(callable).gives {
            Gives::Items => vec![self.drained(call, FIRST)?],
            Gives::Nothing => call.lines().map(str::to_owned).collect(),
            Gives::Value if call.ends_with(')') => vec![call.to_owned()],
            // A linter takes a bare expression for a mistake.
            _ => vec![format!("_ = {call}")],
        })
    }

    fn discard(&mut self, callable: &Callable, call: &str, result: &Datum) -> Result<Lines> {
        match result {
            Datum::Typed(word, _) if [WHOLE, FIRST].contains(&word.as_str()) => {
                Ok(vec![self.drained(call, word)?])
            }
            _ => self.perform(callable, call),
        }
    }

    fn expect(
        &mut self,
        of: Source<'_>,
        code: &str,
        is_variable: bool,
        expected: &Datum,
    ) -> Result<Lines> {
        let (code, claim) = match (of, expected) {
            (Source::Result(callable), _) if !is_variable => {
                match (Handle::of(callable).gives, expected) {
                    (Gives::Nothing, _) => return self.perform(callable, code),
                    (Gives::Truth, Datum::Bool(true)) => (code.to_owned(), Claim::Holds),
                    (Gives::Truth, _) => match self.negations.get(code) {
                        Some(negation) => (negation.clone(), Claim::Holds),
                        None => (code.to_owned(), Claim::Fails),
                    },
                    (_, Datum::Typed(word, _)) => {
                        (self.drained(code, word)?, self.claim(expected)?)
                    }
                    _ => (code.to_owned(), self.claim(expected)?),
                }
            }
            _ => (code.to_owned(), self.claim(expected)?),
        };
        Ok(vec![self.framework.assert(&code, claim)])
    }

    fn expect_same(&mut self, code: &str, variable: &str) -> Result<Lines> {
        Ok(vec![self.framework.assert(code, Claim::Is(variable.to_owned()))])
    }

    fn expect_raised(
        &mut self,
        callable: &Callable,
        call: &str,
        raised: &Raised,
        checks_message: bool,
    ) -> Result<Lines> {
        let class = self.imports.code(raised.handle.trim_end_matches(ITERATING))?;
        let body = match raised.handle.ends_with(ITERATING)
            || Handle::of(callable).gives == Gives::Items
        {
            true => vec![format!("list({call})")],
            false => self.perform(callable, call)?,
        };
        Ok(self.framework.raises(&class, checks_message.then_some(raised.message.as_str()), body))
    }

    fn wait(&mut self, _: u64) -> Result<Lines> {
        Err(EmitError::Inexpressible("a test in Python cannot move the clock".to_owned()))
    }

    fn repeat(&mut self, times: usize, body: Lines) -> Lines {
        block(format!("for _ in range({times}):"), body)
    }

    fn test(&mut self, words: &str, mut body: Lines) -> String {
        let result = if self.customs.annotates() { " -> None" } else { "" };
        if body.iter().any(|line| mentions(&without_strings(line), "await")) {
            body = block(format!("async def scenario(){result}:"), body);
            body.extend([String::new(), "asyncio.run(scenario())".to_owned()]);
        }
        let (indent, parameter) = match self.framework {
            Framework::Pytest => ("", ""),
            Framework::Unittest => (INDENT, "self"),
        };
        let head = format!("def test_{}({parameter}){result}:", words.replace(' ', "_"));
        let lines = block(head, body).into_iter().map(|line| format!("{indent}{line}"));
        let lines = lines.flat_map(|line| wrapped(line.trim_end(), self.customs.width()));
        lines.map(|line| line + "\n").collect()
    }

    fn file(&mut self, header: &[String], tests: &[String]) -> Result<String> {
        let mut tests = match self.framework {
            Framework::Pytest => tests.join("\n\n"),
            Framework::Unittest => {
                format!("class CurrentBehaviour(unittest.TestCase):\n{}", tests.join("\n"))
            }
        };
        let code = without_strings(&tests);
        let mut uses = code.match_indices("fail").map(|(at, _)| (&code[..at], &code[at + 4..]));
        if uses.any(|(before, after)| {
            before.ends_with([' ', '(', '[', '=']) && after.starts_with([',', ')', ']', '}', '\n'])
        }) {
            tests = format!("{FAIL}\n\n{tests}");
        }
        let is_strict = self.imports.notes.warns && self.customs.fails_on_warnings();
        let mark =
            is_strict.then(|| "pytestmark = pytest.mark.filterwarnings(\"ignore\")\n".to_owned());
        let code = code + mark.as_deref().unwrap_or_default();
        let header = String::from_iter(header.iter().map(|line| SPELLING.comment(line) + "\n"));
        let imports = self.imports.paragraphs(&code, &self.setting, &self.customs);
        let head = [header].into_iter().chain(imports).chain(mark).filter(|it| !it.is_empty());
        Ok(format!("{}\n\n{tests}", Vec::from_iter(head).join("\n")))
    }
}

/// A form with its holes filled. An operand may look like a hole, so this takes one pass.
fn filled(form: &str, target: &str, operands: &[String]) -> String {
    let mut pieces = form.split('{');
    let (mut code, mut used) = (pieces.next().unwrap_or_default().to_owned(), 0);
    for piece in pieces {
        let (hole, rest) = piece.split_once('}').unwrap_or_default();
        match hole.parse::<usize>() {
            Ok(place) => {
                code += operands.get(place).map_or("", String::as_str);
                used += 1;
            }
            Err(_) if hole == "@" => code += target,
            Err(_) => code += &commas(operands.iter().skip(used).cloned()),
        }
        code += rest;
    }
    code
}
