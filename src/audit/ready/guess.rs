//! Eigenvectors and inverses in complex floats. They are guesses: no verdict relies on one until
//! its residual has been computed exactly.

use itertools::Itertools;

use super::complex::Complex;
use super::operand::Operand;
use crate::linalg::IntMatrix;
use crate::number::{Parts, integer};
use crate::{Matrix, Rational, Result, control};

type Entry = Complex<f64>;
type Rows = Vec<Vec<Entry>>;

/// A guess is rounded to this many binary places below its largest entry.
const PLACES: i32 = 60;
/// A pivot is taken no smaller than this, in a matrix whose largest entry is about 1.
const LEAST_PIVOT: f64 = f64::EPSILON / 4.0;

fn to_floats(matrix: &Operand) -> Rows {
    let parts = matrix.as_ref().map(Matrix::approximate);
    let entry = |at: usize| Entry::from(parts.as_ref().map(|part| part[at]));
    let cols = matrix.cols();
    (0..matrix.rows()).map(|row| (row * cols..(row + 1) * cols).map(entry).collect()).collect()
}

/// An entry that is not finite becomes some integer.
fn to_exact(rows: &Rows) -> Operand {
    let largest = rows.iter().flatten().map(|entry| entry.modulus()).fold(1e-100, f64::max);
    let places = PLACES - largest.min(1e100).log2().ceil() as i32;
    let matrix = |part: fn(&Entry) -> f64| {
        let word = |entry| (part(entry) * 2_f64.powi(places)).clamp(-2e18, 2e18).round() as i64;
        let words = rows.iter().flatten().map(word).collect();
        let integers = IntMatrix::from_words(rows.len(), rows.first().map_or(0, Vec::len), words);
        Matrix::from_integers(integers, integer::ONE)
            .scale(&Rational::power_of_two((-places).into()))
    };
    Parts::complex(matrix(|entry| entry.re), matrix(|entry| entry.im))
}

/// A unitary map of two coordinates.
#[derive(Clone, Copy)]
struct Rotation([Entry; 2]);

impl Rotation {
    /// The one that takes (x, y) to (length, 0), unless y is 0 already.
    fn clearing(x: Entry, y: Entry) -> Option<Self> {
        let length = x.modulus().hypot(y.modulus());
        (y.modulus() > 1e-100).then(|| Self([x, y].map(|entry| entry.scale(1.0 / length))))
    }

    fn apply(self, first: &mut Entry, second: &mut Entry) {
        let Self([x, y]) = self;
        [*first, *second] =
            [x.conjugate() * *first + y.conjugate() * *second, x * *second - y * *first];
    }

    /// To two rows, from the column `start` on.
    fn apply_to_rows(self, rows: &mut Rows, [upper, lower]: [usize; 2], start: usize) {
        let (above, below) = rows.split_at_mut(lower);
        let pairs = above[upper][start..].iter_mut().zip(&mut below[0][start..]);
        pairs.for_each(|(first, second)| self.apply(first, second));
    }

    /// Multiplies by the inverse from the right.
    fn apply_to_columns(self, rows: &mut Rows, [left, right]: [usize; 2]) {
        let conjugate = Self(self.0.map(Entry::conjugate));
        for row in rows {
            let (before, after) = row.split_at_mut(right);
            conjugate.apply(&mut before[left], &mut after[0]);
        }
    }
}

fn identity(side: usize) -> Rows {
    let row = |row| (0..side).map(|col| Entry::real(f64::from(row == col))).collect();
    (0..side).map(row).collect()
}

fn dot(a: &[Entry], b: &[Entry]) -> Entry {
    a.iter().zip(b).fold(Entry::default(), |sum, (&a, &b)| sum + a * b)
}

fn normalize(vector: &mut [Entry]) {
    let largest = vector.iter().map(|entry| entry.modulus()).fold(f64::MIN_POSITIVE, f64::max);
    vector.iter_mut().for_each(|entry| *entry = entry.scale(1.0 / largest));
}

/// A = QHQᴴ, with Q unitary and H zero below its subdiagonal.
pub(super) struct Hessenberg {
    h: Rows,
    q: Rows,
    /// What A was multiplied by, to bring its entries near 1.
    scale: Rational,
}

