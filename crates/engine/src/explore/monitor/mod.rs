//! A monitor watches the steps of a test, and tells when it has seen what it wants.
//!
//! It sleeps until a step carries its *cue*, so that a step costs only the monitors it concerns.

mod case;
mod flow;
mod member;
mod rival;
mod route;
mod script;
mod trail;

pub(crate) use case::Case;
pub(crate) use flow::Flow;
pub(crate) use member::Member;
pub(crate) use rival::Rival;
pub(crate) use route::{Route, Turn};
pub(crate) use script::{Automaton, MAX_LINKS, Script};
use sneakpath_model::{ClauseOutcome, Gap, InputId, Machine, Mark, Model, Patch, TransitionId};
pub(crate) use trail::{Manner, Track, Trail};

use super::space::{Edge, Node, Walker};
use super::timeless::Timeless;
use super::witness::SearchResult;

pub(crate) enum Monitor<'m> {
    /// Wants a step with this mark.
    Mark(Mark),
    /// Wants a step with the first mark and any of the others.
    AnyOf(Mark, Box<[Mark]>),
    /// Wants a step with these marks in a row.
    Together(Box<[Mark]>),
    /// Wants a clause to decide its guard with this value.
    Decides {
        transition: TransitionId,
        clause: u32,
        holds: bool,
    },
    Route(Route),
    Trail(Trail),
    Flow(Flow),
    Script(Box<Script>),
    /// Wants a comparison in a guard to come out with this gap.
    Gap {
        transition: TransitionId,
        clause: u32,
        gap: Gap,
        deciding: bool,
    },
    /// Wants a step in which this mutant would take its sneak path.
    Bait(Rival<'m>),
    /// Wants this mutant to show itself.
    Kill(Rival<'m>),
    Case(Case),
    Member(Member),
    /// Wants this mutant to show itself, which is the model until the case occurs.
    KillAfter(Case, Rival<'m>),
}

/// Where a monitor stands within one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    /// Asleep. A mutant is in step with the model.
    Idle,
    /// Some of what it wants has happened. The number means what the monitor makes it mean.
    Partway(u32),
    /// A mutant has strayed to this node, unseen so far.
    Astray(Node),
    /// Nothing more is known of a mutant in this test: it has gone where the model does not say
    /// what happens, or its numbers have outgrown 64 bits.
    Lost,
    Met,
}

impl Monitor<'_> {
    pub fn cue(&self) -> Mark {
        match self {
            Self::Mark(mark) | Self::AnyOf(mark, _) => *mark,
            Self::Together(marks) => marks[0],
            Self::Gap { transition, .. } | Self::Decides { transition, .. } => {
                Mark::Tried(*transition)
            }
            Self::Case(case) | Self::KillAfter(case, _) => Mark::Fired(case.transition),
            Self::Member(member) => Mark::Fired(member.transition),
            Self::Route(route) => Mark::Ran(route.action),
            Self::Trail(trail) => trail.cue(),
            Self::Flow(flow) => flow.definition,
            Self::Script(_) => Mark::Started,
            Self::Bait(rival) | Self::Kill(rival) => rival.cue,
        }
    }

    /// Of the mutant that it wants to kill.
    pub fn patch(&self) -> Option<&Patch> {
        match self {
            Self::Kill(rival) => Some(rival.patch()),
            _ => None,
        }
    }

    /// A monitor that is content with a step in which the same mutant might show.
    pub fn hopeful(&self) -> Option<Self> {
        match self {
            Self::Kill(rival) => Some(Self::Kill(rival.hopeful())),
            Self::KillAfter(case, rival) => Some(Self::KillAfter(*case, rival.hopeful())),
            _ => None,
        }
    }

    /// A proof that no test meets it, whatever the timers in the model's variables do.
    pub fn ruled_out_by(&self, timeless: &Timeless) -> Option<SearchResult> {
        match self {
            Self::Kill(rival) => timeless.clears(&rival.machine),
            Self::Mark(mark @ Mark::Fired(_)) => {
                (!timeless.marks.contains(mark)).then_some(SearchResult::Impossible)
            }
            _ => None,
        }
    }

    /// The phase after a reset.
    pub fn start(&self, walker: &mut Walker<'_>) -> Phase {
        let marks = walker.space.start_marks();
        match self {
            _ if !marks.contains(&self.cue()) => Phase::Idle,
            Self::Kill(rival) => rival.start(walker),
            Self::Trail(trail) => trail.start(marks),
            Self::Flow(flow) => flow.advance(Phase::Idle, marks),
            Self::Script(_) => Phase::Partway(0),
            _ => self.judge(marks),
        }
    }

    /// The phase after the model has taken `edge` from the node `from`.
    #[inline]
    pub fn advance(&self, walker: &mut Walker<'_>, phase: Phase, from: Node, edge: Edge) -> Phase {
        match (self, phase) {
            (_, Phase::Lost | Phase::Met) => phase,
            (Self::Kill(rival) | Self::KillAfter(_, rival), Phase::Astray(at)) => {
                rival.advance(walker, at, edge)
            }
            (Self::Case(case) | Self::KillAfter(case, _), Phase::Idle)
                if !case.occurs(walker, from, edge) =>
            {
                Phase::Idle
            }
            (Self::Case(_), _) => Phase::Met,
            (Self::KillAfter(_, rival), _)
                if walker.label(edge.label).marks.contains(&rival.cue) =>
            {
                rival.advance(walker, from, edge)
            }
            (Self::KillAfter(..), _) => Phase::Partway(0),
            (Self::Member(member), _)
                if member.is_sent(walker.model(), walker.label(edge.label)) =>
            {
                Phase::Met
            }
            (Self::Trail(trail), _) => trail.advance(walker, phase, edge.label),
            (Self::Flow(flow), _) => flow.advance(phase, &walker.label(edge.label).marks),
            (Self::Script(script), Phase::Partway(subset)) => {
                script.advance(subset, &walker.label(edge.label).stimulus)
            }
            _ if !walker.label(edge.label).marks.contains(&self.cue()) => Phase::Idle,
            (Self::Kill(rival), _) => rival.advance(walker, from, edge),
            (Self::Bait(rival), _) => {
                self.judge(&walker.step_rival(&rival.machine, from, edge.label).1.marks)
            }
            _ => self.judge(&walker.label(edge.label).marks),
        }
    }

    /// The verdict of a monitor that looks at one step only.
    fn judge(&self, marks: &[Mark]) -> Phase {
        let is_wanted = |mark: &Mark| match (self, *mark) {
            (Self::Mark(wanted), mark) => mark == *wanted,
            (Self::AnyOf(_, wanted), mark) => wanted.contains(&mark),
            (&Self::Decides { transition, clause, holds }, Mark::Clause(seen)) => {
                seen == ClauseOutcome { transition, clause, holds, decides: true, ..seen }
            }
            (Self::Bait(_), mark) => mark == Mark::Sneaked,
            (&Self::Gap { transition, clause, gap, deciding }, Mark::Clause(seen)) => {
                seen == ClauseOutcome {
                    transition,
                    clause,
                    gap,
                    decides: seen.decides || deciding,
                    ..seen
                }
            }
            _ => false,
        };
        let is_met = match self {
            Self::Together(wanted) => marks.windows(wanted.len()).any(|row| *row == **wanted),
            Self::Route(route) => route.is_taken(marks),
            _ => marks.iter().any(is_wanted),
        };
        if is_met { Phase::Met } else { Phase::Idle }
    }

    /// The one input worth sending, if there is such, unless the monitor is to start afresh.
    pub fn only_input(&self, model: &Model, phase: Phase) -> Option<InputId> {
        match (self, phase) {
            (Self::Trail(trail), Phase::Partway(matched)) => trail.only_input(model, matched),
            _ => None,
        }
    }

    /// Replaces `edges` with the steps worth taking from a node, on one input or on all.
    pub fn moves(
        &self,
        walker: &mut Walker<'_>,
        (node, phase): (Node, Phase),
        only: Option<InputId>,
        edges: &mut Vec<Edge>,
    ) {
        if let (Self::Script(script), Phase::Partway(subset)) = (self, phase) {
            return script.moves(walker, node, subset, edges);
        }
        walker.moves(node, self.rival(phase, node), only, edges);
        if let Self::Member(member) = self {
            let sending = edges.iter().find_map(|&edge| member.put_into(walker, node, edge));
            edges.extend(sending);
        }
    }

    /// How much of its weight a monitor that is awake promises. One far along a trail is nearly met.
    #[inline]
    pub fn promise(&self, phase: Phase) -> f32 {
        match (self, phase) {
            (Self::Trail(trail), Phase::Partway(matched)) => {
                1.0 / (trail.symbols.len() - matched as usize) as f32
            }
            (_, Phase::Astray(_) | Phase::Partway(_)) => 1.0,
            _ => 0.0,
        }
    }

    /// The machine whose arguments count beside the model's, and its node.
    fn rival(&self, phase: Phase, model_at: Node) -> Option<(&Machine<'_>, Node)> {
        match (self, phase) {
            (Self::Kill(rival) | Self::KillAfter(_, rival), Phase::Astray(at)) => {
                Some((&rival.machine, at))
            }
            (Self::Kill(rival) | Self::Bait(rival), _) => Some((&rival.machine, model_at)),
            _ => None,
        }
    }

    /// Follows a path from a reset. Returns how many of its steps it takes to meet the monitor.
    pub fn met_after(&self, walker: &mut Walker<'_>, path: &[Edge]) -> Option<usize> {
        let (mut node, mut phase) = (Node::START, self.start(walker));
        for (taken, &edge) in path.iter().enumerate() {
            phase = self.advance(walker, phase, node, edge);
            node = edge.target;
            if phase == Phase::Met {
                return Some(taken + 1);
            }
        }
        None
    }
}
