//! The special functions of reals, and their slopes.

mod values;

use std::cmp::Ordering;
use std::time::Duration;

use calibrex::claim::{self, Verdict};
use calibrex::formula::{self, Traced, derivative};
use calibrex::{Control, Error, Extended, Rational, Real, Result, Stop};
use itertools::Itertools;
use num_traits::{FromPrimitive, One, Zero};

use self::values::{POLYGAMMAS, SLOPES, Side, TAILS, VALUES};
use super::elementary::{hidden_zero, real, scientific};

/// Such as "1e300, 2, 1 + -1e-300".
fn arguments(text: &str) -> Vec<Real> {
    text.split(", ").map(|sum| sum.split(" + ").map(real).sum()).collect()
}

fn incomplete(arguments: &[Real]) -> Result<Real> {
    match arguments {
        [a, x] => Real::gamma_inc(a, x),
        [a, b, x] => Real::beta_inc(a, b, x),
        _ => unreachable!(),
    }
}

fn traced_incomplete(arguments: &[Traced]) -> Traced {
    match *arguments {
        [a, x] => Traced::gamma_inc(a, x),
        [a, b, x] => Traced::beta_inc(a, b, x),
        _ => unreachable!(),
    }
}

/// The same number, known only through intervals.
fn inexact(value: &Real) -> Real {
    value * (Real::one() + hidden_zero())
}

#[track_caller]
fn assert_digits(found: &Real, expected: &str, place: &str) {
    let found = found.to_decimal(42).unwrap_or_else(|error| panic!("{error} at {place}"));
    assert_eq!(scientific(&found), scientific(expected), "at {place}");
}

#[track_caller]
fn assert_close(left: &Real, right: &Real, digits: i64, place: &str) {
    let tolerance = Real::from(Rational::from(10).pow(-digits).unwrap());
    let gap = (left / right - Real::one()) / tolerance;
    let gap = gap.try_enclose(1).unwrap_or_else(|error| panic!("{error} at {place}"));
    assert!(gap.lower().abs() <= Rational::ONE, "{left} is not {right} at {place}");
}

/// A positive double: an ordinary one in even rounds, and any in odd ones.
fn double(random: &mut fastrand::Rng, round: u32) -> Real {
    let exponent =
        if round.is_multiple_of(2) { random.i32(-8..12) } else { random.i32(-1074..1023) };
    Real::from_f64((1.0 + random.f64()) * f64::from(exponent).exp2()).unwrap()
}

fn value(formula: impl FnOnce() -> Traced) -> Result<Real> {
    Ok(formula::value(&0.0, |_| formula())?.finite().unwrap().clone())
}

#[test]
fn values_agree_with_mpmath_for_exact_and_inexact_arguments() -> Result<()> {
    for (function, x, expected) in VALUES {
        for argument in [real(x), inexact(&real(x))] {
            assert_digits(&function(&argument)?, expected, x);
        }
    }
    Ok(())
}

#[test]
fn tails_agree_with_mpmath_for_exact_and_inexact_arguments() -> Result<()> {
    for (text, side, expected) in TAILS {
        let exact = arguments(text);
        for arguments in [exact.iter().map(inexact).collect(), exact] {
            let below = incomplete(&arguments)?;
            let tail = if let Side::Below = side { below } else { Real::one() - below };
            assert_digits(&tail, expected, text);
        }
    }
    Ok(())
}

#[test]
fn slopes_in_the_shapes_agree_with_mpmath() -> Result<()> {
    for (text, place, expected) in SLOPES {
        let exact = arguments(text);
        for arguments in [exact.iter().map(inexact).collect(), exact] {
            let found = value(|| {
                let point = arguments.into_iter().map(Traced::from).collect_vec();
                formula::gradient(traced_incomplete, &point)[*place]
            })?;
            assert_digits(&found, expected, text);
        }
    }
    Ok(())
}

#[test]
fn derivatives_of_log_gamma_agree_with_mpmath() -> Result<()> {
    fn polygamma(order: usize, x: Traced) -> Traced {
        derivative(|x| if order == 0 { x.ln_gamma() } else { polygamma(order - 1, x) }, x)
    }
    for (order, x, expected) in POLYGAMMAS {
        assert_digits(&value(|| polygamma(*order, real(x).into()))?, expected, x);
    }
    Ok(())
}

#[test]
fn slopes_agree_with_difference_quotients() -> Result<()> {
    let functions: [fn(Traced) -> Traced; 11] = [
        Traced::erf,
        Traced::erfc,
        Traced::normal_cdf,
        Traced::gamma,
        |x| (-x).gamma(),
        |x| Traced::gamma_inc(2.5, x),
        |x| Traced::beta_inc(2.5, 0.75, x),
        |x| Traced::beta_inc(x, 3.0 * x, x),
        |x| derivative(|a| Traced::gamma_inc(a, x), 1.5.into()),
        |x| derivative(|a| Traced::beta_inc(a, 4.0, x), 1.5.into()),
        |x| derivative(|b| Traced::beta_inc(4.0, b, x), 1.5.into()),
    ];
    for ((place, function), x) in functions.iter().enumerate().cartesian_product([0.3, 0.8]) {
        let quotient = value(|| {
            let [x, step] = [x, 1e-15].map(Traced::from);
            (function(x + step) - function(x - step)) / (2.0 * step)
        })?;
        assert_close(&value(|| derivative(function, x.into()))?, &quotient, 25, &place.to_string());
    }
    let twice = value(|| derivative(|a| derivative(|a| Traced::gamma_inc(a, 1.0), a), 2.5.into()));
    assert!(matches!(twice, Err(Error::Undecided(_))), "{twice:?}");
    Ok(())
}

