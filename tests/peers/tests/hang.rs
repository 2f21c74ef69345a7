//! nalgebra 0.35.0 hangs. This is a program of its own, since the stuck thread runs until it ends.

use std::time::Duration;

use calibrex::audit::{self, Matrices, Search};
use nalgebra::DMatrix;

fn dynamic(rows: &[Vec<f64>]) -> DMatrix<f64> {
    DMatrix::from_fn(rows.len(), rows.len(), |i, j| rows[i][j])
}

#[test]
fn complex_eigenvalues_never_returns_on_a_nilpotent_matrix() {
    let outcome = Search::new(Matrices::<f64>::square(1..=4))
        .with_patience(Duration::from_secs(3))
        .run_detached(|a| {
            audit::general_eigenvalues(a, dynamic(a).complex_eigenvalues().as_slice())
        });
    println!("{outcome}");
    assert!(outcome.to_string().contains("gave no answer"));
    let a = dynamic(outcome.counterexample().unwrap());
    assert_eq!(a.pow(4).amax(), 0.0);
    assert!(a.try_schur(f64::EPSILON, 100_000).is_none());
}
