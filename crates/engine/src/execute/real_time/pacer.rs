//! Chooses when each wait of a test really ends, and notes when each step really came.

use std::ops::Range;
use std::time::Duration;

use super::timeline::{Moment, Precedence, Timeline, is_reordering};
use crate::execute::implementation::{Clock, Implementation};
use crate::execute::simulation::Simulation;

/// Two moments that have less than this part of their margin between them are too near.
const LEAST_PART_OF_MARGIN: f64 = 0.25;

/// All its times are milliseconds since the reset began.
pub(in crate::execute) struct Pacer<'t> {
    timeline: &'t Timeline,
    /// For the reset and each step so far: the implementation took it at some time in this span.
    spans: Vec<Range<f64>>,
    /// What an input took in the attempt before.
    earlier_latency: f64,
}

/// A time that a wait's end should stay clear of, and by how much.
struct Bound {
    time: f64,
    margin: f64,
}

impl<'t> Pacer<'t> {
    pub(super) fn new(timeline: &'t Timeline, earlier_latency: f64) -> Self {
        Self { timeline, spans: Vec::new(), earlier_latency }
    }

    /// Notes the span of the step that `take` makes, and tells it when to end if it is a wait.
    pub fn pace<T>(
        &mut self,
        implementation: &mut dyn Implementation,
        take: impl FnOnce(&mut dyn Implementation, Option<Duration>) -> T,
    ) -> T {
        let mut began = ms_in_test(implementation);
        let wait_until = self.timeline.waits[self.spans.len()].map(|ms| {
            began = self.end_of_wait(began + ms).max(began);
            Duration::try_from_secs_f64(began / 1000.0).unwrap_or(Duration::MAX)
        });
        let outcome = take(implementation, wait_until);
        let now = ms_in_test(implementation);
        self.spans.push(began.min(now)..now);
        outcome
    }

    pub fn note_reset(&mut self, implementation: &dyn Implementation) {
        self.spans.push(0.0..ms_in_test(implementation));
    }

    /// Where timers ended too close together in the last step, their outputs may come in any order.
    pub fn put_in_order(&self, outputs: &mut Vec<String>, expected: &Simulation<'_>) {
        let mut swaps = self.timeline.swaps.iter().filter(|it| it.step + 1 == self.spans.len());
        if swaps.any(|swap| self.is_too_near(swap)) && is_reordering(outputs, &expected.outputs()) {
            *outputs = expected.outputs();
        }
    }

    /// The mean time that an input takes.
    pub(super) fn latency(&self) -> f64 {
        let steps = self.spans.iter().zip(&self.timeline.waits).skip(1);
        let inputs =
            steps.filter(|(_, wait)| wait.is_none()).map(|(span, _)| span.end - span.start);
        let (sum, count) = inputs.fold((0.0, 0.0), |(sum, count), ms| (sum + ms, count + 1.0));
        self.earlier_latency.max(sum / f64::max(count, 1.0))
    }

    /// Counted from 1: the first step so far for which the model's expectation may not hold.
    pub(super) fn first_untimely_step(&self) -> Option<usize> {
        let mut due = self.timeline.needs.iter().take_while(|need| need.step < self.spans.len());
        due.find(|need| self.is_too_near(need)).map(|need| need.step)
    }

    fn is_too_near(&self, &Precedence { earlier, later, margin, .. }: &Precedence) -> bool {
        self.earliest(later) - self.latest(earlier) < margin * LEAST_PART_OF_MARGIN
    }

    /// As near to `said` as the margins allow. Where they do not all fit, all shrink alike.
    fn end_of_wait(&self, said: f64) -> f64 {
        let Timeline { needs, wishes, waits, .. } = self.timeline;
        let wait = self.spans.len();
        let next_wait = (wait + 1..waits.len()).find(|&step| waits[step].is_some());
        // The inputs up to the next wait follow at once, so their times are chosen here too.
        let chosen = wait..next_wait.unwrap_or(waits.len());
        let floor = |need: &Precedence| {
            (need.earlier.step < wait && chosen.contains(&need.later.step)).then(|| Bound {
                time: self.latest(need.earlier) - need.later.after,
                margin: need.margin,
            })
        };
        let ceiling = |need: &Precedence| {
            (need.later.step < wait && chosen.contains(&need.earlier.step)).then(|| Bound {
                time: self.earliest(need.later) - need.earlier.after,
                margin: need.margin,
            })
        };
        let floors: Vec<_> = needs.iter().filter_map(floor).collect();
        let ceilings: Vec<_> = needs.iter().filter_map(ceiling).collect();
        let rooms = floors.iter().flat_map(|low| {
            ceilings.iter().map(|high| (high.time - low.time) / (low.margin + high.margin))
        });
        let scale = rooms.fold(1.0, f64::min).max(0.0);

        let latency = self.latency();
        let wished = wishes.iter().filter_map(floor).map(|wish| wish.time + wish.margin);
        let leaving_time_for_inputs = needs.iter().filter_map(|need| {
            ceiling(need)
                .map(|it| it.time - it.margin - latency * (need.earlier.step - wait) as f64)
        });
        let end = leaving_time_for_inputs.fold(wished.fold(said, f64::max), f64::min);
        floors.iter().map(|low| low.time + scale * low.margin).fold(end, f64::max)
    }

    fn earliest(&self, moment: Moment) -> f64 {
        self.spans[moment.step].start + moment.after
    }

    fn latest(&self, moment: Moment) -> f64 {
        self.spans[moment.step].end + moment.after
    }
}

fn ms_in_test(implementation: &dyn Implementation) -> f64 {
    implementation.elapsed(Clock::Test).unwrap_or_default().as_secs_f64() * 1000.0
}
