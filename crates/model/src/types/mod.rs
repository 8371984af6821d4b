//! The types of variables, parameters and expressions, and how their values lie in 64-bit slots.

pub(crate) mod value;
mod values;

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::literals::quoted;

/// A collection's elements, or a scalar alone.
pub type Items = SmallVec<[i64; 8]>;
/// The slots of an input's arguments.
pub type Args = SmallVec<[i64; 2]>;

/// Stands in an observation for a value that the model does not predict.
pub const UNPREDICTED: i64 = i64::MIN;

/// Room past a collection's capacity, so that a mutant which overfills it can still be followed.
const SPARE_SLOTS: usize = 2;

/// The values that something may have, and how each lies in slots.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Bool,
    /// Both ends belong to the range.
    Range {
        min: i64,
        max: i64,
    },
    /// Unbounded in meaning. A value past 64 bits ends a search as unknown.
    Int,
    /// The slot holds the bits of an `f64`.
    Real(Arc<Real>),
    /// The slot holds the member's position.
    Enum(Arc<Enumeration>),
    /// One of these texts. The slot holds its hash, which means the same in every such type.
    Text(Arc<[String]>),
    /// A slot for the length, and then the elements.
    Collection(Arc<Collection>),
}

/// A type of reals. Two that differ by at most the tolerance count as equal when observed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Real {
    pub range: Option<(f64, f64)>,
    pub tolerance: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enumeration {
    pub name: String,
    pub members: Vec<String>,
}

/// The type of a list or a set.
#[derive(Clone, Debug, PartialEq)]
pub struct Collection {
    /// A set is kept sorted by slot, and has no element twice.
    pub is_set: bool,
    pub element: Type,
    /// Only the type of an empty literal has none, and it fits any element.
    pub capacity: usize,
}

/// Zero has one slot, although it has two signs.
pub fn real_slot(value: f64) -> i64 {
    (value + 0.0).to_bits() as i64
}

/// The real that a slot holds.
pub fn real_of(slot: i64) -> f64 {
    f64::from_bits(slot as u64)
}

/// FNV-1a, which stays the same from one build to the next.
pub(crate) fn text_slot(text: &str) -> i64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    (text.bytes().fold(0xcbf2_9ce4_8422_2325, step) >> 1) as i64
}

impl Type {
    /// With no range and the default tolerance.
    pub fn real() -> Self {
        Self::Real(Arc::default())
    }

    pub(crate) fn collection_of(is_set: bool, element: Type, capacity: usize) -> Self {
        Self::Collection(Arc::new(Collection { is_set, element, capacity }))
    }

    pub fn collection(&self) -> Option<&Collection> {
        match self {
            Self::Collection(collection) => Some(collection),
            _ => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Range { .. } | Self::Int)
    }

    pub fn is_real(&self) -> bool {
        matches!(self, Self::Real(_))
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || self.is_real()
    }

    /// Whether it has finitely many values.
    pub fn is_finite(&self) -> bool {
        match self {
            Self::Int | Self::Real(_) => false,
            Self::Collection(collection) => collection.element.is_finite(),
            _ => true,
        }
    }

    /// Whether a value of the other type may be stored here. Ranges are checked as the model runs.
    pub fn accepts(&self, other: &Type) -> bool {
        match (self, other) {
            (Self::Real(_), Self::Real(_)) | (Self::Text(_), Self::Text(_)) => true,
            (Self::Collection(own), Self::Collection(other)) => {
                own.is_set == other.is_set
                    && (other.capacity == 0 || own.element.accepts(&other.element))
            }
            _ => self.is_integer() && other.is_integer() || self == other,
        }
    }

    /// The type of a result that is computed from values of this one.
    pub fn widened(&self) -> Type {
        match self {
            Self::Range { .. } => Self::Int,
            Self::Real(_) => Self::real(),
            _ => self.clone(),
        }
    }

    /// How many slots a value takes.
    pub fn width(&self) -> usize {
        self.collection().map_or(1, |collection| 1 + collection.capacity + SPARE_SLOTS)
    }

    /// The least and the greatest value of the first slot.
    pub fn bounds(&self) -> (i64, i64) {
        match self {
            Self::Bool => (0, 1),
            Self::Range { min, max } => (*min, *max),
            Self::Enum(enumeration) => (0, enumeration.members.len() as i64 - 1),
            Self::Collection(collection) => (0, collection.capacity as i64),
            Self::Int | Self::Real(_) | Self::Text(_) => (i64::MIN, i64::MAX),
        }
    }

