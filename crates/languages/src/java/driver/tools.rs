//! Compiles and starts Java under a project's settings.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use sneakpath_process::{BuildCache, BuildError, Invocation};

use super::jdk::{Jdk, MUTANT_HEAP, USUAL_OPTIONS};
use super::sources::Sources;
use super::{Options, RUNTIME_FILE};
use crate::launch::write_files;

/// A build tool may run its tests on an older Java than the JDK that is found here.
const FOR_JAVA_8: [&str; 3] = ["--release", "8", "-nowarn"];

pub(crate) struct Tools<'a> {
    jdk: Jdk,
    options: &'a Options,
    builds: &'a BuildCache,
}

impl<'a> Tools<'a> {
    pub fn find(
        folder: &Path,
        options: &'a Options,
        builds: &'a BuildCache,
    ) -> Result<Self, BuildError> {
        Ok(Self { jdk: Jdk::find(folder, options.home.as_deref())?, options, builds })
    }

    pub fn java(&self, sources: &Sources) -> Invocation {
        self.java_with(is_mutated(sources).then_some(MUTANT_HEAP).as_slice())
    }

    /// The user's flags come after these, and so win.
    pub fn java_with(&self, flags: &[&str]) -> Invocation {
        let flags = flags.iter().map(|&flag| flag.to_owned());
        self.jdk.java(&Vec::from_iter(flags.chain(self.options.options.0.clone())))
    }

    /// For a JVM that runs the user's tests.
    pub fn java_and_options(&self) -> (PathBuf, Vec<String>) {
        let usual = USUAL_OPTIONS.iter().map(|&flag| flag.to_owned());
        (self.jdk.java.clone(), usual.chain(self.options.options.0.clone()).collect())
    }

    /// As [`Self::compile_own`], for code that runs in the JVM of a build tool's tests.
    pub fn compile_for_java_8(
        &self,
        kind: &str,
        files: &[(&str, &str)],
        jars: &[PathBuf],
    ) -> Result<PathBuf, BuildError> {
        self.compile_own(kind, files, jars, &FOR_JAVA_8)
    }

    /// The jar of an agent whose class is `sneakpath.survey.Agent`. It holds `files` and `service`,
    /// and not the `stand_ins` that they are compiled against.
    pub fn agent(
        &self,
        files: &[(&str, &str)],
        stand_ins: &[(&str, &str)],
        service: (&str, &str),
    ) -> Result<PathBuf, BuildError> {
        let classes = self.compile_for_java_8("java-agent", &[files, stand_ins].concat(), &[])?;
        let key = [classes.as_os_str().as_encoded_bytes()];
        let folder = self.builds.cached_for_user("java-agent-jar", &key, |folder| {
            write_files(
                folder,
                &[service, ("manifest", "Premain-Class: sneakpath.survey.Agent\n")],
            )?;
            let jar =
                self.jdk.jar().arg("cfm").args([folder.join("agent.jar"), folder.join("manifest")]);
            let jar =
                jar.arg("-C").arg(&classes).arg("sneakpath").arg("-C").arg(folder).arg(service.0);
            self.builds.run(&jar).map(drop)
        })?;
        Ok(folder.join("agent.jar"))
    }

    /// The flags that load the driver, whose classes are in this folder, as an agent too.
    pub fn thread_options(&self, driver: &Path) -> Result<Vec<String>, BuildError> {
        const MANIFEST: &str =
            "Premain-Class: sneakpath.driver.Agent\nCan-Retransform-Classes: true\n";
        let key = [MANIFEST.as_bytes()];
        let folder = self.builds.cached_for_user("java-driver-agent", &key, |folder| {
            write_files(folder, &[("manifest", MANIFEST)])?;
            let files = [folder.join("agent.jar"), folder.join("manifest")];
            self.builds.run(&self.jdk.jar().arg("cfm").args(files)).map(drop)
        })?;
        Ok(vec![
            format!("-javaagent:{}", folder.join("agent.jar").display()),
            // The JDK's own classes have to find the stand-ins.
            format!("-Xbootclasspath/a:{}", driver.display()),
            // Virtual threads, where there are any, then run as ordinary ones.
            "-XX:+IgnoreUnrecognizedVMOptions".to_owned(),
            "-XX:+UnlockExperimentalVMOptions".to_owned(),
            "-XX:-VMContinuations".to_owned(),
        ])
    }

    /// For a program that calls `javac`. It has the protocol on its descriptors 3 and 4.
    pub fn java_for_compiler(&self) -> Invocation {
        let archive = self.quick_compiler().and_then(|it| Some(it.to_str()?.replacen("-J", "", 1)));
        // A long chain of calls needs more stack when `javac` starts so.
        let flags = ["-da", "-Xss16m"].map(String::from);
        self.jdk.java(&Vec::from_iter(flags.into_iter().chain(archive)))
    }

