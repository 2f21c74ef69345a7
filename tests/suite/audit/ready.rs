//! The ready audits on small inputs. `tests/peers` runs them on the results of published crates.

use calibrex::audit::Verdict::{Fail, Invalid, Pass, Undecided};
use calibrex::audit::{self, Generator, Matrices, Tolerance};
use calibrex::metric::Metric;
use calibrex::{Matrix, Rational, assert_audit};

use super::assert_verdict;
use crate::support::q;

const NINTHS: [[f64; 3]; 3] = [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]];
const IDENTITY: [[f64; 2]; 2] = [[1.0, 0.0], [0.0, 1.0]];

fn floats(matrix: &Matrix) -> Vec<Vec<f64>> {
    (0..matrix.rows())
        .map(|row| matrix.row(row).iter().map(|entry| entry.to_f64()).collect())
        .collect()
}

#[test]
fn a_hard_problem_is_told_from_a_wrong_algorithm() {
    let (a, b) = ([[1.0, 1.0], [1.0, 1.0 + f64::EPSILON]], [2.0, 2.0]);
    let far_but_stable = audit::solve(a, b, [1.0, 1.0]);
    assert_verdict(&far_but_stable, Pass, "condition  1.8e16");
    assert!(far_but_stable.backward_error().unwrap().to_f64().unwrap() < 1e-16);
    assert_verdict(&far_but_stable.within(Tolerance::normwise(1e-6)), Fail, "due to conditioning");
    // Elimination without pivoting.
    let unstable = audit::solve([[1e-20, 1.0], [1.0, 1.0]], [1.0, 2.0], [0.0, 1.0]);
    assert_verdict(&unstable, Fail, "the backward error 0.25");
}

#[test]
fn signs_orders_and_bases_are_free() {
    let twice = [[2.0, 0.0], [0.0, 2.0]];
    assert_audit!(audit::symmetric_eigen(twice, [2.0, 2.0], [[0.6, 0.8], [0.8, -0.6]]));
    assert_audit!(audit::symmetric_eigen([[1, 0], [0, 3]], [3.0, 1.0], [[0.0, -1.0], [1.0, 0.0]]));
    assert_verdict(
        &audit::symmetric_eigen([[0; 2]; 2], [0.0; 2], [[1.0; 2]; 2]),
        Fail,
        "BROKEN     VᵀV",
    );
    assert_verdict(
        &audit::svd([[-1]], [[1.0]], [-1.0], [[1.0]]),
        Fail,
        "BROKEN     the singular values",
    );
    assert_verdict(
        &audit::qr([[1, 0], [1, 1]], IDENTITY, [[1.0, 0.0], [1.0, 1.0]]),
        Fail,
        "BROKEN     R is",
    );
    assert_verdict(&audit::qr(twice, twice, IDENTITY), Fail, "BROKEN     QᵀQ");
    assert_verdict(
        &audit::qr(twice, IDENTITY, [[2.0, f64::NAN], [0.0, 2.0]]),
        Fail,
        "r[0][1]: NaN",
    );
    assert_verdict(
        &audit::svd(twice, [[1.0], [0.0]], [2.0, 2.0], IDENTITY),
        Fail,
        "u is a 2×1 matrix",
    );
}

#[test]
fn rank_is_judged_at_a_threshold() {
    assert_verdict(&audit::rank(NINTHS, 1e-10, 2), Pass, "and exactly 3");
    assert_verdict(&audit::rank(NINTHS, 1e-10, 3), Fail, "σ2 = 0.107");
    assert_verdict(&audit::rank(NINTHS, 0.0, 2), Undecided, "within rounding");
    assert_verdict(&audit::rank(NINTHS, 0.0, 1), Fail, "cannot explain");
}

