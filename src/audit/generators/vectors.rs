//! Vectors of floats.

use std::ops::{RangeBounds, RangeInclusive};

use fastrand::Rng;
use itertools::Itertools;

use super::domain::Domain;
use super::generator::{
    ATTEMPTS, Generator, checked_sizes, widened, with_moved_floats, without, words,
};
use super::shortening::{removable_runs, shortened};
use super::{numbers, vector_entries};
use crate::audit::precision::Float;

/// The small inputs stop before the length at which they would number more than this.
const SMALL_VECTORS: usize = 90;
/// A search makes a thousand audits, each of them exact.
const LONGEST: usize = 1_000_000;

/// Vectors, with entries from the whole range of exponents.
///
/// The hard ones are ordinary, huge, tiny or of mixed sizes; have a large common offset; are
/// constant, or nearly so; are saturated logits; or have terms that cancel or are lost in a sum.
/// Short ones are likelier than long ones.
///
/// Even sound code adds up its input, so the entries stay small enough for their sum to be finite.
/// A bound given to [`within`](Self::within) replaces that limit on its side:
/// `within(f64::MIN..=f64::MAX)` reaches the largest floats of any format.
///
/// # Panics
///
/// Each constructor panics if its range of lengths is empty, starts at 0 or ends past a million.
#[derive(Clone, Debug)]
#[must_use]
pub struct Vectors<T> {
    lengths: RangeInclusive<usize>,
    domain: Domain<T>,
    sums_to_one: bool,
}

impl<T: Float> Vectors<T> {
    /// Vectors of these lengths.
    pub fn new(lengths: RangeInclusive<usize>) -> Self {
        assert!(*lengths.end() <= LONGEST, "the lengths {lengths:?} must end by {LONGEST}");
        Self { lengths: checked_sizes(lengths), domain: Domain::new(), sums_to_one: false }
    }

    /// Probability vectors, whose sum is 1 but for the rounding of each entry. They are nearly
    /// uniform, nearly certain, or have tiny tails; and have zeros unless
    /// [`positive`](Self::positive).
    pub fn probabilities(lengths: RangeInclusive<usize>) -> Self {
        Self { sums_to_one: true, ..Self::new(lengths).within(0.0..=1.0) }
    }

    /// Keeps the entries in a range, such as `0.0..=1.0` or `-1.0..`.
    ///
    /// # Panics
    ///
    /// If that leaves no finite float, or no probability vector of one of the lengths.
    pub fn within(self, range: impl RangeBounds<f64>) -> Self {
        Self { domain: self.domain.within(range), ..self }.checked()
    }

    /// Keeps the entries above 0.
    ///
    /// # Panics
    ///
    /// As [`within`](Self::within).
    pub fn positive(self) -> Self {
        Self { domain: self.domain.positive(), ..self }.checked()
    }

    /// Also gives the entries ∞ and −∞, each unless the range has a finite end on its side.
    pub fn with_infinities(self) -> Self {
        Self { domain: self.domain.with_infinities(), ..self }
    }

    fn checked(self) -> Self {
        for length in [*self.lengths.start(), *self.lengths.end()] {
            assert!(
                !self.sums_to_one || self.domain.admit(1.0 / length as f64).is_some(),
                "no probability vector of length {length} has its entries in that range"
            );
        }
        self
    }

    pub(super) fn lengths(&self) -> &RangeInclusive<usize> {
        &self.lengths
    }

    /// The vector nearest to these entries, or to these weights, if it is an input.
    pub(super) fn admit(&self, entries: &[f64]) -> Option<Vec<T>> {
        if !self.lengths.contains(&entries.len()) {
            return None;
        }
        if !self.sums_to_one {
            return self.domain.for_sums_of(entries.len()).admit_all(entries);
        }
        let sum: f64 = entries.iter().sum();
        let is_normalised = (sum - 1.0).abs() <= numbers::epsilon(T::PRECISION) / 2.0;
        let divisor = if is_normalised { 1.0 } else { sum };
        self.domain.admit_all(&entries.iter().map(|entry| entry / divisor).collect_vec())
    }

