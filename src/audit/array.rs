//! Scalars, vectors and matrices, in whatever container the caller has.

use itertools::Itertools;

use super::precision::{Float, Precision, Sealed as _};
use super::verdict::{Finding, is_interruption};
use crate::error::require;
use crate::metric::Scalar;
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
    ($($number:ty),+) => {$(
        impl Sealed for $number {}
        impl Array for $number {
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
numbers!(Rational, Real, Extended, Extended<Real>);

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

/// An exact value: any [`Scalar`], a [`Real`], or either kind of [`Extended`]. The trait is sealed.
pub trait Exact: Truth {}

impl<T: Truth> Exact for T {}

pub trait Truth {
    fn truth(&self) -> Result<Extended<Real>>;
}

impl<T: Scalar> Truth for T {
    fn truth(&self) -> Result<Extended<Real>> {
        Ok(Real::from(self.exact()?).into())
    }
}

impl Truth for Real {
    fn truth(&self) -> Result<Extended<Real>> {
        self.check_magnitude()?;
        Ok(self.clone().into())
    }
}

impl<T: Clone + Into<Real>> Truth for Extended<T> {
    fn truth(&self) -> Result<Extended<Real>> {
        let value = self.clone().map(Into::into);
        value.finite().map_or(Ok(()), Real::check_magnitude)?;
        Ok(value)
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

    /// The indices of the entry at a place in the order by rows.
    pub(super) fn index(&self, mut at: usize) -> Vec<usize> {
        let mut index = self.shape.clone();
        for length in index.iter_mut().rev() {
            (at, *length) = (at / *length, at % *length);
        }
        index
    }
}

impl<T: Scalar> Table<T> {
    /// A Rust statement that gives back these very bits; for rationals, one of the claim language.
    pub(super) fn statement(&self, name: &str) -> String {
        fn nested<T: Scalar>(shape: &[usize], entries: &[T]) -> String {
            let Some((&length, inner)) = shape.split_first() else { return entries[0].literal() };
            let step: usize = inner.iter().product();
            let rows = (0..length).map(|row| nested(inner, &entries[row * step..][..step]));
            format!("[{}]", rows.format(", "))
        }
        let literal = nested(&self.shape, &self.entries);
        let Some(primitive) = T::PRIMITIVE else { return format!("let {name} = {literal}") };
        let lengths = self.shape.iter().rev();
        let kind = lengths.fold(primitive.to_owned(), |kind, length| format!("[{kind}; {length}]"));
        format!("let {name}: {kind} = {literal};")
    }
}

impl Table<Rational> {
    /// A vector becomes a column.
    pub(super) fn to_matrix(&self) -> Result<Matrix> {
        match self.shape[..] {
            [rows] => Matrix::new(rows, 1, &self.entries),
            [rows, cols] => Matrix::new(rows, cols, &self.entries),
            _ => Err(Error::Shape(format!("{} is no vector or matrix", describe(&self.shape)))),
        }
    }
}

/// Values under audit: each is exact, or `None` for NaN.
#[derive(Clone, Debug)]
pub(super) struct Computed {
    pub(super) precision: Precision,
    pub(super) table: Table<Option<Extended>>,
}

impl Computed {
    pub(super) fn read<A: Array<Entry: Float>>(name: &str, got: A) -> Result<Self, Finding> {
        let floats = Table::read(name, got).map_err(Finding::blame)?;
        let table = floats.map(|&float| Extended::try_from(Into::<f64>::into(float)).ok());
        Ok(Self { precision: A::Entry::PRECISION, table })
    }

    pub(super) fn scalar<T: Float>(got: T) -> Self {
        let entries = vec![Extended::try_from(Into::<f64>::into(got)).ok()];
        Self { precision: T::PRECISION, table: Table { shape: Vec::new(), entries } }
    }

    /// A matrix that was worked out exactly from results of this precision, such as a product of
    /// computed factors.
    pub(super) fn derived(precision: Precision, matrix: &Matrix) -> Self {
        let entries = matrix.entries().map(|entry| Some(entry.into())).collect();
        Self { precision, table: Table { shape: vec![matrix.rows(), matrix.cols()], entries } }
    }

    pub(super) fn require_shape(&self, shape: &[usize]) -> Result<(), Finding> {
        if self.table.shape == shape {
            return Ok(());
        }
        let [got, exact] = [&self.table.shape[..], shape].map(describe);
        Err(Finding::fault(format!("the result is {got}, but the exact value is {exact}")))
    }

    pub(super) fn is_finite(&self) -> bool {
        self.table.entries.iter().all(|entry| matches!(entry, Some(Extended::Finite(_))))
    }

    /// Whether no entry has more significant bits than the 11 of a 16-bit float.
    pub(super) fn has_half_precision(&self) -> bool {
        let is_short = |entry: &Extended| {
            entry.to_f64().to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 11
        };
        self.table.entries.iter().flatten().all(is_short)
    }

    /// The values, or a failure at the first that is not finite.
    pub(super) fn finite(&self, name: &str) -> Result<Table<Rational>, Finding> {
        let finite = |value: &Option<Extended>| match value {
            Some(Extended::Finite(value)) => Ok(value.clone()),
            Some(infinite) => Err(Error::Invalid(format!("{infinite} is not finite"))),
            None => Err(Error::Invalid("NaN is not a number".into())),
        };
        self.table.try_map(name, finite).map_err(Finding::blame)
    }
}
