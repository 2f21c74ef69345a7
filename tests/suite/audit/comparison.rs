//! Floats against exact values.

use calibrex::audit::Verdict::{Fail, Invalid, Pass, Undecided};
use calibrex::audit::{Measure, Report, Tolerance, compare, from_fn};
use calibrex::{Extended, Matrix, Rational, Real, assert_close};
use proptest::prelude::*;

use super::assert_verdict;
use crate::support::{q, seeded};

fn error(report: &Report, measure: Measure) -> String {
    report.error(measure).unwrap().to_string()
}

fn root(square: i32) -> Real {
    Real::from(Rational::from(square)).sqrt().unwrap()
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn only_the_nearest_float_is_within_half_an_ulp(a in 1_i64.., b in 1_i64.., shift in -1150_i64..900) {
        let exact = Rational::new(a, b) * q("2").pow(shift).unwrap();
        let half = || Tolerance::ulps(0.5);
        compare(exact.to_f64(), &exact).within(half()).check()?;
        compare(exact.to_f32(), &exact).within(half()).check()?;
        for neighbour in [exact.to_f64().next_up(), exact.to_f64().next_down()] {
            prop_assert_eq!(compare(neighbour, &exact).within(Tolerance::ulps(0.499)).verdict(), Fail);
        }
    }
}

#[test]
fn each_measure_is_exact() {
    let report = compare([8.0_f32, 1.5 + 3.0 * f32::EPSILON], [q("8"), q("3/2")]);
    let measures = [Measure::Ulps, Measure::Absolute, Measure::Relative, Measure::Normwise];
    assert_eq!(
        measures.map(|measure| error(&report, measure)),
        ["3", "3/8388608", "1/4194304", "3/67108864"]
    );
    assert_eq!(report.worst_entry(), Some(vec![1]));
    assert_verdict(&report.clone().within(Tolerance::ulps(3)), Pass, "3 ULPs");
    assert_verdict(&report.clone().within(Tolerance::ulps(2.999)), Fail, "1 of 2");
    assert_verdict(&report.within(Tolerance::ulps(0).or(Tolerance::absolute(1e-6))), Pass, " or ");
}

#[test]
fn what_is_no_number_fails() {
    let loose = || Tolerance::absolute(f64::MAX);
    assert_verdict(&compare([1.0, f64::NAN], [1, 1]).within(loose()), Fail, "NaN");
    assert_verdict(&compare(f64::INFINITY, 1).within(loose()), Fail, "inf");
    assert_verdict(&compare(f64::MAX, Extended::<Rational>::Infinity).within(loose()), Fail, "inf");
    assert_verdict(&compare(f64::NEG_INFINITY, Extended::<Rational>::Infinity), Fail, "-inf");
    assert_verdict(&compare(f64::INFINITY, Extended::<Rational>::Infinity), Pass, "inf");
    assert_verdict(&compare(1.0, f64::NAN), Invalid, "the exact value: NaN");
}

#[test]
fn right_overflow_and_underflow_pass() {
    assert_close!(f32::INFINITY, q("1e39"), Tolerance::ulps(1));
    assert_close!(0.0, q("1e-400"), Tolerance::relative(1e-15));
    assert_verdict(&compare(f64::INFINITY, q("1e39")), Fail, "inf");
    assert_verdict(&compare(f32::NEG_INFINITY, q("1e39")), Fail, "-inf");
}

#[test]
fn an_exact_zero_takes_its_size_from_its_neighbours() {
    assert_verdict(&compare([1.0, 1e-16], [1, 0]), Pass, "largest exact entry");
    assert_verdict(&compare([1.0, 1e-14], [1, 0]), Fail, "entry [1]");
    assert_verdict(&compare(1e-17, 0), Fail, "only an absolute tolerance");
    assert_close!(1e-17, 0, Tolerance::absolute(1e-16));
    assert_close!(-0.0, 0, Tolerance::ulps(0));
}

