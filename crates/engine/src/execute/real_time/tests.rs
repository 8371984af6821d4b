//! A model on a simulated real clock plays the server, so no test here takes time.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sneakpath_model::{Call, Machine, Model, Source};

use crate::{
    Budget, Clock, Criterion, Implementation, ImplementationError, Properties, Purpose, Reply,
    RunError, Settings, Silent, StandIn, StateSpace, StepRequest, Test, generate, run_tests,
};

const LEASE: &str = "input take: int, held: int, release
initial Free
Free -> Held : take / return 1
Held -> Held : take / return 1
Held -> Free : release
Held -> Free : after 500ms
Free : held / return 0
Held : held / return 1";

const BEACON: &str = "var n: 0..3 = 0
input on, off
output blink, dark
initial Off
Off -> Lit : on
Lit -> Off : off
Lit -> Blinking : after 500ms / n = 0
Blinking : every 200ms [n < 3] / n += 1; emit blink
Blinking -> Off : every 200ms [else] / emit dark";

const TWO_KEYS: &str = "var a: bool = false
var b: bool = false
input set_a, set_b, both: int
event a_ends, b_ends
initial On
On : set_a / a = true; raise a_ends after 500ms
On : set_b / b = true; raise b_ends after 300ms
On : a_ends / a = false
On : b_ends / b = false
On : both / return (a ? 1 : 0) + (b ? 2 : 0)";

const TWINS: &str = "input set_a, set_b
output a_gone, b_gone
event a_ends, b_ends
initial On
On : set_a / raise a_ends after 400ms
On : set_b / raise b_ends after 400ms
On : a_ends / emit a_gone
On : b_ends / emit b_gone";

/// Each step takes what `latency` says, and the server acts in the middle of that.
struct Server<'m, L> {
    model: StandIn<'m>,
    latency: L,
    now: u64,
    /// What timers have emitted since the last reply.
    unread: Vec<String>,
}

impl<L> Server<'_, L> {
    fn pass(&mut self, ms: u64) -> Result<(), ImplementationError> {
        self.now += ms;
        self.unread.extend(self.model.step(StepRequest::of(&Call::Wait { ms }))?.outputs);
        Ok(())
    }
}

impl<L: FnMut() -> u64> Implementation for Server<'_, L> {
    fn reset(&mut self) -> Result<(), ImplementationError> {
        (self.now, self.unread) = (0, Vec::new());
        self.model.reset()
    }

    fn step(
        &mut self,
        StepRequest { call, wait_until, .. }: StepRequest<'_>,
    ) -> Result<Reply, ImplementationError> {
        let latency = (self.latency)();
        let wait_end = wait_until.map_or(0, |time| time.as_micros().div_ceil(1000) as u64);
        let lead = wait_end.saturating_sub(self.now);
        self.pass(lead + latency / 2)?;
        let call = if let Call::Wait { .. } = call { &Call::Wait { ms: 0 } } else { call };
        let mut reply = self.model.step(StepRequest::of(call))?;
        reply.outputs.splice(..0, std::mem::take(&mut self.unread));
        self.pass(latency - latency / 2).map(|()| reply)
    }

    fn properties(&self) -> Properties {
        Properties { waits_in_real_time: true, ..Properties::default() }
    }

    fn elapsed(&self, clock: Clock) -> Option<Duration> {
        (clock == Clock::Test).then(|| Duration::from_millis(self.now))
    }
}

fn load(text: &str) -> Model {
    sneakpath_formats::load(vec![Source::new("model", text)]).unwrap()
}

/// The number of failures. With no `steps`, it runs the default suite and random walks.
fn failures(
    model: &str,
    server: &str,
    steps: Option<&str>,
    latency: impl FnMut() -> u64,
) -> Result<usize, RunError> {
    let (model, other) = (load(model), load(server));
    let space = StateSpace::explore(&model, Purpose::Tests, Budget::default(), &Silent);
    let tests = match steps {
        Some(steps) => {
            vec![Test::new(steps.split(' ').map(|it| model.parse_step(it).unwrap()).collect())]
        }
        None => {
            generate(
                &space,
                &[Criterion::Default, Criterion::Random],
                &Settings::default(),
                &[],
                &Silent,
            )
            .unwrap()
            .tests
        }
    };
    let stand_in = StandIn::new(Machine::new(&other), &model).unwrap();
    let mut server = Server { model: stand_in, latency, now: 0, unread: Vec::new() };
    run_tests(&space, &tests, &mut server, Default::default(), &Silent).map(|it| it.failures.len())
}

