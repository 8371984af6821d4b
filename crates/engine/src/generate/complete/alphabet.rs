//! The stimuli that a complete suite's guarantee speaks of.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use sneakpath_model::{Mark, Stimulus};

use crate::explore::space::{Node, StateSpace, Walker};
use crate::explore::witness;
use crate::generate::goal::{Criterion, Goals};
use crate::generate::plan::Length;
use crate::generate::tour;
use crate::mealy::complete::TooLarge;
use crate::progress::Silent;
use crate::settings::Settings;

/// An input with more values than this is sent only those that its guards call for.
const VALUES_KEPT: usize = 16;

/// In order.
pub(super) fn of(space: &StateSpace<'_>) -> Result<Vec<Stimulus>, TooLarge> {
    let model = space.model();
    let explored = Vec::from_iter(explored(space));
    let by_input = || explored.chunk_by(|one, other| one.input == other.input);
    let is_wait = |stimulus: &Stimulus| Some(stimulus.input) == model.wait;
    let is_kept = |values: &[&Stimulus]| {
        values.len() <= VALUES_KEPT || model.variables.is_empty() || is_wait(values[0])
    };
    let mut alphabet = BTreeSet::new();
    if !by_input().all(is_kept) {
        alphabet.extend(boundary_steps(space).into_iter().filter(|step| !is_wait(step)));
    }
    for values in by_input() {
        let is_sent = alphabet.iter().any(|sent: &Stimulus| sent.input == values[0].input);
        let kept = if is_kept(values) { values.len() } else { usize::from(!is_sent) };
        alphabet.extend(values[..kept].iter().copied().cloned());
    }
    if alphabet.len() > usize::from(u16::MAX) {
        return Err(TooLarge::Stimuli(alphabet.len()));
    }
    Ok(alphabet.into_iter().collect())
}

/// Those of a suite that fires each transition and tries each boundary.
fn boundary_steps(space: &StateSpace<'_>) -> Vec<Stimulus> {
    let criteria = [Criterion::Transitions, Criterion::Boundaries];
    let goals = Goals::of(space, &criteria, &Settings::default());
    let outcomes = witness::search_all(space, &goals.monitors, &Silent);
    let (mut walker, searched) = (Walker::new(space), (&goals.monitors[..], &outcomes[..]));
    let (paths, _) = tour::cover(&mut walker, &criteria, searched, &[], Length::Any, &Silent);
    paths.iter().flat_map(|path| walker.stimuli(path)).collect()
}

/// Waits that stop just short of a timer are left out: between them they would reach every
/// millisecond, and make each a state.
fn explored<'s>(space: &'s StateSpace<'_>) -> BTreeSet<&'s Stimulus> {
    let mut reached = FixedBitSet::with_capacity(space.len());
    let mut used = FixedBitSet::with_capacity(space.labels().len());
    let mut pending = vec![Node::START];
    while let Some(node) = pending.pop() {
        for edge in space.edges(node).unwrap_or_default() {
            let label = space.label(edge.label);
            let tries =
                || label.marks.iter().any(|mark| matches!(mark, Mark::Tried(_) | Mark::Fired(_)));
            if Some(label.stimulus.input) != space.model().wait || tries() {
                used.insert(edge.label.index());
                pending.extend((!reached.put(edge.target.index())).then_some(edge.target));
            }
        }
    }
    let labels = space.labels().enumerate().filter(|&(index, _)| used.contains(index));
    labels.map(|(_, label)| &label.stimulus).collect()
}
