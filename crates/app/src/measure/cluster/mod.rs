//! Runs the shards of this very command as rounds of Slurm jobs.

mod folder;
mod options;
mod round;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use folder::Folder;
pub use options::ClusterOptions;
use round::Round;
use sneakpath_engine::Progress;
use sneakpath_process::slurm::{SlurmError, Submission};

use super::shards::{ShardOptions, Shards};
use crate::error::{Error, Result};

/// The merge runs whatever is left after these.
const MAX_ROUNDS: usize = 16;

impl ClusterOptions {
    /// `survey` comes from [`Self::shard_options`], and has admitted the run's inputs.
    /// Gives the options that merge the results.
    pub fn campaign(
        &self,
        survey: &Shards,
        jobs: Option<u16>,
        is_fresh: bool,
        progress: &'static dyn Progress,
    ) -> Result<ShardOptions> {
        let (parent, of) = (survey.folder(), self.shard_count());
        let folder = Folder::open(parent, &format!("{of} {}", survey.key()))?;
        progress.note(&format!("results and logs are in {}", folder.path().display()));
        if is_fresh {
            folder.clear()?;
        }
        let lost = |error| Error::Harness(format!("cannot tell where Sneakpath runs: {error}"));
        let program = std::env::current_exe().map_err(lost)?;
        let working_folder = &std::env::current_dir().map_err(lost)?;
        let cores = format!("--cpus-per-task={}", jobs.unwrap_or(1));
        let (options, script) =
            (&[vec![cores], self.sbatch_options.clone()].concat(), &folder.script());

        let mut for_all = vec![flag("--unread", parent)];
        for_all.extend(files_of_own_output().map(|file| flag("--unread", &file)));
        for_all.extend(jobs.is_none().then(|| "--jobs=1".into()));
        let (mut merge, mut health) = (Vec::<PathBuf>::new(), Default::default());
        for number in 1..=MAX_ROUNDS {
            let logs = &folder.make_round(number)?;
            let earlier = merge.iter().map(|round| flag("--merge", round));
            let added = earlier.chain(for_all.clone()).chain([flag("--job-of-round", logs)]);
            let command = own_command_with(&program, added);
            let submission = Submission { options, script, logs, working_folder, command };
            let round =
                Round { number, of, jobs: folder.jobs(number), submission, survey, progress };
            let is_last = round.run(&mut health)?;
            merge.push(logs.clone());
            if is_last {
                break;
            }
        }
        Ok(ShardOptions { merge, shard_dir: Some(parent.into()), ..ShardOptions::default() })
    }
}

/// Flags go before the `--` that begins an adapter's command.
fn own_command_with(program: &Path, flags: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words: Vec<_> =
        [program.into()].into_iter().chain(std::env::args_os().skip(1)).collect();
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, flags);
    words
}

fn flag(name: &str, path: &Path) -> OsString {
    let mut word = OsString::from(format!("{name}="));
    word.push(path);
    word
}

/// Such as `nohup.out`, which a job would take for a source that keeps changing.
fn files_of_own_output() -> impl Iterator<Item = PathBuf> {
    let streams = ["/dev/stdout", "/dev/stderr"].into_iter();
    streams.filter_map(|it| Path::new(it).canonicalize().ok()).filter(|path| path.is_file())
}

impl From<SlurmError> for Error {
    fn from(error: SlurmError) -> Self {
        match error {
            SlurmError::Unavailable(why) => Self::Harness(why),
            SlurmError::Refused(why) => Self::Input(why),
        }
    }
}
