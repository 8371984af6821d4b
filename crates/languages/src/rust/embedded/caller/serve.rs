//! Answers requests until there are no more.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::{env, fs};

use crate::isolation::{in_copy, take_channel};
use crate::results::{tagged, words};
use crate::script::Run;
use crate::{Glue, Json, panics};

/// Set in the process that looks for unsteady results.
const DISTURBED: &str = "SNEAKPATH_DISTURBED";
/// Each hash map has an order of its own. Two items come in one order so often once in 30,000 times.
const REPEATS: usize = 15;

pub struct Program {
    pub calls: &'static [Glue],
    /// For mutation, which must know where scripts start, and what a copy of the process saw.
    pub next: fn(),
    pub report: fn(),
    pub has_overrun: fn() -> bool,
}

struct Server {
    program: Program,
    replies: File,
    /// Whether each script needs a process of its own.
    isolates: bool,
    repeats: usize,
}

/// The program's argument is a file with two lines: facts about the code, and the catalogue.
pub fn serve(program: Program) -> io::Result<()> {
    let (requests, replies) = take_channel()?;
    let listing = fs::read_to_string(env::args_os().nth(1).unwrap_or_default())?;
    let (facts, catalogue) = listing.split_once('\n').unwrap_or_default();
    let facts = Json::parse(facts).unwrap_or(Json::Null);
    let holds = |fact| *facts.field(fact) == Json::Bool(true);
    panics::watch(&facts);
    let repeats =
        if holds("has_hashing") && env::var_os(DISTURBED).is_some() { REPEATS } else { 0 };
    let server = Server { program, replies, isolates: holds("isolates"), repeats };
    for line in BufReader::new(requests).lines() {
        let request = Json::parse(&line?).unwrap_or(Json::Null);
        match request.field("op").text() {
            "list" => server.send(catalogue.to_owned())?,
            _ => server.run_all(&request)?,
        }
    }
    Ok(())
}

impl Server {
    fn send(&self, line: String) -> io::Result<()> {
        (&self.replies).write_all((line + "\n").as_bytes())
    }

    fn run_all(&self, request: &Json) -> io::Result<()> {
        let keeps_state = *request.field("keeps_state") == Json::Bool(true);
        (self.program.next)();
        let all = || {
            request.field("scripts").items().iter().map(Json::items).try_for_each(|script| {
                let line = match self.isolates && !keeps_state {
                    true => in_copy(|| self.run_in_copy(script))?,
                    false => self.run(script).line(false),
                };
                (self.program.next)();
                self.send(line)
            })
        };
        // What the scripts leave must not reach those of a later request.
        if self.isolates && keeps_state {
            in_copy(|| format!("{:?}", all())).map(drop)
        } else {
            all()
        }
    }

    /// A script has left something behind if it goes otherwise the second time.
    fn run_in_copy(&self, script: &[Json]) -> String {
        let run = self.run(script);
        (self.program.report)();
        let leaves_state = Run::of(script, &self.program).results != run.results;
        run.line(leaves_state)
    }

    /// Where repeats disagree, the result is one that no other process gives.
    fn run(&self, script: &[Json]) -> Run {
        let mut run = Run::of(script, &self.program);
        let unsteady = || tagged("typed", vec![words("unsteady"), Json::Null]);
        for _ in 0..self.repeats {
            // This starts the count of ticks afresh.
            (self.program.report)();
            let again = Run::of(script, &self.program);
            for (place, result) in run.results.iter_mut().enumerate() {
                if again.results.get(place) != Some(result) {
                    *result = unsteady();
                }
            }
            for change in run.changes.iter_mut().filter(|it| !again.changes.contains(it)) {
                *change = Json::List([&change.items()[..2], &[unsteady()]].concat());
            }
        }
        run
    }
}
