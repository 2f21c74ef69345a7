//! Matrices too large for an exact spectrum or inverse to be worked out unasked.

use calibrex::audit::Verdict::{Fail, Invalid, Pass};
use calibrex::audit::{self, Measure, Tolerance, from_fn};
use calibrex::{Matrix, Rational, assert_audit};
use itertools::Itertools;

use super::assert_verdict;
use super::thresholds::{SPOILERS, eliminate, exactly, random, rounded};

const SIDE: usize = 60;

/// The matrix of second differences, whose eigenvalues are known in closed form.
fn second_differences(side: usize) -> (Vec<Vec<f64>>, Vec<f64>) {
    let entry = |i: usize, j: usize| [2.0, -1.0].get(i.abs_diff(j)).copied().unwrap_or(0.0);
    let value =
        |k: usize| 4.0 * (std::f64::consts::FRAC_PI_2 * k as f64 / (side + 1) as f64).sin().powi(2);
    let rows = (0..side).map(|i| (0..side).map(|j| entry(i, j)).collect()).collect();
    (rows, (1..=side).map(value).collect())
}

#[test]
fn values_are_judged_by_enclosures() {
    let (a, values) = second_differences(SIDE);
    assert_audit!(audit::singular_values(&a, &values));
    assert_audit!(audit::cond(&a, values[SIDE - 1] / values[0]));
    assert_eq!(audit::cond(&a, 1.001 * values[SIDE - 1] / values[0]).verdict(), Fail);
    assert_audit!(audit::rank(&a, 2.0, SIDE / 2));
    assert_eq!(audit::rank(&a, 2.0, SIDE / 2 + 1).verdict(), Fail);

    let indefinite = from_fn(SIDE, SIDE, |i, j| a[i][j] - f64::from(i == j));
    let mut shifted = values.iter().map(|value| value - 1.0).collect_vec();
    assert_audit!(audit::eigenvalues(indefinite, &shifted));
    assert_verdict(&audit::singular_values(indefinite, &shifted), Fail, "is negative");
    shifted[0] += 1e-11;
    assert_verdict(&audit::eigenvalues(indefinite, &shifted), Fail, "value 59 is furthest off");
    shifted[0] = f64::NAN;
    assert_verdict(&audit::eigenvalues(indefinite, &shifted), Fail, "NaN");
    assert_verdict(&audit::eigenvalues(indefinite, &shifted[1..]), Fail, "length 59");
}

#[test]
fn a_chosen_tolerance_still_compares_with_the_exact_answer() {
    let (a, values) = second_differences(SIDE);
    let report = audit::eigenvalues(&a, &values);
    assert!(report.error(Measure::Ulps).is_some() && report.worst_entry().is_some());
    assert_eq!(report.clone().within(Tolerance::ulps(16)).verdict(), Pass);
    assert_eq!(report.within(Tolerance::ulps(0)).verdict(), Fail);

    let huge = Rational::from(3).pow(4000).unwrap();
    let exact = Matrix::from_fn(SIDE, SIDE, |i, j| {
        Rational::try_from(a[i][j]).unwrap() + Rational::from(i + j) / &huge
    });
    let past_the_limit = audit::eigenvalues(exact.unwrap(), &values);
    assert_eq!(past_the_limit.verdict(), Pass);
    assert_eq!(past_the_limit.within(Tolerance::ulps(16)).verdict(), Invalid);
}

#[test]
fn an_inverse_is_judged_by_its_residuals() {
    let a = random(4, SIDE, SIDE);
    let x = eliminate(&a, &rounded(&Matrix::identity(SIDE).unwrap(), |x| x));
    assert_audit!(audit::pinv(&a, &x));
    for spoil in SPOILERS {
        assert_eq!(audit::pinv(&a, rounded(&exactly(&x), spoil)).verdict(), Fail);
    }
    assert_verdict(&audit::pinv(&a, from_fn(SIDE, SIDE, |_, _| f32::NAN)), Fail, "NaN");
}

#[test]
fn a_cut_off_is_judged_by_the_equations() {
    let meant = exactly(&random(5, SIDE + 5, 3)).times(&exactly(&random(6, 3, SIDE))).unwrap();
    let a = rounded(&meant, |x| x);
    let [x, p] = [meant.pinv(), meant.projector()].map(Result::unwrap);
    assert_verdict(&audit::pinv(&a, rounded(&x, |x| x)), Pass, "numerical rank 3");
    assert_audit!(audit::projector(&a, rounded(&p, |x| x)));
    for spoil in SPOILERS {
        assert_eq!(audit::pinv(&a, rounded(&x, spoil)).verdict(), Fail);
        assert_eq!(audit::projector(&a, rounded(&p, spoil)).verdict(), Fail);
    }
}