    /// The vector without a run of its entries, if that is an input.
    pub(super) fn cut(&self, vector: &[T], run: std::ops::Range<usize>) -> Option<Vec<T>> {
        self.admit(&widened(&without(vector, run)))
    }

    /// One of the first few lengths; or one whose logarithm is uniform; or rarely the greatest.
    pub(super) fn draw_length(&self, rng: &mut Rng) -> usize {
        let [shortest, longest] = [*self.lengths.start(), *self.lengths.end()];
        let ratio = (longest as f64 + 1.0) / shortest as f64;
        match rng.u8(..100) {
            0 => longest,
            1..60 => rng.usize(shortest..=longest.min(shortest + 7)),
            _ => ((shortest as f64 * ratio.powf(rng.f64())) as usize).clamp(shortest, longest),
        }
    }

    pub(super) fn draw(&self, length: usize, rng: &mut Rng) -> Vec<T> {
        if self.sums_to_one {
            let drawn =
                (0..ATTEMPTS).find_map(|_| self.admit(&vector_entries::weights::<T>(length, rng)));
            return drawn.unwrap_or_else(|| vec![T::nearest(1.0 / length as f64); length]);
        }
        let domain = self.domain.for_sums_of(length);
        let is_reachable = |&entry: &f64| domain.admit(entry).or(domain.admit(-entry)).is_some();
        // Forcing many entries into a narrow range would pile them up at its ends.
        let entries = (0..ATTEMPTS)
            .map(|_| vector_entries::entries(&domain, length, rng))
            .find_or_last(|entries| entries.iter().all(is_reachable));
        let mut vector =
            entries.into_iter().flatten().map(|entry| domain.force(entry)).collect_vec();
        for _ in 0..3 {
            if let Some(infinity) = domain.rare_infinity(rng) {
                vector[rng.usize(..length)] = infinity;
            }
        }
        vector
    }
}

impl<T: Float> Generator for Vectors<T> {
    type Input = Vec<T>;

    fn small(&self) -> Vec<Vec<T>> {
        let mut alphabet = vec![0.0, 1.0, -1.0, f64::NEG_INFINITY, f64::INFINITY];
        alphabet.retain(|&letter| self.domain.admit(letter).is_some());
        let mut inputs = Vec::new();
        for length in self.lengths.clone().take(6) {
            let Some(words) = words(&alphabet, length, SMALL_VECTORS - inputs.len()) else { break };
            inputs.extend(words.iter().filter_map(|word| self.admit(word)));
        }
        for length in [*self.lengths.start(), *self.lengths.end()] {
            inputs.extend(
                [0.0, 1.0, 0.1].iter().filter_map(|&entry| self.admit(&vec![entry; length])),
            );
        }
        inputs.into_iter().unique_by(|input| format!("{input:?}")).collect()
    }

    fn hard(&self, seed: u64) -> Vec<T> {
        let rng = &mut Rng::with_seed(seed);
        self.draw(self.draw_length(rng), rng)
    }

    fn simpler(&self, input: &Vec<T>) -> Vec<Vec<T>> {
        let shorter =
            removable_runs(input.len()).into_iter().filter_map(|run| self.cut(input, run));
        shorter.chain(shortened(self, input)).collect()
    }

    fn floats(&self, input: &Vec<T>) -> Vec<f64> {
        widened(input)
    }

    fn with_floats(&self, _: &Vec<T>, floats: &[f64]) -> Option<Vec<T>> {
        self.admit(floats)
    }

    /// Now and then the vector is cut short or repeated, since errors build up with length.
    fn nearby(&self, input: &Vec<T>, seed: u64) -> Option<Vec<T>> {
        let rng = &mut Rng::with_seed(seed);
        let length = rng.usize(input.len() / 2..=2 * input.len()).min(*self.lengths.end());
        let resized = (rng.u8(..8) == 0 && length != input.len())
            .then(|| widened(input).into_iter().cycle().take(length).collect_vec());
        resized
            .and_then(|entries| self.admit(&entries))
            .or_else(|| with_moved_floats(self, input, rng))
    }
}
