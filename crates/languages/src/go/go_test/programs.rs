//! The runner of a woven copy. `go test` builds the program of each package's tests once, and says how
//! it would start it. Each run then starts that program so.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Instant;

use sneakpath_mutate::own_tests::{Job, Report, Run, Runner, run_to_end};
use sneakpath_process::{BuildError, Invocation, remove_tree};

use super::results::Package;
use super::{GoCommand, hooks};
use crate::go::GO;
use crate::go::modules::test_files_in;
use crate::launch::write_files;

const KEEP: &str = include_str!("../embedded/keep.sh");
/// The script's path is in a variable, since this flag has no way to quote every path.
const EXEC: &str = r#"-exec=/bin/sh -c 'exec /bin/sh "$SNEAKPATH_GO_KEEP" "$@"' sh"#;
/// Else the compiler names only ten of the switches that it refuses.
const ALL_ERRORS: &str = "-gcflags=-e";

pub(super) struct Programs {
    command: GoCommand,
    /// By the import path of the package.
    programs: BTreeMap<String, Program>,
    job: Job,
}

struct Program {
    invocation: Invocation,
    /// Whether it sets its own lines apart from what tests print, as it does since Go 1.20.
    is_framed: bool,
}

impl Programs {
    pub fn new(command: GoCommand, job: Job) -> Self {
        Self { command, programs: BTreeMap::new(), job }
    }

    fn add_hooks(&self) -> Result<(), BuildError> {
        let GoCommand { folder, packages, .. } = &self.command;
        // With nothing of Go woven, there is no runtime to call.
        if !self.job.sources.iter().any(|file| GO.kind_of(file).is_some()) {
            return Ok(());
        }
        let tops = packages
            .iter()
            .filter_map(|it| folder.join(it.trim_end_matches("...")).canonicalize().ok());
        let mut tops = tops.filter(|top| top.starts_with(&self.job.root));
        tops.try_for_each(|top| test_files_in(&top).try_for_each(|file| hooks::add_to(&file)))
    }
}

impl Program {
    /// `start` is the file that `keep.sh` wrote.
    fn read(start: &Path, package: &str) -> Result<Self, BuildError> {
        let text = fs::read_to_string(start).map_err(BuildError::file("read", start))?;
        let [folder, path, program, ref arguments @ ..] =
            Vec::from_iter(text.split_terminator('\0'))[..]
        else {
            return Err(BuildError::unreadable(format!("{} is cut short", start.display())));
        };
        let invocation = Invocation::new(Path::new(folder), program)
            .args(arguments)
            .env("PWD", folder)
            .env("PATH", path)
            .env("SNEAKPATH_GO_PACKAGE", package);
        Ok(Self { invocation, is_framed: arguments.contains(&"-test.v=test2json") })
    }
}

impl Runner for Programs {
    fn command(&self) -> String {
        self.command.shown()
    }

    fn build(&mut self) -> Result<(), BuildError> {
        self.programs.clear();
        self.add_hooks()?;
        let kept = self.job.builds.scratch().join("programs");
        remove_tree(&kept).map_err(BuildError::file("remove", &kept))?;
        write_files(&kept, &[("keep.sh", KEEP)])?;
        let go = self
            .command
            .invocation(&[EXEC, ALL_ERRORS])
            .env("SNEAKPATH_GO_KEEP", kept.join("keep.sh"));
        for (name, package) in self.command.build(&go, self.job.settings.build_deadline)?.packages {
            if let Some(folder) = package.output.lines().find_map(|it| it.strip_prefix("kept in "))
            {
                let program = Program::read(&kept.join(folder).join("start"), &name)?;
                self.programs.insert(name, program);
            }
        }
        Ok(())
    }

    /// A pattern of the user's may choose among subtests, and ours would replace it.
    fn can_choose_tests(&self) -> bool {
        !self.command.flags.iter().any(|flag| flag.contains("run"))
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        let (mut report, start) = (Report::default(), Instant::now());
        let is_wanted = |name: &String| run.units.is_none_or(|units| units.contains(name));
        for (name, program) in self.programs.iter().filter(|(name, _)| is_wanted(name)) {
            let chosen = run.tests.map(|tests| {
                let own = tests.iter().filter_map(|it| it.strip_prefix(name)?.strip_prefix('.'));
                format!("-test.run=^({})$", Vec::from_iter(own).join("|"))
            });
            let flags =
                chosen.into_iter().chain(run.may_stop_early.then(|| "-test.failfast".into()));
            let invocation = program.invocation.clone().args(flags);
            let ending = run_to_end(&invocation, run.patience.saturating_sub(start.elapsed()))?;
            let package = Package::of_output(&ending, program.is_framed);
            let own = package.report(name, &ending);
            let has_failed = own.results.iter().any(|it| it.verdict.is_failure());
            report.results.extend(own.results);
            (report.end, report.account) = (own.end, own.account);
            // The trace tells which test was cut off only while no other program has written to it.
            if report.end.is_failure() || has_failed && run.may_stop_early {
                break;
            }
        }
        Ok(report)
    }
}
