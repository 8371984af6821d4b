//! How much of the model a run tested, so that a pass is not taken for more than it is.

use serde::Serialize;
use sneakpath_engine::{Simulation, Tally, Test};

use crate::commands::goals::GoalCounts;
use crate::commands::parts::Place;

/// What a generated suite covers.
#[derive(Serialize)]
pub struct Reach {
    goals: GoalCounts,
    pub uncovered: Vec<UncoveredTransition>,
    /// How many the model has.
    #[serde(skip)]
    pub transitions: usize,
    /// Whether any step of any test takes a transition.
    #[serde(skip)]
    pub(super) moves: bool,
}

#[derive(Serialize)]
pub struct UncoveredTransition {
    pub transition: String,
    #[serde(flatten)]
    pub place: Place,
}

impl Reach {
    pub(super) fn of(start: &Simulation<'_>, tests: &[Test], goals: Tally) -> Self {
        let model = start.model();
        let mut covered = vec![false; model.transitions.len()];
        for test in tests {
            let mut simulation = start.clone();
            for step in &test.steps {
                simulation.step(step).expect("the model took these steps when they were run");
                simulation.fired().for_each(|transition| covered[transition.index()] = true);
            }
        }
        let moves = covered.contains(&true);
        start.fired().for_each(|transition| covered[transition.index()] = true);
        let uncovered = model.transition_ids().filter(|id| !covered[id.index()]);
        let uncovered = uncovered.map(|id| UncoveredTransition {
            transition: model.show_transition(id),
            place: Place::in_model(model, model[id].span),
        });
        let transitions = covered.len();
        Self { goals: goals.into(), uncovered: uncovered.collect(), transitions, moves }
    }
}
