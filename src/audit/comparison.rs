//! Computed entries against exact ones: their errors, and the verdict at a tolerance.

use std::cmp::{Ordering, Reverse};

use itertools::Itertools;

use super::array::{Array, Computed, Exact, Table, Truth};
use super::magnitude::{binary_exponents, ceiling, largest_error};
use super::tolerance::{Measure, Tolerance};
use super::verdict::{Finding, Verdict};
use crate::{Error, Extended, Rational, Real, Result};

#[derive(Clone, Debug)]
pub(super) struct Comparison {
    /// What is compared, where an audit compares several things.
    pub(super) name: Option<&'static str>,
    pub(super) got: Computed,
    pub(super) exact: Vec<Extended<Real>>,
    pub(super) tolerance: Tolerance,
    /// The largest finite exact magnitude.
    pub(super) scale: Real,
    /// A verdict on the matrix as a whole, which replaces those on its entries.
    pub(super) as_a_whole: Option<Finding>,
}

impl Comparison {
    pub(super) fn new(
        got: &Computed,
        exact: impl Array<Entry: Exact>,
        tolerance: Tolerance,
    ) -> Result<Self, Finding> {
        let Table { shape, entries: exact } =
            Table::read("the exact value", exact)?.try_map("the exact value", Truth::truth)?;
        got.require_shape(&shape)?;
        let scale = Real::largest_magnitude(exact.iter().filter_map(Extended::finite));
        Ok(Self { name: None, got: got.clone(), exact, tolerance, scale, as_a_whole: None })
    }

    /// |got − exact|. An infinity is right where the exact value is infinite, or rounds to it.
    fn distance(&self, at: usize) -> Result<Extended<Real>> {
        let is_right = match (&self.got.table.entries[at], &self.exact[at]) {
            (Some(Extended::Finite(got)), Extended::Finite(exact)) => {
                return Ok(Real::largest_magnitude([&(Real::from(got.clone()) - exact)]).into());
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

    /// What `measure` divides the distance by. That is one positive number, unless enclosures
    /// cannot tell the exact value from zero or from a power of two: then it is each that may
    /// apply.
    fn units(&self, at: usize, measure: Measure, tolerance: &Tolerance) -> Vec<Real> {
        let precision = self.got.precision;
        let sizes = match (measure, &self.exact[at]) {
            (Measure::Absolute, _) => return vec![Rational::ONE.into()],
            (Measure::Ulps | Measure::Relative, Extended::Finite(exact)) if tolerance.is_strict => {
                vec![exact]
            }
            (Measure::Ulps | Measure::Relative, Extended::Finite(exact)) => match exact.sign() {
                Ok(Ordering::Equal) => vec![&self.scale],
                Ok(_) => vec![exact],
                Err(_) => vec![exact, &self.scale],
            },
            _ => vec![&self.scale],
        };
        let smallest_normal = precision.smallest_normal().into();
        let sizes = sizes.into_iter().map(|size| Real::largest_magnitude([size, &smallest_normal]));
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
            self.units(at, measure, &self.tolerance).into_iter().exactly_one().map_err(|_| {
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

    fn verdict_at(&self, at: usize, tolerance: &Tolerance) -> Verdict {
        let Ok(limits) = &tolerance.limits else { return Verdict::Invalid };
        let distance = match self.distance(at) {
            Ok(Extended::Finite(distance)) => distance,
            Ok(_) => return Verdict::Fail,
            Err(error) => return Verdict::after(&error),
        };
        let verdicts = limits.iter().map(|(measure, limit)| {
            let allowed = self
                .units(at, *measure, tolerance)
                .into_iter()
                .map(|unit| unit * Real::from(limit.clone()));
            let verdicts = allowed.map(|allowed| Verdict::at_most(&distance, &allowed));
            verdicts.dedup().exactly_one().unwrap_or(Verdict::Undecided)
        });
        verdicts.min().unwrap_or(Verdict::Fail)
    }

    pub(super) fn verdicts(&self) -> Vec<Verdict> {
        match &self.as_a_whole {
            Some(finding) => vec![finding.verdict; self.exact.len()],
            None => (0..self.exact.len()).map(|at| self.verdict_at(at, &self.tolerance)).collect(),
        }
    }

    pub(super) fn verdict(&self) -> Verdict {
        self.verdicts().into_iter().max().unwrap_or(Verdict::Pass)
    }

    /// The entries that pass only because an exact 0 takes the size of the largest exact entry.
    pub(super) fn borrowers(&self) -> Vec<usize> {
        let strict = self.tolerance.clone().strict();
        if self.tolerance.is_strict || strict.limits.is_err() {
            return Vec::new();
        }
        let may_be_zero = |value: &Real| !value.sign().is_ok_and(Ordering::is_ne);
        let zeros = self.exact.iter().positions(|exact| exact.finite().is_some_and(may_be_zero));
        let passes = |at, tolerance| self.verdict_at(at, tolerance) == Verdict::Pass;
        zeros.filter(|&at| !passes(at, &strict) && passes(at, &self.tolerance)).collect()
    }

    /// About how many times over its tolerance the worst entry is, if it fails.
    pub(super) fn excess(&self) -> f64 {
        if let Some(finding) = &self.as_a_whole {
            return finding.excess;
        }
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
