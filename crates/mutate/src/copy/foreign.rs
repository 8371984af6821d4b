//! The folders of a project that hold nothing that its authors wrote.

use std::path::Path;

/// Histories, and Sneakpath's own results.
const ALWAYS_MADE: &[&str] = &[".git", ".hg", ".sneakpath"];
/// By a common convention, this file marks a cache.
const CACHE_TAG: &str = "CACHEDIR.TAG";

/// Why a folder is not the project's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    /// Libraries, which are large and only read.
    Installed,
    /// Histories, caches and build products, which would be stale in a copy.
    Made,
}

/// How the tools of all languages name such folders.
#[derive(Clone, Debug, Default)]
pub struct ForeignFolders {
    pub installed: Vec<&'static str>,
    /// Those of `installed` that a program also finds in the folders above its project.
    pub inherited: Vec<&'static str>,
    /// Files that mark a folder of any name as installed.
    pub markers: Vec<&'static str>,
    pub made: Vec<&'static str>,
}

impl ForeignFolders {
    /// `None` for what is the project's own.
    pub fn kind_of(&self, path: &Path) -> Option<Foreign> {
        let is_among = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
        let is_folder = path.symlink_metadata().is_ok_and(|about| about.is_dir());
        let has = |marker: &str| is_folder && path.join(marker).exists();
        if is_among(&self.installed) || self.markers.iter().any(|marker| has(marker)) {
            Some(Foreign::Installed)
        } else {
            (is_among(ALWAYS_MADE) || is_among(&self.made) || has(CACHE_TAG))
                .then_some(Foreign::Made)
        }
    }
}
