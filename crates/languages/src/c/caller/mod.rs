//! Builds the C caller: the user's files, generated tables that describe them, and a runtime.

mod classes;
pub(super) mod data;
mod listing;
mod parameters;
pub(super) mod signature;
mod tables;
mod units;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;
use sneakpath_connect::calls::{Caller, Job};
use sneakpath_process::{BuildError, Environment, Invocation};

use self::listing::Listing;
use self::units::Unit;
use super::driver::Options;
use super::driver::compiler::{Compiler, including};
use crate::launch::write_files;

const HEADER: (&str, &str) =
    ("sneakpath_tables.h", include_str!("../embedded/caller/sneakpath_tables.h"));
const RUNTIME: &[(&str, &str)] = &embedded!(
    "../embedded",
    [
        "driver/sneakpath_glue.h",
        "driver/runtime.h",
        "driver/channel.c",
        "driver/json.c",
        "caller/sneakpath_tables.h",
        "caller/caller.h",
        "caller/reply.c",
        "caller/memory.c",
        "caller/arguments.c",
        "caller/results.c",
        "caller/stand_ins.c",
        "caller/script.c",
        "caller/main.c"
    ]
);
const ALLOCATORS: [&str; 4] = ["malloc", "calloc", "realloc", "free"];
/// The runtime has the functions that these call, so the sanitizer's library is not needed.
const CHECKS: &str = "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-exponent,\
                      float-cast-overflow,bounds,vla-bound";
/// Where a project that says nothing may keep its headers.
const USUAL_INCLUDES: [&str; 4] = ["include", "inc", "src", "."];

/// The notes of a catalogue.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Notes {
    /// What tests include, each with its names that would clash there.
    pub files: Vec<(PathBuf, Vec<String>)>,
    /// Those that a variable must not hide.
    pub names: Vec<String>,
}

#[derive(Debug)]
pub(super) struct CCaller;

impl Caller for CCaller {
    fn build(&self, job: &Job<'_>) -> Result<Invocation, BuildError> {
        let mut options = job.settings.languages.get::<Options>();
        let read = |options: &Options| {
            units::read(job, options, &Compiler::new(job.folder, options, job.builds)?)
        };
        let units = read(&options).or_else(|problem| {
            options.include.extend(USUAL_INCLUDES.map(|folder| job.root.join(folder)));
            read(&options).map_err(|_| problem)
        })?;
        let compiler = Compiler::new(job.folder, &options, job.builds)?;
        let listing = Listing::of(&units, job.sources);
        let catalogue = json!({
            "callables": Vec::from_iter(listing.callables.iter().map(listing::Listed::entry)),
            "passed_over": listing.passed_over,
            "notes": notes(&units, job.root),
        });
        let scratch = job.builds.scratch();
        let index = tables::index(&listing, &catalogue, options.isolate == Some(true));
        write_files(scratch, &[HEADER, ("sneakpath_index.c", &index)])?;

        let allocators = ALLOCATORS.map(|name| format!("-D{name}=sneakpath_{name}"));
        let with_flags = compiler.with_flags().arg("-w").args(allocators);
        let mut objects = Vec::new();
        for (place, unit) in units.iter().enumerate() {
            let [source, header, object] =
                ["c", "h", "o"].map(|it| format!("sneakpath_{place}.{it}"));
            let (text, tables) = (including(&unit.file, &header)?, tables::of_unit(&listing, unit));
            write_files(scratch, &[(&source, &text), (&header, &tables)])?;
            let (source, object) = (scratch.join(source), scratch.join(object));
            let compile = with_flags.clone().arg(format!("-Dmain=sneakpath_unused_main_{place}"));
            job.builds.run(&compile.args([CHECKS, "-c", "-o"]).args([&object, &source]))?;
            objects.push(object);
        }
        let executable = scratch.join("caller");
        let link = with_flags
            .args(["-Dmain=sneakpath_unused_main", "-pthread", "-o"])
            .args([&executable, &scratch.join("sneakpath_index.c")])
            .args(objects)
            .args(compiler.other_sources(&Vec::from_iter(units.iter().map(|it| &*it.file))))
            .arg(compiler.runtime(RUNTIME, "caller/main.c", &["-O1"])?)
            .args(compiler.libraries());
        job.builds.run(&link).map_err(|error| BuildError::Advised {
            error: Box::new(error),
            advice: "`sources` and `libraries` under [c] in sneakpath.toml name what else to link",
        })?;
        Ok(Invocation::new(job.folder, executable))
    }

    fn disturbance(&self) -> Environment {
        vec![("SNEAKPATH_DISTURBED", "1".into())]
    }
}

fn notes(units: &[Unit], root: &Path) -> Notes {
    let root = units::real(root);
    let file = |unit: &Unit| {
        let path = unit.file.strip_prefix(&root).unwrap_or(&unit.file);
        (path.to_string_lossy().into_owned().into(), unit.clashes(units))
    };
    let mut names = Vec::from_iter(units.iter().flat_map(|it| it.declarations.names()).cloned());
    names.sort();
    names.dedup();
    Notes { files: units.iter().map(file).collect(), names }
}