#[test]
fn gamma_obeys_its_identities_over_the_whole_range_of_doubles() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1730);
    let one = Real::one();
    let two = real("2");
    for round in 0..60 {
        let x = double(&mut random, round);
        let place = x.to_decimal(17)?;
        assert_close(&(&x + &one).gamma()?, &(&x * x.gamma()?), 40, &place);
        assert_close(&x.log_gamma()?, &x.gamma()?.log()?, 40, &place);
        let doubled = two.powf(&(&one - &two * &x))? * Real::pi().sqrt()? * (&two * &x).gamma()?;
        assert_close(&(x.gamma()? * (&x + real("1/2")).gamma()?), &doubled, 40, &place);
        let y = x + real("1/3");
        let product = y.gamma()? * (&one - &y).gamma()? * (Real::pi() * &y).sin()?;
        assert_close(&product, &Real::pi(), 40, &place);
        assert_close(&(-&y).log_gamma()?, &(-&y).gamma()?.abs().log()?, 40, &place);
    }
    Ok(())
}

/// Each tail, less that with a + 1 for a, is the weight xᵃ e⁻ˣ/Γ(a + 1) or xᵃ (1 − x)ᵇ/(a B(a, b)).
#[test]
fn tails_obey_their_recurrences_over_the_whole_range_of_doubles() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1934);
    let one = Real::one();
    for round in 0..24 {
        let [a, b, spread] = [(); 3].map(|()| double(&mut random, round));
        // In a third of the rounds, x is within a few standard deviations of the mean.
        let deviations = Real::from_f64(4.0 * random.f64()).unwrap();
        let near = |shape: &Real| {
            Ok::<_, Error>(shape + &deviations * real(&shape.sqrt()?.to_decimal(3)?))
        };
        let x = if round % 3 == 0 { near(&a)? } else { spread };
        let next = &a + &one;
        let place = format!("round {round}");
        let step = Real::gamma_inc(&a, &x)? - Real::gamma_inc(&next, &x)?;
        assert_close(&step, &(x.powf(&a)? * (-&x).exp()? / next.gamma()?), 20, &place);

        let x = &x / (&x + &b);
        let step = Real::beta_inc(&a, &b, &x)? - Real::beta_inc(&next, &b, &x)?;
        let weight = (&a * x.log()? + &b * (-&x).log1p()? + (&a + &b).log_gamma()?).exp()?;
        assert_close(&step, &(weight / next.gamma()? / b.gamma()?), 20, &place);
    }
    Ok(())
}

#[test]
fn a_thousand_digits_agree_with_elementary_forms() -> Result<()> {
    let one = Real::one();
    let x = real("3/10");
    let maclaurin = (0..450).scan(Rational::new(3, 10), |power, k| {
        let term = &*power / Rational::from(2 * k + 1);
        *power = &*power * Rational::new(-9, 100 * (k + 1));
        Some(term)
    });
    let erf = Real::from(maclaurin.sum::<Rational>()) * real("2") / Real::pi().sqrt()?;
    let pairs = [
        (x.erf()?, erf),
        (real("1/4").gamma()? * real("3/4").gamma()?, Real::pi() * real("2").sqrt()?),
        (Real::gamma_inc(&real("2"), &x)?, &one - (&one + &x) * (-&x).exp()?),
        (
            Real::beta_inc(&real("1/2"), &real("1/2"), &x)?,
            x.sqrt()?.asin()? * real("2") / Real::pi(),
        ),
    ];
    for (place, (left, right)) in pairs.iter().enumerate() {
        assert_close(left, right, 1000, &place.to_string());
    }
    Ok(())
}

#[test]
fn the_exact_polynomial_agrees_with_the_series() -> Result<()> {
    for (a, b) in ["1", "2", "7", "40", "5/2"].into_iter().cartesian_product(["1", "3", "25"]) {
        for x in ["1/4", "16/25"].map(real) {
            let exact = Real::beta_inc(&real(a), &real(b), &x)?;
            assert!(exact.as_rational().is_some(), "{a} {b}");
            assert_close(&Real::beta_inc(&real(a), &real(b), &inexact(&x))?, &exact, 40, a);
        }
    }
    Ok(())
}

