//! A Mealy machine with its answers spelt out, between the learner and the files of models.

use std::hash::Hash;

use indexmap::IndexMap;
use sneakpath_engine::Simulation;
use sneakpath_model::{Call, Machine, Model, Stimulus, Value};

use super::alphabet::Symbol;
use super::answer::Answer;
use crate::project::pauses;

/// A model with variables may have no end of configurations.
const MAX_STATES: usize = 20_000;

/// Its states are in the order of their distance from the first, so equal machines have equal tables.
pub struct Table {
    /// For each state and input, the answer and the next state. One that is no reply leads nowhere,
    /// and has the state itself.
    pub rows: Vec<Vec<(Answer, usize)>>,
}

impl Table {
    /// All that `step` reaches. States with the same `key` are one. `None` if there are too many.
    pub fn explore<S: Clone, K: Hash + Eq>(
        (start, inputs): (S, usize),
        key: impl Fn(&S) -> K,
        step: impl Fn(&mut S, usize) -> Answer,
    ) -> Option<Self> {
        let (mut states, mut rows) = (IndexMap::from([(key(&start), start)]), Vec::new());
        while rows.len() < states.len() {
            let cell = |input| {
                let mut state = states[rows.len()].clone();
                let answer = step(&mut state, input);
                let target = answer.is_reply().then(|| states.insert_full(key(&state), state).0);
                (answer, target.unwrap_or(rows.len()))
            };
            let row = (0..inputs).map(cell).collect();
            rows.push(row);
            if states.len() > MAX_STATES {
                return None;
            }
        }
        Some(Self { rows })
    }

    /// What a model does with these inputs.
    pub fn of_model(model: &Model, symbols: &[Symbol]) -> Option<Self> {
        let stimuli = Vec::from_iter(symbols.iter().map(|symbol| stimulus(model, symbol)));
        let machine = Machine::new(model);
        let step = |simulation: &mut Simulation<'_>, input: usize| match &stimuli[input] {
            Some(it) if simulation.step(it).is_ok() => {
                Answer::of(simulation.reply(), &str::to_owned)
            }
            _ => Answer::Impossible,
        };
        let start = Simulation::start(&machine).ok()?;
        Self::explore((start, symbols.len()), |it| it.config().to_vec(), step)
    }

    /// For each state, the first of the shortest lists of inputs that lead to it.
    pub fn routes(&self) -> Vec<Vec<usize>> {
        let mut routes = vec![Vec::new()];
        for (state, row) in self.rows.iter().enumerate() {
            for (input, (_, target)) in row.iter().enumerate() {
                if *target == routes.len() {
                    routes.push([&routes[state][..], &[input]].concat());
                }
            }
        }
        routes
    }

    /// The answers that an input gets in any state.
    pub fn answers_to(&self, input: usize) -> impl Iterator<Item = &Answer> {
        self.rows.iter().map(move |row| &row[input].0)
    }
}

/// The model's step for a symbol, if it has one.
fn stimulus(model: &Model, Symbol { name, args }: &Symbol) -> Option<Stimulus> {
    match model.input_named(name) {
        Ok(input) => {
            model.stimulus_with(input, &Vec::<Value>::from_iter(args.values().cloned())).ok()
        }
        Err(_) => pauses::parse(name).and_then(|wait: Call| model.stimulus(&wait).ok()),
    }
}
