//! Tests for `cargo test` that pin down what code with no model does.

mod assertions;
mod file;
mod imports;
mod literals;

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use sneakpath_connect::calls::{Callable, Datum, Raised};
use sneakpath_emit::pinned::{Lines, Printer, Setting, Source};
use sneakpath_emit::{Case, EmitError, Result};

use self::file::Needs;
use self::literals::Literals;
use super::caller::form::{Form, Notation, Notes, Parameter};
use super::caller::ty::Ty;
use super::spelling::SPELLING;

/// The harness takes so many items of an iterator, which may be endless.
const MOST_ITEMS: usize = 61;
/// It sends only so many letters of one.
const LONGEST_MESSAGE: usize = 400;

pub(super) fn printer<'a>(setting: &Setting<'a>) -> Result<Box<dyn Printer + 'a>> {
    Ok(Box::new(CargoTest {
        setting: *setting,
        notes: read(&setting.catalogue.notes)?,
        needs: Needs::default(),
        changed: HashSet::new(),
        traits: HashMap::new(),
    }))
}

struct CargoTest<'a> {
    setting: Setting<'a>,
    notes: Notes,
    needs: Needs,
    /// The variables that were lent by `&mut` since they were bound.
    changed: HashSet<String>,
    /// For each call so far that needs a trait, the path of that.
    traits: HashMap<String, String>,
}

fn read<'a, T: Deserialize<'a>>(handle: &'a serde_json::Value) -> Result<T> {
    T::deserialize(handle).map_err(|why| EmitError::Inexpressible(why.to_string()))
}

/// Any other code stays as it is.
fn safe(variable: &str) -> String {
    let is_taken = SPELLING.is_keyword(variable) && variable.parse::<bool>().is_err();
    format!("{variable}{}", if is_taken { "_" } else { "" })
}

fn parameter(callable: &Callable, input: usize) -> Result<Parameter> {
    let mut form: Form = read(&callable.handle)?;
    Ok(form.parameters.swap_remove(input + usize::from(callable.needs_object())))
}

/// The call, in a form that a method may follow.
fn operand(form: &Form, call: &str) -> String {
    if form.notation == Notation::Operator { format!("({call})") } else { call.to_owned() }
}

/// What the call gives, if it does not fail.
fn success(form: &Form, call: &str) -> String {
    match &form.failure {
        Some(failure) if failure.has_debug => format!("{}.unwrap()", operand(form, call)),
        Some(_) => format!("{}.ok().unwrap()", operand(form, call)),
        None => call.to_owned(),
    }
}

/// An iterator does nothing until it is used.
fn driven(form: &Form, call: &str) -> String {
    match form.gives {
        Ty::Iterator(_) => format!("{call}.take({MOST_ITEMS}).count()"),
        _ => call.to_owned(),
    }
}

