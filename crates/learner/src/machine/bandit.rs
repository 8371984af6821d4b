//! Shares the cost of testing among the testers, in favour of those that have found something.

use super::testers::Tester;

/// How much of its credit a tester keeps at each counterexample. What finds the first states of
/// a machine seldom finds the last.
const MEMORY: f64 = 0.8;

struct Arm {
    tester: Tester,
    /// For its recent counterexamples.
    credit: f64,
    /// On this hypothesis.
    spent: u64,
}

impl Arm {
    /// Never zero, so that every tester keeps a part.
    fn share(&self) -> f64 {
        self.tester.share() * (1.0 + self.credit)
    }
}

pub(super) struct Bandit(Vec<Arm>);

impl Bandit {
    pub fn of(testers: impl Iterator<Item = Tester>) -> Self {
        Self(testers.map(|tester| Arm { tester, credit: 0.0, spent: 0 }).collect())
    }

    /// The tester that is furthest behind its share.
    pub fn pick(&self) -> Tester {
        let lead = |arm: &Arm| (arm.spent + 1) as f64 / arm.share();
        let behind = self.0.iter().min_by(|a, b| lead(a).total_cmp(&lead(b)));
        behind.map_or(Tester::Unrestricted, |arm| arm.tester)
    }

    pub fn charge(&mut self, tester: Tester, cost: u64) {
        for arm in self.0.iter_mut().filter(|arm| arm.tester == tester) {
            arm.spent += cost;
        }
    }

    pub fn reward(&mut self, winner: Tester) {
        for arm in &mut self.0 {
            arm.credit = MEMORY * arm.credit + f64::from(arm.tester == winner);
            arm.spent = 0;
        }
    }
}
