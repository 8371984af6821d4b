//! Standard error: progress, warnings, errors, and the log of `--verbose`.

use std::fmt;
use std::io::{self, Write};

use sneakpath_app::error::Error;
use sneakpath_app::messages::harmless;
use sneakpath_engine::Progress;
use sneakpath_model::{Diagnostic, Source};
use tracing::Level;
use tracing_subscriber::fmt::time::uptime;

use super::{BAD, DOUBTFUL, bar, rendered};

/// Tells the user of work as it goes on.
pub struct Stderr {
    pub shows_bars: bool,
}

impl Progress for Stderr {
    fn begin(&self, stage: &str, total: Option<u64>) {
        tracing::debug!("{stage}");
        if self.shows_bars {
            bar::begin(stage, total);
        }
    }

    fn advance(&self, units: u64) {
        if self.shows_bars {
            bar::advance(units);
        }
    }

    fn end(&self) {
        bar::clear();
    }

    /// News takes the place of the bar.
    fn note(&self, message: &str) {
        bar::clear();
        tell(format_args!("{}", harmless(message)));
    }

    fn warn(&self, message: &str) {
        tell(format_args!("{DOUBTFUL}warning{DOUBTFUL:#}: {}", harmless(message)));
    }

    fn diagnose(&self, diagnostics: &[Diagnostic], sources: &[Source]) {
        tell_diagnostics(diagnostics, sources);
    }
}

/// There is nowhere to report that standard error is closed.
fn tell(text: fmt::Arguments<'_>) {
    bar::around(|| drop(writeln!(anstream::stderr(), "{text}")));
}

fn tell_diagnostics(diagnostics: &[Diagnostic], sources: &[Source]) {
    for diagnostic in diagnostics {
        tell(format_args!("{}\n", rendered(diagnostic, sources, true)));
    }
}

pub fn tell_error(error: &Error) {
    bar::clear();
    match error {
        Error::Input(message) | Error::Harness(message) | Error::Finding(message) => {
            tell(format_args!("{BAD}error{BAD:#}: {}", harmless(message)));
        }
        Error::Rejected(rejection) => tell_diagnostics(&rejection.diagnostics, &rejection.sources),
    }
}

/// From now on, prints what every crate logs, each entry after the seconds since now.
pub fn start_log() {
    let log = tracing_subscriber::fmt().with_max_level(Level::DEBUG).with_writer(|| LogEntry);
    log.with_timer(uptime()).with_level(false).with_target(false).init();
}

/// Is written once, with a whole entry of the log.
struct LogEntry;

impl Write for LogEntry {
    fn write(&mut self, entry: &[u8]) -> io::Result<usize> {
        tell(format_args!("{}", harmless(String::from_utf8_lossy(entry).trim_end())));
        Ok(entry.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
