//! Criteria and their goals. A criterion only lists goals; one search covers any mix of them.

mod boundaries;
mod cases;
mod collections;
mod coverage;
mod members;
mod sneak_paths;
mod structural;

use std::collections::BTreeSet;
use std::ops::Range;

use boundaries::Side;
use collections::Showing;
pub(crate) use coverage::measure;
pub use coverage::{Coverage, OpenGoal, Status, Tally};
use sneakpath_model::{
    Guard, InputId, Mark, Model, Otherwise, Owner, Parameter, Span, StateId, TransitionId, counted,
};
use structural::{Part, Trips};

use crate::explore::monitor::{Case, Member, Monitor, Rival};
use crate::explore::space::{Edge, StateSpace, Walker};
use crate::explore::tables::has_collections;
use crate::explore::witness;
use crate::explore::witness::SearchResult;
use crate::mealy::complete::CompleteMethod;
use crate::named::named_enum;
use crate::operator::Operator;
use crate::score::mutation;
use crate::score::mutation::Mutant;
use crate::settings::Settings;

named_enum! {
    /// What a suite should cover.
    Criterion, "criterion" {
        Default = "default",
        States = "states",
        Configurations = "configurations",
        Transitions = "transitions",
        Tour = "tour",
        TransitionCases = "transition-cases",
        TransitionPairs = "transition-pairs" | "edge-pairs",
        TransitionTriples = "transition-triples" | "edge-triples",
        FullPredicate = "full-predicate",
        Boundaries = "boundaries",
        Members = "members",
        Collections = "collections",
        RoundTrip = "round-trip",
        SneakPaths = "sneak-paths",
        ActionPaths = "action-paths",
        PrimePaths = "prime-paths",
        AllUses = "all-uses",
        AllDefs = "all-defs",
        TransferFaults = "transfer-faults",
        Mutants = "mutants",
        Scenarios = "scenarios",
        Requirements = "requirements",
        Events = "events",
        EventPairs = "event-pairs",
        EventTriples = "event-triples",
        W = "w",
        Wp = "wp",
        Hsi = "hsi",
        Complete = "complete",
        /// Seeded walks, which have no goals.
        Random = "random",
    }
}

impl Criterion {
    fn parts(&self) -> &[Self] {
        match self {
            Self::Default => &[
                Self::Transitions,
                Self::TransitionCases,
                Self::Boundaries,
                Self::Members,
                Self::Collections,
                Self::SneakPaths,
                Self::Mutants,
            ],
            _ => std::slice::from_ref(self),
        }
    }

    /// Most models have no goals for some parts of `default`, which should show them no empty row.
    fn concerns(self, model: &Model) -> bool {
        match self {
            Self::TransitionCases => cases::has_goals(model),
            Self::Members => members::has_goals(model),
            Self::Collections => has_collections(model),
            _ => true,
        }
    }

    /// Whether this is a complete method. Those have a checker in place of monitors.
    pub fn is_complete(self) -> bool {
        self.complete_method().is_some()
    }

    pub(crate) fn complete_method(self) -> Option<CompleteMethod> {
        match self {
            Self::W => Some(CompleteMethod::W),
            Self::Wp => Some(CompleteMethod::Wp),
            Self::Hsi => Some(CompleteMethod::Hsi),
            Self::Complete => Some(CompleteMethod::Shortest),
            _ => None,
        }
    }

    pub(crate) fn is_classic(self) -> bool {
        matches!(self, Self::W | Self::Wp | Self::Hsi)
    }

    /// Whether another seed may give another suite: by walks, by tuning or by a sample of goals.
    pub fn is_seeded(self) -> bool {
        use Criterion::*;
        self.is_complete()
            || matches!(
                self,
                Random | Default | Mutants | TransferFaults | SneakPaths | TransitionCases
            )
    }

    /// The operators whose mutants a suite for these criteria is made to kill, so that a score
    /// against those is circular. `chosen` are those of the `mutants` criterion.
    pub fn targets(criteria: &[Self], chosen: &[Operator]) -> Vec<Operator> {
        let is_target = |operator: &Operator| {
            criteria.iter().flat_map(Self::parts).any(|part| match part {
                Self::Mutants => chosen.contains(operator),
                Self::TransferFaults => *operator == Operator::Transfer,
                Self::SneakPaths => *operator == Operator::Sneak,
                _ => false,
            })
        };
        Operator::ALL.iter().copied().filter(is_target).collect()
    }
}

/// What a goal is about, kept apart from its words because most goals are never shown.
enum Topic {
    Transition(TransitionId),
    Case(Case),
    Member(Member),
    Showing(Showing),
    Boundary {
        transition: TransitionId,
        clause: usize,
        side: Side,
    },
    SneakPath {
        state: StateId,
        input: InputId,
        guard: Guard,
    },
    Mutant(Box<Mutant>),
    /// All the transfer mutants of a transition.
    Transfers(TransitionId),
    Part(Part),
}

