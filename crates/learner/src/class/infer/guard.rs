//! Finds cheap guards: one that parts two sets of rows, and a list that chooses among cases.

use super::atoms::Atom;
use super::table::{Rows, without};
use super::vocabulary::WORD;
use crate::class::term::{Op, Term};

const MAX_ATOMS: usize = 5;
const MAX_WAYS: usize = 4;
/// A guard that costs more fits by chance.
const MAX_COST: u32 = 26 * WORD;
/// So many atoms are each tried as the first.
const FIRST_CHOICES: usize = 3;

pub struct Guard {
    pub term: Term,
    pub cost: u32,
    pub holds: Rows,
}

/// The rows that a guard meets. It may do as it likes with those that are neither.
#[derive(Clone)]
pub struct Parting {
    pub all: Rows,
    pub yes: Rows,
    pub no: Rows,
}

impl Parting {
    fn after(&self, atom: &Atom) -> Self {
        let [all, yes, no] = [&self.all, &self.yes, &self.no].map(|it| it & &atom.holds);
        Self { all, yes, no }
    }

    fn admits(&self, atom: &Atom) -> bool {
        atom.undefined.is_disjoint(&self.all)
    }

    /// `None` if one of them meets an error.
    fn after_all(&self, atoms: &[&Atom]) -> Option<Self> {
        atoms.iter().try_fold(self.clone(), |rest, it| rest.admits(it).then(|| rest.after(it)))
    }

    /// Of conjunctions, with `||` between them.
    pub fn guard(&self, atoms: &[Atom]) -> Option<Guard> {
        let (mut rest, mut ways) = (self.clone(), Vec::new());
        while !rest.yes.is_clear() {
            let way = rest.conjunction(atoms, Vec::new()).or_else(|| rest.part(atoms))?;
            let taken = rest.after_all(&way)?.all;
            (rest.all, rest.yes) = (without(&rest.all, &taken), without(&rest.yes, &taken));
            ways.push(way);
            if ways.len() > MAX_WAYS {
                return None;
            }
        }
        let cost = ways.iter().map(|it| cost_of(it) + WORD / 2).sum();
        let terms = ways
            .iter()
            .filter_map(|it| Op::And.between(it.iter().map(|it| it.term.clone()).collect()));
        let term = Op::Or.between(terms.collect()).filter(|_| cost <= MAX_COST)?;
        Some(Guard { term, cost, holds: without(&self.all, &rest.all) })
    }

    /// The cheapest that goes on from `start`, and keeps all that it leaves of `yes`.
    fn conjunction<'a>(&self, atoms: &'a [Atom], start: Vec<&'a Atom>) -> Option<Vec<&'a Atom>> {
        let first = self.after_all(&start)?;
        let necessary = Vec::from_iter(atoms.iter().filter(|it| first.yes.is_subset(&it.holds)));
        let excluded = necessary
            .iter()
            .fold(first.no.clone(), |mut rest, it| (rest.intersect_with(&it.holds), rest).1);
        if !excluded.is_clear() {
            return None;
        }
        let completed = |choice: usize| {
            let (mut way, mut rest) = (start.clone(), first.clone());
            while !rest.no.is_clear() && way.len() < MAX_ATOMS + 2 {
                let worth = |it: &Atom| {
                    (rest.no.difference_count(&it.holds) as f64
                        / f64::from(it.cost + WORD).powf(1.5)
                        * 1e6) as u64
                };
                let mut rated = Vec::from_iter(
                    necessary.iter().filter(|it| rest.admits(it)).map(|&it| (worth(it), it)),
                );
                rated.sort_by_key(|it| std::cmp::Reverse(it.0));
                let next = rated
                    .get(if way.len() == start.len() { choice } else { 0 })
                    .filter(|it| it.0 > 0)?
                    .1;
                rest = rest.after(next);
                way.push(next);
            }
            Some(self.pruned(way)).filter(|it| rest.no.is_clear() && it.len() <= MAX_ATOMS)
        };
        (0..FIRST_CHOICES).filter_map(completed).min_by_key(|it| cost_of(it))
    }

