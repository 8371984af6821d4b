//! Arguments and results as JavaScript. An argument must be just what arguments.mjs makes.

use sneakpath_connect::calls::{Callback, Datum, Object, Sort};
use sneakpath_emit::pinned::Source;
use sneakpath_emit::{EmitError, Result, commas, is_dotted_name};

use super::{Handle, ScriptPrinter};
use crate::javascript::caller::{Traits, fits};
use crate::javascript::export::literals::property;
use crate::javascript::spelling::SPELLING;

const STANDARD_CLASSES: &str = "Array Buffer Date Error Function Map Object Promise RangeError \
    RegExp Set SyntaxError TypeError URL Uint8Array";

pub(super) struct Literals<'a> {
    printer: &'a ScriptPrinter,
    traits: Traits,
    earlier: &'a [String],
}

pub(super) fn is_standard_class(name: &str) -> bool {
    STANDARD_CLASSES.split_whitespace().any(|it| it == name)
}

pub(super) fn member(holder: &str, name: &str) -> String {
    match is_dotted_name(&name.replace('$', "_")) && !name.contains('.') {
        true => format!("{holder}.{name}"),
        false => format!("{holder}[{}]", SPELLING.string_literal(name)),
    }
}

/// Whether TypeScript gives it, in a variable, a type that a parameter of this sort takes.
pub(super) fn has_plain_type(value: &Datum, sort: &Sort) -> bool {
    let is_wide = |item: &Sort| match item {
        Sort::OneOf(options) => matches!(options[..], [Sort::Int(..), Sort::Real]),
        _ => matches!(item, Sort::Any | Sort::Bool | Sort::Int(..) | Sort::Text),
    };
    matches!(sort, Sort::List(item) | Sort::Set(item) if is_wide(item)) && !value.parts().is_empty()
}

impl ScriptPrinter {
    pub(super) fn literals<'a>(&'a self, of: Source<'_>, earlier: &'a [String]) -> Literals<'a> {
        let traits = match of {
            Source::Argument(callable, place) => {
                Handle::of(callable).parameters.into_iter().nth(place)
            }
            Source::Result(_) => Some(Traits { has_maps: true, ..Traits::default() }),
        };
        Literals { printer: self, traits: traits.unwrap_or_default(), earlier }
    }
}

