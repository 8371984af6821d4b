//! A class that is named by its package, as in `lru-cache:LRUCache` or `@scope/queue`.

use std::env;
use std::path::{Path, PathBuf};

use sneakpath_connect::driver::{Claim, Library};

use crate::javascript::package::Package;
use crate::target::is_identifier;

pub(super) fn library(text: &str, folder: &Path) -> Option<Library> {
    let (path, name) = text.split_once(':').map_or((text, None), |(path, it)| (path, Some(it)));
    let package = package_of(path)?;
    if !name.is_none_or(|name| name.split('.').all(is_identifier)) {
        return None;
    }
    let claim = match package {
        _ if is_in_project(package, folder) => Claim::Certain,
        scoped if scoped.starts_with('@') => Claim::Likely,
        _ => Claim::Possible,
    };
    Some(Library { path: path.to_owned(), name: name.map(str::to_owned), claim })
}

/// `@scope/name` of `@scope/name/part`, if that is how npm spells names.
pub(in crate::javascript) fn package_of(path: &str) -> Option<&str> {
    let segments = if path.starts_with('@') { 2 } else { 1 };
    let end = path.match_indices('/').nth(segments - 1).map_or(path.len(), |(at, _)| at);
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "-._~".contains(it))
    };
    let package = &path[..end];
    package.strip_prefix('@').unwrap_or(package).split('/').all(is_name).then_some(package)
}

/// Whether it is installed, or listed for a `build` to install.
fn is_in_project(package: &str, folder: &Path) -> bool {
    let folder = std::path::absolute(Path::new(".").join(folder)).unwrap_or_default();
    installed(package, &folder).is_some()
        || Package::around(&folder).any(|own| own.depends_on(package))
}

/// Where a module in this absolute folder finds the package.
pub(in crate::javascript) fn installed(package: &str, folder: &Path) -> Option<PathBuf> {
    let further = env::var_os("NODE_PATH").unwrap_or_default();
    let around = folder.ancestors().map(|above| above.join("node_modules"));
    let places = around.chain(env::split_paths(&further).filter(|it| it.is_absolute()));
    places.map(|place| place.join(package)).find(|it| it.is_dir())
}
