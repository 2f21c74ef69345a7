//! 16-bit and complex results, refusals, and correct rounding.

use calibrex::audit::Verdict::{Fail, Invalid, Pass, Undecided};
use calibrex::audit::{
    Array, Exact, Float, Measure, Report, Returned, Tolerance, compare, from_fn,
};
use calibrex::metric::Scalar;
use calibrex::{Extended, Rational, Real, assert_close};
use half::{bf16, f16};
use num_complex::Complex;

use super::assert_verdict;
use crate::support::q;

fn rounded(got: impl Returned, exact: impl Array<Entry: Exact>) -> Report {
    compare(got, exact).within(Tolerance::correctly_rounded())
}

fn two_to(exponent: i64) -> Rational {
    q("2").pow(exponent).unwrap()
}

fn root(square: i32) -> Real {
    Real::from(Rational::from(square)).sqrt().unwrap()
}

fn error(report: &Report, measure: Measure) -> String {
    report.error(measure).unwrap().to_string()
}

#[test]
fn a_fused_multiply_add_that_rounds_twice_fails() {
    // libm 263.
    let exact = q("4097").square() + two_to(-40);
    let twice = (4097.0 * 4097.0 + 2_f64.powi(-40)) as f32;
    assert_verdict(&rounded(4097_f32.mul_add(4097.0, 2_f32.powi(-40)), &exact), Pass, "16785410");
    for tolerance in [Tolerance::correctly_rounded(), Tolerance::ulps(0.5)] {
        let report = compare(twice, &exact).within(tolerance);
        assert_verdict(&report, Fail, "got        16785408.0 (f32)");
        assert_verdict(&report, Fail, "rounded    16785410.0 (the correctly rounded f32)");
        assert_verdict(&report, Fail, "error      0.5000000000005 ULPs");
    }
}

#[test]
fn a_sum_that_is_kept_in_half_precision_fails() {
    // candle 3718.
    let ones = [f16::ONE; 3001];
    let narrow = ones.iter().fold(f16::ZERO, |sum, &one| sum + one);
    let wide = f16::from_f32(ones.iter().map(|one| one.to_f32()).sum());
    assert_verdict(&compare(narrow, 3001), Fail, "got        2048.0 (f16)");
    assert_verdict(&compare(narrow, 3001), Fail, "3000.0 (the correctly rounded f16)");
    assert_verdict(&rounded(wide, 3001), Pass, "3000.0 (f16)");
}

#[test]
fn a_complex_division_that_overflows_fails() {
    // num-complex 84.
    let a = Complex::new(3_f32, 1.0) * 2_f32.powi(70);
    let b = Complex::new(1_f32, 1.0) * 2_f32.powi(69);
    let exact = Complex::new(4, -2);
    let textbook = a * b.conj() / b.norm_sqr();
    let report = compare(textbook, exact).with_input("b", b);
    assert_verdict(&report, Fail, "exact      4 - 2i");
    assert_verdict(&report, Fail, "4.0 - 2.0i (the correctly rounded f32)");
    assert_verdict(&report, Fail, "let b: Complex<f32> = Complex::new(5.902958e20, 5.902958e20);");
    let scaled = (a / b.re) / (b / b.re);
    assert_verdict(&rounded(scaled, exact), Pass, "got        4.0 - 2.0i (f32)");
}

#[test]
fn correct_rounding_covers_ties_overflow_and_subnormals() {
    let cases = [
        (q("2049"), 2048.0, 2050.0),
        (q("2051"), 2052.0, 2050.0),
        (q("65519.99"), 65504.0, f32::INFINITY),
        (q("-65520"), f32::NEG_INFINITY, -65504.0),
        (two_to(-25), 0.0, 2_f32.powi(-24)),
        (two_to(-25) + two_to(-300), 2_f32.powi(-24), 0.0),
        // The wrong float is within half an ULP, as the floats below 1 are denser.
        (q("1"), 1.0, 1.0 - 2_f32.powi(-11)),
        (q("-1e-30"), 0.0, f32::NAN),
    ];
    for (exact, right, wrong) in cases {
        assert_verdict(&rounded(f16::from_f32(right), &exact), Pass, "correctly rounded");
        assert_verdict(&rounded(f16::from_f32(wrong), &exact), Fail, "the correctly rounded f16");
    }
    assert_close!(bf16::from_f32(1.4140625), root(2), Tolerance::correctly_rounded());
    assert_close!(f64::INFINITY, Extended::<Real>::Infinity, Tolerance::correctly_rounded());
    // An exact 0 borrows no scale.
    assert_verdict(&rounded([1e20, 1e-20], [1e20, 0.0]), Fail, "entry [1]");
}

#[test]
fn a_tie_that_enclosures_cannot_see_is_undecided() {
    let tie = (root(2) + root(3)) * (root(3) - root(2)) * Real::from(q("2049"));
    assert_eq!(rounded(f16::from_f32(2050.0), &tie).verdict(), Undecided);
    assert_eq!(rounded(f16::from_f32(2060.0), &tie).verdict(), Fail);
}

