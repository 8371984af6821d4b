//! A class that is named as a program would import it.

use std::path::Path;

use sneakpath_connect::driver::{Claim, Library};

use crate::target::is_identifier;

/// Packages are named after a domain, backwards.
const DOMAINS: [&str; 6] = ["com", "org", "net", "io", "edu", "dev"];

/// Reads `java.util.ArrayDeque`, or `java.time.Clock:systemUTC` for a static method.
pub(super) fn named(text: &str, folder: &Path) -> Option<Library> {
    let (path, name) = text.split_once(':').map_or((text, None), |(path, it)| (path, Some(it)));
    let parts = Vec::from_iter(path.split('.'));
    let is_class = |part: &&str| part.starts_with(char::is_uppercase);
    let (package, classes) = parts.split_at(parts.iter().position(is_class)?);
    let first = package.first()?;
    if !classes.iter().all(is_class) || !parts.iter().copied().chain(name).all(is_identifier) {
        return None;
    }
    let is_spelt_so =
        ["java", "javax"].contains(first) || (package.len() > 1 && DOMAINS.contains(first));
    let claim = if is_spelt_so {
        Claim::Certain
    } else if crate::java::JAVA.layout.project_markers.iter().any(|it| folder.join(it).exists()) {
        Claim::Likely
    } else {
        Claim::Possible
    };
    Some(Library { path: path.to_owned(), name: name.map(str::to_owned), claim })
}
