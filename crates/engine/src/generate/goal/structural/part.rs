//! What the goals of structural criteria are about, in words and by place.

use std::sync::Arc;

use sneakpath_model::{InputId, Mark, Model, Owner, Span, States, TransitionId, counted};

use crate::explore::control_graph::show_states;
use crate::explore::monitor::Track;

pub(in crate::generate::goal) enum Part {
    /// One state at any level, or atomic states that are active together.
    States(States),
    Clause {
        transition: TransitionId,
        clause: u32,
        holds: bool,
    },
    Trail(Track, Arc<[u32]>),
    /// Something within an action or a guard, with the mark of what it belongs to.
    Code {
        words: String,
        span: Span,
        owner: Mark,
    },
    Scenario(usize),
    Requirement {
        tag: String,
        first: Mark,
        count: usize,
    },
    /// Goals that could not be listed, which are always unknown.
    Rest(String),
}

/// Where the thing that leaves a mark is written.
pub(super) fn span_at(model: &Model, mark: Mark) -> Span {
    match mark {
        Mark::Fired(transition) => model[transition].span,
        Mark::Entered(state) => model[state].span,
        Mark::Ran(action) => match model[action].owner {
            Owner::Transition(transition) => model[transition].span,
            Owner::Function(function) => model[function].span,
            _ => model[action].statements.first().map_or_else(Span::default, |first| first.span),
        },
        _ => Span::default(),
    }
}

impl Part {
    /// The marks of the states, transitions and actions that it concerns.
    pub fn marks(&self) -> Vec<Mark> {
        match self {
            Self::States(states) => states.iter().copied().map(Mark::Entered).collect(),
            Self::Clause { transition, .. } => vec![Mark::Fired(*transition)],
            Self::Trail(Track::Hops(control), path) => path
                .iter()
                .flat_map(|&id| &control.hop(id).fired)
                .map(|&it| Mark::Fired(it))
                .collect(),
            Self::Code { owner: mark, .. } | Self::Requirement { first: mark, .. } => vec![*mark],
            Self::Trail(Track::Inputs, _) | Self::Scenario(_) | Self::Rest(_) => Vec::new(),
        }
    }

    pub fn span(&self, model: &Model) -> Span {
        match self {
            Self::Code { span, .. } => *span,
            Self::Scenario(index) => model.scenarios[*index].span,
            Self::Trail(Track::Inputs, inputs) => model[InputId::new(inputs[0] as usize)].span,
            _ => self.marks().first().map_or_else(Span::default, |&mark| span_at(model, mark)),
        }
    }

    pub fn describe(&self, model: &Model) -> String {
        match self {
            Self::States(states) => format!("be in {}", show_states(model, states)),
            Self::Clause { transition, clause, holds } => {
                let guard = model[*transition].guard.condition().expect("clauses are in guards");
                let clause = model.show_expr(guard.clauses()[*clause as usize]);
                format!("`{clause}` is {holds} and decides {}", model.show_transition(*transition))
            }
            Self::Trail(Track::Hops(control), path) => control.show_path(model, path),
            Self::Trail(Track::Inputs, inputs) => {
                let name = |&input: &u32| model[InputId::new(input as usize)].name.as_str();
                format!("send {}", inputs.iter().map(name).collect::<Vec<_>>().join(", "))
            }
            Self::Scenario(index) => format!("the scenario \"{}\"", model.scenarios[*index].name),
            Self::Requirement { tag, count, .. } => {
                format!("all of @{tag}, which stands in {}", counted(*count, "place"))
            }
            Self::Code { words, .. } | Self::Rest(words) => words.clone(),
        }
    }
}
