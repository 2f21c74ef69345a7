//! Matrix products and Fourier transforms.

use calibrex::audit::Verdict::{Fail, Invalid, Pass, Undecided};
use calibrex::audit::{self, Tolerance};
use half::f16;
use itertools::Itertools;

use super::assert_is;
use super::sound::{C, Rows, SPOILERS, build, c, fft, map, random, real, times};
use crate::audit::assert_verdict;

#[test]
fn a_product_passes_unless_it_is_spoilt() {
    for (seed, inner, scale) in [(0, 1, 1.0), (1, 7, 1e-170), (2, 300, 1e300), (3, 40, 1.0)] {
        let a = map(&random(seed, 4, inner), |entry| entry * scale);
        let b = random(seed + 2, inner, 3);
        let product = times(&a, &b);
        assert_is(Pass, audit::matmul(&a, &b, &product));
        for spoil in SPOILERS {
            assert_is(Fail, audit::matmul(&a, &b, map(&product, spoil)));
        }
    }
}

#[test]
fn vectors_multiply_as_in_numpy() {
    let a = [[1, 2, 3], [4, 5, 6]];
    assert_is(Pass, audit::matmul(a, [1, 0, 1], [4.0, 10.0]));
    assert_is(Pass, audit::matmul([1, 1], a, [5.0, 7.0, 9.0]));
    assert_is(Pass, audit::matmul([1, 2], [3, 4], 11.0).within(Tolerance::ulps(0)));
    assert_is(Fail, audit::matmul(a, [1, 0, 1], [[4.0], [10.0]]));
    assert_verdict(&audit::matmul(a, [1, 1], [0.0]), Invalid, "cannot multiply");
}

#[test]
fn each_entry_is_judged_by_its_own_terms() {
    let a = [[1e20, 0.0], [0.0, 1.0]];
    assert_verdict(&audit::matmul(a, [1, 1], [1e20, 2.0]), Fail, "c[1] is 2.0 for 1");
    let cancelled = audit::matmul([1e17, 1.0, -1e17], [1, 1, 1], 0.0);
    assert_is(Pass, cancelled.clone());
    assert_is(Fail, cancelled.within(Tolerance::relative(0.5)));
    assert_is(Pass, audit::matmul([1e-200], [1e-200], 0.0));
    assert_is(Pass, audit::matmul([1e200], [1e200], f64::INFINITY));
    assert_is(Undecided, audit::matmul([1e200, -1e200], [1e200, 1e200], f64::NAN));
    assert_is(Fail, audit::matmul([1.0], [1.0], f64::NAN));
}

#[test]
fn a_short_accumulator_or_a_dropped_term_fails() {
    let halves = |seed, rows, cols| map(&real(&random(seed, rows, cols)), f16::from_f64);
    let a = halves(0, 6, 1000);
    let b = halves(2, 1000, 6);
    let product = |terms: usize, round: fn(f32) -> f32| -> Rows<f32> {
        let term = |i: usize, j: usize, k: usize| a[i][k].to_f32() * b[k][j].to_f32();
        build(6, 6, |i, j| (0..terms).fold(0.0, |sum, k| round(sum + term(i, j, k))))
    };
    for (verdict, product) in [
        (Pass, product(1000, |sum| sum)),
        (Fail, product(999, |sum| sum)),
        (Fail, product(1000, |sum| f16::from_f32(sum).to_f32())),
    ] {
        assert_is(verdict, audit::matmul(&a, &b, &product));
        assert_is(verdict, audit::matmul(&a, &b, map(&product, f16::from_f32)));
    }
    let ones = [f16::ONE; 3001];
    assert_is(Pass, audit::matmul(ones, ones, f16::from_f32(3000.0)));
    assert_is(Fail, audit::matmul(ones, ones, f16::from_f32(2048.0)));
}

#[test]
fn a_transform_passes_unless_it_is_spoilt() {
    for (seed, (length, scale)) in
        (1..).zip([(1, 1.0), (2, 1e300), (7, 1e-300), (97, 1.0), (1000, 1.0), (4096, 1.0)])
    {
        let x = map(&random(seed, 1, length), |entry| entry * scale);
        let y = vec![fft(&x[0])];
        assert_is(Pass, audit::dft(&x[0], &y[0]));
        for spoil in &SPOILERS[..2] {
            assert_is(Fail, audit::dft(&x, map(&y, spoil)));
        }
    }
}

#[test]
fn a_transform_has_numpys_sign_and_scale() {
    let x = [1, 2, 3, 4];
    let y = [c(10.0, 0.0), c(-2.0, 2.0), c(-2.0, 0.0), c(-2.0, -2.0)];
    assert_is(Pass, audit::dft(x, y).within(Tolerance::normwise(1e-30)));
    assert_verdict(&audit::dft(x, y.map(|entry| entry.conj())), Fail, "furthest off");
    assert_is(Fail, audit::dft(x, y.map(|entry| entry / 2.0)));
    assert_is(Fail, audit::dft(x, &y[..3]));
    assert_is(Fail, audit::dft(x, [C::from(f64::NAN); 4]));
    assert_is(Pass, audit::dft([0, 0], [0.0, 0.0]));
    assert_is(Fail, audit::dft([0, 0], [0.0, 1e-30]));
    assert_is(Pass, audit::dft([1e308, 1e308], [f64::INFINITY, 0.0]));
    assert_is(Invalid, audit::dft([0.0; 0], [0.0; 0]));
    // Each row has its own scale.
    assert_is(Fail, audit::dft([[1e20, 0.0], [1.0, 0.0]], [[1e20, 1e20], [1.0, 0.0]]));
}

#[test]
fn the_rational_parts_of_a_transform_are_known_exactly() {
    let strict = |limit: f64| Tolerance::relative(limit).strict();
    let mut rng = fastrand::Rng::with_seed(5);
    for length in 1..=24 {
        let real = (0..length).map(|_| C::from(f64::from(rng.i8(-2..=2)))).collect_vec();
        let imaginary = real.iter().map(|entry| entry * C::I).collect_vec();
        for x in [real, imaginary, vec![c(1.0, 2.0); length]] {
            let cleaned = |part: f64| if part.abs() < 1e-11 { 0.0 } else { part };
            let y =
                fft(&x).iter().map(|entry| c(cleaned(entry.re), cleaned(entry.im))).collect_vec();
            assert_is(Pass, audit::dft(&x, &y).within(strict(1e-9)));
        }
    }
    assert_is(Fail, audit::dft([2, 1, 0, 1], [4.0, 2.0, 1e-50, 2.0]).within(strict(0.5)));
}

#[test]
fn angles_that_are_not_reduced_fail() {
    let x = &random(1, 1, 500)[0];
    let angle = |j: usize, k: usize| -std::f64::consts::TAU * (j * k) as f64 / 500.0;
    let y = (0..500).map(|k| (0..500).map(|j| x[j] * C::cis(angle(j, k))).sum::<C>()).collect_vec();
    assert_is(Fail, audit::dft(x, y));
}
