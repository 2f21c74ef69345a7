//! The elementary functions of reals. The decimals are mpmath's, at 6000 bits.

use std::cmp::Ordering;

use calibrex::{Error, Rational, Real, Result};
use num_traits::{FromPrimitive, One, Zero};

use crate::support::q;

type Function = fn(&Real) -> Result<Real>;

/// Each value to 42 digits.
const VALUES: &[(Function, &str, &str)] = &[
    (Real::exp, "0.3", "1.34985880757600310398374431332800733037830"),
    (Real::exp, "709.8", "1.82904021727184765651090103578532600668777e308"),
    (Real::exp, "-1e9", "1.24953427192101328092437849901499108976451e-434294482"),
    (Real::exp, "1e15", "6.72436267613057175426954672952337638644170e434294481903251"),
    (Real::exp, "-1e22", "5.13819797867325346160326641234471412408943e-4342944819032518276512"),
    (Real::expm1, "1e-300", "1.00000000000000000000000000000000000000000e-300"),
    (Real::expm1, "-0.7", "-5.03414696208590485295199906602471038292333e-1"),
    (Real::expm1, "40", "2.35385266837019984407899910749034804508872e17"),
    (Real::log, "5e-324", "-7.44428132217636701247228471984507815623231e2"),
    (Real::log, "0.3", "-1.20397280432593599262274621776183850295361"),
    (Real::log, "1.0000000000000000000000001", "9.99999999999999999999999950000000000000000e-26"),
    (Real::log, "1e308", "7.09196208642166070677541368042784175941139e2"),
    (Real::log1p, "1e-300", "1.00000000000000000000000000000000000000000e-300"),
    (Real::log1p, "-0.9999999999", "-2.30258509299404568401799145468436420760110e1"),
    (Real::log1p, "3", "1.38629436111989061883446424291635313615100"),
    (Real::log2, "0.999", "-1.44341686966871739193727901154550155362599e-3"),
    (Real::log2, "1e-308", "-1.02315385322530760314405838428273217416637e3"),
    (Real::sin, "1e-300", "1.00000000000000000000000000000000000000000e-300"),
    (Real::sin, "3.141592653589793", "2.38462643383279502884197169399372845813835e-16"),
    (Real::sin, "1e22", "-8.52200849767188801772705893753029368261762e-1"),
    (Real::sin, "1e308", "-7.87606656204735337015086165068168090360490e-1"),
    (Real::cos, "1e-10", "9.99999999999999999995000000000000000000004e-1"),
    (Real::cos, "1.5707963267948966", "1.92313216916397514420985846996875517250568e-17"),
    (Real::cos, "-1e308", "-6.16178346829873465698211505037983514246052e-1"),
    (Real::tan, "1.5707963267948966", "5.19985061887202706601947416612268684758115e16"),
    (Real::tan, "-1e22", "1.62877822560689887854937593693954851354515"),
    (Real::asin, "-1e-20", "-1.00000000000000000000000000000000000000002e-20"),
    (Real::asin, "0.9999999999999999", "1.57079631265276099550037108577173400224368"),
    (Real::acos, "1e-300", "1.57079632679489661923132169163975144209858"),
    (Real::acos, "0.9999999999999999", "1.41421356237309506058680174398549041708212e-8"),
    (Real::acos, "-0.3", "1.87548898081029412720332465286728060905314"),
    (Real::atan, "1e-10", "9.99999999999999999996666666666666666666687e-11"),
    (Real::atan, "-7", "-1.42889927219073269641847007453719835909080"),
    (Real::atan, "1e308", "1.57079632679489661923132169163975144209858"),
    (Real::sinh, "1e-10", "1.00000000000000000000166666666666666666667e-10"),
    (Real::sinh, "-2", "-3.62686040784701876766821398280126170488634"),
    (Real::sinh, "1e9", "4.00149088533048626652095468718250034439116e434294481"),
    (Real::cosh, "1e-10", "1.00000000000000000000500000000000000000000"),
    (Real::cosh, "-710", "1.11699738308085551562682222905840500328406e308"),
    (Real::tanh, "1e-10", "9.99999999999999999996666666666666666666680e-11"),
    (Real::tanh, "-0.8", "-6.64036770267848963684844656400242850074655e-1"),
    (Real::tanh, "20", "9.99999999999999991503291489416822045438558e-1"),
    (Real::sigmoid, "1e-10", "5.00000000024999999999999999999979166666667e-1"),
    (Real::sigmoid, "3", "9.52574126822433219121151848228247798613821e-1"),
    (Real::sigmoid, "-1e22", "5.13819797867325346160326641234471412408943e-4342944819032518276512"),
    (Real::softplus, "-1e9", "1.24953427192101328092437849901499108976451e-434294482"),
    (Real::softplus, "0.1", "7.44396660073570894830099108315658041905549e-1"),
    (Real::softplus, "40", "4.00000000000000000042483542552915889863050e1"),
];

