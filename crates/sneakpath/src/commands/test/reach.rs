//! How much of the model a run tested, so that a pass is not taken for more than it is.

use serde_json::json;
use sneakpath_app::goals;
use sneakpath_app::messages::Listing;
use sneakpath_app::terminal::{DOUBTFUL, Out};
use sneakpath_engine::{Simulation, Tally, Test};
use sneakpath_model::{Model, TransitionId, counted, grouped};

/// What a generated suite covers.
pub struct Reach {
    goals: Tally,
    pub uncovered: Vec<TransitionId>,
    /// Whether any step of any test takes a transition.
    pub moves: bool,
}

impl Reach {
    pub fn of(start: &Simulation<'_>, tests: &[Test], goals: Tally) -> Self {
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
        let uncovered = model.transition_ids().filter(|id| !covered[id.index()]).collect();
        Self { goals, uncovered, moves }
    }

    pub fn show(&self, out: &mut Out, model: &Model, listing: Listing) {
        if self.uncovered.is_empty() {
            return;
        }
        let (some, all) =
            (grouped(self.uncovered.len()), counted(model.transitions.len(), "transition"));
        out.labelled(DOUBTFUL, "not tested", format!(": no test covers {some} of {all}"));
        listing.show(out, &self.uncovered, |out, &id| {
            out.line(format!("  {}  {}", model.place(model[id].span), model.show_transition(id)));
        });
        out.line("");
    }

    pub fn add_to(&self, object: &mut serde_json::Value, model: &Model) {
        let uncovered = self.uncovered.iter().map(|&id| {
            let (file, line) = model.locate(model[id].span);
            json!({"transition": model.show_transition(id), "file": file, "line": line})
        });
        object["goals"] = goals::tally_as_json(self.goals);
        object["uncovered"] = uncovered.collect();
    }
}
