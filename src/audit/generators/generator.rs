//! What a generator provides, and the pieces that ours are made of.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use itertools::Itertools;

/// The small inputs stop before the size at which they would number more than this.
pub(super) const SMALL_INPUTS: usize = 1_500;

/// A source of inputs for a [`search`](crate::audit::search()). Implement it for inputs of your own.
pub trait Generator {
    /// What the code under test is given.
    type Input: Clone + Debug;

    /// Every small input, smallest first.
    fn small(&self) -> Vec<Self::Input>;

    /// A hard input, which depends on nothing but the seed.
    fn hard(&self, seed: u64) -> Self::Input;

    /// Inputs that are one step simpler, boldest first. Steps must not lead round in a circle.
    fn simpler(&self, input: &Self::Input) -> Vec<Self::Input>;
}

pub(super) fn checked_sizes(sizes: RangeInclusive<usize>) -> RangeInclusive<usize> {
    assert!(
        *sizes.start() >= 1 && !sizes.is_empty(),
        "the sizes {sizes:?} must start at 1 or more, and not be empty"
    );
    sizes
}

/// Every list of `length` choices from `alphabet`, if there are at most `room`.
pub(super) fn words<T: Clone>(alphabet: &[T], length: usize, room: usize) -> Option<Vec<Vec<T>>> {
    let count = alphabet.len().checked_pow(length.try_into().ok()?)?;
    (count <= room).then(|| {
        itertools::repeat_n(alphabet.iter().cloned(), length).multi_cartesian_product().collect()
    })
}

pub(super) fn without<T: Clone>(entries: &[T], gone: std::ops::Range<usize>) -> Vec<T> {
    [&entries[..gone.start], &entries[gone.end..]].concat()
}

pub(super) fn replaced<T: Clone>(entries: &[T], at: usize, value: T) -> Vec<T> {
    let mut entries = entries.to_vec();
    entries[at] = value;
    entries
}