pub(super) fn real(text: &str) -> Real {
    q(text).into()
}

/// Zero, in a form that no enclosure settles.
pub(super) fn hidden_zero() -> Real {
    let log = |text| real(text).log().unwrap();
    log("6") - log("2") - log("3")
}

/// The significant digits of a decimal, and the power of ten of the first.
pub(super) fn scientific(decimal: &str) -> (String, i128) {
    let (mantissa, exponent) = decimal.split_once('e').unwrap_or((decimal, "0"));
    let point = mantissa.find('.').unwrap_or(mantissa.len()) as i128;
    let digits = mantissa.replace('.', "");
    let first = digits.find(|c| ('1'..='9').contains(&c)).unwrap();
    let sign = if decimal.starts_with('-') { "-" } else { "" };
    let exponent = exponent.parse::<i128>().unwrap() + point - 1 - first as i128;
    (format!("{sign}{}", &digits[first..]), exponent)
}

#[test]
fn values_agree_with_mpmath_for_exact_and_inexact_arguments() -> Result<()> {
    for (function, x, expected) in VALUES {
        for argument in [real(x), real(x) + hidden_zero()] {
            let found = function(&argument)?.to_decimal(42)?;
            assert_eq!(scientific(&found), scientific(expected), "at {x}");
        }
    }
    Ok(())
}

#[test]
fn identities_hold_over_the_whole_range_of_doubles() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(2017);
    let one = Real::one();
    let two = real("2");
    for round in 0..120 {
        let exponent = if round % 2 == 0 { random.i32(-1074..1024) } else { random.i32(-8..8) };
        let float = (1.0 + random.f64()) * f64::from(exponent).exp2();
        let x = Real::from_f64(if random.bool() { float } else { -float }).unwrap();
        let [e, sin, cos] = [x.exp()?, x.sin()?, x.cos()?];
        let slope = (&x * &x + &one).sqrt()?;
        let pairs = [
            (&sin * &sin + &cos * &cos, one.clone()),
            ((&two * &x).sin()?, &two * &sin * &cos),
            (x.tan()? * &cos, sin.clone()),
            (&e * (-&x).exp()?, one.clone()),
            (x.softplus()?, (&e + &one).log()?),
            (x.sigmoid()?, &e / (&e + &one)),
            (x.tanh()? * x.cosh()?, x.sinh()?),
            (x.abs().cosh()? + x.abs().sinh()?, x.abs().exp()?),
            ((&x / &slope).asin()?, x.atan()?),
            ((&x / &slope).acos()?.cos()?, &x / &slope),
            (two.powf(&(x.abs() * Real::pi()).log2()?)?, x.abs() * Real::pi()),
        ];
        for (at, (left, right)) in pairs.iter().enumerate() {
            assert_eq!((left / right).to_decimal(30)?, one.to_decimal(30)?, "{at} at {x}");
        }
    }
    Ok(())
}

#[test]
fn tails_keep_their_digits() -> Result<()> {
    let one = Real::one();
    let tiny = real("-1e9").exp()?;
    for value in [
        tiny.sin()?,
        tiny.tan()?,
        tiny.asin()?,
        tiny.atan()?,
        tiny.sinh()?,
        tiny.tanh()?,
        tiny.cos()?.acos()?,
        tiny.exp()? - &one,
        (&one + &tiny).log()?,
        -real("1e9").sigmoid()?.log()?,
        real("1e9").softplus()? - real("1e9"),
        (&one - real("5e8").tanh()?) / real("2"),
        (real("2") * (&one - tiny.cos()?)).sqrt()?,
        (real("2") * (tiny.cosh()? - &one)).sqrt()?,
    ] {
        assert_eq!(value.to_decimal(20)?, "1.2495342719210132809e-434294482");
    }
    assert_eq!((&one + real("1e300").exp()?).log()?.to_f64()?, 1e300);
    assert_eq!(real("1e-300").cos()?.to_f64()?, 1.0);
    assert_eq!(real("1e300").tanh()?.floor()?, Rational::ZERO);
    assert_eq!(real("-1e616").exp()?.compare(&real("-1e615").exp()?)?, Ordering::Less);
    Ok(())
}

