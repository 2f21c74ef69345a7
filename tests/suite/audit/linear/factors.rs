//! Inverses, Cholesky factors and LU, and inputs that have none.

use calibrex::audit::Verdict::{Fail, Invalid, Pass, Undecided};
use calibrex::audit::{self, Generator, Matrices, Tolerance};

use super::assert_is;
use super::sound::{self, C, SPOILERS, adjoint, build, c, map, random, real, times};
use crate::audit::assert_verdict;

const NONE: Option<[[f64; 2]; 2]> = None;
const NAN: [[f64; 2]; 2] = [[f64::NAN; 2]; 2];
const SIZES_AND_SCALES: [(usize, f64); 6] =
    [(1, 1.0), (3, 1e-170), (4, 1e300), (5, 1e-300), (12, 1.0), (55, 1.0)];

#[test]
fn an_inverse_passes_unless_it_is_spoilt() {
    for (seed, (side, scale)) in (0..).zip(SIZES_AND_SCALES) {
        let a = map(&random(seed, side, side), |entry| entry * scale);
        let x = sound::inverse(&a);
        assert_is(Pass, audit::inverse(&a, &x));
        for spoil in &SPOILERS[..2] {
            assert_is(Fail, audit::inverse(&a, map(&x, spoil)));
        }
    }
    let report = audit::inverse([[3]], [[1.0 / 3.0]]);
    assert_is(Pass, report.clone().within(Tolerance::ulps(1)));
    assert_is(Fail, report.within(Tolerance::ulps(0)));
    assert_verdict(&audit::inverse([[1, 2]], [[1.0]]), Invalid, "must be square");
    let scaled = [[1.0, 0.0], [0.0, 1e-20]];
    assert_is(Undecided, audit::inverse(scaled, [[1.1, 0.0], [0.0, 1e20]]));
}

#[test]
fn a_singular_matrix_has_no_inverse() {
    let singular = [[1, 2], [2, 4]];
    assert_verdict(&audit::inverse(singular, NONE), Pass, "exactly singular");
    assert_is(Pass, audit::inverse(singular, NAN));
    assert_verdict(&audit::inverse(singular, [[0.04, 0.08], [0.08, 0.16]]), Fail, "no value");
    assert_is(Undecided, audit::inverse(singular, [[4e16, -2e16], [-2e16, 1e16]]));
    assert_is(Pass, audit::solve(singular, [1, 0], [f64::NAN; 2]));
    assert_is(Pass, audit::solve(singular, [1, 2], Err::<[f64; 2], _>("singular")));
    assert_verdict(&audit::solve(singular, [1, 0], [0.04, 0.08]), Fail, "no value");
    assert_is(Fail, audit::solve(singular, [1, 2], [5.0, 5.0]));
}

#[test]
fn a_refusal_needs_an_excuse() {
    let nearly = [[1.0, 1.0], [1.0, 1.0 + 1e-7]];
    assert_is(Fail, audit::inverse(nearly, NONE));
    assert_is(Fail, audit::inverse(nearly, NONE).within(Tolerance::relative(1)));
    assert_is(Fail, audit::solve(nearly, [1, 2], [f64::NAN; 2]));
    assert_verdict(&audit::inverse(nearly, None::<[[f32; 2]; 2]>), Pass, "within rounding");
    assert_verdict(&audit::inverse([[1.0, 0.0], [0.0, 1e-20]], NAN), Undecided, "scaling");
    assert_is(Fail, audit::inverse([[1e300, 0.0], [0.0, 1e300]], NAN));
    assert_is(Pass, audit::inverse([[1e-310]], [[f64::INFINITY]]));
    assert_verdict(&audit::inverse([[1e-310]], [[f64::NAN]]), Undecided, "overflow");
    assert_is(Pass, audit::inverse([[1.5e308]], [[1.0 / 1.5e308]]));
}

