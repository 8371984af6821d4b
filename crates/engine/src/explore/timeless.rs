//! Proofs for a model whose variables hold timers, which no exploration of its waits can give.
//!
//! Here every timer may have any value at any time. That allows more than the model can do, so what
//! does not happen here never does. Only a few [values](sneakpath_model::Model::telling_times) need
//! to be tried.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::smallvec;
use sneakpath_model::{
    ENUMERATED_VALUES, Effects, Halt, Machine, Mark, Model, Side, Stimulus, derive_stimuli,
};

use super::witness::SearchResult;

const MAX_CONFIGURATIONS: usize = 20_000;
const MAX_STEPS: usize = 200_000;

pub(crate) struct Timeless {
    start: Vec<i64>,
    configs: Vec<Vec<i64>>,
    /// All that any step may leave.
    pub marks: FxHashSet<Mark>,
}

impl Timeless {
    /// Nothing if the model asks too much of its timers, or is too large.
    pub fn of(model: &Model) -> Option<Self> {
        let times = model.telling_times().filter(|_| !model.leaves_choices())?;
        let (machine, mut effects) = (Machine::new(model), Effects::detailed());
        let start = machine.start(&mut effects).ok()?;
        let mut marks = FxHashSet::from_iter(effects.marks.iter().copied());
        let run_out = |config: &[i64]| machine.with_time_left(config, &[]);
        let mut found = IndexSet::<_, FxBuildHasher>::from_iter([run_out(&start)]);
        let (mut configs, mut steps) = (Vec::new(), 0);
        for next in 0.. {
            let Some(untimed) = found.get_index(next) else { break };
            for config in timings(&machine, untimed, &times, MAX_CONFIGURATIONS - configs.len())? {
                for stimulus in stimuli(&[Side { machine: &machine, config: &config }])? {
                    let mut after = config.clone();
                    let is_taken = machine.step(&mut after, &stimulus, &mut effects).is_ok();
                    steps += 1;
                    if effects.overflowed || steps > MAX_STEPS {
                        return None;
                    }
                    if is_taken {
                        marks.extend(&effects.marks);
                        found.insert(run_out(&after));
                    }
                }
                configs.push(config);
            }
        }
        Some(Self { start, configs, marks })
    }

    /// A proof that no test is sure to show a mutant, if each of its steps is just the model's or
    /// meets an error.
    pub fn clears(&self, mutant: &Machine<'_>) -> Option<SearchResult> {
        let (model, mut proof) = (mutant.model(), SearchResult::Impossible);
        let (machine, mut expected, mut actual) =
            (Machine::new(model), Effects::default(), Effects::default());
        if !mutant.has_same_telling_times() || mutant.start(&mut actual).ok()? != self.start {
            return None;
        }
        for config in &self.configs {
            let sides = [&machine, mutant].map(|machine| Side { machine, config });
            for stimulus in stimuli(&sides)? {
                let (mut own, mut other) = (config.clone(), config.clone());
                if machine.step(&mut own, &stimulus, &mut expected).is_err() {
                    continue;
                }
                match mutant.step(&mut other, &stimulus, &mut actual) {
                    _ if expected.overflowed || actual.overflowed => return None,
                    Ok(()) if own == other && expected.observation == actual.observation => {}
                    Err(Halt::Fault(_)) => proof = SearchResult::Unspecified,
                    Ok(()) | Err(Halt::Impossible) => return None,
                }
            }
        }
        Some(proof)
    }
}

/// The configuration with each combination of times, unless those are more than `most`.
fn timings(
    machine: &Machine<'_>,
    untimed: &[i64],
    times: &[i64],
    most: usize,
) -> Option<Vec<Vec<i64>>> {
    let running = machine.with_time_left(untimed, &vec![Some(1); machine.time_left(untimed).len()]);
    let timers = machine.time_left(&running).into_iter().flatten().count() as u32;
    let count = times.len().checked_pow(timers).filter(|&count| count <= most)?;
    let timing = |number: usize| {
        let time = |timer| Some(times[number / times.len().pow(timer) % times.len()]);
        machine.with_time_left(untimed, &Vec::from_iter((0..timers).map(time)))
    };
    Some((0..count).map(timing).collect())
}

/// All that matter, unless they are too many. A wait only shows the observers, so none is as good as any.
fn stimuli(sides: &[Side<'_>]) -> Option<Vec<Stimulus>> {
    let (mut inputs, mut stimuli) = (Vec::new(), Vec::new());
    sides[0].machine.inputs_at(sides[0].config, &mut inputs);
    for input in inputs {
        if Some(input) == sides[0].machine.model().wait {
            stimuli.push(Stimulus { input, args: smallvec![0] });
        } else if !derive_stimuli(sides, input, ENUMERATED_VALUES, &mut stimuli) {
            return None;
        }
    }
    Some(stimuli)
}
