//! What a generator provides, and the pieces that ours are made of.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use fastrand::Rng;
use itertools::Itertools;

use super::moves;

/// The small inputs stop before the size at which they would number more than this.
pub(super) const SMALL_INPUTS: usize = 1_500;
/// How often a draw is repeated when the generator does not admit it.
pub(super) const ATTEMPTS: usize = 30;

/// A source of inputs for a [`search`](crate::audit::search()). Implement it for inputs of your own.
///
/// Three methods are required. With [`floats`](Self::floats) and [`with_floats`](Self::with_floats)
/// too, the search climbs towards the worst error and closes in on zeros and poles.
pub trait Generator {
    /// What the code under test is given.
    type Input: Clone + Debug;

    /// Every small input, smallest first.
    fn small(&self) -> Vec<Self::Input>;

    /// A hard input, which depends on nothing but the seed.
    fn hard(&self, seed: u64) -> Self::Input;

    /// Inputs that are one step simpler, boldest first. Steps must not lead round in a circle.
    fn simpler(&self, input: &Self::Input) -> Vec<Self::Input>;

    /// Every input, if they are few enough to try. A search then tries these and no others.
    fn every_input(&self) -> Option<Vec<Self::Input>> {
        None
    }

    /// The numbers in an input that a search may change, in a fixed order. By default, none.
    fn floats(&self, _input: &Self::Input) -> Vec<f64> {
        Vec::new()
    }

    /// The input with as many other numbers, rounded to its format, in place of its
    /// [`floats`](Self::floats). `None` if that is no input of this generator.
    fn with_floats(&self, _input: &Self::Input, _floats: &[f64]) -> Option<Self::Input> {
        None
    }

    /// Another input, which is like this one and depends on nothing but it and the seed. By
    /// default, some of its [`floats`](Self::floats) move by a large or a small step.
    fn nearby(&self, input: &Self::Input, seed: u64) -> Option<Self::Input> {
        with_moved_floats(self, input, &mut Rng::with_seed(seed))
    }
}

pub(super) fn with_moved_floats<G: Generator + ?Sized>(
    generator: &G,
    input: &G::Input,
    rng: &mut Rng,
) -> Option<G::Input> {
    let floats = Some(generator.floats(input)).filter(|floats| !floats.is_empty())?;
    // Rounding undoes a step that is too small for the format.
    (0..ATTEMPTS)
        .filter_map(|_| generator.with_floats(input, &moves::moved(&floats, rng)))
        .find(|moved| generator.floats(moved) != floats)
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

/// Every float of a list, as a double.
pub(super) fn widened<T: Copy + Into<f64>>(floats: &[T]) -> Vec<f64> {
    floats.iter().map(|&float| float.into()).collect()
}
