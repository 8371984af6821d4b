//! A model with its configuration, found from what the user typed.

pub mod choices;
pub mod config;
pub mod examples;
pub mod flag_values;
pub mod implementation;
pub mod options;
pub mod pauses;
pub mod secrets;
pub mod subject;
pub mod suite_file;
pub mod toml_values;

use std::path::Path;

use sneakpath_connect::web::rip::is_flow_graph;
use sneakpath_engine::{Budget, Criterion, Progress, Purpose, Simulation, StateSpace};
use sneakpath_formats::{can_join, holds_model, is_document, is_model_file};
use sneakpath_model::{Machine, Model, Rejection, Source};

use self::config::Config;
use crate::error::{Error, Result};
use crate::files;

/// A model, its configuration, and who hears of the work on them.
pub struct Project {
    pub model: Model,
    pub config: Config,
    pub progress: &'static dyn Progress,
}

impl Project {
    pub fn open(place: Option<&Path>, progress: &'static dyn Progress) -> Result<Self> {
        let (sources, config) = locate(place)?;
        Ok(Self { model: load(sources, progress)?, config, progress })
    }

    /// A model with no file, and so with no configuration.
    pub fn of(source: Source, progress: &'static dyn Progress) -> Result<Self> {
        Ok(Self { model: load(vec![source], progress)?, config: Config::default(), progress })
    }

    pub fn model_files(&self) -> impl Iterator<Item = &Path> {
        self.model.sources.iter().map(|source| Path::new(source.name()))
    }

    pub fn budget(&self) -> Budget {
        self.config.budget.map_or_else(Budget::default, Budget::new)
    }

    /// The state space that tests are made from. A model with an error in it can expect nothing.
    pub fn explore(&self, criteria: &[Criterion]) -> Result<StateSpace<'_>> {
        choices::need_fixed_expectations(&self.model)?;
        let purpose = Criterion::purpose(criteria, &self.model);
        self.without_errors(StateSpace::explore(&self.model, purpose, self.budget(), self.progress))
    }

    /// The same where deeper tests will follow, which get further for less.
    pub fn explore_briefly(&self, criteria: &[Criterion]) -> Result<StateSpace<'_>> {
        if self.config.budget.is_some() {
            return self.explore(criteria);
        }
        let purpose = Criterion::purpose(criteria, &self.model);
        self.without_errors(StateSpace::explore_briefly(&self.model, purpose, self.progress))
    }

    /// All the outcomes of a model that leaves choices, by which online tests find their way.
    pub fn explore_choices(&self) -> Result<StateSpace<'_>> {
        let Self { model, config, progress } = self;
        self.without_errors(match config.budget {
            Some(_) => StateSpace::explore(model, Purpose::Tests, self.budget(), *progress),
            None => StateSpace::explore_briefly(model, Purpose::Tests, *progress),
        })
    }

    fn without_errors<'m>(&self, space: StateSpace<'m>) -> Result<StateSpace<'m>> {
        if space.faults().is_empty() {
            return Ok(space);
        }
        let diagnostics = space.faults().iter().map(|fault| fault.finding(&self.model).diagnostic);
        let (sources, diagnostics) = (self.model.sources.clone(), diagnostics.collect());
        Err(Error::Rejected(Rejection { sources, diagnostics }))
    }
}

pub fn load_model(path: &Path, progress: &dyn Progress) -> Result<Model> {
    load(sources_at(path)?, progress)
}

fn load(sources: Vec<Source>, progress: &dyn Progress) -> Result<Model> {
    let model = sneakpath_formats::load(sources).map_err(Error::Rejected)?;
    progress.diagnose(&model.warnings, &model.sources);
    sneakpath_connect::web::check_shows(&model).map_err(|mistake| {
        Error::Rejected(Rejection { sources: model.sources.clone(), diagnostics: vec![*mistake] })
    })?;
    Ok(model)
}

/// The source of fixed expectations.
pub fn start<'a>(machine: &'a Machine<'a>) -> Result<Simulation<'a>> {
    choices::need_fixed_expectations(machine.model())?;
    Ok(starts(machine)?.swap_remove(0))
}

/// One for each way in which the model can start.
pub fn starts<'a>(machine: &'a Machine<'a>) -> Result<Vec<Simulation<'a>>> {
    Simulation::starts(machine)
        .map_err(|_| Error::Input("the model meets an error as it starts".to_owned()))
}

/// Whether the current folder names a model.
pub fn is_here() -> bool {
    let here = Path::new("");
    Config::of_folder(here)
        .is_ok_and(|config| config.model.is_some() || only_model_in(here).is_ok())
}

fn locate(place: Option<&Path>) -> Result<(Vec<Source>, Config)> {
    let folder = match place {
        None => Path::new(""),
        Some(folder) if folder.is_dir() => folder,
        Some(missing) if !missing.exists() => return Err(files::not_found(missing)),
        Some(file) if file.ends_with(config::FILE_NAME) => files::folder_of(file),
        Some(file) => {
            let (config, sources) = (Config::of_folder(files::folder_of(file))?, sources_at(file)?);
            let config = config.for_model(file, &sources);
            return Ok((sources, config));
        }
    };
    let config = Config::of_folder(folder)?;
    let sources = config.model.as_deref().map_or_else(|| only_model_in(folder), sources_at)?;
    Ok((sources, config))
}

fn sources_at(path: &Path) -> Result<Vec<Source>> {
    if path.is_dir() { only_model_in(path) } else { Ok(vec![files::read(path)?]) }
}

/// One file, or several of GraphWalker's. A document counts only where there is nothing else.
fn only_model_in(folder: &Path) -> Result<Vec<Source>> {
    let is_current = folder.as_os_str().is_empty();
    let shown = if is_current { "this folder".to_owned() } else { folder.display().to_string() };
    let mut names = files::names_in(folder)
        .map_err(|error| Error::Input(format!("cannot read {shown}: {error}")))?;
    names.retain(|name| is_model_file(name) && !name.starts_with('.'));
    let mut models = Vec::new();
    for path in names.iter().map(|name| folder.join(name)) {
        match files::read(&path) {
            Ok(source) => models.extend(Some(source).filter(holds_model)),
            // Without its text, only the name can mark a file as a model.
            Err(error) if holds_model(&Source::new(path.to_string_lossy(), "")) => {
                return Err(error);
            }
            Err(_) => {}
        }
    }
    models.retain(|model| !is_flow_graph(model.text()));
    if !models.iter().all(is_document) {
        models.retain(|model| !is_document(model));
    }
    let problem = match &models[..] {
        [] => format!("there is no model in {shown}"),
        [first, second, ..] if !models.iter().all(can_join) => {
            let [first, second] = [first, second]
                .map(|model| Path::new(model.name()).file_name().unwrap_or_default().display());
            format!("there are several models in {shown}, such as {first} and {second}")
        }
        _ => return Ok(models),
    };
    Err(Error::Input(format!("{problem}: name a file, or set `model` in {}", config::FILE_NAME)))
}
