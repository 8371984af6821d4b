//! The main loop: make a hypothesis, test it, and learn from its counterexample.

use std::iter;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::bandit::Bandit;
use super::chart::Chart;
use super::effort::{Cost, Quota};
use super::evidence::{Evidence, Verdict};
use super::identify::identify_all;
use super::outcome::Stop;
use super::queries::Queries;
use super::suite::Suite;
use super::testers::{Tester, Testing, make_new};
use super::{Effort, Ending, Event, LearnError, Learned, Machine, Round, System, Trace, Word};

/// A random test of so many steps is never cut short.
const SHORT_TEST: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Task {
    /// How many there are.
    pub inputs: usize,
    pub seed: u64,
    /// What earlier runs observed, in their order. These runs may have had fewer inputs.
    pub known: Vec<Trace>,
    /// A machine that the system may resemble. It only saves steps, and only if it has as many
    /// inputs.
    pub older: Option<Machine>,
    pub effort: Effort,
}

pub fn learn(system: &mut dyn System, task: Task) -> Result<Learned, LearnError> {
    let Task { inputs, seed, known, older, effort } = task;
    if inputs == 0 {
        return Err(LearnError::NoInputs);
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    // A run that resumes should not draw the tests that it has already sent.
    rng.set_stream(known.len() as u64);
    let older = older.filter(|it| it.inputs() == inputs).map(|it| it.canonical());
    let older = older.as_ref().map(Chart::of);
    let testers = Tester::ALL.into_iter().filter(|&it| it != Tester::Older || older.is_some());
    let evidence = Evidence::of(inputs, known);
    let mut learner = Learner {
        needs_tour: evidence.is_resumed(),
        queries: Queries::new(system, evidence, effort.most_states),
        bandit: Bandit::of(testers),
        older: older.as_ref(),
        rng,
        effort,
        latest: None,
        rounds: Vec::new(),
    };
    loop {
        match learner.run() {
            Err(Stop::Repaired) => {}
            Err(Stop::Failed(error)) => return Err(error),
            Ok(ending) | Err(Stop::Ended(ending)) => return Ok(learner.finish(ending)),
        }
    }
}

struct Learner<'a> {
    queries: Queries<'a>,
    bandit: Bandit,
    older: Option<&'a Chart<'a>>,
    rng: ChaCha8Rng,
    effort: Effort,
    /// Whether it has yet to see if the system still does what earlier runs saw.
    needs_tour: bool,
    /// The last hypothesis that fitted the tree.
    latest: Option<Machine>,
    rounds: Vec<Round>,
}

