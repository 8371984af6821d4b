//! Watches for a sequence of hops or of inputs.

use std::sync::Arc;

use sneakpath_model::{InputId, Mark, Model};

use super::Phase;
use crate::explore::control_graph::Control;
use crate::explore::space::{LabelId, Walker};

/// What the symbols of a trail are. A step that has none does not interrupt it.
#[derive(Clone)]
pub(crate) enum Track {
    Hops(Arc<Control>),
    /// A wait is no input.
    Inputs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// One right after the other.
    Direct,
    /// The same, and as the first of a test.
    FromReset,
    /// In order, with anything between them.
    Loose,
}

pub(crate) struct Trail {
    pub track: Track,
    pub symbols: Arc<[u32]>,
    pub manner: Manner,
}

impl Trail {
    pub fn cue(&self) -> Mark {
        match &self.track {
            _ if self.manner == Manner::FromReset => Mark::Started,
            Track::Hops(control) => Mark::Fired(control.hop(self.symbols[0]).fired[0]),
            Track::Inputs => Mark::Sent(InputId::new(self.symbols[0] as usize)),
        }
    }

    /// Without time, a step that has no symbols changes nothing, so only one input leads further.
    pub(super) fn only_input(&self, model: &Model, matched: u32) -> Option<InputId> {
        if model.wait.is_some() || self.manner == Manner::Loose {
            return None;
        }
        let next = self.symbols[matched as usize];
        match &self.track {
            Track::Hops(control) => model[control.hop(next).fired[0]]
                .sole_trigger()
                .filter(|&input| model.signal(input).is_none()),
            Track::Inputs => Some(InputId::new(next as usize)),
        }
    }

    pub(super) fn start(&self, marks: &[Mark]) -> Phase {
        let phase = if self.manner == Manner::FromReset { Phase::Partway(0) } else { Phase::Idle };
        match &self.track {
            Track::Hops(control) => self.follow(phase, &control.read(marks)),
            Track::Inputs => phase,
        }
    }

    #[inline]
    pub(super) fn advance(&self, walker: &Walker<'_>, phase: Phase, label: LabelId) -> Phase {
        match &self.track {
            Track::Hops(control) => match control.known(label) {
                Some(hops) => self.follow(phase, hops),
                None => self.follow(phase, &control.read(&walker.label(label).marks)),
            },
            Track::Inputs => match walker.label(label).stimulus.input {
                input if Some(input) == walker.model().wait => phase,
                input => self.follow(phase, &[input.index() as u32]),
            },
        }
    }

    #[inline]
    fn follow(&self, phase: Phase, seen: &[u32]) -> Phase {
        seen.iter().fold(phase, |phase, &symbol| match (phase, self.manner) {
            (Phase::Partway(matched), _) => self.next(matched as usize, symbol),
            (Phase::Idle, Manner::Direct | Manner::Loose) => self.next(0, symbol),
            _ => phase,
        })
    }

    #[inline]
    fn next(&self, matched: usize, symbol: u32) -> Phase {
        let wanted = &self.symbols;
        let matched = match self.manner {
            _ if wanted[matched] == symbol => matched + 1,
            Manner::FromReset => 0,
            Manner::Loose => matched,
            // The longest end of what was seen that the trail begins with.
            Manner::Direct => (0..matched)
                .rfind(|&kept| {
                    wanted[kept] == symbol && wanted[..matched].ends_with(&wanted[..kept])
                })
                .map_or(0, |kept| kept + 1),
        };
        match matched {
            0 => Phase::Idle,
            all if all == wanted.len() => Phase::Met,
            some => Phase::Partway(some as u32),
        }
    }
}
