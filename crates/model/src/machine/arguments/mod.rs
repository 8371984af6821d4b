//! Derives the argument values worth sending in a configuration.
//!
//! The zeros of the comparisons cut a parameter's domain into intervals in which every comparison
//! comes out the same. Where the value is only compared, the ends of an interval stand for all of
//! it. Where it is kept or sent, the interval is enumerated if it is small, and sampled if not.

mod composites;
mod domain;
mod symmetric;
mod usage;
mod waits;
mod zeros;

use composites::Supply;
pub(super) use composites::landmarks;
use domain::Domain;
use smallvec::{SmallVec, smallvec};
pub use symmetric::{Derived, derive_stimuli_by_symmetry};
use usage::Probe;
pub(super) use usage::{LaterGuards, ParameterUse};
use zeros::Points;

use super::Machine;
use super::effects::Effects;
use super::frame::Frame;
use super::program::{Arrow, Test};
use crate::model::Parameter;
use crate::model::id::InputId;
use crate::stimulus::Stimulus;
use crate::types::{Args, real_of};

/// The most values of one parameter that are enumerated in one configuration.
pub const ENUMERATED_VALUES: usize = 1024;
/// The most stimuli for one input in one configuration.
const MAX_STIMULI: usize = 4 * ENUMERATED_VALUES;
/// Seeing that each of so few values has to be sent is quicker than finding boundaries among them.
const FEW_VALUES: u64 = 16;
/// How many later parameters are considered in choosing one that is compared with them.
const LOOKAHEAD: usize = 2;
/// Turns a real difference into an integer with digits to spare.
const REAL_SCALE: f64 = (1_u64 << 40) as f64;

/// A machine in a configuration.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub machine: &'a Machine<'a>,
    pub config: &'a [i64],
}

/// Appends stimuli for an input in ascending order, enumerating at most `allowance` values of each
/// parameter.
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
    let model = sides[0].machine.model;
    if model[input].parameters.is_empty() {
        stimuli.push(Stimulus { input, args: Args::new() });
        return true;
    }
    if Some(input) == model.wait {
        return derive_waits(sides, input, stimuli);
    }
    Derivation::new(sides, input).run(allowance, stimuli)
}

