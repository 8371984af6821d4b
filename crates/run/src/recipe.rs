//! From a target to the command that starts it, and the greeting that it gets.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use crate::{Interface, Settings, Target, protocol};

const PYTHON_DRIVER: &str = include_str!("../drivers/python_driver.py");

/// The driver travels in the environment, which leaves no file behind and keeps `ps` readable.
/// The working folder leaves the search path, so that the user's files cannot shadow its imports.
const PYTHON_BOOTSTRAP: &str = "import os, sys; sys.path[:] = filter(None, sys.path); \
     exec(compile(os.environ.pop('SNEAKPATH_DRIVER'), '<sneakpath>', 'exec'))";

/// All that it takes to start a child, as often as needed.
pub(crate) struct Recipe {
    /// What messages call the child.
    pub name: String,
    pub command: Command,
    pub hello: Vec<u8>,
}

impl Recipe {
    pub fn new(
        target: &Target,
        settings: &Settings,
        interface: &Interface,
    ) -> Result<Self, String> {
        let folder = working_folder(&settings.folder)?;
        match target {
            Target::Command(words) => {
                let (program, args) = words.split_first().ok_or("the command is empty")?;
                let mut command = command_in(&folder, Path::new(program));
                command.args(args);
                Ok(Self { name: words.join(" "), command, hello: protocol::hello(None) })
            }
            Target::Python { file, class } => {
                let mut command = command_in(&folder, &settings.python);
                command
                    .args(["-u", "-c", PYTHON_BOOTSTRAP])
                    .arg(file)
                    .env("SNEAKPATH_DRIVER", PYTHON_DRIVER)
                    .env("PYTHONDONTWRITEBYTECODE", "1")
                    // A failure must replay, also where it depends on the order of a set.
                    .env("PYTHONHASHSEED", inherited_or("PYTHONHASHSEED", "0"));
                let hello = protocol::hello(Some(json!({
                    "class": class,
                    "interface": interface,
                    "methods": settings.methods,
                })));
                let name = match class {
                    Some(class) => format!("{}:{class}", file.display()),
                    None => file.display().to_string(),
                };
                Ok(Self { name, command, hello })
            }
        }
    }

    /// Says why the command did not start, which the system's own words often do not.
    pub fn explain(&self, error: &io::Error) -> String {
        let program = Path::new(self.command.get_program());
        let folder = self.command.get_current_dir().unwrap_or(Path::new(""));
        let shown = program.display();
        match error.kind() {
            ErrorKind::NotFound if program.is_absolute() && program.is_file() => {
                format!("the interpreter on the first line of `{shown}` was not found")
            }
            ErrorKind::NotFound if folder.join(program).is_file() => {
                format!("the command `{shown}` was not found; did you mean `./{shown}`?")
            }
            ErrorKind::NotFound => format!("the command `{shown}` was not found"),
            ErrorKind::PermissionDenied => format!("`{shown}` is not executable"),
            _ => format!("`{shown}` did not start: {error}"),
        }
    }
}

fn working_folder(folder: &Path) -> Result<PathBuf, String> {
    // The parent of a bare file name is the empty path, which the system refuses.
    match std::path::absolute(Path::new(".").join(folder)) {
        Ok(absolute) if absolute.is_dir() => Ok(absolute),
        _ => Err(format!("the working folder {} does not exist", folder.display())),
    }
}

fn command_in(folder: &Path, program: &Path) -> Command {
    // Systems differ on where a relative program path starts once the folder changes.
    let is_path = program.components().count() > 1;
    let mut command = Command::new(if is_path { folder.join(program) } else { program.into() });
    command.current_dir(folder);
    command
}

fn inherited_or(variable: &str, default: &str) -> OsString {
    std::env::var_os(variable).unwrap_or_else(|| default.into())
}
