//! How the projects of a language are laid out on disk.

use std::path::Path;

use sneakpath_mutate::ForeignFolders;

use crate::LANGUAGES;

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
    /// Folders of caches.
    pub caches: &'static [&'static str],
    /// Whether a file or folder of this name holds tests, by a convention of this language alone.
    pub is_test: fn(name: &str) -> bool,
    /// The folder above a project that it cannot be built without, if there is one.
    pub workspace_of: fn(project: &Path) -> Option<&Path>,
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
        caches: &[],
        is_test: |_| false,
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
    }
    foreign
}
