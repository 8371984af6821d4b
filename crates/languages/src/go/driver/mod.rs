//! Builds the Go driver, which finds members by reflection.
//!
//! Generated code names what reflection cannot find: the type, its constructors, and the constants
//! and variables of packages. It is added to the user's packages by `go build -overlay`, so it sees
//! what they do not export, and no file is written among theirs.

pub(super) mod declarations;
pub(super) mod expressions;
pub(super) mod glue;
pub(super) mod library;
pub(super) mod module;
pub(super) mod tested_type;

use std::path::{Path, PathBuf};

use sneakpath_connect::driver::{Abilities, Built, Driver, Job, Library};
use sneakpath_process::BuildError;

use self::declarations::Declarations;
use self::expressions::Expression;
use self::glue::Glue;
pub(super) use self::module::LONE_MODULE;
use self::module::{Module, Package};
use self::tested_type::TestedType;
use super::runtime;
use crate::generated::nothing_to_test;
use crate::launch::with_protocol_moved;

const RUNTIME: &[(&str, &str)] = &embedded!(
    "../embedded/driver",
    [
        "arguments.go",
        "binding.go",
        "collections.go",
        "expressions.go",
        "handles.go",
        "listing.go",
        "makers.go",
        "members.go",
        "outputs.go",
        "results.go",
        "serve.go",
        "shape.go",
        "subject.go",
        "surroundings.go",
        "target.go",
    ]
);
/// What the driver and the caller share.
const COMMON: &[(&str, &str)] = &embedded!(
    "../embedded/common",
    [
        "enums.go",
        "exceptions.go",
        "json.go",
        "link.go",
        "memory.go",
        "packages.go",
        "timeline.go",
        "variables.go"
    ]
);
/// Only where it is needed, since it links the package `testing`.
const VIRTUAL_TIME: &[(&str, &str)] = &embedded!("../embedded/common", ["virtual_time.go"]);
/// The folders that are added to the module.
const RUNTIME_FOLDER: &str = "sneakpath_driver";
pub(super) const MAIN_FOLDER: &str = "sneakpath_main";
/// Go runs the `init` functions of a package in the order of their files' names, and this one's last.
pub(super) const GLUE_FILE: &str = "zzzz_sneakpath.go";

#[derive(Debug)]
pub(super) struct GoDriver;

impl Driver for GoDriver {
    fn build(&self, job: &Job<'_>) -> Result<Built, BuildError> {
        let mut module = Module::open(job.code, &job.file, job.settings, job.builds)?;
        let packages = module.packages()?;
        let Some(target) = packages.last() else {
            return Err(nothing_to_test(job, "it holds no package"));
        };
        let declared = module.declarations(target)?;
        let tested = TestedType::find(&declared, job, target.is_own())
            // A mistake in the source can hide a type, and the compiler explains it better.
            .or_else(|why| module.check().and(Err(nothing_to_test(job, why))))?;
        let program = build_program(job, &mut module, &packages, &declared, &tested)?;
        Ok(Built { invocation: with_protocol_moved(job.folder, program), binding: None })
    }

    fn abilities(&self) -> Abilities {
        Abilities::ALL
    }

    fn library(&self, text: &str, folder: &Path) -> Option<Library> {
        library::read(text, folder)
    }
}

/// The import path of the embedded package.
pub(super) fn embedded_path(module: &Module<'_>) -> String {
    format!("{}/{RUNTIME_FOLDER}", module.path)
}

/// Adds that package: these files, and the common ones.
pub(super) fn add_embedded(
    module: &mut Module<'_>,
    files: &[(&str, &str)],
    has_time: bool,
) -> Result<(), BuildError> {
    let mut all = files.iter().chain(COMMON).chain(VIRTUAL_TIME.iter().filter(|_| has_time));
    all.try_for_each(|(name, text)| module.add(module.root.join(RUNTIME_FOLDER).join(name), text))
}

/// The last of the packages is the target.
fn build_program(
    job: &Job<'_>,
    module: &mut Module<'_>,
    packages: &[Package],
    declared: &Declarations,
    tested: &TestedType,
) -> Result<PathBuf, BuildError> {
    let (target, others) = packages.split_last().expect("the target was found among them");
    let (root, driver) = (module.root.clone(), embedded_path(module));
    add_embedded(module, RUNTIME, job.interface.has_time)?;

    let mut glue = Glue::new(&driver, target, others, declared);
    for package in others {
        if package.is_own() {
            let text = glue::of_own_package(&driver, package, &module.declarations(package)?);
            module.add(package.dir.join(GLUE_FILE), &text)?;
        } else if target.imports.contains(&package.import_path) && package.is_public_library() {
            glue.declare_imported(package, &module.declarations(package)?);
        }
    }
    let is_woven = others.iter().any(|package| package.import_path == runtime::MODULE);
    glue.aim(job, tested, is_woven);

    // Only a package below the target can import it, if it is an internal one.
    let home = if target.is_own() { target.dir.clone() } else { root.join(MAIN_FOLDER) };
    let main = if glue.serves() { home.clone() } else { home.join(MAIN_FOLDER) };
    if main != home {
        module.add(main.join("main.go"), &glue::main_for(&driver, target))?;
    }
    let mut expressions = Expression::all(job, declared, tested);
    loop {
        module.add(home.join(GLUE_FILE), &glue.text(&expressions))?;
        match module.build(&main) {
            Err(error) if expressions::learn_from(&error, &mut expressions) => {}
            outcome => return outcome,
        }
    }
}
