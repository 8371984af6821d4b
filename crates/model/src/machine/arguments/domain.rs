//! A parameter's values as a run of integers, which can be cut into intervals and drawn from.

use smallvec::smallvec;

use crate::types::{Collection, Items, Type, real_slot, text_slot};

/// A random `int` or `real` is drawn from this far either side of zero.
const UNBOUNDED_REACH: i64 = 1000;
/// The decimals of a real argument that has no tolerance.
const DECIMALS: i32 = 3;

/// Integers stand for themselves, texts for their positions, and reals for a decimal grid.
pub(super) struct Domain<'t> {
    ty: &'t Type,
    pub min: i64,
    pub max: i64,
    /// Whether `min` and `max` are ends of the type, and not just of 64 bits.
    pub is_bounded: bool,
    per_unit: f64,
}

impl<'t> Domain<'t> {
    pub fn of(ty: &'t Type) -> Self {
        let (mut bounds, mut per_unit) = (ty.bounds(), 1.0);
        match ty {
            Type::Text(texts) => bounds = (0, texts.len() as i64 - 1),
            Type::Real(real) => {
                let fine = real
                    .tolerance
                    .filter(|&tolerance| tolerance > 0.0)
                    .map(|tolerance| (-tolerance.log10()).ceil() as i32);
                per_unit = 10_f64.powi(fine.unwrap_or(DECIMALS).clamp(1, 9));
                if let Some((min, max)) = real.range {
                    bounds = ((min * per_unit).floor() as i64, (max * per_unit).ceil() as i64);
                }
            }
            _ => {}
        }
        Self {
            ty,
            min: bounds.0,
            max: bounds.1,
            is_bounded: bounds != (i64::MIN, i64::MAX),
            per_unit,
        }
    }

    pub fn plainest(&self) -> i64 {
        0.clamp(self.min, self.max)
    }

    pub fn slot(&self, point: i64) -> i64 {
        match self.ty {
            Type::Text(texts) => text_slot(&texts[point as usize]),
            Type::Real(real) => {
                let value = point as f64 / self.per_unit;
                real_slot(real.range.map_or(value, |(min, max)| value.clamp(min, max)))
            }
            _ => point,
        }
    }

    /// The ends to draw between.
    fn reach(&self) -> (i64, i64) {
        let reach = UNBOUNDED_REACH * self.per_unit as i64;
        if self.is_bounded { (self.min, self.max) } else { (-reach, reach) }
    }
}

/// How many values a type has, up to `usize::MAX`.
pub(super) fn size(ty: &Type) -> usize {
    let Domain { min, max, .. } = Domain::of(ty);
    match ty {
        Type::Collection(_) | Type::Map(_) => usize::MAX,
        Type::Optional(inner) => size(inner).saturating_add(1),
        Type::Record(own) => {
            own.fields.iter().map(|it| size(&it.ty)).fold(1, usize::saturating_mul)
        }
        _ => usize::try_from(max.abs_diff(min)).unwrap_or(usize::MAX).saturating_add(1),
    }
}

/// Every value of a list, a set or a map of these entries, unless there are more than `most`.
pub(super) fn every_collection(ty: &Type, entries: &[Items], most: usize) -> Option<Vec<Items>> {
    let (mut all, mut next) = (vec![Items::new()], 0);
    while next < all.len() && all.len() <= most {
        let shorter = all[next].clone();
        let has_room = Some(ty.entries(&shorter).count()) < ty.capacity();
        let last = ty.elements(&shorter).last().filter(|_| ty.is_sorted());
        let fitting = entries.iter().take_while(|_| has_room);
        let fitting = fitting.filter(|it| last < ty.elements(it).next());
        all.extend(fitting.map(|entry| shorter.iter().chain(entry).copied().collect()));
        next += 1;
    }
    (all.len() <= most).then_some(all)
}

/// Every value of a collection of scalars if there are at most `allowance`, and else a sample.
/// Returns whether it is every value.
pub(super) fn collections(
    ty: &Type,
    collection: &Collection,
    allowance: usize,
) -> (Vec<Items>, bool) {
    let domain = Domain::of(&collection.element);
    if size(&collection.element) <= allowance
        && let elements = (domain.min..=domain.max).map(|point| smallvec![domain.slot(point)])
        && let Some(all) = every_collection(ty, &Vec::from_iter(elements), allowance)
    {
        return (all, true);
    }
    // Runs up from the least value, down from the greatest, and of one value, at telling lengths.
    let (min, max) =
        if domain.is_bounded { (domain.min, domain.max) } else { (-1, collection.capacity as i64) };
    let mut sample = Vec::new();
    for length in [0, 1, 2, collection.capacity / 2, collection.capacity - 1, collection.capacity] {
        for (from, step) in [(min, 1), (max, -1), (min, 0)] {
            let points = (0..length.min(collection.capacity) as i64)
                .map(|at| from.saturating_add(step * at).clamp(min, max));
            sample.push(ty.tidied(points.map(|point| domain.slot(point)).collect()));
        }
    }
    sample.sort_unstable();
    sample.dedup();
    (sample, false)
}

impl Type {
    /// A value drawn uniformly, given a way to draw an integer between two ends.
    pub fn draw(&self, between: &mut dyn FnMut(i64, i64) -> i64) -> Items {
        if self.is_nested() {
            let entries = match self {
                Self::Record(_) => 1,
                Self::Optional(_) => between(0, 3).min(1),
                _ => between(0, self.capacity().unwrap_or(0) as i64),
            };
            let parts = (0..entries).flat_map(|_| self.part_types());
            return self.tidied(self.joined(parts.map(|part| part.draw(between))));
        }
        let domain = Domain::of(self);
        let point = between(domain.reach().0, domain.reach().1);
        match self.collection() {
            Some(collection) => {
                self.tidied((0..point).flat_map(|_| collection.element.draw(between)).collect())
            }
            None => smallvec![domain.slot(point)],
        }
    }
}
