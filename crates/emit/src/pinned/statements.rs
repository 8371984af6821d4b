//! Turns a script into statements, with a variable only for what is used again.

use std::collections::HashSet;

use sneakpath_connect::calls::{Call, Callable, Catalogue, Datum, Step, Usage};

use super::naming::variable;
use super::{Check, Checked, Lines, Pin, Printer, Source};
use crate::{EmitError, Result};

/// Fewer equal statements in a row read better than a loop.
const SHORTEST_LOOP: usize = 4;
/// A longer call gets a line of its own.
const LONGEST_NESTED: usize = 50;

pub(super) fn of(printer: &mut dyn Printer, catalogue: &Catalogue, pin: &Pin) -> Result<Lines> {
    let mut writer = Writer { printer, catalogue, pin, earlier: Vec::new(), names: HashSet::new() };
    let steps = (0..pin.script.len()).map(|step| writer.step(step)).collect::<Result<Vec<_>>>()?;
    let steps = Vec::from_iter(steps.into_iter().filter(|lines| !lines.is_empty()));
    let folded = steps.chunk_by(PartialEq::eq).flat_map(|equal| match equal.len() {
        ..SHORTEST_LOOP => equal.concat(),
        times => printer.repeat(times, equal[0].clone()),
    });
    Ok(folded.collect())
}

struct Writer<'a> {
    printer: &'a mut dyn Printer,
    catalogue: &'a Catalogue,
    pin: &'a Pin,
    /// The code for each result so far.
    earlier: Vec<String>,
    names: HashSet<String>,
}

impl Writer<'_> {
    fn step(&mut self, step: usize) -> Result<Lines> {
        self.earlier.push(String::new());
        if self.pin.script[step].needs().iter().any(|&it| self.earlier[it].is_empty()) {
            let why = "a call uses the result of one that has thrown";
            return Err(EmitError::Inexpressible(why.to_owned()));
        }
        match &self.pin.script[step] {
            Step::Inspect(_) => Ok(Lines::new()),
            Step::Wait(milliseconds) => self.printer.wait(*milliseconds),
            Step::Call(call) => self.call(step, call),
        }
    }

    fn call(&mut self, step: usize, call: &Call) -> Result<Lines> {
        let callable = &self.catalogue.callables[call.callable];
        let (mut lines, mut afterwards, mut arguments) = (Lines::new(), Lines::new(), Vec::new());
        for (place, value) in call.arguments.iter().enumerate() {
            if *value == Datum::Omitted() {
                arguments.push(None);
                continue;
            }
            let source = Source::Argument(callable, place);
            let mut code = self.printer.argument(source, value, &self.earlier)?;
            if self.checks(step, Checked::Argument(place)) {
                let name = self.variable(&callable.inputs[place].name);
                let mut changes = self.pin.run.changes.iter();
                let changed = changes.find(|it| (it.0, it.1) == (step, place)).map(|it| &it.2);
                lines.extend(self.printer.bind(&name, source, &code, value)?);
                let expected = changed.unwrap_or(value);
                afterwards.extend(self.printer.expect(source, &name, true, expected)?);
                code = name;
            }
            arguments.push(Some(code));
        }
        let receiver = call.receiver.map(|it| self.earlier[it].as_str());
        let code = self.printer.call(callable, receiver, &arguments)?;
        lines.extend(self.use_result(step, callable, code)?);
        Ok([lines, afterwards].concat())
    }

    fn use_result(&mut self, step: usize, callable: &Callable, code: String) -> Result<Lines> {
        let result = &self.pin.run.results[step];
        if let Some(raised) = result.raised() {
            let checks_message = self.checks(step, Checked::Message);
            return self.printer.expect_raised(callable, &code, raised, checks_message);
        }
        let is_checked = self.checks(step, Checked::Result);
        match self.users_of(step)[..] {
            [] if is_checked => self.expect(callable, &code, false, result),
            [] => self.printer.discard(callable, &code, result),
            [user] if !is_checked && self.nests(step, user, callable, &code) => {
                self.earlier[step] = code;
                Ok(Lines::new())
            }
            _ => {
                let class = result.object().map_or("result", |it| &it.class);
                let name = self.variable(class);
                let mut lines =
                    self.printer.bind(&name, Source::Result(callable), &code, result)?;
                if is_checked {
                    lines.extend(self.expect(callable, &name, true, result)?);
                }
                self.earlier[step] = name;
                Ok(lines)
            }
        }
    }

    fn expect(
        &mut self,
        callable: &Callable,
        code: &str,
        is_variable: bool,
        result: &Datum,
    ) -> Result<Lines> {
        match result.object().and_then(|it| it.same_as) {
            Some(first) => self.printer.expect_same(code, &self.earlier[first]),
            None => self.printer.expect(Source::Result(callable), code, is_variable, result),
        }
    }

    fn variable(&mut self, noun: &str) -> String {
        let is_free = |name: &str| !self.names.contains(name) && !self.printer.reserves(name);
        let name = variable(noun, self.catalogue, is_free);
        self.names.insert(name.clone());
        name
    }

    fn checks(&self, step: usize, what: Checked) -> bool {
        self.pin.checks.contains(&Check { step, what })
    }

    /// One for each use. An assertion of sameness counts twice, since it needs a variable.
    fn users_of(&self, step: usize) -> Vec<usize> {
        let uses = |(user, own): (usize, &Step)| {
            let same_as = self.pin.run.results[user].object().and_then(|it| it.same_as);
            let is_compared = same_as == Some(step) && self.checks(user, Checked::Result);
            let needs = own.call().map_or(Vec::new(), |_| own.needs());
            vec![
                user;
                needs.iter().filter(|&&it| it == step).count() + 2 * usize::from(is_compared)
            ]
        };
        self.pin.script.iter().enumerate().flat_map(uses).collect()
    }

    /// Nesting must keep the order of calls, and an expected exception must have one possible source.
    fn nests(&self, step: usize, user: usize, callable: &Callable, code: &str) -> bool {
        let only_makes = |place: usize| {
            let call = self.pin.script[place].call();
            let callable = call.map(|it| &self.catalogue.callables[it.callable]);
            callable.is_some_and(|it| it.is_helper && it.usage == Usage::Constructor)
        };
        let user_step = &self.pin.script[user];
        let is_setter = |it: &Call| self.catalogue.callables[it.callable].usage == Usage::Setter;
        let is_safe = user == step + 1
            && self.pin.run.results[user].raised().is_none()
            && !user_step.call().is_some_and(is_setter);
        (is_safe || only_makes(step) && self.pin.script[step].needs().is_empty())
            && code.len() <= LONGEST_NESTED
            && self.printer.nests(callable)
    }
}
