//! Tells the import path of a package from other targets.

use std::fs;
use std::path::Path;

use sneakpath_connect::driver::{Claim, Library};

use crate::go::modules::MANIFEST;

/// How the paths of Go's own packages start, as far as they have types to test.
const STANDARD: &str = "archive bufio bytes compress container context crypto database encoding \
    expvar flag hash image index io log math mime net os regexp sort strings sync text time";

pub(super) fn is_standard(path: &str) -> bool {
    STANDARD.split_whitespace().any(|top| path.split('/').next() == Some(top))
}

/// Whether the folder holds a package.
pub(in crate::go) fn has_sources(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|ending| ending == "go"))
}

/// Reads `PATH` or `PATH:Type`. The path may also be the folder of a package.
pub(super) fn read(text: &str, folder: &Path) -> Option<Library> {
    let (path, name) = text.split_once(':').unwrap_or((text, ""));
    let is_spelt_well = path.chars().all(|it| it.is_ascii_alphanumeric() || "-._~/".contains(it))
        && path.starts_with(|first: char| first.is_ascii_alphanumeric())
        && !path.ends_with(".go");
    let claim = if !path.is_empty() && has_sources(&folder.join(path)) {
        Claim::Certain
    } else {
        claim_to(path, folder).filter(|_| is_spelt_well)?
    };
    let name = Some(name.trim()).filter(|name| !name.is_empty()).map(str::to_owned);
    Some(Library { path: path.to_owned(), name, claim })
}

fn claim_to(path: &str, folder: &Path) -> Option<Claim> {
    let folder = std::path::absolute(Path::new(".").join(folder)).ok()?;
    let manifest = folder.ancestors().find_map(|it| fs::read_to_string(it.join(MANIFEST)).ok());
    let holds = |module: &str| {
        module != "go"
            && path.strip_prefix(module).is_some_and(|it| it.is_empty() || it.starts_with('/'))
    };
    let has_host = path.split_once('/').is_some_and(|(host, _)| host.contains('.'));
    match manifest {
        Some(text) if is_standard(path) || text.split_whitespace().any(holds) => {
            Some(Claim::Certain)
        }
        _ if has_host || is_standard(path) && path.contains('/') => Some(Claim::Likely),
        _ => is_standard(path).then_some(Claim::Possible),
    }
}
