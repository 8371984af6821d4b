//! Asks git how a working tree differs from a revision, a few times for each repository.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use sneakpath_engine::Progress;
use sneakpath_process::{Ending, capture};
use tempfile::NamedTempFile;

use super::patch::{self, Patch};
use crate::files;

const DEADLINE: Duration = Duration::from_secs(120);
const DEEPEN: &str =
    "this clone is shallow: run `git fetch --unshallow`, or on GitHub Actions set `fetch-depth: 0`";
/// They would change the form of a diff, or the meaning of a pattern.
const UNWANTED_VARIABLES: [&str; 4] =
    ["GIT_DIFF_OPTS", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS"];
/// One form of diff, whatever the user's settings and attributes.
const PLAIN_DIFF: [&str; 13] = [
    "diff",
    "--unified=0",
    "--inter-hunk-context=0",
    "--find-renames",
    "-l0",
    "--relative",
    "--no-prefix",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--text",
    "--ignore-cr-at-eol",
    "--ignore-submodules",
];

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("cannot run git: {0}")]
    CannotRun(io::Error),
    #[error("git gave no answer in {} s", DEADLINE.as_secs())]
    Late,
    /// With what git said.
    #[error("{0}")]
    Failed(String),
    #[error("git knows no such revision")]
    UnknownRevision,
    #[error("git knows no such revision; did you mean {0}?")]
    OnlyRemote(String),
    #[error("git knows no such revision, and {DEEPEN}")]
    NotFetched,
    /// Of the file that takes the diff.
    #[error(transparent)]
    File(#[from] io::Error),
}

type Result<T> = std::result::Result<T, GitError>;

/// By the top folder of its working tree.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Repository<'a>(pub &'a Path);

impl Repository<'_> {
    /// The commit to compare with. As in a pull request, that is where `HEAD` parted from the
    /// revision, so what others have added to a branch since is no change. A submodule below
    /// the project's `root` has its own history, and starts where the outer repository had it then.
    pub fn base(self, revision: &str, root: &Path, progress: &dyn Progress) -> Result<String> {
        let above = self.0.parent().filter(|above| above.starts_with(root));
        if let Some(outer) = above.and_then(files::repository_of).map(Repository) {
            let (base, path) = (outer.base(revision, root, progress)?, files::way(outer.0, self.0));
            if let Some(commit) = outer.object(&format!("{base}:{}", path.display()))? {
                return Ok(commit);
            }
        }
        let Some(commit) = self.commit(revision)? else { return Err(self.why_unknown(revision)?) };
        match self.git(&["merge-base", &commit, "HEAD"]) {
            Ok(base) => Ok(base.trim().to_owned()),
            Err(GitError::Failed(_)) => {
                if self.is_shallow()? {
                    progress.warn(&format!(
                        "all that differs from {revision} counts as changed, since git cannot tell \
                         where this branch left it; {DEEPEN}"
                    ));
                }
                Ok(commit)
            }
            Err(other) => Err(other),
        }
    }

    /// The paths of the tracked files with these extensions.
    pub fn tracked(self, extensions: &BTreeSet<String>) -> Result<HashSet<String>> {
        let listed = self.git_on(&["ls-files", "-z"], extensions)?;
        Ok(listed.split_terminator('\0').map(str::to_owned).collect())
    }

    /// How those files differ from a commit.
    pub fn diff(self, base: &str, extensions: &BTreeSet<String>) -> Result<Patch> {
        // Through a file, since only the end of a long output is captured.
        let file = NamedTempFile::new()?;
        let output = format!("--output={}", file.path().display());
        self.git_on(&[&PLAIN_DIFF[..], &[&output, base]].concat(), extensions)?;
        Ok(patch::read(BufReader::new(File::open(file.path())?))?)
    }

    fn why_unknown(self, revision: &str) -> Result<GitError> {
        let remote = format!("origin/{revision}");
        Ok(if self.commit(&remote)?.is_some() {
            GitError::OnlyRemote(remote)
        } else if self.is_shallow()? {
            GitError::NotFetched
        } else {
            GitError::UnknownRevision
        })
    }

    fn commit(self, revision: &str) -> Result<Option<String>> {
        self.object(&format!("{revision}^{{commit}}"))
    }

    fn object(self, name: &str) -> Result<Option<String>> {
        match self.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]) {
            Ok(id) => Ok(Some(id.trim().to_owned())),
            Err(GitError::Failed(complaint)) if complaint.is_empty() => Ok(None),
            Err(other) => Err(other),
        }
    }

    fn is_shallow(self) -> Result<bool> {
        Ok(self.git(&["rev-parse", "--is-shallow-repository"])?.trim() == "true")
    }

    /// A list of the files themselves may be too long for a command, and would hide old names.
    fn git_on(self, words: &[&str], extensions: &BTreeSet<String>) -> Result<String> {
        let patterns = Vec::from_iter(extensions.iter().map(|it| format!("*.{it}")));
        let patterns = Vec::from_iter(patterns.iter().map(String::as_str));
        self.git(&[words, &["--"], &patterns].concat())
    }

    fn git(self, words: &[&str]) -> Result<String> {
        let mut command = Command::new("git");
        command.current_dir(self.0).arg("--no-optional-locks").args(words);
        for name in UNWANTED_VARIABLES {
            command.env_remove(name);
        }
        match capture(&mut command, DEADLINE).map_err(GitError::CannotRun)? {
            Ending { status: Some(status), stdout, .. } if status.success() => Ok(stdout),
            Ending { status: Some(_), stderr, .. } => Err(GitError::Failed(stderr.trim().into())),
            _ => Err(GitError::Late),
        }
    }
}
