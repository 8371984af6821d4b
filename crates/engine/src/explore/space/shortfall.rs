//! Why an exploration is not exhaustive.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use sneakpath_model::{Expr, InputId, Mark, Type, Value, VariableId, counted};

use super::{Node, StateSpace};

const MAX_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct Shortfall {
    pub out_of_budget: bool,
    pub overflowed: bool,
    pub too_many_outcomes: bool,
    /// The inputs whose arguments were only sampled.
    pub sampled: BTreeSet<InputId>,
}

fn listed<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let mut names: Vec<_> = names.take(MAX_NAMED + 1).map(|name| format!("`{name}`")).collect();
    if let Some(excess) = names.get_mut(MAX_NAMED) {
        *excess = "others".to_owned();
    }
    (!names.is_empty()).then(|| names.join(", "))
}

impl Shortfall {
    pub fn is_none(&self) -> bool {
        !self.out_of_budget
            && !self.overflowed
            && !self.too_many_outcomes
            && self.sampled.is_empty()
    }

    pub fn explain(&self, space: &StateSpace<'_>) -> Option<String> {
        let (model, mut reasons) = (space.model(), Vec::new());
        if self.out_of_budget {
            let found = counted(space.len(), "configuration");
            reasons.push(format!("exploration stopped at {found} (`--budget` goes further)"));
        }
        if self.overflowed {
            reasons.push("a number outgrew 64 bits, or a loop its limit".to_owned());
        }
        if self.too_many_outcomes {
            reasons.push("a step has too many outcomes to list, so they were sampled".to_owned());
        }
        if self.out_of_budget || self.overflowed {
            let growing = growing_variables(space).into_iter().map(|(id, _)| &model[id].name);
            reasons.extend(
                listed(growing).map(|names| format!("unbounded and still growing: {names}")),
            );
        }
        let inputs = self
            .sampled
            .iter()
            .filter(|&&input| Some(input) != model.wait)
            .map(|&input| &model[input].name);
        reasons.extend(listed(inputs).map(|names| {
            format!("the arguments of {names} are too many to enumerate, so they were sampled")
        }));
        if model.wait.is_some_and(|wait| self.sampled.contains(&wait)) {
            reasons.push(String::from(match model.has_countdowns() {
                true => "variables hold timers, so the moments between their ends were sampled",
                false => {
                    "several timers run at once, so the moments between their ends were sampled"
                }
            }));
        }
        (!reasons.is_empty()).then(|| reasons.join("; "))
    }
}

impl StateSpace<'_> {
    /// Whether every transition has fired, and each integer that goes on growing is far past every
    /// number that the model compares anything with.
    pub(super) fn has_reached_all(&self) -> bool {
        let model = self.model();
        let comparisons = model.exprs().flat_map(Expr::walk).filter(|it| it.comparison().is_some());
        let numbers = comparisons.flat_map(Expr::walk).filter(|part| part.ty.is_integer());
        let greatest =
            numbers.filter_map(|it| model.constant_value(it)).map(i64::unsigned_abs).max();
        let seen: FxHashSet<_> = self.all_marks().flatten().collect();
        model.transition_ids().all(|transition| seen.contains(&Mark::Fired(transition)))
            && growing_variables(self).iter().all(|&(_, far)| far / 2 > greatest.unwrap_or(0))
    }
}

/// The integers with no range that were still reaching new extremes towards the end, with those.
fn growing_variables(space: &StateSpace<'_>) -> Vec<(VariableId, u64)> {
    let model = space.model();
    let stride = space.len().div_ceil(1024);
    let sample: Vec<_> =
        (0..space.len()).rev().step_by(stride).map(|at| space.config(Node::new(at))).collect();
    let (late, early) = sample.split_at(sample.len() / 2);
    let growing = model.variable_ids().filter(|&id| model[id].ty == Type::Int).filter_map(|id| {
        let farthest = |configs: &[Vec<i64>]| {
            let sizes = configs.iter().map(|config| match model.value_of(id, config) {
                Value::Int(value) => value.unsigned_abs(),
                _ => 0,
            });
            sizes.max()
        };
        farthest(late).filter(|&late| Some(late) > farthest(early)).map(|late| (id, late))
    });
    growing.collect()
}
