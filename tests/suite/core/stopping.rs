//! Work that would take from minutes to days ends when its control says so.
//!
//! Nothing is timed: a loop that does not poll shows as a test that does not end.

use std::time::Duration;

use calibrex::loss::{self, Edge, Tree};
use calibrex::optimize::{Constraints, Domain, LinearProgram, QuadraticProgram, Relation};
use calibrex::{Control, Error, Matrix, Rational, Real, Result, Stop, linalg, spectrum};

use crate::support::q;

/// What `work` itself returned, which [`Control::run`] would hide behind its own error.
fn under<T: Send>(control: &Control, work: impl FnOnce() -> T + Send) -> Option<T> {
    let mut returned = None;
    _ = control.run(|| {
        returned = Some(work());
        Ok(())
    });
    returned
}

/// What `work` returns if the control is cancelled as it starts.
fn when_cancelled<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let control = Control::new();
    let cancelled_work = || {
        control.cancel();
        work()
    };
    under(&control, cancelled_work).unwrap()
}

/// Stops the work at its start, and then in its main loop.
#[track_caller]
fn assert_stops<T: Send>(work: impl Fn() -> Result<T> + Sync) {
    assert_eq!(when_cancelled(&work).err(), Some(Error::Stopped(Stop::Cancelled)));
    let control = Control::new().with_timeout(Duration::from_millis(200));
    if let Some(returned) = under(&control, &work) {
        assert_eq!(returned.err(), Some(Error::Stopped(Stop::OutOfTime)));
    }
}

/// Integers of about `bits` bits, with no structure that a solver could use.
fn random(rows: usize, cols: usize, bits: i64) -> Matrix {
    let mut random = fastrand::Rng::with_seed(4);
    let [high, low] =
        [(3, bits * 5 / 8), (5, bits / 3)].map(|(base, n)| Rational::from(base).pow(n).unwrap());
    let mut word = || Rational::from(random.i32(..));
    Matrix::from_fn(rows, cols, |_, _| &high * word() + &low * word() + word()).unwrap()
}

fn root(value: usize) -> Real {
    Real::from(Rational::from(value)).sqrt().unwrap()
}

#[test]
fn products_and_eliminations_stop() {
    let long_entries = random(60, 60, 100_000);
    assert_stops(|| long_entries.times(&long_entries));
    assert_stops(|| long_entries.det());
    assert_stops(|| long_entries.pinv());
    let many_entries = random(600, 600, 200);
    assert_stops(|| many_entries.det());
    assert_stops(|| many_entries.pinv());
    let wide = random(300, 900, 200);
    assert_stops(|| wide.nullspace());
    assert_stops(|| wide.transpose().projector());
}

#[test]
fn spectra_stop() {
    let half = random(150, 150, 300);
    let symmetric = half.plus(&half.transpose()).unwrap();
    assert_stops(|| spectrum::eigenvalues(&symmetric));
    // Two eigenvalues agree to 60,000 bits, so the time goes to telling them apart.
    let huge = Rational::from(2).pow(30_000).unwrap();
    let close = Matrix::from_fn(3, 3, |row, col| match (row, col) {
        (1, 1) => huge.square(),
        _ => u8::from(row.abs_diff(col) == 1).into(),
    });
    let shifted = close.unwrap().plus(&Matrix::identity(3).unwrap().scale(&q("1/3"))).unwrap();
    assert_stops(|| spectrum::eigenvalues(&shifted));
}

#[test]
fn programs_stop() {
    let rows = random(200, 200, 2000);
    let mut constraints = Constraints::new([Domain::Free; 200]);
    (0..200).for_each(|row| constraints.add(rows.row(row), Relation::AtMost, -1).unwrap());
    let linear = LinearProgram::new([1; 200], constraints.clone()).unwrap();
    assert_stops(|| linear.solve());
    let quadratic = QuadraticProgram::new(&Matrix::identity(200).unwrap(), [1; 200], constraints);
    let quadratic = quadratic.unwrap();
    assert_stops(|| quadratic.solve());
}

