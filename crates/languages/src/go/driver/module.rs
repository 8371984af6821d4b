//! The `go` command, in a module to which files are added without writing there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;
use sneakpath_connect::{Code, Settings};
use sneakpath_mutate::syntax::Source;
use sneakpath_process::{BuildCache, BuildError, Invocation};

use super::declarations::Declarations;
use super::library;
use crate::go::dialect::GRAMMAR;
use crate::go::modules::{MANIFEST, module_path};
use crate::go::{Options, runtime};
use crate::launch::write_files;

/// The module of a file that is in none.
pub(in crate::go) const LONE_MODULE: &str = "sneakpath.invalid/subject";
const LISTED_FIELDS: &str = "-json=ImportPath,Dir,Name,GoFiles,CgoFiles,Imports,Standard,Module";

/// What `go list` says of one.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(in crate::go) struct Package {
    pub import_path: String,
    pub dir: PathBuf,
    pub name: String,
    pub imports: Vec<String>,
    go_files: Vec<String>,
    cgo_files: Vec<String>,
    standard: bool,
    module: ListedModule,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct ListedModule {
    main: bool,
    go_version: String,
}

impl Package {
    /// Whether it is in the user's module or workspace.
    pub fn is_own(&self) -> bool {
        self.module.main
    }

    /// Those that are compiled.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.go_files.iter().chain(&self.cgo_files).map(|name| self.dir.join(name))
    }

    /// The Go that its module asks for: 22 for 1.22.3.
    pub fn minor_version(&self) -> Option<u32> {
        minor_of(&self.module.go_version)
    }

    /// Whether it is someone else's, outside Go's own, and any package may import it.
    pub fn is_public_library(&self) -> bool {
        let is_internal = self.import_path.split('/').any(|part| part == "internal");
        !(self.is_own() || self.standard || is_internal || self.import_path == runtime::MODULE)
    }
}

pub(in crate::go) struct Module<'a> {
    pub root: PathBuf,
    pub path: String,
    builds: &'a BuildCache,
    go: Invocation,
    flags: Vec<String>,
    /// The target's package, as the command takes it.
    pattern: String,
    /// Each file that is added, with the real one that has its text.
    overlay: BTreeMap<PathBuf, PathBuf>,
    /// How many of those real files were written.
    written: usize,
}

impl<'a> Module<'a> {
    /// That of the target, or else one that is made for it. For a library, `file` is the folder that
    /// it is imported from.
    pub fn open(
        code: &Code,
        file: &Path,
        settings: &Settings,
        builds: &'a BuildCache,
    ) -> Result<Self, BuildError> {
        let (folder, pattern) = match code.library() {
            Some(path) if library::has_sources(&file.join(path)) => (file.join(path), "."),
            Some(path) => (file.into(), path),
            None => (file.parent().unwrap_or(file).into(), "."),
        };
        let go = Invocation::new(&folder, "go");
        let said = builds.run(&go.clone().args(["env", "GOVERSION", "GOMOD"]))?;
        let mut lines = said.lines().rev();
        let (manifest, version) = (lines.next().unwrap_or(""), lines.next().unwrap_or(""));
        let text = fs::read_to_string(manifest).unwrap_or_default();
        let mut module = Self {
            root: Path::new(manifest).with_file_name(""),
            path: module_path(&text).unwrap_or(LONE_MODULE).to_owned(),
            builds,
            go,
            flags: settings.languages.get::<Options>().build_flags.0,
            pattern: pattern.to_owned(),
            overlay: BTreeMap::new(),
            written: 0,
        };
        if !manifest.ends_with(MANIFEST) {
            module.stand_in(code, file, version)?;
        }
        Ok(module)
    }

    /// Its folder lasts, since Go reuses what it has compiled only in the same place.
    fn stand_in(&mut self, code: &Code, file: &Path, version: &str) -> Result<(), BuildError> {
        if code.library().is_some_and(|path| !library::is_standard(path)) {
            return Err(BuildError::Settings(format!(
                "{} needs a {MANIFEST}: run `go mod init example`, and for a library `go get` with \
                 its path",
                code.origin
            )));
        }
        let minor = minor_of(version).unwrap_or(19);
        let manifest = format!("module {LONE_MODULE}\n\ngo 1.{minor}\n");
        let write = |folder: &Path| write_files(folder, &[(MANIFEST, &manifest)]);
        let root = self.builds.cached_for_user("go", &[manifest.as_bytes()], write)?;
        self.root = root.canonicalize().map_err(BuildError::file("find", &root))?;
        self.go = Invocation::new(&self.root, "go").env("GOWORK", "off").env("PWD", &self.root);
        if code.file().is_some() {
            self.adopt(file);
        }
        match runtime::requirement_of(file) {
            Some(requirement) => self.add(self.root.join(MANIFEST), &(manifest + &requirement)),
            None => Ok(()),
        }
    }

