//! The verdict on one value of a named function, where its [quick value](Function::quickly) settles
//! it. It is what the full audit would say, in a thousandth of the time.

use super::allowance::Allowance;
use super::judgement::CLOSE_CALL;
use crate::Rational;
use crate::audit::magnitude::LEAST_SCORE;
use crate::audit::tolerance::{Measure, Tolerance};
use crate::audit::verdict::Verdict;
use crate::number::doubles::{exponent_of, power_of_two, scaled};
use crate::number::{Ball, Function, Precision, Quick};

/// Covers all rounding from a ball to a share of what is allowed.
const ROUNDING: f64 = power_of_two(-40);
/// The full audit's figures are rounded up by less than this share.
const SCORING: f64 = power_of_two(-20);
/// Limits beyond 2^±this, and results that far off, are left to the full audit.
const RANGE: i64 = 200;

/// Past this, a value may be too near its limit for the full audit to place a result that is off.
const SATURATED: f64 = 1000.0;

/// A lower and an upper bound.
pub(in crate::audit) type Bounds = [f64; 2];

/// A verdict, with bounds on the figures by which the full audit would rank it.
#[derive(Clone, Copy)]
pub(in crate::audit) struct Screened {
    pub(in crate::audit) verdict: Verdict,
    pub(in crate::audit) excess: Bounds,
    pub(in crate::audit) ulps: Bounds,
}

const PERFECT: Screened = Screened { verdict: Verdict::Pass, excess: [0.0; 2], ulps: [0.0; 2] };

pub(crate) struct Screen {
    function: Function,
    precision: Precision,
    /// See [`Allowance::sound`].
    sound: f64,
    epsilon: f64,
    /// Those of a tolerance, which then replaces the judgement of stability.
    limits: Option<Vec<(Measure, f64)>>,
}

/// A result beside the exact value. All sizes are in units of 2^`exponent`.
struct Gap {
    exponent: i64,
    /// The magnitude of the exact value, to within a few roundings.
    value: f64,
    /// The same, or the smallest normal float if that is more.
    size: f64,
    is_subnormal: bool,
    error: Bounds,
    ulps: Bounds,
}

#[inline]
fn over([low, high]: Bounds, divisor: f64) -> Bounds {
    let factor = 1.0 / divisor;
    [low * factor * (1.0 - ROUNDING), high * factor * (1.0 + ROUNDING)]
}

#[inline]
fn as_scored([low, high]: Bounds) -> Bounds {
    let counted = |end: f64, least: f64| if end < least { 0.0 } else { end };
    [counted(low, 2.0 * LEAST_SCORE), counted(high * (1.0 + SCORING), 0.5 * LEAST_SCORE)]
}

impl Screen {
    /// `None` unless the function has a quick value, and the tolerance has limits of ordinary size.
    pub(crate) fn new(
        name: &str,
        precision: Precision,
        tolerance: Option<&Tolerance>,
    ) -> Option<Self> {
        let function = Function::QUICK.into_iter().find(|function| function.name() == name)?;
        let limits_of = |tolerance: &Tolerance| {
            tolerance.limits.as_ref().ok()?;
            let ordinary = |(measure, limit): (Measure, Rational)| {
                Some((measure, limit.to_f64()))
                    .filter(|(_, limit)| exponent_of(*limit).abs() <= RANGE)
            };
            tolerance.bounds().map(ordinary).collect::<Option<Vec<_>>>()
        };
        Some(Self {
            function,
            precision,
            sound: Allowance::new(precision, 1).sound.to_f64().ok()?,
            epsilon: precision.epsilon().to_f64(),
            limits: tolerance.map_or(Some(None), |tolerance| limits_of(tolerance).map(Some))?,
        })
    }

