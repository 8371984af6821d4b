//! A Makefile that has a target `test` or `check`.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_mutate::Framework;
use sneakpath_mutate::own_tests::{Job, Runner, command_runner};
use sneakpath_process::BuildError;

use super::{C, extras};
use crate::Layout;
use crate::launch::touch_sources;

/// In the order in which make looks for them.
const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
/// Where there are both, `check` is often a linter.
const TARGETS: [&str; 2] = ["test", "check"];
const SIGNS_OF_C: [&str; 6] = ["CC", "cc ", "clang", "CFLAGS", ".c", ".o"];

#[derive(Debug)]
pub(super) struct Make;

impl Framework for Make {
    fn name(&self) -> &'static str {
        "make"
    }

    /// Projects in other languages have such Makefiles too, and some of them have a little C.
    fn runs_in(&self, folder: &Path) -> bool {
        let Some(text) = makefile_in(folder).filter(|text| target_in(text).is_some()) else {
            return false;
        };
        let mut markers = Layout::all().flat_map(|layout| layout.project_markers);
        let is_foreign = markers.any(|name| folder.join(name).exists());
        let builds_c = SIGNS_OF_C.iter().any(|sign| text.contains(sign));
        (!is_foreign || builds_c && text.contains("CFLAGS")) && extras::has_sources(folder)
    }

    fn claims(&self, sample: &Path) -> bool {
        C.kind_of(sample).is_some() && self.locate(sample).is_ok()
    }

    fn locate(&self, named: &Path) -> Result<PathBuf, &'static str> {
        let project = named.ancestors().find(|it| target_for(it).is_some());
        project.map(Path::to_owned).ok_or("is under no Makefile with a target `test` or `check`")
    }

    fn open(&self, tests: &Path, job: Job) -> Result<Box<dyn Runner>, BuildError> {
        let target = target_for(tests).unwrap_or(TARGETS[0]);
        // Many Makefiles do not know what a file includes, and would take old objects for a mutant's.
        touch_sources(&job.root, &["c", "cc", "cpp"])
            .map_err(BuildError::file("write in", &job.root))?;
        // With `-k`, one failure does not keep the other tests from being built.
        let words = ["make", "-k", target].map(str::to_owned);
        command_runner(words.into(), Job { folder: tests.into(), ..job })
    }
}

fn makefile_in(folder: &Path) -> Option<String> {
    let bytes = MAKEFILES.iter().find_map(|name| fs::read(folder.join(name)).ok())?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn target_for(folder: &Path) -> Option<&'static str> {
    target_in(&makefile_in(folder)?)
}

fn target_in(makefile: &str) -> Option<&'static str> {
    let rules = makefile.lines().filter(|line| !line.starts_with(['\t', '#']));
    let rules = rules.filter_map(|line| line.split_once(':'));
    let rules = rules.filter(|(left, right)| !left.contains('=') && !right.starts_with('='));
    let targets = Vec::from_iter(rules.flat_map(|(targets, _)| targets.split_whitespace()));
    TARGETS.into_iter().find(|target| targets.contains(target))
}
