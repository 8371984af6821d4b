//! Progress bars on standard error, for work that turns out to be long.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use sneakpath_engine::Progress;

/// Work that ends sooner shows no bar.
const PATIENCE: Duration = Duration::from_millis(700);
const REDRAW: Duration = Duration::from_millis(100);

/// Dropping it clears the bar, so it must go before results are printed.
pub struct Bar {
    bar: ProgressBar,
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Bar {
    pub fn new() -> Self {
        Self::shown_if(true)
    }

    pub fn shown_if(wanted: bool) -> Self {
        let bar = ProgressBar::hidden();
        let painter = (wanted && std::io::stderr().is_terminal()).then(|| {
            let (stop, stopped) = mpsc::channel();
            let bar = bar.clone();
            let is_still_working =
                move |wait| stopped.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            let painter = thread::spawn(move || {
                if is_still_working(PATIENCE) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while is_still_working(REDRAW) {
                        bar.tick();
                    }
                    bar.finish_and_clear();
                }
            });
            (stop, painter)
        });
        Self { bar, painter }
    }
}

impl Progress for Bar {
    fn begin(&self, stage: &str, total: Option<u64>) {
        let template = match total {
            Some(_) => "{msg} [{bar:30}] {human_pos}/{human_len} {elapsed}",
            None => "{msg} {human_pos} {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        self.bar.reset();
        self.bar.set_length(total.unwrap_or(u64::MAX));
        self.bar.set_style(style.progress_chars("=> "));
        self.bar.set_message(stage.to_owned());
    }

    fn advance(&self, amount: u64) {
        if self.painter.is_some() {
            self.bar.inc(amount);
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        if let Some((stop, painter)) = self.painter.take() {
            drop(stop);
            // A painter that panicked has left nothing worth cleaning.
            let _ = painter.join();
        }
    }
}
