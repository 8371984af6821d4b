//! `sneakpath compare`: the shortest calls on which two versions of some code differ.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use sneakpath_connect::Target;
use sneakpath_explorer::compare;
use sneakpath_languages::Language;
use sneakpath_mutate::{CallLab, CallTarget, LabError, Mutants};

use super::parts::{CommandResult, Context};
use super::pinned_file::{PinnedFile, budget};
use crate::error::{Error, Result, Status};
use crate::files::output::{self, Kind};
use crate::measure::code_mutation::unmutated;
use crate::project::config::Config;
use crate::project::flag_values::Amount;
use crate::project::implementation::{self, Deadlines};
use crate::project::subject::Subject;

/// Of both versions together. The time is for slow code.
const STEPS: u64 = 1_200_000;
const TIME: Duration = Duration::from_secs(30);

pub struct Request {
    /// Each as `--impl` takes it.
    pub old: String,
    pub new: String,
    /// For tests that fail until the new version does as the old.
    pub output: Option<PathBuf>,
    pub effort: Option<Amount>,
    pub seed: Option<u64>,
    pub deadlines: Deadlines,
}

#[derive(Serialize)]
pub struct Compared {
    /// One for each cause, the shortest first.
    pub differences: Vec<Difference>,
    /// What the old version has, and the new one in the same language lacks.
    pub removed: Vec<String>,
    pub compared: Vec<String>,
    pub not_compared: Vec<NotCompared>,
    pub tests: usize,
    pub calls: u64,
    /// Of the old version and of the new. A library's are not counted.
    pub statements: [Option<Statements>; 2],
    /// Whether the clock has ended the search.
    pub cut_short: bool,
    /// The tests in the file that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tests_written: Option<usize>,
}

#[derive(Serialize)]
pub struct Difference {
    /// The callable in which it most likely lies.
    pub cause: String,
    pub calls: Vec<String>,
    pub old: String,
    pub new: String,
}

#[derive(Serialize)]
pub struct NotCompared {
    pub name: String,
    pub why: String,
}

#[derive(Serialize)]
pub struct Statements {
    pub covered: usize,
    pub total: usize,
}

impl CommandResult for Compared {
    fn conclude(self) -> Result<Status> {
        Ok(Status::finding_if(!self.differences.is_empty() || !self.removed.is_empty()))
    }
}

pub fn run(request: Request, Context { progress, .. }: Context) -> Result<Compared> {
    let config = &Config::of_folder(Path::new(""))?;
    implementation::end_children_on_signal()?;
    let (old, new) =
        (version(&request.old, &request, config)?, version(&request.new, &request, config)?);
    let [old_language, language] = [&old, &new].map(|it| Language::of_code(&it.1.sources[0]));
    if let Some(path) = &request.output {
        if Language::of(path) != Some(language) {
            let (path, name) = (path.display(), language.name);
            return Err(Error::Input(format!(
                "the tests call the new version, so {path} must be a file of {name}"
            )));
        }
        output::guard(path, Kind::Pinned(language, "compare"))?;
    }
    progress.begin("building both versions", None);
    let (mut old_lab, mut new_lab) =
        (CallLab::open(&old.1, &old.0)?, CallLab::open(&new.1, &new.0)?);
    let catalogues = [&old_lab, &new_lab].map(|it| it.catalogue().clone());
    let place = (&*catalogues[1], &*new.0.original.root);
    let file = request
        .output
        .as_deref()
        .map(|it| PinnedFile::new(it, (language, "compare"), place, &new.1.settings));
    let file = file.transpose()?;
    let (seed, budget) = (
        request.seed.or(config.seed).unwrap_or_default(),
        &budget(request.effort, Some(STEPS), TIME),
    );
    let is_port = old_language != language;
    let found = compare([&mut old_lab, &mut new_lab], !is_port, (seed, budget), progress)
        .map_err(LabError::from)?;
    progress.end();

    let (removed, only_in_old) =
        if is_port { (Vec::new(), found.only_in_old) } else { (found.only_in_old, Vec::new()) };
    let reasons = [
        (only_in_old, "only the old version has it"),
        (found.only_in_new, "only the new version has it"),
        (
            found.outlined,
            "some of its results are too large or hold objects, so only their outline was compared",
        ),
        (found.unsteady, "its results vary from run to run"),
    ];
    let reasons = reasons
        .into_iter()
        .flat_map(|(names, why)| names.into_iter().map(move |it| (it, why.to_owned())));
    let reasons = indexmap::IndexSet::<_>::from_iter(
        reasons
            .chain(found.uncalled)
            .chain(catalogues.iter().flat_map(|it| it.passed_over.clone())),
    );
    let not_compared =
        Vec::from_iter(reasons.into_iter().map(|(name, why)| NotCompared { name, why }));
    if !found.has_seen_a_result && found.differences.is_empty() {
        let gone = removed.iter().map(|it| format!("\n  {it}: only the old version has it"));
        let reasons =
            gone.chain(not_compared.iter().map(|it| format!("\n  {}: {}", it.name, it.why)));
        let reasons = String::from_iter(reasons.take(10));
        return Err(Error::Input(format!(
            "nothing could be called in both versions and compared{reasons}"
        )));
    }
    let write = |file: PinnedFile<'_>| -> Result<usize> {
        let pins = found.differences.iter().filter_map(|it| it.test.clone());
        let pins = Vec::from_iter(pins.filter(|it| file.can_hold(it)));
        let header = "These tests expect what the old version does, so each fails until the new one does the same.";
        if !pins.is_empty() {
            file.write(&file.text(&[header], &pins)?)?;
        }
        Ok(pins.len())
    };
    Ok(Compared {
        tests_written: file.map(write).transpose()?,
        differences: (found.differences.into_iter())
            .map(|it| Difference { cause: it.cause, calls: it.calls, old: it.old, new: it.new })
            .collect(),
        compared: found.compared,
        tests: found.scripts,
        calls: budget.calls(),
        statements: found
            .statements
            .map(|(covered, total)| (total > 0).then_some(Statements { covered, total })),
        cut_short: budget.is_cut_short(),
        removed,
        not_compared,
    })
}

fn version(text: &str, request: &Request, config: &Config) -> Result<(Mutants, CallTarget)> {
    match &Subject::named(text, Path::new(""))? {
        subject @ Subject::Program { target: Target::Code(code), .. } => {
            if let Some(file) = code.file().filter(|it| !it.exists()) {
                return Err(crate::files::not_found(file));
            }
            unmutated(subject, code, config, request.deadlines.settings(config))
        }
        _ => Err(Error::Input(format!(
            "`{text}` lists no calls to try, so it cannot be compared with no model: name a source \
             file, a class or a library, or run `sneakpath test` with a model"
        ))),
    }
}
