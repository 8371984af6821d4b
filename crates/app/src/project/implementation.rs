//! Which implementation to test, and how it is built and started.

use std::path::Path;
use std::time::Duration;

use sneakpath_connect::{Program, Settings, Target, command_outline, target_outline};
use sneakpath_engine::{Oracle, StandIn, Started};
use sneakpath_languages::LANGUAGES;
use sneakpath_model::{Machine, Model};

use super::config::Config;
use super::pauses;
use super::subject::Subject;
use crate::error::{Error, Result};
use crate::files;
use crate::project::{Project, load_model};

const BUILD_FOLDER: &str = ".sneakpath/build";
/// Fewer steps than these do not pay for starting one more instance.
const STEPS_PER_WORKER: usize = 25_000;

/// What to test, where that is not left to `sneakpath.toml`.
#[derive(Clone, Default)]
pub struct ImplementationOptions {
    /// As `--impl` takes it.
    pub target: Option<String>,
    /// An adapter's command, or no words.
    pub command: Vec<String>,
    pub deadlines: Deadlines,
}

/// How long the implementation may take.
#[derive(Clone, Copy, Default)]
pub struct Deadlines {
    /// For one step.
    pub timeout: Option<Duration>,
    /// From its start to its greeting.
    pub start_timeout: Option<Duration>,
}

/// What else was typed, which tells whether a model is meant to be its own implementation.
#[derive(Clone, Copy, Default)]
pub struct Typed<'a> {
    pub model: Option<&'a Path>,
    pub has_suite: bool,
}

impl Deadlines {
    /// All but the folders, and what depends on a model.
    pub fn settings(self, config: &Config) -> Settings {
        let usual = config.run.clone();
        let greeting_deadline = self.start_timeout.or(config.start_timeout);
        Settings {
            build_deadline: config.build_timeout.unwrap_or(usual.build_deadline),
            greeting_deadline: greeting_deadline.unwrap_or(usual.greeting_deadline),
            step_deadline: self.timeout.or(config.timeout).unwrap_or(usual.step_deadline),
            ..usual
        }
    }
}

impl ImplementationOptions {
    /// Whether the command line names an implementation.
    pub fn is_given(&self) -> bool {
        self.target.is_some() || !self.command.is_empty()
    }

    pub fn subject(&self, project: &Project) -> Result<Subject> {
        let subject = self.subject_in(&project.config)?;
        subject.check().map(|()| subject)
    }

    pub fn subject_in(&self, config: &Config) -> Result<Subject> {
        let here = Path::new("");
        match &self.target {
            Some(target) => Ok(Subject::named(target, here)?),
            None if !self.command.is_empty() => Ok(Subject::command(self.command.clone(), here)),
            None => config.subject.clone().ok_or_else(|| {
                Error::Input(
                    "there is no implementation to test: give --impl TARGET or -- COMMAND, \
                     or set `impl` in sneakpath.toml"
                        .to_owned(),
                )
            }),
        }
    }

    /// These options as they could be typed again.
    pub fn words(&self) -> Vec<String> {
        let seconds = |time: Option<Duration>| time.map(|time| time.as_secs_f64().to_string());
        let flags = [
            ("--timeout", seconds(self.deadlines.timeout)),
            ("--start-timeout", seconds(self.deadlines.start_timeout)),
            ("--impl", self.target.clone()),
        ];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        let dashes = (!self.command.is_empty()).then(|| "--".to_owned());
        flags.flatten().chain(dashes).chain(self.command.iter().cloned()).collect()
    }

    /// As [`Self::words`], without what may be a secret.
    pub fn outline(&self) -> Vec<String> {
        let target = self.target.as_deref().map(target_outline);
        let command = command_outline(&self.command, Path::new(""));
        Self { target, command, deadlines: self.deadlines }.words()
    }

    /// All but the folders.
    pub fn settings(&self, config: &Config, model: Option<&Model>) -> Result<Settings> {
        model.map(|model| config.check_requests(model)).transpose()?;
        let methods = model.map(|model| config.methods_for(model)).transpose()?;
        let mut settings = self.deadlines.settings(config);
        if self.replaces_the_server(config) {
            settings.server.leave_out();
        }
        Ok(Settings { methods: methods.unwrap_or_default(), ..settings })
    }