#[test]
fn a_cut_off_may_drop_noise_and_nothing_else() {
    let meant = Matrix::from_rows([[1, 2, 3], [4, 5, 6], [7, 8, 9]]).unwrap().scale(&q("0.1"));
    assert_verdict(&audit::pinv(NINTHS, floats(&meant.pinv().unwrap())), Pass, "numerical rank 2");
    assert_verdict(
        &audit::projector(NINTHS, floats(&meant.projector().unwrap())),
        Pass,
        "numerical rank 2",
    );
    assert_verdict(&audit::pinv(NINTHS, [[0.0; 3]; 3]), Fail, "at fault");
    assert_verdict(&audit::pinv(NINTHS, NINTHS), Fail, "at fault");
    assert_verdict(
        &audit::pinv([[1.0, 0.0], [0.0, 1e-9]], [[1.0, 0.0], [0.0, 0.0]]),
        Fail,
        "has rank 1",
    );
    assert_verdict(&audit::projector([[1, 1], [1, 1]], IDENTITY), Fail, "has rank 2");
    assert_verdict(&audit::projector([[1], [1]], [[1.0, 0.0], [1.0, 0.0]]), Fail, "at fault");
}

#[test]
fn scalars_are_held_to_what_their_conditioning_allows() {
    assert_verdict(&audit::det(NINTHS, 0.0), Pass, "not even the sign");
    assert_verdict(&audit::det(NINTHS, 1e-10), Fail, "1e-10");
    assert_verdict(&audit::det([[1e20, 0.0], [0.0, 1.0]], 1.001e20), Fail, "0.001 relative");
    assert_verdict(&audit::cond(NINTHS, f64::INFINITY), Pass, "due to conditioning");
    assert_verdict(&audit::cond([[1, 1], [1, 1]], 6e16), Pass, "due to conditioning");
    for wrong in [f64::INFINITY, f64::NAN, -1e20, 2.0] {
        assert_eq!(audit::cond(IDENTITY, wrong).verdict(), Fail);
    }
}

#[test]
fn bad_input_is_invalid() {
    assert_verdict(
        &audit::solve([[1, 1], [1, 1]], [1, 1], [1.0, 0.0]),
        Invalid,
        "exactly singular",
    );
    assert_verdict(&audit::solve(IDENTITY, [1], [1.0]), Invalid, "of length 2, not 1");
    assert_verdict(&audit::det([[1.0, f64::NAN]], 1.0), Invalid, "a[0][1]: NaN");
    assert_verdict(&audit::det([1.0], 1.0), Invalid, "must be a matrix");
    assert_verdict(&audit::eigenvalues([[1, 2], [3, 4]], [1.0, 1.0]), Invalid, "symmetric");
}

#[test]
fn scores_that_collide_in_f32_are_named() {
    let report = audit::metric(Metric::auc(), &[1, 0], &[0.7 + 1e-9, 0.7], 0.5);
    assert_eq!(report.matching_conventions(), ["scores rounded to f32"]);
    assert!(
        audit::metric(Metric::auc(), &[1, 0], &[0.8, 0.7], 0.5).matching_conventions().is_empty()
    );
}

#[test]
fn the_exact_answer_rounded_to_f32_always_passes() {
    let narrowed = |matrix: Matrix| {
        audit::from_fn(matrix.rows(), matrix.cols(), move |i, j| matrix.get(i, j).to_f32())
    };
    let generator = Matrices::<f32>::square(1..=4).with_rhs();
    for (rows, b) in (0..100).map(|seed| generator.hard(seed)) {
        let exactly = |entries: &[f32]| {
            entries.iter().map(|&entry| entry.try_into().unwrap()).collect::<Vec<Rational>>()
        };
        let a = Matrix::from_rows(rows.iter().map(|row| exactly(row))).unwrap();
        let x: Vec<f32> = a.lstsq(&exactly(&b)).unwrap().iter().map(Rational::to_f32).collect();
        assert_audit!(audit::lstsq(&rows, &b, x));
        assert_audit!(audit::pinv(&rows, narrowed(a.pinv().unwrap())));
        assert_audit!(audit::projector(&rows, narrowed(a.projector().unwrap())));
        assert_audit!(audit::det(&rows, a.det().unwrap().to_f32()));
    }
}
