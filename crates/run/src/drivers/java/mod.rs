//! Compiles the Java driver and the user's sources, and starts the JVM.

mod jdk;
mod sources;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use self::jdk::Jdk;
use self::sources::Sources;
use super::{Built, Job};
use crate::Words;

macro_rules! embedded {
    ($($class:literal)*) => {
        [$((concat!($class, ".java"), include_str!(concat!("../../../drivers/java/", $class, ".java")))),*]
    };
}

const DRIVER: &[(&str, &str)] = &embedded!(
    "Arguments" "Call" "HarnessError" "Json" "Main" "Member" "Members" "Program" "Results" "Session"
    "Statics" "Subject" "Surroundings" "Types" "VirtualTime"
);

/// The `[java]` table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    class_path: Words,
    source_path: Words,
    home: Option<PathBuf>,
    options: Words,
    compiler_options: Words,
}

pub(super) fn build(job: &Job<'_>) -> Result<Built, String> {
    let options = &job.settings.java;
    let jdk = Jdk::find(job.folder, options.home.as_deref())?;
    let sources = Sources::around(&job.file, job.folder, options)?;
    // On a first run, both take a second or so.
    let (driver, classes) = std::thread::scope(|scope| {
        let driver = scope.spawn(|| compile_driver(job, &jdk));
        let classes = compile_sources(job, &jdk, &sources);
        (driver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), classes)
    });
    let (driver, classes) = (driver?, classes?);
    // The driver loads classes in folders itself, so that it can load them afresh.
    let (folders, jars): (Vec<_>, Vec<_>) =
        sources.class_path.iter().partition(|entry| entry.is_dir());
    let invocation = jdk
        .java(&options.options.0)
        .arg("-cp")
        .arg(search_path([&driver].into_iter().chain(jars))?)
        .args(["sneakpath.driver.Main", &sources.package])
        .arg(job.file.file_stem().unwrap_or_default())
        .arg(classes)
        .args(folders);
    Ok(Built { invocation, binding: None })
}

fn compile_driver(job: &Job<'_>, jdk: &Jdk) -> Result<PathBuf, String> {
    let texts = DRIVER.iter().map(|(_, text)| text.as_bytes());
    let key: Vec<_> = texts.chain([jdk.identity.as_bytes()]).collect();
    job.workshop.cached_for_user("java-driver", &key, |classes| {
        // Joining texts the newer way costs each start some tens of milliseconds.
        let mut javac = jdk.javac(classes).arg("-XDstringConcat=inline").arg("-cp").arg(classes);
        for (name, text) in DRIVER {
            let file = classes.join(name);
            fs::write(&file, text)
                .map_err(|error| format!("cannot write {}: {error}", file.display()))?;
            javac = javac.arg(file);
        }
        job.workshop.run(&javac).map(drop)
    })
}

fn compile_sources(job: &Job<'_>, jdk: &Jdk, sources: &Sources) -> Result<PathBuf, String> {
    let flags = &job.settings.java.compiler_options.0;
    let compile = |classes: &Path| {
        // An empty class path would mean the working folder, and any stale classes in it.
        let class_path = search_path([&classes.into()].into_iter().chain(&sources.class_path))?;
        let javac = (jdk.javac(classes).args(["-g", "-parameters", "-Xprefer:source", "-nowarn"]))
            .args(["-cp".as_ref(), class_path.as_os_str()])
            .args(["-sourcepath".as_ref(), search_path(&sources.roots)?.as_os_str()]);
        job.workshop.run(&javac.args(flags).args(&sources.files)).map(drop)
    };
    match sources.fingerprint() {
        Some(contents) => {
            let way = format!("{} {flags:?}", jdk.identity);
            job.workshop.cached("java", &[contents.as_bytes(), way.as_bytes()], compile)
        }
        None => compile(job.workshop.scratch()).map(|()| job.workshop.scratch().into()),
    }
}

fn search_path<'a>(
    entries: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<std::ffi::OsString, String> {
    let entries: Vec<_> = entries.into_iter().collect();
    std::env::join_paths(&entries)
        .map_err(|_| format!("Java cannot search a path with a colon in its name: {entries:?}"))
}
