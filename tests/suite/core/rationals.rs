//! Arithmetic, parsing and rounding of rationals.

use calibrex::{Error, Extended, Rational};
use num_bigint::BigInt;
use num_rational::{BigRational, Ratio};
use num_traits::{Signed, ToPrimitive, Zero};
use proptest::prelude::*;

use super::naive::{fraction, whole};
use crate::support::{q, seeded};

/// The same number by way of its text, so that no conversion is trusted.
fn spelled(value: &BigRational) -> Rational {
    q(&value.to_string())
}

/// Checks a rounding on a float, on the midpoint to the next one, and a hair to each side of it.
macro_rules! check_rounding {
    ($float:ident, $to_float:ident, $bits:expr) => {{
        let low = $float::from_bits($bits % $float::INFINITY.to_bits());
        let high = low.next_up();
        let exact = |value: $float| {
            BigRational::from_float(value).unwrap_or_else(|| whole(2).pow($float::MAX_EXP))
        };
        let middle = (exact(low) + exact(high)) / whole(2);
        let hair = (exact(high) - exact(low)) / whole(3).pow(70);
        let even = if low.to_bits() % 2 == 0 { low } else { high };
        assert_eq!(Rational::try_from(low).unwrap(), spelled(&exact(low)));
        for (value, nearest) in
            [(exact(low), low), (&middle - &hair, low), (&middle + &hair, high), (middle, even)]
        {
            assert_eq!(spelled(&value).$to_float(), nearest, "{value}");
            assert_eq!(spelled(&-&value).$to_float(), -nearest, "-{value}");
        }
    }};
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn arithmetic_agrees(a in fraction(), b in fraction(), exponent in -4..=4) {
        let (x, y) = (Rational::from(&a), spelled(&b));
        prop_assert_eq!(x.to_string(), a.to_string());
        prop_assert_eq!(BigRational::from(&y), b.clone());
        prop_assert_eq!(x.cmp(&y), a.cmp(&b));
        prop_assert_eq!(x.sign(), a.cmp(&whole(0)));
        prop_assert_eq!(x.is_integer(), a.is_integer());
        prop_assert_eq!(x.to_i64(), a.is_integer().then(|| a.numer().to_i64()).flatten());
        for (ours, theirs) in [
            (&x + &y, &a + &b),
            (&x - &y, &a - &b),
            (&x * &y, &a * &b),
            (-&x, -&a),
            (x.abs(), a.abs()),
            (x.floor(), a.floor()),
            (x.ceil(), a.ceil()),
            (x.square(), &a * &a),
        ] {
            prop_assert_eq!(ours, spelled(&theirs));
        }
        let quotient = (!b.is_zero()).then(|| spelled(&(&a / &b)));
        prop_assert_eq!(x.checked_div(&y), quotient.ok_or(Error::DivisionByZero));
        let power = (!a.is_zero() || exponent >= 0).then(|| spelled(&a.pow(exponent)));
        prop_assert_eq!(x.pow(exponent.into()), power.ok_or(Error::DivisionByZero));
    }

    #[test]
    fn sums_and_products_agree(terms in prop::collection::vec(fraction(), 0..7)) {
        let ours = || terms.iter().map(spelled);
        prop_assert_eq!(ours().sum::<Rational>(), spelled(&terms.iter().sum()));
        prop_assert_eq!(ours().product::<Rational>(), spelled(&terms.iter().product()));
    }

    #[test]
    fn a_decimal_is_what_it_spells(
        sign in "[+-]?",
        whole_part in "[0-9]{0,25}",
        fraction in "[0-9]{1,25}",
        exponent in -400..400,
    ) {
        let text = format!("{sign}{whole_part}.{fraction}e{exponent}");
        let digits: BigInt = format!("{sign}{whole_part}{fraction}").parse().unwrap();
        let expected = whole(digits) * whole(10).pow(exponent - fraction.len() as i32);
        prop_assert_eq!(BigRational::from(&q(&text)), expected);
        prop_assert_eq!(q(&text).to_f64(), text.parse::<f64>().unwrap());
        prop_assert_eq!(q(&text).to_f32(), text.parse::<f32>().unwrap());
    }

    #[test]
    fn floats_round_to_nearest_and_ties_to_even(double: u64, single: u32) {
        check_rounding!(f64, to_f64, double);
        check_rounding!(f32, to_f32, single);
    }

    #[test]
    fn decimals_agree_with_the_standard_library(
        value in prop_oneof![prop::num::f64::NORMAL, (-99_999..99_999).prop_map(|n| f64::from(n) / 16.0)],
        digits in 1..25_usize,
    ) {
        let ours = Rational::try_from(value).unwrap().to_decimal(digits);
        prop_assert_eq!(q(&ours), q(&format!("{value:.*e}", digits - 1)));
    }

    #[test]
    fn the_simplest_fraction_has_the_least_denominator(top in -999..999_i64, bottom in 1..300_i64, slack in 0..50_i64) {
        let (value, tolerance) = (Ratio::new(top, bottom), Ratio::new(slack, 1000));
        let is_near = |&d: &i64| ((value * d).round() / d - value).abs() <= tolerance;
        let simplest = Rational::from(value).simplest_within(&tolerance.into());
        prop_assert_eq!(BigRational::from(&simplest).denom().to_i64(), (1..).find(is_near));
        prop_assert!((simplest - Rational::from(value)).abs() <= tolerance.into());
    }
}

