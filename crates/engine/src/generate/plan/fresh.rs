//! The witnesses, as candidates for starting a new test.

use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Proposal;
use super::watcher::Watcher;
use crate::explore::monitor::Phase;
use crate::explore::witness::{SearchResult, WitnessTest};

/// Monitor steps to spend on trying out witnesses beforehand.
const SURVEY_WORK: usize = 15_000_000;

/// A candidate's worth only falls as the suite grows, so an old figure bounds it from above,
/// and only the head of the queue needs refreshing (Minoux's lazy greedy).
pub(super) struct FreshTests<'w> {
    /// Each with the monitors that it was found for.
    witnesses: IndexMap<&'w WitnessTest, Vec<usize>, FxBuildHasher>,
    /// The bits of a positive float sort as the float does.
    queue: BinaryHeap<(u32, usize)>,
}

impl<'w> FreshTests<'w> {
    /// Also weighs the monitors: one that few witnesses meet, and only long ones, is worth more.
    /// Those are then planned first, and the easy ones fall on the way.
    pub fn new(watcher: &mut Watcher<'_, '_>, outcomes: &'w [SearchResult]) -> Self {
        let mut witnesses = IndexMap::<_, Vec<_>, _>::default();
        for (monitor, witness) in
            watcher.wanted.ones().filter_map(|at| Some((at, outcomes[at].witness()?)))
        {
            witnesses.entry(witness).or_default().push(monitor);
        }
        let space = watcher.walker.space;
        let cost = |witness: &WitnessTest| {
            (space.depth(witness.node) as usize + witness.steps.len() + 1) as f32
        };
        let mut meetings = vec![0_u32; outcomes.len()];
        let survey = |(witness, own): (&&WitnessTest, &Vec<usize>)| {
            let met =
                if watcher.work < SURVEY_WORK { met_by(watcher, witness) } else { own.clone() };
            met.iter().for_each(|&monitor| meetings[monitor] += 1);
            met
        };
        let met: Vec<_> = witnesses.iter().map(survey).collect();
        for (witness, own) in &witnesses {
            own.iter().for_each(|&monitor| {
                watcher.weights[monitor] = cost(witness) / meetings[monitor].max(1) as f32
            });
        }
        let worths = witnesses.keys().zip(met).map(|(witness, met)| {
            met.iter().map(|&each| watcher.weights[each]).sum::<f32>() / cost(witness)
        });
        let queue = worths.map(f32::to_bits).zip(0..).collect();
        Self { witnesses, queue }
    }

    /// The best way to start a new test among the first `refreshes` that are still of use.
    pub fn best(&mut self, watcher: &mut Watcher<'_, '_>, refreshes: usize) -> Option<Proposal> {
        let mut best: Option<Proposal> = None;
        let mut refreshed = Vec::new();
        while let Some(&(bound, at)) = self.queue.peek() {
            if best
                .as_ref()
                .is_some_and(|best| best.worth.to_bits() >= bound || refreshed.len() >= refreshes)
            {
                break;
            }
            self.queue.pop();
            let (witness, own) = self.witnesses.get_index(at)?;
            if own.iter().any(|&monitor| watcher.wanted.contains(monitor)) {
                let (path, start) = (witness.path(watcher.walker), watcher.reset());
                let worth = watcher.follow(&start, &path).gain / (path.len() + 1) as f32;
                if worth > 0.0 {
                    refreshed.push((worth.to_bits(), at));
                    best = Some(Proposal { path, worth }.or_better(best));
                }
            }
        }
        self.queue.extend(refreshed);
        best
    }
}

fn met_by(watcher: &mut Watcher<'_, '_>, witness: &WitnessTest) -> Vec<usize> {
    let (path, start) = (witness.path(watcher.walker), watcher.reset());
    let awake = watcher.follow(&start, &path).awake.into_iter();
    awake.filter(|(_, phase)| *phase == Phase::Met).map(|(monitor, _)| monitor as usize).collect()
}
