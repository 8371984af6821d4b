//! The textbook definitions, with every argument tried and no shortcut taken.

use std::collections::{HashSet, VecDeque};

use sneakpath_model::{Args, Effects, InputId, Machine, Mark, Model, Stimulus};

pub fn all_stimuli(model: &Model) -> Vec<Stimulus> {
    let of_input = |input: InputId| {
        let parameters = model[input].parameters.iter().map(|parameter| parameter.ty.bounds());
        let tuples = parameters.fold(vec![Args::new()], |tuples, (min, max)| {
            let extend = |args: Args| {
                (min..=max).map(move |value| args.iter().copied().chain([value]).collect())
            };
            tuples.into_iter().flat_map(extend).collect()
        });
        tuples.into_iter().map(move |args| Stimulus { input, args })
    };
    let waits = model.wait.into_iter().flat_map(|input| {
        (1..=4).map(move |ms| Stimulus { input, args: [ms].into_iter().collect() })
    });
    model.input_ids().flat_map(of_input).chain(waits).collect()
}

pub fn start(machine: &Machine<'_>) -> Vec<i64> {
    machine.start(&mut Effects::default()).unwrap()
}

fn start_marks(model: &Model) -> Vec<Mark> {
    let mut effects = Effects::detailed();
    Machine::new(model).start(&mut effects).unwrap();
    effects.marks
}

pub fn step(
    machine: &Machine<'_>,
    config: &[i64],
    stimulus: &Stimulus,
) -> Option<(Vec<i64>, Effects)> {
    let (mut next, mut effects) = (config.to_vec(), Effects::detailed());
    machine.step(&mut next, stimulus, &mut effects).ok().map(|()| (next, effects))
}

/// Every reachable configuration, and every mark that any step leaves.
pub fn reachable(model: &Model) -> (HashSet<Vec<i64>>, HashSet<Mark>) {
    let (machine, stimuli) = (Machine::new(model), all_stimuli(model));
    let mut pending = vec![start(&machine)];
    let (mut configs, mut marks) =
        (HashSet::from_iter(pending.clone()), HashSet::from_iter(start_marks(model)));
    while let Some(config) = pending.pop() {
        for (next, effects) in
            stimuli.iter().filter_map(|stimulus| step(&machine, &config, stimulus))
        {
            marks.extend(effects.marks);
            if configs.insert(next.clone()) {
                pending.push(next);
            }
        }
    }
    (configs, marks)
}

#[derive(Debug, PartialEq)]
pub enum Product {
    KilledIn(usize),
    Equivalent,
    /// The mutant's values keep growing.
    Endless,
}

pub fn product(model: &Model, mutant: &Machine<'_>) -> Product {
    let (machine, stimuli) = (Machine::new(model), all_stimuli(model));
    let first = (start(&machine), start(mutant));
    let (mut seen, mut queue) = (HashSet::from([first.clone()]), VecDeque::from([(first, 1)]));
    while let Some(((own, other), length)) = queue.pop_front() {
        for stimulus in &stimuli {
            let Some((own, expected)) = step(&machine, &own, stimulus) else { continue };
            match step(mutant, &other, stimulus) {
                Some((_, effects)) if effects.overflowed || seen.len() > 400 => {
                    return Product::Endless;
                }
                Some((other, effects))
                    if model.observations_agree(&expected.observation, &effects.observation) =>
                {
                    if seen.insert((own.clone(), other.clone())) {
                        queue.push_back(((own, other), length + 1));
                    }
                }
                _ => return Product::KilledIn(length),
            }
        }
    }
    Product::Equivalent
}

/// The first step at which a test tells the mutant from the model.
pub fn killing_step(model: &Model, mutant: &Machine<'_>, test: &[Stimulus]) -> Option<usize> {
    let machine = Machine::new(model);
    let (mut own, mut other) = (start(&machine), start(mutant));
    for (index, stimulus) in test.iter().enumerate() {
        let (next, expected) = step(&machine, &own, stimulus).expect("every test is feasible");
        match step(mutant, &other, stimulus) {
            Some((_, effects)) if effects.overflowed => return None,
            Some((config, effects))
                if model.observations_agree(&expected.observation, &effects.observation) =>
            {
                (own, other) = (next, config)
            }
            _ => return Some(index),
        }
    }
    None
}

/// The marks of every step of a test.
pub fn marks_of(model: &Model, test: &[Stimulus]) -> Vec<Mark> {
    let machine = Machine::new(model);
    let mut config = start(&machine);
    let marks = test.iter().flat_map(|stimulus| {
        let (next, effects) = step(&machine, &config, stimulus).expect("every test is feasible");
        config = next;
        effects.marks
    });
    marks.chain(start_marks(model)).collect()
}

/// The configuration and the outputs after each step, in words.
pub fn transcript(model: &Model, test: &[Stimulus]) -> Vec<(String, Vec<String>)> {
    let machine = Machine::new(model);
    let mut config = start(&machine);
    let lines = test.iter().map(|stimulus| {
        let (next, effects) = step(&machine, &config, stimulus).expect("every test is feasible");
        config = next;
        (model.show_configuration(&config), model.outputs_in(&effects.observation))
    });
    lines.collect()
}
