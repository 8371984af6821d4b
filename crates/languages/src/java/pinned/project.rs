//! What a project asks of a new file of tests.

use std::fs;
use std::path::Path;

use sneakpath_emit::pinned::Setting;
use sneakpath_emit::{EmitError, Result, is_dotted_name};

use crate::java::driver::{Options, package_of, root_of};
use crate::java::junit::java_files_in;
use crate::java::spelling::SPELLING;

const BUILD_FILES: [&str; 4] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml"];
/// So many of the project's tests are read.
const MAX_SAMPLES: usize = 200;
/// What comes before a language level in a build file.
const LEVELS: [&str; 6] = [
    "compiler.source>",
    "compiler.release>",
    "<source>",
    "<release>",
    "java.version>",
    "sourceCompatibility",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    /// `assertThrows` came with 4.13.
    Junit4 {
        has_assert_throws: bool,
    },
    Jupiter,
}

pub(super) struct Project {
    pub framework: Framework,
    /// Java 8 brought them, and type arguments that are inferred from where they are used.
    pub has_lambdas: bool,
    pub package: String,
    pub class: String,
}

impl Project {
    /// `packages` are those of the code under test.
    pub fn of(setting: &Setting<'_>, packages: &[String]) -> Result<Self> {
        let Setting { file, root, settings, .. } = *setting;
        let class = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if !is_dotted_name(&class) || class.contains('.') || SPELLING.is_keyword(&class) {
            let why = format!(
                "`{class}` cannot name a Java class: write to a file such as CartTest.java"
            );
            return Err(EmitError::Inexpressible(why));
        }
        let read = |file: &Path| fs::read(file).map(|it| String::from_utf8_lossy(&it).into_owned());
        let above = file.ancestors().skip(1).take_while(|it| it.starts_with(root));
        let mut folders = Vec::from_iter(above);
        folders.extend(folders.is_empty().then_some(root));
        let builds = folders.iter().flat_map(|it| BUILD_FILES.map(|name| it.join(name)));
        let mut build = String::from_iter(builds.filter_map(|it| read(&it).ok()));
        let has_lambdas = level(&build).is_none_or(|level| level >= 8);
        build += &settings.languages.get::<Options>().jar_names(&settings.folder);
        // The nearest tests tell most.
        let samples = folders.iter().find_map(|folder| {
            let files = java_files_in(folder).into_iter().filter(|it| it != file);
            let texts = files.filter_map(|it| read(&it).ok());
            let tests = texts.filter(|it| it.contains("junit.") || it.contains("org.testng."));
            Some(String::from_iter(tests.take(MAX_SAMPLES))).filter(|it| !it.is_empty())
        });
        let framework = framework(&samples.unwrap_or_default(), &build, has_lambdas)?;
        Ok(Self { framework, has_lambdas, package: package_at(file, packages), class })
    }
}

fn framework(tests: &str, build: &str, has_lambdas: bool) -> Result<Framework> {
    let has = |text: &str, words: &[&str]| words.iter().any(|it| text.contains(it));
    let has_assert_throws = has_lambdas
        && (has(build, &[">4.13", ":4.13", "-4.13", "\"4.13"])
            || tests.contains("Assert.assertThrows"));
    if tests.contains("org.junit.jupiter") {
        Ok(Framework::Jupiter)
    } else if has(tests, &["org.junit.", "junit.framework"]) {
        Ok(Framework::Junit4 { has_assert_throws })
    } else if has(build, &["jupiter", "junit-bom", "junit-platform", "useJUnitPlatform"]) {
        Ok(Framework::Jupiter)
    } else if has(build, &[">junit<", "junit:junit", "junit-4"]) {
        Ok(Framework::Junit4 { has_assert_throws })
    } else if tests.contains("org.testng") || build.contains("testng") {
        let why =
            "the project's tests are TestNG's, and only JUnit's can be written: add JUnit to it";
        Err(EmitError::Inexpressible(why.to_owned()))
    } else if has_lambdas {
        Ok(Framework::Jupiter)
    } else {
        Ok(Framework::Junit4 { has_assert_throws })
    }
}

/// The lowest that the build files name, as in `1.8`, `17` and `VERSION_1_7`.
fn level(build: &str) -> Option<u32> {
    let rests = LEVELS.iter().flat_map(|key| build.split(key).skip(1));
    let levels = rests.filter_map(|rest| {
        let rest = rest.trim_start_matches([' ', '=', '"', '\'']);
        let rest = rest.trim_start_matches("JavaVersion.VERSION_");
        let rest = rest.strip_prefix("1.").or(rest.strip_prefix("1_")).unwrap_or(rest);
        rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    });
    levels.min()
}

/// By the folders below `src/test/java`; else that of the code, unless the files beside it have another.
fn package_at(file: &Path, of_code: &[String]) -> String {
    let folder = file.parent().unwrap_or(file);
    let is_root = |it: &&Path| {
        it.ends_with("java") && it.ancestors().nth(2).is_some_and(|it| it.ends_with("src"))
    };
    if let Some(inner) =
        folder.ancestors().find(is_root).and_then(|it| folder.strip_prefix(it).ok())
    {
        return inner.to_string_lossy().replace('/', ".");
    }
    let fitting = of_code.iter().find(|it| !it.is_empty() && root_of(folder, it).is_some());
    let beside =
        java_files_in(folder).into_iter().find(|it| it != file && it.parent() == Some(folder));
    let beside = beside.and_then(|it| fs::read(it).ok()).map(|it| package_of(&it));
    fitting.cloned().or(beside).or(of_code.first().cloned()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_language_level_is_read_as_maven_and_gradle_write_it() {
        for (build, level) in [
            ("<maven.compiler.source>1.7</maven.compiler.source>", Some(7)),
            ("<release>17</release>", Some(17)),
            ("sourceCompatibility = JavaVersion.VERSION_1_8", Some(8)),
            ("<source>${level}</source>", None),
        ] {
            assert_eq!(super::level(build), level, "{build}");
        }
    }
}