    /// Has the command see a file with this text.
    pub fn add(&mut self, file: PathBuf, text: &str) -> Result<(), BuildError> {
        let name = file.file_name().unwrap_or_default().display();
        let real = self.builds.scratch().join(format!("{}_{name}", self.written));
        fs::write(&real, text).map_err(BuildError::file("write", &real))?;
        self.written += 1;
        self.overlay.insert(file, real);
        Ok(())
    }

    /// Whether it was made for files that are in no module.
    pub fn is_stand_in(&self) -> bool {
        self.path == LONE_MODULE
    }

    /// Makes such a file a part of it.
    pub fn adopt(&mut self, file: &Path) {
        self.overlay.insert(self.root.join(file.file_name().unwrap_or_default()), file.into());
    }

    /// Where the text of a package's file is.
    pub fn real<'b>(&'b self, file: &'b Path) -> &'b Path {
        self.overlay.get(file).map_or(file, PathBuf::as_path)
    }

    fn run(&self, words: &[&str], patterns: &[&Path]) -> Result<String, BuildError> {
        let list = self.builds.scratch().join("overlay.json");
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let files = BTreeMap::from_iter(self.overlay.iter().map(|(a, b)| (text(a), text(b))));
        fs::write(&list, json!({"Replace": files}).to_string())
            .map_err(BuildError::file("write", &list))?;
        let go = self.go.clone().args(words).args(["-buildvcs=false", "-overlay"]).arg(list);
        self.builds.run(&go.args(&self.flags).args(patterns))
    }

    /// All that the target is built from, and last the target.
    pub fn packages(&self) -> Result<Vec<Package>, BuildError> {
        self.listed(&["list", "-deps", LISTED_FIELDS], &[self.pattern.as_ref()])
    }

    /// Those with these folders or import paths, and all that they are built from. One that cannot be
    /// loaded has no files, or fails to build later.
    pub fn packages_of(&self, patterns: &[&Path]) -> Result<Vec<Package>, BuildError> {
        self.listed(&["list", "-e", "-deps", LISTED_FIELDS], patterns)
    }

    fn listed(&self, words: &[&str], patterns: &[&Path]) -> Result<Vec<Package>, BuildError> {
        let said = self.run(words, patterns)?;
        // It may first say what it downloads.
        let json = said.find("{\n").map_or("", |start| &said[start..]);
        let packages = serde_json::Deserializer::from_str(json).into_iter();
        packages
            .collect::<Result<_, _>>()
            .map_err(|error| BuildError::unreadable(format!("cannot read `go list`: {error}")))
    }

    pub fn declarations(&self, package: &Package) -> Result<Declarations, BuildError> {
        let mut declared = Declarations::default();
        for file in package.files() {
            declared.add(self.real(&file), &self.source(&file)?);
        }
        Ok(declared)
    }

    pub fn source(&self, file: &Path) -> Result<Source, BuildError> {
        let real = self.real(file);
        Source::read(&GRAMMAR, real).map_err(BuildError::file("read", real))
    }

    /// Compiles the target's package.
    pub fn check(&self) -> Result<(), BuildError> {
        self.run(&["list", "-export"], &[self.pattern.as_ref()]).map(drop)
    }

    /// Gives the executable of the main package in this folder.
    pub fn build(&self, folder: &Path) -> Result<PathBuf, BuildError> {
        let program = self.builds.scratch().join("driver");
        // Tables for debuggers take much of the time to link. Tracebacks do without them.
        self.run(&["build", "-ldflags=-s -w", "-o", &program.to_string_lossy()], &[folder])?;
        Ok(program)
    }
}

/// 22, of `go1.22.3` or `1.22rc1`.
fn minor_of(version: &str) -> Option<u32> {
    let (_, rest) = version.split_once("1.")?;
    rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}
