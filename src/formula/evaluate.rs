//! Running a formula for its exact value.

use super::argument::{Argument, numbers_of};
use super::gradient::gradient;
use super::tape::record;
use super::traced::Traced;
use crate::{Error, Extended, Real, Result};

/// The exact value of a formula at `x`.
///
/// It is infinite where that is the limit, as for `ln(0)`. Where there is no value, the error is
/// [`Error::Invalid`] or [`Error::DivisionByZero`].
pub fn value<X: Argument + ?Sized>(
    x: &X,
    formula: impl FnOnce(X::View<'_>) -> Traced,
) -> Result<Extended<Real>> {
    Ok(values(x, |x| [formula(x)])?.swap_remove(0))
}

/// The same for a formula that gives several numbers.
pub fn values<X: Argument + ?Sized, R: IntoIterator<Item = Traced>>(
    x: &X,
    formula: impl FnOnce(X::View<'_>) -> R,
) -> Result<Vec<Extended<Real>>> {
    record(|| {
        let traced = x.rebuild(&mut numbers_of(x).into_iter());
        formula(X::view(&traced)).into_iter().map(|result| result.known().into_value()).collect()
    })
}

/// The exact [`gradient`] of a function at `x`.
///
/// Where the function is not differentiable, the error is [`Error::Invalid`] and says why. Where
/// that could not be settled, it is [`Error::Undecided`].
pub fn gradient_at<X: Argument<Owned = Traced>>(
    function: impl Fn(&[Traced]) -> Traced,
    x: &[X],
) -> Result<Vec<Real>> {
    let finite = |slope: Extended<Real>| {
        slope.finite().cloned().ok_or_else(|| Error::Bug("a gradient is infinite".into()))
    };
    values(x, |x| gradient(function, x))?.into_iter().map(finite).collect()
}
