//! The crate that the harness depends on, and the targets that name one of a project's dependencies.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;
use sneakpath_connect::driver::{Claim, Library};

use super::Options;
use crate::rust::MANIFEST;

/// As `cargo metadata` lists it.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Dependency {
    name: String,
    rename: Option<String>,
    req: String,
    source: Option<String>,
    registry: Option<String>,
    path: Option<PathBuf>,
    features: Vec<String>,
    uses_default_features: bool,
}

impl Dependency {
    pub fn at(name: &str, folder: PathBuf) -> Self {
        Self {
            name: name.to_owned(),
            path: Some(folder),
            uses_default_features: true,
            ..Self::default()
        }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.rename.iter().chain([&self.name]).any(|own| same_crate(own, name))
    }

    /// For a manifest. TOML reads the texts and lists of JSON.
    pub fn line(&self, options: &Options) -> String {
        let git = self.source.as_deref().and_then(|source| source.strip_prefix("git+"));
        let mut keys = match (&self.path, git) {
            (Some(path), _) => vec![("path", json!(path))],
            (None, Some(address)) => {
                let (url, query) = address.split_once('?').unwrap_or((address, ""));
                let revision =
                    query.split_once('=').map(|(key, it)| (key, json!(it.replace("%2F", "/"))));
                [("git", json!(url))].into_iter().chain(revision).collect()
            }
            (None, None) => vec![("version", json!(self.req))],
        };
        keys.extend(self.registry.as_ref().map(|index| ("registry-index", json!(index))));
        keys.push(("features", json!([&self.features[..], &options.features.0].concat())));
        let has_defaults = options.default_features.unwrap_or(self.uses_default_features);
        keys.push(("default-features", json!(has_defaults)));
        let keys = Vec::from_iter(keys.iter().map(|(key, value)| format!("{key} = {value}")));
        format!("{} = {{ {} }}", json!(self.name), keys.join(", "))
    }
}

fn same_crate(one: &str, other: &str) -> bool {
    one.replace('-', "_") == other.replace('-', "_")
}

pub(crate) fn nearest_manifest(folder: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(Path::new(".").join(folder)).ok()?;
    folder.ancestors().map(|it| it.join(MANIFEST)).find(|it| it.is_file())
}

/// Reads `CRATE`, `CRATE:Type` or `CRATE::Type`.
pub(super) fn named(text: &str, folder: &Path) -> Option<Library> {
    let (path, name) = text.split_once(':').unwrap_or((text, ""));
    if path.is_empty() || !path.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)) {
        return None;
    }
    let manifest = nearest_manifest(folder).and_then(|file| fs::read_to_string(file).ok());
    let claim = match manifest {
        Some(manifest) if depends_on(&manifest, path) => Claim::Certain,
        _ if name.starts_with(':') => Claim::Certain,
        Some(_) => Claim::Possible,
        None => return None,
    };
    let name = Some(name.trim_start_matches(':').trim()).filter(|name| !name.is_empty());
    Some(Library { path: path.to_owned(), name: name.map(str::to_owned), claim })
}

/// Finds both `[dependencies.NAME]` and a key below `[dependencies]`.
fn depends_on(manifest: &str, name: &str) -> bool {
    let mut is_listing = false;
    manifest.lines().map(str::trim).any(|line| {
        let key = if line.starts_with('[') {
            is_listing = line.contains("dependencies]");
            line.split_once("dependencies.").map(|(_, rest)| rest)
        } else {
            is_listing.then_some(line)
        };
        key.and_then(|key| key.split([' ', '=', '.', ']']).next())
            .is_some_and(|key| same_crate(key, name))
    })
}
