//! Finds where a function of one integer crosses zero.

use smallvec::SmallVec;

pub(super) type Points = SmallVec<[i64; 16]>;

const NEWTON_STEPS: usize = 48;

/// The zero of the line through `from` and the next value, rounded down.
pub(super) fn newton_step(at: &mut impl FnMut(i64) -> Option<i128>, from: i64) -> Option<i64> {
    let here = at(from)?;
    let slope = at(from.checked_add(1)?)? - here;
    let zero = i128::from(from) + (-here * slope.signum()).checked_div_euclid(slope.abs())?;
    Some(zero.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

/// Zeros of a curve, as far as Newton's method and bisection find them from a few places.
pub(super) fn some_zeros(
    at: &mut impl FnMut(i64) -> Option<i128>,
    (min, max): (i64, i64),
) -> Points {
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
