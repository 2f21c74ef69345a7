//! The two precisions in which the solver guesses. Both give the same bits on every machine.

use std::ops::{Add, Div, Mul, Neg, Sub};

use multiversion::multiversion;

use crate::Rational;
use crate::linalg::jacobi;

/// Long loops keep this many sums at once, which lets them be vectorised.
const LANES: usize = 8;

pub(super) trait Float:
    Copy
    + Default
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The relative error of one operation.
    const EPSILON: f64;
    /// How many products in a long loop take as long as a step of exact arithmetic.
    const PRODUCTS_PER_STEP: usize;
    /// The highest degree of algebraic numbers that this precision can recognise.
    const FIELD_DEGREE: usize;

    fn of(value: &Rational) -> Self;
    fn exact(self) -> Option<Rational>;
    fn rough(self) -> f64;
    fn sqrt(self) -> Self;
    fn dot(a: &[Self], b: &[Self]) -> Self;

    fn size(self) -> f64 {
        self.rough().abs()
    }

    fn inverse(self) -> Self {
        Self::from(1.0) / self
    }
}

impl Float for f64 {
    const EPSILON: f64 = 1e-16;
    const PRODUCTS_PER_STEP: usize = 400;
    const FIELD_DEGREE: usize = 1;

    fn of(value: &Rational) -> Self {
        value.to_f64()
    }

    fn exact(self) -> Option<Rational> {
        Rational::try_from(self).ok()
    }

    fn rough(self) -> f64 {
        self
    }

    fn sqrt(self) -> Self {
        self.sqrt()
    }

    fn dot(a: &[Self], b: &[Self]) -> Self {
        jacobi::dot(a, b)
    }
}

/// The sum of two floats, which has about 32 digits (Dekker 1971).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Double {
    high: f64,
    low: f64,
}

impl Double {
    /// For a `high` that is the larger.
    #[inline(always)]
    fn new(high: f64, low: f64) -> Self {
        let sum = high + low;
        Self { high: sum, low: low - (sum - high) }
    }
}

impl From<f64> for Double {
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Add for Double {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let sum = self.high + other.high;
        let taken = sum - self.high;
        let lost = (self.high - (sum - taken)) + (other.high - taken);
        Self::new(sum, lost + (self.low + other.low))
    }
}

impl Neg for Double {
    type Output = Self;
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Sub for Double {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Double {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let product = self.high * other.high;
        let lost = self.high.mul_add(other.high, -product);
        Self::new(product, lost + (self.high * other.low + self.low * other.high))
    }
}

impl Div for Double {
    type Output = Self;
    fn div(self, other: Self) -> Self {
        let quotient = self.high / other.high;
        Self::new(quotient, (self - other * quotient.into()).high / other.high)
    }
}

impl Float for Double {
    const EPSILON: f64 = 1e-31;
    const PRODUCTS_PER_STEP: usize = 80;
    const FIELD_DEGREE: usize = 4;

    fn of(value: &Rational) -> Self {
        let high = value.to_f64();
        Self { high, low: high.exact().map_or(0.0, |high| (value - high).to_f64()) }
    }

    fn exact(self) -> Option<Rational> {
        Some(self.high.exact()? + self.low.exact()?)
    }

    fn rough(self) -> f64 {
        self.high
    }

    fn sqrt(self) -> Self {
        let root = Self::from(self.high.sqrt());
        if root.high == 0.0 {
            return root;
        }
        Self::new(root.high, (self - root * root).high / (2.0 * root.high))
    }

    fn dot(a: &[Self], b: &[Self]) -> Self {
        dot_of_doubles(a, b)
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn dot_of_doubles(a: &[Double], b: &[Double]) -> Double {
    let (a_chunks, a_rest) = a.as_chunks::<LANES>();
    let (b_chunks, b_rest) = b.as_chunks::<LANES>();
    let (mut highs, mut lows) = ([0.0; LANES], [0.0; LANES]);
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..LANES {
            let sum = Double { high: highs[lane], low: lows[lane] } + a[lane] * b[lane];
            (highs[lane], lows[lane]) = (sum.high, sum.low);
        }
    }
    let mut sum = Double::default();
    for (high, low) in highs.into_iter().zip(lows) {
        sum = sum + Double { high, low };
    }
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sum = sum + a * b;
    }
    sum
}

/// `target += factor · source`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn add_multiple<T: Float>(target: &mut [T], factor: T, source: &[T]) {
    for (entry, &other) in target.iter_mut().zip(source) {
        *entry = *entry + factor * other;
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn scale<T: Float>(vector: &mut [T], factor: T) {
    for entry in vector {
        *entry = *entry * factor;
    }
}

/// The product of two square matrices, which are given row by row.
#[multiversion(targets("x86_64+avx2+fma"))]
pub(super) fn product<T: Float>(size: usize, a: &[T], b: &[T]) -> Vec<T> {
    // Rows are padded to whole chunks, whose sums stay in registers.
    let chunks = size.div_ceil(LANES);
    let mut padded = vec![[T::default(); LANES]; chunks * size];
    for (row, entries) in b.chunks(size).enumerate() {
        for (chunk, entries) in entries.chunks(LANES).enumerate() {
            padded[chunk * size + row][..entries.len()].copy_from_slice(entries);
        }
    }
    let mut entries = Vec::with_capacity(size * size + LANES);
    for (index, row) in a.chunks(size).enumerate() {
        for columns in padded.chunks(size) {
            let mut sums = [T::default(); LANES];
            for (&factor, chunk) in row.iter().zip(columns) {
                for lane in 0..LANES {
                    sums[lane] = sums[lane] + factor * chunk[lane];
                }
            }
            entries.extend_from_slice(&sums);
        }
        entries.truncate((index + 1) * size);
    }
    entries
}
