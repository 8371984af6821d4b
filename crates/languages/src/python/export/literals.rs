//! The model's values in Python, as the template's helpers compare and convert them.

use sneakpath_emit::commas;
use sneakpath_emit::export::Datum;

use super::is_plain;
use crate::python::spelling::SPELLING;

/// Where a literal stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Free,
    /// In a set or a key, where it has to be hashable.
    Key,
}

pub(super) fn literal(datum: &Datum, place: Place) -> String {
    let all = |items: &[Datum], place| commas(items.iter().map(|item| literal(item, place)));
    let quoted = |text: &str| SPELLING.string_literal(text);
    match datum {
        Datum::Plain(value) => SPELLING.literal(value),
        Datum::Near(real, tolerance) => format!("near({real:?}, {tolerance:?})"),
        Datum::Member { enumeration, name } => {
            format!("member({}, {})", quoted(enumeration), quoted(name))
        }
        Datum::Handle(name) => SPELLING.method_name(name),
        Datum::List(items) if place == Place::Key => format!("tuple([{}])", all(items, place)),
        Datum::List(items) => format!("[{}]", all(items, place)),
        Datum::Set(items) if place == Place::Key => format!("frozenset([{}])", all(items, place)),
        Datum::Set(items) if items.is_empty() => "set()".to_owned(),
        Datum::Set(items) => format!("{{{}}}", all(items, Place::Key)),
        Datum::Map(entries) => {
            let entry = |(key, value): &(Datum, Datum)| {
                format!("{}: {}", literal(key, Place::Key), literal(value, place))
            };
            format!("{{{}}}", commas(entries.iter().map(entry)))
        }
        Datum::Record { name, fields } => {
            let fields =
                commas(fields.iter().map(|(field, it)| keyword(field, &literal(it, place))));
            match name.as_str() {
                "" => format!("dict({fields})"),
                name => format!("record({}, {fields})", quoted(name)),
            }
        }
    }
}

pub(super) fn keyword(name: &str, value: &str) -> String {
    if is_plain(name) && !name.contains('.') {
        return format!("{name}={value}");
    }
    format!("**{{{}: {value}}}", SPELLING.string_literal(name))
}
