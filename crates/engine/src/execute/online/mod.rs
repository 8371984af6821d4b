//! Tests against a model that leaves choices, in which each step is chosen after the reply to the last.
//!
//! - A *candidate* is a configuration that fits all the replies so far, and the *belief* is the set
//!   of them. A test fails when none is left.
//! - A step is sent only if every candidate allows it, since the implementation may be in any.
//! - A goal is *covered* once every candidate has passed it.
//!
//! A run has three parts, and ends with the first that fails: the given tests, tests that `aim` at
//! what is not covered and follow the `scenarios`, and random `walks`.

mod aim;
mod belief;
mod goals;
mod mismatch;
mod moves;
mod ongoing;
mod scenarios;
mod shrink;
mod tester;
mod walks;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sneakpath_model::Machine;

pub use self::goals::{OnlineGoal, Standing};
pub use self::mismatch::Alternatives;
use self::mismatch::Mismatch;
use self::moves::Moves;
use self::tester::{Ended, Tester, Verdict};
use super::deeper::Effort;
use super::experiments::FailingTrace;
use super::implementation::Implementation;
use super::judge::{Judge, Oracle};
use super::verdicts::{Failure, RunError, Verdicts};
use crate::{Progress, StateSpace, Test, count_steps};

/// A given test may go another way each time, so it is run up to this often.
const MAX_REPEATS: usize = 100;

/// What an online run does.
#[derive(Clone, Copy, Default)]
pub struct OnlineOptions<'a> {
    pub oracle: Option<Oracle>,
    pub seed: u64,
    /// Whether to aim at the model's transitions and scenarios, after the given tests.
    pub aims: bool,
    /// How many steps may go on repeating the given tests, and as many on shrinking a failure.
    pub spare_steps: usize,
    pub effort: Option<Effort<'a>>,
}

/// What an online run gives.
#[derive(Debug)]
pub struct OnlineRun {
    /// The given tests and then the aimed ones, to which the verdicts belong.
    pub tests: Vec<Test>,
    pub verdicts: Verdicts,
    /// If it aimed at them, and nothing failed.
    pub goals: Option<Vec<OnlineGoal>>,
    /// Whether any step took a transition.
    pub has_moved: bool,
    /// The places of the given tests that could never be run to their end.
    pub cut_short: Vec<usize>,
    /// Tests whose wrong reply may have come of real time or an earlier test, and did not come back.
    pub unjudged: usize,
    pub why_unjudged: &'static str,
    /// Which steps had outcomes that could not be followed, in words.
    pub unfollowed: Option<String>,
}

