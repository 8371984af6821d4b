//! Where a Java file's package, its neighbours and its libraries are.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_process::BuildError;

use super::Options;

/// Past this many files and folders, a build is not cached.
const MAX_ENTRIES: usize = 50_000;

#[derive(Clone, Default)]
pub(crate) struct Sources {
    /// Empty for the default package.
    pub package: String,
    /// What `javac` is given. It finds the rest below `roots`.
    pub files: Vec<PathBuf>,
    pub roots: Vec<PathBuf>,
    pub class_path: Vec<PathBuf>,
}

impl Sources {
    pub fn around(file: &Path, folder: &Path, options: &Options) -> Result<Self, BuildError> {
        let cannot_read = BuildError::file("read", file);
        let home = file.parent().unwrap_or(folder).canonicalize().map_err(cannot_read)?;
        let file = home.join(file.file_name().unwrap_or_default());
        let package = package_of(&fs::read(&file).map_err(cannot_read)?);
        let root = root_of(&home, &package);
        let mut files = vec![file.clone()];
        if root.is_none() {
            // The folders do not follow the package, so `javac` would not find the neighbours.
            files.extend(listed(&home, "java").into_iter().filter(|other| {
                *other != file && fs::read(other).is_ok_and(|text| package_of(&text) == package)
            }));
        }
        let root = root.unwrap_or(&home);
        let mut sources = Self { package, files, roots: vec![root.into()], class_path: Vec::new() };
        sources.add_configured(folder, options)?;
        sources.add_standard_layout(root);
        Ok(sources)
    }

    /// For a class by its full name. There is a file to compile only if it is the project's own.
    pub fn of_library(class: &str, folder: &Path, options: &Options) -> Result<Self, BuildError> {
        let root = folder.join("src/main/java");
        let roots = Vec::from_iter(root.is_dir().then(|| root.clone()));
        let mut sources =
            Self { package: String::new(), files: Vec::new(), roots, class_path: Vec::new() };
        sources.add_configured(folder, options)?;
        sources.add_standard_layout(&root);
        let file = PathBuf::from_iter(class.split('.')).with_extension("java");
        let mut files = sources.roots.iter().map(|root| root.join(&file));
        sources.files.extend(files.find(|file| file.is_file()));
        Ok(sources)
    }

    pub(super) fn add_configured(
        &mut self,
        folder: &Path,
        options: &Options,
    ) -> Result<(), BuildError> {
        for entry in &options.source_path.0 {
            self.roots.push(existing(folder, entry, "source_path")?);
        }
        for entry in options.class_path.0.iter().flat_map(|entries| entries.split(':')) {
            match entry.strip_suffix("*.jar").or_else(|| entry.strip_suffix('*')) {
                Some(jars) => {
                    self.class_path.extend(listed(&existing(folder, jars, "class_path")?, "jar"));
                }
                None => self.class_path.push(existing(folder, entry, "class_path")?),
            }
        }
        Ok(())
    }

    /// Has `javac` compile one more file, and find what is beside it.
    pub fn add(&mut self, file: &Path) -> Result<(), BuildError> {
        let package = package_of(&fs::read(file).map_err(BuildError::file("read", file))?);
        let home = file.parent().unwrap_or(file);
        let root = root_of(home, &package).unwrap_or(home);
        if !self.roots.iter().any(|known| known == root) {
            self.roots.push(root.into());
        }
        if !self.files.iter().any(|known| known == file) {
            self.files.push(file.into());
        }
        Ok(())
    }

    /// Both, with the package of the first.
    pub fn joined(mut self, other: Self) -> Self {
        let lists = [&mut self.files, &mut self.roots, &mut self.class_path];
        for (own, mut more) in lists.into_iter().zip([other.files, other.roots, other.class_path]) {
            more.retain(|it| !own.contains(it));
            own.extend(more);
        }
        self
    }

    pub fn has_jars(&self) -> bool {
        self.class_path.iter().any(|entry| entry.is_file())
    }

    /// The driver loads classes in folders itself, so that it can load them afresh.
    pub fn folders_and_jars(&self, classes: PathBuf) -> (Vec<PathBuf>, Vec<PathBuf>) {
        [classes].into_iter().chain(self.class_path.iter().cloned()).partition(|it| it.is_dir())
    }

