//! How Sneakpath and the runtime in a mutated program talk: through two files, so that it works
//! behind any driver, test framework, command or server.
//!
//! `SNEAKPATH_CONTROL` names their folder. Without it, as in a child that was given an environment
//! of its own, the runtime uses a folder whose path is written into it. If the files are not there,
//! the runtime does nothing.
//!
//! The first line of `orders` is whole numbers: the limit of ticks (0 for none); what to trace (0
//! for the watched probes, 1 for all, 2 also the calls); a count and so many active changes; a count
//! and so many watched probes. The runtime reads it as it loads. It appends these lines to `trace`:
//!
//! | line | meaning | written |
//! | --- | --- | --- |
//! | `f PROBE` | a traced probe was hit | at its first hit since the last flush or fork |
//! | `h PROBE COUNT HASH` | all its hits; the hash, of up to 64 bits, is of the values that it saw | at a flush |
//! | `k TICKS CALLS` | hits of statement and branch probes, and calls into the mutated code from outside it | at a flush, and whenever either doubles |
//! | `o` | the ticks have passed the limit; from then on each tick ends the test, by an error or an exit | at once |
//! | `c JSON` | a call from outside, as `[function, argument...]` | at once |
//!
//! Where counting would make a long test far longer, and no limit is near, a runtime may stop. It then
//! writes no `h` for that test, and ticks so many that the limit which they lead to is never reached.
//!
//! A runtime has two functions to call between tests:
//!
//! - `flush()` writes its `h` and `k` lines, and starts counting afresh. It also runs as the program
//!   exits. A test framework's hook calls it before and after each test, and then appends `b NAME`,
//!   with the name as JSON, or `e`.
//! - `next()` is for a driver, whose process serves many mutants. It flushes, writes `t`, and reads
//!   the orders again. Since the driver never ends during a test, from then on the runtime writes
//!   `k` only at a flush, and no `f`. A driver writes `x` if the test crashed a child process.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;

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

/// What the runtimes saw between two marks of a test's start or end.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The test that began at the first mark, if a framework named one.
    pub test: Option<String>,
    pub hits: HashMap<usize, Hits>,
    pub ticks: u64,
    pub calls: u64,
    pub overran: bool,
    pub crashed: bool,
    pub recorded: Vec<serde_json::Value>,
}

/// What was written about one probe.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hits {
    /// The count and the hash of the last `h` line.
    pub values: (u64, u64),
    firsts: u32,
    sums: u32,
}

impl Hits {
    /// The values, if they are all that passed: one process hit the probe, and then flushed.
    pub fn whole(&self) -> Option<(u64, u64)> {
        (self.firsts == 1 && self.sums == 1).then_some(self.values)
    }
}

impl Trace {
    /// Adds what was seen at another time.
    pub fn absorb(&mut self, other: Self) {
        for (probe, hits) in other.hits {
            let own = self.hits.entry(probe).or_default();
            *own = Hits { firsts: own.firsts + hits.firsts, sums: own.sums + hits.sums, ..hits };
        }
        (self.ticks, self.calls) = (self.ticks + other.ticks, self.calls + other.calls);
        self.overran |= other.overran;
        self.crashed |= other.crashed;
        self.recorded.extend(other.recorded);
    }
}

/// Sneakpath's end of the two files.
pub struct Control {
    orders: File,
    trace: File,
}

impl Control {
    /// Makes the files, or takes over those that are there.
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let mut options = fs::OpenOptions::new();
        options.read(true).write(true).create(true).truncate(false);
        let open = |name| options.open(folder.join(name));
        let control = Self { orders: open(ORDERS)?, trace: open(TRACE)? };
        control.order(&Orders::default()).map(|()| control)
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
                "f" => trace.hits.entry(number() as usize).or_default().firsts += 1,
                "h" => {
                    let hits = trace.hits.entry(number() as usize).or_default();
                    (hits.values, hits.sums) = ((number(), number()), hits.sums + 1);
                }
                "k" => {
                    (trace.ticks, trace.calls) =
                        (trace.ticks.max(number()), trace.calls.max(number()))
                }
                "o" => trace.overran = true,
                "x" => trace.crashed = true,
                "c" => trace.recorded.extend(serde_json::from_str(rest).ok()),
                "t" | "b" | "e" => {
                    let next = Trace { test: serde_json::from_str(rest).ok(), ..Trace::default() };
                    traces.push(std::mem::replace(&mut trace, next));
                }
                _ => {}
            }
        }
        traces.push(trace);
        Ok(traces)
    }
}
