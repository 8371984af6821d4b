//! A command line that can be started as often as needed.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::build_error::{BuildError, StartFailure};

/// Variables for one instance of a program.
pub type Environment = Vec<(&'static str, OsString)>;

/// A program with its arguments, variables and working folder.
#[derive(Clone, Debug)]
pub struct Invocation {
    program: PathBuf,
    args: Vec<OsString>,
    /// One with no value is removed.
    environment: Vec<(OsString, Option<OsString>)>,
    folder: PathBuf,
}

impl Invocation {
    /// `program` is a name on `PATH`, or a path from `folder`, which is absolute.
    pub fn new(folder: &Path, program: impl AsRef<Path>) -> Self {
        let program = program.as_ref();
        // Systems differ on where a relative program path starts once the folder changes.
        let is_path = program.components().count() > 1;
        let program = if is_path { folder.join(program) } else { program.into() };
        Self { program, args: Vec::new(), environment: Vec::new(), folder: folder.into() }
    }

    /// The first word is the program.
    pub fn of_words(folder: &Path, words: &[String]) -> Result<Self, BuildError> {
        let (program, args) = words.split_first().ok_or(BuildError::EmptyCommand)?;
        Ok(Self::new(folder, program).args(args))
    }

    /// Adds an argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Sets a variable, on top of those that the child inherits.
    pub fn env(self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.env_or_none(name, Some(value))
    }

    /// The same, but with no value the child does not inherit the variable either.
    pub fn env_or_none(mut self, name: &str, value: Option<impl AsRef<OsStr>>) -> Self {
        self.environment.push((name.into(), value.map(|value| value.as_ref().to_owned())));
        self
    }

    /// Sets several variables.
    pub fn envs(self, environment: &Environment) -> Self {
        environment.iter().fold(self, |invocation, (name, value)| invocation.env(name, value))
    }

    /// The program's own name, for messages.
    pub fn name(&self) -> String {
        self.program.file_name().unwrap_or_default().display().to_string()
    }

    /// A command for one start.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.args).current_dir(&self.folder);
        for (name, value) in &self.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }

    /// Says why the command did not start, which the system's own words often do not.
    pub fn explain(&self, error: &io::Error) -> BuildError {
        let Self { program, folder, .. } = self;
        let cause = match error.kind() {
            ErrorKind::NotFound if program.is_absolute() && program.is_file() => {
                StartFailure::NoInterpreter
            }
            ErrorKind::NotFound if folder.join(program).is_file() => StartFailure::OnlyInFolder,
            ErrorKind::NotFound => StartFailure::NotFound,
            ErrorKind::PermissionDenied => StartFailure::NotExecutable,
            _ => StartFailure::Other(error.to_string()),
        };
        BuildError::CannotStart { program: program.clone(), cause }
    }
}

/// The file that this name stands for as a command.
pub fn on_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|it| it.is_file())
}
