//! Writes observations to the store as they arrive, at a cost that follows that of a step.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use sneakpath_engine::Progress;

use crate::error::{Error, Result};
use crate::runs::store::{Notebook, Page};

/// A trace that has taken so long is worth a write of its own.
const COSTLY: Duration = Duration::from_millis(2);
/// Cheaper ones are written together, this often.
const INTERVAL: Duration = Duration::from_millis(50);

pub struct Journal<'a> {
    /// `None` where there is no store.
    notebook: Option<Notebook<'a>>,
    inputs: &'a [String],
    pending: Mutex<Pending>,
    progress: &'static dyn Progress,
}

struct Pending {
    has_failed: bool,
    page: Page,
    last_trace: Instant,
}

impl<'a> Journal<'a> {
    /// Keeps a journal during the work. A thread does the writing, since a step may never end.
    pub fn during<T>(
        (notebook, inputs): (Option<Notebook<'a>>, &'a [String]),
        progress: &'static dyn Progress,
        work: impl FnOnce(&Self) -> T,
    ) -> T {
        let pending =
            Pending { has_failed: false, page: Page::default(), last_trace: Instant::now() };
        let journal = &Self { notebook, inputs, pending: Mutex::new(pending), progress };
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    journal.write(&mut journal.pending());
                }
                journal.write(&mut journal.pending());
            });
            work(journal)
        })
    }

    pub fn add<'t>(&self, trace: impl ExactSizeIterator<Item = (usize, &'t str)>) {
        let mut pending = self.pending();
        pending.page.add(trace);
        if pending.last_trace.elapsed() >= COSTLY {
            self.write(&mut pending);
        }
        pending.last_trace = Instant::now();
    }

    /// Drops all that was observed, in this run or before.
    pub fn forget(&self) -> Result<()> {
        let mut pending = self.pending();
        pending.page = Page::default();
        self.notebook.map_or(Ok(()), Notebook::clear)
    }

    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, Pending { has_failed, page, .. }: &mut Pending) {
        let (page, notebook) = (std::mem::take(page), self.notebook.filter(|_| !*has_failed));
        if let Some(Err(Error::Input(why))) = notebook.map(|it| it.add(self.inputs, &page)) {
            self.progress.warn(&format!("from here on, this run cannot be resumed: {why}"));
            *has_failed = true;
        }
    }
}