/// The tags of the state or the transition that a mark concerns.
fn tags_at(model: &Model, mark: Mark) -> &[String] {
    match mark {
        Mark::Tried(transition) | Mark::Fired(transition) => &model[transition].tags,
        Mark::Entered(state) | Mark::Unhandled(state, _) => &model[state].tags,
        Mark::Ran(action) => match model[action].owner {
            Owner::Transition(transition) => &model[transition].tags,
            Owner::Entry(state) | Owner::Exit(state) => &model[state].tags,
            _ => &[],
        },
        _ => &[],
    }
}

/// Whether a wrong target always shows in the very step that fires its transition.
fn shows_every_target(model: &Model) -> bool {
    let mut names = BTreeSet::new();
    model.is_flat()
        && model.observes_state()
        && model.states.iter().all(|state| names.insert(state.shown_name()))
}

impl Topic {
    /// The goals that it stands for.
    fn count(&self, model: &Model) -> usize {
        if let Self::Transfers(_) = self { model.states.len() - 1 } else { 1 }
    }

    fn span(&self, model: &Model) -> Span {
        match self {
            Self::Transition(transition)
            | Self::Transfers(transition)
            | Self::Case(Case { transition, .. })
            | Self::Member(Member { transition, .. })
            | Self::Showing(Showing { transition, .. })
            | Self::Boundary { transition, .. } => model[*transition].span,
            Self::SneakPath { state, .. } => model[*state].span,
            Self::Mutant(mutant) => mutant.span,
            Self::Part(part) => part.span(model),
        }
    }

    /// The requirements that it bears on, sorted.
    fn tags(&self, model: &Model) -> Vec<String> {
        let marks = match self {
            Self::Transition(transition)
            | Self::Transfers(transition)
            | Self::Case(Case { transition, .. })
            | Self::Member(Member { transition, .. })
            | Self::Showing(Showing { transition, .. })
            | Self::Boundary { transition, .. } => {
                vec![Mark::Fired(*transition)]
            }
            Self::SneakPath { state, .. } => vec![Mark::Entered(*state)],
            Self::Mutant(mutant) => vec![mutant.patch.cue(model)],
            Self::Part(Part::Requirement { tag, .. }) => return vec![tag.clone()],
            Self::Part(part) => part.marks(),
        };
        let tags: BTreeSet<_> = marks.into_iter().flat_map(|mark| tags_at(model, mark)).collect();
        tags.into_iter().cloned().collect()
    }

    fn describe(&self, model: &Model) -> String {
        match self {
            Self::Transition(transition) => model.show_transition(*transition),
            &Self::Case(Case { transition, state, input }) => {
                let (state, input) = (&model[state].name, &model[input].name);
                format!("{input} in {state} fires {}", model.show_transition(transition))
            }
            Self::Member(member) => {
                let Parameter { name, ty, .. } = member.parameter(model);
                let value = Member::leaves(ty)[member.leaf].show(&[member.value]);
                format!("{} takes {value} in `{name}`", model.show_transition(member.transition))
            }
            Self::Showing(showing) => showing.describe(model),
            Self::Boundary { transition, clause, side } => {
                side.describe(model, *transition, *clause)
            }
            Self::SneakPath { state, input, guard } => {
                let (state, input) = (&model[*state].name, &model[*input].name);
                format!("{state} must not take {input}{}", model.show_guard(guard))
            }
            Self::Mutant(mutant) => format!("kill the mutant where {}", mutant.describe(model)),
            Self::Transfers(transition) => format!(
                "kill the {} with a wrong target for {}",
                counted(self.count(model), "mutant"),
                model.show_transition(*transition)
            ),
            Self::Part(part) => part.describe(model),
        }
    }
}

struct Goal {
    criterion: Criterion,
    topic: Topic,
    /// The first must be met, and each of the others unless no test is known that meets it;
    /// for a requirement, all must.
    /// A goal with none is one that the exploration never came across, or one of [`Goals::trips`].
    monitors: Range<usize>,
}

pub(crate) struct Goals<'m> {
    goals: Vec<Goal>,
    pub monitors: Vec<Monitor<'m>>,
    /// For each criterion in turn, how many of its goals were too many to list.
    criteria: Vec<(Criterion, usize)>,
    /// The round trips, where they need no monitors.
    trips: Option<Trips>,
}

