//! Makes the tests of a model into sequences that can be run on its class.

use indexmap::IndexSet;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use sneakpath_engine::{
    Budget, Criterion, Failure, Purpose, Settings, Silent, Simulation, StateSpace, Symptom, Walks,
    generate,
};
use sneakpath_model::{Call, Machine, Model, Source, Stimulus, Value};

use super::observe::{Move, Sequence, Subject};
use super::value::Val;
use super::{ClassError, Result};

/// The configurations that one round looks at.
const BRIEF: usize = 1_500;
/// A range is declared only if all that the model can do fits into so many.
const THOROUGH: usize = 20_000;
const WALKS: usize = 400;
const TRIES_OF_A_WALK: usize = 200;
const VALUES_OF_A_SLOT: usize = 5;
const CRITERIA: [Criterion; 5] = [
    Criterion::Transitions,
    Criterion::Boundaries,
    Criterion::Collections,
    Criterion::SneakPaths,
    Criterion::Random,
];

pub fn load(text: &str) -> Result<Model> {
    let refusal = |why: sneakpath_model::Rejection| ClassError::Unwritable(why.render(false));
    sneakpath_formats::load(vec![Source::new("learned.sneak", text)]).map_err(refusal)
}

/// The ways to its own errors, if it has any, and else its tests. Tells which.
pub fn challenges(model: &Model, subject: &Subject, seed: u64) -> (Vec<Sequence>, bool) {
    let space = StateSpace::explore(
        model,
        Criterion::purpose(&CRITERIA, model),
        Budget::new(BRIEF),
        &Silent,
    );
    if let faults @ [_, ..] = space.faults() {
        return (faults.iter().map(|it| sequence(model, subject, &it.trace)).collect(), true);
    }
    let settings = Settings { seed, walks: Walks { tests: 30, length: 30 }, ..Settings::default() };
    let tests =
        generate(&space, &CRITERIA, &settings, &[], &Silent).map(|it| it.tests).unwrap_or_default();
    let stimuli = IndexSet::<_>::from_iter(tests.iter().flat_map(|it| &it.steps));
    let walks = varied_walks(model, &Vec::from_iter(stimuli), seed);
    let all = tests.iter().map(|it| &it.steps).chain(&walks);
    (all.map(|it| sequence(model, subject, it)).collect(), false)
}

/// They take each transition with several values in each variable. That a step leaves a variable
/// alone is a guess until it has met more than one.
fn varied_walks(model: &Model, stimuli: &[&Stimulus], seed: u64) -> Vec<Vec<Stimulus>> {
    let (machine, random) = (Machine::new(model), &mut ChaCha8Rng::seed_from_u64(seed));
    let by_input = Vec::from_iter(IndexSet::<_>::from_iter(stimuli.iter().map(|it| it.input)));
    let by_input =
        by_input.iter().map(|&input| Vec::from_iter(stimuli.iter().filter(|it| it.input == input)));
    let (by_input, mut met, mut walks) =
        (Vec::from_iter(by_input), FxHashMap::<_, FxHashSet<i64>>::default(), Vec::new());
    for _ in 0..WALKS {
        let Ok(mut simulation) = Simulation::start(&machine) else { break };
        let (mut steps, mut telling) = (Vec::new(), 0);
        for _ in 0..TRIES_OF_A_WALK {
            let Some(&&stimulus) = by_input.choose(random).and_then(|it| it.choose(random)) else {
                break;
            };
            let before = simulation.config().to_vec();
            if simulation.step(stimulus).is_err() {
                continue;
            }
            let mut is_new = false;
            for key in
                simulation.fired().flat_map(|it| (0..before.len()).map(move |slot| (it, slot)))
            {
                let values = met.entry(key).or_default();
                is_new |= values.len() < VALUES_OF_A_SLOT && values.insert(before[key.1]);
            }
            steps.extend((is_new || simulation.config() != before).then(|| stimulus.clone()));
            telling = if is_new { steps.len() } else { telling };
        }
        steps.truncate(telling);
        walks.extend((telling > 0).then_some(steps));
    }
    walks
}

/// Whether no test can take it outside its ranges.
pub fn keeps_its_ranges(model: &Model) -> bool {
    let space = StateSpace::explore(model, Purpose::Check, Budget::new(THOROUGH), &Silent);
    space.is_exhaustive() && space.faults().is_empty()
}

pub fn sequence(model: &Model, subject: &Subject, steps: &[Stimulus]) -> Sequence {
    let moves = steps.iter().map_while(|step| match model.call(step) {
        Call::Wait { ms } => Some(Move::Wait(ms)),
        Call::Input { name, args } => {
            let values = args.values().map(Val::of_argument).collect::<Option<_>>()?;
            match subject.inputs.iter().position(|it| it.name == name)? {
                0 if subject.is_made_by_an_input() => Some(Move::Make(values)),
                input => Some(Move::Send(input, values)),
            }
        }
    });
    let start = (!subject.is_made_by_an_input()).then(|| Move::Make(Vec::new()));
    // Time that passes before there is an object means nothing to it.
    start.into_iter().chain(moves).skip_while(|it| matches!(it, Move::Wait(_))).collect()
}

/// The tables to give up where the driver sees something else than the caller. That is an observer
/// if it is a collection, or is wrong after several inputs. Else it is the last input.
pub fn culprits(
    model: &Model,
    subject: &Subject,
    failures: &[Failure],
    sequences: &[Sequence],
) -> Vec<usize> {
    let observed = failures.iter().zip(sequences).filter_map(|(failure, sequence)| {
        let Symptom::Observer(observer, value) = &failure.symptom else { return None };
        let own = subject.observers.iter().position(|it| it.name == model[*observer].name)?;
        Some((
            subject.inputs.len() + own,
            last_input(sequence),
            matches!(value, Value::List(_) | Value::Object(_)),
        ))
    });
    let observed = Vec::from_iter(observed);
    let at_fault = observed
        .iter()
        .filter(|own| own.2 || observed.iter().any(|it| it.0 == own.0 && it.1 != own.1));
    match Vec::from_iter(at_fault.map(|it| it.0)) {
        none if none.is_empty() => sequences.iter().filter_map(|it| last_input(it)).collect(),
        observers => observers,
    }
}

pub fn last_input(sequence: &[Move]) -> Option<usize> {
    sequence
        .iter()
        .rev()
        .find_map(|it| if let Move::Send(input, _) = it { Some(*input) } else { None })
}
