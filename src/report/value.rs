//! The values of the claim language, as programs give and take them.

use std::fmt;

use num_complex::Complex;
use serde::{Serialize, Serializer};

use crate::calibration::Curve;
use crate::lang::value::{self as language, Digits, Written};
use crate::loss::{Loss, Tree};
use crate::number::Parts;
use crate::{Extended, Matrix, Rational, Real, Result};

/// A result, and what its user should be told about it. In JSON it is `{"value": …}`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer<T> {
    /// The result.
    pub value: T,
    /// Such as that a part of a file was left out.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// A number, a truth value, a string, a list, a matrix, a tree, a curve or a record.
///
/// Make one with `.into()`. Each `to_…` method is an error that names the kind found, if the value
/// is of another. It displays as `calibrex eval` prints it, and in JSON its numbers are strings, so
/// that no reader rounds them. Cloning a list or a matrix is cheap.
///
/// ```
/// use calibrex::engine::Value;
///
/// let rows = Value::from(vec![vec![1, 2], vec![3, 4]]);
/// assert_eq!(rows.to_string(), "[[1, 2], [3, 4]]");
/// assert_eq!(rows.to_matrix()?.rank()?, 2);
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone)]
pub struct Value {
    pub(crate) exact: language::Value,
    pub(super) digits: Digits,
}

impl Value {
    pub(crate) fn new(exact: language::Value) -> Self {
        Self { exact, digits: Digits::Exact }
    }

    /// The truth value.
    pub fn to_bool(&self) -> Result<bool> {
        self.exact.to()
    }

    /// The number, if it is known to be rational.
    pub fn to_rational(&self) -> Result<Rational> {
        self.exact.to()
    }

    /// The number, which may be irrational or infinite.
    pub fn to_real(&self) -> Result<Extended<Real>> {
        self.exact.to()
    }

    /// The number, which may be complex.
    pub fn to_complex(&self) -> Result<Complex<Extended<Real>>> {
        let Parts { re, im } = self.exact.to()?;
        Ok(Complex::new(re, im.unwrap_or_else(|| Real::from(Rational::ZERO).into())))
    }

    /// The string.
    pub fn to_text(&self) -> Result<String> {
        self.exact.to()
    }

    /// The items of a list, or the rows of a matrix.
    pub fn to_list(&self) -> Result<Vec<Self>> {
        Ok(self.exact.to::<Vec<_>>()?.into_iter().map(Self::new).collect())
    }

    /// The matrix, if its entries are rational.
    pub fn to_matrix(&self) -> Result<Matrix> {
        self.exact.to()
    }

    /// The matrix, with the names and the symmetries that it has as a loss.
    pub fn to_loss(&self) -> Result<Loss> {
        self.exact.to()
    }

    /// The tree.
    pub fn to_tree(&self) -> Result<Tree> {
        self.exact.to().map(std::sync::Arc::unwrap_or_clone)
    }

    /// The curve.
    pub fn to_curve(&self) -> Result<Curve> {
        self.exact.to()
    }

    /// A field of a record, if this is a record and has it.
    pub fn field(&self, name: &str) -> Option<Self> {
        let language::Value::Record(fields) = &self.exact else { return None };
        fields.iter().find(|(known, _)| *known == name).map(|(_, value)| Self::new(value.clone()))
    }

    /// The same value, which now displays and serialises its numbers as decimals, correctly rounded
    /// to so many significant digits.
    pub fn with_digits(self, digits: usize) -> Result<Self> {
        crate::error::require!(digits >= 1, "a decimal needs at least one digit");
        self.exact.check_digits(digits)?;
        Ok(Self { digits: Digits::Rounded(digits), ..self })
    }

    fn written(&self) -> Written<'_> {
        Written { value: &self.exact, digits: self.digits }
    }
}

macro_rules! into_value {
    ($($type:ty),+; $($integer:ty),+) => {
        $(impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::new(value.into())
            }
        })+
        $(impl From<$integer> for Value {
            fn from(value: $integer) -> Self {
                Rational::from(value).into()
            }
        })+
    };
}

into_value!(
    bool, &str, String, Rational, Real, Extended, Extended<Real>, Matrix, Loss, Tree, Curve;
    i32, i64, u32, u64, usize
);

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::new(items.into_iter().map(|item| item.into().exact).collect())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.written())
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.written())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written().serialize(serializer)
    }
}
