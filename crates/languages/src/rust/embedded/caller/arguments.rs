//! Makes values of the standard types from the arguments of a script.

use std::time::Duration;

use crate::Json;

/// The script asks for what the compiler would refuse.
#[derive(Debug)]
pub struct Misfit;

pub type Fit<T> = Result<T, Misfit>;

/// What a closure does, whatever it is given.
pub enum Callback {
    Gives(Json),
    Echoes,
}

pub fn truth(value: &Json) -> Fit<bool> {
    if let Json::Bool(truth) = value { Ok(*truth) } else { Err(Misfit) }
}

pub fn integer<T: TryFrom<i128>>(value: &Json) -> Fit<T> {
    if let Json::Int(whole) = *value { whole.try_into().or(Err(Misfit)) } else { Err(Misfit) }
}

pub fn float(value: &Json) -> Fit<f64> {
    match value {
        Json::Real(real) => Ok(*real),
        Json::Int(whole) => Ok(*whole as f64),
        _ => value.field("real").text().parse().or(Err(Misfit)),
    }
}

pub fn text(value: &Json) -> Fit<&str> {
    if let Json::Text(text) = value { Ok(text) } else { Err(Misfit) }
}

pub fn letter(value: &Json) -> Fit<char> {
    text(value)?.parse().or(Err(Misfit))
}

pub fn duration(value: &Json) -> Fit<Duration> {
    integer(value).map(Duration::from_millis)
}

/// For a reference that a test writes as a literal, which lives for ever.
pub fn lasting<T: ?Sized>(value: impl Into<Box<T>>) -> &'static T {
    Box::leak(value.into())
}

/// Those of any collection. Each entry of a map is a list of two.
pub fn parts(value: &Json) -> Fit<&[Json]> {
    let inner = ["tuple", "set", "map", "bytes"].iter().map(|kind| value.field(kind));
    let list = [value].into_iter().chain(inner).find(|it| matches!(it, Json::List(_)));
    list.map(Json::items).ok_or(Misfit)
}

pub fn items<'a, T>(value: &'a Json, item: impl FnMut(&'a Json) -> Fit<T>) -> Fit<Vec<T>> {
    parts(value)?.iter().map(item).collect()
}

pub fn array<T, const N: usize>(items: Vec<T>) -> Fit<[T; N]> {
    items.try_into().or(Err(Misfit))
}

pub fn optional<'a, T>(value: &'a Json, inner: impl FnOnce(&'a Json) -> Fit<T>) -> Fit<Option<T>> {
    if *value == Json::Null { Ok(None) } else { inner(value).map(Some) }
}

/// Its name and its fields. One with fields comes as a tuple that starts with the member.
pub fn variant(value: &Json) -> Fit<(&str, &[Json])> {
    let (member, fields) = value.field("tuple").items().split_first().unwrap_or((value, &[]));
    Ok((text(member.field("member").items().last().ok_or(Misfit)?)?, fields))
}

/// `check` tries to make the closure's result. None panics, since that is no way to fail in Rust.
pub fn callback(value: &Json, can_echo: bool, check: impl Fn(&Json) -> Fit<()>) -> Fit<Callback> {
    match value.field("callback") {
        Json::Text(kind) if kind == "echoes" && can_echo => Ok(Callback::Echoes),
        gives @ Json::Object(_) => {
            check(gives.field("gives")).map(|()| Callback::Gives(gives.field("gives").clone()))
        }
        _ => Err(Misfit),
    }
}
