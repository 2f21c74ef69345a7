//! Computed entries against exact ones: their errors, and the verdict at a tolerance.

use std::cmp::{Ordering, Reverse};

use itertools::Itertools;

use super::array::{Array, Computed, Exact, Table, Truth, describe};
use super::report::Finding;
use super::{Measure, Tolerance, Verdict};
use crate::number::Enclosure;
use crate::{Error, Extended, Rational, Real, Result};

/// The working precision of figures that are shown or sorted, and of tolerances that are derived.
const ESTIMATE_BITS: u64 = 128;

/// A rational just above the number.
pub(super) fn ceiling(value: &Real) -> Rational {
    value.enclosure_at(ESTIMATE_BITS).round_outward(ESTIMATE_BITS).upper().clone()
}

/// The largest magnitude, found without deciding between numbers that may be equal.
pub(super) fn largest_magnitude<'a>(values: impl IntoIterator<Item = &'a Real>) -> Real {
    let (exact, mut others): (Vec<_>, Vec<_>) =
        values.into_iter().cloned().partition(|value| value.as_surd().is_some());
    let magnitudes = exact
        .iter()
        .filter_map(Real::as_surd)
        .map(|surd| if surd.sign().is_lt() { -surd } else { surd.clone() });
    let exact = Real::from(magnitudes.max().unwrap_or_else(|| Rational::ZERO.into()));
    if others.is_empty() {
        return exact;
    }
    others.push(exact);
    Real::refinable(move |bits| {
        let (mut lower, mut upper) = (Rational::ZERO, Rational::ZERO);
        for value in others.iter().map(|value| value.enclosure_at(bits)) {
            lower = lower.max(value.lower().clone()).max(-value.upper());
            upper = upper.max(value.upper().clone()).max(-value.lower());
        }
        Enclosure::between(lower, upper)
    })
}

/// The least and the most that ⌊log₂ `size`⌋ may be, for a [`largest_magnitude`] of which one term
/// is a positive rational.
fn binary_exponents(size: &Real) -> [i64; 2] {
    let of_ends = |ends: &Enclosure| [ends.lower(), ends.upper()].map(Rational::binary_exponent);
    let settled = |ends: &Enclosure| {
        ends.lower().is_positive().then(|| of_ends(ends)).filter(|[low, high]| low == high)
    };
    size.refine_until(32, settled).unwrap_or_else(|| of_ends(&size.enclosure_at(ESTIMATE_BITS)))
}

/// The largest of errors that may be infinite.
pub(super) fn largest_error(errors: &[Extended<Real>]) -> Extended<Real> {
    let finite: Option<Vec<&Real>> = errors.iter().map(Extended::finite).collect();
    finite.map_or(Extended::Infinity, |errors| largest_magnitude(errors).into())
}

#[derive(Clone, Debug)]
pub(super) struct Comparison {
    /// What is compared, where an audit compares several things.
    pub(super) name: Option<&'static str>,
    pub(super) got: Computed,
    pub(super) exact: Vec<Extended<Real>>,
    pub(super) tolerance: Tolerance,
    /// The largest finite exact magnitude.
    pub(super) scale: Real,
}

impl Comparison {
    pub(super) fn new(
        got: &Computed,
        exact: impl Array<Entry: Exact>,
        tolerance: Tolerance,
    ) -> Result<Self, Finding> {
        let Table { shape, entries: exact } =
            Table::read("the exact value", exact)?.try_map("the exact value", Truth::truth)?;
        if got.table.shape != shape {
            let (got, exact) = (describe(&got.table.shape), describe(&shape));
            return Err(Finding::fault(format!(
                "the result is {got}, but the exact value is {exact}"
            )));
        }
        let scale = largest_magnitude(exact.iter().filter_map(Extended::finite));
        Ok(Self { name: None, got: got.clone(), exact, tolerance, scale })
    }

    /// |got − exact|. An infinity is right where the exact value is infinite, or rounds to it.
    fn distance(&self, at: usize) -> Result<Extended<Real>> {
        let is_right = match (&self.got.table.entries[at], &self.exact[at]) {
            (Some(Extended::Finite(got)), Extended::Finite(exact)) => {
                return Ok(largest_magnitude([&(Real::from(got.clone()) - exact)]).into());
            }
            (Some(got), Extended::Finite(exact)) => {
                self.got.precision.round(exact)? == got.to_f64()
            }
            (Some(Extended::Infinity), Extended::Infinity)
            | (Some(Extended::NegativeInfinity), Extended::NegativeInfinity) => true,
            _ => false,
        };
        Ok(if is_right { Real::from(Rational::ZERO).into() } else { Extended::Infinity })
    }

