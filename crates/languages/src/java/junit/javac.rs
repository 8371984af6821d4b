//! `javac` in a JVM that lives on, where it needs a fraction of the time.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use sneakpath_mutate::own_tests::Job;
use sneakpath_process::{BuildError, Channel, ChannelError};

use crate::java::driver::{Options, Tools, search_path};

const SERVER: &[(&str, &str)] = &embedded!("../embedded/junit", ["Compiler.java"]);
/// All switches that do not compile should show in one go.
const FLAGS: [&str; 7] =
    ["-Xmaxerrs", "100000", "-encoding", "UTF-8", "-proc:none", "-nowarn", "-implicit:none"];

/// It starts when it is first needed.
#[derive(Default)]
pub(super) struct Javac(Option<Channel>);

impl Javac {
    /// Compiles just these files, with these flags and none of the settings'.
    pub fn compile_into(
        &mut self,
        folder: &Path,
        flags: &[String],
        class_path: &[PathBuf],
        files: &[PathBuf],
        job: &Job,
    ) -> Result<(), BuildError> {
        let [request, output] =
            ["javac-request", "javac-output"].map(|it| job.builds.scratch().join(it));
        // An empty class path would mean the working folder, and any stale classes in it.
        let class_path = search_path([&folder.into()].into_iter().chain(class_path))?;
        let mut words = Vec::from_iter(FLAGS.iter().map(OsStr::new));
        words.extend(flags.iter().map(OsStr::new));
        words.extend(["-d".as_ref(), folder.as_os_str(), "-cp".as_ref(), &class_path]);
        words.extend(files.iter().map(|file| file.as_os_str()));
        let text = words.join(OsStr::new("\0")).into_encoded_bytes();
        fs::write(&request, text).map_err(BuildError::file("write", &request))?;

        let mut channel = self.0.take().map_or_else(|| start(&request, &output, job), Ok)?;
        let (tool, deadline) = ("javac".to_owned(), job.settings.build_deadline);
        let status = match channel.exchange(b"\n", deadline) {
            Ok(status) => status,
            Err(ChannelError::Late { .. }) => return Err(BuildError::Late { tool, deadline }),
            Err(_) => return Err(BuildError::NoTool(channel.close_with("`javac` ended".into()))),
        };
        self.0 = Some(channel);
        if status == b"0" {
            return Ok(());
        }
        let output = fs::read(&output).map_err(BuildError::file("read", &output))?;
        Err(BuildError::Failed { tool, output: String::from_utf8_lossy(&output).into_owned() })
    }
}

fn start(request: &Path, output: &Path, job: &Job) -> Result<Channel, BuildError> {
    let options = job.settings.languages.get::<Options>();
    let tools = Tools::find(&job.folder, &options, &job.builds)?;
    let java = (tools.java_for_compiler().arg("-cp"))
        .arg(tools.compile_own("java-compiler", SERVER, &[], &[])?)
        .arg("sneakpath.junit.Compiler")
        .args([request, output]);
    Channel::open(&mut java.command()).map_err(|error| java.explain(&error))
}
