//! The lines of each test: which member is called, and what is asserted after it.

use sneakpath_connect::{Kind, Member, Shape};
use sneakpath_model::{Call, Value, counted};

use super::printer::{Argument, Line, Printer, TestText};
use super::script::{Case, Expectation, Expected, Script, Step};
use super::subject::{Callee, keywords_of, simple_name};
use super::template;
use crate::emitting::spelling;
use crate::emitting::spelling::{Language, Names, comment};
use crate::error::{Error, Result};

/// Longer titles are cut to make a function's name.
const MAX_TITLE_LETTERS: usize = 70;
/// Comments line up, unless the code reaches past this column.
const MAX_REMARK_COLUMN: usize = 72;

pub struct Listing {
    pub text: String,
    /// What the model predicts and the tests do not check.
    pub gaps: Vec<String>,
}

impl Listing {
    pub(super) fn of<P: Printer>(script: &Script, subject: &Callee, printer: &P) -> Result<Self> {
        let mut writer = Writer { script, subject, printer, has_assertion: false };
        let mut names = Names::new(P::LANGUAGE, &[]);
        let mut tests = Vec::new();
        for case in &script.cases {
            // The prefix keeps tests apart from keywords and helpers.
            let name = String::from_iter(
                "test ".chars().chain(case.title.chars().take(MAX_TITLE_LETTERS)),
            );
            tests.push(TestText {
                title: case.title.clone(),
                identifier: names.identifier(&name, spelling::Case::of_methods(P::LANGUAGE)),
                lines: writer.lines(case)?,
            });
        }
        if !writer.has_assertion {
            return Err(Error::Input(
                "the tests would check nothing: there is no output, result, observer, state or \
                 check method to compare"
                    .to_owned(),
            ));
        }
        let gaps = [script.gaps.clone(), unseen(script, subject)].concat();
        let heading = heading(script, &gaps);
        let text = template::fill(P::LANGUAGE, P::TEMPLATE, &heading, &printer.fields(&tests)?);
        Ok(Self { text, gaps })
    }
}

/// The comments at the top of the file.
pub(super) fn heading(script: &Script, gaps: &[String]) -> Vec<String> {
    let steps = script.cases.iter().map(|case| case.steps.len()).sum();
    let size = format!("{}, {}", counted(script.cases.len(), "test"), counted(steps, "step"));
    let gaps = gaps.iter().map(|gap| format!("Not checked: {gap}."));
    [format!("Tests of the model {}: {size}.", script.model)].into_iter().chain(gaps).collect()
}

/// What the class has no member for.
fn unseen(script: &Script, subject: &Callee) -> Vec<String> {
    let binding = &subject.binding;
    let mut gaps = indexmap::IndexSet::new();
    for step in script.cases.iter().flat_map(|case| &case.steps) {
        for (name, _) in &step.observed {
            if binding.observers.iter().all(|(bound, ..)| bound != name) {
                gaps.insert(format!("the observer `{name}`, which the class does not have"));
            }
        }
        let is_shown = !script.observes_state || binding.state.is_some();
        for state in step.states.iter().filter(|state| state.is_atomic && !is_shown) {
            if binding.checks.is_empty() {
                gaps.insert("the state, which the class does not show".to_owned());
            } else if binding.checks.iter().all(|(bound, _)| *bound != state.name) {
                gaps.insert(format!("the state `{}`, which has no check method", state.name));
            }
        }
    }
    gaps.into_iter().collect()
}

/// A member, with the shapes and the keywords of its arguments.
type Signature<'a> = (&'a Member, &'a [Shape], &'a [Option<String>]);

struct Writer<'a, P> {
    script: &'a Script,
    subject: &'a Callee,
    printer: &'a P,
    has_assertion: bool,
}

