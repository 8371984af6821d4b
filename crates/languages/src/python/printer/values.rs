//! Arguments and results as Python expressions.

use sneakpath_connect::calls::{Callback, Datum};
use sneakpath_emit::{EmitError, Result, commas, mentions};

use super::imports::Imports;
use super::layout::without_strings;
use crate::python::spelling::SPELLING;

/// A real with so few significant digits has met no rounding, and is compared exactly.
const MAX_EXACT_DIGITS: usize = 8;
/// What the text of a standard value may name.
const STANDARD_CLASSES: &str = "datetime:date datetime:datetime datetime:time datetime:timedelta \
    datetime:timezone decimal:Decimal fractions:Fraction pathlib:Path pathlib:PurePosixPath uuid:UUID";

/// How a real is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reals {
    Exact,
    /// With `pytest.approx`, where it may have been rounded.
    Near,
}

pub(super) struct Values<'a> {
    pub imports: &'a mut Imports,
    /// The code for the result of each earlier step.
    pub earlier: &'a [String],
}

impl Values<'_> {
    pub fn code(&mut self, value: &Datum, reals: Reals) -> Result<String> {
        Ok(match value {
            Datum::Null | Datum::Void() => "None".to_owned(),
            Datum::Bool(truth) => SPELLING.booleans[usize::from(*truth)].to_owned(),
            Datum::Int(whole) => whole.to_string(),
            Datum::Real(real) => real_code(real.get(), reals),
            Datum::Text(text) => SPELLING.string_literal(text),
            Datum::Bytes(bytes) => format!("b\"{}\"", String::from_iter(bytes.iter().map(byte))),
            Datum::Earlier(step) => {
                self.earlier.get(*step).filter(|it| !it.is_empty()).ok_or_else(no_literal)?.clone()
            }
            Datum::List(items) => format!("[{}]", self.all(items, reals)?),
            Datum::Tuple(items) if items.len() == 1 => format!("({},)", self.all(items, reals)?),
            Datum::Tuple(items) => format!("({})", self.all(items, reals)?),
            Datum::Set(items) if items.is_empty() => "set()".to_owned(),
            Datum::Set(items) => {
                let items = items.iter().map(|item| self.key(item));
                format!("{{{}}}", commas(items.collect::<Result<Vec<_>>>()?))
            }
            Datum::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, it)| Ok(format!("{}: {}", self.key(key)?, self.code(it, reals)?)));
                format!("{{{}}}", commas(entries.collect::<Result<Vec<_>>>()?))
            }
            Datum::Record(fields) => {
                let given = fields.iter().filter(|(_, it)| *it != Datum::Omitted());
                let entries = given.map(|(name, it)| (Datum::Text(name.clone()), it.clone()));
                self.code(&Datum::Map(entries.collect()), reals)?
            }
            Datum::Member(holder, name) => {
                let short = if holder.is_empty() { name } else { holder };
                let reference = self.imports.notes.references.get(short).cloned();
                self.member(&reference.unwrap_or_default(), holder, name)?
            }
            Datum::Typed(word, inner) => self.typed(word, inner, reals)?,
            Datum::Callback(Callback::Echoes) => "lambda value, *_: value".to_owned(),
            Datum::Callback(Callback::Throws) => "fail".to_owned(),
            Datum::Callback(Callback::Gives(result)) => {
                format!("lambda *_: {}", self.code(result, Reals::Exact)?)
            }
            Datum::Object(object) => {
                self.standard(object.text.as_deref().ok_or_else(no_literal)?)?
            }
            Datum::Omitted() | Datum::Raised(_) => return Err(no_literal()),
        })
    }

    fn all(&mut self, items: &[Datum], reals: Reals) -> Result<String> {
        Ok(commas(items.iter().map(|item| self.code(item, reals)).collect::<Result<Vec<_>>>()?))
    }

    /// It has to be hashable.
    fn key(&mut self, key: &Datum) -> Result<String> {
        let mut parts = key.parts().into_iter();
        if parts.any(|part| matches!(part, Datum::Set(_))) {
            return Err(no_literal());
        }
        let code = self.code(key, Reals::Exact)?;
        Ok(if matches!(key, Datum::Set(_)) { format!("frozenset({code})") } else { code })
    }

    fn member(&mut self, reference: &str, holder: &str, name: &str) -> Result<String> {
        match holder {
            "" => self.imports.code(reference),
            _ => self.imports.code(&format!("{reference}.{name}")),
        }
    }

    fn typed(&mut self, word: &str, inner: &Datum, reals: Reals) -> Result<String> {
        match inner {
            Datum::Text(digits) if word == "int" => Ok(digits.clone()),
            Datum::Member(holder, name) if word.contains(':') => self.member(word, holder, name),
            Datum::Record(fields) if word.contains(':') => {
                let class = self.imports.code(word)?;
                let fields = fields
                    .iter()
                    .map(|(name, it)| Ok(format!("{name}={}", self.code(it, Reals::Exact)?)));
                Ok(format!("{class}({})", commas(fields.collect::<Result<Vec<_>>>()?)))
            }
            _ => self.code(inner, reals),
        }
    }

    /// The caller gives a standard value as code, such as `date(2000, 1, 1)`.
    fn standard(&mut self, text: &str) -> Result<String> {
        let code = without_strings(text);
        for reference in STANDARD_CLASSES.split(' ') {
            let name = reference.rsplit(':').next().unwrap_or_default();
            if mentions(&code, name) && self.imports.code(reference)? != name {
                return Err(no_literal());
            }
        }
        Ok(text.to_owned())
    }
}

pub(super) fn is_rounded(real: f64) -> bool {
    let digits = format!("{real:e}")
        .chars()
        .take_while(|it| *it != 'e')
        .filter(char::is_ascii_digit)
        .count();
    digits > MAX_EXACT_DIGITS
}

fn real_code(real: f64, reals: Reals) -> String {
    match reals {
        Reals::Near if real.is_nan() => "pytest.approx(math.nan, nan_ok=True)".to_owned(),
        Reals::Near if is_rounded(real) => format!("pytest.approx({real:?}, rel=1e-9)"),
        _ if real.is_nan() => "math.nan".to_owned(),
        _ if real.is_infinite() => format!("{}math.inf", if real < 0.0 { "-" } else { "" }),
        _ => format!("{real:?}"),
    }
}

fn byte(byte: &u8) -> String {
    if *byte == b'\'' { "'".to_owned() } else { byte.escape_ascii().to_string() }
}

fn no_literal() -> EmitError {
    EmitError::Inexpressible("Python has no literal for the value".to_owned())
}
