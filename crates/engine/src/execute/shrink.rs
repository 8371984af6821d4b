//! Makes a failure short and plain, by small passes repeated until none helps.
//!
//! The manner is that of Hypothesis, but the model supplies the expectations of each candidate, and
//! knows shortcuts that blind search misses.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashMap;
use sneakpath_model::{Mark, Model, Stimulus};

use super::lab::{Kind, Lab, Likeness, Outcome, Witness};
use super::simulation::Simulation;
use crate::StateSpace;

/// The candidates for one failure, whether or not they are run.
const MAX_CANDIDATES: usize = 1_500;
const MAX_HANGS: usize = 2;
/// Up to this length every chunk is tried. Above it, only halves, quarters and so on.
const SHORT: usize = 12;
/// How many of the fitting arguments are tried in the failing step.
const LAST_STEP_VARIANTS: usize = 3;

/// The simplest witness found that is like the given one, and the unlike ones met on the way.
pub(super) fn shrink(
    lab: &mut Lab<'_>,
    space: &StateSpace<'_>,
    witness: Witness,
) -> (Witness, Vec<Witness>) {
    let start = lab.start.clone().detailed();
    let Some(stages) = start.along(&witness.steps) else { return (witness, Vec::new()) };
    let mut shrinker = Shrinker {
        // Half of what is left stays for the other failures.
        reserve: lab.allowance / 2,
        hang_limit: lab.hangs + MAX_HANGS,
        candidates_left: MAX_CANDIDATES,
        likeness: witness.likeness(),
        best: witness,
        stages,
        strays: Vec::new(),
        lab,
        space,
    };
    let passes = [
        Shrinker::take_shortest_route,
        Shrinker::drop_loops,
        Shrinker::drop_chunks,
        Shrinker::merge_steps,
        Shrinker::simplify_arguments,
    ];
    // A pass stops at its first success, and then the strongest one has another turn.
    while !shrinker.is_spent() && passes.iter().any(|pass| pass(&mut shrinker)) {}
    (shrinker.best, shrinker.strays)
}

/// Shorter is simpler, and then arguments nearer to the plainest.
pub(super) fn complexity(model: &Model, steps: &[Stimulus]) -> (usize, Vec<u64>) {
    let distances = steps.iter().flat_map(|step| {
        let parameters = model[step.input].parameters.iter();
        parameters.zip(&step.args).map(|(parameter, arg)| arg.abs_diff(parameter.ty.plainest()))
    });
    (steps.len(), distances.collect())
}

struct Shrinker<'l, 'a> {
    lab: &'l mut Lab<'a>,
    space: &'l StateSpace<'l>,
    likeness: Likeness,
    best: Witness,
    /// The model before each step of `best`, and after the last.
    stages: Vec<Simulation<'a>>,
    strays: Vec<Witness>,
    candidates_left: usize,
    reserve: usize,
    hang_limit: usize,
}

impl Shrinker<'_, '_> {
    fn len(&self) -> usize {
        self.best.steps.len()
    }

    fn is_spent(&self) -> bool {
        self.candidates_left == 0
            || self.lab.allowance <= self.reserve
            || self.lab.hangs >= self.hang_limit
    }

    /// Adopts the candidate if it is simpler and fails alike.
    fn attempt(&mut self, candidate: &[Stimulus]) -> bool {
        if self.is_spent() {
            return false;
        }
        self.candidates_left -= 1;
        let model = self.stages[0].model();
        if complexity(model, candidate) >= complexity(model, &self.best.steps) {
            return false;
        }
        let Outcome::Failed(witness) = self.lab.probe(candidate) else { return false };
        if witness.likeness() != self.likeness {
            self.strays.push(witness);
            return false;
        }
        let Some(stages) = self.stages[0].along(&witness.steps) else { return false };
        (self.best, self.stages) = (witness, stages);
        true
    }

    /// Puts other steps in place of a range. The later steps are tried as they are, and then with
    /// their arguments moved to where the boundaries now lie.
    fn replace(&mut self, range: Range<usize>, middle: &[Stimulus]) -> bool {
        if self.is_spent() {
            return false;
        }
        let mut candidate = [&self.best.steps[..range.start], middle].concat();
        if self.attempt(&[&candidate, &self.best.steps[range.end..]].concat()) {
            return true;
        }
        let mut here = self.stages[range.start].clone();
        if range.end == self.len() || !middle.iter().all(|step| here.step(step).is_ok()) {
            return false;
        }
        for index in range.end..self.len() - 1 {
            let Some(step) = self.refitted(&here, index).into_iter().next() else { return false };
            if here.step(&step).is_err() {
                return false;
            }
            candidate.push(step);
        }
        let endings = self.refitted(&here, self.len() - 1).into_iter().take(LAST_STEP_VARIANTS);
        endings.into_iter().any(|last| self.attempt(&[&candidate[..], &[last]].concat()))
    }

