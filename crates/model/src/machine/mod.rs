//! The one interpreter. A model *is* this step function; a graph is only a bounded view of it.

mod arguments;
mod chart;
mod choices;
mod clauses;
mod compile;
mod conclusion;
mod contracts;
mod countdown;
mod distance;
mod effects;
mod entry;
mod fault;
mod frame;
mod handles;
mod layout;
mod liveness;
mod observation;
mod patch;
mod program;
mod rows;
mod slip;
mod spread;
mod symmetry;
mod timers;
mod watch;
mod windows;
mod zone;

pub use arguments::{Derived, ENUMERATED_VALUES, Side, derive_stimuli, derive_stimuli_by_symmetry};
use chart::Enabled;
pub use choices::{Breadth, Choices, Heard, Latitude, LeftOut, MAX_OUTCOMES, RealTime};
pub(crate) use compile::evaluate_at_start;
pub use conclusion::Shown;
pub use contracts::{
    Contract, ContractError, ContractKind, Contracts, Origin, Passage, Reading, Workspace,
};
pub use distance::Distance;
pub use effects::{ClauseOutcome, Effects, Gap, Mark, Way};
pub use fault::{Fault, FaultKind, Halt, Place};
use frame::Frame;
pub use layout::States;
pub use liveness::Liveness;
pub use observation::{Seen, Sight, Sighting};
use patch::Mutation;
pub use patch::Patch;
pub(crate) use program::Program;
use program::{Arrow, Test};
pub use rows::{Row, lacked_rows};
pub use slip::{Key, Slip};
pub use windows::Window;

use crate::draft::Priority;
use crate::model::id::{ActionId, InputId, StateId, TransitionId};
use crate::model::{Model, Otherwise};
use crate::stimulus::Stimulus;

/// A model, or with a patch one of its mutants.
pub struct Machine<'m> {
    model: &'m Model,
    mutation: Option<Box<Mutation>>,
}