    /// Where `impl` is an address, `[server]` starts that implementation. A class or an adapter
    /// that is named instead takes its place, unless it asks for the server's port.
    fn replaces_the_server(&self, config: &Config) -> bool {
        let words = match self.subject_in(config) {
            Ok(Subject::Program { target: Target::Command(words), .. }) => words,
            Ok(Subject::Program { target: Target::Code(_), .. }) => {
                config.run.all_arguments().map(ToString::to_string).collect()
            }
            _ => return false,
        };
        config.names_an_address && !words.iter().any(|word| word.contains("{port}"))
    }

    /// Loads or compiles the implementation, without starting it.
    pub fn build(
        &self,
        project: &Project,
        oracle: Option<Oracle>,
        typed: Typed<'_>,
    ) -> Result<Built> {
        if matches!(self.subject(project)?, Subject::Program { .. }) {
            end_children_on_signal()?;
        }
        self.load(project, oracle, typed)
    }

    /// The same in another's process, whose signals are its own. Watchdogs still end the children.
    pub fn build_as_guest(&self, project: &Project, oracle: Option<Oracle>) -> Result<Built> {
        self.load(project, oracle, Typed::default())
    }

    fn load(&self, project: &Project, oracle: Option<Oracle>, typed: Typed<'_>) -> Result<Built> {
        let Project { model, config, .. } = project;
        let (target, folder) = match self.subject(project)? {
            Subject::Model(file) => {
                return Ok(Built::Model(self.other_model(project, &file, typed)?));
            }
            Subject::Program { target, folder } => (target, folder),
        };
        let cache = std::path::absolute(folder.join(BUILD_FOLDER)).ok();
        let settings = Settings {
            cache,
            folder,
            remembers_hangs: true,
            progress: project.progress,
            ..self.settings(config, Some(model))?
        };
        let program = Program::build(&target, &settings, &pauses::interface(model, oracle))?;
        Ok(Built::Program { program, target })
    }

    /// A model agrees with itself, so that pass would mean nothing. Only one who types the model's
    /// very name twice can have meant it, or one who gives it to `--impl` to try out a suite.
    fn other_model(&self, project: &Project, place: &Path, typed: Typed<'_>) -> Result<Box<Model>> {
        let other = load_model(place, project.progress)?;
        let is_shared =
            |name: &str| project.model_files().any(|own| files::is_same(own, Path::new(name)));
        if other.sources.len() == project.model.sources.len()
            && other.sources.iter().all(|source| is_shared(source.name()))
        {
            let name = project.model.sources[0].name();
            let is_meant = self.target.as_deref() == Some(name)
                && (typed.has_suite || typed.model.is_some_and(|model| model.as_os_str() == name));
            let problem = format!("the implementation {} is the model itself", place.display());
            if !is_meant {
                return Err(Error::Input(format!(
                    "{problem}, so a pass would mean nothing: name the code, as in {}, \
                     or another model",
                    LANGUAGES[0].target_forms[0]
                )));
            }
            project.progress.warn(&format!("{problem}, so no code is tested"));
        }
        Ok(Box::new(other))
    }
}

/// For a command that starts children.
pub fn end_children_on_signal() -> Result<()> {
    sneakpath_process::end_children_on_signal()
        .map_err(|error| Error::Harness(format!("cannot handle signals: {error}")))
}

/// An implementation that can be started, as often as needed.
pub enum Built {
    Model(Box<Model>),
    Program { program: Program, target: Target },
}

impl Built {
    /// The instance ends when it is dropped.
    pub fn start(&self, specification: &Model) -> Started<'_> {
        let lacks_a_pause = |other: &Model| {
            pauses::of(specification).any(|(name, _)| other.input_named(name).is_err())
        };
        Ok(match self {
            Self::Model(other) if lacks_a_pause(other) => {
                pauses::sent_to(Box::new(StandIn::new(Machine::new(other), other)?), specification)
            }
            Self::Model(other) => Box::new(StandIn::new(Machine::new(other), specification)?),
            Self::Program { program, .. } => pauses::sent_to(program.start()?, specification),
        })
    }

    /// How many instances share a suite of so many steps.
    pub fn workers(&self, asked: Option<u16>, steps: usize) -> usize {
        let paying = (steps / STEPS_PER_WORKER).clamp(1, rayon::current_num_threads());
        match self {
            Self::Program { program, .. } if program.is_single() => 1,
            Self::Model(_) | Self::Program { target: Target::Code(_), .. } => {
                asked.map_or(paying, usize::from)
            }
            // Its instances may share files or ports.
            Self::Program { .. } => asked.map_or(1, usize::from),
        }
    }
}
