//! A set of configurations, each packed into as few words as its types allow.
//!
//! Whole configurations are kept, not their hashes, because proofs rest on this set.

use std::hash::BuildHasher;
use std::hint::black_box;

use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

/// A direct index is used once it has at most this many entries for each configuration.
const MAX_SPARSENESS: usize = 32;
/// A hash table is never larger than 2^32 entries, so these bits of a hash say where it belongs.
const TAG: u64 = !(u32::MAX as u64);
const FIRST_CAPACITY: usize = 16;

/// Where one slot lies. No field straddles two words.
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    min: i64,
}

/// Finds a configuration's number. An entry holds that plus one, or zero if it is vacant.
enum Index {
    /// Linear probing, with a [`TAG`] in each entry. Unlike a library's table, it can be told to
    /// fetch several entries at once, and it grows without reading the configurations.
    Hashed(Vec<u64>),
    /// The packed configuration is its own position.
    Direct(Vec<u32>),
}

pub(super) struct PackedSet {
    fields: Vec<Field>,
    width: usize,
    /// The size of a direct index, if there can be one.
    span: Option<usize>,
    len: usize,
    words: Vec<u64>,
    index: Index,
    staged: Vec<u64>,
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
        Self {
            fields: fields.collect(),
            width: word + 1,
            span: 1_usize.checked_shl(used).filter(|_| word == 0),
            len: 0,
            words: Vec::new(),
            index: Index::Hashed(vec![0; FIRST_CAPACITY]),
            staged: Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.words.as_slice())
            + match &self.index {
                Index::Hashed(entries) => size_of_val(entries.as_slice()),
                Index::Direct(entries) => size_of_val(entries.as_slice()),
            }
    }

    #[inline]
    pub fn unpack(&self, number: usize, config: &mut Vec<i64>) {
        let words = row(&self.words, self.width, number);
        config.clear();
        config.extend(self.fields.iter().map(|field| {
            field.min.wrapping_add((words[field.word] >> field.shift & field.mask) as i64)
        }));
    }

    #[inline]
    pub fn find(&self, config: &[i64]) -> Option<usize> {
        if self.width == 1 {
            let mut packed = 0;
            let fits = pack(&self.fields, config, |word| packed = word);
            return fits.then(|| self.probe(&[packed]).ok())?;
        }
        let mut packed: SmallVec<[u64; 4]> = smallvec![];
        pack(&self.fields, config, |word| packed.push(word)).then(|| self.probe(&packed).ok())?
    }

    /// Keeps a configuration for [`Self::insert_staged`].
    #[inline]
    pub fn stage(&mut self, config: &[i64]) {
        let fits = pack(&self.fields, config, |word| self.staged.push(word));
        assert!(fits, "the model's own steps keep within its ranges");
    }

    /// Tells of each staged configuration in turn its number, and whether it is new.
    #[inline]
    pub fn insert_staged(&mut self, mut tell: impl FnMut(usize, bool)) {
        let mut staged = std::mem::take(&mut self.staged);
        self.prefetch(&staged);
        let mut rest = staged.as_slice();
        while let Some((packed, later)) = rest.split_at_checked(self.width) {
            match self.probe(packed) {
                Ok(number) => tell(number, false),
                Err(vacancy) => tell(self.add(packed, vacancy), true),
            }
            rest = later;
        }
        staged.clear();
        self.staged = staged;
    }

    /// Reads with no branch between them wait for memory together, not one after another.
    #[inline]
    fn prefetch(&self, mut staged: &[u64]) {
        let mut read = 0;
        while let Some((packed, later)) = staged.split_at_checked(self.width) {
            read |= match &self.index {
                Index::Hashed(entries) => entries[home(hash(packed), entries.len())],
                Index::Direct(entries) => entries[packed[0] as usize].into(),
            };
            staged = later;
        }
        black_box(read);
    }

    /// The configuration's number, or else the position in the index that it would take.
    #[inline(always)]
    fn probe(&self, packed: &[u64]) -> Result<usize, usize> {
        match &self.index {
            Index::Direct(entries) => {
                let position = packed[0] as usize;
                (entries[position] as usize).checked_sub(1).ok_or(position)
            }
            Index::Hashed(entries) => {
                let hash = hash(packed);
                let mut position = home(hash, entries.len());
                loop {
                    let entry = entries[position];
                    let number = (entry as u32 as usize).checked_sub(1).ok_or(position)?;
                    if (entry ^ hash) & TAG == 0
                        && row(&self.words, self.width, number).iter().eq(packed)
                    {
                        return Ok(number);
                    }
                    position = (position + 1) & (entries.len() - 1);
                }
            }
        }
    }

    #[inline]
    fn add(&mut self, packed: &[u64], vacancy: usize) -> usize {
        packed.iter().for_each(|&word| self.words.push(word));
        self.len += 1;
        match &mut self.index {
            Index::Direct(entries) => entries[vacancy] = self.len as u32,
            Index::Hashed(entries) => {
                entries[vacancy] = hash(packed) & TAG | self.len as u64;
                if self.len > entries.len() / 4 * 3 {
                    self.index = match self.span {
                        Some(span) if span / MAX_SPARSENESS <= self.len => {
                            Index::Direct(direct(&self.words, span))
                        }
                        _ => Index::Hashed(doubled(entries)),
                    };
                }
            }
        }
        self.len - 1
    }
}

