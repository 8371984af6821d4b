//! Builds the harness as a crate that depends on the one under test.

use std::fmt::Display;
use std::fs;
use std::iter::repeat;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;
use sneakpath_process::{BuildCache, BuildError, Invocation};

use super::dependency::{Dependency, nearest_manifest};
use super::items::Items;
use super::woven::{self, Turn};
use super::{Options, cargo_program};
use crate::launch::unpack;
use crate::rust::MANIFEST;

pub(super) const EMPTY_MAIN: &str = "fn main() {}";

/// What `cargo metadata` prints.
#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    workspace_root: PathBuf,
    resolve: Option<Graph>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    edition: String,
    manifest_path: PathBuf,
    targets: Vec<CargoTarget>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct CargoTarget {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Graph {
    root: Option<String>,
    nodes: Vec<GraphNode>,
}

#[derive(Deserialize)]
struct GraphNode {
    id: String,
    dependencies: Vec<String>,
}

impl Workspace {
    fn read(
        builds: &BuildCache,
        metadata: Invocation,
        manifest: &Path,
    ) -> Result<Self, BuildError> {
        let metadata = metadata.args(["--format-version=1", "--manifest-path"]).arg(manifest);
        let text = builds.run(&metadata)?;
        let line = text.lines().find(|line| line.starts_with('{')).unwrap_or_default();
        serde_json::from_str(line).map_err(|error| {
            BuildError::unreadable(format!("cannot read `cargo metadata`: {error}"))
        })
    }

    /// Without dependencies, cargo neither resolves them nor writes a lock file.
    fn of_user(
        builds: &BuildCache,
        cargo: &Invocation,
        manifest: &Path,
    ) -> Result<Self, BuildError> {
        Self::read(builds, cargo.clone().args(["metadata", "--no-deps"]), manifest)
    }

    /// What the root package depends on first.
    fn first_dependency(&self) -> Option<&Package> {
        let graph = self.resolve.as_ref()?;
        let root = graph.nodes.iter().find(|node| Some(&node.id) == graph.root.as_ref())?;
        self.packages.iter().find(|package| root.dependencies.first() == Some(&package.id))
    }
}

impl Package {
    fn items(&self) -> Option<Result<Items, BuildError>> {
        let is_library = |kind: &String| kind == "lib" || kind == "rlib";
        let library = self.targets.iter().find(|it| it.kind.iter().any(is_library))?;
        Some(Items::read(&library.src_path, &library.name.replace('-', "_")))
    }
}

/// The crate under test. While it lives, no other woven copy is built.
pub(crate) struct Crate<'a> {
    pub items: Items,
    /// That of the package that tests would be in.
    pub edition: String,
    /// Under mutation, the root of the copy.
    pub woven: Option<PathBuf>,
    builder: Builder<'a>,
}

/// The sources of a harness.
pub(crate) struct Program<'a> {
    pub main: &'a str,
    /// The path and the text of each other file.
    pub modules: &'a [(&'a str, &'a str)],
    /// The end of its manifest.
    pub tables: &'a str,
}

struct Builder<'a> {
    cargo: Invocation,
    workspace_root: PathBuf,
    dependency: Dependency,
    options: &'a Options,
    builds: &'a BuildCache,
    turn: Option<Turn>,
}

/// Started in the crate's folder, cargo finds the user's configuration and toolchain.
fn cargo_beside(manifest: &Path) -> Invocation {
    Invocation::new(manifest.parent().unwrap_or(manifest), cargo_program())
}

impl<'a> Crate<'a> {
    /// `None` if the package has no library.
    pub fn at(
        manifest: &Path,
        shown: &dyn Display,
        options: &'a Options,
        builds: &'a BuildCache,
    ) -> Result<Option<Self>, BuildError> {
        let cargo = cargo_beside(manifest);
        let Workspace { packages, workspace_root, .. } =
            Workspace::of_user(builds, &cargo, manifest)?;
        let real = fs::canonicalize(manifest).ok();
        let package = (packages.into_iter())
            .find(|package| fs::canonicalize(&package.manifest_path).ok() == real)
            .ok_or_else(|| {
                BuildError::Settings(format!(
                    "{shown} is a workspace: name the folder of one of its crates"
                ))
            })?;
        let Some(items) = package.items().transpose()? else { return Ok(None) };
        let root = woven::root_of(manifest);
        let turn = root.map(|root| Turn::take(builds, root)).transpose()?;
        let woven = turn.as_ref().zip(root).map(|(turn, root)| turn.steady(root)).transpose()?;
        let folder = package.manifest_path.with_file_name("");
        let folder = turn.as_ref().map_or(Ok(folder.clone()), |turn| turn.steady(&folder))?;
        let dependency = Dependency::at(&package.name, folder);
        let builder = Builder { cargo, workspace_root, dependency, options, builds, turn };
        Ok(Some(Self { items, edition: package.edition, woven, builder }))
    }

