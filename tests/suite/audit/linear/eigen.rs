//! Eigenvalues and eigenvectors of general matrices.

use calibrex::audit::Verdict::{Fail, Pass, Undecided};
use calibrex::audit::{self, Generator, Matrices, Tolerance};
use itertools::Itertools;

use super::assert_is;
use super::sound::{self, C, SPOILERS, build, c, diagonal, map, random, rotated, times};
use crate::audit::assert_verdict;

const NILPOTENT: [[f64; 3]; 3] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
const IDENTITY: [[f64; 2]; 2] = [[1.0, 0.0], [0.0, 1.0]];

#[test]
fn eigenpairs_pass_unless_they_are_spoilt() {
    for (seed, (side, scale)) in (0..).zip([(2, 1.0), (3, 1e-170), (4, 1e300), (9, 1.0), (14, 1.0)])
    {
        let a = random(seed, side, side);
        let (values, vectors) = sound::eigen(&a);
        let a = map(&a, |entry| entry * scale);
        let values = values.iter().map(|value| value * scale).collect_vec();
        assert_is(Pass, audit::eigen(&a, &values, &vectors));
        assert_is(Pass, audit::general_eigenvalues(&a, &values).within(Tolerance::normwise(1e-12)));
        assert_is(Pass, audit::general_eigenvalues(&a, &values));
        for spoil in &SPOILERS[..2] {
            let spoilt = values.iter().copied().map(spoil).collect_vec();
            assert_is(Fail, audit::eigen(&a, &spoilt, &vectors));
            assert_is(Fail, audit::general_eigenvalues(&a, &spoilt));
        }
        let rough = audit::eigen(&a, &values, map(&vectors, SPOILERS[2]));
        assert_is(Fail, rough.within(Tolerance::normwise(1)));

        let twice = |row: &Vec<C>| [&row[1..2], &row[1..]].concat();
        assert_is(Fail, audit::general_eigenvalues(&a, twice(&values)));
        assert_is(Fail, audit::eigen(&a, twice(&values), vectors.iter().map(twice).collect_vec()));
    }
}

#[test]
fn a_large_matrix_needs_no_exact_spectrum() {
    let values = &random(1, 1, 90)[0];
    let vectors = sound::unitary(3, 90);
    let a = times(&times(&vectors, &diagonal(values)), &sound::adjoint(&vectors));
    assert_is(Pass, audit::eigen(&a, values, &vectors));
    assert_is(Pass, audit::general_eigenvalues(&a, values));
}

#[test]
fn a_defective_matrix_raises_no_false_alarm() {
    assert_is(Pass, audit::general_eigenvalues(NILPOTENT, [0.0; 3]).within(Tolerance::ulps(0)));
    assert_is(Pass, audit::general_eigenvalues(NILPOTENT, [0.0; 3]));
    assert_is(Pass, audit::eigen(NILPOTENT, [0.0; 3], [[0.0; 3], [0.0; 3], [1.0, -1.0, 1.0]]));
    assert_is(Fail, audit::general_eigenvalues(NILPOTENT, [1e-6, 0.0, 0.0]));
    assert_is(Fail, audit::general_eigenvalues(NILPOTENT, [1e-6, -1e-6, 0.0]));
    assert_is(Fail, audit::general_eigenvalues(NILPOTENT, None::<[f64; 3]>));
    for (seed, side) in (0..6).zip([2, 3, 3, 4, 4, 5]) {
        let a = rotated(seed, &build(side, side, |i, j| c(f64::from(i == j + 1), 0.0)));
        let (values, vectors) = sound::eigen(&a);
        assert!(values.iter().any(|value| value.norm() > 1e-10));
        assert_is(Pass, audit::general_eigenvalues(&a, &values));
        assert_is(Pass, audit::eigen(&a, &values, vectors));
    }
}

#[test]
fn a_repeated_value_needs_all_its_vectors() {
    assert_is(Pass, audit::eigen(IDENTITY, [1.0, 1.0], [[1.0, 1.0], [0.0, 1e-3]]));
    assert_verdict(&audit::eigen(IDENTITY, [1.0, 1.0], [[1.0, -3.0], [0.0, 0.0]]), Fail, "span 1");
    assert_is(Undecided, audit::eigen(IDENTITY, [1.0, 1.0], [[1.0, 1.0], [0.0, 1e-17]]));
    assert_verdict(&audit::eigen(IDENTITY, [1.0, 1.0], [[1.0, 0.0], [0.0, 0.0]]), Fail, "is 0");
}

#[test]
fn wrong_multiplicities_with_the_right_sums_do_not_pass() {
    // These two lists agree in the sums of their first three powers.
    let exact = [0, 0, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3, 4, 4];
    let wrong = [0, 0, 0, 1, 2, 2, 2, 2, 2, 2, 2, 3, 4, 4, 4];
    let near_one = |steps: [i32; 15]| steps.map(|step| c(1.0 + f64::from(step) / 1024.0, 0.0));
    let a = diagonal(&near_one(exact));
    assert_is(Pass, audit::general_eigenvalues(&a, near_one(exact)));
    assert_is(Undecided, audit::general_eigenvalues(&a, near_one(wrong)));
}

#[test]
fn a_huge_norm_buys_no_pass() {
    let a = [[1.0, 1e10], [0.0, 2.0]];
    assert_is(Pass, audit::general_eigenvalues(a, [2.0, 1.0]));
    assert_is(Undecided, audit::general_eigenvalues(a, [-50.0, 53.0]));
    assert_is(Fail, audit::general_eigenvalues([[0, -1], [1, 0]], [0.0, 0.0]));
    assert_is(Pass, audit::general_eigenvalues([[2, 1], [1, 2]], [1.0, 3.0]));
    assert_is(Fail, audit::general_eigenvalues([[2, 1], [1, 2]], [2.0, 2.0]));
}

#[test]
fn hard_matrices_raise_no_false_alarm() {
    for rows in (0..100).map(|seed| Matrices::<f64>::square(1..=4).hard(seed)) {
        let (values, vectors) = sound::eigen(&map(&rows, C::from));
        for report in
            [audit::general_eigenvalues(&rows, &values), audit::eigen(&rows, &values, vectors)]
        {
            assert!(report.verdict() < Fail, "{report}");
        }
    }
}
