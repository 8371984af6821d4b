//! Derives the argument values worth sending in a configuration.
//!
//! The zeros of the comparisons cut a parameter's domain into intervals in which every comparison
//! comes out the same. Where the value is only compared, the ends of an interval stand for all of
//! it. Where it is kept or sent, the interval is enumerated if it is small, and sampled if not.

use smallvec::SmallVec;

use super::Machine;
use super::compile::Frame;
use super::effects::Effects;
use super::layout::state_in;
use super::parameter_use::{ParameterUse, Probe};
use super::program::{Arrow, Test};
use crate::id::InputId;
use crate::model::Parameter;
use crate::stimulus::{Args, Stimulus};

/// The most values of one parameter that are enumerated in one configuration.
pub const ENUMERATED_VALUES: usize = 1024;
/// The most stimuli for one input in one configuration.
const MAX_STIMULI: usize = 4 * ENUMERATED_VALUES;
const NEWTON_STEPS: usize = 48;

/// A machine in a configuration.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub machine: &'a Machine<'a>,
    pub config: &'a [i64],
}

/// Appends stimuli for an input, enumerating at most `allowance` values of each parameter.
///
/// Returns whether they are exhaustive: whatever the sides can do together on this input,
/// they do on one of these stimuli.
#[inline]
pub fn derive_stimuli(
    sides: &[Side<'_>],
    input: InputId,
    allowance: usize,
    stimuli: &mut Vec<Stimulus>,
) -> bool {
    let parameters = &sides[0].machine.model[input].parameters;
    if parameters.is_empty() {
        stimuli.push(Stimulus { input, args: Args::new() });
        return true;
    }
    Derivation::new(sides, input, parameters).run(allowance, stimuli)
}

/// The transitions that one side might take on the input.
struct Choice<'a> {
    config: SmallVec<[i64; 16]>,
    arrows: SmallVec<[&'a Arrow; 4]>,
}

struct Derivation<'a> {
    input: InputId,
    parameters: &'a [Parameter],
    choices: SmallVec<[Choice<'a>; 2]>,
    args: Args,
    effects: Effects,
    exhaustive: bool,
}

type Points = SmallVec<[i64; 16]>;

impl<'a> Derivation<'a> {
    fn new(sides: &[Side<'a>], input: InputId, parameters: &'a [Parameter]) -> Self {
        let choices = sides.iter().map(|&Side { machine, config }| {
            let state = state_in(config);
            let written = machine
                .model
                .program
                .candidates(state, input)
                .iter()
                .map(|&each| machine.arrow(each));
            Choice {
                config: config.into(),
                arrows: written.chain(machine.sneak_arrow(state, input)).collect(),
            }
        });
        let args = parameters.iter().map(|parameter| parameter.ty.plainest()).collect();
        Self {
            input,
            parameters,
            choices: choices.collect(),
            args,
            effects: Effects::default(),
            exhaustive: true,
        }
    }

    fn any_use(&self, position: usize, is: impl Fn(&ParameterUse) -> bool) -> bool {
        self.choices.iter().flat_map(|choice| &choice.arrows).any(|arrow| is(&arrow.uses[position]))
    }

    fn run(mut self, allowance: usize, stimuli: &mut Vec<Stimulus>) -> bool {
        self.extend(0, self.fair_allowance(allowance), MAX_STIMULI, stimuli);
        self.exhaustive
    }

    /// Lowers the allowance until the parameters that need enumerating fit together.
    fn fair_allowance(&self, mut allowance: usize) -> usize {
        let widths: SmallVec<[usize; 4]> = (0..self.parameters.len())
            .filter(|&position| self.any_use(position, |used| used.tangled || used.flows))
            .map(|position| self.parameters[position].ty.bounds())
            .map(|(min, max)| {
                usize::try_from(max.abs_diff(min)).unwrap_or(usize::MAX).saturating_add(1)
            })
            .collect();
        let tuples = |allowance: usize| {
            widths.iter().fold(1, |all, &width| width.min(allowance).saturating_mul(all))
        };
        while tuples(allowance) > MAX_STIMULI {
            allowance /= 2;
        }
        allowance
    }

    /// Chooses the arguments from `position` on, in at most `room` ways.
    fn extend(
        &mut self,
        position: usize,
        allowance: usize,
        room: usize,
        stimuli: &mut Vec<Stimulus>,
    ) {
        let Some(parameter) = self.parameters.get(position) else {
            stimuli.push(Stimulus { input: self.input, args: self.args.clone() });
            return;
        };
        let mut values = self.values(position, allowance);
        if values.len() > room {
            self.exhaustive = false;
            // Turning the choice with each tuple lets every value of a late parameter appear.
            let turn = stimuli.len() % values.len();
            values.rotate_left(turn);
            values.truncate(room);
        }
        for &value in &values {
            self.args[position] = value;
            self.extend(position + 1, allowance, room / values.len(), stimuli);
        }
        self.args[position] = parameter.ty.plainest();
    }

    fn values(&mut self, position: usize, allowance: usize) -> Points {
        let ty = &self.parameters[position].ty;
        if !self.any_use(position, |used| used.tangled || used.flows || !used.probes.is_empty()) {
            return Points::from_slice(&[ty.plainest()]);
        }
        let (min, max) = ty.bounds();
        let mut points =
            Points::from_slice(&if ty.is_finite() { [min, max, min] } else { [-1, 0, 1] });
        self.add_boundaries(position, &mut points);
        points.retain(|point| (min..=max).contains(point));
        points.sort_unstable();
        points.dedup();

        let (first, last) = (points[0], points[points.len() - 1]);
        if first > min && self.tells_apart(position, first)
            || last < max && self.tells_apart(position, last)
        {
            self.exhaustive = false;
        }
        let gaps: SmallVec<[(i64, i64); 4]> = (points.windows(2))
            .map(|pair| (pair[0] + 1, pair[1]))
            .filter(|&(from, to)| from < to && self.tells_apart(position, from))
            .collect();
        let inside = gaps.iter().fold(0, |all, (from, to)| to.abs_diff(*from).saturating_add(all));
        let enumerates = inside <= allowance as u64;
        self.exhaustive &= enumerates;
        for (from, to) in gaps {
            if enumerates {
                points.extend(from..to)
            } else {
                points.extend([from, from.midpoint(to)])
            }
        }
        points.sort_unstable();
        points.dedup();
        points
    }

    /// Whether values in the interval around this one can lead to different results.
    fn tells_apart(&mut self, position: usize, value: i64) -> bool {
        if self.any_use(position, |used| used.tangled) {
            return true;
        }
        self.args[position] = value;
        self.choices.iter_mut().any(|Choice { config, arrows }| {
            let mut frame = Frame::new(config, &self.args, &mut self.effects);
            let mut holds = |arrow: &Arrow| match &arrow.test {
                Test::When(..) if arrow.uses[position].guard_looks_ahead => None,
                Test::When(condition, _) => frame.peek(condition).map(|value| value != 0),
                Test::Always => Some(true),
                Test::Never => Some(false),
                Test::Else => None,
            };
            arrows.iter().filter(|arrow| arrow.uses[position].flows).any(|arrow| match arrow.test {
                Test::Else => arrows.iter().all(|other| holds(other) != Some(true)),
                _ => holds(arrow) != Some(false),
            })
        })
    }

    /// Adds each zero of each probe, and the value on either side.
    fn add_boundaries(&mut self, position: usize, points: &mut Points) {
        let ty = &self.parameters[position].ty;
        for Choice { config, arrows } in &mut self.choices {
            for Probe { difference, affine } in
                arrows.iter().flat_map(|arrow| &arrow.uses[position].probes)
            {
                let mut overflowed = false;
                let mut at = |value: i64| {
                    self.args[position] = value;
                    self.effects.overflowed = false;
                    let mut frame = Frame::new(config, &self.args, &mut self.effects);
                    let result = difference(&mut frame);
                    overflowed |= frame.effects.overflowed;
                    (frame.fault.is_none() && !frame.effects.overflowed)
                        .then_some(i128::from(result))
                };
                let zeros = if *affine {
                    newton_step(&mut at, ty.plainest()).into_iter().collect()
                } else {
                    some_zeros(&mut at, ty.bounds())
                };
                points.extend(
                    zeros
                        .iter()
                        .flat_map(|zero| [zero.saturating_sub(1), *zero, zero.saturating_add(1)]),
                );
                self.exhaustive &= !(*affine && overflowed);
            }
        }
    }
}

/// The zero of the line through `from` and the next value, rounded down.
fn newton_step(at: &mut impl FnMut(i64) -> Option<i128>, from: i64) -> Option<i64> {
    let here = at(from)?;
    let slope = at(from.checked_add(1)?)? - here;
    let zero = i128::from(from) + (-here * slope.signum()).checked_div_euclid(slope.abs())?;
    Some(zero.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

/// Zeros of a curve, as far as Newton's method and bisection find them from a few places.
fn some_zeros(at: &mut impl FnMut(i64) -> Option<i128>, (min, max): (i64, i64)) -> Points {
    // Further out, a product of two values would overflow.
    const FAR: i64 = 1 << 31;
    let (min, max) = if (min, max) == (i64::MIN, i64::MAX) { (-FAR, FAR) } else { (min, max) };
    let starts = [min, 0.clamp(min, max), max.saturating_sub(1).max(min)];
    let mut zeros = Points::new();
    for start in starts {
        let steps = std::iter::successors(Some(start), |&from| {
            newton_step(at, from).filter(|&to| to != from)
        });
        zeros.extend(steps.take(NEWTON_STEPS).last());
    }
    for (mut low, mut high) in [(starts[0], starts[1]), (starts[1], max)] {
        let mut sign = |value| at(value).map(i128::signum);
        // A stair such as `x / 10` has a run of zeros, and each end of the run is a boundary.
        for end in [sign(low), sign(high)] {
            let (outer_low, outer_high) = (low, high);
            let low_side = sign(low) == end;
            while high.abs_diff(low) > 1 && (sign(high) == end) != low_side {
                let middle = low.midpoint(high);
                if (sign(middle) == end) == low_side { low = middle } else { high = middle }
            }
            zeros.push(low);
            (low, high) = (outer_low, outer_high);
        }
    }
    zeros
}
