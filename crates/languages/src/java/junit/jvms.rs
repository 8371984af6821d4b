//! Runs tests through JUnit's launcher, in JVMs of our own.

use std::fs;
use std::time::{Duration, Instant};

use sneakpath_engine::Cause;
use sneakpath_mutate::Verdict;
use sneakpath_mutate::own_tests::{Job, Report, Role, Run, Warmth, run_to_end};
use sneakpath_process::{BuildError, Channel, ChannelError, Ending, Invocation, os};
use tracing::debug;

use super::fork::{Fork, Jvm};
use super::request::{self, Addresses, Share};
use crate::java::driver::{Options, Tools, search_path, start_test_jvm};

const SHARED: &[(&str, &str)] = &embedded!(
    "../embedded/junit",
    [
        "BrakeLoader.java",
        "Engine.java",
        "FreshLoader.java",
        "JvmChanges.java",
        "JvmState.java",
        "Main.java",
        "Request.java",
        "Results.java"
    ]
);
const ENGINES: [(&str, &str); 2] = embedded!("../embedded/junit", ["Junit4.java", "Platform.java"]);
const FOR_JUPITER: [(&str, &str); 1] = embedded!("../embedded/junit", ["Brake.java"]);
/// A build of many modules would otherwise fill the memory with them.
const MOST_WARM: usize = 4;
/// Probes and a quick start make frames larger, and a test may go as deep as the usual stack lets it.
const DEEP_STACK: &str = "-Xss4m";
/// Switches can make a method so long that the JVM would only interpret it. And each time that the
/// space for classes fills, all the heap is collected.
const FOR_WOVEN: [&str; 2] = ["-XX:-DontCompileHugeMethods", "-XX:MetaspaceSize=128m"];
/// The better compiler costs short tests more than it saves them.
const FOR_LONG_TESTS: &str = "-XX:TieredStopAtLevel=4";

#[derive(Default)]
pub(super) struct Jvms {
    /// Those that are fit for another run, the longest unused first.
    warm: Vec<(Jvm, Channel)>,
    addresses: Addresses,
}

impl Jvms {
    pub fn warmth(forks: &[Fork]) -> Warmth {
        if forks.iter().all(|it| it.jvm.has_agent()) { Warmth::Nothing } else { Warmth::Sandboxes }
    }

    pub fn end_all(&mut self) {
        self.warm.clear();
    }

    pub fn run(&mut self, forks: &[Fork], run: &Run<'_>, job: &Job) -> Result<Report, BuildError> {
        let (mut whole, mut left) = (Report::default(), run.patience);
        let (request, results) = (request::file(job), job.builds.scratch().join("results"));
        for (number, fork) in forks.iter().enumerate() {
            let Some(share) = self.addresses.share(number, fork, run) else { continue };
            let may_teach = job.role == Role::Woven && matches!(share, Share::Classes(_));
            let text = request::text(fork, &share, run, &results, job);
            fs::write(&request, text).map_err(BuildError::file("write", &request))?;
            let start = Instant::now();
            let ending = self.serve(&fork.jvm, run.is_warm, left, job)?;
            left = left.saturating_sub(start.elapsed());

            let lines = fs::read(&results).unwrap_or_default();
            if may_teach {
                self.addresses.learn(number, &String::from_utf8_lossy(&lines));
            }
            let mut report = Report::of_lines(&results, &ending);
            if !lines.ends_with(b"{\"done\":true}\n") && !fork.may_exit && !report.end.is_failure()
            {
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

    fn serve(
        &mut self,
        jvm: &Jvm,
        is_warm: bool,
        patience: Duration,
        job: &Job,
    ) -> Result<Ending, BuildError> {
        if !is_warm || jvm.has_agent() {
            return run_to_end(&invocation(jvm, "once", job)?, patience);
        }
        let channel = match self.warm.iter().position(|(own, _)| own == jvm) {
            Some(place) => self.warm.remove(place).1,
            None => {
                let java = invocation(jvm, "serve", job)?;
                Channel::open(&mut java.command()).map_err(|error| java.explain(&error))?
            }
        };
        Ok(self.ask(jvm, channel, patience))
    }

    fn ask(&mut self, jvm: &Jvm, mut channel: Channel, patience: Duration) -> Ending {
        channel.forget_stderr();
        let answer = channel.exchange(b"\n", patience);
        let status = match &answer {
            Ok(_) => Some(os::exit_status(0)),
            Err(ChannelError::Exited(status)) => Some(*status),
            Err(ChannelError::Late { .. }) => None,
            Err(_) => Some(os::exit_status(1 << 8)),
        };
        let mut stderr = String::new();
        if answer.as_ref().is_ok_and(|line| line == b"clean") {
            self.warm.drain(..self.warm.len().saturating_sub(MOST_WARM - 1));
            self.warm.push((jvm.clone(), channel));
        } else {
            if let Ok(harm) = answer {
                debug!("a JVM serves no further run: {}", String::from_utf8_lossy(&harm));
            }
            stderr = channel.close_with(stderr);
        }
        Ending { status, stdout: String::new(), stderr }
    }
}

pub(super) fn has_failure(report: &Report) -> bool {
    report.end.is_failure() || report.results.iter().any(|result| result.verdict.is_failure())
}

fn invocation(jvm: &Jvm, mode: &str, job: &Job) -> Result<Invocation, BuildError> {
    let options = job.settings.languages.get::<Options>();
    let mut files = [SHARED, &[ENGINES[usize::from(jvm.has_platform)]]].concat();
    files.extend(FOR_JUPITER.iter().filter(|_| jvm.has_jupiter));
    let jars = Vec::from_iter(jvm.class_path.iter().filter(|it| it.exists()).cloned());
    let tools = Tools::find(&job.folder, &options, &job.builds)?;
    let runner = tools.compile_for_java_8("junit-runner", &files, &jars)?;

    let mut ours = Vec::from_iter((job.role != Role::Own).then_some(DEEP_STACK));
    ours.extend(FOR_WOVEN.iter().filter(|_| job.role == Role::Woven));
    ours.extend(jvm.has_long_test.then_some(FOR_LONG_TESTS));
    let flags = Vec::from_iter(ours.into_iter().map(str::to_owned).chain(jvm.options.clone()));
    let java = start_test_jvm(&jvm.folder, &jvm.java, &flags, mode == "serve")
        .arg("-cp")
        .arg(search_path(jvm.class_path.iter().chain([&runner]))?)
        .args(["sneakpath.junit.Main", mode])
        .arg(request::file(job));
    Ok(jvm
        .variables
        .iter()
        .fold(java, |java, (name, value)| java.env_or_none(name, value.as_ref())))
}
