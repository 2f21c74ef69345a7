//! The verdict on one number of a result, where the exact value is finite.

use itertools::Itertools;

use super::allowance::{Allowance, is_at_most, magnitude, times};
use super::neighbours::{Neighbour, Surroundings};
use super::problem::{Problem, Slope};
use crate::audit::figures::figure;
use crate::audit::magnitude::{ceiling, score};
use crate::audit::verdict::{Finding, Verdict};
use crate::formula;
use crate::number::Precision;
use crate::{Extended, Rational, Real, Result};

/// A number that was returned, and the exact one.
pub(super) struct Entry<'a> {
    pub(super) problem: &'a Problem<'a>,
    pub(super) allowance: &'a Allowance,
    /// Its place among the problem's results.
    pub(super) which: usize,
    pub(super) got: &'a Extended,
    pub(super) exact: Real,
    /// What its error is relative to.
    pub(super) size: Real,
}

/// How far a float is from a number. An infinity stands for everything past the largest float.
pub(super) fn distance(got: &Extended, exact: &Real, precision: Precision) -> Result<Real> {
    let shortfall = |gap: Real| Ok(if gap.sign()?.is_gt() { gap } else { Rational::ZERO.into() });
    let largest = Real::from(precision.largest());
    match got {
        Extended::Finite(got) => Ok(magnitude(&(Real::from(got.clone()) - exact))),
        Extended::Infinity => shortfall(largest - exact),
        Extended::NegativeInfinity => shortfall(largest + exact),
    }
}

fn finding(verdict: Verdict, reason: String, error: &Real, allowed: &Real) -> Finding {
    let excess = score(&(error / allowed));
    let excess = if verdict == Verdict::Pass { excess.min(1.0) } else { excess };
    Finding { excess, ..Finding::new(verdict, reason) }
}

