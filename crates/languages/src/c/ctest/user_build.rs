//! The build folder that the user has configured, whose options a copy takes over.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::CACHE;

/// As in `out/build/debug/CMakeCache.txt`.
const DEEPEST_CACHE: usize = 4;

pub(super) struct UserBuild {
    /// Where it is seen from the copy.
    pub folder: PathBuf,
    entries: Vec<Entry>,
}

/// `NAME:KIND=VALUE`
struct Entry {
    name: String,
    kind: String,
    value: String,
}

impl Entry {
    fn read(line: &str) -> Option<Self> {
        let (key, value) = line.split_once('=').filter(|_| !line.starts_with(['#', '/']))?;
        let (name, kind) = key.rsplit_once(':')?;
        Some(Self { name: name.into(), kind: kind.into(), value: value.into() })
    }
}

impl UserBuild {
    /// In the project or beside it. Of several, it is the newest of those that have tests.
    pub fn of(project: &Path) -> Option<Self> {
        // A large build folder is a link in the copy.
        let inside = WalkDir::new(project)
            .follow_links(true)
            .max_depth(DEEPEST_CACHE - 1)
            .into_iter()
            .flatten();
        let beside = fs::read_dir(project.parent()?).into_iter().flatten().flatten();
        let folders = inside.map(|it| it.into_path()).chain(beside.map(|it| it.path()));
        let builds = folders.filter_map(Self::read).filter(|build| build.is_of(project));
        builds.max_by_key(|Self { folder, .. }| {
            let time = folder.join(CACHE).metadata().and_then(|about| about.modified()).ok();
            (folder.join("CTestTestfile.cmake").exists(), time, folder.clone())
        })
    }

    pub fn read(folder: PathBuf) -> Option<Self> {
        let text = fs::read_to_string(folder.join(CACHE)).ok()?;
        Some(Self { folder, entries: text.lines().filter_map(Entry::read).collect() })
    }

    /// A copy has its original's whole path at the end of its own.
    fn is_of(&self, project: &Path) -> bool {
        let home = self.value("CMAKE_HOME_DIRECTORY").and_then(|it| fs::canonicalize(it).ok());
        home.is_some_and(|home| project.ends_with(home.strip_prefix("/").unwrap_or(&home)))
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.entries.iter().find(|entry| entry.name == name).map(|entry| entry.value.as_str())
    }

    /// For `cmake`, to configure the copy of the `project` in the folder `build`.
    pub fn options(&self, project: &Path, build: &Path) -> Vec<String> {
        let moves = [("CMAKE_CACHEFILE_DIR", build), ("CMAKE_HOME_DIRECTORY", project)];
        let moves = moves.map(|(name, new)| Some((self.value(name)?, new.to_str()?)));
        let moves = Vec::from_iter(moves.into_iter().flatten());
        let chosen = self.entries.iter().filter(|it| !["INTERNAL", "STATIC"].contains(&&*it.kind));
        let option = |it: &Entry| format!("-D{}:{}={}", it.name, it.kind, moved(&it.value, &moves));
        let generator = self.value("CMAKE_GENERATOR").map(|name| format!("-G{name}"));
        chosen.map(option).chain(generator).collect()
    }
}

/// With the new folder for each old one that the text names. The first move that fits is taken.
fn moved(text: &str, moves: &[(&str, &str)]) -> String {
    let Some((&(old, new), others)) = moves.split_first() else { return text.to_owned() };
    let ends_name = |rest: &str| rest.is_empty() || rest.starts_with(['/', ';', ' ', '"', '=']);
    match text
        .match_indices(old)
        .find(|(at, _)| !old.is_empty() && ends_name(&text[at + old.len()..]))
    {
        Some((at, _)) => moved(&text[..at], others) + new + &moved(&text[at + old.len()..], moves),
        None => moved(text, others),
    }
}