    /// Compiles embedded files, once for each user, JDK and set of jars.
    pub fn compile_own(
        &self,
        kind: &str,
        files: &[(&str, &str)],
        jars: &[PathBuf],
        flags: &[&str],
    ) -> Result<PathBuf, BuildError> {
        let jar_names = jars.iter().filter(|jar| jar.is_file()).map(|jar| jar.file_name());
        let names = format!("{:?}", Vec::from_iter(jar_names));
        let texts = files.iter().map(|(_, text)| text.as_bytes());
        let key: Vec<_> = texts.chain([self.jdk.identity.as_bytes(), names.as_bytes()]).collect();
        self.builds.cached_for_user(kind, &key, |classes| {
            let class_path = search_path([&classes.into()].into_iter().chain(jars))?;
            // Joining texts the newer way costs each start some tens of milliseconds.
            let javac = (self.jdk.javac(classes).args(flags))
                .args(["-XDstringConcat=inline", "-proc:none", "-cp"])
                .arg(class_path);
            write_files(classes, files)?;
            self.builds.run(&javac.args(files.iter().map(|(name, _)| classes.join(name)))).map(drop)
        })
    }

    /// Gives the folder of the classes.
    pub fn compile(&self, sources: &Sources) -> Result<PathBuf, BuildError> {
        let flags = &self.options.compiler_options.0;
        let compile = |classes: &Path, mutation: &[OsString]| {
            // An empty class path would mean the working folder, and any stale classes in it.
            let mut class_path = vec![classes.to_owned()];
            // On a source path, this file would have `javac` look for libraries among modules.
            let is_module = sources.roots.iter().any(|it| it.join("module-info.java").is_file());
            class_path.extend(sources.roots.iter().filter(|_| is_module).cloned());
            let class_path = search_path(class_path.iter().chain(&sources.class_path))?;
            let source_path = ["-sourcepath".into(), search_path(&sources.roots)?];
            let javac = (self.jdk.javac(classes).args(mutation))
                .args(["-g", "-parameters", "-Xprefer:source", "-nowarn"])
                .args(["-cp".as_ref(), class_path.as_os_str()])
                .args(source_path.iter().filter(|_| !is_module));
            self.builds.run(&javac.args(flags).args(&sources.files)).map(drop)
        };
        let scratch = self.builds.scratch();
        if sources.files.is_empty() {
            return Ok(scratch.into());
        }
        if is_mutated(sources) {
            // All switches that do not compile should show in one go.
            let mut mutation = vec!["-Xmaxerrs".into(), "100000".into()];
            mutation.extend(self.quick_compiler());
            return compile(scratch, &mutation).map(|()| scratch.into());
        }
        match sources.fingerprint() {
            Some(contents) => {
                let way = format!("{} {flags:?}", self.jdk.identity);
                let key = [contents.as_bytes(), way.as_bytes()];
                self.builds.cached("java", &key, |classes| compile(classes, &[]))
            }
            None => compile(scratch, &[]).map(|()| scratch.into()),
        }
    }

    /// The flag that starts `javac` from an archive of its own classes, if this JDK can make one.
    fn quick_compiler(&self) -> Option<OsString> {
        const ARCHIVE: &str = "javac.jsa";
        let flag = |name: &str, folder: &Path| {
            OsString::from_iter([name.as_ref(), folder.join(ARCHIVE).as_os_str()])
        };
        let key = [self.jdk.identity.as_bytes()];
        let folder = self.builds.cached_for_user("javac", &key, |folder| {
            let (name, text) = (
                "A.java",
                "class A { int f(int a) { try { return a < 1 ? a : f(a); } finally { f(1); } } }",
            );
            let javac = self.jdk.javac(folder).arg(flag("-J-XX:ArchiveClassesAtExit=", folder));
            write_files(folder, &[(name, text)])?;
            match self.builds.run(&javac.arg("-cp").arg(folder).arg(folder.join(name))) {
                // The folder is kept without an archive, so that this JDK is not asked again.
                Ok(_) | Err(BuildError::Failed { .. }) => Ok(()),
                Err(error) => Err(error),
            }
        });
        let folder = folder.ok().filter(|folder| folder.join(ARCHIVE).is_file())?;
        Some(flag("-J-XX:SharedArchiveFile=", &folder))
    }
}

fn is_mutated(sources: &Sources) -> bool {
    sources.roots.iter().any(|root| root.join(RUNTIME_FILE).is_file())
}

pub(crate) fn search_path<'a>(
    entries: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<OsString, BuildError> {
    let entries: Vec<_> = entries.into_iter().collect();
    std::env::join_paths(&entries).map_err(|_| {
        BuildError::Settings(format!(
            "Java cannot search a path with a colon in its name: {entries:?}"
        ))
    })
}
