//! Labels with scores.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use fastrand::Rng;
use itertools::Itertools;

use super::generator::{Generator, SMALL_INPUTS, checked_sizes, replaced, without, words};
use crate::audit::precision::Float;

/// `(labels, scores)` for a ranking metric.
///
/// The small inputs are all labellings of all rankings with ties, up to about four items. The hard
/// ones have many ties, neighbouring floats, doubles that collide in `f32`, zeros of both signs and
/// magnitudes far apart.
#[derive(Clone, Debug)]
#[must_use]
pub struct Rankings<T> {
    items: RangeInclusive<usize>,
    top_label: u8,
    needs_both_classes: bool,
    float: PhantomData<T>,
}

impl<T: Float> Rankings<T> {
    /// Rankings of this many items, with labels 0 and 1. With two items or more, both occur.
    ///
    /// # Panics
    ///
    /// If the range is empty or starts at 0.
    pub fn new(items: RangeInclusive<usize>) -> Self {
        Self {
            items: checked_sizes(items),
            top_label: 1,
            needs_both_classes: true,
            float: PhantomData,
        }
    }

    /// Draws labels from 0 to `top` (at least 1), as NDCG takes them.
    pub fn with_labels_up_to(self, top: u8) -> Self {
        Self { top_label: top.max(1), ..self }
    }

    /// Also gives inputs in which no item is relevant, or every item is.
    pub fn with_single_class(self) -> Self {
        Self { needs_both_classes: false, ..self }
    }

    fn admits(&self, labels: &[u8]) -> bool {
        let has_relevant = labels.iter().any(|&label| label > 0);
        let has_both = has_relevant && (labels.contains(&0) || *self.items.end() == 1);
        self.items.contains(&labels.len()) && (has_both || !self.needs_both_classes)
    }
}

/// The same order and ties, from the integers 0, 1, 2, ….
fn dense_ranks<T: Float>(scores: &[T]) -> Vec<T> {
    let distinct =
        scores.iter().map(|&score| score.into()).sorted_by(f64::total_cmp).dedup().collect_vec();
    let rank = |&score: &T| distinct.partition_point(|&other| other < score.into());
    scores.iter().map(|score| T::nearest(rank(score) as f64)).collect()
}

impl<T: Float> Generator for Rankings<T> {
    type Input = (Vec<u8>, Vec<T>);

    fn small(&self) -> Vec<Self::Input> {
        let mut inputs = Vec::new();
        for items in self.items.clone() {
            let Some(mut labels) = words(&(0..=self.top_label).collect_vec(), items, SMALL_INPUTS)
            else {
                break;
            };
            let ranks = (0..items).map(|rank| T::nearest(rank as f64)).collect_vec();
            let Some(mut scores) = words(&ranks, items, SMALL_INPUTS) else { break };
            labels.retain(|labels| self.admits(labels));
            scores.retain(|scores| dense_ranks(scores) == *scores);
            if inputs.len() + labels.len() * scores.len() > SMALL_INPUTS {
                break;
            }
            inputs.extend(labels.into_iter().cartesian_product(scores));
        }
        inputs
    }

    fn hard(&self, seed: u64) -> Self::Input {
        let mut rng = Rng::with_seed(seed);
        let labels = loop {
            let (items, share) = (rng.usize(self.items.clone()), rng.f64());
            let mut label = |_| if rng.f64() < share { rng.u8(1..=self.top_label) } else { 0 };
            let labels = (0..items).map(&mut label).collect_vec();
            if self.admits(&labels) {
                break labels;
            }
        };
        let (family, levels) = (rng.u8(..7), rng.u32(1..=6));
        let epsilon = 0.5_f64.powi(T::PRECISION.fraction_bits() as i32);
        let reach = T::PRECISION.max_exponent().min(100) as i32;
        let mut score = |_| {
            let level = f64::from(rng.u32(..levels));
            T::nearest(match family {
                0 => rng.f64(),
                1 => level / 10.0,
                2 => 1.0 - level * epsilon,
                3 => 0.7 + level * 1e-9,
                4 => [0.0, -0.0, 1.0, -1.0][rng.usize(..4)],
                5 => (rng.f64() - 0.5) * 2_f64.powi(rng.i32(-reach..reach)),
                _ => (rng.f64() * 200.0).round() / 100.0 - 1.0,
            })
        };
        let scores = (0..labels.len()).map(&mut score).collect();
        (labels, scores)
    }

    fn simpler(&self, (labels, scores): &Self::Input) -> Vec<Self::Input> {
        let items = labels.len();
        let lengths = std::iter::successors(Some(items / 2), |length| Some(length / 2));
        // Long inputs lose only long runs at first, which keeps this list short.
        let runs = lengths.take_while(|&length| length > 0).take(8).flat_map(|length| {
            (0..items).step_by(length).map(move |start| start..items.min(start + length))
        });
        let mut inputs =
            runs.map(|run| (without(labels, run.clone()), without(scores, run))).collect_vec();
        let ranks = dense_ranks(scores);
        if ranks != *scores {
            inputs.push((labels.clone(), ranks));
        }
        let lowered = labels.iter().positions(|&label| label > 0).take(256);
        inputs.extend(lowered.map(|at| (replaced(labels, at, labels[at] / 2), scores.clone())));
        inputs.retain(|(labels, _)| self.admits(labels));
        inputs
    }
}
