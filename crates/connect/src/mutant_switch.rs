//! How Sneakpath and the runtime in a mutated program talk: through two files, so that it works
//! behind any driver, test framework, command or server.
//!
//! `SNEAKPATH_CONTROL` names their folder. Without it, the runtime does nothing.
//!
//! The first line of `orders` is whole numbers: the limit of ticks (0 for none); what to trace (0
//! for the watched probes, 1 for all, 2 also the calls); a count and so many active changes; a count
//! and so many watched probes. The runtime reads it as it loads, and at each `next()`, which a
//! driver calls before each test. `next()` first appends to `trace`, and then clears its counts:
//!
//! | line | meaning |
//! | --- | --- |
//! | `h PROBE COUNT HASH` | a traced probe was hit; the hash, of up to 64 bits, is of the values that it saw |
//! | `k TICKS CALLS` | hits of statement and branch probes, and calls into the mutated code from outside it |
//! | `x` | the test crashed a child process, which its driver has outlived |
//! | `t` | the end of a test |
//!
//! Two lines are written at once: `o` when the ticks pass the limit, after which each tick ends the
//! test by an error or an exit; and `c JSON` for a call from outside, as `[function, argument...]`.
//! A program that never calls `next()` may be ended at any time. So until the first call, the runtime
//! also writes `h PROBE 1 0` at a probe's first hit, and `k` whenever the ticks or calls double and
//! as it exits.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

use tempfile::TempDir;

/// Names the folder of the two files.
pub const VARIABLE: &str = "SNEAKPATH_CONTROL";
/// Names the runtime for scripts in a page, which cannot reach these files. The page's
/// session passes it the orders and fetches its trace.
pub const PAGE_RUNTIME: &str = "SNEAKPATH_PAGE_RUNTIME";
/// The file that Sneakpath writes.
pub const ORDERS: &str = "orders";
/// The file that the runtime writes.
pub const TRACE: &str = "trace";

/// Which probes the runtime reports.
#[derive(Clone, Copy, Default)]
pub enum Tracing {
    #[default]
    Watched,
    All,
    Calls,
}

/// What the runtime is to do from the next test on.
#[derive(Default)]
pub struct Orders<'a> {
    pub limit: u64,
    pub tracing: Tracing,
    pub active: &'a [usize],
    pub watched: &'a [usize],
}

/// What the runtime saw between two calls of `next()`.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// For each probe, its count and its hash.
    pub hits: HashMap<usize, (u64, u64)>,
    pub ticks: u64,
    pub calls: u64,
    pub overran: bool,
    pub crashed: bool,
    pub recorded: Vec<serde_json::Value>,
}

/// Sneakpath's end of the two files, in a temporary folder.
pub struct Control {
    folder: TempDir,
    orders: File,
    trace: File,
}

impl Control {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("sneakpath-").tempdir()?;
        let open = |name| {
            fs::OpenOptions::new()
                .read(true)
                .write(true)
                .create_new(true)
                .open(folder.path().join(name))
        };
        let control = Self { orders: open(ORDERS)?, trace: open(TRACE)?, folder };
        control.order(&Orders::default()).map(|()| control)
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn order(
        &self,
        &Orders { limit, tracing, active, watched }: &Orders<'_>,
    ) -> io::Result<()> {
        let list = |items: &[usize]| {
            items.iter().fold(items.len().to_string(), |list, item| format!("{list} {item}"))
        };
        let line = format!("{limit} {} {} {}\n", tracing as u8, list(active), list(watched));
        sneakpath_process::os::write_at(&self.orders, line.as_bytes(), 0)
    }

    /// Takes what was written since the last time. The last part is the one that has not ended.
    pub fn drain(&mut self) -> io::Result<Vec<Trace>> {
        let mut bytes = Vec::new();
        self.trace.rewind()?;
        if self.trace.read_to_end(&mut bytes)? > 0 {
            self.trace.set_len(0)?;
        }
        let (mut traces, mut trace) = (Vec::new(), Trace::default());
        for line in String::from_utf8_lossy(&bytes).lines() {
            let (kind, rest) = line.split_once(' ').unwrap_or((line, ""));
            // Some languages have only signed numbers.
            let mut numbers =
                rest.split(' ').map(|number| number.parse::<i128>().unwrap_or(0) as u64);
            let mut number = || numbers.next().unwrap_or(0);
            match kind {
                "h" => trace.hits.extend([(number() as usize, (number(), number()))]),
                "k" => {
                    (trace.ticks, trace.calls) =
                        (trace.ticks.max(number()), trace.calls.max(number()))
                }
                "o" => trace.overran = true,
                "x" => trace.crashed = true,
                "c" => trace.recorded.extend(serde_json::from_str(rest).ok()),
                "t" => traces.push(std::mem::take(&mut trace)),
                _ => {}
            }
        }
        traces.push(trace);
        Ok(traces)
    }
}
