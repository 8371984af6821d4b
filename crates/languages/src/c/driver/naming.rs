//! What the name of an enumerator means in a model.

use sneakpath_connect::driver::{Interface, letters};

/// Whether it says that a call succeeded.
pub(crate) fn is_success(enumerator: &str) -> bool {
    matches!(&*last_word(enumerator), "ok" | "success") && !letters(enumerator).ends_with("notok")
}

/// Whether it says only that, since the model has no such output.
pub(crate) fn is_mere_success(enumerator: &str, interface: &Interface) -> bool {
    is_success(enumerator) && ending(enumerator, &interface.outputs).is_none()
}

/// The exception of the model that it is named after, unless it is an output too.
pub(crate) fn exception<'a>(enumerator: &str, interface: &'a Interface) -> Option<&'a String> {
    let is_meant = |name: &&String| {
        let bare = name.trim_end_matches("Error").trim_end_matches("Exception");
        ending(enumerator, &[(*name).clone(), bare.to_owned()]).is_some()
    };
    let longest = interface.exceptions.iter().filter(is_meant).max_by_key(|name| name.len());
    longest.filter(|_| ending(enumerator, &interface.outputs).is_none())
}

pub(crate) fn last_word(enumerator: &str) -> String {
    letters(enumerator.rsplit('_').next().unwrap_or(enumerator))
}

/// Where each word starts.
fn cuts(enumerator: &str) -> impl Iterator<Item = usize> {
    [0].into_iter().chain(enumerator.match_indices('_').map(|(at, _)| at + 1))
}

/// The longest of the names that the enumerator ends with.
pub(crate) fn ending<'a>(enumerator: &str, names: &'a [String]) -> Option<&'a String> {
    cuts(enumerator)
        .find_map(|at| names.iter().find(|name| letters(name) == letters(&enumerator[at..])))
}

/// `LIGHT_DARK_RED` is the longest known name that it ends with. Failing that, it is `dark_red`,
/// if all enumerators start with `LIGHT_`.
pub(crate) fn model_name(enumerator: &str, all: &[String], known: &[String]) -> String {
    ending(enumerator, known).cloned().unwrap_or_else(|| {
        let is_shared = |&at: &usize| all.iter().all(|other| other.starts_with(&enumerator[..at]));
        enumerator[cuts(enumerator).take_while(is_shared).last().unwrap_or(0)..].to_lowercase()
    })
}
