//! Scalars, vectors and matrices, in whatever container the caller has.

use itertools::Itertools;

use super::entry::Numeric;
use super::verdict::is_interruption;
use crate::error::require;
use crate::number::Parts;
use crate::{Error, Extended, Matrix, Rational, Real, Result, control};

/// A number, or slices, arrays and `Vec`s of numbers nested by rows, or a [`Matrix`], or a
/// [`from_fn`] over any other container; also references to these. The trait is sealed.
pub trait Array: Sealed {
    /// The type of the numbers.
    type Entry: Clone;

    #[doc(hidden)]
    const AXES: usize;

    /// Appends the entries by rows, and gives the shape.
    #[doc(hidden)]
    fn flatten(&self, entries: &mut Vec<Self::Entry>) -> Result<Vec<usize>>;
}

pub trait Sealed {}

macro_rules! numbers {
    ($($number:ty $(where $part:ident)?),+) => {$(
        impl$(<$part>)? Sealed for $number {}
        impl$(<$part: Clone>)? Array for $number {
            type Entry = Self;
            const AXES: usize = 0;

            fn flatten(&self, entries: &mut Vec<Self>) -> Result<Vec<usize>> {
                entries.push(Clone::clone(self));
                Ok(Vec::new())
            }
        }
    )+};
}
numbers!(f32, f64, bool, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
numbers!(Rational, Real, Extended, Extended<Real>, crate::formula::Traced);
#[cfg(feature = "half")]
numbers!(half::f16, half::bf16);
#[cfg(feature = "complex")]
numbers!(num_complex::Complex<T> where T);

impl<A: Array> Sealed for Parts<A> {}
impl<A: Array> Array for Parts<A> {
    type Entry = Parts<A::Entry>;
    const AXES: usize = A::AXES;

    fn flatten(&self, entries: &mut Vec<Self::Entry>) -> Result<Vec<usize>> {
        let Parts { re, im } = self.as_ref().try_map(|part| Table::read("a part", part))?;
        let is_aligned = im.as_ref().is_none_or(|im| im.shape == re.shape);
        require!(is_aligned, Shape: "the real and the imaginary part differ in shape");
        let mut im = im.into_iter().flat_map(|im| im.entries);
        entries.extend(re.entries.into_iter().map(|re| Parts { re, im: im.next() }));
        Ok(re.shape)
    }
}

impl<A: Array> Sealed for [A] {}
impl<A: Array> Array for [A] {
    type Entry = A::Entry;
    const AXES: usize = A::AXES + 1;

    fn flatten(&self, entries: &mut Vec<A::Entry>) -> Result<Vec<usize>> {
        let mut inner = vec![0; A::AXES];
        for (index, row) in self.iter().enumerate() {
            let shape = row.flatten(entries)?;
            require!(
                index == 0 || shape == inner,
                Shape: "row {index} is {}, but row 0 is {}", describe(&shape), describe(&inner)
            );
            inner = shape;
        }
        inner.insert(0, self.len());
        Ok(inner)
    }
}

macro_rules! containers {
    ($([$($generics:tt)+] $container:ty => $inner:ty;)+) => {$(
        impl<$($generics)+> Sealed for $container {}
        impl<$($generics)+> Array for $container {
            type Entry = A::Entry;
            const AXES: usize = <$inner>::AXES;

            fn flatten(&self, entries: &mut Vec<A::Entry>) -> Result<Vec<usize>> {
                <$inner as Array>::flatten(self, entries)
            }
        }
    )+};
}
containers! {
    [A: Array] Vec<A> => [A];
    [A: Array, const N: usize] [A; N] => [A];
    [A: Array + ?Sized] &A => A;
}

impl Sealed for Matrix {}
impl Array for Matrix {
    type Entry = Rational;
    const AXES: usize = 2;

    fn flatten(&self, entries: &mut Vec<Rational>) -> Result<Vec<usize>> {
        entries.extend(self.entries());
        Ok(vec![self.rows(), self.cols()])
    }
}

/// A matrix that is read through a closure. See [`from_fn`].
#[derive(Clone, Copy, Debug)]
pub struct Grid<F> {
    rows: usize,
    cols: usize,
    entry: F,
}

/// The matrix with `entry(i, j)` in row `i` and column `j`. It fits any version of nalgebra, faer
/// or ndarray: `from_fn(m.nrows(), m.ncols(), |i, j| m[(i, j)])`.
pub fn from_fn<T, F: Fn(usize, usize) -> T>(rows: usize, cols: usize, entry: F) -> Grid<F> {
    Grid { rows, cols, entry }
}

impl<F> Sealed for Grid<F> {}
impl<T: Clone, F: Fn(usize, usize) -> T> Array for Grid<F> {
    type Entry = T;
    const AXES: usize = 2;

    fn flatten(&self, entries: &mut Vec<T>) -> Result<Vec<usize>> {
        Matrix::check_size(self.rows, self.cols)?;
        let places = (0..self.rows).cartesian_product(0..self.cols);
        entries.extend(places.map(|(row, col)| (self.entry)(row, col)));
        Ok(vec![self.rows, self.cols])
    }
}

/// A shape in words.
pub(super) fn describe(shape: &[usize]) -> String {
    match shape {
        [] => "a scalar".into(),
        [length] => format!("a vector of length {length}"),
        [rows, cols] => format!("a {rows}×{cols} matrix"),
        _ => format!("a {} array", shape.iter().format("×")),
    }
}

/// Entries that are already text, as nested lists.
pub(super) fn nested(shape: &[usize], entries: &[String]) -> String {
    let Some((&length, inner)) = shape.split_first() else { return entries[0].clone() };
    let step: usize = inner.iter().product();
    let rows = (0..length).map(|row| nested(inner, &entries[row * step..][..step]));
    format!("[{}]", rows.format(", "))
}

/// Entries by rows, with their shape.
#[derive(Clone, Debug)]
pub(super) struct Table<T> {
    pub(super) shape: Vec<usize>,
    pub(super) entries: Vec<T>,
}

impl<T: Clone> Sealed for Table<T> {}
impl<T: Clone> Array for Table<T> {
    type Entry = T;
    // `AXES` gives the shape of an empty container's items, and no container holds tables.
    const AXES: usize = 0;

    fn flatten(&self, entries: &mut Vec<T>) -> Result<Vec<usize>> {
        entries.extend_from_slice(&self.entries);
        Ok(self.shape.clone())
    }
}

impl<T> Table<T> {
    pub(super) fn read(name: &str, array: impl Array<Entry = T>) -> Result<Self> {
        let mut entries = Vec::new();
        let shape = array.flatten(&mut entries).map_err(|error| match error {
            Error::Shape(cause) => Error::Shape(format!("in {name}, {cause}")),
            other => other,
        })?;
        Ok(Self { shape, entries })
    }

    pub(super) fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Table<U> {
        Table { shape: self.shape.clone(), entries: self.entries.iter().map(convert).collect() }
    }

    /// Converts each entry. An error names its place.
    pub(super) fn try_map<U>(
        &self,
        name: &str,
        convert: impl Fn(&T) -> Result<U>,
    ) -> Result<Table<U>> {
        let convert = |(at, entry): (usize, &T)| {
            control::poll()?;
            convert(entry).map_err(|error| {
                if is_interruption(&error) {
                    return error;
                }
                let place = self.index(at).iter().map(|index| format!("[{index}]")).join("");
                Error::Invalid(format!("{name}{place}: {error}"))
            })
        };
        let entries = self.entries.iter().enumerate().map(convert).try_collect()?;
        Ok(Table { shape: self.shape.clone(), entries })
    }

    /// The rows and the columns. A vector is a column.
    fn sides(&self) -> Result<[usize; 2]> {
        match self.shape[..] {
            [rows] => Ok([rows, 1]),
            [rows, cols] => Ok([rows, cols]),
            _ => Err(Error::Shape(format!("{} is no vector or matrix", describe(&self.shape)))),
        }
    }

    /// The indices of the entry at a place in the order by rows.
    pub(super) fn index(&self, mut at: usize) -> Vec<usize> {
        let mut index = self.shape.clone();
        for length in index.iter_mut().rev() {
            (at, *length) = (at / *length, at % *length);
        }
        index
    }
}

impl<T: Numeric> Table<T> {
    /// The table of the real parts, and that of the imaginary parts if the entries have them.
    pub(super) fn split(&self) -> Parts<Table<T::Part>> {
        let im: Vec<_> = self.entries.iter().filter_map(|entry| entry.parts().im).collect();
        assert!([0, self.entries.len()].contains(&im.len()), "all entries are complex, or none");
        let im = (!im.is_empty()).then(|| Table { shape: self.shape.clone(), entries: im });
        Parts { re: self.map(|entry| entry.parts().re), im }
    }
}

impl Table<Rational> {
    /// A vector becomes a column.
    pub(super) fn to_matrix(&self) -> Result<Matrix> {
        self.sides().and_then(|[rows, cols]| Matrix::new(rows, cols, &self.entries))
    }
}

impl Table<f64> {
    /// The same for finite doubles.
    pub(super) fn to_matrix(&self) -> Result<Matrix> {
        self.sides().and_then(|[rows, cols]| Matrix::of_doubles(rows, cols, &self.entries))
    }
}
