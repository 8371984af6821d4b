//! The runtime of mutated scripts in a page.
//!
//! A page can neither read nor write files. So before each test, this hands it the orders that name
//! the active mutant, and writes the trace of the last test to its file.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use sneakpath_engine::ImplementationError;
use sneakpath_process::Environment;

use super::Page;
use crate::mutant_switch::{ORDERS, PAGE_RUNTIME, TRACE, VARIABLE};

/// Ends the trace of the page's test, and gives it.
const TAKE_TRACE: &str = r#"globalThis.$sneakpath?.take() ?? """#;

pub(super) struct PageRuntime {
    /// Holds the files of orders and traces.
    folder: PathBuf,
    /// The body of a function of the orders.
    script: String,
    /// Those that the page has.
    orders: String,
}

impl PageRuntime {
    /// `None` unless scripts are mutated.
    pub fn new(environment: &Environment) -> Result<Option<Self>, ImplementationError> {
        let path = |wanted| {
            let found = environment.iter().find(|(name, _)| *name == wanted);
            found.map(|(_, value)| PathBuf::from(value))
        };
        let Some((folder, script)) = path(VARIABLE).zip(path(PAGE_RUNTIME)) else {
            return Ok(None);
        };
        let script = fs::read_to_string(script).map_err(cannot_talk)?;
        Ok(Some(Self { folder, script, orders: String::new() }))
    }

    /// Delivers the last test's trace, and has each document of the next start with its orders.
    pub fn begin_test(&mut self, page: &mut Page) -> Result<(), ImplementationError> {
        // A tab that is stuck has failed its test, so nobody needs that trace.
        let trace = page.evaluate(TAKE_TRACE).unwrap_or_default();
        let file = fs::OpenOptions::new().append(true).open(self.folder.join(TRACE));
        let trace = joined(trace.as_str().unwrap_or_default());
        file.and_then(|mut file| file.write_all(trace.as_bytes())).map_err(cannot_talk)?;

        let orders = fs::read_to_string(self.folder.join(ORDERS)).map_err(cannot_talk)?;
        let orders = orders.lines().next().unwrap_or_default();
        if orders != self.orders {
            self.orders = orders.to_owned();
            page.set_mutated(orders.split(' ').nth(2).is_some_and(|active| active != "0"));
            let (script, orders) = (&self.script, json!(orders));
            page.set_prelude(&format!("((orders, module) => {{\n{script}\n}})({orders});"))?;
        }
        Ok(())
    }
}

fn cannot_talk(error: io::Error) -> ImplementationError {
    ImplementationError::Harness(format!("cannot use a temporary file: {error}"))
}

/// A test may pass through several documents, each with a trace of its own.
fn joined(traces: &str) -> String {
    let (mut hits, mut totals, mut rest) =
        (BTreeMap::<u64, [u64; 2]>::new(), [0; 2], String::new());
    for line in traces.lines() {
        let numbers: Vec<u64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
        match (line.as_bytes().first(), &numbers[..]) {
            (Some(b'h'), &[probe, count, hash]) => {
                let [counts, hashes] = hits.entry(probe).or_default();
                (*counts, *hashes) = (counts.saturating_add(count), hashes.rotate_left(7) ^ hash);
            }
            (Some(b'k'), &[ticks, calls]) => {
                totals = [ticks.saturating_add(totals[0]), calls.saturating_add(totals[1])];
            }
            _ if line == "o" => rest += "o\n",
            _ => {}
        }
    }
    let hits = hits.iter().map(|(probe, [count, hash])| format!("h {probe} {count} {hash}\n"));
    format!("{}{rest}k {} {}\nt\n", String::from_iter(hits), totals[0], totals[1])
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_traces_of_two_documents_become_one() {
        let joined = super::joined("h 3 2 1\nk 5 1\nt\no\nh 3 1 0\nh 4 1 9\nk 7 2\nt\n");
        assert_eq!(joined, "h 3 3 128\nh 4 1 9\no\nk 12 3\nt\n");
    }
}
