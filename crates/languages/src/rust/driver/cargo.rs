//! Builds the harness as a crate that depends on the one under test.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;
use sneakpath_connect::driver::{Binding, Job};
use sneakpath_process::{BuildError, Invocation};

use super::dependency::{Dependency, nearest_manifest};
use super::items::Items;
use super::woven::{self, Turn};
use super::{Options, RUNTIME, cargo_program, harness};
use crate::launch::unpack;
use crate::rust::MANIFEST;

const EMPTY_MAIN: &str = "fn main() {}";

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
    fn read(job: &Job<'_>, metadata: Invocation, manifest: &Path) -> Result<Self, BuildError> {
        let metadata = metadata.args(["--format-version=1", "--manifest-path"]).arg(manifest);
        let text = job.builds.run(&metadata)?;
        let line = text.lines().find(|line| line.starts_with('{')).unwrap_or_default();
        serde_json::from_str(line).map_err(|error| {
            BuildError::unreadable(format!("cannot read `cargo metadata`: {error}"))
        })
    }

    /// Without dependencies, cargo neither resolves them nor writes a lock file.
    fn of_user(job: &Job<'_>, cargo: &Invocation, manifest: &Path) -> Result<Self, BuildError> {
        Self::read(job, cargo.clone().args(["metadata", "--no-deps"]), manifest)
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

/// Started in the crate's folder, cargo finds the user's configuration and toolchain.
fn cargo_beside(job: &Job<'_>, manifest: &Path) -> Invocation {
    Invocation::new(manifest.parent().unwrap_or(job.folder), cargo_program())
}

pub(super) fn build_crate(job: &Job<'_>) -> Result<(PathBuf, Binding), BuildError> {
    let cargo = cargo_beside(job, &job.file);
    let workspace = Workspace::of_user(job, &cargo, &job.file)?;
    let shown = &job.code.origin;
    let manifest = fs::canonicalize(&job.file).ok();
    let package = (workspace.packages.iter())
        .find(|package| fs::canonicalize(&package.manifest_path).ok() == manifest)
        .ok_or_else(|| {
            BuildError::Settings(format!(
                "{shown} is a workspace: name the folder of one of its crates"
            ))
        })?;
    let items = package.items().ok_or_else(|| {
        BuildError::Settings(format!(
            "{shown} has no library: move the type to src/lib.rs, or name its file as FILE.rs:Type"
        ))
    })??;
    let root = woven::root_of(&job.file);
    let turn = root.map(|root| Turn::take(job.builds, root)).transpose()?;
    let root = turn.as_ref().zip(root).map(|(turn, root)| turn.steady(root)).transpose()?;
    let folder = package.manifest_path.with_file_name("");
    let folder = turn.as_ref().map_or(Ok(folder.clone()), |turn| turn.steady(&folder))?;
    let dependency = Dependency::at(&package.name, folder);
    let found = harness(job, &items, root.as_deref());
    // Without a binding the crate is built all the same, since a compile error may be the cause.
    let main = found.as_ref().map_or(EMPTY_MAIN, |(main, _)| main);
    let executable = Harness::write(job, &workspace, &dependency, main)?.build(job, cargo, turn)?;
    Ok((executable, found?.1))
}

/// For a type of a crate that the user's project depends on.
pub(super) fn build_dependency(
    job: &Job<'_>,
    name: &str,
) -> Result<(PathBuf, Binding), BuildError> {
    let missing = || {
        BuildError::Settings(match name {
            "std" | "core" | "alloc" => "the driver for Rust reads members from the source, which \
                the standard library lacks: wrap the type in a struct of your own"
                .to_owned(),
            _ => format!("no Cargo.toml here has the dependency `{name}`: run `cargo add {name}`"),
        })
    };
    let manifest = nearest_manifest(&job.file).ok_or_else(missing)?;
    let cargo = cargo_beside(job, &manifest);
    let workspace = Workspace::of_user(job, &cargo, &manifest)?;
    let declared = workspace.packages.iter().flat_map(|package| {
        package.dependencies.iter().map(|it| (package.manifest_path != manifest, it))
    });
    let declared = declared.filter(|(_, it)| it.is_called(name));
    let (_, dependency) =
        declared.min_by_key(|&(is_elsewhere, _)| is_elsewhere).ok_or_else(missing)?;

    // Only resolving shows where the source is, and that writes a lock file: so an empty harness does it.
    let empty = Harness::write(job, &workspace, dependency, EMPTY_MAIN)?;
    let options = job.settings.languages.get::<Options>();
    let offline = options.flags.0.iter().filter(|flag| *flag == "--offline");
    let resolved =
        Workspace::read(job, cargo.clone().arg("metadata").args(offline), &empty.manifest)?;
    let items = resolved.first_dependency().and_then(Package::items);
    let items = items.ok_or_else(|| BuildError::Settings(format!("`{name}` has no library")))??;
    let (main, binding) = harness(job, &items, None)?;
    Ok((Harness::write(job, &workspace, dependency, &main)?.build(job, cargo, None)?, binding))
}

struct Harness {
    name: String,
    manifest: PathBuf,
}

impl Harness {
    fn write(
        job: &Job<'_>,
        workspace: &Workspace,
        dependency: &Dependency,
        main: &str,
    ) -> Result<Self, BuildError> {
        let dependency = dependency.line(&job.settings.languages.get::<Options>());
        // Harnesses share a target folder, so each needs a name of its own.
        let hash = blake3::hash((dependency.clone() + main).as_bytes());
        let name = format!("harness-{}", &hash.to_hex()[..16]);
        let manifest = format!(
            "[package]\nname = {0}\nedition = \"2024\"\n\n[workspace]\n\n\
             [[bin]]\nname = {0}\npath = \"main.rs\"\n\n[dependencies]\n{dependency}\n\n\
             [profile.dev]\ndebug = false\nincremental = false\n",
            json!(name)
        );
        let main = format!("#![allow(warnings)]\n{main}");
        let mut files = [&RUNTIME[..], &[("main.rs", &main), (MANIFEST, &manifest)]].concat();
        // A copy of the lock file gives the harness the user's versions.
        let lock = fs::read_to_string(workspace.workspace_root.join("Cargo.lock")).ok();
        files.extend(lock.as_deref().map(|lock| ("Cargo.lock", lock)));
        Ok(Self { name, manifest: unpack(job.builds, "rust", &files)?.join(MANIFEST) })
    }

    fn build(
        self,
        job: &Job<'_>,
        cargo: Invocation,
        turn: Option<Turn>,
    ) -> Result<PathBuf, BuildError> {
        let options = job.settings.languages.get::<Options>();
        let (cargo, target) = match &turn {
            Some(turn) => (turn.prepare(cargo), turn.folder.clone()),
            None => (cargo, job.builds.cached("cargo", &[], |_| Ok(()))?),
        };
        job.builds.run(
            &cargo
                .args(["build", "--quiet"])
                .args([Path::new("--manifest-path"), &self.manifest])
                .args([Path::new("--target-dir"), &target])
                .args(options.cargo_flags()),
        )?;
        let executable =
            target.join(if options.release { "release" } else { "debug" }).join(self.name);
        turn.map_or(Ok(executable.clone()), |turn| turn.keep(&executable, job.builds))
    }
}
