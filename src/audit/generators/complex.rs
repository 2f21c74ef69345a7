//! Complex numbers, and matrices of them.

use std::f64::consts::{FRAC_PI_4, PI};
use std::ops::RangeBounds;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use num_complex::Complex;

use super::generator::{ATTEMPTS, Generator};
use super::matrices::Matrices;
use super::moves::signed_unit;
use super::numbers::near;
use super::scalars::Scalars;
use super::shortening::shortened;
use crate::audit::precision::Float;

/// Complex numbers, whose parts are drawn like a pair of [`Scalars`], or lie near the unit circle.
/// It needs the feature `complex`.
///
/// As in [`Vectors`](super::Vectors), the parts stay small enough for their sum to be finite,
/// unless [`within`](Self::within) sets other bounds.
#[derive(Clone, Debug)]
#[must_use]
pub struct Complexes<T>(Scalars<T>);

impl<T: Float> Complexes<T> {
    /// Finite complex numbers, from the whole range of exponents.
    pub fn new() -> Self {
        Self(Scalars(Scalars::new().0.for_sums_of(2)))
    }

    /// Keeps both parts in a range.
    ///
    /// # Panics
    ///
    /// If that leaves no finite float.
    pub fn within(self, range: impl RangeBounds<f64>) -> Self {
        Self(self.0.within(range))
    }

    /// Also gives the parts ∞ and −∞, each unless the range has a finite end on its side.
    pub fn with_infinities(self) -> Self {
        Self(self.0.with_infinities())
    }

    fn parts(&self) -> (Scalars<T>, Scalars<T>) {
        (self.0.clone(), self.0.clone())
    }
}

impl<T: Float> Default for Complexes<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Float> Generator for Complexes<T> {
    type Input = Complex<T>;

    fn small(&self) -> Vec<Complex<T>> {
        let parts = self.0.small().into_iter().take(10).enumerate().collect_vec();
        // The plainest come first, since a tuple takes only the first few.
        let pairs = iproduct!(&parts, &parts).sorted_by_key(|(re, im)| re.0.max(im.0));
        pairs.map(|(re, im)| Complex::new(re.1, im.1)).collect()
    }

    fn hard(&self, seed: u64) -> Complex<T> {
        let (re, im) = self.parts().hard(seed);
        let drawn = Complex::new(re, im);
        let rng = &mut Rng::with_seed(!seed);
        let angle = match rng.u8(..16) {
            0 => PI * signed_unit(rng),
            1 => near(FRAC_PI_4 * f64::from(rng.u8(1..=8)), T::PRECISION, rng),
            _ => return drawn,
        };
        let point = Complex::from_polar(near(1.0, T::PRECISION, rng), angle);
        self.with_floats(&drawn, &[point.re, point.im]).unwrap_or(drawn)
    }

    fn simpler(&self, input: &Complex<T>) -> Vec<Complex<T>> {
        shortened(self, input)
    }

    fn floats(&self, input: &Complex<T>) -> Vec<f64> {
        vec![input.re.into(), input.im.into()]
    }

    fn with_floats(&self, input: &Complex<T>, floats: &[f64]) -> Option<Complex<T>> {
        let (re, im) = self.parts().with_floats(&(input.re, input.im), floats)?;
        Some(Complex::new(re, im))
    }
}

impl<T: Float> Matrices<T> {
    /// The same matrices with complex entries, from the whole range of exponents if these are.
    /// Symmetric ones become Hermitian. It needs the feature `complex`.
    pub fn complex(self) -> ComplexMatrices<T> {
        ComplexMatrices(self)
    }
}

/// Complex matrices, as lists of rows. See [`Matrices::complex`].
#[derive(Clone, Debug)]
#[must_use]
pub struct ComplexMatrices<T>(Matrices<T>);

type ComplexRows<T> = Vec<Vec<Complex<T>>>;

