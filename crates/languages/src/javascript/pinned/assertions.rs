//! The assertions: those of `expect` for Jest and Vitest, and else those of `node:assert/strict`.

use serde::Deserialize;
use sneakpath_connect::calls::{Datum, Raised};
use sneakpath_emit::Result;
use sneakpath_emit::pinned::{Lines, Source};

use super::literals::is_standard_class;
use super::{Handle, ScriptPrinter};
use crate::javascript::spelling::SPELLING;

/// A real with more digits may owe the last of them to the order of its sums.
const MOST_EXACT_DIGITS: usize = 12;

/// What the caller says of an exception.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Thrown {
    /// `call`, `await` or `spread`.
    when: String,
    /// Unset if what is thrown is no `Error`.
    name: Option<String>,
    /// Unset if a test cannot name it.
    class: Option<String>,
    /// Whether its class and its message are all that there is to it.
    is_plain: bool,
}

impl ScriptPrinter {
    pub(super) fn identity(&self, actual: &str, expected: &str) -> String {
        match self.project.has_expect() {
            true => format!("expect({actual}).toBe({expected});"),
            false => format!("assert.equal({actual}, {expected});"),
        }
    }

    pub(super) fn assertion(
        &self,
        of: Source<'_>,
        actual: &str,
        expected: &Datum,
    ) -> Result<Lines> {
        let has_expect = self.project.has_expect();
        let is_sure = matches!(of, Source::Result(it) if Handle::of(it).manner.is_sure);
        let may_be_missing = self.project.is_typed && !is_sure;
        if let Datum::Object(object) = expected
            && object.text.is_none()
        {
            return Ok(vec![self.presence(actual, &object.class)]);
        }
        if let Datum::Typed(word, records) = expected
            && word == "objects"
        {
            let whole = if actual.starts_with("await ") {
                format!("({actual})")
            } else {
                actual.to_owned()
            };
            let dot = if may_be_missing { "?." } else { "." };
            return self.assertion(
                of,
                &format!("{whole}{dot}map((item) => ({{ ...item }}))"),
                records,
            );
        }
        let literal = self.literals(of, &[]).value(expected)?;
        let is_compound = literal.ends_with([']', '}', ')']);
        Ok(vec![match (expected, has_expect) {
            (Datum::Real(real), _) if is_rounded(real.get()) => {
                let number = format!("Number({actual})");
                self.nearness(
                    if may_be_missing && !has_expect { &number } else { actual },
                    real.get(),
                    &literal,
                )
            }
            (_, true) if literal == "undefined" => format!("expect({actual}).toBeUndefined();"),
            (_, true) if literal == "null" => format!("expect({actual}).toBeNull();"),
            (_, true) if literal == "NaN" => format!("expect({actual}).toBeNaN();"),
            (_, true) if is_compound => format!("expect({actual}).toStrictEqual({literal});"),
            (_, false) if is_compound => format!("assert.deepEqual({actual}, {literal});"),
            _ => self.identity(actual, &literal),
        }])
    }

    fn presence(&self, actual: &str, class: &str) -> String {
        let standard = (is_standard_class(class) && class != "Object").then(|| class.to_owned());
        match (self.imports.class(class).or(standard), self.project.has_expect()) {
            (Some(class), true) => format!("expect({actual}).toBeInstanceOf({class});"),
            (Some(class), false) => format!("assert.ok({actual} instanceof {class});"),
            (None, true) => format!("expect({actual}).toBeTruthy();"),
            (None, false) => format!("assert.ok({actual});"),
        }
    }

    fn nearness(&self, actual: &str, real: f64, literal: &str) -> String {
        let digits = 9.0 - real.abs().log10().floor();
        if self.project.has_expect() {
            return format!("expect({actual}).toBeCloseTo({literal}, {digits});");
        }

        let difference = format!("{actual} - {literal}").replace(" - -", " + ");
        format!("assert.ok(Math.abs({difference}) < 1e{});", 0.0 - digits)
    }

    pub(super) fn failure(&self, call: &str, raised: &Raised, checks_message: bool) -> String {
        let thrown = serde_json::from_str::<Thrown>(&raised.handle).unwrap_or_default();
        let call = call.trim_start_matches("await ");
        let action = match &*thrown.when {
            "spread" => format!("() => [...{call}]"),
            "await" => call.to_owned(),
            _ if super::layout::is_assignment(call) => format!("() => ({call})"),
            _ => format!("() => {call}"),
        };
        let class = thrown.class.as_ref().map(|it| self.imports.class(it).unwrap_or(it.clone()));
        let message = SPELLING.string_literal(&raised.message);
        let is_text = raised.class == "string";
        if self.project.has_expect() {
            let expected = match class {
                Some(class) if checks_message && thrown.is_plain => {
                    format!("new {class}({message})")
                }
                _ if checks_message && !raised.message.is_empty() => message,
                class => class.unwrap_or_default(),
            };
            return match (&*thrown.when, thrown.name) {
                ("await", Some(_)) => {
                    format!("await expect({action}).rejects.toThrow({expected});")
                }
                ("await", None) if is_text => {
                    let text = SPELLING.string_literal(&raised.message);
                    format!("await expect({action}).rejects.toBe({text});")
                }
                ("await", None) => format!("await expect({action}).rejects.toBeDefined();"),
                _ => format!("expect({action}).toThrow({expected});"),
            };
        }
        let name = thrown.name.map(|it| SPELLING.string_literal(&it));
        let expected = match (name, class) {
            (Some(_), Some(class)) if checks_message && thrown.is_plain => {
                format!(", new {class}({message})")
            }
            (Some(name), _) if checks_message => {
                format!(", {{ name: {name}, message: {message} }}")
            }
            (Some(_), Some(class)) => format!(", {class}"),
            (Some(name), None) => format!(", {{ name: {name} }}"),
            (None, _) if checks_message && is_text => format!(", (thrown) => thrown === {message}"),
            (None, _) => String::new(),
        };
        let verb = if thrown.when == "await" { "await assert.rejects" } else { "assert.throws" };
        format!("{verb}({action}{expected});")
    }
}

fn is_rounded(real: f64) -> bool {
    let text = format!("{real:e}");
    let digits = text.split('e').next().unwrap_or_default().chars().filter(char::is_ascii_digit);
    digits.count() > MOST_EXACT_DIGITS
}
