//! A `package.json`, and the workspace that it belongs to.

use std::fs;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use serde_json::Value;

pub(super) const MANIFEST: &str = "package.json";
const DEPENDENCIES: &[&str] = &["dependencies", "devDependencies", "peerDependencies"];
/// How far below a workspace's top a member may be.
const DEEPEST_MEMBER: usize = 5;

#[derive(Clone, Debug)]
pub(super) struct Package {
    pub folder: PathBuf,
    pub manifest: Value,
}

/// `Null` if the file is missing or is no JSON.
pub(super) fn json_in(file: &Path) -> Value {
    let text = fs::read_to_string(file).unwrap_or_default();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

/// A setting that is one text or a list of them.
pub(super) fn texts(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

impl Package {
    pub fn at(folder: &Path) -> Option<Self> {
        let file = folder.join(MANIFEST);
        file.is_file().then(|| Self { folder: folder.into(), manifest: json_in(&file) })
    }

    /// Those that hold a file or folder, from the nearest.
    pub fn around(path: &Path) -> impl Iterator<Item = Self> {
        path.ancestors().filter_map(Self::at)
    }

    pub fn name(&self) -> &str {
        self.manifest["name"].as_str().unwrap_or_default()
    }

    pub fn script(&self, name: &str) -> Option<&str> {
        self.manifest["scripts"][name].as_str()
    }

    /// Each name with its text.
    pub fn scripts(&self) -> impl Iterator<Item = (&str, &str)> {
        let scripts = self.manifest["scripts"].as_object().into_iter().flatten();
        scripts.filter_map(|(name, text)| Some((name.as_str(), text.as_str()?)))
    }

    pub fn depends_on(&self, name: &str) -> bool {
        DEPENDENCIES.iter().any(|kind| self.manifest[kind].get(name).is_some())
    }

    /// The packages of its workspace, each after those that it depends on.
    pub fn members(&self) -> Vec<Self> {
        let Some(is_member) = membership(&self.folder) else { return Vec::new() };
        let is_own = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.file_type().is_dir() && name != "node_modules" && !name.starts_with('.')
        };
        let folders = walkdir::WalkDir::new(&self.folder).min_depth(1).max_depth(DEEPEST_MEMBER);
        let folders = folders.sort_by_file_name().into_iter().filter_entry(is_own).flatten();
        let folders = folders.filter(|folder| is_member(folder.path()));
        let mut left = Vec::from_iter(folders.filter_map(|folder| Self::at(folder.path())));
        let mut ordered = Vec::new();
        while !left.is_empty() {
            let is_ready = |one: &Self| !left.iter().any(|other| one.depends_on(other.name()));
            ordered.push(left.remove(left.iter().position(is_ready).unwrap_or(0)));
        }
        ordered
    }
}

/// The top of the workspace that has this package as a member.
pub(super) fn workspace_of(project: &Path) -> Option<&Path> {
    project
        .ancestors()
        .skip(1)
        .find(|top| membership(top).is_some_and(|is_member| project.ancestors().any(is_member)))
}

/// Tells the members of a workspace of npm, Yarn, pnpm or Lerna, if this is the top of one.
fn membership(top: &Path) -> Option<impl Fn(&Path) -> bool> {
    let listed = &json_in(&top.join(MANIFEST))["workspaces"];
    let mut patterns = texts(listed.get("packages").unwrap_or(listed));
    patterns.extend(texts(&json_in(&top.join("lerna.json"))["packages"]));
    patterns.extend(pnpm_patterns(top));
    let set = |are_excluded: bool| {
        let own = patterns.iter().filter(|pattern| pattern.starts_with('!') == are_excluded);
        let own = own.map(|it| it.trim_start_matches('!').trim_start_matches("./"));
        let glob =
            |it: &str| GlobBuilder::new(it.trim_end_matches('/')).literal_separator(true).build();
        GlobSet::new(own.filter_map(|pattern| glob(pattern).ok())).ok()
    };
    let (included, excluded) = (set(false).filter(|it| !it.is_empty())?, set(true)?);
    Some(move |folder: &Path| {
        let inner = folder.strip_prefix(top).ok().filter(|it| !it.as_os_str().is_empty());
        inner.is_some_and(|inner| included.is_match(inner) && !excluded.is_match(inner))
    })
}

/// The list under `packages`, in either of YAML's styles.
fn pnpm_patterns(top: &Path) -> Vec<String> {
    let text = fs::read_to_string(top.join("pnpm-workspace.yaml")).unwrap_or_default();
    let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    let mut lines = lines.skip_while(|line| !line.starts_with("packages:"));
    let first = lines.next().and_then(|line| line.strip_prefix("packages:"));
    let rest = lines.take_while(|line| !line.starts_with(char::is_alphabetic));
    let items = first.into_iter().flat_map(|line| line.split(',')).chain(rest);
    let items = items.map(|item| item.trim().trim_start_matches("- "));
    let items = items.map(|item| item.trim_matches([' ', '[', ']', ',', '"', '\'']));
    items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}
