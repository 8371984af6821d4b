//! Runs a statechart to completion, as SCXML 1.0 does in its Appendix D.

use smallvec::SmallVec;

use super::Machine;
use super::effects::Mark;
use super::entry::EntrySet;
use super::frame::Frame;
use super::layout::{DUE, STOPPED, States};
use super::program::Arrow;
use crate::draft::StateKind;
use crate::model::id::{InputId, StateId, TimerId, TransitionId};

/// The most rounds of transitions that may follow each other with no time passing.
const MAX_MICROSTEPS: usize = 10_000;

/// An enabled transition. Only a mutant's sneak path has no id.
#[derive(Clone, Copy)]
pub(super) struct Enabled<'a> {
    pub id: Option<TransitionId>,
    pub arrow: &'a Arrow,
}

/// The state within which a transition stays, or `None` for the whole model.
pub(super) type Domain = Option<StateId>;

impl Machine<'_> {
    pub(super) fn enter_initial_states(&self, frame: &mut Frame<'_>) {
        if let Some(action) = self.model.initial.action {
            self.run(action, frame);
        }
        let mut entry = EntrySet::new(self);
        entry.add_targets(self.initial_targets(None), None, frame.config);
        self.enter(entry, frame);
        self.trace_states(Mark::After, frame);
        self.settle(frame);
    }

    fn trace_states(&self, mark: fn(StateId) -> Mark, frame: &mut Frame<'_>) {
        if frame.effects.traced {
            frame
                .effects
                .marks
                .extend(self.model.atomic_states(frame.config).into_iter().map(mark));
        }
    }

    /// Takes the transitions that an event enables. Returns the first, if there is any.
    pub(super) fn dispatch(&self, event: InputId, frame: &mut Frame<'_>) -> Option<TransitionId> {
        let mut chosen = SmallVec::<[TransitionId; 4]>::new();
        for atomic in self.model.atomic_states(frame.config) {
            let found =
                self.model.lineage(atomic).find_map(|state| self.select(state, event, frame));
            // A state around several regions is asked by each, and takes only one transition.
            let source = |transition: &TransitionId| self.model[*transition].source;
            chosen.extend(found.filter(|new| chosen.iter().all(|old| source(old) != source(new))));
        }
        let first = *chosen.first()?;
        let enabled = chosen.into_iter().map(|id| Enabled { id: Some(id), arrow: self.arrow(id) });
        let enabled = self.without_conflicts(enabled, frame.config);
        self.microstep(&enabled, frame);
        Some(first)
    }

    /// Of two transitions that would leave the same state, the inner wins, or else the earlier.
    fn without_conflicts<'a>(
        &self,
        enabled: impl Iterator<Item = Enabled<'a>>,
        config: &[i64],
    ) -> SmallVec<[Enabled<'a>; 4]> {
        let holds = |outer: Domain, inner: Domain| {
            outer == inner || inner.is_some_and(|inner| self.model.is_inside(inner, outer))
        };
        let mut kept = SmallVec::<[Enabled<'a>; 4]>::new();
        for candidate in enabled {
            let conflicts = |other: &Enabled<'_>| {
                let domains =
                    self.domain(candidate.arrow, config).zip(self.domain(other.arrow, config));
                domains.is_some_and(|(own, other)| holds(own, other) || holds(other, own))
            };
            let preempts = |other: &Enabled<'_>| {
                self.model.is_inside(candidate.arrow.source, Some(other.arrow.source))
            };
            if kept.iter().filter(|other| conflicts(other)).all(preempts) {
                kept.retain(|other| !conflicts(other));
                kept.push(candidate);
            }
        }
        kept
    }

    /// Nothing for a transition with no target, which leaves no state.
    fn domain(&self, arrow: &Arrow, config: &[i64]) -> Option<Domain> {
        let (model, targets) = (self.model, self.effective_targets(&arrow.targets, config));
        let mut candidates = model.lineage(arrow.source).skip(usize::from(!arrow.local));
        let holds_all = |&state: &StateId| {
            model[state].is_compound()
                && targets.iter().all(|&target| model.is_inside(target, Some(state)))
        };
        (!targets.is_empty()).then(|| candidates.find(holds_all))
    }

    pub(super) fn microstep(&self, enabled: &[Enabled<'_>], frame: &mut Frame<'_>) {
        frame.spend();
        self.trace_states(Mark::Before, frame);
        let domains: SmallVec<[_; 4]> =
            enabled.iter().map(|each| self.domain(each.arrow, frame.config)).collect();
        frame
            .effects
            .marks
            .extend(enabled.iter().map(|each| each.id.map_or(Mark::Sneaked, Mark::Fired)));
        let mut leaving = self.model.active_states(frame.config);
        leaving.retain(|state| {
            domains.iter().flatten().any(|&domain| self.model.is_inside(*state, domain))
        });
        self.leave(&leaving, frame);
        for action in enabled.iter().filter_map(|each| each.arrow.action) {
            self.run(action, frame);
        }
        let mut entry = EntrySet::new(self);
        for (Enabled { arrow, .. }, domain) in enabled.iter().zip(domains) {
            if let Some(domain) = domain {
                entry.add_targets(&arrow.targets, domain, frame.config);
            }
        }
        self.enter(entry, frame);
        self.trace_states(Mark::After, frame);
    }

    fn leave(&self, states: &States, frame: &mut Frame<'_>) {
        let (model, layout) = (self.model, &self.model.program.layout);
        for &history in states.iter().flat_map(|&state| &model[state].histories) {
            let record = layout.records[history.index()];
            frame.config[record] = 1;
            frame.config.copy_within(layout.remembered(model, history), record + 1);
        }
        for &state in states.iter().rev() {
            if let Some(action) = model[state].exit {
                self.run(action, frame);
            }
            model[state]
                .timers
                .iter()
                .for_each(|&timer| frame.config[layout.timer(timer)] = STOPPED);
            frame.effects.scratch.in_transit.push(state);
        }
        for &state in states.iter().filter(|&&state| !self.is_region(state)) {
            frame.config[layout.anchors[state.index()].0] =
                model[state].parent.map_or(-1, |parent| parent.index() as i64);
        }
        frame.effects.scratch.in_transit.clear();
    }

    /// Whether a state is active whenever its parent is.
    fn is_region(&self, state: StateId) -> bool {
        self.model[state]
            .parent
            .is_some_and(|parent| self.model[parent].kind == StateKind::Parallel)
    }

    fn enter(&self, entry: EntrySet<'_>, frame: &mut Frame<'_>) {
        let (model, layout) = (self.model, &self.model.program.layout);
        let (states, default_actions) = entry.finish();
        frame.effects.scratch.in_transit.extend(states.iter().rev());
        for state in states {
            frame.effects.scratch.in_transit.pop();
            let (slot, value) = layout.anchors[state.index()];
            frame.config[slot] = value;
            frame.effects.marks.push(Mark::Entered(state));
            let timers = model[state].timers.iter().filter_map(|&timer| model[timer].arm);
            let defaults =
                default_actions.iter().filter(|(of, _)| *of == state).map(|(_, action)| *action);
            for action in model[state].entry.into_iter().chain(timers).chain(defaults) {
                self.run(action, frame);
            }
            if model[state].kind == StateKind::Final {
                self.announce_completion(state, frame);
            }
        }
    }

    fn announce_completion(&self, state: StateId, frame: &mut Frame<'_>) {
        for (distance, outer) in self.model.lineage(state).skip(1).enumerate() {
            let completes = match self.model[outer].kind {
                StateKind::Parallel => self.is_complete(outer, frame),
                _ => distance == 0,
            };
            if !completes {
                break;
            }
            frame.effects.scratch.queue.extend(self.model[outer].done);
        }
    }

    fn is_complete(&self, state: StateId, frame: &Frame<'_>) -> bool {
        let (model, mut children) = (self.model, self.model[state].children.iter());
        match model[state].kind {
            StateKind::Parallel => children.all(|&child| self.is_complete(child, frame)),
            StateKind::Final => frame.is_active(state),
            _ => children
                .any(|&child| model[child].kind == StateKind::Final && frame.is_active(child)),
        }
    }

    /// Takes eventless transitions, raised events and due timers until none is left.
    /// Returns false if that had to be cut off.
    pub(super) fn settle(&self, frame: &mut Frame<'_>) -> bool {
        // Brent's cycle detection: compare with a snapshot that is renewed at each power of two.
        let mut snapshot = None;
        for round in 1_usize.. {
            let Some(fired) = self.next_internal_step(frame).filter(|_| frame.is_sound()) else {
                break;
            };
            let queue = &frame.effects.scratch.queue;
            let repeats = snapshot.as_ref().is_some_and(|(config, queued)| {
                frame.config[..] == Vec::as_slice(config)[..] && queue == queued
            });
            if repeats || round >= MAX_MICROSTEPS {
                frame.effects.marks.push(Mark::CutOff(fired));
                frame.effects.scratch.queue.clear();
                return false;
            }
            if round.is_power_of_two() && round > 1 {
                snapshot = Some((frame.config.to_vec(), queue.clone()));
            }
        }
        frame.effects.scratch.queue.clear();
        true
    }

    /// Events that enable nothing are dropped.
    fn next_internal_step(&self, frame: &mut Frame<'_>) -> Option<TransitionId> {
        let mut fired = self.model.eventless.and_then(|eventless| self.dispatch(eventless, frame));
        while fired.is_none() && frame.spend() {
            let event =
                frame.effects.scratch.queue.pop_front().or_else(|| self.take_due_timer(frame))?;
            fired = self.dispatch(event, frame);
        }
        fired
    }

    fn take_due_timer(&self, frame: &mut Frame<'_>) -> Option<InputId> {
        let layout = &self.model.program.layout;
        let id =
            TimerId::new(frame.config[layout.timers.clone()].iter().position(|&slot| slot == DUE)?);
        frame.config[layout.timer(id)] = STOPPED;
        if let Some(arm) = self.model[id].arm.filter(|_| self.model[id].periodic) {
            self.run(arm, frame);
        }
        Some(self.model[id].event)
    }

    pub(super) fn let_time_pass(&self, mut ms: i64, frame: &mut Frame<'_>) {
        let layout = &self.model.program.layout;
        while ms > 0 && frame.spend() {
            let unwatched = self.time_unwatched(frame.config);
            let passing = layout.remaining(frame.config).chain(unwatched).fold(ms, i64::min);
            ms -= passing;
            self.model.count_down(frame.config, passing);
            frame.config[layout.timers.clone()]
                .iter_mut()
                .filter(|slot| **slot != STOPPED)
                .for_each(|slot| *slot -= passing);
            if !self.settle(frame) {
                break;
            }
        }
    }
}
