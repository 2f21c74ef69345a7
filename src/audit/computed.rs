//! The result under audit: floats of any format, real or complex, or a refusal.

use std::fmt::Debug;

use super::array::{Array, Table, describe};
use super::entry::Numeric;
use super::precision::{Float, Precision, Sealed as _};
use super::verdict::Finding;
use crate::number::Parts;
use crate::{Error, Extended, Matrix, Rational, Result};

/// What code under test returned: an [`Array`] of [`Float`]s, real or complex, or an `Option` or a
/// `Result` of one. `None` and `Err` are *refusals*, which pass only where no value exists. The
/// trait is sealed.
pub trait Returned: Unpack {}

impl<T: Unpack> Returned for T {}

#[diagnostic::on_unimplemented(message = "`{Self}` is not a float result that can be audited")]
pub trait Unpack {
    /// The format that a refusal would have had.
    const PRECISION: Precision = Precision::Double;

    /// The same, for a type that does not tell it.
    fn refused_precision(&self) -> Precision {
        Self::PRECISION
    }

    fn unpack(&self, name: &str) -> Result<Unpacked>;

    /// The floats as they are, if they are at hand and all finite. That is far quicker.
    fn finite_floats(&self) -> Option<Widened> {
        None
    }
}

/// Finite floats of some format, as doubles.
#[derive(Clone)]
pub struct Widened {
    pub(super) precision: Precision,
    pub(super) values: Parts<Table<f64>>,
}

impl Widened {
    pub(super) fn new(precision: Precision, values: Parts<Table<f64>>) -> Option<Self> {
        let is_finite = values.iter().all(|part| part.entries.iter().all(|x| x.is_finite()));
        is_finite.then_some(Self { precision, values })
    }

    /// For a result that is finite.
    pub(super) fn of(got: &Computed) -> Self {
        let float = |entry: &Option<Extended>| entry.as_ref().map_or(f64::NAN, Extended::to_f64);
        Self { precision: got.precision, values: got.parts().map(|part| part.map(float)) }
    }

    pub(super) fn computed(&self) -> Computed {
        Computed::new(self.precision, &self.values)
    }
}

/// The floats that were returned, or the refusal as text.
pub struct Unpacked(pub(super) Result<Computed, String>);

impl Unpacked {
    pub(super) fn expect_value(self, name: &str) -> Result<Computed, Finding> {
        self.0.map_err(|refusal| {
            Finding::fault(format!("{name} is a refusal, {refusal}, but a value exists"))
        })
    }
}

impl<A: Array<Entry: Numeric<Part: Float>>> Unpack for A {
    const PRECISION: Precision = <A::Entry as Numeric>::Part::PRECISION;

    fn unpack(&self, name: &str) -> Result<Unpacked> {
        Ok(Unpacked(Ok(Computed::new(<A as Unpack>::PRECISION, &doubles(name, self)?))))
    }

    fn finite_floats(&self) -> Option<Widened> {
        Widened::new(<A as Unpack>::PRECISION, doubles("the result", self).ok()?)
    }
}

fn doubles(name: &str, got: impl Array<Entry: Numeric<Part: Float>>) -> Result<Parts<Table<f64>>> {
    Ok(Table::read(name, got)?.split().map(|part| part.map(|&float| float.into())))
}

macro_rules! refusals {
    ($($reference:tt)?) => {
        impl<A: Unpack> Unpack for $($reference)? Option<A> {
            const PRECISION: Precision = A::PRECISION;

            fn unpack(&self, name: &str) -> Result<Unpacked> {
                self.as_ref().map_or(Ok(Unpacked(Err("None".into()))), |value| value.unpack(name))
            }

            fn finite_floats(&self) -> Option<Widened> {
                self.as_ref()?.finite_floats()
            }
        }

        impl<A: Unpack, E: Debug> Unpack for $($reference)? Result<A, E> {
            const PRECISION: Precision = A::PRECISION;

            fn unpack(&self, name: &str) -> Result<Unpacked> {
                match self {
                    Ok(value) => value.unpack(name),
                    Err(error) => Ok(Unpacked(Err(format!("Err({error:?})")))),
                }
            }

            fn finite_floats(&self) -> Option<Widened> {
                self.as_ref().ok()?.finite_floats()
            }
        }

        impl Unpack for $($reference)? Computed {
            fn unpack(&self, _: &str) -> Result<Unpacked> {
                Ok(Unpacked(Ok(Computed::clone(self))))
            }
        }
    };
}
refusals!();
refusals!(&);

