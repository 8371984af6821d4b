//! What generated code reads a result with. Each applies the probes of `results` where the type is known.

/// One value, by the best means that its type offers.
#[macro_export]
macro_rules! single {
    ($value:expr) => {
        (&&&&&&Probe::of(&$value)).json()
    };
}

/// What is inside a `Result` and an `Option`, if the value has them. An `Err` is returned.
#[macro_export]
macro_rules! unwrapped {
    ($value:expr) => {
        match (&&Probe::of($value)).outcome() {
            Ok(value) => (&&&Probe::of(value)).optional(),
            Err(error) => {
                let message = (&&Probe::of(&error)).displayed();
                let debugged = (&&Probe::of(&error)).debugged();
                return Err(exception(&error, single!(error), message, &debugged));
            }
        }
    };
}

/// Nothing, or what `$conversion` makes of the value.
#[macro_export]
macro_rules! present {
    ($value:expr, |$inner:ident| $conversion:expr) => {
        match unwrapped!($value) {
            None => Json::Null,
            Some($inner) => $conversion,
        }
    };
}

/// A list of what `$conversion` makes of each item. What has no items stays one value.
#[macro_export]
macro_rules! each {
    ($value:expr, |$item:pat_param| $conversion:expr) => {{
        let mut whole = Some($value);
        let is_unordered = is_unordered(&whole);
        let json = match (&&&Probe::of(&mut whole)).plurality() {
            Plurality::One(value) => present!(value, |value| single!(value)),
            Plurality::Many(items) => {
                let mut all = Vec::new();
                for $item in items {
                    all.push($conversion);
                }
                list(all, is_unordered)
            }
        };
        json
    }};
}

/// A result with no inner structure: nothing, one value or a list.
#[macro_export]
macro_rules! result {
    ($value:expr) => {
        present!($value, |value| each!(value, |item| single!(item)))
    };
}

/// The token for a handle, of which a copy is kept.
#[macro_export]
macro_rules! kept {
    ($value:expr) => {{
        let lent = (&&Probe::of((&&Probe::of(&$value)).referent())).referent();
        let original = ToOwned::to_owned(lent);
        let plain = (&&Probe::of(&original)).plain();
        let is_same = (&&&&Probe::of(&original)).sameness();
        token(original, plain, is_same)
    }};
}