impl<'m> Goals<'m> {
    pub fn of(space: &StateSpace<'m>, criteria: &[Criterion], settings: &Settings) -> Self {
        let mut goals =
            Self { goals: Vec::new(), monitors: Vec::new(), criteria: Vec::new(), trips: None };
        for &criterion in criteria.iter().flat_map(Criterion::parts) {
            let is_idle = !criteria.contains(&criterion) && !criterion.concerns(space.model());
            if criterion != Criterion::Random
                && !is_idle
                && !criterion.is_complete()
                && goals.criteria.iter().all(|(seen, _)| *seen != criterion)
            {
                goals.criteria.push((criterion, 0));
                goals.list(space, criterion, settings);
            }
        }
        goals
    }

    /// Real code often does show where the model does not say what happens: it throws at an input
    /// that it cannot take, or at a wrong index. So a mutant that no test is known to kill is still
    /// led there, by a monitor of no goal.
    pub fn add_hopes(&mut self, space: &StateSpace<'m>, outcomes: &mut Vec<SearchResult>) {
        let is_partial = space.model().otherwise == Otherwise::Impossible;
        let open = self.monitors.iter().zip(&*outcomes).filter(|(_, outcome)| match outcome {
            SearchResult::Found(_) | SearchResult::Impossible => false,
            SearchResult::Unspecified => true,
            SearchResult::Unproved | SearchResult::OutOfBudget => is_partial,
        });
        let hopes: Vec<_> = open.filter_map(|(monitor, _)| monitor.hopeful()).collect();
        outcomes.extend(witness::search_briefly(space, &hopes));
        self.monitors.extend(hopes);
    }

    /// Tests for the goals that need no search, besides the given ones.
    pub fn direct_tests(&self, walker: &Walker<'_>, given: &[Vec<Edge>]) -> Vec<Vec<Edge>> {
        self.trips.as_ref().map_or_else(Vec::new, |trips| trips.missing(walker, given))
    }

    fn list(&mut self, space: &StateSpace<'m>, criterion: Criterion, settings: &Settings) {
        match criterion {
            Criterion::Transitions | Criterion::Tour => {
                for transition in space.model().transition_ids() {
                    self.add(
                        Topic::Transition(transition),
                        [Monitor::Mark(Mark::Fired(transition))],
                    );
                }
            }
            Criterion::States
            | Criterion::Configurations
            | Criterion::TransitionPairs
            | Criterion::TransitionTriples
            | Criterion::FullPredicate
            | Criterion::RoundTrip
            | Criterion::ActionPaths
            | Criterion::PrimePaths
            | Criterion::AllUses
            | Criterion::AllDefs
            | Criterion::Scenarios
            | Criterion::Requirements
            | Criterion::Events
            | Criterion::EventPairs
            | Criterion::EventTriples => structural::list(space, criterion, self),
            Criterion::TransitionCases => cases::list(space, settings, self),
            Criterion::Boundaries => boundaries::list(space, self),
            Criterion::Members => members::list(space, self),
            Criterion::Collections => collections::list(space, self),
            Criterion::SneakPaths => sneak_paths::list(space, settings, self),
            Criterion::TransferFaults => {
                self.mutants(
                    space,
                    &Settings { operators: vec![Operator::Transfer], ..settings.clone() },
                );
            }
            Criterion::Mutants => self.mutants(space, settings),
            Criterion::W | Criterion::Wp | Criterion::Hsi | Criterion::Complete => {}
            Criterion::Default | Criterion::Random => {}
        }
    }

    fn mutants(&mut self, space: &StateSpace<'m>, settings: &Settings) {
        let (model, mut settings) = (space.model(), settings.clone());
        if settings.operators.contains(&Operator::Transfer)
            && model.transitions.len() * (model.states.len() - 1) > space.budget().mutants()
            && shows_every_target(model)
        {
            settings.operators.retain(|&operator| operator != Operator::Transfer);
            for transition in model.transition_ids() {
                self.add(Topic::Transfers(transition), [Monitor::Mark(Mark::Fired(transition))]);
            }
        }
        let (mutants, population) = mutation::mutants(space, &settings);
        self.current().1 = population - mutants.len();
        for mutant in mutants {
            let kill = Monitor::Kill(Rival::new(space.model(), mutant.patch.clone()));
            self.add(Topic::Mutant(Box::new(mutant)), [kill]);
        }
    }

    fn current(&mut self) -> &mut (Criterion, usize) {
        self.criteria.last_mut().expect("goals are listed under a criterion")
    }

    fn add(&mut self, topic: Topic, monitors: impl IntoIterator<Item = Monitor<'m>>) {
        let (criterion, first) = (self.current().0, self.monitors.len());
        self.monitors.extend(monitors);
        self.goals.push(Goal { criterion, topic, monitors: first..self.monitors.len() });
    }
}
