//! Computed entries against exact ones: their errors, and the verdict at a tolerance.

use std::cmp::{Ordering, Reverse};
use std::sync::Arc;

use itertools::Itertools;

use super::array::{Array, Table};
use super::computed::Computed;
use super::entry::{Exact, Truth};
use super::magnitude::{ceiling, largest_error, score};
use super::tolerance::{Measure, Tolerance};
use super::verdict::{Finding, Verdict};
use crate::number::Parts;
use crate::{Error, Extended, Rational, Real, Result};

/// Makes a comparison that takes long.
pub(super) type CostlyComparison = dyn Fn() -> Result<Comparison, Finding> + Send + Sync;

/// What turns a comparison of a few entries into one of the large matrix that they are from.
#[derive(Clone)]
pub(super) struct Excerpt {
    /// Where each of the few is.
    pub(super) places: Vec<[usize; 2]>,
    pub(super) whole: Arc<CostlyComparison>,
}

#[derive(Clone)]
pub(super) struct Comparison {
    /// What is compared, where an audit compares several things.
    pub(super) name: Option<&'static str>,
    pub(super) got: Computed,
    pub(super) exact: Vec<Parts<Extended<Real>>>,
    pub(super) tolerance: Tolerance,
    /// The largest finite exact magnitude.
    pub(super) scale: Real,
    /// A verdict on the matrix as a whole, which replaces those on its entries.
    pub(super) as_a_whole: Option<Finding>,
    /// The entry that this verdict is about, if it is not the one with the largest error.
    pub(super) blamed: Option<usize>,
    /// If there is one, the entries are only the worst and the largest, which are all that a verdict
    /// on the whole needs for its report.
    pub(super) excerpt: Option<Excerpt>,
}

/// An error that is judged as one: that of an entry, or of one part of it.
struct Gap {
    /// |got − exact|.
    distance: Extended<Real>,
    /// ±|exact|, leaving out what is infinite.
    size: Real,
}

impl Gap {
    /// The gap of a complex number, from those of its parts.
    fn joined(self, other: Self) -> Self {
        let distance = match self.distance.finite().zip(other.distance.finite()) {
            Some((re, im)) => re.modulus(im).into(),
            None => Extended::Infinity,
        };
        Self { distance, size: self.size.modulus(&other.size) }
    }
}

