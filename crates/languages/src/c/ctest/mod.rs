//! CMake and CTest. It is always `ctest` that runs and judges a test, so all its properties hold.

mod build_folder;
mod listing;
mod transcript;
mod user_build;

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_connect::mutant_switch::TRACE;
use sneakpath_mutate::Framework;
use sneakpath_mutate::own_tests::{Job, Report, Role, Run, Runner, run_to_end};
use sneakpath_process::{BuildError, Ending, Invocation};
use walkdir::WalkDir;

use self::build_folder::BuildFolder;
use self::listing::Listing;
use self::transcript::Transcript;
use super::{C, extras};

pub(super) const LISTS: &str = "CMakeLists.txt";
pub(super) const CACHE: &str = "CMakeCache.txt";
/// How far below a project's top it may turn testing on.
const DEEPEST_LIST: usize = 3;

#[derive(Debug)]
pub(super) struct CTest;

impl Framework for CTest {
    fn name(&self) -> &'static str {
        "CTest"
    }

    fn runs_in(&self, folder: &Path) -> bool {
        is_project(folder) && extras::has_sources(folder)
    }

    fn claims(&self, sample: &Path) -> bool {
        C.kind_of(sample).is_some() && self.locate(sample).is_ok()
    }

    /// The outermost of the projects around it, since one inside may not build alone.
    fn locate(&self, named: &Path) -> Result<PathBuf, &'static str> {
        let around = named.ancestors().skip_while(|it| !it.join(LISTS).is_file());
        let around = around.take_while(|it| it.join(LISTS).is_file());
        let project = around.filter(|it| is_project(it)).last();
        project.map(Path::to_owned).ok_or("is in no CMake project that has tests")
    }

    fn open(&self, tests: &Path, job: Job) -> Result<Box<dyn Runner>, BuildError> {
        let build = BuildFolder::configure(tests, &job)?;
        Ok(Box::new(CTestRunner { build, listing: Listing::default(), job }))
    }
}

fn is_project(folder: &Path) -> bool {
    // Commands may be in any case, and have spaces around their brackets.
    let has = |file: &Path, commands: &[&str]| {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).to_lowercase();
        let mut lines = text.lines().map(|line| String::from_iter(line.split_whitespace()));
        lines.any(|line| commands.iter().any(|command| line.starts_with(command)))
    };
    let is_script =
        |file: &Path| file.ends_with(LISTS) || file.extension().is_some_and(|it| it == "cmake");
    let mut files = WalkDir::new(folder).max_depth(DEEPEST_LIST).into_iter().flatten();
    has(&folder.join(LISTS), &["project(", "cmake_minimum_required("])
        && files.any(|it| {
            is_script(it.path()) && has(it.path(), &["enable_testing(", "include(ctest)"])
        })
}

struct CTestRunner {
    build: BuildFolder,
    listing: Listing,
    job: Job,
}

impl CTestRunner {
    /// CTest has no hook around a test, but it says when each starts and ends. So it writes to the
    /// trace, among the runtimes' lines, and its words are then replaced by marks.
    fn run_marked(
        &self,
        options: &[String],
        run: &Run<'_>,
    ) -> Result<(Transcript, Ending), BuildError> {
        let trace = self.job.control.join(TRACE);
        let shell = Invocation::new(self.build.path(), "/bin/sh");
        let ctest = shell.args(["-c", r#"exec ctest "$@" >>"$0""#]).arg(&trace).args(options);
        let ending = run_to_end(&ctest, run.patience)?;
        let bytes = fs::read(&trace).map_err(BuildError::file("read", &trace))?;
        let transcript = Transcript::read(&String::from_utf8_lossy(&bytes), &self.listing);
        fs::write(&trace, &transcript.trace).map_err(BuildError::file("write", &trace))?;
        let stdout = transcript.words.clone();
        Ok((transcript, Ending { stdout, ..ending }))
    }
}

impl Runner for CTestRunner {
    fn command(&self) -> String {
        self.build.command()
    }

    fn build(&mut self) -> Result<(), BuildError> {
        self.build.make(&self.job)?;
        self.listing = Listing::of(&self.build, &self.job)?;
        // Some projects build their tests only for a target such as `check`.
        if self.listing.has_unbuilt_tests() && self.build.add_test_programs() {
            self.build.make(&self.job)?;
        }
        Ok(())
    }

    fn is_strict(&self) -> bool {
        self.build.has_warnings_as_errors(&self.job.sources)
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        let mut options = self.build.ctest_options();
        options.extend(["--parallel", "1", "--output-on-failure"].map(str::to_owned));
        options.extend(run.may_stop_early.then(|| "--stop-on-failure".to_owned()));
        options.extend(run.units.into_iter().flat_map(|units| self.listing.choice_of(units)));
        let (transcript, ending) = if self.job.role == Role::Woven {
            self.run_marked(&options, run)?
        } else {
            let ctest = Invocation::new(self.build.path(), "ctest").args(options);
            let ending = run_to_end(&ctest, run.patience)?;
            (Transcript::read(&ending.stdout, &self.listing), ending)
        };
        Ok(Report::new(transcript.results, true, &ending))
    }
}
