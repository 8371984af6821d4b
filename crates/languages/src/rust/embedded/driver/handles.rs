//! Keeps the values that the object gives out as handles, so that a test can hand them back.

use std::any::{Any, type_name};
use std::cell::RefCell;

use super::arguments::FromJson;
use super::json::Json;
use super::results::short_name;
use super::subject::Trouble;

struct Kept {
    sent: Json,
    original: Box<dyn Any>,
}

thread_local!(static KEPT: RefCell<Vec<Kept>> = RefCell::default());

/// Whether two values are the same handle.
pub type Sameness<T> = fn(&T, &T) -> bool;

pub fn forget_handles() {
    drop(KEPT.take());
}

/// What is sent for a handle: `plain` if that is an integer or a text, and else a name for it.
pub fn token<T: 'static>(original: T, plain: Json, is_same: Sameness<T>) -> Json {
    KEPT.with_borrow_mut(|kept| {
        let is_it =
            |it: &&Kept| it.original.downcast_ref().is_some_and(|it| is_same(it, &original));
        if let Some(known) = kept.iter().find(is_it) {
            return known.sent.clone();
        }
        let sent = match plain {
            // Sneakpath would round it.
            Json::Int(number) if i64::try_from(number).is_err() => Json::Text(number.to_string()),
            Json::Int(_) | Json::Text(_) => plain,
            _ => Json::Text(format!("<{} {}>", short_name::<T>(), kept.len() + 1)),
        };
        kept.push(Kept { sent: sent.clone(), original: Box::new(original) });
        sent
    })
}

/// The value that a token stands for.
pub fn handle<T: Clone + 'static>(member: &str, token: &Json) -> Result<T, Trouble> {
    let text = token.plain();
    let kept = KEPT.with_borrow(|kept| {
        let mut alike = kept.iter().filter(|it| it.sent.plain() == text);
        alike.find_map(|it| it.original.downcast_ref::<T>().cloned())
    });
    kept.or_else(|| parsed(&text)).ok_or_else(|| {
        let ty = type_name::<T>();
        Trouble::Harness(format!("`{member}` takes a `{ty}`, but the handle {text} is none"))
    })
}

/// For an integer or a text that was given as part of an output, or as another type.
fn parsed<T: 'static>(text: &str) -> Option<T> {
    let mut found = None::<T>;
    let place: &mut dyn Any = &mut found;
    macro_rules! read_as {
        ($($ty:ty),+) => {$(
            if let Some(place) = place.downcast_mut::<Option<$ty>>() {
                *place = text.parse().ok();
            }
        )+};
    }
    read_as!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, String);
    if let Some(place) = place.downcast_mut::<Option<&str>>() {
        *place = FromJson::from_json(&Json::Text(text.to_owned()));
    }
    found
}
