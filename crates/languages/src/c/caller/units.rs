//! The files to compile: those under test, and those that define what they call.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_connect::calls::Job;
use sneakpath_process::BuildError;

use crate::c::driver::Options;
use crate::c::driver::compiler::Compiler;
use crate::c::driver::declarations::Declarations;

/// A file, with all that it includes.
pub(super) struct Unit {
    pub file: PathBuf,
    pub declarations: Declarations,
    /// The real path of each of the declarations' files.
    files: Vec<PathBuf>,
}

impl Unit {
    fn read(file: PathBuf, job: &Job<'_>, compiler: &Compiler<'_>) -> Result<Self, BuildError> {
        let declarations = compiler.declarations(&file)?;
        let files = declarations.files.iter().map(|it| real(&job.folder.join(it))).collect();
        Ok(Self { file, declarations, files })
    }

    /// The real path of a file, by the preprocessor's name for it.
    pub fn path_of(&self, name: &str) -> Option<&Path> {
        Some(&self.files[self.declarations.files.iter().position(|it| it == name)?])
    }

    /// Its `main`, and its own `static` functions whose names another unit has too.
    pub fn clashes(&self, all: &[Self]) -> Vec<String> {
        let is_shared = |name: &str| {
            all.iter().filter(|it| it.declarations.functions.contains_key(name)).count() > 1
        };
        let own = self.declarations.functions.values().filter(|function| {
            let file = function.definition.as_ref().and_then(|it| self.path_of(&it.file));
            let is_private = function.is_static && file.is_some_and(|it| !is_header(it));
            function.name == "main" || is_private && is_shared(&function.name)
        });
        own.map(|it| it.name.clone()).collect()
    }

    fn defined(&self) -> impl Iterator<Item = &String> {
        let functions = self.declarations.functions.values();
        functions.filter(|it| it.definition.is_some() && !it.is_static).map(|it| &it.name)
    }
}

pub(super) fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

pub(super) fn read(
    job: &Job<'_>,
    options: &Options,
    compiler: &Compiler<'_>,
) -> Result<Vec<Unit>, BuildError> {
    let mut files = Vec::from_iter(job.sources.iter().filter_map(|it| it.file()).map(real));
    files.sort_by_key(|file| is_header(file));
    let mut units = Vec::<Unit>::new();
    for file in files {
        if !is_included(&units, &file) {
            let unit = Unit::read(file, job, compiler)?;
            units.retain(|earlier| !unit.files.contains(&earlier.file));
            units.push(unit);
        }
    }
    // Where the user has named the other sources, nothing is guessed.
    let mut next = if options.sources.is_empty() { 0 } else { units.len() };
    while next < units.len() {
        for file in namesakes(&units[next], job.root) {
            if !is_included(&units, &file)
                && let Ok(other) = Unit::read(file, job, compiler)
                && is_needed(&units, &other)
            {
                units.push(other);
            }
        }
        next += 1;
    }
    Ok(units)
}

fn is_header(file: &Path) -> bool {
    file.extension().is_some_and(|it| it.eq_ignore_ascii_case("h"))
}

fn is_included(units: &[Unit], file: &PathBuf) -> bool {
    units.iter().any(|unit| unit.files.contains(file))
}

/// For each header, the source of its name: beside it, beside the unit, or in `src`.
fn namesakes(unit: &Unit, root: &Path) -> Vec<PathBuf> {
    let namesake = |header: &PathBuf| {
        let source = header.with_extension("c");
        let name = source.file_name()?;
        let places = [source.clone(), unit.file.with_file_name(name), root.join("src").join(name)];
        places.iter().find(|it| it.is_file()).map(|it| real(it))
    };
    unit.files.iter().filter(|it| is_header(it)).filter_map(namesake).collect()
}

/// Whether it defines a function that they declare, and none that they define.
fn is_needed(units: &[Unit], other: &Unit) -> bool {
    let names = || other.defined().filter(|name| *name != "main");
    names().any(|name| units.iter().any(|it| it.declarations.functions.contains_key(name)))
        && !names().any(|name| units.iter().flat_map(Unit::defined).any(|it| it == name))
}
