//! The strongest complete suite that is quick to make, and fits in so many steps.

use sneakpath_model::{Model, Stimulus, Type};

use super::classic::{self, Suffixes};
use super::mealy::Input;
use super::problem::Problem;
use super::{Guarantee, guarantee, unfold};
use crate::explore::space::{StateSpace, Walker};
use crate::suite::{Test, count_steps};

/// A machine with one input would otherwise go on to thousands, which the walks cover as well.
const MAX_EXTRA_STATES: usize = 8;
/// Telling all pairs of states apart takes time that grows with the square of their number.
const MAX_STATES: usize = 1_000;

/// By the HSI method, with as many extra states as fit. Each test counts `reset_steps` more.
/// It has a guarantee only if it sends every value: one for a sample would be taken for more.
pub(crate) fn strongest_suite(
    space: &StateSpace<'_>,
    alphabet: &[Stimulus],
    steps: usize,
    reset_steps: usize,
    seed: u64,
) -> Option<(Vec<Test>, Option<Guarantee>)> {
    // Waits of fixed lengths reach moments that the exploration left out, and so far more states.
    let mealy = unfold::unfold(&mut Walker::new(space), alphabet, steps).ok()?;
    let mut problem = (mealy.len() <= MAX_STATES).then(|| Problem::new(mealy, 0))?;
    let is_whole = all_stimuli(space.model()) == Some(alphabet.len() as u64);
    let (suffixes, mut best) = (Suffixes::hsi(&problem, seed), None);
    for extra_states in 0..=MAX_EXTRA_STATES {
        problem.allow_extra_states(extra_states);
        if classic::estimate(&problem, &suffixes, steps) > steps as f64 {
            break;
        }
        let stimuli =
            |word: Vec<Input>| word.iter().map(|it| alphabet[it.index()].clone()).collect();
        let words = classic::suite(&problem, &suffixes).into_iter();
        let tests: Vec<_> = words.map(stimuli).map(Test::new).collect();
        if tests.is_empty() || count_steps(&tests) + tests.len() * reset_steps > steps {
            break;
        }
        let guarantee = guarantee(&problem.mealy, extra_states, alphabet);
        best = Some((tests, is_whole.then_some(guarantee)));
    }
    best
}

/// How many inputs with arguments there are, unless time, reals or collections make them too many.
fn all_stimuli(model: &Model) -> Option<u64> {
    let values = |ty: &Type| match ty {
        Type::Range { min, max } => max.abs_diff(*min).checked_add(1),
        _ => Some(ty.members().len() as u64).filter(|&members| members > 0),
    };
    let mut counts = model.inputs.iter().map(|input| {
        input.parameters.iter().try_fold(1_u64, |all, each| all.checked_mul(values(&each.ty)?))
    });
    counts.try_fold(0_u64, |sum, count| sum.checked_add(count?)).filter(|_| model.wait.is_none())
}
