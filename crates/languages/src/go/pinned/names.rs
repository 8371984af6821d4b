//! Which package the tests are in, and what they call other packages and their variables.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_emit::Result;
use sneakpath_emit::pinned::Setting;
use sneakpath_mutate::syntax::Source;

use super::notes::{Handle, Notes, Package};
use super::refusal;
use crate::go::dialect::GRAMMAR;
use crate::go::driver::LONE_MODULE;
use crate::go::driver::declarations::is_exported;
use crate::go::driver::glue::{qualifiers_in, quoted};
use crate::go::export::package::package_beside;
use crate::go::modules::is_test_file;
use crate::go::{SPELLING, package_name};

/// The packages that checks use, which keep their names.
const USUAL_IMPORTS: &str = "context errors fmt io math os reflect runtime testing time";
/// What tests use beside those and the keywords.
const TAKEN: &str = "any bool byte err error float32 float64 got i int int8 int16 int32 int64 len new ok \
    panic recover rune string t uint uint16 uint32 uint64 uintptr want";

pub(super) struct Names {
    /// That of the file.
    pub package: String,
    /// Of the Go that the tests may use.
    pub minor_version: u32,
    /// Those of the other files in the folder.
    pub other_tests: HashSet<String>,
    /// The name of each package, by its path. That of the tests' own is empty.
    qualifiers: BTreeMap<String, String>,
    packages: Vec<Package>,
    /// The import path of the file's folder, as far as it is known.
    place: String,
}

impl Names {
    pub fn new(setting: &Setting<'_>, notes: &mut Notes) -> Result<Self> {
        let packages = std::mem::take(&mut notes.packages);
        let folder = setting.file.with_file_name("");
        let folder_of = |it: &Package| Some(setting.root.join(it.folder.as_ref()?));
        let home = packages.iter().find(|it| folder_of(it).is_some_and(|it| it == folder));
        let wanted = Vec::from_iter(packages.iter().filter(|it| it.is_wanted));
        let siblings = Vec::from_iter(tests_beside(setting.file).flat_map(fs::read_to_string));
        let is_inside = home.filter(|home| {
            let clause = format!("package {}_test", home.name);
            let is_outside = |text: &String| text.lines().any(|line| line.trim_end() == clause);
            // Another package under test may import this one.
            let is_alone = wanted.iter().all(|it| it.path == home.path);
            home.is_closed()
                || is_alone && (siblings.is_empty() || !siblings.iter().all(is_outside))
        });
        if let Some(closed) = wanted.iter().find(|it| it.is_closed() && is_inside.is_none()) {
            return Err(refusal(format!(
                "no other package can import `{}`: write its tests to the folder that it is in",
                closed.name
            )));
        }
        let outer = home.map(|it| it.name.clone()).or_else(|| package_beside(setting.file));
        let outer = outer.unwrap_or_else(|| {
            package_name(&folder.file_name().unwrap_or_default().to_string_lossy())
        });
        let tests = siblings
            .iter()
            .flat_map(|text| text.lines())
            .filter_map(|line| line.strip_prefix("func "));
        let place = packages.iter().find_map(|it| {
            let inside = it.folder.as_ref()?.to_str()?;
            let way = folder.strip_prefix(setting.root).ok()?;
            Some(format!(
                "{}/{}/",
                it.path.strip_suffix(inside)?.trim_end_matches('/'),
                way.display()
            ))
        });
        let mut qualifiers =
            BTreeMap::from_iter(USUAL_IMPORTS.split(' ').map(|it| (it.to_owned(), it.to_owned())));
        if let Some(home) = is_inside {
            qualifiers.insert(home.path.clone(), String::new());
            qualifiers.extend((home.name == "main").then(|| (home.name.clone(), String::new())));
        }
        let mut names = Self {
            package: is_inside.map_or_else(|| format!("{outer}_test"), |it| it.name.clone()),
            // What a `go.mod` means that names none.
            minor_version: wanted
                .iter()
                .map(|it| it.minor_version.unwrap_or(16))
                .min()
                .unwrap_or(16),
            other_tests: tests.filter_map(|it| Some(it.split_once('(')?.0.to_owned())).collect(),
            place: place.unwrap_or_default(),
            qualifiers,
            packages,
        };
        // All are named before any variable is, so that none is hidden.
        let codes =
            Vec::from_iter(setting.catalogue.callables.iter().map(|it| Handle::of(it).code));
        for code in codes.iter().chain(notes.types.keys()) {
            for path in code.split('`').skip(1).step_by(2) {
                names.qualifier(path);
            }
        }
        Ok(names)
    }

