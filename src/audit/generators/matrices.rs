//! Matrices, alone or with a right-hand side.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::domain::Domain;
use super::generator::{Generator, SMALL_INPUTS, checked_sizes, replaced, widened, without, words};
use super::matrix_entries;
use super::moves::signed_unit;
use super::shortening::shortened;
use crate::audit::magnitude::ceiling;
use crate::audit::precision::Float;
use crate::{Matrix, Rational, spectrum};

type Rows<T> = Vec<Vec<T>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Any,
    Tall,
    Square,
    Symmetric,
    PositiveDefinite,
}

/// Matrices, as lists of rows.
///
/// The small inputs have entries 0, 1 and −1. The hard ones are nearly singular, badly scaled,
/// sparse, or have clustered singular values.
///
/// # Panics
///
/// Each constructor panics if its range of sizes is empty or starts at 0.
#[derive(Clone, Debug)]
#[must_use]
pub struct Matrices<T> {
    rows: RangeInclusive<usize>,
    cols: RangeInclusive<usize>,
    form: Form,
    largest_condition: Option<f64>,
    is_wide: bool,
    float: PhantomData<T>,
}

impl<T: Float> Matrices<T> {
    /// Matrices with this many rows and columns.
    pub fn new(rows: RangeInclusive<usize>, cols: RangeInclusive<usize>) -> Self {
        let (rows, cols) = (checked_sizes(rows), checked_sizes(cols));
        Self {
            rows,
            cols,
            form: Form::Any,
            largest_condition: None,
            is_wide: false,
            float: PhantomData,
        }
    }

    /// Matrices with no fewer rows than columns.
    pub fn tall(sides: RangeInclusive<usize>) -> Self {
        Self { form: Form::Tall, ..Self::new(sides.clone(), sides) }
    }

    /// Square matrices.
    pub fn square(sides: RangeInclusive<usize>) -> Self {
        Self { form: Form::Square, ..Self::tall(sides) }
    }

    /// Symmetric matrices.
    pub fn symmetric(sides: RangeInclusive<usize>) -> Self {
        Self { form: Form::Symmetric, ..Self::tall(sides) }
    }

    /// Symmetric matrices whose floats are positive definite, exactly. They have the
    /// [wide range](Self::with_wide_range). Some are so nearly singular that a sound Cholesky
    /// routine refuses them.
    pub fn positive_definite(sides: RangeInclusive<usize>) -> Self {
        Self { form: Form::PositiveDefinite, ..Self::tall(sides).with_wide_range() }
    }

    /// Scales most hard inputs to anywhere from the subnormals to just short of where the sum of a
    /// row overflows, and lets a search climb from them.
    pub fn with_wide_range(self) -> Self {
        Self { is_wide: true, ..self }
    }

    /// Keeps the entries far from overflow and underflow. That is the default, except for
    /// [`positive_definite`](Self::positive_definite).
    pub fn with_moderate_range(self) -> Self {
        Self { is_wide: false, ..self }
    }

    /// Keeps to matrices of full rank whose exact condition number is below `limit`, for code that
    /// promises nothing on the others.
    ///
    /// # Panics
    ///
    /// Unless the limit is above 1.
    pub fn with_condition_below(self, limit: f64) -> Self {
        assert!(limit > 1.0, "no condition number is below {limit}");
        Self { largest_condition: Some(limit), ..self }
    }

    /// The same matrices, each with a right-hand side.
    pub fn with_rhs(self) -> Systems<T> {
        Systems(self)
    }

    #[cfg(feature = "complex")]
    pub(super) fn is_wide(&self) -> bool {
        self.is_wide
    }

    pub(super) fn is_symmetric(&self) -> bool {
        matches!(self.form, Form::Symmetric | Form::PositiveDefinite)
    }

    pub(super) fn domain(&self) -> Domain<T> {
        Domain::new().for_sums_of(2 * self.rows.end().max(self.cols.end()))
    }

    pub(super) fn has_shape(&self, rows: usize, cols: usize) -> bool {
        let fits_form = match self.form {
            Form::Any => true,
            Form::Tall => rows >= cols,
            Form::Square | Form::Symmetric | Form::PositiveDefinite => rows == cols,
        };
        fits_form && self.rows.contains(&rows) && self.cols.contains(&cols)
    }