/// Waits until the next timer runs out, and until just before. While all running timers run out
/// together, no other moment can matter.
fn derive_waits(sides: &[Side<'_>], wait: InputId, stimuli: &mut Vec<Stimulus>) -> bool {
    if sides[0].machine.model.has_countdowns() {
        let (waits, is_exhaustive) = waits::with_countdowns(sides);
        stimuli.extend(waits.into_iter().map(|ms| Stimulus { input: wait, args: smallvec![ms] }));
        return is_exhaustive;
    }
    let Side { machine, config } = sides[0];
    if let Some(window) = machine.model.window(config) {
        let waits = [window.opens - 1, window.closes].into_iter().filter(|&ms| ms > 0);
        stimuli.extend(waits.map(|ms| Stimulus { input: wait, args: smallvec![ms] }));
        return window.is_alone;
    }
    let remaining =
        || sides.iter().flat_map(|side| side.machine.model.program.layout.remaining(side.config));
    let Some(next) = remaining().min() else { return true };
    let waits = [next - 1, next.max(1)].into_iter().filter(|&ms| ms > 0);
    stimuli.extend(waits.map(|ms| Stimulus { input: wait, args: smallvec![ms] }));
    remaining().all(|ms| ms == next)
}

/// The transitions that one state of one side has on the input.
struct Choice<'a> {
    machine: &'a Machine<'a>,
    config: SmallVec<[i64; 16]>,
    arrows: SmallVec<[&'a Arrow; 4]>,
}

struct Derivation<'a> {
    /// The model's side, whose handles a test knows.
    own: Side<'a>,
    input: InputId,
    parameters: &'a [Parameter],
    choices: SmallVec<[Choice<'a>; 2]>,
    args: Args,
    effects: Effects,
    exhaustive: bool,
    /// For each parameter, its class, where one new value is to stand for all. It may be empty.
    classes: SmallVec<[Option<usize>; 4]>,
}

impl<'a> Derivation<'a> {
    fn new(sides: &[Side<'a>], input: InputId) -> Self {
        let model = sides[0].machine.model;
        let mut choices = SmallVec::new();
        for &Side { machine, config } in sides {
            for state in model.active_states(config) {
                let written =
                    model.transitions_from(state, input).iter().map(|&each| machine.arrow(each));
                let arrows: SmallVec<_> =
                    written.chain(machine.sneak_arrow(state, input)).collect();
                if !arrows.is_empty() {
                    choices.push(Choice { machine, config: config.into(), arrows });
                }
            }
        }
        let (parameters, args) = (&model[input].parameters, model[input].plainest_args());
        Self {
            own: sides[0],
            input,
            parameters,
            choices,
            args,
            effects: Effects::default(),
            exhaustive: true,
            classes: SmallVec::new(),
        }
    }

    /// Returns whether the stimuli are exhaustive.
    fn run(mut self, allowance: usize, stimuli: &mut Vec<Stimulus>) -> bool {
        let first = stimuli.len();
        self.extend(0, self.fair_allowance(allowance), MAX_STIMULI, stimuli);
        stimuli[first..].sort_unstable();
        self.exhaustive
    }

    fn any_use(&self, position: usize, is: impl Fn(&ParameterUse) -> bool) -> bool {
        self.choices
            .iter()
            .flat_map(|choice| &choice.arrows)
            .any(|arrow| arrow.uses.get(position).is_some_and(&is))
    }

    /// Lowers the allowance until the parameters that need enumerating fit together.
    fn fair_allowance(&self, mut allowance: usize) -> usize {
        let sizes: SmallVec<[usize; 4]> = (0..self.parameters.len())
            .filter(|&position| self.any_use(position, |used| used.tangled || used.flows))
            .filter(|&position| self.class_of(position).is_none())
            .map(|position| domain::size(&self.parameters[position].ty))
            .collect();
        let tuples = |allowance: usize| {
            sizes.iter().fold(1, |all, &size| size.min(allowance).saturating_mul(all))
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
        let Some(Parameter { ty, slot, .. }) = self.parameters.get(position) else {
            stimuli.push(Stimulus { input: self.input, args: self.args.clone() });
            return;
        };
        if !self.any_use(position, |used| used.tangled || used.flows || !used.probes.is_empty()) {
            return self.extend(position + 1, allowance, room, stimuli);
        }
        let (values, width) = (self.values(position, allowance), ty.width());
        let count = values.len() / width;
        if count == 0 {
            return;
        }
        self.exhaustive &= count <= room;
        // Where not all fit, turning the choice with each tuple lets every value appear in some.
        let turned = values.chunks(width).cycle().skip(stimuli.len() % count).take(count.min(room));
        for value in turned {
            self.args[*slot..][..width].copy_from_slice(value);
            self.extend(position + 1, allowance, room / count.min(room), stimuli);
        }
    }

    /// The slots of one value after another.
    fn values(&mut self, position: usize, allowance: usize) -> Points {
        if let Some(class) = self.class_of(position) {
            return self.held_and_one_more(position, class);
        }
        let ty = &self.parameters[position].ty;
        if !ty.is_basic() {
            let mut supply = Supply::new(self.own.machine.model, self.own.config, allowance);
            let values = supply.values(ty);
            self.exhaustive &= supply.is_all;
            return values.iter().flat_map(|items| ty.slots(items)).collect();
        }
        if let Some(collection) = ty.collection() {
            let (values, is_all) = domain::collections(ty, collection, allowance);
            self.exhaustive &= is_all;
            return values.iter().flat_map(|items| ty.slots(items)).collect();
        }
        // Between two points of the grid there are always more reals.
        self.exhaustive &= !ty.is_real();
        let domain = Domain::of(ty);
        let points = self.points(position, &domain, if ty.is_real() { 0 } else { allowance });
        let mut slots: Points = points.into_iter().map(|point| domain.slot(point)).collect();
        slots.dedup();
        slots
    }

    fn points(&mut self, position: usize, domain: &Domain<'_>, allowance: usize) -> Points {
        let &Domain { min, max, .. } = domain;
        if max.abs_diff(min) < FEW_VALUES.min(allowance as u64)
            && (min..=max).all(|point| self.tells_apart(position, domain.slot(point)))
        {
            return (min..=max).collect();
        }
        let mut points =
            Points::from_slice(&if domain.is_bounded { [min, max, min] } else { [-1, 0, 1] });
        self.add_boundaries(position, domain, &mut points);
        self.add_boundaries_ahead(position, domain, LOOKAHEAD, &mut points);
        points.retain(|point| (min..=max).contains(point));
        points.sort_unstable();
        points.dedup();

        let mut tells_apart = |point| self.tells_apart(position, domain.slot(point));
        let (first, last) = (points[0], points[points.len() - 1]);
        let is_open = first > min && tells_apart(first) || last < max && tells_apart(last);
        let gaps = points.windows(2).map(|pair| (pair[0] + 1, pair[1]));
        let gaps: SmallVec<[(i64, i64); 4]> =
            gaps.filter(|&(from, to)| from < to && tells_apart(from)).collect();
        let inside = gaps.iter().fold(0, |all, (from, to)| to.abs_diff(*from).saturating_add(all));
        let enumerates = inside <= allowance as u64;
        self.exhaustive &= enumerates && !is_open;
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
    fn tells_apart(&mut self, position: usize, slot: i64) -> bool {
        if self.any_use(position, |used| used.tangled) {
            return true;
        }
        self.args[self.parameters[position].slot] = slot;
        self.choices.iter_mut().any(|Choice { machine, config, arrows }| {
            let mut frame = Frame::new(machine, config, &self.args, &mut self.effects);
            let mut holds = |arrow: &Arrow| match &arrow.test {
                Test::When(..)
                    if arrow.uses.get(position).is_some_and(|used| used.guard_looks_ahead) =>
                {
                    None
                }
                Test::When(condition, _) => frame.peek(condition).map(|value| value != 0),
                Test::Always => Some(true),
                Test::Never => Some(false),
                Test::Else => None,
            };
            let mut flowing = arrows
                .iter()
                .filter(|arrow| arrow.uses.get(position).is_some_and(|used| used.flows));
            flowing.any(|arrow| match arrow.test {
                Test::Else => arrows.iter().all(|other| holds(other) != Some(true)),
                _ => holds(arrow) != Some(false),
            })
        })
    }

    /// Solves `x == y && y == 321` for `x`, by trying each later parameter at its own boundaries.
    fn add_boundaries_ahead(
        &mut self,
        position: usize,
        domain: &Domain<'_>,
        depth: usize,
        points: &mut Points,
    ) {
        if depth == 0 || !self.any_use(position, |used| used.tangled && used.guard_looks_ahead) {
            return;
        }
        let later = self.parameters.iter().enumerate().skip(position + 1);
        for (other, Parameter { ty, slot, .. }) in
            later.filter(|(_, each)| each.ty.is_number()).take(LOOKAHEAD)
        {
            let (other_domain, mut other_points) = (Domain::of(ty), Points::new());
            self.args[self.parameters[position].slot] = domain.slot(domain.plainest());
            self.add_boundaries(other, &other_domain, &mut other_points);
            self.add_boundaries_ahead(other, &other_domain, depth - 1, &mut other_points);
            other_points.sort_unstable();
            other_points.dedup();
            for point in other_points
                .into_iter()
                .filter(|point| (other_domain.min..=other_domain.max).contains(point))
            {
                self.args[*slot] = other_domain.slot(point);
                self.add_boundaries(position, domain, points);
            }
        }
    }

    /// Adds each zero of each probe, and the point on either side.
    fn add_boundaries(&mut self, position: usize, domain: &Domain<'_>, points: &mut Points) {
        let slot = self.parameters[position].slot;
        for Choice { machine, config, arrows } in &mut self.choices {
            let uses = arrows.iter().filter_map(|arrow| arrow.uses.get(position));
            for Probe { difference, affine, is_real } in uses.flat_map(|used| &used.probes) {
                let mut overflowed = false;
                let mut at = |point: i64| {
                    self.args[slot] = domain.slot(point);
                    let mut frame = Frame::new(machine, config, &self.args, &mut self.effects);
                    let result = difference(&mut frame);
                    overflowed |= frame.effects.overflowed;
                    let scaled = if *is_real {
                        (real_of(result).clamp(-1e20, 1e20) * REAL_SCALE) as i128
                    } else {
                        result.into()
                    };
                    frame.is_sound().then_some(scaled)
                };
                let found = match affine {
                    true => zeros::newton_step(&mut at, domain.plainest()).into_iter().collect(),
                    false => zeros::some_zeros(&mut at, (domain.min, domain.max)),
                };
                points.extend(
                    found
                        .iter()
                        .flat_map(|zero| [zero.saturating_sub(1), *zero, zero.saturating_add(1)]),
                );
                self.exhaustive &= !(*affine && overflowed);
            }
        }
    }
}
