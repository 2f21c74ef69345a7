//! nalgebra 0.35.0 and 0.30.1.

use calibrex::assert_audit;
use calibrex::audit::{self, Matrices, Report};
use nalgebra::{Complex, DMatrix, DVector, Matrix3, Matrix4};

use crate::{assert_caught, assert_finds, assert_found, assert_sound};

/// A macro, because the two versions share no type.
macro_rules! grid {
    ($matrix:expr) => {{
        let matrix = $matrix;
        audit::from_fn(matrix.nrows(), matrix.ncols(), move |i, j| matrix[(i, j)])
    }};
}

macro_rules! audit_svd {
    ($a:expr, $matrix:expr) => {{
        let svd = $matrix.svd(true, true);
        let (u, v_t) = (grid!(svd.u.unwrap()), grid!(svd.v_t.unwrap()));
        audit::svd($a, u, svd.singular_values.as_slice(), v_t)
    }};
}

macro_rules! audit_eigen {
    ($a:expr, $matrix:expr) => {{
        let eigen = $matrix.symmetric_eigen();
        audit::symmetric_eigen($a, eigen.eigenvalues.as_slice(), grid!(eigen.eigenvectors))
    }};
}

fn dynamic<T: nalgebra::Scalar + Copy>(rows: &[impl AsRef<[T]>]) -> DMatrix<T> {
    DMatrix::from_fn(rows.len(), rows[0].as_ref().len(), |i, j| rows[i].as_ref()[j])
}

#[test]
fn the_3_by_3_svd_loses_small_singular_values() {
    let a = [[1.0, 1.0, 1.0], [1.0, 1.0000000149011612, 1.0], [1.0, 1.0, 1.0000000298023224]];
    assert_caught(&audit_svd!(a, Matrix3::from_fn(|i, j| a[i][j])), "0.0316 relative");
    assert_audit!(audit_svd!(a, dynamic(&a)));
}

#[test]
fn the_search_finds_the_fault_of_the_3_by_3_svd() {
    let outcome = audit::search(Matrices::<f64>::square(3..=3), |a| {
        audit_svd!(a, Matrix3::from_fn(|i, j| a[i][j]))
    });
    assert_found(&outcome, "BROKEN     the singular values");
    let a = outcome.counterexample().unwrap();
    assert_audit!(audit::singular_values(a, dynamic(a).singular_values().as_slice()));
}

#[test]
fn version_0_30_is_wrong_in_the_largest_singular_value() {
    let a =
        [[-0.49670314663105064, -0.6862316561259733], [0.3115718003633741, 0.43045918677122247]];
    assert_caught(
        &audit_svd!(a, nalgebra_0_30::DMatrix::from_fn(2, 2, |i, j| a[i][j])),
        "1.150301600682852",
    );
    assert_audit!(audit::singular_values(a, dynamic(&a).singular_values().as_slice()));
}

#[test]
fn version_0_30_swaps_eigenvectors() {
    let a = [
        [-19884.07, -10.07188, 11.277279, -188560.63],
        [-10.07188, 12.518197, 1.3770627, -102.97504],
        [11.277279, 1.3770627, 14.587362, 113.26099],
        [-188560.63, -102.97504, 113.26099, -1788112.3],
    ];
    assert_caught(
        &audit_eigen!(a, nalgebra_0_30::Matrix4::from_fn(|i, j| a[i][j])),
        "BROKEN     VΛVᵀ = A",
    );
    assert_audit!(audit_eigen!(a, Matrix4::from_fn(|i, j| a[i][j])));
}

#[test]
fn the_dynamic_svd_is_wrong_on_a_nearly_singular_2_by_2() {
    let a = [[0.9804688618034536, 0.9529292989387094], [0.7387971686838508, 0.718045718164722]];
    assert_caught(&audit_svd!(a, dynamic(&a)), "0.00201 relative");
    assert_audit!(audit::singular_values(a, dynamic(&a).singular_values().as_slice()));
    assert_audit!(audit_svd!(a, nalgebra::Matrix2::from_fn(|i, j| a[i][j])));
}

