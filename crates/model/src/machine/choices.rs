//! What a model leaves to the implementation.
//!
//! Wherever a step can go several ways, it asks its [`Choices`] for one. Taking the same step again
//! after each [`Choices::advance`] gives all its outcomes, so the interpreter itself never branches.

use std::sync::Arc;

use super::Machine;
use super::fault::FaultKind;
use super::frame::Frame;
use super::program::Test;
use super::spread::Spread;
use crate::code::statement::StatementKind;
use crate::draft::Priority;
use crate::model::Model;
use crate::model::id::{InputId, ObserverId, StateId, TransitionId};
use crate::source::Span;

/// The most outcomes of one step that anyone follows.
pub const MAX_OUTCOMES: usize = 100_000;
/// Of a range with no more numbers, each is always an outcome.
const NARROW: u64 = 256;
/// A sample cuts a range into so many parts, and has the ends of each.
const SAMPLED_PARTS: i128 = 4;
/// It may also have so many of the model's constants, with their neighbours.
const MAX_LANDMARKS: usize = 8;

/// The ways that a step goes. By default each is the first.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// For each choice in the step, the way taken and the last that there is.
    picks: Vec<(u64, u64)>,
    /// How many the running step has made.
    made: usize,
    /// The state of a generator that picks in their place.
    dice: Option<u64>,
    /// Where time is real, when the step happened.
    pub real_time: Option<RealTime>,
    pub breadth: Breadth,
    /// What the outcomes lack, as far as the step just taken shows.
    pub left_out: LeftOut,
}

/// Which numbers of a wide range are outcomes.
#[derive(Clone, Debug, Default)]
pub enum Breadth {
    /// All, unless they are more than [`MAX_OUTCOMES`].
    #[default]
    All,
    /// A sample.
    Glance,
    /// A sample where the reply will tell the number, and else all. It will lack these observers.
    BeforeReply(Arc<[ObserverId]>),
    /// There, those that can give this reply, and a sample to show what else was allowed.
    AfterReply(Arc<Heard>),
}

/// What a reply has to say of the numbers that were chosen.
#[derive(Debug)]
pub struct Heard {
    pub numbers: Vec<i64>,
    /// The observers that it lacks, or that are not compared.
    pub missing: Arc<[ObserverId]>,
}

/// Outcomes of a step that were passed over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeftOut {
    #[default]
    Nothing,
    /// None of them can give the reply that came.
    Unfitting,
    /// The reply will tell which of them it was.
    UntilReply,
    ForGood,
}

/// A step took effect between so many milliseconds after the end of the one before.
#[derive(Clone, Copy, Debug)]
pub struct RealTime {
    pub earliest: i64,
    pub latest: i64,
}

impl Choices {
    /// For a model that stands in for an implementation.
    pub fn random(seed: u64) -> Self {
        Self { dice: Some(seed), ..Self::default() }
    }

    /// For all the outcomes of a step.
    pub fn in_turn(real_time: Option<RealTime>, breadth: Breadth) -> Self {
        Self { real_time, breadth, ..Self::default() }
    }

    /// Moves on to the next outcome of the step just taken. After the last it says no, and is ready
    /// for another step.
    #[inline]
    pub fn advance(&mut self) -> bool {
        while let Some((taken, last)) = self.picks.pop() {
            if taken < last {
                self.picks.push((taken + 1, last));
                return true;
            }
        }
        false
    }

    /// Gives up the outcomes that are left.
    pub fn abandon(&mut self) {
        self.picks.clear();
    }

    #[inline]
    pub(super) fn rewind(&mut self) {
        (self.made, self.left_out) = (0, LeftOut::Nothing);
    }

    /// One of `0..=last`.
    fn pick(&mut self, last: u64) -> u64 {
        if last == 0 {
            return 0;
        }
        if let Some(state) = &mut self.dice {
            return ((u128::from(split_mix(state)) * (u128::from(last) + 1)) >> 64) as u64;
        }
        if self.picks.get(self.made).is_none_or(|&(_, known)| known != last) {
            self.picks.truncate(self.made);
            self.picks.push((0, last));
        }
        self.made += 1;
        self.picks[self.made - 1].0
    }
}

/// SplitMix64 (Steele, Lea and Flood, 2014).
fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

