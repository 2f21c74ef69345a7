//! Audits that floats narrow down on large matrices, against the same audits in full.

use calibrex::audit::Verdict::{Fail, Invalid, Pass, Undecided};
use calibrex::audit::{self, Measure, Report, Tolerance};
use calibrex::{Matrix, Rational, assert_audit};
use itertools::Itertools;
use num_complex::Complex;

use super::assert_verdict;

type Rows = Vec<Vec<f64>>;

fn table(rows: usize, cols: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Rows {
    (0..rows).map(|row| (0..cols).map(|col| entry(row, col)).collect()).collect()
}

/// Entries with every bit in use, whose exponents are up to `spread` below 0.
fn random(seed: u64, rows: usize, cols: usize, spread: i32) -> Rows {
    let mut rng = fastrand::Rng::with_seed(seed);
    table(rows, cols, |_, _| (rng.f64() - 0.5) / 0.7 * 2_f64.powi(-rng.i32(0..=spread)))
}

fn mapped(a: &Rows, entry: impl Fn(usize, usize, f64) -> f64) -> Rows {
    table(a.len(), a[0].len(), |row, col| entry(row, col, a[row][col]))
}

fn times(a: &Rows, b: &Rows) -> Rows {
    table(a.len(), b[0].len(), |i, j| a[i].iter().zip_eq(b).map(|(a, b)| a * b[j]).sum())
}

fn transposed(a: &Rows) -> Rows {
    table(a[0].len(), a.len(), |row, col| a[col][row])
}

fn exactly(a: &Rows) -> Matrix {
    Matrix::from_fn(a.len(), a[0].len(), |row, col| a[row][col].try_into().unwrap()).unwrap()
}

/// The lines of a report that start with one of these labels.
fn lines(report: &Report, labels: &[&str]) -> Vec<String> {
    let is_wanted = |line: &&str| labels.iter().any(|label| line.trim_start().starts_with(label));
    report.to_string().lines().filter(is_wanted).map(str::to_owned).collect()
}

/// Fractions as inputs are never screened.
#[track_caller]
fn matmul_as_in_full(a: &Rows, b: &Rows, got: impl audit::Returned + Copy) -> Report {
    let reports = [audit::matmul(a, b, got), audit::matmul(exactly(a), exactly(b), got)];
    let [screened, full] = reports.each_ref().map(|report| {
        let error = report.backward_error().map(ToString::to_string);
        (error, lines(report, &["matmul", "note", "because", "stability"]))
    });
    assert_eq!(screened, full);
    reports[0].clone()
}

#[test]
fn the_worst_entry_of_a_product_is_the_same_as_in_full() {
    let [a, b] = [random(1, 17, 40, 3), random(2, 40, 19, 3)];
    let scaled = |a: &Rows, exponent: i32| mapped(a, |_, _, x| x * 2_f64.powi(exponent));
    let sparse = |a: &Rows| mapped(a, |i, j, x| if (i * 7 + j * 3) % 5 == 0 { x } else { 0.0 });
    let whole = |a: &Rows| mapped(a, |_, _, x| (x * 1e3).round());
    let twice = mapped(&a, |i, j, _| a[i / 2][j]);
    for (a, b) in [
        (a.clone(), b.clone()),
        (twice, b.clone()),
        (random(3, 17, 40, 60), random(4, 40, 19, 60)),
        (sparse(&a), sparse(&b)),
        (whole(&a), whole(&b)),
        (mapped(&a, |_, _, _| 0.1), mapped(&b, |_, _, _| 1.0 - f64::EPSILON / 2.0)),
        (scaled(&a, 399), scaled(&b, 399)),
        (scaled(&a, -385), scaled(&b, -385)),
        (scaled(&a, -530), scaled(&b, -530)),
    ] {
        let c = times(&a, &b);
        assert_audit!(matmul_as_in_full(&a, &b, &c));
        let size = c.iter().flatten().fold(0.0, |most, x| x.abs().max(most));
        for change in [(1e-3 * size).max(1e-300), f64::MAX / 2.0] {
            let spoilt = mapped(&c, |i, j, x| if (i / 2, j) == (3, 5) { x + change } else { x });
            assert_eq!(matmul_as_in_full(&a, &b, &spoilt).verdict(), Fail);
        }
        let nudged = mapped(&c, |i, j, x| if (i, j) == (3, 5) { x.next_up() } else { x });
        assert_audit!(matmul_as_in_full(&a, &b, &nudged));
    }
    let c = times(&a, &b);
    let single = c.iter().map(|row| row.iter().map(|&x| x as f32).collect_vec()).collect_vec();
    assert_audit!(matmul_as_in_full(&a, &b, &single));
    let report = audit::matmul(&a, &b, &c);
    let compared = audit::compare(&c, exactly(&a).times(&exactly(&b)).unwrap());
    let error = |report: &Report| report.error(Measure::Ulps).unwrap().to_string();
    assert_eq!(error(&report), error(&compared));
    let with_nan = mapped(&c, |i, _, x| if i == 2 { f64::NAN } else { x });
    assert_eq!(matmul_as_in_full(&a, &b, &with_nan).verdict(), Fail);
    assert_eq!(audit::matmul(&with_nan, transposed(&c), &c).verdict(), Invalid);
}

#[test]
fn a_large_equation_names_its_worst_entry_and_takes_a_tolerance() {
    const SIDE: usize = 36;
    let lower = |i, j, x: f64| if i == j { 2.0 + x } else { x * f64::from(i > j) };
    let l = mapped(&random(5, SIDE, SIDE, 8), lower);
    let a = times(&l, &transposed(&l));
    assert_audit!(audit::cholesky(&a, &l));
    let spoilt = mapped(&l, |i, j, x| if (i, j) == (30, 7) { x + 1e-9 } else { x });
    let report = audit::cholesky(&a, &spoilt);
    assert_verdict(&report, Fail, "entry [7, 30]");
    assert_eq!(report.worst_entry(), Some(vec![7, 30]));

    let loose = report.clone().within(Tolerance::normwise(1e-8));
    let tight = report.clone().within(Tolerance::normwise(1e-12));
    assert_eq!([loose.verdict(), tight.verdict()], [Pass, Fail]);
    assert_verdict(&tight, Fail, "of 1296 not within");
    let labels = ["got", "exact", "error"];
    assert_eq!(lines(&report, &labels), lines(&tight, &labels));

    // An error among small entries shows only beside the diagonal.
    let weight = |i: usize| if i < 20 { 1.0 } else { 2_f64.powi(-30) };
    let a = mapped(&a, |i, j, x| x * weight(i) * weight(j));
    let spoilt = mapped(&l, |i, j, x| (x + f64::from((i, j) == (30, 25)) * 1e-9) * weight(i));
    assert_verdict(&audit::cholesky(&a, &spoilt), Fail, "at entry [30, 25]");
}

/// Past the side up to which a solution is worked out in fractions.
const SIDE: usize = 101;

fn short_entries(seed: u64, cols: usize) -> Rows {
    mapped(&random(seed, SIDE, cols, 0), |_, _, x| (x * 16.0).round())
}

fn rounded(x: &Matrix) -> Rows {
    table(x.rows(), x.cols(), |row, col| x.get(row, col).to_f64())
}

#[test]
fn an_enclosed_solution_gives_the_report_of_the_exact_one() {
    let a = short_entries(6, SIDE);
    let b = mapped(&short_entries(7, 2), |_, _, x| x / 8.0);
    let scale = |at: usize| 2_f64.powi(at as i32 % 5 * 10 - 20);
    for a in [a.clone(), mapped(&a, |i, j, x| x * scale(i) * scale(j + 2))] {
        let exact = exactly(&a).lstsq_matrix(&exactly(&b)).unwrap();
        let x = rounded(&exact);
        let spoilt = mapped(&x, |i, j, x| if j == 1 { x * (1.0 + 1e-7 * i as f64) } else { x });
        for (x, is_right) in [(x, true), (spoilt, false)] {
            let report = audit::solve(&a, &b, &x);
            assert_eq!(report.verdict() == Pass, is_right, "{report}");
            let full = audit::compare(&x, &exact).within(Tolerance::normwise(30.0 * f64::EPSILON));
            let labels = ["worst", "got", "exact", "rounded", "error"];
            assert_eq!(lines(&report, &labels), lines(&full, &labels));
            let errors = [&report, &full].map(|report| report.error(Measure::Ulps).unwrap());
            let [enclosed, full] = errors.each_ref().map(|error| error.finite().unwrap());
            assert!(enclosed.as_rational().is_none());
            assert!(enclosed.enclose(600).contains(full.as_rational().unwrap()));
            assert_eq!(report.within(Tolerance::correctly_rounded()).verdict() == Pass, is_right);
        }
    }
}

#[test]
fn a_complex_solution_is_enclosed_too() {
    const HALF: usize = SIDE / 2 + 1;
    let [re, im] = [8, 9].map(|seed| short_entries(seed, SIDE));
    let a = audit::from_fn(HALF, HALF, |i, j| Complex::new(re[i][j], im[i][j]));
    let block = |i: usize, j: usize| {
        let [re, im] = [re[i / 2][j / 2], im[i / 2][j / 2]];
        [[re, -im], [im, re]][i % 2][j % 2]
    };
    let ones = (0..2 * HALF).map(|at| Rational::from(1 - at % 2)).collect_vec();
    let parts = exactly(&table(2 * HALF, 2 * HALF, block)).solve(&ones).unwrap();
    let x = parts.chunks(2).map(|x| Complex::new(x[0].to_f64(), x[1].to_f64())).collect_vec();
    assert_audit!(audit::solve(a, [1; HALF], &x).within(Tolerance::correctly_rounded()));
    let conjugates = x.iter().map(Complex::conj).collect_vec();
    assert_eq!(audit::solve(a, [1; HALF], &conjugates).verdict(), Fail);
}

#[test]
fn what_enclosures_cannot_settle_is_solved_exactly() {
    let a = short_entries(10, SIDE);
    for least in [0.0, 1.0] {
        let x = table(SIDE, 1, |i, _| least + (i % 7) as f64);
        let b = times(&a, &x);
        assert_audit!(audit::solve(&a, &b, &x).within(Tolerance::ulps(0).strict()));
        let tripled = mapped(&a, |_, _, x| 3.0 * x);
        let thirds = mapped(&x, |_, _, x| x / 3.0);
        assert_verdict(&audit::solve(&tripled, &b, &thirds), Pass, "/3)");
    }
    let x = table(SIDE, 1, |_, _| 1.0);
    let singular = mapped(&a, |i, j, x| if i == 0 { a[1][j] + a[2][j] } else { x });
    assert_verdict(&audit::solve(&singular, times(&singular, &x), &x), Invalid, "singular");

    // The exact solution is (0, 2, 1, 1, …), and x has a tiny residual all the same.
    let tiny = 2_f64.powi(-40);
    let near = mapped(&a, |i, j, x| if j == 0 { a[i][1] + tiny * f64::from(i == 0) } else { x });
    let meant = table(SIDE, 1, |i, _| [0.0, 2.0].get(i).copied().unwrap_or(1.0));
    let report = audit::solve(&near, times(&near, &meant), &x);
    assert!(report.within(Tolerance::normwise(0.4)).verdict() > Undecided);
}

#[test]
fn the_condition_number_of_a_large_matrix_is_right() {
    // A reflection keeps the singular values of the diagonal matrix that it multiplies.
    let reflection = |side: usize| table(side, side, |i, j| f64::from(i == j) - 2.0 / side as f64);
    for (rows, cols) in [(64, 64), (70, 52), (52, 70)] {
        for (condition, shown) in [(1.0, "1"), (1.024, "1.02"), (777.7, "778"), (3.456e7, "3.46e7")]
        {
            let value = |i: usize| {
                if i == 9 { condition } else { 1.0 + (condition - 1.0) * (i % 9) as f64 / 8.01 }
            };
            let values = (0..rows.min(cols)).map(value).collect_vec();
            let [u, v_t] = [rows, cols].map(reflection);
            let diagonal = table(rows, cols, |i, j| if i == j { values[i] } else { 0.0 });
            let a = times(&times(&u, &diagonal), &v_t);
            let report = audit::svd(&a, &u, &values, &v_t);
            assert_audit!(report);
            assert_eq!(lines(&report, &["condition"]), [format!("  condition  {shown}")]);
        }
    }
}