    /// Whether the matrix is definite, and well enough conditioned, if it must be.
    pub(super) fn has_spectrum(
        &self,
        [rows, cols]: [usize; 2],
        entry: impl Fn(usize, usize) -> f64,
    ) -> bool {
        let corner = |rows: usize, cols: usize| {
            Matrix::from_fn(rows, cols, |i, j| Rational::try_from(entry(i, j)).unwrap_or_default())
        };
        let has_positive_minor =
            |side| corner(side, side).and_then(|a| a.det()).is_ok_and(|det| det.is_positive());
        let is_conditioned = |limit: f64| {
            corner(rows, cols).and_then(|a| spectrum::cond(&a)).is_ok_and(|value| {
                value.finite().is_some_and(|value| ceiling(value).to_f64() < limit)
            })
        };
        (self.form != Form::PositiveDefinite || (1..=rows).all(has_positive_minor))
            && self.largest_condition.is_none_or(is_conditioned)
    }

    fn admits(&self, matrix: &Rows<T>) -> bool {
        let rows = matrix.len();
        let cols = matrix.first().map_or(0, Vec::len);
        let is_in_range = || self.domain().admit_all(&self.floats(matrix)).is_some();
        self.has_shape(rows, cols)
            && is_in_range()
            && self.has_spectrum([rows, cols], |i, j| matrix[i][j].into())
    }

    /// The matrix with these entries; a symmetric one takes its upper triangle.
    fn build(
        &self,
        rows: usize,
        cols: usize,
        mut entry: impl FnMut(usize, usize) -> f64,
    ) -> Rows<T> {
        let mut matrix = vec![vec![T::nearest(0.0); cols]; rows];
        for (i, j) in iproduct!(0..rows, 0..cols) {
            let is_mirrored = self.is_symmetric() && j < i;
            matrix[i][j] = if is_mirrored { matrix[j][i] } else { T::nearest(entry(i, j)) };
        }
        matrix
    }

    fn draw(&self, rng: &mut Rng, rows: usize, cols: usize) -> Rows<T> {
        let mut entries = if self.form == Form::PositiveDefinite {
            matrix_entries::definite(T::PRECISION, rows, rng)
        } else {
            matrix_entries::moderate(T::PRECISION, [rows, cols], self.is_symmetric(), rng)
        };
        if self.is_wide {
            entries = matrix_entries::wide(entries, T::PRECISION, [rows, cols], rng);
        }
        self.build(rows, cols, |i, j| entries(i, j, rng))
    }

    /// The matrix without a row, a column or both, each with the row that is gone, if any.
    pub(super) fn minors<E: Clone>(
        &self,
        matrix: &[Vec<E>],
    ) -> impl Iterator<Item = (Option<usize>, Rows<E>)> {
        let or_none = |count: usize| (0..count).map(Some).chain([None]);
        let cut = |at: Option<usize>| at.map_or(0..0, |at| at..at + 1);
        iproduct!(or_none(matrix.len()), or_none(matrix.first().map_or(0, Vec::len)))
            .filter(|&(row, col)| row.or(col).is_some() && (!self.is_symmetric() || row == col))
            .map(move |(row, col)| {
                let rows = without(matrix, cut(row));
                (row, rows.iter().map(|entries| without(entries, cut(col))).collect())
            })
    }

    /// How many of the ways of [`simplified`] apply. In the wide range, [`shortened`] serves.
    fn efforts(&self) -> usize {
        if self.is_wide { 0 } else { SIMPLIFICATIONS }
    }

    /// The matrices that are one step simpler, each with the row that the step removed, if any.
    fn steps(&self, matrix: &Rows<T>) -> Vec<(Option<usize>, Rows<T>)> {
        let (rows, cols) = (matrix.len(), matrix.first().map_or(0, Vec::len));
        let mut steps = self.minors(matrix).collect_vec();
        for effort in 0..self.efforts() {
            for (row, col) in
                iproduct!(0..rows, 0..cols).filter(|(row, col)| !self.is_symmetric() || row <= col)
            {
                let Some(value) = simplified(matrix[row][col], effort) else { continue };
                let entry = |i: usize, j: usize| {
                    if (i, j) == (row, col) { value } else { matrix[i][j] }.into()
                };
                steps.push((None, self.build(rows, cols, entry)));
            }
        }
        steps.retain(|(_, matrix)| self.admits(matrix));
        steps
    }
}

const SIMPLIFICATIONS: usize = 7;

/// A number that is shorter to write: 0, then 1, then the same with more and more digits.
fn simplified<T: Float>(value: T, effort: usize) -> Option<T> {
    let rounded =
        |digits: usize| format!("{:.digits$e}", value.into()).parse().ok().map(T::nearest);
    let candidate = match effort {
        0 | 1 => T::nearest(effort as f64),
        _ => rounded((1 << (effort - 2)) - 1)?,
    };
    let cost = |value: T| (value.into() != 0.0, value.into() != 1.0, value.literal().len());
    (cost(candidate) < cost(value)).then_some(candidate)
}

impl<T: Float> Generator for Matrices<T> {
    type Input = Rows<T>;