impl<T: Float> ComplexMatrices<T> {
    /// The matrix with these entries, if it is an input. A Hermitian one takes its upper triangle.
    fn admit(
        &self,
        [rows, cols]: [usize; 2],
        mut entry: impl FnMut(usize, usize) -> Complex<f64>,
    ) -> Option<ComplexRows<T>> {
        let mut matrix = vec![vec![Complex::<f64>::ZERO; cols]; rows];
        for (i, j) in iproduct!(0..rows, 0..cols) {
            matrix[i][j] = match self.0.is_symmetric() {
                true if j < i => Complex::new(matrix[j][i].re, 0.0 - matrix[j][i].im),
                true if j == i => entry(i, j).re.into(),
                _ => entry(i, j),
            };
        }
        let domain = self.0.domain();
        let round = |z: &Complex<f64>| Some(Complex::new(domain.admit(z.re)?, domain.admit(z.im)?));
        let matrix: ComplexRows<T> =
            matrix.iter().map(|row| row.iter().map(round).collect()).collect::<Option<_>>()?;
        // A + iB has the singular values of [[A, −B], [B, A]], and is definite if that is.
        let real_entry = |i: usize, j: usize| {
            let entry = matrix[i % rows][j % cols];
            match (i < rows, j < cols) {
                (true, false) => -entry.im.into(),
                (false, true) => entry.im.into(),
                _ => entry.re.into(),
            }
        };
        (self.0.has_shape(rows, cols) && self.0.has_spectrum([2 * rows, 2 * cols], real_entry))
            .then_some(matrix)
    }

    /// A real matrix with each entry turned by an angle, if that is an input.
    fn turned(
        &self,
        real: &[Vec<T>],
        mut turn: impl FnMut(usize, usize) -> Complex<f64>,
    ) -> Option<ComplexRows<T>> {
        let entry = |i: usize, j: usize| turn(i, j) * real[i][j].into() + Complex::ZERO;
        self.admit(shape(real), entry)
    }
}

fn shape<T>(rows: &[Vec<T>]) -> [usize; 2] {
    [rows.len(), rows.first().map_or(0, Vec::len)]
}

impl<T: Float> Generator for ComplexMatrices<T> {
    type Input = ComplexRows<T>;

    fn small(&self) -> Vec<Self::Input> {
        let turns = [Complex::ONE, Complex::I];
        let inputs = iproduct!(self.0.small(), turns).filter_map(|(real, turn)| {
            self.turned(&real, |i, j| if i < j { turn } else { Complex::ONE })
        });
        inputs.dedup().collect()
    }

    /// Turning whole rows and columns keeps the singular values that made the real matrix hard.
    fn hard(&self, seed: u64) -> Self::Input {
        let real = self.0.hard(seed);
        let rng = &mut Rng::with_seed(!seed);
        let [rows, cols] = shape(&real);
        let offset = if rows == cols { 0 } else { rows };
        let turned = (0..ATTEMPTS).find_map(|_| {
            let angles = (0..rows + cols).map(|_| PI * signed_unit(rng)).collect_vec();
            let noise = [0.0, 0.0, 0.1, PI][rng.usize(..4)];
            self.turned(&real, |i, j| {
                let own = if i == j { 0.0 } else { noise * signed_unit(rng) };
                Complex::cis(angles[i] - angles[offset + j] + own)
            })
        });
        let unturned =
            |row: &Vec<T>| row.iter().map(|&re| Complex::new(re, T::nearest(0.0))).collect();
        turned.unwrap_or_else(|| real.iter().map(unturned).collect())
    }

    fn simpler(&self, matrix: &Self::Input) -> Vec<Self::Input> {
        let smaller = self.0.minors(matrix).filter_map(|(_, minor)| {
            self.admit(shape(&minor), |i, j| {
                Complex::new(minor[i][j].re.into(), minor[i][j].im.into())
            })
        });
        smaller.chain(shortened(self, matrix)).collect()
    }

    fn floats(&self, matrix: &Self::Input) -> Vec<f64> {
        let entries = matrix.iter().flatten().filter(|_| self.0.is_wide());
        entries.flat_map(|entry| [entry.re.into(), entry.im.into()]).collect()
    }

    fn with_floats(&self, matrix: &Self::Input, floats: &[f64]) -> Option<Self::Input> {
        let [rows, cols] = shape(matrix);
        let entry = |i: usize, j: usize| {
            let at = 2 * (i * cols + j);
            Complex::new(floats[at], floats[at + 1])
        };
        (floats.len() == 2 * rows * cols).then(|| self.admit([rows, cols], entry))?
    }
}