impl<'m> Machine<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self { model, mutation: None }
    }

    /// A mutant's values may leave their ranges, and where its guards overlap the first wins.
    pub fn patched(model: &'m Model, patch: Patch) -> Self {
        Self { model, mutation: Some(Box::new(Mutation::compile(model, patch))) }
    }

    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// Nothing, unless this is a mutant.
    pub fn patch(&self) -> Option<&Patch> {
        self.mutation.as_ref().map(|mutation| &mutation.patch)
    }

    /// The configuration after a reset. Nothing is observed until the first step.
    pub fn start(&self, effects: &mut Effects) -> Result<Vec<i64>, Halt> {
        let mut config = self.model.program.layout.start.clone();
        if let Some(Patch::Start { variable, value }) = self.patch() {
            let variable = &self.model[*variable];
            let slots = config[variable.slot..].iter_mut().zip(variable.ty.slots(value));
            slots.for_each(|(slot, item)| *slot = item);
        }
        let mut frame = Frame::new(self, &mut config, &[], effects);
        frame.effects.marks.push(Mark::Started);
        if self.model.program.layout.zone.is_empty() {
            self.enter_initial_states(&mut frame);
        } else {
            self.in_time(0, &mut frame, |frame| {
                self.enter_initial_states(frame);
                true
            });
        }
        self.check_invariants(&mut frame);
        frame.effects.observation.clear();
        frame.effects.scratch.thrown = None;
        frame.fault.map_or(Ok(config), |fault| Err(Halt::Fault(fault)))
    }

    /// Takes one step in place. After a halt, the configuration means nothing.
    #[inline]
    pub fn step(
        &self,
        config: &mut [i64],
        Stimulus { input, args }: &Stimulus,
        effects: &mut Effects,
    ) -> Result<(), Halt> {
        let program = &self.model.program;
        let mut frame = Frame::new(self, config, args, effects);
        let has_handles = !self.model.handles.is_empty();
        if has_handles && !frame.is_mutant() && !self.knows_handles(*input, &frame) {
            return Err(Halt::Impossible);
        }
        frame.trace(Mark::Sent(*input));
        self.remember_old_values(&mut frame);
        let handled = match program.is_flat {
            true => self.react_flat(*input, &mut frame),
            false => self.react(*input, &mut frame),
        };
        if !handled && frame.fault.is_none() {
            self.leave_unhandled(*input, &mut frame)?;
        }
        if program.conclusion.is_needed {
            self.conclude(*input, handled, &mut frame);
        }
        if self.model.observes_state {
            self.show_state(&mut frame);
        }
        if has_handles && frame.is_sound() {
            self.number_shown_handles(&mut frame);
        }
        match frame.fault {
            None => Ok(()),
            Some(fault) if fault.kind == FaultKind::NoHandleLeft => Err(Halt::Impossible),
            Some(fault) => Err(Halt::Fault(fault)),
        }
    }

    /// Replaces `inputs` with those that the model may allow here, in ascending order.
    /// Guards can still rule some out.
    pub fn inputs_at(&self, config: &[i64], inputs: &mut Vec<InputId>) {
        let model = self.model;
        inputs.clear();
        if model.otherwise != Otherwise::Impossible {
            return inputs.extend(model.sendable());
        }
        let events = model
            .active_states(config)
            .into_iter()
            .flat_map(|state| model.program.events_of(state));
        inputs.extend(events.filter(|&event| model.signal(event).is_none()).chain(model.wait));
        inputs.sort_unstable();
        inputs.dedup();
    }

    /// Returns whether the input was handled.
    fn react(&self, input: InputId, frame: &mut Frame<'_>) -> bool {
        if !self.model.program.layout.zone.is_empty() {
            return self.react_in_time(input, frame);
        }
        if Some(input) == self.model.wait {
            self.let_time_pass(frame.args[0], frame);
            return true;
        }
        self.take(input, frame)
    }

    #[inline]
    fn take(&self, input: InputId, frame: &mut Frame<'_>) -> bool {
        let handled = self.dispatch(input, frame).is_some();
        if handled {
            self.settle(frame);
        }
        handled
    }

    /// What [`Self::react`] comes to where there is one active state and nothing to enter or leave.
    #[inline]
    fn react_flat(&self, input: InputId, frame: &mut Frame<'_>) -> bool {
        let layout = &self.model.program.layout;
        let Some(transition) = self.select(layout.top_state(frame.config), input, frame) else {
            return false;
        };
        let arrow = self.arrow(transition);
        frame.effects.marks.push(Mark::Fired(transition));
        if let Some(action) = arrow.action {
            self.run(action, frame);
        }
        if let Some(target) = arrow.targets.first() {
            frame.config[layout.root] = target.index() as i64;
            frame.trace(Mark::Entered(*target));
        }
        true
    }

    #[inline]
    fn arrow(&self, transition: TransitionId) -> &Arrow {
        match self.mutation.as_deref() {
            Some(Mutation { replaces: Some(replaced), arrow: Some(arrow), .. })
                if *replaced == transition =>
            {
                arrow
            }
            _ => &self.model.program.arrows[transition.index()],
        }
    }

    /// The transition that a mutant takes where the model takes none.
    fn sneak_arrow(&self, at: StateId, on: InputId) -> Option<&Arrow> {
        let mutation = self.mutation.as_deref()?;
        let is_here = matches!(mutation.patch, Patch::Sneak { state, input, .. } if (state, input) == (at, on));
        mutation.arrow.as_ref().filter(|_| is_here)
    }

    /// The transition that one state itself takes on an event.
    #[inline]
    fn select(
        &self,
        state: StateId,
        input: InputId,
        frame: &mut Frame<'_>,
    ) -> Option<TransitionId> {
        let (mut chosen, mut fallback) = (None, None);
        for &transition in self.model.program.candidates(state, input) {
            frame.effects.marks.push(Mark::Tried(transition));
            let holds = match &self.arrow(transition).test {
                Test::Always => true,
                Test::Never => false,
                Test::Else => {
                    fallback = Some(transition);
                    false
                }
                Test::When(condition, clauses) => {
                    if frame.effects.detailed {
                        clauses.mark(transition, frame);
                    }
                    condition(frame) != 0
                }
            };
            if holds {
                if self.model.priority == Priority::FirstWins {
                    return Some(transition);
                }
                if chosen.is_some() && self.model.priority == Priority::Any {
                    return self.select_any(state, input, frame);
                }
                chosen = Some(
                    chosen
                        .map_or(transition, |first| self.settle_overlap(first, transition, frame)),
                );
            }
        }
        chosen.or(fallback)
    }

    #[cold]
    fn settle_overlap(
        &self,
        first: TransitionId,
        second: TransitionId,
        frame: &mut Frame<'_>,
    ) -> TransitionId {
        match self.patch() {
            Some(Patch::Guard { transition, .. }) if *transition == second => return second,
            Some(_) => {}
            None => frame.raise(FaultKind::Overlap(first, second), self.model[second].span),
        }
        first
    }

    fn leave_unhandled(&self, input: InputId, frame: &mut Frame<'_>) -> Result<(), Halt> {
        let states = self.model.atomic_states(frame.config);
        frame.effects.marks.extend(states.iter().map(|&state| Mark::Unhandled(state, input)));
        let sneak =
            states.iter().find_map(|&state| self.sneak_arrow(state, input)).filter(|arrow| {
                match &arrow.test {
                    Test::When(condition, _) => condition(frame) != 0,
                    _ => true,
                }
            });
        frame.effects.dropped = self.mutation.is_some() && self.drops(input, frame);
        match (sneak, self.model.otherwise) {
            (Some(arrow), _) => {
                self.microstep(&[Enabled { id: None, arrow }], frame);
                self.settle(frame);
            }
            (None, Otherwise::Ignore) => {}
            (None, Otherwise::Answer(action)) => self.run(action, frame),
            (None, Otherwise::Impossible) if frame.effects.dropped => {}
            (None, Otherwise::Impossible) => return Err(Halt::Impossible),
        }
        Ok(())
    }

    /// Whether the patch alone keeps a mutant from taking an input, which it then ignores.
    fn drops(&self, input: InputId, frame: &Frame<'_>) -> bool {
        let consulted = match self.patch() {
            Some(&(Patch::Remove(transition) | Patch::Guard { transition, .. })) => {
                Mark::Tried(transition)
            }
            // A guard may call it.
            Some(&Patch::Action { action, .. }) => Mark::Ran(action),
            _ => return false,
        };
        if !frame.effects.marks.contains(&consulted) {
            return false;
        }
        let (unpatched, states) =
            (Machine::new(self.model), self.model.active_states(frame.config));
        let (mut config, mut effects) = (frame.config.to_vec(), Effects::default());
        let mut frame = Frame::new(&unpatched, &mut config, frame.args, &mut effects);
        states.iter().any(|&state| unpatched.select(state, input, &mut frame).is_some())
    }

    #[inline]
    fn run(&self, action: ActionId, frame: &mut Frame<'_>) {
        frame.effects.marks.push(Mark::Ran(action));
        match self.patch() {
            Some(Patch::Slip { action: patched, columns, slip }) if *patched == action => {
                self.run_with_slip(action, columns, *slip, frame);
            }
            _ => self.run_unmarked(action, frame),
        }
    }

    /// A function may run very often in one step, and one mark is enough.
    fn run_function(&self, body: ActionId, frame: &mut Frame<'_>) {
        if !frame.effects.marks.contains(&Mark::Ran(body)) {
            frame.effects.marks.push(Mark::Ran(body));
        }
        self.run_unmarked(body, frame);
    }

    #[inline]
    fn run_unmarked(&self, action: ActionId, frame: &mut Frame<'_>) {
        let block = match self.mutation.as_deref() {
            Some(Mutation { patch: Patch::Action { action: patched, .. }, block, .. })
                if *patched == action =>
            {
                block
            }
            _ if frame.effects.traced => {
                frame.effects.marks.push(Mark::Began(action));
                &Program::traced_actions(self.model)[action.index()]
            }
            _ => &self.model.program.actions[action.index()],
        };
        let _ = compile::run_block(block, frame);
    }
}
