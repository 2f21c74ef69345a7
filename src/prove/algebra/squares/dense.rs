//! Small dense matrices of floats.

use std::ops::{Index, IndexMut};

use itertools::Itertools;

use super::float::{Float, add_multiple, product, scale};

/// Jacobi's rotations converge in far fewer sweeps than this.
const SWEEPS: usize = 30;

/// A square matrix, row by row.
#[derive(Clone, Debug)]
pub(super) struct Square<T> {
    pub(super) size: usize,
    entries: Vec<T>,
}

impl<T> Index<(usize, usize)> for Square<T> {
    type Output = T;
    fn index(&self, (row, col): (usize, usize)) -> &T {
        &self.entries[row * self.size + col]
    }
}

impl<T> IndexMut<(usize, usize)> for Square<T> {
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut T {
        &mut self.entries[row * self.size + col]
    }
}

/// The places on and below the diagonal, in the order in which a symmetric matrix is packed.
pub(super) fn triangle(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(|row| (0..=row).map(move |col| (row, col)))
}

pub(super) fn triangle_len(size: usize) -> usize {
    size * (size + 1) / 2
}

impl<T: Float> Square<T> {
    pub(super) fn from_fn(size: usize, entry: impl Fn(usize, usize) -> T) -> Self {
        let mut entries = Vec::with_capacity(size * size);
        (0..size).for_each(|row| entries.extend((0..size).map(|col| entry(row, col))));
        Self { size, entries }
    }

    pub(super) fn zero(size: usize) -> Self {
        Self { size, entries: vec![T::default(); size * size] }
    }

    pub(super) fn diagonal(values: &[T]) -> Self {
        Self::from_fn(values.len(), |row, col| if row == col { values[row] } else { T::default() })
    }

    pub(super) fn identity(size: usize) -> Self {
        Self::diagonal(&vec![T::from(1.0); size])
    }

    /// Entries off the diagonal are packed times √2, so that dot products are traces of products.
    pub(super) fn pack(&self, packed: &mut Vec<T>) {
        let root_two = T::from(2.0).sqrt();
        for row in 0..self.size {
            packed.extend(self.row(row)[..row].iter().map(|&entry| entry * root_two));
            packed.push(self[(row, row)]);
        }
    }

    pub(super) fn unpack(size: usize, packed: &[T]) -> Self {
        let root_half = T::from(0.5).sqrt();
        let mut matrix = Self::zero(size);
        for row in 0..size {
            let entries = &packed[triangle_len(row)..];
            for col in 0..row {
                let entry = entries[col] * root_half;
                (matrix[(row, col)], matrix[(col, row)]) = (entry, entry);
            }
            matrix[(row, row)] = entries[row];
        }
        matrix
    }

    pub(super) fn row(&self, row: usize) -> &[T] {
        &self.entries[row * self.size..][..self.size]
    }