impl<'a, P: Printer> Writer<'a, P> {
    fn lines(&mut self, case: &Case) -> Result<Vec<Line>> {
        let plain = |code| Line { code, remark: None, starts_paragraph: false };
        let mut lines = Vec::new();
        let (mut has_object, mut follows_paragraph) = (false, false);
        for step in &case.steps {
            let member = self.member(&step.call)?.0;
            if !has_object && !member.constructs() {
                let values = Vec::from_iter(self.subject.arguments.iter().map(|(a, b)| (a, b)));
                let reset = self.subject.reset();
                let keywords = reset.map(|it| keywords_of(it, values.len())).unwrap_or_default();
                let object =
                    self.printer.construct(reset, &Argument::typed(reset, &values, &keywords))?;
                let object = reset.map_or(object.clone(), |reset| P::result(&object, reset));
                lines.push(plain(self.printer.assign(&object, true)));
                has_object = true;
            }
            let code = self.act(step, &mut has_object)?;
            let after =
                if has_object && step.is_observed { self.observe(step)? } else { Vec::new() };
            let starts_paragraph = follows_paragraph || !after.is_empty();
            follows_paragraph = !after.is_empty();
            lines.push(Line { code, remark: Some(step.state()), starts_paragraph });
            lines.extend(after.into_iter().map(plain));
        }
        Ok(lines)
    }

    fn member(&self, call: &Call) -> Result<Signature<'a>> {
        static MILLISECONDS: [Shape; 1] =
            [Shape { kind: Kind::Int, element: Kind::Int, is_set: false, enumeration: None }];
        let binding = &self.subject.binding;
        match call {
            Call::Input { name, .. } => {
                let input = binding.inputs.iter().find(|input| input.signature.name == *name);
                let input = input.ok_or_else(|| {
                    Error::Input(format!("`{name}` cannot be exported: it has no method"))
                })?;
                Ok((&input.member, &input.signature.parameters, &input.keywords))
            }
            Call::Wait { .. } => binding
                .wait
                .as_ref()
                .map(|wait| (wait, &MILLISECONDS[..], &[][..]))
                .ok_or_else(|| {
                    Error::Input(format!(
                        "waits cannot be exported: `{}` runs on the driver's virtual clock, which \
                     stand-alone tests do not have; add a method `advance(ms)`, or name another \
                     under [methods], as in wait = \"clock.advance\"",
                        binding.class
                    ))
                }),
        }
    }

    /// The statement that takes the step.
    fn act(&mut self, step: &Step, has_object: &mut bool) -> Result<String> {
        let printer = self.printer;
        let (member, shapes, keywords) = self.member(&step.call)?;
        let values: Vec<_> = match &step.call {
            Call::Input { args, .. } => args.values().cloned().collect(),
            Call::Wait { ms } => vec![Value::Int(i64::try_from(*ms).unwrap_or(i64::MAX))],
        };
        let arguments =
            Argument::typed(Some(member), &Vec::from_iter(values.iter().zip(shapes)), keywords);
        let got = &if member.constructs() {
            printer.construct(Some(member), &arguments)?
        } else {
            printer.call(None, member, &arguments)?
        };
        let assertion = match &step.outcome {
            Expectation::Throws(exception) => printer.assert_throws(got, member, exception)?,
            Expectation::Outputs(outputs) | Expectation::Patterns(outputs)
                if member.constructs() && !outputs.is_empty() =>
            {
                let call = &step.call;
                return Err(Error::Input(format!("`{call}` has outputs, but calls a constructor")));
            }
            _ if member.constructs() => {
                return Ok(
                    printer.assign(&P::result(got, member), !std::mem::replace(has_object, true))
                );
            }
            Expectation::Unpredicted => return Ok(printer.statement(got, member)),
            Expectation::Outputs(texts) => {
                printer.assert_texts("assert_outputs", got, member, texts)
            }
            Expectation::Patterns(texts) => printer.assert_texts("assert_like", got, member, texts),
            Expectation::Returns(expected) => self.compare(got, member, expected)?,
        };
        self.has_assertion = true;
        Ok(assertion)
    }

    /// An object of the class itself is read through its first collection observer.
    fn compare(&self, got: &str, member: &Member, expected: &Expected) -> Result<String> {
        refuse_declared_text::<P>(member, expected)?;
        let mut observers = self.subject.binding.observers.iter();
        let contents = observers.find(|(_, shape, _)| shape.kind == Kind::Collection);
        match contents.filter(|_| {
            self.subject.is_own(P::result_type(member))
                || member.handle["object"] == *member.returns
        }) {
            Some((.., contents)) => {
                let items = self.printer.call(Some(&P::result(got, member)), contents, &[])?;
                self.printer.assert_value(&items, contents, expected)
            }
            None => self.printer.assert_value(got, member, expected),
        }
    }

    /// The assertions that follow a step.
    fn observe(&mut self, step: &Step) -> Result<Vec<String>> {
        let (printer, binding) = (self.printer, &self.subject.binding);
        let read = |member| printer.call(None, member, &[]);
        let mut assertions = Vec::new();
        for (name, expected) in &step.observed {
            if let Some((.., member)) = binding.observers.iter().find(|(bound, ..)| bound == name) {
                assertions.push(self.compare(&read(member)?, member, expected)?);
            }
        }
        if let Some(member) = binding.state.as_ref().filter(|_| self.script.observes_state) {
            let names = step.states.iter().map(|state| match &state.name {
                name if !state.is_atomic => format!("[{name}]"),
                // The helpers ignore spaces, and this one keeps the name from looking optional.
                name if name.starts_with('[') => format!(" {name}"),
                name => name.clone(),
            });
            let names = Vec::from_iter(names);
            assertions.push(printer.assert_texts("assert_state", &read(member)?, member, &names));
        }
        for state in &step.states {
            if let Some((_, member)) = binding.checks.iter().find(|(name, _)| *name == state.name) {
                assertions.push(printer.assert_check(&read(member)?, member));
            }
        }
        self.has_assertion |= !assertions.is_empty();
        Ok(assertions)
    }
}

