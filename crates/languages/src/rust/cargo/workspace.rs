//! The `cargo test` of one copy, and the build before it.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sneakpath_mutate::own_tests::{Job, run_to_end};
use sneakpath_process::{BuildError, Ending, Invocation};

use super::target_folder::TargetFolder;
use super::transcript::Units;
use super::{libtest, unit_of};
use crate::rust::driver::{Options, cargo_program, woven};
use crate::rust::{MANIFEST, workspace_of};

/// Cargo must name each program that it starts, and in plain text.
const PLAIN_OUTPUT: [&str; 3] =
    ["--config=term.quiet=false", "--config=term.verbose=false", "--config=term.color='never'"];
const FLAGS_OF_OUTPUT: &[&str] = &["-q", "--quiet", "-v", "-vv", "--verbose"];

pub(super) struct Workspace {
    /// Where cargo is started.
    pub folder: PathBuf,
    pub target: TargetFolder,
    /// What follows `cargo test`.
    flags: Vec<String>,
}

/// A line of `--message-format=json` that names a program.
#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
}

impl Workspace {
    /// `tests` is a manifest that the user has named, or a folder in which one was found.
    pub fn open(tests: &Path, job: &Job) -> Result<Self, BuildError> {
        let folder = if tests.is_dir() { tests } else { tests.parent().unwrap_or(&job.root) };
        let options = job.settings.languages.get::<Options>();
        let mut flags =
            Vec::from_iter(options.features.0.iter().map(|it| format!("--features={it}")));
        let no_defaults = options.default_features == Some(false);
        flags.extend(no_defaults.then(|| "--no-default-features".to_owned()));
        let own = options.cargo_flags().filter(|flag| !FLAGS_OF_OUTPUT.contains(flag));
        flags.extend(own.map(str::to_owned));
        let chooses_packages = |flag: &String| {
            flag == "--all"
                || ["-p", "--package", "--workspace"].iter().any(|it| flag.starts_with(it))
        };
        if tests.is_dir() && !flags.iter().any(chooses_packages) {
            flags.splice(0..0, flags_for_members(folder).unwrap_or_default());
        }
        let top = workspace_of(folder).filter(|top| top.starts_with(&job.root)).unwrap_or(folder);
        Ok(Self { folder: folder.into(), target: TargetFolder::open(top, job)?, flags })
    }

    pub fn command(&self) -> String {
        self.flags.iter().fold("cargo test".to_owned(), |line, flag| format!("{line} {flag}"))
    }

    /// `start` has cargo as its last word.
    fn test(&self, start: Invocation, options: &[&str], job: &Job) -> Invocation {
        let cargo = start.arg("test").args(PLAIN_OUTPUT).args(options).args(&self.flags);
        woven::without_lints(cargo, &job.root)
            .env("CARGO_TARGET_DIR", self.target.path())
            .env("CARGO_BUILD_BUILD_DIR", self.target.path())
            .env(libtest::THREADS, "1")
    }

    /// Cargo names a program on one stream, and the program names its tests on the other. Both go to
    /// the `log`, or else to standard output.
    pub fn test_in_one_stream(
        &self,
        options: &[&str],
        for_tests: &[&str],
        log: Option<&Path>,
        job: &Job,
    ) -> Invocation {
        let shell = Invocation::new(&self.folder, "/bin/sh").arg("-c");
        let shell = match log {
            Some(log) => shell.arg(r#"exec "$@" >>"$0" 2>&1"#).arg(log),
            None => shell.args([r#"exec "$@" 2>&1"#, "sh"]),
        };
        let needs_dashes = !for_tests.is_empty() && !self.flags.iter().any(|flag| flag == "--");
        let cargo = self.test(shell.arg(cargo_program()), options, job);
        cargo.args(needs_dashes.then_some("--")).args(for_tests)
    }

    /// All but the documentation tests.
    pub fn build(&mut self, job: &Job) -> Result<Units, BuildError> {
        let options = ["--no-run", "--message-format=json-render-diagnostics"];
        let cargo = self.test(Invocation::new(&self.folder, cargo_program()), &options, job);
        let tool = self.command();
        let output = self.target.build_in(&tool, job, || compile(&cargo, &tool, job))?;
        let artifacts = output.lines().filter_map(|line| serde_json::from_str(line).ok());
        let unit = |Artifact { executable, target }| {
            Some((executable.file_name()?.to_str()?.to_owned(), unit_of(&target.src_path, job)))
        };
        Ok(artifacts.filter_map(unit).collect())
    }
}

/// Gives cargo's lines of JSON.
fn compile(cargo: &Invocation, tool: &str, job: &Job) -> Result<String, BuildError> {
    let (tool, deadline) = (tool.to_owned(), job.settings.build_deadline);
    let ending = run_to_end(cargo, deadline)?;
    match ending.status {
        None => Err(BuildError::Late { tool, deadline }),
        Some(status) if status.success() => Ok(ending.stdout),
        Some(_) => {
            let account = Ending { stdout: String::new(), ..ending }.account();
            Err(BuildError::TestsFailed { tool, account })
        }
    }
}

/// In a workspace that is a package too, cargo tests only that package unless it is told more.
fn flags_for_members(folder: &Path) -> Option<Vec<String>> {
    let read = |folder: &Path| fs::read_to_string(folder.join(MANIFEST)).ok();
    let text = read(folder)?;
    let manifest: toml::Table = text.parse().ok()?;
    let workspace = manifest.get("workspace").filter(|_| manifest.contains_key("package"))?;
    let members = workspace.get("members").and_then(toml::Value::as_array);
    // A dependency by its path is a member too.
    if workspace.get("default-members").is_some() || members.is_none() && !text.contains("path") {
        return None;
    }
    // A fuzzer has no tests, and needs another toolchain.
    let fuzzer = |member: &toml::Value| {
        let manifest: toml::Table = read(&folder.join(member.as_str()?))?.parse().ok()?;
        let package = manifest.get("package")?;
        package.get("metadata")?.get("cargo-fuzz")?;
        Some(format!("--exclude={}", package.get("name")?.as_str()?))
    };
    let fuzzers = members.into_iter().flatten().filter_map(fuzzer);
    Some(["--workspace".to_owned()].into_iter().chain(fuzzers).collect())
}
