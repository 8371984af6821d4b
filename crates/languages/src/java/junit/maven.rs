//! `mvn test`.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildCache, BuildError, Invocation, variable};

use super::build_tool::{Build, Goal, IN_PLACE_OF_JACOCO, QUICK_START, Tool, has_distribution};
use crate::java::driver::{
    BuildToolName, TOOL_OPTIONS, quoted_option, temporary_option, users_tool_options,
};

/// The switches of plugins that judge or change style, or that measure coverage. They are no tests.
const LINT: [&str; 20] = [
    "animal.sniffer.skip",
    "checkstyle.skip",
    "cobertura.skip",
    "cpd.skip",
    "editorconfig.skip",
    "findbugs.skip",
    "fmt.skip",
    "forbiddenapis.skip",
    "formatter.skip",
    "impsort.skip",
    "jacoco.skip",
    "license.skip",
    "license.skipCheckLicense",
    "modernizer.skip",
    "pmd.skip",
    "prettier.skip",
    "rat.skip",
    "spotbugs.skip",
    "spotless.skip",
    "spring-javaformat.skip",
];
/// Older releases of Spotless lack the one switch.
const SPOTLESS: [&str; 2] = ["spotless.check.skip", "spotless.apply.skip"];

pub(super) struct Maven;

impl Tool for Maven {
    fn name(&self) -> BuildToolName {
        BuildToolName::Maven
    }

    fn build_files(&self) -> &'static [&'static str] {
        &["pom.xml"]
    }

    fn programs(&self) -> (&'static str, &'static str) {
        ("mvn", "mvnw")
    }

    fn has_downloaded(&self, folder: &Path) -> bool {
        let settings = folder.join(".mvn/wrapper/maven-wrapper.properties");
        has_distribution(&settings, "MAVEN_USER_HOME", ".m2")
    }

    fn usual_words(&self, build: &Build) -> (PathBuf, Vec<String>) {
        let mut words = vec!["test".to_owned()];
        // From the top, since the modules that it needs may be mutated, or not be installed.
        if let Some(inner) =
            build.module.strip_prefix(&build.top).ok().filter(|_| build.module != build.top)
        {
            words.extend(["-pl".to_owned(), inner.display().to_string(), "-am".to_owned()]);
        }
        if !build.classes.is_empty() {
            let patterns = build.classes.iter().map(|class| format!("{class},{class}$*"));
            words.push(format!("-Dtest={}", Vec::from_iter(patterns).join(",")));
        }
        (build.top.clone(), words)
    }

    fn invocation(
        &self,
        build: &Build,
        goal: Goal<'_>,
        job: &Job,
    ) -> Result<Invocation, BuildError> {
        let (folder, mut words) = self.usual_words(build);
        let mut for_tests = quoted_option(&temporary_option(&job.temporary));
        if build.mentions(&["jacoco"], job) {
            for_tests += &format!(" {}", IN_PLACE_OF_JACOCO.join(" "));
        }
        let goes_on = "-Dmaven.test.failure.ignore=true".to_owned();
        match goal {
            Goal::Compile => words[0] = "process-test-classes".to_owned(),
            Goal::Test { may_stop_early } => words.extend((!may_stop_early).then_some(goes_on)),
            Goal::Survey { agent } => {
                words.push(goes_on);
                for_tests += &format!(" {}", quoted_option(agent));
            }
        }
        if !build.classes.is_empty() {
            words.extend(
                ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]
                    .map(String::from),
            );
        }
        // Surefire adds these flags to the project's `argLine`, which no property can extend.
        words.push(format!("-Dmaven.surefire.debug={for_tests}"));
        Ok(start(build, &folder, &words, &job.temporary))
    }

    /// The compiler's plugin logs its settings, and is then skipped. Any other would need a download.
    fn paths_invocation(
        &self,
        build: &Build,
        builds: &BuildCache,
    ) -> Result<Invocation, BuildError> {
        let (folder, mut words) = self.usual_words(build);
        words[0] = "compile".to_owned();
        words.extend(["-X", "-Dmaven.main.skip=true"].map(String::from));
        Ok(start(build, &folder, &words, builds.scratch()))
    }

    fn paths_in(&self, output: &str) -> Vec<PathBuf> {
        let settings = output.lines().filter_map(|it| it.split_once("(f) ")?.1.split_once(" = ["));
        let names = ["classpathElements", "compilePath", "compileSourceRoots"];
        let lists = settings.filter(|(name, _)| names.contains(name));
        let paths = lists.flat_map(|(_, list)| list.trim_end_matches(']').split(", "));
        paths.map(PathBuf::from).collect()
    }

    fn has_refused(&self, output: &str) -> bool {
        let mut failures =
            output.lines().filter(|it| it.contains("[ERROR] Failed to execute goal"));
        failures.any(|line| {
            line.contains("maven-compiler-plugin") || line.contains("Compilation failure")
        })
    }

    fn has_failed(&self, output: &str) -> bool {
        output.contains("[ERROR] There are test failures")
    }

    fn has_crashed(&self, output: &str) -> bool {
        let signs = ["The forked VM terminated", "error in the forked process", "was a timeout"];
        let mut errors = output.lines().filter(|line| line.contains("[ERROR]"));
        errors.any(|line| signs.iter().any(|sign| line.contains(sign)))
    }
}

fn start(build: &Build, folder: &Path, words: &[String], temporary: &Path) -> Invocation {
    // Maven's script splits this variable at each space.
    let temporary =
        Some(temporary_option(temporary)).filter(|it| !it.contains(char::is_whitespace));
    let mut options = OsString::from(format!("{QUICK_START} "));
    options.push(temporary.unwrap_or_default() + " ");
    options.push(variable("MAVEN_OPTS").unwrap_or_default());
    Invocation::new(folder, &build.program)
        .env("MAVEN_OPTS", options)
        .env_or_none(TOOL_OPTIONS, users_tool_options())
        .args(words)
        .args(build.is_offline.then_some("--offline"))
        .args(["--batch-mode", "-Dstyle.color=never"])
        .args(LINT.iter().chain(&SPOTLESS).map(|switch| format!("-D{switch}=true")))
}

/// The outermost project that has this one among its modules, or among theirs.
pub(super) fn reactor_of(project: &Path) -> Option<&Path> {
    let lists_it = |above: &&Path| {
        let text = fs::read_to_string(above.join("pom.xml")).unwrap_or_default();
        let Ok(pom) = roxmltree::Document::parse(&text) else { return false };
        let modules = pom
            .descendants()
            .filter(|it| it.has_tag_name("module") || it.has_tag_name("subproject"));
        let mut paths = modules.filter_map(|module| Some(above.join(module.text()?.trim())));
        paths.any(|path| path == project || path == project.join("pom.xml"))
    };
    let parent = project.ancestors().skip(1).find(lists_it)?;
    Some(reactor_of(parent).unwrap_or(parent))
}
