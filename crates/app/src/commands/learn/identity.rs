//! Which implementation stored observations are of, and whether they still hold.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use sneakpath_connect::Target;
use sneakpath_formats::{holds_model, is_model_file};
use sneakpath_languages::Language;
use sneakpath_process::os;

use super::Job;
use crate::files::{self, id_of};
use crate::measure::code_mutation::walk::own_files;
use crate::project::subject::Subject;
use crate::runs::store::Earlier;

/// A folder with more is no project, and its code is taken as unknown.
const MAX_FILES: usize = 5000;
/// An adapter may well write to a file with such a name, which then is no part of it.
const DATA: &[&str] = &["log", "txt", "csv", "tsv", "json", "jsonl", "out", "db", "pid", "count"];
/// Keys of `sneakpath.toml` that no answer depends on.
const IDLE_KEYS: &[&str] = &["learn", "effort", "seed", "model"];

pub struct Identity {
    /// A hash, since a command may hold a secret.
    pub name: String,
    /// A hash of its settings, and of the files that it is known to consist of.
    pub version: String,
    insight: Insight,
}

/// How much of an implementation its version covers.
#[derive(Clone, Copy)]
enum Insight {
    /// A model.
    Whole,
    /// An adapter, which may lead to a device that has changed, or a class, which may read its settings.
    Front,
    Nothing,
}

impl Identity {
    pub fn of(Job { subject, config, request, .. }: &Job<'_>) -> Self {
        let mut hasher = blake3::Hasher::new();
        let mut settings: toml::Table = config.text().parse().unwrap_or_default();
        settings.retain(|key, _| !IDLE_KEYS.contains(&key));
        let timeout = request.implementation.deadlines.timeout;
        hasher.update(format!("{} {timeout:?} {settings:?}", env!("CARGO_PKG_VERSION")).as_bytes());

        let named = subject.files().into_iter().filter(|file| is_program(file));
        let named = Vec::from_iter(named.map(|file| files::resolved(&file)));
        let sources = sources_around(subject, &named);
        for file in named.iter().chain(sources.iter().flatten()) {
            hasher.update(file.as_os_str().as_encoded_bytes());
            // One that cannot be read counts by its name.
            let _ = File::open(file).and_then(|it| hasher.update_reader(it).map(drop));
        }
        let insight = match subject {
            _ if named.is_empty() || sources.is_none() => Insight::Nothing,
            Subject::Model(_) => Insight::Whole,
            _ if config.run.has_server() => Insight::Nothing,
            Subject::Program { .. } => Insight::Front,
        };
        let version = hasher.finalize().to_hex().to_string();
        Self { name: id_of(format!("{subject:?}")), version, insight }
    }

    /// Whether a run over these inputs may take the earlier one's observations for its own.
    pub fn goes_on_from(&self, earlier: &Earlier, inputs: &[String]) -> bool {
        let outlasts_a_run = match self.insight {
            Insight::Whole => true,
            // Whoever learns the same inputs again wants to know what has changed.
            Insight::Front => inputs.iter().any(|input| !earlier.inputs.contains(input)),
            Insight::Nothing => false,
        };
        earlier.version == self.version && (!earlier.is_finished || outlasts_a_run)
    }
}

fn is_program(file: &Path) -> bool {
    let is_data = file.extension().is_none_or(|ending| DATA.iter().any(|it| ending == *it));
    let is_model = || {
        is_model_file(&file.to_string_lossy()) && files::read(file).is_ok_and(|it| holds_model(&it))
    };
    file.is_file() && (!is_data || os::is_executable(file) || is_model())
}

/// The code that a program of these files may load. `None` if there is too much.
fn sources_around(subject: &Subject, named: &[PathBuf]) -> Option<BTreeSet<PathBuf>> {
    let (is_class, working) = match subject {
        Subject::Program { target, folder } if !named.is_empty() => {
            (matches!(target, Target::Code(_)), files::resolved(folder))
        }
        _ => return Some(BTreeSet::new()),
    };
    // An interpreter lies among all the programs of the system.
    let own = named.iter().filter(|file| is_class || Language::of(file).is_some());
    let folders = BTreeSet::from_iter(own.map(|file| files::folder_of(file)).chain([&*working]));
    let found = folders.into_iter().flat_map(|folder| own_files(folder, |_| true).flatten());
    let found = Vec::from_iter(found.take(MAX_FILES));
    let is_whole = found.len() < MAX_FILES;
    is_whole.then(|| found.into_iter().filter(|file| Language::of(file).is_some()).collect())
}