    /// One that takes only some of `yes`: as many as it can for its cost.
    fn part<'a>(&self, atoms: &'a [Atom]) -> Option<Vec<&'a Atom>> {
        let (mut start, mut rest) = (Vec::new(), self.clone());
        while start.len() < MAX_ATOMS - 1 {
            let purity = |yes: usize, no: usize| (yes as f64 / (yes + no) as f64).ln();
            let before = purity(rest.yes.count_ones(..), rest.no.count_ones(..));
            let gain = |it: &Atom| {
                let [yes, no] =
                    [&rest.yes, &rest.no].map(|rows| rows.intersection_count(&it.holds));
                yes as f64 * (purity(yes, no) - before) / f64::from(it.cost + 2 * WORD)
            };
            // One with no gain may still be needed, as where two flags have to be equal.
            let splits = |it: &&Atom| {
                rest.admits(it) && !rest.yes.is_disjoint(&it.holds) && !rest.no.is_subset(&it.holds)
            };
            let mut rated = Vec::from_iter(atoms.iter().filter(splits).map(|it| (gain(it), it)));
            rated.sort_by(|one, two| two.0.total_cmp(&one.0));
            let ways = rated
                .iter()
                .take(FIRST_CHOICES)
                .filter_map(|it| self.conjunction(atoms, [&start[..], &[it.1]].concat()));
            let worth = |way: &Vec<&Atom>| {
                self.after_all(way).map_or(0, |it| {
                    1000 * it.yes.count_ones(..) / (cost_of(way) + 2 * WORD) as usize
                })
            };
            if let Some(way) = ways.max_by_key(worth) {
                return Some(way);
            }
            start.push(rated.first()?.1);
            rest = rest.after(rated[0].1);
        }
        None
    }

    /// The dearest go first.
    fn pruned<'a>(&self, mut way: Vec<&'a Atom>) -> Vec<&'a Atom> {
        let mut by_cost = way.clone();
        by_cost.sort_by_key(|it| std::cmp::Reverse(it.cost));
        for atom in by_cost {
            let others = Vec::from_iter(way.iter().copied().filter(|&it| !std::ptr::eq(it, atom)));
            if self.after_all(&others).is_some_and(|it| it.no.is_clear()) {
                way = others;
            }
        }
        way
    }
}

fn cost_of(way: &[&Atom]) -> u32 {
    way.iter().map(|it| it.cost).sum()
}

/// Cases with their guards, of which the first that holds is taken. The last has none, and is
/// `last` if that is given. Each cover holds the rows for which its case is right.
pub fn choice(
    rows: &Rows,
    covers: &[Rows],
    last: Option<usize>,
    atoms: &[Atom],
) -> Option<Vec<(usize, Option<Guard>)>> {
    let (mut all, mut open, mut list) = (rows.clone(), Vec::from_iter(0..covers.len()), Vec::new());
    loop {
        let may_end =
            |it: &&usize| last.is_none_or(|last| last == **it) && all.is_subset(&covers[**it]);
        if let Some(&case) = open.iter().find(may_end) {
            list.push((case, None));
            return Some(list);
        }
        let own = |case: usize| {
            open.iter()
                .filter(|&&it| it != case)
                .fold(all.clone(), |rest, &it| without(&rest, &covers[it]))
        };
        if let Some(needless) = open.iter().rposition(|&it| Some(it) != last && own(it).is_clear())
        {
            open.remove(needless);
            continue;
        }
        let guard = |&case: &usize| {
            let parting =
                Parting { all: all.clone(), yes: own(case), no: without(&all, &covers[case]) };
            Some((case, parting.guard(atoms)?))
        };
        let (case, guard) = open
            .iter()
            .filter(|&&it| Some(it) != last)
            .filter_map(guard)
            .min_by_key(|it| it.1.cost)?;
        all.difference_with(&guard.holds);
        open.retain(|&it| it != case);
        list.push((case, Some(guard)));
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::class::value::Val;

    /// The rows are all the values of four flags.
    #[test]
    fn a_guard_that_is_found_holds_just_where_it_should_and_any_two_ways_are_found() {
        let rows = |is_one: &dyn Fn(usize) -> bool| {
            let mut rows = Rows::with_capacity(16);
            (0..16).for_each(|it| rows.set(it, is_one(it)));
            rows
        };
        let atom = |(flag, truth): (usize, bool)| Atom {
            term: if truth { Term::Variable(flag) } else { Term::Variable(flag).negated() },
            cost: WORD,
            holds: rows(&|it| (it >> flag & 1 == 1) == truth),
            undefined: rows(&|_| false),
        };
        let atoms = Vec::from_iter((0..4).flat_map(|it| [(it, true), (it, false)]).map(atom));
        let random = &mut rand_chacha::ChaCha8Rng::seed_from_u64(0);
        for _ in 0..300 {
            let ways =
                [(); 2].map(|()| (random.random_range(1..16), random.random_range(0..16_usize)));
            let yes = rows(&|row| ways.iter().any(|(flags, values)| row & flags == values & flags));
            let no = without(&rows(&|_| true), &yes);
            if no.is_clear() {
                continue;
            }
            let guard =
                Parting { all: rows(&|_| true), yes: yes.clone(), no }.guard(&atoms).unwrap();
            let state =
                |row: usize| Vec::from_iter((0..4).map(|it| Some(Val::Bool(row >> it & 1 == 1))));
            assert_eq!(rows(&|it| guard.term.value(&state(it), &[]) == Some(Val::Bool(true))), yes);
        }
    }
}
