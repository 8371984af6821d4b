//! Why an exploration is not exhaustive.

use sneakpath_model::{InputId, counted};

use super::{Node, StateSpace};

#[derive(Default)]
pub(super) struct Shortfall {
    pub out_of_budget: bool,
    pub overflowed: bool,
    /// The first input whose arguments were only sampled.
    pub sampled: Option<InputId>,
}

impl Shortfall {
    pub fn is_none(&self) -> bool {
        !self.out_of_budget && !self.overflowed && self.sampled.is_none()
    }

    pub fn explain(&self, space: &StateSpace<'_>) -> Option<String> {
        let mut reasons = Vec::new();
        if self.out_of_budget {
            let found = counted(space.len(), "configuration");
            reasons.push(format!("exploration stopped at {found} (`--budget` goes further)"));
        }
        if self.overflowed {
            reasons.push("a number outgrew 64 bits".to_owned());
        }
        if self.out_of_budget || self.overflowed {
            reasons.extend(growing_variable(space));
        }
        if let Some(input) = self.sampled {
            let name = &space.model()[input].name;
            reasons.push(format!(
                "the arguments of `{name}` are too many to enumerate, so they were sampled"
            ));
        }
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }
}

/// Names an unbounded variable that was still reaching new extremes towards the end.
fn growing_variable(space: &StateSpace<'_>) -> Option<String> {
    let model = space.model();
    let stride = space.len().div_ceil(1024);
    let sample: Vec<_> =
        (0..space.len()).rev().step_by(stride).map(|at| space.config(Node::new(at))).collect();
    let (late, early) = sample.split_at(sample.len() / 2);
    model.variable_ids().filter(|&id| !model[id].ty.is_finite()).find_map(|id| {
        let farthest = |configs: &[Vec<i64>]| {
            let values = configs
                .iter()
                .filter_map(|config| model[id].ty.encode(&model.value_of(id, config)));
            values.max_by_key(|value| value.unsigned_abs())
        };
        let (before, after) = (farthest(early)?, farthest(late)?);
        (after.unsigned_abs() > before.unsigned_abs()).then(|| {
            format!("`{}` is unbounded and keeps growing, to {after} so far", model[id].name)
        })
    })
}
