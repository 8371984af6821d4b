//! Time in a model that leaves choices.
//!
//! There a timer's slot only says whether it runs, and the configuration ends in a zone that holds
//! all the moments at which the timers may run out. So a wait has one outcome for each order of
//! events, however many milliseconds a window spans.

use smallvec::SmallVec;

use super::Machine;
use super::choices::RealTime;
use super::fault::FaultKind;
use super::frame::Frame;
use super::layout::{DUE, RUNNING};
use super::spread::Spread;
use super::zone::{NOW, ORIGIN, Zone, end_of};
use crate::model::Model;
use crate::model::id::{InputId, TimerId};
use crate::source::Span;

/// A longer time counts as this, which is millions of years and keeps sums within 64 bits.
const FOREVER: i64 = 1 << 58;
/// A real timer may be off by a quarter of its delay, up to this, which suits even a server that
/// counts in whole seconds.
const WIDEST_MARGIN: i64 = 1200;
/// Timers go off late rather than early, so a short one may be late by 60%, within these bounds.
const LATENESS: (i64, i64) = (25, 100);

type OwnZone = Zone<SmallVec<[i64; 16]>>;
type Timers = SmallVec<[usize; 4]>;

/// When the first of the running timers may run out, in milliseconds from now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// None runs out sooner.
    pub opens: i64,
    /// One has run out by then.
    pub closes: i64,
    /// Whether no other timer can run out at another moment.
    pub is_alone: bool,
}

impl Model {
    /// A configuration without the moments at which its timers may run out.
    pub fn untimed<'c>(&self, config: &'c [i64]) -> &'c [i64] {
        &config[..config.len() - self.program.layout.zone.len()]
    }

    /// Whether all that may happen from `inner` may happen from `outer` too, as they differ only in
    /// how much is known of the timers.
    pub fn includes(&self, outer: &[i64], inner: &[i64]) -> bool {
        let mut bounds = self.program.layout.zone.clone();
        self.untimed(outer) == self.untimed(inner) && bounds.all(|at| inner[at] <= outer[at])
    }

    /// Nothing where no timer runs, or where the model leaves no choices.
    pub fn window(&self, config: &[i64]) -> Option<Window> {
        let zone = Zone::new(&config[self.program.layout.zone.clone()]);
        let ends = self.running_timers(config).into_iter().map(end_of);
        let ends: Timers = ends.filter(|_| !zone.slots().is_empty()).collect();
        let first = *ends.first()?;
        Some(Window {
            opens: ends.iter().map(|&end| zone.least(end, ORIGIN)).min()?,
            closes: ends.iter().map(|&end| zone.most(end, ORIGIN)).min()?,
            is_alone: ends
                .iter()
                .all(|&end| zone.most(end, first) == 0 && zone.most(first, end) == 0),
        })
    }

    fn running_timers(&self, config: &[i64]) -> Timers {
        let slots = &config[self.program.layout.timers.clone()];
        (0..slots.len()).filter(|&timer| slots[timer] == RUNNING).collect()
    }
}

impl Frame<'_> {
    fn zone(&mut self) -> Zone<&mut [i64]> {
        Zone::new(&mut self.config[self.machine.model.program.layout.zone.clone()])
    }

    /// Starts a timer that runs out from `least` to `most` milliseconds from now.
    pub(super) fn start_timer(&mut self, timer: TimerId, least: i64, most: i64, span: Span) {
        if most < least {
            return self.raise(FaultKind::NothingToChoose, span);
        }
        let [mut least, mut most] = [least, most].map(|ms| ms.clamp(0, FOREVER));
        if self.effects.choices.real_time.is_some() {
            let margin = |ms: i64| (ms / 4).min(WIDEST_MARGIN);
            least -= margin(least);
            most += margin(most).max((most * 3 / 5).clamp(LATENESS.0, LATENESS.1));
        }
        let is_due = least == 0 && self.choose(0, most.min(1), span) == Some(0);
        let slot = self.machine.model.program.layout.timer(timer);
        self.config[slot] = if is_due { DUE } else { RUNNING };
        self.zone().place(end_of(timer.index()), least.max(1), most.max(1));
    }
}

