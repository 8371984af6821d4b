//! Finds `javac` and `java`, and gives their command lines.

use std::env;
use std::path::{Path, PathBuf};

use sneakpath_process::{BuildError, Invocation};

use super::sources::stamp;
use super::temporary::with_temporary;
use crate::launch::with_protocol_moved;

/// Runs are short, so a quick start matters more than peak speed.
const QUICK_START: [&str; 4] =
    ["-Xshare:auto", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"];

/// A mutant may take all the memory that there is. A later `-Xmx` of the user's wins.
pub(super) const MUTANT_HEAP: &str = "-Xmx2g";
/// With its classes and its code, a JVM that serves many mutants then stays under 2 GB.
const TEST_HEAP: &str = "-Xmx1500m";
/// What the user's code runs with, where no build tool has a say.
pub(super) const USUAL_OPTIONS: [&str; 2] = ["-ea", "-Dfile.encoding=UTF-8"];

pub(super) struct Jdk {
    folder: PathBuf,
    javac: PathBuf,
    pub java: PathBuf,
    /// Changes when another JDK is chosen, or this one is updated.
    pub identity: String,
}

impl Jdk {
    /// That of `home`, else of `JAVA_HOME`, else the one on `PATH`.
    pub fn find(folder: &Path, home: Option<&Path>) -> Result<Self, BuildError> {
        let places: Vec<PathBuf> = match home {
            Some(home) => vec![home.join("bin")],
            None => (env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin")).into_iter())
                .chain(env::split_paths(&env::var_os("PATH").unwrap_or_default()))
                .collect(),
        };
        let mut compilers = places.iter().map(|place| folder.join(place).join("javac"));
        let javac = compilers.find(|javac| javac.is_file()).ok_or_else(|| {
            BuildError::NoTool(match home {
                Some(home) => format!("`javac` was not found in {}", home.join("bin").display()),
                None => "the command `javac` was not found: install a JDK, version 11 or later, \
                     or name its folder as `home` under [java]"
                    .to_owned(),
            })
        })?;
        // The `java` on `PATH` may belong to an older JDK than its `javac`.
        let real = javac.canonicalize().unwrap_or_else(|_| javac.clone());
        let java = Some(real.with_file_name("java")).filter(|java| java.is_file());
        let java = java.unwrap_or_else(|| javac.with_file_name("java"));
        Ok(Self { folder: folder.into(), identity: stamp(&real), javac, java })
    }

    pub fn javac(&self, classes: &Path) -> Invocation {
        with_temporary(in_utf8(Invocation::new(&self.folder, &self.javac)), "-J")
            .args(QUICK_START.map(|flag| format!("-J{flag}")))
            // A long chain of calls needs more stack when `javac` starts so.
            .args(["-J-Xss16m", "-encoding", "UTF-8", "-d"])
            .arg(classes)
    }

    pub fn jar(&self) -> Invocation {
        with_temporary(Invocation::new(&self.folder, self.java.with_file_name("jar")), "-J")
    }

    pub fn java(&self, options: &[String]) -> Invocation {
        let java = in_utf8(with_protocol_moved(&self.folder, &self.java));
        started_quickly(java, options).args(USUAL_OPTIONS).args(options)
    }
}

/// One that `serves` has the protocol on its descriptors 3 and 4.
pub(crate) fn start_test_jvm(
    folder: &Path,
    java: &Path,
    options: &[String],
    serves: bool,
) -> Invocation {
    let java =
        if serves { with_protocol_moved(folder, java) } else { Invocation::new(folder, java) };
    // The JVM refuses a first heap that is larger than its most.
    let sets_heap = options.iter().any(|flag| flag.starts_with("-Xms"));
    started_quickly(in_utf8(java), options).args((!sets_heap).then_some(TEST_HEAP)).args(options)
}

fn started_quickly(java: Invocation, options: &[String]) -> Invocation {
    // The JVM refuses two collectors.
    let names_collector = options.iter().any(|flag| flag.ends_with("GC"));
    with_temporary(java, "")
        .args(QUICK_START.iter().filter(|flag| !(names_collector && flag.ends_with("GC"))))
}

/// Java reads file names in the locale's encoding, which by default is ASCII.
fn in_utf8(tool: Invocation) -> Invocation {
    let mut settings = ["LC_ALL", "LC_CTYPE", "LANG"].iter().filter_map(|name| env::var(name).ok());
    match settings.find(|locale| !locale.is_empty()).as_deref() {
        None | Some("C" | "POSIX") => tool.env("LC_ALL", "C.UTF-8"),
        Some(_) => tool,
    }
}
