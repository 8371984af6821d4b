//! The states and transitions that some tests reach.

use sneakpath_engine::Test;
use sneakpath_model::{Effects, Machine, Mark, Model};

#[derive(PartialEq)]
pub struct Visits {
    /// By id. A history, which is never active, has nothing.
    pub states: Vec<Option<bool>>,
    pub transitions: Vec<bool>,
}

impl Visits {
    /// A test counts as far as the model can follow it.
    pub fn of(model: &Model, tests: &[Test]) -> Self {
        Self::on(&Machine::new(model), tests)
    }

    /// For many calls, which then compile the model once.
    pub fn on(machine: &Machine<'_>, tests: &[Test]) -> Self {
        let model = machine.model();
        let states = model.states.iter().map(|state| (!state.is_history()).then_some(false));
        let transitions = vec![false; model.transitions.len()];
        let mut visits = Self { states: states.collect(), transitions };
        let mut effects = Effects::default();
        for test in tests {
            let Ok(mut config) = machine.start(&mut effects) else { break };
            visits.note(model, &config, &effects);
            for step in &test.steps {
                if machine.step(&mut config, step, &mut effects).is_err() {
                    break;
                }
                visits.note(model, &config, &effects);
            }
        }
        visits
    }

    fn note(&mut self, model: &Model, config: &[i64], effects: &Effects) {
        for mark in &effects.marks {
            match mark {
                Mark::Fired(transition) => self.transitions[transition.index()] = true,
                Mark::Entered(state) => self.states[state.index()] = Some(true),
                _ => {}
            }
        }
        for state in model.active_states(config) {
            self.states[state.index()] = Some(true);
        }
    }

    /// How many states, and how many transitions, are covered or else are not.
    pub fn count(&self, covered: bool) -> [usize; 2] {
        [
            self.states.iter().filter(|&&state| state == Some(covered)).count(),
            self.transitions.iter().filter(|&&transition| transition == covered).count(),
        ]
    }
}
