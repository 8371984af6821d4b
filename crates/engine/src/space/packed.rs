//! A set of configurations, each packed into as few words as its types allow.
//!
//! Whole configurations are kept, not their hashes, because proofs rest on this set.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

type Words = SmallVec<[u64; 4]>;

/// Where one slot lies. No field straddles two words.
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    min: i64,
}

pub(super) struct PackedSet {
    fields: Vec<Field>,
    width: usize,
    words: Vec<u64>,
    index: HashTable<u32>,
}

impl PackedSet {
    pub fn new(bounds: &[(i64, i64)]) -> Self {
        let (mut word, mut used) = (0, 0);
        let fields = bounds.iter().map(|&(min, max)| {
            let bits = u64::BITS - max.abs_diff(min).leading_zeros();
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            let mask = u64::MAX.checked_shr(u64::BITS - bits).unwrap_or(0);
            let field = Field { word, shift: used % u64::BITS, mask, min };
            used += bits;
            field
        });
        let fields = fields.collect();
        Self { fields, width: word + 1, words: Vec::new(), index: HashTable::new() }
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.words.as_slice()) + self.index.allocation_size()
    }

    /// Nothing if a slot does not fit its field, as a mutant's may not.
    #[inline]
    fn pack(&self, config: &[i64]) -> Option<Words> {
        let mut words: Words = smallvec![0; self.width];
        let mut excess = 0;
        for (field, &slot) in self.fields.iter().zip(config) {
            let offset = slot.wrapping_sub(field.min) as u64;
            excess |= offset & !field.mask;
            words[field.word] |= offset << field.shift;
        }
        (excess == 0).then_some(words)
    }

    #[inline]
    pub fn unpack(&self, index: usize, config: &mut Vec<i64>) {
        let words = row(&self.words, self.width, index as u32);
        config.clear();
        config.extend(self.fields.iter().map(|field| {
            field.min.wrapping_add((words[field.word] >> field.shift & field.mask) as i64)
        }));
    }

    #[inline]
    fn find_packed(&self, packed: &[u64]) -> Option<usize> {
        let is_it = |&index: &u32| row(&self.words, self.width, index).iter().eq(packed);
        self.index.find(hash(packed), is_it).map(|&index| index as usize)
    }

    #[inline]
    pub fn find(&self, config: &[i64]) -> Option<usize> {
        self.find_packed(&self.pack(config)?)
    }

    /// The configuration's index, and whether it is new.
    #[inline]
    pub fn insert(&mut self, config: &[i64]) -> (usize, bool) {
        let packed = self.pack(config).expect("the model's own steps keep within its ranges");
        if let Some(index) = self.find_packed(&packed) {
            return (index, false);
        }
        let index = self.len();
        self.words.extend_from_slice(&packed);
        let rehash = |&index: &u32| hash(row(&self.words, self.width, index));
        self.index.insert_unique(hash(&packed), index as u32, rehash);
        (index, true)
    }
}

#[inline]
fn row(words: &[u64], width: usize, index: u32) -> &[u64] {
    &words[index as usize * width..][..width]
}

#[inline]
fn hash(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash, word| FxBuildHasher.hash_one((hash, word)))
}
