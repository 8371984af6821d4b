//! The logit of scores.

use serde::Serialize;

/// The furthest that a score of 0 or 1 is moved.
const WIDEST_ADJUSTMENT: f64 = 0.025;

/// The transformation for one set of scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Logit {
    /// How many scores are exactly 0 or 1.
    pub adjusted: usize,
    /// How far they are moved inwards: half way to the score nearest either end, so that they keep
    /// their rank, and at most 0.025.
    pub adjustment: f64,
}

/// Nothing, if a share lies outside 0 to 1.
pub fn logit(shares: &[f64]) -> Option<Logit> {
    let gaps = || shares.iter().map(|share| share.min(1.0 - share));
    let halves = gaps().map(|gap| gap / 2.0).filter(|&half| half > 0.0);
    gaps().all(|gap| gap >= 0.0).then(|| Logit {
        adjusted: gaps().filter(|&gap| gap == 0.0).count(),
        adjustment: halves.fold(WIDEST_ADJUSTMENT, f64::min),
    })
}

impl Logit {
    /// The log-odds of one of the scores.
    pub fn of(self, share: f64) -> f64 {
        let plain = |share: f64| (share / (1.0 - share)).ln();
        match share {
            0.0 => plain(self.adjustment),
            1.0 => -plain(self.adjustment),
            _ => plain(share),
        }
    }
}
