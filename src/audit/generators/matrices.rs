//! Matrices, alone or with a right-hand side.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::generator::{Generator, SMALL_INPUTS, checked_sizes, replaced, without, words};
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
    float: PhantomData<T>,
}

impl<T: Float> Matrices<T> {
    /// Matrices with this many rows and columns.
    pub fn new(rows: RangeInclusive<usize>, cols: RangeInclusive<usize>) -> Self {
        let (rows, cols) = (checked_sizes(rows), checked_sizes(cols));
        Self { rows, cols, form: Form::Any, largest_condition: None, float: PhantomData }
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

    fn has_shape(&self, rows: usize, cols: usize) -> bool {
        let fits_form = match self.form {
            Form::Any => true,
            Form::Tall => rows >= cols,
            Form::Square | Form::Symmetric => rows == cols,
        };
        fits_form && self.rows.contains(&rows) && self.cols.contains(&cols)
    }

    fn admits(&self, rows: &Rows<T>) -> bool {
        let cols = rows.first().map_or(0, Vec::len);
        let is_conditioned = |limit: f64| {
            let entry = |i: usize, j: usize| rows[i][j].exact().unwrap_or(Rational::ZERO);
            let condition =
                Matrix::from_fn(rows.len(), cols, entry).and_then(|a| spectrum::cond(&a));
            condition.is_ok_and(|value| {
                value.finite().is_some_and(|value| ceiling(value).to_f64() < limit)
            })
        };
        self.has_shape(rows.len(), cols) && self.largest_condition.is_none_or(is_conditioned)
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
            let is_mirrored = self.form == Form::Symmetric && j < i;
            matrix[i][j] = if is_mirrored { matrix[j][i] } else { T::nearest(entry(i, j)) };
        }
        matrix
    }

    fn draw(&self, rng: &mut Rng, rows: usize, cols: usize) -> Rows<T> {
        let bits = T::PRECISION.fraction_bits() as i32;
        let tiny = 0.5_f64.powi(rng.i32(bits / 5..=bits));
        let signed = |rng: &mut Rng| 2.0 * rng.f64() - 1.0;
        let scale = |rng: &mut Rng| 10_f64.powi(rng.i32(-bits / 6..=bits / 6));
        // A symmetric matrix keeps its structure only if rows and columns share their factors.
        let offset = if self.form == Form::Symmetric { 0 } else { rows };
        let scales = (0..rows + cols).map(|_| scale(rng)).collect_vec();
        let rank = rng.usize(1..rows.min(cols).max(2));
        let factors =
            (0..rows + cols).map(|_| (0..rank).map(|_| signed(rng)).collect_vec()).collect_vec();
        let low_rank = |i: usize, j: usize| -> f64 {
            factors[i].iter().zip(&factors[offset + j]).map(|(a, b)| a * b).sum()
        };
        let family = rng.u8(..10);
        self.build(rows, cols, |i, j| match family {
            0 => signed(rng),
            1 => rng.i32(-4..=4).into(),
            2 => low_rank(i, j),
            3 => low_rank(i, j) + tiny * signed(rng),
            4 => 1.0 + tiny * f64::from(rng.i32(-2..=2)),
            5 => f64::from(i == j) + tiny * signed(rng),
            6 => scales[i] * signed(rng) * scales[offset + j],
            7 => scales[i] * low_rank(i, j) * scales[offset + j] + tiny * signed(rng),
            8 if i == j || rng.u8(..3) == 0 => scale(rng) * scale(rng) * signed(rng).signum(),
            8 => 0.0,
            _ => 1.0 / ((i + j + 1) as f64 + factors[0][0].abs()),
        })
    }

    /// The matrices that are one step simpler, each with the row that the step removed, if any.
    fn steps(&self, matrix: &Rows<T>) -> Vec<(Option<usize>, Rows<T>)> {
        let (rows, cols) = (matrix.len(), matrix.first().map_or(0, Vec::len));
        let or_none = |count: usize| (0..count).map(Some).chain([None]);
        let cut = |at: Option<usize>| at.map_or(0..0, |at| at..at + 1);
        let mut steps = iproduct!(or_none(rows), or_none(cols))
            .filter(|&(row, col)| {
                row.or(col).is_some() && (self.form != Form::Symmetric || row == col)
            })
            .map(|(row, col)| {
                (
                    row,
                    without(matrix, cut(row))
                        .iter()
                        .map(|entries| without(entries, cut(col)))
                        .collect(),
                )
            })
            .collect_vec();
        for effort in 0..SIMPLIFICATIONS {
            for (row, col) in iproduct!(0..rows, 0..cols)
                .filter(|(row, col)| self.form != Form::Symmetric || row <= col)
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
            let free =
                if self.form == Form::Symmetric { rows * (rows + 1) / 2 } else { rows * cols };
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
                (Form::Square | Form::Symmetric, side, _) => (side, side),
            };
        let drawn =
            (0..100).map(|_| self.draw(&mut rng, rows, cols)).find(|matrix| self.admits(matrix));
        drawn.unwrap_or_else(|| self.build(rows, cols, |i, j| (i == j).into()))
    }

    fn simpler(&self, matrix: &Rows<T>) -> Vec<Rows<T>> {
        self.steps(matrix).into_iter().map(|(_, matrix)| matrix).collect()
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
        let entry = |row: &Vec<T>| {
            T::nearest(if is_in_span {
                row.iter().map(|&entry| entry.into()).sum()
            } else {
                2.0 * rng.f64() - 1.0
            })
        };
        let b = a.iter().map(entry).collect();
        (a, b)
    }

    fn simpler(&self, (a, b): &Self::Input) -> Vec<Self::Input> {
        let rhs =
            |row: Option<usize>| row.map_or_else(|| b.clone(), |row| without(b, row..row + 1));
        let mut inputs = self.0.steps(a).into_iter().map(|(row, a)| (a, rhs(row))).collect_vec();
        for (effort, row) in iproduct!(0..SIMPLIFICATIONS, 0..b.len()) {
            inputs.extend(
                simplified(b[row], effort).map(|value| (a.clone(), replaced(b, row, value))),
            );
        }
        inputs
    }
}