#[test]
fn elimination_among_subnormal_entries_is_not_blamed() {
    let a = [[7e-316, 1e-316], [3e-316, 2e-316]];
    let b = [1e-305, 3e-305];
    let factor = a[1][0] / a[0][0];
    let pivot = a[1][1] - factor * a[0][1];
    let second = (b[1] - factor * b[0]) / pivot;
    let first = (b[0] - a[0][1] * second) / a[0][0];
    assert_ne!(audit::solve(a, b, [first, second]).verdict(), Fail);
    assert_is(Fail, audit::solve(a, b, [-first, second]));
    assert_is(Pass, audit::lu(a, [0, 1], [[1.0, 0.0], [factor, 1.0]], [a[0], [0.0, pivot]]));
}

#[test]
fn a_cholesky_factor_passes_unless_it_is_spoilt() {
    for (seed, (side, scale)) in (0..).zip(SIZES_AND_SCALES) {
        let b = random(seed, side, side + 2);
        let a = map(&times(&b, &adjoint(&b)), |entry| entry * scale);
        let l = sound::cholesky(&a).unwrap();
        assert_is(Pass, audit::cholesky(&a, &l));
        for spoil in SPOILERS.into_iter().filter(|spoil| spoil(l[0][0]).is_finite()) {
            assert_is(Fail, audit::cholesky(&a, map(&l, spoil)));
        }
        if side < 20 {
            assert_verdict(&audit::cholesky(&a, NONE), Fail, "clearly positive definite");
        }
    }
    let a = [[4, 2], [2, 10]];
    assert_verdict(&audit::cholesky(a, [[2.0, 1.0], [0.0, 3.0]]), Fail, "not lower triangular");
    assert_verdict(&audit::cholesky([[4, 0], [2, 10]], NAN), Invalid, "symmetric");
    let rounded = [[4.0, 2.0_f64.next_up()], [2.0, 10.0]];
    assert_verdict(&audit::cholesky(rounded, [[2.0, 0.0], [1.0, 3.0]]), Pass, "lower triangle");
    let scaled = [[1.0, 0.0], [0.0, 1e-40]];
    assert_is(Pass, audit::cholesky(scaled, [[1.0, 0.0], [0.0, 1e-20]]));
    assert_is(Fail, audit::cholesky(scaled, [[1.0, 0.0], [0.0, 2e-20]]));
    assert_is(Fail, audit::cholesky(scaled, NONE));
    assert_is(Pass, audit::cholesky([[1e-320]], [[1e-320_f64.sqrt()]]));
}

/// nalgebra's complex `cholesky` once took the roots of the negative pivots.
#[test]
fn an_indefinite_matrix_has_no_cholesky_factor() {
    let a = [[c(-3.0, 0.0), C::ONE], [C::ONE, c(-3.0, 0.0)]];
    let root = 3_f64.sqrt();
    let seen = [[c(0.0, root), C::ZERO], [c(0.0, -1.0 / root), c(0.0, (10.0_f64 / 3.0).sqrt())]];
    assert_verdict(&audit::cholesky(a, Some(seen)), Fail, "not positive definite");
    assert_verdict(&audit::cholesky(a, None::<[[C; 2]; 2]>), Pass, "not positive definite");
    assert_is(Pass, audit::cholesky([[1, 2], [2, 1]], NAN));
    assert_is(Fail, audit::cholesky([[1.0, 0.0], [0.0, -1e-40]], [[1.0, 0.0], [0.0, 1e-20]]));

    let boundary = [[1, 1], [1, 1]];
    assert_is(Pass, audit::cholesky(boundary, NONE));
    assert_is(Pass, audit::cholesky(boundary, [[1.0, 0.0], [1.0, 1e-8]]));
    assert_is(Undecided, audit::cholesky(boundary, [[1.0, 0.0], [1.0, 0.0]]));
}