impl Learner<'_> {
    fn run(&mut self) -> Result<Ending, Stop> {
        self.revisit_older()?;
        loop {
            let hypothesis = identify_all(&mut self.queries)?;
            if let Some(word) = self.queries.evidence.tree.counterexample(&hypothesis) {
                self.find_state(&hypothesis, word)?;
                continue;
            }
            self.announce(&hypothesis);
            if let Some(extra_states) = self.examine(&hypothesis)? {
                return Ok(Ending::Complete { extra_states });
            }
        }
    }

    /// Looks for each state of the older machine where it was, as adaptive L# does (Kruger, Junges
    /// and Rot, 2024). Those that are still there join the basis with no search.
    fn revisit_older(&mut self) -> Result<(), Stop> {
        let Some(older) = self.older else { return Ok(()) };
        for (state, identifiers) in older.identifiers.iter().enumerate() {
            let access = older.route(0, state);
            for identifier in identifiers {
                self.queries.ask(&[access.as_slice(), identifier].concat())?;
            }
        }
        Ok(())
    }

    /// Halves the part of a counterexample that lies beyond the frontier, until a node there is
    /// apart from its candidate. Only the last output of `word` is wrong.
    fn find_state(&mut self, hypothesis: &Machine, mut word: Word) -> Result<(), Stop> {
        // So many last inputs get the right outputs after the access word of their state.
        let mut sound = 1;
        while self.queries.evidence.basis.states() == hypothesis.states() {
            let basis = &self.queries.evidence.basis;
            let middle = (basis.depth_of(&word) + 1 + word.len() - sound) / 2;
            let (head, tail) = word.split_at(middle);
            let shortcut = [basis.access(hypothesis.after(0, head)), tail].concat();
            let tail = tail.len();
            self.queries.ask(&shortcut)?;
            match self.queries.evidence.verdict(hypothesis, &shortcut) {
                Verdict::Wrong(place) => {
                    sound = if place + 1 == shortcut.len() { sound } else { 1 };
                    word = shortcut[..=place].to_vec();
                }
                Verdict::Right | Verdict::Unknown => sound = tail,
            }
        }
        Ok(())
    }

    fn announce(&mut self, hypothesis: &Machine) {
        let machine = hypothesis.canonical();
        if self.latest.as_ref() != Some(&machine) {
            let Cost { steps, resets } = self.queries.link.sent;
            let round = Round { states: machine.states(), steps, resets };
            self.queries.link.system.note(Event::Hypothesis(round));
            self.rounds.push(round);
            self.latest = Some(machine);
        }
    }

    /// Tests a hypothesis, and gives the extra states of the last complete suite that it passed.
    /// If it fails a test, the tree has a counterexample.
    fn examine(&mut self, hypothesis: &Machine) -> Result<Option<usize>, Stop> {
        let evidence = &self.queries.evidence;
        let quota = Quota::of(hypothesis, &evidence.history, self.effort);
        let access: Vec<_> =
            (0..hypothesis.states()).map(|state| evidence.basis.access(state).to_vec()).collect();
        let chart = Chart::of(hypothesis);
        let testing = Testing { chart: &chart, access: &access, older: self.older };
        if !self.passes_tour(&chart)? || !self.passes_random_tests(&testing, quota)? {
            return Ok(None);
        }
        let suite = Suite::of(&chart, &access);
        let (mut size, mut unsent) = (0, Cost::default());
        let allowance = self.queries.link.system.allowance();
        let mut passed = 0;
        loop {
            let extra_states = passed + 1;
            for test in suite.tests(extra_states) {
                size += Cost::of(&test).total();
                if self.queries.evidence.tree.find(&test).is_none() {
                    unsent += Cost::of(&test);
                }
                if size > quota.full || !unsent.fits(&allowance, quota.patience) {
                    return Ok(Some(passed));
                }
            }
            self.queries.link.system.note(Event::Suite { extra_states });
            if !self.passes(hypothesis, suite.tests(extra_states))? {
                return Ok(None);
            }
            passed = extra_states;
        }
    }

    fn passes_tour(&mut self, chart: &Chart<'_>) -> Result<bool, Stop> {
        if !std::mem::take(&mut self.needs_tour) {
            return Ok(true);
        }
        let mut tour = chart.tour();
        for word in &mut tour {
            make_new(word, &self.queries.evidence.tree, chart.machine.inputs(), &mut self.rng);
        }
        self.passes(chart.machine, tour.into_iter())
    }

    fn passes_random_tests(&mut self, testing: &Testing<'_>, quota: Quota) -> Result<bool, Stop> {
        let Self { queries, bandit, rng, .. } = self;
        let hypothesis = testing.chart.machine;
        while !quota.is_met(queries.evidence.history.quiet, &queries.link.system.allowance()) {
            // One test is a small part of the effort. With glitches, a long one seldom repeats.
            let quiet = if queries.is_noisy() { 0 } else { queries.evidence.history.quiet.steps };
            let longest = SHORT_TEST + 3 * hypothesis.states() + quiet as usize / 4;
            let mut testers = Vec::new();
            let mut tests = iter::repeat_with(|| {
                let tester = bandit.pick();
                let mut test = testing.test(tester, rng);
                test.truncate(longest);
                make_new(&mut test, &queries.evidence.tree, hypothesis.inputs(), rng);
                bandit.charge(tester, Cost::of(&test).total());
                testers.push(tester);
                test
            });
            let batch = next_batch(queries, &mut tests);
            if let Some(place) = queries.test(hypothesis, &batch)? {
                bandit.reward(testers[place]);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Sends those of the tests that the tree does not have.
    fn passes(
        &mut self,
        hypothesis: &Machine,
        mut tests: impl Iterator<Item = Word>,
    ) -> Result<bool, Stop> {
        loop {
            let tree = &self.queries.evidence.tree;
            let mut unsent = tests.by_ref().filter(|test| tree.find(test).is_none());
            let batch = next_batch(&self.queries, &mut unsent);
            if batch.is_empty() {
                return Ok(true);
            }
            if self.queries.test(hypothesis, &batch)?.is_some() {
                return Ok(false);
            }
        }
    }

    fn finish(self, ending: Ending) -> Learned {
        let Queries { link, evidence, votes, .. } = self.queries;
        Learned {
            is_refuted: self.latest.as_ref().is_some_and(|it| evidence.refutes(it)),
            machine: self.latest,
            rounds: self.rounds,
            steps: link.sent.steps,
            resets: link.sent.resets,
            ending,
            outvoted: votes.held,
            first_outvoted: votes.first,
        }
    }
}

fn next_batch(queries: &Queries<'_>, tests: &mut impl Iterator<Item = Word>) -> Vec<Word> {
    let (mut batch, mut cost) = (Vec::new(), Cost::default());
    for test in tests {
        cost += Cost::of(&test);
        batch.push(test);
        if queries.is_full_batch(cost) {
            break;
        }
    }
    batch
}