    fn name_of<'a>(&'a self, path: &'a str) -> &'a str {
        let listed = self.packages.iter().find(|it| it.path == path);
        listed.map_or_else(|| path.rsplit('/').next().unwrap_or(path), |it| it.name.as_str())
    }

    fn is_taken(&self, name: &str) -> bool {
        SPELLING.is_keyword(name)
            || TAKEN.split_whitespace().any(|it| it == name)
            || self.qualifiers.values().any(|it| it == name)
    }

    fn qualifier(&mut self, path: &str) -> String {
        if !self.qualifiers.contains_key(path) {
            let mut name = self.name_of(path).to_owned();
            while self.is_taken(&name) {
                name += "pkg";
            }
            self.qualifiers.insert(path.to_owned(), name);
        }
        self.qualifiers[path].clone()
    }

    /// Spells the packages in code of the caller's, which holds no text of the user's.
    pub fn code(&mut self, noted: &str) -> Result<String> {
        let noted = if self.minor_version >= 18 {
            noted.replace("interface{}", "any")
        } else {
            noted.to_owned()
        };
        let parts = Vec::from_iter(noted.split('`'));
        let mut code = parts[0].to_owned();
        for pair in parts[1..].chunks_exact(2) {
            let (path, rest, qualifier) = (pair[0], pair[1], self.qualifier(pair[0]));
            let whole = format!("/{path}/");
            let keeper = whole.rsplit_once("/internal/").map(|(keeper, _)| format!("{keeper}/"));
            let is_hidden =
                keeper.is_some_and(|it| it == "/" || !format!("/{}", self.place).starts_with(&it));
            if path == "?" || !is_exported(rest) || is_hidden && !qualifier.is_empty() {
                return Err(refusal(format!("a test there cannot name `{rest}` of {path}")));
            }
            code.extend([qualifier.as_str(), if qualifier.is_empty() { "" } else { "." }, rest]);
        }
        Ok(code)
    }

    /// Other code stays as it is. No variable is given a name that ends in a lone 1.
    pub fn variable(&self, code: &str) -> String {
        format!("{code}{}", if self.is_taken(code) { "1" } else { "" })
    }

    /// The declaration that these tests need, with Go's own packages first.
    pub fn imports(&self, tests: &str) -> Result<String> {
        let source = Source::parse(&GRAMMAR, format!("package p\n{tests}"))
            .map_err(|why| refusal(why.to_string()))?;
        let used =
            BTreeSet::from_iter(source.root().children().into_iter().flat_map(qualifiers_in));
        let imports = self.qualifiers.iter().filter(|(_, name)| used.contains(name.as_str()));
        let is_standard = |path: &str| {
            let is_own = self.packages.iter().any(|it| it.path == path && it.folder.is_some());
            !is_own && !path.split('/').next().unwrap_or_default().contains('.')
        };
        let mut groups = [String::new(), String::new()];
        for (path, name) in imports {
            let alias = if name == self.name_of(path) { String::new() } else { format!("{name} ") };
            groups[usize::from(!is_standard(path))] += &format!("\t{alias}{}\n", quoted(path));
        }
        let lines = groups.join("\n");
        Ok(match lines.trim() {
            only if !only.contains('\n') => format!("import {only}\n"),
            all => format!("import (\n\t{all}\n)\n"),
        })
    }
}

impl Package {
    /// Whether nothing can import it.
    fn is_closed(&self) -> bool {
        self.name == "main" || self.path == LONE_MODULE
    }
}

fn tests_beside(file: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(file.with_file_name("")).into_iter().flatten().flatten();
    entries.map(|it| it.path()).filter(move |it| is_test_file(it) && it != file)
}
