//! The part of the model that answers for a step.

use sneakpath_model::{
    ActionId, InputId, Mark, Model, Op, Owner, Sight, Span, StateId, Statement, StatementKind,
    TransitionId,
};

use super::oracle::Symptom;
use super::simulation::Simulation;

/// A part of the model that a failure can be laid to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Culprit {
    Start,
    Transition(TransitionId),
    /// No transition takes the input here, or none is due in a wait.
    Unhandled(StateId, InputId),
    /// An action that several transitions share, such as an entry action or a function.
    Action(ActionId),
    /// The test as a whole: its clean-up, or a crash at an unknown step.
    End,
}

impl Culprit {
    pub fn span(self, model: &Model) -> Span {
        match self {
            Self::Start | Self::End => model[model.initial.targets[0]].span,
            Self::Transition(transition) => model[transition].span,
            Self::Unhandled(state, input) if Some(input) == model.wait => model[state].span,
            Self::Unhandled(state, _) => model.otherwise_span.unwrap_or(model[state].span),
            Self::Action(action) => match model[action].statements.first() {
                Some(statement) => statement.span,
                None => Self::Start.span(model),
            },
        }
    }

    pub(super) fn of_cue(model: &Model, cue: Mark) -> Option<Self> {
        match cue {
            Mark::Started => Some(Self::Start),
            Mark::Tried(transition) | Mark::Fired(transition) => Some(Self::Transition(transition)),
            Mark::Unhandled(state, input) => Some(Self::Unhandled(state, input)),
            Mark::Ran(action) => match model[action].owner {
                Owner::Transition(transition) => Some(Self::Transition(transition)),
                Owner::Otherwise => None,
                _ => Some(Self::Action(action)),
            },
            _ => None,
        }
    }
}

impl Simulation<'_> {
    /// What decided the last step: the first transition that fired, if any did.
    pub(super) fn site(&self) -> Culprit {
        let Some(input) = self.last_input() else { return Culprit::Start };
        let idle = || Culprit::Unhandled(self.concerned_state(input), input);
        self.fired().next().map_or_else(idle, Culprit::Transition)
    }

    /// Of several active atomic states, the one nearest to a transition on the input, or to a timer.
    fn concerned_state(&self, input: InputId) -> StateId {
        let model = self.model();
        let states = model.atomic_states(self.config());
        if let [only] = states[..] {
            return only;
        }
        let reacts = |index: usize| match Some(input) == model.wait {
            true => !model.states[index].timers.is_empty(),
            false => !model.transitions_from(StateId::new(index), input).is_empty(),
        };
        let nearest_region = |state: &&StateId| {
            let mut regions = model.lineage(**state).map(|outer| model[outer].subtree.clone());
            regions.find(|region| region.clone().any(reacts)).map_or(usize::MAX, |it| it.len())
        };
        *states.iter().min_by_key(nearest_region).unwrap_or(&states[0])
    }

    /// Of the transitions in the last step, the one that should have brought about what is amiss.
    /// A wait, parallel regions and eventless transitions all make several fire in one step.
    pub(super) fn culprit(&self, symptom: &Symptom) -> Culprit {
        let model = self.model();
        let found = match symptom {
            Symptom::Outputs(got) => match self.first_wrong_output(got) {
                Some(Sight::Output(output)) => self.doing(|it| it == StatementKind::Emit(output)),
                _ => self.fired().last(),
            },
            Symptom::Value(_) => self.doing(|it| it == StatementKind::Return),
            Symptom::NoError => self.doing(|it| matches!(it, StatementKind::Throw(_))),
            Symptom::Observer(observer, _) => self.doing(|it| {
                matches!(it, StatementKind::Assign(variable)
                    if model[*observer].value.mentions(Op::Variable(variable)))
            }),
            Symptom::State(got) => model.atomic_states(self.config()).iter().find_map(|&state| {
                let is_named = got.iter().any(|it| self.means(it, model[state].shown_name()));
                self.entering(state).filter(|_| !is_named)
            }),
            _ => None,
        };
        found.map_or_else(|| self.site(), Culprit::Transition)
    }

    /// The first transition that ran such a statement, itself or by leaving or entering a state.
    fn doing(&self, is_wanted: impl Fn(StatementKind) -> bool) -> Option<TransitionId> {
        let (model, marks) = (self.model(), &self.effects().marks);
        let (at, action) = marks.iter().enumerate().find_map(|(at, mark)| {
            let Mark::Ran(action) = *mark else { return None };
            let fits = !matches!(model[action].owner, Owner::Function(_))
                && Statement::walk(&model[action].statements).any(|it| is_wanted(it.kind));
            fits.then_some((at, action))
        })?;
        match model[action].owner {
            Owner::Transition(transition) => Some(transition),
            Owner::Entry(state) | Owner::Exit(state) | Owner::Initial(Some(state)) => {
                last_fired_near(model, &marks[..at], state)
            }
            _ => None,
        }
    }

    fn entering(&self, state: StateId) -> Option<TransitionId> {
        let marks = &self.effects().marks;
        let at = marks.iter().rposition(|mark| *mark == Mark::Entered(state))?;
        last_fired_near(self.model(), &marks[..at], state)
    }
}

/// Of the transitions that last fired together, the one in the state's own region.
fn last_fired_near(model: &Model, marks: &[Mark], state: StateId) -> Option<TransitionId> {
    let fired = |mark: &Mark| match *mark {
        Mark::Fired(transition) => Some(transition),
        _ => None,
    };
    let together = marks.iter().rev().skip_while(|mark| fired(mark).is_none()).map_while(fired);
    together.min_by_key(|&transition| {
        let source = model[transition].source.index();
        let distance = model.lineage(state).position(|it| model[it].subtree.contains(&source));
        distance.unwrap_or(usize::MAX)
    })
}
