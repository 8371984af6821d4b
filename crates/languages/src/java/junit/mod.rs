//! JUnit 4 to 6: under Maven, under Gradle, or with no build tool.
//!
//! A build tool's own command is the judge (`own`). Its first run is watched, to learn which JVMs it
//! starts (`survey`) and what it builds (`products`). Mutants are then compiled (`recompile`) and run
//! in such JVMs (`jvms`) without it (`fast`).

mod build_tool;
mod dependencies;
mod edits;
mod fast;
mod fork;
mod gradle;
mod javac;
mod jvms;
mod maven;
mod own;
mod plain;
mod products;
mod recompile;
mod reports;
mod request;
mod sharing;
mod survey;
mod test_files;

use std::fs;
use std::path::Path;

use sneakpath_mutate::Framework;
use sneakpath_mutate::own_tests::{Job, Role, Runner};
use sneakpath_process::BuildError;

use self::build_tool::Build;
pub(crate) use self::dependencies::Dependencies;
pub(crate) use self::test_files::{in_java as java_files_in, types_in};
use super::JAVA;

#[derive(Debug)]
pub(super) struct Junit;

impl Framework for Junit {
    fn name(&self) -> &'static str {
        "JUnit"
    }

    fn runs_in(&self, folder: &Path) -> bool {
        let has_test =
            || test_files::below(folder).iter().any(|it| test_files::is_test(it, folder));
        (build_tool::is_project(folder) || names_class_path(folder)) && has_test()
    }

    fn claims(&self, sample: &Path) -> bool {
        JAVA.kind_of(sample).is_some()
    }

    fn has_faster_edits(&self) -> bool {
        true
    }

    fn learns_from_own_run(&self) -> bool {
        true
    }

    fn open(&self, tests: &Path, job: Job) -> Result<Box<dyn Runner>, BuildError> {
        Ok(match Build::of(tests, &job)? {
            None => Box::new(plain::PlainRunner::open(tests, job)?),
            Some(build) if job.role == Role::Own => Box::new(own::OwnRunner::new(build, job)),
            Some(build) => Box::new(fast::FastRunner::open(build, job)?),
        })
    }
}

/// The top of the build that has this folder as a module.
pub(super) fn workspace_of(project: &Path) -> Option<&Path> {
    maven::reactor_of(project).or_else(|| gradle::build_around(project))
}

fn names_class_path(folder: &Path) -> bool {
    let text = fs::read_to_string(folder.join("sneakpath.toml")).unwrap_or_default();
    let settings = text.parse::<toml::Table>().unwrap_or_default();
    settings.get("java").is_some_and(|java| java.get("class_path").is_some())
}
