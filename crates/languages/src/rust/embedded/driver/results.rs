//! Turns results of any type into JSON.
//!
//! A call such as `(&&Probe::of(x)).outcome()` takes the first trait that `x`'s type fits, trying
//! the one with most references first. That works only where the type is known, hence the macros.

use std::any::type_name;
use std::borrow::Cow;
use std::cell::{Cell, Ref};
use std::convert::Infallible;
use std::fmt::{Debug, Display};
use std::num::NonZero;
use std::ops::{Add, Deref};
use std::rc::Rc;
use std::sync::{Arc, MutexGuard, RwLockReadGuard, atomic};
use std::time::Duration;

use super::handles::Sameness;
use super::json::Json;
use super::subject::Trouble;

/// A type that stands for one value of a model.
pub trait ToJson {
    fn to_json(&self) -> Json;
}

macro_rules! to_json {
    ($($source:ty),+ => |$value:ident| $conversion:expr) => {$(
        impl ToJson for $source {
            fn to_json(&self) -> Json {
                let $value = self;
                $conversion
            }
        }
    )+};
}

to_json!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => |it| Json::Int(*it as i128));
to_json!(i128, u128 => |it| number(it.to_string()));
to_json!(NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<usize>, NonZero<i32>,
    NonZero<i64> => |it| it.get().to_json());
to_json!(atomic::AtomicBool, atomic::AtomicI32, atomic::AtomicI64, atomic::AtomicU8,
    atomic::AtomicU16, atomic::AtomicU32, atomic::AtomicU64, atomic::AtomicUsize
    => |it| it.load(atomic::Ordering::SeqCst).to_json());
to_json!(f64 => |it| Json::Real(*it));
// By way of its shortest text, 0.1 stays 0.1.
to_json!(f32 => |it| Json::Real(it.to_string().parse().unwrap_or(f64::NAN)));
to_json!(bool => |it| Json::Bool(*it));
to_json!(str, String, char => |it| Json::Text(it.to_string()));
to_json!(Duration => |it| Json::Int(it.as_millis() as i128));
to_json!(() => |_it| Json::Null);

macro_rules! to_json_through {
    ($($pointer:ty),+) => {$(
        impl<T: ToJson + ?Sized> ToJson for $pointer {
            fn to_json(&self) -> Json {
                T::to_json(self)
            }
        }
    )+};
}

to_json_through!(
    &T,
    &mut T,
    Box<T>,
    Rc<T>,
    Arc<T>,
    Ref<'_, T>,
    MutexGuard<'_, T>,
    RwLockReadGuard<'_, T>
);

impl ToJson for Cow<'_, str> {
    fn to_json(&self) -> Json {
        str::to_json(self)
    }
}

/// For a list behind a pointer, which cannot be iterated as it is.
impl<T: ToJson> ToJson for [T] {
    fn to_json(&self) -> Json {
        Json::List(self.iter().map(T::to_json).collect())
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self) -> Json {
        self[..].to_json()
    }
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::to_json)
    }
}

pub struct Probe<T>(Cell<Option<T>>);

impl<T> Probe<T> {
    pub fn of(value: T) -> Self {
        Self(Cell::new(Some(value)))
    }

    fn take(&self) -> T {
        self.0.take().expect("a probe is read once")
    }
}

macro_rules! probe {
    ($name:ident[$($generics:tt)*] for $probe:ty, $method:ident -> $output:ty, $conversion:expr) => {
        pub trait $name {
            type Output;
            fn $method(&self) -> Self::Output;
        }

        impl<$($generics)*> $name for $probe {
            type Output = $output;
            fn $method(&self) -> $output {
                ($conversion)(self.take())
            }
        }
    };
}

probe!(IsResult[T, E] for &Probe<Result<T, E>>, outcome -> Result<T, E>, |it| it);
probe!(IsNoResult[T] for Probe<T>, outcome -> Result<T, Infallible>, Ok);

