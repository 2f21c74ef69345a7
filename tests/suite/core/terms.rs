//! Reals that are deep, shared, huge, tiny or undefined. The decimals are mpmath's.

use std::cmp::Ordering;

use calibrex::audit::{self, Verdict};
use calibrex::{Error, Rational, Real};
use num_traits::{FromPrimitive, Inv, One, Zero};

use crate::support::{calibrex, q};

fn real(text: &str) -> Real {
    q(text).into()
}

fn root(value: usize) -> Real {
    Real::from(Rational::from(value)).sqrt().unwrap()
}

/// Zero, in a form that no enclosure settles.
fn hidden_zero() -> Real {
    root(2) + root(3) - (real("5") + root(24)).sqrt().unwrap()
}

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_hundred_thousand_roots_add_up_in_any_order() {
    on_a_small_stack(|| {
        let roots: Vec<Real> = (1..=100_000).map(root).collect();
        let from_the_left = roots.iter().fold(Real::zero(), |sum, root| sum + root);
        let from_the_right = roots.iter().fold(Real::zero(), |sum, root| root + sum);
        for sum in [from_the_left, from_the_right, roots.iter().sum()] {
            assert_eq!(sum.to_decimal(25).unwrap(), "21082008.97391774055744484");
        }
    });
}

#[test]
fn a_long_iteration_decides_at_each_step() {
    on_a_small_stack(|| {
        let golden = (0..30_000).fold(root(2), |x, _| (x + Real::one()).sqrt().unwrap());
        assert_eq!(golden.to_decimal(30), ((Real::one() + root(5)) / real("2")).to_decimal(30));
    });
}

/// Each step uses the last one twice, and doubles its error.
#[test]
fn a_shared_term_is_refined_once_and_as_far_as_needed() {
    let start = (root(2) + root(3)) / real("7");
    let logistic = (0..1000).fold(start, |x, _| real("4") * &x * (Real::one() - &x));
    assert_eq!(logistic.to_decimal(15).unwrap(), "0.151209500910924");
}

#[test]
fn huge_and_tiny_powers_are_answered() {
    let base = root(2) + root(3);
    let [huge, tiny] = [1_000_000_000, -1_000_000_000].map(|n| base.pow(n).unwrap());
    assert_eq!(huge.compare(&Real::one()), Ok(Ordering::Greater));
    assert_eq!(huge.to_decimal(12).unwrap(), "1.30418478257e497795212");
    assert_eq!(tiny.to_decimal(12).unwrap(), "7.66762512006e-497795213");
    assert!(huge.to_string().starts_with("between 1.3041847825"), "{huge}");
    assert_eq!([huge.to_f64(), tiny.to_f64()], [Ok(f64::INFINITY), Ok(0.0)]);
    assert_eq!([tiny.floor(), (-&tiny).floor()], [Ok(q("0")), Ok(q("-1"))]);
    assert_eq!((&huge * &tiny + &tiny).to_f64(), Ok(1.0));
    assert_eq!((&huge / (&huge + &huge)).to_f64(), Ok(0.5));
    assert!(tiny.enclose(100).contains(&Rational::ZERO));

    assert!(matches!((Real::one() + root(2)).pow(1_000_000_000), Err(Error::Limit(_))));
    assert!(matches!(huge.floor(), Err(Error::Limit(_))));
    assert!(matches!(huge.try_enclose(0), Err(Error::Limit(_))));
    for exact in [huge, tiny] {
        assert_eq!(audit::compare(1.0, exact).verdict(), Verdict::Fail);
    }
}

#[test]
fn squaring_without_end_is_refused_only_if_the_value_leaves_the_range() {
    let squared = |start: Real, times| (0..times).fold(start, |x, _| &x * &x);
    for start in [root(2) + root(3), root(3) - root(2), root(2), real("1/2")] {
        assert!(matches!(squared(start, 4200).sign(), Err(Error::Limit(_))));
    }
    // At a low precision the upper end is enormous, though the value is small.
    let near_one = Real::one() + (root(2) + root(3)) * real("2").pow(-100).unwrap();
    assert_eq!(squared(near_one, 100).to_decimal(10).unwrap(), "23.24905230");
}

#[test]
fn a_division_by_zero_is_reported_by_every_question() {
    let undefined = root(2) / Real::zero();
    for value in [undefined.clone(), Real::zero() * &undefined, undefined.abs().max(&root(3))] {
        assert_eq!(value.compare(&value), Err(Error::DivisionByZero));
        assert_eq!(value.to_f64(), Err(Error::DivisionByZero));
        assert_eq!(value.try_enclose(10), Err(Error::DivisionByZero));
        assert_eq!(value.pow(0).err(), Some(Error::DivisionByZero));
        assert_eq!(value.to_string(), "unknown (division by zero)");
    }
    for doubtful in [hidden_zero().inv(), Real::zero() / hidden_zero()] {
        assert!(matches!(doubtful.sign(), Err(Error::Undecided(_))));
        assert!(matches!(doubtful.try_enclose(10), Err(Error::Undecided(_))));
    }
    let barely_defined = (hidden_zero() + real("1e-1000")).inv();
    assert_eq!(barely_defined.to_decimal(3).unwrap(), "1.00e1000");
}

#[test]
fn what_is_exact_stays_exact() {
    let term = root(2) + root(3);
    assert_eq!((Real::zero() * &term + real("1/3")).as_rational(), Some(&q("1/3")));
    assert!((Real::zero() / &term).is_zero());
    assert_eq!([2, 3, 6].map(root).iter().product::<Real>().as_rational(), Some(&q("6")));
    assert_eq!(Real::from_f64(0.375).unwrap().as_rational(), Some(&q("3/8")));
    let cancelled = (real("1e9000") + root(2)) + (root(3) - real("1e9000"));
    assert_eq!(cancelled.to_decimal(20), term.to_decimal(20));
    // The parts of (√2 − 1)ⁿ cancel in all but their last few thousand bits.
    let small = (root(2) - Real::one()).pow(10_000).unwrap();
    assert_eq!((small * term).sign(), Ok(Ordering::Greater));
}

#[test]
fn the_language_has_long_sums_and_huge_powers() {
    for (expression, expected) in [
        ("floor(sum([sqrt(i) for i in 1..10^5 + 1]))", "21082008"),
        ("(sqrt(2) + sqrt(3))^(10^9) > 1", "true"),
        ("1 / (sqrt(3) + sqrt(2))^(10^9) < 1e-9999", "true"),
    ] {
        let run = calibrex(&["eval", expression]);
        assert_eq!(run.out.trim(), expected, "{run:?}");
    }
    let run = calibrex(&["eval", "(sqrt(2) + sqrt(3))^(10^18)"]);
    assert!(run.status == 2 && run.err.contains("the binary exponent"), "{run:?}");
}