#[test]
fn exact_values_limits_and_deep_tails_can_be_proved() {
    for fact in [
        "gamma([1, 5, 21]) == [1, 24, 2432902008176640000] and gamma(10000) / gamma(9999) == 9999",
        "gamma(1/2) == sqrt(pi) and gamma(-3/2) == 4/3 * sqrt(pi) and gamma(7/3) == 4/3 * gamma(4/3)",
        "log_gamma([1, 2]) == [0, 0] and log_gamma(5) == log(24)",
        "erf(0) == 0 and erfc(0) == 1 and normal_cdf(0) == 1/2",
        "erf(-1/3) == -erf(1/3) and erf(3) + erfc(3) == 1 and erfc(-3) == 2 - erfc(3)",
        "0 < erfc(1e300) < exp(-1e600) and erf(1e300) < 1 and normal_cdf(1e10) < 1",
        "f64(erf(exp(1e10))) == 1 and f64(erfc(exp(1e10))) == 0",
        "gamma_inc(pi, 0) == 0 and gamma_inc(1, 2) == 1 - exp(-2) and gamma_inc(2.5, 1e300) < 1",
        "beta_inc(pi, 2.5, [0, 1]) == [0, 1] and beta_inc(1e300, 1e300, 1/2) == 1/2",
        "beta_inc(1/2, 1, 1/4) == 1/2 and beta_inc(1, 1/2, 3/4) == 1/2",
        "beta_inc(2.5, 0.7, 0.3) + beta_inc(0.7, 2.5, 0.7) == 1",
        "beta_inc(2.5, 0.7, 1/2) + beta_inc(0.7, 2.5, 1/2) == 1",
        "beta_inc([1, 2], [1, 1], 1/2) == [1/2, 1/4]",
        "erf([-inf, inf]) == [-1, 1] and erfc([-inf, inf]) == [2, 0]",
        "normal_cdf([-inf, inf]) == [0, 1] and gamma(inf) == inf and log_gamma(inf) == inf",
        "0.5 < gradient(erf, 1/2) < 0.9 and gradient(log_gamma, 1) < 0",
        "-0.1801 < gradient(gamma_inc, 5/2, 1) < -0.18",
        "gamma_inc(2, inf) == 1 and gamma_inc(inf, 2) == 0",
        "beta_inc(inf, 2, [1/2, 1]) == [0, 1] and beta_inc(2, inf, [0, 1/2]) == [0, 1]",
    ] {
        let claims = claim::parse("facts", &format!("claim fact check {fact}")).unwrap();
        let verdict = claims[0].verify().unwrap_or_else(|error| panic!("{error}")).verdict();
        assert!(matches!(verdict, Verdict::Proved | Verdict::Verified), "{fact} is {verdict:?}");
    }
    let at_pole = formula::value(&-3.0, Traced::ln_gamma);
    assert!(matches!(at_pole, Ok(Extended::Infinity)), "{at_pole:?}");
    assert_eq!(formula::value(&-3.0, Traced::gamma).err(), Some(Error::DivisionByZero));
}

#[test]
fn an_argument_outside_the_domain_is_named() {
    let message = |result: Result<Real>| match result {
        Err(Error::Invalid(message)) => message,
        other => panic!("{other:?}"),
    };
    let rule = "the argument must be other than 0 or a negative integer";
    assert_eq!(message(Real::zero().gamma()), format!("gamma(0) is undefined: {rule}"));
    assert_eq!(message(real("-3").log_gamma()), format!("log_gamma(-3) is undefined: {rule}"));
    for (text, expected) in [
        ("0, 1", "gamma_inc(0, 1) is undefined: a must be above 0"),
        ("1, -1/2", "gamma_inc(1, -1/2) is undefined: x must be at least 0"),
        ("1, -2, 0", "beta_inc(1, -2, 0) is undefined: b must be above 0"),
        ("1, 2, 3", "beta_inc(1, 2, 3) is undefined: x must be between 0 and 1"),
    ] {
        assert_eq!(message(incomplete(&arguments(text))), expected);
    }
    for result in [inexact(&real("-2")).gamma(), Real::gamma_inc(&hidden_zero(), &Real::one())] {
        assert!(matches!(result, Err(Error::Undecided(_))), "{result:?}");
    }
    assert_eq!(inexact(&real("-9/4")).gamma().unwrap().sign(), Ok(Ordering::Less));
}

#[test]
fn what_is_out_of_reach_is_refused_and_long_work_can_be_stopped() -> Result<()> {
    let vast = real("1e10").exp()?;
    let refused = [
        vast.gamma().and_then(|value| value.to_decimal(5)),
        Real::gamma_inc(&vast, &vast)?.to_decimal(5),
        real("0.3").erf()?.to_decimal(100_000),
    ];
    for result in refused {
        assert!(matches!(result, Err(Error::Limit(_))), "{result:?}");
    }
    for long in [real("0.3").gamma()?, incomplete(&arguments("1e15, 1e15"))?] {
        let control = Control::new().with_timeout(Duration::from_millis(30));
        assert_eq!(control.run(|| long.to_decimal(18_000)), Err(Error::Stopped(Stop::OutOfTime)));
    }
    Ok(())
}
