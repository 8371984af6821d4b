//! Models that leave choices, held to a reference that lists every millisecond.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_engine::{
    Budget, Implementation, ImplementationError, OnlineOptions, OnlineRun, Purpose, Reply, Silent,
    Simulation, StandIn, Standing, StateSpace, StepRequest, Test, findings, run_online,
};
use sneakpath_model::{Call, Machine, Model, Stimulus, Value};

use crate::support::{explore, load};

const SENDER: &str = include_str!("../../../../examples/sender/sender.sneak");
const STATES: usize = 3;

/// An arrow's target, and the least and greatest number that it may emit.
type Arrow = (usize, (i64, i64));

/// A state of one of two parallel regions. Several arrows on one trigger overlap.
struct Place {
    window: (i64, i64),
    on_time: Vec<Arrow>,
    on_input: Vec<Arrow>,
}

struct Chart([Vec<Place>; 2]);

/// For each region, its state and the milliseconds that its timer really has left.
type Concrete = [(usize, i64); 2];
type Outcomes = BTreeSet<(Concrete, Vec<String>)>;

impl Chart {
    fn random(rng: &mut ChaCha8Rng) -> Self {
        let arrows = |rng: &mut ChaCha8Rng, least| -> Vec<Arrow> {
            let count = rng.random_range(least..=2);
            let arrow = |_| {
                let first = rng.random_range(0..2);
                (rng.random_range(0..STATES), (first, first + i64::from(rng.random_ratio(1, 4))))
            };
            (0..count).map(arrow).collect()
        };
        let mut place = |_| {
            let opens = rng.random_range(2..6);
            let window = (opens, opens + rng.random_range(0..4));
            Place { window, on_time: arrows(rng, 1), on_input: arrows(rng, 0) }
        };
        Self([(); 2].map(|()| (0..STATES).map(&mut place).collect()))
    }

    fn model(&self, more: &str) -> Model {
        let mut text = "input go0, go1\noutput out(n: 0..3)\notherwise ignore\npriority any\n\
            initial Both\nparallel Both {\nstate R0 { state S00, S01, S02 }\n\
            state R1 { state S10, S11, S12 }\n}\n"
            .to_owned();
        text += more;
        for (region, places) in self.0.iter().enumerate() {
            for (from, Place { window: (opens, closes), on_time, on_input }) in (0..).zip(places) {
                let timed = on_time.iter().map(|it| (format!("after {opens}..{closes}"), it));
                let sent = on_input.iter().map(|it| (format!("go{region}"), it));
                for (trigger, (to, (least, most))) in timed.chain(sent) {
                    text += &format!(
                        "S{region}{from} -> S{region}{to} : {trigger} / \
                         choose n in {least}..{most}; emit out(n)\n"
                    );
                }
            }
        }
        load(&text)
    }

    fn starts(&self) -> BTreeSet<Concrete> {
        let delays = |region: usize| self.0[region][0].window.0..=self.0[region][0].window.1;
        delays(0).flat_map(|one| delays(1).map(move |other| [(0, one), (0, other)])).collect()
    }

    /// Each delay is fixed as its timer starts.
    fn fire(&self, before: Outcomes, region: usize, is_input: bool) -> Outcomes {
        let mut after = Outcomes::new();
        for (mut concrete, outputs) in before {
            let (state, left) = concrete[region];
            let Place { on_time, on_input, .. } = &self.0[region][state];
            let arrows: &[Arrow] = if is_input {
                on_input
            } else if left == 0 {
                on_time
            } else {
                &[]
            };
            if arrows.is_empty() {
                after.insert((concrete, outputs.clone()));
            }
            for &(to, (least, most)) in arrows {
                let (opens, closes) = self.0[region][to].window;
                for (delay, n) in
                    (opens..=closes).flat_map(|ms| (least..=most).map(move |n| (ms, n)))
                {
                    concrete[region] = (to, delay);
                    after.insert((concrete, [&outputs[..], &[format!("out({n})")]].concat()));
                }
            }
        }
        after
    }

