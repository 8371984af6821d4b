//! How random walks draw their steps and where they stop, whether planned or online.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use sneakpath_model::{InputId, Model, Passage, Type, Value, VariableId};

use super::values::log_uniform;

/// No walk is longer than this fraction of the steps before it. So a slow implementation gets only
/// short ones, and the time is never overrun by much.
pub(crate) const GROWTH: usize = 8;
/// The most steps that a burst repeats.
pub(crate) const LONGEST_CYCLE: usize = 7;
/// A walk waits no more often than this, and no more milliseconds in all: ten years. Past that,
/// correct code meets the ends of its clocks, or the rounding of their floats.
pub(crate) const MAX_WAITS: usize = 300;
pub(crate) const MAX_TIME: i64 = 10 * 365 * 24 * 3_600_000;
/// The weight of an input that is left out, which is still sent where nothing else can be.
const SHUNNED: f64 = 1e-6;
/// Where all numbers are doubles, as in many a JSON reader, they are exact only up to here.
const MAX_EXACT: u64 = 1 << f64::MANTISSA_DIGITS;

/// How one stretch of a walk chooses its steps.
#[derive(Default)]
pub(crate) struct StepOdds {
    /// For each event, by its number.
    pub weights: Vec<f64>,
    /// The chances that arguments come from the guards, that a step which changes nothing is drawn
    /// again, and that a step starts a burst.
    pub at_boundaries: f64,
    pub redraw_idle: f64,
    pub bursts: f64,
    pub avoids_dead_ends: bool,
}

impl StepOdds {
    pub fn draw(
        model: &Model,
        rng: &mut ChaCha8Rng,
        is_even: bool,
        favourite: Option<InputId>,
    ) -> Self {
        let mut any = |chances: &[f64]| chances.choose(rng).copied().unwrap_or_default();
        let (shunned, skew) = (any(&[0.0, 0.0, 0.25, 0.5, 0.75]), any(&[0.0, 1.0, 3.0]) as i32);
        let (at_boundaries, redraw_idle) = (any(&[0.05, 0.2, 0.6]), any(&[0.0, 0.5, 0.9, 0.97]));
        let redraw_idle = if is_even { 0.0 } else { redraw_idle };
        let bursts = if is_even { 0.0 } else { any(&[0.0, 0.0, 0.02, 0.1]) };
        let weight = |_| match rng.random_range(0.1..1.0_f64).powi(skew) {
            _ if is_even => 1.0,
            _ if rng.random_bool(shunned) => SHUNNED,
            weight => weight,
        };
        let events = model.sendable().map(|input| input.index() + 1).max().unwrap_or(0);
        let mut weights: Vec<_> = (0..events).map(weight).collect();
        if let Some(favourite) = favourite.filter(|_| !is_even) {
            weights[favourite.index()] = model.sendable().map(|it| weights[it.index()]).sum();
        }
        Self { weights, at_boundaries, redraw_idle, bursts, avoids_dead_ends: false }
    }
}

/// Draws how long to wait.
#[derive(Default)]
pub(crate) struct Waits {
    /// The longest that a timer has been seen to run.
    longest_timer: i64,
}

impl Waits {
    /// Also with no timer running, since the implementation may have forgotten to stop one.
    pub fn draw(&mut self, next_timer: Option<i64>, rng: &mut ChaCha8Rng) -> Option<i64> {
        self.longest_timer = self.longest_timer.max(next_timer.unwrap_or(0));
        let usual = next_timer.unwrap_or(self.longest_timer);
        (usual > 0).then(|| match rng.random_range(0..8) {
            0 | 1 => usual,
            2 => usual.saturating_add(1),
            3 => log_uniform(rng, usual as usize) as i64,
            4 | 5 => rng.random_range(1..=usual),
            6 => rng.random_range(1..=usual.saturating_mul(3)),
            _ => self.longest_timer,
        })
    }
}

/// Whether a step makes or shows an integer that correct code may round.
pub(crate) fn outgrows_doubles(model: &Model, step: Passage<'_>, observation: &[i64]) -> bool {
    let is_large = |number: &i64| number.unsigned_abs() > MAX_EXACT;
    let is_large_in = |config: &[i64], variable| matches!(model.value_of(variable, config), Value::Int(number) if is_large(&number));
    let grows = |id: VariableId| {
        matches!(model[id].ty, Type::Int)
            && is_large_in(step.after, id)
            && !is_large_in(step.before, id)
    };
    let shown = || model.sightings(observation).flat_map(|sighting| sighting.values);
    // Reals and texts have large slots too, so the first look only spares the second.
    model.variable_ids().any(grows)
        || observation.iter().any(is_large)
            && shown().any(|it| *it.ty == Type::Int && it.items.is_some_and(|it| is_large(&it[0])))
}
