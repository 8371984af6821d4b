//! Finds the exact number at which a comparison flips, by halving between two that take other paths.
//!
//! So it needs no view of the comparison, however its sides are computed.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use sneakpath_connect::calls::{Datum, Step};

use super::{Entry, Trial};

/// For one input and one pair of paths. The place of a boundary may depend on the state.
const SEARCHES_OF_A_KIND: u32 = 2;
const SEARCHES_OF_AN_INPUT: u32 = 60;

/// Scripts that differ from the trial's only in one number.
#[derive(Clone)]
pub(super) struct Lead {
    pub step: usize,
    pub place: usize,
    pub one: Rc<Entry>,
    /// It takes another path than `one`. The trial's number lies between theirs.
    pub other: Option<Rc<Entry>>,
}

/// A script whose argument is next to a boundary.
pub(super) struct Edge {
    pub entry: Rc<Entry>,
    pub step: usize,
    pub place: usize,
}

#[derive(Default)]
pub(super) struct Progress {
    pub next: Option<Trial>,
    pub found: Vec<Edge>,
}

/// How often each kind was searched.
#[derive(Default)]
pub(super) struct Boundaries(FxHashMap<(Option<usize>, usize, Option<u64>), u32>);

fn number_in(entry: &Entry, step: usize, place: usize) -> Option<i64> {
    match &entry.script[step] {
        Step::Wait(time) => Some(*time as i64),
        Step::Call(call) => match call.arguments[place] {
            Datum::Int(whole) => Some(whole),
            Datum::Real(real) => Some(real.get() as i64).filter(|_| real.get().abs() < 1e15),
            _ => None,
        },
        Step::Inspect(_) => None,
    }
}

impl Boundaries {
    pub fn follow(&mut self, lead: Lead, new: &Rc<Entry>) -> Progress {
        self.halve(lead, new).unwrap_or_default()
    }

    fn halve(
        &mut self,
        Lead { step, place, one, other }: Lead,
        new: &Rc<Entry>,
    ) -> Option<Progress> {
        let (one, other) = match other {
            Some(other) if new.path == one.path => (new.clone(), other),
            Some(_) => (one, new.clone()),
            None if new.path == one.path => return None,
            None => {
                let callable = new.script[step].call().map(|it| it.callable);
                let paths = Some(one.path ^ new.path);
                for (paths, most) in [(paths, SEARCHES_OF_A_KIND), (None, SEARCHES_OF_AN_INPUT)] {
                    let count = self.0.entry((callable, place, paths)).or_default();
                    *count = Some(*count + 1).filter(|&it| it <= most)?;
                }
                (one, new.clone())
            }
        };
        let (low, high) = (number_in(&one, step, place)?, number_in(&other, step, place)?);
        if low.abs_diff(high) <= 1 {
            let found = [one, other].map(|entry| Edge { entry, step, place }).into();
            return Some(Progress { next: None, found });
        }
        let (mut script, middle) = (one.script.clone(), low.midpoint(high));
        match &mut script[step] {
            Step::Call(call) if matches!(call.arguments[place], Datum::Int(_)) => {
                call.arguments[place] = Datum::Int(middle);
            }
            Step::Call(call) => call.arguments[place] = (middle as f64).into(),
            wait => *wait = Step::Wait(middle as u64),
        }
        let (body, lead) = (one.body, Some(Lead { step, place, one, other: Some(other) }));
        Some(Progress { next: Some(Trial { script, body, lead }), found: Vec::new() })
    }
}
