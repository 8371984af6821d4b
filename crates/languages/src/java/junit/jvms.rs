//! Runs test classes through JUnit's launcher, in JVMs of our own.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use sneakpath_connect::mutant_switch::TRACE;
use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::{Job, Report, Role, Run, run_to_end};
use sneakpath_process::{BuildError, Channel, ChannelError, Ending, Invocation, os};

use super::fork::{Fork, Jvm};
use crate::java::driver::{Options, Tools, search_path, start_test_jvm};

const SHARED: &[(&str, &str)] = &embedded!(
    "../embedded/junit",
    [
        "Engine.java",
        "FreshLoader.java",
        "JvmState.java",
        "Main.java",
        "Request.java",
        "Results.java"
    ]
);
const ENGINES: [(&str, &str); 2] = embedded!("../embedded/junit", ["Junit4.java", "Platform.java"]);
/// A build of many modules would otherwise fill the memory with them.
const MOST_WARM: usize = 4;
/// Probes and a quick start make frames larger, and a test may go as deep as the usual stack lets it.
const DEEP_STACK: &str = "-Xss4m";

#[derive(Default)]
pub(super) struct Jvms {
    /// Those that are fit for another run, the longest unused first.
    warm: Vec<(Jvm, Channel)>,
    /// Whether the tests pass when their classes are loaded afresh in a JVM that lives on.
    can_be_warm: Option<bool>,
}

impl Jvms {
    /// For when class files have changed.
    pub fn end_all(&mut self) {
        self.warm.clear();
    }

    pub fn run(&mut self, forks: &[Fork], run: &Run<'_>, job: &Job) -> Result<Report, BuildError> {
        if job.role != Role::Woven {
            return self.run_forks(forks, run, job, false);
        }
        if let Some(is_warm) = self.can_be_warm {
            return self.run_forks(forks, run, job, is_warm);
        }
        // Of all the runners' runs, the first has no mutant. It decides for all.
        let mut passed = None;
        let key = format!("{:?}", Vec::from_iter(forks.iter().map(|fork| &fork.classes)));
        let decision = job.builds.cached("junit-warm", &[key.as_bytes()], |folder| {
            passed = Some(self.run_forks(forks, run, job, true)?).filter(|it| !has_failure(it));
            if passed.is_none() {
                self.end_all();
                let trace = job.control.join(TRACE);
                fs::write(folder.join("no"), "").map_err(BuildError::file("write in", folder))?;
                fs::write(&trace, "").map_err(BuildError::file("write", &trace))?;
            }
            Ok(())
        })?;
        self.can_be_warm = Some(!decision.join("no").exists());
        passed.map_or_else(|| self.run(forks, run, job), Ok)
    }

    fn run_forks(
        &mut self,
        forks: &[Fork],
        run: &Run<'_>,
        job: &Job,
        is_warm: bool,
    ) -> Result<Report, BuildError> {
        let (mut whole, mut left) = (Report::default(), run.patience);
        let (request, results) = (request_file(job), job.builds.scratch().join("results"));
        for fork in forks {
            let classes = Vec::from_iter(fork.classes.iter().filter(|class| is_asked(class, run)));
            if classes.is_empty() {
                continue;
            }
            let text = request_text(fork, &classes, &results.to_string_lossy(), job);
            fs::write(&request, text).map_err(BuildError::file("write", &request))?;
            // An agent sees each class once in a JVM, and keeps its own state.
            let has_agent = fork
                .jvm
                .options
                .iter()
                .any(|it| it.starts_with("-javaagent") || it.starts_with("-agent"));
            let start = Instant::now();
            let ending = match is_warm && !has_agent {
                true => self.in_warm(&fork.jvm, left, job)?,
                false => run_to_end(&invocation(&fork.jvm, "once", job)?, left)?,
            };
            left = left.saturating_sub(start.elapsed());
            let is_done = fs::read(&results).is_ok_and(|it| it.ends_with(b"{\"done\":true}\n"));
            let mut report = Report::of_lines(&results, &ending);
            if !is_done && !fork.may_exit && !report.end.is_failure() {
                report.end = Verdict::failed(Cause::Crash, "the JVM exited before its tests ended");
            }
            whole.results.append(&mut report.results);
            (whole.end, whole.account) = (report.end, report.account);
            if whole.end.is_failure() || run.may_stop_early && has_failure(&whole) {
                break;
            }
        }
        Ok(whole)
    }

