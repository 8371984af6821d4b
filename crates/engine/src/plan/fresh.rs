//! The witnesses, as candidates for starting a new test.

use std::collections::BinaryHeap;

use super::Proposal;
use super::tracker::Tracker;
use crate::monitor::Phase;
use crate::space::FastSet;
use crate::witness::{Outcome, Witness};

/// How many candidates are brought up to date before the best of those will do.
const REFRESHES: usize = 12;

/// A candidate's worth only falls as the suite grows, so an old figure bounds it from above,
/// and only the head of the queue needs refreshing (Minoux's lazy greedy).
pub(super) struct FreshTests<'w> {
    witnesses: FastSet<&'w Witness>,
    /// The bits of a positive float sort as the float does.
    queue: BinaryHeap<(u32, usize)>,
}

impl<'w> FreshTests<'w> {
    /// Also weighs the monitors: one that few witnesses meet, and only long ones, is worth more.
    /// Those are then planned first, and the easy ones fall on the way.
    pub fn new(tracker: &mut Tracker<'_, '_>, outcomes: &'w [Outcome]) -> Self {
        let witnesses: FastSet<_> =
            tracker.wanted.ones().filter_map(|at| outcomes[at].witness()).collect();
        let mut costs = Vec::new();
        let mut met = Vec::new();
        let mut meetings = vec![0_u32; outcomes.len()];
        for witness in &witnesses {
            let (path, start) = (witness.path(tracker.walker), tracker.reset());
            let awake = tracker.follow(&start, &path).awake;
            let own: Vec<_> =
                awake.iter().filter(|(_, phase)| *phase == Phase::Met).map(|(at, _)| *at).collect();
            own.iter().for_each(|&monitor| meetings[monitor as usize] += 1);
            costs.push(path.len() + 1);
            met.push(own);
        }
        for (monitor, outcome) in outcomes.iter().enumerate() {
            let cost = outcome
                .witness()
                .and_then(|witness| witnesses.get_index_of(&witness))
                .map_or(1, |at| costs[at]);
            tracker.weights[monitor] = cost as f32 / meetings[monitor].max(1) as f32;
        }
        let worth = |at: usize| {
            met[at].iter().map(|&each| tracker.weights[each as usize]).sum::<f32>()
                / costs[at] as f32
        };
        let queue = (0..witnesses.len()).map(|at| (worth(at).to_bits(), at)).collect();
        Self { witnesses, queue }
    }

    /// The best way to start a new test, unless no witness meets anything new.
    pub fn best(&mut self, tracker: &mut Tracker<'_, '_>) -> Option<Proposal> {
        let mut best: Option<Proposal> = None;
        let mut refreshed = Vec::new();
        while let Some(&(bound, at)) = self.queue.peek() {
            if best
                .as_ref()
                .is_some_and(|best| best.worth.to_bits() >= bound || refreshed.len() >= REFRESHES)
            {
                break;
            }
            self.queue.pop();
            let (path, start) = (self.witnesses[at].path(tracker.walker), tracker.reset());
            let worth = tracker.follow(&start, &path).gain / (path.len() + 1) as f32;
            if worth > 0.0 {
                refreshed.push((worth.to_bits(), at));
                best = Some(Proposal { path, worth }.or_better(best));
            }
        }
        self.queue.extend(refreshed);
        best
    }
}
