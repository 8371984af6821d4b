//! A monitor watches the steps of a test, and tells when it has seen what it wants.
//!
//! It sleeps until a step carries its *cue*, so that a step costs only the monitors it concerns.

mod case;
mod flow;
mod route;
mod script;
mod trail;

pub(crate) use case::Case;
pub(crate) use flow::Flow;
pub(crate) use route::{Route, Turn};
pub(crate) use script::{Automaton, MAX_LINKS, Script};
pub(crate) use trail::{Manner, Track, Trail};

use std::sync::OnceLock;

use sneakpath_model::{
    ClauseOutcome, Effects, Gap, InputId, Liveness, Machine, Mark, Model, Patch, TransitionId,
};

use crate::space::{Edge, Node, Walker};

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
    /// A mutant's numbers outgrew 64 bits, so nothing more is known of it in this test.
    Lost,
    Met,
}

/// A mutant that runs beside the model.
pub(crate) struct Rival<'m> {
    cue: Mark,
    machine: Machine<'m>,
    liveness: OnceLock<Box<Liveness>>,
}

impl<'m> Rival<'m> {
    pub fn new(model: &'m Model, patch: Patch) -> Self {
        Self {
            cue: patch.cue(model),
            machine: Machine::patched(model, patch),
            liveness: OnceLock::new(),
        }
    }

    fn settle(&self, walker: &mut Walker<'_>, model_at: Node) -> Node {
        let analyse = || Box::new(Liveness::of(&self.machine));
        walker.settle_rival(model_at, || self.liveness.get_or_init(analyse).as_ref())
    }

    /// Away from its patch the mutant is the model, whose explored edges spare the interpreter.
    #[inline]
    fn advance(&self, walker: &mut Walker<'_>, at: Node, edge: Edge) -> Phase {
        let (space, expected) = (walker.space, walker.label(edge.label));
        let model = space.model();
        let like_model =
            space.edge(at, &expected.stimulus).map(|own| (own.target, space.label(own.label)));
        let next = match like_model.filter(|(_, label)| !label.marks.contains(&self.cue)) {
            Some((_, label))
                if !model.observations_agree(&expected.observation, &label.observation) =>
            {
                return Phase::Met;
            }
            Some((target, _)) if target == edge.target || model.variables.is_empty() => target,
            Some((target, _)) => {
                walker.place_rival(target);
                self.settle(walker, edge.target)
            }
            None => match walker.step_rival(&self.machine, at, edge.label) {
                (_, effects, _) if effects.overflowed => return Phase::Lost,
                (Ok(()), effects, expected)
                    if model.observations_agree(&expected.observation, &effects.observation) =>
                {
                    self.settle(walker, edge.target)
                }
                _ => return Phase::Met,
            },
        };
        if next == edge.target { Phase::Idle } else { Phase::Astray(next) }
    }

    fn start(&self, walker: &mut Walker<'_>) -> Phase {
        let mut effects = Effects::default();
        match self.machine.start(&mut effects).map(|config| walker.node(&config)) {
            _ if effects.overflowed => Phase::Lost,
            Ok(Node::START) => Phase::Idle,
            Ok(node) => Phase::Astray(node),
            Err(_) => Phase::Met,
        }
    }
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
            Self::Route(route) => Mark::Ran(route.action),
            Self::Trail(trail) => trail.cue(),
            Self::Flow(flow) => flow.definition,
            Self::Script(_) => Mark::Started,
            Self::Bait(rival) | Self::Kill(rival) => rival.cue,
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
        walker.moves(node, self.rival(phase, node), only, edges);
        if let (Self::Script(script), Phase::Partway(subset)) = (self, phase) {
            script.add_moves(walker, node, subset, edges);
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
