//! Follows one round of jobs until every shard has its result file.

use std::collections::BTreeMap;
use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use sneakpath_engine::Progress;
use sneakpath_model::counted;
use sneakpath_process::slurm::{Jobs, SlurmError, Submission, TaskState, ranges};

use crate::error::{Error, Result};
use crate::measure::shards::{Shard, Shards, Standing};

const MAX_SUBMISSIONS: usize = 3;
/// A shared file system may show a file later than Slurm shows the job's end.
const LOOKS_FOR_A_FILE: usize = 3;
const PAUSES: (Duration, Duration) = (Duration::from_millis(200), Duration::from_secs(15));
/// How long a command of Slurm that has worked may go on failing.
const PATIENCE: Duration = Duration::from_secs(30 * 60);
const RESUME: &str = "finished shards are kept, and the same command resumes";

type Queue = BTreeMap<usize, TaskState>;

pub struct Round<'a> {
    pub number: usize,
    pub of: usize,
    pub jobs: Jobs,
    /// Its `logs` hold the result files too.
    pub submission: Submission<'a>,
    pub survey: &'a Shards,
    pub progress: &'static dyn Progress,
}

/// A shard without a result.
#[derive(Default)]
struct Open {
    submissions: usize,
    /// It has a job, submitted or adopted, that has not been given up yet.
    has_job: bool,
    vain_looks: usize,
}

/// Tells a passing failure of one of Slurm's commands from a mistake, or a lasting one.
#[derive(Default)]
pub struct Health {
    has_worked: bool,
    failing_since: Option<Instant>,
}

impl Health {
    /// `None` means: try again later.
    fn bear<T>(
        &mut self,
        answer: std::result::Result<T, SlurmError>,
        progress: &dyn Progress,
    ) -> std::result::Result<Option<T>, SlurmError> {
        match (answer, self.failing_since) {
            (Ok(answer), _) => {
                *self = Self { has_worked: true, failing_since: None };
                Ok(Some(answer))
            }
            (Err(error), None) if self.has_worked => {
                progress.warn(&format!("trying again, since {error}"));
                self.failing_since = Some(Instant::now());
                Ok(None)
            }
            (Err(_), Some(since)) if since.elapsed() < PATIENCE => Ok(None),
            (Err(error), _) => Err(error),
        }
    }
}

