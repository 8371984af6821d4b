//! Builds the Go caller, which calls code that has no model by reflection.
//!
//! As for the driver, an overlay adds generated code to the user's packages. That code offers their
//! functions and types, and the running caller works out which of them can be called.

mod gates;
mod generics;
mod guards;
mod offers;
mod program;
mod scope;

use std::path::{Path, PathBuf};

use sneakpath_connect::Code;
use sneakpath_connect::calls::{Caller, Job};
use sneakpath_process::{BuildError, Environment, Invocation};

use self::program::Program;
use self::scope::Wanted;
use super::driver::library::has_sources;
use super::driver::module::Module;
use super::modules::MANIFEST;
use crate::launch::with_protocol_moved;

#[derive(Debug)]
pub(super) struct GoCaller;

impl Caller for GoCaller {
    fn build(&self, job: &Job<'_>) -> Result<Invocation, BuildError> {
        let Some(first) = job.sources.first() else {
            return Err(BuildError::Unfit("there is no Go code to call".to_owned()));
        };
        let mut module =
            Module::open(first, first.file().unwrap_or(job.folder), job.settings, job.builds)?;
        let (mut wanted, mut passed_over) = (Vec::new(), Vec::new());
        let home = folder_of(first, job);
        for code in job.sources {
            match pattern_of(code, job, home.as_deref(), &mut module) {
                Some(pattern) => wanted.push(Wanted::new(code, pattern)),
                None => {
                    let file = code.file().map(|it| it.strip_prefix(job.root).unwrap_or(it));
                    let name =
                        file.map_or_else(|| code.origin.to_string(), |it| it.display().to_string());
                    passed_over.push((name, "it is in another module: name it alone".to_owned()));
                }
            }
        }
        let program = Program::read(module, &wanted, job.root, passed_over)?.build()?;
        Ok(with_protocol_moved(job.folder, program))
    }

    fn disturbance(&self) -> Environment {
        vec![("SNEAKPATH_GO_DISTURBED", "1".into()), ("GOMAXPROCS", "3".into())]
    }
}

/// `None` for a library that is named by its import path.
fn folder_of(code: &Code, job: &Job<'_>) -> Option<PathBuf> {
    match code.library() {
        Some(path) => Some(job.folder.join(path)).filter(|it| has_sources(it)),
        None => code.file()?.parent().map(PathBuf::from),
    }
}

/// How the `go` command names the code's package, if that can be built with the first, which is in `home`.
fn pattern_of(
    code: &Code,
    job: &Job<'_>,
    home: Option<&Path>,
    module: &mut Module<'_>,
) -> Option<PathBuf> {
    let Some(folder) = folder_of(code, job) else { return code.library().map(PathBuf::from) };
    if module.is_stand_in() {
        module.adopt(code.file().filter(|_| home == Some(&folder))?);
        return Some(module.root.clone());
    }
    let folder = folder.canonicalize().ok()?;
    let top = folder.ancestors().find(|it| it.join(MANIFEST).is_file())?;
    let inside = folder.strip_prefix(top).ok()?;
    let is_whole = code.file().is_some_and(|it| it.ends_with(MANIFEST)) && !has_sources(&folder);
    let place = module.root.join(if is_whole { Path::new("...") } else { inside });
    (module.root.canonicalize().ok()? == top).then(|| place.components().collect())
}
