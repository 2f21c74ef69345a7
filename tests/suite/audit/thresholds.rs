//! Wrong results that a careless threshold passes, and right ones that it blames.

use calibrex::audit::Verdict::{Fail, Pass, Undecided};
use calibrex::audit::{self, Generator, Matrices, Tolerance};
use calibrex::metric::{self, Metric};
use calibrex::{Matrix, Rational, assert_audit};
use itertools::Itertools;

use super::assert_verdict;

type Audit<'a> = &'a dyn Fn(Vec<Vec<f32>>) -> audit::Report;

pub(super) fn random(seed: u64, rows: usize, cols: usize) -> Vec<Vec<f32>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..rows).map(|_| (0..cols).map(|_| 2.0 * rng.f32() - 1.0).collect()).collect()
}

pub(super) fn exactly(rows: &[Vec<f32>]) -> Matrix {
    let exact = |row: &Vec<f32>| row.iter().map(|&x| Rational::try_from(x).unwrap()).collect_vec();
    Matrix::from_rows(rows.iter().map(exact)).unwrap()
}

/// Keeps the 11 significant bits of an `f16`.
pub(super) fn to_half(value: f32) -> f32 {
    f32::from_bits((value.to_bits() + (1 << 12)) >> 13 << 13)
}

/// Ways to spoil each entry of a result.
pub(super) const SPOILERS: [fn(f32) -> f32; 3] = [|x| -x, |x| 1.1 * x, to_half];

pub(super) fn rounded(matrix: &Matrix, spoil: fn(f32) -> f32) -> Vec<Vec<f32>> {
    let row = |row| matrix.row(row).iter().map(|entry| spoil(entry.to_f32())).collect();
    (0..matrix.rows()).map(row).collect()
}

/// Solves by elimination with partial pivoting.
pub(super) fn eliminate(a: &[Vec<f32>], b: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let side = a.len();
    let mut rows = a.iter().zip(b).map(|(a, b)| [&a[..], b].concat()).collect_vec();
    let clear = |rows: &mut [Vec<f32>], pivot_row: &[f32], col: usize| {
        for row in rows {
            let factor = row[col] / pivot_row[col];
            row.iter_mut().zip(pivot_row).skip(col).for_each(|(x, above)| *x -= factor * above);
        }
    };
    for col in 0..side {
        let pivot = (col..side).max_by(|&i, &j| rows[i][col].abs().total_cmp(&rows[j][col].abs()));
        rows.swap(col, pivot.unwrap());
        let (upper, lower) = rows.split_at_mut(col + 1);
        clear(lower, &upper[col], col);
    }
    for col in (0..side).rev() {
        let (upper, lower) = rows.split_at_mut(col);
        clear(upper, &lower[0], col);
    }
    (0..side).map(|at| rows[at][side..].iter().map(|x| x / rows[at][at]).collect()).collect()
}

#[test]
fn a_spoilt_solution_of_200_equations_fails() {
    let a = random(1, 200, 200);
    let b = random(2, 200, 1);
    let x = eliminate(&a, &b);
    assert_audit!(audit::solve(&a, &b, &x));
    for spoil in SPOILERS {
        assert_eq!(audit::solve(&a, &b, rounded(&exactly(&x), spoil)).verdict(), Fail);
    }
}

