//! Builds the Rust driver: a harness around a crate's library, or around one file.

pub(super) mod cargo;
mod conversions;
pub(super) mod dependency;
mod glue;
pub(super) mod items;
mod tested_type;
pub(super) mod type_text;
pub(crate) mod woven;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use sneakpath_connect::LanguageTable;
use sneakpath_connect::driver::{Binding, Built, Driver, Job, Library, bind};
use sneakpath_process::{BuildError, Invocation, Words};

use self::cargo::{Crate, EMPTY_MAIN, Program};
use self::items::Items;
use self::tested_type::TestedType;
use self::woven::NO_LINTS;
use super::MANIFEST;
use crate::generated::{nothing_to_test, reset_member};
use crate::launch::write_files;

/// The module `sneakpath` of every harness.
const RUNTIME: [(&str, &str); 9] = [
    ("sneakpath/mod.rs", include_str!("../embedded/driver/mod.rs")),
    ("sneakpath/arguments.rs", include_str!("../embedded/driver/arguments.rs")),
    ("sneakpath/handles.rs", include_str!("../embedded/driver/handles.rs")),
    ("sneakpath/isolation.rs", include_str!("../embedded/driver/isolation.rs")),
    ("sneakpath/json.rs", include_str!("../embedded/driver/json.rs")),
    ("sneakpath/macros.rs", include_str!("../embedded/driver/macros.rs")),
    ("sneakpath/results.rs", include_str!("../embedded/driver/results.rs")),
    ("sneakpath/serve.rs", include_str!("../embedded/driver/serve.rs")),
    ("sneakpath/subject.rs", include_str!("../embedded/driver/subject.rs")),
];

/// The `[rust]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    pub features: Words,
    pub default_features: Option<bool>,
    pub release: bool,
    /// Of a lone file.
    pub edition: Option<String>,
    /// For `cargo build`, or for `rustc`.
    pub flags: Words,
    pub isolate: Option<bool>,
}

impl LanguageTable for Options {}

impl Options {
    /// Of a lone file.
    pub(crate) fn edition(&self) -> &str {
        self.edition.as_deref().unwrap_or("2024")
    }

    /// For a lone file.
    pub(crate) fn rustc(&self, folder: &Path) -> Invocation {
        rustc_in(folder)
            .arg("--edition")
            .arg(self.edition())
            .args(self.release.then_some("-O"))
            .args(self.features.0.iter().map(|name| format!("--cfg=feature={name:?}")))
            .args(&self.flags.0)
    }

    /// For a crate: the profile, and then the user's own flags.
    pub(crate) fn cargo_flags(&self) -> impl Iterator<Item = &str> {
        self.release
            .then_some("--release")
            .into_iter()
            .chain(self.flags.0.iter().map(String::as_str))
    }
}

pub(crate) fn rustc_in(folder: &Path) -> Invocation {
    Invocation::new(folder, std::env::var_os("RUSTC").unwrap_or("rustc".into()))
}

pub(crate) fn cargo_program() -> PathBuf {
    std::env::var_os("CARGO").unwrap_or("cargo".into()).into()
}

#[derive(Debug)]
pub(super) struct RustDriver;

impl Driver for RustDriver {
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError> {
        let options = &job.settings.languages.get::<Options>();
        let (executable, binding) = match job.code.library() {
            Some(name) => build_crate(job, &Crate::needed(name, &job.file, options, job.builds)?),
            None if job.file.ends_with(MANIFEST) => {
                let found = Crate::at(&job.file, &job.code.origin, options, job.builds)?;
                build_crate(job, &found.ok_or_else(|| no_library(job))?)
            }
            None => build_file(job),
        }?;
        Ok(Built { invocation: Invocation::new(job.folder, executable), binding: Some(binding) })
    }

    fn library(&self, text: &str, folder: &Path) -> Option<Library> {
        dependency::named(text, folder)
    }
}

/// The text of `main.rs`. Under mutation, `woven` is the root of the copy.
fn harness(
    job: &Job<'_>,
    items: &Items,
    woven: Option<&Path>,
) -> Result<(String, Binding), BuildError> {
    let bound = |implied: &[&str]| {
        let tested =
            TestedType::find(items, job.code.name.as_deref(), &job.settings.methods, implied);
        let tested = tested.map_err(|why| nothing_to_test(job, why))?;
        let binding = bind(&tested.class, job.interface, &job.settings.methods)?;
        Ok::<_, BuildError>((tested, binding))
    };
    // Only a binding shows what the model passes for each type parameter.
    let (tested, binding) = bound(&[])?;
    let (tested, binding) = bound(&tested.implied_by(&binding))?;
    let names = tested.factory.as_deref().map_or(vec!["new", "default"], |name| vec![name]);
    let makers = || tested.class.members.iter().filter(|member| member.constructs());
    let makers: Vec<_> =
        names.iter().flat_map(|name| makers().filter(|it| it.name == *name)).collect();
    if let Some(name) = tested.factory.as_ref().filter(|_| makers.is_empty()) {
        return Err(BuildError::Unfit(format!(
            "no public function `{name}` makes a `{}`",
            binding.class
        )));
    }
    let reset = reset_member(&makers, job.settings.arguments.len(), &binding)?;
    let isolates =
        job.settings.languages.get::<Options>().isolate.unwrap_or(items.has_mutable_statics);
    let main = glue::write(&tested, &binding, reset, isolates, &woven::module(woven))?;
    Ok((main, Binding { declared: Some(Arc::new(items.clone())), ..binding }))
}

fn no_library(job: &Job<'_>) -> BuildError {
    BuildError::Settings(format!(
        "{} has no library: move the type to src/lib.rs, or name its file as FILE.rs:Type",
        job.code.origin
    ))
}

fn build_crate(job: &Job<'_>, tested: &Crate<'_>) -> Result<(PathBuf, Binding), BuildError> {
    let found = harness(job, &tested.items, tested.woven.as_deref());
    // Without a binding the crate is built all the same, since a compile error may be the cause.
    let main = found.as_ref().map_or(EMPTY_MAIN, |(main, _)| main);
    Ok((tested.build(&Program { main, modules: &RUNTIME, tables: "" })?, found?.1))
}

/// Declares a file that is in no crate. The import keeps its own `crate::` paths working.
pub(crate) fn lone_module(file: &Path) -> String {
    format!("\n#[path = {file:?}]\nmod subject;\nuse subject::*;\n")
}

fn build_file(job: &Job<'_>) -> Result<(PathBuf, Binding), BuildError> {
    let (options, scratch) = (&job.settings.languages.get::<Options>(), job.builds.scratch());
    let rustc = (options.rustc(job.folder).args([NO_LINTS, "--crate-name=harness"]))
        .args([Path::new("--out-dir"), scratch]);
    // A mistake in the source can hide members, and the compiler explains it better.
    let check = rustc.clone().args(["--crate-type=lib", "--emit=metadata"]).arg(&job.file);
    let (main, binding) = harness(job, &Items::read(&job.file, "")?, woven::root_of(&job.file))
        .or_else(|problem| job.builds.run(&check).and(Err(problem)))?;
    let main = main + &lone_module(&job.file);
    write_files(scratch, &[&RUNTIME[..], &[("main.rs", &main)]].concat())?;
    job.builds.run(&rustc.arg(scratch.join("main.rs")))?;
    Ok((scratch.join("harness"), binding))
}