impl Frame<'_> {
    /// One of `first..=last`. An empty range is an error in the model.
    pub(super) fn choose(&mut self, first: i64, last: i64, span: Span) -> Option<i64> {
        if last < first {
            self.raise(FaultKind::NothingToChoose, span);
        }
        // After a fault the ends mean nothing, and neither would the outcomes.
        self.is_sound()
            .then(|| first.wrapping_add_unsigned(self.effects.choices.pick(last.abs_diff(first))))
    }

    /// The same for a number that goes where `spread` says, so that a few may stand for all.
    pub(super) fn choose_number(
        &mut self,
        first: i64,
        last: i64,
        spread: &Spread,
        span: Span,
    ) -> Option<i64> {
        let width = last.abs_diff(first);
        if last < first || self.effects.choices.dice.is_some() || !self.is_sound() {
            return self.choose(first, last, span);
        }
        let (line, observer) = match spread {
            Spread::Delay => {
                let jitter = &mut self.effects.scratch.jitter;
                *jitter = jitter.saturating_add_unsigned(width);
                return Some(first);
            }
            _ if width < NARROW => return self.choose(first, last, span),
            Spread::Told(telling) => (telling.line(self), telling.observer),
            Spread::Compared(_) | Spread::Hidden => (None, None),
        };
        let is_shown = |missing: &[ObserverId]| observer.is_none_or(|it| !missing.contains(&it));
        let landmarks = || {
            let all = self.machine.model.program.landmarks.iter();
            let within = all.filter(|it| (first..=last).contains(it)).take(MAX_LANDMARKS);
            within.flat_map(|&it| [-1, 0, 1].map(|step| i128::from(it) + step)).collect()
        };
        let (mut numbers, left_out): (Vec<i128>, _) =
            match (spread, &self.effects.choices.breadth, line) {
                (Spread::Compared(near), ..) => {
                    (near.iter().map(|&it| it.into()).collect(), LeftOut::Nothing)
                }
                (_, Breadth::AfterReply(heard), Some((offset, slope)))
                    if is_shown(&heard.missing) =>
                {
                    let solved = heard.numbers.iter().map(|&it| (i128::from(it) - offset) / slope);
                    (solved.collect(), LeftOut::Unfitting)
                }
                (_, Breadth::BeforeReply(missing), Some(_)) if is_shown(missing) => {
                    (Vec::new(), LeftOut::UntilReply)
                }
                (_, Breadth::Glance, _) => (landmarks(), LeftOut::ForGood),
                _ if width >= MAX_OUTCOMES as u64 => (landmarks(), LeftOut::ForGood),
                _ => return self.choose(first, last, span),
            };
        let cut = |part| i128::from(first) + i128::from(width) * part / SAMPLED_PARTS;
        numbers.extend((0..=SAMPLED_PARTS).map(cut));
        numbers.retain(|it| (first.into()..=last.into()).contains(it));
        numbers.sort_unstable();
        numbers.dedup();
        self.effects.choices.left_out = self.effects.choices.left_out.max(left_out);
        self.choose_among(numbers).map(|it| it as i64)
    }

    pub(super) fn choose_among<T>(&mut self, ways: impl IntoIterator<Item = T>) -> Option<T> {
        let mut ways: smallvec::SmallVec<[T; 4]> = ways.into_iter().collect();
        let last = ways.len().checked_sub(1)?;
        Some(ways.swap_remove(self.effects.choices.pick(last as u64) as usize))
    }
}

impl Machine<'_> {
    /// Under `priority any`, where two guards have been seen to hold.
    #[cold]
    pub(super) fn select_any(
        &self,
        state: StateId,
        input: InputId,
        frame: &mut Frame<'_>,
    ) -> Option<TransitionId> {
        let mut enabled = self.model.program.candidates(state, input).to_vec();
        enabled.retain(|&transition| match &self.arrow(transition).test {
            Test::Always => true,
            Test::Never | Test::Else => false,
            Test::When(condition, _) => condition(frame) != 0,
        });
        frame.choose_among(enabled)
    }
}

/// What makes a model leave a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Latitude {
    Choose(Span),
    Window(Span),
    AnyPriority,
}

impl Model {
    /// Whether a step may have several outcomes.
    pub fn leaves_choices(&self) -> bool {
        self.program.leaves_choices
    }

    /// The statements that leave a choice, and then the priority if it does.
    pub fn latitudes(&self) -> impl Iterator<Item = Latitude> {
        let written = self.statements().filter_map(|statement| match statement.kind {
            StatementKind::Choose(_) => Some(Latitude::Choose(statement.span)),
            StatementKind::Schedule(_) if statement.exprs.len() == 2 => {
                Some(Latitude::Window(statement.span))
            }
            _ => None,
        });
        written.chain((self.priority == Priority::Any).then_some(Latitude::AnyPriority))
    }
}