/// Gives out the words. Returns whether every slot fits its field, as a mutant's may not.
#[inline(always)]
fn pack(fields: &[Field], config: &[i64], mut emit: impl FnMut(u64)) -> bool {
    let (mut current, mut word, mut excess) = (0, 0, 0);
    for (field, &slot) in fields.iter().zip(config) {
        if field.word != current {
            emit(std::mem::take(&mut word));
            current = field.word;
        }
        let offset = slot.wrapping_sub(field.min) as u64;
        excess |= offset & !field.mask;
        word |= offset << field.shift;
    }
    emit(word);
    excess == 0
}

#[cold]
fn direct(words: &[u64], span: usize) -> Vec<u32> {
    let mut entries = vec![0; span];
    for (&packed, entry) in words.iter().zip(1..) {
        entries[packed as usize] = entry;
    }
    entries
}

#[cold]
fn doubled(old: &[u64]) -> Vec<u64> {
    let capacity = old.len() * 2;
    // Really writes the zeros: a fresh page that is read before it is written is mapped twice.
    let mut entries = Vec::with_capacity(capacity);
    entries.resize(capacity, black_box(0));
    for &entry in old.iter().filter(|&&entry| entry != 0) {
        let mut position = home(entry, capacity);
        while entries[position] != 0 {
            position = (position + 1) & (capacity - 1);
        }
        entries[position] = entry;
    }
    entries
}

#[inline]
fn row(words: &[u64], width: usize, number: usize) -> &[u64] {
    &words[number * width..][..width]
}

/// The top bits of the hash, so that doubling the table keeps the entries in order.
#[inline]
fn home(hash: u64, capacity: usize) -> usize {
    (hash >> (u64::BITS - capacity.trailing_zeros())) as usize
}

/// Two rounds for each word: after one, evenly spaced configurations would crowd together.
#[inline]
fn hash(words: &[u64]) -> u64 {
    let round = |word: u64| FxBuildHasher.hash_one(word);
    words.iter().fold(0, |hash, word| round(round(hash ^ word)))
}

#[cfg(test)]
mod tests {
    use indexmap::IndexSet;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Returns the set, after holding it to a plain one through many batches.
    fn filled(bounds: &[(i64, i64)]) -> PackedSet {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let (mut set, mut plain) = (PackedSet::new(bounds), IndexSet::<Vec<i64>>::new());
        for batch in 0..1500 {
            let mut draw = |&(min, max): &(i64, i64)| {
                let inset = rng.random_range(0..=max.abs_diff(min).min(7)) as i64;
                if rng.random() { min + inset } else { max - inset }
            };
            let configs: Vec<Vec<_>> =
                (0..batch % 8).map(|_| bounds.iter().map(&mut draw).collect()).collect();
            for config in &configs {
                assert_eq!(set.find(config), plain.get_index_of(config));
                set.stage(config);
            }
            let mut told = Vec::new();
            set.insert_staged(|number, is_new| told.push((number, is_new)));
            let expected: Vec<_> =
                configs.into_iter().map(|each| plain.insert_full(each)).collect();
            assert_eq!(told, expected);
        }
        let mut unpacked = Vec::new();
        for (number, config) in plain.iter().enumerate() {
            set.unpack(number, &mut unpacked);
            assert_eq!((&unpacked, set.find(config)), (config, Some(number)));
        }
        set
    }

    #[test]
    fn a_dense_set_turns_to_a_direct_index_and_keeps_its_numbers() {
        let set = filled(&[(-9, 9), (5, 5), (0, 20), (1, 30)]);
        assert!(matches!(set.index, Index::Direct(_)));
        assert_eq!(set.find(&[-10, 5, 0, 1]), None);
        assert_eq!(set.find(&[0, 5, 0, 1000]), None);
    }

    #[test]
    fn sparse_sets_of_any_width_agree_with_a_plain_set() {
        let (all, half) = ((i64::MIN, i64::MAX), (0, u32::MAX.into()));
        let layouts: [&[_]; 4] =
            [&[(0, 1 << 20); 3], &[half, half, (3, 3)], &[all, (0, 0), (0, 3), all], &[all; 5]];
        for bounds in layouts {
            assert!(matches!(filled(bounds).index, Index::Hashed(_)));
        }
    }
}