probe!(IsOption[T] for &&Probe<Option<T>>, optional -> Option<T>, |it| it);
probe!(IsLentOption['a, T] for &Probe<&'a Option<T>>, optional -> Option<&'a T>, Option::as_ref);
probe!(IsNoOption[T] for Probe<T>, optional -> Option<T>, Some);

pub enum Plurality<T, Item> {
    One(T),
    Many(Vec<Item>),
}

/// An endless iterator is a wrong value, not a hang.
const MAX_ITEMS: usize = 1 << 16;

// These are lent the value, which they take unless its items are borrowed from it.
probe!(IsIterable['a, T: IntoIterator] for &&Probe<&'a mut Option<T>>,
    plurality -> Plurality<(), T::Item>, |it: &mut Option<T>| many(it.take().into_iter().flatten()));
probe!(IsSingle['a, T] for Probe<&'a mut Option<T>>, plurality -> Plurality<Option<T>, T>,
    |it: &mut Option<T>| Plurality::One(it.take()));

/// A collection behind a pointer or a guard.
pub trait PointsToIterable {
    type Output;
    fn plurality(&self) -> Self::Output;
}

impl<'a, T: Deref> PointsToIterable for &Probe<&'a mut Option<T>>
where
    &'a T::Target: IntoIterator,
{
    type Output = Plurality<(), <&'a T::Target as IntoIterator>::Item>;
    fn plurality(&self) -> Self::Output {
        many(Option::as_deref(self.take()).into_iter().flatten())
    }
}

fn many<T>(items: impl Iterator<Item = T>) -> Plurality<(), T> {
    Plurality::Many(items.take(MAX_ITEMS).collect())
}

probe!(IsLent['a, 'b, T: ?Sized] for &Probe<&'a &'b T>, referent -> &'b T, |it: &&'b T| *it);
probe!(IsOwned['a, T: ?Sized] for Probe<&'a T>, referent -> &'a T, |it| it);

// Two pointers are two handles, however alike what they point at is.
probe!(IsRc['a, T: ?Sized] for &&&Probe<&'a Rc<T>>, sameness -> Sameness<Rc<T>>, |_| Rc::ptr_eq);
probe!(IsArc['a, T: ?Sized] for &&&Probe<&'a Arc<T>>, sameness -> Sameness<Arc<T>>,
    |_| Arc::ptr_eq);
probe!(HasEquality['a, T: PartialEq] for &&Probe<&'a T>, sameness -> Sameness<T>, |_| T::eq);
probe!(IsPlainData['a, T: Copy + Debug] for &Probe<&'a T>, sameness -> Sameness<T>,
    |_| |one: &T, other: &T| format!("{one:?}") == format!("{other:?}"));

/// No type has this, so that the compiler gives the message.
#[diagnostic::on_unimplemented(message = "`{Self}` is a handle, so it needs `PartialEq`")]
pub trait Comparable {}

pub trait HasNoEquality<T> {
    fn sameness(&self) -> Sameness<T>
    where
        T: Comparable,
    {
        |_, _| false
    }
}

impl<T> HasNoEquality<T> for Probe<&T> {}

probe!(IsPlain['a, T: ToJson] for &Probe<&'a T>, plain -> Json, T::to_json);
probe!(IsNotPlain['a, T] for Probe<&'a T>, plain -> Json, |_| Json::Null);

probe!(HasToJson['a, T: ToJson] for &&&&&Probe<&'a T>, json -> Json, T::to_json);
// What can be added is a number, such as a library's decimal.
probe!(IsNumber['a, T: Display + Add] for &&&&Probe<&'a T>, json -> Json,
    |it| number(format!("{it}")));
probe!(MayBeNewtype['a, T: Display + Debug] for &&&Probe<&'a T>, json -> Json, newtype);
probe!(HasDisplay['a, T: Display] for &&Probe<&'a T>, json -> Json,
    |it| Json::Text(format!("{it}")));
probe!(HasDebug['a, T: Debug] for &Probe<&'a T>, json -> Json, |it| Json::Text(format!("{it:?}")));
probe!(IsOpaque['a, T] for Probe<&'a T>, json -> Json,
    |_| Json::Text(format!("<{}>", short_name::<T>())));

probe!(CanDisplay['a, T: Display] for &Probe<&'a T>, displayed -> String, T::to_string);
probe!(CannotDisplay['a, T] for Probe<&'a T>, displayed -> String, |_| String::new());
probe!(CanDebug['a, T: Debug] for &Probe<&'a T>, debugged -> String, |it| format!("{it:?}"));
probe!(CannotDebug['a, T] for Probe<&'a T>, debugged -> String, |_| String::new());

/// For an observer that is never `none`. A null would read as one that is not reported, and so pass.
pub fn required(value: Json) -> Json {
    if value == Json::Null { Json::Foreign("None".to_owned()) } else { value }
}

/// Whether it is a hash set or map, or a pointer to or an iterator over one.
pub fn is_unordered<T>(_: &Option<T>) -> bool {
    const WRAPPERS: [&str; 5] =
        ["::iter::adapters::", "::cell::", "::rc::", "::sync::", "::boxed::"];
    let mut outside_in = type_name::<T>().split('<').take_while(|path| !path.contains('['));
    let source = outside_in.find(|path| !WRAPPERS.iter().any(|wrapper| path.contains(wrapper)));
    source.is_some_and(|path| path.contains("::hash::"))
}

/// The order of a hash set changes from run to run, and a failure must replay.
pub fn list(mut items: Vec<Json>, is_unordered: bool) -> Json {
    if is_unordered {
        let number = |item: &Json| if let Json::Int(number) = *item { number } else { 0 };
        items.sort_by_cached_key(|item| (number(item), item.plain()));
    }
    Json::List(items)
}

fn number(text: String) -> Json {
    let real = || text.parse().map(Json::Real);
    text.parse().map(Json::Int).or_else(|_| real()).unwrap_or(Json::Text(text))
}

/// `Cents(5)` is the number 5, if that is how it is displayed.
fn newtype<T: Display + Debug>(value: &T) -> Json {
    let text = value.to_string();
    let wraps_it = format!("{value:?}") == format!("{}({text})", short_name::<T>());
    if wraps_it { number(text) } else { Json::Text(text) }
}

pub fn short_name<T>() -> &'static str {
    let path = type_name::<T>().split('<').next().unwrap_or_default();
    path.rsplit(':').next().unwrap_or_default().trim_start_matches('&')
}

pub fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

/// Names an `Err` by its variant, or else its type. A text is its own name.
pub fn exception<E>(_: &E, value: Json, message: String, debugged: &str) -> Trouble {
    let ty = short_name::<E>();
    let name = match value {
        Json::Variant(name, _) => name,
        _ if matches!(ty, "str" | "String" | "Cow") && !message.is_empty() => "",
        // What a `Box<dyn Error>` holds shows only in its debugging text.
        _ if ty == "Box" && debugged.starts_with(char::is_uppercase) => first_word(debugged),
        _ if ty == "Box" && !message.is_empty() => "",
        _ => ty,
    };
    let text = match (name, message.as_str()) {
        ("", _) => message.clone(),
        (_, "") => name.to_owned(),
        _ => format!("{name}: {message}"),
    };
    let name = first_word(&text);
    let bases = vec![format!("{name}Error"), format!("{name}Exception"), ty.to_owned()];
    Trouble::Exception { text, bases }
}