    pub(crate) fn slot_bounds(&self) -> Vec<(i64, i64)> {
        let mut bounds = vec![self.bounds()];
        if let Some(Collection { element, capacity, .. }) = self.collection() {
            bounds.resize(1 + capacity, element.bounds());
            bounds.resize(self.width(), (element.plainest(), element.plainest()));
        }
        bounds
    }

    /// The first slot of the value to use where any will do. A collection's is empty.
    pub fn plainest(&self) -> i64 {
        match self {
            Self::Real(real) => {
                real_slot(real.range.map_or(0.0, |(min, max)| 0.0_f64.clamp(min, max)))
            }
            Self::Text(texts) => text_slot(&texts[0]),
            _ => 0.clamp(self.bounds().0, self.bounds().1),
        }
    }

    /// An empty collection, or the [plainest](Self::plainest) scalar.
    pub fn plainest_items(&self) -> Items {
        self.collection().is_none().then(|| self.plainest()).into_iter().collect()
    }

    /// Every value of a boolean, an enumeration or a sample of texts.
    pub fn members(&self) -> Vec<i64> {
        match self {
            Self::Bool | Self::Enum(_) => (0..=self.bounds().1).collect(),
            Self::Text(texts) => texts.iter().map(|text| text_slot(text)).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a value lies within this type's range, sample or capacity.
    pub fn admits(&self, items: &[i64]) -> bool {
        match self {
            Self::Collection(collection) => {
                items.len() <= collection.capacity
                    && items.chunks(1).all(|item| collection.element.admits(item))
            }
            Self::Real(real) => {
                real.range.is_none_or(|(min, max)| (min..=max).contains(&real_of(items[0])))
            }
            Self::Text(texts) => texts.iter().any(|text| text_slot(text) == items[0]),
            _ => (self.bounds().0..=self.bounds().1).contains(&items[0]),
        }
    }

    /// The value that starts these slots.
    pub fn items<'a>(&self, slots: &'a [i64]) -> &'a [i64] {
        match self {
            Self::Collection(_) => &slots[1..][..(slots[0] as usize).min(self.width() - 1)],
            _ => &slots[..1],
        }
    }

    /// The slots of a value. Elements past the spare room are lost.
    pub fn slots(&self, items: &[i64]) -> impl Iterator<Item = i64> {
        let length = self.collection().map(|_| items.len() as i64);
        let filler = self.collection().map_or(0, |collection| collection.element.plainest());
        length
            .into_iter()
            .chain(items.iter().copied())
            .chain(std::iter::repeat(filler))
            .take(self.width())
    }

    /// The type with its article, for messages.
    pub(crate) fn described(&self) -> String {
        match self {
            Self::Bool => "a boolean".to_owned(),
            Self::Range { .. } | Self::Int => "an integer".to_owned(),
            Self::Real(_) => "a real".to_owned(),
            Self::Enum(enumeration) => format!("a `{}`", enumeration.name),
            Self::Text(_) => "a text".to_owned(),
            Self::Collection(collection) => {
                let kind = if collection.is_set { "set" } else { "list" };
                format!("a {kind} in which each element is {}", collection.element.described())
            }
        }
    }
}

/// As in the `.sneak` language.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Range { min, max } => write!(f, "{min}..{max}"),
            Self::Int => f.write_str("int"),
            Self::Real(real) => {
                f.write_str("real")?;
                real.range.map_or(Ok(()), |(min, max)| write!(f, " {min:?}..{max:?}"))?;
                real.tolerance.map_or(Ok(()), |tolerance| write!(f, " within {tolerance:?}"))
            }
            Self::Enum(enumeration) => f.write_str(&quoted(&enumeration.name)),
            Self::Text(texts) => {
                let literals: Vec<_> =
                    texts.iter().map(|text| crate::literals::text_literal(text)).collect();
                write!(f, "{{{}}}", literals.join(", "))
            }
            Self::Collection(collection) => {
                let kind = if collection.is_set { "set" } else { "list" };
                write!(f, "{kind}({}, {})", collection.element, collection.capacity)
            }
        }
    }
}
