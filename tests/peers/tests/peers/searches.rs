//! Searches over small, hard matrices: faer's stable routines raise no alarm, and shortcuts do.

use calibrex::assert_audit;
use calibrex::audit::{self, Array, Matrices, Report, Search};
use faer::linalg::solvers::{DenseSolveCore, Solve, SolveLstsq};
use faer::{Col, ColRef, Mat, MatRef, Side};

use crate::assert_found;

fn mat(rows: &[Vec<f64>]) -> Mat<f64> {
    Mat::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j])
}

fn grid(matrix: MatRef<'_, f64>) -> impl Array<Entry = f64> {
    audit::from_fn(matrix.nrows(), matrix.ncols(), move |i, j| matrix[(i, j)])
}

fn list(column: ColRef<'_, f64>) -> Vec<f64> {
    column.iter().copied().collect()
}

#[track_caller]
fn raises_no_alarm(matrices: Matrices<f64>, audit: impl Fn(&[Vec<f64>], Mat<f64>) -> Report) {
    let outcome = Search::new(matrices).with_cases(200).run(|a| audit(a, mat(a)));
    assert_audit!(outcome);
    assert!(outcome.skipped == 0 && outcome.undecided <= 30, "{outcome}");
}

#[test]
fn stable_factorisations_pass() {
    raises_no_alarm(Matrices::new(1..=5, 1..=5), |a, m| {
        let svd = m.svd().unwrap();
        audit::svd(a, grid(svd.U()), list(svd.S().column_vector()), grid(svd.V().transpose()))
    });
    raises_no_alarm(Matrices::new(1..=5, 1..=5), |a, m| {
        let qr = m.qr();
        audit::qr(a, grid(qr.compute_thin_Q().as_ref()), grid(qr.thin_R()))
    });
    raises_no_alarm(Matrices::symmetric(1..=5), |a, m| {
        let eigen = m.self_adjoint_eigen(Side::Lower).unwrap();
        audit::symmetric_eigen(a, list(eigen.S().column_vector()), grid(eigen.U()))
    });
}

#[test]
fn stable_functions_of_a_matrix_pass() {
    raises_no_alarm(Matrices::new(1..=4, 1..=4), |a, m| {
        audit::pinv(a, grid(m.svd().unwrap().pseudoinverse().as_ref()))
    });
    raises_no_alarm(Matrices::tall(1..=4), |a, m| {
        let svd = m.thin_svd().unwrap();
        let values = list(svd.S().column_vector());
        let u =
            svd.U().subcols(0, values.iter().filter(|&&value| value > 1e-15 * values[0]).count());
        audit::projector(a, grid((u * u.transpose()).as_ref()))
    });
    raises_no_alarm(Matrices::square(1..=4).with_condition_below(1e15), |a, m| {
        audit::det(a, m.determinant())
    });
    raises_no_alarm(Matrices::tall(2..=4).with_condition_below(1e40), |a, m| {
        let values = m.singular_values().unwrap();
        audit::cond(a, values[0] / values[values.len() - 1])
    });
}

#[test]
fn stable_solvers_pass_and_shortcuts_do_not() {
    let column = |b: &[f64]| Col::from_fn(b.len(), |i| b[i]);
    let square = || Matrices::square(2..=4).with_condition_below(1e14).with_rhs();
    assert_audit!(audit::search(square(), |(a, b)| audit::solve(
        a,
        b,
        list(mat(a).partial_piv_lu().solve(column(b)).as_ref())
    )));
    let by_inverse = audit::search(square(), |(a, b)| {
        audit::solve(a, b, list((mat(a).partial_piv_lu().inverse() * column(b)).as_ref()))
    });
    assert_found(&by_inverse, "the algorithm is at fault");

    let tall = |limit| Matrices::tall(2..=4).with_condition_below(limit).with_rhs();
    assert_audit!(audit::search(tall(1e14), |(a, b)| audit::lstsq(
        a,
        b,
        list(mat(a).qr().solve_lstsq(column(b)).as_ref())
    )));
    let by_normal_equations = audit::search(tall(1e7), |(a, b)| {
        let m = mat(a);
        audit::lstsq(
            a,
            b,
            list((m.transpose() * &m).partial_piv_lu().solve(m.transpose() * column(b)).as_ref()),
        )
    });
    assert_found(&by_normal_equations, "the algorithm is at fault");
}
