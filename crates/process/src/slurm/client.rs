//! Runs one of Slurm's commands.

use std::ffi::OsStr;
use std::process::Command;
use std::time::Duration;

use crate::capture::{Ending, capture};
use crate::invocation::on_path;
use crate::quote::Tail;

/// `sbatch` tries a busy controller for two minutes.
const DEADLINE: Duration = Duration::from_secs(180);
/// A user's own defaults would hide jobs, ask questions, or wait for the jobs' end.
const UNWANTED_VARIABLES: [&str; 3] = ["SQUEUE_", "SCANCEL_", "SBATCH_WAIT"];

/// Why one of Slurm's commands gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum SlurmError {
    /// The command did not start, or did not end.
    #[error("{0}")]
    Unavailable(String),
    /// The command failed, or would not do what is needed.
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
    let unavailable = |why| Err(SlurmError::Unavailable(format!("`{program}` {why}")));
    match capture(command.args(args), DEADLINE) {
        Ok(Ending { status: Some(status), stdout, .. }) if status.success() => Ok(stdout),
        Ok(Ending { status: Some(_), stderr, .. }) => {
            let mut tail = Tail::default();
            tail.push(stderr.as_bytes());
            Err(SlurmError::Refused(tail.appended_to(format!("`{program}` failed"))))
        }
        Ok(_) => unavailable(format!("gave no answer in {} s", DEADLINE.as_secs())),
        Err(error) => unavailable(format!("did not start: {error}")),
    }
}

/// Whether jobs can be submitted, watched and cancelled from here. It asks no controller.
pub fn check_commands() -> Result<(), SlurmError> {
    if let Some(name) = ["sbatch", "squeue", "scancel"].into_iter().find(|it| on_path(it).is_none())
    {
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