/// Values under audit: each is exact, or `None` for NaN.
#[derive(Clone, Debug)]
pub(super) struct Computed {
    pub(super) precision: Precision,
    /// The values, or their real parts.
    pub(super) table: Table<Option<Extended>>,
    /// Only [`read_complex`](Self::read_complex) lets these into an audit.
    pub(super) imaginary: Option<Table<Option<Extended>>>,
}

impl Computed {
    pub(super) fn new(precision: Precision, floats: &Parts<Table<f64>>) -> Self {
        let exact = |part: &Table<f64>| part.map(|&float| Extended::try_from(float).ok());
        let Parts { re, im } = floats.as_ref().map(exact);
        Self { precision, table: re, imaginary: im }
    }

    /// Reads a result where a value exists, so a refusal is a fault. It may be complex.
    pub(super) fn read_complex(name: &str, got: impl Returned) -> Result<Self, Finding> {
        got.unpack(name).map_err(Finding::blame)?.expect_value(name)
    }

    /// The same for an audit that handles only real numbers.
    pub(super) fn read(name: &str, got: impl Returned) -> Result<Self, Finding> {
        let got = Self::read_complex(name, got)?;
        got.parts().into_real(name)?;
        Ok(got)
    }

    pub(super) fn scalar<T: Float>(got: T) -> Self {
        let table = Table { shape: Vec::new(), entries: vec![got.into()] };
        Self::new(T::PRECISION, &Parts::real(table))
    }

    /// A matrix that was worked out exactly from results of this precision, such as a product of
    /// computed factors.
    pub(super) fn derived(precision: Precision, matrix: Parts<&Matrix>) -> Self {
        let Parts { re, im } = matrix.map(|part| Table {
            shape: vec![part.rows(), part.cols()],
            entries: part.entries().map(|entry| Some(entry.into())).collect(),
        });
        Self { precision, table: re, imaginary: im }
    }

    fn parts(&self) -> Parts<&Table<Option<Extended>>> {
        Parts { re: &self.table, im: self.imaginary.as_ref() }
    }

    /// The entry at a place in the order by rows.
    pub(super) fn at(&self, at: usize) -> Parts<&Option<Extended>> {
        self.parts().map(|part| &part.entries[at])
    }

    pub(super) fn text_at(&self, at: usize) -> String {
        let finite = |value: Rational| {
            self.precision.literal(&value).unwrap_or_else(|| value.to_decimal(20))
        };
        let text = |part: &Option<Extended>| {
            part.clone().map_or("NaN".into(), |value| value.map(finite).to_string())
        };
        self.at(at).map(text).joined()
    }

    /// Every part of every entry.
    pub(super) fn values(&self) -> impl Iterator<Item = &Option<Extended>> {
        self.table.entries.iter().chain(self.imaginary.iter().flat_map(|part| &part.entries))
    }

    pub(super) fn require_shape(&self, shape: &[usize]) -> Result<(), Finding> {
        if self.table.shape == shape {
            return Ok(());
        }
        let [got, exact] = [&self.table.shape[..], shape].map(describe);
        Err(Finding::fault(format!("the result is {got}, but the exact value is {exact}")))
    }

    pub(super) fn is_finite(&self) -> bool {
        self.values().all(|entry| matches!(entry, Some(Extended::Finite(_))))
    }

    /// Whether no entry has more significant bits than the 11 of a 16-bit float.
    pub(super) fn has_half_precision(&self) -> bool {
        let is_short = |entry: &Extended| {
            entry.to_f64().to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 11
        };
        self.values().flatten().all(is_short)
    }

    /// The values, or a failure at the first that is not finite.
    pub(super) fn finite(&self, name: &str) -> Result<Table<Rational>, Finding> {
        Ok(self.finite_parts(name)?.into_real(name)?)
    }

    pub(super) fn finite_parts(&self, name: &str) -> Result<Parts<Table<Rational>>, Finding> {
        let finite = |value: &Option<Extended>| match value {
            Some(Extended::Finite(value)) => Ok(value.clone()),
            Some(infinite) => Err(Error::Invalid(format!("{infinite} is not finite"))),
            None => Err(Error::Invalid("NaN is not a number".into())),
        };
        self.parts().try_map(|part| part.try_map(name, finite)).map_err(Finding::blame)
    }
}
