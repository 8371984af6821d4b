//! Writes values as Go.

use sneakpath_connect::calls::{Callback, Datum};
use sneakpath_emit::{Result, commas};

use super::notes::{Form, Kind};
use super::{GoPrinter, refusal};
use crate::go::driver::glue::quoted;

/// What a callback that fails says, as in the caller.
const CALLBACK_FAILURE: &str = "\"callback failed\"";
const UNITS: [(i64, &str); 4] =
    [(3_600_000, "Hour"), (60_000, "Minute"), (1000, "Second"), (1, "Millisecond")];

/// How much of its type a literal must state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// Nothing else tells the type.
    Alone,
    /// A constant needs no conversion.
    Assigned,
    /// Nor do braces need a type, in a collection.
    Item,
}

impl GoPrinter {
    pub(super) fn literal(
        &mut self,
        of: &str,
        value: &Datum,
        context: Context,
        earlier: &[String],
    ) -> Result<String> {
        let form = self.form(of);
        let (constant, natural) = match (form.kind, value) {
            (_, Datum::Earlier(step)) => {
                let code =
                    earlier.get(*step).ok_or_else(|| refusal("an object is within other data"))?;
                return self.passed(code, of);
            }
            (_, Datum::Null) => ("nil".to_owned(), ""),
            (Kind::Any, Datum::Typed(word, inner)) if self.types.contains_key(word) => {
                return self.literal(word, inner, Context::Alone, earlier);
            }
            (Kind::Any, _) => {
                return self.literal(natural_type(value)?, value, Context::Alone, earlier);
            }
            (_, Datum::Typed(word, _)) if word == "nil" => ("nil".to_owned(), ""),
            (Kind::Pointer, Datum::Record(_)) => {
                let sign = if context == Context::Item { "" } else { "&" };
                return Ok(format!("{sign}{}", self.literal(&form.item, value, context, earlier)?));
            }
            (Kind::Function, Datum::Callback(callback)) => {
                return self.callback(&form, callback, earlier);
            }
            (_, Datum::Member(_, name)) => {
                let path = of.split('`').nth(1).unwrap_or_default();
                return self.names.code(&format!("`{path}`{name}"));
            }
            (Kind::Duration, Datum::Int(milliseconds)) if *milliseconds != 0 => {
                return Ok(duration(*milliseconds));
            }
            (Kind::Real, Datum::Real(real)) => match special_real(real.get()) {
                Some(code) if of == "float64" => return Ok(code.to_owned()),
                Some(code) => return Ok(format!("{}({code})", self.names.code(of)?)),
                None => (format!("{:?}", real.get()), "float64"),
            },
            (Kind::Bytes, Datum::Bytes(bytes)) => {
                return Ok(format!("{}({})", self.names.code(of)?, bytes_literal(bytes)));
            }
            (Kind::Bool | Kind::Int | Kind::Duration | Kind::Real | Kind::Text, _) => {
                constant(form.kind, value)?
            }
            _ => {
                let parts = commas(self.parts(&form, value, earlier)?);
                let name =
                    if context == Context::Item { String::new() } else { self.names.code(of)? };
                return Ok(format!("{name}{{{parts}}}"));
            }
        };
        Ok(match context {
            Context::Alone if of.starts_with('*') => {
                format!("({})({constant})", self.names.code(of)?)
            }
            Context::Alone if of != natural => format!("{}({constant})", self.names.code(of)?),
            _ => constant,
        })
    }

    fn parts(&mut self, form: &Form, value: &Datum, earlier: &[String]) -> Result<Vec<String>> {
        let mut item = |of: &str, value: &Datum| self.literal(of, value, Context::Item, earlier);
        match value.bare() {
            Datum::List(items) | Datum::Tuple(items) => {
                items.iter().map(|it| item(&form.item, it)).collect()
            }
            Datum::Set(items) => items.iter().map(|it| Ok(item(&form.key, it)? + ": {}")).collect(),
            Datum::Map(entries) => entries
                .iter()
                .map(|(key, it)| {
                    Ok(format!("{}: {}", item(&form.key, key)?, item(&form.item, it)?))
                })
                .collect(),
            Datum::Record(fields) => {
                let mut spelt = Vec::new();
                for (name, value) in fields.iter().filter(|(_, it)| *it != Datum::Omitted()) {
                    let of = form.fields.get(name).ok_or_else(no_literal)?;
                    let code = self.literal(of, value, Context::Assigned, earlier)?;
                    if !self.zero(of).is_ok_and(|zero| zero == code.trim_end_matches(".0")) {
                        spelt.push(format!("{name}: {code}"));
                    }
                }
                Ok(spelt)
            }
            _ => Err(no_literal()),
        }
    }

    /// An earlier result as an argument, with the `&` or `*` that the caller has applied.
    fn passed(&self, code: &str, to: &str) -> Result<String> {
        let (of, code) = (self.type_of(code), self.names.variable(code));
        let form = self.form(to);
        let needs_methods = form.is_interface && form.kind != Kind::Any;
        if to.strip_prefix('*') == Some(of) || needs_methods && self.form(of).has_pointer_methods {
            let is_variable = code.chars().all(char::is_alphanumeric);
            return is_variable
                .then(|| format!("&{code}"))
                .ok_or_else(|| refusal("a result has no address"));
        }
        Ok(if of.strip_prefix('*') == Some(to) { format!("*{code}") } else { code })
    }