    /// What `measure` divides the distance by: one positive number, or the extremes that are left
    /// when enclosures cannot tell an exact value from zero or from a power of two.
    fn units(&self, at: usize, measure: Measure) -> Vec<Real> {
        let precision = self.got.precision;
        let sizes = match (measure, &self.exact[at]) {
            (Measure::Absolute, _) => return vec![Rational::ONE.into()],
            (Measure::Ulps | Measure::Relative, Extended::Finite(exact)) => match exact.sign() {
                Ok(Ordering::Equal) => vec![&self.scale],
                Ok(_) => vec![exact],
                Err(_) => vec![exact, &self.scale],
            },
            _ => vec![&self.scale],
        };
        let smallest_normal = Rational::power_of_two(precision.least_exponent()).into();
        let sizes = sizes.into_iter().map(|size| largest_magnitude([size, &smallest_normal]));
        if measure != Measure::Ulps {
            return sizes.collect();
        }
        let spacing =
            |exponent: i64| Rational::power_of_two(exponent - precision.fraction_bits()).into();
        sizes.flat_map(|size| binary_exponents(&size)).dedup().map(spacing).collect()
    }

    pub(super) fn error_at(&self, at: usize, measure: Measure) -> Result<Extended<Real>> {
        let Extended::Finite(distance) = self.distance(at)? else { return Ok(Extended::Infinity) };
        let unit =
            self.units(at, measure).into_iter().exactly_one().map_err(|_| {
                Error::Undecided("an exact value may be zero or a power of two".into())
            })?;
        Ok(Extended::Finite(match distance.as_rational().zip(unit.as_rational()) {
            Some((distance, unit)) => (distance / unit).into(),
            None => distance.checked_div(&unit)?,
        }))
    }

    pub(super) fn error(&self, measure: Measure) -> Result<Extended<Real>> {
        let errors: Vec<_> =
            (0..self.exact.len()).map(|at| self.error_at(at, measure)).try_collect()?;
        Ok(largest_error(&errors))
    }

    fn verdict_at(&self, at: usize) -> Verdict {
        let Ok(limits) = &self.tolerance.limits else { return Verdict::Invalid };
        let distance = match self.distance(at) {
            Ok(Extended::Finite(distance)) => distance,
            Ok(_) => return Verdict::Fail,
            Err(_) => return Verdict::Undecided,
        };
        let verdicts = limits.iter().map(|(measure, limit)| {
            let allowed =
                self.units(at, *measure).into_iter().map(|unit| unit * Real::from(limit.clone()));
            let verdicts = allowed.map(|allowed| Verdict::at_most(&distance, &allowed));
            verdicts.dedup().exactly_one().unwrap_or(Verdict::Undecided)
        });
        verdicts.min().unwrap_or(Verdict::Fail)
    }

    pub(super) fn verdicts(&self) -> Vec<Verdict> {
        (0..self.exact.len()).map(|at| self.verdict_at(at)).collect()
    }

    pub(super) fn verdict(&self) -> Verdict {
        self.verdicts().into_iter().max().unwrap_or(Verdict::Pass)
    }

    /// About how many times over its tolerance the worst entry is, if it fails.
    pub(super) fn excess(&self) -> f64 {
        let verdicts = self.verdicts();
        let Some(at) = self.worst(&verdicts).filter(|&at| verdicts[at] == Verdict::Fail) else {
            return 0.0;
        };
        let excesses = self.tolerance.limits.iter().flatten().filter_map(|(measure, limit)| {
            let error = ceiling(self.error_at(at, *measure).ok()?.finite()?);
            Some(error.checked_div(limit).ok()?.to_f64())
        });
        excesses.fold(f64::INFINITY, f64::min)
    }

    /// Among the entries with the worst of their `verdicts`, the first with the largest error.
    pub(super) fn worst(&self, verdicts: &[Verdict]) -> Option<usize> {
        let measure = self.tolerance.limits.as_ref().map_or(Measure::Ulps, |limits| limits[0].0);
        let worst = verdicts.iter().max()?;
        verdicts.iter().positions(|verdict| verdict == worst).max_by_key(|&at| {
            let error = self.error_at(at, measure).ok();
            (error.map(|error| error.map(|error| ceiling(&error))), Reverse(at))
        })
    }
}
