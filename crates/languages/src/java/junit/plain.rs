//! With no build tool: `javac`, and JUnit from the jars that the settings name.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_mutate::own_tests::{Job, Report, Run, Runner, Warmth};
use sneakpath_process::BuildError;

use super::fork::{Fork, Jvm};
use super::jvms::Jvms;
use super::test_files;
use crate::java::JAVA;
use crate::java::driver::{Options, Sources, Tools};

pub(super) struct PlainRunner {
    /// As the user named them.
    tests: PathBuf,
    /// Their files, of which there is at least one.
    files: Vec<PathBuf>,
    /// The top-level classes of those.
    classes: Vec<String>,
    /// One, once it is built.
    forks: Vec<Fork>,
    jvms: Jvms,
    job: Job,
}

impl PlainRunner {
    pub fn open(tests: &Path, job: Job) -> Result<Self, BuildError> {
        let files = test_files::in_java(tests);
        if files.is_empty() {
            let why = format!("there is no Java file in {}", tests.display());
            return Err(BuildError::Settings(why));
        }
        let (tests, classes) = (tests.to_owned(), test_files::classes_in(&files)?);
        Ok(Self { tests, files, classes, forks: Vec::new(), jvms: Jvms::default(), job })
    }

    /// Only after the `build` of the settings, which may fetch the jars.
    fn sources(&self, options: &Options) -> Result<Sources, BuildError> {
        let typical = self.files.iter().find(|file| test_files::is_test(file, &self.tests));
        let mut sources =
            Sources::around(typical.unwrap_or(&self.files[0]), &self.job.folder, options)?;
        sources.files.clone_from(&self.files);
        // Code that no test uses is compiled too, or its mutants would count in no score.
        for file in self.job.sources.iter().filter(|file| JAVA.kind_of(file).is_some()) {
            sources.add(file)?;
        }
        Ok(sources)
    }

    /// Each class of the tests' files, and after it those inside it.
    fn classes_in(&self, compiled: &Path) -> Vec<String> {
        let files = walkdir::WalkDir::new(compiled).into_iter().flatten();
        let name = |file: walkdir::DirEntry| {
            let path = file.path().strip_prefix(compiled).ok()?.to_str()?;
            Some(path.strip_suffix(".class")?.replace('/', "."))
        };
        let place = |name: String| {
            let is_within = |top: &String| {
                name.strip_prefix(top).is_some_and(|it| it.is_empty() || it.starts_with('$'))
            };
            Some((self.classes.iter().position(is_within)?, name))
        };
        let mut classes = Vec::from_iter(files.filter_map(name).filter_map(place));
        classes.sort();
        classes.into_iter().map(|(_, name)| name).collect()
    }
}

impl Runner for PlainRunner {
    fn command(&self) -> String {
        let inner = self.tests.strip_prefix(&self.job.folder).unwrap_or(&self.tests);
        let shown = if inner.as_os_str().is_empty() { Path::new(".") } else { inner };
        format!("javac and JUnit on {}", shown.display())
    }

    fn build(&mut self) -> Result<(), BuildError> {
        self.jvms.end_all();
        let Job { folder, settings, builds, .. } = &self.job;
        let options = &settings.languages.get::<Options>();
        let sources = &self.sources(options)?;
        let junit = match self.forks.first() {
            Some(fork) => fork.jvm.clone(),
            None => with_junit_for(&self.files, &sources.class_path)?,
        };
        let tools = Tools::find(folder, options, builds)?;
        let compiled = tools.compile(sources).map_err(advised)?;
        // Resources may lie among the sources.
        let entries = [&compiled].into_iter().chain(&sources.class_path).chain(&sources.roots);
        let (java, options) = tools.java_and_options();
        let jvm = Jvm {
            java,
            folder: folder.clone(),
            options,
            class_path: entries.cloned().collect(),
            ..junit
        };
        self.forks = vec![Fork { jvm, classes: self.classes_in(&compiled), ..Fork::default() }];
        Ok(())
    }

    fn is_strict(&self) -> bool {
        self.job.settings.languages.get::<Options>().refuses_warnings()
    }

    fn can_choose_tests(&self) -> bool {
        true
    }

    fn warmth(&self) -> Warmth {
        Jvms::warmth(&self.forks)
    }

    fn cool(&mut self) {
        self.jvms.end_all();
    }

    fn run(&mut self, run: &Run<'_>) -> Result<Report, BuildError> {
        self.jvms.run(&self.forks, run, &self.job)
    }
}

fn advised(error: BuildError) -> BuildError {
    let why = error.to_string();
    if !why.contains("cannot find symbol") && !why.contains("does not exist") {
        return error;
    }
    let advice = "Under [java], `source_path` names further sources, and `class_path` libraries.";
    BuildError::Advised { error: error.into(), advice }
}

/// It is an error if a jar is missing. Without its engine, the platform would pass over a test in silence.
fn with_junit_for(files: &[PathBuf], class_path: &[PathBuf]) -> Result<Jvm, BuildError> {
    let read = |files: &[PathBuf]| Vec::from_iter(files.iter().filter_map(|it| fs::read(it).ok()));
    let any_has = |texts: &[Vec<u8>], word: &str| {
        texts.iter().any(|text| memchr::memmem::rfind(text, word.as_bytes()).is_some())
    };
    // A jar's directory holds the names of its files as plain text.
    let (tests, jars) = (read(files), read(class_path));
    let holds = |class: &str| {
        let name = format!("org/junit/{class}.class");
        class_path.iter().any(|folder| folder.join(&name).is_file()) || any_has(&jars, &name)
    };
    let uses_4 =
        ["org.junit.Test", "org.junit.*", "junit.framework"].iter().any(|it| any_has(&tests, it));
    let uses_5 = any_has(&tests, "org.junit.jupiter");
    let needs = [
        (uses_5, "jupiter/api/Test", "junit-jupiter-api"),
        (uses_5, "jupiter/engine/JupiterTestEngine", "junit-jupiter-engine"),
        (uses_5, "platform/launcher/Launcher", "junit-platform-launcher"),
        (uses_5 && uses_4, "vintage/engine/VintageTestEngine", "junit-vintage-engine"),
        (uses_4, "runner/JUnitCore", "junit 4"),
    ];
    let missing = needs.iter().filter(|(is_needed, class, _)| *is_needed && !holds(class));
    let missing: Vec<_> = missing.map(|&(.., jar)| jar).collect();
    let has_platform = holds("platform/launcher/Launcher");
    if !missing.is_empty() || !has_platform && !holds("runner/JUnitCore") {
        let missing = if missing.is_empty() { "JUnit".to_owned() } else { missing.join(", ") };
        return Err(BuildError::NoTool(format!(
            "the tests need {missing} on `class_path` under [java]; \
             the jar junit-platform-console-standalone holds all of JUnit"
        )));
    }
    let has_platform = has_platform && (uses_5 || !uses_4);
    Ok(Jvm { has_platform, has_jupiter: uses_5, ..Jvm::default() })
}