    fn step(&self, from: &BTreeSet<Concrete>, call: &Call) -> Outcomes {
        let all: Outcomes = from.iter().map(|&it| (it, Vec::new())).collect();
        match call {
            Call::Input { name, .. } => self.fire(all, usize::from(name == "go1"), true),
            Call::Wait { ms } => (0..*ms).fold(all, |all, _| {
                let tick =
                    |(it, outputs): (Concrete, _)| (it.map(|(at, left)| (at, left - 1)), outputs);
                self.fire(self.fire(all.into_iter().map(tick).collect(), 0, false), 1, false)
            }),
        }
    }
}

fn random_step(model: &Model, rng: &mut ChaCha8Rng) -> Stimulus {
    let steps = ["go0", "go1", "wait(1)", "wait(1)", "wait(2)", "wait(3)", "wait(5)"];
    model.parse_step(steps.choose(rng).unwrap()).unwrap()
}

fn fitting(outcomes: Outcomes, outputs: &[String]) -> BTreeSet<Concrete> {
    outcomes.into_iter().filter(|(_, own)| own == outputs).map(|(it, _)| it).collect()
}

#[test]
fn after_any_replies_the_model_allows_just_what_brute_force_does() {
    for seed in 0..120 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let chart = Chart::random(rng);
        // Where a timer in a variable is set on the way, the interpreter lists milliseconds too.
        let model = chart.model(match seed % 4 {
            0 => "var spare: timer = 9\nstate Unused { entry / spare = 9 }\n",
            1 => "var spare: timer = 9\n",
            _ => "",
        });
        let machine = Machine::new(&model);
        let (mut runs, mut concrete) = (Simulation::starts(&machine).unwrap(), chart.starts());
        for _ in 0..12 {
            let step = random_step(&model, rng);
            Simulation::step_all(&mut runs, &step, &[]).unwrap();
            let outcomes = chart.step(&concrete, &model.call(&step));
            let allowed = BTreeSet::from_iter(runs.iter().map(|it| it.reply().outputs));
            assert_eq!(allowed, outcomes.iter().map(|it| it.1.clone()).collect(), "seed {seed}");
            let seen = runs.choose(rng).unwrap().reply().outputs;
            runs.retain(|it| it.gives(&seen));
            concrete = fitting(outcomes, &seen);
        }
    }
}

/// Gives the same replies in each test.
struct Script(Vec<Reply>, usize);

impl Implementation for Script {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.1 = 0;
        Ok(())
    }

    fn step(&mut self, _: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        self.1 += 1;
        Ok(self.0[self.1 - 1].clone())
    }
}

#[test]
fn an_online_test_fails_just_where_brute_force_has_no_run_left() {
    let mut failed = 0;
    for seed in 0..60 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut chart = Chart::random(rng);
        let model = chart.model("");
        let space = StateSpace::explore(&model, Purpose::Tests, Budget::new(1), &Silent);
        for _ in 0..4 {
            let steps: Vec<_> = (0..10).map(|_| random_step(&model, rng)).collect();
            // The replies are those of a chart in which one window has moved.
            let (region, state) = (rng.random_range(0..2), rng.random_range(0..STATES));
            let (right, shift) = (chart.0[region][state].window, rng.random_range(-1..=1));
            chart.0[region][state].window = (right.0 + shift, right.1 + shift);
            let mut here = *Vec::from_iter(chart.starts()).choose(rng).unwrap();
            let reply = |step| {
                let outcomes = Vec::from_iter(chart.step(&[here].into(), &model.call(step)));
                let (next, outputs) = outcomes.choose(rng).unwrap().clone();
                here = next;
                Reply { outputs, ..Reply::default() }
            };
            let replies: Vec<_> = steps.iter().map(reply).collect();
            chart.0[region][state].window = right;

            let mut concrete = chart.starts();
            let wrong = steps.iter().zip(&replies).position(|(step, reply)| {
                concrete = fitting(chart.step(&concrete, &model.call(step)), &reply.outputs);
                concrete.is_empty()
            });
            let (tests, script) = ([Test::new(steps)], &mut Script(replies, 0));
            let run =
                run_online(&space, &tests, script, OnlineOptions::default(), &Silent).unwrap();
            let found = run.verdicts.failures.first().map(|it| it.shrunk_from - 1);
            assert_eq!(found, wrong, "seed {seed}");
            failed += usize::from(wrong.is_some());
        }
    }
    assert!((10..200).contains(&failed), "{failed}");
}