    fn callback(&mut self, form: &Form, callback: &Callback, earlier: &[String]) -> Result<String> {
        let signature = &form.signature;
        let mut spelt =
            |all: &[String]| all.iter().map(|it| self.names.code(it)).collect::<Result<Vec<_>>>();
        let (mut inputs, mut results) = (spelt(&signature.inputs)?, spelt(&signature.results)?);
        let mut values = Vec::from_iter(match (signature.results.first(), callback) {
            (None, _) => None,
            (Some(of), Callback::Gives(value)) => {
                Some(self.literal(of, value, Context::Assigned, earlier)?)
            }
            (Some(of), Callback::Throws) => Some(self.zero(of)?),
            (Some(of), Callback::Echoes) => {
                for (place, input) in inputs.iter_mut().enumerate() {
                    input.insert_str(0, if place == 0 { "it " } else { "_ " });
                }
                let first = signature.inputs.first().unwrap_or(of);
                let is_predicate =
                    self.form(of).kind == Kind::Bool && self.form(first).kind != Kind::Bool;
                Some(if is_predicate {
                    format!("it != {}", self.zero(first)?)
                } else {
                    "it".to_owned()
                })
            }
        });
        let fails = *callback == Callback::Throws;
        if signature.has_error {
            results.push("error".to_owned());
            values.push(if fails {
                format!("errors.New({CALLBACK_FAILURE})")
            } else {
                "nil".to_owned()
            });
        }
        let body = match commas(values) {
            _ if fails && !signature.has_error => format!("{{ panic({CALLBACK_FAILURE}) }}"),
            values if values.is_empty() => "{}".to_owned(),
            values => format!("{{ return {values} }}"),
        };
        let results = match &results[..] {
            [] => String::new(),
            [only] => format!("{only} "),
            all => format!("({}) ", all.join(", ")),
        };
        Ok(format!("func({}) {results}{body}", commas(inputs)))
    }

    fn zero(&mut self, of: &str) -> Result<String> {
        let form = self.form(of);
        Ok(match form.kind {
            _ if form.may_be_nil => "nil".to_owned(),
            Kind::Bool => "false".to_owned(),
            Kind::Int | Kind::Duration | Kind::Real => "0".to_owned(),
            Kind::Text => quoted(""),
            _ => format!("*new({})", self.names.code(of)?),
        })
    }
}

fn no_literal() -> sneakpath_emit::EmitError {
    refusal("Go has no literal for a value")
}

/// The type that the caller gives a value where any will do.
fn natural_type(value: &Datum) -> Result<&'static str> {
    Ok(match value {
        Datum::Bool(_) => "bool",
        Datum::Int(_) => "int",
        Datum::Real(_) => "float64",
        Datum::Text(_) | Datum::Typed(..) => "string",
        Datum::Bytes(_) => "[]byte",
        Datum::List(_) => "[]interface{}",
        Datum::Map(_) => "map[string]interface{}",
        _ => return Err(no_literal()),
    })
}

/// With the type that it has where nothing converts it.
fn constant(kind: Kind, value: &Datum) -> Result<(String, &'static str)> {
    Ok(match (value, value.bare()) {
        (_, Datum::Bool(truth)) => (truth.to_string(), "bool"),
        (_, Datum::Int(whole)) => (whole.to_string(), "int"),
        (_, Datum::Bytes(bytes)) => (bytes_literal(bytes), "string"),
        (_, Datum::Text(text)) if kind == Kind::Text => (quoted(text), "string"),
        (Datum::Typed(..), Datum::Text(digits)) => (digits.clone(), "int"),
        (_, Datum::Text(letter)) => match letter.as_str() {
            "'" => (r"'\''".to_owned(), "int32"),
            "\"" => ("'\"'".to_owned(), "int32"),
            _ => (quoted(letter).replace('"', "'"), "int32"),
        },
        _ => return Err(no_literal()),
    })
}

/// The code for one that no constant can be.
fn special_real(real: f64) -> Option<&'static str> {
    match (real.classify(), real.is_sign_negative()) {
        (std::num::FpCategory::Nan, _) => Some("math.NaN()"),
        (std::num::FpCategory::Infinite, false) => Some("math.Inf(1)"),
        (std::num::FpCategory::Infinite, true) => Some("math.Inf(-1)"),
        (std::num::FpCategory::Zero, true) => Some("math.Copysign(0, -1)"),
        _ => None,
    }
}

fn duration(milliseconds: i64) -> String {
    let (size, unit) =
        UNITS.into_iter().find(|(size, _)| milliseconds % size == 0).unwrap_or(UNITS[3]);
    match milliseconds / size {
        1 => format!("time.{unit}"),
        count => format!("{count} * time.{unit}"),
    }
}

/// A string that holds exactly these.
pub(super) fn bytes_literal(bytes: &[u8]) -> String {
    let escaped = bytes.iter().map(|&byte| match byte {
        b'\'' => "'".to_owned(),
        _ => byte.escape_ascii().to_string(),
    });
    format!("\"{}\"", String::from_iter(escaped))
}
