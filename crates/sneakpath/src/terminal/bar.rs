//! The progress bar on standard error, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);

/// There is none where standard error is no terminal.
static BAR: LazyLock<Option<ProgressBar>> =
    LazyLock::new(|| io::stderr().is_terminal().then(ProgressBar::hidden));

/// The thread that draws the bar, until its channel is closed.
type Painter = (Sender<()>, JoinHandle<()>);

fn painter() -> MutexGuard<'static, Option<Painter>> {
    static PAINTER: Mutex<Option<Painter>> = Mutex::new(None);
    PAINTER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn begin(stage: &str, total: Option<u64>) {
    let Some(bar) = &*BAR else { return };
    let template = match total {
        Some(_) => "{msg} [{bar:30}] {human_pos}/{human_len} {elapsed}",
        None => "{msg} {human_pos} {elapsed}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.reset();
    bar.set_length(total.unwrap_or(u64::MAX));
    bar.set_style(style.progress_chars("=> "));
    bar.set_message(stage.to_owned());
    painter().get_or_insert_with(|| paint(bar));
}

fn paint(bar: &'static ProgressBar) -> Painter {
    let (stop, stopped) = mpsc::channel();
    let is_still_working = move |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    let thread = thread::spawn(move || {
        if is_still_working(PATIENCE) {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            while is_still_working(REDRAW) {
                bar.tick();
            }
            bar.finish_and_clear();
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
    });
    (stop, thread)
}

pub fn advance(units: u64) {
    if let Some(bar) = &*BAR {
        bar.inc(units);
    }
}

/// Takes the bar away until the next stage begins.
pub fn clear() {
    if let Some((stop, thread)) = painter().take() {
        drop(stop);
        // A painter that panicked has left nothing worth cleaning.
        let _ = thread.join();
    }
}

/// Makes room for other text on standard error.
pub fn around(write: impl FnOnce()) {
    match &*BAR {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}
