//! `cargo test`, with a process for each test.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use serde::Deserialize;
use sneakpath_connect::mutant_switch::TRACE;
use sneakpath_engine::Cause;
use sneakpath_mutate::own_tests::{Job, Suite, process};
use sneakpath_mutate::{Framework, HarnessError, Host, Verdict};
use sneakpath_process::{BuildError, Ending, Invocation};

use super::driver::woven::Turn;
use super::driver::{Options, cargo_in};
use super::{MANIFEST, RUST};

#[derive(Debug)]
pub(super) struct CargoTest;

impl Framework for CargoTest {
    fn claims(&self, sample: &Path) -> bool {
        RUST.kind_of(sample).is_some() || sample.ends_with(MANIFEST)
    }

    /// The crate's manifest, or a lone source file.
    fn locate(&self, named: &Path) -> Result<PathBuf, &'static str> {
        let manifest = named.ancestors().map(|it| it.join(MANIFEST)).find(|it| it.is_file());
        manifest.or_else(|| named.is_file().then(|| named.into())).ok_or("is in no crate")
    }

    fn includes_code(&self) -> bool {
        true
    }

    fn build(&self, tests: &Path, job: &Job<'_>) -> Result<Box<dyn Suite>, BuildError> {
        Ok(Box::new(Cargo::build(tests, job)?))
    }
}

struct Cargo {
    /// By name.
    tests: IndexMap<String, Invocation>,
}

/// A line of `--message-format=json` that names a program.
#[derive(Deserialize)]
struct Artifact {
    executable: PathBuf,
    manifest_path: PathBuf,
    target: Target,
    profile: Profile,
}

#[derive(Deserialize)]
struct Target {
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

impl Cargo {
    /// `file` is a `Cargo.toml`, or a lone source file.
    pub fn build(file: &Path, job: &Job<'_>) -> Result<Self, BuildError> {
        let is_lone = file.extension().is_some_and(|extension| extension == "rs");
        let mut programs = if is_lone { build_file(file, job) } else { build_crate(file, job) }?;
        programs.sort_by(|one, other| one.0.cmp(&other.0));
        let mut tests = IndexMap::new();
        for (source, program) in programs {
            let source = source.strip_prefix(job.root).unwrap_or(&source).display();
            let program = program
                .env("RUST_BACKTRACE", "0")
                .env("SNEAKPATH_PARENT", std::process::id().to_string());
            let Some(names) = listed(&program, &[], job)? else {
                // With `harness = false`, the program is one test.
                tests.insert(source.to_string(), program);
                continue;
            };
            let ignored = listed(&program, &["--ignored"], job)?.unwrap_or_default();
            for name in names.iter().filter(|name| !ignored.contains(name)) {
                let test = program.clone().args(["--exact", "--test-threads=1", name]);
                tests.insert(format!("{source}::{name}"), test);
            }
        }
        Ok(Self { tests })
    }
}

/// `None` if the program does not list tests.
fn listed(
    program: &Invocation,
    filter: &[&str],
    job: &Job<'_>,
) -> Result<Option<Vec<String>>, BuildError> {
    let list = program.clone().arg("--list").args(filter);
    let text = process::run(&list, None, job.settings.greeting_deadline)?.stdout;
    let names = text.lines().filter_map(|line| line.strip_suffix(": test"));
    let names = Vec::from_iter(names.map(str::to_owned));
    Ok((!names.is_empty() || text.contains("0 tests, ")).then_some(names))
}

/// Each program, with the file that it starts from.
type Programs = Vec<(PathBuf, Invocation)>;

fn build_file(file: &Path, job: &Job<'_>) -> Result<Programs, BuildError> {
    let program = job.builds.scratch().join("tests");
    let rustc = job
        .settings
        .languages
        .get::<Options>()
        .rustc(&job.folder)
        .args(["--test", "--crate-name=tests"]);
    job.builds.run(&rustc.arg(file).arg("-o").arg(&program))?;
    Ok(vec![(file.into(), Invocation::new(&job.folder, program))])
}

fn build_crate(manifest: &Path, job: &Job<'_>) -> Result<Programs, BuildError> {
    let (options, turn) =
        (&job.settings.languages.get::<Options>(), Turn::take(job.builds, job.root)?);
    let folder = manifest.parent().unwrap_or(job.root);
    // Tests know a crate's binaries by their paths in the target folder, so that is not shared.
    let cargo = cargo_in(folder)
        .env("CARGO_BUILD_BUILD_DIR", &turn.folder)
        .env("CARGO_PROFILE_TEST_DEBUG", "false")
        .args(["test", "--no-run", "--tests", "--quiet"])
        .arg("--message-format=json-render-diagnostics")
        .args([Path::new("--target-dir"), &job.builds.scratch().join("target")])
        .args(options.features.0.iter().map(|name| format!("--features={name}")))
        .args((options.default_features == Some(false)).then_some("--no-default-features"))
        .args(options.cargo_flags());
    let ending = process::run(&turn.prepare(cargo), None, job.settings.build_deadline)?;
    if !ending.status.is_some_and(|status| status.success()) {
        let ending = Ending { stdout: String::new(), ..ending };
        return Err(BuildError::TestsFailed {
            tool: "cargo test".to_owned(),
            account: ending.account(),
        });
    }
    let artifacts = ending.stdout.lines().filter_map(|line| serde_json::from_str(line).ok());
    let program = |Artifact { executable, manifest_path, target, .. }| {
        let package = manifest_path.parent().unwrap_or(folder);
        let program = Invocation::new(package, turn.keep(&executable, job.builds)?);
        Ok((target.src_path, program.env("CARGO_MANIFEST_DIR", package)))
    };
    artifacts.filter(|artifact: &Artifact| artifact.profile.test).map(program).collect()
}

impl Suite for Cargo {
    fn list(&self) -> Result<Vec<String>, HarnessError> {
        Ok(self.tests.keys().cloned().collect())
    }

    fn start(&self, control: &Path) -> Result<Box<dyn Host<String> + '_>, HarnessError> {
        let trace = OpenOptions::new().append(true).open(control.join(TRACE));
        let trace = trace.map_err(HarnessError::Control)?;
        Ok(Box::new(Running { suite: self, control: control.into(), trace }))
    }
}

/// It marks the end of each test in the trace, as `next()` would. The process writes its hashes as
/// it exits, so infection is known.
struct Running<'a> {
    suite: &'a Cargo,
    control: PathBuf,
    trace: File,
}

impl Host<String> for Running<'_> {
    fn run(&mut self, tests: &[&String], patience: Duration) -> Vec<Verdict> {
        self.flush();
        let Some(test) = self.suite.tests.get(tests[0]) else {
            return vec![Verdict::failed(Cause::Crash, "the test is gone")];
        };
        vec![match process::run(test, Some(&self.control), patience) {
            Ok(ending) => process::verdict(&ending),
            Err(why) => Verdict::failed(Cause::Crash, why.to_string()),
        }]
    }

    fn flush(&mut self) {
        // If it fails, the trace is unknown, and no more.
        let _ = self.trace.write_all(b"t\n");
    }
}