impl Round<'_> {
    /// Gives whether no later stage is left.
    pub fn run(&self, [squeue, sbatch]: &mut [Health; 2]) -> Result<bool> {
        let progress = self.progress;
        let _watch = self.jobs.watch(move |outcome| tell_of_cancelling(outcome, progress));
        let mut open: BTreeMap<_, _> = (1..=self.of).map(|it| (it, Open::default())).collect();
        let mut is_complete = self.collect(&mut open)?;
        if open.len() < self.of {
            let kept = counted(self.of - open.len(), "finished shard");
            self.tell(&format!("kept {kept}"));
        }
        let (start, mut told, mut may_have_twins) = (Instant::now(), String::new(), false);
        while !open.is_empty() {
            let queue = squeue.bear(self.jobs.queued(), progress);
            let queue = queue.map_err(|error| Error::Harness(error.to_string()))?;
            // After the queue, so a job that ends between the two is not taken for lost.
            is_complete &= self.collect(&mut open)?;
            if let Some(queue) = queue {
                let due = self.review(&mut open, &queue)?;
                if due.is_empty() {
                    // A submission that seemed to fail may have reached the queue.
                    sbatch.failing_since = None;
                    let summary = self.summary(&open, &queue);
                    if summary != told {
                        self.tell(&summary);
                    }
                    told = summary;
                } else if let Some(id) =
                    sbatch.bear(self.jobs.submit(&self.submission, &due), progress)?
                {
                    self.tell(&format!("submitted {} as job {id}", listed(&due)));
                    for shard in open.values_mut().filter(|shard| !shard.has_job) {
                        may_have_twins |= shard.submissions > 0;
                        (shard.has_job, shard.submissions) = (true, shard.submissions + 1);
                    }
                }
            }
            if !open.is_empty() {
                // A long campaign should not burden the controller.
                sleep((start.elapsed() / 20).clamp(PAUSES.0, PAUSES.1));
            }
        }
        if may_have_twins {
            // The result of a job that was given up may have shown late, and its twin still runs.
            self.jobs.cancel().unwrap_or_else(|error| tell_of_cancelling(Err(error), progress));
        }
        Ok(is_complete)
    }

    /// Closes the shards that have a result. Gives whether none of them has put off a stage.
    fn collect(&self, open: &mut BTreeMap<usize, Open>) -> Result<bool> {
        let mut are_complete = true;
        // Listing the folder makes NFS look again, where asking for a name may not.
        for entry in fs::read_dir(self.submission.logs).into_iter().flatten().flatten() {
            let shard = entry.file_name().to_str().and_then(Shard::of_file_name);
            let Some(shard) = shard.filter(|it| it.of == self.of) else { continue };
            let Some(Open { submissions, .. }) = open.get(&shard.number) else { continue };
            let why = match self.survey.standing(&entry.path(), shard, self.number) {
                Standing::Usable { complete } => {
                    are_complete &= complete;
                    open.remove(&shard.number);
                    continue;
                }
                Standing::Foreign(differences) if *submissions > 0 => {
                    return Err(self.give_up(Error::Input(format!(
                        "shard {shard} saw other sources than this run began with; \
                         they differ in {differences}"
                    ))));
                }
                Standing::Foreign(differences) => format!("it differs in {differences}"),
                Standing::Unreadable => continue,
                Standing::Damaged => "it is damaged".to_owned(),
            };
            self.progress.warn(&format!("the result of shard {shard} is dropped: {why}"));
            fs::remove_file(entry.path()).map_err(|error| {
                Error::Input(format!("cannot remove {}: {error}", entry.path().display()))
            })?;
        }
        Ok(are_complete)
    }

    /// Gives the shards that need a job.
    fn review(&self, open: &mut BTreeMap<usize, Open>, queue: &Queue) -> Result<Vec<usize>> {
        let mut adopted = Vec::new();
        for (&number, shard) in open.iter_mut() {
            if queue.contains_key(&number) {
                adopted.extend((!shard.has_job).then_some(number));
                (shard.has_job, shard.vain_looks) = (true, 0);
            } else if shard.has_job && shard.vain_looks + 1 < LOOKS_FOR_A_FILE {
                shard.vain_looks += 1;
            } else if shard.has_job {
                let name = format!("shard {number}/{} of round {}", self.of, self.number);
                if shard.submissions == MAX_SUBMISSIONS {
                    let why = format!("{name} ended without a result {MAX_SUBMISSIONS} times");
                    let why = self.submission.with_log(number, &why);
                    return Err(self.give_up(Error::Harness(why)));
                }
                self.progress
                    .warn(&format!("{name} ended without a result, and is submitted again"));
                (shard.has_job, shard.vain_looks) = (false, 0);
            }
        }
        if !adopted.is_empty() {
            self.tell(&format!("found {} in the queue", listed(&adopted)));
        }
        Ok(open.iter().filter(|(_, shard)| !shard.has_job).map(|(&number, _)| number).collect())
    }

    fn summary(&self, open: &BTreeMap<usize, Open>, queue: &Queue) -> String {
        let (mut running, mut waiting, mut reason) = (0, 0, None);
        for state in open.keys().filter_map(|number| queue.get(number)) {
            match state {
                TaskState::Running => running += 1,
                TaskState::Waiting(why) => {
                    (waiting, reason) = (waiting + 1, reason.or(why.as_ref()))
                }
            }
        }
        let (done, of) = (self.of - open.len(), self.of);
        let reason = reason.map(|it| format!(" ({it})")).unwrap_or_default();
        format!("{done} of {of} done, {running} running, {waiting} waiting{reason}")
    }

    fn give_up(&self, error: Error) -> Error {
        tell_of_cancelling(self.jobs.cancel(), self.progress);
        error
    }

    fn tell(&self, news: &str) {
        self.progress.note(&format!("round {}: {news}", self.number));
    }
}

fn listed(shards: &[usize]) -> String {
    format!("{} {}", if shards.len() == 1 { "shard" } else { "shards" }, ranges(shards))
}

fn tell_of_cancelling(outcome: std::result::Result<(), SlurmError>, progress: &dyn Progress) {
    match outcome {
        Ok(()) => progress.note(&format!("the jobs are cancelled; {RESUME}")),
        Err(error) => progress.warn(&format!("the jobs may still be running, since {error}")),
    }
}
