//! Improves one test without losing any of the monitors that only it meets.

use rustc_hash::FxHashMap;
use sneakpath_model::{InputId, Stimulus};

use crate::explore::monitor::Monitor;
use crate::explore::space::{Edge, Node, Walker};
use crate::shorten::{halvings, replaced};

/// Monitor steps to spend on a whole suite.
const WORK: usize = 40_000_000;
/// How many later returns to a node are tried as the end of a loop.
const RETURNS: usize = 3;

pub(super) struct Polisher {
    work_left: usize,
    /// How often each parameter of each input has been varied.
    turns: FxHashMap<(InputId, usize), usize>,
}

fn node_before(path: &[Edge], step: usize) -> Node {
    step.checked_sub(1).map_or(Node::START, |before| path[before].target)
}

impl Polisher {
    pub fn new() -> Self {
        Self { work_left: WORK, turns: FxHashMap::default() }
    }

    pub fn polish(
        &mut self,
        walker: &mut Walker<'_>,
        monitors: &mut [&Monitor<'_>],
        path: &mut Vec<Edge>,
    ) {
        let mut step = 0;
        while step < path.len() && self.work_left > 0 {
            let mut shorter = without_loops(path, step);
            shorter.extend(with_waits_joined(walker, path, step));
            match shorter.into_iter().find(|shorter| self.meets_all(walker, monitors, shorter)) {
                Some(shorter) => *path = shorter,
                None => step += 1,
            }
        }
        for step in 0..path.len() {
            for position in
                0..walker.model()[walker.label(path[step].label).stimulus.input].parameters.len()
            {
                self.vary(walker, monitors, path, step, position);
            }
        }
    }

    /// Sends the ends of its range, in turn, for an argument that makes no difference to the model.
    /// That costs no step, and an implementation may well treat them differently.
    fn vary(
        &mut self,
        walker: &mut Walker<'_>,
        monitors: &mut [&Monitor<'_>],
        path: &mut [Edge],
        step: usize,
        position: usize,
    ) {
        let (edge, before) = (path[step], walker.label(path[step].label).clone());
        let (mut stimulus, input) = (before.stimulus.clone(), before.stimulus.input);
        let (parameter, turn) = (
            &walker.model()[input].parameters[position],
            self.turns.entry((input, position)).or_default(),
        );
        let value = parameter.ty.draw(&mut |min, max| [max, min, 0.clamp(min, max)][*turn % 3]);
        stimulus.args[parameter.slot..]
            .iter_mut()
            .zip(parameter.ty.slots(&value))
            .for_each(|(slot, value)| *slot = value);
        let is_alike = |other: &Edge, walker: &Walker<'_>| {
            let after = walker.label(other.label);
            other.target == edge.target
                && after.observation == before.observation
                && after.marks == before.marks
        };
        if self.work_left == 0 || Some(input) == walker.model().wait {
            return;
        }
        if let Some(other) =
            walker.step(node_before(path, step), &stimulus).filter(|other| is_alike(other, walker))
        {
            path[step] = other;
            match self.meets_all(walker, monitors, path) {
                true => *self.turns.entry((input, position)).or_default() += 1,
                false => path[step] = edge,
            }
        }
    }

    fn meets_all(
        &mut self,
        walker: &mut Walker<'_>,
        monitors: &mut [&Monitor<'_>],
        path: &[Edge],
    ) -> bool {
        let missed = monitors.iter().position(|monitor| monitor.met_after(walker, path).is_none());
        self.work_left = self
            .work_left
            .saturating_sub(path.len() * missed.map_or(monitors.len(), |tried| tried + 1));
        // The monitor that one change loses is the likeliest to be lost by the next.
        missed.inspect(|&missed| monitors[..=missed].rotate_right(1)).is_none()
    }
}

/// The path less a stretch from `step` on that comes back to the node it left.
fn without_loops(path: &[Edge], step: usize) -> Vec<Vec<Edge>> {
    let returns = (step..path.len()).filter(|&last| path[last].target == node_before(path, step));
    returns.take(RETURNS).map(|last| replaced(path, step..last + 1, &[])).collect()
}

/// The path with one wait for a run of them from `step` on: the whole run, half of it, and so on.
fn with_waits_joined(walker: &mut Walker<'_>, path: &[Edge], step: usize) -> Vec<Vec<Edge>> {
    let Some(input) = walker.model().wait else { return Vec::new() };
    let stimuli = path[step..].iter().map(|edge| &walker.label(edge.label).stimulus);
    let waits: Vec<_> = stimuli
        .take_while(|stimulus| stimulus.input == input)
        .map(|stimulus| stimulus.args[0])
        .collect();
    let counts = halvings(waits.len()).take_while(|&count| count > 1);
    let joined = counts.filter_map(|count| {
        let args = [waits[..count].iter().fold(0, |sum: i64, &ms| sum.saturating_add(ms))]
            .into_iter()
            .collect();
        let edge = walker.step(node_before(path, step), &Stimulus { input, args })?;
        (edge.target == path[step + count - 1].target)
            .then(|| replaced(path, step..step + count, &[edge]))
    });
    joined.collect()
}
