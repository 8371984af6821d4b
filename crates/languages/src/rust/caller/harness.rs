//! Finds the code that the sources name, and compiles the calls against it.

use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_connect::calls::Job;
use sneakpath_process::{BuildCache, BuildError};

use super::choosing::file_of;
use crate::launch::{unpack, write_files};
use crate::rust::MANIFEST;
use crate::rust::driver::cargo::{Crate, Program};
use crate::rust::driver::dependency::nearest_manifest;
use crate::rust::driver::items::Items;
use crate::rust::driver::woven::{self, NO_LINTS};
use crate::rust::driver::{Options, lone_module, rustc_in};

pub(super) const CALLS_FILE: &str = "sneakpath_calls.rs";
const IMPORTS: &str = "use {sneakpath_caller as rt, std::iter::FromIterator};";
const RUNTIME_ROOT: &str = "caller/lib.rs";
const RUNTIME_MANIFEST: &str = "[package]\nname = \"sneakpath_caller\"\nedition = \"2024\"\n\n\
    [workspace]\n\n[lib]\npath = \"caller/lib.rs\"\n";
const RUNTIME: [(&str, &str); 11] = [
    (MANIFEST, RUNTIME_MANIFEST),
    (RUNTIME_ROOT, include_str!("../embedded/caller/lib.rs")),
    ("caller/arguments.rs", include_str!("../embedded/caller/arguments.rs")),
    ("caller/guard.rs", include_str!("../embedded/caller/guard.rs")),
    ("caller/inspection.rs", include_str!("../embedded/caller/inspection.rs")),
    ("caller/panics.rs", include_str!("../embedded/caller/panics.rs")),
    ("caller/results.rs", include_str!("../embedded/caller/results.rs")),
    ("caller/script.rs", include_str!("../embedded/caller/script.rs")),
    ("caller/serve.rs", include_str!("../embedded/caller/serve.rs")),
    ("driver/isolation.rs", include_str!("../embedded/driver/isolation.rs")),
    ("driver/json.rs", include_str!("../embedded/driver/json.rs")),
];

/// The code under test.
pub(super) struct Subject<'a> {
    /// Its manifest, or its one file. Empty for a dependency.
    pub home: PathBuf,
    kind: Kind<'a>,
    folder: &'a Path,
    options: &'a Options,
    builds: &'a BuildCache,
}

enum Kind<'a> {
    Crate(Box<Crate<'a>>),
    LoneFile(Box<Items>),
}

impl<'a> Subject<'a> {
    /// The first library that has one of the sources, or else the first file by itself.
    pub fn of(job: &Job<'a>, options: &'a Options) -> Result<Self, BuildError> {
        let Job { folder, builds, .. } = *job;
        let subject = |home, kind| Self { home, kind, folder, options, builds };
        for source in job.sources {
            if let Some(name) = source.library() {
                let found = Crate::needed(name, folder, options, builds)?;
                return Ok(subject(PathBuf::new(), Kind::Crate(found.into())));
            }
            let Some(file) = source.file() else { continue };
            let Some(manifest) = file.parent().and_then(nearest_manifest) else { continue };
            match Crate::at(&manifest, &MANIFEST, options, builds) {
                Ok(Some(found)) if file == manifest || file_of(&found.items, file).is_some() => {
                    return Ok(subject(manifest, Kind::Crate(found.into())));
                }
                // A file may lie beside the crates of a workspace.
                Err(BuildError::Settings(_)) if file != manifest => {}
                other => drop(other?),
            }
        }
        let mut files = job.sources.iter().filter_map(|it| it.file());
        let file = files.find(|it| !it.ends_with(MANIFEST)).ok_or_else(|| {
            let advice = "move the code to src/lib.rs, or name one of its files";
            BuildError::Settings(format!(
                "the package has no library that tests could call: {advice}"
            ))
        })?;
        Ok(subject(file.to_owned(), Kind::LoneFile(Items::read(file, "")?.into())))
    }

    pub fn items(&self) -> &Items {
        match &self.kind {
            Kind::Crate(found) => &found.items,
            Kind::LoneFile(items) => items,
        }
    }

    pub fn edition(&self) -> &str {
        match &self.kind {
            Kind::Crate(found) => &found.edition,
            Kind::LoneFile(_) => self.options.edition(),
        }
    }

    /// `functions` has one line for each of the `names`. Gives the executable.
    pub fn build(&self, functions: &str, names: &[String]) -> Result<PathBuf, BuildError> {
        let runtime = unpack(self.builds, "rust-caller", &RUNTIME)?;
        let calls = (CALLS_FILE, &*format!("{IMPORTS} {functions}\n"));
        let Kind::Crate(found) = &self.kind else { return self.build_file(&runtime, calls, names) };
        let tables = format!(
            "\n[dependencies.sneakpath_caller]\npath = {}\n\n\
             [profile.dev.package.sneakpath_caller]\nopt-level = 1\ncodegen-units = 1\n\
             debug-assertions = false\n",
            json!(runtime)
        );
        let main = &main(names, found.woven.as_deref());
        found.build(&Program { main, modules: &[calls], tables: &tables })
    }

    fn build_file(
        &self,
        runtime: &Path,
        calls: (&str, &str),
        names: &[String],
    ) -> Result<PathBuf, BuildError> {
        let Self { builds, folder, .. } = self;
        let version = builds.run(&rustc_in(folder).arg("-vV"))?;
        let key = [version.as_bytes(), runtime.as_os_str().as_encoded_bytes()];
        let library = builds.cached("rust-caller-library", &key, |target| {
            let rustc = rustc_in(folder)
                .args(["--edition=2024", "--crate-type=rlib", "--crate-name=sneakpath_caller"])
                .args([NO_LINTS, "-Copt-level=1", "-Ccodegen-units=1", "--out-dir"]);
            builds.run(&rustc.arg(target).arg(runtime.join(RUNTIME_ROOT))).map(drop)
        })?;
        let main = main(names, woven::root_of(&self.home)) + &lone_module(&self.home);
        let scratch = builds.scratch();
        write_files(scratch, &[calls, ("main.rs", &main)])?;
        let rustc = (self.options.rustc(folder))
            .args([NO_LINTS, "--crate-name=harness", "--extern=sneakpath_caller"])
            .args([Path::new("-L"), &library, Path::new("--out-dir"), scratch]);
        builds.run(&rustc.arg(scratch.join("main.rs")))?;
        Ok(scratch.join("harness"))
    }
}

fn main(names: &[String], woven: Option<&Path>) -> String {
    let calls = String::from_iter(names.iter().map(|name| format!("calls::{name}, ")));
    format!(
        "#[path = {CALLS_FILE:?}]\nmod calls;\n{}\n\nfn main() -> std::io::Result<()> {{\n\
         use {{mutation::*, sneakpath_caller::{{Program, serve}}}};\nunwind_on_overrun();\n\
         serve(Program {{ calls: &[{calls}], next, report, has_overrun }})\n}}\n",
        woven::module(woven)
    )
}