#[test]
fn the_4_by_4_inverse_has_no_right_digit_at_a_condition_of_1e7() {
    let a = [
        [1.0, 1.0, 1.0, 1.0],
        [1.0, 1.0, 1.0, 0.99999809],
        [1.0, 1.0, 1.000001, 1.0],
        [1.0, 1.000001, 1.0, 1.0],
    ];
    assert_caught(&audit::pinv(a, grid!(dynamic(&a).try_inverse().unwrap())), "0.991 relative");
    assert_audit!(audit::pinv(a, grid!(dynamic(&a).lu().try_inverse().unwrap())));
}

#[test]
fn the_3_by_3_determinant_cancels() {
    let a = [[1e8 + 1.0, 1e8, 1e8], [1e8, 1e8 + 1.0, 1e8], [1e8, 1e8, 1e8 + 1.0]]
        .map(|row| row.map(|entry: f64| entry * 1.1));
    assert_caught(&audit::det(a, dynamic(&a).determinant()), "det: failed");
    assert_audit!(audit::det(a, dynamic(&a).lu().determinant()));
}

#[test]
fn qr_has_half_the_range() {
    let audit =
        |a: &Vec<Vec<f64>>| audit::qr(a, grid!(dynamic(a).qr().q()), grid!(dynamic(a).qr().r()));
    let matrices = || Matrices::<f64>::square(2..=4).with_wide_range();
    let is_extreme = |x: &f64| *x != 0.0 && !(1e-150..1e150).contains(&x.abs());
    let tiny = vec![vec![3e-170, 1e-170], vec![4e-170, 2e-170]];
    assert_finds(matrices(), audit, |a| a.iter().flatten().any(is_extreme), tiny);
    // An overflow would end the search before it met an underflow.
    let underflow = audit::search(matrices(), |a| (dynamic(a).amax() < 1e150).then(|| audit(a)));
    assert_found(&underflow, "qr: failed");
    assert!(underflow.counterexample().unwrap().iter().flatten().any(is_extreme));
}

#[test]
fn the_complex_cholesky_factors_what_is_not_positive_definite() {
    assert_finds(
        Matrices::<f64>::symmetric(1..=4).complex(),
        |a| audit::cholesky(a, dynamic(a).cholesky().map(|factor| grid!(factor.l()))),
        |a| dynamic(a).symmetric_eigenvalues().min() <= 0.0,
        [[-3.0, 1.0], [1.0, -3.0]].map(|row| row.map(Complex::from).to_vec()).to_vec(),
    );
    for matrices in [Matrices::<f64>::symmetric(1..=4), Matrices::positive_definite(1..=4)] {
        assert_sound(audit::search(matrices, |a| {
            audit::cholesky(a, dynamic(a).cholesky().map(|factor| grid!(factor.l())))
        }));
    }
}

#[test]
fn clustered_eigenvalues_lose_three_digits() {
    let a = [
        [1.0, 1e-10, 0.0],
        [1.5e-11, 0.9999999997714468, -2e-10],
        [-7e-11, 0.0, 0.9999999997069218],
    ];
    let values = dynamic(&a).complex_eigenvalues();
    assert_caught(&audit::general_eigenvalues(a, values.as_slice()), "7.06e-13 relative");
}

#[test]
fn the_other_paths_pass_the_search() {
    let any = || Matrices::<f64>::new(1..=5, 1..=5);
    assert_audit!(audit::search(any(), |a| audit::singular_values(
        a,
        dynamic(a).singular_values().as_slice()
    )));
    assert_audit!(audit::search(any(), |a| audit::qr(
        a,
        grid!(dynamic(a).qr().q()),
        grid!(dynamic(a).qr().r())
    )));
    assert_audit!(audit::search(Matrices::<f64>::symmetric(1..=5), |a| audit_eigen!(
        a,
        dynamic(a)
    )));
    assert_sound(audit::search(Matrices::<f64>::square(1..=4), |a| {
        audit::inverse(a, dynamic(a).lu().try_inverse().map(|inverse| grid!(inverse)))
    }));
    assert_audit!(audit::search(
        Matrices::<f64>::square(1..=5).with_rhs(),
        |(a, b)| -> Option<Report> {
            let x = dynamic(a).lu().solve(&DVector::from_column_slice(b))?;
            Some(audit::solve(a, b, x.as_slice()))
        }
    ));
}