fn aimed(model: &Model, implementation: &mut dyn Implementation) -> OnlineRun {
    let options = OnlineOptions { aims: true, spare_steps: 5000, ..OnlineOptions::default() };
    run_online(&explore(model), &[], implementation, options, &Silent).unwrap()
}

pub fn against(model: &str, subject: &str) -> OnlineRun {
    let (model, subject) = (load(model), load(subject));
    aimed(&model, &mut StandIn::new(Machine::new(&subject), &model).unwrap())
}

pub fn standings(run: &OnlineRun) -> Vec<Standing> {
    run.goals.iter().flatten().map(|goal| goal.standing).collect()
}

#[test]
fn a_model_that_chooses_at_random_passes_its_own_tests_and_covers_all() {
    let model = format!("{SENDER}\nscenario goes_on = queue(0), queue(1), wait(2s), nack, _*, ack");
    assert_eq!(standings(&against(&model, SENDER)), [Standing::Covered; 8]);
}

#[test]
fn a_choice_that_is_never_made_fails_nothing() {
    let run = against(SENDER, &SENDER.replace("priority any", "priority first"));
    assert!(run.verdicts.failures.is_empty());
    assert_eq!(standings(&run)[5..], [Standing::Covered, Standing::LeftToImplementation]);
}

#[test]
fn a_millisecond_outside_a_window_fails_in_two_steps() {
    for window in ["999ms", "2001ms"] {
        let run = against(SENDER, &SENDER.replace("1s..2s", window));
        assert_eq!(run.verdicts.failures[0].steps.len(), 2, "{window}");
    }
}

#[test]
fn an_error_in_any_outcome_is_found() {
    let errors = |action: &str| {
        let model = load(&format!(
            "var n: 0..2 = 0\nvar s: set(0..2, 1) = {{}}\ninput go\n\
             initial A / choose m in 0..1; n = m\nA : go [n == 1] / {action}\nA : go [else]"
        ));
        let found = findings(&explore(&model));
        Vec::from_iter(found.into_iter().map(|it| it.diagnostic.message)).join("\n")
    };
    assert!(errors("choose m in 0..3; n = m").contains("it becomes 3"));
    assert!(errors("choose m in s; n = m").contains("nothing to choose from"));
}

#[test]
fn a_window_is_explored_without_its_milliseconds() {
    let model = load(SENDER);
    let space = explore(&model);
    assert!(space.is_exhaustive() && space.len() < 30, "{}", space.len());
}

/// Gives an id for every second `add`.
struct Ids {
    added: i64,
    ids: i64,
}

impl Implementation for Ids {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        self.added = 0;
        Ok(())
    }

    fn step(&mut self, request: StepRequest<'_>) -> Result<Reply, ImplementationError> {
        let Call::Input { args, .. } = request.call else { unreachable!() };
        self.added += i64::from(args.is_empty());
        let output = match args.get("job") {
            Some(Value::Int(70..)) => "known".to_owned(),
            None if self.added % 2 == 0 => format!("made({})", 70 + self.added / 2 % self.ids),
            _ => "busy".to_owned(),
        };
        Ok(Reply { outputs: vec![output], ..Reply::default() })
    }
}

#[test]
fn a_handle_is_bound_only_where_the_implementation_chooses_to_make_one() {
    let model = load(
        "handle Job(3)\ninput add, ask(job: Job)\noutput made(job: Job), busy, known\n\
         priority any\ninitial A\nA : add / emit made(new Job)\nA : add / emit busy\n\
         A : ask / emit known\nscenario many = add{4}",
    );
    assert_eq!(standings(&aimed(&model, &mut Ids { added: 0, ids: 9 })), [Standing::Covered; 4]);
    assert_eq!(aimed(&model, &mut Ids { added: 0, ids: 1 }).verdicts.failures[0].steps.len(), 4);
}
