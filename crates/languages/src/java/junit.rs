//! JUnit: 5 and 4 on the JUnit Platform, or 4 and 3 by JUnit 4 alone.

use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_mutate::Framework;
use sneakpath_mutate::own_tests::{Job, Runner, Suite};
use sneakpath_process::BuildError;

use super::JAVA;
use super::driver::{DRIVER, Options, Sources, Tools, package_of, search_path};

/// The classes of the driver that a runner uses.
const SHARED: [&str; 6] = ["HarnessError", "Json", "Mutation", "Program", "Statics", "Types"];
const RUNNER: (&str, &str) = ("Runner.java", include_str!("embedded/runtime/junit/Runner.java"));
const PLATFORM: (&str, &str) =
    ("PlatformRunner.java", include_str!("embedded/runtime/junit/PlatformRunner.java"));
const JUNIT_4: (&str, &str) =
    ("Junit4Runner.java", include_str!("embedded/runtime/junit/Junit4Runner.java"));

#[derive(Debug)]
pub(super) struct Junit;

impl Framework for Junit {
    fn claims(&self, sample: &Path) -> bool {
        JAVA.kind_of(sample).is_some()
    }

    fn build(&self, tests: &Path, job: &Job<'_>) -> Result<Box<dyn Suite>, BuildError> {
        let options = &job.settings.languages.get::<Options>();
        let (mut files, mut classes, mut imports) =
            (java_files(tests), String::new(), String::new());
        files.retain(|file| {
            file.file_stem().is_some_and(|name| !name.as_encoded_bytes().contains(&b'-'))
        });
        let first = files.first().ok_or_else(|| {
            BuildError::Settings(format!("there is no Java file in {}", tests.display()))
        })?;
        let mut sources = Sources::around(first, &job.folder, options)?;
        for file in &files {
            let text = fs::read(file).map_err(BuildError::file("read", file))?;
            let (package, name) =
                (package_of(&text), file.file_stem().unwrap_or_default().display());
            classes += format!("{package}.{name}\n").trim_start_matches('.');
            imports.extend(
                String::from_utf8_lossy(&text).lines().filter(|line| line.contains("junit")),
            );
        }
        sources.files = files;
        let main = choose_runner(&imports, &sources.class_path)?;

        let tools = Tools::find(&job.folder, options, job.builds)?;
        let shared =
            DRIVER.iter().filter(|(name, _)| SHARED.contains(&name.trim_end_matches(".java")));
        let texts: Vec<_> = shared.copied().chain([RUNNER, main]).collect();
        let jars: Vec<_> =
            sources.class_path.iter().filter(|entry| entry.is_file()).cloned().collect();
        let runner = tools.compile_own("junit-runner", &texts, &jars)?;
        let compiled = tools.compile(&sources).map_err(|error| {
            let why = error.to_string();
            if !why.contains("cannot find symbol") && !why.contains("does not exist") {
                return error;
            }
            let advice =
                "Under [java], `source_path` names further sources, and `class_path` libraries.";
            BuildError::Advised { error: error.into(), advice }
        })?;
        let list = job.builds.scratch().join("test-classes");
        fs::write(&list, classes).map_err(BuildError::file("write", &list))?;
        // Resources may lie among the sources.
        let entries =
            [&compiled, &runner].into_iter().chain(&sources.class_path).chain(&sources.roots);
        let invocation = (tools.java(&sources).arg("-cp").arg(search_path(entries)?))
            .arg(format!("sneakpath.driver.{}", main.0.trim_end_matches(".java")))
            .args([&list, &compiled])
            .args(sources.class_path.iter().filter(|entry| entry.is_dir()));
        Ok(Box::new(Runner::new(invocation, job)))
    }
}

fn java_files(tests: &Path) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(tests).sort_by_file_name().into_iter();
    let own = walk.filter_entry(|entry| !entry.path().ends_with("sneakpath/runtime")).flatten();
    let paths = own.map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(|it| it == "java")).collect()
}

/// Without its engine, the platform would pass over a test in silence.
fn choose_runner(
    imports: &str,
    class_path: &[PathBuf],
) -> Result<(&'static str, &'static str), BuildError> {
    // A jar's directory holds the names of its files as plain text.
    let jars: Vec<_> = class_path.iter().filter_map(|jar| fs::read(jar).ok()).collect();
    let holds = |class: &str| {
        let name = format!("org/junit/{class}.class");
        class_path.iter().any(|folder| folder.join(&name).is_file())
            || jars.iter().any(|jar| memchr::memmem::rfind(jar, name.as_bytes()).is_some())
    };
    let uses_4 = ["org.junit.Test", "org.junit.*", "junit.framework"]
        .iter()
        .any(|name| imports.contains(name));
    let uses_5 = imports.contains("org.junit.jupiter");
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
    Ok(if has_platform && (uses_5 || !uses_4) { PLATFORM } else { JUNIT_4 })
}
