//! Turns a model's values into whatever types the parameters have.

use std::any::type_name;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeSet, BinaryHeap, HashSet, LinkedList, VecDeque};
use std::hash::Hash;
use std::num::NonZero;
use std::time::Duration;

use super::json::Json;
use super::subject::Trouble;

#[diagnostic::on_unimplemented(message = "no value of a model can become a `{Self}`")]
pub trait FromJson: Sized {
    fn from_json(value: &Json) -> Option<Self>;
}

pub fn argument<T: FromJson>(member: &str, value: &Json) -> Result<T, Trouble> {
    T::from_json(value).ok_or_else(|| {
        Trouble::Harness(format!("`{member}` cannot take {value} as `{}`", type_name::<T>()))
    })
}

pub fn same_letters(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

pub fn items<T: FromJson, C: FromIterator<T>>(value: &Json) -> Option<C> {
    let Json::List(items) = value else { return None };
    items.iter().map(T::from_json).collect()
}

pub fn optional<T>(
    value: &Json,
    make: impl Fn(&Json) -> Result<T, Trouble>,
) -> Result<Option<T>, Trouble> {
    (*value != Json::Null).then(|| make(value)).transpose()
}

/// `IntoIterator` lets the compiler tell the items' type from the collection's.
pub fn collection<C: IntoIterator + FromIterator<C::Item>>(
    value: &Json,
    make: impl Fn(&Json) -> Result<C::Item, Trouble>,
) -> Result<C, Trouble> {
    value.items().iter().map(make).collect()
}

/// A map, as a list of `[key, value]`. In an object, keys that are no texts are spelt as texts.
pub fn entries(map: &Json, has_text_keys: bool) -> Json {
    let Json::Object(fields) = map else { return map.clone() };
    let pair = |(key, value): &(String, Json)| {
        let parsed = if has_text_keys { None } else { Json::parse(key) };
        Json::List(vec![parsed.unwrap_or_else(|| Json::Text(key.clone())), value.clone()])
    };
    Json::List(fields.iter().map(pair).collect())
}

macro_rules! from_json {
    ($([$($generics:tt)*] $target:ty),+ => |$value:ident| $conversion:expr) => {$(
        impl<$($generics)*> FromJson for $target {
            fn from_json($value: &Json) -> Option<Self> {
                $conversion
            }
        }
    )+};
}

from_json!([] i8, [] i16, [] i32, [] i64, [] isize,
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize => |value| match *value {
    Json::Int(number) => number.try_into().ok(),
    Json::Bool(flag) => Some(flag.into()),
    _ => None,
});

from_json!([] f32, [] f64 => |value| match *value {
    Json::Int(number) => Some(number as Self),
    Json::Real(number) => Some(number as Self),
    _ => None,
});

from_json!([] i128 => |value| i64::from_json(value).map(i128::from));
from_json!([] NonZero<u8>, [] NonZero<u16>, [] NonZero<u32>, [] NonZero<u64>, [] NonZero<usize>,
    [] NonZero<i32>, [] NonZero<i64> => |value| Self::new(FromJson::from_json(value)?));
from_json!([] bool => |value| if let Json::Bool(flag) = *value { Some(flag) } else { None });
from_json!([] char => |value| value.text().parse().ok());
from_json!([] Duration => |value| u64::from_json(value).map(Duration::from_millis));
from_json!([] String, [] Box<str>, ['a] Cow<'a, str> =>
    |value| <&str>::from_json(value).map(Self::from));
from_json!([T: FromJson] Option<T> => |value| match value {
    Json::Null => Some(None),
    _ => T::from_json(value).map(Some),
});
from_json!([T: FromJson] Vec<T>, [T: FromJson] VecDeque<T>, [T: FromJson] LinkedList<T>,
    [T: FromJson] Box<[T]>, [T: FromJson + Ord] BTreeSet<T>, [T: FromJson + Ord] BinaryHeap<T>,
    [T: FromJson + Eq + Hash] HashSet<T> => |value| items::<T, Self>(value));
from_json!([T: FromJson, const N: usize] [T; N] => |value| Vec::from_json(value)?.try_into().ok());

/// Each distinct text is kept for good, so that it suits any lifetime.
impl FromJson for &str {
    fn from_json(value: &Json) -> Option<Self> {
        thread_local!(static KEPT: RefCell<BTreeSet<&'static str>> = RefCell::default());
        let Json::Text(text) = value else { return None };
        KEPT.with_borrow_mut(|kept| {
            let text = kept.get(text.as_str()).copied().unwrap_or_else(|| text.clone().leak());
            kept.insert(text);
            Some(text)
        })
    }
}
