//! What a test can see of a step, as a row of slots.
//!
//! Each sighting is a header that gives its kind and its id, and then its values. The outputs come
//! first, in order; then the exception or the result; then the observers; then the state.

use crate::model::Model;
use crate::model::id::{ExceptionId, InputId, ObserverId, OutputId};
use crate::types::Type;
use crate::types::value::{Value, applied};

const KINDS: i64 = 8;

/// The kinds of thing that a test can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    Output(OutputId),
    Thrown(ExceptionId),
    Returned(InputId),
    Observer(ObserverId),
    /// This many active atomic states, each by the first state that is shown under its name.
    States(usize),
}

impl Sight {
    #[inline]
    pub(super) fn header(self) -> i64 {
        let (kind, id) = match self {
            Self::Output(id) => (0, id.index()),
            Self::Thrown(id) => (1, id.index()),
            Self::Returned(id) => (2, id.index()),
            Self::Observer(id) => (3, id.index()),
            Self::States(count) => (4, count),
        };
        id as i64 * KINDS + kind
    }

    fn of(header: i64) -> Self {
        let id = (header / KINDS) as usize;
        match header % KINDS {
            0 => Self::Output(OutputId::new(id)),
            1 => Self::Thrown(ExceptionId::new(id)),
            2 => Self::Returned(InputId::new(id)),
            3 => Self::Observer(ObserverId::new(id)),
            _ => Self::States(id),
        }
    }

    fn types(self, model: &Model) -> smallvec::SmallVec<[&Type; 4]> {
        match self {
            Self::Output(id) => {
                model[id].parameters.iter().map(|parameter| &parameter.ty).collect()
            }
            Self::Thrown(_) => smallvec::SmallVec::new(),
            Self::Returned(id) => model[id].returns.iter().collect(),
            Self::Observer(id) => smallvec::smallvec![&model[id].ty],
            Self::States(count) => smallvec::smallvec![&Type::Int; count],
        }
    }
}

/// One value of a sighting.
#[derive(Clone, Copy, Debug)]
pub struct Seen<'a> {
    pub ty: &'a Type,
    /// Nothing for a wildcard.
    pub items: Option<&'a [i64]>,
}

impl Seen<'_> {
    /// A wildcard is the text `_`.
    pub fn value(self) -> Value {
        self.items.map_or_else(|| Value::Text("_".to_owned()), |items| self.ty.decode(items))
    }

    /// Whether an implementation's value is this one, within the tolerance and in any spelling.
    pub fn accepts(self, actual: &Value) -> bool {
        self.items.is_none()
            || self.ty.read(actual).is_some_and(|actual| self.ty.agrees(self.items, &actual))
    }
}

/// One thing that a step showed, with its values.
#[derive(Clone, Debug)]
pub struct Sighting<'a> {
    pub sight: Sight,
    pub values: smallvec::SmallVec<[Seen<'a>; 4]>,
}

impl Model {
    /// Takes [`Effects::observation`](crate::Effects::observation) apart.
    pub fn sightings<'a>(
        &'a self,
        mut observation: &'a [i64],
    ) -> impl Iterator<Item = Sighting<'a>> {
        std::iter::from_fn(move || {
            let sight = Sight::of(*observation.split_off_first()?);
            let values = sight.types(self).into_iter().map(|ty| {
                let items = ty.predicted(observation);
                observation = &observation[ty.width()..];
                Seen { ty, items }
            });
            Some(Sighting { sight, values: values.collect() })
        })
    }

    /// The outputs in an observation, each as `name` or `name(a,b)`.
    pub fn outputs_in(&self, observation: &[i64]) -> Vec<String> {
        let outputs =
            self.sightings(observation).map_while(|Sighting { sight, values }| match sight {
                Sight::Output(id) => Some(applied(
                    &self[id].name,
                    &values.into_iter().map(Seen::value).collect::<Vec<_>>(),
                )),
                _ => None,
            });
        outputs.collect()
    }

    /// Whether a test that expects one observation passes on the other.
    #[inline]
    pub fn observations_agree(&self, expected: &[i64], actual: &[i64]) -> bool {
        expected.len() == actual.len()
            && (expected.iter().eq(actual)
                || self.program.has_leeway && self.agree_loosely(expected, actual, false))
    }

    /// The same, where a wildcard in the other may stand for just the expected value.
    pub fn observations_may_agree(&self, expected: &[i64], actual: &[i64]) -> bool {
        expected.len() == actual.len()
            && self.program.has_leeway
            && self.agree_loosely(expected, actual, true)
    }

    fn agree_loosely(&self, expected: &[i64], actual: &[i64], wildcards_pass: bool) -> bool {
        self.sightings(expected).zip(self.sightings(actual)).all(|(expected, actual)| {
            let agrees = |(expected, actual): (&Seen<'_>, &Seen<'_>)| {
                actual.items.map_or(wildcards_pass || expected.items.is_none(), |items| {
                    expected.ty.agrees(expected.items, items)
                })
            };
            expected.sight == actual.sight && expected.values.iter().zip(&actual.values).all(agrees)
        })
    }
}