impl Printer for CargoTest<'_> {
    fn nests(&self, callable: &Callable) -> bool {
        // The left side of `+=` must be a variable.
        let has_assignments =
            |it: &Callable| it.owner == callable.owner && it.name.ends_with("_assign");
        read(&callable.handle).is_ok_and(|form: Form| {
            let is_whole = form.failure.is_none() && matches!(form.gives, Ty::Object(_));
            is_whole && form.notation == Notation::Call
        }) && !self.setting.catalogue.callables.iter().any(has_assignments)
    }

    fn argument(&mut self, of: Source<'_>, value: &Datum, earlier: &[String]) -> Result<String> {
        let Source::Argument(callable, input) = of else {
            return Err(literals::misfit(&Ty::Opaque));
        };
        let parameter = parameter(callable, input)?;
        let literals = Literals { earlier, shows_type: parameter.is_inferred };
        let (lending, ty) = parameter.lending();
        match ty {
            Ty::Slice(item) if !lending.is_empty() && parameter.is_coerced => {
                let items = literals::items(ty, value)?;
                match literals::bytes(item, &items).filter(|_| lending == "&") {
                    Some(bytes) => Ok(bytes),
                    None if items.is_empty() && parameter.is_inferred => {
                        Ok(format!("[] as {}", parameter.ty.spelt()))
                    }
                    None => literals.of(ty, value),
                }
            }
            _ => literals.sized(ty, value),
        }
    }

    fn call(
        &mut self,
        callable: &Callable,
        receiver: Option<&str>,
        arguments: &[Option<String>],
    ) -> Result<String> {
        let form: Form = read(&callable.handle)?;
        let given = receiver.into_iter().chain(arguments.iter().flatten().map(String::as_str));
        let mut lent = Vec::new();
        for (place, (parameter, code)) in form.parameters.iter().zip(given).enumerate() {
            let ((lending, ty), code) = (parameter.lending(), safe(code));
            if matches!(parameter.ty, Ty::Mut(_)) {
                self.changed.insert(code.clone());
            }
            let has_suffix = place == 0 && form.template.starts_with("$.");
            lent.push(match ty {
                // A method of a number needs its exact type.
                Ty::Int(name) | Ty::Real(name)
                    if has_suffix
                        && !code.contains(name)
                        && !code.starts_with(char::is_alphabetic) =>
                {
                    format!("({code}_{name})")
                }
                _ if has_suffix && code.starts_with(['-', '&']) => format!("({code})"),
                // It is a reference already.
                Ty::Slice(_) if code.starts_with("b\"") => code,
                _ => format!("{lending}{code}"),
            });
        }
        let call = form.filled(lent);
        self.traits.extend(form.needs.map(|path| (call.clone(), path)));
        Ok(call)
    }

    fn bind(&mut self, name: &str, of: Source<'_>, code: &str, value: &Datum) -> Result<Lines> {
        let code = match of {
            Source::Result(callable) => {
                let form: Form = read(&callable.handle)?;
                let made = success(&form, code);
                match form.gives {
                    Ty::Option(_) => format!("{}.unwrap()", operand(&form, &made)),
                    _ => made,
                }
            }
            // The call may come too late to tell the type of the variable.
            Source::Argument(callable, input) => {
                let typed = Literals { shows_type: true, ..Literals::default() };
                typed.of(parameter(callable, input)?.lending().1, value)?
            }
        };
        self.changed.remove(&safe(name));
        Ok(vec![format!("let {} = {code};", safe(name))])
    }

    fn perform(&mut self, callable: &Callable, call: &str) -> Result<Lines> {
        let form: Form = read(&callable.handle)?;
        let is_iterator = matches!(form.gives, Ty::Iterator(_));
        Ok(vec![match form.failure {
            Some(_) if !is_iterator => format!("assert!({}.is_ok());", operand(&form, call)),
            _ if form.must_use => format!("let _ = {};", driven(&form, &success(&form, call))),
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
        let callable = match of {
            Source::Result(callable) => callable,
            Source::Argument(callable, input) => {
                let (parameter, name) = (parameter(callable, input)?, safe(code));
                return Ok(vec![assertions::of(parameter.lending().1, &name, &name, expected)?]);
            }
        };
        let form: Form = read(&callable.handle)?;
        let value = success(&form, code);
        let operand = if form.failure.is_some() { value.clone() } else { operand(&form, code) };
        let is_unsaid = expected.object().is_some_and(|it| it.text.is_none());
        Ok(vec![match &form.gives {
            // Binding it has shown that it is there.
            _ if is_variable => return Ok(Lines::new()),
            Ty::Option(_) if is_unsaid => format!("assert!({operand}.is_some());"),
            _ if is_unsaid || *expected == Datum::Void() => return self.perform(callable, code),
            Ty::Iterator(_) if *expected == Datum::List(Vec::new()) => {
                format!("assert_eq!({operand}.count(), 0);")
            }
            Ty::Iterator(item) => {
                let all = format!("{operand}.collect::<Vec<_>>()");
                assertions::of(&Ty::List("Vec".into(), item.clone()), &all, &all, expected)?
            }
            ty => assertions::of(ty, &value, &operand, expected)?,
        }])
    }

    fn expect_same(&mut self, _: &str, _: &str) -> Result<Lines> {
        Err(EmitError::Inexpressible("an object has one owner, so no call gives it again".into()))
    }

    fn expect_raised(
        &mut self,
        callable: &Callable,
        call: &str,
        raised: &Raised,
        checks_message: bool,
    ) -> Result<Lines> {
        let form: Form = read(&callable.handle)?;
        if checks_message && raised.message.chars().count() >= LONGEST_MESSAGE {
            return Err(EmitError::Inexpressible("the message is too long to expect".into()));
        }
        let text = SPELLING.string_literal(&raised.message);
        let Some(failure) = form.failure.as_ref().filter(|_| raised.handle != "panic") else {
            let call = match form.notation {
                Notation::Place => format!("{{ let _ = &{call}; }}"),
                _ if form.failure.is_some() => call.to_owned(),
                _ => driven(&form, call),
            };
            return Ok(vec![match checks_message {
                true => format!("assert_eq!(panic_of(|| {call}).as_deref(), Some({text}));"),
                false => format!("assert!(panic_of(|| {call}).is_some());"),
            }]);
        };
        let pattern = failure.variants.iter().find(|(name, _)| *name == raised.class);
        let message = |error: &str| failure.message(error).filter(|_| checks_message);
        let operand = operand(&form, call);
        Ok(vec![match (pattern, message("error")) {
            (Some((_, pattern)), None) => format!("assert!(matches!({call}, Err({pattern})));"),
            (Some((_, pattern)), Some(message)) => {
                format!(
                    "assert!(matches!({call}, Err(ref error @ {pattern}) if {message} == {text}));"
                )
            }
            (None, _) => match message(&format!("{operand}.err().unwrap()")) {
                Some(message) => format!("assert_eq!({message}, {text});"),
                None => format!("assert!({operand}.is_err());"),
            },
        }])
    }

    fn wait(&mut self, _: u64) -> Result<Lines> {
        Err(EmitError::Inexpressible("a test in Rust cannot move the clock".into()))
    }

    fn repeat(&mut self, times: usize, body: Lines) -> Lines {
        let body = body.into_iter().map(|line| format!("    {line}"));
        [format!("for _ in 0..{times} {{")].into_iter().chain(body).chain(["}".into()]).collect()
    }

    fn test(&mut self, words: &str, body: Lines) -> String {
        let turn = self.notes.shares_state.then_some("    let _turn = take_turn();\n");
        let mut text = turn.unwrap_or_default().to_owned();
        for line in body {
            let name = line.strip_prefix("let ").and_then(|rest| rest.split(' ').next());
            let line = match name.filter(|name| self.changed.contains(*name)) {
                Some(_) => line.replacen("let ", "let mut ", 1),
                None => line,
            };
            text += &format!("    {line}\n");
        }
        self.needs.catches_panics |= text.contains("!(panic_of(|| ");
        let used = self.traits.iter().filter(|(call, _)| text.contains(*call));
        self.needs.traits.extend(used.map(|(_, path)| path.clone()));
        let mut name = SPELLING.identifier(words, Case::Snake);
        // It would hide the function that it calls.
        if self.setting.catalogue.callables.iter().any(|it| it.name == name) {
            name += "_is_unchanged";
        }
        format!("#[test]\nfn {name}() {{\n{text}}}\n")
    }

    fn file(&mut self, header: &[String], tests: &[String]) -> Result<String> {
        let mut needs = std::mem::take(&mut self.needs);
        needs.traits.sort();
        needs.traits.dedup();
        Ok(file::text(&self.setting, &self.notes, &needs, header, tests))
    }
}