    /// One that the project around `folder` depends on.
    pub fn needed(
        name: &str,
        folder: &Path,
        options: &'a Options,
        builds: &'a BuildCache,
    ) -> Result<Self, BuildError> {
        let manifest = nearest_manifest(folder).ok_or_else(|| missing(name))?;
        let cargo = cargo_beside(&manifest);
        let Workspace { packages, workspace_root, .. } =
            Workspace::of_user(builds, &cargo, &manifest)?;
        let declared = packages.iter().flat_map(|user| user.dependencies.iter().zip(repeat(user)));
        let declared = declared.filter(|(it, _)| it.is_called(name));
        let (dependency, user) = declared
            .min_by_key(|(_, user)| user.manifest_path != manifest)
            .ok_or_else(|| missing(name))?;
        let dependency = dependency.clone();
        let builder = Builder { cargo, workspace_root, dependency, options, builds, turn: None };

        // Only resolving shows where the source is, and that writes a lock file: so an empty harness does it.
        let (_, empty) = builder.write(&Program { main: EMPTY_MAIN, modules: &[], tables: "" })?;
        let offline = options.flags.0.iter().filter(|flag| *flag == "--offline");
        let metadata = builder.cargo.clone().arg("metadata").args(offline);
        let items = Workspace::read(builds, metadata, &empty)?;
        let items = items.first_dependency().and_then(Package::items);
        let items =
            items.ok_or_else(|| BuildError::Settings(format!("`{name}` has no library")))??;
        Ok(Self { items, edition: user.edition.clone(), woven: None, builder })
    }

    /// Gives the executable.
    pub fn build(&self, program: &Program<'_>) -> Result<PathBuf, BuildError> {
        let Builder { cargo, options, builds, turn, .. } = &self.builder;
        let (name, manifest) = self.builder.write(program)?;
        let cargo = cargo.clone().env("CARGO_TERM_COLOR", "never");
        let (cargo, target) = match turn {
            Some(turn) => (turn.prepare(cargo), turn.folder.clone()),
            None => (cargo, builds.cached("cargo", &[], |_| Ok(()))?),
        };
        builds.run(
            &cargo
                .args(["build", "--quiet"])
                .args([Path::new("--manifest-path"), &manifest])
                .args([Path::new("--target-dir"), &target])
                .args(options.cargo_flags()),
        )?;
        let executable = target.join(if options.release { "release" } else { "debug" }).join(name);
        turn.as_ref().map_or(Ok(executable.clone()), |turn| turn.keep(&executable, builds))
    }
}

fn missing(name: &str) -> BuildError {
    BuildError::Settings(match name {
        "std" | "core" | "alloc" => "the driver for Rust reads members from the source, which \
            the standard library lacks: wrap the type in a struct of your own"
            .to_owned(),
        _ => format!("no Cargo.toml here has the dependency `{name}`: run `cargo add {name}`"),
    })
}

impl Builder<'_> {
    /// Gives the name of the harness, and its manifest.
    fn write(&self, program: &Program<'_>) -> Result<(String, PathBuf), BuildError> {
        let Program { main, modules, tables } = *program;
        let dependency = self.dependency.line(self.options);
        // Harnesses share a target folder, so each needs a name of its own.
        let hash = blake3::hash(format!("{dependency}{main}{modules:?}").as_bytes());
        let name = format!("harness-{}", &hash.to_hex()[..16]);
        let manifest = format!(
            "[package]\nname = {0}\nedition = \"2024\"\n\n[workspace]\n\n\
             [[bin]]\nname = {0}\npath = \"main.rs\"\n\n[dependencies]\n{dependency}\n\n\
             [profile.dev]\ndebug = false\nincremental = false\n{tables}",
            json!(name)
        );
        let main = format!("#![allow(warnings)]\n{main}");
        let mut files = [modules, &[("main.rs", &main), (MANIFEST, &manifest)]].concat();
        // A copy of the lock file gives the harness the user's versions.
        let lock = fs::read_to_string(self.workspace_root.join("Cargo.lock")).ok();
        files.extend(lock.as_deref().map(|lock| ("Cargo.lock", lock)));
        Ok((name, unpack(self.builds, "rust", &files)?.join(MANIFEST)))
    }
}
