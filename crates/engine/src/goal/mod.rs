//! Criteria and their goals. A criterion only lists goals; one search covers any mix of them.

mod boundaries;
mod coverage;
mod sneak_paths;

pub(crate) use coverage::measure;
pub use coverage::{Coverage, OpenGoal, Status, Tally, coverage};

use std::ops::Range;

use sneakpath_model::{Guard, InputId, Mark, Model, Span, StateId, TransitionId};

use crate::monitor::{Monitor, Rival};
use crate::mutation::{self, Mutant, Operator};
use crate::named::named_enum;
use crate::settings::Settings;
use crate::space::StateSpace;
use boundaries::Side;

named_enum! {
    /// What a suite should cover.
    Criterion, "criterion" {
        Default = "default",
        Transitions = "transitions",
        Boundaries = "boundaries",
        SneakPaths = "sneak-paths",
        TransferFaults = "transfer-faults",
        Mutants = "mutants",
        /// Seeded walks, which have no goals.
        Random = "random",
    }
}

impl Criterion {
    fn parts(&self) -> &[Self] {
        match self {
            Self::Default => {
                &[Self::Transitions, Self::Boundaries, Self::SneakPaths, Self::Mutants]
            }
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether suites for this criterion are made to kill the operator's mutants,
    /// so that a score against those is circular.
    pub fn targets(self, operator: Operator, settings: &Settings) -> bool {
        self.parts().iter().any(|part| match part {
            Self::Mutants => settings.operators.contains(&operator),
            Self::TransferFaults => operator == Operator::Transfer,
            Self::SneakPaths => operator == Operator::Sneak,
            _ => false,
        })
    }
}

/// What a goal is about, kept apart from its words because most goals are never shown.
enum Subject {
    Transition(TransitionId),
    Boundary { transition: TransitionId, clause: usize, side: Side },
    SneakPath { state: StateId, input: InputId, guard: Guard },
    Mutant(Box<Mutant>),
}

impl Subject {
    fn span(&self, model: &Model) -> Span {
        match self {
            Self::Transition(transition) | Self::Boundary { transition, .. } => {
                model[*transition].span
            }
            Self::SneakPath { state, .. } => model[*state].span,
            Self::Mutant(mutant) => mutant.span,
        }
    }

    fn describe(&self, model: &Model) -> String {
        match self {
            Self::Transition(transition) => model.show_transition(*transition),
            Self::Boundary { transition, clause, side } => {
                side.describe(model, *transition, *clause)
            }
            Self::SneakPath { state, input, guard } => {
                let (state, input) = (&model[*state].name, &model[*input].name);
                format!("{state} must not take {input}{}", model.show_guard(guard))
            }
            Self::Mutant(mutant) => format!("kill the mutant where {}", mutant.describe(model)),
        }
    }
}

struct Goal {
    criterion: Criterion,
    subject: Subject,
    /// The first must be met, and each of the others unless no test is known that meets it.
    /// A goal with none is one that the exploration never came across.
    monitors: Range<usize>,
}

pub(crate) struct Goals<'m> {
    goals: Vec<Goal>,
    pub monitors: Vec<Monitor<'m>>,
    /// For each criterion in turn, how many of its goals were too many to list.
    criteria: Vec<(Criterion, usize)>,
}

impl<'m> Goals<'m> {
    pub fn of(space: &StateSpace<'m>, criteria: &[Criterion], settings: &Settings) -> Self {
        let mut goals = Self { goals: Vec::new(), monitors: Vec::new(), criteria: Vec::new() };
        for &criterion in criteria.iter().flat_map(Criterion::parts) {
            if criterion != Criterion::Random
                && goals.criteria.iter().all(|(seen, _)| *seen != criterion)
            {
                goals.criteria.push((criterion, 0));
                goals.list(space, criterion, settings);
            }
        }
        goals
    }

    fn list(&mut self, space: &StateSpace<'m>, criterion: Criterion, settings: &Settings) {
        match criterion {
            Criterion::Transitions => {
                for transition in space.model().transition_ids() {
                    self.add(
                        Subject::Transition(transition),
                        [Monitor::Mark(Mark::Fired(transition))],
                    );
                }
            }
            Criterion::Boundaries => boundaries::list(space, self),
            Criterion::SneakPaths => sneak_paths::list(space, settings, self),
            Criterion::TransferFaults => {
                self.mutants(
                    space,
                    &Settings { operators: vec![Operator::Transfer], ..settings.clone() },
                );
            }
            Criterion::Mutants => self.mutants(space, settings),
            Criterion::Default | Criterion::Random => {}
        }
    }

    fn mutants(&mut self, space: &StateSpace<'m>, settings: &Settings) {
        let (mutants, population) = mutation::mutants(space, settings);
        self.current().1 = population - mutants.len();
        for mutant in mutants {
            let kill = Monitor::Kill(Rival::new(space.model(), mutant.patch.clone()));
            self.add(Subject::Mutant(Box::new(mutant)), [kill]);
        }
    }

    fn current(&mut self) -> &mut (Criterion, usize) {
        self.criteria.last_mut().expect("goals are listed under a criterion")
    }

    fn add(&mut self, subject: Subject, monitors: impl IntoIterator<Item = Monitor<'m>>) {
        let (criterion, first) = (self.current().0, self.monitors.len());
        self.monitors.extend(monitors);
        self.goals.push(Goal { criterion, subject, monitors: first..self.monitors.len() });
    }
}