    /// `None` if it takes the full audit to tell.
    #[inline]
    pub(in crate::audit) fn judge(&self, x: f64, got: f64) -> Option<Screened> {
        let (ball, exponent) = match self.function.quickly(x)? {
            Quick::NoValue => return got.is_nan().then_some(PERFECT),
            Quick::Vast(infinity) => return (got == infinity).then_some(PERFECT),
            Quick::Scaled(ball, exponent) => (ball, exponent),
        };
        let [least, most] = ball.magnitudes().map(|end| exponent_of(end) + exponent);
        if most > self.precision.max_exponent() {
            let overflows = least > self.precision.max_exponent();
            return (overflows && got == f64::INFINITY.copysign(ball.high)).then_some(PERFECT);
        }
        let mut gap = self.gap(ball, exponent, got)?;
        let is_logarithm =
            matches!(self.function, Function::Log | Function::Log1p | Function::Log2);
        if x.abs() > SATURATED && !is_logarithm {
            // The full audit may also find no error in ULPs, which counts as 0.
            gap.ulps[0] = 0.0;
            if over(gap.error, self.sound * gap.size)[1] >= 1.0 {
                return None;
            }
        }
        let (verdict, excess) = match &self.limits {
            Some(limits) => Self::by_tolerance(limits, &gap),
            None => self.by_stability(x, got, &gap, || scaled(ball.high, exponent.max(-2000))),
        }?;
        Some(Screened { verdict, excess: as_scored(excess), ulps: as_scored(gap.ulps) })
    }

    #[inline]
    fn gap(&self, ball: Ball, own_exponent: i64, got: f64) -> Option<Gap> {
        let lowest = self.precision.min_exponent();
        let exponent = (exponent_of(ball.high) + own_exponent).max(lowest);
        let exact = match own_exponent - exponent {
            ..-600 => Ball { high: 0.0, low: 0.0, radius: power_of_two(-500) },
            shift => ball.scaled(shift),
        };
        let got = scaled(got, -exponent);
        let is_in_range = got.abs() < power_of_two(RANGE) && exact.radius < power_of_two(-55);
        if !is_in_range {
            return None;
        }
        let error = (exact - got).magnitudes();
        let value = exact.high.abs();
        let mut ulps = over(error, self.epsilon);
        // Just below a power of two, the floats are twice as dense.
        if value == 1.0 && exponent > lowest {
            let above = exact.low * exact.high;
            ulps[0] *= if above < -exact.radius { 2.0 } else { 1.0 };
            ulps[1] *= if above > exact.radius { 1.0 } else { 2.0 };
        }
        Some(Gap { exponent, value, size: value.max(1.0), is_subnormal: value < 1.0, error, ulps })
    }

    #[inline]
    fn by_tolerance(limits: &[(Measure, f64)], gap: &Gap) -> Option<(Verdict, Bounds)> {
        let mut excess = [f64::INFINITY; 2];
        for &(measure, limit) in limits {
            let error = match measure {
                Measure::Ulps => gap.ulps,
                Measure::Relative | Measure::Normwise => over(gap.error, gap.size),
                // What is too small for a double is far within every limit.
                Measure::Absolute => gap.error.map(|end| scaled(end, gap.exponent)),
            };
            let [low, high] = over(error, limit);
            excess = [excess[0].min(low), excess[1].min(high)];
        }
        match excess {
            [_, high] if high < 1.0 => Some((Verdict::Pass, excess)),
            [low, high] if low > 1.0 && high.is_finite() => Some((Verdict::Fail, excess)),
            _ => None,
        }
    }