#[test]
fn correct_rounding_combines_with_a_limit() {
    let either = || Tolerance::correctly_rounded().or(Tolerance::absolute(1e-30));
    let exact = [q("1/3"), q("1e-40")];
    let report = compare([1.0 / 3.0, 0.0], &exact).within(either());
    assert_verdict(&report, Pass, "correctly rounded or 1e-30 absolute");
    assert_verdict(&compare([0.3333, 0.0], &exact).within(either()), Fail, "entry [0]; 1 of 2");
}

#[test]
fn a_failure_reads_as_beyond_its_tolerance() {
    let report = compare(2048_f32, q("2048.99996")).within(Tolerance::absolute(q("0.99995")));
    assert_verdict(&report, Fail, "0.99996 absolute\n  tolerance  0.99995 absolute");
    let report =
        compare(f16::from_f32(2048.0), q("2049") + q("2e-90")).within(Tolerance::ulps(0.5));
    assert_verdict(&report, Fail, "0.5 + 1.00e-90 ULPs");
}

#[test]
fn the_error_of_a_complex_entry_is_a_modulus() {
    let report = compare(Complex::new(33.0, 44.0), Complex::new(q("30"), q("40")));
    assert_eq!(error(&report, Measure::Absolute), "5");
    assert_eq!(error(&report, Measure::Relative), "1/10");
    assert_verdict(&report.clone().within(Tolerance::absolute(5)), Pass, "33.0 + 44.0i");
    assert_verdict(&report.within(Tolerance::absolute(4.5)), Fail, "5 absolute");

    let exact = Complex::new(root(2) + root(3), -root(2));
    let got = Complex::new(2_f64.sqrt() + 3_f64.sqrt(), -(2_f64.sqrt()));
    assert_close!(got, exact, Tolerance::ulps(1));
    assert_eq!(compare(got.conj(), exact).verdict(), Fail);
}

#[test]
fn a_strict_tolerance_judges_each_part_alone() {
    for small in [0.0, 1e-20] {
        let report = compare(Complex::new(1.0, 3e-20), Complex::new(1.0, small));
        assert!(report.verdict() == Pass && !report.borrows_scale());
        assert_eq!(report.within(Tolerance::ulps(4).strict()).verdict(), Fail);
    }
    let report = compare(
        [Complex::new(0.0, 1e-20), Complex::new(0.0, 1.0)],
        [Complex::new(0, 0), Complex::new(0, 1)],
    );
    assert!(report.verdict() == Pass && report.borrows_scale());
}

#[test]
fn no_imaginary_part_goes_unread() {
    assert_eq!(compare(Complex::new(1.0, 0.0), 1).verdict(), Pass);
    assert_eq!(compare(1.0, Complex::new(1, 0)).verdict(), Pass);
    assert_eq!(compare(Complex::new(1.0, 0.5), 1).verdict(), Fail);
    assert_verdict(&compare(1.0, Complex::new(1.0, -0.25)), Fail, "exact      1 - 0.25i");
    assert_eq!(compare(Complex::new(1.0, f64::NAN), 1).verdict(), Fail);
    let nested = Complex::new(Complex::new(1, 1), Complex::new(0, 0));
    assert_eq!(compare(1.0, nested).verdict(), Invalid);
}

#[test]
fn complex_and_short_arrays_keep_their_indices() {
    let exact = from_fn(2, 3, Complex::new);
    let entry = |i: usize, j: usize| Complex::new(i as f32, j as f32 + (i * j / 2) as f32);
    let report = compare(from_fn(2, 3, entry), exact);
    assert_verdict(&report, Fail, "entry [1, 2]; 1 of 6");
    assert_verdict(&compare([entry(0, 0)], exact), Fail, "a vector of length 1");

    let report = report
        .with_input("x", [bf16::from_f32(0.1), bf16::INFINITY])
        .with_input("z", [Complex::new(q("1/2"), q("-1"))]);
    assert_eq!(
        report.input_statements(),
        "let x: [bf16; 2] = [bf16::from_f32(0.100097656), bf16::from_f32(f32::INFINITY)];\n\
         let z = [complex(1/2, -1)]"
    );
}

#[test]
fn a_refusal_fails_where_a_value_exists() {
    assert_close!(Some([0.5, 1.0]), [0.5, 1.0], Tolerance::ulps(0));
    assert_close!("0.5".parse::<f32>(), 0.5, Tolerance::ulps(0));
    assert_verdict(&compare(Some(0.25), 0.5), Fail, "0.25");
    assert_verdict(&compare(None::<f64>, 1), Fail, "a refusal, None, but a value exists");
    assert_verdict(&compare(Err::<f32, _>("singular"), 1), Fail, "Err(\"singular\")");
}

#[test]
fn generic_code_for_real_floats_takes_short_ones_too() {
    fn is_close<T: Float + Exact>(
        got: impl Array<Entry = T>,
        exact: impl Array<Entry: Scalar>,
    ) -> bool {
        compare(got, &exact).with_input("exact", exact).verdict() == Pass
    }
    assert!(is_close([0.5_f32], [0.5]) && is_close([f16::ONE], [1]));
    assert!(!is_close([bf16::ONE], [2]));
}
