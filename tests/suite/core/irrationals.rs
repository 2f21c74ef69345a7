//! Surds, reals and their enclosures, against integer square roots in fixed point.

use std::cmp::Ordering;

use calibrex::{Error, Rational, Real};
use num_rational::BigRational;
use num_traits::{Signed, Zero};
use proptest::prelude::*;

use super::naive::{fraction, whole};
use crate::support::{q, seeded};

/// The square root, less than 2⁻⁴⁰⁰ too low.
fn fixed_sqrt(value: &BigRational) -> BigRational {
    let scale = whole(2).pow(400);
    whole((value * &scale * &scale).to_integer().sqrt()) / scale
}

fn real(text: &str) -> Real {
    q(text).into()
}

fn root(text: &str) -> Real {
    real(text).sqrt().unwrap()
}

/// a + b√c, and a close approximation. The parts are small, so that equal numbers turn up.
fn surd() -> impl Strategy<Value = (Real, BigRational)> {
    (-2..=2, -2..=2, prop::sample::select(&[0, 1, 2, 3, 4, 8, 12, 18]), 1..=2).prop_map(
        |(a, b, c, d)| {
            let [a, b, c] = [whole(a), whole(b) / whole(d), whole(c)];
            let [x, y, z] = [&a, &b, &c].map(|part| Real::from(Rational::from(part)));
            (x + y * z.sqrt().unwrap(), a + b * fixed_sqrt(&c))
        },
    )
}

/// What the approximations may be off by, after a few operations.
fn slack() -> BigRational {
    whole(2).pow(-150)
}

#[track_caller]
fn assert_encloses(value: &Real, near: &BigRational) {
    for bits in [0, 30, 140] {
        let enclosure = value.enclose(bits);
        assert!(enclosure.width() <= whole(2).pow(-(bits as i32)).into());
        assert!(*enclosure.lower() <= (near + slack()).into(), "{value} is above {near}");
        assert!(*enclosure.upper() >= (near - slack()).into(), "{value} is below {near}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn surds_compare_exactly((x, a) in surd(), (y, b) in surd()) {
        let expected = if (&a - &b).abs() < slack() { Ordering::Equal } else { a.cmp(&b) };
        prop_assert_eq!(x.compare(&y), Ok(expected));
        let (x, y) = (x.as_surd().unwrap(), y.as_surd().unwrap());
        prop_assert_eq!(x.cmp(y), expected);
        prop_assert_eq!(x.to_string() == y.to_string(), expected.is_eq());
    }

    #[test]
    fn arithmetic_stays_enclosed((x, a) in surd(), (y, b) in surd(), (z, c) in surd()) {
        let (sum, near) = (&x + &y, &a + &b);
        assert_encloses(&sum, &near);
        assert_encloses(&(&sum * &z - &x), &(&near * &c - &a));
        assert_encloses(&(&x * &y), &(&a * &b));
        assert_encloses(&sum.max(&z), (&near).max(&c));
        assert_encloses(&sum.min(&z), (&near).min(&c));
        if near.abs() > slack() {
            assert_encloses(&z.checked_div(&sum).unwrap(), &(&c / &near));
            assert_encloses(&sum.abs().sqrt().unwrap(), &fixed_sqrt(&near.abs()));
            prop_assert_eq!(sum.to_decimal(30).unwrap(), Rational::from(&near).to_decimal(30));
            prop_assert_eq!(sum.floor().unwrap(), (near + slack()).floor().into());
        } else {
            prop_assert_eq!(z.checked_div(&sum).unwrap_err(), Error::DivisionByZero);
        }
    }

    #[test]
    fn a_root_is_enclosed_whatever_its_size(value in fraction(), bits in 0..200_u32) {
        let square = Rational::from(value.abs());
        let root = Real::from(square.clone()).sqrt().unwrap();
        let enclosure = root.enclose(bits);
        prop_assert!(enclosure.lower().square() <= square && square <= enclosure.upper().square());
        prop_assert!(enclosure.contains(enclosure.lower()));
        prop_assert!(!enclosure.contains(&(enclosure.upper() + q("1e-99"))));
        let squared = &root * &root;
        prop_assert_eq!(squared.as_rational(), Some(&square));
        prop_assert_eq!(root.sign().unwrap().is_eq(), value.is_zero());
    }

    #[test]
    fn roots_round_as_ieee_754_demands(double in prop::num::f64::POSITIVE | prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL, single in prop::num::f32::POSITIVE | prop::num::f32::NORMAL) {
        let root = |value: f64| Real::from(Rational::try_from(value).unwrap()).sqrt().unwrap();
        prop_assert_eq!(root(double).to_f64(), Ok(double.sqrt()));
        prop_assert_eq!(root(single.into()).to_f32(), Ok(single.sqrt()));
    }
}

#[test]
fn equal_numbers_are_never_told_apart() {
    let (sum, nested) = (root("2") + root("3"), (real("5") + root("24")).sqrt().unwrap());
    let zero = &sum - &nested;
    assert!(matches!(sum.compare(&nested), Err(Error::Undecided(_))));
    assert!(matches!(real("1").checked_div(&zero), Err(Error::Undecided(_))));
    assert!(matches!(zero.floor(), Err(Error::Undecided(_))));
    assert!(matches!(zero.to_decimal(5), Err(Error::Undecided(_))));
    assert!(zero.abs().enclose(500).contains(&Rational::ZERO));
    assert_eq!(sum.compare(&(nested + real("1e-1000"))), Ok(Ordering::Less));
}

#[test]
fn cancellation_loses_no_digit() {
    let difference = (real("1e100") + real("1")).sqrt().unwrap() - real("1e50");
    assert_eq!(difference.to_decimal(5).unwrap(), "5.0000e-51");
    assert_eq!(difference.to_f64(), Ok(5e-51));
}

#[test]
fn a_negative_number_has_no_root() {
    assert!(matches!((root("2") - root("3")).sqrt(), Err(Error::Invalid(_))));
}

#[test]
fn a_surd_has_one_spelling() {
    assert_eq!((real("1/2") - real("2") * root("3")).to_string(), "1/2 - sqrt(12)");
    assert_eq!((root("8") - root("2")).to_string(), "sqrt(2)");
    assert_eq!(root("9/4").to_string(), "3/2");
}
