//! Values taken apart and put together, for a shell that has types of its own for them.

use super::value::Value;
use crate::lang::value::{self as language, Number, Scalar};
use crate::number::Parts;
use crate::{Rational, Result};

/// What a [`Value`] is.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Bool,
    Rational,
    /// A real number that is not known to be rational.
    Real,
    Infinite,
    Complex,
    Text,
    List,
    /// Of rationals, perhaps with names and symmetries.
    Matrix,
    Tree,
    Curve,
    SmoothCurve,
    Record,
    Function,
}

#[doc(hidden)]
impl Value {
    pub fn kind(&self) -> ValueKind {
        match &self.exact {
            language::Value::Bool(_) => ValueKind::Bool,
            language::Value::Number(number) => match number.exact {
                Scalar::Rational(_) => ValueKind::Rational,
                Scalar::Infinite { .. } => ValueKind::Infinite,
                Scalar::Complex(_) => ValueKind::Complex,
                Scalar::Real(_) | Scalar::Symbolic(_) | Scalar::Traced(_) => ValueKind::Real,
            },
            language::Value::Text(_) => ValueKind::Text,
            language::Value::List(_) => ValueKind::List,
            language::Value::Matrix(_) => ValueKind::Matrix,
            language::Value::Tree(_) => ValueKind::Tree,
            language::Value::Curve(_) => ValueKind::Curve,
            language::Value::SmoothCurve(_) => ValueKind::SmoothCurve,
            language::Value::Record(_) => ValueKind::Record,
            language::Value::Function(_) => ValueKind::Function,
        }
    }

    /// The items of a list or the rows of a matrix, one at a time.
    pub fn items(&self) -> Result<impl ExactSizeIterator<Item = Self>> {
        Ok(self.exact.within_list_limit()?.items()?.map(Self::new))
    }

    /// The fields of a record; anything else has none.
    pub fn fields(&self) -> Vec<(&'static str, Self)> {
        let language::Value::Record(fields) = &self.exact else { return Vec::new() };
        fields.iter().map(|(name, value)| (*name, Self::new(value.clone()))).collect()
    }

    pub fn record(fields: Vec<(&'static str, Self)>) -> Self {
        Self::new(language::Value::record(fields.into_iter().map(|(name, it)| (name, it.exact))))
    }

    /// The ε after which a curve is infinite. That of a smooth surrogate may be so before.
    pub fn curve_end(&self) -> Result<Rational> {
        match &self.exact {
            language::Value::SmoothCurve(curve) => Ok(curve.largest_regret()),
            _ => Ok(self.to_curve()?.end()),
        }
    }

    /// Each rational number becomes the simplest that is at most `tolerance` away.
    pub fn snapped(&self, tolerance: &Rational) -> Result<Self> {
        let snap = |part: Number| match &part.exact {
            Scalar::Rational(exact) => exact.simplest_within(tolerance).into(),
            _ => part,
        };
        let snapped = self.exact.map_numbers(&|it| Ok(Number::of_parts(it.parts().map(snap))))?;
        Ok(match &self.exact {
            language::Value::Matrix(loss) => loss.with_entries(snapped.to()?).into(),
            _ => Self::new(snapped),
        })
    }

    /// The function of this name, as an argument of [`Engine::call`](crate::Engine::call).
    pub fn function(name: &str) -> Self {
        Self::new(language::Value::Function(name.into()))
    }

    pub fn complex(re: &Self, im: &Self) -> Result<Self> {
        let parts = Parts::complex(re, im).try_map(|part| part.exact.to::<Number>())?;
        Ok(Self::new(Number::of_parts(parts).into()))
    }

    /// Lists nested in this shape, from as many entries, with the last index running fastest.
    pub fn nested(shape: &[usize], entries: impl Iterator<Item = Self>) -> Result<Self> {
        language::Value::nested(shape, &mut entries.map(|entry| entry.exact)).map(Self::new)
    }
}
