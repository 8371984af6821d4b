//! The lines that have changed since a git revision.

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use sneakpath_mutate::Mutants;
use sneakpath_process::{Ending, capture};
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

const GIT_DEADLINE: Duration = Duration::from_secs(120);

type Lines = Vec<RangeInclusive<usize>>;

#[derive(Debug, thiserror::Error)]
enum GitError {
    #[error("cannot run git: {0}")]
    CannotRun(io::Error),
    #[error("git gave no answer in {} s", GIT_DEADLINE.as_secs())]
    Late,
    /// With what git said.
    #[error("{0}")]
    Failed(String),
    #[error("git knows no such revision")]
    UnknownRevision,
    /// Of the file that takes the diff.
    #[error(transparent)]
    File(#[from] io::Error),
}

/// Keeps the mutants that touch a changed line. In a file that git does not track, all do.
pub fn keep_changed(mutants: &mut Mutants, revision: &str) -> Result<()> {
    let of_file = |path: &Path| {
        changed_lines(&mutants.original.root.join(path), revision)
            .map_err(|why| Error::Input(format!("cannot use --since {revision}: {why}")))
    };
    let changed: Vec<_> =
        mutants.files.iter().map(|it| of_file(&it.path)).collect::<Result<_>>()?;
    mutants.list.retain(|mutant| {
        let change = &mutants.changes[mutant.changes[0]];
        let [first, last] = [change.range.start, change.range.end]
            .map(|offset| mutants.files[change.file].line_of(offset));
        changed[change.file].iter().any(|lines| *lines.start() <= last && first <= *lines.end())
    });
    Ok(())
}

fn changed_lines(file: &Path, revision: &str) -> std::result::Result<Lines, GitError> {
    let git = |words: &[&str], path: Option<&Path>| {
        let mut command = Command::new("git");
        command.current_dir(file.parent().unwrap_or(file));
        command.env_remove("GIT_DIFF_OPTS").args(["--literal-pathspecs", "--no-optional-locks"]);
        match capture(command.args(words).args(path), GIT_DEADLINE) {
            Ok(Ending { status: Some(status), stdout, .. }) if status.success() => {
                Ok(stdout.trim().to_owned())
            }
            Ok(Ending { status: Some(_), stderr, .. }) => {
                Err(GitError::Failed(stderr.trim().to_owned()))
            }
            Ok(_) => Err(GitError::Late),
            Err(error) => Err(GitError::CannotRun(error)),
        }
    };
    let is_tracked = !git(&["ls-files", "--"], Some(file))?.is_empty();
    let wanted = format!("{}^{{commit}}", revision.trim());
    let commit = git(&["rev-parse", "--verify", "--end-of-options", &wanted], None)
        .map_err(|_| GitError::UnknownRevision)?;
    if !is_tracked {
        return Ok(vec![1..=usize::MAX]);
    }
    let plain =
        ["--no-color", "--no-ext-diff", "--no-textconv", "--text", "--inter-hunk-context=0"];
    // Through a file, since only the end of a long output is captured.
    let diff = NamedTempFile::new()?;
    let output = format!("--output={}", diff.path().display());
    git(&[&["diff", "-U0", &output], &plain[..], &[&commit, "--"]].concat(), Some(file))?;
    let diff = std::fs::read(diff.path())?;
    Ok(String::from_utf8_lossy(&diff).lines().filter_map(added_lines).collect())
}

/// Of a header such as `@@ -3,2 +4,5 @@`. A deletion adds none.
fn added_lines(line: &str) -> Option<RangeInclusive<usize>> {
    let new = line.strip_prefix("@@ -")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (first, count) = new.split_once(',').unwrap_or((new, "1"));
    let (first, count): (usize, usize) = (first.parse().ok()?, count.parse().ok()?);
    Some(first..=first + count.checked_sub(1)?)
}