    fn small(&self) -> Vec<Rows<T>> {
        let shapes = iproduct!(self.rows.clone().take(10), self.cols.clone().take(10));
        let mut inputs = Vec::new();
        for (rows, cols) in shapes
            .filter(|&(rows, cols)| self.has_shape(rows, cols))
            .sorted_by_key(|(rows, cols)| rows * cols)
        {
            let free = if self.is_symmetric() { rows * (rows + 1) / 2 } else { rows * cols };
            let room = SMALL_INPUTS - inputs.len();
            let Some(words) =
                words(&[0.0, 1.0, -1.0], free, room / 2).or_else(|| words(&[0.0, 1.0], free, room))
            else {
                break;
            };
            inputs.extend(
                words
                    .into_iter()
                    .map(|mut word| self.build(rows, cols, |_, _| word.pop().unwrap_or(0.0))),
            );
        }
        inputs.retain(|matrix| self.admits(matrix));
        inputs
    }

    fn hard(&self, seed: u64) -> Rows<T> {
        let mut rng = Rng::with_seed(seed);
        let (rows, cols) =
            match (self.form, rng.usize(self.rows.clone()), rng.usize(self.cols.clone())) {
                (Form::Any, rows, cols) => (rows, cols),
                (Form::Tall, rows, cols) => (rows.max(cols), rows.min(cols)),
                (_, side, _) => (side, side),
            };
        let drawn =
            (0..100).map(|_| self.draw(&mut rng, rows, cols)).find(|matrix| self.admits(matrix));
        drawn.unwrap_or_else(|| self.build(rows, cols, |i, j| (i == j).into()))
    }

    fn simpler(&self, matrix: &Rows<T>) -> Vec<Rows<T>> {
        let steps = self.steps(matrix).into_iter().map(|(_, matrix)| matrix);
        steps.chain(shortened(self, matrix)).collect()
    }

    fn floats(&self, matrix: &Rows<T>) -> Vec<f64> {
        if self.is_wide { widened(&matrix.concat()) } else { Vec::new() }
    }

    fn with_floats(&self, matrix: &Rows<T>, floats: &[f64]) -> Option<Rows<T>> {
        let cols = matrix.first()?.len();
        (floats.len() == matrix.len() * cols)
            .then(|| self.build(matrix.len(), cols, |i, j| floats[i * cols + j]))
            .filter(|matrix| self.admits(matrix))
    }
}

/// `(a, b)` for a linear system or least squares. See [`Matrices::with_rhs`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Systems<T>(Matrices<T>);

impl<T: Float> Generator for Systems<T> {
    type Input = (Rows<T>, Vec<T>);

    fn small(&self) -> Vec<Self::Input> {
        let counting = |rows: usize| (1..=rows).map(|entry| T::nearest(entry as f64)).collect();
        self.0.small().into_iter().map(|a| (counting(a.len()), a)).map(|(b, a)| (a, b)).collect()
    }

    /// The right-hand side is random, or nearly in the column span, where instability shows best.
    fn hard(&self, seed: u64) -> Self::Input {
        let (a, mut rng) = (self.0.hard(seed), Rng::with_seed(!seed));
        let is_in_span = rng.bool();
        // Out of the span, it is of the matrix's own size, so that the solution stays in range.
        let size = self.0.floats(&a).into_iter().map(f64::abs).reduce(f64::max).unwrap_or(1.0);
        let entry = |row: &Vec<T>| {
            T::nearest(if is_in_span {
                row.iter().map(|&entry| entry.into()).sum()
            } else {
                size * signed_unit(&mut rng)
            })
        };
        let b = a.iter().map(entry).collect();
        (a, b)
    }

    fn simpler(&self, input @ (a, b): &Self::Input) -> Vec<Self::Input> {
        let rhs =
            |row: Option<usize>| row.map_or_else(|| b.clone(), |row| without(b, row..row + 1));
        let mut inputs = self.0.steps(a).into_iter().map(|(row, a)| (a, rhs(row))).collect_vec();
        for (effort, row) in iproduct!(0..self.0.efforts(), 0..b.len()) {
            inputs.extend(
                simplified(b[row], effort).map(|value| (a.clone(), replaced(b, row, value))),
            );
        }
        inputs.extend(shortened(self, input));
        inputs
    }

    fn floats(&self, (a, b): &Self::Input) -> Vec<f64> {
        if self.0.is_wide { [self.0.floats(a), widened(b)].concat() } else { Vec::new() }
    }

    fn with_floats(&self, (a, b): &Self::Input, floats: &[f64]) -> Option<Self::Input> {
        let (matrix, rhs) = floats.split_at_checked(floats.len().checked_sub(b.len())?)?;
        self.0.with_floats(a, matrix).zip(Domain::new().admit_all(rhs))
    }
}
