//! How the projects of a language are laid out on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use sneakpath_mutate::{ForeignFolders, Pointers, SourceFile};

use crate::{LANGUAGES, Language};

/// The names that a language's tools give to files and folders.
pub struct Layout {
    /// Files that a build tool starts from, and so mark a project's root.
    pub project_markers: &'static [&'static str],
    /// A file that stands for all the code of its folder, as a target or as tests.
    pub manifest: Option<&'static str>,
    /// A file that makes its folder a package, which is imported from the folder above.
    pub package_marker: Option<&'static str>,
    /// Source files that only build or describe the project.
    pub build_scripts: &'static [&'static str],
    /// Parts of the names of source files that a tool made, or that only configure one.
    pub made_name_parts: &'static [&'static str],
    /// Folders of others' code that a project may edit. They are copied, but not searched for sources.
    pub vendored: &'static [&'static str],
    /// Folders of installed libraries.
    pub installed: &'static [&'static str],
    /// Whether a program also finds those in the folders above its project.
    pub inherits_installed: bool,
    /// Files that mark a folder of any name as one of installed libraries.
    pub installed_markers: &'static [&'static str],
    /// In a folder of installed libraries, globs of the entries that may lead back to the project.
    pub pointers: &'static [&'static str],
    /// In such a folder, the folders that tools write to.
    pub library_caches: &'static [&'static str],
    /// Folders of caches.
    pub caches: &'static [&'static str],
    /// Those of `caches` that hold only compiled sources.
    pub compiled: &'static [&'static str],
    /// Where its tools keep what they download and compile for all of a user's projects.
    pub tool_caches: &'static [ToolCache],
    /// Whether a file or folder of this name holds tests, by a convention of this language alone.
    pub is_test: fn(name: &str) -> bool,
    /// Whether a source file of this language, found below `top`, is no product code although its
    /// name does not say so: a fuzzer, say, or a bundled library.
    pub is_extra: fn(file: &Path, top: &Path) -> bool,
    /// The folder above a project that it cannot be built without, if there is one.
    pub workspace_of: fn(project: &Path) -> Option<&Path>,
}

/// A folder that tools must be able to write to, also when they run a mutant.
pub struct ToolCache {
    /// The variable that names the tool's home, if it is set.
    pub variable: &'static str,
    /// Else that is here, from the user's home.
    pub usually: &'static str,
    /// The cache, from the tool's home. Empty for all of it.
    pub inside: &'static str,
}

/// Where Sneakpath keeps the drivers that it has compiled.
const OWN_CACHE: ToolCache = ToolCache::in_users_cache("sneakpath");

impl ToolCache {
    /// By the convention of XDG. The rest of that folder holds what the user's own programs keep.
    pub(crate) const fn in_users_cache(inside: &'static str) -> Self {
        Self { variable: "XDG_CACHE_HOME", usually: ".cache", inside }
    }

    fn path(&self) -> Option<PathBuf> {
        let named = |name| env::var_os(name).map(PathBuf::from).filter(|it| it.is_absolute());
        let home = named(self.variable).or_else(|| Some(named("HOME")?.join(self.usually)))?;
        Some(home.join(self.inside))
    }
}

/// Those of all languages. The ones for these files are made, since a confined tool could not do that.
pub fn tool_caches(files: &[SourceFile]) -> Vec<PathBuf> {
    let used = files.iter().filter_map(|file| Language::of_source(&file.path));
    let needed = used.flat_map(|(language, _)| language.layout.tool_caches).chain([&OWN_CACHE]);
    for cache in BTreeSet::from_iter(needed.filter_map(ToolCache::path)) {
        // The tool will say so if it needs one that cannot be made.
        let _ = fs::create_dir_all(cache);
    }
    let all = Layout::all().flat_map(|layout| layout.tool_caches).chain([&OWN_CACHE]);
    all.filter_map(ToolCache::path).collect()
}

impl Layout {
    /// A language with no conventions, for rows to start from.
    pub(crate) const PLAIN: Self = Self {
        project_markers: &[],
        manifest: None,
        package_marker: None,
        build_scripts: &[],
        made_name_parts: &[],
        vendored: &[],
        installed: &[],
        inherits_installed: false,
        installed_markers: &[],
        pointers: &[],
        library_caches: &[],
        caches: &[],
        compiled: &[],
        tool_caches: &[],
        is_test: |_| false,
        is_extra: |_, _| false,
        workspace_of: |_| None,
    };

    pub fn all() -> impl Iterator<Item = &'static Self> {
        LANGUAGES.iter().map(|language| &language.layout)
    }

    pub fn is_manifest(&self, file: &Path) -> bool {
        self.manifest.is_some_and(|name| file.ends_with(name))
    }

    /// The name of a manifest, of any language, that the folder has.
    pub fn manifest_in(folder: &Path) -> Option<&'static str> {
        Self::all().filter_map(|layout| layout.manifest).find(|name| folder.join(name).is_file())
    }

    /// Whether the folder is a package of any language.
    pub fn is_package(folder: &Path) -> bool {
        Self::all().filter_map(|it| it.package_marker).any(|name| folder.join(name).exists())
    }
}

/// Those of all languages, since a project may mix them.
pub fn foreign_folders() -> ForeignFolders {
    let mut foreign = ForeignFolders::default();
    for layout in Layout::all() {
        foreign.installed.extend(layout.installed);
        foreign.inherited.extend(layout.installed.iter().filter(|_| layout.inherits_installed));
        foreign.markers.extend(layout.installed_markers);
        foreign.made.extend(layout.caches);
        foreign.compiled.extend(layout.compiled);
        foreign.library_caches.extend(layout.library_caches);
    }
    foreign.pointers =
        Pointers::new(&Vec::from_iter(Layout::all().flat_map(|it| it.pointers).copied()));
    foreign
}
