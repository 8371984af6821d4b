//! A model with its configuration, found from what the user typed.

use std::path::{Path, PathBuf};

use sneakpath_engine::{Budget, Progress, Purpose, Simulation, StateSpace};
use sneakpath_model::read::is_model_file;
use sneakpath_model::{Machine, Model, Rejection};

use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::implementation::Subject;
use crate::{files, terminal};

pub struct Project {
    pub model: Model,
    pub config: Config,
    model_path: PathBuf,
}

impl Project {
    pub fn open(place: Option<&Path>) -> Result<Self> {
        let (model_path, config) = locate(place)?;
        let model = load_model(&model_path)?;
        Ok(Self { model, config, model_path })
    }

    pub fn budget(&self) -> Budget {
        self.config.budget.map_or_else(Budget::default, Budget::new)
    }

    /// The state space that tests are made from. A model with an error in it can expect nothing.
    pub fn explore(&self, progress: &dyn Progress) -> Result<StateSpace<'_>> {
        let space = StateSpace::explore(&self.model, Purpose::Tests, self.budget(), progress);
        if space.faults().is_empty() {
            return Ok(space);
        }
        let diagnostics = space.faults().iter().map(|fault| fault.finding(&self.model).diagnostic);
        let (sources, diagnostics) = (self.model.sources.clone(), diagnostics.collect());
        Err(Error::Rejected(Rejection { sources, diagnostics }))
    }

    /// Refuses to write over anything that the user wrote, or that this run reads.
    pub fn guard_output(&self, output: &Path, also_read: &[PathBuf]) -> Result<()> {
        let implementation = self.config.subject.iter().flat_map(Subject::files);
        let mut read = (implementation.chain(self.config.path.clone()))
            .chain([self.model_path.clone()])
            .chain(also_read.iter().cloned());
        let name = output.to_string_lossy();
        let is_source = output.is_file() && Subject::named(&name, Path::new("")).is_ok();
        if output.is_dir() {
            Err(Error::Input(format!("cannot write {name}: it is a folder")))
        } else if is_source || read.any(|file| file.is_file() && files::is_same(&file, output)) {
            Err(Error::Input(format!("{name} is a source file, so it is not overwritten")))
        } else {
            Ok(())
        }
    }
}

pub fn load_model(path: &Path) -> Result<Model> {
    let model = Model::load(vec![files::read(path)?]).map_err(Error::Rejected)?;
    terminal::tell_diagnostics(&model.warnings, &model.sources);
    Ok(model)
}

pub fn start<'a>(machine: &'a Machine<'a>) -> Result<Simulation<'a>> {
    Simulation::start(machine)
        .map_err(|_| Error::Input("the model meets an error as it starts".to_owned()))
}

/// Whether the current folder names a model.
pub fn is_here() -> bool {
    locate(None).is_ok()
}

fn locate(place: Option<&Path>) -> Result<(PathBuf, Config)> {
    let folder = match place {
        None => Path::new(""),
        Some(folder) if folder.is_dir() => folder,
        Some(missing) if !missing.exists() => return Err(files::not_found(missing)),
        Some(file) if file.ends_with(config::FILE_NAME) => files::folder_of(file),
        Some(file) => {
            let config = Config::of_folder(files::folder_of(file))?;
            let applies = config.model.as_ref().is_none_or(|model| files::is_same(model, file));
            return Ok((file.into(), if applies { config } else { Config::default() }));
        }
    };
    let config = Config::of_folder(folder)?;
    let model = config.model.clone().map_or_else(|| only_model_in(folder), Ok)?;
    Ok((model, config))
}

fn only_model_in(folder: &Path) -> Result<PathBuf> {
    let is_current = folder.as_os_str().is_empty();
    let shown = if is_current { "this folder".to_owned() } else { folder.display().to_string() };
    let mut names = files::names_in(folder)
        .map_err(|error| Error::Input(format!("cannot read {shown}: {error}")))?;
    names.retain(|name| is_model_file(name) && !name.starts_with('.'));
    let problem = match &names[..] {
        [only] => return Ok(folder.join(only)),
        [] => format!("there is no model in {shown}"),
        [first, second, ..] => {
            format!("there are several models in {shown}, such as {first} and {second}")
        }
    };
    Err(Error::Input(format!("{problem}: name a file, or set `model` in {}", config::FILE_NAME)))
}
