//! Numerical code for a search to try: formulas with a known fault, and their stable forms.

use half::f16;
use itertools::Itertools;
use num_complex::Complex;
use num_traits::Float;

fn count<T: Float>(count: usize) -> T {
    T::from(count).unwrap()
}

fn sum<T: Float>(terms: impl Iterator<Item = T>) -> T {
    terms.fold(T::zero(), T::add)
}

pub(super) fn naive_hypot<T: Float>(x: T, y: T) -> T {
    (x * x + y * y).sqrt()
}

pub(super) fn unshifted_softmax<T: Float>(x: &[T]) -> Vec<T> {
    let total = sum(x.iter().map(|x| x.exp()));
    x.iter().map(|x| x.exp() / total).collect()
}

pub(super) fn shifted_softmax<T: Float>(x: &[T]) -> Vec<T> {
    let top = x.iter().copied().fold(T::neg_infinity(), T::max);
    unshifted_softmax(&x.iter().map(|&x| x - top).collect_vec())
}

pub(super) fn naive_softplus<T: Float>(x: T) -> T {
    (T::one() + x.exp()).ln()
}

pub(super) fn softplus<T: Float>(x: T) -> T {
    x.max(T::zero()) + (-x.abs()).exp().ln_1p()
}

pub(super) fn textbook_variance<T: Float>(x: &[T]) -> T {
    let mean = sum(x.iter().copied()) / count(x.len());
    sum(x.iter().map(|&x| x * x)) / count(x.len()) - mean * mean
}

pub(super) fn two_pass_variance<T: Float>(x: &[T]) -> T {
    let mean = sum(x.iter().copied()) / count(x.len());
    sum(x.iter().map(|&x| (x - mean).powi(2))) / count(x.len())
}

/// Welford 1962.
pub(super) fn welford_variance<T: Float>(x: &[T]) -> T {
    let mut mean = T::zero();
    let mut squares = T::zero();
    for (seen, &x) in x.iter().enumerate() {
        let step = x - mean;
        mean = mean + step / count(seen + 1);
        squares = squares + step * (x - mean);
    }
    squares / count(x.len())
}

pub(super) fn naive_quotient<T: Float>(a: Complex<T>, b: Complex<T>) -> Complex<T> {
    a * b.conj() / (b.re * b.re + b.im * b.im)
}

/// Smith 1962.
pub(super) fn smith_quotient<T: Float>(a: Complex<T>, b: Complex<T>) -> Complex<T> {
    if b.re.abs() < b.im.abs() {
        return smith_quotient(Complex::new(a.im, -a.re), Complex::new(b.im, -b.re));
    }
    let ratio = b.im / b.re;
    Complex::new(a.re + a.im * ratio, a.im - a.re * ratio) / (b.re + b.im * ratio)
}

pub(super) fn running_sum(x: &[f16]) -> f16 {
    x.iter().fold(f16::ZERO, |sum, &x| sum + x)
}

pub(super) fn widened_sum(x: &[f16]) -> f16 {
    f16::from_f32(x.iter().map(|x| x.to_f32()).sum())
}

pub(super) fn twice_rounded_fma(a: f32, b: f32, c: f32) -> f32 {
    (f64::from(a) * f64::from(b) + f64::from(c)) as f32
}

/// The greater root of ax² + bx + c, for a > 0.
pub(super) fn textbook_root<T: Float>(a: T, b: T, c: T) -> T {
    ((b * b - count::<T>(4) * a * c).sqrt() - b) / (a + a)
}

/// The same root, with no cancellation between b and the square root.
pub(super) fn stable_root(a: f64, b: f64, c: f64) -> f64 {
    if b <= 0.0 {
        return textbook_root(a, b, c);
    }
    -2.0 * c / (b + (b * b - 4.0 * a * c).sqrt())
}

/// Stirling's series at x + 12, less the logarithm of the factors in between. Near the zeros at 1
/// and 2 these cancel, which leaves only absolute accuracy.
pub(super) fn shifted_log_gamma(x: f64) -> f64 {
    let z = x + 12.0;
    let coefficients =
        [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0, 1.0 / 1188.0, -691.0 / 360_360.0];
    let series = coefficients.iter().rfold(0.0, |rest, coefficient| coefficient + rest / (z * z));
    let factors: f64 = (0..12).map(|step| x + f64::from(step)).product();
    (z - 0.5) * z.ln() - z + std::f64::consts::TAU.ln() / 2.0 + series / z - factors.ln()
}

/// By the series with positive terms, up to the first that is below `cutoff` times the sum.
pub(super) fn erf(x: f64, cutoff: f64) -> f64 {
    if x.abs() > 6.0 {
        return x.signum();
    }
    let square = x * x;
    let mut terms = vec![1.0];
    while terms[terms.len() - 1] > cutoff * terms.iter().sum::<f64>() {
        terms.push(terms[terms.len() - 1] * square / (terms.len() as f64 + 0.5));
    }
    x * (std::f64::consts::FRAC_2_SQRT_PI * (-square).exp() * terms.iter().rev().sum::<f64>())
}

type Rows = Vec<Vec<f64>>;

/// By Givens rotations. `direction` gives the unit vector along (x, y), unless it finds no length.
pub(super) fn qr(a: &Rows, direction: fn(f64, f64) -> Option<[f64; 2]>) -> (Rows, Rows) {
    let side = a.len();
    let mut q = (0..side).map(|i| (0..side).map(|j| f64::from(i == j)).collect_vec()).collect_vec();
    let mut r = a.clone();
    for [top, low] in (0..side).array_combinations() {
        if let Some([cos, sin]) = direction(r[top][top], r[low][top]) {
            let turn = |x: f64, y: f64| (cos * x + sin * y, cos * y - sin * x);
            for at in 0..side {
                (r[top][at], r[low][at]) = turn(r[top][at], r[low][at]);
                (q[at][top], q[at][low]) = turn(q[at][top], q[at][low]);
            }
        }
        r[low][top] = 0.0;
    }
    (q, r)
}

pub(super) fn naive_direction(x: f64, y: f64) -> Option<[f64; 2]> {
    let length = naive_hypot(x, y);
    (length > 0.0).then(|| [x / length, y / length])
}

pub(super) fn scaled_direction(x: f64, y: f64) -> Option<[f64; 2]> {
    let size = x.abs().max(y.abs());
    naive_direction(x / size, y / size)
}
