//! The cheapest tests that achieve all that a suite does: weighted set cover.

use std::cmp::Reverse;

use super::{Choice, transposed};

/// The cells that branch and bound may visit.
const WORK: usize = 200_000_000;

/// Tests that together do all that is needed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cover {
    /// In order. None of them can go.
    pub tests: Vec<usize>,
    /// Proved: no other cover costs less.
    pub is_least: bool,
}

/// The tests of which one must stay, in order.
type Need = Vec<usize>;

impl Choice<'_> {
    pub fn least_cover(self) -> Cover {
        self.cover_within(WORK)
    }

    pub(super) fn cover_within(self, work: usize) -> Cover {
        let mut needs = self.achievers();
        needs.retain(|need| !need.is_empty());
        let mut tests = simplify(&mut needs, self.costs);
        let gains = &transposed(&needs, self.costs.len());
        let core = Choice { gains, costs: self.costs };
        let mut open = Vec::from_iter(0..gains.len());
        let best = core.pruned(core.pass(&needs, &mut open, &mut { u64::MAX }));
        let banned = vec![false; gains.len()];
        let mut search = Search { core, best, chosen: Vec::new(), banned, work };
        let is_least = search.branch(&Vec::from_iter(&needs)).is_some();
        tests.extend(core.pruned(search.best));
        tests.sort_unstable();
        Cover { tests, is_least }
    }

    /// Drops what the other tests make needless, the dearest first.
    fn pruned(self, mut tests: Vec<usize>) -> Vec<usize> {
        let mut times = vec![0_usize; self.kinds()];
        tests.iter().flat_map(|&test| &self.gains[test]).for_each(|&gain| times[gain] += 1);
        tests.sort_by_key(|&test| Reverse(self.costs[test]));
        tests.retain(|&test| {
            let is_needed = self.gains[test].iter().any(|&gain| times[gain] == 1);
            if !is_needed {
                self.gains[test].iter().for_each(|&gain| times[gain] -= 1);
            }
            is_needed
        });
        tests
    }
}

/// Gives the essential tests, and leaves the needs that take a search, the narrowest first.
fn simplify(needs: &mut Vec<Need>, costs: &[u64]) -> Vec<usize> {
    let mut is_essential = vec![false; costs.len()];
    loop {
        let before: usize = needs.iter().map(Vec::len).sum();
        needs.iter().filter(|need| need.len() == 1).for_each(|need| is_essential[need[0]] = true);
        needs.retain(|need| !need.iter().any(|&test| is_essential[test]));
        drop_implied(needs, costs.len());
        drop_dominated(needs, costs);
        if needs.iter().map(Vec::len).sum::<usize>() == before {
            return (0..costs.len()).filter(|&test| is_essential[test]).collect();
        }
    }
}

/// Whatever meets a need also meets each wider one.
fn drop_implied(needs: &mut Vec<Need>, tests: usize) {
    needs.sort_by_key(Vec::len);
    let mut kept: Vec<Need> = Vec::new();
    let mut by_first_test = vec![Vec::<usize>::new(); tests];
    for need in needs.drain(..) {
        let mut rivals = need.iter().flat_map(|&test| &by_first_test[test]);
        if !rivals.any(|&rival| is_within(&kept[rival], &need)) {
            by_first_test[need[0]].push(kept.len());
            kept.push(need);
        }
    }
    *needs = kept;
}

/// A test gives way to one that meets all its needs at no more cost. Of two alike, the first stays.
fn drop_dominated(needs: &mut [Need], costs: &[u64]) {
    let met = transposed(needs, costs.len());
    let mut is_gone = vec![false; costs.len()];
    for test in (0..costs.len()).rev() {
        let Some(&narrowest) = met[test].first() else { continue };
        is_gone[test] = needs[narrowest].iter().any(|&rival| {
            let may_replace = rival != test && !is_gone[rival] && costs[rival] <= costs[test];
            may_replace && is_within(&met[test], &met[rival])
        });
    }
    needs.iter_mut().for_each(|need| need.retain(|&test| !is_gone[test]));
}

fn is_within(part: &[usize], whole: &[usize]) -> bool {
    part.len() <= whole.len() && part.iter().all(|member| whole.binary_search(member).is_ok())
}

struct Search<'a> {
    core: Choice<'a>,
    best: Vec<usize>,
    chosen: Vec<usize>,
    /// Every cover with one of these has been looked at.
    banned: Vec<bool>,
    work: usize,
}

impl Search<'_> {
    /// `None` once the work is spent.
    fn branch(&mut self, needs: &[&Need]) -> Option<()> {
        let (spent, best) = (self.core.cost(&self.chosen), self.core.cost(&self.best));
        if needs.is_empty() {
            if spent < best {
                self.best.clone_from(&self.chosen);
            }
            return Some(());
        }
        let cells: usize = needs.iter().map(|need| need.len()).sum();
        self.work = self.work.checked_sub(cells + self.banned.len())?;

        // Dual ascent: each need is charged what all its tests can still pay, which bounds any cover.
        let (mut slack, mut bound) = (self.core.costs.to_vec(), spent);
        let allowed = |need: &&'_ Need| -> Vec<usize> {
            need.iter().copied().filter(|&test| !self.banned[test]).collect()
        };
        let mut narrowest: Option<Need> = None;
        for tests in needs.iter().map(allowed) {
            let Some(charge) = tests.iter().map(|&test| slack[test]).min() else { return Some(()) };
            tests.iter().for_each(|&test| slack[test] -= charge);
            bound += charge;
            if narrowest.as_ref().is_none_or(|other| tests.len() < other.len()) {
                narrowest = Some(tests);
            }
        }
        let mut tests = narrowest.expect("there is a need");
        tests.sort_by_key(|&test| slack[test]);
        for &test in &tests {
            if bound + slack[test] >= self.core.cost(&self.best) {
                break;
            }
            let rest = needs.iter().copied().filter(|need| need.binary_search(&test).is_err());
            self.chosen.push(test);
            self.branch(&Vec::from_iter(rest))?;
            self.chosen.pop();
            self.banned[test] = true;
        }
        tests.iter().for_each(|&test| self.banned[test] = false);
        Some(())
    }
}