impl Literals<'_> {
    /// With a cast, if a type checker could refuse it.
    pub fn argument(&self, of: Source<'_>, value: &Datum) -> Result<String> {
        let code = self.value(value)?;
        let Source::Argument(callable, place) = of else { return Ok(code) };
        let mut has_echo = false;
        value.visit(&mut |it| has_echo |= *it == Datum::Callback(Callback::Echoes));
        let is_accepted = fits(value, &callable.inputs[place].sort)
            && !self.traits.wrong_values.contains(value)
            && !(self.traits.needs_cast || has_echo && self.traits.refuses_echo);
        Ok(match value {
            _ if is_accepted || !self.printer.project.is_typed => code,
            Datum::Callback(_) => format!("({code}) as never"),
            _ => format!("{code} as never"),
        })
    }

    pub fn value(&self, value: &Datum) -> Result<String> {
        Ok(match value {
            Datum::Void() | Datum::Omitted() => "undefined".to_owned(),
            Datum::Null => "null".to_owned(),
            Datum::Bool(truth) => truth.to_string(),
            Datum::Int(whole) => self.number(whole.to_string()),
            Datum::Real(real) => self.number(real_literal(real.get())),
            Datum::Text(text) => SPELLING.string_literal(text),
            Datum::Earlier(step) => self.printer.safe(self.earlier.get(*step).map_or("", |it| it)),
            Datum::List(items) | Datum::Tuple(items) => format!("[{}]", self.all(items)?),
            Datum::Set(items) => collection("Set", &self.all(items)?),
            Datum::Map(entries) => self.map(entries)?,
            Datum::Record(fields) => {
                let given = fields.iter().filter(|it| it.1 != Datum::Omitted());
                self.object(given.map(|(name, it)| (property(name), it)))?
            }
            Datum::Bytes(bytes) => bytes_literal(bytes, self.traits.has_buffers),
            Datum::Member(enumeration, name) => {
                let holder = self.printer.imports.class(enumeration);
                member(&holder.ok_or_else(|| unwritable(enumeration))?, name)
            }
            Datum::Callback(callback) => self.callback(callback)?,
            Datum::Typed(word, inner) => self.typed(word, inner)?,
            Datum::Object(object) => standard_object(object)?,
            Datum::Raised(raised) => return Err(unwritable(&raised.class)),
        })
    }

    fn all(&self, items: &[Datum]) -> Result<String> {
        Ok(commas(items.iter().map(|it| self.value(it)).collect::<Result<Vec<_>>>()?))
    }

    fn number(&self, text: String) -> String {
        let is_whole = text.trim_start_matches('-').chars().all(|it| it.is_ascii_digit());
        if self.traits.has_bigints && is_whole { text + "n" } else { text }
    }

    fn object<'d>(&self, fields: impl Iterator<Item = (String, &'d Datum)>) -> Result<String> {
        let fields = fields.map(|(key, it)| Ok(format!("{key}: {}", self.value(it)?)));
        let fields = commas(fields.collect::<Result<Vec<_>>>()?);
        Ok(if fields.is_empty() { "{}".to_owned() } else { format!("{{ {fields} }}") })
    }

    fn map(&self, entries: &[(Datum, Datum)]) -> Result<String> {
        let key = |(key, _): &(Datum, Datum)| match key {
            Datum::Text(text) => Some(property(text)),
            Datum::Int(whole @ 0..) => Some(whole.to_string()),
            Datum::Int(whole) => Some(format!("\"{whole}\"")),
            _ => None,
        };
        if let Some(keys) = entries.iter().map(key).collect::<Option<Vec<_>>>()
            && !self.traits.has_maps
        {
            return self.object(keys.into_iter().zip(entries.iter().map(|(_, it)| it)));
        }
        let pairs = entries.iter().map(|(key, it)| Datum::List(vec![key.clone(), it.clone()]));
        let pairs = self.all(&Vec::from_iter(pairs))?;
        let kinds = |it: &(Datum, Datum)| [&it.0, &it.1].map(std::mem::discriminant);
        let is_mixed = entries.windows(2).any(|it| kinds(&it[0]) != kinds(&it[1]));
        Ok(collection(
            if is_mixed && self.printer.project.is_typed { "Map<any, any>" } else { "Map" },
            &pairs,
        ))
    }

    fn callback(&self, callback: &Callback) -> Result<String> {
        let is_cast = self.traits.refuses_echo || self.traits.needs_cast || self.traits.is_guessed;
        let function = match callback {
            Callback::Echoes if is_cast && self.printer.project.is_typed => {
                "(value: unknown) => value".to_owned()
            }
            Callback::Echoes => "(value) => value".to_owned(),
            Callback::Throws => "() => { throw new Error(\"failed\"); }".to_owned(),
            Callback::Gives(value) if **value == Datum::Void() => "() => {}".to_owned(),
            Callback::Gives(value) => match self.value(value)? {
                object if object.starts_with('{') => format!("() => ({object})"),
                other => format!("() => {other}"),
            },
        };
        Ok(if self.traits.has_async_callbacks { format!("async {function}") } else { function })
    }

    fn typed(&self, word: &str, inner: &Datum) -> Result<String> {
        Ok(match (word, inner) {
            ("undefined", _) => "undefined".to_owned(),
            ("bigint", Datum::Int(whole)) => format!("{whole}n"),
            ("bigint", Datum::Text(digits)) => format!("{digits}n"),
            ("Buffer", Datum::Bytes(bytes)) => bytes_literal(bytes, true),
            ("no prototype", _) => {
                format!("Object.assign(Object.create(null), {})", self.value(inner)?)
            }
            ("array with fields", _) => {
                format!(
                    "Object.assign({})",
                    self.all(&Vec::from_iter(inner.parts().into_iter().cloned()))?
                )
            }
            _ => return Err(unwritable(word)),
        })
    }
}

fn collection(class: &str, items: &str) -> String {
    if items.is_empty() { format!("new {class}()") } else { format!("new {class}([{items}])") }
}

fn bytes_literal(bytes: &[u8], is_buffer: bool) -> String {
    let maker = if is_buffer { "Buffer.from" } else { "new Uint8Array" };
    format!("{maker}([{}])", commas(bytes.iter().map(u8::to_string)))
}

fn real_literal(real: f64) -> String {
    format!("{real:?}").trim_end_matches(".0").replace("inf", "Infinity")
}

fn standard_object(Object { class, text, .. }: &Object) -> Result<String> {
    let text = text.as_deref().ok_or_else(|| unwritable(class))?;
    Ok(match text.strip_prefix('/').and_then(|it| it.rsplit_once('/')) {
        Some((source, flags)) if class == "RegExp" => {
            let parts = [source, flags].into_iter().filter(|it| !it.is_empty());
            format!("new RegExp({})", commas(parts.map(|it| SPELLING.string_literal(it))))
        }
        _ => format!("new {class}({})", SPELLING.string_literal(text)),
    })
}

fn unwritable(what: &str) -> EmitError {
    EmitError::Inexpressible(format!("a test has no way to write a value of `{what}`"))
}
