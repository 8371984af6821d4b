//! The lines of each test: which member is called, and what is asserted after it.

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexSet;
use sneakpath_connect::{Kind, Member, Shape};
use sneakpath_model::{Call, Value};

use super::class::ClassUnderTest;
use super::datum::Datum;
use super::printer::{Argument, Printer, TestLine, TextsCheck};
use super::script::{Expectation, Expected, Script, ScriptStep, ScriptTest};
use super::start::new_object;
use crate::{EmitError, Result};

/// A member, with the shapes and the keywords of its arguments.
type Signature<'a> = (&'a Member, &'a [Shape], &'a [Option<String>]);

pub(super) struct StepWriter<'a> {
    pub script: &'a Script,
    pub subject: &'a ClassUnderTest,
    pub printer: &'a dyn Printer,
    /// Whether any line so far checks something.
    pub has_assertion: bool,
    pub has_patterns: bool,
    pub has_handles_in_outputs: bool,
    /// The handles that the test at hand has seen.
    seen: HashSet<String>,
    /// Those of them that it needs variables for.
    pub named: IndexSet<String>,
}

impl<'a> StepWriter<'a> {
    pub fn new(script: &'a Script, subject: &'a ClassUnderTest, printer: &'a dyn Printer) -> Self {
        let (seen, named) = Default::default();
        Self {
            script,
            subject,
            printer,
            has_assertion: false,
            has_patterns: false,
            has_handles_in_outputs: false,
            seen,
            named,
        }
    }

    pub fn lines(&mut self, test: &ScriptTest) -> Result<Vec<TestLine>> {
        (self.seen, self.named) = Default::default();
        let plain = |code| TestLine { code, remark: None, starts_paragraph: false };
        let mut lines = Vec::new();
        let (mut has_object, mut follows_paragraph) = (false, false);
        for step in &test.steps {
            let constructs = self.member(&step.call)?.is_some_and(|(it, ..)| it.constructs());
            if !has_object && !constructs {
                let object = new_object(self.subject, self.printer)?;
                lines.push(plain(self.printer.assign(&object, true)));
                has_object = true;
            }
            let code = self.act(step, &mut has_object)?;
            let nothing = self.printer.spelling().null;
            let beside = step.beside.as_ref().filter(|_| self.printer.hears_outputs());
            let mut after = Vec::new();
            if let Some(beside) = beside {
                after.extend(self.assert_outputs(nothing, &Member::default(), step, beside)?);
            }
            if has_object && step.is_observed {
                after.extend(self.observe(step)?);
            }
            let starts_paragraph = follows_paragraph || !after.is_empty();
            follows_paragraph = !after.is_empty();
            lines.push(TestLine { code, remark: Some(step.state()), starts_paragraph });
            lines.extend(after.into_iter().map(plain));
        }
        Ok(lines)
    }

