//! What came of the tests after the short suite.

use std::fmt;

use serde::Serialize;
use sneakpath_engine::{Depth, Ending};
use sneakpath_model::{counted, grouped};

use crate::commands::goals::Completeness;

#[derive(Serialize)]
pub struct DeeperTests {
    tests: usize,
    steps: usize,
    longest: usize,
    /// Tests that came too near to a timer's end to be judged.
    unjudged: usize,
    #[serde(with = "EndingName")]
    ended_by: Ending,
    pub complete: Option<Completeness>,
}

#[derive(Serialize)]
#[serde(remote = "Ending", rename_all = "lowercase")]
enum EndingName {
    Steps,
    Time,
    Tests,
    Failure,
    Leftovers,
}

impl From<&Depth> for DeeperTests {
    fn from(depth: &Depth) -> Self {
        let Depth { tests, steps, longest, unjudged, ending, .. } = *depth;
        let complete = depth.guarantee.as_ref().map(Completeness::from);
        Self { tests, steps, longest, unjudged, ended_by: ending, complete }
    }
}

/// `5,210 more tests, 200,113 steps, up to 13,201 in one`, and why no more.
impl fmt::Display for DeeperTests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tests, steps, longest, unjudged, ended_by: ending, .. } = *self;
        if tests == 0 && ending == Ending::Time {
            return f.write_str("no more tests, since steps are slow; `--effort 60s` runs some");
        }
        let ending = match ending {
            Ending::Steps => "; `--effort 30s` goes further",
            Ending::Time => ", until the time was up; `--effort` sets it",
            Ending::Tests => ", until no new test turned up",
            Ending::Failure => ", until a failure",
            Ending::Leftovers => ", until state seemed to outlive a test; set `reset` or `restart`",
        };
        let (tests, steps) = (counted(tests, "more test"), counted(steps, "step"));
        let tests = match unjudged {
            0 => tests,
            _ => format!("{tests} ({} too near to a timer's end to be judged)", grouped(unjudged)),
        };
        write!(f, "{tests}, {steps}, up to {} in one{ending}", grouped(longest))
    }
}
