//! Runs one of Slurm's commands.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::group::Group;
use crate::quote::Tail;

/// `sbatch` tries a busy controller for two minutes.
const DEADLINE: Duration = Duration::from_secs(180);
/// A user's own defaults would hide jobs, ask questions, or wait for the jobs' end.
const UNWANTED_VARIABLES: [&str; 3] = ["SQUEUE_", "SCANCEL_", "SBATCH_WAIT"];

#[derive(Debug, thiserror::Error)]
pub enum SlurmError {
    /// The command did not start, or did not end.
    #[error("{0}")]
    Unavailable(String),
    #[error("{0}")]
    Refused(String),
}

/// Gives the standard output.
pub(super) fn call(
    program: &str,
    args: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Result<String, SlurmError> {
    let mut command = Command::new(program);
    for (name, _) in std::env::vars_os() {
        if UNWANTED_VARIABLES.iter().any(|it| name.as_encoded_bytes().starts_with(it.as_bytes())) {
            command.env_remove(name);
        }
    }
    let run = || {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.args(args).stdin(Stdio::null());
        command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let status = Group::spawn(&mut command)?.exit_within(DEADLINE);
        Ok::<_, io::Error>((status, written_to(stdout)?, written_to(stderr)?))
    };
    let unavailable = |why| Err(SlurmError::Unavailable(format!("`{program}` {why}")));
    match run() {
        Ok((Some(status), stdout, _)) if status.success() => {
            Ok(String::from_utf8_lossy(&stdout).into_owned())
        }
        Ok((Some(_), _, stderr)) => {
            let mut tail = Tail::default();
            tail.push(&stderr);
            Err(SlurmError::Refused(tail.appended_to(format!("`{program}` failed"))))
        }
        Ok((None, ..)) => unavailable(format!("gave no answer in {} s", DEADLINE.as_secs())),
        Err(error) => unavailable(format!("did not start: {error}")),
    }
}

fn written_to(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// Whether jobs can be submitted, watched and cancelled from here. It asks no controller.
pub fn check_commands() -> Result<(), SlurmError> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_missing = |name: &&str| !std::env::split_paths(&path).any(|it| it.join(name).is_file());
    if let Some(name) = ["sbatch", "squeue", "scancel"].into_iter().find(is_missing) {
        return Err(SlurmError::Unavailable(format!(
            "Slurm's `{name}` is not on the PATH; run this on a login node of the cluster"
        )));
    }
    if std::env::var_os("SBATCH_CLUSTERS").is_some() {
        let why = "SBATCH_CLUSTERS would send the jobs where `squeue` does not look; unset it";
        return Err(SlurmError::Refused(why.to_owned()));
    }
    Ok(())
}