impl Entry<'_> {
    pub(super) fn error(&self) -> Result<Real> {
        distance(self.got, &self.exact, self.allowance.precision)
    }

    /// A pass, if the result needs no excuse from the problem. An infinity must be what the exact
    /// value rounds to.
    pub(super) fn pass_if_accurate(&self) -> Result<Option<Finding>> {
        let error = self.error()?;
        let allowed = &self.allowance.sound * &self.size;
        let is_accurate = match self.got {
            Extended::Finite(_) => is_at_most(&error, &allowed)?,
            infinite => {
                Extended::try_from(self.allowance.precision.round(&self.exact)?)? == *infinite
            }
        };
        if !is_accurate {
            return Ok(None);
        }
        let own = self.allowance.size_of([&self.exact])?;
        let has_no_digit = self.problem.results.len() > 1
            && self.got.finite().is_some_and(|got| !got.is_zero())
            && !is_at_most(&error, &(&own + &own))?;
        let reason = match has_no_digit {
            true => {
                "this entry has no right digit, and passes only beside the largest; a strict audit judges each alone"
            }
            false => "",
        };
        Ok(Some(finding(Verdict::Pass, reason.into(), &error, &allowed)))
    }

    /// A pass, if the error is within what a *sensitivity* of at least this much allows. The
    /// sensitivity is Σ|xᵢ ∂f/∂xᵢ|: the condition number times the size.
    pub(super) fn pass_to_first_order(&self, sensitivity: &Real) -> Result<Option<Finding>> {
        let error = self.error()?;
        let allowed = &self.allowance.sound * (&self.size + sensitivity);
        // First order says nothing if it promises no digit.
        let passes =
            is_at_most(&error, &allowed)? && is_at_most(&allowed, &times(&self.size, 1, 8))?;
        let pass =
            || finding(Verdict::Pass, self.hard_problem(sensitivity, &allowed), &error, &allowed);
        Ok(passes.then(pass))
    }

    /// The error over what first order allows.
    pub(super) fn share_of_allowance(&self) -> Result<f64> {
        let sensitivity =
            Self::first_order(&self.problem.slopes(self.which)?, &self.problem.sizes());
        Ok(score(&(self.error()? / (&self.allowance.sound * (&self.size + sensitivity)))))
    }

    fn condition(&self, sensitivity: &Real) -> String {
        if num_traits::Zero::is_zero(&self.exact) && self.problem.results.len() == 1 {
            return "the exact value is 0".into();
        }
        let condition = sensitivity / &self.size;
        if ceiling(&condition) < Rational::ONE {
            return "the condition number is below 1".into();
        }
        format!("the condition number is {}", figure(&condition))
    }

    fn hard_problem(&self, sensitivity: &Real, allowed: &Real) -> String {
        format!(
            "a hard problem, not a bad algorithm: {}, and a few roundings of the inputs move the \
             result by up to {}",
            self.condition(sensitivity),
            figure(allowed)
        )
    }

    /// Σ rᵢ|∂f/∂xᵢ|, over the slopes that are known.
    fn first_order(slopes: &[Slope], radii: &[Real]) -> Real {
        let terms = slopes.iter().zip_eq(radii);
        terms.filter_map(|(slope, radius)| Some(magnitude(slope.finite()?) * radius)).sum()
    }

    /// The verdict on a result that is not simply accurate.
    pub(super) fn judge(&self) -> Result<Finding> {
        let Self { problem, allowance, which, exact, size, .. } = self;
        let error = self.error()?;
        if let Some(finding) = self.underflow()?.or(self.lost_zero(&error)?) {
            return Ok(finding);
        }
        let slopes = problem.slopes(*which)?;
        let sizes = problem.sizes();
        let sensitivity = Self::first_order(&slopes, &sizes);
        if let Some(pass) = self.pass_to_first_order(&sensitivity)? {
            return Ok(pass);
        }

        let sound = &allowance.sound;
        let surroundings = Surroundings { problem, which: *which, exact, slopes: &slopes };
        let radii = |scale| sizes.iter().map(|size| times(&(size * sound), scale, 1)).collect_vec();
        let reach = |neighbours: &[Neighbour]| {
            let smooth = neighbours.iter().filter(|neighbour| neighbour.is_smooth);
            Real::largest_magnitude(&smooth.map(|smooth| &smooth.value - exact).collect_vec())
        };
        let near = surroundings.neighbours(&radii(1))?;
        let allowed =
            sound * size + Real::largest_magnitude([&reach(&near), &(sound * &sensitivity)]);
        // Without a right digit, only the noise of a cancellation passes. That grows with the change
        // of the inputs, whereas a sine or a softmax has by then swept its whole range.
        let is_noise = || {
            is_at_most(&times(&reach(&near), 8, 1), &reach(&surroundings.neighbours(&radii(16))?))
        };
        let passes = self.is_between(&near, &(sound * size))?
            && (is_at_most(&error, &times(size, 1, 8))? || is_noise()?);
        let (verdict, reason) = if passes {
            (Verdict::Pass, self.hard_problem(&sensitivity, &allowed))
        } else if self.may_be_stable(&surroundings, &near)? {
            (Verdict::Undecided, self.doubt(&sensitivity, &allowed)?)
        } else {
            (Verdict::Fail, self.bad_algorithm(&sensitivity, &allowed)?)
        };
        Ok(finding(verdict, reason, &error, &allowed))
    }

    /// Whether the most that any sound algorithm rounds can explain the result.
    fn may_be_stable(&self, surroundings: &Surroundings, near: &[Neighbour]) -> Result<bool> {
        let Allowance { precision, sound, unsound } = self.allowance;
        let sizes = self.problem.sizes();
        // A subnormal input was rounded by more than its size suggests.
        let smallest = precision.smallest_normal().into();
        let radius = |size: &Real| Real::largest_magnitude([size, &smallest]) * unsound;
        let radii = sizes.iter().map(radius).collect_vec();
        let slack = unsound * &self.size;
        let mut widest = Self::first_order(surroundings.slopes, &radii) + &slack;
        // Beside inputs so small that their products underflow, a 0 may stand for a subnormal too.
        let is_tiny = |size: &Real| is_at_most(&(size * sound), &smallest);
        let are_tiny: Vec<bool> = sizes.iter().map(is_tiny).try_collect()?;
        if are_tiny.contains(&true) && *precision != Precision::Half {
            widest += surroundings.change_from_zeros(&(&smallest * unsound))?;
        }
        if is_at_most(&self.error()?, &widest)? {
            return Ok(true);
        }
        let far = surroundings.neighbours(&radii)?;
        for neighbour in near.iter().chain(&far) {
            if is_at_most(&distance(self.got, &neighbour.value, *precision)?, &slack)? {
                return Ok(true);
            }
        }
        self.is_between(&far, &slack)
    }

    fn doubt(&self, sensitivity: &Real, allowed: &Real) -> Result<String> {
        let condition = self.condition(sensitivity);
        Ok(if is_at_most(allowed, &times(&self.size, 1, 8))? {
            format!(
                "{condition}. Rounding excuses an error of {}. This one is larger, but bad luck \
                 may explain it",
                figure(allowed)
            )
        } else {
            format!(
                "the problem is too hard to tell in {}: {condition}, and a few roundings of the \
                 inputs change the result beyond recognition",
                self.allowance.precision
            )
        })
    }

    fn bad_algorithm(&self, sensitivity: &Real, allowed: &Real) -> Result<String> {
        let error = self.error()?;
        let one = Rational::ONE.into();
        let is_lost_tail = is_at_most(&error, &self.allowance.unsound)?
            && is_at_most(&one, &Real::largest_magnitude(&self.problem.sizes()))?;
        let remark = match is_lost_tail {
            true => ". Beside 1 it is mere rounding, so an absolute tolerance may suit you",
            false => "",
        };
        Ok(format!(
            "a bad algorithm, not a hard problem: {}. Rounding excuses an error of {}, and this \
             one is {} times that{remark}",
            self.condition(sensitivity),
            figure(allowed),
            figure(&(error / allowed))
        ))
    }

    /// Whether the function takes a value within `slack` of the result, on its way to a neighbour.
    fn is_between(&self, neighbours: &[Neighbour], slack: &Real) -> Result<bool> {
        let largest = self.allowance.precision.largest();
        let (least, most) = match self.got {
            Extended::Finite(got) => (Some(got.clone()), Some(got.clone())),
            Extended::Infinity => (Some(largest), None),
            Extended::NegativeInfinity => (None, Some(-largest)),
        };
        let smooth = neighbours.iter().filter(|neighbour| neighbour.is_smooth);
        let (mut is_reached, mut is_not_passed) = (least.is_none(), most.is_none());
        for value in smooth.map(|neighbour| &neighbour.value).chain([&self.exact]) {
            if let Some(least) = &least {
                is_reached |= is_at_most(&least.clone().into(), &(value + slack))?;
            }
            if let Some(most) = &most {
                is_not_passed |= is_at_most(&(value - slack), &most.clone().into())?;
            }
        }
        Ok(is_reached && is_not_passed)
    }

    /// Sound code gives 0 for many a subnormal: 1/(1 + e⁷²⁰) does. In `f16` that would lose too much.
    fn underflow(&self) -> Result<Option<Finding>> {
        let precision = self.allowance.precision;
        let is_flushed = *self.got == Extended::ZERO
            && precision != Precision::Half
            && is_at_most(&magnitude(&self.exact), &precision.smallest_normal().into())?;
        let reason = "the exact value is subnormal, and the result is flushed to 0";
        Ok(is_flushed.then(|| Finding::new(Verdict::Pass, reason)))
    }

    /// A named function's zero at an integer, such as log Γ's at 1, makes its condition number
    /// large. But the distance to an integer is exact in floats, so that excuses little.
    fn lost_zero(&self, error: &Real) -> Result<Option<Finding>> {
        let Problem { results, traced, variables, .. } = self.problem;
        let ([result], [variable]) = (&results[..], &traced[..]) else { return Ok(None) };
        let Some(function) = result.function_of(*variable) else { return Ok(None) };
        let half_the_digits = Rational::power_of_two(-self.allowance.precision.fraction_bits() / 2);
        let allowed = &self.size * Real::from(half_the_digits);
        let integer = (&variables[0].value + Real::from(Rational::new(1, 2))).floor()?;
        let is_zero = |value: Real| num_traits::Zero::is_zero(&value);
        if integer.is_zero()
            || is_at_most(error, &allowed)?
            || !Real::from(integer.clone()).apply(function).is_ok_and(is_zero)
        {
            return Ok(None);
        }
        let reason = format!(
            "a bad algorithm: over half the digits are lost beside the zero of {} at {integer}, \
             although the distance to {integer} is exact in floats",
            function.name()
        );
        Ok(Some(finding(Verdict::Fail, reason, error, &allowed)))
    }
}

