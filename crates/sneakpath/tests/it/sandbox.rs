//! A temporary folder in which the binary runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_sneakpath");

/// A small model with outputs, for tests that do not need the cash machine.
pub const DOOR: &str = "machine Door
input push, pull
output opened, closed
initial Shut
otherwise ignore
Shut -> Open : push / emit opened
Open -> Shut : pull / emit closed
";

pub const DOOR_CLASS: &str = "class Door:
    is_open = False
    def push(self):
        if not self.is_open:
            self.is_open = True
            return 'opened'
    def pull(self):
        if self.is_open:
            self.is_open = False
            return 'closed'
";

/// A model whose third step leaves a range.
pub const OVERFLOWING: &str = "machine Tally
var n: 0..2 = 0
input up
output ok
initial On
On -> On : up / n += 1; emit ok
";

pub struct Sandbox(TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    pub fn door() -> Self {
        Self::with(&[("door.sneak", DOOR), ("door.py", DOOR_CLASS)])
    }

    pub fn atm() -> Self {
        Self::example("atm")
    }

    /// A copy of the files of one of the examples.
    pub fn example(name: &str) -> Self {
        let sandbox = Self::with(&[]);
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name);
        sandbox.copy(&folder, "");
        sandbox
    }

    /// Leaves out what earlier runs built.
    pub fn copy(&self, folder: &Path, prefix: &str) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_file() {
                self.write(&format!("{prefix}{name}"), fs::read(entry.path()).unwrap());
            } else if !name.starts_with(['.', '_']) && name != "target" {
                self.copy(&entry.path(), &format!("{prefix}{name}/"));
            }
        }
    }

    /// Puts a fault into a file.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in {name}");
        self.write(name, text.replace(old, new));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program in this folder, with the binary on its `PATH`.
    pub fn command(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let ours = Path::new(BINARY).parent().map(PathBuf::from);
        let path = std::env::join_paths(ours.into_iter().chain(std::env::split_paths(&inherited)));
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("PATH", path.unwrap());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs the binary with arguments that are split as a shell would.
    pub fn run(&self, args: &str) -> Run {
        self.command(BINARY).args(shlex::split(args).unwrap()).output().unwrap().into()
    }

    pub fn shell(&self, line: &str) -> Run {
        self.command("sh").args(["-c", line]).output().unwrap().into()
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A path as one word of a shell's line.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

/// The inputs of each failure in the JSON of `test`.
pub fn failing_inputs(verdicts: &Value) -> Vec<String> {
    let inputs = |failure: &Value| {
        let steps = failure["steps"].as_array().unwrap().iter();
        steps.map(|step| step["input"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    verdicts["failures"].as_array().unwrap().iter().map(inputs).collect()
}
