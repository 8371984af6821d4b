//! Why there is no program to run.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Why a program could not be built or started. Its text holds all that a compiler said.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("the command is empty")]
    EmptyCommand,
    #[error("{}", cause.describe(program))]
    CannotStart { program: PathBuf, cause: StartFailure },
    /// A tool or a library is not installed, or is too old. The text says how to get it.
    #[error("{0}")]
    NoTool(String),
    /// A tool ran and refused. `output` is its standard output and standard error together.
    #[error("`{tool}` failed:\n  {}", indented(output))]
    Failed { tool: String, output: String },
    /// The same for a tool that builds the user's tests. `account` says how it ended, and what it wrote.
    #[error("`{tool}` cannot build the tests: {account}")]
    TestsFailed { tool: String, account: String },
    #[error(
        "`{tool}` did not end within {} s (`build_timeout` gives it longer)",
        deadline.as_secs_f64()
    )]
    Late { tool: String, deadline: Duration },
    #[error("cannot {action} {}: {source}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    /// The system refused something that concerns no file of the user's.
    #[error("{problem}: {source}")]
    System { problem: String, source: io::Error },
    /// Source code, or a tool's answer, could not be parsed.
    #[error("{0}")]
    Unreadable(Box<dyn std::error::Error + Send + Sync>),
    /// The target or a setting names something that is not there, or cannot be used.
    #[error("{0}")]
    Settings(String),
    /// The code does not offer what the model needs.
    #[error("{0}")]
    Unfit(String),
    /// Another error, with a line on what may help.
    #[error("{error}\n{advice}")]
    Advised { error: Box<Self>, advice: &'static str },
}

impl BuildError {
    /// Whether a tool has seen the code and not built it, which may be a mutant's fault.
    pub fn is_refusal(&self) -> bool {
        match self {
            Self::Failed { .. } | Self::TestsFailed { .. } | Self::Late { .. } => true,
            Self::Advised { error, .. } => error.is_refusal(),
            _ => false,
        }
    }

    /// For `map_err`. The action is a verb that the path follows, such as `read` or `write in`.
    pub fn file(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Self + Copy {
        move |source| Self::File { action, path: path.into(), source }
    }

    /// For `map_err`, on the error of any parser.
    pub fn unreadable(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Unreadable(error.into())
    }
}

fn indented(output: &str) -> String {
    Vec::from_iter(output.trim_end().lines()).join("\n  ")
}

/// Why a command did not start.
#[derive(Debug)]
pub enum StartFailure {
    NotFound,
    /// It is not on `PATH`, but the working folder has a file of its name.
    OnlyInFolder,
    /// It is a script, and the program on its first line is missing.
    NoInterpreter,
    NotExecutable,
    Other(String),
}

impl StartFailure {
    fn describe(&self, program: &Path) -> String {
        let shown = program.display();
        match self {
            Self::NotFound => format!("the command `{shown}` was not found"),
            Self::OnlyInFolder => {
                format!("the command `{shown}` was not found; did you mean `./{shown}`?")
            }
            Self::NoInterpreter => {
                format!("the interpreter on the first line of `{shown}` was not found")
            }
            Self::NotExecutable => format!("`{shown}` is not executable"),
            Self::Other(why) => format!("`{shown}` did not start: {why}"),
        }
    }
}