#[test]
fn a_spoilt_result_never_passes_on_a_hard_matrix() {
    let generator = Matrices::<f32>::square(2..=5).with_rhs();
    let mut missed = Vec::new();
    for (rows, b) in (0..150).map(|seed| generator.hard(seed)) {
        let a = exactly(&rows);
        let b = b.iter().map(|&entry| vec![entry]).collect_vec();
        let x = a.lstsq_matrix(&exactly(&b)).unwrap();
        let det = Matrix::from_rows([[a.det().unwrap()]]).unwrap();
        let audits: [(Matrix, Audit); 5] = [
            (x.clone(), &|x| audit::solve(&rows, &b, x)),
            (x, &|x| audit::lstsq(&rows, &b, x)),
            (a.pinv().unwrap(), &|x| audit::pinv(&rows, x)),
            (a.projector().unwrap(), &|p| audit::projector(&rows, p)),
            (det, &|det| audit::det(&rows, det[0][0])),
        ];
        // On a singular matrix, a spoilt x may be another of the many minimisers.
        let first = if a.rank().unwrap() < a.cols() { 2 } else { 0 };
        for ((exact, audit), spoil) in audits[first..].iter().cartesian_product(SPOILERS) {
            let report = audit(rounded(exact, spoil));
            // Rounding to 16 bits may change little or nothing, and 0 cannot be spoilt.
            let is_near = report.clone().within(Tolerance::normwise(6.2e-5)).verdict() == Pass;
            if report.verdict() == Pass && !is_near {
                missed.push(format!("{report}\n{}", report.input_statements()));
            }
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn a_huge_x_buys_no_pass() {
    let a = [[1, 1], [2, 2], [3, 3]];
    assert_verdict(&audit::lstsq(a, [1, 2, 3], [1e17, -1e17]), Fail, "at fault");
    for minimiser in [[0.5, 0.5], [1.0, 0.0], [1e15 + 1.0, -1e15]] {
        assert_audit!(audit::lstsq(a, [1, 2, 3], minimiser));
    }
    let nearly_singular = [[1.0, 1.0], [1.0, 1.0 + f64::EPSILON]];
    for huge in [[1e17, -1e17], [1e10 + 2.0, -1e10], [12.0, -10.0]] {
        assert_verdict(&audit::solve(nearly_singular, [2, 2], huge), Undecided, "too coarse");
        assert_verdict(&audit::lstsq(nearly_singular, [2, 2], huge), Undecided, "too coarse");
    }
    let inverted_noise = [[1e17, -1e17], [-1e17, 1e17]];
    assert_verdict(&audit::pinv([[1, 1], [1, 1]], inverted_noise), Fail, "at fault");
}

#[test]
fn zero_is_no_answer() {
    let a = [[2.0, 1.0], [1.0, 3.0]];
    let rows_apart = [[1e20, 2e20], [3e-20, 1e-20]];
    for report in [
        audit::solve(a, [1e-30, 0.0], [0.0; 2]),
        audit::lstsq(a, [1, 1], [0.0; 2]),
        audit::pinv(a, [[0.0; 2]; 2]),
        audit::projector(a, [[0.0; 2]; 2]),
        audit::det(a, 0.0),
        audit::cond(a, 0.0),
    ] {
        assert_eq!(report.verdict(), Fail, "{report}");
    }
    assert_verdict(&audit::det(rows_apart, 0.0), Undecided, "so may a fault");
    assert_audit!(audit::solve(a, [0, 0], [0.0; 2]));
    assert_audit!(audit::lstsq([[1], [1]], [1, -1], [1e-17]));
    assert_audit!(audit::solve([[1e30_f32]], [1e-30_f32], [0.0_f32]));
}

#[test]
fn empty_and_zero_matrices_have_answers_too() {
    for (rows, cols) in [(0, 0), (0, 2), (2, 0), (2, 3)] {
        let filled = |rows, cols, entry: f64| audit::from_fn(rows, cols, move |_, _| entry);
        let a = filled(rows, cols, 0.0);
        assert_audit!(audit::lstsq(a, vec![1; rows], vec![7.0; cols]));
        for entry in [0.0, 1.0] {
            let expected = |entries: usize| if entry == 0.0 || entries == 0 { Pass } else { Fail };
            assert_eq!(audit::pinv(a, filled(cols, rows, entry)).verdict(), expected(rows * cols));
            assert_eq!(audit::projector(a, filled(rows, rows, entry)).verdict(), expected(rows));
            let values = vec![entry; rows.min(cols)];
            assert_eq!(audit::singular_values(a, &values).verdict(), expected(values.len()));
        }
    }
    assert_eq!(audit::det([[0.0; 0]; 0], 0.0).verdict(), Fail);
    assert_eq!(audit::det([[0.0]], 1e-30).verdict(), Fail);
    assert_audit!(audit::cond([[0.0]], f64::INFINITY));
}

#[test]
fn large_entries_hide_no_wrong_small_ones() {
    let a = [[1.0, 0.0], [0.0, 1e-20]];
    assert_audit!(audit::solve(a, [1, 1], [1.0, 1e20]));
    assert_audit!(audit::pinv(a, [[1.0, 0.0], [0.0, 1e20]]));
    for report in [
        audit::solve(a, [1, 1], [-1.0, 1e20]),
        audit::solve(a, [1.0, 1e-20], [1.0, 1.1]),
        audit::lstsq(a, [1.0, 1e-20], [1.0, -1.0]),
        audit::pinv(a, [[1.1, 0.0], [0.0, 1e20]]),
        audit::qr(a, [[1.0, 0.0], [0.0, 1.0]], [[1.0, 0.0], [0.0, -1e-20]]),
    ] {
        assert_eq!(report.verdict(), Undecided, "{report}");
    }
    let two_columns = audit::solve([[2]], [[2e20, 2.0]], [[1e20, -1.0]]);
    assert_verdict(&two_columns, Fail, "at fault");
    assert_verdict(&audit::singular_values(a, [1.0, -1e-20]), Fail, "value 1 is negative");
    assert_verdict(&audit::singular_values(a, [1.0, 0.0]), Pass, "no digit of the 1 below");
}

#[test]
fn a_projector_on_the_wrong_span_does_not_pass() {
    let wrong = [[1.0, 0.0, 0.0], [0.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    let with_short_column = |length| [[1.0, 0.0], [0.0, length], [0.0, 0.0]];
    assert_verdict(&audit::projector(with_short_column(1e-9), wrong), Fail, "at fault");
    assert_verdict(&audit::projector(with_short_column(1e-20), wrong), Undecided, "too coarse");
}

#[test]
fn a_cut_off_solution_of_collinear_columns_passes() {
    let rows = [[0.1, 0.7], [0.3, 0.2], [0.9, 0.4], [0.6, 1.1]];
    let a = rows.map(|[first, second]| [first, second, first + second]);
    let meant = Matrix::from_rows([[1, 7, 8], [3, 2, 5], [9, 4, 13], [6, 11, 17]]).unwrap();
    let b = [1, 0, 2, 5];
    let x = meant.lstsq(&b.map(|entry| Rational::from(10 * entry))).unwrap();
    let scaled = |factor: f64| x.iter().map(|entry| factor * entry.to_f64()).collect_vec();
    assert_verdict(&audit::lstsq(a, b, scaled(1.0)), Pass, "due to conditioning");
    assert_verdict(&audit::lstsq(a, b, scaled(1.1)), Fail, "at fault");
}

#[test]
fn an_inverse_owes_one_small_residual() {
    let a = [
        [0.0, 2592499.6, -81.133673],
        [0.0, 35459990.0, -1109.739505403116],
        [7e-8, -3785669.1, 118.4745555738469],
    ];
    // By elimination with partial pivoting.
    let x = [
        [1902218.3758871895, 1386054.658464023, 14285714.285714285],
        [-118.29027474913649, 8.648267835693874, 0.0],
        [-3779780.6956308563, 276341.86985136534, -0.0],
    ];
    assert_audit!(audit::pinv(a, x));
    let transposed = |m: [[f64; 3]; 3]| audit::from_fn(3, 3, move |i, j| m[j][i]);
    assert_audit!(audit::pinv(transposed(a), transposed(x)));
    assert_ne!(audit::pinv(a, x.map(|row| row.map(|entry| 1.1 * entry))).verdict(), Pass);
    // A left inverse of a tall matrix is not the pseudo-inverse.
    assert_verdict(&audit::pinv([[1], [1]], [[1.0, 0.0]]), Fail, "at fault");
}

#[test]
fn a_determinant_needs_its_digits() {
    let a = random(3, 40, 40);
    let det = exactly(&a).det().unwrap().to_f32();
    assert_audit!(audit::det(&a, det * 1.00001));
    assert_eq!(audit::det(&a, det * 1.05).verdict(), Fail);
    assert_ne!(audit::det(&a, to_half(det)).verdict(), Pass);
    assert_audit!(audit::det([[1, 2, 3], [4, 5, 6], [7, 8, 9]], 6.7e-16));
    assert_verdict(&audit::det([[1, 2, 3], [4, 5, 6], [7, 8, 9]], 1e-9), Fail, "1e-9");
}

#[test]
fn a_condition_number_needs_its_digits_unless_it_says_singular() {
    let a = [[1.0_f32, 0.0], [0.0, 1e-5]];
    assert_audit!(audit::cond(a, 1e5_f32));
    assert_verdict(&audit::cond(a, 1.1e5_f32), Undecided, "too coarse");
    assert_verdict(&audit::cond(a, 1.1e5_f64), Fail, "at fault");
    assert_verdict(&audit::cond(a, f32::INFINITY), Fail, "at fault");
}

#[test]
fn a_small_metric_needs_its_digits() {
    let scores = (0..40_000).collect_vec();
    let labels = scores.iter().map(|&score| score == 0).collect_vec();
    let value = metric::average_precision(&labels, &scores).unwrap().to_f32();
    let audit = |got: f32| audit::metric(Metric::average_precision(), &labels, &scores, got);
    assert_audit!(audit(value));
    for spoil in SPOILERS {
        let report = audit(spoil(value));
        assert!(report.verdict() == Undecided && report.matching_conventions().is_empty());
    }
}

#[test]
fn an_exact_determinant_of_one_is_never_zero() {
    let steep = [[1.0_f32, 1e7, 0.0], [0.0, 1.0, 1e7], [0.0, 0.0, 1.0]];
    let row = |i: usize| Vec::from_iter((0..23).map(|j| f32::from(i == j) - f32::from(i < j)));
    let minus_ones = Vec::from_iter((0..23).map(row));
    assert_ne!(audit::det(steep, 0.0_f32).verdict(), Pass);
    assert_ne!(audit::det(&minus_ones, 0.0_f32).verdict(), Pass);
    assert_audit!(audit::det(&minus_ones, 1.0_f32));
    assert_ne!(audit::det([[1e9, 0.0], [1e9, 0.0]], 10.0).verdict(), Pass);
}

#[test]
fn bad_scaling_alone_lets_no_double_pass_with_a_few_digits() {
    let scaled = [[1.0, 0.0], [0.0, 1e-12]];
    let rows_apart = [[1.0, 1.0], [1e-12, 2e-12]];
    for (factor, passes) in [(1.0, true), (1.00002, false), (1.0 + 3e-8, false)] {
        let reports = [
            audit::solve(scaled, [1, 1], [factor, 1e12]),
            audit::pinv(scaled, [[1.0, 0.0], [0.0, factor * 1e12]]),
            audit::det(rows_apart, factor * 1e-12),
        ];
        reports.iter().for_each(|report| assert_eq!(report.verdict() == Pass, passes, "{report}"));
    }
}

#[test]
fn a_minimiser_near_zero_is_judged_by_the_rounding_of_its_own_terms() {
    assert_audit!(audit::lstsq([[1], [1], [1]], [0.1, 0.2, -0.3], [0.0]));
    assert_ne!(audit::lstsq([[1], [0]], [0.0, 1e20], [1000.123]).verdict(), Pass);
    assert_ne!(audit::lstsq([[1], [1]], [1e6, -1e6], [1.0_f32]).verdict(), Pass);
}

#[test]
fn eigenvectors_that_just_miss_orthogonality_are_undecided() {
    let verdict = |skew| {
        audit::symmetric_eigen([[1, 0], [0, 0]], [1.0, 0.0], [[1.0, skew], [0.0, 1.0]]).verdict()
    };
    assert_eq!([1e-15, 5e-14, 1e-12].map(verdict), [Pass, Undecided, Fail]);
}

#[test]
fn a_search_says_when_its_passes_borrowed_a_scale() {
    let search = |got| {
        audit::search(audit::Matrices::<f64>::square(1..=1), |_| {
            audit::compare([1e20, got], [1e20, 0.0])
        })
    };
    assert!(search(-5000.0).warning().unwrap().contains("borrowed"));
    assert_eq!(search(0.0).warning(), None);
}
