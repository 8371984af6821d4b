//! What happens along an edge. Many edges share one label, which keeps an edge to eight bytes.

use std::hash::{Hash, Hasher};

use indexmap::{Equivalent, IndexSet};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use sneakpath_model::{Effects, Mark, Stimulus};

pub(crate) type FastSet<T> = IndexSet<T, FxBuildHasher>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Label {
    pub stimulus: Stimulus,
    pub observation: SmallVec<[i64; 2]>,
    pub marks: SmallVec<[Mark; 3]>,
}

/// A step just taken, which can be looked up among labels without being copied.
#[derive(Clone, Copy)]
pub(crate) struct Taken<'a> {
    pub stimulus: &'a Stimulus,
    pub effects: &'a Effects,
}

impl From<Taken<'_>> for Label {
    fn from(Taken { stimulus, effects }: Taken<'_>) -> Self {
        Self {
            stimulus: stimulus.clone(),
            observation: SmallVec::from_slice(&effects.observation),
            marks: SmallVec::from_slice(&effects.marks),
        }
    }
}

impl Hash for Label {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.stimulus, &self.observation[..], &self.marks[..]).hash(state);
    }
}

impl Hash for Taken<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.stimulus, &self.effects.observation[..], &self.effects.marks[..]).hash(state);
    }
}

impl Equivalent<Label> for Taken<'_> {
    #[inline]
    fn equivalent(&self, label: &Label) -> bool {
        self.stimulus.input == label.stimulus.input
            && self.stimulus.args.iter().eq(&label.stimulus.args)
            && self.effects.observation.iter().eq(&label.observation)
            && self.effects.marks.len() == label.marks.len()
            && self.effects.marks.iter().zip(&label.marks).all(is_same_mark)
    }
}

/// As `==`, but the marks that nearly every step leaves are spared its jump table.
#[inline]
fn is_same_mark(pair: (&Mark, &Mark)) -> bool {
    if let (Mark::Tried(one), Mark::Tried(other)) | (Mark::Fired(one), Mark::Fired(other)) = pair {
        return one == other;
    }
    matches!(pair, (Mark::Ran(one), Mark::Ran(other)) if one == other) || is_equal(pair)
}

#[inline(never)]
fn is_equal((one, other): (&Mark, &Mark)) -> bool {
    one == other
}
