//! pytest, with a plugin of ours.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::json;
use sneakpath_connect::mutant_switch::TRACE;
use sneakpath_mutate::own_tests::{Job, Report, Role, Run, Runner, Warmth, run_to_end};
use sneakpath_mutate::{Framework, Verdict};
use sneakpath_process::{BuildError, Channel, ChannelError, Ending, Invocation, os};

use super::PYTHON;
use super::driver::{Options, with_fixed_hashes};
use crate::launch::unpack;

const FILES: &[(&str, &str)] =
    &embedded!("embedded/pytest", ["sneakpath_pytest_plugin.py", "sneakpath_pytest_server.py"]);
const SERVE: &str = "from sneakpath_pytest_server import SERVER; SERVER.serve()";
/// What pytest takes as the top of a project.
pub(super) const SETTINGS: &[&str] = &[
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
    "setup.py",
];
const USUAL_ENVIRONMENTS: &[&str] = &[".venv", "venv", "env", ".env"];
/// How far below a project's top its first test may be.
const DEEPEST_TEST: usize = 5;

#[derive(Debug)]
pub(super) struct Pytest;

impl Framework for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn runs_in(&self, folder: &Path) -> bool {
        let text = |name: &&str| fs::read_to_string(folder.join(name)).ok();
        let settings = Vec::from_iter(SETTINGS.iter().filter_map(text));
        let sections = ["[pytest]", "[tool.pytest", "[tool:pytest]"];
        let is_set_up = settings.iter().any(|text| sections.iter().any(|it| text.contains(it)));
        // Tests in a project below are that project's.
        let is_own = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let mut markers = SETTINGS.iter().chain(&["pyvenv.cfg", "package.json"]);
            let is_apart =
                entry.file_type().is_dir() && markers.any(|it| entry.path().join(it).exists());
            entry.depth() == 0 || !is_hidden && !is_apart && entry.file_name() != "node_modules"
        };
        let depth = if settings.is_empty() { 2 } else { DEEPEST_TEST };
        let mut files = walkdir::WalkDir::new(folder)
            .max_depth(depth)
            .into_iter()
            .filter_entry(is_own)
            .flatten();
        let is_near = |file: &walkdir::DirEntry| {
            let holder = file.path().parent().unwrap_or(folder);
            !settings.is_empty()
                || file.depth() == 1
                || holder.ends_with("tests")
                || holder.ends_with("test")
        };
        is_set_up || files.any(|file| is_test_file(file.path()) && is_near(&file))
    }

    fn claims(&self, sample: &Path) -> bool {
        PYTHON.kind_of(sample).is_some()
    }

    fn open(&self, tests: &Path, job: Job) -> Result<Box<dyn Runner>, BuildError> {
        let options = job.settings.languages.get::<Options>();
        let is_project = tests.is_dir()
            && (tests == job.folder || SETTINGS.iter().any(|it| tests.join(it).is_file()));
        let folder = if is_project { tests } else { &job.folder };
        let python = match &options.interpreter {
            Some(path) if path.components().count() > 1 => job.folder.join(path),
            Some(name) => name.clone(),
            None => interpreter_for(folder),
        };
        let named = (!is_project).then(|| tests.strip_prefix(folder).unwrap_or(tests).to_owned());
        let mut paths = options.paths(&job.folder)?;
        paths.push(unpack(&job.builds, "pytest", FILES)?);
        let folder = folder.to_owned();
        Ok(Box::new(PytestRunner { python, folder, named, paths, servers: [None, None], job }))
    }
}

pub(super) fn is_test_file(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.strip_suffix(".py")
        .is_some_and(|stem| stem.starts_with("test_") || stem.ends_with("_test"))
}

/// That of the active environment, or else of the project's own.
pub(super) fn interpreter_for(folder: &Path) -> PathBuf {
    let own =
        folder.ancestors().flat_map(|above| USUAL_ENVIRONMENTS.iter().map(|it| above.join(it)));
    let mut own = own.filter(|_| env::var_os("VIRTUAL_ENV").is_none());
    let found = own.find(|it| it.join("pyvenv.cfg").is_file() && it.join("bin/pytest").exists());
    found.map_or_else(|| "python3".into(), |environment| environment.join("bin/python"))
}

struct PytestRunner {
    python: PathBuf,
    folder: PathBuf,
    /// Without it, the project's settings say where the tests are.
    named: Option<PathBuf>,
    /// Further folders to import from.
    paths: Vec<PathBuf>,
    /// Starting pytest costs more than most files of tests do, so a woven copy forks it. The second
    /// server is the warm one.
    servers: [Option<Channel>; 2],
    job: Job,
}

impl PytestRunner {
    fn file(&self, name: &str) -> PathBuf {
        self.job.builds.scratch().join(name)
    }

