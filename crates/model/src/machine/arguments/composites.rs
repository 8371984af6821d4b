//! The values worth sending for a parameter that is a handle or nested.

use smallvec::smallvec;

use super::domain::{Domain, every_collection, size};
use crate::code::expr::Expr;
use crate::model::Model;
use crate::types::{Items, Type};

/// So many values are all sent, whatever the allowance.
const FEW: usize = 16;
/// The most constants that a sample of a wide range has, with their neighbours.
const MAX_LANDMARKS: usize = 8;

pub(super) struct Supply<'a> {
    model: &'a Model,
    config: &'a [i64],
    most: usize,
    /// Whether no value has been left out so far.
    pub is_all: bool,
}

/// The integers that the model compares something with.
pub(in crate::machine) fn landmarks(model: &Model) -> Vec<i64> {
    let is_comparison = |it: &&Expr| matches!(it.op, crate::Op::Binary(op) if op.is_comparison());
    let sides =
        model.exprs().flat_map(Expr::walk).filter(is_comparison).flat_map(|it| &it.operands);
    let integers = sides.map(Expr::as_written).filter(|it| it.ty.is_integer());
    let mut all: Vec<_> = integers.filter_map(|it| model.constant_value(it)).collect();
    all.sort_unstable();
    all.dedup();
    all
}

impl<'a> Supply<'a> {
    pub fn new(model: &'a Model, config: &'a [i64], allowance: usize) -> Self {
        Self { model, config, most: allowance.max(FEW), is_all: true }
    }

    pub fn values(&mut self, ty: &Type) -> Vec<Items> {
        let values = match ty {
            Type::Optional(inner) => {
                let present = self.values(inner).into_iter().map(|value| ty.joined([value]));
                std::iter::once(Items::new()).chain(present).collect()
            }
            Type::Record(_) => self.entries(ty),
            Type::Collection(_) | Type::Map(_) => self.collections(ty),
            Type::Handle(handle) => {
                let shown = self.model.handles_shown(handle, self.config) as i64;
                (0..shown).map(|slot| smallvec![slot]).collect()
            }
            _ => self.scalars(ty),
        };
        if values.len() <= self.most {
            return values;
        }
        self.is_all = false;
        let spread = (0..self.most).map(|at| at * (values.len() - 1) / (self.most - 1));
        spread.map(|at| values[at].clone()).collect()
    }

    fn scalars(&mut self, ty: &Type) -> Vec<Items> {
        let domain = Domain::of(ty);
        let Domain { min, max, is_bounded, .. } = domain;
        if size(ty) <= self.most && !ty.is_real() {
            return (min..=max).map(|point| smallvec![domain.slot(point)]).collect();
        }
        self.is_all = false;
        let mut points =
            if is_bounded { vec![min, min.midpoint(max), max] } else { vec![-1, 0, 1] };
        let landmarks = self.model.program.landmarks.iter();
        let landmarks = landmarks.filter(|it| ty.is_integer() && (min..=max).contains(it));
        for &landmark in landmarks.take(MAX_LANDMARKS) {
            points.extend([-1, 0, 1].map(|it| landmark.saturating_add(it).clamp(min, max)));
        }
        points.sort_unstable();
        points.dedup();
        points.into_iter().map(|point| smallvec![domain.slot(point)]).collect()
    }

    /// Records, or collections of one element. Where not every combination of parts fits, each value
    /// of each part is in some.
    fn entries(&mut self, ty: &Type) -> Vec<Items> {
        let parts: Vec<_> = ty.part_types().into_iter().map(|part| self.values(part)).collect();
        let count = parts.iter().map(Vec::len).fold(1, usize::saturating_mul);
        if count <= self.most {
            let combination = |mut number: usize| {
                ty.joined(parts.iter().map(|values| {
                    let value = &values[number % values.len()];
                    number /= values.len();
                    value
                }))
            };
            return (0..count).map(combination).collect();
        }
        self.is_all = false;
        let longest = parts.iter().map(Vec::len).max().unwrap_or(1);
        // The parts move on together, and in each further round they are shifted against each other.
        let combination = |number: usize| {
            let turn = |part: usize| number % longest + part * (number / longest);
            ty.joined(parts.iter().enumerate().map(|(part, it)| &it[turn(part) % it.len()]))
        };
        distinct((0..self.most).map(combination))
    }

    fn collections(&mut self, ty: &Type) -> Vec<Items> {
        let (entries, capacity) = (self.entries(ty), ty.capacity().unwrap_or(0));
        if let Some(all) = every_collection(ty, &entries, self.most) {
            return all;
        }
        self.is_all = false;
        // Runs from the first entries, from the last, and of one entry, at telling lengths.
        let runs = [0, 1, 2, capacity - 1, capacity].into_iter().flat_map(|length| {
            let length = length.min(capacity);
            let upwards = entries.iter().cycle().take(length).flatten().copied().collect();
            let downwards = entries.iter().rev().cycle().take(length).flatten().copied().collect();
            [upwards, downwards, entries[0].repeat(length).into()]
        });
        distinct(runs.map(|run| ty.tidied(run)))
    }
}

fn distinct(values: impl Iterator<Item = Items>) -> Vec<Items> {
    values.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}