#[test]
fn a_pass_on_a_borrowed_scale_says_so() {
    // The worst entry is the first, so the warning does not depend on which is shown.
    let report = compare([1e20_f64.next_up(), -5000.0, 7.0], [1e20, 0.0, 0.0]);
    assert_verdict(&report, Pass, "entry [1] is -5000.0 where 0 is exact, and, like 1 more,");
    assert!(report.borrows_scale());
    for honest in [compare([1e20, 0.0], [1e20, 0.0]), report.within(Tolerance::absolute(1e5))] {
        assert!(honest.verdict() == Pass && !honest.borrows_scale());
        assert!(!honest.to_string().contains("borrowed"));
    }
}

#[test]
fn a_strict_tolerance_lends_no_scale() {
    let within = |tolerance| compare([1e20, -5000.0], [1e20, 0.0]).within(tolerance);
    assert_verdict(&within(Tolerance::ulps(4).strict()), Fail, "4 ULPs, strict");
    assert_verdict(&within(Tolerance::relative(0.1).strict()), Fail, "in a strict audit");
    assert_verdict(&within(Tolerance::absolute(1).strict().or(Tolerance::ulps(4))), Fail, "[1]");
    assert_verdict(&within(Tolerance::ulps(4).strict().or(Tolerance::absolute(5000))), Pass, "");
    assert_verdict(&within(Tolerance::normwise(1).strict()), Invalid, "cannot be strict");
    assert_close!([1e20, -0.0], [1e20, 0.0], Tolerance::ulps(0).strict());
}

#[test]
fn shapes_must_agree() {
    let exact = Matrix::from_rows([[1, 2, 3], [4, 5, 6]]).unwrap();
    let entry = |i: usize, j: usize| (3 * i + j + 1) as f64;
    assert_close!(from_fn(2, 3, entry), exact, Tolerance::ulps(0));
    assert_close!(vec![&[1.0, 2.0, 3.0][..], &[4.0, 5.0, 6.0]], exact, Tolerance::ulps(0));
    assert_verdict(&compare([[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]], &exact), Fail, "a 3×2 matrix");
    assert_verdict(
        &compare(vec![vec![1.0; 3], vec![1.0]], &exact),
        Fail,
        "row 1 is a vector of length 1",
    );
    assert_verdict(&compare([0.0; 0], [1]), Fail, "length 0");
    assert_verdict(&compare([1.0], 1), Fail, "a scalar");
}

#[test]
fn irrational_truths_are_decided_or_said_not_to_be() {
    let sum = root(2) + root(3);
    assert_close!(sum.to_f64().unwrap(), sum, Tolerance::ulps(0.5));
    assert_verdict(
        &compare(sum.to_f64().unwrap(), &sum).within(Tolerance::ulps(0)),
        Fail,
        "3.14626436994197",
    );
    let hidden_one = &sum * (root(3) - root(2));
    assert_verdict(
        &compare(1.0, &hidden_one).within(Tolerance::absolute(0)),
        Undecided,
        "undecided",
    );
    assert_close!(1.0, hidden_one, Tolerance::relative(1e-300));
}

#[test]
fn a_bad_tolerance_is_not_a_pass() {
    for limit in [-1.0, f64::NAN, f64::INFINITY] {
        assert_verdict(
            &compare(1.0, 1).within(Tolerance::relative(limit)),
            Invalid,
            "a tolerance is",
        );
    }
}

#[test]
fn a_failure_prints_its_input_bit_for_bit() {
    let report = compare(f64::from(0.1_f32), q("1/10"))
        .with_input("x", [[0.1_f32, -0.0], [1e-45, f32::NEG_INFINITY]]);
    let expected = "comparison: failed
  got        0.10000000149011612 (f64)
  exact      0.1 (1/10)
  error      1.07e8 ULPs, 1.49e-8 relative, 1.49e-9 absolute
  tolerance  4 ULPs
  note       the result fits in f32, and is about as accurate as f32 is
  input      let x: [[f32; 2]; 2] = [[0.1, -0.0], [1e-45, f32::NEG_INFINITY]];";
    assert_eq!(format!("{:?}", report.check().unwrap_err()), expected);
}

#[test]
#[should_panic(expected = "in round 3\ncomparison: failed")]
fn the_macro_panics_with_its_message() {
    assert_close!(0.1 + 0.2, q("0.3"), Tolerance::ulps(0.5), "in round {}", 3);
}
