//! The parts of a mutation that a search with no model needs: the code to call, and what the
//! user's own tests leave alive.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use serde_json::Value as Json;
use sneakpath_connect::{Code, Origin, Settings};
use sneakpath_languages::{Language, foreign_folders, tool_caches};
use sneakpath_mutate::{
    CallTarget, LabError, MutantResult, Mutants, Original, OwnSuite, ProjectCopy,
};

use super::own_rows::OwnRows;
use super::{CellCache, Mutation, own_suite_at, own_suite_in, sources, writable};
use crate::error::Result;
use crate::project::config::Config;
use crate::project::subject::Subject;

/// For one script, unless the user has set a `timeout`. Endless loops are ended sooner, by ticks.
const DEADLINE: Duration = Duration::from_secs(3);

/// What the user's own tests do.
#[derive(Default)]
pub struct OwnVerdicts {
    pub results: BTreeMap<usize, MutantResult>,
    /// For each test, its calls into the mutated code.
    pub calls: Vec<Vec<Json>>,
}

fn call_target(language: &Language, sources: Vec<Code>, settings: Settings) -> CallTarget {
    let is_usual = settings.step_deadline == Settings::default().step_deadline;
    let deadline = if is_usual { DEADLINE } else { settings.step_deadline };
    CallTarget { caller: language.caller, sources, settings, deadline }
}

/// The code that a subject names, with probes and no mutant.
pub fn unmutated(
    subject: &Subject,
    code: &Code,
    config: &Config,
    usual: Settings,
) -> Result<(Mutants, CallTarget)> {
    let code = code.with_file(code.file().map(sources::real).transpose()?);
    let (files, root, folder) = match code.file() {
        Some(_) => {
            let found = sources::find(&[], config.folder(), Some(subject), &[])?;
            let (root, folder) = sources::root(&found.files, config, Some(subject), &[])?;
            (sources::read_all(found, &[], &root)?.0, root, folder)
        }
        None => (Vec::new(), sources::real(Path::new(""))?, sources::real(Path::new(""))?),
    };
    let writable = writable::around(tool_caches(&files), &root);
    let original = Original { root, foreign: foreign_folders(), writable, overlay: None };
    let mutants = Mutants { original, files, changes: Vec::new(), list: Vec::new(), skipped: 0 };
    let settings = Settings { folder, cache: None, ..usual };
    Ok((mutants, call_target(Language::of_code(&code), vec![code], settings)))
}

impl Mutation {
    /// All that is public in its files of that language.
    pub fn call_target(&self, language: &'static Language, usual: Settings) -> CallTarget {
        let own = self.mutants.files.iter().filter(|it| Language::of(&it.path) == Some(language));
        let code = |path| Code {
            language: language.name,
            driver: language.driver,
            origin: Origin::File(self.mutants.original.root.join(path)),
            name: None,
        };
        call_target(language, own.map(|it| code(&it.path)).collect(), self.settings(usual))
    }

    /// The inner error says that the tests do not pass, do not run, or run none of the code.
    pub fn own_verdicts(
        &self,
        (suite, usual): (&OwnSuite, &Settings),
        cell_cache: &CellCache<'_>,
        records_calls: bool,
    ) -> Result<std::result::Result<OwnVerdicts, LabError>> {
        let tests = &self.own_tests(suite, usual.clone());
        let lab = &match self.own_lab(tests, records_calls) {
            Ok(lab) => lab,
            Err(why) => return Ok(Err(why)),
        };
        let calls = lab.coverage().tests.iter().map(|it| it.recorded.clone()).collect();
        let judged =
            OwnRows::new(self, cell_cache, (tests, lab), None).judge(&self.open_mutants())?;
        Ok(judged
            .map(|(results, _)| OwnVerdicts { results, calls })
            .ok_or(LabError::NothingReached))
    }

    /// The project's tests, by the files that a copy has.
    pub fn suite_in_copy(&self) -> Result<Option<OwnSuite>> {
        self.found_in_copy(|copy| own_suite_in(&copy.path_of(&self.folder)).ok())
    }

    /// The tests of a file that a copy has. Its path is absolute.
    pub fn suite_in_copy_at(&self, file: &Path) -> Result<Option<OwnSuite>> {
        if !file.starts_with(&self.mutants.original.root) {
            return Ok(None);
        }
        self.found_in_copy(|copy| own_suite_at(&copy.path_of(file)).ok().flatten())
    }

    fn found_in_copy(
        &self,
        find: impl FnOnce(&ProjectCopy) -> Option<OwnSuite>,
    ) -> Result<Option<OwnSuite>> {
        let copy = ProjectCopy::of(&self.mutants.original).map_err(LabError::from)?;
        Ok(find(&copy).map(|suite| {
            let parts = suite.parts().iter().map(|(it, path)| (*it, copy.original_of(path)));
            OwnSuite::InFrameworks(parts.collect())
        }))
    }
}
