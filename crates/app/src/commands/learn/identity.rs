//! Which implementation stored observations are of, and whether they still hold.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use sneakpath_connect::Target;
use sneakpath_formats::holds_model;
use sneakpath_languages::Language;
use sneakpath_process::os;

use super::Job;
use crate::files::output::is_learned;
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
    /// A class or a model.
    Whole,
    /// An adapter, which may lead to a device or a service that has changed.
    Front,
    Nothing,
}

impl Identity {
    pub fn of(Job { subject, config, request, .. }: &Job<'_>) -> Self {
        let named = subject.files().into_iter().filter(|it| is_program(it));
        let named = Vec::from_iter(named.map(|file| files::resolved(&file)));
        let mut folders =
            BTreeSet::from_iter(named.iter().map(|it| files::folder_of(it).to_owned()));
        let insight = match subject {
            Subject::Model(place) if place.is_file() => Insight::Whole,
            Subject::Program { target, folder }
                if !named.is_empty() && !config.run.has_server() =>
            {
                folders.insert(files::resolved(folder));
                if matches!(target, Target::Code(_)) { Insight::Whole } else { Insight::Front }
            }
            _ => Insight::Nothing,
        };
        // A program's own file may lie among all those of the system.
        folders.retain(|folder| {
            let holds = |file: &PathBuf| file.starts_with(folder) && Language::of(file).is_some();
            named.iter().any(holds)
        });
        let sources: Option<Vec<_>> = folders.iter().map(|folder| sources_in(folder)).collect();
        let insight = if sources.is_some() { insight } else { Insight::Nothing };

        let mut hasher = blake3::Hasher::new();
        let mut settings: toml::Table = config.text().parse().unwrap_or_default();
        settings.retain(|key, _| !IDLE_KEYS.contains(&key));
        let timeout = request.implementation.deadlines.timeout;
        hasher.update(format!("{} {timeout:?} {settings:?}", env!("CARGO_PKG_VERSION")).as_bytes());
        let other_model = matches!(subject, Subject::Model(_)).then(|| subject.files());
        for file in named
            .iter()
            .chain(sources.iter().chain([&Vec::from_iter(other_model)]).flatten().flatten())
        {
            hasher.update(file.as_os_str().as_encoded_bytes());
            // One that cannot be read counts by its name.
            let _ = File::open(file).and_then(|it| hasher.update_reader(it).map(drop));
        }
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
    let is_model = || files::read(file).is_ok_and(|it| holds_model(&it) && !is_learned(&[it]));
    file.is_file() && (!is_data || os::is_executable(file) || is_model())
}

/// The code that a program in the folder may load. `None` if there is too much.
fn sources_in(folder: &Path) -> Option<Vec<PathBuf>> {
    let mut found = Vec::from_iter(own_files(folder, |_| true).flatten().take(MAX_FILES));
    let is_whole = found.len() < MAX_FILES;
    found.retain(|file| Language::of(file).is_some());
    is_whole.then_some(found)
}