#[test]
fn floats_round_correctly_at_the_ends_of_their_range() {
    for edge in [0.0, f64::MIN_POSITIVE, 1.0, f64::MAX] {
        for value in [edge, edge.next_down().abs()] {
            check_rounding!(f64, to_f64, value.to_bits());
        }
    }
    for edge in [0.0, f32::MIN_POSITIVE, 1.0, f32::MAX] {
        for value in [edge, edge.next_down().abs()] {
            check_rounding!(f32, to_f32, value.to_bits());
        }
    }
}

#[test]
fn a_negative_number_underflows_to_negative_zero() {
    assert_eq!(q("-1e-400").to_f64().to_bits(), (-0.0_f64).to_bits());
    assert_eq!(q("-1e-400").to_f32().to_bits(), (-0.0_f32).to_bits());
}

#[test]
fn decimals_are_laid_out_by_their_size() {
    for (value, digits, expected) in [
        ("0", 3, "0"),
        ("1/8", 2, "0.12"),
        ("-3/8", 2, "-0.38"),
        ("999.6", 3, "1.00e3"),
        ("99.96", 3, "100"),
        ("0.9996", 3, "1.00"),
        ("1e-6", 1, "0.000001"),
        ("1e-7", 1, "1e-7"),
        ("1e-5000", 2, "1.0e-5000"),
    ] {
        assert_eq!(q(value).to_decimal(digits), expected);
    }
}

#[test]
fn other_text_is_no_number() {
    for text in [
        "", ".", "-", "e5", "1e", "1e+", "--1", "+-1", "1.2.3", "1/2/3", "1/", " 1", "1_000",
        "0x10", "nan", "inf", "1.-5", "１",
    ] {
        assert!(matches!(text.parse::<Rational>(), Err(Error::Invalid(_))), "{text:?}");
    }
    assert_eq!("1/0".parse::<Rational>(), Err(Error::DivisionByZero));
}

#[test]
fn huge_numbers_are_refused_unbuilt() {
    for text in ["1e999999999", "1e-999999999", "1e99999999999999999999999"] {
        assert!(matches!(text.parse::<Rational>(), Err(Error::Limit(_))), "{text}");
    }
    for exponent in [i64::MIN, i64::MAX] {
        assert!(matches!(q("1/2").pow(exponent), Err(Error::Limit(_))));
    }
    assert_eq!(q("-1").pow(i64::MAX), Ok(q("-1")));
    assert_eq!(q("-1").pow(i64::MIN), Ok(q("1")));
    assert_eq!(q("0").pow(i64::MAX), Ok(q("0")));
}

#[test]
fn infinities_are_values_and_nan_is_not() {
    let ascending = [f64::NEG_INFINITY, f64::MIN, 0.0, f64::MAX, f64::INFINITY];
    let extended = ascending.map(|value| <Extended>::try_from(value).unwrap());
    assert!(extended.is_sorted_by(|a, b| a < b));
    assert_eq!(extended.map(|value| value.to_f64()), ascending);
    assert!(<Extended>::try_from(f32::NAN).is_err() && Rational::try_from(f64::INFINITY).is_err());
}
