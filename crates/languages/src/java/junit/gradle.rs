//! `gradle test`, with an init script of ours.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildCache, BuildError, Invocation};

use super::build_tool::{Build, Goal, IN_PLACE_OF_JACOCO, QUICK_START, Tool, has_distribution};
use crate::java::driver::{
    BuildToolName, TOOL_OPTIONS, quoted_option, temporary_option, users_tool_options,
};
use crate::launch::unpack;

const INIT: &[(&str, &str)] = &embedded!("../embedded/junit", ["init.gradle"]);
const PATHS: &[(&str, &str)] = &embedded!("../embedded/junit", ["paths.gradle"]);
const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
const FLAGS: [&str; 7] = [
    // A daemon has the confinement of the copy that started it.
    "--no-daemon",
    "-Pkotlin.compiler.execution.strategy=in-process",
    // Mutants are not for a cache that the user, or a team, builds from.
    "--no-build-cache",
    "-Dorg.gradle.configuration-cache=false",
    "-Dorg.gradle.unsafe.configuration-cache=false",
    "-Dorg.gradle.vfs.watch=false",
    "--console=plain",
];
/// Even with no daemon, Gradle builds in a second JVM. Without its native library that stays in our
/// process group, and so ends with it.
const NO_NATIVE: &str = "-Dorg.gradle.native=false";

pub(super) struct Gradle;

impl Tool for Gradle {
    fn name(&self) -> BuildToolName {
        BuildToolName::Gradle
    }

    fn build_files(&self) -> &'static [&'static str] {
        &["build.gradle", "build.gradle.kts", SETTINGS[0], SETTINGS[1]]
    }

    fn programs(&self) -> (&'static str, &'static str) {
        ("gradle", "gradlew")
    }

    fn has_downloaded(&self, folder: &Path) -> bool {
        let settings = folder.join("gradle/wrapper/gradle-wrapper.properties");
        has_distribution(&settings, "GRADLE_USER_HOME", ".gradle")
    }

    fn usual_words(&self, build: &Build) -> (PathBuf, Vec<String>) {
        (build.module.clone(), vec!["test".to_owned()])
    }

    fn invocation(
        &self,
        build: &Build,
        goal: Goal<'_>,
        job: &Job,
    ) -> Result<Invocation, BuildError> {
        let (_, words) = self.usual_words(build);
        let (name, agent) = match goal {
            Goal::Compile => ("compile", ""),
            Goal::Test { may_stop_early: true } => ("some", ""),
            Goal::Test { may_stop_early: false } => ("all", ""),
            Goal::Survey { agent } => ("all", agent),
        };
        let patterns = build.classes.iter().map(|class| format!("{class},{class}$*"));
        Ok(start(build, INIT, &job.builds, &job.temporary)?
            .env_or_none("SNEAKPATH_JAVA_TOOL_OPTIONS", users_tool_options())
            .env("SNEAKPATH_GOAL", name)
            .env("SNEAKPATH_IN_PLACE_OF_JACOCO", IN_PLACE_OF_JACOCO.join(" "))
            .env("SNEAKPATH_AGENT", agent)
            .env("SNEAKPATH_CLASSES", Vec::from_iter(patterns).join(","))
            .args(words)
            .args((name == "all").then_some("--continue")))
    }

    fn paths_invocation(
        &self,
        build: &Build,
        builds: &BuildCache,
    ) -> Result<Invocation, BuildError> {
        Ok(start(build, PATHS, builds, builds.scratch())?.args(["--quiet", "sneakpathPaths"]))
    }

    fn paths_in(&self, output: &str) -> Vec<PathBuf> {
        let paths = output.lines().filter_map(|line| line.strip_prefix("sneakpath-path "));
        paths.map(PathBuf::from).collect()
    }

    fn has_refused(&self, output: &str) -> bool {
        let failed =
            output.lines().filter_map(|line| line.split_once("Execution failed for task '"));
        failed
            .filter_map(|(_, rest)| rest.split('\'').next()?.rsplit(':').next())
            .any(|task| task.starts_with("compile"))
    }
}

/// In the module's folder, with this init script and no task yet.
fn start(
    build: &Build,
    script: &[(&str, &str)],
    builds: &BuildCache,
    temporary: &Path,
) -> Result<Invocation, BuildError> {
    let temporary = quoted_option(&temporary_option(temporary));
    let mut options = OsString::from(format!("{NO_NATIVE} {QUICK_START} {temporary} "));
    options.push(users_tool_options().unwrap_or_default());
    Ok(Invocation::new(&build.module, &build.program)
        .env(TOOL_OPTIONS, options)
        .args(FLAGS)
        .args(build.is_offline.then_some("--offline"))
        .arg("--init-script")
        .arg(unpack(builds, "gradle", script)?.join(script[0].0)))
}

/// The nearest folder above with the settings of a build, which is where Gradle looks for them.
pub(super) fn build_around(project: &Path) -> Option<&Path> {
    let has = |folder: &Path, names: &[&str]| names.iter().any(|it| folder.join(it).is_file());
    let top = project.ancestors().find(|folder| has(folder, &SETTINGS))?;
    (top != project && has(project, Gradle.build_files())).then_some(top)
}
