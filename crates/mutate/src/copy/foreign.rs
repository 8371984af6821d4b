//! The folders of a project that hold nothing that its authors wrote.

use std::path::Path;

use globset::{GlobBuilder, GlobSet};

const HISTORIES: &[&str] = &[".git", ".hg"];
const RESULTS: &str = ".sneakpath";
/// By a common convention, this file marks a cache.
const CACHE_TAG: &str = "CACHEDIR.TAG";

/// Why a folder is not the project's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    /// Libraries, which are large and only read.
    Installed,
    History,
    /// Caches and build products, which would be stale in a copy.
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
    /// Those of `made` that hold only compiled sources, and so no test's leavings.
    pub compiled: Vec<&'static str>,
    /// Folders in an installed one that tools write to.
    pub library_caches: Vec<&'static str>,
    pub pointers: Pointers,
}

/// The entries of an installed folder that may lead back to the project, as links or in their text.
#[derive(Clone, Debug, Default)]
pub struct Pointers {
    entries: GlobSet,
    folders: GlobSet,
}

impl Pointers {
    /// The globs start at the installed folder.
    pub fn new(globs: &[&'static str]) -> Self {
        let set = |globs: Vec<&str>| {
            let glob = |text| GlobBuilder::new(text).literal_separator(true).build();
            let globs: Result<Vec<_>, _> = globs.into_iter().map(glob).collect();
            globs.and_then(GlobSet::new).expect("the languages' globs are well formed")
        };
        let above =
            globs.iter().flat_map(|glob| glob.match_indices('/').map(|(at, _)| &glob[..at]));
        Self { folders: set(above.collect()), entries: set(globs.into()) }
    }
}

impl ForeignFolders {
    /// `None` for what is the project's own.
    pub fn kind_of(&self, path: &Path) -> Option<Foreign> {
        let is_folder = path.symlink_metadata().is_ok_and(|about| about.is_dir());
        let has = |marker: &str| is_folder && path.join(marker).exists();
        if is_among(path, &self.installed) || self.markers.iter().any(|marker| has(marker)) {
            Some(Foreign::Installed)
        } else if is_among(path, HISTORIES) {
            Some(Foreign::History)
        } else {
            (path.ends_with(RESULTS) || is_among(path, &self.made) || has(CACHE_TAG))
                .then_some(Foreign::Made)
        }
    }

    pub(super) fn is_inherited(&self, path: &Path) -> bool {
        is_among(path, &self.inherited)
    }

    /// This and the next two take a path from an installed folder.
    pub(super) fn is_library_cache(&self, inner: &Path) -> bool {
        is_among(inner, &self.library_caches) || is_among(inner, &self.compiled)
    }

    pub(super) fn may_hold_pointers(&self, inner: &Path) -> bool {
        inner.as_os_str().is_empty() || self.pointers.folders.is_match(inner)
    }

    pub(super) fn may_be_pointer(&self, inner: &Path) -> bool {
        self.pointers.entries.is_match(inner)
    }
}

pub(super) fn is_among(path: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| path.ends_with(name))
}