impl Machine<'_> {
    /// Runs the start or an input, or with nothing to do a wait of `ms`. In real time, timers may
    /// run out before and after it.
    pub(super) fn in_time(
        &self,
        ms: i64,
        frame: &mut Frame<'_>,
        act: impl FnOnce(&mut Frame<'_>) -> bool,
    ) -> bool {
        let ms = ms.min(FOREVER);
        let real_time = frame.effects.choices.real_time;
        let span = real_time.unwrap_or(RealTime { earliest: ms, latest: ms });
        self.pass_time(span, frame);
        let has_acted = act(frame);
        if has_acted && real_time.is_some() {
            self.pass_time(span, frame);
        }
        // What a stopped timer leaves behind would tell equal configurations apart.
        let running = self.model.running_timers(frame.config);
        let mut zone = frame.zone();
        for timer in (0..self.model.timers.len()).filter(|timer| !running.contains(timer)) {
            zone.place(end_of(timer), 0, 0);
        }
        zone.move_origin(span.latest);
        has_acted
    }

    /// Returns whether the input was handled.
    pub(super) fn react_in_time(&self, input: InputId, frame: &mut Frame<'_>) -> bool {
        if Some(input) != self.model.wait {
            return self.in_time(0, frame, |frame| self.take(input, frame));
        }
        self.in_time(frame.args[0], frame, |_| false);
        true
    }

    /// Goes from one timer's end to the next, and stops at some moment in the span.
    fn pass_time(&self, span: RealTime, frame: &mut Frame<'_>) {
        if self.model.program.countdowns.are_used_in_waits {
            return self.pass_exact_time(span.latest, frame);
        }
        while span.latest > 0 && frame.spend() {
            if self.go_to_next_moment(span, frame) != Some(true) || !self.settle(frame) {
                break;
            }
        }
        self.model.count_down(frame.config, span.latest);
    }

    /// The same where the timers in variables are used on the way. Those are plain numbers, so each
    /// millisecond at which a window may end is an outcome of its own.
    fn pass_exact_time(&self, end: i64, frame: &mut Frame<'_>) {
        let mut now = frame.zone().most(NOW, ORIGIN);
        while now < end && frame.spend() {
            let unwatched = self.time_unwatched(frame.config);
            let stop = unwatched.map_or(end, |ms| end.min(now.saturating_add(ms)));
            self.go_to_next_moment(RealTime { earliest: stop, latest: stop }, frame);
            let (first, last) = (frame.zone().least(NOW, ORIGIN), frame.zone().most(NOW, ORIGIN));
            let Some(next) = frame.choose_number(first, last, &Spread::Hidden, Span::default())
            else {
                break;
            };
            frame.zone().at_least(NOW, ORIGIN, next).and_then(|it| it.at_most(NOW, ORIGIN, next));
            self.model.count_down(frame.config, next - std::mem::replace(&mut now, next));
            if !self.settle(frame) {
                break;
            }
        }
    }

    /// Says whether timers are due at it. If not, the span has been reached.
    fn go_to_next_moment(&self, span: RealTime, frame: &mut Frame<'_>) -> Option<bool> {
        let running = self.model.running_timers(frame.config);
        let mut zone: OwnZone = Zone::new(SmallVec::from_slice(frame.zone().slots()));
        zone.let_run_until(span.latest);
        let zone = running.iter().try_fold(zone, |zone, &it| zone.at_least(end_of(it), NOW, 0))?;
        let runs_out = |zone: &OwnZone, timer| zone.clone().at_most(end_of(timer), NOW, 0);
        let runs_on = |zone: OwnZone, timer| zone.at_least(end_of(timer), NOW, 1);

        // Each way is the place of the first timer that runs out, or one past them all.
        let (mut ways, mut rest) = (Vec::new(), Some(zone));
        for (place, &timer) in running.iter().enumerate() {
            ways.extend(rest.as_ref().and_then(|it| runs_out(it, timer)).map(|it| (place, it)));
            rest = rest.and_then(|it| runs_on(it, timer));
        }
        let calm = rest.and_then(|it| it.at_least(NOW, ORIGIN, span.earliest));
        ways.extend(calm.map(|it| (running.len(), it)));
        let (first, mut zone) = frame.choose_among(ways)?;

        let mut due = Timers::from_iter(running.get(first).copied());
        for &timer in running.iter().skip(first + 1) {
            let together = runs_out(&zone, timer).map(|it| (Some(timer), it));
            let later = runs_on(zone, timer).map(|it| (None, it));
            let (also, narrowed) = frame.choose_among(together.into_iter().chain(later))?;
            due.extend(also);
            zone = narrowed;
        }
        let layout = &self.model.program.layout;
        frame.config[layout.zone.clone()].copy_from_slice(zone.slots());
        due.iter().for_each(|&timer| frame.config[layout.timers.start + timer] = DUE);
        Some(!due.is_empty())
    }
}