    /// The ways to take the same transition from `here` as step `index` did. Those that meet more of
    /// the boundaries that it met come first.
    fn refitted(&self, here: &Simulation<'_>, index: usize) -> Vec<Stimulus> {
        let (original, stage) = (&self.best.steps[index], &self.stages[index + 1]);
        let is_shared_boundary = |mark: &&Mark| {
            matches!(mark, Mark::Clause(clause) if clause.gap.value().abs() <= 1.0)
                && stage.effects().marks.contains(mark)
        };
        let others = here.variants(original.input).into_iter().filter(|step| step != original);
        let mut fits: Vec<_> = (std::iter::once(original.clone()).chain(others))
            .filter_map(|step| {
                let next = here.after(&step).filter(|next| next.site() == stage.site())?;
                Some((next.effects().marks.iter().filter(is_shared_boundary).count(), step))
            })
            .collect();
        fits.sort_by_key(|(shared, _)| Reverse(*shared));
        fits.into_iter().map(|(_, step)| step).collect()
    }

    /// Keeps only the last few steps, behind a shortest route to where they start.
    fn take_shortest_route(&mut self) -> bool {
        let len = self.len();
        let longer = |&kept: &usize| Some(if kept < SHORT { kept + 1 } else { kept * 3 / 2 });
        std::iter::successors(Some(1), longer).take_while(|&kept| kept < len).any(|kept| {
            let route = self.space.route_to(self.stages[len - kept].config());
            route.is_some_and(|route| {
                self.attempt(&[&route, &self.best.steps[len - kept..]].concat())
            })
        })
    }

    /// Drops steps that bring the model back to where it was, the longest loop first.
    fn drop_loops(&mut self) -> bool {
        let visits = self.stages[..self.len()].iter().map(Simulation::config);
        let last_visit: FxHashMap<_, _> = visits.clone().zip(0..).collect();
        let loops = visits.enumerate().map(|(index, config)| index..last_visit[config]);
        let mut loops: Vec<_> = loops.filter(|range| !range.is_empty()).collect();
        loops.sort_by_key(|range| Reverse(range.len()));
        loops.into_iter().take(SHORT).any(|range| self.replace(range, &[]))
    }

    fn drop_chunks(&mut self) -> bool {
        let droppable = self.len() - 1;
        let is_short = droppable <= SHORT;
        let smaller =
            |&size: &usize| Some(if is_short { size.saturating_sub(1) } else { size / 2 });
        std::iter::successors(Some(droppable), smaller).take_while(|&size| size > 0).any(|size| {
            let stride = if is_short || size <= 3 { 1 } else { size };
            (0..=droppable - size).step_by(stride).any(|from| self.replace(from..from + size, &[]))
        })
    }

    fn merge_steps(&mut self) -> bool {
        (0..self.len() - 1).any(|from| {
            !self.is_spent() && (self.add_to_next_use(from) || self.take_shortcut(from))
        })
    }

    /// `deposit(3), deposit(4)` becomes `deposit(7)`, and what lay between them goes.
    fn add_to_next_use(&mut self, from: usize) -> bool {
        let (model, steps) = (self.stages[0].model(), &self.best.steps);
        let first = &steps[from];
        let mut later = (from + 1..steps.len()).take(SHORT);
        let Some(to) = later.find(|&to| steps[to].input == first.input) else { return false };
        let mut merged = steps[to].clone();
        let parameters = model[first.input].parameters.iter();
        for ((parameter, sum), part) in parameters.zip(&mut merged.args).zip(&first.args) {
            let (min, max) = parameter.ty.bounds();
            *sum = sum.saturating_add(*part).clamp(min, max);
        }
        merged != steps[to] && self.replace(from..to + 1, &[merged])
    }

    /// Replaces a few steps with a single one that leads to the same configuration.
    fn take_shortcut(&mut self, from: usize) -> bool {
        let here = self.stages[from].clone();
        here.next_stimuli().into_iter().any(|step| {
            let Some(next) = here.after(&step) else { return false };
            let later = (from + 2..self.len()).take(SHORT);
            let to = later.rev().find(|&to| self.stages[to].config() == next.config());
            to.is_some_and(|to| self.replace(from..to, &[step]))
        })
    }

    fn simplify_arguments(&mut self) -> bool {
        // Shorter steps are worth a deadline, but plainer arguments are not.
        if self.best.kind() == Kind::Hang {
            return false;
        }
        let (len, mut helped) = (self.len(), false);
        for index in 0..len {
            for position in 0..self.best.steps[index].args.len() {
                helped |= self.simplify_argument(index, position);
                if self.len() < len {
                    return true;
                }
            }
        }
        helped
    }

    /// Tries the plainest value and its neighbour, and then bisects.
    fn simplify_argument(&mut self, index: usize, position: usize) -> bool {
        let (len, mut step) = (self.len(), self.best.steps[index].clone());
        let plainest = self.stages[0].model()[step.input].parameters[position].ty.plainest();
        let original = step.args[position];
        let neighbour = plainest + original.cmp(&plainest) as i64;
        let (mut passing, mut failing, mut value) = (plainest, original, plainest);
        while value != failing && self.len() == len && !self.is_spent() {
            step.args[position] = value;
            let site = self.stages[index].after(&step).map(|next| next.site());
            let is_same_path = site == Some(self.stages[index + 1].site());
            if is_same_path && self.replace(index..index + 1, std::slice::from_ref(&step)) {
                failing = value;
            } else {
                passing = value;
            }
            if passing.abs_diff(failing) <= 1 {
                break;
            }
            value = if passing == plainest { neighbour } else { passing.midpoint(failing) };
        }
        failing != original
    }
}