/// A few milliseconds, and now and then a stall of up to a second.
fn busy_machine(seed: u64) -> impl FnMut() -> u64 {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    move || {
        let most = if random.random_ratio(1, 200) { 1000 } else { 8 };
        random.random_range(0..most)
    }
}

#[test]
fn a_correct_server_passes_on_a_busy_machine() {
    for model in [LEASE, BEACON, TWO_KEYS, TWINS] {
        for seed in 0..20 {
            assert_eq!(failures(model, model, None, busy_machine(seed)), Ok(0), "{seed}\n{model}");
        }
    }
}

#[test]
fn a_timer_at_half_or_twice_its_delay_or_without_end_fails() {
    for (model, delay) in [(LEASE, 500), (BEACON, 500), (BEACON, 200), (TWO_KEYS, 300)] {
        for wrong in [delay / 2, delay * 2, 1_000_000] {
            let server = model.replace(&format!("{delay}ms"), &format!("{wrong}ms"));
            assert!(failures(model, &server, None, busy_machine(1)).unwrap() > 0, "{server}");
        }
    }
}

#[test]
fn a_timer_that_is_not_started_again_fails() {
    let server = LEASE.replace("Held -> Held : take", "Held : take");
    let steps = Some("take wait(499ms) take wait(1ms) held");
    assert_eq!(failures(LEASE, LEASE, steps, || 4), Ok(0));
    assert_eq!(failures(LEASE, &server, steps, || 4), Ok(1));
}

#[test]
fn steps_that_do_not_fit_before_a_timers_end_are_judged_after_a_shorter_route() {
    let steps = format!("take {}release held", "held ".repeat(300));
    assert_eq!(failures(LEASE, LEASE, Some(&steps), || 10), Ok(0));
    let server = LEASE.replace("Held -> Free : release", "Held : release");
    assert_eq!(failures(LEASE, &server, Some(&steps), || 10), Ok(1));
}

#[test]
fn a_step_that_can_never_come_in_time_gets_no_verdict() {
    let error = failures(LEASE, LEASE, Some("take held"), || 600).unwrap_err();
    assert!(error.to_string().contains("could not be judged"), "{error}");
}

#[test]
fn timers_that_end_together_may_emit_in_either_order() {
    let steps = Some("set_b set_a wait(400ms)");
    assert_eq!(failures(TWINS, TWINS, steps, || 2), Ok(0));
    assert_eq!(failures(TWINS, &TWINS.replace("emit b_gone", "emit a_gone"), steps, || 2), Ok(1));
}

#[test]
fn a_short_timer_that_starts_just_before_a_long_ones_end_still_ends_after_it() {
    let model = TWO_KEYS.replace("300ms", "100ms");
    let steps = Some("set_a wait(499ms) set_b wait(1ms) both wait(99ms) both");
    assert_eq!(failures(&model, &model, steps, || 1), Ok(0));
}

#[test]
fn timers_in_a_map_of_handles_keep_real_time() {
    let sessions = "handle Token(2)
var live: map(Token, timer, 2) = {}
input login: Token, logout(token: Token), is_valid(token: Token): bool
On : login / { let token = new Token; live[token] = 800ms; return token }
On : logout / live -= {token}
On : is_valid / return token in live && live[token] > 0";
    for seed in 0..4 {
        assert_eq!(failures(sessions, sessions, None, busy_machine(seed)), Ok(0), "{seed}");
    }
    for wrong in ["400ms", "1600ms"] {
        let found = failures(sessions, &sessions.replace("800ms", wrong), None, || 2);
        assert!(found.is_ok_and(|count| count > 0), "{wrong}");
    }
}