#[test]
fn a_tiny_term_breaks_a_tie() -> Result<()> {
    let tiny = real("-1e9").exp()?;
    let tie = real("16777217");
    assert_eq!([(&tie + &tiny).to_f32()?, (&tie - &tiny).to_f32()?], [16777218.0, 16777216.0]);
    let tie = real("0.125");
    assert_eq!([(&tie + &tiny).to_decimal(2)?, (&tie - &tiny).to_decimal(2)?], ["0.13", "0.12"]);
    // The tiny term must not carry a number across a tie that it is merely near.
    assert_eq!((real("16777217") - real("1e-2000") + &tiny).to_f32()?, 16777216.0);
    Ok(())
}

#[test]
fn exact_sines_and_tangents_agree_with_their_enclosures() -> Result<()> {
    let mut exact = 0;
    for step in -130..=130 {
        let angle = Real::pi() * Real::from(Rational::new(step, 120));
        let hidden = &angle + hidden_zero();
        for function in [Real::sin, Real::cos, Real::tan] {
            let Ok(value) = function(&angle) else {
                assert_eq!(step.abs(), 60);
                continue;
            };
            let error = (&value - function(&hidden)?).try_enclose(150)?;
            assert!(error.contains(&Rational::ZERO), "{step}");
            exact += usize::from(value.as_surd().is_some());
        }
        if step.abs() < 60 && angle.sin()?.as_surd().is_some() {
            assert_eq!(angle.sin()?.asin()?.compare(&angle)?, Ordering::Equal);
        }
    }
    assert_eq!(exact, 25 + 25 + 33, "so many sines, cosines and tangents are quadratic");
    Ok(())
}

#[test]
fn an_inexact_argument_at_an_extremum_a_pole_or_an_edge_is_never_misjudged() -> Result<()> {
    let right_angle = Real::pi() / real("2") + hidden_zero();
    assert_eq!(right_angle.sin()?.to_f64()?, 1.0);
    assert_eq!(right_angle.sin()?.asin()?.to_f64()?, std::f64::consts::FRAC_PI_2);
    assert_eq!(hidden_zero().cosh()?.to_f64()?, 1.0);
    assert_eq!(hidden_zero().pow(2)?.sqrt()?.to_f64()?, 0.0);
    for doubtful in [
        right_angle.tan(),
        hidden_zero().log(),
        (hidden_zero() - Real::one()).log1p(),
        (hidden_zero() + Real::one()).acos(),
        hidden_zero().powf(&real("1/3")),
        real("-2").powf(&(hidden_zero() + Real::one())),
    ] {
        assert!(matches!(doubtful, Err(Error::Undecided(_))), "{doubtful:?}");
    }
    assert_eq!((right_angle + real("1e-500")).tan()?.to_decimal(3)?, "-1.00e500");
    assert!(matches!((hidden_zero() - real("1e-500")).log(), Err(Error::Invalid(_))));
    Ok(())
}

#[test]
fn a_copy_cancels_only_if_it_has_a_value() {
    let undefined = || Real::pi() / Real::zero();
    assert_eq!((undefined() - undefined()).sign(), Err(Error::DivisionByZero));
    assert_eq!(undefined().exp().err(), Some(Error::DivisionByZero));
    assert!(matches!((hidden_zero() / hidden_zero()).sign(), Err(Error::Undecided(_))));
}

#[test]
fn what_is_out_of_reach_is_refused_and_what_is_too_small_is_still_bounded() -> Result<()> {
    let huge = real("1e300").exp()?;
    for refused in [huge.exp(), (-&huge).cosh(), huge.sin(), real("2").powf(&huge)] {
        assert!(matches!(refused, Err(Error::Limit(_))), "{refused:?}");
    }
    let vanishing = (-&huge).exp()?;
    assert_eq!([vanishing.to_f64()?, huge.sigmoid()?.to_f64()?], [0.0, 1.0]);
    assert!(matches!(vanishing.sign(), Err(Error::Limit(_))));
    assert!(vanishing.to_string().starts_with("between 0 and "));
    Ok(())
}
