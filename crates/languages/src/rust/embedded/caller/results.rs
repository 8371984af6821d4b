//! Writes results as the protocol has them.

use std::fmt::Display;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use crate::Json;

const MAX_LEVELS: usize = 4;
const MAX_PARTS: usize = 60;
const MAX_LETTERS: usize = 400;
const MAX_DIGESTED_PARTS: usize = 20_000;
/// A hash has no tolerance, so it takes seven digits of a real, and none of one below this.
const NEGLIGIBLE: f64 = 1e-11;

pub(crate) fn fields<const N: usize>(fields: [(&str, Json); N]) -> Json {
    Json::Object(fields.map(|(name, value)| (name.to_owned(), value)).into())
}

pub fn tagged(kind: &str, parts: Vec<Json>) -> Json {
    fields([(kind, Json::List(parts))])
}

pub fn words<T: Display + ?Sized>(text: &T) -> Json {
    Json::Text(text.to_string())
}

pub fn whole<T: TryInto<i64> + Display + Copy>(number: T) -> Json {
    let large = |_| tagged("typed", vec![words("integer"), words(&number)]);
    number.try_into().map_or_else(large, |number| Json::Int(number.into()))
}

/// It goes by the digits, so that `0.1_f32` stays `0.1`.
pub fn real<T: Display>(number: T) -> Json {
    match number.to_string().parse::<f64>() {
        Ok(real) if real.is_finite() => Json::Real(real),
        _ => fields([("real", words(&number))]),
    }
}

pub fn span(time: Duration) -> Json {
    match u64::try_from(time.as_millis()) {
        Ok(milliseconds) if Duration::from_millis(milliseconds) == time => whole(milliseconds),
        _ => {
            let parts = tagged("tuple", vec![whole(time.as_secs()), whole(time.subsec_nanos())]);
            tagged("typed", vec![words("duration"), parts])
        }
    }
}

/// As many as show whether there are too many.
pub fn first(items: impl Iterator<Item = Json>) -> Vec<Json> {
    items.take(MAX_DIGESTED_PARTS + 1).collect()
}

/// It takes no more than a test does, since the iterator may be endless.
pub fn yielded(items: impl Iterator<Item = Json>) -> Json {
    let items = Vec::from_iter(items.take(MAX_PARTS + 1));
    if items.len() > MAX_PARTS { unseen() } else { Json::List(items) }
}

/// What stands for a value of which nothing can be said.
pub fn unseen() -> Json {
    object("value", Json::Null)
}

pub fn sorted(kind: &str, items: impl Iterator<Item = Json>) -> Json {
    let mut items = first(items);
    items.sort_by_cached_key(|item| {
        let key = item.items().first().unwrap_or(item);
        (if let Json::Int(whole) = key { *whole } else { 0 }, item.to_string())
    });
    tagged(kind, items)
}

pub fn member(owner: &str, name: &str, mut fields: Vec<Json>) -> Json {
    fields.insert(0, tagged("member", vec![words(owner), words(name)]));
    if fields.len() == 1 { fields.remove(0) } else { tagged("tuple", fields) }
}

pub fn record(fields: Vec<(&str, Json)>) -> Json {
    let pairs = fields.into_iter().map(|(name, value)| Json::List(vec![words(name), value]));
    tagged("record", pairs.collect())
}

pub fn object(class: &str, text: Json) -> Json {
    fields([("object", fields([("class", words(class)), ("text", text)]))])
}

pub(crate) fn raised(class: &str, message: &str, blame: &str, handle: &str) -> Json {
    let message = String::from_iter(message.chars().take(MAX_LETTERS));
    let parts = [("class", class), ("message", &message), ("blame", blame), ("handle", handle)];
    fields([("raised", fields(parts.map(|(name, text)| (name, words(text)))))])
}

/// An `Err`.
pub fn failure(class: &str, message: &str) -> Json {
    raised(class, message, "deliberate", "error")
}

/// The value itself, unless it is too large for a test.
pub(crate) fn bounded(value: Json) -> Json {
    if fits(&value, MAX_LEVELS, &mut { MAX_PARTS }) {
        return value;
    }
    let mut hash = DefaultHasher::new();
    let digest = digest(&value, &mut hash).map_or(Json::Null, |()| words(&hash.finish()));
    fields([("object", fields([("class", words("value")), ("digest", digest)]))])
}

/// `None` if a part of the value is missing.
fn digest(value: &Json, hash: &mut DefaultHasher) -> Option<()> {
    match value {
        Json::List(items) => {
            (items.len() <= MAX_DIGESTED_PARTS).then(|| items.len().hash(hash))?;
            return items.iter().try_for_each(|item| digest(item, hash));
        }
        Json::Object(_) if *value == record(Vec::new()) => return None,
        Json::Object(fields) => return fields.iter().try_for_each(|(_, it)| digest(it, hash)),
        Json::Real(real) if real.abs() < NEGLIGIBLE => "0".hash(hash),
        Json::Real(real) => format!("{real:.6e}").hash(hash),
        _ => value.to_string().hash(hash),
    }
    Some(())
}

fn fits(value: &Json, levels: usize, room: &mut usize) -> bool {
    let mut all = |parts: &mut dyn Iterator<Item = &Json>| {
        let mut fitting = parts.map(|part| {
            room.checked_sub(1).map(|left| *room = left).is_some() && fits(part, levels - 1, room)
        });
        levels > 0 && fitting.all(|fits| fits)
    };
    match value {
        Json::Text(text) => text.chars().nth(MAX_LETTERS).is_none(),
        Json::List(items) => all(&mut items.iter()),
        Json::Object(fields) => fields.iter().all(|(kind, inner)| match kind.as_str() {
            "tuple" | "set" | "bytes" => all(&mut inner.items().iter()),
            "map" => all(&mut inner.items().iter().flat_map(Json::items)),
            "record" => all(&mut inner.items().iter().flat_map(|it| it.items().last())),
            "object" => inner.field("text").text().chars().nth(MAX_LETTERS).is_none(),
            _ => true,
        }),
        _ => true,
    }
}