    pub(super) fn row_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.entries[row * self.size..][..self.size]
    }

    pub(super) fn transpose(&self) -> Self {
        Self::from_fn(self.size, |row, col| self[(col, row)])
    }

    pub(super) fn times(&self, other: &Self) -> Self {
        let entries = product(self.size, &self.entries, &other.entries);
        Self { size: self.size, entries }
    }

    /// `self` + `factor` · `other`.
    pub(super) fn plus(&self, factor: T, other: &Self) -> Self {
        let mut sum = self.clone();
        add_multiple(&mut sum.entries, factor, &other.entries);
        sum
    }

    pub(super) fn dot(&self, other: &Self) -> T {
        T::dot(&self.entries, &other.entries)
    }

    pub(super) fn scale_rows(mut self, factors: impl IntoIterator<Item = T>) -> Self {
        factors.into_iter().enumerate().for_each(|(row, factor)| scale(self.row_mut(row), factor));
        self
    }

    pub(super) fn rough(&self) -> Square<f64> {
        Square { size: self.size, entries: self.entries.iter().map(|it| it.rough()).collect() }
    }

    /// The lower triangular L with LLᵀ = `self`, if that is positive definite.
    pub(super) fn cholesky(&self) -> Option<Self> {
        let mut factor = Self::zero(self.size);
        for col in 0..self.size {
            let rest = |factor: &Self, row| {
                self[(row, col)] - T::dot(&factor.row(row)[..col], &factor.row(col)[..col])
            };
            let pivot = Some(rest(&factor, col)).filter(|pivot| pivot.rough() > 0.0)?.sqrt();
            factor[(col, col)] = pivot;
            let inverse = pivot.inverse();
            for row in col + 1..self.size {
                factor[(row, col)] = rest(&factor, row) * inverse;
            }
        }
        Some(factor)
    }

    /// Rotates pairs of rows until all are orthogonal, which makes UΣVᵀ into ΣVᵀ (Hestenes 1958).
    pub(super) fn with_orthogonal_rows(mut self) -> Self {
        let (size, one) = (self.size, T::from(1.0));
        let mut copy = vec![T::default(); size];
        for _ in 0..SWEEPS {
            let mut lengths = (0..size).map(|i| T::dot(self.row(i), self.row(i))).collect_vec();
            let mut largest_cosine: f64 = 0.0;
            for (i, j) in triangle(size).filter(|(i, j)| i != j) {
                let (earlier, later) = self.entries.split_at_mut(i * size);
                let (first, second) = (&mut later[..size], &mut earlier[j * size..][..size]);
                let overlap = T::dot(first, second);
                let cosine = overlap.size() / (lengths[i].rough() * lengths[j].rough()).sqrt();
                largest_cosine = largest_cosine.max(cosine);
                if cosine <= 10.0 * T::EPSILON {
                    continue;
                }
                let cotangent = (lengths[j] - lengths[i]) / (overlap + overlap);
                let root = (one + cotangent * cotangent).sqrt();
                let root = if cotangent.rough() < 0.0 { -root } else { root };
                let tangent = (cotangent + root).inverse();
                let shrink = (one + tangent * tangent).sqrt().inverse();
                copy.copy_from_slice(first);
                add_multiple(first, -tangent, second);
                add_multiple(second, tangent, &copy);
                scale(first, shrink);
                scale(second, shrink);
                lengths[i] = lengths[i] - tangent * overlap;
                lengths[j] = lengths[j] + tangent * overlap;
            }
            if largest_cosine <= 1e3 * T::EPSILON {
                break;
            }
        }
        self
    }
}

pub(super) fn length<T: Float>(vector: &[T]) -> T {
    T::dot(vector, vector).sqrt()
}

/// Takes from a vector its part in the span of some orthonormal ones.
pub(super) fn reject<T: Float>(vector: &mut [T], orthonormal: &[Vec<T>]) {
    for other in orthonormal {
        let overlap = T::dot(vector, other);
        add_multiple(vector, -overlap, other);
    }
}

/// For vectors that are far from dependent.
pub(super) fn orthonormalise<T: Float>(vectors: &mut [Vec<T>]) {
    for index in 0..vectors.len() {
        let (earlier, later) = vectors.split_at_mut(index);
        let vector = &mut later[0];
        reject(vector, earlier);
        let inverse = length(vector).inverse();
        scale(vector, inverse);
    }
}

/// The places of some vectors that span them all, and an orthonormal basis of that span.
pub(super) fn span<T: Float>(vectors: Vec<Vec<T>>) -> (Vec<usize>, Vec<Vec<T>>) {
    let mut rest = vectors.into_iter().enumerate().collect_vec();
    rest.retain(|(_, vector)| length(vector).rough() > 0.0);
    for (_, vector) in &mut rest {
        let inverse = length(vector).inverse();
        scale(vector, inverse);
    }
    let (mut places, mut basis) = (Vec::new(), Vec::new());
    loop {
        let lengths = rest.iter().map(|(_, vector)| length(vector).rough()).enumerate();
        let longest = lengths.max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, _)) = longest.filter(|&(_, length)| length > 1e5 * T::EPSILON) else {
            return (places, basis);
        };
        let (place, mut vector) = rest.swap_remove(index);
        reject(&mut vector, &basis);
        let inverse = length(&vector).inverse();
        scale(&mut vector, inverse);
        places.push(place);
        basis.push(vector);
        rest.iter_mut().for_each(|(_, other)| reject(other, &basis[basis.len() - 1..]));
    }
}

/// As many columns as there are rows, which make a well-conditioned square matrix.
pub(super) fn pivot_columns<T: Float>(orthonormal: &[Vec<T>]) -> Option<Vec<usize>> {
    let rough = |row: &Vec<T>| row.iter().map(|entry| entry.rough()).collect_vec();
    let mut rows = orthonormal.iter().map(rough).collect_vec();
    let mut columns = Vec::new();
    while let Some(row) = rows.pop() {
        let column = row.iter().position_max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        for other in &mut rows {
            let factor = -other[column] / row[column];
            add_multiple(other, factor, &row);
        }
        columns.push(column);
    }
    Some(columns)
}
