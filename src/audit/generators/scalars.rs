//! Single floats.

use std::ops::RangeBounds;

use fastrand::Rng;
use itertools::Itertools;

use super::domain::Domain;
use super::generator::Generator;
use super::numbers;
use super::shortening::shortened;
use crate::audit::precision::Float;

/// As many floats as a 16-bit format has.
const EXHAUSTIBLE: u64 = 1 << 16;

/// Single floats, from the whole finite range.
///
/// Many are ordinary. The rest have any exponent, or are subnormal, or lie near an integer, a
/// half-integer, a multiple of π/2, or a place where `exp` or a square overflows or underflows. If
/// there are at most 65,536, as in a 16-bit format, a search tries them all. NaN is never given.
///
/// ```
/// use calibrex::audit::{self, Scalars};
///
/// let outcome = audit::search(Scalars::<f32>::new().positive(), |&x| {
///     audit::compare((x * x).sqrt(), x)
/// });
/// let x = *outcome.counterexample().unwrap();
/// assert!(x < 1e-19 || x > 1e19);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Scalars<T>(pub(super) Domain<T>);

impl<T: Float> Scalars<T> {
    /// Every finite float.
    pub fn new() -> Self {
        Self(Domain::new())
    }

    /// Keeps to a range, such as `0.0..=1.0` or `-1.0..`. One that starts at 0 leaves out −0.
    ///
    /// # Panics
    ///
    /// If that leaves no finite float.
    pub fn within(self, range: impl RangeBounds<f64>) -> Self {
        Self(self.0.within(range))
    }

    /// Keeps to the floats above 0.
    ///
    /// # Panics
    ///
    /// If that leaves none.
    pub fn positive(self) -> Self {
        Self(self.0.positive())
    }

    /// Also gives ∞ and −∞, each unless the range has a finite end on its side.
    pub fn with_infinities(self) -> Self {
        Self(self.0.with_infinities())
    }
}

impl<T: Float> Default for Scalars<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Float> Generator for Scalars<T> {
    type Input = T;

    fn small(&self) -> Vec<T> {
        let with_negation = |size: f64| [size, -size];
        let plainest = [0.0, 1.0, f64::INFINITY].into_iter().flat_map(with_negation);
        let others = [2.0, 0.5, 3.0, 0.1, 10.0, 100.0].into_iter();
        let others = others.chain(numbers::thresholds(T::PRECISION)).flat_map(with_negation);
        let floats = plainest.chain(self.0.ends()).chain(others);
        let floats = floats.filter_map(|value| self.0.admit(value));
        floats.unique_by(|&float| Into::<f64>::into(float).to_bits()).collect()
    }

    fn hard(&self, seed: u64) -> T {
        let rng = &mut Rng::with_seed(seed);
        self.0.rare_infinity(rng).unwrap_or_else(|| self.0.draw(rng))
    }

    fn simpler(&self, input: &T) -> Vec<T> {
        shortened(self, input)
    }

    fn every_input(&self) -> Option<Vec<T>> {
        self.0.every(EXHAUSTIBLE)
    }

    fn floats(&self, &input: &T) -> Vec<f64> {
        vec![input.into()]
    }

    fn with_floats(&self, _: &T, floats: &[f64]) -> Option<T> {
        self.0.admit(*floats.first()?)
    }
}