/// Runs everything on the one implementation, and closes it.
pub fn run_online(
    space: &StateSpace<'_>,
    given: &[Test],
    implementation: &mut dyn Implementation,
    options: OnlineOptions<'_>,
    progress: &dyn Progress,
) -> Result<OnlineRun, RunError> {
    if given.iter().any(|test| !test.asides.is_empty()) {
        let why = "a test of a model that leaves choices cannot use a second instance";
        return Err(RunError::Refused(why.to_owned()));
    }
    let (machine, judge) = (Machine::new(space.model()), Judge::new(space.model(), options.oracle));
    let mut tester = Tester::new(&machine, &judge, implementation, progress);
    if tester.is_in_real_time() && space.model().has_countdowns() {
        let why = "a model with both choices and `timer` variables cannot be tested in real time \
            yet: give `wait` a way to move the server's clock";
        return Err(RunError::Refused(why.to_owned()));
    }
    let mut moves = Moves::new(ChaCha8Rng::seed_from_u64(options.seed));
    let spare_steps = if tester.is_dear() { 0 } else { options.spare_steps };

    progress.begin("testing", None);
    let mut log = Log::default();
    let cut_short = run_given(&mut tester, given, spare_steps, &mut log)?;
    let mut aimed = None;
    if options.aims && log.mismatches.is_empty() {
        let is_thorough = aim::cover(space, &mut tester, &mut moves, &mut log)?;
        aimed = Some((is_thorough, scenarios::follow(&mut tester, &mut moves, &mut log)?));
    }
    if log.mismatches.is_empty() {
        tester.refuse_pass_on_nothing()?;
    }
    let (mut depth, mut deeper_test) = (None, None);
    if let Some(effort) = options.effort.filter(|_| log.mismatches.is_empty()) {
        let (reached, failed) = walks::go_deeper(space, &mut tester, &mut moves, effort)?;
        deeper_test = failed.as_ref().map(|mismatch| mismatch.trace.as_test());
        log.mismatches.extend(failed.map(|mismatch| (log.tests.len(), mismatch)));
        depth = Some(reached);
    }

    let mut passed = vec![true; log.tests.len() + usize::from(deeper_test.is_some())];
    let (unjudged, has_moved, unfollowed) =
        (tester.unjudged, tester.has_moved, tester.unfollowed());
    let mut failures = shrink::failures(&mut tester, log.mismatches, spare_steps)?;
    if let Err(error) = tester.implementation.close() {
        let last = log.tests.len().checked_sub(1).ok_or(RunError::NoSteps)?;
        let Test { steps, observing, .. } = &log.tests[last];
        let failure = Mismatch::at_end(FailingTrace::at_end(steps, *observing, error)?, &[]);
        failures.push(Failure { tests: [last].into(), ..failure.into() });
    }
    failures.iter().flat_map(|it| &it.tests).for_each(|&test| passed[test] = false);
    let goals = aimed.filter(|_| failures.is_empty()).map(|(is_thorough, scenarios)| {
        goals::standings(space, &tester.covered, is_thorough, &scenarios)
    });
    let verdicts = Verdicts {
        passed,
        depth,
        deeper_test,
        failures,
        shortfall: None,
        unseen: tester.notes.visibility.unseen(&judge),
        absence: None,
        workers_interfered: false,
    };
    Ok(OnlineRun {
        tests: log.tests,
        verdicts,
        goals,
        has_moved,
        cut_short,
        unjudged,
        why_unjudged: tester.why_unjudged(),
        unfollowed,
    })
}

/// The tests that have a verdict of their own.
#[derive(Default)]
struct Log {
    tests: Vec<Test>,
    /// Each with the place of its test.
    mismatches: Vec<(usize, Mismatch)>,
}

impl Log {
    fn add(&mut self, Ended { test, verdict }: Ended) {
        match verdict {
            Verdict::Failed(mismatch) => self.mismatches.push((self.tests.len(), *mismatch)),
            Verdict::Passed if !test.steps.is_empty() => {}
            Verdict::Passed | Verdict::Unjudged => return,
        }
        self.tests.push(test);
    }
}

/// Gives the places of the tests that were never run to their end.
fn run_given(
    tester: &mut Tester<'_>,
    tests: &[Test],
    spare_steps: usize,
    log: &mut Log,
) -> Result<Vec<usize>, RunError> {
    let repeats = (spare_steps / count_steps(tests).max(1)).clamp(1, MAX_REPEATS);
    let (mut cut_short, began) = (Vec::new(), tester.work);
    for (place, test) in tests.iter().enumerate() {
        let mut is_whole = false;
        for _ in 0..repeats {
            let ended = tester.replay(&test.steps, test.observing)?;
            let Ended { test: sent, verdict } = tester.confirm(ended)?;
            match verdict {
                Verdict::Passed => is_whole |= sent.steps.len() == test.steps.len(),
                Verdict::Unjudged => {}
                Verdict::Failed(mismatch) => {
                    log.mismatches.push((place, *mismatch));
                    is_whole = true;
                    break;
                }
            }
            if tester.is_weary(began) {
                break;
            }
        }
        cut_short.extend((!is_whole).then_some(place));
        log.tests.push(test.clone());
    }
    Ok(cut_short)
}