impl Hessenberg {
    pub(super) fn new(a: &Operand) -> Result<Self> {
        let largest = a.largest_part();
        let exponent = if largest.is_zero() { 0 } else { largest.binary_exponent() };
        let scale = Rational::power_of_two(-exponent);
        let mut h = to_floats(&a.scale(&scale));
        let mut q = identity(h.len());
        for next in 1..h.len() {
            control::poll()?;
            let col = next - 1;
            for row in next + 1..h.len() {
                let Some(rotation) = Rotation::clearing(h[next][col], h[row][col]) else {
                    continue;
                };
                rotation.apply_to_rows(&mut h, [next, row], col);
                rotation.apply_to_columns(&mut h, [next, row]);
                rotation.apply_to_columns(&mut q, [next, row]);
            }
        }
        Ok(Self { h, q, scale })
    }

    /// For each value λ, a column v that makes ‖Av − λv‖ / ‖v‖ about as small as it can be. Each
    /// has its own random start, so a repeated value gets independent vectors if it has them.
    pub(super) fn vectors(&self, values: &[Complex]) -> Result<Operand> {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut columns = vec![Vec::new(); self.h.len()];
        for value in values {
            control::poll()?;
            let shift = value.scale(&self.scale).map(|part| part.to_f64().clamp(-1e50, 1e50));
            let start = self.h.iter().map(|_| Entry::real(rng.f64() - 0.5)).collect();
            let vector = self.inverse_iteration(shift, start);
            columns.iter_mut().zip(&self.q).for_each(|(row, q)| row.push(dot(q, &vector)));
        }
        Ok(to_exact(&columns))
    }

    /// (UᴴU)⁻¹ times a vector, where U is the triangular factor of H − λI. That draws it towards
    /// the least singular vector.
    fn inverse_iteration(&self, shift: Entry, mut vector: Vec<Entry>) -> Vec<Entry> {
        let side = vector.len();
        let mut u = self.h.clone();
        u.iter_mut().enumerate().for_each(|(at, row)| row[at] = row[at] - shift);
        for row in 1..side {
            if let Some(rotation) = Rotation::clearing(u[row - 1][row - 1], u[row][row - 1]) {
                rotation.apply_to_rows(&mut u, [row - 1, row], row - 1);
            }
        }
        let divide = |vector: &mut [Entry], at: usize, pivot: Entry| {
            let pivot =
                if pivot.modulus() < LEAST_PIVOT { Entry::real(LEAST_PIVOT) } else { pivot };
            vector[at] = vector[at] * pivot.reciprocal();
            if vector[at].modulus() > 1e100 {
                normalize(vector);
            }
        };
        for (at, row) in u.iter().enumerate() {
            divide(&mut vector, at, row[at].conjugate());
            let solved = vector[at];
            let rest = vector[at + 1..].iter_mut().zip(&row[at + 1..]);
            rest.for_each(|(entry, factor)| *entry = *entry - factor.conjugate() * solved);
        }
        for (at, row) in u.iter().enumerate().rev() {
            vector[at] = vector[at] - dot(&row[at + 1..], &vector[at + 1..]);
            divide(&mut vector, at, row[at]);
        }
        normalize(&mut vector);
        vector
    }
}

/// The matrix rounded to a fixed point, which keeps exact products short.
pub(super) fn shortened(matrix: &Operand) -> Operand {
    to_exact(&to_floats(matrix))
}

/// By Gauss-Jordan elimination, for a matrix with entries near 1.
pub(super) fn inverse(matrix: &Operand) -> Result<Operand> {
    let side = matrix.rows();
    let rows = to_floats(matrix).into_iter().zip(identity(side));
    let mut rows = rows.map(|(left, right)| [left, right].concat()).collect_vec();
    for col in 0..side {
        control::poll()?;
        let size = |row: usize| rows[row][col].modulus();
        let pivot = (col..side).max_by(|&a, &b| size(a).total_cmp(&size(b))).unwrap_or(col);
        rows.swap(col, pivot);
        let reciprocal = rows[col][col].reciprocal();
        let pivot_row = rows[col].iter().map(|&entry| entry * reciprocal).collect_vec();
        for row in &mut rows {
            let factor = row[col];
            let entries = row[col..].iter_mut().zip(&pivot_row[col..]);
            entries.for_each(|(entry, &other)| *entry = *entry - factor * other);
        }
        rows[col] = pivot_row;
    }
    Ok(to_exact(&rows.into_iter().map(|row| row[side..].to_vec()).collect()))
}