    fn in_warm(&mut self, jvm: &Jvm, patience: Duration, job: &Job) -> Result<Ending, BuildError> {
        let mut channel = match self.warm.iter().position(|(own, _)| own == jvm) {
            Some(place) => self.warm.remove(place).1,
            None => {
                let java = invocation(jvm, "serve", job)?;
                Channel::open(&mut java.command()).map_err(|error| java.explain(&error))?
            }
        };
        channel.forget_stderr();
        let answer = channel.exchange(b"\n", patience);
        let status = match &answer {
            Ok(_) => Some(os::exit_status(0)),
            Err(ChannelError::Exited(status)) => Some(*status),
            Err(ChannelError::Late { .. }) => None,
            Err(_) => Some(os::exit_status(1 << 8)),
        };
        let mut stderr = String::new();
        if answer.is_ok_and(|line| line == b"clean") {
            self.warm.drain(..self.warm.len().saturating_sub(MOST_WARM - 1));
            self.warm.push((jvm.clone(), channel));
        } else {
            stderr = channel.close_with(stderr);
        }
        Ok(Ending { status, stdout: String::new(), stderr })
    }
}

fn has_failure(report: &Report) -> bool {
    report.end.is_failure() || report.results.iter().any(|result| result.verdict.is_failure())
}

/// Tests that are in no class have the unit with no name, and any class may lead to them.
fn is_asked(class: &str, run: &Run<'_>) -> bool {
    run.units.is_none_or(|units| units.iter().any(|unit| unit == class || unit.is_empty()))
}

fn request_file(job: &Job) -> PathBuf {
    job.builds.scratch().join("request")
}

/// As `Request.java` reads it.
fn request_text(fork: &Fork, classes: &[&String], results: &str, job: &Job) -> String {
    let trace = job.control.join(TRACE).display().to_string();
    let mut pairs =
        vec![("results", results), ("runner", engine_of(&fork.jvm).0.trim_end_matches(".java"))];
    pairs.extend((job.role == Role::Woven).then_some(("trace", trace.as_str())));
    pairs.extend(fork.are_chosen.then_some(("chosen", "")));
    pairs.extend(classes.iter().map(|class| ("class", class.as_str())));
    for (key, values) in [
        ("method", &fork.methods),
        ("engine", &fork.engines),
        ("parameter", &fork.parameters),
        ("property", &fork.jvm.properties),
    ] {
        pairs.extend(values.iter().map(|value| (key, value.as_str())));
    }
    pairs.into_iter().flat_map(|(key, value)| [key, "\0", value, "\0"]).collect()
}

fn engine_of(jvm: &Jvm) -> (&'static str, &'static str) {
    ENGINES[usize::from(jvm.has_platform)]
}

fn invocation(jvm: &Jvm, mode: &str, job: &Job) -> Result<Invocation, BuildError> {
    let options = job.settings.languages.get::<Options>();
    let files = Vec::from_iter(SHARED.iter().copied().chain([engine_of(jvm)]));
    let jars = Vec::from_iter(jvm.class_path.iter().filter(|it| it.exists()).cloned());
    let tools = Tools::find(&job.folder, &options, &job.builds)?;
    let runner = tools.compile_for_java_8("junit-runner", &files, &jars)?;
    let stack = (job.role != Role::Own).then(|| DEEP_STACK.to_owned());
    let flags = Vec::from_iter(stack.into_iter().chain(jvm.options.iter().cloned()));
    let java = start_test_jvm(&jvm.folder, &jvm.java, &flags, mode == "serve")
        .arg("-cp")
        .arg(search_path(jvm.class_path.iter().chain([&runner]))?)
        .args(["sneakpath.junit.Main", mode])
        .arg(request_file(job));
    Ok(jvm
        .variables
        .iter()
        .fold(java, |java, (name, value)| java.env_or_none(name, value.as_ref())))
}