/// The helpers for C and Rust compare by texts and truth, where a text could pass for a number.
fn refuse_declared_text<P: Printer>(member: &Member, expected: &Expected) -> Result<()> {
    let returns = P::result_type(member);
    let mut words = returns.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let gives_text = match P::LANGUAGE {
        Language::Rust => words.any(|word| matches!(word, "String" | "str" | "char")),
        Language::C => returns.contains('*') && words.any(|word| word == "char"),
        _ => false,
    };
    if gives_text && matches!(expected.shape.element, Kind::Bool | Kind::Int | Kind::Real) {
        let (name, value) = (&member.name, &expected.value);
        return Err(Error::Input(format!(
            "the model expects {value}, but `{name}` gives `{returns}`"
        )));
    }
    Ok(())
}

/// The variable that holds the object under test. `taken` are the template's own names.
pub fn variable(language: Language, subject: &Callee, taken: &[&str]) -> String {
    let class = simple_name(&subject.binding.class);
    let name = spelling::identifier(language, class, spelling::Case::of_methods(language));
    let is_taken = name == class || subject.maker.split('.').any(|part| part == name);
    if is_taken || taken.contains(&name.as_str()) { "subject".to_owned() } else { name }
}

/// The lines as text, each with its line break.
pub fn block(language: Language, lines: &[Line], indent: &str) -> String {
    let width = |line: &Line| unicode_width::UnicodeWidthStr::width(line.code.as_str());
    let widths = lines.iter().filter(|line| line.remark.is_some()).map(width);
    let column = widths.filter(|&width| width <= MAX_REMARK_COLUMN).max().unwrap_or(0);
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        text.extend((line.starts_paragraph && index > 0).then_some('\n'));
        text += &format!("{indent}{}", line.code);
        if let Some(remark) = &line.remark {
            text += &" ".repeat(column.saturating_sub(width(line)) + 2);
            text += &comment(language, remark);
        }
        text.push('\n');
    }
    text
}