    /// `start` is what tells Python to run pytest.
    fn invocation(&self, start: &[OsString]) -> Result<Invocation, BuildError> {
        let inherited = sneakpath_process::variable("PYTHONPATH").unwrap_or_default();
        let inherited = env::split_paths(&inherited).filter(|path| path != Path::new(""));
        let path = env::join_paths(inherited.chain(self.paths.iter().cloned()));
        let path = path.map_err(|error| BuildError::Settings(error.to_string()))?;
        // A long traceback takes longer to write than most tests take to fail.
        let traceback = if self.job.role == Role::Woven { "--tb=line" } else { "--tb=native" };
        Ok(with_fixed_hashes(Invocation::new(&self.folder, &self.python))
            .env("PYTHONPATH", path)
            .args(start)
            .args(&self.named)
            .args(["-p", "sneakpath_pytest_plugin", traceback, "--color=no"])
            .arg(format!("--sneakpath={}", self.file("request").display())))
    }

    /// Whether Python could not compile a mutated file. It then names no function after the line.
    fn is_refusal(&self, text: &str) -> bool {
        let names_source = |line: &str| {
            let place = line.split_once("File \"").and_then(|it| it.1.rsplit_once("\", line "));
            place.is_some_and(|(file, number)| {
                number.parse::<usize>().is_ok()
                    && self.job.sources.iter().any(|it| it == Path::new(file))
            })
        };
        ["SyntaxError: ", "IndentationError: "].iter().any(|it| text.contains(it))
            && text.lines().any(names_source)
    }

    fn fork(&mut self, run: &Run<'_>) -> Result<Ending, BuildError> {
        let (kind, place) = if run.is_warm { ("warm", 1) } else { ("cold", 0) };
        let output = self.file(kind);
        let python =
            self.invocation(&["-c".into(), SERVE.into(), kind.into(), output.clone().into()])?;
        // Many containers set it, and each run would then compile what it imports.
        let python = python.env_or_none("PYTHONDONTWRITEBYTECODE", None::<&str>);
        let (mut server, ready) = match self.servers[place].take() {
            Some(server) => (server, Ok(())),
            None => {
                let mut new =
                    Channel::open(&mut python.command()).map_err(|it| python.explain(&it))?;
                let ready = new.exchange(b"ready?\n", self.job.settings.build_deadline);
                (new, ready.map(drop))
            }
        };
        let status = match ready.and_then(|()| server.exchange(b"run\n", run.patience)) {
            Ok(line) => {
                self.servers[place] = Some(server);
                String::from_utf8_lossy(&line).trim().parse().ok().map(os::exit_status)
            }
            Err(ChannelError::Late { .. }) => None,
            // A mutant may kill its whole group.
            Err(ChannelError::Exited(status)) => Some(status),
            Err(_) => {
                return Err(BuildError::NoTool(server.close_with("pytest did not start".into())));
            }
        };
        Ending::with_output_in(&output, status).map_err(BuildError::file("read", &output))
    }
}

impl Runner for PytestRunner {
    fn command(&self) -> String {
        let python = self.python.strip_prefix(&self.folder).unwrap_or(&self.python).display();
        let named = self.named.iter().map(|path| format!(" {}", path.display()));
        format!("{python} -m pytest{}", String::from_iter(named))
    }

    fn build(&mut self) -> Result<(), BuildError> {
        self.servers = [None, None];
        Ok(())
    }

    fn can_choose_tests(&self) -> bool {
        true
    }

    fn warmth(&self) -> Warmth {
        Warmth::Project
    }

    fn cool(&mut self) {
        self.servers[1] = None;
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        let (request, results) = (self.file("request"), self.file("results"));
        let is_woven = self.job.role == Role::Woven;
        let text = json!({
            "units": run.units,
            "tests": run.tests,
            "may_stop_early": run.may_stop_early,
            "is_warm": run.is_warm,
            "results": results.to_string_lossy(),
            "trace": is_woven.then(|| self.job.control.join(TRACE).display().to_string()),
        });
        fs::write(&request, text.to_string()).map_err(BuildError::file("write", &request))?;
        let ending = match is_woven {
            true => self.fork(run)?,
            false => run_to_end(&self.invocation(&["-m".into(), "pytest".into()])?, run.patience)?,
        };
        if !is_woven && ending.stderr.contains("No module named pytest") {
            return Err(BuildError::NoTool(format!(
                "`{}` cannot start, since that Python has no pytest. Install it, or name another \
                 `interpreter` under [python] in sneakpath.toml",
                self.command()
            )));
        }
        let report = Report::of_lines(&results, &ending);
        let reasons = report.results.iter().map(|it| &it.verdict).filter_map(|it| match it {
            Verdict::Failed { why, .. } => Some(why),
            Verdict::Passed => None,
        });
        let refusal =
            reasons.chain([&report.account]).find(|why| !is_woven && self.is_refusal(why));
        match refusal.cloned() {
            Some(account) => Err(BuildError::TestsFailed { tool: self.command(), account }),
            None => Ok(report),
        }
    }
}
