//! Learns what a build tool does, from an agent in the JVMs of the judge's first run.
//!
//! Asking the tool would give its settings. The agent sees what came of them.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use indexmap::IndexSet;
use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildError, variable};

use super::build_tool::{Build, IN_PLACE_OF_JACOCO};
use super::fork::{Fork, Jvm};
use super::products::{self, Span};
use super::reports::{self, ClassReport};
use super::sharing;
use crate::java::driver::{BuildToolName, Options, TOOL_OPTIONS, Tools};

const AGENT: &[(&str, &str)] =
    &embedded!("../embedded/survey", ["Agent.java", "PlanListener.java"]);
/// They stand in for JUnit's types while the agent is compiled, and are left out of its jar.
const STAND_INS: [(&str, &str); 3] = [
    (
        "TestExecutionListener.java",
        "package org.junit.platform.launcher; public interface TestExecutionListener {}",
    ),
    ("TestPlan.java", "package org.junit.platform.launcher; public class TestPlan {}"),
    ("TestIdentifier.java", "package org.junit.platform.launcher; public class TestIdentifier {}"),
];
const SERVICE: (&str, &str) = (
    "META-INF/services/org.junit.platform.launcher.TestExecutionListener",
    "sneakpath.survey.PlanListener\n",
);
const KIND: &str = "junit-survey";
/// The file of the forks, or of why there are none.
const FORKS: &str = "forks";
const SECONDS_OF_A_LONG_TEST: f64 = 3.0;
/// The starts of the flags and properties that serve only the tool, or the module path. Tests run on
/// the class path here, since several modules may not each have a package with the runtime.
const LEFT_OUT: [&str; 12] = [
    "--add-modules=ALL-MODULE-PATH",
    "--add-reads",
    "--module-path",
    "--patch-module",
    "-Djava.security.manager=worker.",
    "-Dorg.gradle.internal.",
    "java.class.path=",
    "java.security.manager=",
    "org.gradle.internal.",
    "org.gradle.test.worker=",
    "sun.java.command=",
    "surefire.real.class.path=",
];

pub(super) struct Survey {
    /// In the order in which they start.
    pub forks: Vec<Fork>,
    /// Where the run's [`products`] are kept.
    pub store: PathBuf,
}

impl Survey {
    /// Unless a copy has done so, has `run_all` run the tests with a flag for their JVMs.
    pub fn take_once(
        build: &mut Build,
        job: &Job,
        run_all: impl FnOnce(&mut Build, &str),
    ) -> Result<(), BuildError> {
        let key = sharing::key_of(build, job);
        let take = |store: &Path| {
            let forks = watch(build, store, job, run_all).map_err(|why| why.to_string());
            sharing::write(store.join(FORKS), &forks, job)
        };
        job.builds.cached(KIND, &[&key], take).map(drop)
    }

    pub fn read(build: &Build, job: &Job) -> Result<Self, BuildError> {
        let missing = |_: &Path| Err(BuildError::Settings("the judge has not run".to_owned()));
        let store = job.builds.cached(KIND, &[&sharing::key_of(build, job)], missing)?;
        let forks: Result<_, String> = sharing::read(&store.join(FORKS), job)?;
        Ok(Self { forks: forks.map_err(BuildError::Settings)?, store })
    }
}

fn watch(
    build: &mut Build,
    store: &Path,
    job: &Job,
    run_all: impl FnOnce(&mut Build, &str),
) -> Result<Vec<Fork>, BuildError> {
    let folder = job.builds.scratch().join("survey");
    fs::create_dir_all(&folder).map_err(BuildError::file("make", &folder))?;
    let options = job.settings.languages.get::<Options>();
    let jar = Tools::find(&job.folder, &options, &job.builds)?.agent(AGENT, &STAND_INS, SERVICE)?;
    let (agent, start) =
        (format!("-javaagent:{}={}", jar.display(), folder.display()), SystemTime::now());
    run_all(build, &agent);

    let reports = reports::since(start, &build.top);
    let entries = fs::read_dir(&folder).map_err(BuildError::file("read", &folder))?;
    let mut files = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    files.sort();
    let (mut forks, mut lives) = (Vec::new(), Vec::new());
    for file in files {
        let notes = Notes::read(&file)?;
        let mut fork = notes.fork(&agent, build.tool.name());
        if !fork.jvm.has_platform {
            choose_by_reports(&mut fork, &notes, &reports, build.tool.name());
        }
        fork.jvm.has_long_test = has_long_test(&fork, &reports);
        lives.push(notes.life(&file).unwrap_or(start..=SystemTime::now()));
        // A tool that lacked a library has started twice.
        if !fork.classes.is_empty() && !forks.contains(&fork) {
            forks.push(fork);
        }
    }
    if forks.is_empty() {
        let command = build.command();
        return Err(BuildError::Settings(format!(
            "`{command}` starts no JVM of its own for JUnit"
        )));
    }
    products::keep(store, &Span { start, tests: &lives }, &forks, job)?;
    Ok(forks)
}

fn has_long_test(fork: &Fork, reports: &[ClassReport]) -> bool {
    let own = reports.iter().filter(|it| fork.classes.iter().any(|own| it.class.starts_with(own)));
    own.flat_map(|report| &report.cases).any(|case| case.seconds > SECONDS_OF_A_LONG_TEST)
}

