//! How much of the model a run tested, so that a pass is not taken for more than it is.

use serde::Serialize;
use sneakpath_engine::{OnlineGoal, Simulation, Standing, Tally, Test};
use sneakpath_model::Model;

use crate::commands::goals::GoalCounts;
use crate::commands::parts::Place;

/// What a generated suite covers.
#[derive(Serialize)]
pub struct Reach {
    goals: GoalCounts,
    pub uncovered: Vec<UncoveredTransition>,
    /// Only for a model that leaves choices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_to_implementation: Option<Vec<LeftGoal>>,
    /// The limit on handles, if it may be why transitions are not covered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handle_limit: Option<String>,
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

/// A goal that only the implementation can bring about, and that it was not seen to.
#[derive(Serialize)]
pub struct LeftGoal {
    pub goal: String,
    #[serde(flatten)]
    pub place: Place,
}

impl Reach {
    pub(super) fn within(self, handle_limit: Option<String>) -> Self {
        Self { handle_limit: handle_limit.filter(|_| !self.uncovered.is_empty()), ..self }
    }

    pub(super) fn online(model: &Model, goals: &[OnlineGoal], moves: bool) -> Self {
        let with = |standing| goals.iter().filter(move |goal| goal.standing == standing);
        let place = |goal: &OnlineGoal| Place::in_model(model, goal.span);
        let left = with(Standing::LeftToImplementation)
            .map(|it| LeftGoal { goal: it.description.clone(), place: place(it) });
        let uncovered = with(Standing::Infeasible).chain(with(Standing::Unknown));
        let uncovered = uncovered
            .filter(|goal| goal.is_transition)
            .map(|it| UncoveredTransition { transition: it.description.clone(), place: place(it) });
        let [covered, infeasible, unknown] =
            [Standing::Covered, Standing::Infeasible, Standing::Unknown].map(|it| with(it).count());
        Self {
            goals: GoalCounts { total: goals.len(), covered, infeasible, unknown },
            uncovered: uncovered.collect(),
            left_to_implementation: Some(left.collect()),
            handle_limit: None,
            transitions: model.transitions.len(),
            moves,
        }
    }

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
        Self {
            goals: goals.into(),
            uncovered: uncovered.collect(),
            left_to_implementation: None,
            handle_limit: None,
            transitions,
            moves,
        }
    }
}
