//! `sneakpath.toml`: what would otherwise be typed with each command.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use sneakpath_connect::{Extent, Settings, Target};
use sneakpath_engine::{Criterion, Oracle};
use sneakpath_languages::LANGUAGES;
use sneakpath_model::{Diagnostic, Model, Source, Span};
use sneakpath_mutate::CallPattern;

use super::subject::Subject;
use super::toml_values::{
    Item, Parsed, complaint, names, number, paths, read, string, texts, words, wrong_type,
};
use super::{flag_values, toml_values};
use crate::error::{Error, Result};
use crate::files;
use crate::files::output::is_learned;

pub const FILE_NAME: &str = "sneakpath.toml";

const FORMAT: u64 = 1;
const KEYS: &[&str] = &[
    "format",
    "model",
    "impl",
    "command",
    "suite",
    "criteria",
    "operators",
    "mutate",
    "exclude",
    "skip_calls",
    "root",
    "writable",
    "ignore",
    "test_command",
    "oracle",
    "effort",
    "jobs",
    "seed",
    "extra_states",
    "budget",
    "timeout",
    "start_timeout",
    "build_timeout",
    "methods",
    "learn",
];

/// Paths here already start at the current folder.
#[derive(Default)]
pub struct Config {
    pub path: Option<PathBuf>,
    pub model: Option<PathBuf>,
    pub subject: Option<Subject>,
    /// Whether the file's own `impl` is a server, whatever has since become the subject.
    pub names_an_address: bool,
    pub suite: Option<PathBuf>,
    pub criteria: Vec<Criterion>,
    pub operators: Vec<flag_values::Operators>,
    pub mutate: Vec<PathBuf>,
    /// Patterns for the files that are not mutated.
    pub exclude: Vec<PathBuf>,
    pub skip_calls: Vec<CallPattern>,
    pub root: Option<PathBuf>,
    /// Where mutants may write outside their copy.
    pub writable: Vec<PathBuf>,
    pub ignore: Option<PathBuf>,
    pub test_command: Option<Vec<String>>,
    pub oracle: Option<Oracle>,
    pub effort: Option<flag_values::Amount>,
    pub jobs: Option<u16>,
    pub seed: Option<u64>,
    pub extra_states: Option<usize>,
    pub budget: Option<usize>,
    pub timeout: Option<Duration>,
    pub start_timeout: Option<Duration>,
    pub build_timeout: Option<Duration>,
    /// The inputs of the `[learn]` table.
    pub inputs_to_learn: Vec<String>,
    /// Holds the drivers' own keys and tables.
    pub run: Settings,
    methods: IndexMap<String, (Span, String)>,
    source: Option<Source>,
}

