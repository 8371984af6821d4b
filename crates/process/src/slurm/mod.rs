//! Job arrays of Slurm, through `sbatch`, `squeue` and `scancel`.
//!
//! Jobs are known by their name alone. So no list of ids can be out of date, even if the process
//! that submitted them was killed before it heard the id.

mod client;
mod submission;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use client::call;
pub use client::{SlurmError, check_commands};
pub use submission::{OptionError, SCRIPT, Submission, option, own_task, ranges};

/// This user's jobs of one name.
#[derive(Clone)]
pub struct Jobs {
    name: String,
}

/// Where a task that has not ended stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TaskState {
    /// With Slurm's reason, if it has one.
    Waiting(Option<String>),
    Running,
}

/// Hears how the cancelling went.
type Farewell = Box<dyn Fn(Result<(), SlurmError>) + Send>;

fn watched() -> MutexGuard<'static, Option<(Jobs, Farewell)>> {
    static WATCHED: Mutex<Option<(Jobs, Farewell)>> = Mutex::new(None);
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that a signal ends. No job is submitted while the result lives.
pub(crate) fn cancel_watched_if(is_wanted: bool) -> impl Sized {
    let watched = watched();
    if let Some((jobs, farewell)) = watched.as_ref().filter(|_| is_wanted) {
        farewell(jobs.cancel());
    }
    watched
}

/// While it lives, Ctrl-C and SIGTERM cancel the jobs.
pub struct Watch(());

impl Drop for Watch {
    fn drop(&mut self) {
        *watched() = None;
    }
}

impl Jobs {
    /// The name has no comma.
    pub fn named(name: String) -> Self {
        Self { name }
    }

    /// Has a signal cancel them. It needs [`crate::end_children_on_signal`].
    pub fn watch(&self, farewell: impl Fn(Result<(), SlurmError>) + Send + 'static) -> Watch {
        *watched() = Some((self.clone(), Box::new(farewell)));
        Watch(())
    }

    /// Submits an array of these tasks, and gives the array's id.
    pub fn submit(&self, what: &Submission<'_>, tasks: &[usize]) -> Result<String, SlurmError> {
        // A signal waits for the answer, or it would miss these jobs.
        let _watched = watched();
        let answer = call("sbatch", what.arguments(&self.name, tasks))?;
        Ok(answer.lines().last().unwrap_or_default().trim().to_owned())
    }

    /// The tasks that have not ended.
    pub fn queued(&self) -> Result<BTreeMap<usize, TaskState>, SlurmError> {
        let [name, user] = self.filters();
        let args = ["--all", "--array", "--noheader", "--format=%K %T %r", &name, &user];
        Ok(call("squeue", args)?.lines().filter_map(task_in).collect())
    }

    /// Cancels them all, whether they wait or run.
    pub fn cancel(&self) -> Result<(), SlurmError> {
        call("scancel", self.filters()).map(drop)
    }

    fn filters(&self) -> [String; 2] {
        [format!("--name={}", self.name), format!("--user={}", crate::os::user_id())]
    }
}

fn task_in(line: &str) -> Option<(usize, TaskState)> {
    let mut words = line.trim().splitn(3, ' ');
    let task = words.next()?.parse().ok()?;
    let state = match (words.next()?, words.next()) {
        ("PENDING", reason) => {
            TaskState::Waiting(reason.filter(|it| *it != "None").map(str::to_owned))
        }
        _ => TaskState::Running,
    };
    Some((task, state))
}