#[test]
fn lu_passes_unless_it_is_spoilt() {
    for (seed, (rows, scale)) in (0..).zip(SIZES_AND_SCALES) {
        let a = map(&random(seed, rows, rows + seed as usize % 3 * 2 - seed as usize % 2), |z| {
            z * scale
        });
        let (p, l, u) = sound::lu(&a, true);
        assert_is(Pass, audit::lu(&a, &p, &l, &u));
        for spoil in &SPOILERS[..2] {
            assert_is(Fail, audit::lu(&a, &p, &l, map(&u, spoil)));
        }
    }
    let a = random(6, 7, 3);
    let (p, l, u) = sound::lu(&a, true);
    let indices: Vec<_> =
        p.iter().map(|row| row.iter().position(|&one| one == 1).unwrap()).collect();
    assert_is(Pass, audit::lu(real(&a), indices, real(&l), real(&u)));
    assert_is(Fail, audit::lu(&a, build(7, 7, |i, j| p[j][i]), &l, &u));
}

#[test]
fn lu_needs_its_structure() {
    let identity = [[1.0, 0.0], [0.0, 1.0]];
    let full = [[1.0, 2.0], [3.0, 4.0]];
    assert_verdict(&audit::lu(full, full, identity, identity), Fail, "not a permutation");
    assert_verdict(&audit::lu(full, [0, 0], identity, identity), Fail, "not a permutation");
    assert_verdict(&audit::lu(full, identity, identity, full), Fail, "u[1][0] is not 0");
    assert_verdict(&audit::lu(full, identity, full, identity), Fail, "l[0][1] is not 0");
    assert_verdict(&audit::lu([[2]], [0], [[2.0]], [[1.0]]), Fail, "is not 1");
    assert_is(Fail, audit::lu(full, identity, identity, NONE));
    let rows_apart = [[1.0, 1.0], [1e-20, 2e-20]];
    assert_is(Undecided, audit::lu(rows_apart, identity, identity, [[1.0, 1.0], [0.0, 0.0]]));
}

#[test]
fn growth_spoils_lu() {
    let mut small_pivot = random(2, 5, 5);
    small_pivot[0][0] = c(1e-9, 0.0);
    let (p, l, u) = sound::lu(&small_pivot, false);
    assert_verdict(&audit::lu(&small_pivot, p, l, u), Fail, "pivots were not the largest");

    let noise = random(4, 40, 1);
    let entry = |i: usize, j| c(f64::from(i == j) - 0.99 * f64::from(i > j), 0.0);
    let wilkinson = build(40, 40, |i, j| if j == 39 { noise[i][0] + 2.0 } else { entry(i, j) });
    let (p, l, u) = sound::lu(&wilkinson, true);
    assert_is(Fail, audit::lu(&wilkinson, p, l, u));
}

/// nalgebra's `qr` squares the entries, which underflow.
#[test]
fn qr_of_a_tiny_matrix_is_audited() {
    let a = [[3e-170, 1e-170], [4e-170, 2e-170]];
    assert_is(Fail, audit::qr(a, [[1.0, 0.0], [0.0, 1.0]], [[0.0, 1e-170], [0.0, 0.0]]));
    assert_is(Pass, audit::qr(a, [[0.6, -0.8], [0.8, 0.6]], [[5e-170, 2.2e-170], [0.0, 4e-171]]));
}

#[test]
fn hard_matrices_raise_no_false_alarm() {
    for rows in (0..150).map(|seed| Matrices::<f64>::square(1..=5).hard(seed)) {
        let a = map(&rows, C::from);
        let gram = times(&a, &adjoint(&a));
        let (p, l, u) = sound::lu(&a, true);
        let mut reports = vec![
            audit::inverse(&rows, real(&sound::inverse(&a))),
            audit::cholesky(real(&gram), sound::cholesky(&gram).map(|l| real(&l))),
            audit::matmul(&a, adjoint(&a), &gram),
        ];
        // The textbook elimination divides by a zero pivot.
        if l.iter().flatten().all(|entry| entry.is_finite()) {
            reports.push(audit::lu(&rows, p, real(&l), real(&u)));
        }
        reports.iter().for_each(|report| assert!(report.verdict() < Fail, "{report}"));
    }
}