#[test]
fn building_a_large_family_stops() {
    let tree = Tree::regular(&[100, 100], &[q("1/2"), q("1/3")]).unwrap();
    let vector = vec![q("1/3"); 10_000];
    let builders: [&(dyn Fn() -> Result<()> + Sync); 12] = [
        &|| loss::zero_one_loss(10_000).map(drop),
        &|| loss::abstain_loss(10_000, &q("1/3")).map(drop),
        &|| loss::ordinal_loss(10_000).map(drop),
        &|| loss::hamming_loss(13).map(drop),
        &|| loss::hamming_scores(22).map(drop),
        &|| loss::f1_loss(13).map(drop),
        &|| loss::f1_scores(18).map(drop),
        &|| loss::map_loss(8).map(drop),
        &|| loss::tree_loss(&tree).map(drop),
        &|| loss::tree_scores(&tree, 2).map(drop),
        &|| Matrix::from_fn(3000, 3000, |_, _| Rational::ONE).map(drop),
        &|| linalg::dot(&vector, &vector).map(drop),
    ];
    for (index, build) in builders.into_iter().enumerate() {
        assert_eq!(when_cancelled(build), Err(Error::Stopped(Stop::Cancelled)), "builder {index}");
    }
}

#[test]
fn a_real_that_was_stopped_can_be_asked_again() {
    let sum: Real = (1..=2000).map(root).sum();
    let tridiagonal = Matrix::from_rows([[1, 1, 0], [1, 0, 1], [0, 1, 0]]).unwrap();
    let eigenvalue = spectrum::eigenvalues(&tridiagonal).unwrap().swap_remove(0);
    assert_stops(|| sum.try_enclose(4_000_000));
    let stopped = when_cancelled(|| eigenvalue.try_enclose(20_000));
    assert_eq!(stopped, Err(Error::Stopped(Stop::Cancelled)));
    let backward: Real = (1..=2000).rev().map(root).sum();
    assert_eq!(when_cancelled(|| sum.compare(&backward)), Err(Error::Stopped(Stop::Cancelled)));

    assert_eq!(sum.to_decimal(12).unwrap(), "59650.6331252");
    // 2 cos(π/7).
    assert_eq!(eigenvalue.to_decimal(15).unwrap(), "1.80193773580484");
}

#[test]
fn functions_that_cannot_fail_are_right_under_a_stopped_control() {
    let sum: Real = (1..=2000).map(root).sum();
    let matrix = random(100, 100, 500);
    let (enclosure, larger, scaled) = when_cancelled(|| {
        (sum.enclose(100), root(5).max(&-&sum).max(&sum.abs()), matrix.scale(&q("-7/3")))
    });
    assert!(enclosure.width() < q("1e-30") && *enclosure.lower() > q("59650.63"));
    assert_eq!(larger.to_decimal(30), sum.to_decimal(30));
    assert_eq!(scaled, matrix.scale(&q("-7/3")));
}

#[test]
fn what_would_not_fit_in_memory_is_refused_unbuilt() {
    let huge = Rational::from(2).pow(1 << 22).unwrap();
    let leaf = |leaf: u64| Edge { parent: "root".into(), child: leaf.to_string(), length: q("1") };
    let ones = Matrix::from_fn(1000, 1000, |_, _| Rational::ONE).unwrap();
    let tiny = Matrix::from_column(&vec![Rational::ONE / &huge; 1]).unwrap();
    let one_row = Matrix::from_fn(1, 1_000_000, |_, _| Rational::ONE).unwrap();
    let no_entry = |_, _| unreachable!("the size is refused first");
    let refusals = [
        Matrix::new(1_000_000_000, 0, &[]).map(drop),
        Matrix::from_fn(0, usize::MAX, no_entry).map(drop),
        Matrix::from_rows(std::iter::repeat_n([0; 0], 1_000_000_000)).map(drop),
        Matrix::from_rows([std::iter::repeat(1)]).map(drop),
        Matrix::from_rows(std::iter::repeat_n(0..100_000, 100_000)).map(drop),
        Matrix::new(0, 10_000_000, &[]).and_then(|wide| wide.nullspace()).map(drop),
        Matrix::new(10_000_000, 0, &[]).and_then(|tall| tall.projector()).map(drop),
        one_row.hcat(&tiny).map(drop),
        ones.plus(&Matrix::identity(1000).unwrap().scale(&tiny.get(0, 0))).map(drop),
        Tree::regular(&[1000; 4], &vec![q("1"); 4]).map(drop),
        Tree::regular(&[10_000], std::slice::from_ref(&huge)).map(drop),
        Tree::from_edges((0..1_000_000_000_000).map(leaf)).map(drop),
        Tree::regular(&[1, 10_000], &[huge, q("1")]).and_then(|x| loss::tree_loss(&x)).map(drop),
    ];
    for (index, refusal) in refusals.into_iter().enumerate() {
        assert!(matches!(refusal, Err(Error::Limit(_))), "request {index}: {refusal:?}");
    }
}