/// JUnit 4 takes no listener from outside, but its reports have the names of classes and methods.
fn choose_by_reports(fork: &mut Fork, notes: &Notes, reports: &[ClassReport], tool: BuildToolName) {
    let loaded = notes.distinct("loaded");
    let mut own = Vec::from_iter(
        reports
            .iter()
            .filter_map(|it| Some((loaded.iter().position(|name| *name == it.class)?, it))),
    );
    // Surefire writes a report as its class ends. Gradle writes all at last, but loads each in its turn.
    if tool == BuildToolName::Gradle {
        own.sort_by_key(|(place, _)| *place);
    }
    fork.classes =
        IndexSet::<_>::from_iter(own.iter().map(|(_, it)| it.class.clone())).into_iter().collect();
    let methods = own.iter().flat_map(|(_, report)| &report.cases).map(|case| {
        format!("{}#{}", case.class, case.name.split(['[', '(']).next().unwrap_or_default())
    });
    fork.methods = IndexSet::<_>::from_iter(methods).into_iter().collect();
}

/// What the agent wrote of one JVM.
struct Notes(HashMap<String, Vec<String>>);

impl Notes {
    fn read(file: &Path) -> Result<Self, BuildError> {
        let bytes = fs::read(file).map_err(BuildError::file("read", file))?;
        let (text, mut notes) = (String::from_utf8_lossy(&bytes), HashMap::<_, Vec<_>>::new());
        let mut words = text.split('\0').map(str::to_owned);
        while let Some((key, value)) = words.next().zip(words.next()) {
            notes.entry(key).or_default().push(value);
        }
        Ok(Self(notes))
    }

    fn all(&self, key: &str) -> impl Iterator<Item = &String> {
        self.0.get(key).into_iter().flatten()
    }

    fn distinct(&self, key: &str) -> Vec<String> {
        IndexSet::<_>::from_iter(self.all(key).cloned()).into_iter().collect()
    }

    /// It has written their `file` as it exited.
    fn life(&self, file: &Path) -> Option<RangeInclusive<SystemTime>> {
        let start = Duration::from_millis(self.all("start").next()?.parse().ok()?);
        Some(SystemTime::UNIX_EPOCH + start..=file.metadata().ok()?.modified().ok()?)
    }

    fn fork(&self, agent: &str, tool: BuildToolName) -> Fork {
        let path = |key| self.all(key).next().map(PathBuf::from).unwrap_or_default();
        let mut properties = Vec::from_iter(self.all("property").filter(|it| is_kept(it)).cloned());
        properties.sort();
        let jvm = Jvm {
            java: path("java"),
            folder: path("folder"),
            options: self.options(agent),
            class_path: self.class_path(),
            variables: self.variables(),
            properties,
            has_platform: self.0.contains_key("platform"),
            has_jupiter: self.all("engine").any(|engine| engine == "junit-jupiter"),
            has_long_test: false,
        };
        Fork {
            jvm,
            classes: self.distinct("class"),
            are_chosen: true,
            may_exit: tool == BuildToolName::Gradle,
            methods: self.distinct("method"),
            engines: self.distinct("engine"),
            parameters: self.distinct("parameter"),
        }
    }

    fn options(&self, agent: &str) -> Vec<String> {
        let is_modular = self.all("module_path").any(|path| !path.is_empty());
        let is_for_modules = |option: &str| {
            let is_for_jdk = ["=java.", "=jdk."].iter().any(|start| option.contains(start));
            is_modular && option.starts_with("--add-") && !is_for_jdk
        };
        let options =
            self.all("option").filter(|it| is_kept(it) && *it != agent && !is_for_modules(it));
        let is_jacoco =
            |option: &str| option.starts_with("-javaagent:") && option.contains("jacoco");
        let options = options.flat_map(|option| match is_jacoco(option) {
            true => IN_PLACE_OF_JACOCO.map(str::to_owned).to_vec(),
            false => vec![option.clone()],
        });
        options.collect()
    }

    fn class_path(&self) -> Vec<PathBuf> {
        let patches =
            self.all("option").filter_map(|it| it.strip_prefix("--patch-module=")?.split_once('='));
        let paths = self.all("module_path").chain(self.all("class_path")).map(String::as_str);
        let paths = patches.map(|(_, path)| path).chain(paths).flat_map(env::split_paths);
        // Surefire adds a launcher, and perhaps an engine, that the project does not name.
        let mut added = Vec::from_iter(self.all("junit_jar").map(PathBuf::from));
        added.sort();
        let entries = paths.chain(added).filter(|entry| !entry.as_os_str().is_empty());
        IndexSet::<_>::from_iter(entries).into_iter().collect()
    }

    fn variables(&self) -> Vec<(String, Option<String>)> {
        let own = Vec::from_iter(self.all("variable").filter_map(|entry| entry.split_once('=')));
        let is_new =
            |(name, value): &&(&str, &str)| variable(name).is_none_or(|ours| ours != *value);
        let set = own
            .iter()
            .filter(is_new)
            .map(|&(name, value)| (name.to_owned(), Some(value.to_owned())));
        let names = HashSet::<&str>::from_iter(own.iter().map(|(name, _)| *name));
        let ours = env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let removed = ours.filter(|name| !names.contains(name.as_str())).map(|name| (name, None));
        // Its flags are among the options already.
        let mut variables =
            Vec::from_iter(set.chain(removed).filter(|(name, _)| name != TOOL_OPTIONS));
        variables.sort();
        variables
    }
}

fn is_kept(setting: &str) -> bool {
    !LEFT_OUT.iter().any(|start| setting.starts_with(start))
}