fn finite_or_zero(value: &Extended<Real>) -> Real {
    value.finite().cloned().unwrap_or_else(|| Rational::ZERO.into())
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
        let size = |entry: &Parts<Extended<Real>>| match entry.as_ref().map(finite_or_zero) {
            Parts { re, im: Some(im) } => re.modulus(&im),
            Parts { re, im: None } => re,
        };
        let scale = Real::largest_magnitude(&exact.iter().map(size).collect_vec());
        Ok(Self {
            name: None,
            got: got.clone(),
            exact,
            tolerance,
            scale,
            as_a_whole: None,
            blamed: None,
            excerpt: None,
        })
    }

    /// The comparison of all entries, if this is an excerpt.
    pub(super) fn whole(&self) -> Result<Option<Self>, Finding> {
        self.excerpt.as_ref().map(|excerpt| (excerpt.whole)()).transpose()
    }

    /// The indices of an entry.
    pub(super) fn index(&self, at: usize) -> Vec<usize> {
        let place = self.excerpt.as_ref().map(|excerpt| excerpt.places[at].to_vec());
        place.unwrap_or_else(|| self.got.table.index(at))
    }

    /// The result and the exact value, part by part. If only one of them is complex, the other has
    /// the imaginary part 0.
    pub(super) fn pairs(&self, at: usize) -> Vec<(&Option<Extended>, Extended<Real>)> {
        static ZERO: Option<Extended> = Some(Extended::ZERO);
        let got = self.got.at(at);
        let exact = self.exact[at].clone();
        let mut pairs = vec![(got.re, exact.re)];
        if got.is_complex() || exact.im.is_some() {
            let exact = exact.im.unwrap_or_else(|| Real::from(Rational::ZERO).into());
            pairs.push((got.im.unwrap_or(&ZERO), exact));
        }
        pairs
    }

    /// The correctly rounded float.
    pub(super) fn round(&self, exact: &Extended<Real>) -> Result<f64> {
        match exact {
            Extended::Finite(exact) => self.got.precision.round(exact),
            Extended::Infinity => Ok(f64::INFINITY),
            Extended::NegativeInfinity => Ok(f64::NEG_INFINITY),
        }
    }

    /// Whether `got` is the correctly rounded float, whatever the sign of a zero.
    fn is_nearest(&self, got: &Option<Extended>, exact: &Extended<Real>) -> Result<bool> {
        let Some(got) = got else { return Ok(false) };
        Ok(*got == Extended::try_from(self.round(exact)?)?)
    }

    pub(super) fn is_correctly_rounded(&self, at: usize) -> Result<bool> {
        let mut parts = self.pairs(at).into_iter().map(|(got, exact)| self.is_nearest(got, &exact));
        parts.fold_ok(true, |all, part| all && part)
    }

    /// An infinity is right where the exact value is infinite, or rounds to it.
    fn gap(&self, got: &Option<Extended>, exact: &Extended<Real>) -> Result<Gap> {
        let distance = match (got, exact) {
            (Some(Extended::Finite(got)), Extended::Finite(exact)) => {
                Real::largest_magnitude([&(Real::from(got.clone()) - exact)]).into()
            }
            _ if self.is_nearest(got, exact)? => Real::from(Rational::ZERO).into(),
            _ => Extended::Infinity,
        };
        Ok(Gap { distance, size: finite_or_zero(exact) })
    }

    /// The one gap of an entry, or that of each part if the tolerance judges them alone.
    fn gaps(&self, at: usize, tolerance: &Tolerance) -> Result<Vec<Gap>> {
        let parts: Vec<Gap> =
            self.pairs(at).iter().map(|(got, exact)| self.gap(got, exact)).try_collect()?;
        if tolerance.judges_alone() {
            return Ok(parts);
        }
        Ok(parts.into_iter().reduce(Gap::joined).into_iter().collect())
    }

    /// What `measure` divides the distance by. That is one positive number, unless enclosures
    /// cannot tell the exact value from zero or from a power of two: then it is each that may
    /// apply.
    fn units(&self, gap: &Gap, measure: Measure, tolerance: &Tolerance) -> Vec<Real> {
        let precision = self.got.precision;
        let sizes = match measure {
            Measure::Absolute => return vec![Rational::ONE.into()],
            Measure::Normwise => vec![&self.scale],
            Measure::Ulps | Measure::Relative if tolerance.judges_alone() => vec![&gap.size],
            Measure::Ulps | Measure::Relative => match gap.size.sign() {
                Ok(Ordering::Equal) => vec![&self.scale],
                Ok(_) => vec![&gap.size],
                Err(_) => vec![&gap.size, &self.scale],
            },
        };
        let smallest_normal = precision.smallest_normal().into();
        let sizes = sizes.into_iter().map(|size| Real::largest_magnitude([size, &smallest_normal]));
        if measure != Measure::Ulps {
            return sizes.collect();
        }
        let epsilon = Real::from(Rational::power_of_two(-precision.fraction_bits()));
        let binades = sizes.flat_map(|size| size.binades());
        let distinct = binades.dedup_by(|a, b| a.compare(b).is_ok_and(Ordering::is_eq));
        distinct.map(|binade| binade * &epsilon).collect()
    }

    fn error_of(&self, gap: &Gap, measure: Measure) -> Result<Extended<Real>> {
        let Extended::Finite(distance) = &gap.distance else { return Ok(Extended::Infinity) };
        let unit =
            self.units(gap, measure, &self.tolerance).into_iter().exactly_one().map_err(|_| {
                Error::Undecided("an exact value may be zero or a power of two".into())
            })?;
        Ok(Extended::Finite(match distance.as_rational().zip(unit.as_rational()) {
            Some((distance, unit)) => (distance / unit).into(),
            None => distance.checked_div(&unit)?,
        }))
    }

    pub(super) fn error_at(&self, at: usize, measure: Measure) -> Result<Extended<Real>> {
        let gaps = self.gaps(at, &self.tolerance)?;
        let errors: Vec<_> = gaps.iter().map(|gap| self.error_of(gap, measure)).try_collect()?;
        Ok(match &errors[..] {
            [error] => error.clone(),
            errors => largest_error(errors),
        })
    }

    pub(super) fn error(&self, measure: Measure) -> Result<Extended<Real>> {
        let errors: Vec<_> =
            (0..self.exact.len()).map(|at| self.error_at(at, measure)).try_collect()?;
        Ok(largest_error(&errors))
    }

    /// The best verdict that any limit of the tolerance gives.
    fn verdict_on(&self, gap: &Gap, tolerance: &Tolerance) -> Verdict {
        let Extended::Finite(distance) = &gap.distance else { return Verdict::Fail };
        let verdicts = tolerance.limits.iter().flatten().map(|(measure, limit)| {
            let units = self.units(gap, *measure, tolerance).into_iter();
            let allowed = units.map(|unit| unit * Real::from(limit.clone()));
            let verdicts = allowed.map(|allowed| Verdict::at_most(distance, &allowed));
            verdicts.dedup().exactly_one().unwrap_or(Verdict::Undecided)
        });
        verdicts.min().unwrap_or(Verdict::Fail)
    }

    /// Whether one part is correctly rounded.
    fn verdict_on_rounding(&self, got: &Option<Extended>, exact: &Extended<Real>) -> Verdict {
        match self.is_nearest(got, exact) {
            Ok(true) => Verdict::Pass,
            Ok(false) => Verdict::Fail,
            // The exact value may be a tie. That leaves in doubt only the floats beside it.
            Err(Error::Undecided(_)) => {
                let beside = Tolerance::ulps(1).strict();
                let verdict = self.gap(got, exact).map(|gap| self.verdict_on(&gap, &beside));
                verdict.unwrap_or_else(|error| Verdict::after(&error)).max(Verdict::Undecided)
            }
            Err(error) => Verdict::after(&error),
        }
    }

    pub(super) fn verdict_at(&self, at: usize, tolerance: &Tolerance) -> Verdict {
        if tolerance.limits.is_err() {
            return Verdict::Invalid;
        }
        let mut verdicts = match self.gaps(at, tolerance) {
            Ok(gaps) => gaps.iter().map(|gap| self.verdict_on(gap, tolerance)).collect_vec(),
            Err(error) => return Verdict::after(&error),
        };
        if tolerance.accepts_nearest {
            let pairs = self.pairs(at);
            let parts_in_a_gap = pairs.len() / verdicts.len();
            for (verdict, pairs) in verdicts.iter_mut().zip(pairs.chunks(parts_in_a_gap)) {
                let parts = pairs.iter().map(|(got, exact)| self.verdict_on_rounding(got, exact));
                *verdict = parts.fold(Verdict::Pass, Verdict::max).min(*verdict);
            }
        }
        verdicts.into_iter().fold(Verdict::Pass, Verdict::max)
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
        if self.tolerance.judges_alone() || strict.limits.is_err() {
            return Vec::new();
        }
        let may_be_zero = |part: &Extended<Real>| {
            part.finite().is_some_and(|value| !value.sign().is_ok_and(Ordering::is_ne))
        };
        let zeros = self.exact.iter().positions(|exact| exact.iter().all(may_be_zero));
        let passes = |at, tolerance| self.verdict_at(at, tolerance) == Verdict::Pass;
        zeros.filter(|&at| !passes(at, &strict) && passes(at, &self.tolerance)).collect()
    }

    /// About how many times its tolerance the error of the worst entry is.
    pub(super) fn excess(&self) -> f64 {
        if let Some(finding) = &self.as_a_whole {
            return finding.excess;
        }
        let verdicts = self.verdicts();
        let worst = verdicts.iter().max().copied();
        let unmeasured = if worst == Some(Verdict::Fail) { f64::INFINITY } else { 0.0 };
        let of_entry = |at: usize| {
            let excesses = self.tolerance.bounds().filter_map(|(measure, limit)| {
                let error = self.error_at(at, measure).ok()?;
                Some(score(&error.finite()?.checked_div(&limit.into()).ok()?))
            });
            excesses.reduce(f64::min).unwrap_or(unmeasured)
        };
        verdicts
            .iter()
            .positions(|&verdict| Some(verdict) == worst)
            .map(of_entry)
            .fold(0.0, f64::max)
    }

    /// Among the entries with the worst of their `verdicts`, the first with the largest error.
    pub(super) fn worst(&self, verdicts: &[Verdict]) -> Option<usize> {
        if self.as_a_whole.is_some() && self.blamed.is_some() {
            return self.blamed;
        }
        let measure = self.tolerance.bounds().next().map_or(Measure::Ulps, |(measure, _)| measure);
        let worst = verdicts.iter().max()?;
        verdicts.iter().positions(|verdict| verdict == worst).max_by_key(|&at| {
            let error = self.error_at(at, measure).ok();
            (error.map(|error| error.map(|error| ceiling(&error))), Reverse(at))
        })
    }
}
