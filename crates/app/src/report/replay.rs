//! Recorded steps, read back as tests of the reloaded model.

use std::collections::HashMap;

use sneakpath_engine::Test;
use sneakpath_model::{Model, Stimulus};

use crate::runs::record::Record;
use crate::runs::test_record::TestRecord;

/// A suite, or the tests of a run of `test`.
pub struct Lineup<'a> {
    pub name: &'a str,
    pub tests: Vec<Replay<'a>>,
}

pub struct Replay<'a> {
    pub name: &'a str,
    /// Only a run of `test` has verdicts.
    pub passed: Option<bool>,
    /// One for each instance that it makes.
    pub parts: Vec<Test>,
    /// Whether it ends early, at a step whose text does not give its arguments back.
    pub is_cut: bool,
}

pub fn lineups<'a>(
    model: &Model,
    test: Option<&'a TestRecord>,
    score: Option<&'a Record>,
) -> Vec<Lineup<'a>> {
    let mut reader = Reader { model, known: HashMap::new() };
    let mut lineups = Vec::new();
    if let Some(run) = test {
        let tests = run.tests.iter().map(|test| Replay {
            passed: Some(test.passed),
            ..reader.replay(&test.name, [&test.steps[..]])
        });
        lineups.push(Lineup { name: "the test run", tests: tests.collect() });
    }
    for (record, suite) in
        score.iter().flat_map(|it| it.suites.iter().map(move |suite| (*it, suite)))
    {
        let tests = suite.tests.iter().map(|&test| &record.tests[test]).map(|test| {
            reader.replay(&test.name, test.steps.split(|step| suite.is_own && step == "new"))
        });
        lineups.push(Lineup { name: &suite.name, tests: tests.collect() });
    }
    lineups
}

struct Reader<'m, 'a> {
    model: &'m Model,
    known: HashMap<&'a str, Option<Stimulus>>,
}

impl<'a> Reader<'_, 'a> {
    fn replay(
        &mut self,
        name: &'a str,
        parts: impl IntoIterator<Item = &'a [String]>,
    ) -> Replay<'a> {
        let mut replay = Replay { name, passed: None, parts: Vec::new(), is_cut: false };
        for texts in parts {
            let mut steps = Vec::new();
            for text in texts {
                match self.stimulus(text) {
                    Some(step) => steps.push(step),
                    // The second instance is not judged, so it covers nothing.
                    None if text.starts_with("2: ") => {}
                    None => {
                        replay.is_cut = true;
                        break;
                    }
                }
            }
            replay.parts.push(Test::new(steps));
        }
        replay
    }

    fn stimulus(&mut self, text: &'a str) -> Option<Stimulus> {
        let model = self.model;
        let read = || model.parse_step(text).ok().filter(|it| model.call(it).to_string() == text);
        self.known.entry(text).or_insert_with(read).clone()
    }
}
