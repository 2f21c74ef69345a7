//! A calibration function, or a bound on one, for every ε at once.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::piecewise::{Piece, Piecewise};
use super::{envelope, regret};
use crate::error::require;
use crate::{Extended, Rational, Real, Result};

pub(super) fn check_eps(eps: &Rational) -> Result<()> {
    require!(!eps.is_negative(), "ε is {eps}, and must not be negative");
    Ok(())
}

pub(super) fn check_power(power: &Rational) -> Result<()> {
    require!(power.is_positive(), "the power is {power}, and must be positive");
    Ok(())
}

/// A non-decreasing function of ε ≥ 0 that is 0 at 0, then quadratic piece by piece, then +∞.
///
/// It is continuous from the left, and may jump up after the end of a piece.
///
/// ```
/// use calibrex::calibration::Setting;
/// use calibrex::{Matrix, loss};
///
/// let curve = Setting::new(loss::zero_one_loss(3)?, &Matrix::identity(3)?)?.curve()?;
/// assert_eq!(curve.to_string(), "1/12*eps^2 on (0, 1]\ninf on (1, inf)");
/// # Ok::<(), calibrex::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Curve(Arc<Piecewise>);

impl Curve {
    /// From the pointwise least of the pairs' functions. Each of those covers an interval from 0
    /// and has rational breakpoints, so the least has no gap and ends at a rational.
    pub(super) fn new(function: Piecewise) -> Self {
        let pieces = function.pieces();
        assert!(pieces.first().is_none_or(|first| first.start().sign().is_eq()));
        assert!(pieces.iter().tuple_windows().all(|(left, right)| left.end() == right.start()));
        Self(Arc::new(function))
    }

    pub(super) fn function(&self) -> &Piecewise {
        &self.0
    }

    /// The pieces in order, from 0 and without gaps. Neighbours have different formulas.
    pub fn pieces(&self) -> &[Piece] {
        self.0.pieces()
    }

    /// The value at ε.
    pub fn at(&self, eps: &Rational) -> Result<Extended> {
        check_eps(eps)?;
        Ok(if eps.is_zero() { Extended::ZERO } else { self.0.at(eps) })
    }

    /// The largest ε at which the function is finite.
    pub fn end(&self) -> Rational {
        rational_end(self.pieces().last())
    }

    /// The largest ε at which the function is 0.
    pub fn level(&self) -> Rational {
        let is_zero = |piece: &&Piece| piece.coefficients().iter().all(Rational::is_zero);
        rational_end(self.pieces().first().filter(is_zero))
    }

    /// The convex envelope at ε: the largest convex function that is nowhere above this one.
    ///
    /// The value is exact: rational, or a quadratic irrational where ε lies under a common
    /// tangent of two pieces.
    pub fn envelope(&self, eps: &Rational) -> Result<Extended<Real>> {
        check_eps(eps)?;
        Ok(if *eps > self.end() {
            Extended::Infinity
        } else {
            Real::from(envelope::at(self.pieces(), eps)).into()
        })
    }

    /// The least c with ε^`power` ≤ c·H(ε) for every ε, or +∞ if there is none. The power must be
    /// positive.
    ///
    /// ```
    /// use calibrex::calibration::Setting;
    /// use calibrex::{Matrix, Rational, loss};
    ///
    /// let curve = Setting::new(loss::zero_one_loss(3)?, &Matrix::identity(3)?)?.curve()?;
    /// assert_eq!(curve.best_power(), Some(Rational::from(2)));
    /// assert_eq!(curve.regret_constant(&Rational::from(2))?.to_string(), "12");
    /// assert_eq!(curve.regret_constant(&Rational::ONE)?.to_string(), "inf");
    /// # Ok::<(), calibrex::Error>(())
    /// ```
    pub fn regret_constant(&self, power: &Rational) -> Result<Extended<Real>> {
        check_power(power)?;
        regret::constant(self.pieces(), power)
    }

    /// The least power with a finite [`regret_constant`](Self::regret_constant): 1 or 2, or 0 if
    /// every positive power has one. There is none if the level is above 0.
    pub fn best_power(&self) -> Option<Rational> {
        match self.pieces().first() {
            Some(first) => regret::leading_term(first).map(|(order, _)| order),
            None => Some(Rational::ZERO),
        }
    }
}

fn rational_end(piece: Option<&Piece>) -> Rational {
    piece.map_or(Rational::ZERO, |piece| {
        piece.end().as_rational().expect("only a crossing of two pieces is irrational").clone()
    })
}

impl fmt::Display for Curve {
    /// Writes one piece a line, and then where the function is infinite.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().iter().try_for_each(|piece| writeln!(f, "{piece}"))?;
        write!(f, "inf on ({}, inf)", self.end())
    }
}
