//! A vector with a label, or with a second vector of its length.

use fastrand::Rng;
use itertools::Itertools;

use super::generator::{ATTEMPTS, Generator, widened};
use super::moves::{ordinary, sign, signed_unit};
use super::numbers::small_share;
use super::shortening::{removable_runs, shortened};
use super::vectors::Vectors;
use crate::audit::precision::Float;

/// The small pairs are made of this many small vectors on each side.
const SMALL_SIDES: usize = 16;

impl<T: Float> Vectors<T> {
    /// The same vectors, each with the index of one entry: logits and a label, for a loss.
    pub fn with_label(self) -> LabelledVectors<T> {
        LabelledVectors(self)
    }

    /// Pairs of these vectors, of one length.
    pub fn pairs(self) -> VectorPairs<T> {
        self.clone().paired_with(self)
    }

    /// The same vectors, each with one of `second` that is as long: logits and probabilities, say.
    ///
    /// # Panics
    ///
    /// Unless both have the same range of lengths.
    pub fn paired_with(self, second: Self) -> VectorPairs<T> {
        let lengths = [self.lengths(), second.lengths()];
        assert!(lengths[0] == lengths[1], "paired vectors need one range of lengths: {lengths:?}");
        VectorPairs { first: self, second }
    }
}

/// `(vector, label)`, where the label is an index into the vector. See [`Vectors::with_label`].
#[derive(Clone, Debug)]
#[must_use]
pub struct LabelledVectors<T>(Vectors<T>);

impl<T: Float> Generator for LabelledVectors<T> {
    type Input = (Vec<T>, usize);

    fn small(&self) -> Vec<Self::Input> {
        let labelled = |vector: Vec<T>| {
            [0, vector.len() - 1].into_iter().dedup().map(move |label| (vector.clone(), label))
        };
        self.0.small().into_iter().flat_map(labelled).collect()
    }

    /// The label is often that of the largest entry, where a loss is tiny, or of the least.
    fn hard(&self, seed: u64) -> Self::Input {
        let vector = self.0.hard(seed);
        let rng = &mut Rng::with_seed(!seed);
        let entries = widened(&vector).into_iter();
        let label = match rng.u8(..3) {
            0 => entries.position_max_by(f64::total_cmp),
            1 => entries.position_min_by(f64::total_cmp),
            _ => None,
        };
        let label = label.unwrap_or_else(|| rng.usize(..vector.len()));
        (vector, label)
    }

    fn simpler(&self, input @ (vector, label): &Self::Input) -> Vec<Self::Input> {
        let runs = removable_runs(vector.len()).into_iter().filter(|run| !run.contains(label));
        let shorter = runs.filter_map(|run| {
            let label = if run.start < *label { label - run.len() } else { *label };
            Some((self.0.cut(vector, run)?, label))
        });
        shorter.chain(shortened(self, input)).collect()
    }

    fn floats(&self, (vector, _): &Self::Input) -> Vec<f64> {
        widened(vector)
    }

    fn with_floats(&self, (_, label): &Self::Input, floats: &[f64]) -> Option<Self::Input> {
        Some((self.0.admit(floats)?, *label))
    }
}

/// Two vectors of one length. See [`Vectors::pairs`].
///
/// The second is independent of the first, or nearly equal, proportional or orthogonal to it.
#[derive(Clone, Debug)]
#[must_use]
pub struct VectorPairs<T> {
    first: Vectors<T>,
    second: Vectors<T>,
}

/// Entries that are nearly equal, proportional or orthogonal to those of `first`.
fn related<T: Float>(first: &[f64], rng: &mut Rng) -> Vec<f64> {
    let noise = if rng.u8(..4) == 0 { 0.0 } else { small_share(T::PRECISION, rng) };
    let mut second = first.to_vec();
    match rng.u8(..4) {
        0 => {
            let slope = ordinary(rng);
            let offset = if rng.bool() { 0.0 } else { ordinary(rng) };
            second.iter_mut().for_each(|entry| *entry = slope * *entry + offset);
        }
        1 => {
            for pair in second.chunks_exact_mut(2) {
                let turn = sign(rng);
                [pair[0], pair[1]] = [turn * pair[1], -turn * pair[0]];
            }
        }
        _ => {}
    }
    second.iter().map(|entry| entry * (1.0 + noise * signed_unit(rng))).collect()
}

impl<T: Float> Generator for VectorPairs<T> {
    type Input = (Vec<T>, Vec<T>);

    fn small(&self) -> Vec<Self::Input> {
        let [firsts, seconds] = [&self.first, &self.second]
            .map(|vectors| vectors.small().into_iter().take(SMALL_SIDES));
        let pairs = firsts.cartesian_product(seconds);
        pairs.filter(|(first, second)| first.len() == second.len()).collect()
    }

    fn hard(&self, seed: u64) -> Self::Input {
        let rng = &mut Rng::with_seed(seed);
        let length = self.first.draw_length(rng);
        let first = self.first.draw(length, rng);
        let attempts = if rng.bool() { ATTEMPTS } else { 0 };
        let second = (0..attempts)
            .find_map(|_| self.second.admit(&related::<T>(&widened(&first), rng)))
            .unwrap_or_else(|| self.second.draw(length, rng));
        (first, second)
    }

    fn simpler(&self, input @ (first, second): &Self::Input) -> Vec<Self::Input> {
        let shorter = removable_runs(first.len())
            .into_iter()
            .filter_map(|run| self.first.cut(first, run.clone()).zip(self.second.cut(second, run)));
        shorter.chain(shortened(self, input)).collect()
    }

    fn floats(&self, (first, second): &Self::Input) -> Vec<f64> {
        [widened(first), widened(second)].concat()
    }

    fn with_floats(&self, _: &Self::Input, floats: &[f64]) -> Option<Self::Input> {
        let (first, second) = floats.split_at(floats.len() / 2);
        self.first.admit(first).zip(self.second.admit(second))
    }
}
