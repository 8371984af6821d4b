//! Numbers that the code is likely to compare with something.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Maker;

/// For a callable that has hung.
const WARY_LIMIT: i64 = 200;

impl Maker<'_> {
    pub fn whole(&mut self, least: i64, most: i64) -> i64 {
        let beside = *[0, 0, 0, 1, -1].choose(self.random).unwrap_or(&0);
        let whole = match self.random.random_range(0..100) {
            0..22 => self.literal(|it| &it.wholes).map(|it| it.saturating_add(beside)),
            22..40 => self.context.wholes.choose(self.random).map(|it| it.saturating_add(beside)),
            40..47 => self.combined().map(|it| it.saturating_add(beside)),
            47..50 => Some(-self.random.random_range(1..=3)),
            50..55 => Some(self.random.random_range(0..=40)),
            55..59 => Some(self.of_any_size()),
            // The ends of 64 bits would only find overflows that nobody minds.
            59 => {
                [least, most].choose(self.random).copied().filter(|it| it.unsigned_abs() < 1 << 20)
            }
            _ => None,
        };
        let whole = whole.unwrap_or_else(|| self.random.random_range(0..self.breadth));
        let whole = if self.is_wary { whole % WARY_LIMIT } else { whole };
        if (least..=most).contains(&whole) { whole } else { (whole % 10).abs().clamp(least, most) }
    }

    fn combined(&mut self) -> Option<i64> {
        let mut operand = || match self.context.wholes.choose(self.random) {
            Some(&known) if self.random.random_bool(0.6) => Some(known),
            _ => self.literal(|it| &it.wholes),
        };
        let (one, two) = (operand()?, operand()?);
        match self.random.random_range(0..7) {
            0 | 1 => one.checked_add(two),
            2 | 3 => one.checked_sub(two),
            4 | 5 => one.checked_mul(two),
            _ => one.checked_neg(),
        }
    }

    fn of_any_size(&mut self) -> i64 {
        let digits = if self.random.random_bool(0.2) { 13.0 } else { 5.0 };
        let size = 10_f64.powf(self.random.random_range(1.0..digits)) as i64;
        if self.random.random_bool(0.2) { -size } else { size }
    }

    pub fn real(&mut self) -> f64 {
        let special = match self.random.random_range(0..100) {
            0..15 => self.literal(|it| &it.reals),
            15..25 => self.context.reals.choose(self.random).copied(),
            26..29 if !self.is_wary => {
                let exponent = self.literal(|it| &it.wholes).filter(|it| it.abs_diff(0) < 300);
                let sign = if self.random.random_bool(0.3) { -1 } else { 1 };
                exponent.and_then(|it| format!("1e{}", sign * it).parse().ok())
            }
            25 if !self.is_wary => {
                [f64::NAN, f64::INFINITY, -f64::INFINITY].choose(self.random).copied()
            }
            _ => None,
        };
        let fraction = [0.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.25, 0.1, 0.999].choose(self.random);
        special.unwrap_or_else(|| self.whole(i64::MIN, i64::MAX) as f64 + fraction.unwrap_or(&0.0))
    }

    pub(super) fn near(&mut self, whole: i64) -> i64 {
        match self.random.random_range(0..8) {
            0 | 1 => whole.saturating_add(1),
            2 | 3 => whole.saturating_sub(1),
            4 => whole.saturating_neg(),
            5 => whole / 2,
            6 if !self.is_wary => whole.saturating_mul(self.random.random_range(2..=10)),
            _ => whole.saturating_add(self.random.random_range(-10..=10)),
        }
    }

    pub(super) fn near_real(&mut self, real: f64) -> f64 {
        match self.random.random_range(0..4) {
            0 => real + 0.5,
            1 => real / 10.0,
            _ => self.near(real as i64) as f64,
        }
    }
}