impl Config {
    /// The folder's configuration, which is empty if it has none.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = files::read(&path)?;
        let config =
            Self::parse(source.text(), folder).map_err(|error| Error::in_file(&source, *error))?;
        Ok(Self { path: Some(path), source: Some(source), ..config })
    }

    fn parse(text: &str, folder: &Path) -> Parsed<Self> {
        let table = toml_values::parse_versioned(text, "configuration", FORMAT)?;
        let mut config = Self::default();
        for (key, item) in toml_values::in_order(&table) {
            let name: &str = key.get_ref();
            match name {
                "format" => {}
                "model" => config.model = Some(folder.join(string(item)?)),
                "impl" | "command" if config.subject.is_some() => {
                    return Err(complaint(key.span(), "give either `impl` or `command`, not both"));
                }
                "impl" => {
                    let subject = Subject::named(string(item)?, folder);
                    config.subject = Some(subject.map_err(|why| complaint(item.span(), why))?);
                    config.names_an_address = matches!(
                        config.subject,
                        Some(Subject::Program { target: Target::Server(_), .. })
                    );
                }
                "command" => config.subject = Some(Subject::command(words(item)?, folder)),
                "suite" => config.suite = Some(folder.join(string(item)?)),
                "criteria" => config.criteria = names(item)?,
                "operators" => config.operators = names(item)?,
                "mutate" => config.mutate = paths(item, folder)?,
                "exclude" => {
                    let patterns = texts(item, flag_values::file_pattern)?;
                    config.exclude = patterns.iter().map(|it| folder.join(it)).collect();
                }
                "skip_calls" => config.skip_calls = texts(item, str::parse)?,
                "root" => config.root = Some(folder.join(string(item)?)),
                "writable" => config.writable = paths(item, folder)?,
                "ignore" => config.ignore = Some(folder.join(string(item)?)),
                "test_command" => config.test_command = Some(words(item)?),
                "oracle" => {
                    let oracle = string(item)?.parse();
                    config.oracle = Some(oracle.map_err(|why| complaint(item.span(), why))?);
                }
                "effort" => config.effort = Some(number(item, flag_values::amount)?),
                "jobs" => config.jobs = Some(number(item, flag_values::jobs)?),
                "seed" => config.seed = Some(number(item, flag_values::whole)?),
                "extra_states" => {
                    config.extra_states = Some(number(item, flag_values::extra_states)?)
                }
                "budget" => config.budget = Some(number(item, flag_values::count)?),
                "timeout" => config.timeout = Some(number(item, flag_values::seconds)?),
                "start_timeout" => config.start_timeout = Some(number(item, flag_values::seconds)?),
                "build_timeout" => config.build_timeout = Some(number(item, flag_values::seconds)?),
                "methods" => config.methods = methods(item)?,
                "learn" => config.inputs_to_learn = inputs_to_learn(item)?,
                _ if Settings::KEYS.contains(&name) => {
                    read(item, |value| config.run.read(name, value))?
                }
                _ => {
                    let tables = LANGUAGES.iter().map(|language| &language.options);
                    let Some(table) = tables.clone().find(|table| table.key == name) else {
                        let keys =
                            KEYS.iter().chain(Settings::KEYS).chain(tables.map(|it| &it.key));
                        return Err(toml_values::unknown_key(key, &Vec::from_iter(keys.copied())));
                    };
                    read(item, |value| table.read(value, &mut config.run))?
                }
            }
        }
        Ok(config)
    }

    /// Where it is, or else the current folder.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().map_or(Path::new(""), files::folder_of)
    }

    /// One that names another model binds that model's inputs and states, so it cannot serve this.
    pub fn serves(&self, model: &Path) -> bool {
        self.model.as_ref().is_none_or(|named| files::is_same(named, model))
    }

    /// What of it applies to a model in its folder. A learned one was made with its tables,
    /// whichever model it names.
    pub fn for_model(self, file: &Path, sources: &[Source]) -> Self {
        match self.serves(file) {
            true => self,
            false if is_learned(sources) => Self { suite: None, criteria: Vec::new(), ..self },
            false => Self::default(),
        }
    }

    /// The file's text, or an empty one.
    pub fn text(&self) -> &str {
        self.source.as_ref().map_or("", Source::text)
    }

    /// The suite files and the criteria for a command that names neither.
    pub fn usual_tests(&self) -> (Vec<PathBuf>, Vec<Criterion>) {
        match &self.suite {
            None if self.criteria.is_empty() => (Vec::new(), vec![Criterion::Default]),
            suite => (suite.iter().cloned().collect(), self.criteria.clone()),
        }
    }

    /// `[methods]` as it is written.
    pub fn methods(&self) -> IndexMap<String, String> {
        self.methods.iter().map(|(name, (_, member))| (name.clone(), member.clone())).collect()
    }

    /// Holds the `[tcp]` and `[http]` tables to the model.
    pub fn check_requests(&self, model: &Model) -> Result<()> {
        let extent = if is_learned(&model.sources) { Extent::Part } else { Extent::Whole };
        match (self.run.check_requests(model, extent), &self.source) {
            (Err(mistake), Some(source)) => {
                Err(Error::in_file(source, *complaint(mistake.span, mistake.message)))
            }
            (outcome, _) => outcome.map_err(|mistake| Error::Input(mistake.message)),
        }
    }

    /// The `[methods]` table: members for inputs, observers, `wait`, `state` and states.
    pub fn methods_for(&self, model: &Model) -> Result<IndexMap<String, String>> {
        let is_no_input = |name: &str| {
            let mut states = model.states.iter().map(|state| state.shown_name()).chain(["state"]);
            model.observers.iter().any(|observer| observer.name == name)
                || model.wait.is_some() && name == "wait"
                || states.any(|state| state == name)
        };
        let mut methods = IndexMap::new();
        for (name, (span, method)) in &self.methods {
            let name = match (model.input_named(name), &self.source) {
                (Ok(input), _) => &model[input].name,
                _ if is_no_input(name) || is_learned(&model.sources) => name,
                (Err(why), Some(source)) => {
                    return Err(Error::in_file(source, Diagnostic::error(*span, why.to_string())));
                }
                (Err(why), None) => return Err(Error::Input(why.to_string())),
            };
            methods.insert(name.clone(), method.clone());
        }
        Ok(methods)
    }
}

fn inputs_to_learn(item: &Item<'_>) -> Parsed<Vec<String>> {
    let table = item.get_ref().as_table().ok_or_else(|| wrong_type(item, "a table"))?;
    if let Some(key) = table.keys().find(|key| key.get_ref() != "inputs") {
        return Err(toml_values::unknown_key(key, &["inputs"]));
    }
    let inputs = table.get("inputs").into_iter().flat_map(toml_values::each);
    inputs.map(|input| string(input).map(str::to_owned)).collect()
}

fn methods(item: &Item<'_>) -> Parsed<IndexMap<String, (Span, String)>> {
    let table = item.get_ref().as_table().ok_or_else(|| wrong_type(item, "a table"))?;
    let entries = table.iter().map(|(input, method)| {
        Ok((input.get_ref().to_string(), (Span::new(0, input.span()), string(method)?.to_owned())))
    });
    entries.collect()
}