    /// Maven and Gradle keep sources in `src/main/java` and `src/test/java`.
    fn add_standard_layout(&mut self, root: &Path) {
        let src = root.ancestors().nth(2).filter(|src| src.ends_with("src"));
        let Some(src) = src.filter(|_| root.ends_with("java")) else { return };
        let main = src.join("main/java");
        self.roots.extend((main != root && main.is_dir()).then_some(main));
        let resources = [root.with_file_name("resources"), src.join("main/resources")];
        self.class_path.extend(resources.into_iter().filter(|folder| folder.is_dir()));
        self.class_path.extend(listed(&src.with_file_name("target").join("dependency"), "jar"));
    }

    /// Covers all that `javac` may read. There is none if that is too much to look through.
    pub fn fingerprint(&self) -> Option<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{:?}", (&self.files, &self.roots, &self.class_path)).as_bytes());
        let mut pending: Vec<_> =
            self.files.iter().chain(&self.roots).chain(&self.class_path).cloned().collect();
        for _ in 0..MAX_ENTRIES {
            let Some(path) = pending.pop() else { return Some(hasher.finalize()) };
            if path.is_dir() {
                pending.extend(entries(&path).into_iter().filter(|entry| could_be_java(entry)));
            } else if has_extension(&path, "java") {
                let text = blake3::hash(&fs::read(&path).unwrap_or_default());
                hasher.update(path.as_os_str().as_encoded_bytes()).update(text.as_bytes());
            } else {
                hasher.update(stamp(&path).as_bytes());
            }
        }
        None
    }
}

/// The source root of a package's folder, unless the folders do not follow the package.
pub(crate) fn root_of<'a>(home: &'a Path, package: &str) -> Option<&'a Path> {
    let nesting: PathBuf = package.split_terminator('.').collect();
    home.ancestors().find(|root| root.join(&nesting) == home)
}

/// Changes with the file, and is cheaper than reading it.
pub(super) fn stamp(file: &Path) -> String {
    let facts = file.metadata().ok().map(|facts| (facts.len(), facts.modified().ok()));
    format!("{} {facts:?}", file.display())
}

fn existing(folder: &Path, entry: &str, key: &str) -> Result<PathBuf, BuildError> {
    let path = folder.join(entry);
    path.canonicalize().map_err(|_| {
        BuildError::Settings(format!("`{key}` names {}, which is not there", path.display()))
    })
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn listed(folder: &Path, extension: &str) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| has_extension(path, extension)).collect()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Whether it is a source, a class, or a folder whose name a package could have.
fn could_be_java(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    has_extension(path, "java")
        || has_extension(path, "class")
        || (!name.contains(['.', '-', ' ']) && path.is_dir())
}

/// Only comments can come before the `package` line of a class's file.
pub(crate) fn package_of(source: &[u8]) -> String {
    let source = String::from_utf8_lossy(source);
    let mut rest = source.trim_start_matches('\u{feff}');
    let mut words = String::new();
    while let Some(letter) = rest.chars().next().filter(|letter| !matches!(letter, ';' | '{')) {
        let after = |end: &[&str]| {
            let ends = end.iter().filter_map(|end| Some(rest[2..].find(end)? + 2 + end.len()));
            ends.min().unwrap_or(rest.len())
        };
        let (length, letter) = match rest.get(..2) {
            Some("//") => (after(&["\n", "\r"]), ' '),
            Some("/*") => (after(&["*/"]), ' '),
            _ => (letter.len_utf8(), letter),
        };
        words.push(letter);
        rest = &rest[length..];
    }
    let mut words = words.split_whitespace();
    if words.next() == Some("package") { words.collect() } else { String::new() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_package_line_is_found_behind_comments_and_only_there() {
        for (source, package) in [
            ("package a.b;", "a.b"),
            ("\u{feff}/* package x; */\r\n// package y;\rpackage/**/é . b\n;", "é.b"),
            ("import packages.A; class B {}", ""),
            ("class A { String text = \"package a;\"; }", ""),
            ("/* package a;", ""),
            ("", ""),
        ] {
            assert_eq!(super::package_of(source.as_bytes()), package, "{source}");
        }
    }
}