    /// Nothing for a wait that is the clock's.
    fn member(&self, call: &Call) -> Result<Option<Signature<'a>>> {
        static MILLISECONDS: [Shape; 1] = [Shape::plain(Kind::Int)];
        let binding = &self.subject.binding;
        let Call::Input { name, .. } = call else {
            return Ok(binding.wait.as_ref().map(|wait| (wait, &MILLISECONDS[..], &[][..])));
        };
        let input = binding.inputs.iter().find(|input| input.signature.name == *name);
        let input = input.ok_or_else(|| EmitError::NoMethod { input: name.clone() })?;
        Ok(Some((&input.member, &input.signature.parameters, &input.keywords)))
    }

    /// The expression that makes the call, and the member that it calls.
    fn invoke(&mut self, call: &Call) -> Result<(String, Cow<'a, Member>)> {
        let (values, ms) = match *call {
            Call::Input { ref args, .. } => (args.values().cloned().collect(), 0),
            Call::Wait { ms } => (vec![Value::Int(i64::try_from(ms).unwrap_or(i64::MAX))], ms),
        };
        let Some((member, shapes, keywords)) = self.member(call)? else {
            let (got, member) = self.printer.advance(ms);
            return Ok((got, Cow::Owned(member)));
        };
        let arguments =
            Argument::typed(Some(member), &Vec::from_iter(values.iter().zip(shapes)), keywords);
        for datum in arguments.iter().map(Argument::datum) {
            if let Some(unseen) = datum.handles().find(|&handle| !self.seen.contains(handle)) {
                let (call, handle) = (call.to_string(), unseen.to_owned());
                return Err(EmitError::UnseenHandle { call, handle });
            }
            self.named.extend(datum.handles().map(str::to_owned));
        }
        let got = if member.constructs() {
            self.printer.construct(Some(member), &arguments)?
        } else {
            self.printer.call(None, member, &arguments)?
        };
        Ok((got, Cow::Borrowed(member)))
    }

    /// Nothing, unless outputs are expected.
    fn assert_outputs(
        &mut self,
        got: &str,
        member: &Member,
        step: &ScriptStep,
        expectation: &Expectation,
    ) -> Result<Option<String>> {
        let (check, texts) = match expectation {
            Expectation::Outputs(texts) => (TextsCheck::Outputs, texts),
            Expectation::Patterns(texts) => (TextsCheck::Patterns, texts),
            _ => return Ok(None),
        };
        for datum in &step.emitted {
            self.see(datum, &step.call.to_string())?;
            self.has_handles_in_outputs |= datum.handles().next().is_some();
        }
        self.has_patterns |= check == TextsCheck::Patterns;
        Ok(Some(self.printer.assert_texts(check, got, member, texts)))
    }

    /// Notes the handles in a value that `source` shows.
    fn see(&mut self, datum: &Datum, source: &str) -> Result<()> {
        for part in datum.walk() {
            let new =
                HashSet::<&str>::from_iter(part.handles().filter(|&it| !self.seen.contains(it)));
            if matches!(part, Datum::Set(_) | Datum::Map(_)) && new.len() > 1 {
                return Err(EmitError::Inexpressible(format!(
                    "`{source}` shows several new handles in a set or a map, and an exported test \
                     cannot tell which is which"
                )));
            }
        }
        self.seen.extend(datum.handles().map(str::to_owned));
        Ok(())
    }

    /// The statement that takes the step.
    fn act(&mut self, step: &ScriptStep, has_object: &mut bool) -> Result<String> {
        let printer = self.printer;
        let (got, member) = self.invoke(&step.call)?;
        let (got, member) = (&got, &*member);
        let assertion = match &step.outcome {
            Expectation::Throws(exception) => printer.assert_throws(got, member, exception)?,
            Expectation::Outputs(outputs) | Expectation::Patterns(outputs)
                if member.constructs() && !outputs.is_empty() =>
            {
                return Err(EmitError::ConstructorWithOutputs { call: step.call.to_string() });
            }
            _ if member.constructs() => {
                return Ok(printer.assign(
                    &self.printer.result(got, member),
                    !std::mem::replace(has_object, true),
                ));
            }
            Expectation::Returns(expected) => self.compare(got, member, expected)?,
            other => match self.assert_outputs(got, member, step, other)? {
                Some(assertion) => assertion,
                None => return Ok(printer.statement(got, member)),
            },
        };
        self.has_assertion = true;
        Ok(assertion)
    }

    /// An object of the class itself is read through its first collection observer.
    fn compare(&mut self, got: &str, member: &Member, expected: &Expected) -> Result<String> {
        self.see(&expected.datum, &member.name)?;
        self.named.extend(expected.datum.handles().map(str::to_owned));
        let is_text_wrong = matches!(expected.shape.element, Kind::Bool | Kind::Int | Kind::Real);
        if is_text_wrong && !expected.has_parts() && self.printer.gives_text(member) {
            return Err(EmitError::WrongResultType {
                expected: expected.value.clone(),
                member: member.name.clone(),
                returns: self.printer.result_type(member).to_owned(),
            });
        }
        let mut observers = self.subject.binding.observers.iter();
        let contents = observers.find(|(_, shape, _)| shape.kind == Kind::Collection);
        let contents = contents.filter(|_| expected.shape.kind == Kind::Collection);
        match contents.filter(|_| {
            self.subject.is_own(self.printer.result_type(member))
                || member.handle["object"] == *member.returns
        }) {
            Some((.., contents)) => {
                let items =
                    self.printer.call(Some(&self.printer.result(got, member)), contents, &[])?;
                self.printer.assert_value(&items, contents, expected)
            }
            None => self.printer.assert_value(got, member, expected),
        }
    }

    /// The assertions that follow a step.
    fn observe(&mut self, step: &ScriptStep) -> Result<Vec<String>> {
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
            assertions.push(printer.assert_texts(
                TextsCheck::State,
                &read(member)?,
                member,
                &names,
            ));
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
