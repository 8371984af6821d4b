//! The values of a TOML file, read with the place of each mistake.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;
use sneakpath_model::{Diagnostic, Span};
use sneakpath_process::Words;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue, ValueDeserializer};

use super::flag_values::{self, ValueError};

pub type Item<'a> = Spanned<DeValue<'a>>;
pub type Key<'a> = Spanned<DeString<'a>>;
pub type Parsed<T> = Result<T, Box<Diagnostic>>;

pub fn parse(text: &str) -> Parsed<DeTable<'_>> {
    let table = DeTable::parse(text).map(Spanned::into_inner);
    table.map_err(|error| complaint(error.span().unwrap_or_default(), error.message()))
}

/// The key `format` is read first, since a newer file may well have unknown keys.
pub fn parse_versioned<'a>(text: &'a str, kind: &str, known: u64) -> Parsed<DeTable<'a>> {
    let table = parse(text)?;
    if let Some(item) = table.get("format") {
        let format = number(item, flag_values::whole)?;
        if format != known {
            let why =
                format!("this {kind} has format {format}, and this Sneakpath reads format {known}");
            return Err(complaint(item.span(), why));
        }
    }
    Ok(table)
}

/// A table is sorted by key, but the first mistake in the file should be the one shown.
pub fn in_order<'t, 'a>(table: &'t DeTable<'a>) -> Vec<(&'t Key<'a>, &'t Item<'a>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

pub fn unknown_key(key: &Key<'_>, keys: &[&str]) -> Box<Diagnostic> {
    let name: &str = key.get_ref();
    let error = complaint(key.span(), format!("there is no key `{name}`"))
        .note(format!("the keys are {}", keys.join(", ")));
    Box::new(error.suggest(name, keys.iter().copied()))
}

/// The items of a list, or just this one.
pub fn each<'t, 'a>(item: &'t Item<'a>) -> &'t [Item<'a>] {
    item.get_ref().as_array().map_or(std::slice::from_ref(item), |items| items)
}

pub fn complaint(place: Range<usize>, message: impl Display) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(Span::new(0, place), message.to_string()))
}

pub fn wrong_type(item: &Item<'_>, wanted: &str) -> Box<Diagnostic> {
    complaint(item.span(), format!("expected {wanted}, not this {}", item.get_ref().type_str()))
}

pub fn string<'a>(item: &'a Item<'_>) -> Parsed<&'a str> {
    match item.get_ref().as_str() {
        Some(text) if text.trim().is_empty() => Err(complaint(item.span(), "this text is empty")),
        Some(text) => Ok(text),
        None => Err(wrong_type(item, "a text in quotes")),
    }
}

/// Reads a number as the flag of the same name does.
pub fn number<T>(item: &Item<'_>, parse: fn(&str) -> Result<T, ValueError>) -> Parsed<T> {
    let text = match item.get_ref() {
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
            .map_err(|error| complaint(item.span(), error))?
            .to_string(),
        DeValue::Float(float) => float.as_str().to_owned(),
        DeValue::String(text) => text.to_string(),
        _ => return Err(wrong_type(item, "a number")),
    };
    parse(&text).map_err(|why| complaint(item.span(), why))
}

/// A list of names, or one text with commas.
pub fn names<T: FromStr<Err: Display>>(item: &Item<'_>) -> Parsed<Vec<T>> {
    let mut parsed = Vec::new();
    for item in each(item) {
        for name in string(item)?.split(',') {
            parsed.push(name.trim().parse().map_err(|why| complaint(item.span(), why))?);
        }
    }
    Ok(parsed)
}

/// A list of texts, or just one.
pub fn texts<T, E: Display>(item: &Item<'_>, parse: fn(&str) -> Result<T, E>) -> Parsed<Vec<T>> {
    let parsed = |item| parse(string(item)?).map_err(|why| complaint(item.span(), why));
    each(item).iter().map(parsed).collect()
}

/// A list of paths, or just one.
pub fn paths(item: &Item<'_>, folder: &Path) -> Parsed<Vec<PathBuf>> {
    each(item).iter().map(|item| Ok(folder.join(string(item)?))).collect()
}

pub fn read<'a, T>(
    item: &Item<'a>,
    reader: impl FnOnce(ValueDeserializer<'a>) -> Result<T, toml::de::Error>,
) -> Parsed<T> {
    reader(item.clone().into())
        .map_err(|error| complaint(error.span().unwrap_or(item.span()), error.message()))
}

pub fn words(item: &Item<'_>) -> Parsed<Vec<String>> {
    let Words(words) = read(item, Words::deserialize)?;
    if words.is_empty() { Err(complaint(item.span(), ValueError::EmptyCommand)) } else { Ok(words) }
}