/// Whether a sum in the formula passes the largest float, and nothing in it is much larger. Sound
/// code overflows there too, as Welford's variance does before it divides by n. In `f16`, though,
/// sound code sums in a wider format.
pub(super) fn overflows_narrowly(problem: &Problem, precision: Precision) -> Result<bool> {
    let largest = Real::from(precision.largest());
    let peak = Real::largest_magnitude(&formula::values_so_far());
    Ok(precision != Precision::Half
        && !is_at_most(&peak, &largest)?
        && is_at_most(&peak, &times(&largest, 4 * problem.x.len() as i64, 1))?)
}

/// For each result, a lower bound on its sensitivity: the largest slope in a few random directions.
/// It costs a few passes over the formula, where exact sensitivities cost one for each result.
pub(super) fn least_sensitivities(problem: &Problem) -> Result<Vec<Real>> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut slopes = vec![Vec::new(); problem.results.len()];
    for _ in 0..4 {
        formula::record(|| {
            let speed = |&variable: &formula::Traced| {
                (variable, if random.bool() { variable } else { -variable })
            };
            let direction = problem.traced.iter().map(speed).collect_vec();
            for (slopes, tangent) in
                slopes.iter_mut().zip_eq(formula::tangents(&problem.results, &direction))
            {
                slopes.extend(tangent.known().finite().cloned());
            }
            crate::Result::Ok(())
        })?;
    }
    Ok(slopes.iter().map(Real::largest_magnitude).collect())
}
