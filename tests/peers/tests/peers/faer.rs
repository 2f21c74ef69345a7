//! faer 0.24.0.

use calibrex::{assert_audit, audit};
use faer::linalg::solvers::SolveLstsq;
use faer::{Col, Mat};

use crate::assert_caught;

#[test]
fn least_squares_by_qr_gives_nan() {
    let a = [[1e16, -1e15, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let matrix = Mat::from_fn(3, 3, |i, j| a[i][j]);
    for b in [[0.0; 3], [0.0, 10.0, 1.0]] {
        let rhs = Col::from_fn(3, |i| b[i]);
        let audit = |x: Col<f64>| audit::lstsq(a, b, [x[0], x[1], x[2]]);
        assert_caught(&audit(matrix.qr().solve_lstsq(&rhs)), "NaN");
        assert_audit!(audit(matrix.col_piv_qr().solve_lstsq(&rhs)));
        assert_audit!(audit(matrix.svd().unwrap().solve_lstsq(&rhs)));
    }
}

#[test]
fn the_determinant_with_a_zero_first_column_is_nan() {
    let a = [[0.0, 1.0], [0.0, 1.0]];
    assert_caught(&audit::det(a, Mat::from_fn(2, 2, |i, j| a[i][j]).determinant()), "NaN");
}