    /// The steps are those of an [`Entry`](super::entry::Entry), in its order.
    #[inline]
    fn by_stability(
        &self,
        x: f64,
        got: f64,
        gap: &Gap,
        value: impl Fn() -> f64,
    ) -> Option<(Verdict, Bounds)> {
        let Self { function, precision, sound, .. } = *self;
        let plain = over(gap.error, sound * gap.size);
        if plain[1] * (1.0 + SCORING) < CLOSE_CALL {
            return Some((Verdict::Pass, plain));
        }
        // Far out, the value's ball may be 0 and the condition number vast.
        let sensitivity = function.quick_condition(x, value()) * gap.value;
        let allowed = sound * (gap.size + sensitivity);
        let excused = over(gap.error, allowed);
        if plain[1] < 1.0 {
            let high = if plain[0] > CLOSE_CALL { excused[1] } else { plain[1] };
            return Some((Verdict::Pass, [excused[0], high]));
        }
        if plain[0] <= 1.0 {
            return None;
        }
        if got == 0.0 && gap.value < 1.0 + ROUNDING {
            let is_flushed = gap.value < 1.0 - ROUNDING && precision != Precision::Half;
            return is_flushed.then_some((Verdict::Pass, [0.0; 2]));
        }
        if matches!(function, Function::Log | Function::Log2) && (0.5..1.5).contains(&x) {
            let lost = over(gap.error, gap.size * power_of_two(-precision.fraction_bits() / 2));
            if lost[1] >= 1.0 {
                return (lost[0] > 1.0).then_some((Verdict::Fail, lost));
            }
        }
        if excused[1] < 1.0 && allowed * (1.0 + ROUNDING) < gap.size / 8.0 {
            return Some((Verdict::Pass, excused));
        }
        // An unsound algorithm is allowed twice as much. Over so short a reach, each function is
        // linear to within 1 part in 256, so no neighbour explains four times that.
        let is_linear = sound * sensitivity < gap.size * power_of_two(-15)
            && !gap.is_subnormal
            && exponent_of(x) >= precision.min_exponent();
        let bend = 1.0 / 256.0;
        let fails = is_linear && excused[0] > 8.0;
        fails.then(|| (Verdict::Fail, [excused[0] * (1.0 - bend), excused[1] * (1.0 + bend)]))
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::audit::magnitude::score;
    use crate::audit::stable::of_function;

    /// Results that are right, a little off and far off, at inputs of every size.
    #[test]
    fn a_screen_says_what_the_full_audit_says() {
        let rounds = 40;
        let mut random = fastrand::Rng::with_seed(2);
        let tolerances = [
            None,
            None,
            None,
            Some(Tolerance::correctly_rounded()),
            Some(Tolerance::ulps(3).strict()),
            Some(Tolerance::relative(1e-6).or(Tolerance::absolute(1e-30)).strict()),
        ];
        let mut settled = [0; 2];
        let cases = iproduct!(0..rounds, Function::QUICK, Precision::ALL, &tolerances);
        for (_, function, precision, tolerance) in cases {
            let edge = f64::from(precision.min_exponent() as i32) * std::f64::consts::LN_2;
            let x = precision.nearest(match random.u8(0..6) {
                0 => precision.decode(random.u64(..)),
                1 => (1.0 + scaled(random.f64() - 0.5, random.i64(-30..0)))
                    .copysign(random.f64() - 0.4),
                2 => (edge - 40.0 * (random.f64() - 0.3)).copysign(random.f64() - 0.7),
                _ => scaled(random.f64() - 0.5, random.i64(-12..9)),
            });
            let right = match function.quickly(x) {
                Some(Quick::Scaled(ball, exponent)) => {
                    scaled(ball.high, exponent.clamp(-2000, 2000))
                }
                Some(Quick::Vast(infinity)) => infinity,
                _ => f64::NAN,
            };
            let roundings = scaled(random.f64() - 0.5, random.i64(-2..12));
            let got = precision.nearest(match random.u8(0..12) {
                0 => 0.0,
                1 => right * (1.0 + scaled(1.0, random.i64(-30..2))),
                _ => right * (1.0 + roundings * precision.epsilon().to_f64()),
            });
            let screen = Screen::new(function.name(), precision, tolerance.as_ref()).unwrap();
            let Some(Screened { verdict, excess, ulps }) = screen.judge(x, got) else { continue };
            let report = of_function(function, x, got, precision);
            let report = tolerance.iter().cloned().fold(report, |report, own| report.within(own));
            let holds = |[low, high]: Bounds, figure: f64| (low..=high).contains(&figure);
            let exact_ulps =
                report.error(Measure::Ulps).and_then(|error| error.finite().map(score));
            assert!(
                verdict == report.verdict()
                    && holds(excess, report.excess())
                    && exact_ulps.is_none_or(|exact| holds(ulps, exact)),
                "{function:?}({x:e}): {verdict} {excess:?} {ulps:?} for {} {exact_ulps:?}\n{report}",
                report.excess()
            );
            settled[usize::from(verdict == Verdict::Fail)] += 1;
        }
        assert!(settled.iter().all(|&count| count > 25 * rounds), "{settled:?}");
    }
}
